/* The fields of a world, each shared by all who head for its goal. */
#ifndef MYR_ROUTE_FLOW_POOL_H
#define MYR_ROUTE_FLOW_POOL_H

#include "route/flow.h"

enum { MYR_MAX_FLOWS = 31 };

/* What a field is for. Plain data, with no padding. */
typedef struct myr_flow_key {
  myr_vec2 destination;
  float within;
  uint32_t span, digs;
  uint32_t material; /* in place of the destination, unless it is MYR_NONE */
} myr_flow_key;

typedef struct myr_flow_pool_state {
  uint32_t in_use; /* one bit a slot */
  uint32_t turn;
  myr_flow_key keys[MYR_MAX_FLOWS];
  uint32_t idle_counts[MYR_MAX_FLOWS]; /* times running that nobody has been found to hold it */
} myr_flow_pool_state;

typedef struct myr_flow_pool {
  myr_flow_pool_state state;
  uint32_t reserved; /* none, until a brain needs them */
  myr_flow *flows[MYR_MAX_FLOWS];
} myr_flow_pool;

/* NULL if there is none. */
static inline const myr_flow *myr_flow_in(const myr_flow_pool *pool, uint32_t slot) {
  return slot < MYR_MAX_FLOWS && pool->state.in_use >> slot & 1 ? pool->flows[slot] : NULL;
}

/* As many as fit in a fair share of memory. */
uint32_t myr_usual_flow_capacity(const myr_terrain *terrain);
/* Cells a tick: enough to build a whole field in about half a second, or a small one at once. The
 * terrain may be NULL. */
uint32_t myr_usual_flow_budget(const myr_terrain *terrain);
myr_status myr_flow_pool_reserve(myr_flow_pool *pool, const myr_terrain *terrain, uint32_t capacity,
                                 const myr_allocator *allocator, myr_error *error);
void myr_flow_pool_free(myr_flow_pool *pool);

/* Whether any is still in its first pass. */
bool myr_flow_pool_is_building(const myr_flow_pool *pool);
/* Takes a free slot, or else the one that has been idle longest. `held` has a bit for each that is
 * not to be taken. False if there is none. */
bool myr_flow_pool_open(myr_flow_pool *pool, myr_flow_key key, float radius, uint32_t held);
/* Moves a field's goal. It can be followed meanwhile. */
void myr_flow_pool_retarget(myr_flow_pool *pool, uint32_t slot, myr_flow_key key, float radius);
/* Frees those that nobody has held for many calls. */
void myr_flow_pool_age(myr_flow_pool *pool, uint32_t held);
/* Returns the work done. */
uint32_t myr_flow_pool_advance(myr_flow_pool *pool, uint32_t budget);

void myr_flow_pool_visit(const myr_flow_pool *pool, myr_visitor *visitor);
void myr_flow_pool_settle(myr_flow_pool *pool);
bool myr_flow_pool_is_sound(const myr_flow_pool *pool);

#endif
