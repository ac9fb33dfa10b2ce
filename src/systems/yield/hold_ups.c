/* Finding out what has stalled a walker, and getting it by. */
#include "systems/surround/surround.h"
#include "systems/yield/yield.h"

/* Seconds without progress, after which a walker... */
#define NOTICE 0.3F
#define TRY_ALL 2.0F /* goes round even those that it should be able to shove */

#define WEDGED 10.0F /* steps back from a wall now and then, whoever is in its way */

#define STEP_BACK_ODDS 0.2F /* at each look */
#define DEAF_SHARE 0.98F    /* of the moving, from which the other takes no notice of a nudge */
#define NUDGE 1.5F          /* times its own speed */
#define LOOK_SECONDS 0.25F  /* between two looks at one walker */

enum { LOOKS_A_TICK = 512, ROLLS_A_TICK = 4096, MEASURES_A_TICK = 32 };

typedef struct effort {
  uint32_t looks, rolls, measures;
} effort;

typedef struct hold_up {
  myr_world *world;
  myr_body body;
  myr_vec2 way;
  float own_pack;
  bool presses_in; /* on that pack, which has stopped in a doorway */
  bool has_company, has_oncoming, has_standing;
  myr_way_reader oncoming;
  float other_radius; /* the largest of those ahead */
} hold_up;

static bool is_ahead(const hold_up *h, const myr_body *other) {
  return myr_dot2(myr_unit2(myr_sub2(other->at, h->body.at)), h->way) > 0.1F;
}

/* Standing, and not in the pack that it has come to join. */
static bool is_stranger_ahead(const hold_up *h, const myr_body *other) {
  return is_ahead(h, other) &&
         myr_is_idle(myr_walkers_of(h->world->populations[other->group_number]), other->row) &&
         (h->presses_in || !(h->own_pack > 0 && other->group->pack[other->row] == -h->own_pack));
}

static bool note_body_ahead(void *context, const myr_body *other) {
  hold_up *h = context;
  h->other_radius = myr_max(h->other_radius, is_ahead(h, other) ? other->radius : 0);
  h->has_company = true;
  h->has_standing |= is_stranger_ahead(h, other);
  if (!is_ahead(h, other) || myr_dot2(myr_unit2(myr_wish_of(other)), h->way) >= -0.7F)
    return true;
  const myr_walkers *w = myr_walkers_of(h->world->populations[other->group_number]);
  h->has_oncoming = true;
  if (w->status[other->row] == MYR_WALK_MOVING)
    h->oncoming = (myr_way_reader){w, other->row, 0};
  return true;
}

/* Returns whether it is now going round. */
static bool try_skirt(myr_population *p, const hold_up *h, bool has_skirted, effort *e) {
  const myr_walkers *w = myr_walkers_of(p);
  uint32_t row = h->body.row;
  myr_skirt_query query = {h->body, .skirts_all = w->trips[row].stalled >= TRY_ALL,
                           .own_pack = h->own_pack};
  myr_skirt_way way;
  query.goes_on = has_skirted;
  query.target = myr_walk_target(w, row, &query.within);
  myr_skirt found =
      myr_find_skirt(&myr_crowding_of(p->world)->crowd->last_pass, &query, &way, &e->rolls);
  w->met[row] |= found == MYR_SKIRT_NONE ? MYR_MET_STANDING : 0;
  myr_flow_pool *pool = &myr_routing_of(p->world)->flows;
  for (uint32_t i = 0; found == MYR_SKIRT_NONE && pool->state.top && i < way.edge_count; i++)
    myr_traffic_plug(&pool->traffic, way.edge[i], way.inward[i], h->body.radius);
  if (found == MYR_SKIRT_FOUND)
    myr_walk_skirt(w, row, way.corner);
  return found == MYR_SKIRT_FOUND;
}

/* Two who lean on each other across a doorway make an arch that could stand for ever. */
static void step_back(const myr_population *p, const hold_up *h) {
  const myr_walkers *w = myr_walkers_of(p);
  uint32_t row = h->body.row;
  uint64_t random = myr_draw(p->world, p->ids[row], MYR_DRAW_TURN);
  if (myr_unit(random) >= STEP_BACK_ODDS || w->shove_x[row] != 0 || w->shove_z[row] != 0)
    return;
  myr_vec2 back = myr_turned(h->way, 5 + (int32_t)(random % 7));
  w->shove_x[row] = back.x * myr_min(w->speed[row] * 2.0F, MYR_MAX_SPEED);
  w->shove_z[row] = back.z * myr_min(w->speed[row] * 2.0F, MYR_MAX_SPEED);
}

/* A nudge is passed on like any shove, so those beyond make room too. */
static bool nudge_aside(void *context, const myr_body *other) {
  const hold_up *h = context;
  const myr_walkers *w = myr_walkers_of(h->world->populations[other->group_number]);
  myr_vec2 away = myr_unit2(myr_sub2(other->at, h->body.at)), right = myr_right_of(h->way);
  if (!is_stranger_ahead(h, other) || other->group->frozen ||
      myr_is_at_spot(h->world->populations[other->group_number], other->row) ||
      myr_share_of_way(&h->body, other) >= DEAF_SHARE)
    return true;
  float speed = myr_min(h->world->populations[h->body.group_number]->speed[h->body.row] * NUDGE,
                        MYR_MAX_SPEED);
  myr_vec2 way = myr_unit2(myr_along2(away, right, myr_dot2(away, right) > 0 ? 1.0F : -1.0F));
  w->shove_x[other->row] = way.x * speed;
  w->shove_z[other->row] = way.z * speed;
  return true;
}

/* One that has all but caught its quarry leaves those who got there first in peace, for a while. */
static bool may_ask_way(const myr_walkers *w, const hold_up *h) {
  const myr_trip *trip = &w->trips[h->body.row];
  return h->own_pack > 0 || trip->stalled >= MYR_STALL_SECONDS ||
         myr_distance(h->body.at, trip->destination) > trip->within + h->body.radius * 8;
}

/* Two who come at one door along its wall face each other, and are no two streams. */
static bool shares_goal(const myr_walkers *w, uint32_t row, myr_way_reader other) {
  return other.walkers && myr_distance3(myr_trip_end(w, row),
                                        myr_trip_end(other.walkers, other.row)) <= w->radius[row];
}

static void look_at_hold_up(myr_population *p, uint32_t group, uint32_t row, effort *e) {
  const myr_crowd_pass *pass = &myr_crowding_of(p->world)->crowd->last_pass;
  const myr_walkers *w = myr_walkers_of(p);
  hold_up h = {p->world, myr_body_in(pass, group, row), myr_walk_direction(w, row),
               .own_pack = w->pack[row]};
  h.presses_in = h.own_pack > 0 && w->met[row] & MYR_MET_PACK && myr_is_shut_out(w, row);
  bool has_skirted = w->courses[row].flags & MYR_COURSE_HAS_SKIRTED;
  e->looks++;
  myr_visit_bodies(pass, &h.body, myr_position(p, row), p->radius[row] * 2, note_body_ahead, &h);

  w->courses[row].flags &= (uint8_t)~MYR_COURSE_HAS_SKIRTED;
  if (!h.has_company && p->touched[row] & MYR_TOUCHES_WALL) /* whoever brushed it has gone */
    myr_walk_come_free(w, row);
  if ((h.has_standing || has_skirted) && e->rolls < ROLLS_A_TICK &&
      try_skirt(p, &h, has_skirted, e))
    return;
  bool asks_way = h.has_standing && may_ask_way(w, &h);
  if (asks_way)
    myr_visit_bodies(pass, &h.body, myr_position(p, row), h.body.radius * 2, nudge_aside, &h);
  if (w->trips[row].stalled >= TRY_ALL &&
      (h.has_oncoming || (p->touched[row] & MYR_TOUCHES_WALL && w->trips[row].stalled >= WEDGED)))
    step_back(p, &h);
  if (((h.has_oncoming && !shares_goal(w, row, h.oncoming)) || (asks_way && !h.presses_in)) &&
      myr_ground_has_walls(w->ground) && !myr_waits_for_spot(p, row) &&
      e->measures < MEASURES_A_TICK)
    e->measures += myr_begin_turns(p, row, h.other_radius, h.oncoming);
}

static bool is_travelling(const myr_walkers *w, uint32_t row) {
  return !(w->met[row] & MYR_MET_TURN) && w->status[row] == MYR_WALK_MOVING && w->near[row] >= 0 &&
         !myr_is_crossing(w, row) && !w->request[row];
}

static bool is_held_up(const myr_walkers *w, uint32_t row) {
  return w->met[row] & MYR_MET_BODY && w->trips[row].stalled >= NOTICE && is_travelling(w, row);
}

static bool has_any_skirted(const myr_course *courses, size_t count) {
  uint8_t flags = 0;
  for (size_t i = 0; i < count; i++)
    flags |= courses[i].flags;
  return flags & MYR_COURSE_HAS_SKIRTED;
}

/* One that has reached a corner needs the next at once, or it would turn back into the bodies. */
static void go_on_skirting(myr_population *p, uint32_t group, uint32_t live, effort *e) {
  enum { BLOCK = 256 };
  const myr_walkers *w = myr_walkers_of(p);
  for (uint32_t first = 0; first < live; first += BLOCK) {
    uint32_t end = myr_min_u32(first + BLOCK, live);
    for (uint32_t row = has_any_skirted(w->courses + first, end - first) ? first : end; row < end;
         row++)
      if (w->courses[row].flags & MYR_COURSE_HAS_SKIRTED && is_travelling(w, row) &&
          e->rolls < ROLLS_A_TICK)
        look_at_hold_up(p, group, row, e);
  }
}

/* Each tick takes a slice of the rows, from a random start so that nobody is always last. */
void myr_clear_hold_ups(myr_world *world) {
  effort e = {0};
  uint32_t slices = (uint32_t)myr_clamp(LOOK_SECONDS / myr_seconds(world->dt), 1, 4096);
  uint64_t random = myr_draw(world, 0, MYR_DRAW_TURN), slice = world->state.tick % slices;
  for (uint32_t i = 0; i < world->population_count; i++) {
    uint32_t group = (uint32_t)((i + random) % world->population_count);
    myr_population *p = world->populations[group];
    uint32_t live = myr_can_yield(p) && myr_has_contacts(p) ? myr_live(p) : 0;
    uint32_t first = (uint32_t)(live * slice / slices),
             end = (uint32_t)(live * (slice + 1) / slices);
    go_on_skirting(p, group, live, &e);
    uint32_t row = first + myr_pick(random, end - first);
    for (uint32_t left = end - first; left && e.looks < LOOKS_A_TICK; left--) {
      if (is_held_up(myr_walkers_of(p), row))
        look_at_hold_up(p, group, row, &e);
      row = row + 1 < end ? row + 1 : first;
    }
  }
}
