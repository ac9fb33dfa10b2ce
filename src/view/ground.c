#include "view/ground.h"

#include "ground/passages.h"
#include "ground/storage.h"
#include "world/world.h"

uint64_t myr_view_terrain_revision(const myr_terrain *terrain) {
  return myr_ground_layout(terrain) >> 11;
}

myr_status myr_view_copy_terrain(const myr_world *world, myr_terrain **copy, myr_error *error) {
  return myr_terrain_copy(myr_world_terrain(world), &world->host_allocator, copy, error);
}

const char *const *myr_view_material_names(const myr_terrain *terrain) {
  return myr_ground_material_names(myr_ground_of(terrain));
}

myr_status myr_view_check_placement(const myr_population_def *def, const myr_terrain *terrain,
                                    const myr_placement *placement, myr_error *error) {
  return myr_check_placement(def, myr_ground_of(terrain), placement, error);
}

bool myr_view_has_open_ground(const myr_terrain *terrain, myr_box box) {
  myr_vec3 point;
  return myr_ground_random_point(myr_ground_of(terrain), box, 0, 0, &point);
}

bool myr_view_link_end_has_floor(const myr_terrain *terrain, uint32_t link, uint32_t end) {
  const myr_link_def *def = myr_terrain_link(terrain, link);
  return myr_has_floor_for_end(terrain, end ? def->to : def->from);
}

bool myr_view_has_floor(const myr_terrain *terrain, myr_box box) {
  return myr_next_cell_in(terrain, &(myr_cell_cursor){.box = box});
}

float myr_view_body_height(const myr_level *level) {
  return level->body_height;
}

float myr_view_material_area(const myr_level *level, myr_material material) {
  uint32_t count = 0;
  for (uint32_t i = 0; i < level->first_surface[myr_level_column_count(level)]; i++)
    count += level->materials[i] == material;
  return (float)count * level->cell_size * level->cell_size;
}

myr_vec3 myr_view_on_floor(const myr_terrain *terrain, myr_vec3 point) {
  point.y = myr_ground_nearest_height(myr_ground_of(terrain), point);
  return point;
}

myr_vec3 myr_view_random_place(const myr_terrain *terrain, float radius, uint64_t random) {
  myr_ground ground = myr_ground_of(terrain);
  myr_area bounds = myr_terrain_bounds(terrain);
  myr_vec3 point;
  bool is_found = myr_ground_random_point(
      ground, myr_box_over(bounds),
      myr_ground_admits(ground, radius) ? radius : myr_ground_grain(ground) / 2, random, &point);
  return is_found ? point : (myr_vec3){bounds.x0, 0, bounds.z0};
}

myr_vec3 myr_view_nearest_place(const myr_terrain *terrain, float radius, myr_vec3 position) {
  myr_ground ground = myr_ground_of(terrain);
  position.y = myr_ground_nearest_height(ground, position);
  if (!myr_ground_is_open(myr_ground_at(ground, position.y), myr_flat(position)))
    myr_terrain_nearest_open(terrain, position, myr_ground_admits(ground, radius) ? radius : 0,
                             INFINITY, &position, NULL);
  return position;
}

myr_vec3 myr_view_out_of_walls(const myr_terrain *terrain, float radius, myr_vec3 position) {
  myr_ground_find_open(myr_ground_of(terrain), radius, &position);
  return position;
}
