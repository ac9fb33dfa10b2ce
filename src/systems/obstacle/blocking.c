/* Obstacles as walls to walkers. One covers each cell in which a standing body would touch it. */
#include "systems/cross/cross.h"
#include "systems/dig/dig.h"
#include "systems/obstacle/obstacle.h"

myr_status myr_reserve_blocking(myr_world *world, myr_error *error) {
  myr_solids *solids = myr_solids_of(world);
  if (!myr_ground_has_floors(world->ground) &&
      !(world->terrain && world->def.obstacles_block_walkers))
    return MYR_OK;
  solids->blocking = MYR_TAKE(&world->ground_arena, myr_solid, solids->obstacles->capacity);
  return solids->blocking ? myr_reserve_covers(world->terrain, error)
                          : myr_fail_memory(error, "a world");
}

static bool meets_solid(const void *solid, myr_sweep sweep) {
  return myr_sweep_meets(solid, sweep);
}

/* The endless ground is for flyers alone. */
static myr_blocker blocker_of(const myr_solid *solid) {
  bool blocks = solid->source.is_present && solid->source.shape.type != MYR_OBSTACLE_GROUND;
  return blocks ? (myr_blocker){myr_bounds_of_solid(solid), meets_solid, solid} : (myr_blocker){0};
}

void myr_block_walkers(myr_world *world, uint32_t number, bool is_edit) {
  const myr_solids *solids = myr_solids_of(world);
  if (!solids->blocking)
    return;
  const myr_solid *now = &solids->obstacles->solids[number];
  myr_solid *before = &solids->blocking[number];
  if (memcmp((const void *)&before->source, (const void *)&now->source, sizeof now->source) == 0)
    return;
  myr_blocker blocker = blocker_of(now), old = blocker_of(before);
  if (blocker.shape && is_edit)
    myr_prepare_to_bury(world, myr_columns_under(world->terrain, myr_box_area(blocker.bounds)));
  if (old.shape && !blocker.shape && is_edit)
    myr_note_opening(world, old.bounds, old.bounds);
  myr_replace_blocker(world->terrain, old, blocker, is_edit);
  *before = *now;
}

void myr_settle_blocking(myr_world *world) {
  if (!myr_solids_of(world)->blocking)
    return;
  for (uint32_t number = 0; number < myr_obstacles_of(world)->capacity; number++)
    myr_block_walkers(world, number, false);
  myr_terrain_find_regions(world->terrain);
}
