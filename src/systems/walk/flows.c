/* A world's fields. The route stage opens those that are wanted. Building one cannot be split among
 * threads, so it runs alongside the contacts, which read no field. */
#include "systems/walk/walk.h"

#include <string.h>

enum { TICKS_BETWEEN_CENSUSES = 8, MOST_LOOKED_AT = 64 /* requests of a population, a tick */ };

static uint32_t count_holders(const myr_world *world) {
  uint32_t held = 0;
  for (uint32_t i = 0; i < world->population_count; i++)
    held |= myr_flows_held(myr_walkers_of(world->populations[i]), myr_live(world->populations[i]));
  return held;
}

/* They ask again when they are resumed. */
static void evict_paused(const myr_world *world) {
  for (uint32_t i = 0; i < world->population_count; i++) {
    const myr_population *p = world->populations[i];
    for (uint32_t row = 0; p->state.paused && row < myr_live(p); row++)
      if (myr_flow_of(myr_walkers_of(p), row)) {
        myr_walkers_of(p)->guide[row] &= (uint8_t)~MYR_GUIDE_SLOT;
        myr_walk_stand(myr_walkers_of(p), row, MYR_WALK_WAITING);
      }
  }
}

/* Whether the goal of the field in a slot has been left behind by all who follow it. */
static bool is_outdated(const myr_world *world, uint32_t slot) {
  myr_vec2 goal = myr_routing_of(world)->flows.state.keys[slot].destination;
  for (uint32_t i = 0; i < world->population_count; i++) {
    const myr_walkers *w = myr_walkers_of(world->populations[i]);
    for (uint32_t row = 0; row < myr_live(world->populations[i]); row++)
      if ((w->guide[row] & MYR_GUIDE_SLOT) == slot + 1 &&
          myr_distance(w->trips[row].destination, goal) == 0)
        return false;
  }
  return true;
}

/* With no field to spare, one whose goal has moved is rebuilt where it is. */
static bool reuse_own_field(myr_population *p, uint32_t row) {
  const myr_walkers *w = myr_walkers_of(p);
  const myr_flow *own = myr_flow_of(w, row);
  uint32_t slot = (w->guide[row] & MYR_GUIDE_SLOT) - 1U;
  if (own &&
      (own->state.has_new_goals || (own->state.is_restarting && own->state.phase != MYR_FLOW_IDLE)))
    return false;
  if (own && is_outdated(p->world, slot)) {
    myr_flow_pool_retarget(&myr_routing_of(p->world)->flows, slot, myr_walk_flow_key(w, row),
                           p->radius[row]);
    return true;
  }
  /* One that has far to go can wait for the others to move on too. */
  if (!own || myr_distance(myr_routing_of(p->world)->flows.state.keys[slot].destination,
                           w->trips[row].destination) *
                      2 >
                  myr_distance(myr_walker_at(w, row), w->trips[row].destination))
    myr_walk_displace(w, row, true);
  evict_paused(p->world);
  return false;
}

/* False if the pool is full. Those who ask meanwhile find the field at their own next decision. */
static bool serve_request(myr_population *p, uint32_t row) {
  const myr_walkers *w = myr_walkers_of(p);
  myr_flow_pool *pool = &myr_routing_of(p->world)->flows;
  myr_walk_by_flow(w, row);
  /* A goal that moves gets one new field at a time. */
  if (w->request[row] != MYR_FLOW_WANTED ||
      (myr_flow_of(w, row) && myr_flow_pool_is_building(pool)))
    return true;
  if (!myr_flow_pool_open(pool, myr_walk_flow_key(w, row), p->radius[row],
                          count_holders(p->world)) &&
      !reuse_own_field(p, row))
    return false;
  myr_walk_by_flow(w, row);
  return true;
}

/* It starts from a random row, so that no request is always behind the same others. */
static void serve_requests(myr_population *p) {
  const uint8_t *requests = myr_walkers_of(p)->request;
  uint32_t live = myr_live(p), start = myr_pick(myr_draw(p->world, 0, MYR_DRAW_TURN), live);
  for (uint32_t scanned = 0, looked_at = 0; scanned < live && looked_at < MOST_LOOKED_AT;) {
    uint32_t first = (start + scanned) % live, length = live - myr_max_u32(first, scanned);
    const uint8_t *found = memchr(requests + first, MYR_FLOW_WANTED, length);
    scanned += found ? (uint32_t)(found - requests) - first + 1 : length;
    looked_at += found != NULL;
    if (found && !serve_request(p, (uint32_t)(found - requests))) {
      p->world->stats.field_pool_waits++;
      return;
    }
  }
}

void myr_serve_flows(myr_world *world) {
  if (!myr_routing_of(world)->flows.reserved)
    return;
  for (uint32_t i = 0; i < world->population_count; i++) {
    myr_population *p = world->populations[(i + world->state.tick) % world->population_count];
    if (!p->state.paused)
      serve_requests(p);
  }
  if (myr_routing_of(world)->flows.state.in_use && world->state.tick % TICKS_BETWEEN_CENSUSES == 0)
    myr_flow_pool_age(&myr_routing_of(world)->flows, count_holders(world));
}

void myr_build_flows(myr_world *world) {
  if (world->population_count)
    world->tick.spent[MYR_WORK_FIELD_CELLS] = myr_flow_pool_advance(
        &myr_routing_of(world)->flows, world->def.budgets[MYR_WORK_FIELD_CELLS]);
}
