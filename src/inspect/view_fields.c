/* The world's flow fields: a list of them, and samples of one across the page's view. */
#include "inspect/inspector.h"

enum { MOST_SAMPLES = 32768 };

/* As FieldMark in web/src/protocol.ts. */
typedef enum sample_mark { BLOCKED, UNREACHED, SOUND, STALE, DIG, GOAL } sample_mark;

typedef struct drawn_sample {
  float distance; /* metres times cost */
  int8_t direction_x, direction_z;
  uint8_t mark, unused;
} drawn_sample;

/* By slot plus one, as a walker holds it. */
static void count_followers(const myr_world *world, uint32_t *counts) {
  for (uint32_t i = 0; world->flows.state.in_use && i < world->population_count; i++) {
    const myr_population *p = world->populations[i];
    for (uint32_t row = 0; row < myr_live(p); row++)
      counts[p->host.walkers.guide[row] & MYR_GUIDE_SLOT]++;
  }
}

static const char *state_name(const myr_flow_pool *pool, uint32_t slot) {
  const myr_flow *flow = pool->flows[slot];
  if (!flow->state.passes)
    return "building";
  if (pool->state.idle_counts[slot])
    return "idle";
  return myr_flow_is_current(flow) ? "ready" : "repairing";
}

void myr_put_fields(myr_json_writer *json, const myr_world *world) {
  const myr_flow_pool *pool = &world->flows;
  uint32_t followers[MYR_MAX_FLOWS + 1] = {0};
  count_followers(world, followers);
  myr_put_whole(json, "field_capacity", pool->reserved);
  myr_put_list(json, "fields");
  for (uint32_t slots = pool->state.in_use; slots; slots &= slots - 1) {
    uint32_t slot = myr_lowest_bit(slots);
    const myr_flow_key *key = &pool->state.keys[slot];
    myr_put_object(json, NULL);
    myr_put_whole(json, "slot", slot);
    if (key->material == MYR_NONE)
      myr_put_point(json, "goal", (myr_vec3){key->destination.x, 0, key->destination.z});
    else
      myr_put_text(json, "goal", world->terrain->material_names[key->material]);
    myr_put_number(json, "within", key->within);
    myr_put_number(json, "body_width", (float)key->span * world->terrain->cell_size);
    myr_put_flag(json, "digs", key->digs);
    myr_put_text(json, "state", state_name(pool, slot));
    myr_put_whole(json, "followers", followers[slot + 1]);
    myr_end_object(json);
  }
  myr_end_list(json);
}

uint32_t myr_followed_field(const myr_population *p, uint32_t row) {
  const myr_walkers *w = &p->host.walkers;
  return myr_flow_of(w, row) ? (w->guide[row] & MYR_GUIDE_SLOT) - 1U : MYR_NONE;
}

/* The selected member's, or else the first that anybody follows, or else the first. */
static uint32_t shown_field(const myr_inspector *inspector) {
  const myr_world *world = inspector->world;
  myr_subject subject = inspector->selection.subject;
  uint32_t row = myr_row_of_subject(world, subject), held = 0, in_use = world->flows.state.in_use;
  uint32_t own = row < MYR_SLOT_PENDING
                     ? myr_followed_field(world->slots[subject.population].population, row)
                     : MYR_NONE;
  if (own != MYR_NONE || !in_use)
    return own;
  for (uint32_t i = 0; i < world->population_count; i++)
    held |= myr_flows_held(&world->populations[i]->host.walkers, myr_live(world->populations[i]));
  return myr_lowest_bit(held & in_use ? held & in_use : in_use);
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

myr_field_window myr_choose_field_window(const myr_inspector *inspector, myr_area view,
                                         float spacing) {
  bool is_asked = spacing > 0 && view.x0 < view.x1 && view.z0 < view.z1;
  myr_field_window window = {.slot = is_asked ? shown_field(inspector) : MYR_NONE};
  if (window.slot == MYR_NONE)
    return window;
  const myr_terrain *terrain = inspector->world->terrain;
  myr_vec2 low = myr_to_grid(terrain, (myr_vec2){view.x0, view.z0}),
           high = myr_to_grid(terrain, (myr_vec2){view.x1, view.z1});
  window.stride = (int32_t)myr_clamp(spacing * terrain->cells_per_metre, 1, MYR_MAX_TERRAIN_SIDE);
  for (;; window.stride++) {
    cover_axis(low.x, high.x, terrain->width, window.stride, &window.first.x, &window.columns);
    cover_axis(low.z, high.z, terrain->depth, window.stride, &window.first.z, &window.rows);
    if (window.columns * window.rows <= MOST_SAMPLES)
      return window;
  }
}

void myr_put_field_window(myr_json_writer *json, const myr_world *world,
                          const myr_field_window *window) {
  if (window->slot == MYR_NONE)
    return;
  myr_vec2 first =
      myr_anchor_centre(world->terrain, world->flows.flows[window->slot]->clearance, window->first);
  myr_put_object(json, "field_window");
  myr_put_whole(json, "slot", window->slot);
  myr_put_number(json, "x", first.x);
  myr_put_number(json, "z", first.z);
  myr_put_number(json, "spacing", (float)window->stride * world->terrain->cell_size);
  myr_put_whole(json, "columns", (uint32_t)window->columns);
  myr_put_whole(json, "rows", (uint32_t)window->rows);
  myr_end_object(json);
}

static drawn_sample sample_at(const myr_flow *flow, myr_cell anchor) {
  const myr_terrain *terrain = flow->terrain;
  if (!myr_bit(flow->clearance->open[0], anchor.x, anchor.z))
    return (drawn_sample){.mark = BLOCKED};
  uint32_t distance = flow->distance[(uint32_t)anchor.z * flow->pitch + (uint32_t)anchor.x];
  bool is_stale = distance & MYR_FLOW_STALE;
  /* A distance that a finished repair has left stale is of a place that has been cut off. */
  if (distance >= MYR_FLOW_NEVER || (is_stale && myr_flow_is_current(flow)))
    return (drawn_sample){.mark = UNREACHED};
  myr_flow_reading reading =
      myr_flow_read(flow, myr_anchor_centre(terrain, flow->clearance, anchor), 0);
  sample_mark mark = is_stale                              ? STALE
                     : reading.verdict == MYR_FLOW_AT_GOAL ? GOAL
                     : reading.verdict == MYR_FLOW_DIG     ? DIG
                                                           : SOUND;
  return (drawn_sample){(float)(distance & ~MYR_FLOW_STALE) / MYR_FLOW_UNIT * terrain->cell_size,
                        (int8_t)(reading.direction.x * 127), (int8_t)(reading.direction.z * 127),
                        (uint8_t)mark, 0};
}

void myr_add_field_samples(myr_buffer *out, const myr_world *world,
                           const myr_field_window *window) {
  if (window->slot == MYR_NONE)
    return;
  const myr_flow *flow = world->flows.flows[window->slot];
  drawn_sample *drawn =
      myr_buffer_extend(out, (size_t)window->columns * (size_t)window->rows * sizeof *drawn);
  for (int32_t row = 0; drawn && row < window->rows; row++)
    for (int32_t column = 0; column < window->columns; column++)
      *drawn++ = sample_at(flow, (myr_cell){window->first.x + column * window->stride,
                                            window->first.z + row * window->stride});
}
