/* Giving a running world another level. */
#include "viaduct.h"

static uint32_t count_over_street(myr_world *world, float low, float high) {
  uint32_t count = 0;
  for (uint32_t i = 0; i < 2; i++) {
    const myr_members *m = myr_population_members(world, myr_world_population(world, i));
    for (uint32_t row = 0; row < m->count; row++)
      count += m->x[row] > 10.5F && m->x[row] < 25.5F && m->z[row] < 8 && m->y[row] >= low &&
               m->y[row] <= high;
  }
  return count;
}

static void run_onto_bridge(myr_world *world) {
  for (uint32_t tick = 0; tick < 1200 && count_over_street(world, 3, 5) < 20; tick++)
    run_ticks(world, 1);
  assert_true(count_over_street(world, 3, 5) >= 20);
}

/* Tries the middle of every column. */
static float distance_to_a_floor(const myr_terrain *terrain, myr_vec3 from) {
  myr_area all = myr_terrain_bounds(terrain);
  float least = 1e9F, y;
  uint32_t width = myr_terrain_width(terrain);
  for (uint32_t row = 0; row < myr_terrain_depth(terrain); row++)
    for (uint32_t column = 0; column < width; column++) {
      myr_vec3 middle = {all.x0 + (column + 0.5F) / 4, from.y, all.z0 + (row + 0.5F) / 4};
      if (myr_terrain_height(terrain, middle, &y))
        least = fminf(least, hypotf(ground_distance(from, middle), y - from.y));
    }
  return least;
}

TEST(a_bridge_collapses_under_a_crowd_and_a_ramp_appears) {
  myr_world *world = viaduct_world(BRIDGE);
  const myr_terrain *terrain = myr_world_terrain(world);
  myr_subject subjects[60];
  myr_vec3 before[60];
  run_onto_bridge(world);
  for (uint32_t i = 0; i < 60; i++) {
    subjects[i] = member(world, myr_world_population(world, i / 30), i % 30);
    before[i] = inspect(world, subjects[i]).position;
  }
  myr_bake_def mesh = viaduct_mesh(EAST_RAMP);
  myr_level *level;
  assert_ok(
      myr_level_rebake(myr_terrain_level(terrain), (myr_area){10, 2, 34, 18}, &mesh, &level, NULL));
  assert_ok(myr_world_set_level(world, level));
  myr_level_destroy(level);
  assert_ptr_equal(myr_world_terrain(world), terrain);
  assert_int_equal(count_over_street(world, 1, 5), 0);
  assert_true(count_over_street(world, -0.1F, 0.1F) > 5);
  for (uint32_t i = 0; i < 60; i++) {
    myr_vec3 now = inspect(world, subjects[i]).position;
    float moved = hypotf(ground_distance(before[i], now), now.y - before[i].y),
          nearest = distance_to_a_floor(terrain, before[i]);
    assert_between(moved, 0, before[i].x < 9.5F ? 0.001 : nearest + 1.1);
  }
  assert_all_arrive(world);
  myr_world_destroy(world);
}

TEST(those_whose_floor_has_gone_get_another_even_if_all_are_walled_up) {
  myr_world *world = viaduct_world(BRIDGE);
  run_onto_bridge(world);
  assert_ok(myr_world_fill(world, myr_terrain_bounds(myr_world_terrain(world)), MYR_WALL));
  run_ticks(world, 1);
  assert_true(count_over_street(world, 3, 5) >= 20);
  set_viaduct(world, 0);
  assert_int_equal(count_over_street(world, 1, 5), 0);
  myr_world_destroy(world);
}

TEST(those_in_a_new_wall_step_beside_it_and_a_new_ramp_lifts_those_at_its_foot) {
  const myr_placement places[] = {{.position = {17.4F, 0, 14}}, {.position = {32, 0, 16}}};
  myr_world *world = make_world(world_def(), level_ground(bake_viaduct(0)));
  myr_population_def def = swarm_def(2);
  def.placements = places;
  def.placement_count = 2;
  myr_population_id swarm = add_swarm(world, def, stand_idle);
  run_ticks(world, 1);
  set_viaduct(world, SCREEN | EAST_RAMP);
  myr_vec3 first = inspect(world, member(world, swarm, 0)).position,
           second = inspect(world, member(world, swarm, 1)).position;
  assert_between(first.x, 16, 17);
  assert_near(first.y, 0, 0.02);
  assert_near(second.y, 0.8, 0.05);
  assert_near(ground_distance(second, places[1].position), 0, 0);
  myr_world_destroy(world);
}

TEST(edits_damage_and_the_last_ticks_events_are_kept) {
  for (uint32_t is_packed = 0; is_packed < 2; is_packed++) {
    myr_terrain *terrain = level_ground(bake_viaduct(BRIDGE));
    myr_world_def def = world_def();
    def.event_capacity = is_packed ? 0 : 64;
    paint(terrain, ROCK, 20, 12, 21, 13);
    paint(terrain, DIRT, 22, 12, 23, 13);
    myr_world *world = make_world(def, terrain);
    assert_ok(myr_world_fill_box(world, (myr_vec3){14, 3, 0}, (myr_vec3){15, 5, 8}, MUD));
    assert_ok(myr_world_fill_box(world, (myr_vec3){16, -1, 0}, (myr_vec3){17, 1, 8}, FIRE));
    assert_ok(myr_world_damage(world, (myr_area){20, 12, 23, 13}, 20));
    run_ticks(world, 1);
    myr_event events[16], event;
    for (uint32_t i = 0; i < 16; i++)
      assert_true(myr_world_event(world, i, &events[i], sizeof event));
    set_viaduct(world, ANNEX);
    set_viaduct(world, ANNEX | SCREEN);
    const myr_terrain *now = myr_world_terrain(world);
    assert_int_equal(myr_terrain_at(now, at(14.5F, 4)), MYR_GROUND);
    assert_int_equal(myr_terrain_at(now, at(16.5F, 4)), FIRE);
    assert_int_equal(myr_terrain_at(now, at(22.5F, 12.5F)), MYR_GROUND);
    myr_area bounds = myr_terrain_bounds(now);
    assert_near(myr_terrain_hit_points(now, (20.5F - bounds.x0) * 4, (12.5F - bounds.z0) * 4), 30,
                0.01);
    assert_int_equal(count_events(world, MYR_EVENT_CELL_BROKEN), 16);
    for (uint32_t i = 0; myr_world_event(world, i, &event, sizeof event); i++)
      assert_memory_equal(&event.position, &events[i].position, sizeof event.position);
    assert_ok(myr_world_damage(world, (myr_area){20, 12, 23, 13}, 31));
    run_ticks(world, 1);
    assert_int_equal(count_events(world, MYR_EVENT_CELL_BROKEN), 16);
    for (uint32_t i = 0; myr_world_event(world, i, &event, sizeof event); i++)
      assert_near(event.position.x, 20.5, 0.5);
    myr_world_destroy(world);
  }
}

TEST(sight_heeds_the_new_solids) {
  static const char *const watch =
      "{`root`: {`type`: `machine`, `states`: {`alone`: {`transitions`: [{`when`: "
      "`target_seen`, "
      "`to`: `seen`}]}, `seen`: {`transitions`: [{`when`: `!target_seen`, `to`: `alone`}]}}}}";
  myr_world *world = make_world(world_def(), level_ground(bake_viaduct(0)));
  myr_population_def def = swarm_def(5);
  def.spawn = (myr_area){12, 13, 15, 16};
  def.sight.low = def.sight.high = 30;
  add_marker(world, "player", at(23, 15));
  myr_population_id swarm = add_swarm(world, def, watch);
  for (uint32_t round = 0; round < 3; round++) {
    set_viaduct(world, round % 2 ? SCREEN : 0);
    run_ticks(world, 60);
    assert_int_equal(count_in_state(world, swarm, "seen"), round % 2 ? 0 : 5);
  }
  myr_world_destroy(world);
}

/* Some are inside the wall when it appears, and the others have swept their way through its place.
 */
TEST(flyers_heed_the_new_solids) {
  myr_world *world = make_world(world_def(), level_ground(bake_viaduct(0)));
  myr_population_def def = swarm_def(60);
  def.flies = def.has_goal = true;
  def.spawn = (myr_area){8, 13, 16, 17};
  def.flight_low = (myr_vec3){0, 1, 11};
  def.flight_high = (myr_vec3){36, 6, 19};
  def.goal = (myr_vec3){34, 4, 15};
  def.speed.low = def.speed.high = 6;
  myr_population_id swarm =
      add_swarm(world, def, "{`root`: {`type`: `steer`, `behaviours`: [{`type`: `seek`}]}}");
  const myr_members *m = myr_population_members(world, swarm);
  uint32_t inside = 0;
  while (inside < 5) {
    run_ticks(world, 1);
    inside = 0;
    for (uint32_t row = 0; row < m->count; row++)
      inside += m->x[row] > 17.1F && m->x[row] < 18.9F;
  }
  set_viaduct(world, SCREEN);
  for (uint32_t tick = 0; tick < 120; tick++) {
    run_ticks(world, 1);
    for (uint32_t row = 0; row < m->count; row++)
      assert_false(m->x[row] > 17 && m->x[row] < 19 && m->y[row] < 12 && m->z[row] > 9 &&
                   m->z[row] < 20);
  }
  myr_world_destroy(world);
}

TEST(rollback_goes_back_and_forth_over_a_change) {
  myr_world *world = viaduct_world(BRIDGE);
  myr_snapshot *early, *late;
  uint64_t hashes[2][2];
  assert_ok(myr_world_fill_box(world, (myr_vec3){14, 3, 0}, (myr_vec3){15, 5, 8}, MUD));
  run_onto_bridge(world);
  assert_ok(myr_snapshot_create(world, &early));
  assert_ok(myr_snapshot_create(world, &late));
  for (uint32_t round = 0; round < 2; round++) {
    assert_ok(myr_snapshot_restore(early));
    assert_int_equal(myr_terrain_at(myr_world_terrain(world), (myr_vec3){14.5F, 4, 4}), MUD);
    run_ticks(world, 20);
    hashes[round][0] = myr_world_hash(world);
    set_viaduct(world, EAST_RAMP | ANNEX);
    run_ticks(world, 15);
    assert_ok(myr_snapshot_take(late));
    run_ticks(world, 60);
    hashes[round][1] = myr_world_hash(world);
  }
  assert_memory_equal(hashes[0], hashes[1], sizeof hashes[0]);
  assert_ok(myr_snapshot_restore(early));
  assert_ok(myr_snapshot_restore(late));
  run_ticks(world, 60);
  assert_int_equal(myr_world_hash(world), hashes[0][1]);
  assert_int_equal(myr_world_stats(world)->allocations_while_stepping, 0);
  myr_snapshot_destroy(late);
  myr_world_destroy(world);
  myr_snapshot_destroy(early);
}

TEST(a_level_may_have_other_cells_and_a_world_does_not_grow_by_changing) {
  myr_world *world = viaduct_world(BRIDGE);
  myr_bake_def mesh = viaduct_mesh(BRIDGE);
  mesh.cell_size = 0.15F;
  myr_level *fine = bake_level(mesh);
  uint64_t bytes[3];
  for (uint32_t round = 0; round < 3; round++) {
    set_viaduct(world, BRIDGE);
    run_ticks(world, 60);
    assert_ok(myr_world_set_level(world, fine));
    run_ticks(world, 60);
    bytes[round] = myr_world_stats(world)->reserved_bytes;
  }
  assert_int_equal(bytes[2], bytes[0]);
  assert_all_arrive(world);
  myr_level_destroy(fine);
  myr_world_destroy(world);
}

TEST(a_level_that_does_not_suit_is_refused) {
  static built_mesh m = {.material = MATERIALS};
  add_floor(&m, 0, 0, 20, 20, 0);
  myr_level *strange = bake_level(bake_def_of(&m));
  myr_world *world = viaduct_world(BRIDGE), *flat = make_world(world_def(), open_ground(8, 8, 1));
  run_ticks(world, 30);
  uint64_t hash = myr_world_hash(world);
  assert_int_equal(myr_world_set_level(world, strange), MYR_INVALID);
  assert_contains(myr_world_error(world)->message, "baked with more materials");
  assert_int_equal(myr_world_set_level(world, NULL), MYR_INVALID);
  assert_ok(myr_world_set_level(world, myr_terrain_level(myr_world_terrain(world))));
  assert_int_equal(myr_world_hash(world), hash);
  assert_int_equal(myr_world_set_level(flat, strange), MYR_INVALID);
  assert_contains(myr_world_error(flat)->message, "was not made on a level");
  myr_level_destroy(strange);
  myr_world_destroy(world);
  myr_world_destroy(flat);
}

RUN_TESTS(T(a_bridge_collapses_under_a_crowd_and_a_ramp_appears),
          T(those_whose_floor_has_gone_get_another_even_if_all_are_walled_up),
          T(those_in_a_new_wall_step_beside_it_and_a_new_ramp_lifts_those_at_its_foot),
          T(edits_damage_and_the_last_ticks_events_are_kept), T(sight_heeds_the_new_solids),
          T(flyers_heed_the_new_solids), T(rollback_goes_back_and_forth_over_a_change),
          T(a_level_may_have_other_cells_and_a_world_does_not_grow_by_changing),
          T(a_level_that_does_not_suit_is_refused))
