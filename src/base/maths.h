/* Arithmetic that gives the same bits everywhere: only add, multiply, divide and square root. */
#ifndef MYR_BASE_MATHS_H
#define MYR_BASE_MATHS_H

#include "base/compiler.h"
#include "myriad/base.h"

#include <math.h>

#define MYR_PI 3.14159265358979323846F
/* The furthest a position may be from the origin along an axis, in metres. */
#define MYR_MAX_COORDINATE 1e6F
#define MYR_MAX_SPEED 1000.0F /* m/s */
/* A distance or an age that stands for "none", and still survives arithmetic. */
#define MYR_VERY_LARGE 1e9F

typedef struct myr_vec2 {
  float x, z;
} myr_vec2;

static inline float myr_min(float a, float b) {
  return a < b ? a : b;
}
static inline float myr_max(float a, float b) {
  return a > b ? a : b;
}
static inline float myr_truth(bool holds) {
  return holds ? 1.0F : 0.0F;
}
/* NaN gives `low`. */
static inline float myr_clamp(float value, float low, float high) {
  return myr_min(myr_max(value, low), high);
}
static inline uint32_t myr_min_u32(uint32_t a, uint32_t b) {
  return a < b ? a : b;
}
static inline uint32_t myr_max_u32(uint32_t a, uint32_t b) {
  return a > b ? a : b;
}
static inline int32_t myr_min_i32(int32_t a, int32_t b) {
  return a < b ? a : b;
}
static inline int32_t myr_max_i32(int32_t a, int32_t b) {
  return a > b ? a : b;
}

/* Saturates at a billion either way, so that any float, NaN too, converts safely. */
static inline int32_t myr_floor(float value) {
  value = myr_clamp(value, -1e9F, 1e9F);
  int32_t whole = (int32_t)value;
  return whole - (value < (float)whole);
}
static inline int32_t myr_ceil(float value) {
  return -myr_floor(-value);
}

/* The smallest power of two that is at least `value`, for values up to 2^31. */
static inline uint32_t myr_power_of_two(uint32_t value) {
  return value <= 1 ? 1 : 2U << myr_highest_bit(value - 1);
}

static inline bool myr_is_coordinate(float value) {
  return fabsf(value) <= MYR_MAX_COORDINATE;
}
static inline bool myr_is_position(myr_vec3 p) {
  return myr_is_coordinate(p.x) && myr_is_coordinate(p.y) && myr_is_coordinate(p.z);
}
static inline bool myr_is_area(myr_area a) {
  return myr_is_coordinate(a.x0) && myr_is_coordinate(a.z0) && myr_is_coordinate(a.x1) &&
         myr_is_coordinate(a.z1) && a.x0 <= a.x1 && a.z0 <= a.z1;
}

static inline myr_vec2 myr_flat(myr_vec3 p) {
  return (myr_vec2){p.x, p.z};
}
static inline float myr_length(float x, float z) {
  return sqrtf(x * x + z * z);
}
static inline float myr_distance(myr_vec2 a, myr_vec2 b) {
  return myr_length(b.x - a.x, b.z - a.z);
}
static inline float myr_distance3_squared(myr_vec3 a, myr_vec3 b) {
  float x = b.x - a.x, y = b.y - a.y, z = b.z - a.z;
  return x * x + y * y + z * z;
}

/* (cos, sin) of an angle within a few turns of zero, good to about 1e-7. */
myr_vec2 myr_direction(float angle);

/* Both are good to about 1e-7, and always finite: the first takes its argument as within 87 of
 * zero, and the second as at least FLT_MIN. */
float myr_exp(float x);
void myr_exp_each(float *x, size_t count); /* in place; the loop is vectorised */
float myr_log(float x);

/* True from `moment` on, for moments within 10 hours of `now` either way. */
static inline bool myr_time_reached(myr_time now, myr_time moment) {
  return now - moment < 0x80000000U;
}
static inline float myr_seconds(myr_time time) {
  return (float)time / (float)MYR_TIME_UNITS_PER_SECOND;
}

#endif
