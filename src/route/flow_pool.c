#include "route/flow_pool.h"

#include "schedule/share.h"

enum {
  USUAL_BYTES = 48 << 20,
  BYTES_A_CELL = 9,
  LEAST_USUAL = 2,
  MOST_USUAL = 16,
  IDLE_COUNTS_KEPT = 75
};

uint32_t myr_usual_flow_capacity(const myr_terrain *terrain) {
  return myr_min_u32(
      myr_max_u32((uint32_t)(USUAL_BYTES / BYTES_A_CELL / myr_cell_count(terrain)), LEAST_USUAL),
      MOST_USUAL);
}

uint32_t myr_usual_flow_budget(const myr_terrain *terrain) {
  enum { TICKS = 24, LEAST = 16384 };
  return myr_max_u32(terrain ? (uint32_t)myr_cell_count(terrain) / TICKS : 0, LEAST);
}

myr_status myr_flow_pool_reserve(myr_flow_pool *pool, const myr_terrain *terrain, uint32_t capacity,
                                 const myr_allocator *allocator, myr_error *error) {
  myr_flow_def def = {sizeof def, *allocator, terrain, 0, false, 2};
  for (; pool->reserved < capacity; pool->reserved++)
    MYR_TRY(myr_flow_create(&def, &pool->flows[pool->reserved], error));
  return MYR_OK;
}

void myr_flow_pool_free(myr_flow_pool *pool) {
  while (pool->reserved)
    myr_flow_destroy(pool->flows[--pool->reserved]);
}

static bool is_building(const myr_flow_pool *pool, uint32_t slot) {
  return pool->state.in_use >> slot & 1 && !pool->flows[slot]->state.passes;
}

bool myr_flow_pool_is_building(const myr_flow_pool *pool) {
  for (uint32_t slot = 0; slot < pool->reserved; slot++)
    if (is_building(pool, slot))
      return true;
  return false;
}

/* These are the ends that myr_find_ends would allow a path. */
static void set_goals(myr_flow *flow, myr_flow_key key, float radius) {
  const myr_terrain *terrain = flow->terrain;
  myr_vec2 to = key.destination, beside;
  myr_flow_goal goals[2] = {{{to.x, to.z, to.x, to.z}, key.within}};
  uint32_t count = key.material == MYR_NONE;
  if (count && myr_is_open(terrain, to) &&
      myr_nearest_in_sight(terrain, to, radius, (float)key.span, &beside))
    goals[count++] = (myr_flow_goal){{beside.x, beside.z, beside.x, beside.z}, 0};
  else
    goals[0].within =
        myr_min(key.within + myr_max((float)key.span * terrain->cell_size / 2 - radius, 0),
                MYR_MAX_COORDINATE);
  myr_flow_set_goals(flow, goals, count, key.material, NULL);
}

bool myr_flow_pool_open(myr_flow_pool *pool, myr_flow_key key, float radius, uint32_t held) {
  myr_flow_pool_state *state = &pool->state;
  uint32_t chosen = MYR_NONE, best = 0;
  for (uint32_t slot = 0; slot < pool->reserved; slot++) {
    uint32_t worth = !(state->in_use >> slot & 1)                  ? UINT32_MAX
                     : held >> slot & 1 || is_building(pool, slot) ? 0
                                                                   : state->idle_counts[slot] + 1;
    chosen = worth > best ? slot : chosen;
    best = myr_max_u32(best, worth);
  }
  if (chosen == MYR_NONE)
    return false;
  state->in_use |= 1U << chosen;
  state->keys[chosen] = key;
  state->idle_counts[chosen] = 0;
  myr_flow_reset(pool->flows[chosen], key.span, key.digs);
  set_goals(pool->flows[chosen], key, radius);
  return true;
}

void myr_flow_pool_retarget(myr_flow_pool *pool, uint32_t slot, myr_flow_key key, float radius) {
  pool->state.keys[slot] = key;
  set_goals(pool->flows[slot], key, radius);
}

void myr_flow_pool_age(myr_flow_pool *pool, uint32_t held) {
  myr_flow_pool_state *state = &pool->state;
  for (uint32_t slot = 0; slot < MYR_MAX_FLOWS; slot++) {
    bool is_idle = myr_flow_in(pool, slot) && !(held >> slot & 1) && !is_building(pool, slot);
    state->idle_counts[slot] = is_idle ? state->idle_counts[slot] + 1 : 0;
    if (state->idle_counts[slot] > IDLE_COUNTS_KEPT)
      state->in_use &= ~(1U << slot);
  }
}

static uint32_t serve_field(void *context, uint32_t claimant, uint32_t allowance) {
  myr_flow_pool *pool = context;
  uint32_t left = allowance, slots = pool->state.in_use;
  for (; claimant; claimant--)
    slots &= slots - 1;
  uint32_t slot = myr_lowest_bit(slots);
  if (myr_flow_in(pool, slot) && !pool->state.idle_counts[slot])
    myr_flow_advance(pool->flows[slot], &left);
  return allowance - left;
}

uint32_t myr_flow_pool_advance(myr_flow_pool *pool, uint32_t budget) {
  return pool->state.in_use ? myr_share(budget, myr_count_bits(pool->state.in_use),
                                        &pool->state.turn, serve_field, pool)
                            : 0;
}

void myr_flow_pool_visit(const myr_flow_pool *pool, myr_visitor *visitor) {
  static const myr_field key[] = {
      MYR_PLACE(myr_flow_key, destination), MYR_PLACE(myr_flow_key, within),
      MYR_BYTES(myr_flow_key, span),        MYR_BYTES(myr_flow_key, digs),
      MYR_BYTES(myr_flow_key, material),    {0}};
  const myr_flow_pool_state *state = &pool->state;
  MYR_VISIT(visitor, "flows_in_use", MYR_PART_SEARCH, myr_any_bytes, &state->in_use);
  MYR_VISIT(visitor, "flow_turn", MYR_PART_SEARCH, myr_any_bytes, &state->turn);
  MYR_VISIT_ARRAY(visitor, "flow_keys", MYR_PART_SEARCH, key, state->keys, MYR_MAX_FLOWS,
                  MYR_MAX_FLOWS);
  MYR_VISIT(visitor, "flow_idle_counts", MYR_PART_SEARCH, myr_any_bytes, &state->idle_counts);
  for (uint32_t slot = 0; slot < pool->reserved; slot++)
    if (myr_flow_in(pool, slot))
      myr_flow_visit(pool->flows[slot], slot, visitor);
}

void myr_flow_pool_settle(myr_flow_pool *pool) {
  for (uint32_t slot = 0; slot < pool->reserved; slot++)
    if (myr_flow_in(pool, slot))
      myr_flow_settle(pool->flows[slot]);
}

bool myr_flow_pool_is_sound(const myr_flow_pool *pool) {
  bool sound = !(pool->state.in_use >> pool->reserved);
  for (uint32_t slot = 0; sound && slot < pool->reserved; slot++)
    sound = !myr_flow_in(pool, slot) || myr_flow_is_sound(pool->flows[slot]);
  return sound;
}
