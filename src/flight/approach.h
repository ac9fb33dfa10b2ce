/* Those of perch.h, for callers that have checked their input and set the floating-point mode. */
#ifndef MYR_FLIGHT_APPROACH_H
#define MYR_FLIGHT_APPROACH_H

#include "lease/perches.h"

/* m/s a second: */
#define MYR_BRAKING 6.0F
#define MYR_GRAVITY 9.81F

myr_approach myr_plan_approach(myr_vec3 position, myr_vec3 velocity, float radius,
                               const myr_perch *perch, myr_vec3 facing);
bool myr_fly_approach(myr_approach *approach, float top_speed, float dt, float dither,
                      myr_vec3 *position, myr_attitude *attitude);
/* Along the curve, at its present speed. */
myr_vec3 myr_approach_velocity(const myr_approach *approach);
myr_box myr_bounds_of_approach(const myr_approach *approach);
extern const myr_field myr_approach_fields[];

static inline float myr_metres_left(const myr_approach *approach) {
  return myr_max(approach->ends[MYR_APPROACH_STRETCHES - 1] - approach->flown, 0);
}

/* The one that it is on. */
static inline uint32_t myr_stretch_at(const myr_approach *approach, float metres) {
  uint32_t stretch = 0;
  while (stretch < MYR_APPROACH_STRETCHES - 1 && metres > approach->ends[stretch])
    stretch++;
  return stretch;
}

/* Wings lift along `up`, so that leans until it carries both the weight and the turn. */
static inline myr_attitude myr_bank(myr_vec3 forward, myr_vec3 acceleration) {

  myr_vec3 up = myr_across3((myr_vec3){acceleration.x, MYR_GRAVITY, acceleration.z}, forward);
  float squared = myr_dot3(up, up);
  return (myr_attitude){forward, squared > 1e-4F ? myr_scale3(up, 1 / sqrtf(squared))
                                                 : myr_any_across3(forward)};
}

/* legs.c. The left leg and the right, of a body that stands on a perch or reaches for it. */
void myr_pose_legs(myr_vec3 position, float radius, myr_attitude attitude, const myr_perch *perch,
                   myr_leg legs[2]);

#endif
