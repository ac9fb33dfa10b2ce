/* Adding a step to a coordinate so that, over the ticks, none of it is lost.
 *
 * Floats are 6 cm apart at 1,000 km, so rounding to the nearest would drop or stretch every step in
 * the same way. Instead the threshold of rounding moves from tick to tick by the golden ratio,
 * which spreads it as evenly as any sequence can. A steady walk then stays within a few floats of
 * its true course, and no member has to store a remainder. */
#ifndef MYR_BASE_DITHER_H
#define MYR_BASE_DITHER_H

#include "base/maths.h"

/* Strictly between -0.5 and 0.5. Tick 0 rounds to the nearest. */
static inline float myr_dither(uint64_t tick) {
  int32_t turn = (int32_t)((tick * 0x9e3779b97f4a7c15ULL + (1ULL << 63)) >> 41) - (1 << 22);
  return (float)myr_max_i32(turn, 1 - (1 << 22)) / (float)(1 << 23);
}

static MYR_FORCE_INLINE float myr_copy_sign(float size, float sign) {
#ifdef __wasm_simd128__ /* which has no such instruction, so Clang would take each vector apart */
  union {
    float value;
    uint32_t bits;
  } result = {size}, from = {sign};
  result.bits = (result.bits & 0x7fffffffU) | (from.bits & 0x80000000U);
  return result.value;
#else
  return copysignf(size, sign);
#endif
}

/* From `at` to the next float on the side of `way`'s sign. */
static MYR_FORCE_INLINE float myr_float_gap(float at, float way) {
  return fabsf((at + myr_copy_sign(at * (0.6F * FLT_EPSILON), way)) - at);
}

/* One of the two floats beside `at + step`; never behind `at`, and `at` itself for no step. */
static MYR_FORCE_INLINE float myr_advance(float at, float step, float dither) {
  return at + myr_copy_sign(myr_max(fabsf(step) + myr_float_gap(at, step) * dither, 0), step);
}

static MYR_FORCE_INLINE float myr_advance_coordinate(float at, float step, float dither) {
  return myr_clamp(myr_advance(at, step, dither), -MYR_MAX_COORDINATE, MYR_MAX_COORDINATE);
}

/* A speed in m/s that only decay leaves, after a step of `dt` has added to it. */
static inline float myr_vanishing_speed(float dt) {
  return dt * 6e-5F;
}

#endif
