/* Deciding whose turn it is, over a column of due times that the caller owns. */
#ifndef MYRIAD_SCHEDULE_H
#define MYRIAD_SCHEDULE_H

#include "myriad/base.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Start it as zeros, and keep it between ticks. */
typedef struct myr_admission {
  uint32_t cursor;  /* the next row to look at */
  uint32_t scanned; /* rows looked at in this tick */
  myr_time now, dt;
  myr_time worst_lateness; /* in this tick: how long after its first chance a row was admitted */
} myr_admission;

/* Starts a tick of `dt` seconds that ends at `now`. A tick whose dt is zero, negative or not
 * finite admits nobody. */
MYR_API void myr_admission_begin(myr_admission *admission, myr_time now, double dt);

/* Writes up to `limit` rows whose time has come, going round from where the last call stopped, so
 * that nobody starves. Returns how many. All the calls of one tick together look at each row at
 * most once. Setting an admitted row's next due time is the caller's job. */
MYR_API uint32_t myr_admission_take(myr_admission *admission, const myr_time *due, uint32_t count,
                                    uint32_t limit, uint32_t *rows);

/* `interval` changed by up to 20% either way, spread evenly over the values of `random`. */
MYR_API myr_time myr_time_jitter(myr_time interval, uint32_t random);

/* How much detail a member needs, by its distance from the nearest focus. */
typedef enum myr_tier { MYR_TIER_NEAR, MYR_TIER_MID, MYR_TIER_FAR } myr_tier;

/* Metres. A member comes in at a limit, and goes out only `hysteresis` beyond it. */
typedef struct myr_tier_limits {
  float near_end, mid_end, hysteresis;
} myr_tier_limits;

/* Brings a column of myr_tiers up to date. With no foci, everybody is near. `y` may be NULL. */
MYR_API void myr_tiers_update(myr_tier_limits limits, const myr_vec3 *foci, uint32_t focus_count,
                              const float *x, const float *y, const float *z, uint32_t count,
                              uint8_t *tiers);

#ifdef __cplusplus
}
#endif
#endif
