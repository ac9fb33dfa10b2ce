/* Flyers in a patched game, or on a level that has changed. */
#include "systems/fly/fly.h"

void myr_patch_flyers(myr_population *p, const myr_population *next, myr_patch *patch) {
  bool is_flat = !myr_ground_has_floors(patch->model->ground);
  for (uint32_t row = 0; is_flat && myr_heeds_walls(&next->def) && row < myr_live(p); row++) {
    p->y[row] = 0;
    if (p->state.has_own_points)
      p->own_points[row].home_y = 0;
  }
}

static bool is_in_level(const myr_world *world, myr_vec3 at, float radius) {
  return myr_ground_sweep(world->ground, (myr_sweep){at, at, radius},
                          (myr_sweep_hit){.fraction = 1})
             .fraction < 1;
}

/* It never goes down, since there is open air under the ground. Upwards it is sure to get out. */
static void leave_solid(myr_population *p, uint32_t row) {
  static const myr_vec3 ways[] = {{0, 1, 0}, {-1, 0, 0}, {1, 0, 0}, {0, 0, -1}, {0, 0, 1}};
  enum { ROUNDS = 200 }; /* which reach from the smallest cell to beyond any position */
  const float growth = 1.1F;
  float reach = myr_ground_grain(p->world->ground);
  for (uint32_t round = 0; round < ROUNDS; round++, reach *= growth)
    for (uint32_t i = 0; i < MYR_COUNT_OF(ways); i++) {
      myr_vec3 to = myr_add3(myr_position(p, row), myr_scale3(ways[i], reach));
      if (myr_is_position(to) && !is_in_level(p->world, to, p->radius[row])) {
        myr_move_member(p, row, to);
        return;
      }
    }
}

static void heed_new_level(myr_population *p) {
  myr_void_all_sweeps(p);
  for (uint32_t row = 0; !p->world->def.request_sweeps && row < myr_live(p); row++)
    if (myr_flyers_of(p)->phases[row] != MYR_PERCH_RESTING &&
        is_in_level(p->world, myr_position(p, row), 0))
      leave_solid(p, row);
}

void myr_heed_patched_solids(myr_world *world, myr_patch *patch) {
  bool has_new_level =
      myr_ground_level_digest(world->terrain) != myr_ground_level_digest(patch->old_terrain);
  for (uint32_t i = 0; i < world->population_count; i++) {
    myr_population *p = world->populations[i];
    if (myr_flyers_of(p) && has_new_level)
      heed_new_level(p);
    else if (myr_flyers_of(p) && myr_solids_of(world)->new_count)
      myr_void_blocked_sweeps(p);
  }
}
