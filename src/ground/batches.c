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
  float scale = terrain->cells_per_metre;
  float last_x = (float)(terrain->width + 1), last_z = (float)(terrain->depth + 1);
  myr_vec2 origin = terrain->origin;
  for (size_t i = 0; i < bodies.count; i++) {
    float reach = (radius[i] + myr_max(fabsf(vx[i]), fabsf(vz[i])) * dt) * scale;
    float at_x = (x[i] - origin.x) * scale + 1, at_z = (z[i] - origin.z) * scale + 1;
    out->x0[i] = (int32_t)myr_clamp(at_x - reach, 0, last_x);
    out->x1[i] = (int32_t)myr_clamp(at_x + reach, 0, last_x);
    out->z0[i] = (int32_t)myr_clamp(at_z - reach, 0, last_z);
    out->z1[i] = (int32_t)myr_clamp(at_z + reach, 0, last_z);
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
  return list_near_walls(ground.terrain->open, &cells, bodies.count, listed);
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
  for (size_t i = 0; i < bodies.count; i++)
    scratch[i] = speeds[i] * terrain->materials[terrain->cells[cells[i]]].speed;
  for (uint32_t i = bodies.count; i % MYR_MAX_LANES; i++)
    scratch[i] = 0;
  return scratch;
}
