/* Arithmetic on points and directions in space. */
#ifndef MYR_BASE_VEC3_H
#define MYR_BASE_VEC3_H

#include "base/maths.h"

static inline myr_vec3 myr_raised(myr_vec2 at, float height) {
  return (myr_vec3){at.x, height, at.z};
}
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

/* a + b * by */
static inline myr_vec3 myr_along3(myr_vec3 a, myr_vec3 b, float by) {
  return myr_add3(a, myr_scale3(b, by));
}
static inline myr_vec3 myr_mix3(myr_vec3 from, myr_vec3 to, float share) {
  return myr_along3(from, myr_sub3(to, from), share);
}
static inline myr_vec3 myr_cross3(myr_vec3 a, myr_vec3 b) {
  return (myr_vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
static inline float myr_distance3(myr_vec3 a, myr_vec3 b) {
  return sqrtf(myr_distance3_squared(a, b));
}

/* Its direction, or `otherwise` if it is too short to have one. */
static inline myr_vec3 myr_unit3(myr_vec3 a, myr_vec3 otherwise) {
  float squared = myr_dot3(a, a);
  return squared > 1e-12F ? myr_scale3(a, 1 / sqrtf(squared)) : otherwise;
}

/* The part of `a` that is square to the unit vector `normal`. */
static inline myr_vec3 myr_across3(myr_vec3 a, myr_vec3 normal) {
  return myr_along3(a, normal, -myr_dot3(a, normal));
}

/* A unit vector square to this one. */
static inline myr_vec3 myr_any_across3(myr_vec3 unit) {
  return myr_with_length3(
      myr_across3(fabsf(unit.y) < 0.9F ? (myr_vec3){0, 1, 0} : (myr_vec3){1, 0, 0}, unit), 1);
}

static inline myr_vec3 myr_nearest_on_line(myr_vec3 point, myr_vec3 from, myr_vec3 to) {
  myr_vec3 line = myr_sub3(to, from);
  float share = myr_dot3(myr_sub3(point, from), line) / myr_max(myr_dot3(line, line), 1e-20F);
  return myr_along3(from, line, myr_clamp(share, 0, 1));
}

static inline myr_vec3 myr_least3(myr_vec3 a, myr_vec3 b) {
  return (myr_vec3){myr_min(a.x, b.x), myr_min(a.y, b.y), myr_min(a.z, b.z)};
}
static inline myr_vec3 myr_most3(myr_vec3 a, myr_vec3 b) {
  return (myr_vec3){myr_max(a.x, b.x), myr_max(a.y, b.y), myr_max(a.z, b.z)};
}
static inline myr_vec3 myr_abs3(myr_vec3 a) {
  return (myr_vec3){fabsf(a.x), fabsf(a.y), fabsf(a.z)};
}
static inline bool myr_is_at_most3(myr_vec3 a, myr_vec3 b) {
  return a.x <= b.x && a.y <= b.y && a.z <= b.z;
}

/* Along the axes. */
typedef struct myr_box {
  myr_vec3 low, high;
} myr_box;

static inline myr_area myr_box_area(myr_box box) {
  return (myr_area){box.low.x, box.low.z, box.high.x, box.high.z};
}
/* At every height. */
static inline myr_box myr_box_over(myr_area area) {
  return (myr_box){{area.x0, -MYR_MAX_COORDINATE, area.z0}, {area.x1, MYR_MAX_COORDINATE, area.z1}};
}
static inline myr_box myr_box_round(myr_vec3 a, myr_vec3 b, float margin) {
  myr_vec3 grown = {margin, margin, margin};
  return (myr_box){myr_sub3(myr_least3(a, b), grown), myr_add3(myr_most3(a, b), grown)};
}
static inline myr_box myr_box_union(myr_box a, myr_box b) {
  return (myr_box){myr_least3(a.low, b.low), myr_most3(a.high, b.high)};
}
static inline bool myr_boxes_meet(myr_box a, myr_box b) {
  return myr_is_at_most3(a.low, b.high) && myr_is_at_most3(b.low, a.high);
}

#endif
