/* Feeling a short way ahead, along the ground. */
#ifndef MYR_SENSE_FEELER_H
#define MYR_SENSE_FEELER_H

#include "ground/terrain.h"

typedef struct myr_feeling {
  const myr_material_def *wall; /* the first solid cell's, or NULL */
  myr_cell cell;                /* that one, which may be outside the map */
  float danger;                 /* the greatest before it */
} myr_feeling;

/* Feels along three lines, from the middle of the body and from either side, to `length` beyond its
 * front. `facing` is a unit vector. `terrain` may be NULL. */
myr_feeling myr_feel(const myr_terrain *terrain, myr_vec2 at, myr_vec2 facing, float radius,
                     float length);

#endif
