/* The parts of the benchmark of members who work together. */
#ifndef MYRIAD_BENCH_TOGETHER_H
#define MYRIAD_BENCH_TOGETHER_H

#include "bench/yardstick.h"

/* Reports the time of a member's tick against Y, in rows that start with `title`. */
void time_together(bench_run *run, const char *title, myr_world *world, uint32_t members,
                   bench_step *step, void *context);

void run_groups(bench_run *run);
void run_places(bench_run *run);

#endif
