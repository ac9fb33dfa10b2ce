/* Admission, budgets and time. */
#include "schedule/admission.h"
#include "support.h"

TEST(admission_goes_round_within_its_limit_and_across_a_wrapping_clock) {
  myr_time due[100], now = 0xffffffffU - 5000;
  uint32_t rows[7], served[100] = {0};
  myr_admission admission = {0};
  for (int i = 0; i < 100; i++)
    due[i] = now;
  for (int tick = 0; tick < 100; tick++) {
    now += 960;
    myr_admission_begin(&admission, now, DT);
    assert_int_equal(myr_admission_take(&admission, due, 100, 7, rows), 7);
    for (int i = 0; i < 7; i++) {
      served[rows[i]]++;
      due[rows[i]] = now + 1;
    }
  }
  for (int i = 0; i < 100; i++)
    assert_int_equal(served[i], 7);
  assert_int_equal(admission.worst_lateness, 14 * 960);
}

TEST(a_tick_scans_each_row_at_most_once) {
  myr_time due[10] = {0, 0, 500, 0, 500, 0, 0, 0, 0, 500};
  uint32_t rows[20];
  myr_admission admission = {.cursor = 6};
  myr_admission_begin(&admission, 100, DT);
  assert_int_equal(myr_admission_take(&admission, due, 10, 4, rows), 4);
  assert_int_equal(myr_admission_take(&admission, due, 10, 16, rows + 4), 3);
  assert_memory_equal(rows, ((uint32_t[]){6, 7, 8, 0, 1, 3, 5}), 7 * sizeof *rows);
  assert_int_equal(myr_admission_take(&admission, due, 10, 16, rows), 0);
  assert_int_equal(admission.scanned, 10);
}

TEST(a_scan_that_threads_share_admits_as_a_plain_one_does) {
  enum { MOST = 70000 };
  static myr_time due[MOST];
  static uint32_t plain_rows[MOST + 1], shared_rows[MOST + 1];
  uint64_t seed = 1;
  myr_pool *pool;
  assert_ok(myr_pool_create(3, NULL, &pool, NULL));
  myr_jobs jobs = myr_pool_jobs(pool);
  for (int round = 0; round < 40; round++) {
    uint32_t count = 1 + next_random(&seed) % MOST, spread = round % 4 ? 200000 : 1;
    uint32_t limit = count >> round % 5; /* a tenth are due, or all */
    for (uint32_t i = 0; i < count; i++)
      due[i] = next_random(&seed) % spread - 20000;
    myr_admission plain = {.cursor = round % 3 ? next_random(&seed) % MOST : 0};
    myr_admission_begin(&plain, 0, DT);
    myr_admission shared = plain;
    if (round % 7 == 0) { /* so that the limit is just reached */
      myr_admission trial = plain;
      limit = myr_admission_take(&trial, due, count, count, plain_rows);
    }
    uint32_t admitted = myr_admission_take(&plain, due, count, limit, plain_rows);
    assert_int_equal(myr_admit_with_jobs(&shared, due, count, limit, shared_rows, &jobs), admitted);
    assert_memory_equal(shared_rows, plain_rows, admitted * sizeof *plain_rows);
    assert_memory_equal(&shared, &plain, sizeof plain);
  }
  myr_pool_destroy(pool);
}

TEST(a_bad_dt_admits_nobody_and_changes_nothing) {
  const double bad[] = {0, -1, NAN, INFINITY};
  myr_world *world = make_world(world_def(), open_ground(50, 50, 1));
  add_swarm(world, swarm_def(20), "{`root`: {`type`: `patrol`}}");
  run_ticks(world, 30);
  uint64_t hash = myr_world_hash(world);
  for (size_t i = 0; i < COUNT_OF(bad); i++) {
    myr_admission admission = {0};
    uint32_t row;
    myr_admission_begin(&admission, 100, bad[i]);
    assert_int_equal(myr_admission_take(&admission, &(myr_time){0}, 1, 1, &row), 0);
    assert_int_equal(myr_world_step(world, bad[i]), i ? MYR_INVALID : MYR_OK);
    assert_int_equal(myr_world_hash(world), hash);
  }
  assert_ok(myr_world_step(world, 10));
  assert_near(myr_world_seconds(world), 0.5 + 0.1, 1e-4); /* clamped to max_dt */
  myr_world_destroy(world);
}

TEST(an_odd_dt_loses_no_time) {
  myr_world *world = make_world(world_def(), NULL);
  for (int i = 0; i < 7000; i++)
    assert_ok(myr_world_step(world, 1.0 / 70));
  assert_near(myr_world_seconds(world), 100, 2.0 / MYR_TIME_UNITS_PER_SECOND);
  double before = myr_world_seconds(world);
  for (int i = 0; i < 60000; i++)
    assert_ok(myr_world_step(world, 1.0F / 60));
  assert_near(myr_world_seconds(world) - before, 1000, 1e-6);
  myr_world_destroy(world);
}

typedef struct clockwork {
  uint32_t starts;
  double total, shortest, longest;
  uint32_t steps;
} clockwork;

static void count_time(const myr_task_batch *batch) {
  clockwork *c = batch->context;
  for (uint32_t i = 0; i < batch->count; i++) {
    c->starts += batch->dt[i] == 0;
    c->steps += batch->dt[i] != 0;
    c->total += batch->dt[i];
    c->longest = fmax(c->longest, batch->dt[i]);
    c->shortest = batch->dt[i] != 0 ? fmin(c->shortest, batch->dt[i]) : c->shortest;
  }
}

static myr_population_id add_timed(myr_world *world, const char *name, uint32_t count,
                                   float interval, clockwork *c) {
  myr_population_def def = swarm_def(count);
  *c = (clockwork){.shortest = INFINITY};
  def.name = name;
  def.think_interval = interval;
  def.tasks = &(myr_task_def){
      .size = sizeof(myr_task_def), .name = "count", .step = count_time, .context = c};
  def.task_count = 1;
  return add_swarm(world, def, "{`root`: {`type`: `count`}}");
}

TEST(first_decisions_are_spread_and_intervals_jittered) {
  clockwork c;
  myr_world *world = make_world(world_def(), NULL);
  add_timed(world, "swarm", 1200, 1, &c);
  run_ticks(world, 30);
  assert_between(c.starts, 540, 660);
  run_ticks(world, 30);
  assert_int_equal(c.starts, 1200);
  run_ticks(world, 30 * 60);
  assert_near(c.total / c.steps, 1, 0.005);
  assert_between(c.shortest, 0.8 - DT, 0.82);
  assert_between(c.longest, 1.18, 1.2 + DT);
  assert_between(myr_world_stats(world)->peak_work[MYR_WORK_DECISIONS], 20, 50);
  assert_near(myr_world_stats(world)->worst_decision_lateness, 0, 0);
  myr_world_destroy(world);
}

TEST(overload_starves_nobody_loses_no_time_and_spares_a_boss) {
  clockwork swarm, boss;
  myr_world_def def = world_def();
  def.budgets[MYR_WORK_DECISIONS] = 51;
  myr_world *world = make_world(def, NULL);
  add_timed(world, "swarm", 5000, 0.1F, &swarm); /* enough for its rows to be re-sorted */
  add_timed(world, "boss", 1, 0, &boss);
  run_ticks(world, 1200);
  assert_int_equal(myr_world_stats(world)->peak_work[MYR_WORK_DECISIONS], 51);
  assert_int_equal(boss.steps, 1199);
  assert_int_equal(swarm.starts, 5000);
  assert_between(swarm.longest, 100 * DT - 1e-3, 200 * DT + 1e-3); /* a lap, or two after a sort */
  assert_between(swarm.total / 5000, 20 - 3 * 100 * DT, 20);
  assert_between(myr_world_stats(world)->worst_decision_lateness, 1.4, 200 * DT);
  myr_world_destroy(world);
}

TEST(a_wait_ends_at_the_first_decision_from_its_time_on_despite_a_pause) {
  const float intervals[] = {1.0F / 60, 0.2F, 1};
  for (size_t i = 0; i < COUNT_OF(intervals); i++) {
    myr_world *world = make_world(world_def(), NULL);
    myr_population_def def = swarm_def(1);
    def.think_interval = intervals[i];
    myr_population_id one = add_swarm(
        world, def,
        "{`root`: {`type`: `machine`, `states`: {`cooling`: {`do`: {`type`: `wait`,"
        "`seconds`: 2}, `transitions`: [{`on`: `succeeded`, `to`: `ready`}]}, `ready`: {}}}}");
    const myr_stats *stats = myr_world_stats(world);
    while (!stats->total_work[MYR_WORK_DECISIONS])
      run_ticks(world, 1);
    for (int ticks = 1; !count_in_state(world, one, "ready"); ticks++) {
      if (ticks == 50) {
        assert_ok(myr_population_pause(world, one, true));
        run_ticks(world, 500);
        assert_ok(myr_population_pause(world, one, false));
      }
      run_ticks(world, 1);
      assert_int_equal(count_in_state(world, one, "ready"),
                       ticks >= 120 && stats->work[MYR_WORK_DECISIONS]);
      assert_between(ticks, 0, 120 + intervals[i] * 60 * 1.2);
    }
    myr_world_destroy(world);
  }
}

RUN_TESTS(T(admission_goes_round_within_its_limit_and_across_a_wrapping_clock),
          T(a_tick_scans_each_row_at_most_once), T(a_bad_dt_admits_nobody_and_changes_nothing),
          T(an_odd_dt_loses_no_time), T(first_decisions_are_spread_and_intervals_jittered),
          T(overload_starves_nobody_loses_no_time_and_spares_a_boss),
          T(a_wait_ends_at_the_first_decision_from_its_time_on_despite_a_pause),
          T(a_scan_that_threads_share_admits_as_a_plain_one_does))
