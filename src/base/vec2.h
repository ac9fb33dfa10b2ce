/* Arithmetic on points and directions on the ground. */
#ifndef MYR_BASE_VEC2_H
#define MYR_BASE_VEC2_H

#include "base/maths.h"

static inline myr_vec2 myr_sub2(myr_vec2 a, myr_vec2 b) {
  return (myr_vec2){a.x - b.x, a.z - b.z};
}
static inline myr_vec2 myr_scale2(myr_vec2 a, float by) {
  return (myr_vec2){a.x * by, a.z * by};
}
/* a + b * by */
static inline myr_vec2 myr_along2(myr_vec2 a, myr_vec2 b, float by) {
  return (myr_vec2){a.x + b.x * by, a.z + b.z * by};
}
static inline float myr_dot2(myr_vec2 a, myr_vec2 b) {
  return a.x * b.x + a.z * b.z;
}
static inline float myr_length2(myr_vec2 a) {
  return myr_length(a.x, a.z);
}

/* Zero stays zero. */
static inline myr_vec2 myr_unit2(myr_vec2 a) {
  return myr_scale2(a, 1 / myr_max(myr_length2(a), 1e-9F));
}

/* The right hand of one who faces that way. */
static inline myr_vec2 myr_right_of(myr_vec2 way) {
  return (myr_vec2){-way.z, way.x};
}

/* Turned to the right by so many sixteenths of a circle, which may be negative. */
static inline myr_vec2 myr_turned(myr_vec2 way, int32_t sixteenths) {
  static const float cosines[] = {
      1,  0.9238795F,  0.7071068F,  0.3826834F,  0, -0.3826834F, -0.7071068F, -0.9238795F,
      -1, -0.9238795F, -0.7071068F, -0.3826834F, 0, 0.3826834F,  0.7071068F,  0.9238795F};
  return myr_along2(myr_scale2(way, cosines[(uint32_t)sixteenths % 16]), myr_right_of(way),
                    cosines[(uint32_t)(sixteenths - 4) % 16]);
}

static inline myr_vec2 myr_nearest_on_line2(myr_vec2 point, myr_vec2 from, myr_vec2 to) {
  myr_vec2 line = myr_sub2(to, from);
  float share = myr_dot2(myr_sub2(point, from), line) / myr_max(myr_dot2(line, line), 1e-20F);
  return myr_along2(from, line, myr_clamp(share, 0, 1));
}

#endif
