/* What the ground does to a batch of moving bodies. Nearly all are in the open, so a pass with no
 * branches picks out the few that are not. */
#include "base/simd.h"
#include "ground/ground.h"

enum { WIDEST = 56 }; /* cells that one unaligned word is sure to hold */

/* The cells that each body of a block could touch in this step. */
typedef struct footprints {
  int32_t x0[MYR_GROUND_BATCH], x1[MYR_GROUND_BATCH], z0[MYR_GROUND_BATCH], z1[MYR_GROUND_BATCH];
} footprints;

static void find_footprints(const myr_terrain *terrain, myr_ground_batch bodies, const float *vx,
                            const float *vz, float dt, footprints *restrict out) {
  const float *x = bodies.x, *z = bodies.z, *radius = bodies.radius;
  float scale = terrain->cells_per_metre, widest = terrain->widest_felt;
  float last_x = (float)(terrain->columns + 1), last_z = (float)(terrain->rows + 1);
  myr_vec2 origin = terrain->origin;
  for (size_t i = 0; i < bodies.count; i++) {
    float reach = (myr_min(radius[i], widest) + myr_max(fabsf(vx[i]), fabsf(vz[i])) * dt) * scale;
    float at_x = (x[i] - origin.x) * scale + 1, at_z = (z[i] - origin.z) * scale + 1;
    out->x0[i] = (int32_t)myr_clamp(at_x - reach, 0, last_x);
    out->x1[i] = (int32_t)myr_clamp(at_x + reach, 0, last_x);
    out->z0[i] = (int32_t)myr_clamp(at_z - reach, 0, last_z);
    out->z1[i] = (int32_t)myr_clamp(at_z + reach, 0, last_z);
  }
}

/* Moves each footprint onto its body's chart. One that cannot be, or that could climb far in this
 * step, is put in the border, so that it is listed. */
static void shift_footprints(const myr_terrain *terrain, myr_ground_batch bodies, const float *vx,
                             const float *vz, float dt, footprints *f) {
  for (uint32_t i = 0; i < bodies.count; i++) {
    myr_cell column = myr_column_at(terrain, (myr_vec2){bodies.x[i], bodies.z[i]});
    myr_cell cell = myr_floor_in(terrain, column, bodies.y[i], terrain->storey);
    myr_cell_range r = {f->x0[i] + cell.x - column.x, f->z0[i] + cell.z - column.z,
                        f->x1[i] + cell.x - column.x, f->z1[i] + cell.z - column.z};
    if (!cell.x || r.x0 < 0 || r.z0 < 0 || r.x1 > terrain->width || r.z1 > terrain->depth ||
        (fabsf(vx[i]) + fabsf(vz[i])) * dt > terrain->cell_size)
      r = (myr_cell_range){0, 0, 0, 0};
    f->x0[i] = r.x0;
    f->z0[i] = r.z0;
    f->x1[i] = r.x1;
    f->z1[i] = r.z1;
  }
}

static uint32_t list_near_walls(myr_bits open, const footprints *f, uint32_t count,
                                uint16_t *listed) {
  uint32_t found = 0;
  for (uint32_t i = 0; i < count; i++) {
    uint64_t clear =
        myr_bits_from(open, f->x0[i], f->z0[i]) & myr_bits_from(open, f->x0[i], f->z1[i]);
    for (int32_t z = f->z0[i] + 1; z < f->z1[i]; z++)
      clear &= myr_bits_from(open, f->x0[i], z);
    uint32_t open_run = myr_lowest_bit(~clear >> (f->x0[i] & 7) | 1ULL << WIDEST);
    listed[found] = (uint16_t)i;
    found += open_run <= (uint32_t)(f->x1[i] - f->x0[i]);
  }
  return found;
}

uint32_t myr_ground_list_near_walls(myr_ground ground, myr_ground_batch bodies, const float *vx,
                                    const float *vz, float dt, uint16_t *listed) {
  if (!ground.terrain)
    return 0;
  footprints cells;
  find_footprints(ground.terrain, bodies, vx, vz, dt, &cells);
  if (ground.terrain->floors)
    shift_footprints(ground.terrain, bodies, vx, vz, dt, &cells);
  return list_near_walls(ground.terrain->open, &cells, bodies.count, listed);
}

void myr_ground_follow_floors(myr_ground ground, myr_ground_batch bodies, float *y) {
  const myr_terrain *terrain = ground.terrain;
  for (uint32_t i = 0; myr_ground_has_floors(ground) && i < bodies.count; i++) {
    myr_vec2 at = {bodies.x[i], bodies.z[i]};
    myr_cell cell = myr_floor_in(terrain, myr_column_at(terrain, at), y[i], terrain->storey);
    y[i] = cell.x ? myr_height_at(terrain, cell, at) : y[i];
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
  for (size_t i = 0; i < bodies.count; i++)
    scratch[i] = speeds[i] * terrain->materials[terrain->cells[cells[i]]].speed;
  for (uint32_t i = bodies.count; i % MYR_MAX_LANES; i++)
    scratch[i] = 0;
  return scratch;
}
