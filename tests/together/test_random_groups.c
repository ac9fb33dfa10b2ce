/* Groups under random orders, retirements, reloads, edits, rollbacks and saves. */
#include "myriad/snapshot.h"
#include "support.h"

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
  switch (next_random(random) % 13) {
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
          T(a_patch_keeps_the_groups_that_it_has_room_for))
