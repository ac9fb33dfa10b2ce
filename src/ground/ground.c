/* The ground's materials and ways. */
#include "ground/ground.h"

#include "ground/passages.h"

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

myr_vec3 myr_ground_end_of_line(myr_ground ground, myr_vec3 from, myr_vec2 to) {
  const myr_terrain *terrain = ground.terrain;
  myr_cell end = myr_ground_has_floors(ground)
                     ? myr_walk_line(terrain, myr_cell_at(terrain, from), myr_flat(from), to, 0)
                     : (myr_cell){0, 0};
  return myr_raised(to, end.x ? myr_height_at(terrain, end, to) : from.y);
}

float myr_ground_floor_near(myr_ground ground, myr_vec3 from, myr_vec2 to) {
  return myr_ground_height(myr_ground_at(ground, myr_ground_end_of_line(ground, from, to).y), to);
}

bool myr_ground_has_entrance_near(myr_ground ground, myr_vec3 at, float reach) {
  const myr_links *links = ground.terrain ? ground.terrain->links : NULL;
  myr_box near = myr_box_round(at, at, reach);
  float storey = myr_min(myr_ground_storey(ground), MYR_MAX_COORDINATE);
  near.low.y = at.y - storey;
  near.high.y = at.y + storey;
  for (uint32_t i = 0; links && i < links->door_count; i++)
    if (myr_boxes_meet(near, (myr_box){links->doors[i].low, links->doors[i].high}))
      return true;
  for (uint32_t i = 0; links && i < links->link_count * 2; i++) {
    myr_vec3 end = i % 2 ? links->links[i / 2].to : links->links[i / 2].from;
    if (myr_boxes_meet(near, (myr_box){end, end}))
      return true;
  }
  return false;
}

myr_way myr_ground_connection(myr_ground ground, const myr_journey *journey) {
  static const myr_way ways[] = {[MYR_ENDS_APART] = MYR_WAY_NONE,
                                 [MYR_ENDS_NEAR] = MYR_WAY_NEAR,
                                 [MYR_ENDS_JOINED] = MYR_WAY_ROUTED};
  const myr_terrain *terrain = ground.terrain;
  myr_cell start, goal;
  if (!terrain || terrain->regions_stale)
    return MYR_WAY_ROUTED;
  return ways[myr_find_ends(terrain, myr_clearance_for(terrain, journey->radius), journey, &start,
                            &goal)];
}

bool myr_is_best_way(const myr_terrain *terrain, const myr_journey *journey) {
  myr_vec2 to = myr_flat(journey->to);
  float fair = myr_distance(myr_flat(journey->from), to) * 1.001F + terrain->cell_size * 0.1F;
  return myr_can_walk(terrain, journey->from, journey->to, journey->radius) &&
         (!terrain->has_costs || myr_line_cost(terrain, journey->from, to) <= fair) &&
         (!terrain->links ||
          myr_least_by_teleport(terrain, myr_clearance_for(terrain, journey->radius),
                                myr_column_at(terrain, to),
                                journey->keys) >= fair * terrain->cells_per_metre - 1);
}

myr_way myr_ground_way(myr_ground ground, const myr_journey *journey) {
  if (ground.has_host_routes)
    return MYR_WAY_ROUTED;
  if (!ground.terrain || myr_is_best_way(ground.terrain, journey))
    return MYR_WAY_STRAIGHT;
  return myr_ground_connection(ground, journey);
}
