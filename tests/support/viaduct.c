#include "viaduct.h"

#include "level/level.h"

myr_bake_def viaduct_mesh(uint32_t parts) {
  static built_mesh m;
  m.count = 0;
  add_floor(&m, parts & ANNEX ? -12 : -1, -1, 37, 21, 0);
  add_box(&m, 0, 0, 0, 10, 4, 8);
  add_box(&m, 26, 0, 0, 36, 4, 8);
  add_sheet(&m, (myr_vec3){2, 4, 8}, (myr_vec3){0, -4, 10}, (myr_vec3){4, 0, 0});
  if (parts & BRIDGE)
    add_box(&m, 10, 3.7F, 2, 26, 4, 6);
  if (parts & EAST_RAMP)
    add_sheet(&m, (myr_vec3){30, 4, 8}, (myr_vec3){0, -4, 10}, (myr_vec3){4, 0, 0});
  if (parts & SCREEN)
    add_box(&m, 17, 0, 9, 19, 12, 20);
  return bake_def_of(&m);
}

myr_level *bake_viaduct(uint32_t parts) {
  return bake_level(viaduct_mesh(parts));
}

myr_population_def climbers(const char *name, uint32_t count) {
  myr_population_def def = swarm_def(count);
  def.name = name;
  def.spawn = (myr_area){8, 12, 16, 19};
  def.spawn_low = -1;
  def.spawn_high = 1;
  def.goal = (myr_vec3){31, 4, 4};
  def.has_goal = true;
  def.speed.low = def.speed.high = 4;
  return def;
}

myr_world *viaduct_world_on(myr_world_def def, myr_terrain *terrain) {
  def.budgets[MYR_WORK_ROUTE_NODES] = 60;
  def.budgets[MYR_WORK_FIELD_CELLS] = 1000;
  myr_world *world = make_world(def, terrain);
  add_swarm(world, climbers("by_path", 30), go_to_goal);
  add_swarm(world, climbers("by_field", 30), go_by_field);
  return world;
}

myr_world *viaduct_world(uint32_t parts) {
  return viaduct_world_on(world_def(), level_ground(bake_viaduct(parts)));
}

void set_viaduct(myr_world *world, uint32_t parts) {
  myr_level *level = bake_viaduct(parts);
  assert_ok(myr_world_set_level(world, level));
  myr_level_destroy(level);
}

bool is_on_viaduct(const myr_world *world, uint32_t parts) {
  myr_level *level = bake_viaduct(parts);
  bool is = myr_terrain_level(myr_world_terrain(world))->digest == level->digest;
  myr_level_destroy(level);
  return is;
}

void assert_all_arrive(myr_world *world) {
  enum { MOST_TICKS = 60 * 60 };
  floor_watch watches[4];
  uint32_t count = 0, waiting = 1;
  for (; myr_world_population(world, count).generation; count++)
    watches[count] = watch_floors(world, myr_world_population(world, count));
  for (uint32_t tick = 0; waiting && tick < MOST_TICKS; tick++) {
    run_ticks(world, 1);
    waiting = 0;
    for (floor_watch *watch = watches; watch < watches + count; watch++) {
      check_floors(watch);
      waiting += live(world, watch->swarm) - count_in_state(world, watch->swarm, "arrived");
    }
  }
  for (floor_watch *watch = watches; watch < watches + count; watch++)
    for (uint32_t slot = 0; slot < live(world, watch->swarm); slot++) {
      myr_member_info info = inspect(world, member(world, watch->swarm, slot));
      if (strcmp(info.state, "arrived") != 0)
        fail_msg("member %u of population %u is in '%s' at (%g, %g, %g), and its walk is %s", slot,
                 watch->swarm.index, info.state, info.position.x, info.position.y, info.position.z,
                 myr_walk_status_name(info.walk));
    }
  while (count)
    stop_watching(&watches[--count]);
}
