/* A flyer's part in steering: its velocity is kept apart from how it has moved. */
#include "base/dither.h"
#include "systems/fly/fly.h"

static void take_flyers(const myr_population *p, myr_steer_block *block) {
  const myr_flyers all = *myr_flyers_of(p);
  float *const *sorted =
      block->neighbours ? block->neighbours->position : (float *const[]){p->x, p->y, p->z};
  const uint32_t *places = block->neighbours ? block->sorted : block->rows;
  for (uint32_t i = 0; i < block->count; i++) {
    uint32_t row = block->rows[i];
    myr_vec3 velocity = all.velocities[row];
    for (uint32_t axis = 0; axis < MYR_AXES; axis++)
      block->position[axis][i] = sorted[axis][places[i]];
    block->velocity[MYR_X][i] = velocity.x;
    block->velocity[MYR_Y][i] = velocity.y;
    block->velocity[MYR_Z][i] = velocity.z;
    block->speed[i] = p->speed[row];
    block->radius[i] = p->radius[row];
    MYR_HINT(&p->ids[row]);
    MYR_HINT(&all.own[row]);
  }
}

/* One that is landing or at rest is not its steering's to move. */
static void accelerate_flyers(const myr_steer_pass *s, const myr_steer_block *block) {
  const myr_flyers *all = myr_flyers_of(s->p);
  float dt = myr_min(s->dt, 0.5F / MYR_STEER_RESPONSE), shares[MYR_STEER_BLOCK];
  for (size_t i = 0, count = block->count; i < count; i++) { /* apart, so that it is vectorised */
    myr_vec3 before = myr_block_vector(block->velocity, (uint32_t)i);
    float speed = myr_length3(myr_along3(before, myr_block_vector(block->force, (uint32_t)i), dt));
    /* What a push has added above its top speed fades, and is not cut off. */
    float top = myr_max(block->speed[i], myr_length3(before) * (1 - MYR_STEER_RESPONSE * dt));
    shares[i] = speed < myr_vanishing_speed(dt) ? 0 : myr_min(top / myr_max(speed, 1e-9F), 1);
  }
  for (uint32_t i = 0; i < block->count; i++) {
    uint32_t row = block->rows[i];
    if (all->phases[row] != MYR_PERCH_ROAMING && all->phases[row] != MYR_PERCH_LEAVING)
      continue;
    all->velocities[row] = myr_scale3(
        myr_along3(myr_block_vector(block->velocity, i), myr_block_vector(block->force, i), dt),
        shares[i]);
    all->own[row].flags |= MYR_WAS_STEERED;
  }
}

/* Flyers' rows are far from cell order, so each block's are fetched during the one before. */
static void hint_flyers(const myr_population *p, const uint32_t *order, const uint32_t *places,
                        uint32_t count) {
  for (uint32_t i = 0; i < count; i++) {
    uint32_t row = order[places[i]];
    MYR_HINT(&myr_flyers_of(p)->velocities[row]);
    MYR_HINT(&p->own_points[row]);
  }
}

static myr_vec3 steered_velocity(const myr_population *p, uint32_t row) {
  return myr_flyers_of(p)->velocities[row];
}

const myr_steered_body myr_steered_flyer = {take_flyers, accelerate_flyers, hint_flyers,
                                            steered_velocity};
