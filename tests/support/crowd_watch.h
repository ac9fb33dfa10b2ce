/* Measuring a crowd by brute force. */
#ifndef TESTS_CROWD_WATCH_H
#define TESTS_CROWD_WATCH_H

#include "support.h"

/* Between any two members of these populations, in radii of the smaller. */
float deepest_overlap(myr_world *world, const myr_population_id *populations, uint32_t count);

#endif
