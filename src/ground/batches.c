/* What the ground does to a batch of moving bodies. Nearly all are in the open, so a pass with no
 * branches picks out the few that are not. */
#include "base/simd.h"
#include "ground/ground.h"

enum { WIDEST = 56 };  /* cells that one unaligned word is sure to hold */
enum { IS_LARGE = 2 }; /* a footprint that was not probed */

/* The cells that each body of a block could touch in this step. */
typedef struct footprints {
  int32_t x0[MYR_GROUND_BATCH], x1[MYR_GROUND_BATCH], z0[MYR_GROUND_BATCH], z1[MYR_GROUND_BATCH];
} footprints;

static myr_band search_for_band(const myr_terrain *terrain, myr_vec3 position) {
  myr_cell column = myr_column_at(terrain, myr_flat(position)),
           cell = myr_floor_in(terrain, column, position.y, terrain->floor_reach);
  return cell.x ? (myr_band){(int16_t)(cell.x - column.x + MYR_BAND_IS_KNOWN),
                             (int16_t)(cell.z - column.z)}
                : (myr_band){0, 0};
}

/* Two loops, so that the first is vectorised. */
static void find_bands(const myr_terrain *terrain, myr_ground_batch bodies,
                       const footprints *restrict f, myr_band *restrict bands) {
  const myr_floors floors = *terrain->floors;
  const float lowest = floors.level->lowest, *restrict y = bodies.y;
  uint32_t numbers[MYR_GROUND_BATCH];
  for (size_t i = 0; i < bodies.count; i++)
    numbers[i] = myr_band_number(
        &floors, lowest, (myr_cell){(f->x0[i] + f->x1[i]) >> 1, (f->z0[i] + f->z1[i]) >> 1}, y[i]);
  for (size_t i = 0; i < bodies.count; i++) {
    bands[i] = floors.bands[numbers[i]];
    if (!(bands[i].x & MYR_BAND_IS_KNOWN))
      bands[i] = search_for_band(terrain, (myr_vec3){bodies.x[i], y[i], bodies.z[i]});
  }
}

/* Moves each footprint onto its body's chart. One that cannot be is put in the border, so that it
 * is near a wall. So is one that moves so far that its band might not hold its floor. */
static void shift_footprints(const myr_terrain *terrain, size_t count, const float *vx,
                             const float *vz, float dt, const myr_band *restrict bands,
                             footprints *restrict f) {
  const int32_t width = terrain->width, depth = terrain->depth;
  const float longest = terrain->cell_size * 0.99F;
  for (size_t i = 0; i < count; i++) {
    int32_t dx = bands[i].x & -MYR_TILE, dz = bands[i].z;
    int32_t x0 = f->x0[i] + dx, x1 = f->x1[i] + dx, z0 = f->z0[i] + dz, z1 = f->z1[i] + dz;
    int32_t kept = -((bands[i].x & MYR_BAND_IS_KNOWN) & (x0 >= 0) & (z0 >= 0) & (x1 <= width) &
                     (z1 <= depth) & (myr_max(fabsf(vx[i]), fabsf(vz[i])) * dt <= longest));
    f->x0[i] = x0 & kept;
    f->x1[i] = x1 & kept;
    f->z0[i] = z0 & kept;
    f->z1[i] = z1 & kept;
  }
}

static bool is_footprint_open(myr_bits open, const footprints *f, uint32_t i) {
  uint64_t clear = ~0ULL;
  for (int32_t z = f->z0[i]; z <= f->z1[i]; z++)
    clear &= myr_bits_from(open, f->x0[i], z);
  return myr_lowest_bit(~clear >> (f->x0[i] & 7) | 1ULL << WIDEST) >
         (uint32_t)(f->x1[i] - f->x0[i]);
}

#define SIMD_KERNEL_FILE "ground/batches_kernel.h"
#include "base/simd_each.h"

static uint32_t list_near_walls(myr_simd simd, myr_bits open, const footprints *f, uint32_t count,
                                uint16_t *listed) {
  uint32_t walls[MYR_GROUND_BATCH], found = 0;
  uint8_t is_near[MYR_GROUND_BATCH] = {0};
  SIMD_CHOOSE(simd, probe_footprints)(open, f, count, walls);
  for (size_t i = 0; i < count; i++)
    is_near[i] = walls[i] != 0;
  for (uint32_t first = 0; first < count; first += 64)
    for (uint64_t bits = myr_gather_flags(is_near + first); bits; bits &= bits - 1) {
      uint32_t i = first + myr_lowest_bit(bits);
      listed[found] = (uint16_t)i;
      found += !(walls[i] & IS_LARGE && is_footprint_open(open, f, i));
    }
  return found;
}

void myr_ground_list_bodies(myr_ground ground, myr_simd simd, myr_ground_batch bodies,
                            const float *vx, const float *vz, float dt, myr_ground_lists *lists) {
  lists->near_wall_count = 0;
  if (!ground.terrain)
    return;
  footprints cells;
  SIMD_CHOOSE(simd, find_footprints)(ground.terrain, bodies, vx, vz, dt, &cells);
  if (ground.terrain->floors) {
    find_bands(ground.terrain, bodies, &cells, lists->bands);
    shift_footprints(ground.terrain, bodies.count, vx, vz, dt, lists->bands, &cells);
  }
  lists->near_wall_count =
      list_near_walls(simd, ground.terrain->open, &cells, bodies.count, lists->near_walls);
}

void myr_ground_follow_floors(myr_ground ground, myr_ground_batch bodies, myr_ground_lists *lists,
                              float *y) {
  const myr_terrain *terrain = ground.terrain;
  uint16_t sloping[MYR_GROUND_BATCH];
  uint32_t count = 0;
  for (uint32_t i = 0; i < lists->near_wall_count; i++)
    lists->bands[lists->near_walls[i]].x = MYR_BAND_IS_LEVEL;
  for (uint32_t i = 0; i < bodies.count; i++) {
    sloping[count] = (uint16_t)i;
    count += !(lists->bands[i].x & MYR_BAND_IS_LEVEL);
  }
  for (const uint16_t *i = sloping; i < sloping + count; i++) {
    /* NOLINTNEXTLINE(clang-analyzer-core.uninitialized.ArraySubscript): `count` are set */
    myr_vec2 at = {bodies.x[*i], bodies.z[*i]};
    myr_cell column = myr_column_at(terrain, at), cell = myr_in_band(column, lists->bands[*i]);
    y[*i] = myr_has_floor(terrain, cell) ? myr_height_over(terrain, cell, column, at) : y[*i];
  }
}

static void find_cells_on_floors(const myr_terrain *terrain, myr_ground_batch bodies,
                                 int32_t *cells) {
  for (uint32_t i = 0; i < bodies.count; i++) {
    myr_cell cell = myr_cell_at(terrain, (myr_vec3){bodies.x[i], bodies.y[i], bodies.z[i]});
    cells[i] = cell.x ? (int32_t)myr_cell_index(terrain, cell.x, cell.z) : 0;
  }
}

const float *myr_ground_speeds(myr_ground ground, myr_ground_batch bodies, const float *speeds,
                               float *restrict scratch) {
  const myr_terrain *terrain = ground.terrain;
  if (!terrain || !terrain->has_speeds)
    return speeds;
  const float *restrict x = bodies.x, *restrict z = bodies.z;
  float scale = terrain->cells_per_metre, last_x = (float)terrain->width - 1,
        last_z = (float)terrain->depth - 1;
  myr_vec2 origin = terrain->origin;
  int32_t cells[MYR_GROUND_BATCH], width = terrain->width;
  for (size_t i = 0; i < bodies.count; i++) /* apart, so that it is vectorised */
    cells[i] = (int32_t)myr_clamp((z[i] - origin.z) * scale, 0, last_z) * width +
               (int32_t)myr_clamp((x[i] - origin.x) * scale, 0, last_x);
  if (terrain->floors)
    find_cells_on_floors(terrain, bodies, cells);
  for (size_t i = 0; i < bodies.count; i += 4) /* neighbours in rows mostly share a cache line */
    MYR_HINT(&terrain->cells[cells[i]]);
  for (size_t i = 0; i < bodies.count; i++)
    scratch[i] = speeds[i] * terrain->materials[terrain->cells[cells[i]]].speed;
  for (uint32_t i = bodies.count; i % MYR_MAX_LANES; i++)
    scratch[i] = 0;
  return scratch;
}
