/* Baking a level from a game's triangles, and sending members up a ladder to its balcony. */
#include "myriad.h"

#include <stdio.h>
#include <string.h>

enum { CLIMBERS = 10, BALCONY_HEIGHT = 3 };

static const char brain_text[] = "{\"root\": {\"type\": \"move_to\", \"point\": [15, 3, 15]}}";

/* A yard, and a balcony over one corner of it. */
static myr_status bake_yard(myr_level **level, myr_error *error) {
  static const float vertices[][3] = {{0, 0, 0},   {0, 0, 20},  {20, 0, 20}, {20, 0, 0},
                                      {10, 3, 10}, {10, 3, 20}, {20, 3, 20}, {20, 3, 10}};
  static const uint32_t indices[] = {0, 1, 2, 0, 2, 3, 4, 5, 6, 4, 6, 7};
  myr_bake_def def;
  myr_bake_def_init(&def, sizeof def);
  def.vertices = (const float *)vertices;
  def.vertex_count = 8;
  def.indices = indices;
  def.triangle_count = 4;
  return myr_level_bake(&def, level, error);
}

static myr_status make_terrain(const myr_level *level, myr_terrain **terrain, myr_error *error) {
  myr_link_def ladder;
  myr_link_def_init(&ladder, sizeof ladder);
  ladder.kind = "ladder";
  ladder.from = (myr_vec3){9, 0, 15};
  ladder.to = (myr_vec3){11, BALCONY_HEIGHT, 15};
  ladder.capacity = 2;

  myr_terrain_def def;
  myr_terrain_def_init(&def, sizeof def);
  def.level = level;
  def.links = &ladder;
  def.link_count = 1;
  return myr_terrain_create(&def, terrain, error);
}

/* The terrain copies the level, and the world copies the terrain. */
static myr_status make_world(myr_world **world, myr_error *error) {
  myr_level *level = NULL;
  myr_terrain *terrain = NULL;
  myr_world_def def;
  myr_world_def_init(&def, sizeof def);
  myr_status status = bake_yard(&level, error);
  if (status == MYR_OK)
    status = make_terrain(level, &terrain, error);
  def.terrain = terrain;
  if (status == MYR_OK)
    status = myr_world_create(&def, world, error);
  myr_terrain_destroy(terrain);
  myr_level_destroy(level);
  return status;
}

int main(void) {
  myr_error error;
  myr_world *world = NULL;
  myr_brain *brain;
  if (make_world(&world, &error) != MYR_OK ||
      myr_brain_load(brain_text, strlen(brain_text), "climber", NULL, &brain, &error) != MYR_OK) {
    fprintf(stderr, "%s\n", error.message);
    return 1;
  }
  myr_population_id climbers;
  myr_population_def def;
  myr_population_def_init(&def, sizeof def);
  def.name = "climbers";
  def.brain = brain;
  def.count = CLIMBERS;
  def.spawn_high = 1; /* in the yard, and not on the balcony */
  if (myr_world_add_population(world, &def, &climbers) != MYR_OK)
    return 1;
  myr_brain_destroy(brain);

  for (int tick = 0; tick < 60 * 60; tick++)
    myr_world_step(world, 1.0 / 60);
  const myr_members *members = myr_population_members(world, climbers);
  int climbed = 0;
  for (uint32_t row = 0; row < members->count; row++)
    climbed += members->y[row] > BALCONY_HEIGHT - 0.1F;
  printf("%d of %d are on the balcony\n", climbed, CLIMBERS);
  myr_world_destroy(world);
  return climbed == CLIMBERS ? 0 : 1;
}
