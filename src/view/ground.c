#include "view/ground.h"

#include "ground/storage.h"
#include "world/world.h"

uint64_t myr_view_terrain_revision(const myr_terrain *terrain) {
  return myr_ground_layout(terrain) >> 11;
}

void myr_view_cells(const myr_terrain *terrain, myr_buffer *out) {
  myr_saved_bytes cells = myr_ground_cells(terrain);
  myr_buffer_add(out, cells.data, (size_t)cells.size);
}

const char *const *myr_view_material_names(const myr_terrain *terrain) {
  return myr_ground_material_names(myr_ground_of(terrain));
}

myr_status myr_view_check_placement(const myr_population_def *def, const myr_terrain *terrain,
                                    const myr_placement *placement, myr_error *error) {
  return myr_check_placement(def, myr_ground_of(terrain), placement, error);
}

bool myr_view_has_open_ground(const myr_terrain *terrain, myr_area area) {
  myr_vec2 point;
  return myr_ground_random_point(myr_ground_of(terrain), area, 0, 0, &point);
}

myr_vec3 myr_view_random_place(const myr_terrain *terrain, float radius, uint64_t random) {
  myr_ground ground = myr_ground_of(terrain);
  myr_area bounds = myr_terrain_bounds(terrain);
  myr_vec2 point = {bounds.x0, bounds.z0};
  myr_ground_random_point(ground, bounds,
                          myr_ground_admits(ground, radius) ? radius : myr_ground_grain(ground) / 2,
                          random, &point);
  return (myr_vec3){point.x, 0, point.z};
}

myr_vec3 myr_view_nearest_place(const myr_terrain *terrain, float radius, myr_vec3 position) {
  myr_ground ground = myr_ground_of(terrain);
  if (!myr_ground_is_open(ground, myr_flat(position)))
    myr_terrain_nearest_open(terrain, position, myr_ground_admits(ground, radius) ? radius : 0,
                             INFINITY, &position, NULL);
  return position;
}

myr_vec3 myr_view_out_of_walls(const myr_terrain *terrain, float radius, myr_vec3 position) {
  myr_ground_find_open(myr_ground_of(terrain), radius, &position);
  return position;
}
