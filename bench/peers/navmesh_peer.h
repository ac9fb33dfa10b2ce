/* Detour on a navmesh that Recast makes of a level, as a peer. */
#ifndef MYRIAD_BENCH_NAVMESH_PEER_H
#define MYRIAD_BENCH_NAVMESH_PEER_H

#include "myriad/level.h"

typedef struct navmesh_work {
  const myr_bake_def *mesh;
  float radius;
  int count;
  const myr_vec3 *from, *to;
  /* For a crowd: */
  float speed, dt;
  int steps;
  bool anticipates;
} navmesh_work;

/* Both give CPU seconds, leaving out the making of the navmesh, or a negative number if that
 * failed. `metres` gets the paths' lengths, or how far the agents are from their starts, added up
 * over x and z. Paths take the quickest of some rounds. */
typedef double navmesh_peer_fn(const navmesh_work *work, double *metres);

#endif
