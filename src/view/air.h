/* Obstacles and perches. Tools read them through myriad/flight.h. */
#ifndef MYR_VIEW_AIR_H
#define MYR_VIEW_AIR_H

#include "brain/program.h"
#include "myriad/flight.h"

/* These two are for a world that has yet to run. Like its terrain, what they place is there from
 * the start, and passes through no command queue. */
MYR_PRIVATE_API myr_status myr_view_place_obstacle(myr_world *world, uint32_t number,
                                                   const myr_obstacle *obstacle, myr_error *error);
MYR_PRIVATE_API myr_status myr_view_place_perch(myr_world *world, uint32_t number,
                                                const myr_perch *perch, myr_error *error);

/* Whether it has the built-in `perch` task. */
MYR_PRIVATE_API bool myr_view_seeks_perches(const myr_program *program);

/* Marks the obstacles and perches that there are now as the scene's, which a patch may replace, and
 * makes those obstacles block walkers where they should. */
MYR_PRIVATE_API void myr_view_finish_scenery(myr_world *world);

#endif
