/* Detour on a navmesh that Recast makes of a level, as a peer. */
#ifndef MYRIAD_BENCH_NAVMESH_PEER_H
#define MYRIAD_BENCH_NAVMESH_PEER_H

#include "myriad/level.h"
#include "watch.h"

typedef struct navmesh_work {
  const myr_bake_def *mesh;
  float radius;
  int count;
  const myr_vec3 *from, *to;
  /* For a crowd: */
  float speed, dt;
  int steps;
  bool anticipates;
  crowd_watch *watch;
  double *metres; /* for paths: gets their lengths over x and z, added up */
} navmesh_work;

/* Both give CPU seconds, leaving out the making of the navmesh, or a negative number if that
 * failed. Paths take the quickest of some rounds. */
typedef double navmesh_peer_fn(const navmesh_work *work);

#endif
