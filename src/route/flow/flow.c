/* Making a flow field, and giving it goals. */
#include "route/flow.h"

#include <string.h>

void myr_flow_def_init(myr_flow_def *def, size_t size) {
  myr_sized_write(def, size, &(myr_flow_def){.goal_capacity = 16}, sizeof *def);
}

void myr_flow_settle(myr_flow *flow) {
  const myr_terrain *terrain = flow->terrain;
  flow->clearance = myr_clearance_of_span(terrain, flow->state.span);
  flow->is_plain = !flow->store->state.has_zone_tolls;
  myr_flow_find_tiles(flow);
  for (uint32_t i = 0; i < terrain->material_count; i++) {
    const myr_material_def *m = &terrain->materials[i];
    bool is_passed = !m->solid || (flow->state.digs && m->hit_points > 0);
    flow->steps[i] = is_passed ? (uint32_t)(m->cost * MYR_FLOW_UNIT) : 0;
    flow->is_plain &= !is_passed || m->cost == 1;
  }
}

void myr_flow_reset(myr_flow *flow, uint32_t span, bool digs, uint32_t keys) {
  flow->state = (myr_flow_state){.span = span,
                                 .digs = digs,
                                 .keys = keys,
                                 .material = MYR_NONE,
                                 .goal_height = NAN,
                                 .has_new_goals = true,
                                 .listed = MYR_FLOW_END,
                                 .far = MYR_FLOW_END};
  for (uint32_t i = 0; i < MYR_FLOW_RING; i++)
    flow->state.ring[i] = MYR_FLOW_END;
  myr_flow_settle(flow);
}

void myr_flow_reserve(myr_flow *flow, const myr_terrain *terrain, myr_flow_store *store,
                      uint32_t goal_capacity, myr_arena *arena) {
  flow->terrain = terrain;
  flow->store = store;
  flow->goal_capacity = goal_capacity;
  flow->goals = MYR_TAKE(arena, myr_flow_goal, goal_capacity);
  flow->tiles_across = myr_flow_places_across(terrain);
  flow->tile_at = MYR_TAKE(arena, uint32_t, myr_flow_place_count(terrain));
  for (uint32_t gap = 0; gap <= MYR_FLOW_UNIT; gap++)
    flow->plain_rise[gap] = (uint8_t)myr_flow_rise(MYR_FLOW_UNIT, gap);
}

myr_status myr_flow_create(const myr_flow_def *def, myr_flow **flow, myr_error *error) {
  *flow = NULL;
  myr_flow_def full;
  const myr_clearance *clearance;
  myr_flow_def_init(&full, sizeof full);
  MYR_TRY(myr_sized_read(&full, sizeof full, def, "myr_flow_def", error));
  if (!full.terrain)
    return myr_fail(error, MYR_INVALID, "a flow field needs a terrain");
  MYR_TRY(myr_require_clearance(full.terrain, full.radius, &clearance, error));
  MYR_TRY(myr_check_range(full.goal_capacity, 0, 1 << 16, "goal_capacity", error));
  myr_flow *made = MYR_NEW(&full.allocator, myr_flow);
  myr_flow_store *store = made ? MYR_TAKE(&made->arena, myr_flow_store, 1) : NULL;
  if (store) {
    myr_flow_store_reserve(store, myr_flow_whole_count(full.terrain), &made->arena);
    myr_flow_reserve(made, full.terrain, store, full.goal_capacity, &made->arena);
  }
  if (!made || made->arena.failed) {
    myr_flow_destroy(made);
    return myr_fail_memory(error, "a flow field");
  }
  made->radius = full.radius;
  myr_flow_reset(made, clearance->span, full.digs, full.keys);
  myr_flow_cover_all(made);
  *flow = made;
  return MYR_OK;
}

void myr_flow_destroy(myr_flow *flow) {
  if (flow)
    myr_arena_free(&flow->arena);
}

myr_status myr_flow_set_goals(myr_flow *flow, const myr_flow_goal *goals, uint32_t count,
                              myr_material material, myr_error *error) {
  myr_flow_state *state = &flow->state;
  MYR_TRY(myr_check_range(count, 0, goals ? flow->goal_capacity : 0, "the number of goals", error));
  if (material != MYR_NONE)
    MYR_TRY(myr_check_range(material, 0, flow->terrain->material_count - 1, "the material", error));
  for (uint32_t i = 0; goals && i < count; i++) {
    if (!myr_is_area(goals[i].area))
      return myr_fail(error, MYR_INVALID,
                      "the area of goal %u must be finite, with x0 <= x1 and z0 <= z1", i);
    MYR_TRY(myr_check_range(goals[i].within, 0, MYR_MAX_COORDINATE, "a goal's within", error));
  }
  size_t size = count * sizeof *goals;
  state->has_new_goals |= count != state->goal_count || material != state->material ||
                          (goals && memcmp(flow->goals, goals, size) != 0);
  if (goals)
    memcpy(flow->goals, goals, size);
  state->goal_count = count;
  state->material = material;
  return MYR_OK;
}

myr_status myr_flow_set_goal_height(myr_flow *flow, const float *height, myr_error *error) {
  if (height)
    MYR_TRY(myr_check_range(*height, -MYR_MAX_COORDINATE, MYR_MAX_COORDINATE, "the goals' height",
                            error));
  flow->state.has_new_goals |=
      height ? *height != flow->state.goal_height : !isnan(flow->state.goal_height);
  flow->state.goal_height = height ? *height : NAN;
  return MYR_OK;
}
