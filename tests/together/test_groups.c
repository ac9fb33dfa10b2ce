/* Groups on the move: their shapes, their routes, and members who come and go. */
#include "groups_rig.h"

/* The most by which any two have come nearer or drawn apart. */
static float distortion(const troop *t, const myr_vec3 *before) {
  float most = 0;
  for (uint32_t i = 0; i < t->count; i++)
    for (uint32_t k = 0; k < i; k += 3)
      most = fmaxf(most, fabsf(ground_distance(place_of(t, i), place_of(t, k)) -
                               ground_distance(before[i], before[k])));
  return most;
}

static void note_places(const troop *t, myr_vec3 *places) {
  for (uint32_t i = 0; i < t->count; i++)
    places[i] = place_of(t, i);
}

TEST(a_block_holds_its_shape_narrows_for_a_gate_and_forms_again) {
  myr_terrain *terrain = open_ground(110, 50, 1);
  add_wall(terrain, 60, 0, 62, 23);
  add_wall(terrain, 60, 27, 62, 50);
  troop t = block_at(world_on(terrain), 100, 12, 25);
  myr_vec3 before[MOST];
  send_to(&t, at(90, 25));
  pass(t.world, 9);
  note_places(&t, before);
  pass(t.world, 4);
  assert_between(distortion(&t, before), 0, 0.1);
  assert_between(ground_distance(place_of(&t, 0), before[0]) / 4, 1.85, 2.01);
  while (info_of(&t).position.x < 68)
    pass(t.world, 0.5F);
  assert_int_equal(info_of(&t).narrowed_to, 4);
  assert_between(furthest_from_slot(&t), 0, 0.5);
  settle(&t, 40);
  assert_stands(&t, at(90, 25), 9, 9);
  assert_int_equal(myr_world_stats(t.world)->allocations_while_stepping, 0);
  myr_world_destroy(t.world);
}

TEST(each_formation_has_its_own_outline) {
  const myr_offset cross[] = {{0, 3}, {-2, 0}, {2, 0}, {0, -3}};
  const struct {
    myr_formation formation;
    uint32_t count, width;
    float depth, breadth;
  } cases[] = {{MYR_FORMATION_BLOCK, 24, 6, 3, 5},        {MYR_FORMATION_LINE, 15, 0, 0, 14},
               {MYR_FORMATION_COLUMN, 16, 0, 7, 1},       {MYR_FORMATION_WEDGE, 15, 0, 3.46F, 4},
               {MYR_FORMATION_RING, 24, 0, 7.66F, 7.66F}, {MYR_FORMATION_OFFSETS, 4, 0, 6, 4}};
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    myr_group_shape shape = shape_of(cases[i].formation, cases[i].width);
    shape.offsets = cross;
    shape.offset_count = COUNT_OF(cross);
    troop t = raise_troop(world_on(i % 2 ? NULL : open_ground(60, 60, 1)), 0,
                          soldiers("first", cases[i].count, 15, 15), shape);
    face(&t, at(40, 35), 0);
    settle(&t, 45);
    assert_stands(&t, at(40, 35), cases[i].depth, cases[i].breadth);
    myr_world_destroy(t.world);
  }
}

TEST(a_line_wheels_as_one) {
  troop t =
      raise_troop(world_on(NULL), 0, soldiers("first", 24, 0, 0), shape_of(MYR_FORMATION_LINE, 12));
  myr_vec3 before[MOST];
  face(&t, at(0, 0), 0);
  settle(&t, 20);
  note_places(&t, before);
  face(&t, at(0, 30), 1.5707963F);
  for (int i = 0; i < 40; i++) {
    pass(t.world, 0.5F);
    assert_between(distortion(&t, before), 0, 0.4);
  }
  settle(&t, 10);
  assert_stands(&t, at(0, 30), 11, 1);
  myr_world_destroy(t.world);
}

TEST(an_about_turn_sends_nobody_through_the_block) {
  troop t = block_at(world_on(NULL), 64, 0, 0);
  myr_vec3 before[MOST];
  face(&t, at(0, 0), 0);
  settle(&t, 20);
  note_places(&t, before);
  send_to(&t, at(-20, 0));
  assert_between(settle(&t, 30), 0, 12);
  for (uint32_t i = 0; i < t.count; i++)
    assert_between(ground_distance(place_of(&t, i), at(before[i].x - 20, before[i].z)), 0, 0.2);
  myr_world_destroy(t.world);
}

/* The Hungarian method, for the least sum of squared distances. */
static double best_matching(const myr_vec3 *from, const myr_vec3 *to, uint32_t n) {
  double u[MOST + 1] = {0}, v[MOST + 1] = {0}, least[MOST + 1];
  uint32_t owner[MOST + 1] = {0}, way[MOST + 1] = {0};
  for (uint32_t i = 1; i <= n; i++) {
    bool used[MOST + 1] = {0};
    uint32_t column = 0;
    for (uint32_t k = 0; k <= n; k++)
      least[k] = INFINITY;
    for (owner[0] = i; owner[column];) {
      uint32_t row = owner[column], next = 0;
      used[column] = true;
      for (uint32_t k = 1; k <= n; k++) {
        double cost = pow(ground_distance(from[row - 1], to[k - 1]), 2) - u[row] - v[k];
        way[k] = !used[k] && cost < least[k] ? column : way[k];
        least[k] = used[k] ? least[k] : fmin(least[k], cost);
        next = !used[k] && (!next || least[k] < least[next]) ? k : next;
      }
      double step = least[next];
      for (uint32_t k = 0; k <= n; k++) {
        u[owner[k]] += used[k] ? step : 0;
        *(used[k] ? &v[k] : &least[k]) -= step;
      }
      column = next;
    }
    for (; column; column = way[column])
      owner[column] = owner[way[column]];
  }
  return -v[0];
}

TEST(slots_are_nearly_the_best_assignment) {
  for (uint64_t seed = 1; seed <= SEEDS(20); seed++) {
    uint64_t random = seed;
    myr_world_def def = world_def();
    def.group_capacity = 1;
    def.seed = seed;
    myr_population_def swarm = soldiers("first", 10 + next_random(&random) % 70, 0, 0);
    swarm.speed.low = swarm.speed.high = 0.05F;
    swarm.spawn = (myr_area){-12, -9, 12, 9};
    troop t = raise_troop(make_world(def, NULL), 0, swarm, shape_of(seed % 5, 0));
    myr_vec3 places[MOST], slots[MOST];
    double own = 0;
    pass(t.world, 1.5F);
    note_places(&t, places);
    for (uint32_t i = 0; i < t.count; i++) {
      assert_true(myr_member_slot(t.world, t.members[i], &slots[i]));
      own += pow(ground_distance(places[i], slots[i]), 2);
    }
    assert_between(own / best_matching(places, slots, t.count), 0.999, 1.05);
    myr_world_destroy(t.world);
  }
}

TEST(the_ranks_close_when_members_die) {
  troop t =
      raise_troop(world_on(NULL), 0, soldiers("first", 48, 0, 0), shape_of(MYR_FORMATION_BLOCK, 8));
  myr_vec3 before[MOST];
  face(&t, at(0, 0), 0);
  settle(&t, 20);
  note_places(&t, before);
  for (uint32_t i = 0; i < t.count; i++)
    if (before[i].x > 2) /* the front rank */
      assert_ok(myr_member_retire(t.world, t.members[i]));
  assert_between(settle(&t, 20), 0, 5);
  assert_int_equal(info_of(&t).count, 40);
  assert_stands(&t, at(0.5F, 0), 4, 7);
  for (uint32_t i = 0; i < t.count; i++)
    if (before[i].x < 2)
      assert_between(ground_distance(before[i], place_of(&t, i)), 0, 2.5);
  myr_world_destroy(t.world);
}

TEST(members_leave_to_fight_and_come_back) {
  troop t = block_at(world_on(open_ground(90, 40, 1)), 36, 10, 20);
  myr_vec3 slot;
  send_to(&t, at(75, 20));
  pass(t.world, 6);
  for (uint32_t i = 0; i < 6; i++) {
    assert_ok(myr_member_set_goal(t.world, t.members[i], &(myr_vec3){20 + 2.0F * i, 0, 35}));
    assert_ok(myr_member_set_fact(t.world, t.members[i], "fights", 1));
  }
  pass(t.world, 10);
  assert_int_equal(info_of(&t).slot_count, 30);
  assert_int_equal(info_of(&t).count, 36);
  assert_false(myr_member_slot(t.world, t.members[0], &slot));
  assert_between(furthest_from_slot(&t), 0, 0.2);
  assert_between(info_of(&t).speed, 1.85, 2.1);
  for (uint32_t i = 0; i < 6; i++)
    assert_ok(myr_member_set_fact(t.world, t.members[i], "fights", 0));
  settle(&t, 45);
  assert_stands(&t, at(75, 20), 5, 5);
  myr_world_destroy(t.world);
}

TEST(a_straggler_finds_its_way_and_a_prisoner_is_left_behind) {
  myr_terrain *terrain = open_ground(90, 50, 1);
  add_wall(terrain, 5, 34, 60, 35);
  add_wall(terrain, 70, 40, 77, 47);
  paint(terrain, MYR_GROUND, 72, 42, 75, 45);
  troop t = block_at(world_on(terrain), 25, 10, 20);
  char why[200];
  myr_vec3 slot;
  send_to(&t, at(75, 20));
  pass(t.world, 4);
  assert_ok(myr_member_teleport(t.world, t.members[0], at(30, 40)));
  assert_ok(myr_member_teleport(t.world, t.members[1], at(73.5F, 43.5F)));
  pass(t.world, 55);
  assert_int_equal(info_of(&t).status, MYR_GROUP_STANDING);
  assert_int_equal(info_of(&t).stragglers, 1);
  assert_true(myr_member_slot(t.world, t.members[0], &slot));
  assert_between(ground_distance(slot, place_of(&t, 0)), 0, 0.1);
  myr_member_explain_stillness(t.world, t.members[1], why, sizeof why);
  assert_contains(why, "it cannot get to its slot (group 0)");
  myr_member_explain_stillness(t.world, t.members[0], why, sizeof why);
  assert_contains(why, "it is in its slot");
  myr_world_destroy(t.world);
}

TEST(two_groups_cross_or_meet_head_on) {
  for (int way = 0; way < 3; way++) {
    myr_terrain *terrain = open_ground(70, 70, 1);
    if (way == 2) {
      add_wall(terrain, 34, 0, 36, 33);
      add_wall(terrain, 34, 37, 36, 70);
    }
    myr_vec3 from = way ? at(58, 35) : at(35, 58), to = way ? at(12, 35) : at(35, 12);
    troop a = block_at(world_on(terrain), 49, 12, 35);
    troop b = raise_troop(a.world, 1, soldiers("second", 49, from.x, from.z),
                          shape_of(MYR_FORMATION_BLOCK, 0));
    send_to(&a, at(58, 35));
    send_to(&b, to);
    float seconds = settle(&a, 100);
    assert_between(seconds + settle(&b, 100), 0, way == 2 ? 80 : way ? 30 : 45);
    assert_stands(&a, at(58, 35), 6, 6);
    assert_stands(&b, to, 6, 6);
    myr_world_destroy(a.world);
  }
}

TEST(a_line_keeps_its_width_before_a_gate_and_behind_it) {
  myr_terrain *terrain = open_ground(60, 40, 1);
  add_wall(terrain, 30, 0, 31, 18);
  add_wall(terrain, 30, 22, 31, 40);
  troop t = raise_troop(world_on(terrain), 0, soldiers("first", 32, 10, 20),
                        shape_of(MYR_FORMATION_LINE, 16));
  face(&t, at(27, 20), 0);
  settle(&t, 30);
  assert_stands(&t, at(27, 20), 1, 15);
  face(&t, at(34, 20), 0);
  settle(&t, 40);
  assert_stands(&t, at(34, 20), 1, 15);
  myr_world_destroy(t.world);
}

TEST(a_group_prefers_a_wide_way_to_a_slit) {
  myr_terrain *terrain = open_ground(80, 60, 1);
  add_wall(terrain, 40, 0, 41, 20);
  add_wall(terrain, 40, 21, 41, 32);
  add_wall(terrain, 40, 46, 41, 60);
  troop t = block_at(world_on(terrain), 64, 12, 20.5F);
  send_to(&t, at(68, 20.5F));
  while (info_of(&t).position.x < 45) {
    pass(t.world, 0.5F);
    assert_int_equal(info_of(&t).narrowed_to, 0);
  }
  settle(&t, 30);
  myr_world_destroy(t.world);
}

TEST(a_group_waits_for_a_way_and_goes_round_a_new_wall) {
  myr_terrain *terrain = open_ground(80, 40, 1);
  add_wall(terrain, 25, 0, 26, 40);
  troop t = block_at(world_on(terrain), 16, 10, 20);
  char why[200];
  send_to(&t, at(70, 20));
  pass(t.world, 6);
  assert_int_equal(info_of(&t).status, MYR_GROUP_BLOCKED);
  myr_member_explain_stillness(t.world, t.members[0], why, sizeof why);
  assert_contains(why, "no route leads to the goal of its group");
  assert_ok(myr_world_fill(t.world, (myr_area){25, 10, 26, 30}, MYR_GROUND));
  pass(t.world, 8);
  assert_ok(myr_world_fill(t.world, (myr_area){45, 0, 46, 30}, MYR_WALL));
  settle(&t, 50);
  assert_between(ground_distance(info_of(&t).position, at(70, 20)), 0, 0.5);
  myr_world_destroy(t.world);
}

TEST(a_group_climbs_two_ramps) {
  myr_population_def def = soldiers("first", 25, 6, 14);
  def.spawn_low = -1;
  def.spawn_high = 1;
  troop t =
      raise_troop(world_on(level_ground(bake_house())), 0, def, shape_of(MYR_FORMATION_BLOCK, 0));
  floor_watch watch = watch_floors(t.world, t.swarm);
  uint32_t most_stragglers = 0;
  send_to(&t, (myr_vec3){34, 8, 10});
  for (int tick = 0; tick < 75 * RATE; tick++) {
    pass(t.world, 1.0F / RATE);
    check_floors(&watch);
    most_stragglers += info_of(&t).stragglers > most_stragglers;
  }
  settle(&t, 1);
  assert_between(most_stragglers, 0, 3);
  assert_int_equal(info_of(&t).narrowed_to, 0);
  for (uint32_t i = 0; i < t.count; i++)
    assert_near(place_of(&t, i).y, 8, 0.3);
  stop_watching(&watch);
  myr_world_destroy(t.world);
}

TEST(a_group_crosses_a_link) {
  myr_link_def link;
  myr_link_def_init(&link, sizeof link);
  link.from = at(28.5F, 15.5F);
  link.to = at(33.5F, 15.5F);
  myr_terrain_def map = {sizeof map,     .width = 70,    .depth = 30,
                         .cell_size = 1, .links = &link, .link_count = 1};
  myr_terrain *terrain = ground_with(map);
  add_wall(terrain, 30, 0, 32, 30);
  troop t = block_at(world_on(terrain), 16, 10, 15.5F);
  send_to(&t, at(60, 15.5F));
  settle(&t, 60);
  assert_stands(&t, at(60, 15.5F), 3, 3);
  myr_world_destroy(t.world);
}

TEST(any_selection_takes_one_order) {
  myr_world_def def = world_def();
  def.group_capacity = 2;
  def.command_capacity = 4;
  myr_world *world = make_world(def, NULL);
  myr_population_def large = soldiers("large", 4, 10, 0);
  large.radius.low = large.radius.high = 1;
  myr_population_id small = add_swarm(world, soldiers("small", 30, 0, 0), SOLDIER),
                    giants = add_swarm(world, large, SOLDIER);
  pass(world, 1);
  troop t = {world, small, .count = 16};
  for (uint32_t i = 0; i < t.count; i++)
    t.members[i] = i < 4 ? member(world, giants, i) : member(world, small, i);
  myr_group_order order = {sizeof order, at(30, 20)};
  uint32_t again, other;
  assert_ok(myr_world_order(world, t.members, t.count, &order, &t.group));
  myr_subject rest[] = {member(world, small, 20), member(world, small, 21)};
  assert_ok(myr_world_order(world, rest, 2, &(myr_group_order){sizeof order}, &other));
  assert_int_not_equal(other, t.group);
  settle(&t, 40);
  assert_between(ground_distance(info_of(&t).position, order.position), 0, 0.1);
  assert_int_equal(myr_member_group(world, member(world, small, 0)), MYR_NONE);

  assert_ok(myr_world_order(world, t.members, t.count, &order, &again));
  assert_int_equal(again, t.group);
  assert_int_equal(myr_world_order(world, t.members, 5, &order, &again), MYR_FULL);
  assert_contains(myr_world_error(world)->message, "group_capacity from 2");
  assert_ok(myr_group_leave(world, rest, 2));
  pass(world, 0.1F);
  assert_ok(myr_world_order(world, t.members, 5, &order, &again));
  assert_int_equal(again, other);
  pass(world, 0.1F);
  assert_int_equal(info_of(&t).count, 11);
  myr_world_destroy(world);
}

TEST(brains_read_their_group) {
  myr_world *world = world_on(NULL);
  myr_population_id swarm = add_swarm(
      world, soldiers("first", 9, 0, 0),
      "{`root`: {`type`: `machine`, `states`: {"
      "`alone`: {`transitions`: [{`when`: `in_group && group_size == 9`, `to`: `ready`}]},"
      "`ready`: {`do`: {`type`: `keep_formation`}, `transitions`: [{`when`: `group_marching`, "
      "`to`: `marching`}]},"
      "`marching`: {`do`: {`type`: `keep_formation`}, `transitions`: [{`when`: `!"
      "group_marching && slot_distance < 0.1 && distance(slot) < 0.1`, `to`: `there`}]},"
      "`there`: {`do`: {`type`: `keep_formation`}}}}}");
  troop t = {world, swarm};
  pass(world, 1);
  assert_int_equal(count_in_state(world, swarm, "alone"), 9);
  assert_ok(myr_group_recruit(world, 0, swarm, 9));
  pass(world, 3);
  assert_int_equal(count_in_state(world, swarm, "ready"), 9);
  send_to(&t, at(10, 0));
  pass(world, 2);
  assert_int_equal(count_in_state(world, swarm, "marching"), 9);
  pass(world, 10);
  assert_int_equal(count_in_state(world, swarm, "there"), 9);
  myr_world_destroy(world);
}

static void assert_refused(myr_world *world, myr_status status, const char *cause) {
  assert_int_equal(status, MYR_INVALID);
  assert_contains(myr_world_error(world)->message, cause);
}

TEST(bad_input_is_refused_and_changes_nothing) {
  troop t = block_at(world_on(NULL), 4, 0, 0);
  myr_world *w = t.world;
  uint64_t hash = myr_world_hash(w);
  myr_group_shape shape = shape_of(MYR_FORMATION_OFFSETS, 0);
  myr_group_order order = {sizeof order, at(NAN, 0)};
  assert_refused(w, myr_group_halt(w, 4), "group_capacity of 4");
  assert_refused(w, myr_group_join(w, 0, NULL, 1), "NULL");
  assert_refused(w, myr_group_set_shape(w, 0, &shape), "offset_count");
  assert_refused(w, myr_world_order(w, t.members, 2, &order, NULL), "position");
  shape = shape_of(MYR_FORMATION_LINE, 0);
  shape.spacing = 0;
  order = (myr_group_order){sizeof order, .shape = &shape};
  assert_refused(w, myr_world_order(w, t.members, 2, &order, NULL), "spacing");
  assert_int_equal(myr_world_hash(w), hash);
  myr_world_destroy(w);

  w = make_world(world_def(), NULL);
  myr_population_def def = swarm_def(1);
  myr_brain *brain = load_brain(SOLDIER);
  def.brain = brain;
  assert_refused(w, myr_world_add_population(w, &def, NULL), "raise group_capacity from 0");
  myr_brain_destroy(brain);
  myr_world_destroy(w);
}

RUN_TESTS(T(a_block_holds_its_shape_narrows_for_a_gate_and_forms_again),
          T(each_formation_has_its_own_outline), T(a_line_wheels_as_one),
          T(an_about_turn_sends_nobody_through_the_block), T(slots_are_nearly_the_best_assignment),
          T(the_ranks_close_when_members_die), T(members_leave_to_fight_and_come_back),
          T(a_straggler_finds_its_way_and_a_prisoner_is_left_behind),
          T(two_groups_cross_or_meet_head_on),
          T(a_line_keeps_its_width_before_a_gate_and_behind_it),
          T(a_group_prefers_a_wide_way_to_a_slit),
          T(a_group_waits_for_a_way_and_goes_round_a_new_wall), T(a_group_climbs_two_ramps),
          T(a_group_crosses_a_link), T(any_selection_takes_one_order), T(brains_read_their_group),
          T(bad_input_is_refused_and_changes_nothing))
