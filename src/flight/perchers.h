/* The columns of a population that takes perches, and of one that also flies. Its tasks leave
 * orders here, and the world carries them out in order of row. All are plain data, with no padding.
 */
#ifndef MYR_FLIGHT_PERCHERS_H
#define MYR_FLIGHT_PERCHERS_H

#include "flight/approach.h"
#include "flight/corridor.h"
#include "myriad/members.h"

/* Bits of myr_percher.orders, as they are carried out. */
enum {
  MYR_ORDER_TRY_NEXT = 1,
  MYR_ORDER_STOP = 2,
  MYR_ORDER_LEAVE = 4,
  MYR_ORDER_SEEK = 8,
  MYR_ORDER_DECIDE = 16
};

/* Bits of myr_percher.flags. */
enum {
  MYR_WAS_STEERED = 1,    /* in this tick */
  MYR_WAS_BLOCKED = 2,    /* on the way to an earlier candidate */
  MYR_WAS_CLEAR = 4,      /* all along its approach */
  MYR_TOUCHED_DOWN = 8,   /* in this tick */
  MYR_WAS_HELD = 16,      /* likewise, for want of a sweep */
  MYR_IS_STILL = 32,      /* at rest, on a perch that has not been changed since */
  MYR_STILL_AND_NEAR = 64 /* and was in the near tier then */
};

typedef enum myr_sweep_need { MYR_NO_SWEEP, MYR_SWEEP_WANTED, MYR_SWEEP_ASKED } myr_sweep_need;

typedef struct myr_percher {
  myr_time since; /* it began to search */
  float strayed;  /* metres that its curve has been bent since it was last swept afresh */
  uint8_t orders, flags;
  uint8_t failure; /* myr_perch_failure */
  uint8_t cleared; /* stretches of its approach */
} myr_percher;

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

typedef struct myr_perchers {
  const myr_perches *perches; /* may be NULL */
  /* NULL unless it takes perches: */
  uint8_t *phases;
  uint32_t *held;
  myr_percher *own;
  myr_perch_wish *wishes;
  myr_perch_search *searches;
  /* NULL unless it flies: */
  float *vy;
  myr_vec3 *velocities; /* as steered: its corridor may allow it less */
  myr_corridor *corridors;
  myr_pose *poses;
  myr_leg *legs;
  myr_approach *approaches;
  uint8_t *sweep_needs;
  myr_open_sweep *open_sweeps;
  myr_alarm *alarms;
} myr_perchers;

static inline bool myr_can_fly(const myr_perchers *all) {
  return all->vy != NULL;
}

static inline bool myr_is_seeking(uint32_t phase) {
  return phase >= MYR_PERCH_SEARCHING && phase <= MYR_PERCH_LANDING;
}

static inline float myr_alarm_level(const myr_alarm *alarm) {
  const float seconds_to_fade = 4;
  return myr_max(alarm->strength - alarm->age / seconds_to_fade, 0);
}

static inline myr_alarm myr_fresh_alarm(myr_vec3 source, float strength) {
  return (myr_alarm){source, strength, 0, true};
}

#endif
