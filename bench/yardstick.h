/* Y, the unit of the movement targets: what one agent costs in the plainest fast flocking loop. */
#ifndef MYRIAD_BENCH_YARDSTICK_H
#define MYRIAD_BENCH_YARDSTICK_H

#include "bench/bench.h"

/* The workload: agents spread evenly over a square that wraps round, with 12 others within 1 m. */
enum { FLOCK_SIZE = 100000, FLOCK_STEPS = 30 };
#define FLOCK_SIDE 161.8F /* metres */
#define FLOCK_SPEED 2.0F
#define FLOCK_DT (1.0F / 60)

/* Fills x, z, vx and vz. */
void scatter_flock(float *const columns[4]);

/* Lowers `*y` to the seconds an agent of the quickest of FLOCK_STEPS steps, if that is less. */
void measure_yardstick(double *y);

/* Runs a tick, with whatever the game does between two. False if that failed. */
typedef bool bench_step(myr_world *world, void *context);

/* Seconds of CPU time a member a tick, and Y: the best of the rounds, and their mean. */
typedef struct tick_times {
  double best, mean, y, mean_y;
  bool is_whole; /* no step failed */
} tick_times;

/* Five rounds of 256 ticks, by turns with Y. */
tick_times time_beside_y(myr_world *world, uint32_t members, bench_step *step, void *context);

/* Reports a time an agent, and that against at most `target` Y. */
void report_in_y(bench_run *run, const char *name, double seconds, double y, double target);

#endif
