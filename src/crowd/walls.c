/* Moving bodies against the walls. Nearly all are in the open, so a pass with no branches picks out
 * the few that are not, and only those slide. */
#include "crowd/crowd.h"
#include "ground/slide.h"

enum { WALL_BLOCK = 256, WIDEST = 56 /* cells that one unaligned word is sure to hold */ };

/* The cells that each body of a block could touch in this step. */
typedef struct footprints {
  int32_t x0[WALL_BLOCK], x1[WALL_BLOCK], z0[WALL_BLOCK], z1[WALL_BLOCK];
} footprints;

static void find_footprints(const myr_terrain *terrain, const myr_bodies *b, size_t first,
                            size_t count, float dt, footprints *restrict out) {
  const float *x = b->x + first, *z = b->z + first, *radius = b->radius + first;
  const float *vx = b->vx + first, *vz = b->vz + first;
  float scale = terrain->cells_per_metre;
  float last_x = (float)(terrain->width + 1), last_z = (float)(terrain->depth + 1);
  myr_vec2 origin = terrain->origin;
  for (size_t i = 0; i < count; i++) {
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

static void grant_wishes(float *restrict velocity, const float *restrict want,
                         const uint8_t *restrict touches, size_t count) {
  for (size_t i = 0; i < count; i++) {
    float set = velocity[i], wanted = want[i];
    velocity[i] = touches[i] & MYR_VELOCITY_SET ? set : wanted;
  }
}

static void advance_freely(float *restrict at, const float *restrict velocity, size_t count,
                           float dt) {
  for (size_t i = 0; i < count; i++)
    at[i] = myr_clamp(at[i] + velocity[i] * dt, -MYR_MAX_COORDINATE, MYR_MAX_COORDINATE);
}

static myr_vec2 slide_body(const myr_crowd_pass *pass, const myr_bodies *b, uint32_t row) {
  myr_vec2 at = {b->x[row], b->z[row]}, move = {b->vx[row] * pass->dt, b->vz[row] * pass->dt};
  if (myr_slide(pass->terrain, &at, move, b->radius[row])) {
    b->touches[row] |= MYR_TOUCHES_WALL;
    b->vx[row] = (at.x - b->x[row]) / pass->dt;
    b->vz[row] = (at.z - b->z[row]) / pass->dt;
  }
  return at;
}

void myr_move_bodies(const myr_crowd_pass *pass, const myr_bodies *bodies, uint32_t begin,
                     uint32_t end) {
  for (uint32_t first = begin; first < end; first += WALL_BLOCK) {
    uint32_t count = myr_min_u32(end - first, WALL_BLOCK), near_walls = 0;
    uint16_t listed[WALL_BLOCK];
    myr_vec2 slid[WALL_BLOCK];
    uint8_t *touches = bodies->touches + first;
    grant_wishes(bodies->vx + first, bodies->want_x + first, touches, count);
    grant_wishes(bodies->vz + first, bodies->want_z + first, touches, count);
    for (size_t i = 0; i < count; i++)
      touches[i] &= (uint8_t)~MYR_VELOCITY_SET;
    if (pass->terrain) {
      footprints cells;
      find_footprints(pass->terrain, bodies, first, count, pass->dt, &cells);
      near_walls = list_near_walls(pass->terrain->open, &cells, count, listed);
    }
    for (uint32_t i = 0; i < near_walls; i++)
      slid[i] = slide_body(pass, bodies, first + listed[i]);
    advance_freely(bodies->x + first, bodies->vx + first, count, pass->dt);
    advance_freely(bodies->z + first, bodies->vz + first, count, pass->dt);
    for (uint32_t i = 0; i < near_walls; i++) {
      bodies->x[first + listed[i]] = slid[i].x;
      bodies->z[first + listed[i]] = slid[i].z;
    }
  }
}
