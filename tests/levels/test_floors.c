/* Everything that walks keeps to its own floor, and finds the stairs to another. */
#include "floor_watch.h"
#include "mesh_builder.h"

static myr_world *house_world(void) {
  return make_world(world_def(), level_ground(bake_house()));
}

static myr_population_def on_floor(uint32_t count, float height, myr_area spawn) {
  myr_population_def def = swarm_def(count);
  static const char *const names[] = {"below", "between", "above"};
  def.name = names[(int)height / 4];
  def.spawn = spawn;
  def.spawn_low = height - 1;
  def.spawn_high = height + 1;
  return def;
}

static void run_watched(myr_world *world, myr_population_id swarm, uint32_t ticks) {
  run_ticks(world, 1);
  floor_watch watch = watch_floors(world, swarm);
  for (uint32_t tick = 0; tick < ticks; tick++) {
    run_ticks(world, 1);
    check_floors(&watch);
  }
  stop_watching(&watch);
}

static uint32_t count_at_height(myr_world *world, myr_population_id swarm, float height) {
  const myr_members *m = myr_population_members(world, swarm);
  uint32_t count = 0;
  for (uint32_t row = 0; row < m->count; row++)
    count += fabsf(m->y[row] - height) < 0.05F;
  return count;
}

TEST(a_goal_overhead_is_reached_by_the_stairs) {
  const char *const brains[] = {go_to_goal, go_by_field};
  for (uint32_t k = 0; k < 4; k++) {
    myr_world *world = house_world();
    myr_population_def def = on_floor(40, 0, (myr_area){31, 9, 37, 15});
    def.goal = (myr_vec3){34, 8.7F, 12};
    def.has_goal = true;
    def.speed.low = def.speed.high = 4;
    def.avoidance = k < 2 ? MYR_AVOID_CONTACT : MYR_AVOID_ANTICIPATE;
    myr_population_id swarm = add_swarm(world, def, brains[k % 2]);
    run_ticks(world, 60);
    assert_int_equal(count_in_state(world, swarm, "arrived"), 0);
    run_watched(world, swarm, 60 * 50);
    assert_int_equal(count_in_state(world, swarm, "arrived"), 40);
    assert_int_equal(count_at_height(world, swarm, 8), 40);
    myr_world_destroy(world);
  }
}

TEST(a_hillside_of_large_cells_is_climbed) {
  static built_mesh hill;
  add_sheet(&hill, (myr_vec3){0}, (myr_vec3){0, 39, 60}, (myr_vec3){60, 39, 0});
  for (uint32_t k = 0; k < 6; k++) {
    myr_bake_def bake = bake_def_of(&hill);
    bake.cell_size = 1 + (float)(k >> 1);
    myr_world *world = make_world(world_def(), level_ground(bake_level(bake)));
    for (uint32_t i = 11; i < 50; i++) {
      float x = (float)i + 0.1F;
      assert_false(is_solid_at(myr_world_terrain(world), (myr_vec3){x, x * 1.3F, x}));
    }
    myr_population_def def = swarm_def(10);
    def.spawn = (myr_area){11, 20, 19, 40};
    def.goal = (myr_vec3){45, 48.75F, 30};
    def.has_goal = true;
    def.speed.low = def.speed.high = 4;
    myr_population_id swarm = add_swarm(world, def, k % 2 ? go_by_field : go_to_goal);
    run_ticks(world, 60 * 25);
    assert_int_equal(count_in_state(world, swarm, "arrived"), 10);
    for (uint32_t slot = 0; slot < 10; slot++) {
      myr_vec3 end = inspect(world, member(world, swarm, slot)).position;
      assert_near(end.x, 45, 3);
      assert_near(end.y, (end.x + end.z) * 0.65, 0.2);
    }
    myr_world_destroy(world);
  }
}

TEST(bodies_on_different_floors_do_not_meet) {
  static const char *const flock =
      "{`root`: {`type`: `steer`, `behaviours`: [{`type`: `separate`, `range`: 2}]}}";
  for (uint32_t k = 0; k < 3; k++) {
    myr_world *world = house_world();
    const myr_placement places[] = {{.position = {34, 0, 12}},
                                    {.position = {34.1F, 4, 12}},
                                    {.position = {34, 8, 12.1F}},
                                    {.position = {34.2F, 8, 12.1F}}};
    myr_population_def def = swarm_def(4);
    def.placements = places;
    def.placement_count = 4;
    def.avoidance = (myr_avoidance[]){MYR_AVOID_CONTACT, MYR_AVOID_ANTICIPATE, MYR_AVOID_NONE}[k];
    myr_population_id swarm = add_swarm(world, def, k < 2 ? stand_idle : flock);
    run_watched(world, swarm, 60);
    for (uint32_t slot = 0; slot < 4; slot++) {
      float moved = ground_distance(inspect(world, member(world, swarm, slot)).position,
                                    places[slot].position);
      assert_between(moved, slot < 2 ? 0 : 0.15, slot < 2 ? 0.01 : 3);
    }
    myr_world_destroy(world);
  }
}

TEST(a_floor_blocks_sight_and_its_edge_does_not) {
  static const char *const spot =
      "{`root`: {`type`: `machine`, `states`: {`alone`: {`transitions`: [{`when`: `target_seen`, "
      "`to`: `seen`}]}, `seen`: {}}}}";
  const myr_placement places[] = {{.position = {22, 0, 12}},
                                  {.position = {14, 0, 12}},
                                  {.position = {26, 4, 12}},
                                  {.position = {36, 8, 12}}};
  myr_world *world = house_world();
  myr_population_def def = swarm_def(4);
  def.placements = places;
  def.placement_count = 4;
  def.sight.low = def.sight.high = 30;
  add_marker(world, "player", (myr_vec3){20.5F, 4, 12});
  myr_population_id swarm = add_swarm(world, def, spot);
  run_ticks(world, 60);
  for (uint32_t slot = 0; slot < 4; slot++)
    assert_string_equal(inspect(world, member(world, swarm, slot)).state,
                        slot == 1 || slot == 2 ? "seen" : "alone");
  myr_world_destroy(world);
}

TEST(distances_agree_about_height) {
  static const char *const compare =
      "{`root`: {`type`: `machine`, `states`: {`unsure`: {`transitions`: [{`when`: "
      "`abs(target_distance - 5) < 0.01 && abs(distance(target) - 5) < 0.01 && "
      "abs(distance(player) - 5) < 0.01 && "
      "abs(goal_distance - 5) < 0.01 && abs(distance(goal) - 5) < 0.01`, `to`: `agreed`}]}, "
      "`agreed`: {}}}}";
  myr_world *world = house_world();
  myr_population_def def = swarm_def(1);
  def.placements =
      &(myr_placement){.position = {17.5F, 0, 12}, .goal = {20.5F, 4.6F, 12}, .has_goal = true};
  def.placement_count = 1;
  add_marker(world, "player", (myr_vec3){20.5F, 4, 12});
  myr_population_id swarm = add_swarm(world, def, compare);
  run_ticks(world, 60);
  assert_int_equal(count_in_state(world, swarm, "agreed"), 1);
  myr_world_destroy(world);
}

TEST(spawns_and_area_queries_keep_to_their_floor) {
  myr_world *world = house_world();
  myr_population_id swarms[3];
  for (uint32_t k = 0; k < 3; k++)
    swarms[k] = add_swarm(world, on_floor(10 + k, k * 4, (myr_area){33, 11, 36, 14}), stand_idle);
  run_ticks(world, 30);
  for (uint32_t k = 0; k < 6; k++) {
    myr_area_query query;
    myr_found found[64];
    uint32_t count, floor = k % 3;
    myr_area_query_init(&query, sizeof query);
    query.centre = (myr_vec3){34.5F, floor * 4 + 1.2F, 12.5F};
    query.needs_sight = k >= 3;
    query.radius = query.needs_sight ? 20 : 2.4F;
    assert_ok(myr_world_find_near(world, &query, found, 64, &count, NULL));
    assert_int_equal(count_at_height(world, swarms[floor], floor * 4), 10 + floor);
    assert_int_equal(count, 10 + floor);
    for (uint32_t i = 0; i < count; i++)
      assert_int_equal(found[i].subject.population, swarms[floor].index);
  }
  myr_world_destroy(world);
}

TEST(patrols_and_flights_stay_on_their_floor) {
  static const char *const brains[] = {
      "{`root`: {`type`: `patrol`, `radius`: 12}}", "{`root`: {`type`: `flee`, `from`: `player`}}",
      "{`root`: {`type`: `steer`, `behaviours`: [{`type`: `wander`}, {`type`: `avoid_walls`}]}}"};
  for (uint32_t k = 0; k < COUNT_OF(brains); k++) {
    myr_world *world = house_world();
    add_marker(world, "player", (myr_vec3){36, 8, 10});
    myr_population_id swarm =
        add_swarm(world, on_floor(10, 8, (myr_area){31, 6, 34, 10}), brains[k]);
    run_ticks(world, 1);
    floor_watch watch = watch_floors(world, swarm);
    for (uint32_t tick = 0; tick < 600; tick++) {
      run_ticks(world, 1);
      check_floors(&watch);
    }
    assert_true(count_at_height(world, swarm, 8) >=
                (k < 2 ? 10 : 8)); /* a wanderer may find the ramp */
    for (uint32_t slot = 0; slot < 10; slot++)
      assert_true(watch.walked[slot] > 3);
    stop_watching(&watch);
    myr_world_destroy(world);
  }
}

TEST(a_wall_on_one_floor_stops_only_that_floor_until_it_is_dug) {
  myr_world *world = house_world();
  myr_population_id swarms[3];
  assert_ok(myr_world_fill_box(world, (myr_vec3){33, 3, 0}, (myr_vec3){33.5F, 9, 24}, DIRT));
  for (uint32_t k = 0; k < 3; k++) {
    myr_population_def def = on_floor(5, k * 4, (myr_area){29, 8, 31, 14});
    def.goal = (myr_vec3){38, k * 4, 12};
    def.has_goal = true;
    def.dig_rate = k == 2 ? 30 : 0;
    swarms[k] = add_swarm(world, def, go_by_field);
  }
  for (uint32_t tick = 0; tick < 60 * 20; tick++) {
    myr_event event;
    run_ticks(world, 1);
    for (uint32_t i = 0; myr_world_event(world, i, &event, sizeof event); i++)
      if (event.type == MYR_EVENT_CELL_BROKEN)
        assert_near(event.position.y, 8, 0.05);
  }
  for (uint32_t k = 0; k < 3; k++)
    assert_int_equal(count_in_state(world, swarms[k], k == 1 ? "failed" : "arrived"), 5);
  myr_world_destroy(world);
}

TEST(flyers_do_not_pass_through_a_floor) {
  myr_world *world = house_world();
  myr_population_def def = on_floor(30, 0, (myr_area){30, 8, 36, 16});
  def.flies = def.has_goal = true;
  def.flight_low = (myr_vec3){0, 0.5F, 0};
  def.flight_high = (myr_vec3){40, 12, 24};
  def.spawn_high = 3;
  def.goal = (myr_vec3){33, 6, 12};
  def.speed.low = def.speed.high = 5;
  myr_population_id swarm =
      add_swarm(world, def, "{`root`: {`type`: `steer`, `behaviours`: [{`type`: `seek`}]}}");
  float highest = 0;
  for (uint32_t tick = 0; tick < 300; tick++) {
    run_ticks(world, 1);
    const myr_members *m = myr_population_members(world, swarm);
    for (uint32_t row = 0; row < m->count; row++) {
      assert_false(m->y[row] > 3.6F && m->y[row] < 4.1F && m->x[row] > 20 && m->x[row] < 40 &&
                   m->z[row] > 0 && m->z[row] < 24);
      highest = fmaxf(highest, m->y[row]);
    }
  }
  assert_true(highest > 2.9F);
  myr_world_destroy(world);
}

TEST(rollback_repeats_a_climb) {
  myr_world *world = house_world();
  myr_population_def def = on_floor(200, 0, (myr_area){1, 1, 9, 20});
  def.goal = (myr_vec3){34, 8, 12};
  def.has_goal = true;
  def.speed.low = def.speed.high = 4;
  myr_snapshot *snapshot;
  add_swarm(world, def, go_by_field);
  assert_ok(myr_snapshot_create(world, &snapshot));
  for (uint32_t round = 0; round < 6; round++) {
    uint64_t hashes[2];
    run_ticks(world, 2);
    assert_ok(myr_snapshot_take(snapshot));
    for (uint32_t i = 0; i < 2; i++) {
      assert_ok(myr_snapshot_restore(snapshot));
      assert_ok(myr_world_fill_box(world, (myr_vec3){21 + round, 3, 6},
                                   (myr_vec3){22 + round, 5, 9}, MYR_WALL));
      run_ticks(world, 70);
      hashes[i] = myr_world_hash(world);
    }
    assert_int_equal(hashes[0], hashes[1]);
  }
  myr_snapshot_destroy(snapshot);
  myr_world_destroy(world);
}

/* ---- The host's own navmesh: a ramp from (-8, 0, 0) up to (-4, 4, 0), and a deck beyond ---- */

typedef struct navmesh {
  uint32_t count;
  myr_route_request last;
} navmesh;

static void find_routes(void *context, myr_world *world, const myr_route_request *requests,
                        uint32_t count) {
  navmesh *host = context;
  for (const myr_route_request *r = requests; r < requests + count; r++) {
    const myr_vec3 corners[] = {{-8, 0, 0}, {-4, 4, 0}, r->to};
    bool climbs = r->to.y > r->from.y + 2;
    host->count++;
    host->last = *r;
    assert_ok(myr_world_answer_route(world, r, climbs ? corners : corners + 2, climbs ? 3 : 1));
  }
}

static myr_world *host_world(navmesh *host) {
  myr_world_def def = world_def();
  def.context = host;
  def.request_routes = find_routes;
  return make_world(def, NULL);
}

TEST(a_hosts_navmesh_keeps_heights) {
  navmesh host = {0};
  myr_world *world = host_world(&host);
  const myr_placement places[] = {{.position = {8, 0, 0}, .goal = {8, 4, 0}, .has_goal = true},
                                  {.position = {4, 4, 3}},
                                  {.position = {4.1F, 0, 3}}};
  myr_population_def def = swarm_def(3);
  def.placements = places;
  def.placement_count = 3;
  def.speed.low = def.speed.high = 4;
  myr_population_id swarm = add_swarm(world, def, go_to_goal);
  run_ticks(world, 60);
  myr_subject climber = member(world, swarm, 0);
  assert_near(host.last.to.y, 4, 0);
  assert_int_equal(inspect(world, climber).walk, MYR_WALK_MOVING);
  assert_near(inspect(world, climber).destination.y, 4, 0);
  for (uint32_t tick = 0; tick < 500; tick++) {
    float before = inspect(world, climber).position.y;
    run_ticks(world, 1);
    assert_between(inspect(world, climber).position.y - before, 0, 0.1);
  }
  assert_string_equal(inspect(world, climber).state, "arrived");
  assert_near(inspect(world, climber).position.y, 4, 0.05);
  assert_near(inspect(world, member(world, swarm, 1)).position.x, 4, 0);
  myr_world_destroy(world);
}

TEST(flee_asks_the_host_for_its_way) {
  navmesh host = {0};
  myr_world *world = host_world(&host);
  myr_population_def def = swarm_def(1);
  def.placements = &(myr_placement){.position = {1, 4, 0}};
  def.placement_count = 1;
  add_marker(world, "player", (myr_vec3){0, 4, 0});
  myr_population_id swarm = add_swarm(world, def, "{`root`: {`type`: `flee`, `from`: `player`}}");
  run_ticks(world, 600);
  assert_between(host.count, 3, 10);
  assert_near(host.last.to.y, 4, 0);
  assert_between(inspect(world, member(world, swarm, 0)).position.x, 13, 15.1);
  myr_world_destroy(world);
}

/* The landing is in the ramp's chart, so a seam runs between it and the upper floor. */
TEST(a_body_slides_along_a_seam_at_any_distance_from_it) {
  static built_mesh m;
  for (int floor = 0; floor < 2; floor++) {
    add_floor(&m, 0, 0, 24, 20, floor * 3);
    add_floor(&m, floor ? 12 : 0, -4, floor ? 24 : 3, 0, floor * 3);
  }
  add_sheet(&m, (myr_vec3){3, 0, -4}, (myr_vec3){0, 0, 3}, (myr_vec3){9, 3, 0});
  myr_level *level = bake_level(bake_def_of(&m));
  myr_terrain *terrain;
  uint64_t seed = 1;
  assert_ok(myr_terrain_create(&(myr_terrain_def){sizeof(myr_terrain_def), .level = level},
                               &terrain, NULL));
  for (int i = 0; i < 20000; i++) {
    myr_vec3 from = {random_between(&seed, 15, 21), 3, random_between(&seed, -2, 2)};
    myr_vec3 to = {random_between(&seed, 15, 21), 3, random_between(&seed, -2, 2)};
    assert_true(myr_terrain_is_clear(terrain, from, to, random_between(&seed, 0.1F, 1.5F)));
  }
  myr_terrain_destroy(terrain);
  myr_level_destroy(level);
}

RUN_TESTS(T(a_body_slides_along_a_seam_at_any_distance_from_it),
          T(a_goal_overhead_is_reached_by_the_stairs), T(a_hillside_of_large_cells_is_climbed),
          T(bodies_on_different_floors_do_not_meet), T(a_floor_blocks_sight_and_its_edge_does_not),
          T(distances_agree_about_height), T(spawns_and_area_queries_keep_to_their_floor),
          T(patrols_and_flights_stay_on_their_floor),
          T(a_wall_on_one_floor_stops_only_that_floor_until_it_is_dug),
          T(flyers_do_not_pass_through_a_floor), T(rollback_repeats_a_climb),
          T(a_hosts_navmesh_keeps_heights), T(flee_asks_the_host_for_its_way))
