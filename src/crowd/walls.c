/* Moving bodies against the walls. Only the few that are near one slide. */
#include "base/dither.h"
#include "crowd/crowd.h"

enum { WALL_BLOCK = 256 };

static void grant_wishes(float *restrict velocity, const float *restrict want,
                         const uint8_t *restrict touches, size_t count) {
  for (size_t i = 0; i < count; i++) {
    float set = velocity[i], wanted = want[i];
    velocity[i] = touches[i] & MYR_VELOCITY_SET ? set : wanted;
  }
}

#define SIMD_KERNEL_FILE "crowd/walls_kernel.h"
#include "base/simd_each.h"

static myr_vec2 slide_body(const myr_crowd_pass *pass, const myr_bodies *b, float *y,
                           uint32_t row) {
  myr_ground ground = myr_ground_at(pass->ground, y ? y[row] : 0);
  myr_vec2 at = {b->x[row], b->z[row]}, move = {b->vx[row] * pass->dt, b->vz[row] * pass->dt};
  if (myr_ground_slide(&ground, at, &move, b->radius[row])) {
    b->touches[row] |= MYR_TOUCHES_WALL;
    b->vx[row] = move.x / pass->dt;
    b->vz[row] = move.z / pass->dt;
  }
  myr_vec2 end = {myr_advance_coordinate(at.x, move.x, pass->crowd->dither),
                  myr_advance_coordinate(at.z, move.z, pass->crowd->dither)};
  if (!myr_ground_is_open(ground, end))
    return at;
  if (y)
    y[row] = myr_ground_height(ground, end);
  return end;
}

void myr_move_bodies(const myr_crowd_pass *pass, const myr_bodies *bodies, uint32_t begin,
                     uint32_t end) {
  float *y = myr_ground_has_floors(pass->ground) ? bodies->y : NULL;
  for (uint32_t first = begin; first < end; first += WALL_BLOCK) {
    uint32_t count = myr_min_u32(end - first, WALL_BLOCK);
    myr_ground_lists lists;
    const uint16_t *listed = lists.near_walls;
    myr_vec2 slid[WALL_BLOCK];
    uint8_t *touches = bodies->touches + first;
    grant_wishes(bodies->vx + first, bodies->want_x + first, touches, count);
    grant_wishes(bodies->vz + first, bodies->want_z + first, touches, count);
    for (size_t i = 0; i < count; i++)
      touches[i] &= (uint8_t)~MYR_VELOCITY_SET;
    myr_ground_batch batch = {count, bodies->x + first, bodies->z + first, bodies->radius + first,
                              y ? y + first : NULL};
    myr_ground_list_bodies(pass->ground, pass->crowd->def.simd, batch, bodies->vx + first,
                           bodies->vz + first, pass->dt, &lists);
    for (uint32_t i = 0; i < lists.near_wall_count; i++)
      slid[i] = slide_body(pass, bodies, y, first + listed[i]);
    SIMD_CHOOSE(pass->crowd->def.simd, advance_freely)
    (bodies->x + first, bodies->vx + first, count, pass->dt, pass->crowd->dither);
    SIMD_CHOOSE(pass->crowd->def.simd, advance_freely)
    (bodies->z + first, bodies->vz + first, count, pass->dt, pass->crowd->dither);
    for (uint32_t i = 0; i < lists.near_wall_count; i++) {
      bodies->x[first + listed[i]] = slid[i].x;
      bodies->z[first + listed[i]] = slid[i].z;
    }
    if (y)
      myr_ground_follow_floors(pass->ground, batch, &lists, y + first);
  }
}
