/* The parts of the ground that are known to be hidden from one eye. A look gathers them from its
 * blocked rays, and so passes over a whole army behind a wall with one ray. What is outside its
 * field of view is a shadow too. */
#ifndef MYR_SPACE_SHADOWS_H
#define MYR_SPACE_SHADOWS_H

#include "base/maths.h"

enum { MYR_MOST_SHADOWS = 32 };

/* With the eye as the origin, a point is in it if its dot product with both `sides` is positive,
 * and that with `outwards` is above `depth`. */
typedef struct myr_shadow {
  myr_vec2 sides[2], outwards;
  float depth;
} myr_shadow;

typedef struct myr_shadows {
  myr_vec2 eye;
  uint32_t added; /* ever; a new one replaces the oldest, which costs only rays */
  myr_shadow list[MYR_MOST_SHADOWS];
} myr_shadows;

static inline void myr_add_shadow(myr_shadows *all, const myr_vec2 screen[2]) {
  myr_vec2 a = {screen[0].x - all->eye.x, screen[0].z - all->eye.z};
  myr_vec2 b = {screen[1].x - all->eye.x, screen[1].z - all->eye.z};
  float turn = a.x * b.z - a.z * b.x, sign = turn > 0 ? 1 : -1;
  if (turn == 0)
    return;
  myr_vec2 outwards = {(b.z - a.z) * sign, (a.x - b.x) * sign};
  all->list[all->added++ % MYR_MOST_SHADOWS] =
      (myr_shadow){{{-a.z * sign, a.x * sign}, {b.z * sign, -b.x * sign}},
                   outwards,
                   outwards.x * a.x + outwards.z * a.z};
}

/* `half_angle` has the cosine and sine of half the field of view. That is widened by a hundredth of
 * a radian, which is far more than rounding can shift its edges. */
static inline void myr_add_blind_side(myr_shadows *all, myr_vec2 facing, myr_vec2 half_angle) {
  float cosine = half_angle.x - half_angle.z * 0.01F, sine = half_angle.z + half_angle.x * 0.01F;
  myr_vec2 f = facing, left = {-f.x * sine - f.z * cosine, f.x * cosine - f.z * sine},
           right = {f.z * cosine - f.x * sine, -f.z * sine - f.x * cosine};
  if (cosine >= 0) {
    all->list[all->added++ % MYR_MOST_SHADOWS] = (myr_shadow){{left, left}, left, 0};
    all->list[all->added++ % MYR_MOST_SHADOWS] = (myr_shadow){{right, right}, right, 0};
  } else if (sine > 0) {
    all->list[all->added++ % MYR_MOST_SHADOWS] = (myr_shadow){{left, right}, right, 0};
  }
}

/* The least dot product of `normal` with any point of a box. */
static inline float myr_least_along(myr_vec2 normal, myr_area box) {
  return myr_min(box.x0 * normal.x, box.x1 * normal.x) +
         myr_min(box.z0 * normal.z, box.z1 * normal.z);
}

static inline myr_area myr_box_from(myr_vec2 eye, myr_vec3 low, myr_vec3 high) {
  return (myr_area){low.x - eye.x, low.z - eye.z, high.x - eye.x, high.z - eye.z};
}

/* Whether one shadow holds the whole box. The newest is the likeliest to. */
static inline bool myr_is_in_shadow(const myr_shadows *all, myr_vec3 low, myr_vec3 high) {
  myr_area box = myr_box_from(all->eye, low, high);
  for (uint32_t i = 1; i <= myr_min_u32(all->added, MYR_MOST_SHADOWS); i++) {
    const myr_shadow *s = &all->list[(all->added - i) % MYR_MOST_SHADOWS];
    if (myr_least_along(s->sides[0], box) > 0 && myr_least_along(s->sides[1], box) > 0 &&
        myr_least_along(s->outwards, box) > s->depth)
      return true;
  }
  return false;
}

#endif
