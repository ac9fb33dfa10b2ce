/* Recast, as a peer. It shares a module with DetourCrowd. */
#ifndef MYRIAD_BENCH_RECAST_PEER_H
#define MYRIAD_BENCH_RECAST_PEER_H

#include "myriad/level.h"

/* Takes Recast's steps as far as a compact heightfield, which is what a level corresponds to. Gives
 * the CPU seconds, or a negative number if it failed, and the walkable square metres. */
typedef double recast_peer_fn(const myr_bake_def *def, double *area);

#endif
