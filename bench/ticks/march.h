/* A march: members that follow one field across a map, with contacts, while walls are dug and
 * built. */
#ifndef MYRIAD_BENCH_TICKS_MARCH_H
#define MYRIAD_BENCH_TICKS_MARCH_H

#include "myriad/scene.h"

/* `map` is repeated until it is `side` cells each way. The caller destroys the world, even after a
 * failure. */
myr_status make_march(const myr_terrain *map, uint32_t side, uint32_t members, myr_jobs jobs,
                      myr_world **world, myr_error *error);
/* Digs one random square and walls up another, and runs a tick. */
myr_status step_march(myr_world *world);

#endif
