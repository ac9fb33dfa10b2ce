/* The same bits, however a world is run. */
#include "support.h"

#include <fenv.h>

typedef struct conditions {
  myr_simd simd;
  uint32_t threads;
  uint64_t seed;
  bool traced, by_stages, backwards, rounds_up;
} conditions;

static void run_backwards(void *context, myr_job_fn *job, void *data, uint32_t count) {
  while (count--)
    job(data, count);
}

static myr_world *busy_world(myr_world_def def) {
  myr_terrain *terrain;
  myr_brain *brain;
  assert_ok(myr_terrain_load_file(SAMPLES "/crowd/town.map", NULL, &terrain, NULL));
  assert_ok(myr_brain_load_file(SAMPLES "/crowd/crowd.brain.json", NULL, &brain, NULL));
  def.budgets[MYR_WORK_ROUTE_NODES] = 300;
  def.budgets[MYR_WORK_RAYS] = 200;
  myr_world *world = make_world(def, terrain);
  add_marker(world, "player", at(60, 55));
  myr_population_def crowd = swarm_def(9000), heap = swarm_def(120);
  crowd.brain = heap.brain = brain;
  crowd.think_interval = 0.1F;
  crowd.radius = (myr_trait){.low = 0.2F, .high = 0.35F};
  crowd.field_of_view = 2;
  heap.name = "heap"; /* over the density cap, and looking at the crowd */
  heap.spawn = (myr_area){60, 30, 60, 30};
  heap.sees = MYR_CATEGORY_MEMBER;
  assert_ok(myr_world_add_population(world, &crowd, NULL));
  assert_ok(myr_world_add_population(world, &heap, NULL));
  myr_brain_destroy(brain);
  return world;
}

static uint64_t hash_under(conditions c) {
  myr_pool *pool;
  assert_ok(myr_pool_create(c.threads ? c.threads : 1, NULL, &pool, NULL));
  myr_world_def def = world_def();
  def.simd = c.simd;
  def.seed = c.seed;
  def.jobs = c.backwards ? (myr_jobs){run_backwards} : myr_pool_jobs(pool);
  myr_world *world = busy_world(def);
  myr_population_id crowd = myr_world_find_population(world, "swarm");
  for (uint32_t tick = 0; tick < 70; tick++) {
    fesetround(c.rounds_up ? FE_UPWARD : FE_TONEAREST);
    for (myr_stage stage = 0; c.by_stages && myr_stage_name(stage); stage++)
      assert_ok(myr_world_run_stage(world, stage, 0.03125));
    if (!c.by_stages)
      assert_ok(myr_world_step(world, 0.03125));
    assert_int_equal(fegetround(), c.rounds_up ? FE_UPWARD : FE_TONEAREST);
    fesetround(FE_TONEAREST);
    assert_ok(myr_member_respawn(world, member(world, crowd, 100 + tick)));
    assert_ok(myr_world_post_noise(world, (myr_noise){at(tick, 44), 1, 1}));
    assert_ok(myr_world_fill(world, (myr_area){tick, 40, tick + 1, 42}, tick % 2));
    assert_ok(
        myr_world_watch(world, c.traced ? member(world, crowd, tick / 10) : (myr_subject){0}));
  }
  const myr_stats *stats = myr_world_stats(world);
  assert_true(stats->crowded_bodies && stats->noises_heard && stats->total_work[MYR_WORK_ROUTES]);
  assert_int_equal(stats->allocations_while_stepping, 0);
  uint64_t hash = myr_world_hash(world);
  myr_world_destroy(world);
  myr_pool_destroy(pool);
  return hash;
}

TEST(only_the_seed_changes_the_hash) {
  uint64_t hash = hash_under((conditions){MYR_SIMD_SCALAR});
  for (myr_simd simd = MYR_SIMD_SSE2; myr_simd_name(simd); simd++)
    if (myr_simd_available(simd))
      assert_int_equal(hash_under((conditions){simd, .threads = 2}), hash);
  assert_int_equal(hash_under((conditions){.threads = 7, .traced = true}), hash);
  if (IS_SANITIZED) /* the rest are slow there, and show no race that those do not */
    return;
  assert_int_equal(hash_under((conditions){.backwards = true, .by_stages = true}), hash);
  assert_int_equal(hash_under((conditions){.threads = 2, .rounds_up = true}), hash);
  assert_int_not_equal(hash_under((conditions){.seed = 1}), hash);
}

/* Fields, digging, anticipation, both kinds of steering, and bodies that are not equals. */
static uint64_t hash_of_movement(myr_simd simd, uint32_t threads) {
  const char *const brains[] = {
      go_by_field, go_to_exit,
      "{`root`: {`type`: `steer`, `behaviours`: [{`type`: `separate`}, {`type`: `align`}, {`type`: "
      "`cohere`}, {`type`: `follow_field`}, {`type`: `avoid_hazards`}]}}",
      "{`root`: {`type`: `steer`, `mode`: `context`, `behaviours`: [{`type`: `wander`}, {`type`: "
      "`separate`}, {`type`: `avoid_walls`}]}}"};
  myr_pool *pool;
  assert_ok(myr_pool_create(threads, NULL, &pool, NULL));
  myr_world_def def = world_def();
  def.simd = simd;
  def.jobs = myr_pool_jobs(pool);
  myr_terrain *terrain = varied_ground(100, 80, 1);
  paint(terrain, DIRT, 50, 0, 51, 78);
  paint(terrain, MUD, 20, 20, 30, 40);
  paint(terrain, FIRE, 60, 30, 66, 36);
  paint(terrain, EXIT, 0, 0, 2, 5);
  myr_world *world = make_world(def, terrain);
  for (uint32_t i = 0; i < COUNT_OF(brains); i++) {
    myr_population_def group = swarm_def((uint32_t[]){4200, 1500, 2100, 9}[i]);
    group.name = (const char *[]){"diggers", "polite", "flock", "giants"}[i];
    group.radius = (myr_trait){.low = i == 3 ? 1.5F : 0.2F, .high = i == 3 ? 2 : 0.35F};
    group.avoidance = i % 2 ? MYR_AVOID_ANTICIPATE : MYR_AVOID_CONTACT;
    group.dig_rate = i ? 0 : 30;
    group.mass = i == 1 ? 200 : 0;
    group.priority = i == 3;
    group.layers = (uint32_t[]){1, 3, 2, 3}[i];
    group.goal = at(80, 10);
    group.has_goal = true;
    add_swarm(world, group, brains[i]);
  }
  uint32_t broken = 0;
  for (uint32_t tick = 0; tick < 60; tick++) {
    assert_ok(myr_world_step(world, 0.05));
    broken += count_events(world, MYR_EVENT_CELL_BROKEN);
    assert_ok(myr_world_fill(world, (myr_area){tick, 60, tick + 1, 62}, tick % MATERIALS));
  }
  assert_true(broken && !myr_world_stats(world)->allocations_while_stepping);
  uint64_t hash = myr_world_hash(world);
  myr_world_destroy(world);
  myr_pool_destroy(pool);
  return hash;
}

TEST(every_kind_of_movement_is_the_same_at_any_width_on_any_threads) {
  uint64_t hash = hash_of_movement(MYR_SIMD_SCALAR, 1);
  for (myr_simd simd = MYR_SIMD_SSE2; myr_simd_name(simd); simd++)
    if (myr_simd_available(simd))
      assert_int_equal(hash_of_movement(simd, 2), hash);
  assert_int_equal(hash_of_movement(MYR_SIMD_AUTO, 7), hash);
}

/* Large enough for all that is spread over ticks: the order of rows, the census, paced searches,
 * looks ahead by tier, and the automatic budgets. */
static myr_world *spread_world(myr_simd simd, myr_jobs jobs) {
  myr_terrain *terrain;
  myr_brain *brain;
  myr_world_def def = world_def();
  def.simd = simd;
  def.jobs = jobs;
  assert_ok(myr_terrain_load_file(SAMPLES "/crowd/town.map", NULL, &terrain, NULL));
  assert_ok(myr_brain_load_file(SAMPLES "/crowd/crowd.brain.json", NULL, &brain, NULL));
  myr_world *world = make_world(def, terrain);
  add_marker(world, "player", at(60, 55));
  myr_population_def crowd = swarm_def(4100), stream = swarm_def(4095);
  crowd.brain = brain;
  crowd.avoidance = MYR_AVOID_ANTICIPATE;
  crowd.radius = stream.radius = (myr_trait){.low = 0.15F, .high = 0.2F};
  crowd.hearing = (myr_trait){.low = 10, .high = 80};
  stream.name = "stream";
  stream.capacity = 4200;
  stream.goal = at(60, 55);
  stream.has_goal = true;
  assert_ok(myr_world_add_population(world, &crowd, NULL));
  add_swarm(world, stream, go_by_field);
  myr_brain_destroy(brain);
  return world;
}

/* Its inputs depend only on the world's tick. */
static uint64_t play_spread_tick(myr_world *world) {
  uint32_t tick = (uint32_t)myr_world_tick_count(world);
  myr_population_id crowd = myr_world_find_population(world, "swarm"),
                    stream = myr_world_find_population(world, "stream");
  myr_vec3 place = at((float)(tick * 7 % 100), 44);
  assert_ok(myr_world_set_focus(world, 0, &place));
  if (tick % 9 == 2)
    assert_ok(myr_world_post_noise(world, (myr_noise){place, 1, 1}));
  if (tick % 7 == 3)
    assert_ok(myr_world_fill(world, (myr_area){place.x, 40, place.x + 2, 42}, tick % 2));
  if (tick)
    assert_ok(myr_member_respawn(world, member(world, crowd, tick)));
  assert_ok(myr_population_resize(world, stream, 4094 + tick / 5 % 4));
  if (tick == 20)
    assert_ok(myr_member_set_goal(world, member(world, stream, 0), &place));
  run_ticks(world, 1);
  return myr_world_hash(world);
}

TEST(work_that_is_spread_over_ticks_goes_on_alike_after_a_load_or_a_restore) {
  enum { LEG = 4 };
  myr_pool *pool;
  myr_snapshot *snapshot;
  assert_ok(myr_pool_create(3, NULL, &pool, NULL));
  myr_world *world = spread_world(MYR_SIMD_AUTO, (myr_jobs){0}),
            *other = spread_world(MYR_SIMD_SCALAR, myr_pool_jobs(pool));
  assert_ok(myr_snapshot_create(world, &snapshot));
  for (uint32_t leg = 0; leg < (IS_SANITIZED ? 7U : 14U); leg++) {
    uint64_t hashes[LEG];
    saved_game saved = save_game(world);
    assert_ok(myr_snapshot_take(snapshot));
    for (uint32_t i = 0; i < LEG; i++)
      hashes[i] = play_spread_tick(world);
    assert_ok(myr_world_post_noise(other, (myr_noise){at(9, 9), 2, 1})); /* so its caches differ */
    run_ticks(other, 1);
    assert_ok(myr_world_load(other, saved.bytes, saved.size, MYR_LOAD_EXACT));
    assert_ok(myr_snapshot_restore(snapshot));
    for (uint32_t i = 0; i < LEG; i++) {
      assert_int_equal(play_spread_tick(other), hashes[i]);
      assert_int_equal(play_spread_tick(world), hashes[i]);
    }
    free(saved.bytes);
  }
  const myr_stats *stats = myr_world_stats(world);
  assert_true(stats->noises_heard && stats->total_work[MYR_WORK_ROUTES] &&
              stats->total_work[MYR_WORK_FIELD_CELLS] && !stats->allocations_while_stepping);
  myr_snapshot_destroy(snapshot);
  myr_world_destroy(other);
  myr_world_destroy(world);
  myr_pool_destroy(pool);
}

TEST(a_worlds_tag_stays_out_of_its_hash) {
  myr_world *worlds[2];
  for (int i = 0; i < 2; i++) {
    worlds[i] = make_world(world_def(), NULL);
    add_marker(worlds[i], "player", at(1, 1));
    add_swarm(worlds[i], swarm_def(9),
              "{`facts`: {`boss`: `player`}, `root`: {`type`: `move_to`, `point`: `boss`}}");
    run_ticks(worlds[i], 30);
  }
  assert_int_equal(myr_world_hash(worlds[0]), myr_world_hash(worlds[1]));
  myr_world_destroy(worlds[0]);
  myr_world_destroy(worlds[1]);
}

TEST(stages_must_come_in_order) {
  myr_world *world = make_world(world_def(), NULL);
  assert_int_equal(myr_world_run_stage(world, MYR_STAGE_THINK, DT), MYR_BUSY);
  assert_ok(myr_world_run_stage(world, MYR_STAGE_COMMANDS, DT));
  assert_int_equal(myr_world_step(world, DT), MYR_BUSY);
  assert_contains(myr_world_error(world)->message, "'index'");
  assert_int_equal(myr_world_run_stage(world, MYR_STAGE_INDEX, DT * 2), MYR_INVALID);
  myr_world_destroy(world);
}

RUN_TESTS(T(only_the_seed_changes_the_hash),
          T(every_kind_of_movement_is_the_same_at_any_width_on_any_threads),
          T(work_that_is_spread_over_ticks_goes_on_alike_after_a_load_or_a_restore),
          T(a_worlds_tag_stays_out_of_its_hash), T(stages_must_come_in_order))
