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

bool myr_view_next_queue_spot(const myr_world *world, myr_spot_cursor *cursor, myr_vec3 *spot) {
  for (; cursor->population < world->population_count; cursor->population++, cursor->row = 0) {
    const myr_population *p = world->populations[cursor->population];
    const myr_users *all = myr_users_of(p);
    while (all->phases && cursor->row < myr_live(p))
      if (all->phases[cursor->row++] == MYR_USE_QUEUED) {
        *spot = all->own[cursor->row - 1].spot;
        return true;
      }
  }
  return false;
}
