/* Response curves. */
#include "brain/utility.h"

/* A whole exponent keeps the sign of a negative base, as on paper. Any other uses its size. */
static float power(float base, float exponent) {
  int32_t whole = myr_floor(exponent);
  if ((float)whole != exponent || whole < 0 || whole > 16)
    return myr_exp(exponent * myr_log(fabsf(base)));
  float product = 1;
  while (whole--)
    product *= base;
  return product;
}

static float piecewise(const myr_thinker *thinker, const myr_consideration *c, float x) {
  float x0 = 0, y0 = 0;
  for (size_t i = 0; i < c->point_count; i++) {
    float x1 = myr_operand(thinker, c->points[i * 2]);
    float y1 = myr_operand(thinker, c->points[i * 2 + 1]);
    if (x < x1)
      return i ? y0 + (y1 - y0) * ((x - x0) / (x1 - x0)) : y1;
    x0 = x1;
    y0 = y1;
  }
  return y0;
}

float myr_curve_at(const myr_thinker *thinker, const myr_consideration *consideration, float x) {
#define SHAPE(index) myr_operand(thinker, consideration->shape[index])
  float y;
  switch (consideration->curve) {
  case MYR_CURVE_LINEAR:
    y = SHAPE(MYR_SLOPE) * (x - SHAPE(MYR_X_SHIFT)) + SHAPE(MYR_Y_SHIFT);
    break;
  case MYR_CURVE_POLYNOMIAL:
    y = SHAPE(MYR_SLOPE) * power(x - SHAPE(MYR_X_SHIFT), SHAPE(MYR_EXPONENT)) + SHAPE(MYR_Y_SHIFT);
    break;
  case MYR_CURVE_LOGISTIC:
    y = 1 / (1 + myr_exp(SHAPE(MYR_STEEPNESS) * (SHAPE(MYR_MIDPOINT) - x)));
    break;
  case MYR_CURVE_LOGIT:
    y = SHAPE(MYR_MIDPOINT) +
        myr_apply(MYR_OP_DIVIDE, myr_log(x) - myr_log(1 - x), SHAPE(MYR_STEEPNESS));
    break;
  case MYR_CURVE_STEP: y = myr_truth(x >= SHAPE(MYR_THRESHOLD)); break;
  default: y = piecewise(thinker, consideration, x); break;
  }
#undef SHAPE
  y = myr_clamp(y, 0, 1);
  return consideration->is_inverted ? 1 - y : y;
}
