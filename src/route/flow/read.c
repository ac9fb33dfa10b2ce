/* Which way a field leads from a position. */
#include "base/jobs.h"
#include "route/flow.h"

/* A body whose own anchor is in a wall first gets to one that is not. */
static myr_flow_reading way_to_anchor(const myr_flow *flow, myr_vec3 position) {
  myr_flow_reading reading = {MYR_FLOW_UNREACHED, {0, 0}, 0, {0, 0}, 0};
  if (flow->state.span == 1 || !myr_nearest_in_sight(flow->terrain, flow->clearance, position,
                                                     (float)flow->state.span, &reading.anchor))
    return reading;
  myr_vec2 to = myr_flat(myr_anchor_centre(flow->terrain, flow->clearance, reading.anchor));
  float length = myr_distance(myr_flat(position), to);
  reading.distance = flow->store->distance[myr_flow_cell(flow, reading.anchor)];
  if (length > 0 &&
      reading.distance < (flow->state.phase == MYR_FLOW_IDLE ? MYR_FLOW_STALE : MYR_FLOW_NEVER)) {
    reading.verdict = reading.distance ? MYR_FLOW_ON_THE_WAY : MYR_FLOW_AT_GOAL;
    reading.direction = reading.distance
                            ? (myr_vec2){(to.x - position.x) / length, (to.z - position.z) / length}
                            : reading.direction;
  }
  reading.distance &= ~MYR_FLOW_STALE;
  return reading;
}

/* How the distance falls along one axis. */
typedef struct slope {
  int32_t way; /* 1 or -1 */
  float fall;
  float off_centre; /* of the body in its cell, from -0.5 to 0.5 */
} slope;

static MYR_FORCE_INLINE slope slope_of(uint32_t own, uint32_t before, uint32_t after) {
  return (slope){(after < before) * 2 - 1,
                 (float)(int32_t)(own - myr_min_u32(myr_min_u32(before, after), own)), 0};
}

enum { ALL_OPEN = 0x1ff };

/* A bit for each of the nine anchors round one, row by row. */
static MYR_FORCE_INLINE uint32_t open_in_chart(myr_bits open, myr_cell cell) {
  uint32_t bits = 0;
  for (int32_t line = 0; line < 3; line++)
    bits |= (uint32_t)(myr_bits_from(open, cell.x - 1, cell.z - 1 + line) >> ((cell.x - 1) & 7) & 7)
            << line * 3;
  return bits;
}

static uint32_t open_over_seams(const myr_flow *flow, myr_cell cell) {
  uint32_t bits = 0;
  for (int32_t i = 0; i < 9; i++) {
    myr_cell near = myr_cell_across(flow->terrain, cell, i % 3 - 1, i / 3 - 1);
    bits |= (uint32_t)myr_bit(flow->clearance->open[0], near.x, near.z) << i;
  }
  return bits;
}

static MYR_FORCE_INLINE bool is_open_at(uint32_t open, bool along_z, int32_t ahead, int32_t aside) {
  return open >> (4 + (along_z ? ahead * 3 + aside : aside * 3 + ahead)) & 1;
}

/* It never heads for a wall's corner, and it lines up with a gap rather than scrape round its edge.
 * `play` is how far off centre the body still fits. */
static MYR_FORCE_INLINE float sideways(uint32_t open, bool along_z, slope main, slope aside,
                                       float play) {
  int32_t side = aside.off_centre < 0 ? -1 : 1;
  float over = fabsf(aside.off_centre) - play;
  bool is_free = (int)is_open_at(open, along_z, 0, aside.way) &
                 (int)is_open_at(open, along_z, main.way, aside.way);
  bool scrapes = (over > 0) & !is_open_at(open, along_z, main.way, side);
  return scrapes   ? (float)-side * main.fall * myr_min(over * 4, 1)
         : is_free ? (float)aside.way * aside.fall
                   : 0;
}

static myr_flow_reading read_by_walls(const myr_flow *flow, myr_flow_reading reading, uint32_t open,
                                      slope x, slope z, float radius) {
  bool along_z = z.fall > x.fall;
  slope main = along_z ? z : x;
  float aside = sideways(open, along_z, main, along_z ? x : z,
                         myr_leeway(flow->terrain, flow->state.span, radius));
  if (!is_open_at(open, along_z, main.way, 0)) {
    myr_cell ahead =
        myr_next_cell(flow->terrain, reading.anchor, along_z ? 0 : x.way, along_z ? z.way : 0);
    uint32_t beyond = myr_flow_cell(flow, ahead);
    if (!flow->store->distance[beyond] && !flow->steps[flow->store->kind[beyond]])
      return (myr_flow_reading){MYR_FLOW_AT_GOAL, {0, 0}, 0, reading.anchor, 0};
    reading.verdict = flow->state.digs ? MYR_FLOW_DIG : MYR_FLOW_ON_THE_WAY;
    reading.anchor = flow->state.digs ? ahead : reading.anchor;
    aside = 0;
  }
  float scale = 1 / myr_length(main.fall, aside), forward = (float)main.way * main.fall * scale;
  reading.direction =
      along_z ? (myr_vec2){aside * scale, forward} : (myr_vec2){forward, aside * scale};
  return reading;
}

static uint32_t distance_at(const myr_flow *flow, myr_cell anchor) {
  return flow->store->distance[myr_flow_cell(flow, anchor)] & ~MYR_FLOW_STALE;
}

/* A crowd cannot all stand on a passage's one anchor, so it is taken from a little way off. Returns
 * whether there is one that its way leads over, and makes the reading lead to the best. */
static MYR_NEVER_INLINE bool find_passage(const myr_flow *flow, myr_vec3 position, float radius,
                                          myr_flow_reading *reading) {
  const float slack = 1.5F; /* cells, for the field's rounding and the body's place in its cell */
  const myr_terrain *terrain = flow->terrain;
  myr_passage_list near = myr_passages_near(terrain, myr_column_of(terrain, reading->anchor));
  float least = (float)reading->distance / MYR_FLOW_UNIT + slack,
        reach = radius * 3 * terrain->cells_per_metre + 1;
  for (const uint16_t *passage = near.first; passage < near.end; passage++) {
    const myr_gangway *way = myr_gangway_for(terrain, flow->clearance, *passage, flow->state.keys);
    if (!way ||
        (flow->state.is_refreshing && (flow->store->distance[myr_flow_cell(flow, way->from)] ^
                                       flow->store->distance[myr_flow_cell(flow, way->to)]) &
                                          MYR_FLOW_STALE))
      continue;
    myr_vec2 start = myr_place_in_cell(terrain, way->from, myr_anchor_middle(flow->state.span));
    float metres = myr_distance(myr_flat(position), start),
          cells = metres * terrain->cells_per_metre;
    uint32_t from = distance_at(flow, way->from);
    if (cells > reach || from >= (MYR_FLOW_NEVER & ~MYR_FLOW_STALE) ||
        from < distance_at(flow, way->to) + myr_flow_cost_of(way) ||
        (float)from / MYR_FLOW_UNIT + cells >= least ||
        !myr_line_is_clear(terrain, position,
                           myr_anchor_centre(terrain, flow->clearance, way->from), 0))
      continue;
    least = (float)from / MYR_FLOW_UNIT + cells;
    reading->verdict = MYR_FLOW_CROSS;
    reading->passage = *passage;
    reading->direction =
        metres > 0 ? (myr_vec2){(start.x - position.x) / metres, (start.z - position.z) / metres}
                   : (myr_vec2){0, 0};
  }
  return reading->verdict == MYR_FLOW_CROSS;
}

/* In cells, and shifted so that it lies in the cell of the body's anchor. */
static MYR_FORCE_INLINE myr_vec2 place_on_grid(const myr_flow *flow, myr_vec3 position) {
  float on = 0.5F - myr_anchor_middle(flow->state.span);
  myr_vec2 grid = myr_to_grid(flow->terrain, myr_flat(position));
  return (myr_vec2){myr_clamp(grid.x + on, 0, 1e6F), myr_clamp(grid.z + on, 0, 1e6F)};
}

static MYR_FORCE_INLINE myr_cell anchor_at(const myr_terrain *terrain, myr_vec2 grid, float y) {
  myr_cell column = {(int32_t)grid.x, (int32_t)grid.z};
  return terrain->floors ? myr_floor_under(terrain, column, y) : column;
}

/* From a cell's distance and those `beside` it. Those of two passes with different tolls cannot be
 * compared. */
static MYR_FORCE_INLINE void find_slopes(const myr_flow *flow, uint32_t here,
                                         const uint32_t beside[4], slope *x, slope *z) {
  uint32_t mask = ~(here & MYR_FLOW_STALE), own = myr_min_u32(here, MYR_FLOW_NEVER) & mask;
  uint32_t nearest =
      myr_min_u32(myr_min_u32(beside[0], beside[1]), myr_min_u32(beside[2], beside[3]));
  if (flow->state.is_refreshing && flow->state.phase == MYR_FLOW_SCAN) {
    mask = ~MYR_FLOW_STALE;
  } else if (here & ~nearest & (flow->state.is_refreshing ? MYR_FLOW_STALE : 0)) {
    mask = ~0U;
    own = nearest + MYR_FLOW_UNIT * 2;
  }
  *x = slope_of(own, beside[MYR_WEST] & mask, beside[MYR_EAST] & mask);
  *z = slope_of(own, beside[MYR_NORTH] & mask, beside[MYR_SOUTH] & mask);
}

static MYR_FORCE_INLINE myr_vec2 thinning_at(const myr_flow *flow, myr_cell anchor) {
  return flow->state.heeds_crowds ? myr_crowd_thinning(flow->store->traffic, anchor)
                                  : (myr_vec2){0, 0};
}

static MYR_FORCE_INLINE myr_vec2 way_in_the_open(myr_vec2 fall, myr_vec2 thinning) {
  float scale = 1 / myr_max(myr_length(fall.x, fall.z), 1);
  return myr_ease_off_crowd((myr_vec2){fall.x * scale, fall.z * scale}, thinning);
}

myr_flow_reading myr_flow_read(const myr_flow *flow, myr_vec3 position, float radius) {
  const myr_terrain *terrain = flow->terrain;
  myr_vec2 grid = place_on_grid(flow, position);
  myr_cell anchor = anchor_at(terrain, grid, position.y);
  if (!myr_is_inside(terrain, anchor.x, anchor.z) ||
      !myr_bit(flow->clearance->open[0], anchor.x, anchor.z))
    return way_to_anchor(flow, position);
  const uint32_t *distance = flow->store->distance, cell = myr_flow_cell(flow, anchor),
                 here = distance[cell], own = myr_min_u32(here, MYR_FLOW_NEVER) & ~MYR_FLOW_STALE;
  myr_flow_reading reading = {here ? MYR_FLOW_UNREACHED : MYR_FLOW_AT_GOAL, {0, 0}, own, anchor, 0};
  if (cell < MYR_FLOW_AREA)
    return reading;
  if (terrain->links && here && flow->store->edges[cell / MYR_FLOW_AREA].has_passages &&
      here < (myr_flow_is_current(flow) ? MYR_FLOW_STALE : MYR_FLOW_NEVER) &&
      find_passage(flow, position, radius, &reading))
    return reading;
  uint32_t beside[4];
  for (uint32_t side = 0; side < 4; side++)
    beside[side] = distance[myr_flow_beside(flow, cell, side)];
  slope x, z;
  find_slopes(flow, here, beside, &x, &z);
  if (x.fall + z.fall == 0 && flow->state.is_refreshing && here && here < MYR_FLOW_NEVER &&
      !myr_flow_is_current(flow))
    reading.verdict = MYR_FLOW_ON_THE_WAY; /* and it stands until the wave has passed */
  if (x.fall + z.fall == 0 || ((here & MYR_FLOW_STALE) && myr_flow_is_current(flow)))
    return reading;
  if (here >= MYR_FLOW_NEVER) /* just opened, or just ahead of the wave */
    reading.distance -= myr_min_u32((uint32_t)myr_max(x.fall, z.fall), own);
  reading.verdict = MYR_FLOW_ON_THE_WAY;
  uint32_t open = open_in_chart(flow->clearance->open[0], anchor);
  if (open != ALL_OPEN && flow->store->edges[cell / MYR_FLOW_AREA].has_seams)
    open = open_over_seams(flow, anchor);
  x.off_centre = grid.x - (float)(int32_t)grid.x - 0.5F;
  z.off_centre = grid.z - (float)(int32_t)grid.z - 0.5F;
  if (open != ALL_OPEN)
    return read_by_walls(flow, reading, open, x, z, radius);
  reading.direction = way_in_the_open((myr_vec2){(float)x.way * x.fall, (float)z.way * z.fall},
                                      thinning_at(flow, anchor));
  return reading;
}

/* Gives each one's cell in the store, or 0, and starts to fetch what lies round that. */
static void find_cells(const myr_flow_readers *r, myr_cell *anchors, uint32_t *cells) {
  for (uint32_t i = 0; i < r->count; i++) {
    const myr_flow *flow = r->flows[i];
    myr_cell anchor = anchors[i] =
        anchor_at(flow->terrain, place_on_grid(flow, r->positions[i]), r->positions[i].y);
    cells[i] = myr_is_inside(flow->terrain, anchor.x, anchor.z) ? myr_flow_cell(flow, anchor) : 0;
    if (cells[i] < MYR_FLOW_AREA)
      continue;
    const uint32_t *own = &flow->store->distance[cells[i]];
    MYR_HINT(own - MYR_FLOW_SIDE);
    MYR_HINT(own);
    MYR_HINT(own + MYR_FLOW_SIDE);
    if (flow->state.heeds_crowds)
      myr_traffic_hint(flow->store->traffic, anchor);
  }
}

/* In three loops, so that the waits for memory overlap, and so do the roots and divisions. */
void myr_flow_read_in_the_open(myr_flow_readers *r) {
  myr_cell anchors[MYR_FLOW_BATCH];
  uint32_t cells[MYR_FLOW_BATCH];
  float thinning_x[MYR_FLOW_BATCH], thinning_z[MYR_FLOW_BATCH];
  size_t count = r->count;
  find_cells(r, anchors, cells);
  for (size_t i = 0; i < count; i++) {
    const myr_flow *flow = r->flows[i];
    const myr_flow_edges *edges = flow->store->edges;
    const uint32_t *distance = flow->store->distance, cell = cells[i];
    r->way_x[i] = r->way_z[i] = thinning_x[i] = thinning_z[i] = 0;
    if (cell < MYR_FLOW_AREA || edges[cell / MYR_FLOW_AREA].has_passages ||
        open_in_chart(flow->clearance->open[0], anchors[i]) != ALL_OPEN ||
        distance[cell] >= (myr_flow_is_current(flow) ? MYR_FLOW_STALE : MYR_FLOW_NEVER))
      continue;
    uint32_t beside[4];
    for (uint32_t side = 0; side < 4; side++)
      beside[side] = distance[myr_flow_step(edges, cell, side)];
    slope x, z;
    find_slopes(flow, distance[cell], beside, &x, &z);
    if ((x.fall + z.fall) * 2.5F >= (float)(distance[cell] & ~MYR_FLOW_STALE))
      continue; /* the goal is a cell or two away */
    myr_vec2 thinning = thinning_at(flow, anchors[i]);
    r->way_x[i] = (float)x.way * x.fall;
    r->way_z[i] = (float)z.way * z.fall;
    thinning_x[i] = thinning.x;
    thinning_z[i] = thinning.z;
  }
  for (size_t i = 0; i < count; i++) {
    myr_vec2 way = way_in_the_open((myr_vec2){r->way_x[i], r->way_z[i]},
                                   (myr_vec2){thinning_x[i], thinning_z[i]});
    r->way_x[i] = way.x;
    r->way_z[i] = way.z;
  }
}

myr_status myr_flow_at(const myr_flow *flow, myr_vec3 position, myr_flow_sample *sample) {
  *sample = (myr_flow_sample){0};
  if (!myr_is_position(position))
    return MYR_INVALID;
  uint64_t mode = myr_float_mode_enter();
  position.y = flow->terrain->floors ? myr_nearest_height(flow->terrain, position) : 0;
  myr_flow_reading reading = myr_flow_read(flow, position, flow->radius);
  if (reading.verdict != MYR_FLOW_UNREACHED)
    *sample = (myr_flow_sample){{reading.direction.x, 0, reading.direction.z},
                                (float)reading.distance / MYR_FLOW_UNIT * flow->terrain->cell_size,
                                reading.verdict == MYR_FLOW_DIG};
  myr_float_mode_leave(mode);
  return reading.verdict != MYR_FLOW_UNREACHED ? MYR_OK
         : myr_flow_is_current(flow)           ? MYR_UNREACHABLE
                                               : MYR_PENDING;
}

bool myr_flow_crossing_at(const myr_flow *flow, myr_vec3 position, uint32_t *link, myr_vec3 *end) {
  if (!myr_is_position(position))
    return false;
  uint64_t mode = myr_float_mode_enter();
  position.y = flow->terrain->floors ? myr_nearest_height(flow->terrain, position) : 0;
  myr_flow_reading reading = myr_flow_read(flow, position, flow->radius);
  if (reading.verdict == MYR_FLOW_CROSS) {
    *link = flow->terrain->links->passages[reading.passage].link;
    *end = myr_anchor_centre(flow->terrain, flow->clearance,
                             flow->clearance->gangways.of[reading.passage].to);
  }
  myr_float_mode_leave(mode);
  return reading.verdict == MYR_FLOW_CROSS;
}

void myr_flow_directions_at(const myr_flow *flow, const float *x, const float *y, const float *z,
                            uint32_t count, float *direction_x, float *direction_z) {
  uint64_t mode = myr_float_mode_enter();
  myr_flow_readers r;
  for (uint32_t first = 0; first < count; first += r.count) {
    r.count = myr_min_u32(count - first, MYR_FLOW_BATCH);
    for (uint32_t i = 0; i < r.count; i++) {
      r.flows[i] = flow;
      r.positions[i] = (myr_vec3){x[first + i], y ? y[first + i] : 0, z[first + i]};
    }
    myr_flow_read_in_the_open(&r);
    for (uint32_t i = 0; i < r.count; i++) {
      myr_vec2 way = {r.way_x[i], r.way_z[i]};
      if (way.x == 0 && way.z == 0)
        way = myr_flow_read(flow, r.positions[i], flow->radius).direction;
      direction_x[first + i] = way.x;
      direction_z[first + i] = way.z;
    }
  }
  myr_float_mode_leave(mode);
}

void myr_flow_directions(const myr_flow *flow, const float *x, const float *z, uint32_t count,
                         float *direction_x, float *direction_z) {
  myr_flow_directions_at(flow, x, NULL, z, count, direction_x, direction_z);
}
