/* How a benchmark follows a peer's crowd. */
#ifndef MYRIAD_BENCH_WATCH_H
#define MYRIAD_BENCH_WATCH_H

#include "myriad/base.h"

/* After each step, and off the clock, `places` is filled in and `look` is called. */
typedef struct crowd_watch {
  myr_vec3 *places;
  void (*look)(struct crowd_watch *watch, int step);
} crowd_watch;

#endif
