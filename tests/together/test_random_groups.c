/* Groups under random orders, retirements, reloads, edits, rollbacks and saves. */
#include "myriad/snapshot.h"
#include "viaduct.h"

enum { SIDE = 48, EACH = 30, GROUPS = 40, SAMPLE = 12 };

#define STEP 0.05

static const char *const brains[] = {
    "{`facts`: {`away`: false}, `root`: {`type`: `keep_formation`}}",
    "{`facts`: {`away`: false}, `root`: {`type`: `selector`, `reactive`: true, `children`: ["
    "{`type`: `guard`, `when`: `away`, `do`: {`type`: `patrol`}}, {`type`: `keep_formation`}]}}",
    "{`facts`: {`away`: false}, `root`: {`type`: `parallel`, `children`: [{`type`: `succeed`, "
    "`do`: {`type`: `timeout`, `seconds`: 1, `do`: {`type`: `patrol`}}}, {`type`: "
    "`keep_formation`}]}}",
    "{`facts`: {`away`: false}, `root`: {`type`: `idle`}}"};

static myr_world *make_field(uint64_t seed, uint32_t capacity, myr_jobs jobs) {
  myr_terrain *terrain = varied_ground(SIDE, SIDE, 1);
  myr_world_def def = world_def();
  add_wall(terrain, 23, 0, 24, 14);
  add_wall(terrain, 23, 17, 24, 34);
  paint(terrain, MUD, 5, 30, 12, 36);
  def.seed = seed;
  def.tag = 5;
  def.jobs = jobs;
  def.group_capacity = capacity;
  def.budgets[MYR_WORK_ROUTES] = seed % 2 ? MYR_UNLIMITED : 1;
  def.budgets[MYR_WORK_ROUTE_NODES] = seed % 2 ? MYR_UNLIMITED : 6;
  myr_world *world = make_world(def, terrain);
  for (uint32_t i = 0; i < 2; i++) {
    myr_population_def swarm = swarm_def(EACH);
    swarm.name = i ? "second" : "first";
    swarm.speed = (myr_trait){.low = 2.5F, .high = 4};
    swarm.radius = (myr_trait){.low = 0.25F, .high = i ? 0.45F : 0.3F};
    swarm.acceleration = i ? 8 : 0;
    add_swarm(world, swarm, brains[capacity ? i : 3]);
  }
  return world;
}

static myr_subject anybody(myr_world *world, uint64_t *random) {
  myr_population_id population = myr_world_population(world, next_random(random) % 2);
  return member(world, population, next_random(random) % EACH);
}

static void reload(myr_world *world, uint32_t nth, uint32_t which) {
  myr_brain *brain = load_brain(brains[which]);
  assert_ok(myr_population_set_brain(world, myr_world_population(world, nth), brain));
  myr_brain_destroy(brain);
}

static void meddle(myr_world *world, uint64_t *random) {
  myr_subject some[SAMPLE];
  for (uint32_t i = 0; i < SAMPLE; i++)
    some[i] = anybody(world, random);
  uint32_t n = next_random(random), group = next_random(random) % 3;
  float x = random_between(random, 0, SIDE), z = random_between(random, 0, SIDE);
  myr_group_shape shape = {sizeof shape,
                           n % 6,
                           n % 7 ? n % 7 : MYR_AUTOMATIC,
                           1,
                           (myr_offset[]){{0, 0}, {-1.5F, -1}, {1.5F, -1}},
                           3};
  myr_group_order order = {sizeof order, at(x, z), n % 2, x, n % 5 ? NULL : &shape};
  myr_cost_zone fire = {at(x, z), at(x + n % 12, z + 8), 10, MYR_ALL_CATEGORIES};
  switch (next_random(random) % 14) {
  case 0: myr_member_respawn(world, some[0]); break;
  case 1: myr_member_set_fact(world, some[0], "away", n % 2); break;
  case 2: myr_member_teleport(world, some[0], at(x, z)); break;
  case 3: reload(world, n % 2, n / 2 % COUNT_OF(brains)); break;
  case 4: myr_world_fill(world, (myr_area){x, z, x + n % 6, z + 1}, MYR_WALL); break;
  case 5: myr_world_order(world, some, n % SAMPLE, &order, NULL); break;
  case 6: assert_ok(myr_group_join(world, group, some, SAMPLE)); break;
  case 7: assert_ok(myr_group_leave(world, some, 2)); break;
  case 8: assert_ok(myr_group_recruit(world, group, myr_world_population(world, n % 2), 20)); break;
  case 9: assert_ok(n % 4 ? myr_group_halt(world, group) : myr_group_disband(world, group)); break;
  case 10: assert_ok(myr_group_set_shape(world, group, &shape)); break;
  case 11: assert_ok(myr_world_set_cost_zone(world, 0, &fire)); break;
  default: assert_ok(myr_group_move(world, group, &order));
  }
}

/* Every member is counted once, and no group has more slots than members. */
static void check_groups(myr_world *world) {
  uint32_t counts[GROUPS] = {0}, slots[GROUPS] = {0};
  for (uint32_t i = 0; i < 2 * EACH; i++) {
    myr_subject subject = member(world, myr_world_population(world, i / EACH), i % EACH);
    uint32_t group = myr_member_group(world, subject);
    myr_vec3 slot;
    if (group == MYR_NONE)
      continue;
    counts[group]++;
    slots[group] += myr_member_slot(world, subject, &slot);
    assert_between(slot.x, -SIDE, SIDE * 2);
  }
  for (uint32_t group = 0; group < GROUPS; group++) {
    myr_group_info info;
    myr_group_get(world, group, &info, sizeof info);
    assert_int_equal(info.count, counts[group]);
    assert_true(slots[group] <= info.slot_count && info.slot_count <= info.count);
  }
}

static uint64_t play(myr_world *world, uint64_t random, uint32_t ticks) {
  while (ticks--) {
    if (next_random(&random) % 4 == 0)
      meddle(world, &random);
    assert_ok(myr_world_step(world, STEP));
    check_groups(world);
  }
  return myr_world_hash(world);
}

TEST(rollbacks_saves_and_threads_change_nothing) {
  myr_pool *pool;
  assert_ok(myr_pool_create(3, NULL, &pool, NULL));
  for (uint64_t seed = 1; seed <= SEEDS(12); seed++) {
    myr_world *world = make_field(seed, GROUPS, (myr_jobs){0});
    myr_world *other = make_field(seed, GROUPS, myr_pool_jobs(pool));
    for (uint64_t round = 0; round < 8; round++) {
      myr_snapshot *snapshot;
      assert_ok(myr_snapshot_create(world, &snapshot));
      saved_game saved = save_game(world);
      play(world, seed * 77 + round, 20);
      assert_ok(myr_snapshot_restore(snapshot));
      if (myr_world_load(other, saved.bytes, saved.size, MYR_LOAD_SAVED_BRAINS) != MYR_OK)
        fail_msg("%s", myr_world_error(other)->message);
      assert_int_equal(play(world, seed << 8 | round, 60), play(other, seed << 8 | round, 60));
      free(saved.bytes);
      myr_snapshot_destroy(snapshot);
    }
    assert_int_equal(myr_world_stats(world)->allocations_while_stepping, 0);
    myr_world_destroy(world);
    myr_world_destroy(other);
  }
  myr_pool_destroy(pool);
}

/* Each stands in a slot of its own, and together they make a square. */
static void assert_formed_at(myr_world *world, const myr_subject *members, uint32_t count,
                             myr_vec3 goal) {
  for (uint32_t i = 0; i < count; i++) {
    myr_vec3 slot, position = inspect(world, members[i]).position;
    assert_true(myr_member_slot(world, members[i], &slot));
    assert_between(ground_distance(slot, position), 0, 0.1);
    assert_between(ground_distance(slot, goal), 0, 6.5);
    for (uint32_t k = 0; k < i; k++)
      assert_between(ground_distance(position, inspect(world, members[k]).position), 0.85, 11);
  }
}

TEST(whatever_has_happened_they_all_form_up_on_one_order) {
  for (uint64_t seed = 1; seed <= SEEDS(12); seed++) {
    myr_world *world = make_field(seed, GROUPS, (myr_jobs){0});
    myr_subject all[2 * EACH];
    myr_group_shape square;
    myr_group_shape_init(&square, sizeof square);
    play(world, seed, 400);
    assert_ok(myr_world_fill(world, (myr_area){26, 10, 46, 38}, MYR_GROUND));
    assert_ok(myr_world_fill(world, (myr_area){0, 14, SIDE, 17}, MYR_GROUND));
    assert_ok(myr_world_set_cost_zone(world, 0, NULL));
    reload(world, 0, 0);
    reload(world, 1, 0);
    run_ticks(world, 2);
    for (uint32_t i = 0; i < 2 * EACH; i++)
      all[i] = member(world, myr_world_population(world, i / EACH), i % EACH);
    myr_group_order order = {sizeof order, at(36, 24), .shape = &square};
    assert_ok(myr_world_order(world, all, 2 * EACH, &order, NULL));
    for (uint32_t tick = 0; tick < 90 / STEP; tick++)
      assert_ok(myr_world_step(world, STEP));
    assert_formed_at(world, all, 2 * EACH, order.position);
    myr_world_destroy(world);
  }
}

/* Nine rooms of 20 m, with pillars, and a door of from 1 to 8 m in each inner wall. */
static myr_terrain *random_rooms(uint64_t *random, uint32_t least_door) {
  myr_terrain *terrain = open_ground(120, 120, 0.5F);
  for (uint32_t i = 0; i < 12; i++) {
    float line = 20 + 20 * (float)(i % 2), from = 20 * (float)(i / 2 % 3);
    float width = (float)(least_door + next_random(random) % (9 - least_door)),
          door = from + (float)(2 + next_random(random) % 10);
    const float ends[2][2] = {{from, door}, {door + width, from + 20.5F}};
    for (int k = 0; k < 2; k++)
      if (i < 6)
        add_wall(terrain, line, ends[k][0], line + 0.5F, ends[k][1]);
      else
        add_wall(terrain, ends[k][0], line, ends[k][1], line + 0.5F);
    float x = 23 + (float)(next_random(random) % 14),
          z = 3 + (float)(next_random(random) % 14 + i % 3 * 20);
    add_wall(terrain, x, z, x + 1, z + 1);
  }
  return terrain;
}

TEST(groups_of_any_shape_get_through_rooms_at_any_tick_rate) {
  for (uint64_t seed = 1; seed <= SEEDS(24); seed++) {
    uint64_t random = seed;
    myr_world_def def = world_def();
    def.group_capacity = 1;
    def.seed = seed;
    myr_world *world = make_world(def, random_rooms(&random, 1));
    myr_population_def swarm = swarm_def(5 + next_random(&random) % 44);
    swarm.spawn = (myr_area){3, 3, 17, 17};
    swarm.speed = (myr_trait){.low = 3, .high = 4};
    swarm.radius = (myr_trait){.low = 0.2F, .high = 0.35F};
    swarm.acceleration = seed % 3 ? 0 : 6;
    swarm.avoidance = seed % 7 ? MYR_AVOID_CONTACT : MYR_AVOID_ANTICIPATE;
    myr_population_id id = add_swarm(world, swarm, brains[0]);
    myr_group_shape shape = {sizeof shape, seed % 5, 4 + seed % 9, 1};
    myr_group_order order = {sizeof order, at(50, 10 + 20 * (float)(seed / 2 % 3)), seed % 2,
                             (float)(seed % 7), &shape};
    assert_ok(myr_group_recruit(world, 0, id, MYR_UNLIMITED));
    assert_ok(myr_group_move(world, 0, &order));
    myr_group_info info = {0};
    for (float worst = 1; worst > 0.1F || info.status != MYR_GROUP_STANDING;) {
      if (myr_world_seconds(world) > 90)
        fail_msg("seed %d: it has status %d, and one is %g m from its slot", (int)seed, info.status,
                 worst);
      for (int tick = 0; tick < 30; tick++)
        assert_ok(myr_world_step(world, seed % 4 ? 1.0 / 30 : 0.1));
      myr_group_get(world, 0, &info, sizeof info);
      worst = 0;
      for (uint32_t slot = 0; slot < swarm.count; slot++) {
        myr_vec3 place;
        myr_member_slot(world, member(world, id, slot), &place);
        worst =
            fmaxf(worst, ground_distance(place, inspect(world, member(world, id, slot)).position));
      }
    }
    assert_between(ground_distance(info.position, order.position), 0, 4);
    myr_world_destroy(world);
  }
}

TEST(escorts_of_any_shape_bring_their_wagons_through_rooms) {
  for (uint64_t seed = 1; seed <= SEEDS(15); seed++) {
    uint64_t random = seed;
    myr_world_def def = world_def();
    def.group_capacity = 1;
    def.seed = seed;
    myr_world *world = make_world(def, random_rooms(&random, 3));
    myr_population_def guards = swarm_def(2 + next_random(&random) % 30),
                       large = swarm_def(1 + seed % 3);
    guards.spawn = large.spawn = (myr_area){3, 3, 17, 17};
    guards.speed = (myr_trait){.low = 3, .high = 4};
    large.name = "wagons";
    large.speed = (myr_trait){.low = 2, .high = 2};
    large.radius = (myr_trait){.low = 0.8F, .high = 1};
    myr_population_id wagons = add_swarm(world, large, brains[0]);
    myr_group_shape shape = {sizeof shape, seed % 5, 2 + seed % 7, 1};
    myr_group_order order = {sizeof order, at(50, 10 + 20 * (float)(seed / 2 % 3)),
                             .shape = &shape};
    assert_ok(myr_group_recruit(world, 0, wagons, MYR_UNLIMITED));
    assert_ok(myr_group_recruit(world, 0, add_swarm(world, guards, brains[0]), MYR_UNLIMITED));
    assert_ok(myr_group_move(world, 0, &order));
    myr_group_info info = {0};
    while (info.status != MYR_GROUP_STANDING) {
      if (myr_world_seconds(world) > 150)
        fail_msg("seed %d: it has status %d at (%g, %g)", (int)seed, info.status, info.position.x,
                 info.position.z);
      assert_ok(myr_world_step(world, 0.05));
      myr_group_get(world, 0, &info, sizeof info);
    }
    for (uint32_t i = 0; i < large.count; i++)
      assert_between(
          ground_distance(inspect(world, member(world, wagons, i)).position, order.position), 0, 8);
    myr_world_destroy(world);
  }
}

static void assert_all_in_slots(myr_world *world, myr_population_id swarm, myr_vec3 goal) {
  for (uint32_t i = 0; i < live(world, swarm); i++) {
    myr_vec3 slot, position = inspect(world, member(world, swarm, i)).position;
    assert_true(myr_member_slot(world, member(world, swarm, i), &slot));
    assert_between(ground_distance(slot, position), 0, 0.1);
    assert_between(ground_distance(slot, goal), 0, 3);
    assert_near(position.y, goal.y, 0.3);
  }
}

TEST(a_group_finds_another_way_when_the_level_changes) {
  myr_world_def def = world_def();
  def.group_capacity = 1;
  myr_world *world = make_world(def, level_ground(bake_viaduct(BRIDGE)));
  myr_population_id swarm = add_swarm(world, climbers("first", 12), brains[0]);
  myr_group_order order = {sizeof order, {31, 4, 4}};
  assert_ok(myr_group_recruit(world, 0, swarm, MYR_UNLIMITED));
  assert_ok(myr_group_move(world, 0, &order));
  run_ticks(world, 60 * 5);
  set_viaduct(world, EAST_RAMP | ANNEX);
  run_ticks(world, 60 * 45);
  assert_all_in_slots(world, swarm, order.position);
  myr_world_destroy(world);
}

static void route_by_a_bridge(void *context, myr_world *world, const myr_route_request *routes,
                              uint32_t count) {
  for (const myr_route_request *route = routes; route < routes + count; route++) {
    bool crosses = route->from.x < 19 && route->to.x > 20;
    const myr_vec3 points[] = {at(20, 30), route->to};
    assert_ok(myr_world_answer_route(world, route, points + !crosses, 1 + crosses));
  }
}

TEST(with_the_hosts_routes_each_member_makes_its_own_way) {
  myr_world_def def = world_def();
  def.group_capacity = 1;
  def.request_routes = route_by_a_bridge;
  myr_world *world = make_world(def, NULL);
  myr_population_def soldiers = swarm_def(9);
  soldiers.spawn = (myr_area){0, 0, 5, 5};
  soldiers.speed.low = soldiers.speed.high = 4;
  myr_population_id swarm = add_swarm(world, soldiers, brains[0]);
  myr_group_order order = {sizeof order, at(40, 0)};
  float furthest = 0;
  assert_ok(myr_group_recruit(world, 0, swarm, MYR_UNLIMITED));
  assert_ok(myr_group_move(world, 0, &order));
  for (int second = 0; second < 35; second++) {
    run_ticks(world, 60);
    furthest = fmaxf(furthest, inspect(world, member(world, swarm, 0)).position.z);
  }
  assert_between(furthest, 26, 32);
  assert_all_in_slots(world, swarm, order.position);
  myr_world_destroy(world);
}

TEST(a_patch_keeps_the_groups_that_it_has_room_for) {
  myr_world *world = make_field(1, GROUPS, (myr_jobs){0});
  myr_group_order order = {sizeof order, at(36, 24)};
  assert_ok(myr_group_recruit(world, 0, myr_world_population(world, 0), EACH));
  assert_ok(myr_group_recruit(world, 7, myr_world_population(world, 1), EACH));
  assert_ok(myr_group_move(world, 0, &order));
  run_ticks(world, 120);
  saved_game saved = save_game(world);
  for (uint32_t capacity = 0; capacity <= 8; capacity += 4) {
    myr_world *patched = make_field(1, capacity, (myr_jobs){0});
    myr_group_info info;
    myr_omission omission;
    assert_ok(myr_world_load(patched, saved.bytes, saved.size, MYR_LOAD_UPDATED));
    assert_int_equal(myr_world_omission(patched, 0, &omission, sizeof omission), capacity < 8);
    assert_int_equal(myr_group_members(patched, 7, NULL, 0), capacity == 8 ? EACH : 0);
    run_ticks(patched, 60 * 40);
    assert_int_equal(myr_group_get(patched, 0, &info, sizeof info), capacity > 0);
    assert_between(ground_distance(info.position, order.position), 0, capacity ? 1 : 99);
    myr_world_destroy(patched);
  }
  free(saved.bytes);
  myr_world_destroy(world);
}

RUN_TESTS(T(rollbacks_saves_and_threads_change_nothing),
          T(whatever_has_happened_they_all_form_up_on_one_order),
          T(groups_of_any_shape_get_through_rooms_at_any_tick_rate),
          T(escorts_of_any_shape_bring_their_wagons_through_rooms),
          T(a_group_finds_another_way_when_the_level_changes),
          T(with_the_hosts_routes_each_member_makes_its_own_way),
          T(a_patch_keeps_the_groups_that_it_has_room_for))
