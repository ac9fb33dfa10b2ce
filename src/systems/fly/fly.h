/* Flying: moving in three dimensions among obstacles, landing on perches, and alarm in a flock. */
#ifndef MYR_SYSTEMS_FLY_FLY_H
#define MYR_SYSTEMS_FLY_FLY_H

#include "flight/approach.h"
#include "flight/corridor.h"
#include "systems/obstacle/obstacle.h"
#include "systems/perch/perch.h"
#include "systems/steer/steer.h"

typedef enum myr_sweep_need { MYR_NO_SWEEP, MYR_SWEEP_WANTED, MYR_SWEEP_ASKED } myr_sweep_need;

typedef struct myr_open_sweep {
  myr_sweep sweep;
  uint32_t ticket;
  myr_time time;
} myr_open_sweep;

typedef struct myr_alarm {
  myr_vec3 source;
  float strength; /* when it was startled; 0 once that is forgotten */
  float age;      /* seconds */
  uint32_t is_calling;
} myr_alarm;

typedef struct myr_flyers {
  /* The same as in its myr_perchers: */
  const myr_perches *perches;
  uint8_t *phases;
  uint32_t *held;
  myr_percher *own;

  float *vy;
  myr_vec3 *velocities; /* as steered: its corridor may allow it less */
  myr_corridor *corridors;
  myr_pose *poses;
  myr_leg *legs;
  myr_approach *approaches;
  uint8_t *sweep_needs;
  myr_open_sweep *open_sweeps;
  myr_alarm *alarms;

  /* Within a tick: */
  uint32_t *callers; /* room to sort those who raise the alarm */
  uint32_t *earshot; /* and to mark the cells near them */
} myr_flyers;

/* NULL unless it flies. */
static inline myr_flyers *myr_flyers_of(const myr_population *p) {
  return p->system_states[MYR_SYSTEM_fly];
}

static inline bool myr_has_open_sky(const myr_world *world) {
  return !myr_obstacles_of(world) && !world->def.request_sweeps &&
         !myr_ground_has_floors(world->ground);
}

/* Against the obstacles, which must have been indexed, and the level. */
static inline myr_sweep_hit myr_sweep_world(const myr_world *world, myr_sweep sweep) {
  myr_sweep_hit hit = myr_obstacles_of(world)
                          ? myr_sweep_obstacles(myr_obstacles_of(world), sweep)
                          : (myr_sweep_hit){.fraction = 1, .obstacle = MYR_NONE};
  return myr_ground_sweep(world->ground, sweep, hit);
}

static inline float myr_alarm_level(const myr_alarm *alarm) {
  const float seconds_to_fade = 4;
  return myr_max(alarm->strength - alarm->age / seconds_to_fade, 0);
}

/* landing.c */
extern const myr_perch_flight myr_flight_to_perches;
/* It knocks one off its perch or its curve. */
void myr_push_flyer(myr_population *p, uint32_t row, myr_vec3 velocity);

/* steering.c */
extern const myr_steered_body myr_steered_flyer;

/* sweeping.c */
void myr_serve_sweeps(myr_world *world);
/* It stays where it is until it has swept the way ahead. */
void myr_void_corridor(const myr_population *p, uint32_t row, uint32_t narrowness);
/* Those whose way leads through a new obstacle sweep it again. */
void myr_void_blocked_sweeps(myr_population *p);
void myr_void_all_sweeps(myr_population *p);

/* flying.c */
void myr_start_flyer(myr_population *p, uint32_t row, const myr_placement *placement);
void myr_fly(myr_population *p);

/* patching.c */
void myr_patch_flyers(myr_population *p, const myr_population *next, myr_patch *patch);
void myr_heed_patched_solids(myr_world *world, myr_patch *patch);

/* alarm.c */
extern const myr_builtin_task myr_raise_alarm_task;
extern const myr_builtin_fact myr_alarm_facts[];
/* Before the members are admitted to decide. */
void myr_spread_alarm(myr_population *p);
void myr_startle_by_noise(void *population, uint32_t row, const myr_heard *heard);

#endif
