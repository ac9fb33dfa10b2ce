/* Which way a field leads from a position. */
#include "base/jobs.h"
#include "route/flow.h"

/* A body whose own anchor is in a wall first gets to one that is not. */
static myr_flow_reading way_to_anchor(const myr_flow *flow, myr_vec2 position, float radius) {
  myr_flow_reading reading = {MYR_FLOW_UNREACHED, {0, 0}, 0, {0, 0}};
  const myr_terrain *terrain = flow->terrain;
  myr_vec2 to;
  if (flow->state.span == 1 || !myr_clearance_for(terrain, radius) ||
      !myr_nearest_in_sight(terrain, position, radius, (float)flow->state.span, &to))
    return reading;
  float back = (float)(flow->state.span - 1) * terrain->cell_size / 2,
        length = myr_distance(position, to);
  reading.anchor = myr_cell_at(terrain, (myr_vec2){to.x - back, to.z - back});
  if (!myr_is_inside(terrain, reading.anchor.x, reading.anchor.z) || length == 0)
    return reading;
  reading.distance =
      flow->distance[(uint32_t)reading.anchor.z * flow->pitch + (uint32_t)reading.anchor.x];
  if (reading.distance < (flow->state.phase == MYR_FLOW_IDLE ? MYR_FLOW_STALE : MYR_FLOW_NEVER)) {
    reading.verdict = MYR_FLOW_ON_THE_WAY;
    reading.direction = (myr_vec2){(to.x - position.x) / length, (to.z - position.z) / length};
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

static MYR_FORCE_INLINE slope slope_of(uint32_t own, uint32_t before, uint32_t after,
                                       float off_centre) {
  return (slope){after < before ? 1 : -1,
                 (float)(int32_t)(own - myr_min_u32(myr_min_u32(before, after), own)), off_centre};
}

/* `open` is along the main axis. It never heads for a wall's corner, and it lines up with a gap
 * rather than scrape round its edge. `play` is how far off centre the body still fits. */
static MYR_FORCE_INLINE float sideways(myr_bits open, int32_t at, int32_t line, slope main,
                                       slope aside, float play) {
  int32_t side = aside.off_centre < 0 ? -1 : 1;
  float over = fabsf(aside.off_centre) - play;
  bool is_free = (int)myr_bit(open, at, line + aside.way) &
                 (int)myr_bit(open, at + main.way, line + aside.way);
  bool scrapes = (over > 0) & !myr_bit(open, at + main.way, line + side);
  return scrapes   ? (float)-side * main.fall * myr_min(over * 4, 1)
         : is_free ? (float)aside.way * aside.fall
                   : 0;
}

static MYR_FORCE_INLINE bool is_all_open_round(myr_bits open, myr_cell cell) {
  uint64_t common = myr_bits_from(open, cell.x - 1, cell.z - 1) &
                    myr_bits_from(open, cell.x - 1, cell.z) &
                    myr_bits_from(open, cell.x - 1, cell.z + 1);
  return (common >> ((cell.x - 1) & 7) & 7) == 7;
}

myr_flow_reading myr_flow_read(const myr_flow *flow, myr_vec2 position, float radius) {
  const myr_terrain *terrain = flow->terrain;
  float half = (float)flow->state.span * 0.5F;
  myr_vec2 grid = myr_to_grid(terrain, position);
  grid = (myr_vec2){myr_clamp(grid.x - half + 0.5F, 0, 1e6F),
                    myr_clamp(grid.z - half + 0.5F, 0, 1e6F)};
  myr_cell cell = {(int32_t)grid.x, (int32_t)grid.z};
  if (!myr_is_inside(terrain, cell.x, cell.z) || !myr_bit(flow->clearance->open[0], cell.x, cell.z))
    return way_to_anchor(flow, position, radius);
  const ptrdiff_t pitch = (ptrdiff_t)flow->pitch;
  const uint32_t *at = flow->distance + cell.z * pitch + cell.x;
  uint32_t mask = *at & MYR_FLOW_STALE ? ~MYR_FLOW_STALE : ~0U,
           own = myr_min_u32(*at, MYR_FLOW_NEVER) & mask;
  myr_flow_reading reading = {*at ? MYR_FLOW_UNREACHED : MYR_FLOW_AT_GOAL, {0, 0}, own, cell};
  slope x = slope_of(own, at[-1] & mask, at[1] & mask, grid.x - (float)cell.x - 0.5F);
  slope z = slope_of(own, at[-pitch] & mask, at[pitch] & mask, grid.z - (float)cell.z - 0.5F);
  if (x.fall + z.fall == 0 || ((*at & MYR_FLOW_STALE) && myr_flow_is_current(flow)))
    return reading;
  if (*at >= MYR_FLOW_NEVER) /* just opened, or just ahead of the wave */
    reading.distance -= myr_min_u32((uint32_t)myr_max(x.fall, z.fall), own);
  if (is_all_open_round(flow->clearance->open[0], cell)) {
    float scale = 1 / myr_length(x.fall, z.fall);
    return (myr_flow_reading){MYR_FLOW_ON_THE_WAY,
                              {(float)x.way * x.fall * scale, (float)z.way * z.fall * scale},
                              reading.distance,
                              cell};
  }
  bool along_z = z.fall > x.fall;
  slope main = along_z ? z : x;
  myr_cell ahead = {cell.x + (along_z ? 0 : x.way), cell.z + (along_z ? z.way : 0)};
  float aside =
      sideways(flow->clearance->open[along_z], along_z ? cell.z : cell.x, along_z ? cell.x : cell.z,
               main, along_z ? x : z, half - radius * terrain->cells_per_metre);
  reading.verdict = MYR_FLOW_ON_THE_WAY;
  if (!myr_bit(flow->clearance->open[0], ahead.x, ahead.z)) {
    uint32_t beyond = (uint32_t)(ahead.z * pitch + ahead.x);
    if (!flow->distance[beyond] && !flow->steps[flow->kind[beyond]])
      return (myr_flow_reading){MYR_FLOW_AT_GOAL, {0, 0}, 0, cell};
    reading.verdict = flow->state.digs ? MYR_FLOW_DIG : MYR_FLOW_ON_THE_WAY;
    reading.anchor = flow->state.digs ? ahead : cell;
    aside = 0;
  }
  float scale = 1 / myr_length(main.fall, aside), forward = (float)main.way * main.fall * scale;
  reading.direction =
      along_z ? (myr_vec2){aside * scale, forward} : (myr_vec2){forward, aside * scale};
  return reading;
}

myr_status myr_flow_at(const myr_flow *flow, myr_vec3 position, myr_flow_sample *sample) {
  *sample = (myr_flow_sample){0};
  if (!myr_is_position(position))
    return MYR_INVALID;
  uint64_t mode = myr_float_mode_enter();
  myr_flow_reading reading = myr_flow_read(flow, myr_flat(position), flow->radius);
  if (reading.verdict != MYR_FLOW_UNREACHED)
    *sample = (myr_flow_sample){{reading.direction.x, 0, reading.direction.z},
                                (float)reading.distance / MYR_FLOW_UNIT * flow->terrain->cell_size,
                                reading.verdict == MYR_FLOW_DIG};
  myr_float_mode_leave(mode);
  return reading.verdict != MYR_FLOW_UNREACHED ? MYR_OK
         : myr_flow_is_current(flow)           ? MYR_UNREACHABLE
                                               : MYR_PENDING;
}

void myr_flow_directions(const myr_flow *flow, const float *x, const float *z, uint32_t count,
                         float *direction_x, float *direction_z) {
  uint64_t mode = myr_float_mode_enter();
  for (uint32_t i = 0; i < count; i++) {
    myr_vec2 direction = myr_flow_read(flow, (myr_vec2){x[i], z[i]}, flow->radius).direction;
    direction_x[i] = direction.x;
    direction_z[i] = direction.z;
  }
  myr_float_mode_leave(mode);
}
