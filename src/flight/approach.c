/* The curve to a perch. */
#include "flight/approach.h"

#include "base/dither.h"
#include "base/error.h"
#include "base/jobs.h"

#define TOUCHDOWN_SPEED 0.2F
#define SPEEDING_UP 6.0F  /* m/s a second */
#define GLIDE_SLOPE 0.15F /* at which it meets the surface */
#define FLARE_RADII 12.0F /* from the end, over which it rears up to brake */

/* The parameter where each stretch starts. The last are short, so that they fit beside a support.
 */
static const float knots[MYR_APPROACH_STRETCHES + 1] = {0,     0.16F, 0.33F, 0.5F, 0.66F,
                                                        0.79F, 0.89F, 0.96F, 1};

const myr_field myr_approach_fields[] = {
    MYR_PLACE(myr_approach, from),  MYR_PLACE(myr_approach, start_tangent),
    MYR_PLACE(myr_approach, to),    MYR_PLACE(myr_approach, end_tangent),
    MYR_PLACE(myr_approach, ends),  MYR_FLOATS(myr_approach, radius, 0, 1000),
    MYR_PLACE(myr_approach, flown), MYR_FLOATS(myr_approach, speed, 0, MYR_MAX_PLACE),
    MYR_PLACE(myr_approach, drift), {0}};

/* The curve from its start, without drift: a t + b t^2 + c t^3. */
typedef struct cubic {
  myr_vec3 a, b, c;
} cubic;

static cubic cubic_of(const myr_approach *approach) {
  myr_vec3 chord = myr_sub3(approach->to, approach->from), start = approach->start_tangent,
           both = myr_add3(start, approach->end_tangent);
  return (cubic){start, myr_sub3(myr_scale3(chord, 3), myr_add3(start, both)),
                 myr_along3(both, chord, -2)};
}

static myr_vec3 point_at(const myr_approach *approach, const cubic *k, float t) {
  myr_vec3 rate = myr_along3(k->a, myr_along3(k->b, k->c, t), t);
  return t < 1 ? myr_along3(approach->from, myr_add3(rate, approach->drift), t)
               : myr_add3(approach->to, approach->drift);
}

static myr_vec3 slope_at(const cubic *k, float t) {
  return myr_along3(k->a, myr_along3(myr_scale3(k->b, 2), k->c, 3 * t), t);
}

static float pace_at(const cubic *k, float t) {
  return myr_length3(slope_at(k, t));
}

/* By Simpson's rule. */
static float length_between(const cubic *k, float from, float to) {
  return (pace_at(k, from) + 4 * pace_at(k, (from + to) / 2) + pace_at(k, to)) * (to - from) / 6;
}

/* By two steps of Newton's method. */
static float parameter_at(const myr_approach *approach, const cubic *k, float metres) {
  if (metres >= approach->ends[MYR_APPROACH_STRETCHES - 1])
    return 1;
  uint32_t stretch = myr_stretch_at(approach, metres);
  float start = stretch ? approach->ends[stretch - 1] : 0, low = knots[stretch],
        high = knots[stretch + 1];
  float t =
      low + (high - low) * myr_clamp((metres - start) / (approach->ends[stretch] - start), 0, 1);
  for (uint32_t step = 0; step < 2; step++)
    t = myr_clamp(t - (start + length_between(k, low, t) - metres) / myr_max(pace_at(k, t), 1e-6F),
                  low, high);
  return t;
}

/* It comes in partly the way that the perch faces, but never so far round that it must loop. */
myr_approach myr_plan_approach(myr_vec3 position, myr_vec3 velocity, float radius,
                               const myr_perch *perch, myr_vec3 facing) {
  myr_vec3 to = myr_stance_on(perch, radius), chord = myr_sub3(to, position);
  myr_vec3 level = myr_unit3((myr_vec3){chord.x, 0, chord.z}, facing);
  myr_vec3 last = myr_with_length3(myr_along3(level, facing, 0.6F), 1);
  last = myr_along3(myr_across3(last, perch->normal), perch->normal, -GLIDE_SLOPE);
  float span = myr_length3(chord);
  myr_approach approach = {position,
                           myr_scale3(myr_unit3(velocity, myr_with_length3(chord, 1)), span * 0.8F),
                           to,
                           myr_with_length3(last, span * 0.9F),
                           .radius = radius,
                           .speed = myr_length3(velocity)};
  cubic k = cubic_of(&approach);
  for (uint32_t i = 0; i < MYR_APPROACH_STRETCHES; i++)
    approach.ends[i] = (i ? approach.ends[i - 1] : 0) + length_between(&k, knots[i], knots[i + 1]);
  return approach;
}

myr_box myr_bounds_of_approach(const myr_approach *a) {
  myr_box first = myr_box_round(a->from, myr_along3(a->from, a->start_tangent, 1.0F / 3), 0),
          last = myr_box_round(a->to, myr_along3(a->to, a->end_tangent, -1.0F / 3), 0),
          all = myr_box_union(first, last);
  return myr_box_round(all.low, all.high, a->radius + myr_length3(a->drift));
}

/* The speed is the one that it may have at the end of the step, so that the last step is slow too.
 */
bool myr_fly_approach(myr_approach *approach, float top_speed, float dt, float dither,
                      myr_vec3 *position, myr_attitude *attitude) {
  float left = myr_metres_left(approach), lost = MYR_BRAKING * dt;
  float braked =
      sqrtf(lost * lost + TOUCHDOWN_SPEED * TOUCHDOWN_SPEED + 2 * MYR_BRAKING * left) - lost;
  float cruising = myr_clamp(top_speed, approach->speed - lost, approach->speed + SPEEDING_UP * dt);
  float speed = approach->speed = myr_max(myr_min(cruising, braked), 0);
  bool touches = speed * dt >= left;
  approach->flown = touches ? approach->ends[MYR_APPROACH_STRETCHES - 1]
                            : myr_advance(approach->flown, speed * dt, dither);
  cubic k = cubic_of(approach);
  float t = parameter_at(approach, &k, approach->flown);
  *position = point_at(approach, &k, t);

  myr_vec3 slope = slope_at(&k, t), way = myr_unit3(slope, (myr_vec3){1, 0, 0});
  myr_vec3 bend = myr_across3(myr_along3(myr_scale3(k.b, 2), k.c, 6 * t), way);
  float flare = myr_max(1 - left / myr_max(approach->radius * FLARE_RADII, 1e-6F), 0);
  myr_vec3 reared = {way.x, 0.8F * myr_length(way.x, way.z), way.z};
  *attitude = myr_bank(myr_unit3(myr_mix3(way, reared, flare), way),
                       myr_scale3(bend, speed * speed / myr_max(myr_dot3(slope, slope), 1e-6F)));
  return touches;
}

myr_vec3 myr_approach_velocity(const myr_approach *approach) {
  cubic k = cubic_of(approach);
  return myr_with_length3(slope_at(&k, parameter_at(approach, &k, approach->flown)),
                          approach->speed);
}

/* A cubic strays from its chord by at most three quarters as far as its Bezier points do. */
myr_sweep myr_approach_sweep(const myr_approach *approach, uint32_t stretch) {
  uint64_t mode = myr_float_mode_enter();
  stretch = myr_min_u32(stretch, MYR_APPROACH_STRETCHES - 1);
  cubic k = cubic_of(approach);
  float low = knots[stretch], high = knots[stretch + 1], third = (high - low) / 3;
  myr_sweep sweep = {point_at(approach, &k, low), point_at(approach, &k, high), 0};
  const myr_vec3 inner[] = {
      myr_along3(sweep.from, myr_add3(slope_at(&k, low), approach->drift), third),
      myr_along3(sweep.to, myr_add3(slope_at(&k, high), approach->drift), -third)};
  for (uint32_t i = 0; i < 2; i++)
    sweep.radius = myr_max(
        sweep.radius, myr_distance3(inner[i], myr_nearest_on_line(inner[i], sweep.from, sweep.to)));
  sweep.radius = sweep.radius * 0.75F + approach->radius;
  myr_float_mode_leave(mode);
  return sweep;
}

myr_vec3 myr_approach_point(const myr_approach *approach, float metres) {
  uint64_t mode = myr_float_mode_enter();
  cubic k = cubic_of(approach);
  myr_vec3 point = point_at(approach, &k, parameter_at(approach, &k, myr_max(metres, 0)));
  myr_float_mode_leave(mode);
  return point;
}

myr_vec3 myr_perch_stance(const myr_perch *perch, float radius) {
  uint64_t mode = myr_float_mode_enter();
  myr_vec3 stance = myr_stance_on(
      &(myr_perch){.position = perch->position, .normal = myr_with_length3(perch->normal, 1)},
      radius);
  myr_float_mode_leave(mode);
  return stance;
}

myr_status myr_approach_plan(myr_approach *approach, myr_vec3 position, myr_vec3 velocity,
                             float radius, const myr_perch *perch, myr_error *error) {
  if (!myr_is_position(position) || !myr_is_position(velocity))
    return myr_fail(error, MYR_INVALID, "an approach's position and velocity must be finite");
  MYR_TRY(myr_check_range(radius, 0, 1000, "an approach's radius", error));
  MYR_TRY(myr_check_perch(perch, error));
  uint64_t mode = myr_float_mode_enter();
  myr_vec2 facing = myr_direction(perch->facing);
  myr_perch unit = {.position = perch->position, .normal = myr_with_length3(perch->normal, 1)};
  *approach =
      myr_plan_approach(position, velocity, radius, &unit, (myr_vec3){facing.x, 0, facing.z});
  myr_float_mode_leave(mode);
  return MYR_OK;
}

bool myr_approach_fly(myr_approach *approach, float top_speed, float dt, myr_vec3 *position,
                      myr_attitude *attitude) {
  const float onwards = 0.499F; /* with no tick to go by, it rounds so that it cannot stall */
  uint64_t mode = myr_float_mode_enter();
  bool touches =
      myr_fly_approach(approach, myr_clamp(top_speed, 0, MYR_MAX_COORDINATE),
                       isfinite(dt) ? myr_clamp(dt, 0, 10) : 0, onwards, position, attitude);
  myr_float_mode_leave(mode);
  return touches;
}
