/* Each member's heading and gait, from how it meant to move in this tick and how it did. */
#include "base/jobs.h"
#include "base/simd.h"
#include "systems/motion/motion.h"

#define FASTEST_TURN (3 * MYR_PI) /* radians a second */
#define STRIDE_RADII 5.0F         /* walked in one cycle of the gait, which is two steps */

/* The time constants with which a heading closes on its aim. */
#define FREE_SECONDS 0.1F
#define HELD_SECONDS 0.5F
/* Radians of error that a heading ignores. */
#define FREE_PLAY 1e-4F
#define HELD_PLAY 0.15F

/* Headway is the share of its wish that a member achieves. Its heading follows its travel above the
 * first of these, and its gait advances above the second. */
#define GOOD_HEADWAY 0.75F
#define LEAST_HEADWAY 0.05F

enum { ANIMATE_BLOCK = 256 };

typedef struct aims {
  float x[ANIMATE_BLOCK], z[ANIMATE_BLOCK];
  float held[ANIMATE_BLOCK]; /* 1 for one that wants to move and makes poor headway, or 0 */
} aims;

typedef struct animation {
  const myr_population *p;
  float most_turn, free_share, held_share; /* in this tick */
  float cycles;                            /* in this tick, at one radius a second */
} animation;

#define SIMD_KERNEL_FILE "systems/motion/animate_kernel.h"
#include "base/simd_each.h"

float myr_angle_of(myr_vec2 way) {
  return angle_of_scalar(way.x, way.z);
}

void myr_head_as_facing(const myr_population *p, uint32_t row) {
  myr_vec2 facing = myr_facing_in(myr_walkers_of(p), row);
  myr_motion_of(p)->heading[row] = myr_angle_of(facing);
}

/* One on a link or in a door wants nothing, and walks all the same. */
static void walk_crossers(const animation *a) {
  const myr_population *p = a->p;
  const myr_walkers *w = myr_walkers_of(p);
  float *gait = myr_motion_of(p)->gait;
  for (uint32_t row = 0; w->crossings && row < myr_live(p); row++)
    if (myr_is_crossing(w, row))
      gait[row] = advance_phase_scalar(gait[row], myr_length(p->vx[row], p->vz[row]) * a->cycles /
                                                      p->radius[row]);
}

static void animate_population(const myr_population *p) {
  const myr_world *world = p->world;
  float dt = myr_seconds(world->dt);
  float rate = p->def.turn_rate > 0 ? myr_min(p->def.turn_rate, FASTEST_TURN) : FASTEST_TURN;
  animation a = {p, rate * dt, 1 - myr_exp(-dt / FREE_SECONDS), 1 - myr_exp(-dt / HELD_SECONDS),
                 dt / STRIDE_RADII};
  myr_parallel_for(&world->def.jobs, myr_live(p), MYR_MOTION_CHUNK,
                   p->def.flies ? SIMD_CHOOSE(world->def.simd, head_flyers)
                                : SIMD_CHOOSE(world->def.simd, animate_walkers),
                   &a);
  walk_crossers(&a);
}

void myr_animate_members(myr_world *world) {
  for (uint32_t i = 0; i < world->population_count; i++)
    if (!world->populations[i]->state.paused)
      animate_population(world->populations[i]);
}
