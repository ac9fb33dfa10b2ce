/* Hearing against brute force, over random noises, ranges, tiers, pauses and budgets. */
#include "support.h"

enum { MOST_HEARERS = 300, SIDE = 200 };

static uint32_t below(uint64_t *seed, uint32_t count) {
  return next_random(seed) % count;
}

/* Most are quiet, and many are equally loud. */
static myr_noise random_noise(uint64_t *seed, float offset) {
  static const float usual[] = {0, 0.1F, 0.3F, 0.3F, 1, 1};
  float loudness = !below(seed, 200) ? random_between(seed, 2, 20)
                   : below(seed, 2)  ? usual[below(seed, COUNT_OF(usual))]
                                     : random_between(seed, 0, 1);
  return (myr_noise){{offset + random_between(seed, -SIDE, SIDE * 2), random_between(seed, 0, 3),
                      offset + random_between(seed, 0, SIDE)},
                     loudness,
                     1 + below(seed, 7)};
}

static bool reaches(myr_noise noise, myr_vec3 p, float range, uint32_t categories) {
  float x = noise.position.x - p.x, y = noise.position.y - p.y, z = noise.position.z - p.z;
  float reach = range * noise.loudness;
  return noise.categories & categories && reach > 0 && x * x + y * y + z * z <= reach * reach;
}

static void keep_if_louder(myr_noise *kept, myr_noise noise) {
  if (noise.loudness >= kept->loudness)
    *kept = noise;
}

TEST(a_delivery_gives_each_row_its_loudest_noise) {
  static float x[MOST_HEARERS], y[MOST_HEARERS], z[MOST_HEARERS], range[MOST_HEARERS];
  for (uint64_t run = 1, seed = 1; run <= SEEDS(60); seed = ++run) {
    myr_inbox *inbox;
    myr_heard loudest[MOST_HEARERS] = {0};
    myr_noise wanted[MOST_HEARERS] = {0};
    uint32_t cursors[MOST_HEARERS] = {0}, count = 1 + (below(&seed, MOST_HEARERS) >> run % 3 * 2);
    float offset = run % 4 ? -100 : 990000;
    myr_hearers hearers = {sizeof hearers, count, x, y, z, range, cursors, loudest, 3};
    assert_ok(
        myr_inbox_create(&(myr_inbox_def){sizeof(myr_inbox_def), {0}, 1500, 2}, &inbox, NULL));
    for (uint32_t round = 0; round < 4; round++) {
      for (uint32_t row = 0; row < count; row++) {
        x[row] = offset + random_between(&seed, 0, SIDE);
        z[row] = offset + random_between(&seed, 0, SIDE);
        range[row] = run % 2 ? 10 : random_between(&seed, 0, 200) / (float)(1 << below(&seed, 9));
      }
      for (uint32_t left = below(&seed, 1500) >> below(&seed, 9); left; left--) {
        myr_noise noise = random_noise(&seed, offset);
        assert_ok(myr_inbox_post(inbox, noise, 0, NULL));
        for (uint32_t row = 0; row < count; row++)
          if (reaches(noise, at(x[row], z[row]), range[row], hearers.categories))
            keep_if_louder(&wanted[row], noise);
      }
      myr_inbox_deliver(inbox, &hearers);
      for (uint32_t row = 0; row < count; row++) {
        assert_memory_equal(&loudest[row].noise, &wanted[row], sizeof *wanted);
        if (below(&seed, 2))
          loudest[row].noise = wanted[row] = (myr_noise){0};
      }
    }
    myr_inbox_destroy(inbox);
  }
}

/* ---- In a world ---- */

/* Every decision changes state, and so starts `report` afresh. */
static const char *const reporter = "{`root`: {`type`: `machine`, `states`: {"
                                    "`a`: {`do`: {`type`: `report`, `heard`: `noise_heard`}, "
                                    "`transitions`: [{`when`: `true`, `to`: `b`}]},"
                                    "`b`: {`do`: {`type`: `report`, `heard`: `noise_heard`}, "
                                    "`transitions`: [{`when`: `true`, `to`: `a`}]}}}}";

typedef struct audience {
  myr_world *world;
  myr_population_id population;
  uint32_t categories, received;
  myr_noise wanted[MOST_HEARERS]; /* by slot */
} audience;

static void check_report(const myr_task_batch *batch) {
  audience *a = batch->context;
  for (uint32_t i = 0; i < batch->count; i++) {
    myr_noise *wanted =
        &a->wanted[myr_members_subject(myr_task_members(batch), batch->rows[i]).slot];
    assert_int_equal(batch->arguments[0].numbers[i] != 0, wanted->loudness > 0);
    if (wanted->loudness > 0)
      assert_memory_equal(&batch->arguments[1].places[i].position, &wanted->position,
                          sizeof wanted->position);
    a->received += wanted->loudness > 0;
    *wanted = (myr_noise){0};
  }
}

static void open_audience(audience *a, myr_world_def world, uint32_t count, float think_interval) {
  static const myr_argument_spec arguments[] = {
      {.name = "heard", .type = MYR_ARGUMENT_NUMBER},
      {.name = "where", .type = MYR_ARGUMENT_POINT, .text = "noise"}};
  myr_task_def report = {sizeof report,          "report",
                         .start = check_report,  .context = a,
                         .arguments = arguments, .argument_count = COUNT_OF(arguments)};
  myr_population_def def = swarm_def(count);
  def.spawn = (myr_area){0, 0, SIDE, SIDE};
  def.avoidance = MYR_AVOID_NONE;
  def.hearing = (myr_trait){.low = 1, .high = 12};
  def.hears = 3;
  def.think_interval = think_interval;
  def.tasks = &report;
  def.task_count = 1;
  *a = (audience){.world = make_world(world, NULL), .categories = def.hears};
  a->population = add_swarm(a->world, def, reporter);
  run_ticks(a->world, 1);
}

static void post(audience *a, myr_noise noise) {
  const myr_members *m = myr_population_members(a->world, a->population);
  assert_ok(myr_world_post_noise(a->world, noise));
  for (uint32_t row = 0; row < m->count; row++)
    if (reaches(noise, (myr_vec3){m->x[row], m->y[row], m->z[row]}, m->hearing[row], a->categories))
      keep_if_louder(&a->wanted[myr_members_subject(m, row).slot], noise);
}

TEST(each_decision_receives_the_loudest_noise_since_the_last) {
  static audience a;
  for (uint64_t run = 1, seed = 1; run <= SEEDS(16); seed = ++run) {
    myr_world_def def = world_def();
    def.budgets[MYR_WORK_DECISIONS] = run % 3 ? MYR_UNLIMITED : 1;
    def.command_capacity = run % 2 ? def.command_capacity : 2;
    def.inbox_capacity = 1 + below(&seed, 100);
    open_audience(&a, def, run % 4 ? 100 : 10, random_between(&seed, 0, 1.5F));
    assert_ok(myr_world_set_focus(a.world, 0, &(myr_vec3){0, 0, 0}));
    for (uint32_t tick = 0; tick < 500; tick++) {
      uint32_t noises = tick % 200 == 7 ? 10000 : below(&seed, 8) ? 0 : below(&seed, 100);
      for (; noises; noises--)
        post(&a, random_noise(&seed, 0));
      if (tick == 150 || tick == 300)
        assert_ok(myr_population_pause(a.world, a.population, tick == 150));
      run_ticks(a.world, 1);
    }
    assert_true(a.received >= 10);
    assert_int_equal(myr_world_stats(a.world)->noises_heard, a.received);
    assert_int_equal(myr_world_stats(a.world)->allocations_while_stepping, 0);
    myr_world_destroy(a.world);
  }
}

/* Teleports, new ranges and spawns are queued among the noises. Everybody hears where the tick
 * finds them, and a new member only the noises that were posted after its spawn. */
TEST(any_number_of_noises_wait_for_the_other_commands) {
  enum { NOISES = 12000, FIRST = 60 };
  static audience a;
  static myr_noise noises[NOISES];
  for (uint64_t run = 1, seed = 1; run <= SEEDS(6); seed = ++run) {
    myr_world_def def = world_def();
    uint32_t born[MOST_HEARERS] = {0}, first = run % 3 ? FIRST : 2;
    myr_snapshot *snapshot;
    def.command_capacity = run % 2 ? def.command_capacity : 300;
    open_audience(&a, def, MOST_HEARERS, 0.2F);
    assert_ok(myr_population_resize(a.world, a.population, first));
    run_ticks(a.world, 1);
    assert_ok(myr_snapshot_create(a.world, &snapshot));
    for (uint32_t i = 0; i < NOISES; i++) {
      myr_subject who = member(a.world, a.population, below(&seed, first));
      myr_placement place = {at(random_between(&seed, 0, SIDE), random_between(&seed, 0, SIDE))};
      if (i % 200 == 0)
        assert_ok(myr_member_teleport(a.world, who, place.position));
      if (i % 200 == 1)
        assert_ok(myr_member_set_senses(a.world, who, 1, random_between(&seed, 0, 30)));
      if (i % 1000 == 2) {
        assert_ok(myr_population_spawn(a.world, a.population, &place, &who));
        born[who.slot] = i;
      }
      assert_ok(myr_world_post_noise(a.world, noises[i] = random_noise(&seed, 0)));
    }
    assert_ok(myr_snapshot_take(snapshot));
    assert_ok(myr_world_run_stage(a.world, MYR_STAGE_COMMANDS, DT));
    const myr_members *m = myr_population_members(a.world, a.population);
    for (uint32_t row = 0; row < m->count; row++) {
      uint32_t slot = myr_members_subject(m, row).slot;
      for (uint32_t i = born[slot]; i < NOISES; i++)
        if (reaches(noises[i], at(m->x[row], m->z[row]), m->hearing[row], a.categories))
          keep_if_louder(&a.wanted[slot], noises[i]);
    }
    const audience expected = a;
    for (myr_stage stage = MYR_STAGE_INDEX; stage <= MYR_STAGE_PUBLISH; stage++)
      assert_ok(myr_world_run_stage(a.world, stage, DT));
    assert_ok(myr_snapshot_restore(snapshot));
    a = expected;
    run_ticks(a.world, 30);
    assert_true(a.received > m->count / 2);
    assert_int_equal(myr_world_stats(a.world)->allocations_while_stepping, 0);
    myr_snapshot_destroy(snapshot);
    myr_world_destroy(a.world);
  }
}

TEST(a_save_keeps_the_noises_that_are_queued_or_not_yet_received) {
  static audience a;
  uint64_t seed = 1;
  open_audience(&a, world_def(), 100, 1);
  for (uint32_t i = 0; i < 9000; i++) {
    post(&a, random_noise(&seed, 0));
    if (i == 100)
      run_ticks(a.world, 1);
  }
  saved_game save = save_game(a.world);
  const audience saved = a;
  run_ticks(a.world, 80);
  uint64_t hash = myr_world_hash(a.world);
  myr_world_destroy(a.world);
  open_audience(&a, world_def(), 100, 1);
  assert_ok(myr_world_load(a.world, save.bytes, save.size, MYR_LOAD_EXACT));
  memcpy(a.wanted, saved.wanted, sizeof a.wanted);
  run_ticks(a.world, 80);
  assert_true(myr_world_hash(a.world) == hash);
  free(save.bytes);
  myr_world_destroy(a.world);
}

TEST(noises_posted_during_a_tick_are_all_heard_and_allocate_nothing) {
  static audience a;
  uint64_t seed = 1;
  open_audience(&a, world_def(), 100, 0.2F);
  for (myr_stage stage = MYR_STAGE_COMMANDS; stage <= MYR_STAGE_PUBLISH; stage++) {
    for (uint32_t i = 0; stage == MYR_STAGE_ROUTE && i < 15000; i++)
      post(&a, random_noise(&seed, 0));
    assert_ok(myr_world_run_stage(a.world, stage, DT));
  }
  run_ticks(a.world, 30);
  assert_true(a.received > 50);
  assert_int_equal(myr_world_stats(a.world)->allocations_while_stepping, 0);
  myr_world_destroy(a.world);
}

TEST(the_worst_delay_is_that_of_the_noise_however_long_a_budget_holds_it_up) {
  static audience a;
  for (uint32_t held_up = 0; held_up < 6000; held_up += 1900) {
    open_audience(&a, world_def(), 1, 1);
    post(&a, (myr_noise){at(0, 0), 1000, 1});
    assert_ok(myr_world_set_budget(a.world, MYR_WORK_DECISIONS, 0));
    run_ticks(a.world, 1 + held_up);
    assert_ok(myr_world_set_budget(a.world, MYR_WORK_DECISIONS, MYR_UNLIMITED));
    uint32_t ticks = held_up;
    for (; !a.received; ticks++)
      run_ticks(a.world, 1);
    assert_near(myr_world_stats(a.world)->worst_noise_delay, ticks * DT, 0.001);
    myr_world_destroy(a.world);
  }
}

RUN_TESTS(T(the_worst_delay_is_that_of_the_noise_however_long_a_budget_holds_it_up),
          T(any_number_of_noises_wait_for_the_other_commands),
          T(noises_posted_during_a_tick_are_all_heard_and_allocate_nothing),
          T(a_delivery_gives_each_row_its_loudest_noise),
          T(each_decision_receives_the_loudest_noise_since_the_last),
          T(a_save_keeps_the_noises_that_are_queued_or_not_yet_received))
