/* Arithmetic on points and directions in space. */
#ifndef MYR_BASE_VEC3_H
#define MYR_BASE_VEC3_H

#include "base/maths.h"

static inline myr_vec3 myr_add3(myr_vec3 a, myr_vec3 b) {
  return (myr_vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}
static inline myr_vec3 myr_sub3(myr_vec3 a, myr_vec3 b) {
  return (myr_vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}
static inline myr_vec3 myr_scale3(myr_vec3 a, float by) {
  return (myr_vec3){a.x * by, a.y * by, a.z * by};
}
static inline float myr_dot3(myr_vec3 a, myr_vec3 b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}
static inline float myr_length3(myr_vec3 a) {
  return sqrtf(myr_dot3(a, a));
}

/* Zero stays zero. */
static inline myr_vec3 myr_with_length3(myr_vec3 a, float length) {
  return myr_scale3(a, length / myr_max(myr_length3(a), 1e-9F));
}

static inline myr_vec3 myr_capped3(myr_vec3 a, float longest) {
  return myr_scale3(a, myr_min(longest / myr_max(myr_length3(a), 1e-9F), 1));
}

#endif
