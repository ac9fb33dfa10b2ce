#include "floor_watch.h"

#include "level/level.h"
#include "mesh_builder.h"

floor_watch watch_floors(myr_world *world, myr_population_id swarm) {
  uint32_t count = live(world, swarm) + 1;
  floor_watch watch = {world, swarm, calloc(count, sizeof(myr_vec3)),
                       calloc(count, sizeof(uint32_t)), calloc(count, sizeof(double))};
  forget_floors(&watch);
  check_floors(&watch);
  return watch;
}

void forget_floors(floor_watch *watch) {
  memset(watch->floors, 0xff, live(watch->world, watch->swarm) * sizeof *watch->floors);
}

void stop_watching(floor_watch *watch) {
  free(watch->last);
  free(watch->floors);
  free(watch->walked);
}

/* Rounded as the terrain rounds, so that both agree about a point on a cell's edge. */
static int32_t column_along(const myr_level *level, float at, float origin) {
  return (int32_t)((at - origin) * (1 / level->cell_size) + 1) - 1;
}

static float height_of(const myr_level *level, uint32_t floor) {
  return level->lowest + (float)level->surfaces[floor].height * level->height_unit;
}

/* Whether some staircase of joined floors leads from one to the other. */
static bool leads_to(const myr_level *level, int32_t x, int32_t z, uint32_t floor, int32_t to_x,
                     int32_t to_z, uint32_t to) {
  if (floor == MYR_NONE || (x == to_x && z == to_z))
    return floor == to;
  int32_t dx = (to_x > x) - (to_x < x), dz = (to_z > z) - (to_z < z);
  uint32_t height = level->surfaces[floor].height, column = z * level->width + x;
  return (dx && leads_to(level, x + dx, z, myr_level_joined(level, column + dx, height), to_x, to_z,
                         to)) ||
         (dz &&
          leads_to(level, x, z + dz, myr_level_joined(level, column + dz * level->width, height),
                   to_x, to_z, to));
}

static void check_member(floor_watch *watch, const myr_level *level, uint32_t slot, myr_vec3 now) {
  int32_t x = column_along(level, now.x, level->origin.x),
          z = column_along(level, now.z, level->origin.z);
  myr_vec3 last = watch->last[slot];
  uint32_t floor = MYR_NONE;
  assert_true((uint32_t)x < level->width && (uint32_t)z < level->depth);
  const uint32_t *first = &level->first_surface[z * level->width + x];
  for (uint32_t i = first[0]; i < first[1]; i++)
    floor = fabsf(height_of(level, i) - now.y) <= level->cell_size + level->height_unit ? i : floor;
  if (floor == MYR_NONE)
    fail_msg("member %u is on no floor at (%g, %g, %g)", slot, now.x, now.y, now.z);
  if (watch->floors[slot] != MYR_NONE &&
      !leads_to(level, column_along(level, last.x, level->origin.x),
                column_along(level, last.z, level->origin.z), watch->floors[slot], x, z, floor))
    fail_msg("member %u got from (%g, %g, %g) to (%g, %g, %g)", slot, last.x, last.y, last.z, now.x,
             now.y, now.z);
  watch->walked[slot] += watch->floors[slot] == MYR_NONE ? 0 : ground_distance(last, now);
  watch->floors[slot] = floor;
  watch->last[slot] = now;
}

void check_floors(floor_watch *watch) {
  const myr_level *level = myr_terrain_level(myr_world_terrain(watch->world));
  const myr_members *m = myr_population_members(watch->world, watch->swarm);
  for (uint32_t row = 0; row < m->count; row++)
    check_member(watch, level, myr_members_subject(m, row).slot,
                 (myr_vec3){m->x[row], m->y[row], m->z[row]});
}

const char *level_data_path(const char *name, const char *ending) {
  static char path[1024];
  const char *folder = getenv("MYRIAD_TEST_DATA");
  snprintf(path, sizeof path, "%s/levels/%s%s", folder ? folder : "", name, ending);
  FILE *file = folder ? fopen(path, "r") : NULL;
  if (file)
    fclose(file);
  else
    skip();
  return path;
}

myr_terrain *ground_with(myr_terrain_def def) {
  myr_terrain *model = varied_ground(1, 1, 1), *terrain;
  myr_material_def materials[MATERIALS];
  myr_error error;
  for (uint32_t i = 0; i < MATERIALS; i++)
    materials[i] = *myr_terrain_material(model, i);
  def.size = sizeof def;
  def.materials = materials;
  def.material_count = MATERIALS;

  if (myr_terrain_create(&def, &terrain, &error) != MYR_OK)
    fail_msg("%s", error.message);
  myr_terrain_destroy(model);
  myr_level_destroy((myr_level *)def.level);
  return terrain;
}

myr_terrain *level_ground(myr_level *level) {
  return ground_with((myr_terrain_def){.level = level});
}

myr_level *bake_house(void) {
  static built_mesh m;
  m.count = 0;
  add_floor(&m, 0, 0, 40, 24, 0);
  add_box(&m, 20, 3.7F, 0, 40, 4, 24);
  add_box(&m, 28, 7.7F, 0, 40, 8, 24);
  add_sheet(&m, (myr_vec3){10, 0, 0}, (myr_vec3){0, 0, 4}, (myr_vec3){10, 4, 0});
  add_sheet(&m, (myr_vec3){22, 4, 20}, (myr_vec3){0, 0, 4}, (myr_vec3){6, 4, 0});
  return bake_level(bake_def_of(&m));
}
