/* Free flight among obstacles, on a few sweeps a second. A flyer sweeps a sphere wider than itself,
 * and never leaves the capsule that this proves clear. So a short budget can hold it up, but cannot
 * let it through anything. Where a wide sphere does not fit, it tries a narrower. */
#ifndef MYR_FLIGHT_CORRIDOR_H
#define MYR_FLIGHT_CORRIDOR_H

#include "base/vec3.h"
#include "myriad/obstacles.h"

enum { MYR_NARROWEST = 2 };

/* Plain data, with no padding. */
typedef struct myr_corridor {
  myr_vec3 from, to;
  float slack; /* how far the flyer's middle may be from that line */
  float age;   /* seconds */
  /* The plane of the latest contact, which it turns away from; the normal is zero for none. */
  myr_vec3 wall_normal;
  float wall_offset;
  uint32_t narrowness; /* of the next sweep */
} myr_corridor;

/* One in which it cannot move. */
static inline myr_corridor myr_no_corridor(myr_vec3 position, uint32_t narrowness) {
  return (myr_corridor){position, position, .narrowness = narrowness};
}

static inline bool myr_is_in_corridor(const myr_corridor *c, myr_vec3 point) {
  return myr_distance3_squared(point, myr_nearest_on_line(point, c->from, c->to)) <=
         c->slack * c->slack;
}

static inline myr_vec3 myr_keep_in_corridor(const myr_corridor *c, myr_vec3 point) {
  myr_vec3 middle = myr_nearest_on_line(point, c->from, c->to);
  return myr_along3(middle, myr_capped3(myr_sub3(point, middle), c->slack), 1);
}

myr_sweep myr_corridor_sweep(const myr_corridor *c, myr_vec3 position, myr_vec3 velocity,
                             float radius, float top_speed);

/* Takes the answer to that, for a flyer that is now at `position`. False if it must ask again. */
bool myr_corridor_accept(myr_corridor *c, myr_sweep sweep, myr_sweep_hit hit, myr_vec3 position,
                         float radius, myr_vec3 *velocity);

/* Bends a velocity until it leaves a plane at `least` m/s or more; that is negative where it may
 * still close on it. */
myr_vec3 myr_turn_from_plane(myr_vec3 velocity, myr_vec3 normal, float least, float dt);

#endif
