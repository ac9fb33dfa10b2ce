/* Motion to animate: limits on how a walker speeds up and turns, and everybody's heading and gait.
 */
#ifndef MYR_SYSTEMS_MOTION_MOTION_H
#define MYR_SYSTEMS_MOTION_MOTION_H

#include "systems/walk/walk.h"

enum { MYR_MOTION_CHUNK = 8192 };

typedef struct myr_motion {
  float *heading, *gait;
  /* These two are NULL unless the population has limits. */
  myr_vec2 *drive;     /* the wanted velocity as they left it, without any push */
  myr_vec2 *bearing;   /* the way of that as a unit vector, which turns even while it stands */
  uint32_t has_ticked; /* of an actor */
} myr_motion;

static inline myr_motion *myr_motion_of(const myr_population *p) {
  return p->system_states[MYR_SYSTEM_motion];
}

static inline bool myr_has_limits(const myr_population_def *def) {
  return def->acceleration > 0 || def->turn_rate > 0;
}

static inline bool myr_is_stopped(const myr_motion *m, uint32_t row) {
  return m->drive[row].x == 0 && m->drive[row].z == 0;
}

static inline myr_vec2 myr_facing_in(const myr_walkers *w, uint32_t row) {
  return (myr_vec2){w->facing_x[row], w->facing_z[row]};
}

/* The velocity that it wants by itself. */
static inline myr_vec2 myr_own_wish(const myr_walkers *w, uint32_t row) {
  return (myr_vec2){w->want_x[row] - w->shove_x[row], w->want_z[row] - w->shove_z[row]};
}

/* limits.c */
void myr_limit_wishes(myr_world *world);

/* animate.c */
/* Radians from +x towards +z, from -pi to pi. */
float myr_angle_of(myr_vec2 way);
void myr_head_as_facing(const myr_population *p, uint32_t row);
void myr_animate_members(myr_world *world);

#endif
