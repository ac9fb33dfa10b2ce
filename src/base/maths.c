#include "base/maths.h"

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

myr_time myr_time_from_seconds(double seconds) {
  double units = seconds * MYR_TIME_UNITS_PER_SECOND + 0.5;
  if (!(units >= 1))
    return 0;
  return units < 2147483647.0 ? (myr_time)units : 2147483647U;
}

float myr_time_to_seconds(myr_time time) {
  return myr_seconds(time);
}
