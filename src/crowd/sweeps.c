/* A body whose step is longer than the contacts look ahead is swept against all in its way. */
#include "crowd/nearby.h"

#define DEEPEST 0.87F /* as a share of the two radii */

typedef struct flight {
  myr_body body;
  myr_vec2 step;
  float dt, share; /* of the step that it may take */
} flight;

static myr_vec2 step_of(const myr_body *body, float dt) {
  const myr_bodies *b = body->group;
  if (b->frozen)
    return (myr_vec2){0, 0};
  return myr_scale2(b->touches[body->row] & MYR_VELOCITY_SET
                        ? (myr_vec2){b->vx[body->row], b->vz[body->row]}
                        : myr_wish_of(body),
                    dt);
}

/* In a crush it must be able to squeeze along, a little at a time. */
static float nearest_allowed(const flight *f, const myr_body *other, myr_vec2 apart) {
  float both = f->body.radius + other->radius, distance = myr_length2(apart);
  float squeezed = myr_max(distance - f->body.radius * 0.1F, both * DEEPEST);
  return myr_min(myr_min(both * MYR_CLOSEST_APPROACH, distance), squeezed);
}

/* Either may be stopped short, so it must miss the other at its start, on its way and at its end.
 */
static bool shorten_step(void *context, const myr_body *other) {
  flight *f = context;
  myr_vec2 start = myr_sub2(other->at, f->body.at), step = step_of(other, f->dt),
           end = myr_along2(start, step, 1);
  float nearest = nearest_allowed(f, other, start);
  f->share = myr_min(myr_min(f->share, myr_share_until(start, f->step, nearest)),
                     myr_min(myr_share_until(start, myr_sub2(f->step, step), nearest),
                             myr_share_until(end, f->step, nearest_allowed(f, other, end))));
  return true;
}

/* A faster body that comes from further off sweeps against this one. */
static void sweep_body(const myr_crowd_pass *pass, flight f) {
  const myr_bodies *b = f.body.group;
  uint32_t row = f.body.row;
  myr_ground ground = myr_ground_at(pass->ground, myr_height_of(&f.body));
  bool slides = myr_ground_slide(&ground, f.body.at, &f.step, f.body.radius);
  myr_vec3 middle = myr_raised(myr_along2(f.body.at, f.step, 0.5F), myr_height_of(&f.body));
  myr_visit_bodies(
      pass, &f.body, middle,
      myr_length2(f.step) / 2 + f.body.radius +
          myr_min(pass->fastest * pass->dt, myr_max(myr_length2(f.step), pass->closing)),
      shorten_step, &f);
  if (f.share >= 1)
    return;
  b->vx[row] = f.step.x * f.share / pass->dt;
  b->vz[row] = f.step.z * f.share / pass->dt;
  b->touches[row] |= MYR_VELOCITY_SET | (slides ? MYR_TOUCHES_WALL : 0);
}

void myr_sweep_fast_bodies(const myr_crowd_pass *pass) {
  float limit = pass->closing / 2 / pass->dt;
  if (pass->fastest * pass->dt * 2 <= pass->closing)
    return;
  for (uint32_t group = 0; group < pass->group_count; group++) {
    const myr_bodies *b = myr_group_at(pass, group);
    for (uint32_t row = 0; !b->frozen && !b->ghosts && row < b->count; row++) {
      /* Its wish counts and not its step, since a wall can turn even a short one into a neighbour.
       */
      if (b->want_x[row] * b->want_x[row] + b->want_z[row] * b->want_z[row] <= limit * limit)
        continue;
      myr_body body = myr_body_in(pass, group, row);
      sweep_body(pass, (flight){body, step_of(&body, pass->dt), pass->dt, 1});
    }
  }
}
