/* Materials: damage, costs in paths, regions under edits, and what they do to members. */
#include "support.h"

#include "route/pathfinder.h"

enum { WIDTH = 140, DEPTH = 70, CELLS = WIDTH * DEPTH };

static void scribble(myr_terrain *terrain, uint64_t *seed, uint32_t edits) {
  for (; edits; edits--) {
    float x = next_random(seed) % WIDTH, z = next_random(seed) % DEPTH, length = edits % 7 ? 4 : 40;
    bool across = next_random(seed) % 2;
    paint(terrain, (myr_material[]){MYR_GROUND, MYR_WALL, MUD, MUD, DIRT}[next_random(seed) % 5], x,
          z, x + (across ? length : 2), z + (across ? 2 : length));
  }
}

static float cost_at(const myr_terrain *terrain, int span, int x, int z) {
  for (int i = 0; i < span * span; i++)
    if (myr_terrain_material(terrain, myr_terrain_cell(terrain, x + i % span, z + i / span))->solid)
      return INFINITY;
  return myr_terrain_material(terrain, myr_terrain_cell(terrain, x + span / 2, z + span / 2))->cost;
}

static void find_cheapest(const float *costs, int start, double *cheapest) {
  static int queue[CELLS];
  static bool queued[CELLS];
  for (int i = 0; i < CELLS; i++)
    cheapest[i] = i == start ? 0 : INFINITY;
  queue[0] = start;
  for (int head = 0, tail = 1; head != tail; head++) {
    int cell = queue[head % CELLS];
    queued[cell] = false;
    for (int i = 0; i < 9; i++) {
      int dx = i % 3 - 1, dz = i / 3 - 1, next = cell + dz * WIDTH + dx;
      if (cell % WIDTH + dx < 0 || cell % WIDTH + dx >= WIDTH || next < 0 || next >= CELLS ||
          isinf(costs[cell + dx] + costs[next - dx]))
        continue;
      double total = cheapest[cell] + hypot(dx, dz) * (costs[cell] + costs[next]) / 2;
      if (total < cheapest[next] - 1e-9) {
        cheapest[next] = total;
        if (!queued[next])
          queue[tail++ % CELLS] = next;
        queued[next] = true;
      }
    }
  }
}

static double cost_of_corners(myr_pathfinder *finder, const myr_terrain *terrain, myr_vec3 from) {
  myr_vec3 corners[1024];
  uint32_t count;
  double total = 0;
  assert_ok(myr_pathfinder_points(finder, terrain, corners, COUNT_OF(corners), &count));
  for (uint32_t i = 0; i < count; from = corners[i++])
    for (int step = 0; step < 500; step++) {
      float t = (step + 0.5F) / 500;
      myr_vec3 on = at(from.x + (corners[i].x - from.x) * t, from.z + (corners[i].z - from.z) * t);
      total += myr_terrain_material(terrain, myr_terrain_at(terrain, on))->cost *
               ground_distance(from, corners[i]) / 500;
    }
  return total;
}

TEST(paths_are_the_cheapest_and_regions_right_after_any_edits) {
  static float costs[CELLS];
  static double cheapest[CELLS];
  uint64_t seed = 5;
  uint32_t found = 0, cut_off = 0;
  myr_pathfinder *finder;
  myr_terrain *terrain = varied_ground(WIDTH, DEPTH, 1);
  assert_ok(myr_terrain_add_body(terrain, 1, NULL));
  assert_ok(myr_pathfinder_create(&(myr_pathfinder_def){sizeof(myr_pathfinder_def), {0}, CELLS},
                                  &finder, NULL));
  for (int round = 0; round < 40; round++) {
    int span = round % 2 + 1, start;
    scribble(terrain, &seed, 9);
    for (int i = 0; i < CELLS; i++)
      costs[i] = cost_at(terrain, span, i % WIDTH, i / WIDTH);
    while (isinf(costs[start = next_random(&seed) % CELLS])) {
    }
    find_cheapest(costs, start, cheapest);
    for (int goal = round; goal < CELLS; goal += 397) {
      div_t a = div(start, WIDTH), b = div(goal, WIDTH);
      myr_path_query query = {sizeof query,
                              at(a.rem + span * 0.5F, a.quot + span * 0.5F),
                              at(b.rem + span * 0.5F, b.quot + span * 0.5F),
                              span * 0.45F,
                              0,
                              1e9F};
      if (isinf(costs[goal]))
        continue;
      assert_int_equal(myr_pathfinder_begin(finder, terrain, &query, NULL),
                       isinf(cheapest[goal]) ? MYR_UNREACHABLE : MYR_PENDING);
      cut_off += isinf(cheapest[goal]) != 0;
      if (isinf(cheapest[goal]))
        continue;
      assert_ok(myr_pathfinder_advance(finder, terrain, &(uint32_t){MYR_UNLIMITED}));
      assert_near(finder->nodes[finder->search.end].cost / 5741.0, cheapest[goal], 0.05);
      if (span == 1)
        assert_between(cost_of_corners(finder, terrain, query.from), 0,
                       cheapest[goal] * 1.01 + 0.01);
      found++;
    }
  }
  assert_true(found > 200 && cut_off > 10);
  myr_pathfinder_destroy(finder);
  myr_terrain_destroy(terrain);
}

TEST(cells_break_when_their_hit_points_are_gone) {
  myr_terrain *terrain = varied_ground(9, 9, 1);
  myr_area area = {2, 2, 5, 3};
  uint32_t broken;
  paint(terrain, ROCK, 2, 2, 4, 3);
  paint(terrain, MYR_WALL, 4, 2, 5, 3);
  for (int blow = 1; blow <= 10; blow++) {
    assert_near(myr_terrain_hit_points(terrain, 2, 2), 55 - blow * 5, 0.01);
    assert_ok(myr_terrain_damage(terrain, area, 5, &broken, NULL));
    assert_int_equal(broken, blow == 10 ? 2 : 0);
  }
  assert_true(myr_terrain_cell(terrain, 3, 2) == DIRT &&
              myr_terrain_hit_points(terrain, 3, 2) == 10);
  assert_ok(myr_terrain_damage(terrain, area, 4, NULL, NULL));
  paint(terrain, DIRT, 3, 2, 4, 3); /* which mends it */
  assert_ok(myr_terrain_damage(terrain, (myr_area){-99, -99, 99, 99}, 6, &broken, NULL));
  assert_true(broken == 1 && myr_terrain_is_clear(terrain, at(2.5F, 1), at(2.5F, 4), 0.4F));
  assert_true(myr_terrain_cell(terrain, 3, 2) == DIRT &&
              myr_terrain_cell(terrain, 4, 2) == MYR_WALL);
  assert_int_equal(myr_terrain_damage(terrain, area, NAN, NULL, NULL), MYR_INVALID);
  assert_int_equal(myr_terrain_damage(terrain, area, -1, NULL, NULL), MYR_INVALID);
  myr_terrain_destroy(terrain);
}

TEST(a_bad_material_is_refused_with_its_cause) {
  const struct {
    myr_material_def third;
    const char *cause;
  } cases[] = {{{.name = "bog", .cost = -1, .speed = 1}, "cost"},
               {{.name = "bog", .cost = NAN, .speed = 1}, "cost"},
               {{.name = "bog", .cost = 1}, "speed"},
               {{.name = "wall", .cost = 1, .speed = 1}, "same name"},
               {{.name = NULL}, "needs a name"},
               {{.name = "bog", .cost = 1, .speed = 1, .breaks_into = 3}, "breaks_into"}};
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    myr_material_def table[] = {{sizeof *table, false, 0, "ground", 1, 1},
                                {sizeof *table, true, 0, "wall", 1, 1},
                                cases[i].third};
    myr_terrain_def def = {sizeof def, {0}, 4, 4, 1, .materials = table, 3};
    myr_terrain *terrain;
    myr_error error;
    table[2].size = sizeof *table;
    assert_int_equal(myr_terrain_create(&def, &terrain, &error), MYR_INVALID);
    assert_contains(error.message, cases[i].cause);
  }
}

TEST(a_walker_goes_round_mud_if_that_is_cheaper_and_is_slow_in_it) {
  const char *brains[] = {go_to_goal, go_by_field};
  for (int i = 0; i < 4; i++) {
    bool has_way_round = i / 2;
    myr_terrain *terrain = varied_ground(40, 20, 1);
    paint(terrain, MUD, 15, has_way_round ? 5 : 0, 25, 20);
    myr_world *world = make_world(world_def(), terrain);
    myr_population_def def = swarm_def(1);
    def.placements = &(myr_placement){at(5, 10.5F), at(35, 10.5F), true};
    def.placement_count = 1;
    myr_population_id swarm = add_swarm(world, def, brains[i % 2]);
    uint32_t in_mud = 0;
    for (int tick = 0; tick < 2400; tick++) {
      run_ticks(world, 1);
      in_mud += myr_terrain_at(myr_world_terrain(world),
                               inspect(world, member(world, swarm, 0)).position) == MUD;
    }
    assert_near(in_mud / 60.0, has_way_round ? 0 : 10 / 0.7, 0.6);
    assert_int_equal(count_in_state(world, swarm, "arrived"), 1);
    myr_world_destroy(world);
  }
}

TEST(the_buried_are_moved_out_through_no_old_wall_or_else_reported) {
  myr_terrain *terrain = varied_ground(40, 20, 1);
  add_wall(terrain, 10, 0, 11, 20);
  paint(terrain, FIRE, 30, 0, 40, 20);
  myr_world *world = make_world(world_def(), terrain);
  myr_population_def def = swarm_def(2);
  def.placements = (myr_placement[]){{at(9.5F, 10.5F)}, {at(11.5F, 10.5F)}};
  def.placement_count = 2;
  myr_population_id swarm =
      add_swarm(world, def,
                "{`root`: {`type`: `machine`, `any`: [{`when`: `trapped`, `to`: `call`}, {`when`: "
                "`danger > 0.5`, `to`: `burn`}], `states`: {`rest`: {}, `call`: {}, `burn`: {}}}}");
  myr_event event = {0};
  char reason[80];
  run_ticks(world, 1);
  assert_ok(myr_world_fill(world, (myr_area){0, 0, 10, 20}, DIRT));
  assert_ok(myr_world_fill(world, (myr_area){11, 0, 30, 20}, DIRT));
  run_ticks(world, 1);
  assert_true(count_events(world, MYR_EVENT_TRAPPED) == 1 &&
              myr_world_event(world, 0, &event, sizeof event) && event.subject.slot == 0);
  assert_true(inspect(world, event.subject).position.x == 9.5F &&
              inspect(world, member(world, swarm, 1)).position.x == 30.5F);
  run_ticks(world, 20);
  assert_true(count_in_state(world, swarm, "call") == 1 &&
              count_in_state(world, swarm, "burn") == 1);
  myr_member_explain_stillness(world, event.subject, reason, sizeof reason);
  assert_contains(reason, "trapped");
  assert_ok(myr_world_damage(world, (myr_area){9, 10, 10, 11}, 10));
  run_ticks(world, 1);
  assert_true(myr_world_event(world, 0, &event, sizeof event) &&
              event.type == MYR_EVENT_CELL_BROKEN);
  assert_true(event.material == DIRT && event.position.x == 9.5F && event.position.z == 10.5F &&
              !event.subject.generation);
  myr_world_destroy(world);
}

RUN_TESTS(T(paths_are_the_cheapest_and_regions_right_after_any_edits),
          T(cells_break_when_their_hit_points_are_gone),
          T(a_bad_material_is_refused_with_its_cause),
          T(a_walker_goes_round_mud_if_that_is_cheaper_and_is_slow_in_it),
          T(the_buried_are_moved_out_through_no_old_wall_or_else_reported))
