/* How deeply the bodies of a crowd overlap, measured in the same way for Myriad and for its peers.
 */
#ifndef MYRIAD_BENCH_OVERLAPS_H
#define MYRIAD_BENCH_OVERLAPS_H

#include "bench/bench.h"
#include "bench/peers/watch.h"

typedef struct overlaps {
  crowd_watch watch;
  int count;
  float radius, dt;
  double deepest, total; /* in radii; the total is of each body's deepest, at each look */
  int looks;
} overlaps;

/* It looks at every fifth step after the first second, in which those who start in one another
 * come apart. */
overlaps watch_overlaps(myr_vec3 *places, int count, float radius, float dt);
void report_overlaps(bench_run *run, const char *title, const overlaps *seen);

#endif
