/* Awkward orders: goals that are cramped, taken or given again, ways through cost zones and held
 * gates, and escorts. */
#include "groups_rig.h"

static float furthest_from(const troop *t, myr_vec3 point) {
  float most = 0;
  for (uint32_t i = 0; i < t->count; i++)
    most = fmaxf(most, ground_distance(point, place_of(t, i)));
  return most;
}

static myr_terrain *ground_with_door(float width) {
  myr_terrain *terrain = open_ground(130, 60, 1);
  add_wall(terrain, 60, 0, 61, 30);
  add_wall(terrain, 60, 30 + width, 61, 60);
  return terrain;
}

/* The path's last cell lies beyond this goal, so its last leg points back. */
TEST(a_block_forms_square_after_a_narrow_door) {
  troop t = block_at(world_on(ground_with_door(1)), 36, 40, 30);
  send_to(&t, at(110, 30));
  settle(&t, 80);
  assert_stands(&t, at(110, 30), 5, 5);
  myr_world_destroy(t.world);
}

TEST(a_block_stays_together_at_a_goal_in_a_corner_or_a_niche) {
  const myr_vec3 goals[] = {{59.5F, 0, 39.5F}, {58, 0, 37}, {59.5F, 0, 0.5F}, {53, 0, 20}};
  for (size_t i = 0; i < COUNT_OF(goals); i++) {
    myr_terrain *terrain = open_ground(60, 40, 1);
    add_wall(terrain, 50, 17, 55, 23);
    paint(terrain, MYR_GROUND, 50, 19, 54, 21);
    troop t = block_at(world_on(terrain), 49, 10, 20);
    send_to(&t, goals[i]);
    settle(&t, 60);
    assert_between(furthest_from(&t, goals[i]), 0, 13);
    myr_world_destroy(t.world);
  }
}

TEST(a_column_that_is_too_long_for_its_room_comes_to_rest) {
  for (int turn = 0; turn < 8; turn++) {
    troop t = raise_troop(world_on(open_ground(9, 12, 1)), 0, soldiers("first", 30, 4.5F, 6),
                          shape_of(MYR_FORMATION_COLUMN, 0));
    myr_vec3 before[MOST];
    face(&t, at(7, 9), (float)turn * 0.7F);
    pass(t.world, 30);
    for (uint32_t i = 0; i < t.count; i++)
      before[i] = place_of(&t, i);
    pass(t.world, 2);
    for (uint32_t i = 0; i < t.count; i++)
      assert_between(ground_distance(before[i], place_of(&t, i)), 0, 0.05);
    myr_world_destroy(t.world);
  }
}

TEST(two_blocks_with_one_goal_stand_side_by_side) {
  troop a = block_at(world_on(open_ground(70, 50, 1)), 36, 30, 20);
  troop b =
      raise_troop(a.world, 1, soldiers("second", 36, 8, 35), shape_of(MYR_FORMATION_BLOCK, 0));
  face(&a, at(50, 25), 0);
  send_to(&b, at(50, 25));
  settle(&b, 60);
  settle(&a, 10);
  assert_stands(&a, at(50, 25), 5, 5);
  assert_between(ground_distance(info_of(&b).position, at(50, 25)), 5, 10);
  myr_world_destroy(a.world);
}

TEST(a_ring_can_stand_round_a_block) {
  troop a = block_at(world_on(NULL), 9, 0, 0);
  troop b =
      raise_troop(a.world, 1, soldiers("second", 30, -15, 0), shape_of(MYR_FORMATION_RING, 0));
  face(&a, at(0, 0), 0);
  send_to(&b, at(0, 0));
  settle(&b, 60);
  settle(&a, 10);
  assert_between(furthest_from(&a, at(0, 0)), 0, 1.6);
  assert_between(furthest_from(&b, at(0, 0)), 4.5, 5);
  myr_world_destroy(a.world);
}

/* A player clicks near the same spot every so many ticks. */
static int ticks_to_pass_door(int between_clicks) {
  troop t = block_at(world_on(ground_with_door(2)), 64, 30, 30);
  myr_group_shape shape = shape_of(MYR_FORMATION_BLOCK, 0);
  int tick = 0;
  for (; bounds_of(&t).x0 < 85 && tick < 200 * RATE; tick++) {
    myr_group_order order = {sizeof order, at(120, 10 + (float)(tick % 3)), .shape = &shape};
    if (tick % between_clicks == 0)
      assert_ok(myr_world_order(t.world, t.members, t.count, &order, NULL));
    pass(t.world, 1.0F / RATE);
  }
  send_to(&t, at(120, 13));
  settle(&t, 60);
  assert_between(ground_distance(info_of(&t).position, at(120, 13)), 0, 0.1);
  myr_world_destroy(t.world);
  return tick;
}

TEST(an_order_that_is_given_again_costs_no_time) {
  double once = ticks_to_pass_door(1000 * RATE);
  assert_between(ticks_to_pass_door(RATE) / once, 0.9, 1.1);
  assert_between(ticks_to_pass_door(RATE / 4) / once, 0.9, 1.1);
}

TEST(the_pace_is_the_same_at_every_tick_rate) {
  const int rates[] = {5, 10, 30, 240};
  for (size_t i = 0; i < COUNT_OF(rates); i++) {
    myr_population_def def = soldiers("first", 16, 0, 0);
    def.speed.low = def.speed.high = 4;
    troop t = raise_troop(world_on(NULL), 0, def, shape_of(MYR_FORMATION_BLOCK, 0));
    send_to(&t, at(200, 0));
    for (int tick = 0; tick < 20 * rates[i]; tick++)
      assert_ok(myr_world_step(t.world, 1.0 / rates[i]));
    assert_near(info_of(&t).speed, 4 * 0.95, 0.02);
    myr_world_destroy(t.world);
  }
}

/* How far any member's centre gets into a fire that is lit so many seconds after the order. */
static float depth_into_fire(float lit, float from_z, float to_z, uint32_t categories) {
  troop t = block_at(world_on(open_ground(100, 60, 1)), 49, 10, 30);
  myr_cost_zone fire = {{45, -1, from_z}, {60, 1, to_z}, 20, categories};
  float most = 0;
  send_to(&t, at(88, 30));
  pass(t.world, lit);
  assert_ok(myr_world_set_cost_zone(t.world, 0, &fire));
  for (int i = 0; i < 240; i++) {
    pass(t.world, 0.25F);
    for (uint32_t k = 0; k < t.count; k++) {
      myr_vec3 p = place_of(&t, k);
      most = fmaxf(most, fminf(fminf(p.x - 45, 60 - p.x), fminf(p.z - from_z, to_z - p.z)));
    }
  }
  settle(&t, 10);
  assert_between(ground_distance(info_of(&t).position, at(88, 30)), 0, 0.1);
  assert_int_equal(info_of(&t).narrowed_to, 0);
  myr_world_destroy(t.world);
  return most;
}

TEST(a_group_goes_round_a_cost_zone) {
  assert_between(depth_into_fire(0, 20, 42, MYR_ALL_CATEGORIES), 0, 0.5);
  assert_between(depth_into_fire(8, 20, 42, MYR_ALL_CATEGORIES), 0, 0.5);
  assert_between(depth_into_fire(0, 31, 50, MYR_ALL_CATEGORIES), 0, 0.5);
  assert_between(depth_into_fire(14, 31, 50, MYR_ALL_CATEGORIES), 0, 0.5);
}

TEST(a_group_crosses_a_zone_that_is_for_others_or_has_no_way_round) {
  assert_between(depth_into_fire(0, 20, 42, 1U << 20), 7, 7.5);
  assert_between(depth_into_fire(0, 0, 60, MYR_ALL_CATEGORIES), 7, 7.5);
}

/* Five hold a gate of 4 m. No brain has a `move_to`, which would reserve fields for the troop. */
static troop troop_before_held_gate(bool has_other_way, myr_population_id *holders) {
  myr_terrain *terrain = open_ground(60, 30, 1);
  add_wall(terrain, 30, 0, 31, 13);
  add_wall(terrain, 30, 17, 31, has_other_way ? 26 : 30);
  troop t = {world_on(terrain), .count = 12};
  t.swarm =
      add_swarm(t.world, soldiers("first", 12, 15, 15), "{`root`: {`type`: `keep_formation`}}");
  assert_ok(myr_group_recruit(t.world, 0, t.swarm, MYR_UNLIMITED));
  *holders = add_swarm(t.world, soldiers("holders", 5, 40, 5), "{`root`: {`type`: `hold`}}");
  pass(t.world, 0.5F);
  assert_int_equal(myr_group_members(t.world, 0, t.members, MOST), 12);
  for (uint32_t i = 0; i < 5; i++)
    assert_ok(myr_member_teleport(t.world, member(t.world, *holders, i),
                                  at(30.5F, 13.4F + 0.8F * (float)i)));
  send_to(&t, at(50, 15));
  return t;
}

static void await_arrival(const troop *t, float limit) {
  for (int tick = 0; tick < limit * RATE && (!tick || info_of(t).status != MYR_GROUP_STANDING);
       tick++)
    pass(t->world, 1.0F / RATE);
  assert_int_equal(info_of(t).status, MYR_GROUP_STANDING);
}

TEST(a_group_arrives_only_with_its_members) {
  myr_population_id holders;
  troop t = troop_before_held_gate(false, &holders);
  for (int second = 0; second < 120; second++) {
    pass(t.world, 1);
    assert_int_equal(info_of(&t).status, MYR_GROUP_MARCHING);
  }
  assert_int_equal(info_of(&t).stragglers, 12);
  assert_ok(myr_population_resize(t.world, holders, 0));
  await_arrival(&t, 30);
  uint32_t behind = 0;
  for (uint32_t i = 0; i < t.count; i++)
    behind += inspect(t.world, t.members[i]).position.x < 44;
  assert_in_range(behind, 0, t.count / 5); /* the stragglers that it may arrive without */
  settle(&t, 20);
  assert_between(bounds_of(&t).x0, 44, 50);
  send_to(&t, at(52, 15)); /* a few steps, for which the slots are moved at once */
  await_arrival(&t, 10);
  assert_between(furthest_from_slot(&t), 0, 1.25);
  myr_world_destroy(t.world);
}

TEST(a_group_goes_round_a_held_gate) {
  myr_population_id holders;
  troop t = troop_before_held_gate(true, &holders);
  await_arrival(&t, 90);
  assert_between(bounds_of(&t).x0, 44, 50);
  myr_world_destroy(t.world);
}

/* Wagons of 1.8 m join it at its edge, and are the last of its members. */
static void add_wagons(troop *t, uint32_t count, float x, float z) {
  myr_population_def def = soldiers("wagons", count, x, z);
  def.radius.low = def.radius.high = 0.9F;
  def.speed.low = def.speed.high = 0.8F;
  myr_population_id wagons = add_swarm(t->world, def, SOLDIER);
  assert_ok(myr_group_recruit(t->world, t->group, wagons, MYR_UNLIMITED));
  pass(t->world, 1.0F / RATE);
  for (uint32_t i = 0; i < count; i++)
    t->members[t->count++] = member(t->world, wagons, i);
}

TEST(large_members_stand_in_the_middle_of_any_formation) {
  const myr_offset box[] = {{0, 2}, {-2, 2},  {0, 0},  {2, 2}, {-2, 0},
                            {2, 0}, {-2, -2}, {0, -2}, {2, -2}};
  for (uint32_t i = 0; i < 16; i++) {
    myr_group_shape shape = shape_of(i % 6, 0);
    uint32_t wagons = i % 6 == MYR_FORMATION_OFFSETS ? 1 : 1 + i / 6 * 2;
    shape.offsets = box;
    shape.offset_count = COUNT_OF(box);
    troop t =
        raise_troop(world_on(NULL), 0, soldiers("first", i % 6 == 5 ? 8 : 12 + i, 0, 0), shape);
    add_wagons(&t, wagons, 6, 1);
    face(&t, at(25, 0), 0);
    settle(&t, 90);
    myr_area area = bounds_of(&t);
    myr_vec3 middle = {0};
    for (uint32_t k = t.count - wagons; k < t.count; k++)
      middle = at(middle.x + place_of(&t, k).x / (float)wagons,
                  middle.z + place_of(&t, k).z / (float)wagons);
    assert_near(middle.x, (area.x0 + area.x1) / 2, (area.x1 - area.x0) / 5 + 0.2);
    assert_near(middle.z, (area.z0 + area.z1) / 2, 0.7);
    myr_world_destroy(t.world);
  }
}

TEST(an_escort_keeps_its_own_spacing_and_its_wagon_between_it_in_a_pass) {
  myr_terrain *terrain = open_ground(70, 40, 1);
  add_wall(terrain, 30, 0, 45, 19);
  add_wall(terrain, 30, 22, 45, 40);
  troop t = block_at(world_on(terrain), 12, 12, 20);
  add_wagons(&t, 1, 17, 20);
  send_to(&t, at(60, 20));
  for (int i = 0; i < 120 && place_of(&t, 12).x < 38; i++)
    pass(t.world, 0.5F);
  uint32_t ahead = 0;
  for (uint32_t i = 0; i < 12; i++)
    ahead += place_of(&t, i).x > place_of(&t, 12).x;
  assert_int_equal(info_of(&t).narrowed_to, 3);
  assert_between(ahead, 4, 8);
  assert_between(bounds_of(&t).x1 - bounds_of(&t).x0, 4, 7);
  settle(&t, 50);
  myr_world_destroy(t.world);
}

TEST(a_wagon_does_not_slow_its_escorts_wheel) {
  troop t = block_at(world_on(NULL), 12, 0, 0);
  add_wagons(&t, 1, 4, 0);
  face(&t, at(0, 0), 0);
  settle(&t, 40);
  send_to(&t, at(0, 60));
  pass(t.world, 10);
  assert_between(place_of(&t, 12).z, 5, 8);
  myr_world_destroy(t.world);
}

TEST(a_group_waits_while_most_of_it_is_away) {
  for (int dies = 0; dies < 2; dies++) {
    troop t = block_at(world_on(NULL), 12, 0, 0);
    char why[200];
    add_wagons(&t, 1, 4, 0);
    send_to(&t, at(30, 0));
    pass(t.world, 12);
    for (uint32_t i = 0; i < 9; i++) {
      assert_ok(myr_member_set_goal(t.world, t.members[i], &(myr_vec3){(float)i, 0, 12}));
      assert_ok(myr_member_set_fact(t.world, t.members[i], "fights", 1));
    }
    pass(t.world, 8);
    myr_vec3 before = place_of(&t, 12);
    pass(t.world, 30);
    assert_between(ground_distance(before, place_of(&t, 12)), 0, 0.1);
    assert_int_equal(info_of(&t).status, MYR_GROUP_MARCHING);
    myr_member_explain_stillness(t.world, t.members[12], why, sizeof why);
    assert_contains(why, "most of its members are away");
    for (uint32_t i = 0; i < 9; i++)
      assert_ok(dies ? myr_member_retire(t.world, t.members[i])
                     : myr_member_set_fact(t.world, t.members[i], "fights", 0));
    settle(&t, 60);
    assert_between(ground_distance(at(30, 0), place_of(&t, 12)), 0, 1.5);
    myr_world_destroy(t.world);
  }
}

TEST(a_group_recruits_from_a_limited_number_of_populations) {
  myr_world *world = world_on(NULL);
  myr_population_id last = {0};
  for (int i = 0; i <= MYR_MAX_RECRUITED; i++) {
    char name[16];
    snprintf(name, sizeof name, "p%d", i);
    last = add_swarm(world, soldiers(name, 1, (float)i, 0), SOLDIER);
    assert_int_equal(myr_group_recruit(world, 0, last, MYR_UNLIMITED),
                     i < MYR_MAX_RECRUITED ? MYR_OK : MYR_FULL);
  }
  assert_contains(myr_world_error(world)->message, "at most 32");
  pass(world, 1);
  assert_int_equal(myr_group_members(world, 0, NULL, 0), MYR_MAX_RECRUITED);
  assert_ok(myr_group_recruit(world, 0, last, 0));
  assert_ok(myr_group_recruit(world, 0, last, MYR_UNLIMITED));
  pass(world, 1);
  assert_int_equal(myr_group_members(world, 0, NULL, 0), MYR_MAX_RECRUITED + 1);
  myr_world_destroy(world);
}

RUN_TESTS(T(a_group_arrives_only_with_its_members), T(a_group_goes_round_a_held_gate),
          T(large_members_stand_in_the_middle_of_any_formation),
          T(an_escort_keeps_its_own_spacing_and_its_wagon_between_it_in_a_pass),
          T(a_wagon_does_not_slow_its_escorts_wheel), T(a_group_waits_while_most_of_it_is_away),
          T(a_group_recruits_from_a_limited_number_of_populations),
          T(a_block_forms_square_after_a_narrow_door),
          T(a_block_stays_together_at_a_goal_in_a_corner_or_a_niche),
          T(a_column_that_is_too_long_for_its_room_comes_to_rest),
          T(two_blocks_with_one_goal_stand_side_by_side), T(a_ring_can_stand_round_a_block),
          T(an_order_that_is_given_again_costs_no_time), T(the_pace_is_the_same_at_every_tick_rate),
          T(a_group_goes_round_a_cost_zone),
          T(a_group_crosses_a_zone_that_is_for_others_or_has_no_way_round))
