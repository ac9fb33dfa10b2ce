/* Routes that heed the crowd. A census tells the fields where it is, and walkers on paths that it
 * holds up are given a field to follow. */
#include "systems/hold/hold.h"
#include "systems/walk/walk.h"

enum {
  GOAL_COUNTS = 1024,
  /* A field is opened for so many who are going to one place, or for one that has stalled. */
  LEAST_SHARERS = 4,
  /* That is not done while so many are in use, or being built: */
  MANY_FIELDS = 32,
  MANY_BUILDING = 4,
  JOINS_A_TICK = 4096,
  LEAST_SPREAD = 4096 /* members; fewer are counted all at once */
};

#define LONE_STALL 2.0F /* seconds */

static bool has_bodies(const myr_population *p) {
  return !p->def.flies && p->def.avoidance != MYR_AVOID_NONE;
}

int32_t myr_lowest_priority(const myr_world *world) {
  int32_t lowest = INT32_MAX;
  for (uint32_t i = 0; i < world->population_count; i++) {
    const myr_population *p = world->populations[i];
    uint32_t rows = p->own.priority ? myr_live(p) : myr_min_u32(myr_live(p), 1);
    for (uint32_t row = 0; has_bodies(p) && row < rows; row++)
      lowest = myr_min_i32(lowest, MYR_OWN(p, row, priority));
  }
  return lowest;
}

static float commonest_radius(const myr_world *world) {
  float radius = 0;
  for (uint32_t i = 0, most = 0; i < world->population_count; i++) {
    const myr_population *p = world->populations[i];
    if (has_bodies(p) && myr_live(p) > most) {
      myr_trait bounds = myr_trait_bounds(&p->def.radius);
      radius = (bounds.low + bounds.high) / 2;
      most = myr_live(p);
    }
  }
  return radius;
}

/* How many of so many members may be left to count, with this long to go until the census. */
static uint32_t left_to_count(uint32_t members, uint64_t time) {
  uint64_t period = myr_time_from_seconds(MYR_CENSUS_SECONDS);
  return members < LEAST_SPREAD ? (time ? members : 0) : (uint32_t)(time * members / period);
}

/* The time that was left until the census before this tick, and that is now. */
typedef struct census_step {
  uint32_t had, has;
} census_step;

static census_step census_step_of(const myr_world *world, const myr_traffic_map *traffic) {
  uint32_t period = myr_time_from_seconds(MYR_CENSUS_SECONDS);
  return (census_step){
      period - myr_min_u32(traffic->counted_for, period),
      myr_is_census_due(world) ? 0 : period - (uint32_t)(world->state.elapsed % period)};
}

typedef struct census_rows {
  uint32_t begin, count;
} census_rows;

/* Each tick takes its share of the rows, so that the last are taken when the census is due. */
static census_rows rows_in_step(uint32_t live, census_step step) {
  uint32_t before = left_to_count(live, step.had), after = left_to_count(live, step.has);
  return (census_rows){live - before, before > after ? before - after : 0};
}

void myr_count_traffic(myr_world *world) {
  myr_traffic_map *traffic = &myr_routing_of(world)->flows.traffic;
  if (!myr_routing_of(world)->flows.state.top)
    return;
  census_step step = census_step_of(world, traffic);
  bool has_begun = false;
  int32_t lowest = 0;
  for (uint32_t i = 0; i < world->population_count; i++) {
    const myr_population *p = world->populations[i];
    const myr_walkers *w = myr_walkers_of(p);
    census_rows rows = rows_in_step(has_bodies(p) ? myr_live(p) : 0, step);
    if (!rows.count)
      continue;
    if (!has_begun) {
      lowest = myr_lowest_priority(world);
      myr_traffic_size_blocks(traffic, commonest_radius(world));
      has_begun = true;
    }
    myr_traffic_count(traffic,
                      &(myr_traffic_bodies){
                          rows.begin, rows.begin + rows.count, p->x, p->y, p->z, p->radius,
                          w->want_x, w->want_z, p->vx, p->vz, p->touched,
                          myr_stands_firm(p, p->own.priority ? lowest : p->def.priority, lowest),
                          myr_held_column(p), p->own.priority, lowest, p->own.layers});
  }
}

/* Destinations that are near each other, as seen from the walker, mostly get the same number. */
static uint32_t goal_number(const myr_walkers *w, uint32_t row) {
  myr_vec2 to = w->trips[row].destination;
  float width = 1, far = myr_distance(myr_walker_at(w, row), to) * 0.2F;
  while (width * 2 <= far)
    width *= 2;
  return (uint32_t)myr_mix((uint32_t)myr_floor(to.x / width), (uint32_t)myr_floor(to.z / width)) %
         GOAL_COUNTS;
}

static bool wants_field(const myr_walkers *w, uint32_t row) {
  return (w->courses[row].flags & (MYR_COURSE_CROWDED | MYR_COURSE_SKIRTS)) == MYR_COURSE_CROWDED &&
         !w->guide[row] && w->status[row] == MYR_WALK_MOVING && !w->request[row] &&
         !myr_is_crossing(w, row) && !myr_walk_is_near_the_end(w, row);
}

typedef struct demand {
  census_step step;
  uint8_t sharers[GOAL_COUNTS];
  uint32_t wanting, joins_left;
} demand;

static bool has_field_to_spare(const myr_flow_pool *pool) {
  uint32_t in_use = 0;
  for (uint32_t slot = 0; slot < pool->state.top; slot++)
    in_use += myr_flow_in(pool, slot) != NULL;
  return in_use < MANY_FIELDS && myr_flow_pool_building(pool) < MANY_BUILDING;
}

static void join_field(const myr_population *p, uint32_t row, demand *d) {
  const myr_walkers *w = myr_walkers_of(p);
  myr_flow_pool *pool = &myr_routing_of(p->world)->flows;
  uint32_t slot = myr_fitting_field(w, row);
  d->joins_left--;
  if (slot == MYR_NONE &&
      (d->sharers[goal_number(w, row)] >= LEAST_SHARERS || w->trips[row].stalled >= LONE_STALL ||
       w->met[row] & MYR_MET_STANDING) &&
      has_field_to_spare(pool))
    slot = myr_flow_pool_open(pool, myr_walk_flow_key(w, row), p->radius[row]);
  if (slot == MYR_NONE)
    return;
  myr_flow *flow = &pool->flows[slot];
  if (!flow->state.is_whole && pool->whole_count <= MYR_SMALL_MAP &&
      myr_flow_store_room(flow->store) >= pool->whole_count)
    myr_flow_cover_all(flow);
  myr_walk_join_field(w, row, flow);
}

static void count_sharers(const myr_population *p, demand *d) {
  const myr_walkers *w = myr_walkers_of(p);
  census_rows rows = rows_in_step(p->state.paused ? 0 : myr_live(p), d->step);
  for (uint32_t row = rows.begin; row < rows.begin + rows.count; row++)
    if (wants_field(w, row)) {
      uint8_t *count = &d->sharers[goal_number(w, row)];
      *count = (uint8_t)myr_min_u32(*count + 1U, LEAST_SHARERS);
      d->wanting++;
    }
}

/* One that gets none asks again when it is next in somebody's way. */
static void serve_sharers(const myr_population *p, demand *d) {
  const myr_walkers *w = myr_walkers_of(p);
  census_rows rows = rows_in_step(p->state.paused ? 0 : myr_live(p), d->step);
  uint32_t row = rows.begin + myr_pick(myr_draw(p->world, 0, MYR_DRAW_TURN), rows.count);
  for (uint32_t left = rows.count; left && d->joins_left;
       left--, row = row + 1 < rows.begin + rows.count ? row + 1 : rows.begin)
    if (wants_field(w, row)) {
      join_field(p, row, d);
      w->courses[row].flags &= w->guide[row] ? UINT8_MAX : (uint8_t)~MYR_COURSE_CROWDED;
    }
}

static void join_fields(const myr_world *world, census_step step) {
  demand d = {step, .joins_left = JOINS_A_TICK};
  for (uint32_t i = 0; i < world->population_count; i++)
    count_sharers(world->populations[i], &d);
  for (uint32_t i = 0; d.wanting && i < world->population_count; i++)
    serve_sharers(world->populations[i], &d);
}

bool myr_is_census_due(const myr_world *world) {
  return world->state.elapsed % myr_time_from_seconds(MYR_CENSUS_SECONDS) < world->dt;
}

void myr_heed_crowds(myr_world *world) {
  myr_flow_pool *pool = &myr_routing_of(world)->flows;
  if (!pool->capacity)
    return;
  census_step step = census_step_of(world, &pool->traffic);
  pool->traffic.counted_for = step.has ? myr_time_from_seconds(MYR_CENSUS_SECONDS) - step.has : 0;
  join_fields(world, step);
  if (pool->state.top && !step.has)
    myr_traffic_finish_census(&pool->traffic, &world->def.jobs);
}
