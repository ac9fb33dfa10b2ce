/* DetourCrowd, as a peer. It is C++, so it is built as a module of its own, if it is installed. */
#ifndef MYRIAD_BENCH_DETOUR_PEER_H
#define MYRIAD_BENCH_DETOUR_PEER_H

#include "watch.h"

enum { CROSSING_SIDE = 1000 }; /* metres: the ground is an open square, with zero in its middle */

/* Agents each heading for the opposite of where it starts. */
typedef struct crossing {
  int count, steps;
  const float *x, *z; /* where they start */
  float radius, speed, range, horizon, dt;
} crossing;

/* Gives the CPU seconds of all the steps, or a negative number if it could not be set up. */
typedef double detour_peer_fn(const crossing *work, crowd_watch *watch);

#endif
