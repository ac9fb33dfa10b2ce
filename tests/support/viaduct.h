/* A level that changes. On ground from (-1, -1) to (37, 21) stand two blocks 4 m high, over z from
 * 0 to 8: a west one up to x = 10, and an east one from x = 26. A ramp climbs the west one from z
 * = 18. */
#ifndef TESTS_VIADUCT_H
#define TESTS_VIADUCT_H

#include "floor_watch.h"
#include "mesh_builder.h"

/* Bits, for its other parts. */
enum {
  BRIDGE = 1,    /* between the blocks, over z from 2 to 6 */
  EAST_RAMP = 2, /* like the west one, at x from 30 to 34 */
  SCREEN = 4,    /* a wall 12 m high, at x from 17 to 19 and z from 9 to 20 */
  ANNEX = 8      /* more ground, from x = -12, which moves the grid's origin */
};

/* Good until the next call. */
myr_bake_def viaduct_mesh(uint32_t parts);
myr_level *bake_viaduct(uint32_t parts);
/* They start on the ground by the west ramp, and their goal is on the east block. */
myr_population_def climbers(const char *name, uint32_t count);
/* With 30 climbers "by_path" and 30 "by_field", and budgets that keep searches and fields
 * unfinished for many ticks. It destroys the terrain. */
myr_world *viaduct_world_on(myr_world_def def, myr_terrain *terrain);
myr_world *viaduct_world(uint32_t parts);
void set_viaduct(myr_world *world, uint32_t parts);
bool is_on_viaduct(const myr_world *world, uint32_t parts);
/* Runs until all of the world's members have arrived, and checks their floors on every tick. */
void assert_all_arrive(myr_world *world);

#endif
