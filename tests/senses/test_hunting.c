/* Calls, remembering, leaders, feelers, unforeseen walls and area queries. */
#include "stage.h"
#include "systems/follow/follow.h"

enum { FENCE = 2, OIL };

static myr_world *yard(void) {
  const myr_material_def materials[] = {
      {sizeof *materials, .name = "ground", .cost = 1, .speed = 1},
      {sizeof *materials, true, .name = "wall", .cost = 1, .speed = 1},
      {sizeof *materials, true, .name = "fence", .cost = 1, .speed = 1, .hit_points = 10,
       .unforeseen = true},
      {sizeof *materials, .name = "oil", .cost = 9, .speed = 0.5F, .danger = 0.75F,
       .unforeseen = true}};
  myr_terrain_def def = {sizeof def, {0}, 60, 30, 1, .materials = materials, COUNT_OF(materials)};
  myr_terrain *terrain;
  assert_ok(myr_terrain_create(&def, &terrain, NULL));
  return make_world(world_def(), terrain);
}

static myr_subject add_one(myr_world *world, myr_population_def def, myr_vec3 from,
                           const char *brain) {
  def.placements = &(myr_placement){from};
  def.placement_count = 1;
  myr_population_id id = add_swarm(world, def, brain);
  run_ticks(world, 1);
  return member(world, id, 0);
}

static const char *const barger =
    "{`root`: {`type`: `machine`, `states`: {"
    "`walk`: {`do`: {`type`: `move_to`, `point`: [30.5, 15.5]}, `transitions`: [{`on`: "
    "`succeeded`, `to`: `there`},"
    "  {`when`: `bumped && surprise_ahead && distance(obstacle) < 1`, `to`: `break`}, {`when`: "
    "`danger_ahead > 0.5`, `to`: `balk`}]},"
    "`break`: {`do`: {`type`: `dig`}, `transitions`: [{`on`: `succeeded`, `to`: `walk`}]},"
    "`balk`: {}, `there`: {}}}}";

TEST(only_those_who_ignore_a_fence_walk_into_it_and_both_go_round_a_true_wall) {
  for (int ignores = 0; ignores < 2; ignores++) {
    myr_world *world = yard();
    myr_population_def def = swarm_def(1);
    def.ignores_unforeseen = ignores;
    def.dig_rate = 5;
    assert_ok(myr_world_fill(world, (myr_area){10, 10, 11, 20}, MYR_WALL));
    assert_ok(myr_world_fill(world, (myr_area){20, 3, 21, 27}, FENCE));
    myr_subject walker = add_one(world, def, at(5.5F, 15.5F), barger);
    uint32_t broken = 0, digging = 0;
    for (int tick = 0; tick < 3000; tick++) {
      run_ticks(world, 1);
      broken += count_events(world, MYR_EVENT_CELL_BROKEN);
      digging += strcmp(inspect(world, walker).state, "break") == 0;
      assert_false(is_solid_at(myr_world_terrain(world), inspect(world, walker).position));
    }
    assert_string_equal(inspect(world, walker).state, "there");
    assert_between(broken, ignores, ignores * 2);
    assert_between(digging * DT, 2.0 * broken, 2.8 * broken);
    myr_world_destroy(world);
  }
}

TEST(a_hazard_is_felt_only_at_the_end_of_the_feeler) {
  myr_world *world = yard();
  myr_population_def def = swarm_def(1);
  def.ignores_unforeseen = true;
  def.feeler = 2;
  def.think_interval = 0;
  assert_ok(myr_world_fill(world, (myr_area){20, 13, 23, 18}, OIL));
  myr_subject walker = add_one(world, def, at(5.5F, 15.5F), barger);
  run_ticks(world, 900);
  assert_string_equal(inspect(world, walker).state, "balk");
  assert_near(inspect(world, walker).position.x, 20 - 2 - 0.3, 0.06);
  assert_near(inspect(world, walker).position.z, 15.5, 0.01);
  myr_world_destroy(world);
}

TEST(the_foreseen_terrain_goes_back_with_a_restore) {
  myr_world *world = yard();
  myr_population_def def = swarm_def(40);
  myr_snapshot *snapshot;
  uint64_t hashes[2];
  def.ignores_unforeseen = true;
  def.dig_rate = 50;
  add_swarm(world, def, barger);
  assert_ok(myr_world_fill(world, (myr_area){20, 0, 21, 30}, FENCE));
  run_ticks(world, 30);
  assert_ok(myr_snapshot_create(world, &snapshot));
  for (int round = 0; round < 2; round++) {
    run_ticks(world, 200);
    assert_ok(myr_world_fill(world, (myr_area){25, 2, 26, 30}, MYR_WALL));
    run_ticks(world, 200);
    hashes[round] = myr_world_hash(world);
    assert_ok(myr_snapshot_restore(snapshot));
  }
  assert_int_equal(hashes[0], hashes[1]);
  myr_snapshot_destroy(snapshot);
  myr_world_destroy(world);
}

static const char *const pack =
    "{`facts`: {`rumour`: 0}, `root`: {`type`: `machine`, `states`: {"
    "`lead`: {`do`: {`type`: `move_to`}, `transitions`: [{`when`: `has_leader`, `to`: `follow`}]},"
    "`follow`: {`do`: {`type`: `follow_leader`, `copy`: `rumour`}, `transitions`: [{`when`: "
    "`!has_leader`, `to`: `lead`}]}}}}";

TEST(a_file_follows_its_first_copies_from_it_and_forms_again_when_that_dies) {
  myr_world *world = yard();
  myr_placement file[8];
  myr_population_def def = swarm_def(COUNT_OF(file));
  for (size_t i = 0; i < COUNT_OF(file); i++)
    file[i] = (myr_placement){at(10 - (float)i, 15), at(55, 15), true, true, 0};
  def.placements = file;
  def.placement_count = COUNT_OF(file);
  def.leader_range = 1.5F;
  assert_ok(myr_world_fill(world, (myr_area){40, 8, 41, 22}, MYR_WALL));
  myr_population_id id = add_swarm(world, def, pack);
  run_ticks(world, 1);
  assert_ok(myr_member_set_fact(world, member(world, id, 0), "rumour", 7));
  run_ticks(world, 240);
  const float *rumours = myr_population_column(world, id, "rumour", MYR_COLUMN_FLOAT);
  assert_true(rumours[inspect(world, member(world, id, 7)).row] == 7);
  assert_int_equal(count_in_state(world, id, "follow"), 7);
  assert_int_equal(myr_world_stats(world)->total_work[MYR_WORK_ROUTES], 1);
  assert_ok(myr_member_retire(world, member(world, id, 0)));
  run_ticks(world, 60);
  assert_string_equal(inspect(world, member(world, id, 1)).state, "lead");
  assert_int_equal(count_in_state(world, id, "follow"), 6);
  run_ticks(world, 3600);
  for (uint32_t slot = 1; slot < COUNT_OF(file); slot++)
    assert_true(ground_distance(inspect(world, member(world, id, slot)).position, at(55, 15)) < 6);
  myr_world_destroy(world);
}

TEST(followers_copy_what_their_leaders_had_before_any_task_ran_on_any_threads) {
  enum { COUNT = 1500, TICKS = 12 };
  uint64_t hashes[2];
  for (int is_threaded = 0; is_threaded < 2; is_threaded++) {
    myr_world_def world_settings = world_def();
    myr_pool *pool = NULL;
    if (is_threaded) {
      assert_ok(myr_pool_create(3, NULL, &pool, NULL));
      world_settings.jobs = myr_pool_jobs(pool);
    }
    myr_world *world = make_world(world_settings, NULL);
    myr_population_def def = swarm_def(COUNT);
    def.leader_range = 2;
    def.think_interval = 0;
    myr_population_id id = add_swarm(world, def, pack);
    run_ticks(world, 20);
    const myr_population *p = world->slots[id.index].population;
    assert_true(p->binding->program->thread_safe);
    uint32_t copies = 0;
    for (int tick = 0; tick < TICKS; tick++) {
      float *rumours = myr_population_column(world, id, "rumour", MYR_COLUMN_FLOAT);
      for (uint32_t row = 0; row < COUNT; row++)
        rumours[row] = (float)myr_slot_of(p->ids[row]);
      run_ticks(world, 1);
      rumours = myr_population_column(world, id, "rumour", MYR_COLUMN_FLOAT);
      for (uint32_t row = 0; row < COUNT; row++) {
        uint32_t leader = myr_leader_row(p, row);
        copies += leader != MYR_NONE;
        assert_true(rumours[row] == (float)myr_slot_of(p->ids[leader == MYR_NONE ? row : leader]));
      }
    }
    assert_true(copies > COUNT * TICKS / 4);
    hashes[is_threaded] = myr_world_hash(world);
    myr_world_destroy(world);
    myr_pool_destroy(pool);
  }
  assert_int_equal(hashes[0], hashes[1]);
}

TEST(no_chain_ever_loops_even_round_a_ring) {
  enum { RING = 20, ALL = 600 };
  myr_world *world = yard();
  myr_placement ring[RING];
  myr_population_def def = swarm_def(ALL);
  for (int i = 0; i < RING; i++) {
    float angle = (float)i * 6.2832F / RING;
    ring[i] = (myr_placement){at(50 + 3 * cosf(angle), 15 + 3 * sinf(angle)), .has_facing = true,
                              angle + 1.5708F};
  }
  def.placements = ring;
  def.placement_count = RING;
  def.spawn = (myr_area){1, 1, 25, 29};
  def.goal = at(12, 15);
  def.has_goal = true;
  def.leader_range = 1.5F;
  myr_population_id id = add_swarm(world, def, pack);
  const myr_population *p = world->slots[id.index].population;
  uint32_t longest = 0;
  for (int tick = 0; tick < 400; tick++) {
    run_ticks(world, 1);
    for (uint32_t row = 0; row < ALL; row++)
      for (uint32_t link = row, length = 0; (link = myr_leader_row(p, link)) != MYR_NONE;) {
        assert_true(++length < ALL);
        longest = length > longest ? length : longest;
      }
  }
  assert_true(longest >= RING - 1);
  myr_world_destroy(world);
}

TEST(a_brain_picks_its_quarry_and_asks_about_it) {
  myr_world *world = yard();
  myr_subject core = add_marker(world, "core", at(50, 15)),
              player = add_marker(world, "leader", at(5, 28));
  myr_population_def def = swarm_def(1);
  def.memory_capacity = 2;
  myr_subject hunter = add_one(
      world, def, at(5, 5),
      "{`facts`: {`quarry`: null, `spot`: [0, 0]}, `root`: {`type`: `parallel`, `children`: ["
      "{`type`: `machine`, `any`: [{`when`: `same(quarry, core) && distance(quarry) > 40`, `to`: "
      "`far`},"
      "{`when`: `known(quarry) && sees(quarry)`, `to`: `near`}], `states`: {`lost`: {}, `far`: {}, "
      "`near`: {`do`: {`type`: `remember`, `point`: `quarry`, `as`: `spot`, `keep`: true}}}},"
      "{`type`: `utility`, `options`: [{`do`: {`type`: `remember`, `point`: `core`, `as`: "
      "`quarry`, `keep`: true}},"
      "{`weight`: `2 * sees(leader)`, `do`: {`type`: `remember`, `point`: `leader`, `as`: "
      "`quarry`, `keep`: true}}]}]}}");
  myr_population_id id = myr_member_population(world, hunter);
  const myr_subject *quarry = myr_population_column(world, id, "quarry", MYR_COLUMN_SUBJECT);
  run_ticks(world, 60);
  assert_true(myr_subject_equal(*quarry, core));
  assert_string_equal(inspect(world, hunter).state, "far");
  assert_ok(myr_member_teleport(world, player, at(5, 9)));
  run_ticks(world, 60);
  assert_true(myr_subject_equal(*quarry, player));
  assert_string_equal(inspect(world, hunter).state, "near");
  assert_true(((const myr_vec3 *)myr_population_column(world, id, "spot", MYR_COLUMN_POINT))->z ==
              9);
  myr_world_destroy(world);
}

TEST(a_cooldown_can_be_asked_whether_it_is_ready) {
  open_root("{`type`: `machine`, `states`: {`rest`: {`transitions`: [{`when`: `ready(punch)`, "
            "`to`: `hit`}]},"
            "`hit`: {`do`: " OVER(cooldown, "`name`: `punch`, `seconds`: 2, ",
                                  DO(a)) ", `transitions`: [{`on`: `succeeded`, `to`: `rest`}]}}}");
  assert_decides("+a");
  finish(MYR_SUCCEEDED);
  assert_decides("");
  assert_string_equal(decide_after(1.99), "");
  assert_contains(reason(), "ready(punch) (ready(punch) = 0)");
  assert_string_equal(decide_after(0.01), "+a");
  close_stage(NULL);
}

static const char *check_error(const char *root) {
  static myr_error error;
  char text[512];
  myr_brain *brain;
  myr_program *program;
  snprintf(text, sizeof text, "{`facts`: {`n`: 0, `foe`: null}, `root`: %s}", root);
  if (myr_brain_load(json(text), strlen(text), "b", NULL, &brain, &error) == MYR_OK)
    assert_int_equal(myr_brain_check(brain, NULL, &program, &error), MYR_INVALID);
  myr_brain_destroy(brain);
  return error.message;
}

TEST(bad_calls_are_told_what_is_wrong) {
  assert_contains(check_error(IF("distanse(foe) < 1")), "did you mean 'distance'?");
  assert_contains(check_error(IF("same(foe)")), "'same' takes two names");
  assert_contains(check_error(IF("distance(n)")), "'n' is a number");
  assert_contains(check_error(IF("distance(1 + 2)")), "one that takes only names");
  assert_contains(check_error(IF("distance < 1")), "unknown name 'distance'");
  assert_contains(
      check_error(OVER(cooldown, "`name`: `punch`, `seconds`: 1, ", IF("ready(pnuch)"))),
      "did you mean 'punch'?");
  assert_contains(check_error(OVER(cooldown, "`seconds`: 1, ",
                                   OVER(cooldown, "`seconds`: 1, ", IF("ready(cooldown)")))),
                  "several cooldowns");
  assert_contains(check_error("{`type`: `remember`, `as`: `n`}"),
                  "must name a point or subject fact");
  assert_contains(check_error("{`type`: `follow_leader`, `copy`: `target`}"), "must name a fact");
}

TEST(an_area_query_finds_what_a_plain_search_does) {
  enum { ALL = 3000 };
  static myr_found found[ALL];
  myr_world *world = yard();
  uint64_t seed = 3;
  assert_ok(myr_world_fill(world, (myr_area){30, 5, 31, 25}, MYR_WALL));
  add_marker(world, "post", at(29, 15));
  myr_population_id id = add_swarm(world, swarm_def(ALL), stand_idle);
  run_ticks(world, 5);
  const myr_members *m = myr_population_members(world, id);
  for (int round = 0; round < 60; round++) {
    myr_area_query query = {sizeof query,
                            at(random_between(&seed, 20, 29), random_between(&seed, 0, 30)),
                            random_between(&seed, 0, 12),
                            round % 2 ? id : (myr_population_id){0},
                            round % 2 ? MYR_ALL_CATEGORIES : MYR_CATEGORY_MEMBER,
                            round % 3 == 0};
    uint32_t count, wanted = 0;
    float least = INFINITY;
    for (uint32_t row = 0; row < ALL; row++) {
      myr_vec3 place = at(m->x[row], m->z[row]);
      float distance = ground_distance(place, query.centre);
      if (distance <= query.radius + 0.3F &&
          (!query.needs_sight ||
           myr_terrain_is_clear(myr_world_terrain(world), query.centre, place, 0))) {
        wanted++;
        least = fminf(least, distance);
      }
    }
    assert_ok(myr_world_find_near(world, &query, found, ALL, &count, NULL));
    assert_int_equal(count, wanted);
    query.nearest_first = true;
    myr_status status = myr_world_find_near(world, &query, found, 3, &count, NULL);
    assert_true(wanted <= 3 || (status == MYR_PARTIAL && count == 3));
    assert_true(!count || (fabsf(found[0].distance - least) < 1e-5F &&
                           myr_member_row(world, found[0].subject) == found[0].row));
    assert_true(count < 3 || found[1].distance <= found[2].distance);
  }
  uint32_t count;
  assert_int_equal(myr_world_find_near(world,
                                       &(myr_area_query){sizeof(myr_area_query), .radius = NAN},
                                       found, 1, &count, NULL),
                   MYR_INVALID);
  myr_world_destroy(world);
}

static uint32_t nearest_ahead_of(const myr_members *m, uint32_t row, double range) {
  uint32_t nearest = MYR_NONE;
  for (uint32_t mate = 0; mate < m->count; mate++) {
    double x = m->x[mate] - m->x[row], z = m->z[mate] - m->z[row], distance = hypot(x, z);
    if (distance < range && x * m->facing_x[row] + z * m->facing_z[row] >= distance / 2 &&
        x * m->facing_x[mate] + z * m->facing_z[mate] > 0) {
      range = distance;
      nearest = mate;
    }
  }
  return nearest;
}

TEST(in_a_throng_each_takes_the_nearest_leader_that_there_is) {
  for (uint32_t count = 20; count <= 1280; count *= 4) {
    myr_world *world = make_world(world_def(), NULL);
    myr_population_def def = swarm_def(count);
    def.spawn = (myr_area){0, 0, 6, 6};
    def.avoidance = MYR_AVOID_NONE;
    def.think_interval = 0;
    def.leader_range = 4;
    myr_population_id id = add_swarm(world, def, stand_idle);
    const myr_population *p = world->slots[id.index].population;
    run_ticks(world, 1);
    uint32_t refused = 0; /* for a loop or a long chain */
    for (uint32_t row = 0; row < count; row++) {
      uint32_t wanted = nearest_ahead_of(&p->members, row, 4), found = myr_leader_row(p, row);
      assert_true(found == wanted || found == MYR_NONE);
      refused += found != wanted;
    }
    assert_between(refused, 0, count / 10.0);
    myr_world_destroy(world);
  }
}

RUN_TESTS(T(in_a_throng_each_takes_the_nearest_leader_that_there_is),
          T(only_those_who_ignore_a_fence_walk_into_it_and_both_go_round_a_true_wall),
          T(a_hazard_is_felt_only_at_the_end_of_the_feeler),
          T(the_foreseen_terrain_goes_back_with_a_restore),
          T(a_file_follows_its_first_copies_from_it_and_forms_again_when_that_dies),
          T(no_chain_ever_loops_even_round_a_ring), T(a_brain_picks_its_quarry_and_asks_about_it),
          T(a_cooldown_can_be_asked_whether_it_is_ready), T(bad_calls_are_told_what_is_wrong),
          T(an_area_query_finds_what_a_plain_search_does),
          T(followers_copy_what_their_leaders_had_before_any_task_ran_on_any_threads))
