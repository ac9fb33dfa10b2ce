/* Response curves. */
#include "brain/utility.h"

/* A whole exponent keeps the sign of a negative base, as on paper. Any other uses its size. */
static MYR_FORCE_INLINE void raise_each(float *x, size_t count, float shift, float exponent) {
  enum { RUN = 64 };
  int32_t whole = myr_floor(exponent);
  if ((float)whole != exponent || whole < 0 || whole > 16) {
    for (size_t i = 0; i < count; i++)
      x[i] = exponent * myr_log(fabsf(x[i] - shift));
    myr_exp_each(x, count);
    return;
  }
  for (size_t first = 0; first < count; first += RUN) {
    float bases[RUN];
    size_t length = count - first < RUN ? count - first : RUN;
    for (size_t i = 0; i < length; i++) {
      bases[i] = x[first + i] - shift;
      x[first + i] = 1;
    }
    for (int32_t k = 0; k < whole; k++)
      for (size_t i = 0; i < length; i++)
        x[first + i] *= bases[i];
  }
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

static uint32_t shape_count(myr_curve_kind curve) {
  static const uint8_t counts[] = {
      [MYR_CURVE_LINEAR] = 3, [MYR_CURVE_POLYNOMIAL] = 4, [MYR_CURVE_LOGISTIC] = 2,
      [MYR_CURVE_LOGIT] = 2,  [MYR_CURVE_STEP] = 1,       [MYR_CURVE_PIECEWISE] = 0};
  return counts[curve];
}

/* The loops are plain, so that compilers turn them into vector code. */
static MYR_FORCE_INLINE void bend_each(const myr_thinker *thinker, const myr_consideration *c,
                                       float *x, size_t count) {
#define EACH_BECOMES(y)                                                                            \
  for (size_t i = 0; i < count; i++)                                                               \
  x[i] = (y)
  float shape[MYR_SHAPE_VALUES] = {0};
  for (uint32_t k = 0; k < shape_count(c->curve); k++)
    shape[k] = myr_operand(thinker, c->shape[k]);
  switch (c->curve) {
  case MYR_CURVE_LINEAR:
    EACH_BECOMES(shape[MYR_SLOPE] * (x[i] - shape[MYR_X_SHIFT]) + shape[MYR_Y_SHIFT]);
    break;
  case MYR_CURVE_POLYNOMIAL:
    raise_each(x, count, shape[MYR_X_SHIFT], shape[MYR_EXPONENT]);
    EACH_BECOMES(shape[MYR_SLOPE] * x[i] + shape[MYR_Y_SHIFT]);
    break;
  case MYR_CURVE_LOGISTIC:
    EACH_BECOMES(shape[MYR_STEEPNESS] * (shape[MYR_MIDPOINT] - x[i]));
    myr_exp_each(x, count);
    EACH_BECOMES(1 / (1 + x[i]));
    break;
  case MYR_CURVE_LOGIT:
    EACH_BECOMES(shape[MYR_MIDPOINT] +
                 myr_apply(MYR_OP_DIVIDE, myr_log(x[i]) - myr_log(1 - x[i]), shape[MYR_STEEPNESS]));
    break;
  case MYR_CURVE_STEP: EACH_BECOMES(myr_truth(x[i] >= shape[MYR_THRESHOLD])); break;
  default: EACH_BECOMES(piecewise(thinker, c, x[i])); break;
  }
  if (c->is_inverted)
    EACH_BECOMES(1 - myr_clamp(x[i], 0, 1));
  else
    EACH_BECOMES(myr_clamp(x[i], 0, 1));
#undef EACH_BECOMES
}

float myr_curve_at(const myr_thinker *thinker, const myr_consideration *consideration, float x) {
  bend_each(thinker, consideration, &x, 1);
  return x;
}

void myr_curve_at_each(const myr_thinker *thinker, const myr_consideration *consideration, float *x,
                       size_t count) {
  bend_each(thinker, consideration, x, count);
}

bool myr_curve_is_shared(const myr_thinker *thinker, const myr_consideration *consideration) {
  bool is_shared = true;
  for (uint32_t k = 0; k < shape_count(consideration->curve); k++)
    is_shared &= myr_is_shared(thinker->program, thinker->minds, consideration->shape[k]);
  for (uint32_t k = 0; k < consideration->point_count * 2; k++)
    is_shared &= myr_is_shared(thinker->program, thinker->minds, consideration->points[k]);
  return is_shared;
}
