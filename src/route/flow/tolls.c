/* What the crowd adds to the cost of a field's cells. A field keeps its own tolls, since they
 * depend on the way that it leads, and they change only when it is solved afresh. */
#include "route/flow.h"

/* Of the way to the crowd's cost, at each pass. All of it would send everybody from door to door.
 */
#define TOLL_GAIN 0.5F

#define FREE_COVER 0.25F /* a crowd that is no denser costs nothing to walk with */
#define DENSITY_COST 1.5F
#define DELAY_COST 4.0F
#define OPPOSING_COST 4.0F
#define SAME_WAY 0.7F /* the cosine within which a crowd's way is no hindrance */

/* For each cell in a line of a tile. The loops over these have no branch, so compilers vectorise
 * them. */
typedef struct line_traffic {
  float cover[MYR_FLOW_SIDE], held[MYR_FLOW_SIDE], flow_x[MYR_FLOW_SIDE], flow_z[MYR_FLOW_SIDE];
  float way_x[MYR_FLOW_SIDE], way_z[MYR_FLOW_SIDE]; /* of the field */
  bool has_cover, has_plugs;
} line_traffic;

static void read_blocks(line_traffic *line, const myr_traffic_block *blocks, uint32_t shift) {
  uint32_t cover = 0, plugs = 0;
  for (uint32_t x = 0; x < MYR_FLOW_SIDE; x++) {
    myr_traffic_block block = blocks ? blocks[x >> shift] : (myr_traffic_block){0};
    line->cover[x] = block.cover;
    line->held[x] = block.cover ? (float)block.held : 0;
    line->flow_x[x] = block.cover ? (float)block.flow_x : 0;
    line->flow_z[x] = block.cover ? (float)block.flow_z : 0;
    cover |= (uint16_t)block.cover;
    plugs |= block.plugs;
  }
  line->has_cover = cover;
  line->has_plugs = plugs;
}

static MYR_FORCE_INLINE float fall_between(uint32_t own, uint32_t before, uint32_t after) {
  int32_t here = (int32_t)(own & ~MYR_FLOW_STALE), back = (int32_t)(before & ~MYR_FLOW_STALE),
          on = (int32_t)(after & ~MYR_FLOW_STALE);
  int32_t fall = here - myr_min_i32(myr_min_i32(back, on), here);
  return (float)(on < back ? fall : -fall);
}

/* As the last pass left them. */
static void find_ways(line_traffic *restrict line, const myr_flow_store *store, uint32_t first) {
  const uint32_t *north = store->distance + myr_flow_step(store->edges, first, MYR_NORTH),
                 *south = store->distance + myr_flow_step(store->edges, first, MYR_SOUTH);
  uint32_t own[MYR_FLOW_SIDE + 2];
  own[0] = store->distance[myr_flow_step(store->edges, first, MYR_WEST)];
  memcpy(own + 1, store->distance + first, MYR_FLOW_SIDE * sizeof *own);
  own[MYR_FLOW_SIDE + 1] =
      store->distance[myr_flow_step(store->edges, first + MYR_FLOW_SIDE - 1, MYR_EAST)];
  for (size_t i = 0; i < MYR_FLOW_SIDE; i++) {
    float x = fall_between(own[i + 1], own[i], own[i + 2]),
          z = fall_between(own[i + 1], north[i], south[i]);
    float scale = 1 / myr_max(myr_length(x, z), 1);
    line->way_x[i] = x * scale;
    line->way_z[i] = z * scale;
  }
}

/* A field that has not been here knows no way yet, and takes the crowd to be going its own. */
static void guess_ways(line_traffic *line) {
  for (size_t i = 0; i < MYR_FLOW_SIDE; i++) {
    float flux = myr_length(line->flow_x[i], line->flow_z[i]) + 1;
    line->way_x[i] = line->flow_x[i] / flux;
    line->way_z[i] = line->flow_z[i] / flux;
  }
}

/* What the crowd adds to the cost of a cell, where plain ground costs 1. */
static MYR_FORCE_INLINE float crowd_cost(const line_traffic *line, size_t i) {
  float cover = line->cover[i],
        along = line->flow_x[i] * line->way_x[i] + line->flow_z[i] * line->way_z[i];
  return (DENSITY_COST * myr_max(cover - FREE_COVER * MYR_TRAFFIC_FULL, 0) +
          DELAY_COST * line->held[i] + OPPOSING_COST * myr_max(cover * SAME_WAY - along, 0)) /
         MYR_TRAFFIC_FULL;
}

static void move_tolls(uint8_t *restrict tolls, const line_traffic *restrict line, float gain) {
  for (size_t i = 0; i < MYR_FLOW_SIDE; i++) {
    float old = tolls[i], due = crowd_cost(line, i) * MYR_TOLL_UNIT;
    tolls[i] = (uint8_t)(int32_t)myr_clamp(old + (due - old) * gain, 0, MYR_TOLL_STEEP);
  }
}

static bool has_any_toll(const uint8_t *tolls) {
  static const uint8_t none[MYR_FLOW_SIDE];
  return memcmp(tolls, none, sizeof none) != 0;
}

/* Returns the highest that is left. */
static uint16_t clear_walls_of_tolls(uint8_t *restrict tolls, const uint8_t *restrict kinds,
                                     bool knows_walls) {
  uint8_t highest = 0, kept = knows_walls ? 0 : UINT8_MAX;
  for (size_t i = 0; i < MYR_FLOW_AREA; i++) {
    tolls[i] &= kinds[i] == MYR_FLOW_BLOCKED ? kept : UINT8_MAX;
    highest = tolls[i] > highest ? tolls[i] : highest;
  }
  return highest;
}

uint32_t myr_flow_set_tolls(myr_flow *flow, uint32_t tile) {
  const myr_flow_store *store = flow->store;
  myr_flow_tile *own = &store->tiles[tile];
  const myr_traffic_block *blocks =
      flow->state.heeds_crowds ? myr_traffic_in(store->traffic, own->place) : NULL;
  if (!blocks && !own->highest_toll)
    return 0;
  uint32_t shift = store->traffic->shift, first = tile * MYR_FLOW_AREA, done = 0;
  line_traffic line = {0};
  for (uint32_t z = 0; z < MYR_FLOW_SIDE; z++) {
    const myr_traffic_block *row = blocks ? blocks + (z >> shift << (MYR_FLOW_BITS - shift)) : NULL;
    uint8_t *tolls = store->toll + first + (size_t)z * MYR_FLOW_SIDE;
    if (z % (1U << shift) == 0)
      read_blocks(&line, row, shift);
    if (!line.has_cover && !line.has_plugs && !has_any_toll(tolls))
      continue;
    if (own->is_new)
      guess_ways(&line);
    else if (line.has_cover)
      find_ways(&line, store, first + z * MYR_FLOW_SIDE);
    move_tolls(tolls, &line, own->is_new ? 1 : TOLL_GAIN);
    for (uint32_t x = 0; row && line.has_plugs && x < MYR_FLOW_SIDE; x++)
      tolls[x] = row[x >> shift].plugs & myr_plug_bit(store->traffic, x, z) ? UINT8_MAX : tolls[x];
    done += MYR_FLOW_SIDE;
  }
  own->highest_toll = clear_walls_of_tolls(store->toll + first, store->kind + first, !own->is_new);
  return done;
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
