#include "bench/ticks/march.h"

#include "base/error.h"
#include "base/hash.h"

#include <stdlib.h>

/* Every other copy is mirrored, so that the streets meet. */
static int32_t folded(uint32_t at, uint32_t length) {
  return (int32_t)(at / length % 2 ? length - 1 - at % length : at % length);
}

static myr_status repeat_map(const myr_terrain *map, uint32_t side, myr_terrain **terrain,
                             myr_error *error) {
  uint8_t *cells = malloc((size_t)side * side);
  if (!cells)
    return myr_fail_memory(error, "a map");
  for (uint32_t i = 0; i < side * side; i++)
    cells[i] = (uint8_t)myr_terrain_cell(map, folded(i % side, myr_terrain_width(map)),
                                         folded(i / side, myr_terrain_depth(map)));
  myr_status status = myr_terrain_create(
      &(myr_terrain_def){sizeof(myr_terrain_def), .width = side, side, 1, .cells = cells}, terrain,
      error);
  free(cells);
  return status;
}

static myr_status add_marchers(myr_world *world, uint32_t members, float middle, myr_error *error) {
  static const char text[] = "{\"root\": {\"type\": \"move_to\", \"route\": \"field\"}}";
  myr_population_def def;
  myr_brain *brain;
  myr_population_def_init(&def, sizeof def);
  MYR_TRY(myr_terrain_nearest_open(myr_world_terrain(world), (myr_vec3){middle, 0, middle}, 0,
                                   middle, &def.goal, error));
  MYR_TRY(myr_brain_load(text, sizeof text - 1, "march", NULL, &brain, error));
  def.name = "horde";
  def.brain = brain;
  def.capacity = def.count = members;
  def.has_goal = true;
  myr_status status = myr_world_add_population(world, &def, NULL);
  *error = *myr_world_error(world);
  myr_brain_destroy(brain);
  return status;
}

myr_status make_march(const myr_terrain *map, uint32_t side, uint32_t members, myr_jobs jobs,
                      myr_world **world, myr_error *error) {
  myr_world_def def;
  myr_terrain *terrain;
  MYR_TRY(repeat_map(map, side, &terrain, error));
  myr_world_def_init(&def, sizeof def);
  def.terrain = terrain;
  def.jobs = jobs;
  def.budgets[MYR_WORK_LIFECYCLE] = members / 48 + 1; /* as in the horde sample */
  myr_status status = myr_world_create(&def, world, error);
  myr_terrain_destroy(terrain);
  uint32_t width = myr_terrain_width(map),
           middle = side / 2 / width * width + width / 2; /* of the middle copy */
  return status == MYR_OK ? add_marchers(*world, members, (float)middle, error) : status;
}

myr_status step_march(myr_world *world) {
  float side = (float)myr_terrain_width(myr_world_terrain(world));
  for (myr_material material = MYR_GROUND; material <= MYR_WALL; material++) {
    uint64_t random = myr_random(1, 0, myr_world_tick_count(world), material);
    float x = myr_unit(random) * side, z = myr_second_unit(random) * side;
    MYR_TRY(myr_world_fill(world, (myr_area){x, z, x + 2, z + 2}, material));
  }
  return myr_world_step(world, 1.0 / 60);
}
