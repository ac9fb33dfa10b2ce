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
static MYR_FORCE_INLINE float drift(uint64_t random, double seconds) {
  double shifted = seconds + myr_unit(random);
  int64_t whole = (int64_t)shifted;
  float from = myr_unit(myr_mix(random, (uint64_t)whole)),
        to = myr_unit(myr_mix(random, (uint64_t)whole + 1));
  return (from + (to - from) * (float)(shifted - (double)whole)) * 2 - 1;
}

/* The way that it is going, and the tangents of the turn and the climb that it would like. */
typedef struct whim {
  myr_vec2 ahead;
  float turn, climb;
} whim;

static MYR_FORCE_INLINE whim whim_of(const myr_steer_block *block, uint32_t i) {
  uint64_t random =
      myr_mix(block->steering.seed, block->ids ? block->ids[block->rows[i]] : block->rows[i]);
  myr_vec2 ahead = myr_flat(myr_block_vector(block->velocity, i));
  if (myr_length(ahead.x, ahead.z) < 1e-4F)
    ahead = myr_in_disc(random);
  return (whim){ahead, drift(random, block->steering.seconds) * WANDER_TURN,
                block->flies ? drift(~random, block->steering.seconds) * WANDER_TURN : 0};
}

static MYR_FORCE_INLINE myr_vec3 following_whim(whim w, float speed) {
  myr_vec3 level = myr_with_length3((myr_vec3){w.ahead.x, 0, w.ahead.z}, 1);
  return myr_with_length3(
      (myr_vec3){level.x - level.z * w.turn, w.climb, level.z + level.x * w.turn}, speed);
}

static myr_vec3 wandering(const myr_steer_block *block, uint32_t i) {
  return following_whim(whim_of(block, i), block->speed[i]);
}

static MYR_FORCE_INLINE void add_desire(myr_steer_block *restrict block, size_t i, myr_vec3 desire,
                                        float weight) {
  weight *= MYR_STEER_RESPONSE;
  block->force[MYR_X][i] += (desire.x - block->velocity[MYR_X][i]) * weight;
  block->force[MYR_Y][i] += (desire.y - block->velocity[MYR_Y][i]) * weight;
  block->force[MYR_Z][i] += (desire.z - block->velocity[MYR_Z][i]) * weight;
}

void myr_add_wandering(myr_steer_block *restrict block, const myr_block_behaviour *behaviour) {
  whim whims[MYR_STEER_BLOCK];
  size_t count = block->count;
  for (uint32_t i = 0; i < count; i++)
    whims[i] = behaviour->weight[i] != 0 ? whim_of(block, i) : (whim){.turn = 0};
  for (size_t i = 0; i < count; i++)
    add_desire(block, i, following_whim(whims[i], block->speed[i]), behaviour->weight[i]);
}

void myr_add_seeking(myr_steer_block *restrict block, const myr_block_behaviour *behaviour) {
  for (size_t i = 0, count = block->count; i < count; i++) {
    myr_vec3 at = {block->position[MYR_X][i], block->position[MYR_Y][i], block->position[MYR_Z][i]};
    float weight = behaviour->weight[i], range = behaviour->range[i];
    myr_vec3 point = behaviour->point[i]; /* which need not be finite where it has no weight */
    myr_vec3 offset = {weight != 0 ? point.x - at.x : 0, weight != 0 ? point.y - at.y : 0,
                       weight != 0 ? point.z - at.z : 0};
    bool has_say = (range == 0) | (myr_length3(offset) <= range);
    add_desire(block, i, myr_with_length3(offset, block->speed[i]), has_say ? weight : 0);
  }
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
