/* The way round bodies that stand and give no way. A disc is rolled along their edge, and along any
 * wall that they touch, in both directions at once until one gets past. After Kamon and Rivlin's
 * DistBug (1997). */
#include "crowd/nearby.h"

enum {
  MOST_ROLLS = 512, /* each is the body's radius */
  LOOK_STEPS = 64,  /* for which the straight way is searched */
  BLIND_ROLLS = 8,
  LONGEST_WALL = 24, /* that it follows; the way round any more is a matter for routes */

  MOST_WORK = 8192,
  CLEAR_STEPS = 4 /* that must be open beyond the bodies */
};

typedef struct roller {
  const myr_crowd_pass *pass;
  const myr_skirt_query *query;
  float step;
  uint32_t work;
} roller;

static bool lets_by(void *context, const myr_body *other) {
  const myr_skirt_query *q = context;
  const float *packs = other->group->pack;
  if (!myr_is_standing(other) || (packs && q->own_pack > 0 && packs[other->row] == -q->own_pack))
    return true;
  return !q->skirts_all && myr_share_of_way(&q->body, other) < MYR_FIRM_SHARE;
}

static bool is_free_of_bodies(roller *r, myr_vec3 at) {
  r->work++;
  return myr_visit_bodies(r->pass, &r->query->body, at, r->step * 0.98F, lets_by, (void *)r->query);
}

static bool try_roll(roller *r, myr_vec3 *at, myr_vec2 way) {
  myr_vec2 to = myr_along2(myr_flat(*at), way, r->step);
  if (!is_free_of_bodies(r, myr_raised(to, at->y)) ||
      !myr_ground_can_walk(myr_ground_at(r->pass->ground, at->y), myr_flat(*at), to, r->step))
    return false;
  *at = myr_ground_end_of_line(r->pass->ground, *at, to);
  return true;
}

/* Goes straight for `to`, and returns whether nothing stopped it. */
static bool roll_straight(roller *r, myr_vec3 *at, myr_vec2 to, float within, uint32_t steps) {
  myr_vec2 way = myr_unit2(myr_sub2(to, myr_flat(*at)));
  for (; steps && myr_distance(myr_flat(*at), to) > within + r->step; steps--)
    if (!try_roll(r, at, way))
      return false;
  return true;
}

typedef struct trail {
  myr_vec3 at;
  myr_vec2 way;
  int32_t side;  /* 1 keeps the bodies on its left, and -1 on its right */
  uint32_t bare; /* rolls since it last had a body beside it */
} trail;

static bool roll_on(roller *r, trail *t) {
  myr_vec2 inward = myr_along2(myr_flat(t->at), myr_turned(t->way, -4 * t->side), r->step);
  t->bare = is_free_of_bodies(r, myr_raised(inward, t->at.y)) ? t->bare + 1 : 0;
  for (int32_t turn = -2; turn < 14; turn++) {
    myr_vec2 way = myr_turned(t->way, turn * t->side);
    if (try_roll(r, &t->at, way)) {
      t->way = way;
      return true;
    }
  }
  return false;
}

static bool is_past(roller *r, const trail *t, float hit_distance) {
  const myr_skirt_query *q = r->query;
  myr_vec3 at = t->at;
  float beyond = myr_max(myr_distance(myr_flat(at), q->target) - hit_distance, 0) / r->step;
  return roll_straight(r, &at, q->target, q->within,
                       (uint32_t)myr_min(beyond, MOST_ROLLS) +
                           (q->goes_on ? LOOK_STEPS : CLEAR_STEPS));
}

/* The furthest place on a trail that the body can go straight to. Each is a little off the edge, or
 * a line along a row of bodies would clip them. */
static myr_vec3 first_corner(roller *r, trail t, uint32_t steps) {
  const myr_body *body = &r->query->body;
  myr_vec3 places[MOST_ROLLS + 1] = {t.at};
  for (uint32_t i = 1; i <= steps; i++) {
    roll_on(r, &t);
    places[i] = t.at;
    try_roll(r, &places[i], myr_turned(t.way, 3 * t.side));
  }
  r->step *= 0.8F;
  for (; steps > 2; steps -= 2) {
    myr_vec3 from = myr_raised(body->at, myr_height_of(body));
    if (roll_straight(r, &from, myr_flat(places[steps]), 0, MOST_ROLLS))
      break;
  }
  return places[steps];
}

static myr_skirt roll_both_ways(roller *r, myr_vec3 hit, myr_vec2 way, myr_skirt_way *out) {
  const trail starts[] = {{hit, myr_turned(way, 2), 1, 0}, {hit, myr_turned(way, -2), -1, 0}};
  trail trails[] = {starts[0], starts[1]};
  uint32_t next_look[] = {0, 0};
  float distance = myr_distance(myr_flat(hit), r->query->target);
  /* Where only the host knows the walls, any longer way might lead through one. */
  uint32_t most =
      r->pass->ground.has_host_routes && !r->pass->ground.terrain ? BLIND_ROLLS : MOST_ROLLS;
  out->inward[0] = way;
  out->edge[out->edge_count++] = hit;
  for (uint32_t i = 0; i < most * 2 && r->work < MOST_WORK; i++) {
    if (trails[i % 2].bare > LONGEST_WALL)
      continue;
    if (!roll_on(r, &trails[i % 2]))
      break;
    if (!trails[i % 2].bare && i / 2 % 2 && out->edge_count < MYR_EDGE_PLACES) {
      out->inward[out->edge_count] = myr_turned(trails[i % 2].way, -4 * trails[i % 2].side);
      out->edge[out->edge_count++] = trails[i % 2].at;
    }
    uint32_t before = r->work;
    if (i < next_look[i % 2])
      continue;
    if (is_past(r, &trails[i % 2], distance)) {
      out->corner = first_corner(r, starts[i % 2], i / 2 + 1);
      return MYR_SKIRT_FOUND;
    }
    next_look[i % 2] = i + (r->work - before) / 2; /* far from the bodies, it looks less often */
  }
  return MYR_SKIRT_NONE;
}

myr_skirt myr_find_skirt(const myr_crowd_pass *pass, const myr_skirt_query *query,
                         myr_skirt_way *out, uint32_t *work) {
  out->edge_count = 0;
  roller r = {pass, query, query->body.radius, 0};
  myr_vec3 hit = myr_raised(query->body.at, myr_height_of(&query->body));
  myr_vec2 way = myr_unit2(myr_sub2(query->target, query->body.at));
  bool is_blocked =
      !roll_straight(&r, &hit, query->target, query->within, LOOK_STEPS) &&
      !is_free_of_bodies(&r, myr_raised(myr_along2(myr_flat(hit), way, r.step), hit.y));
  myr_skirt found = is_blocked ? roll_both_ways(&r, hit, way, out) : MYR_SKIRT_NOT_NEEDED;
  *work += r.work;
  return found;
}
