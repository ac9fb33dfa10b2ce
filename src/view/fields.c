#include "view/fields.h"

#include "route/survey.h"
#include "systems/walk/walk.h"
#include "view/floors.h"

_Static_assert((int)MYR_MAX_FIELD_VIEWS == (int)MYR_MAX_FLOWS, "tools go by this limit");

/* By slot plus one, as a walker holds it. */
static void count_followers(const myr_world *world, uint32_t *counts) {
  for (uint32_t i = 0; myr_routing_of(world)->flows.state.top && i < world->population_count; i++) {
    const myr_population *p = world->populations[i];
    for (uint32_t row = 0; row < myr_live(p); row++)
      counts[myr_walkers_of(p)->courses[row].field]++;
  }
}

static const char *field_state_name(const myr_flow_pool *pool, uint32_t slot) {
  const myr_flow *flow = &pool->flows[slot];
  if (!flow->state.passes)
    return "building";
  if (pool->slots[slot].idle_count)
    return "idle";
  return myr_flow_is_ready(flow) ? "ready" : "repairing";
}

void myr_view_fields(const myr_world *world, myr_field_list *list) {
  const myr_flow_pool *pool = &myr_routing_of(world)->flows;
  uint32_t followers[MYR_MAX_FLOWS + 1] = {0};
  count_followers(world, followers);
  list->count = 0;
  list->capacity = pool->capacity;
  for (uint32_t slot = 0; slot < pool->state.top; slot++) {
    const myr_flow_key *key = &pool->slots[slot].key;
    if (!myr_flow_in(pool, slot))
      continue;
    list->fields[list->count++] =
        (myr_field_view){.slot = slot,
                         .material = key->material == MYR_NONE
                                         ? NULL
                                         : myr_ground_material_names(world->ground)[key->material],
                         .goal = key->destination,
                         .within = key->within,
                         .body_width = (float)key->span * myr_ground_grain(world->ground),
                         .digs = key->digs,
                         .state = field_state_name(pool, slot),
                         .followers = followers[slot + 1]};
  }
}

myr_field_window myr_view_field_window(const myr_world *world, uint32_t slot, myr_area area,
                                       float ceiling, float spacing, int32_t most) {
  ceiling = myr_lenient_ceiling(myr_world_terrain(world), ceiling);
  myr_field_window window =
      myr_flow_window(&myr_routing_of(world)->flows.flows[slot], area, ceiling, spacing, most);
  window.slot = slot;
  return window;
}

myr_field_sample myr_view_field_sample(const myr_world *world, const myr_field_window *window,
                                       int32_t column, int32_t row) {
  return myr_flow_sample_in(&myr_routing_of(world)->flows.flows[window->slot], window, column, row);
}

bool myr_view_field_sample_below(const myr_world *world, const myr_field_window *window,
                                 int32_t column, int32_t row, float *height,
                                 myr_field_sample *sample) {
  const myr_terrain *terrain = myr_world_terrain(world);
  float rounding = myr_lenient_ceiling(terrain, 0);
  myr_column_top top =
      myr_view_column_top(terrain, window->first_column - 1 + column * window->stride,
                          window->first_row - 1 + row * window->stride,
                          myr_min(window->height - rounding, *height - rounding * 2));
  if (!top.has_floor || top.height >= *height)
    return false;
  myr_field_window lower = *window;
  lower.height = top.height + rounding;
  *height = top.height;
  *sample = myr_view_field_sample(world, &lower, column, row);
  return true;
}
