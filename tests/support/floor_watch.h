/* Follows members over a level's own columns, with none of the terrain's code, and fails the test
 * if one floats, sinks, or gets to a floor that is not joined to the one that it was on. */
#ifndef TESTS_FLOOR_WATCH_H
#define TESTS_FLOOR_WATCH_H

#include "support.h"

typedef struct floor_watch {
  myr_world *world;
  myr_population_id swarm;
  myr_vec3 *last;   /* by slot */
  uint32_t *floors; /* likewise; MYR_NONE before the first look */
  double *walked;   /* likewise, metres over x and z */
} floor_watch;

floor_watch watch_floors(myr_world *world, myr_population_id swarm);
/* Call it after each tick. */
void check_floors(floor_watch *watch);
/* For a tick in which the world may move members at once. */
void forget_floors(floor_watch *watch);
void stop_watching(floor_watch *watch);

/* Of a public level's file. It skips the test if there is none, and lasts until the next call. */
const char *level_data_path(const char *name, const char *ending);

/* With the materials of varied_ground. It destroys the level. */
myr_terrain *level_ground(myr_level *level);
/* The same, with all else that `def` says. It need have no level. */
myr_terrain *ground_with(myr_terrain_def def);
/* Ground 40 by 24 m. A deck 4 m up covers x from 20 to 40, and a second 8 m up covers x from 28. A
 * ramp 4 m wide climbs to the first along z = 2, and one to the second along z = 22. */
myr_level *bake_house(void);

#endif
