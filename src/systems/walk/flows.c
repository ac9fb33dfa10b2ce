/* A world's fields. The route stage opens those that are wanted, and gives them ground to cover.
 * Building one cannot be split among threads, so it runs alongside the contacts, which read no
 * field.
 *
 * A few fields on a middling map cover all of it. Otherwise a field covers corridors round the
 * paths that its followers find, so it costs by the ground that is walked. Whoever has no field, or
 * has waited long for one, walks a path meanwhile. */
#include "systems/walk/walk.h"

#include <string.h>

enum {
  TICKS_BETWEEN_CENSUSES = 8,
  MOST_LOOKED_AT = 256, /* requests of a population, a tick */
  FIRST_FEW = 4,        /* that are being built, which on a middling map are whole */
  CORRIDOR_TILES = 512, /* that idle fields are freed to leave room for */
  MOST_CORRIDORS = 24,  /* after which a field is likely to be needed everywhere */
  /* Those whose field is going to reach them anyway search only until a tick has spent so many
     nodes, or half of its budget. */
  SPARE_NODES = 24576,
  /* A second, for solving fields again with new tolls: */
  TOLL_CELLS = 60000,
  TOLL_CELLS_A_MEMBER = 30
};

/* By slot plus one. It is taken when it is first needed in a tick. */
typedef struct census {
  bool is_taken;
  bool held[MYR_MAX_FLOWS + 1];
  bool is_exact[MYR_MAX_FLOWS + 1]; /* its goal is still that of some follower */
} census;

static myr_flow_pool *pool_of(const myr_world *world) {
  return &myr_routing_of(world)->flows;
}

static void count_holder(census *c, const myr_walkers *w, uint32_t row) {
  uint32_t field = w->courses[row].field;
  c->held[field] = true;
  if (w->flows->in_use[field] && !c->is_exact[field])
    c->is_exact[field] = myr_distance(w->trips[row].destination,
                                      myr_flat(w->flows->slots[field - 1].key.destination)) == 0;
}

static census *take_census(const myr_world *world, census *c) {
  for (uint32_t i = 0; !c->is_taken && i < world->population_count; i++) {
    const myr_population *p = world->populations[i];
    for (uint32_t row = 0; row < myr_live(p); row++)
      count_holder(c, myr_walkers_of(p), row);
  }
  c->held[myr_routing_of(world)->turn.field] = c->is_taken = true;
  return c;
}

static void age_fields(const myr_world *world) {
  bool held[MYR_MAX_FLOWS + 1] = {0};
  for (uint32_t i = 0; i < world->population_count; i++) {
    const myr_course *courses = myr_walkers_of(world->populations[i])->courses;
    for (uint32_t row = 0, live = myr_live(world->populations[i]); row < live; row++)
      held[courses[row].field] = true;
  }
  held[myr_routing_of(world)->turn.field] = true;
  myr_flow_pool_age(pool_of(world), held);
}

/* They ask again when they are resumed. Returns whether there were any. */
static bool release_paused(const myr_world *world) {
  bool has_any = false;
  for (uint32_t i = 0; i < world->population_count; i++) {
    const myr_population *p = world->populations[i];
    const myr_walkers *w = myr_walkers_of(p);
    for (uint32_t row = 0; p->state.paused && row < myr_live(p); row++) {
      has_any |= w->courses[row].field;
      if (myr_flow_of(w, row))
        myr_walk_stand(w, row, MYR_WALK_WAITING);
      w->courses[row].field = 0;
    }
  }
  return has_any;
}

static bool evict_one(const myr_world *world, census *c) {
  if (myr_flow_pool_evict(pool_of(world), take_census(world, c)->held))
    return true;
  if (!release_paused(world))
    return false;
  *c = (census){0};
  return myr_flow_pool_evict(pool_of(world), take_census(world, c)->held);
}

static bool make_room(const myr_world *world, census *c, uint32_t tiles) {
  const myr_flow_store *store = &pool_of(world)->store;
  while (tiles < store->capacity && myr_flow_store_room(store) < tiles && evict_one(world, c)) {
  }
  return myr_flow_store_room(store) >= tiles;
}

/* With no slot to spare, a field whose goal has been left behind by all who follow it is rebuilt
 * where it is. */
static uint32_t open_field(const myr_population *p, uint32_t row, census *c) {
  const myr_walkers *w = myr_walkers_of(p);
  myr_flow_pool *pool = pool_of(p->world);
  myr_flow_key key = myr_walk_flow_key(w, row);
  const myr_flow *own = myr_flow_of(w, row);
  uint32_t slot = myr_flow_pool_open(pool, key, p->radius[row]);
  if (slot == MYR_NONE && evict_one(p->world, c))
    slot = myr_flow_pool_open(pool, key, p->radius[row]);
  if (slot == MYR_NONE && own && !c->is_exact[own->number + 1] && own->state.span == key.span &&
      own->state.keys == key.keys && !own->state.has_new_goals &&
      (myr_flow_is_ready(own) || !own->state.is_restarting))
    myr_flow_pool_retarget(pool, slot = own->number, key, p->radius[row]);
  c->held[(uint8_t)(slot + 1)] = c->is_exact[(uint8_t)(slot + 1)] = true;
  return slot;
}

static bool needs_no_path(const myr_walkers *w, uint32_t row) {
  return w->guide[row] & (MYR_GUIDE_DIGS | MYR_GUIDE_TO_MATERIAL) || w->ground.has_host_routes;
}

static bool should_be_whole(const myr_walkers *w, uint32_t row, uint32_t slot) {
  const myr_flow_pool *pool = w->flows;
  const myr_flow *own = myr_flow_of(w, row);
  return pool->whole_count <= MYR_SMALL_MAP || pool->slots[slot].corridors >= MOST_CORRIDORS ||
         (own && own->state.is_whole) ||
         (pool->whole_count <= MYR_MIDDLING_MAP && myr_flow_pool_building(pool) <= FIRST_FEW);
}

/* No path can show the way, so it tries the ground along the straight line, and then ever more. */
static void cover_blindly(const myr_population *p, uint32_t row, myr_flow *flow, census *c) {
  const myr_walkers *w = myr_walkers_of(p);
  uint32_t had = flow->state.tile_count;
  make_room(p->world, c, myr_min_u32(had + MYR_SMALL_MAP, flow->store->capacity - 1));
  if (!myr_flow_covers(flow, myr_position(p, row))) {
    myr_flow_cover_line(flow, myr_walker_at(w, row), myr_flat(myr_walker_destination(w, row)));
    pool_of(p->world)->slots[flow->number].corridors++;
  } else if (myr_flow_is_ready(flow)) {
    myr_flow_widen(flow);
    flow->state.is_whole = flow->state.tile_count == had && myr_flow_store_room(flow->store);
  }
}

/* Returns whether the field is now going to reach the walker. */
static bool extend_field(const myr_population *p, uint32_t row, uint32_t slot, census *c) {
  const myr_walkers *w = myr_walkers_of(p);
  myr_flow_pool *pool = pool_of(p->world);
  myr_flow *flow = &pool->flows[slot];
  c->held[slot + 1] = true;
  if (!flow->state.is_whole && should_be_whole(w, row, slot) &&
      make_room(p->world, c, pool->whole_count - flow->state.tile_count))
    myr_flow_cover_all(flow);
  if (!flow->state.is_whole && needs_no_path(w, row))
    cover_blindly(p, row, flow, c);
  else if (!flow->state.is_whole)
    make_room(p->world, c, myr_min_u32(CORRIDOR_TILES, pool->whole_count - flow->state.tile_count));
  return myr_flow_covers(flow, myr_position(p, row)) && !myr_flow_is_ready(flow);
}

/* One that follows a field to where its goal used to be can wait for a better while it has far to
 * go. */
static bool can_carry_on(const myr_walkers *w, uint32_t row) {
  if (w->status[row] != MYR_WALK_MOVING || !myr_flow_of(w, row))
    return false;
  myr_vec3 to = myr_trip_end(w, row);
  return myr_ground_distance(w->ground, w->flows->slots[w->courses[row].field - 1].key.destination,
                             to) *
             2 <=
         myr_ground_distance(w->ground, myr_walker_position(w, row), to);
}

static bool has_way_by_path(const myr_walkers *w, uint32_t row) {
  myr_journey journey = myr_walk_journey(w, row);
  return !(w->guide[row] & MYR_GUIDE_TO_MATERIAL) &&
         (!(w->guide[row] & MYR_GUIDE_DIGS) ||
          myr_ground_connection(w->foreseen, &journey) == MYR_WAY_ROUTED);
}

/* Those who ask meanwhile find the field at their own next decision. */
static void serve_request(myr_population *p, uint32_t row, census *c) {
  const myr_walkers *w = myr_walkers_of(p);
  myr_flow_pool *pool = pool_of(p->world);
  uint32_t slot = myr_walk_by_flow(w, row);
  count_holder(c, w, row);
  if (w->request[row] != MYR_FLOW_WANTED)
    return;
  /* A goal that moves gets one new field at a time. */
  if (slot == MYR_NONE && !(can_carry_on(w, row) && myr_flow_pool_building(pool)))
    slot = open_field(p, row, c);
  p->world->stats.field_pool_waits += slot == MYR_NONE && !can_carry_on(w, row);
  if (slot != MYR_NONE && extend_field(p, row, slot, c) && !myr_flow_is_late(pool, slot)) {
    myr_walk_by_flow(w, row);
  } else if ((slot == MYR_NONE || pool->flows[slot].state.is_whole) && can_carry_on(w, row)) {
    w->request[row] = MYR_NO_REQUEST;
  } else if (has_way_by_path(w, row)) {
    w->courses[row].field = (uint8_t)(slot + 1);
    myr_walk_ask_for_path(w, row);
  } else if (slot == MYR_NONE) {
    myr_walk_displace(w, row, true);
  }
  count_holder(c, w, row);
}

/* It starts from a random row, so that no request is always behind the same others. */
static void serve_requests(myr_population *p, census *c) {
  const uint8_t *requests = myr_walkers_of(p)->request;
  uint32_t live = myr_live(p), start = myr_pick(myr_draw(p->world, 0, MYR_DRAW_TURN), live);
  for (uint32_t scanned = 0, looked_at = 0; scanned < live && looked_at < MOST_LOOKED_AT;) {
    uint32_t first = (start + scanned) % live, length = live - myr_max_u32(first, scanned);
    const uint8_t *found = memchr(requests + first, MYR_FLOW_WANTED, length);
    scanned += found ? (uint32_t)(found - requests) - first + 1 : length;
    looked_at += found != NULL;
    if (found)
      serve_request(p, (uint32_t)(found - requests), c);
  }
}

void myr_serve_flows(myr_world *world) {
  if (!pool_of(world)->capacity)
    return;
  census c = {0};
  for (uint32_t i = 0; i < world->population_count; i++) {
    myr_population *p = world->populations[(i + world->state.tick) % world->population_count];
    if (!p->state.paused)
      serve_requests(p, &c);
  }
  if (pool_of(world)->state.top && world->state.tick % TICKS_BETWEEN_CENSUSES == 0)
    age_fields(world);
}

/* The search before its own may have laid a corridor that holds it too. */
bool myr_still_needs_path(myr_population *p, uint32_t row, uint32_t *field) {
  const myr_walkers *w = myr_walkers_of(p);
  myr_flow_pool *pool = pool_of(p->world);
  uint32_t slot = w->courses[row].field - 1U;
  const myr_flow *flow = myr_flow_in(pool, slot);
  uint32_t spent = p->world->tick.spent[MYR_WORK_ROUTE_NODES];
  if (!flow)
    return true;
  uint32_t *corridors = &pool->slots[slot].corridors;
  bool lays_corridor = w->courses[row].flags & MYR_COURSE_LAYS_CORRIDOR;
  w->courses[row].flags &= (uint8_t)~MYR_COURSE_LAYS_CORRIDOR;
  bool is_held =
      !lays_corridor && myr_flow_covers(flow, myr_position(p, row)) && !myr_flow_is_ready(flow);
  bool can_wait =
      is_held &&
      (!myr_flow_is_late(pool, slot) ||
       spent >= myr_min_u32(SPARE_NODES, myr_budget_left(p->world, MYR_WORK_ROUTE_NODES)));
  bool adds_corridor = !is_held && !flow->state.is_whole && !needs_no_path(w, row);
  *corridors += adds_corridor;
  if (adds_corridor && *corridors >= MOST_CORRIDORS &&
      myr_flow_store_room(flow->store) >= pool->whole_count - flow->state.tile_count) {
    myr_flow_cover_all(&pool->flows[slot]);
    can_wait = true;
  }
  if (can_wait) {
    myr_walk_by_flow(w, row);
    return false;
  }
  *field = adds_corridor ? slot + 1 : 0;
  return true;
}

void myr_build_flows(myr_world *world) {
  uint32_t members = 0;
  for (uint32_t i = 0; i < world->population_count; i++)
    members += myr_live(world->populations[i]);
  float for_tolls = (TOLL_CELLS + TOLL_CELLS_A_MEMBER * (float)members) * myr_seconds(world->dt);
  if (world->population_count)
    world->tick.spent[MYR_WORK_FIELD_CELLS] =
        myr_flow_pool_advance(pool_of(world), world->def.budgets[MYR_WORK_FIELD_CELLS],
                              (uint32_t)myr_min(for_tolls, 1e9F) + 1, world->dt);
}
