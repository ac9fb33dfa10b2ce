/* The steer task, in a world. */
#include "support.h"

#define THEN(task)                                                                                 \
  "{`root`: {`type`: `machine`, `states`: {`go`: {`do`: " task                                     \
  ", `transitions`: [{`on`: `succeeded`, `to`: `arrived`}, {`on`: `failed`, `to`: `failed`}]}, "   \
  "`arrived`: {}, `failed`: {}}}}"
#define STEER(list) "{`type`: `steer`, `behaviours`: [" list "]}"

static myr_population_id add_one(myr_world *world, myr_vec3 from, myr_vec3 goal, float speed,
                                 const char *brain) {
  myr_population_def def = swarm_def(1);
  def.placements = &(myr_placement){from, goal, true};
  def.placement_count = 1;
  def.speed.low = def.speed.high = speed;
  return add_swarm(world, def, brain);
}

TEST(a_flock_is_three_entries_and_the_builder_makes_the_same) {
  myr_builder *b = myr_builder_create(NULL);
  myr_node root = myr_builder_node(b, "steer");
  myr_brain *built;
  myr_builder_append(b, root, "behaviours", myr_builder_node(b, "separate"));
  myr_builder_append(b, root, "behaviours", myr_builder_node(b, "align"));
  myr_builder_append(b, root, "behaviours", myr_builder_node(b, "cohere"));
  assert_ok(myr_builder_finish(b, root, &built, NULL));
  uint64_t hashes[2];
  for (int i = 0; i < 2; i++) {
    myr_world *world = make_world(world_def(), NULL);
    myr_population_def def = swarm_def(80);
    def.spawn = (myr_area){0, 0, 10, 10};
    def.brain = built;
    const myr_members *m = myr_population_members(
        world,
        add_swarm(world, def,
                  i ? NULL
                    : "{`root`: " STEER(
                          "{`type`: `separate`}, {`type`: `align`}, {`type`: `cohere`}") "}"));
    myr_vec3 mean = {0};
    run_ticks(world, 1500);
    for (uint32_t row = 0; row < 80; row++)
      mean = at(mean.x + m->vx[row] / 80, mean.z + m->vz[row] / 80);
    assert_between(hypotf(mean.x, mean.z), 1.1, 1.41);
    hashes[i] = myr_world_hash(world);
    myr_world_destroy(world);
  }
  assert_int_equal(hashes[0], hashes[1]);
  myr_brain_destroy(built);
  myr_builder_destroy(b);
}

TEST(arrive_succeeds_even_as_it_overshoots) {
  myr_world *world = make_world(world_def(), NULL);
  myr_population_id one = add_one(world, at(0, 0), at(30, 0), 20,
                                  THEN(STEER("{`type`: `arrive`, `range`: 0.1, `within`: 0.05}")));
  run_ticks(world, 150);
  assert_int_equal(count_in_state(world, one, "arrived"), 1);
  myr_world_destroy(world);
}

TEST(paths_and_fields_are_behaviours_that_finish_as_walks_do) {
  const char *brains[] = {
      THEN(STEER("{`type`: `follow_path`}, {`type`: `wander`, `weight`: 0.3}")),
      THEN(
          STEER("{`type`: `avoid_hazards`, `weight`: 0.2}, {`type`: `follow_field`, `within`: 1}")),
      THEN(STEER("{`type`: `follow_field`, `material`: `exit`}"))};
  for (int i = 0; i < 6; i++) {
    bool is_sealed = i >= 3;
    myr_terrain *terrain = varied_ground(40, 40, 1);
    add_wall(terrain, 20, 0, 21, is_sealed ? 40 : 34);
    paint(terrain, EXIT, 30, 5, 31, 6);
    myr_world *world = make_world(world_def(), terrain);
    myr_population_id one = add_one(world, at(10, 5), at(30, 5), 3, brains[i % 3]);
    run_ticks(world, 1800);
    assert_int_equal(count_in_state(world, one, is_sealed ? "failed" : "arrived"), 1);
    myr_world_destroy(world);
  }
}

TEST(context_reports_a_collision_ahead_and_its_best_target_as_facts) {
  myr_terrain *terrain = open_ground(40, 40, 1);
  add_wall(terrain, 22, 10, 23, 30);
  myr_world *world = make_world(world_def(), terrain);
  myr_population_id one =
      add_one(world, at(20, 20), at(30, 20), 2,
              "{`root`: {`type`: `machine`, `states`: {`look`: {`do`: {`type`: `steer`, `mode`: "
              "`context`, `behaviours`: [{`type`: `seek`}, {`type`: `seek`, `point`: [5, 20], "
              "`weight`: 0.9}, {`type`: `avoid_walls`}]},"
              "`transitions`: [{`when`: `collision_ahead`, `to`: `commit`}]}, `commit`: {`do`: "
              "{`type`: `move_to`, `point`: `best_target`}}}}}");
  run_ticks(world, 600);
  assert_between(ground_distance(inspect(world, member(world, one, 0)).position, at(5, 20)), 0,
                 0.5);
  myr_world_destroy(world);
}

TEST(weights_are_expressions_and_a_standstill_is_explained) {
  myr_world *world = make_world(world_def(), NULL);
  myr_population_id swarm = add_one(
      world, at(0, 0), at(30, 0), 2,
      "{`facts`: {`fear`: 1}, `root`: " STEER("{`type`: `seek`}, {`type`: `flee`, `from`: `goal`, "
                                              "`weight`: `fear`}, {`type`: `evade`}") "}");
  char reason[100];
  run_ticks(world, 60);
  myr_subject one = member(world, swarm, 0);
  myr_member_explain_stillness(world, one, reason, sizeof reason);
  assert_contains(reason, "cancel out");
  assert_ok(myr_member_set_fact(world, one, "fear", 3));
  run_ticks(world, 60);
  assert_near(inspect(world, one).velocity.x, -1, 0.01);
  myr_world_destroy(world);
}

TEST(mistakes_in_the_list_are_named_where_they_are) {
  const char *cases[][2] = {
      {STEER(""), "from 1 to 12"},
      {"{`type`: `steer`}", "'behaviours'"},
      {STEER("{`type`: `seperate`}"), "did you mean 'separate'"},
      {STEER("`seek`"), "must be"},
      {STEER("{`type`: `wander`, `range`: 1}"), "unknown key 'range'"},
      {STEER("{`type`: `avoid`}"), "needs the key 'point'"},
      {STEER("{`type`: `seek`, `weight`: -1}"), "negative"},
      {STEER("{`type`: `align`}, {`type`: `align`}"), "already is"},
      {STEER("{`type`: `follow_path`}, {`type`: `arrive`}"), "'follow_path' already is"},
      {"{`type`: `steer`, `headings`: 40, `behaviours`: [{`type`: `seek`}]}", "8 to 32"},
      {"{`type`: `steer`, `point`: `goal`, `behaviours`: [{`type`: `seek`}]}",
       "unknown key 'point'"}};
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    char text[300];
    myr_program *program;
    myr_error error;
    snprintf(text, sizeof text, "{`root`:\n%s}", cases[i][0]);
    myr_brain *brain = load_brain(text);
    assert_int_equal(myr_brain_check(brain, NULL, &program, &error), MYR_INVALID);
    assert_contains(error.message, cases[i][1]);
    assert_int_equal(error.line, 2);
    myr_brain_destroy(brain);
  }
}

TEST(a_crowd_that_arrives_packs_and_one_that_cannot_fails) {
  const char *const brains[] = {
      THEN(STEER("{`type`: `arrive`}")), THEN(STEER("{`type`: `arrive`}, {`type`: `separate`}")),
      THEN("{`type`: `steer`, `mode`: `context`, `behaviours`: [{`type`: `follow_field`}, {`type`: "
           "`separate`}, {`type`: `avoid_walls`}]}")};
  for (size_t i = 0; i < COUNT_OF(brains); i++) {
    myr_terrain *terrain = open_ground(60, 40, 1);
    add_wall(terrain, 55, 0, 58, 5);
    myr_world *world = make_world(world_def(), terrain);
    myr_population_def def = swarm_def(50);
    def.name = "many";
    def.spawn = (myr_area){2, 2, 20, 38};
    def.goal = at(40, 20);
    def.has_goal = true;
    myr_population_id many = add_swarm(world, def, brains[i]),
                      one = add_one(world, at(50, 2), at(56.5F, 2), 2, brains[0]);
    run_ticks(world, 60 * 70);
    assert_int_equal(count_in_state(world, many, "arrived"), 50);
    assert_int_equal(inspect(world, member(world, one, 0)).walk, MYR_WALK_STUCK);
    myr_world_destroy(world);
  }
}

#define IN_BOTH_MODES(list)                                                                        \
  { THEN(STEER(list)), THEN("{`type`: `steer`, `mode`: `context`, `behaviours`: [" list "]}") }

TEST(avoiding_walls_stops_no_digger_and_avoiding_hazards_leads_out_of_one) {
  const char *const digging[] = IN_BOTH_MODES("{`type`: `follow_field`}, {`type`: `avoid_walls`}"),
                    *const shunning[] = IN_BOTH_MODES("{`type`: `avoid_hazards`}");
  for (int i = 0; i < 2; i++) {
    myr_terrain *terrain = varied_ground(50, 30, 1);
    paint(terrain, DIRT, 20, 0, 21, 30);
    paint(terrain, FIRE, 35, 15, 45, 27);
    myr_world *world = make_world(world_def(), terrain);
    myr_population_def def = swarm_def(1);
    def.name = "digger";
    def.placements = &(myr_placement){at(10, 8), at(40, 8), true};
    def.placement_count = 1;
    def.dig_rate = 5;
    myr_population_id digger = add_swarm(world, def, digging[i]),
                      burning = add_one(world, at(40, 21), at(0, 0), 3, shunning[i]);
    run_ticks(world, 180);
    assert_int_equal(myr_terrain_at(myr_world_terrain(world),
                                    inspect(world, member(world, burning, 0)).position),
                     MYR_GROUND);
    run_ticks(world, 60 * 50);
    assert_int_equal(count_in_state(world, digger, "arrived"), 1);
    myr_world_destroy(world);
  }
}

RUN_TESTS(T(a_crowd_that_arrives_packs_and_one_that_cannot_fails),
          T(avoiding_walls_stops_no_digger_and_avoiding_hazards_leads_out_of_one),
          T(a_flock_is_three_entries_and_the_builder_makes_the_same),
          T(arrive_succeeds_even_as_it_overshoots),
          T(paths_and_fields_are_behaviours_that_finish_as_walks_do),
          T(context_reports_a_collision_ahead_and_its_best_target_as_facts),
          T(weights_are_expressions_and_a_standstill_is_explained),
          T(mistakes_in_the_list_are_named_where_they_are))
