/* From a block's behaviours to its forces. */
#include "steer/steer.h"

#include <string.h>

static void add_to(myr_steer_block *block, uint32_t i, myr_vec3 force) {
  block->force[MYR_X][i] += force.x;
  block->force[MYR_Y][i] += force.y;
  block->force[MYR_Z][i] += force.z;
}

/* The commonest desire, in a loop that compilers turn into vector code. */
static void add_matching(myr_steer_block *restrict block, const myr_block_behaviour *behaviour) {
  for (size_t i = 0, count = block->count; i < count; i++) {
    float weight = behaviour->weight[i] * MYR_STEER_RESPONSE;
    block->force[MYR_X][i] += (behaviour->velocity[i].x - block->velocity[MYR_X][i]) * weight;
    block->force[MYR_Y][i] += (behaviour->velocity[i].y - block->velocity[MYR_Y][i]) * weight;
    block->force[MYR_Z][i] += (behaviour->velocity[i].z - block->velocity[MYR_Z][i]) * weight;
  }
}

void myr_add_force(myr_steer_block *block, const myr_block_behaviour *behaviour) {
  if (myr_heeds_neighbours(behaviour->type)) {
    myr_add_flocking(block, behaviour);
    return;
  }
  switch (behaviour->type) {
  case MYR_STEER_MATCH: add_matching(block, behaviour); return;
  case MYR_STEER_WANDER: myr_add_wandering(block, behaviour); return;
  case MYR_STEER_SEEK: myr_add_seeking(block, behaviour); return;
  default: break;
  }
  for (uint32_t i = 0; i < block->count; i++) {
    float weight = behaviour->weight[i];
    myr_vec3 desire;
    if (behaviour->type == MYR_STEER_AVOID_HAZARDS &&
        !myr_has_hazards_near(block, i, block->look_ahead[i]))
      continue;
    if (behaviour->type >= MYR_STEER_AVOID && weight != 0)
      add_to(block, i, myr_scale3(myr_avoiding_force(block, behaviour, i), weight));
    else if (myr_desire_of(block, behaviour, i, &desire))
      add_to(block, i,
             myr_scale3(
                 myr_sub3(desire, myr_block_vector((const myr_block_floats *)block->velocity, i)),
                 weight * MYR_STEER_RESPONSE));
  }
}

static void steer_by_context(myr_steer_block *block, myr_context_fn *report, void *data) {
  myr_vec2 headings[MYR_MAX_HEADINGS];
  myr_context_map context;
  for (uint32_t h = 0; h < block->steering.headings; h++)
    headings[h] = myr_direction((float)h * 2 * MYR_PI / (float)block->steering.headings);
  for (uint32_t i = 0; i < block->count; i++) {
    add_to(block, i, myr_steer_by_context(block, i, headings, &context));
    report(data, block, i, &context);
  }
}

static void cap(float *restrict x, float *restrict y, float *restrict z, const float *restrict most,
                size_t count) {
  for (size_t i = 0; i < count; i++) {
    float share =
        myr_min(most[i] / myr_max(sqrtf(x[i] * x[i] + y[i] * y[i] + z[i] * z[i]), 1e-9F), 1);
    x[i] *= share;
    y[i] *= share;
    z[i] *= share;
  }
}

void myr_steer_agents(myr_steer_block *block, myr_context_fn *report, void *data) {
  memset(block->force, 0, sizeof block->force);
  if (block->steering.headings) {
    steer_by_context(block, report, data);
  } else {
    myr_add_flocking(block, NULL);
    for (uint32_t k = 0; k < block->behaviour_count; k++)
      if (!myr_heeds_neighbours(block->behaviours[k].type))
        myr_add_force(block, &block->behaviours[k]);
  }
  cap(block->force[MYR_X], block->force[MYR_Y], block->force[MYR_Z], block->max_force,
      block->count);
}

uint32_t myr_share_vectors(myr_steer_block *block) {
  myr_block_behaviour *end = block->behaviours + block->behaviour_count;
  uint32_t wanted = 0;
  for (const myr_block_behaviour *b = block->behaviours; b < end; b++)
    wanted += (uint32_t)myr_has_point(b->type) + myr_has_velocity(b->type);
  uint32_t most = myr_min_u32(MYR_STEER_BLOCK, MYR_STEER_VECTORS / myr_max_u32(wanted, 1));
  myr_vec3 *spare = block->vectors;
  for (myr_block_behaviour *b = block->behaviours; b < end; b++) {
    b->point = spare;
    spare += myr_has_point(b->type) ? most : 0;
    b->velocity = spare;
    spare += myr_has_velocity(b->type) ? most : 0;
  }
  return most;
}
