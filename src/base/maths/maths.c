#include "base/maths.h"

#include <float.h>
#include <string.h>

#define LOG_2 0.6931471805599453

/* The Taylor series of sine (first power 1) or cosine (first power 0), for |x| <= pi. */
static double series(double x, int first_power) {
  double term = first_power ? x : 1.0, sum = term;
  for (int power = first_power + 2; power < 22; power += 2) {
    term *= -x * x / (double)(power * (power - 1));
    sum += term;
  }
  return sum;
}

myr_vec2 myr_direction(float angle) {
  const double turn = 6.283185307179586;
  double x = (double)angle - turn * myr_floor(angle / (float)turn + 0.5F);
  return (myr_vec2){(float)series(x, 0), (float)series(x, 1)};
}

/* A power of two, times the Taylor series of what is left. */
static MYR_FORCE_INLINE float exponential(float x) {
  x = myr_clamp(x, -87, 87);
  int32_t twos = myr_floor(x * (float)(1 / LOG_2) + 0.5F);
  double r = x - twos * LOG_2, r2 = r * r;
  double sum = (1 + r) + r2 * (1.0 / 2 + r * (1.0 / 6)) +
               r2 * r2 * ((1.0 / 24 + r * (1.0 / 120)) + r2 * (1.0 / 720 + r * (1.0 / 5040)));
  uint32_t bits = (uint32_t)(twos + 127) << 23;
  float scale;
  memcpy(&scale, &bits, sizeof scale);
  return (float)(sum * scale);
}

float myr_exp(float x) {
  return exponential(x);
}

void myr_exp_each(float *x, size_t count) {
  for (size_t i = 0; i < count; i++)
    x[i] = exponential(x[i]);
}

/* The exponent, plus the series of 2 atanh((m - 1) / (m + 1)) for a mantissa m near 1. */
float myr_log(float x) {
  const uint32_t root_of_half = 0x3f3504f3;
  uint32_t bits;
  x = myr_clamp(x, FLT_MIN, FLT_MAX);
  memcpy(&bits, &x, sizeof bits);
  bits += 0x3f800000 - root_of_half;
  int32_t twos = (int32_t)(bits >> 23) - 127;
  bits = (bits & 0x7fffff) + root_of_half;
  memcpy(&x, &bits, sizeof x);
  double s = (x - 1.0) / (x + 1.0), s2 = s * s;
  return (float)(twos * LOG_2 +
                 2 * s * (1 + s2 * (1.0 / 3 + s2 * (1.0 / 5 + s2 * (1.0 / 7 + s2 * (1.0 / 9))))));
}

myr_time myr_time_from_seconds(double seconds) {
  double units = seconds * MYR_TIME_UNITS_PER_SECOND + 0.5;
  if (!(units >= 1))
    return 0;
  return units < 2147483647.0 ? (myr_time)units : 2147483647U;
}

float myr_time_to_seconds(myr_time time) {
  return myr_seconds(time);
}
