/* Two-bone inverse kinematics, by the law of cosines. */
#include "base/jobs.h"
#include "flight/approach.h"

/* In radii of the body: */
#define HIP_DROP 0.5F
#define HIP_WIDTH 0.3F /* from the middle */
#define BONE 0.65F

static MYR_FORCE_INLINE myr_leg solve(myr_vec3 hip, myr_vec3 target, myr_vec3 pole, float thigh,
                                      float shin) {
  myr_vec3 offset = myr_sub3(target, hip), way = myr_unit3(offset, (myr_vec3){0, -1, 0});
  float reach = myr_clamp(myr_length3(offset), fabsf(thigh - shin), thigh + shin);
  float along = reach > 1e-9F ? (reach + (thigh - shin) * (thigh + shin) / reach) / 2 : 0;
  float out = sqrtf(myr_max((thigh - along) * (thigh + along), 0));
  myr_vec3 bend = myr_across3(myr_with_length3(pole, 1), way);
  bend = myr_dot3(bend, bend) > 1e-6F ? myr_with_length3(bend, 1) : myr_any_across3(way);
  return (myr_leg){hip, myr_along3(myr_along3(hip, way, along), bend, out),
                   myr_along3(hip, way, reach)};
}

myr_leg myr_leg_solve(myr_vec3 hip, myr_vec3 target, myr_vec3 pole, float thigh, float shin) {
  uint64_t mode = myr_float_mode_enter();
  myr_leg leg = solve(
      hip, myr_is_position(target) ? target : hip, myr_is_position(pole) ? pole : (myr_vec3){0},
      myr_clamp(thigh, 0, MYR_MAX_COORDINATE), myr_clamp(shin, 0, MYR_MAX_COORDINATE));
  myr_float_mode_leave(mode);
  return leg;
}

/* The joint that shows on a bird is its heel, which points backwards. */
void myr_pose_legs(myr_vec3 position, float radius, myr_attitude attitude, const myr_perch *perch,
                   myr_leg legs[2]) {
  myr_vec3 right = myr_cross3(attitude.forward, attitude.up);
  myr_vec3 pelvis = myr_along3(position, attitude.up, -HIP_DROP * radius);
  for (uint32_t i = 0; i < 2; i++) {
    float side = (i ? HIP_WIDTH : -HIP_WIDTH) * radius;
    legs[i] = solve(myr_along3(pelvis, right, side),
                    myr_along3(perch->position, myr_across3(right, perch->normal), side),
                    myr_scale3(attitude.forward, -1), BONE * radius, BONE * radius);
  }
}
