/* The flecs module, against the flecs that is installed. */
#include "support.h"

#include "myriad/flecs.h"

#include <stdatomic.h>

enum { CROWD = 5000 }; /* more than a batch for each thread */

typedef struct Body {
  float threat; /* what the game knows */
  float fear;   /* the fact, which sensing copies from that */
  float fled;   /* seconds */
  int looks, open_tasks;
} Body;

static ECS_COMPONENT_DECLARE(Body);

typedef struct game {
  ecs_world_t *world;
  myr_program *program;
  ecs_entity_t prefab;
  atomic_int starts, finishes, cancels, faults, largest_batch, stages;
  bool deletes_runners;
} game;

static game g;

static Body *body_in(const myr_task_batch *batch, uint32_t i) {
  return (Body *)batch->columns[0] + batch->rows[i];
}

static ecs_entity_t entity_in(const myr_task_batch *batch, uint32_t i) {
  return ((const myr_flecs_table *)batch->host)->entities[batch->rows[i]];
}

static void start(const myr_task_batch *batch) {
  for (uint32_t i = 0; i < batch->count; i++) {
    g.faults += body_in(batch, i)->open_tasks++ != 0;
    *(ecs_entity_t *)batch->memory[i] = entity_in(batch, i);
  }
  g.starts += batch->count;
  if ((int)batch->count > g.largest_batch)
    g.largest_batch = batch->count;
  g.stages |= 1 << ecs_stage_get_id(((const myr_flecs_table *)batch->host)->world);
}

static void cancel(const myr_task_batch *batch) {
  for (uint32_t i = 0; i < batch->count; i++)
    g.faults += --body_in(batch, i)->open_tasks != 0 ||
                *(const ecs_entity_t *)batch->memory[i] != entity_in(batch, i);
  g.cancels += batch->count;
}

static void step_run(const myr_task_batch *batch) {
  for (uint32_t i = 0; i < batch->count; i++) {
    Body *body = body_in(batch, i);
    if (g.deletes_runners)
      ecs_delete(((const myr_flecs_table *)batch->host)->world, entity_in(batch, i));
    if ((body->fled += batch->dt[i]) < 1)
      continue;
    batch->results[i] = MYR_SUCCEEDED;
    body->threat = 0;
    body->open_tasks--;
    g.finishes++;
  }
}

static void sense(const myr_flecs_table *table, const uint32_t *rows, uint32_t count) {
  Body *bodies = table->columns[0];
  for (uint32_t i = 0; i < count; i++) {
    bodies[rows[i]].fear = bodies[rows[i]].threat;
    bodies[rows[i]].looks++;
  }
}

/* So that a cancel that came too late would be a fault. */
static void spoil_bodies(void *items, int32_t count, const ecs_type_info_t *type) {
  for (int32_t i = 0; i < count; i++)
    ((Body *)items)[i].open_tasks = -99;
}

static myr_flecs_def def_of_game(void) {
  static myr_flecs_fact fear;
  fear = (myr_flecs_fact){"fear", ecs_id(Body), offsetof(Body, fear)};
  myr_flecs_def def;
  myr_flecs_def_init(&def, sizeof def);
  def.program = g.program;
  def.columns = &ecs_id(Body);
  def.column_count = def.fact_count = 1;
  def.facts = &fear;
  def.sense = sense;
  return def;
}

static ecs_entity_t new_prefab(void) {
  ecs_entity_t prefab = ecs_new_w_id(g.world, EcsPrefab);
  ecs_set(g.world, prefab, Body, {0});
  return prefab;
}

static void open_game(int threads, bool act_on_threads) {
  myr_task_def tasks[] = {{sizeof *tasks, "graze", start, NULL, cancel, .memory_size = 8},
                          {sizeof *tasks, "run", start, step_run, cancel, .memory_size = 8}};
  myr_brain *brain = load_brain(
      "{`facts`: {`brave`: 0.5, `fear`: 0}, `tasks`: [`graze`, `run`], `root`: {`type`: `selector`,"
      " `reactive`: true, `children`: [{`type`: `guard`, `when`: `fear > brave`,"
      " `do`: {`type`: `run`}}, {`type`: `graze`}]}}");
  myr_program_def program_def = {.size = sizeof program_def, .tasks = tasks, .task_count = 2};
  memset(&g, 0, sizeof g);
  assert_ok(myr_program_bind(brain, &program_def, &g.program, NULL));
  myr_brain_destroy(brain);
  g.world = ecs_init();
  ECS_IMPORT(g.world, Myriad);
  ECS_COMPONENT_DEFINE(g.world, Body);
  ecs_set_hooks(g.world, Body, {.dtor = spoil_bodies});
  ecs_set_threads(g.world, threads);
  g.prefab = new_prefab();
  myr_flecs_def def = def_of_game();
  def.act_on_threads = act_on_threads;
  assert_ok(myr_flecs_attach(g.world, g.prefab, &def, NULL));
}

/* Every test ends with the world's teardown, after which each start must have had its end. */
static void close_game(void) {
  ecs_fini(g.world);
  myr_program_destroy(g.program);
  assert_int_equal(g.faults, 0);
  assert_int_equal(g.starts, g.finishes + g.cancels);
}

static void run_frames(int frames) {
  while (frames--)
    ecs_progress(g.world, 1.0F / 60);
}

static ecs_entity_t spawn(void) {
  return ecs_new_w_pair(g.world, EcsIsA, g.prefab);
}

static Body *body_of(ecs_entity_t entity) {
  return ecs_get_mut(g.world, entity, Body);
}

static const char *action_of(ecs_entity_t entity) {
  const char *task = myr_program_task(g.program, ecs_get(g.world, entity, MyrAgent)->action);
  return task ? task : "none";
}

TEST(the_program_is_inherited_and_an_action_moves_no_table) {
  open_game(1, false);
  ecs_entity_t calm = spawn(), scared = spawn();
  ecs_table_t *table = ecs_get_table(g.world, scared);
  assert_false(ecs_owns(g.world, scared, MyrProgram));
  assert_ptr_equal(ecs_get(g.world, scared, MyrProgram), ecs_get(g.world, g.prefab, MyrProgram));
  assert_string_equal(action_of(scared), "none");
  run_frames(13);
  assert_string_equal(action_of(scared), "graze");
  body_of(scared)->threat = 1;
  run_frames(13);
  assert_string_equal(action_of(scared), "run");
  assert_string_equal(action_of(calm), "graze");
  assert_ptr_equal(ecs_get_table(g.world, scared), table);
  run_frames(75);
  assert_string_equal(action_of(scared), "graze");
  assert_between(body_of(scared)->fled, 1, 1.02); /* it acted on every frame */
  assert_true(myr_mind_is_in(g.program, myr_flecs_mind(g.world, calm), 0));
  assert_int_equal(g.finishes, 1);
  assert_int_equal(g.cancels, 1);
  close_game();
}

static void assert_system(const char *name, ecs_entity_t phase, bool is_threaded) {
  ecs_entity_t scope = ecs_get_parent(g.world, ecs_get(g.world, g.prefab, MyrProgram)->mind);
  ecs_entity_t system = ecs_lookup_child(g.world, scope, name);
  assert_true(ecs_has_pair(g.world, system, EcsDependsOn, phase));
  assert_int_equal(ecs_system_get(g.world, system)->multi_threaded, is_threaded);
}

TEST(each_system_has_its_phase) {
  open_game(1, false);
  assert_system("Sense", EcsPreUpdate, false);
  assert_system("Think", EcsOnUpdate, true);
  assert_system("Act", EcsOnValidate, false);
  close_game();
}

TEST(a_variant_of_the_prefab_has_its_brain) {
  open_game(1, false);
  ecs_entity_t coward = ecs_new_w_id(g.world, EcsPrefab);
  ecs_add_pair(g.world, coward, EcsIsA, g.prefab);
  ecs_set(g.world, coward, Body, {.threat = 1});
  ecs_entity_t instance = ecs_new_w_pair(g.world, EcsIsA, coward);
  run_frames(13);
  assert_string_equal(action_of(instance), "run");
  assert_int_equal(g.starts, 1);
  close_game();
}

TEST(thinking_is_staggered_and_each_has_its_own_rate) {
  open_game(1, false);
  ecs_entity_t near = spawn(), far = spawn();
  ecs_get_mut(g.world, far, MyrAgent)->think_interval = 0.5F;
  for (int i = 0; i < 1200; i++)
    spawn();
  run_frames(1);
  assert_between(g.starts, 60, 140);
  assert_true(g.largest_batch > 8);
  run_frames(239);
  assert_int_equal(body_of(near)->looks, 20);
  assert_int_equal(body_of(far)->looks, 8);
  ecs_set_time_scale(g.world, 0);
  run_frames(60);
  assert_int_equal(body_of(near)->looks, 20);
  close_game();
}

TEST(whatever_ends_an_agent_cancels_its_task_once) {
  open_game(1, false);
  ecs_entity_t e[7];
  for (size_t i = 0; i < COUNT_OF(e); i++)
    e[i] = spawn();
  run_frames(13);
  ecs_delete(g.world, e[0]);
  assert_int_equal(g.cancels, 1);
  ecs_remove(g.world, e[1], MyrAgent);
  assert_int_equal(g.cancels, 2);
  ecs_remove(g.world, e[2], Body);
  assert_int_equal(g.cancels, 3);
  ecs_remove_pair(g.world, e[3], EcsIsA, g.prefab);
  assert_int_equal(g.cancels, 4);
  assert_string_equal(action_of(e[3]), "none");
  ecs_enable(g.world, e[4], false);
  assert_int_equal(g.cancels, 4);
  ecs_delete(g.world, e[4]);
  assert_int_equal(g.cancels, 5);
  ecs_remove_id(g.world, e[5], ecs_get(g.world, e[5], MyrProgram)->mind);
  assert_int_equal(g.cancels, 6);
  run_frames(13);
  assert_int_equal(g.starts, 7);
  ecs_delete(g.world, g.prefab);
  assert_int_equal(g.cancels, 7);
  close_game();
}

TEST(teardown_cancels_children_targets_and_the_disabled) {
  open_game(1, false);
  ecs_entity_t parent = spawn(), child = spawn(), sleeper = spawn(), resident = spawn();
  ecs_add_pair(g.world, child, EcsChildOf, parent);
  ecs_add_pair(g.world, resident, EcsChildOf, ecs_new_w_id(g.world, EcsModule));
  run_frames(13);
  ecs_enable(g.world, sleeper, false);
  close_game();
  assert_int_equal(g.cancels, 4);
}

TEST(a_task_outlasts_a_table_move_and_a_clone_starts_afresh) {
  open_game(1, false);
  ecs_entity_t mover = spawn();
  spawn();
  run_frames(13);
  ecs_entity_t costume = ecs_new_w_id(g.world, EcsPrefab);
  ecs_add_id(g.world, mover, ecs_new(g.world));
  ecs_add_pair(g.world, mover, EcsIsA, costume);
  ecs_remove_pair(g.world, mover, EcsIsA, costume);
  run_frames(13);
  assert_int_equal(g.starts, 2);
  body_of(ecs_clone(g.world, 0, mover, true))->open_tasks = 0;
  run_frames(13);
  assert_int_equal(g.starts, 3);
  assert_int_equal(g.cancels, 0);
  close_game();
}

TEST(changing_prefab_cancels_before_the_new_brain_starts) {
  open_game(1, false);
  ecs_entity_t other = new_prefab(), plain = spawn(), deferred = spawn();
  myr_flecs_def def = def_of_game();
  assert_ok(myr_flecs_attach(g.world, other, &def, NULL));
  run_frames(13);
  ecs_remove_pair(g.world, plain, EcsIsA, g.prefab);
  ecs_add_pair(g.world, plain, EcsIsA, other);
  ecs_defer_begin(g.world);
  ecs_add_pair(g.world, deferred, EcsIsA, other);
  ecs_remove_pair(g.world, deferred, EcsIsA, g.prefab);
  ecs_defer_end(g.world);
  run_frames(26);
  assert_int_equal(g.cancels, 2);
  assert_int_equal(g.starts, 4);
  close_game();
}

/* Half are scared, and the result is the time that all have spent running. */
static double run_crowd(int threads, bool act_on_threads) {
  static ecs_entity_t crowd[CROWD];
  open_game(1, act_on_threads);
  for (int i = 0; i < CROWD; i++)
    body_of(crowd[i] = spawn())->threat = i % 2;
  ecs_set_threads(g.world, threads);
  run_frames(30);
  double fled = 0;
  for (int i = 0; i < CROWD; i++) {
    assert_string_equal(action_of(crowd[i]), i % 2 ? "run" : "graze");
    fled += body_of(crowd[i])->fled;
  }
  assert_int_equal(g.stages, act_on_threads ? (1 << threads) - 1 : 1);
  g.deletes_runners = true;
  run_frames(1);
  assert_int_equal(g.cancels, CROWD / 2);
  close_game();
  return fled;
}

TEST(threads_change_no_result_and_a_task_may_delete_its_entity) {
  double alone = run_crowd(1, false);
  assert_true(run_crowd(3, false) == alone);
  assert_true(run_crowd(3, true) == alone);
}

static void assert_refused(ecs_entity_t prefab, myr_flecs_def def, const char *cause) {
  myr_error error;
  assert_int_equal(myr_flecs_attach(g.world, prefab, &def, &error), MYR_INVALID);
  assert_contains(error.message, cause);
}

TEST(a_bad_definition_is_refused) {
  open_game(1, false);
  ecs_entity_t prefab = new_prefab(), tag = ecs_new(g.world);
  myr_flecs_def def = def_of_game();
  assert_refused(g.prefab, def, "none of its own");
  assert_refused(tag, def, "needs a prefab");
  def.facts = &(myr_flecs_fact){"feer", ecs_id(Body), 0};
  assert_refused(prefab, def, "no fact 'feer'");
  def.facts = &(myr_flecs_fact){"fear", tag, 0};
  assert_refused(prefab, def, "not among the columns");
  def.facts = &(myr_flecs_fact){"fear", ecs_id(Body), sizeof(Body)};
  assert_refused(prefab, def, "does not fit");
  def.columns = &tag;
  assert_refused(prefab, def, "a component with data");
  def.think_interval = NAN;
  assert_refused(prefab, def, "think_interval");
  assert_false(ecs_has(g.world, prefab, MyrProgram));
  close_game();
}

RUN_TESTS(T(the_program_is_inherited_and_an_action_moves_no_table), T(each_system_has_its_phase),
          T(a_variant_of_the_prefab_has_its_brain),
          T(thinking_is_staggered_and_each_has_its_own_rate),
          T(whatever_ends_an_agent_cancels_its_task_once),
          T(teardown_cancels_children_targets_and_the_disabled),
          T(a_task_outlasts_a_table_move_and_a_clone_starts_afresh),
          T(changing_prefab_cancels_before_the_new_brain_starts),
          T(threads_change_no_result_and_a_task_may_delete_its_entity),
          T(a_bad_definition_is_refused))
