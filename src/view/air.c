#include "view/air.h"

#include "systems/obstacle/obstacle.h"
#include "systems/perch/perch.h"

static void credit_scene(const myr_origins *origins) {
  for (uint32_t number = 0; number < origins->count; number++)
    origins->of[number] = MYR_SET_BY_SCENE;
}

void myr_view_finish_scenery(myr_world *world) {
  myr_settle_blocking(world);
  credit_scene(&myr_solids_of(world)->origins);
  credit_scene(myr_perch_origins_of(world));
}

myr_status myr_view_place_obstacle(myr_world *world, uint32_t number, const myr_obstacle *obstacle,
                                   myr_error *error) {
  return myr_obstacles_set(myr_obstacles_of(world), number, obstacle, error);
}

myr_status myr_view_place_perch(myr_world *world, uint32_t number, const myr_perch *perch,
                                myr_error *error) {
  return myr_perches_set(myr_perches_of(world), number, perch, error);
}

bool myr_view_seeks_perches(const myr_program *program) {
  for (uint32_t i = 0; i < program->node_count; i++)
    if (program->nodes[i].kind == MYR_NODE_TASK &&
        myr_task_in(myr_systems, program->nodes[i].host_task) == &myr_perch_task)
      return true;
  return false;
}
