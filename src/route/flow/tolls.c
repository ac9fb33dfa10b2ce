/* What the crowd adds to the cost of a field's cells. A field keeps its own tolls, since they
 * depend on the way that it leads, and they change only when it is solved afresh. */
#include "route/flow.h"

/* Of the way to the crowd's cost, at each pass. All of it would send everybody from door to door.
 */
#define TOLL_GAIN 0.5F

static float fall_between(uint32_t own, uint32_t before, uint32_t after) {
  before &= ~MYR_FLOW_STALE;
  after &= ~MYR_FLOW_STALE;
  float fall = (float)(int32_t)(own - myr_min_u32(myr_min_u32(before, after), own));
  return after < before ? fall : -fall;
}

/* As the last pass left it. */
static myr_vec2 way_from(const myr_flow *flow, uint32_t cell) {
  const uint32_t *distance = flow->store->distance, own = distance[cell] & ~MYR_FLOW_STALE;
  const myr_flow_edges *edges = flow->store->edges;
  float x = fall_between(own, distance[myr_flow_step(edges, cell, MYR_WEST)],
                         distance[myr_flow_step(edges, cell, MYR_EAST)]),
        z = fall_between(own, distance[myr_flow_step(edges, cell, MYR_NORTH)],
                         distance[myr_flow_step(edges, cell, MYR_SOUTH)]);
  float scale = 1 / myr_max(myr_length(x, z), 1);
  return (myr_vec2){x * scale, z * scale};
}

/* A field that has not been here knows no way yet, and takes the crowd to be going its own. */
static uint8_t toll_of(const myr_flow *flow, uint32_t cell, myr_traffic_block block, bool is_new) {
  float old = flow->store->toll[cell], flux = myr_length(block.flow_x, block.flow_z) + 1;
  myr_vec2 way = is_new ? (myr_vec2){(float)block.flow_x / flux, (float)block.flow_z / flux}
                        : way_from(flow, cell);
  float due = block.cover ? myr_crowd_cost(block, way) * MYR_TOLL_UNIT : 0;
  float toll = myr_clamp(is_new ? due : old + (due - old) * TOLL_GAIN, 0, MYR_TOLL_STEEP);
  return (uint8_t)(block.plugs &&
                           block.plugs & myr_plug_bit(flow->store->traffic, cell % MYR_FLOW_SIDE,
                                                      cell / MYR_FLOW_SIDE % MYR_FLOW_SIDE)
                       ? UINT8_MAX
                       : toll);
}

void myr_flow_set_tolls(myr_flow *flow, uint32_t tile) {
  const myr_flow_store *store = flow->store;
  myr_flow_tile *own = &store->tiles[tile];
  const myr_traffic_block *blocks =
      flow->state.heeds_crowds ? myr_traffic_in(store->traffic, own->place) : NULL;
  if (!blocks && !own->highest_toll)
    return;
  uint32_t shift = store->traffic->shift, highest = 0;
  for (uint32_t i = 0, cell = tile * MYR_FLOW_AREA; i < MYR_FLOW_AREA; i++, cell++) {
    myr_traffic_block block = blocks
                                  ? blocks[(i / MYR_FLOW_SIDE >> shift << (MYR_FLOW_BITS - shift)) +
                                           (i % MYR_FLOW_SIDE >> shift)]
                                  : (myr_traffic_block){0};
    if ((block.cover || block.plugged || store->toll[cell]) &&
        (own->is_new || store->kind[cell] != MYR_FLOW_BLOCKED))
      store->toll[cell] = toll_of(flow, cell, block, own->is_new);
    else
      store->toll[cell] = 0;
    highest = myr_max_u32(highest, store->toll[cell]);
  }
  own->highest_toll = (uint16_t)highest;
}

/* New tiles go to the head of the list, so this loop does not meet them. */
void myr_flow_widen_at_jams(myr_flow *flow) {
  const myr_flow_store *store = flow->store;
  for (uint32_t tile = flow->state.is_whole ? 0 : flow->state.first_tile; tile;
       tile = store->tiles[tile].following)
    if (store->tiles[tile].highest_toll >= MYR_TOLL_UNIT * 2)
      myr_flow_cover(flow,
                     myr_range_round(myr_flow_anchor(flow, tile * MYR_FLOW_AREA), MYR_FLOW_SIDE));
}

bool myr_flow_meets_traffic(const myr_flow *flow) {
  const myr_flow_store *store = flow->store;
  for (uint32_t tile = flow->state.heeds_crowds ? flow->state.first_tile : 0; tile;
       tile = store->tiles[tile].following)
    if (store->tiles[tile].highest_toll || myr_traffic_in(store->traffic, store->tiles[tile].place))
      return true;
  return false;
}
