#include "view/fields.h"

#include "systems/walk/walk.h"

_Static_assert((int)MYR_MAX_FIELD_VIEWS == (int)MYR_MAX_FLOWS, "tools go by this limit");

/* By slot plus one, as a walker holds it. */
static void count_followers(const myr_world *world, uint32_t *counts) {
  for (uint32_t i = 0; myr_routing_of(world)->flows.state.in_use && i < world->population_count;
       i++) {
    const myr_population *p = world->populations[i];
    for (uint32_t row = 0; row < myr_live(p); row++)
      counts[myr_walkers_of(p)->guide[row] & MYR_GUIDE_SLOT]++;
  }
}

static const char *field_state_name(const myr_flow_pool *pool, uint32_t slot) {
  const myr_flow *flow = pool->flows[slot];
  if (!flow->state.passes)
    return "building";
  if (pool->state.idle_counts[slot])
    return "idle";
  return myr_flow_is_current(flow) ? "ready" : "repairing";
}

void myr_view_fields(const myr_world *world, myr_field_list *list) {
  const myr_flow_pool *pool = &myr_routing_of(world)->flows;
  uint32_t followers[MYR_MAX_FLOWS + 1] = {0};
  count_followers(world, followers);
  list->count = 0;
  list->capacity = pool->reserved;
  for (uint32_t slots = pool->state.in_use; slots; slots &= slots - 1) {
    uint32_t slot = myr_lowest_bit(slots);
    const myr_flow_key *key = &pool->state.keys[slot];
    list->fields[list->count++] = (myr_field_view){
        .slot = slot,
        .material =
            key->material == MYR_NONE ? NULL : world->terrain->material_names[key->material],
        .goal = {key->destination.x, 0, key->destination.z},
        .within = key->within,
        .body_width = (float)key->span * world->terrain->cell_size,
        .digs = key->digs,
        .state = field_state_name(pool, slot),
        .followers = followers[slot + 1]};
  }
}

/* Samples lie on multiples of the stride, so that they hold still while the view pans. They reach
 * past both ends, for the page to blend between. `low` and `high` are in grid units. */
static void cover_axis(float low, float high, int32_t cells, int32_t stride, int32_t *first,
                       int32_t *count) {
  int32_t from = (int32_t)myr_clamp(low - 1, 0, (float)cells - 1) / stride - 1,
          to = (int32_t)myr_clamp(high - 1, 0, (float)cells - 1) / stride + 1;
  from = from < 0 ? 0 : from;
  to -= to * stride >= cells;
  *first = from * stride + 1;
  *count = to - from + 1;
}

myr_field_window myr_view_field_window(const myr_world *world, uint32_t slot, myr_area area,
                                       float spacing, int32_t most) {
  const myr_terrain *terrain = world->terrain;
  myr_vec2 low = myr_to_grid(terrain, (myr_vec2){area.x0, area.z0}),
           high = myr_to_grid(terrain, (myr_vec2){area.x1, area.z1});
  myr_field_window w = {.slot = slot};
  w.stride = (int32_t)myr_clamp(spacing * terrain->cells_per_metre, 1, MYR_MAX_TERRAIN_SIDE);
  for (;; w.stride++) {
    cover_axis(low.x, high.x, terrain->width, w.stride, &w.first_column, &w.columns);
    cover_axis(low.z, high.z, terrain->depth, w.stride, &w.first_row, &w.rows);
    if (w.columns * w.rows <= most)
      break;
  }
  w.first = myr_anchor_centre(terrain, myr_routing_of(world)->flows.flows[slot]->clearance,
                              (myr_cell){w.first_column, w.first_row});
  w.spacing = (float)w.stride * terrain->cell_size;
  return w;
}

static myr_field_sample sample_anchor(const myr_flow *flow, myr_cell anchor) {
  const myr_terrain *terrain = flow->terrain;
  if (!myr_bit(flow->clearance->open[0], anchor.x, anchor.z))
    return (myr_field_sample){.mark = MYR_SAMPLE_BLOCKED};
  uint32_t distance = flow->distance[(uint32_t)anchor.z * flow->pitch + (uint32_t)anchor.x];
  bool is_stale = distance & MYR_FLOW_STALE;
  /* A distance that a finished repair has left stale is of a place that has been cut off. */
  if (distance >= MYR_FLOW_NEVER || (is_stale && myr_flow_is_current(flow)))
    return (myr_field_sample){.mark = MYR_SAMPLE_UNREACHED};
  myr_flow_reading reading =
      myr_flow_read(flow, myr_anchor_centre(terrain, flow->clearance, anchor), 0);
  myr_sample_mark mark = is_stale                              ? MYR_SAMPLE_STALE
                         : reading.verdict == MYR_FLOW_AT_GOAL ? MYR_SAMPLE_GOAL
                         : reading.verdict == MYR_FLOW_DIG     ? MYR_SAMPLE_DIG
                                                               : MYR_SAMPLE_SOUND;
  return (myr_field_sample){
      mark, (float)(distance & ~MYR_FLOW_STALE) / MYR_FLOW_UNIT * terrain->cell_size,
      reading.direction};
}

myr_field_sample myr_view_field_sample(const myr_world *world, const myr_field_window *window,
                                       int32_t column, int32_t row) {
  return sample_anchor(myr_routing_of(world)->flows.flows[window->slot],
                       (myr_cell){window->first_column + column * window->stride,
                                  window->first_row + row * window->stride});
}
