/* Counting bodies into the traffic map. */
#include "base/jobs.h"
#include "myriad/crowd.h"
#include "route/traffic.h"

#include <string.h>

#define GAIN 0.25F       /* the share of a block that comes from the latest census; see `blended` */
#define FIRM_WEIGHT 8.0F /* one that gives no way is like so many who are held up */

enum {
  CALM_CENSUSES = 24,                   /* after which a tile is let go */
  LASTING_DELAY = MYR_TRAFFIC_FULL / 4, /* of a block, for which its tile is kept */
  FULLEST = 20000,                      /* of a block's sums, short of overflow */
  CENSUS_BLOCK = 128,
  BLENDED_BLOCKS = 8192 /* in a job */
};

/* A tally that has either of these bits is full. */
#define FULL_TALLY 0xc000c000U

/* Bodies, or parts of wide ones, that wait to be counted. */
typedef struct points {
  uint32_t count;
  float x[CENSUS_BLOCK], z[CENSUS_BLOCK], side[CENSUS_BLOCK]; /* in cells */
  float want_x[CENSUS_BLOCK], want_z[CENSUS_BLOCK], vx[CENSUS_BLOCK], vz[CENSUS_BLOCK];
  float standing_weight[CENSUS_BLOCK];
} points;

/* What each adds to the four blocks round it, as the two halves of a tally. */
typedef struct shares {
  int32_t x[CENSUS_BLOCK], z[CENSUS_BLOCK]; /* the first cell of the first block */
  uint32_t low[4][CENSUS_BLOCK], high[4][CENSUS_BLOCK];
} shares;

/* With no branches, so that it is vectorised. */
static void share_out(const points *restrict p, uint32_t shift, shares *restrict out) {
  float per_cell = 1 / (float)(1U << shift);
  for (size_t i = 0; i < p->count; i++) {
    float speed = myr_length(p->want_x[i], p->want_z[i]), per_speed = 1 / myr_max(speed, 0.01F);
    float way_x = p->want_x[i] * per_speed, way_z = p->want_z[i] * per_speed;
    float lost = 1 - myr_clamp((p->vx[i] * way_x + p->vz[i] * way_z) * per_speed, 0, 1);
    float standing = p->standing_weight[i], held = speed < 0.01F ? standing : lost;
    way_x = speed < 0.01F ? 0 : way_x;
    way_z = speed < 0.01F ? 0 : way_z;
    float width = p->side[i] * per_cell, area = myr_min(width * width, 1) * GAIN * MYR_TRAFFIC_FULL;
    float x = myr_max(p->x[i] * per_cell - 0.5F, 0), z = myr_max(p->z[i] * per_cell - 0.5F, 0);
    float east = x - (float)(int32_t)x, south = z - (float)(int32_t)z;
    out->x[i] = (int32_t)x << shift;
    out->z[i] = (int32_t)z << shift;
    for (size_t k = 0; k < 4; k++) {
      float part = area * (k % 2 ? east : 1 - east) * (k / 2 ? south : 1 - south);
      int32_t cover = (int32_t)part;
      out->low[k][i] = (uint32_t)(cover | (int32_t)(part * held) << 16);
      out->high[k][i] = (uint32_t)myr_max_i32(cover + (int32_t)(part * way_x), 0) |
                        (uint32_t)myr_max_i32(cover + (int32_t)(part * way_z), 0) << 16;
    }
  }
}

static MYR_FORCE_INLINE uint64_t *tally_at(const myr_traffic_map *traffic, myr_cell cell) {
  if (cell.x > traffic->terrain->width || cell.z > traffic->terrain->depth)
    return NULL;
  size_t tile = traffic->tile_at[myr_traffic_place(traffic, cell)];
  return tile ? traffic->tallies + myr_traffic_index(traffic, tile - 1, cell) : NULL;
}

static void count_points(const myr_traffic_map *map, points *p) {
  const myr_traffic_map traffic = *map;
  const int32_t side = 1 << traffic.shift;
  shares s;
  share_out(p, traffic.shift, &s);
  for (size_t i = 0; i < p->count; i++) {
    uint64_t *first = tally_at(&traffic, (myr_cell){s.x[i], s.z[i]});
    bool is_in_one_tile =
        first && (s.x[i] + side) % MYR_TRAFFIC_SIDE && (s.z[i] + side) % MYR_TRAFFIC_SIDE;
    for (int32_t k = 0; k < 4; k++) {
      uint64_t *tally =
          is_in_one_tile
              ? first + k % 2 + k / 2 * (MYR_TRAFFIC_SIDE >> traffic.shift)
              : tally_at(&traffic, (myr_cell){s.x[i] + k % 2 * side, s.z[i] + k / 2 * side});
      if (tally && !(*tally & FULL_TALLY))
        *tally += s.low[k][i] | (uint64_t)s.high[k][i] << 32;
    }
  }
  p->count = 0;
}

static bool stands_firm(const myr_traffic_bodies *b, uint32_t row) {
  return b->stand_firm || (b->held && b->held[row]) ||
         (b->priorities && b->priorities[row] > b->lowest_priority);
}

static MYR_FORCE_INLINE void add_point(const myr_traffic_map *traffic, const myr_traffic_bodies *b,
                                       uint32_t row, myr_vec2 at, float side, points *p) {
  uint32_t i = p->count++;
  p->x[i] = at.x;
  p->z[i] = at.z;
  p->side[i] = side;
  p->want_x[i] = b->want_x[row];
  p->want_z[i] = b->want_z[row];
  p->vx[i] = b->vx[row];
  p->vz[i] = b->vz[row];
  p->standing_weight[i] = stands_firm(b, row) ? FIRM_WEIGHT : 1;
  if (p->count == CENSUS_BLOCK)
    count_points(traffic, p);
}

static MYR_NEVER_INLINE void add_wide_body(const myr_traffic_map *traffic,
                                           const myr_traffic_bodies *b, uint32_t row, myr_vec2 at,
                                           float side, points *p) {
  enum { MOST_ACROSS = 8 };
  int32_t across = myr_min_i32((int32_t)(side / (float)(1U << traffic->shift)) + 1, MOST_ACROSS);
  float step = side / (float)across, back = step * (float)(across - 1) / 2;
  for (int32_t z = 0; z < across; z++)
    for (int32_t x = 0; x < across; x++)
      add_point(traffic, b, row,
                (myr_vec2){at.x - back + step * (float)x, at.z - back + step * (float)z}, step, p);
}

/* A body that touches another keeps its tile on the map. False if the tile is not there. */
static MYR_FORCE_INLINE bool is_on_map(myr_traffic_map *traffic, myr_cell cell, bool touches) {
  uint32_t place = myr_traffic_place(traffic, cell), tile = traffic->tile_at[place];
  if ((!tile || traffic->tiles[tile - 1].calm) && touches)
    myr_traffic_keep(traffic, place);
  return traffic->tile_at[place];
}

void myr_traffic_count(myr_traffic_map *traffic, const myr_traffic_bodies *b) {
  const myr_terrain *terrain = traffic->terrain;
  points p;
  p.count = 0;
  for (uint32_t row = b->begin; row < b->end; row++) {
    myr_vec3 position = {b->x[row], b->y[row], b->z[row]};
    myr_cell cell = myr_cell_at(terrain, position);
    if (!cell.x || (b->layers && !b->layers[row]) ||
        !is_on_map(traffic, cell, b->touches[row] & MYR_TOUCHES_BODY))
      continue;
    myr_vec2 at = myr_to_grid(terrain, myr_flat(position));
    myr_shift shift = myr_shift_of(terrain, cell);
    at = (myr_vec2){at.x + (float)shift.x, at.z + (float)shift.z};
    float side = b->radius[row] * terrain->cells_per_metre * 1.77F; /* of a square as large */
    if (side < (float)(1U << traffic->shift))
      add_point(traffic, b, row, at, side, &p);
    else
      add_wide_body(traffic, b, row, at, side, &p);
  }
  count_points(traffic, &p);
}

static MYR_FORCE_INLINE int16_t blended(int16_t sum, int32_t tally) {
  return (int16_t)myr_min_i32(myr_max_i32(sum * 3 / 4 + tally, -FULLEST), FULLEST);
}

static void blend_tiles(void *data, uint32_t begin, uint32_t end) {
  const myr_traffic_map *traffic = data;
  size_t first = (size_t)begin * myr_tile_blocks(traffic),
         count = (size_t)(end - begin) * myr_tile_blocks(traffic);
  myr_traffic_block *restrict b = traffic->blocks + first;
  uint64_t *restrict t = traffic->tallies + first;
  for (size_t i = 0; i < count; i++) {
    int32_t cover = (uint16_t)t[i];
    b[i].cover = blended(b[i].cover, cover);
    b[i].held = blended(b[i].held, (uint16_t)(t[i] >> 16));
    b[i].flow_x = blended(b[i].flow_x, (uint16_t)(t[i] >> 32) - cover);
    b[i].flow_z = blended(b[i].flow_z, (uint16_t)(t[i] >> 48) - cover);
  }
  memset(t, 0, count * sizeof *t);
}

/* Those at rest need not touch, and forgetting them would send others back to them. */
static bool has_standing_crowd(const myr_traffic_map *traffic, uint32_t tile) {
  const myr_traffic_block *b = traffic->blocks + (size_t)tile * myr_tile_blocks(traffic);
  bool has_any = traffic->tiles[tile].has_plugs;
  for (uint32_t i = 0; !has_any && i < myr_tile_blocks(traffic); i++)
    has_any = b[i].held >= LASTING_DELAY;
  return has_any;
}

void myr_traffic_finish_census(myr_traffic_map *traffic, const myr_jobs *jobs) {
  for (uint32_t tile = traffic->tile_count; tile--;) {
    uint32_t *calm = &traffic->tiles[tile].calm;
    if (*calm > CALM_CENSUSES && has_standing_crowd(traffic, tile))
      *calm = 0;
    if ((*calm)++ > CALM_CENSUSES)
      myr_traffic_drop(traffic, tile);
  }
  myr_traffic_age_plugs(traffic);
  myr_parallel_for(jobs, traffic->tile_count, BLENDED_BLOCKS / myr_tile_blocks(traffic),
                   blend_tiles, traffic);
}
