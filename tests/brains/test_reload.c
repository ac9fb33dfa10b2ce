/* Reloading a brain in a running world. */
#include "support.h"

typedef struct ledger {
  uint32_t starts, cancels, most_steps;
} ledger;

static void start(const myr_task_batch *batch) {
  ((ledger *)batch->context)->starts += batch->count;
}

static void step(const myr_task_batch *batch) {
  for (uint32_t i = 0; i < batch->count; i++)
    ((ledger *)batch->context)->most_steps = ++*(uint32_t *)batch->memory[i];
}

static void cancel(const myr_task_batch *batch) {
  ((ledger *)batch->context)->cancels += batch->count;
}

static const char *const original =
    "{`parameters`: {`nap`: 1, `gone`: 0}, `root`: {`type`: `machine`, `states`: {"
    "`day`: {`do`: {`type`: `machine`, `states`: {`eat`: {}, `toil`: {`do`: {`type`: `work`}}}},"
    "        `transitions`: [{`when`: `state_time > 100`, `to`: `night`}]},"
    "`night`: {`do`: {`type`: `wait`, `seconds`: `nap`}, `transitions`: [{`on`: `succeeded`, `to`: "
    "`day`}]}}}}";

typedef struct farm {
  myr_world *world;
  myr_population_id swarm;
  myr_subject worker, sleeper;
  ledger ledger;
} farm;

/* At 0.5 s: one member has toiled, and the other slept, since the second tick. */
static void make_farm(farm *f) {
  myr_population_def def = swarm_def(2);
  *f = (farm){.world = make_world(world_def(), NULL)};
  def.think_interval = 0;
  def.parameter_capacity = def.history_capacity = 2;
  def.tasks = &(myr_task_def){sizeof(myr_task_def), "work",          start, step, cancel,
                              &f->ledger,           .memory_size = 4};
  def.task_count = 1;
  f->swarm = add_swarm(f->world, def, original);
  run_ticks(f->world, 1);
  f->worker = member(f->world, f->swarm, 0);
  f->sleeper = member(f->world, f->swarm, 1);
  assert_ok(myr_member_force_state(f->world, f->worker, "day/toil"));
  assert_ok(myr_member_force_state(f->world, f->sleeper, "night"));
  run_ticks(f->world, 29);
}

static void reload(farm *f, const char *text) {
  myr_brain *brain = load_brain(text);
  assert_ok(myr_population_set_brain(f->world, f->swarm, brain));
  myr_brain_destroy(brain);
  run_ticks(f->world, 1);
}

static const char *task_of(farm *f, myr_subject subject) {
  myr_population_info info;
  myr_running_task task;
  assert_ok(myr_population_inspect(f->world, f->swarm, &info, sizeof info));
  assert_int_equal(myr_mind_tasks(info.program, inspect(f->world, subject).mind, &task, 1), 1);
  return myr_program_node(info.program, task.node)->name;
}

TEST(members_keep_their_states_tasks_timers_overrides_and_history) {
  farm f;
  make_farm(&f);
  assert_ok(myr_member_set_parameter(f.world, f.worker, "nap", 3));
  reload(
      &f,
      "{`parameters`: {`new`: 0, `nap`: 50}, `root`: {`type`: `machine`, `states`: {`dawn`: {},"
      "`night`: {`do`: {`type`: `wait`, `seconds`: `nap`}, `transitions`: [{`on`: `succeeded`, "
      "`to`: `dawn`}]},"
      "`day`: {`do`: {`type`: `machine`, `states`: {`toil`: {`do`: {`type`: `work`}}, `play`: {}}},"
      "        `transitions`: [{`when`: `state_time > 1.5`, `to`: `night`}]}}}}");
  assert_true(f.ledger.starts == 1 && f.ledger.cancels == 0 && f.ledger.most_steps == 30);
  myr_population_info info;
  myr_record record;
  assert_ok(myr_population_inspect(f.world, f.swarm, &info, sizeof info));
  assert_int_equal(myr_mind_history(info.program, inspect(f.world, f.sleeper).mind, &record, 1), 1);
  assert_string_equal(
      myr_program_state(info.program, myr_program_transition(info.program, record.transition)->to)
          ->path,
      "night");
  run_ticks(f.world, 28);
  assert_string_equal(inspect(f.world, f.sleeper).state, "night");
  run_ticks(f.world, 3); /* its wait of 1 s had begun */
  assert_string_equal(inspect(f.world, f.sleeper).state, "dawn");
  run_ticks(f.world, 31); /* and so had the day */
  assert_true(strcmp(inspect(f.world, f.worker).state, "night") == 0 && f.ledger.cancels == 1);
  run_ticks(f.world, 181);
  assert_string_equal(inspect(f.world, f.worker).state, "dawn");
  myr_world_destroy(f.world);
}

TEST(a_member_starts_afresh_from_the_first_node_that_is_gone) {
  const struct {
    const char *brain, *state, *task;
    uint32_t starts;
  } cases[] = {
      {"{`root`: {`type`: `machine`, `states`: {`a`: {}, `day`: {`do`: {`type`: `machine`, "
       "`states`: {"
       "`b`: {}, `toil`: {`do`: {`type`: `patrol`}}}}}}}}",
       "day", "patrol", 1},
      {"{`root`: {`type`: `machine`, `states`: {`a`: {}, `day`: {`do`: {`type`: `machine`, "
       "`states`: {"
       "`b`: {`do`: {`type`: `work`}}}}}}}}",
       "day", "work", 2},
      {"{`root`: {`type`: `machine`, `states`: {`a`: {}, `toil`: {`do`: {`type`: `work`}}}}}", "a",
       "idle", 1},
      {"{`root`: {`type`: `work`}}", "work", "work", 3}};
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    farm f;
    make_farm(&f);
    reload(&f, cases[i].brain);
    assert_string_equal(inspect(f.world, f.worker).state, cases[i].state);
    assert_string_equal(task_of(&f, f.worker), cases[i].task);
    assert_true(f.ledger.cancels == 1 && f.ledger.starts == cases[i].starts);
    myr_world_destroy(f.world);
    assert_int_equal(f.ledger.cancels, f.ledger.starts);
  }
}

static float nap_length(farm *f) {
  uint32_t ticks = 0;
  assert_ok(myr_member_force_state(f->world, f->sleeper, "night"));
  for (run_ticks(f->world, 1); strcmp(inspect(f->world, f->sleeper).state, "night") == 0; ticks++)
    run_ticks(f->world, 1);
  return (float)(ticks + 1) / 60;
}

TEST(a_shared_value_holds_until_it_is_unset_whatever_reloads_come_between) {
  farm f;
  make_farm(&f);
  myr_brain *brain = load_brain(
      "{`parameters`: {`first`: 0, `nap`: 2}, `root`: {`type`: `machine`, `states`: {`day`: {},"
      "`night`: {`do`: {`type`: `wait`, `seconds`: `nap`}, `transitions`: [{`on`: `succeeded`, "
      "`to`: `day`}]}}}}");
  assert_ok(
      myr_population_set_parameter(f.world, f.swarm, "nap", 1)); /* which is its old default too */
  assert_ok(myr_population_set_brain(f.world, f.swarm, brain));
  assert_near(nap_length(&f), 1, 0.02);
  for (int seconds = 3; seconds <= 4; seconds++) {
    assert_ok(myr_population_set_parameter(f.world, f.swarm, "nap", (float)seconds));
    assert_ok(myr_population_set_brain(f.world, f.swarm, brain));
  }
  assert_near(nap_length(&f), 4, 0.02);
  assert_ok(myr_population_set_parameter(f.world, f.swarm, "nap", NAN));
  assert_near(nap_length(&f), 2, 0.02);
  myr_brain_destroy(brain);
  myr_world_destroy(f.world);
}

TEST(commands_that_wait_for_a_spawn_outlive_a_reload) {
  myr_world_def def = world_def();
  myr_population_def swarm = swarm_def(3);
  myr_subject subject;
  def.budgets[MYR_WORK_LIFECYCLE] = 1;
  swarm.count = 0;
  farm f = {.world = make_world(def, NULL)};
  f.swarm = add_swarm(f.world, swarm, "{`facts`: {`hp`: 1}, `root`: {`type`: `idle`}}");
  for (int i = 0; i < 3; i++) {
    assert_ok(myr_population_spawn(f.world, f.swarm, NULL, &subject));
    assert_ok(myr_member_set_fact(f.world, subject, "hp", 50));
  }
  reload(&f, "{`facts`: {`mana`: 2, `hp`: 1}, `root`: {`type`: `idle`}}");
  run_ticks(f.world, 3);
  assert_memory_equal(myr_population_column(f.world, f.swarm, "hp", MYR_COLUMN_FLOAT),
                      ((float[]){50, 50, 50}), 12);
  myr_world_destroy(f.world);
}

TEST(a_broken_brain_is_refused_and_the_old_one_runs_on) {
  farm f;
  make_farm(&f);
  uint64_t hash = myr_world_hash(f.world);
  myr_brain *brain = load_brain("{`root`: {`type`: `move_to`, `point`: `hom`}}");
  assert_int_equal(myr_population_set_brain(f.world, f.swarm, brain), MYR_INVALID);
  assert_contains(myr_world_error(f.world)->message,
                  "test:1:39: no point, fact or actor is called 'hom'; did you mean 'home'?");
  assert_int_equal(myr_world_hash(f.world), hash);
  myr_brain_destroy(brain);
  myr_world_destroy(f.world);
}

TEST(reloading_the_same_brain_moves_nobody_differently) {
  myr_scene *scenes[2] = {open_crowd(NULL), open_crowd(NULL)};
  const myr_members *m[2];
  myr_brain *brain;
  assert_ok(myr_brain_load_file(SAMPLES "/crowd/crowd.brain.json", NULL, &brain, NULL));
  for (int i = 0; i < 2; i++) {
    myr_world *world = myr_scene_world(scenes[i]);
    m[i] = myr_population_members(world, myr_world_find_population(world, "crowd"));
    for (int round = 0; round < 20; round++) {
      run_scene(scenes[i], 47);
      assert_ok(i ? myr_population_set_brain(world, m[i]->population, brain) : MYR_OK);
    }
  }
  assert_memory_equal(m[0]->x, m[1]->x, 1000 * sizeof(float));
  myr_brain_destroy(brain);
  myr_scene_destroy(scenes[0]);
  myr_scene_destroy(scenes[1]);
}

RUN_TESTS(T(members_keep_their_states_tasks_timers_overrides_and_history),
          T(a_member_starts_afresh_from_the_first_node_that_is_gone),
          T(a_broken_brain_is_refused_and_the_old_one_runs_on),
          T(commands_that_wait_for_a_spawn_outlive_a_reload),
          T(a_shared_value_holds_until_it_is_unset_whatever_reloads_come_between),
          T(reloading_the_same_brain_moves_nobody_differently))
