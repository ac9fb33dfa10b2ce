/* Links, doors, keys and obstacles, as members meet them. */
#include "floor_watch.h"

enum { BRASS = 1, IRON = 2 };

static myr_link_def link_between(myr_vec3 from, myr_vec3 to, const char *kind, float seconds,
                                 uint32_t capacity) {
  myr_link_def link;
  myr_link_def_init(&link, sizeof link);
  link.from = from;
  link.to = to;
  link.kind = kind;
  link.seconds = seconds;
  link.capacity = capacity;
  return link;
}

static myr_door_def door_in(const char *name, myr_area area, uint32_t keys) {
  myr_door_def door;
  myr_door_def_init(&door, sizeof door);
  door.name = name;
  door.low = (myr_vec3){area.x0, door.low.y, area.z0};
  door.high = (myr_vec3){area.x1, door.high.y, area.z1};
  door.keys = keys;
  return door;
}

static myr_population_id send(myr_world *world, const char *name, uint32_t count, myr_vec3 from,
                              myr_vec3 to, uint32_t keys, bool by_field) {
  myr_population_def def = swarm_def(count);
  def.name = name;
  def.spawn = (myr_area){from.x - 2, from.z - 2, from.x + 2, from.z + 2};
  def.spawn_low = from.y - 1;
  def.spawn_high = from.y + 1;
  def.goal = to;
  def.has_goal = true;
  def.keys = keys;
  def.speed.low = def.speed.high = 3;
  return add_swarm(world, def, by_field ? go_by_field : go_to_goal);
}

typedef struct traffic {
  uint32_t entered, left, most_on_it, turns;
  uint32_t on_it;
  float heading_to; /* the height */
} traffic;

static void watch_traffic(myr_world *world, traffic *t, const char *name, uint32_t seconds) {
  for (uint32_t tick = 0; tick < seconds * 60; tick++) {
    myr_event event;
    run_ticks(world, 1);
    for (uint32_t i = 0; myr_world_event(world, i, &event, sizeof event); i++) {
      assert_int_not_equal(event.type, MYR_EVENT_TRAPPED);
      if (event.type != MYR_EVENT_LINK_ENTERED && event.type != MYR_EVENT_LINK_LEFT)
        continue;
      bool enters = event.type == MYR_EVENT_LINK_ENTERED;
      assert_string_equal(event.name, name);
      if (enters && event.position.y != t->heading_to) {
        assert_int_equal(t->on_it, 0);
        t->turns++;
      }
      t->heading_to = event.position.y;
      t->entered += enters;
      t->left += !enters;
      t->on_it += enters ? 1 : -1;
      t->most_on_it = t->on_it > t->most_on_it ? t->on_it : t->most_on_it;
    }
  }
}

static myr_world *house_with(const myr_link_def *link) {
  return make_world(world_def(), ground_with((myr_terrain_def){
                                     .level = bake_house(), .links = link, .link_count = 1}));
}

TEST(a_ladder_takes_so_many_at_once_and_one_way_at_a_time) {
  for (uint32_t by_field = 0; by_field < 2; by_field++) {
    myr_link_def ladder =
        link_between((myr_vec3){19.5F, 0, 16}, (myr_vec3){20, 4, 16}, "ladder", 2, 3);
    myr_world *world = house_with(&ladder);
    myr_population_id up =
        send(world, "up", 25, (myr_vec3){14, 0, 16}, (myr_vec3){33, 4, 14}, 0, by_field);
    myr_population_id down =
        send(world, "down", 25, (myr_vec3){24, 4, 15}, (myr_vec3){10, 0, 18}, 0, by_field);
    traffic t = {.heading_to = -1};
    watch_traffic(world, &t, "ladder", 90);
    assert_int_equal(count_in_state(world, up, "arrived") + count_in_state(world, down, "arrived"),
                     50);
    assert_between(t.entered, 45, 50); /* one who is jostled far enough may take the ramp */
    assert_int_equal(t.left, t.entered);
    assert_int_equal(t.most_on_it, 3);
    assert_between(t.turns, 2, 16);
    myr_world_destroy(world);
  }
}

TEST(a_climber_shows_its_progress_and_finishes_whatever_it_is_told) {
  static const char *const climb =
      "{`root`: {`type`: `machine`, `states`: {`going`: {`do`: {`type`: `move_to`}, "
      "`transitions`: [{`when`: `on_link && link_progress > 0.3 && !trapped`, `to`: `tired`}]}, "
      "`tired`: {}}}}";
  myr_link_def ladder =
      link_between((myr_vec3){19.5F, 0, 16}, (myr_vec3){20, 4, 16}, "ladder", 3, 1);
  myr_world *world = house_with(&ladder);
  myr_population_def def = swarm_def(1);
  def.placements = &(myr_placement){.position = {18, 0, 16}, .goal = {24, 4, 16}, .has_goal = true};
  def.placement_count = 1;
  myr_population_id swarm = add_swarm(world, def, climb);
  uint32_t ticks_on_it = 0;
  float height = 0;
  for (uint32_t tick = 0; tick < 400; tick++) {
    run_ticks(world, 1);
    myr_member_info info = inspect(world, member(world, swarm, 0));
    ticks_on_it += info.link == 0;
    assert_between(info.position.y - height, 0, 0.05);
    assert_true(info.position.x < 20 || info.position.y > 3.95F);
    assert_near(info.link_progress, info.link ? 0 : (ticks_on_it - 1) / 180.0, 0.01);
    height = info.position.y;
  }
  assert_near(ticks_on_it, 180, 1);
  assert_near(height, 4, 0.05);
  assert_int_equal(count_in_state(world, swarm, "tired"), 1);
  myr_world_destroy(world);
}

/* Two yards, with a wall at x = 20 that has a gap from z = 9 to 11. */
static myr_world *yards(myr_terrain_def def, myr_world_def world, bool has_gap) {
  def.width = 80;
  def.depth = 40;
  def.cell_size = 0.5F;
  myr_terrain *terrain = ground_with(def);
  add_wall(terrain, 20, 0, 21, has_gap ? 9 : 11);
  add_wall(terrain, 20, 11, 21, 20);
  return make_world(world, terrain);
}

TEST(a_link_goes_only_its_way_and_only_for_its_key) {
  for (uint32_t by_field = 0; by_field < 2; by_field++) {
    myr_link_def jump = link_between(at(19, 5), at(22, 5), "jump", MYR_AT_OWN_SPEED, MYR_UNLIMITED);
    jump.two_way = false;
    jump.keys = BRASS;
    myr_world *world =
        yards((myr_terrain_def){.links = &jump, .link_count = 1}, world_def(), false);
    myr_population_id holders =
        send(world, "holders", 30, at(8, 10), at(32, 10), BRASS | IRON, by_field);
    myr_population_id others = send(world, "others", 5, at(4, 16), at(32, 10), IRON, by_field);
    myr_population_id back = send(world, "back", 5, at(36, 16), at(8, 10), BRASS, by_field);
    run_ticks(world, 60 * 25);
    assert_int_equal(count_in_state(world, holders, "arrived"), 30);
    assert_int_equal(
        count_in_state(world, others, "failed") + count_in_state(world, back, "failed"), 10);
    myr_world_destroy(world);
  }
}

TEST(a_teleporter_behind_a_member_is_taken_if_it_is_quicker) {
  for (uint32_t k = 0; k < 4; k++) {
    myr_link_def pad = link_between(at(4, 4), at(94, 4), "teleport", 0, MYR_UNLIMITED);
    pad.teleports = true;
    myr_world *world =
        make_world(world_def(),
                   ground_with((myr_terrain_def){
                       .width = 100, .depth = 20, .cell_size = 1, .links = &pad, .link_count = 1}));
    myr_population_id swarm = send(world, "p", 5, at(12, 10), at(90, 10), 0, k % 2);
    assert_ok(myr_world_open_link(world, 0, k < 2));
    traffic t = {0};
    watch_traffic(world, &t, "teleport", 12);
    assert_int_equal(count_in_state(world, swarm, "arrived"), k < 2 ? 5 : 0);
    assert_int_equal(t.left, k < 2 ? 5 : 0);
    myr_world_destroy(world);
  }
}

static uint32_t count_beyond(myr_world *world, myr_population_id swarm, float x) {
  const myr_members *m = myr_population_members(world, swarm);
  uint32_t count = 0;
  for (uint32_t row = 0; row < m->count; row++)
    count += m->x[row] > x;
  return count;
}

static const char *const keep_trying[] = {"{`root`: {`type`: `move_to`}}",
                                          "{`root`: {`type`: `move_to`, `route`: `field`}}"};

TEST(a_shut_door_is_a_wall_to_all_who_lack_its_key) {
  for (uint32_t by_field = 0; by_field < 2; by_field++) {
    myr_door_def gate = door_in("gate", (myr_area){20, 8, 21, 12}, BRASS);
    myr_world *world = yards((myr_terrain_def){.doors = &gate, .door_count = 1}, world_def(), true);
    myr_population_id holders = send(world, "holders", 30, at(8, 5), at(32, 5), BRASS, by_field);
    myr_population_def def = swarm_def(10);
    def.spawn = (myr_area){10, 14, 16, 19};
    def.goal = at(32, 16);
    def.has_goal = true;
    def.speed.low = def.speed.high = 3;
    myr_population_id others = add_swarm(world, def, keep_trying[by_field]);
    def.name = "giant";
    def.count = 1;
    def.keys = BRASS;
    def.spawn = (myr_area){2, 14, 6, 18};
    def.radius.low = def.radius.high = 1.3F;
    myr_population_id giant = add_swarm(world, def, keep_trying[by_field]);
    traffic t = {0};
    watch_traffic(world, &t, "gate", 20);
    assert_int_equal(count_in_state(world, holders, "arrived"), 30);
    assert_int_equal(count_beyond(world, others, 20), 0);
    assert_false(myr_terrain_is_clear(myr_world_terrain(world), at(18, 10), at(23, 10), 0));
    assert_ok(myr_member_set_keys(world, member(world, others, 3), BRASS));
    watch_traffic(world, &t, "gate", 10);
    assert_int_equal(count_beyond(world, others, 20), 1);
    assert_int_equal(t.left, 31);
    assert_ok(myr_world_open_door(world, 0, true));
    watch_traffic(world, &t, "gate", 15);
    assert_int_equal(count_beyond(world, others, 20), 10);
    assert_int_equal(count_beyond(world, giant, 20), 0);
    assert_int_equal(t.left, 31);
    myr_world_destroy(world);
  }
}

TEST(a_door_that_shuts_buries_nobody_and_keeps_what_is_under_it) {
  myr_door_def gate = door_in("gate", (myr_area){19, 9, 22, 11}, 0);
  gate.open = true;
  myr_world *world = yards((myr_terrain_def){.doors = &gate, .door_count = 1}, world_def(), true);
  const myr_terrain *terrain = myr_world_terrain(world);
  myr_population_def def = swarm_def(8);
  def.spawn = (myr_area){19, 9, 22, 11};
  myr_population_id swarm = add_swarm(world, def, stand_idle);
  assert_ok(myr_world_fill(world, (myr_area){20, 9, 21, 10}, MUD));
  run_ticks(world, 2);
  assert_ok(myr_world_open_door(world, 0, false));
  assert_ok(myr_world_fill(world, (myr_area){20, 10, 21, 11}, FIRE));
  assert_ok(myr_world_damage(world, (myr_area){19, 9, 22, 11}, 1000));
  run_ticks(world, 2);
  for (uint32_t slot = 0; slot < 8; slot++)
    assert_false(is_solid_at(terrain, inspect(world, member(world, swarm, slot)).position));
  assert_int_equal(myr_terrain_at(terrain, at(20.5F, 10.5F)), MYR_WALL);
  assert_ok(myr_world_open_door(world, 0, true));
  run_ticks(world, 1);
  assert_int_equal(myr_terrain_at(terrain, at(20.5F, 9.5F)), MUD);
  assert_int_equal(myr_terrain_at(terrain, at(20.5F, 10.5F)), FIRE);
  assert_int_equal(myr_world_open_door(world, 1, true), MYR_INVALID);
  assert_contains(myr_world_error(world)->message, "there is no door 1");
  myr_world_destroy(world);
}

TEST(obstacles_block_their_own_floor_until_the_last_is_removed) {
  myr_world_def def = world_def();
  def.obstacle_capacity = 2;
  myr_world *world = make_world(def, level_ground(bake_house()));
  const myr_terrain *terrain = myr_world_terrain(world);
  const myr_obstacle cart = {MYR_OBSTACLE_BOX, {32, 4.6F, 12}, {3, 0.6F, 0.5F}, .turn = 0.785F},
                     ball = {MYR_OBSTACLE_SPHERE, {32, 5, 12}, .radius = 1};
  assert_ok(myr_world_set_obstacle(world, 0, &cart));
  assert_ok(myr_world_set_obstacle(world, 1, &ball));
  myr_population_id swarm =
      send(world, "p", 10, (myr_vec3){27, 4, 12}, (myr_vec3){37, 4, 12}, 0, true);
  run_ticks(world, 600);
  assert_int_equal(count_in_state(world, swarm, "arrived"), 10);
  for (uint32_t removed = 0; removed < 3; removed++) {
    assert_int_equal(is_solid_at(terrain, (myr_vec3){33.5F, 4, 13.5F}), removed == 0);
    assert_int_equal(is_solid_at(terrain, (myr_vec3){32, 4, 12}), removed < 2);
    assert_false(is_solid_at(terrain, (myr_vec3){33.5F, 4, 10.5F}) ||
                 is_solid_at(terrain, (myr_vec3){32, 0, 12}) ||
                 is_solid_at(terrain, (myr_vec3){32, 8, 12}));
    assert_ok(myr_world_set_obstacle(world, removed % 2, NULL));
    run_ticks(world, 1);
  }
  myr_world_destroy(world);
}

/* Whoever is over goes back to the end of the queue, so the press never eases. */
TEST(everybody_in_the_press_at_a_ladder_gets_a_turn) {
  enum { COUNT = 80, TICKS_EACH = 30, ROUNDS = 4 };
  for (uint32_t by_field = 0; by_field < 2; by_field++) {
    myr_link_def ladder = link_between(at(19.5F, 10), at(22, 10), "ladder", TICKS_EACH * DT * 2, 2);
    myr_world *world =
        yards((myr_terrain_def){.links = &ladder, .link_count = 1}, world_def(), false);
    myr_population_def def = swarm_def(COUNT);
    def.spawn = (myr_area){4, 4, 16, 16};
    def.goal = at(36, 10);
    def.has_goal = true;
    def.speed.low = def.speed.high = 3;
    myr_population_id swarm = add_swarm(world, def, keep_trying[by_field]);
    uint32_t last_over[COUNT] = {0}, longest = 0, crossings = 0;
    for (uint32_t tick = 0; tick < COUNT * TICKS_EACH * ROUNDS; tick += 5) {
      run_ticks(world, 5);
      for (uint32_t slot = 0; slot < COUNT; slot++) {
        myr_member_info info = inspect(world, member(world, swarm, slot));
        assert_true(info.link == 0 || !is_solid_at(myr_world_terrain(world), info.position));
        longest = tick - last_over[slot] > longest ? tick - last_over[slot] : longest;
        if (info.position.x < 23)
          continue;
        assert_ok(myr_member_teleport(world, member(world, swarm, slot), at(4, 9 + slot % 3)));
        last_over[slot] = tick;
        crossings++;
      }
    }
    assert_between(longest, 0, COUNT * TICKS_EACH * 2);
    assert_between(crossings, COUNT * ROUNDS * 0.85, COUNT * ROUNDS);
    myr_world_destroy(world);
  }
}

TEST(one_whose_speed_changes_on_a_link_goes_on_from_where_it_is) {
  myr_link_def rope = link_between(at(18, 5), at(24, 5), "rope", MYR_AT_OWN_SPEED, 1);
  myr_world *world = yards((myr_terrain_def){.links = &rope, .link_count = 1}, world_def(), false);
  myr_population_id swarm = send(world, "p", 1, at(14, 5), at(30, 5), 0, false);
  run_ticks(world, 1);
  myr_subject one = member(world, swarm, 0);
  for (uint32_t tick = 0; tick < 900; tick++) {
    myr_vec3 before = inspect(world, one).position;
    float speed = tick / 20 % 3 * 1.5F;
    assert_ok(myr_member_set_speed(world, one, speed));
    run_ticks(world, 1);
    assert_between(ground_distance(before, inspect(world, one).position), 0, speed * DT + 1e-3);
  }
  assert_int_equal(count_in_state(world, swarm, "arrived"), 1);
  myr_world_destroy(world);
}

typedef enum barrier { DOOR, LINK, CRATE, BARRIERS } barrier;

static void open_barrier(myr_world *world, barrier which, bool open) {
  const myr_obstacle crate = {MYR_OBSTACLE_BOX, {20.5F, 1, 6}, .extent = {0.4F, 1, 2}};
  assert_ok(which == DOOR   ? myr_world_open_door(world, 0, open)
            : which == LINK ? myr_world_open_link(world, 0, open)
                            : myr_world_set_obstacle(world, 0, open ? NULL : &crate));
}

/* A wall along x = 20, with a barrier at z = 6. The long way is round its end, or up a ladder. */
static myr_world *long_wall(barrier which, bool has_ladder) {
  myr_link_def links[] = {link_between(at(19, 6), at(22, 6), "jump", 1, MYR_UNLIMITED),
                          link_between(at(19, 90), at(22, 90), "ladder", 1, 1)};
  myr_door_def gate = door_in("gate", (myr_area){20, 4, 21, 8}, 0);
  myr_terrain *terrain = ground_with((myr_terrain_def){.width = 40,
                                                       .depth = 100,
                                                       .cell_size = 1,
                                                       .links = links + (which != LINK),
                                                       .link_count = (which == LINK) + has_ladder,
                                                       .doors = &gate,
                                                       .door_count = which == DOOR});
  add_wall(terrain, 20, 0, 21, which == LINK ? 8 : 4);
  add_wall(terrain, 20, 8, 21, has_ladder ? 100 : 90);
  myr_world_def def = world_def();
  def.obstacle_capacity = 1;
  def.obstacles_block_walkers = true;
  def.budgets[MYR_WORK_ROUTES] = 1;
  return make_world(def, terrain);
}

static uint32_t count_routes(myr_world *world, uint32_t ticks) {
  uint32_t routes = 0;
  for (uint32_t tick = 0; tick < ticks; tick++) {
    run_ticks(world, 1);
    assert_in_range(myr_world_stats(world)->work[MYR_WORK_ROUTES], 0, 1);
    routes += myr_world_stats(world)->work[MYR_WORK_ROUTES];
  }
  return routes;
}

TEST(those_on_a_long_path_take_a_short_one_that_opens) {
  for (uint32_t k = 0; k < BARRIERS * 2; k++) {
    myr_world *world = long_wall((barrier)(k / 2), k % 2);
    open_barrier(world, (barrier)(k / 2), false);
    myr_population_id swarm = send(world, "p", 8, at(10, 6), at(30, 6), 0, false);
    count_routes(world, 180);
    open_barrier(world, (barrier)(k / 2), true);
    count_routes(world, 60 * 15);
    assert_int_equal(count_in_state(world, swarm, "arrived"), 8);
    myr_world_destroy(world);
  }
}

TEST(those_on_a_straight_line_take_a_teleporter_that_opens) {
  myr_link_def pad = link_between(at(4, 4), at(94, 4), "teleport", 0, MYR_UNLIMITED);
  pad.teleports = true;
  myr_world *world = make_world(
      world_def(), ground_with((myr_terrain_def){
                       .width = 100, .depth = 20, .cell_size = 1, .links = &pad, .link_count = 1}));
  myr_population_id swarm = send(world, "p", 5, at(12, 10), at(90, 10), 0, false);
  open_barrier(world, LINK, false);
  run_ticks(world, 60);
  open_barrier(world, LINK, true);
  run_ticks(world, 60 * 12);
  assert_int_equal(count_in_state(world, swarm, "arrived"), 5);
  myr_world_destroy(world);
}

TEST(a_way_that_opens_costs_no_search_for_those_whom_it_cannot_help) {
  myr_world *world = long_wall(DOOR, false);
  send(world, "p", 1, at(10, 70), at(30, 70), 0, false);
  assert_int_equal(count_routes(world, 30), 1);
  open_barrier(world, DOOR, true);
  assert_int_equal(count_routes(world, 30), 0);
  myr_world_destroy(world);
}

static bool has_path(const myr_terrain *terrain, myr_vec3 from, myr_vec3 to, uint32_t keys) {
  myr_pathfinder *finder;
  assert_ok(myr_pathfinder_create(&(myr_pathfinder_def){sizeof(myr_pathfinder_def), {0}, 65536},
                                  &finder, NULL));
  myr_pathfinder_begin(finder, terrain,
                       &(myr_path_query){sizeof(myr_path_query), from, to, 0, 0, 1e30F, keys},
                       NULL);
  myr_status status = myr_pathfinder_advance(finder, terrain, &(uint32_t){MYR_UNLIMITED});
  myr_pathfinder_destroy(finder);
  return status == MYR_OK;
}

TEST(a_key_opens_no_other_door_that_stands_in_its_doorway) {
  for (uint32_t k = 0; k < 10; k++) {
    float x = 18 + k * 0.5F;
    myr_door_def doors[] = {door_in("gate", (myr_area){18, 8, 23, 12}, BRASS),
                            door_in("bars", (myr_area){x, 8, x + 0.5F, 12}, 0)};
    myr_terrain *terrain = ground_with((myr_terrain_def){
        .width = 80, .depth = 40, .cell_size = 0.5F, .doors = doors, .door_count = 2});
    add_wall(terrain, 18, 0, 23, 8);
    add_wall(terrain, 18, 12, 23, 20);
    assert_false(has_path(terrain, at(10, 10), at(30, 10), BRASS));
    assert_ok(myr_terrain_open_door(terrain, 1, true, NULL));
    assert_true(has_path(terrain, at(10, 10), at(30, 10), BRASS));
    myr_terrain_destroy(terrain);
  }
}

TEST(a_key_takes_a_wide_body_through_both_leaves_of_a_double_door) {
  for (uint32_t other = BRASS; other <= (BRASS | IRON); other++) {
    myr_door_def leaves[] = {door_in("left", (myr_area){20, 9, 21, 10}, BRASS),
                             door_in("right", (myr_area){20, 10, 21, 11}, other)};
    myr_world *world =
        yards((myr_terrain_def){.doors = leaves, .door_count = 2}, world_def(), true);
    myr_population_def def = swarm_def(1);
    def.placements = &(myr_placement){.position = at(16, 10), .goal = at(25, 10), .has_goal = true};
    def.placement_count = 1;
    def.radius.low = def.radius.high = 0.7F;
    def.keys = BRASS;
    myr_population_id swarm = add_swarm(world, def, go_to_goal);
    run_ticks(world, 600);
    assert_int_equal(count_in_state(world, swarm, other & BRASS ? "arrived" : "failed"), 1);
    myr_world_destroy(world);
  }
}

/* Each room is joined to the next by two links, and some of those go one way or are shut. */
TEST(a_long_chain_of_rooms_is_joined_as_far_as_its_links_are_open) {
  enum { ROOMS = 600 };
  static myr_link_def links[ROOMS * 2];
  for (uint32_t i = 0; i < ROOMS * 2; i++) {
    uint32_t room = i * 7 % ROOMS;
    links[i] = link_between(at(room * 2 + 0.5F, 0.5F), at(room * 2 + 2.5F, 0.5F), "jump", 1, 1);
    links[i].two_way = room != 100;
  }
  myr_terrain *terrain = ground_with((myr_terrain_def){
      .width = ROOMS * 2 + 1, .depth = 1, .cell_size = 1, .links = links, .link_count = ROOMS * 2});
  for (uint32_t room = 0; room < ROOMS; room++)
    add_wall(terrain, room * 2 + 1, 0, room * 2 + 2, 1);
  assert_ok(myr_terrain_open_link(terrain, 50, false, NULL)); /* both of room 350's */
  assert_ok(myr_terrain_open_link(terrain, ROOMS + 50, false, NULL));
  assert_ok(myr_terrain_open_link(terrain, 30, false, NULL));
  for (uint64_t round = 0, seed = 1; round < 100; round++) {
    uint32_t a = next_random(&seed) % ROOMS, b = next_random(&seed) % ROOMS;
    assert_int_equal(has_path(terrain, at(a * 2 + 0.5F, 0.5F), at(b * 2 + 0.5F, 0.5F), 0),
                     (a > 350) == (b > 350) && !(a > 100 && b <= 100));
  }
  myr_terrain_destroy(terrain);
}

TEST(a_field_notices_what_changes_under_a_shut_door) {
  myr_door_def gate = door_in("gate", (myr_area){20, 9, 21, 11}, BRASS);
  myr_terrain *terrain = ground_with(
      (myr_terrain_def){.width = 40, .depth = 20, .cell_size = 1, .doors = &gate, .door_count = 1});
  add_wall(terrain, 20, 0, 21, 20);
  myr_flow *flow;
  assert_ok(myr_flow_create(
      &(myr_flow_def){
          .size = sizeof(myr_flow_def), .terrain = terrain, .goal_capacity = 1, .keys = BRASS},
      &flow, NULL));
  assert_ok(myr_flow_set_goals(flow, &(myr_flow_goal){{30, 10, 31, 11}, 0}, 1, MYR_NONE, NULL));
  for (uint32_t round = 0; round < 4; round++) {
    myr_flow_sample sample;
    paint(terrain, round % 2 ? MYR_GROUND : MYR_WALL, 20, 9, 21, 11);
    assert_ok(myr_flow_advance(flow, &(uint32_t){MYR_UNLIMITED}));
    assert_int_equal(myr_flow_at(flow, at(5, 5), &sample), round % 2 ? MYR_OK : MYR_UNREACHABLE);
  }
  myr_flow_destroy(flow);
  myr_terrain_destroy(terrain);
}

TEST(a_door_that_hangs_just_over_its_floor_is_shut_all_the_same) {
  myr_door_def door = door_in("hatch", (myr_area){24, 0, 24.5F, 24}, BRASS);
  door.low.y = 4.2F;
  door.high.y = 6;
  myr_terrain *terrain =
      ground_with((myr_terrain_def){.level = bake_house(), .doors = &door, .door_count = 1});
  for (uint32_t keys = 0; keys <= BRASS; keys++)
    assert_int_equal(has_path(terrain, (myr_vec3){22, 4, 12}, (myr_vec3){26, 4, 12}, keys), keys);
  assert_false(is_solid_at(terrain, (myr_vec3){24.2F, 0, 12}));
  myr_terrain_destroy(terrain);
}

TEST(a_low_thin_fence_is_a_wall_wherever_it_stands_in_its_cells) {
  for (uint32_t quarters = 1; quarters <= 32; quarters *= 2) {
    float cell = quarters * 0.25F;
    myr_world_def def = world_def();
    def.obstacle_capacity = 1;
    def.obstacles_block_walkers = true;
    myr_world *world = make_world(def, open_ground(12, 4, cell));
    for (uint32_t k = 0; k < 16; k++) {
      float x = 5 + k / 16.0F;
      const myr_obstacle fence = {MYR_OBSTACLE_BOX, {x * cell, 0, 0}, .extent = {0.03F, 0.6F, 40}};
      assert_ok(myr_world_set_obstacle(world, 0, &fence));
      run_ticks(world, 1);
      assert_false(has_path(myr_world_terrain(world), at(cell, cell), at(cell * 11, cell), 0));
    }
    myr_world_destroy(world);
  }
}

static myr_world *busy_house(void) {
  myr_link_def links[] = {
      link_between((myr_vec3){19.5F, 0, 16}, (myr_vec3){20, 4, 16}, "ladder", 1, 2),
      link_between((myr_vec3){27.5F, 4, 8}, (myr_vec3){28, 8, 8}, "ladder", MYR_AT_OWN_SPEED,
                   MYR_UNLIMITED)};
  myr_door_def door = door_in("hatch", (myr_area){24, 0, 24.5F, 24}, BRASS);
  myr_world_def def = world_def();
  def.obstacle_capacity = 1;
  myr_world *world = make_world(def, ground_with((myr_terrain_def){.level = bake_house(),
                                                                   .links = links,
                                                                   .link_count = 2,
                                                                   .doors = &door,
                                                                   .door_count = 1}));
  send(world, "paths", 30, (myr_vec3){14, 0, 14}, (myr_vec3){36, 8, 8}, BRASS, false);
  send(world, "fields", 30, (myr_vec3){14, 0, 19}, (myr_vec3){36, 8, 12}, BRASS, true);
  return world;
}

static uint64_t meddle_for_a_second(myr_world *world, uint32_t round) {
  assert_ok(myr_world_open_door(world, 0, round % 4 == 3));
  assert_ok(myr_world_open_link(world, 0, round % 5 != 4));
  assert_ok(myr_world_set_obstacle(
      world, 0,
      round % 3 ? &(myr_obstacle){MYR_OBSTACLE_SPHERE, {22, 5, 6 + round}, .radius = 1} : NULL));
  run_ticks(world, 60);
  return myr_world_hash(world);
}

TEST(snapshots_and_saves_hold_crossings_doors_and_obstacles) {
  myr_world *world = busy_house(), *other = busy_house();
  myr_snapshot *snapshot;
  assert_ok(myr_snapshot_create(world, &snapshot));
  for (uint32_t round = 0; round < 14; round++) {
    saved_game saved = save_game(world);
    assert_ok(myr_snapshot_take(snapshot));
    uint64_t hash = meddle_for_a_second(world, round);
    meddle_for_a_second(world, round + 3);
    assert_ok(myr_snapshot_restore(snapshot));
    assert_int_equal(meddle_for_a_second(world, round), hash);
    assert_ok(myr_world_load(other, saved.bytes, saved.size, MYR_LOAD_EXACT));
    assert_int_equal(meddle_for_a_second(other, round), hash);
    free(saved.bytes);
  }
  assert_true(count_beyond(world, myr_world_find_population(world, "paths"), 28) > 0);
  assert_int_equal(myr_world_stats(world)->allocations_while_stepping, 0);
  myr_snapshot_destroy(snapshot);
  myr_world_destroy(world);
  myr_world_destroy(other);
}

RUN_TESTS(T(a_ladder_takes_so_many_at_once_and_one_way_at_a_time),
          T(a_climber_shows_its_progress_and_finishes_whatever_it_is_told),
          T(a_link_goes_only_its_way_and_only_for_its_key),
          T(a_teleporter_behind_a_member_is_taken_if_it_is_quicker),
          T(a_shut_door_is_a_wall_to_all_who_lack_its_key),
          T(a_door_that_shuts_buries_nobody_and_keeps_what_is_under_it),
          T(obstacles_block_their_own_floor_until_the_last_is_removed),
          T(everybody_in_the_press_at_a_ladder_gets_a_turn),
          T(one_whose_speed_changes_on_a_link_goes_on_from_where_it_is),
          T(those_on_a_long_path_take_a_short_one_that_opens),
          T(those_on_a_straight_line_take_a_teleporter_that_opens),
          T(a_way_that_opens_costs_no_search_for_those_whom_it_cannot_help),
          T(a_key_opens_no_other_door_that_stands_in_its_doorway),
          T(a_key_takes_a_wide_body_through_both_leaves_of_a_double_door),
          T(a_long_chain_of_rooms_is_joined_as_far_as_its_links_are_open),
          T(a_field_notices_what_changes_under_a_shut_door),
          T(a_door_that_hangs_just_over_its_floor_is_shut_all_the_same),
          T(a_low_thin_fence_is_a_wall_wherever_it_stands_in_its_cells),
          T(snapshots_and_saves_hold_crossings_doors_and_obstacles))
