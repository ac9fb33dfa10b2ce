/* On every tick, each member's slot is put on the lane, and the member is steered to it. */
#include "myriad/crowd.h"
#include "systems/group/group.h"

enum { GROUPS_A_JOB = 16, MOST_AISLES = 4 };

#define GAIN 2.5F         /* m/s for each metre from its slot */
#define SETTLED 0.1F      /* radii from its slot, within which one who stands stays put */
#define AHEAD 1.5F        /* spacings ahead of its slot, from which it waits where it is */
#define POOR_HEADWAY 0.5F /* of what it wanted */
#define SIDESTEP 0.6F     /* to the right, for each part ahead, of one who is held up */

/* The ground that a large member needs next, on the way to its slot. */
typedef struct aisle {
  myr_vec2 start, way;
  float length;
} aisle;

typedef struct slot_placer {
  const myr_group_parts *group;
  uint32_t cursor;
  float back; /* of the rank in hand */
  myr_rank rank;
  uint32_t aisle_count;
  aisle aisles[MOST_AISLES];
} slot_placer;

static slot_placer begin_placing(const myr_group_parts *g) {
  return (slot_placer){g, g->state->point_count, .back = -1};
}

/* Its middle is left relative to the group's position. */
static void take_rank(slot_placer *placer, float back) {
  const myr_group *s = placer->group->state;
  myr_rank rank = myr_rank_at(placer->group, s->front - back, &placer->cursor);
  myr_vec3 middle = myr_sub3(rank.middle, s->position);
  rank.middle = myr_raised(myr_rotated(myr_flat(middle), s->wheel), middle.y);
  rank.heading = myr_rotated(rank.heading, s->wheel);
  placer->rank = rank;
  placer->back = back;
}

static inline void place_slot(slot_placer *placer, uint32_t slot, myr_membership *own) {
  const myr_roster_entry *entry = &placer->group->roster[slot];
  const myr_rank *rank = &placer->rank;
  if (entry->back != placer->back)
    take_rank(placer, entry->back);
  myr_vec2 at =
      myr_along2(myr_flat(rank->middle), myr_right_of(rank->heading), entry->right * rank->squeeze);
  bool is_shared = rank->overhang > placer->group->state->pitch / 2;
  own->offset = myr_raised(at, rank->middle.y);
  own->flags = (uint16_t)((own->flags & ~MYR_SLOT_IS_SHARED) | MYR_HAS_SLOT |
                          (is_shared ? MYR_SLOT_IS_SHARED : 0));
}

void myr_place_slots(const myr_group_parts *g) {
  slot_placer placer = begin_placing(g);
  for (uint32_t slot = 0; slot < g->state->slot_count; slot++)
    place_slot(&placer, slot, myr_member_in_slot(g, slot).own);
}

/* It never walks back against the march, and makes for its file just in time to meet its slot.
 * That has already taken this tick's step, which the group's speed makes up. */
static myr_vec2 wish_on_the_march(const myr_group *g, myr_vec2 heading, myr_vec2 error, float gain,
                                  float dt) {
  myr_vec2 right = myr_right_of(heading);
  float behind = myr_dot2(error, heading) - g->speed * dt;
  float aside = myr_dot2(error, right);
  float heed = myr_clamp(AHEAD + (behind + fabsf(aside)) / g->pitch, 0, 1);
  return myr_along2(myr_scale2(heading, myr_max(g->speed + behind * gain, 0)), right,
                    aside * gain * heed);
}

/* One with a limit must be able to brake in the distance that is left. */
static float gain_for(const myr_population *p, float distance, float dt) {
  float gain = myr_min(GAIN, 1 / dt), braking = p->def.acceleration;
  return braking > 0 ? myr_min(gain, sqrtf(braking / myr_max(distance * 2, 1e-3F))) : gain;
}

/* Everybody steps to the same side, so two who meet get past each other. */
static myr_vec2 heed_headway(myr_group_member m, myr_vec2 wish, float dt) {
  const myr_population *p = m.population;
  float headway = myr_dot2(wish, (myr_vec2){p->vx[m.row], p->vz[m.row]});
  bool is_held = p->touched[m.row] && headway < myr_dot2(wish, wish) * POOR_HEADWAY;
  m.own->stalled = myr_clamp(m.own->stalled + (is_held ? dt : -dt), 0, MYR_STALL_SECONDS * 2);
  return is_held && p->touched[m.row] & MYR_TOUCHES_BODY
             ? myr_along2(wish, myr_right_of(wish), SIDESTEP)
             : wish;
}

static myr_vec2 capped_wish(myr_vec2 wish, float most) {
  float squared = myr_dot2(wish, wish);
  return squared > most * most ? myr_scale2(wish, most / sqrtf(squared)) : wish;
}

/* Those who share the end of a lane stand round it, on as much ground as they need. That may take
 * in the slots of the others, who must then not insist on them. */
static float near_enough(const slot_placer *placer, myr_group_member m) {
  const myr_group *s = placer->group->state;
  bool is_cramped = s->front - s->extent.depth < placer->group->lane[0].along - s->pitch / 2;
  if (m.own->flags & MYR_SLOT_IS_SHARED)
    return sqrtf(placer->rank.overhang * (s->extent.half_width * 2 + s->pitch)) + s->pitch;
  return is_cramped ? s->pitch : m.population->radius[m.row] * SETTLED;
}

static myr_vec2 facing_at_rest(const slot_placer *placer, const myr_membership *own) {
  const myr_group *s = placer->group->state;
  bool looks_out = s->formation == MYR_FORMATION_RING && !s->files && s->slot_count > 1 &&
                   s->status != MYR_GROUP_MARCHING &&
                   myr_length2(myr_flat(own->offset)) > s->pitch / 4;
  return looks_out ? myr_unit2(myr_flat(own->offset)) : placer->rank.heading;
}

static void open_aisles(slot_placer *placer) {
  const myr_group *s = placer->group->state;
  for (uint32_t slot = myr_first_large_slot(s);
       slot < s->slot_count && placer->aisle_count < MOST_AISLES; slot++) {
    myr_group_member m = myr_member_in_slot(placer->group, slot);
    myr_vec2 at = myr_flat(myr_position(m.population, m.row));
    myr_vec2 error = myr_sub2(myr_flat(myr_slot_position(s, m.own)), at);
    float distance = myr_length2(error);
    if (distance > s->pitch / 2 && m.own->flags & MYR_SEES_SLOT && m.own->flags & MYR_HAS_SLOT &&
        !(m.own->flags & MYR_SLOT_IS_SHARED) && m.population->speed[m.row] >= MYR_STILL_SPEED)
      placer->aisles[placer->aisle_count++] =
          (aisle){at, myr_unit2(error), myr_min(distance, s->radius + s->pitch * 2)};
  }
}

/* Its slot, or the edge of an aisle that runs over that. */
static myr_vec2 place_to_keep(const slot_placer *placer, myr_group_member m) {
  const myr_group *s = placer->group->state;
  myr_vec2 place = myr_flat(myr_slot_position(s, m.own));
  for (uint32_t i = 0; i < placer->aisle_count && m.own->slot < myr_first_large_slot(s); i++) {
    const aisle *a = &placer->aisles[i];
    myr_vec2 off = myr_sub2(place, a->start), right = myr_right_of(a->way);
    float along = myr_dot2(off, a->way), aside = myr_dot2(off, right);
    float edge = (s->radius + s->usual_radius) * MYR_BODY_SPACING / 2;
    if (along > -edge && along < a->length && fabsf(aside) < edge)
      place = myr_along2(place, right, (aside < 0 ? -edge : edge) - aside);
  }
  return place;
}

static void steer_to_slot(const slot_placer *placer, myr_group_member m, float dt) {
  const myr_group *s = placer->group->state;
  const myr_walkers *w = myr_walkers_of(m.population);
  myr_vec2 heading = placer->rank.heading;
  myr_vec2 error = myr_sub2(place_to_keep(placer, m), myr_walker_at(w, m.row));
  float distance = myr_length2(error), gain = gain_for(m.population, distance, dt);
  bool marches = s->speed > 0 && s->wheel.z == 0;
  bool leads = m.own->flags & MYR_LEADS_SLOT;
  bool waits = leads || (marches && myr_dot2(error, heading) < -s->pitch / 2);
  myr_vec2 wish =
      marches ? wish_on_the_march(s, heading, error, gain, dt) : myr_scale2(error, gain);
  if (leads ||
      ((!marches || m.own->flags & MYR_SLOT_IS_SHARED) && distance <= near_enough(placer, m)))
    wish = (myr_vec2){0, 0};
  float most = myr_top_speed(w, m.row);
  wish = capped_wish(heed_headway(m, capped_wish(wish, most), dt), most);
  m.own->flags = (uint16_t)((m.own->flags & ~MYR_AWAITS_SLOT) | (waits ? MYR_AWAITS_SLOT : 0));
  w->want_x[m.row] += wish.x;
  w->want_z[m.row] += wish.z;
  if (leads)
    return;
  myr_vec2 facing = distance > s->pitch / 2 && myr_dot2(wish, wish) > 0.01F
                        ? myr_unit2(wish)
                        : facing_at_rest(placer, m.own);
  w->facing_x[m.row] = facing.x;
  w->facing_z[m.row] = facing.z;
}

static void steer_group_range(void *data, uint32_t begin, uint32_t end) {
  myr_world *world = data;
  float dt = myr_seconds(world->dt);
  for (uint32_t number = begin; number < end; number++) {
    myr_group_parts g = myr_parts_of_group(world, number);
    slot_placer placer = begin_placing(&g);
    open_aisles(&placer);
    for (uint32_t slot = 0; g.state->point_count && slot < g.state->slot_count; slot++) {
      myr_group_member m = myr_member_in_slot(&g, slot);
      if (!(m.own->flags & MYR_KEEPS_FORMATION) || m.population->state.paused)
        continue;
      place_slot(&placer, slot, m.own);
      if (!(m.own->flags & MYR_WALKS_TO_SLOT) &&
          !myr_is_crossing(myr_walkers_of(m.population), m.row))
        steer_to_slot(&placer, m, dt);
    }
  }
}

void myr_steer_groups(myr_world *world) {
  myr_update_roster(world);
  myr_parallel_for(&world->def.jobs, myr_grouping_of(world)->top, GROUPS_A_JOB, steer_group_range,
                   world);
}
