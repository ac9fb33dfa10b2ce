/* A game's own tasks in a world. */
#include "support.h"

typedef enum deed { NOTHING, RETIRE_SELF, SWAP_BRAIN, MISBEHAVE } deed;

typedef struct ledger {
  deed deed;
  myr_brain *next_brain;
  uint32_t starts, cancels, steps;
} ledger;

/* Column 0 counts the tasks that a member has running. */
static void start(const myr_task_batch *batch) {
  ((ledger *)batch->context)->starts += batch->count;
  for (uint32_t i = 0; i < batch->count; i++)
    assert_int_equal(((int32_t *)batch->columns[0])[batch->rows[i]]++, 0);
}

static void cancel(const myr_task_batch *batch) {
  const myr_members *members = myr_task_members(batch);
  ledger *l = batch->context;
  l->cancels += batch->count;
  for (uint32_t i = 0; i < batch->count; i++) {
    myr_subject self = myr_members_subject(members, batch->rows[i]);
    assert_int_equal(inspect(members->world, self).row, batch->rows[i]); /* it is still alive */
    assert_int_equal(((int32_t *)batch->columns[0])[batch->rows[i]]--, 1);
    if (l->deed == SWAP_BRAIN)
      assert_ok(myr_member_set_fact(members->world, self, "mood", 7));
  }
}

static void step(const myr_task_batch *batch) {
  const myr_members *members = myr_task_members(batch);
  ledger *l = batch->context;
  l->steps += batch->count;
  for (uint32_t i = 0; l->deed == RETIRE_SELF && i < batch->count; i++)
    assert_ok(myr_member_retire(members->world, myr_members_subject(members, batch->rows[i])));
  if (l->deed == SWAP_BRAIN)
    assert_ok(myr_population_set_brain(members->world, members->population, l->next_brain));
  if (l->deed == MISBEHAVE) {
    assert_int_equal(myr_world_step(members->world, DT), MYR_BUSY);
    assert_int_equal(myr_world_remove_population(members->world, members->population), MYR_BUSY);
  }
}

static const char *const working =
    "{`facts`: {`mood`: 1, `kept`: 1}, `tasks`: [`work`], `root`: {`type`: `work`}}";

static myr_population_id add_workers(myr_world *world, ledger *l) {
  myr_population_def def = swarm_def(50);
  def.think_interval = 0;
  def.tasks = &(myr_task_def){sizeof(myr_task_def), "work", start, step, cancel, l};
  def.columns = &(myr_column_spec){"running", MYR_COLUMN_INT32};
  def.task_count = def.column_count = 1;
  myr_population_id id = add_swarm(world, def, working);
  run_ticks(world, 2);
  assert_int_equal(l->starts, 50);
  return id;
}

TEST(a_task_that_retires_its_own_member_is_cancelled_once_and_later) {
  ledger l = {0};
  myr_world *world = make_world(world_def(), NULL);
  myr_population_id workers = add_workers(world, &l);
  l.deed = RETIRE_SELF;
  run_ticks(world, 1);
  assert_true(live(world, workers) == 50 && l.cancels == 0);
  run_ticks(world, 3);
  assert_true(live(world, workers) == 0 && l.cancels == 50 && l.starts == 50);
  myr_world_destroy(world);
}

TEST(a_task_that_swaps_its_brain_is_cancelled_once_and_later) {
  ledger l = {.next_brain = load_brain(
                  "{`facts`: {`new`: 2, `kept`: 0, `mood`: 0}, `root`: {`type`: `idle`}}")};
  myr_world *world = make_world(world_def(), NULL);
  myr_population_id workers = add_workers(world, &l);
  l.deed = SWAP_BRAIN;
  run_ticks(world, 1);
  assert_true(count_in_state(world, workers, "work") == 50 && l.cancels == 0);
  run_ticks(world, 3);
  assert_true(count_in_state(world, workers, "idle") == 50 && l.cancels == 50);
  assert_near(((float *)myr_population_column(world, workers, "new", MYR_COLUMN_FLOAT))[49], 2, 0);
  assert_near(((float *)myr_population_column(world, workers, "kept", MYR_COLUMN_FLOAT))[49], 1, 0);
  assert_near(((float *)myr_population_column(world, workers, "mood", MYR_COLUMN_FLOAT))[49], 7, 0);
  myr_brain_destroy(l.next_brain);
  myr_world_destroy(world);
}

TEST(every_way_of_ending_cancels_what_runs) {
  for (int way = 0; way < 4; way++) {
    ledger l = {.deed = MISBEHAVE};
    myr_world *world = make_world(world_def(), NULL);
    myr_population_id workers = add_workers(world, &l);
    if (way < 3) {
      assert_ok(way == 0   ? myr_population_resize(world, workers, 0)
                : way == 1 ? myr_population_enable(world, workers, false)
                           : myr_world_remove_population(world, workers));
      run_ticks(world, 1);
      assert_int_equal(l.cancels, 50);
    }
    myr_world_destroy(world);
    assert_int_equal(l.cancels, 50);
  }
}

TEST(an_actor_only_task_is_refused_for_a_swarm_and_a_missing_one_for_all) {
  myr_world *world = make_world(world_def(), NULL);
  myr_brain *brain = load_brain(working);
  myr_population_def swarm = swarm_def(5), actor;
  myr_actor_def_init(&actor, sizeof actor);
  actor.name = "boss";
  swarm.brain = actor.brain = brain;
  assert_int_equal(myr_world_add_actor(world, &actor, at(0, 0), NULL), MYR_INVALID);
  assert_contains(myr_world_error(world)->message, "'work', but the game has not registered it");
  swarm.tasks = actor.tasks =
      &(myr_task_def){sizeof(myr_task_def), "work", .needs = MYR_CAPABILITY_ACTOR};
  swarm.task_count = actor.task_count = 1;
  assert_int_equal(myr_world_add_population(world, &swarm, NULL), MYR_INVALID);
  assert_contains(myr_world_error(world)->message, "for actors only");
  assert_ok(myr_world_add_actor(world, &actor, at(0, 0), NULL));
  myr_brain_destroy(brain);
  myr_world_destroy(world);
}

static void wander_east(const myr_task_batch *batch) {
  const myr_members *members = myr_task_members(batch);
  for (uint32_t i = 0; i < batch->count; i++) {
    uint32_t row = batch->rows[i];
    myr_vec3 to = at(members->x[row] + 5, members->z[row] + myr_task_random(batch, i, 0) - 0.5F);
    myr_walk unknown = {to, 0.1F, MYR_WALK_FLAG_NO_DIGGING << 1};
    if (myr_task_walk(batch, i, &unknown) == MYR_FAILED) /* or it never gets east */
      myr_task_walk(batch, i, &(myr_walk){to, 0.1F, 0});
    ((int32_t *)batch->columns[0])[row] =
        myr_member_retire(members->world, myr_members_subject(members, row));
  }
}

TEST(a_thread_safe_task_walks_hides_a_built_in_and_may_not_command) {
  myr_pool *pool;
  assert_ok(myr_pool_create(3, NULL, &pool, NULL));
  myr_world_def wdef = world_def();
  wdef.jobs = myr_pool_jobs(pool);
  myr_world *world = make_world(wdef, NULL);
  myr_population_def def = swarm_def(3000);
  def.think_interval = 0;
  def.avoidance = MYR_AVOID_NONE;
  def.tasks =
      &(myr_task_def){sizeof(myr_task_def), "patrol", .step = wander_east, .thread_safe = true};
  def.columns = &(myr_column_spec){"status", MYR_COLUMN_INT32};
  def.task_count = def.column_count = 1;
  myr_population_id crowd =
      add_swarm(world, def,
                "{`root`: {`type`: `machine`, `states`: {`go`: {`do`: {`type`: `patrol`},"
                "`transitions`: [{`when`: `state_time >= 0.25`, `to`: `stop`}]}, `stop`: {}}}}");
  const myr_members *m = myr_population_members(world, crowd);
  run_ticks(world, 10);
  for (uint32_t row = 0; row < 3000; row++)
    assert_true(m->vx[row] > 1.3F && ((int32_t *)m->columns[0])[row] == MYR_BUSY);
  run_ticks(world, 10);
  for (uint32_t row = 0; row < 3000; row++)
    assert_near(m->vx[row], 0, 0);
  myr_world_destroy(world);
  myr_pool_destroy(pool);
}

RUN_TESTS(T(a_task_that_retires_its_own_member_is_cancelled_once_and_later),
          T(a_task_that_swaps_its_brain_is_cancelled_once_and_later),
          T(every_way_of_ending_cancels_what_runs),
          T(an_actor_only_task_is_refused_for_a_swarm_and_a_missing_one_for_all),
          T(a_thread_safe_task_walks_hides_a_built_in_and_may_not_command))
