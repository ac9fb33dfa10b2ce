#include "air.h"

myr_vec3 random_point(uint64_t *seed, float low, float high) {
  float x = random_between(seed, low, high), y = random_between(seed, low, high);
  return (myr_vec3){x, y, random_between(seed, low, high)};
}

static double distance_from(const myr_obstacle *o, myr_vec3 point) {
  myr_vec3 d = myr_sub3(point, o->position), e = o->extent;
  if (o->type == MYR_OBSTACLE_GROUND)
    return d.y;
  if (o->type == MYR_OBSTACLE_SPHERE)
    return myr_length3(d) - o->radius;
  if (o->type == MYR_OBSTACLE_CAPSULE)
    return myr_length3(myr_along3(d, e, -myr_clamp(myr_dot3(d, e) / myr_dot3(e, e), -1, 1))) -
           o->radius;
  float x = d.x * cosf(o->turn) + d.z * sinf(o->turn),
        w = d.z * cosf(o->turn) - d.x * sinf(o->turn);
  float y = d.y * cosf(o->tilt) + w * sinf(o->tilt), z = w * cosf(o->tilt) - d.y * sinf(o->tilt);
  return myr_length3(myr_most3(myr_sub3(myr_abs3((myr_vec3){x, y, z}), e), (myr_vec3){0})) -
         o->radius;
}

double clearance_at(const myr_obstacles *obstacles, myr_vec3 point) {
  double least = INFINITY;
  for (uint32_t i = 0; i < myr_obstacles_capacity(obstacles); i++) {
    const myr_obstacle *o = myr_obstacles_get(obstacles, i);
    if (o)
      least = fmin(least, distance_from(o, point));
  }
  return least;
}

uint32_t check_exclusion(const myr_perches *perches) {
  static const myr_perch *held[4096];
  uint32_t count = 0;
  for (uint32_t i = 0; i < myr_perches_capacity(perches); i++)
    if (myr_perches_lease(perches, i).holder)
      held[count++] = myr_perches_get(perches, i);
  for (uint32_t a = 0; a < count; a++)
    for (uint32_t b = 0; b < a; b++)
      if (myr_distance3(held[a]->position, held[b]->position) <
          held[a]->exclusion + held[b]->exclusion)
        fail_msg("two held perches are too near each other");
  return count;
}

myr_perch perch_at(float x, float y, float z) {
  return (myr_perch){{x, y, z}, {0, 1, 0}, .tags = 1, .max_radius = 0.5F, .exclusion = 0.3F};
}
