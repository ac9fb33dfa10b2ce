/* Obstacles as walls to walkers. One covers each cell in which a standing body would touch it. */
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

static bool is_in_the_way(const void *solid, const myr_terrain *terrain, myr_cell cell) {
  return myr_sweep_meets(solid, myr_standing_sweep(terrain, cell));
}

/* The endless ground is for flyers alone. */
static void cover_with(myr_world *world, const myr_solid *solid, bool adds, bool is_edit) {
  if (!solid->source.is_present || solid->source.shape.type == MYR_OBSTACLE_GROUND)
    return;
  myr_box box = myr_floors_touching(world->terrain, myr_bounds_of_solid(solid));
  if (adds && is_edit)
    myr_prepare_to_bury(world, myr_columns_under(world->terrain, myr_box_area(box)));
  myr_cover_cells(world->terrain, box, adds, is_in_the_way, solid);
}

void myr_block_walkers(myr_world *world, uint32_t number, bool is_edit) {
  const myr_solids *solids = myr_solids_of(world);
  if (!solids->blocking)
    return;
  const myr_solid *now = &solids->obstacles->solids[number];
  myr_solid *before = &solids->blocking[number];
  if (memcmp((const void *)&before->source, (const void *)&now->source, sizeof now->source) == 0)
    return;
  uint64_t layout = world->terrain->layout;
  cover_with(world, now, true, is_edit);
  cover_with(world, before, false, is_edit);
  *before = *now;
  world->terrain->edits += is_edit && layout != world->terrain->layout;
}

void myr_settle_blocking(myr_world *world) {
  if (!myr_solids_of(world)->blocking)
    return;
  for (uint32_t number = 0; number < myr_obstacles_of(world)->capacity; number++)
    myr_block_walkers(world, number, false);
  myr_terrain_find_regions(world->terrain);
}
