#include "view/places.h"

#include "systems/place/place.h"

myr_status myr_view_put_scene_place(myr_world *world, uint32_t number, const myr_place_def *place) {
  MYR_TRY(myr_world_set_places(world, &number, place, 1));
  myr_places_of(world)->states[number].is_games = false;
  return MYR_OK;
}

bool myr_view_has_ground_for_place(const myr_world *world, myr_vec3 position) {
  position.y = myr_ground_nearest_height(world->ground, position);
  return myr_ground_find_open(world->ground, 0, &position);
}
