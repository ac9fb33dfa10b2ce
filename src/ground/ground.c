/* The ground's materials and ways. */
#include "ground/ground.h"

const myr_material_def myr_plane_material = {
    .size = sizeof(myr_material_def), .name = "ground", .cost = 1, .speed = 1};

myr_ground myr_ground_foreseen(myr_ground ground) {
  if (ground.terrain && ground.terrain->foreseen)
    ground.terrain = ground.terrain->foreseen;
  return ground;
}

const char *const *myr_ground_material_names(myr_ground ground) {
  return ground.terrain ? ground.terrain->material_names : NULL;
}

uint32_t myr_ground_material_count(myr_ground ground) {
  return ground.terrain ? ground.terrain->material_count : 0;
}

bool myr_ground_may_connect(myr_ground ground, const myr_journey *journey) {
  const myr_terrain *terrain = ground.terrain;
  myr_cell start, goal;
  return !terrain || terrain->regions_stale ||
         myr_find_ends(terrain, myr_clearance_for(terrain, journey->radius), journey, &start,
                       &goal);
}

myr_way myr_ground_way(myr_ground ground, const myr_journey *journey) {
  if (ground.has_host_routes)
    return MYR_WAY_ROUTED;
  if (!ground.terrain ||
      myr_is_best_way(ground.terrain, journey->from, journey->to, journey->radius))
    return MYR_WAY_STRAIGHT;
  return myr_ground_may_connect(ground, journey) ? MYR_WAY_ROUTED : MYR_WAY_NONE;
}
