/* The behaviours that would like some velocity, after Reynolds, "Steering Behaviors for Autonomous
 * Characters" (1999). */
#include "base/hash.h"
#include "steer/steer.h"

#define LONGEST_LEAD 2.0F /* seconds for which a quarry is taken to hold its course */
#define WANDER_TURN 0.4F  /* the tangent of the sharpest turn that a wanderer asks for */

static myr_vec3 arriving(myr_vec3 offset, float speed, float range) {
  return myr_with_length3(offset, speed * myr_min(myr_length3(offset) / myr_max(range, 1e-6F), 1));
}

/* From -1 to 1, changing smoothly over about a second. */
static float drift(uint64_t random, double seconds) {
  double shifted = seconds + myr_unit(random);
  uint64_t whole = (uint64_t)shifted;
  float from = myr_unit(myr_mix(random, whole)), to = myr_unit(myr_mix(random, whole + 1));
  return (from + (to - from) * (float)(shifted - (double)whole)) * 2 - 1;
}

static myr_vec3 wandering(const myr_steer_block *block, uint32_t i) {
  uint64_t random =
      myr_mix(block->steering.seed, block->ids ? block->ids[block->rows[i]] : block->rows[i]);
  myr_vec3 velocity = myr_block_vector(block->velocity, i);
  myr_vec2 ahead = myr_flat(velocity);
  if (myr_length(ahead.x, ahead.z) < 1e-4F)
    ahead = myr_in_disc(random);
  myr_vec3 level = myr_with_length3((myr_vec3){ahead.x, 0, ahead.z}, 1);
  float turn = drift(random, block->steering.seconds) * WANDER_TURN;
  float climb = block->flies ? drift(~random, block->steering.seconds) * WANDER_TURN : 0;
  return myr_with_length3((myr_vec3){level.x - level.z * turn, climb, level.z + level.x * turn},
                          block->speed[i]);
}

static myr_vec3 corner_of(const myr_steer_block *block, const myr_behaviour *path, uint32_t index,
                          float height) {
  myr_vec3 corner = path->path[index % path->path_count];
  return (myr_vec3){corner.x, block->flies ? corner.y : height, corner.z};
}

static myr_vec3 following(const myr_steer_block *block, const myr_behaviour *path, uint32_t i,
                          float lead) {
  myr_vec3 at = myr_block_vector(block->position, i), on = corner_of(block, path, 0, at.y);
  uint32_t legs = path->path_count - !path->loops, leg = 0;
  for (uint32_t k = 0; k < legs; k++) {
    myr_vec3 from = corner_of(block, path, k, at.y),
             along = myr_sub3(corner_of(block, path, k + 1, at.y), from);
    float share = myr_clamp(myr_dot3(myr_sub3(at, from), along) / myr_dot3(along, along), 0, 1);
    myr_vec3 nearest = myr_add3(from, myr_scale3(along, share));
    if (myr_distance3_squared(nearest, at) < myr_distance3_squared(on, at)) {
      on = nearest;
      leg = k;
    }
  }
  float left = lead;
  for (uint32_t last = path->loops ? leg + legs : legs; leg < last && left > 0; leg++) {
    myr_vec3 along = myr_sub3(corner_of(block, path, leg + 1, at.y), on);
    on = myr_add3(on, myr_capped3(along, left));
    left -= myr_length3(along);
  }
  return arriving(myr_sub3(on, at), block->speed[i], left > 0 ? lead : 0);
}

bool myr_desire_of(const myr_steer_block *block, const myr_block_behaviour *behaviour, uint32_t i,
                   myr_vec3 *desire) {
  myr_behaviour_type type = behaviour->type;
  float speed = block->speed[i], range = behaviour->range[i];
  if (behaviour->weight[i] == 0)
    return false;
  if (type == MYR_STEER_WANDER || type == MYR_STEER_FOLLOW_PATH || type == MYR_STEER_MATCH) {
    *desire = type == MYR_STEER_WANDER  ? wandering(block, i)
              : type == MYR_STEER_MATCH ? behaviour->velocity[i]
                                        : following(block, behaviour->path, i, range);
    return true;
  }
  if (type > MYR_STEER_ARRIVE)
    return false;
  myr_vec3 offset = myr_sub3(behaviour->point[i], myr_block_vector(block->position, i));
  float distance = myr_length3(offset);
  if (type == MYR_STEER_ARRIVE) {
    *desire = arriving(offset, speed, range);
    return true;
  }
  /* A quarry that comes head-on would otherwise be foreseen behind the agent. */
  if (myr_has_velocity(type)) {
    float closing =
        speed + myr_max(-myr_dot3(behaviour->velocity[i], offset) / myr_max(distance, 1e-6F), 0);
    offset = myr_add3(offset, myr_scale3(behaviour->velocity[i],
                                         myr_min(distance / myr_max(closing, 1e-6F), LONGEST_LEAD) *
                                             (type == MYR_STEER_EVADE ? 0.5F : 1)));
  }
  bool runs_away = type == MYR_STEER_FLEE || type == MYR_STEER_EVADE;
  *desire = runs_away && myr_length3(offset) < 1e-6F
                ? wandering(block, i)
                : myr_with_length3(offset, runs_away ? -speed : speed);
  return range == 0 || distance <= range;
}
