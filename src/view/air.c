#include "view/air.h"

#include "world/flight.h"

myr_status myr_view_place_obstacle(myr_world *world, uint32_t number, const myr_obstacle *obstacle,
                                   myr_error *error) {
  return myr_obstacles_set(world->obstacles, number, obstacle, error);
}

myr_status myr_view_place_perch(myr_world *world, uint32_t number, const myr_perch *perch,
                                myr_error *error) {
  return myr_perches_set(world->perches, number, perch, error);
}

bool myr_view_seeks_perches(const myr_program *program) {
  for (uint32_t i = 0; i < program->node_count; i++)
    if (program->nodes[i].task.step == myr_perch_task().step)
      return true;
  return false;
}
