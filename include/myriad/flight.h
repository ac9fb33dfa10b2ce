/* Obstacles and perches in a world. For those who use them, see `flies` and `takes_perches` in
 * myr_population_def, and the columns in myr_members. */
#ifndef MYRIAD_FLIGHT_H
#define MYRIAD_FLIGHT_H

#include "myriad/world.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Commands. Each adds or moves one, or with NULL removes it. The game chooses the numbers, below
 * the capacities in myr_world_def. A flyer on a perch that moves goes with it. */
MYR_API myr_status myr_world_set_obstacle(myr_world *world, uint32_t number,
                                          const myr_obstacle *obstacle);
MYR_API myr_status myr_world_set_perch(myr_world *world, uint32_t number, const myr_perch *perch);

/* The world's own, or NULL where the capacity is 0. */
MYR_API const myr_obstacles *myr_world_obstacles(const myr_world *world);
MYR_API const myr_perches *myr_world_perches(const myr_world *world);

/* myr_obstacles_sweep on the world's own, outside the budget. Not allowed in a threaded task. */
MYR_API myr_status myr_world_sweep(myr_world *world, const myr_sweep *sweeps, uint32_t count,
                                   myr_sweep_hit *hits);

/* All zeros for nobody. */
MYR_API myr_subject myr_world_perch_holder(const myr_world *world, uint32_t number);

#ifdef __cplusplus
}
#endif
#endif
