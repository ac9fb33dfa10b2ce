/* The fields of a world, each shared by all who head for its goal. They share one store of tiles.
 */
#ifndef MYR_ROUTE_FLOW_POOL_H
#define MYR_ROUTE_FLOW_POOL_H

#include "route/flow.h"
#include "route/pathfinder.h"

enum { MYR_MAX_FLOWS = 255 };

/* What a field is for. Plain data, with no padding. */
typedef struct myr_flow_key {
  myr_vec3 destination;
  float within;
  uint32_t span, digs, keys, is_loose, heeds_crowds;
  uint32_t audience; /* see myr_zone_audience */
  uint32_t material; /* in place of the destination, unless it is MYR_NONE */
} myr_flow_key;

/* Plain data, with no padding. */
typedef struct myr_flow_slot {
  myr_flow_key key;
  uint32_t is_in_use;
  uint32_t idle_count;    /* times running that nobody has been found to hold it */
  uint32_t corridors;     /* ways that have been added to it */
  myr_time unready;       /* how long the pass that is under way has taken */
  myr_time toll_age;      /* since it last began to take new tolls */
  uint32_t has_new_zones; /* that no pass has begun to take in */
  uint32_t zoned_tiles;   /* how many it had when it was last widened at zones */
} myr_flow_slot;

/* Plain data, with no padding. */
typedef struct myr_flow_pool_state {
  uint32_t top; /* no slot from here up is in use */
  uint32_t turn;
} myr_flow_pool_state;

typedef struct myr_flow_pool {
  myr_arena arena;
  myr_flow_pool_state state;
  uint32_t capacity;    /* none, until a brain needs them */
  uint32_t whole_count; /* the tiles of a field that covers the map */
  myr_flow_store store;
  myr_traffic_map traffic;
  myr_flow_slot *slots;
  myr_flow *flows;
  const myr_flow *in_use[MYR_MAX_FLOWS + 1]; /* by slot plus one, or NULL */
} myr_flow_pool;

/* NULL if there is none. */
static inline const myr_flow *myr_flow_in(const myr_flow_pool *pool, uint32_t slot) {
  return slot < MYR_MAX_FLOWS ? pool->in_use[slot + 1] : NULL;
}

/* Whether those who wait for it have waited so long that they had better find paths. */
static inline bool myr_flow_is_late(const myr_flow_pool *pool, uint32_t slot) {
  return pool->slots[slot].unready >= MYR_TIME_UNITS_PER_SECOND;
}

/* As many as there is a fair share of memory to keep track of. */
uint32_t myr_usual_flow_capacity(const myr_terrain *terrain);
/* Cells a tick: enough to build the field of a middling map in about half a second. The terrain may
 * be NULL. */
uint32_t myr_usual_flow_budget(const myr_terrain *terrain);
myr_status myr_flow_pool_reserve(myr_flow_pool *pool, const myr_terrain *terrain, uint32_t capacity,
                                 const myr_allocator *allocator, myr_error *error);
/* The layer of tolls that zones need, in a pool that has been reserved. */
myr_status myr_flow_pool_reserve_zones(myr_flow_pool *pool, myr_error *error);
void myr_flow_pool_free(myr_flow_pool *pool);

/* How many are still in their first pass. */
uint32_t myr_flow_pool_building(const myr_flow_pool *pool);
/* Frees the one that has been idle longest. `held` is by slot plus one, and marks those that are
 * not to be taken. False if there is none. */
bool myr_flow_pool_evict(myr_flow_pool *pool, const bool *held);
/* Takes a free slot, for a field that has no tile yet. MYR_NONE if there is none. */
uint32_t myr_flow_pool_open(myr_flow_pool *pool, myr_flow_key key, float radius);
/* Moves a field's goal. It can be followed meanwhile. */
void myr_flow_pool_retarget(myr_flow_pool *pool, uint32_t slot, myr_flow_key key, float radius);
/* Has a field cover the ways that it hears of. It is all NULL if the slot has none. */
myr_way_listener myr_corridor_listener(myr_flow_pool *pool, uint32_t slot);
/* Has the fields that a zone applies to look at the zones again. */
void myr_flow_pool_note_zone(myr_flow_pool *pool, const myr_zone *zone);
/* Frees those that nobody has held for many calls. */
void myr_flow_pool_age(myr_flow_pool *pool, const bool *held);
/* Returns the work done. What is left of `budget`, up to `for_tolls`, goes to taking new tolls. */
uint32_t myr_flow_pool_advance(myr_flow_pool *pool, uint32_t budget, uint32_t for_tolls,
                               myr_time dt);

void myr_flow_pool_visit(const myr_flow_pool *pool, myr_visitor *visitor);
void myr_flow_pool_settle(myr_flow_pool *pool);
bool myr_flow_pool_is_sound(const myr_flow_pool *pool);

#endif
