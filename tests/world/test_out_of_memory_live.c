/* Every allocation of every call on a running world or replay fails in turn. What ran out must be
 * as it was, run on as if it had never been asked, and succeed when it is asked again. */
#include "viaduct.h"
#include "village.h"

#include "myriad/recording.h"

enum { TICKS = 4 };

typedef struct trial {
  counter count;
  myr_scene *scene;
  myr_world *world;
  myr_snapshot *snapshot;
  myr_recorder *recorder;
  myr_error error;
} trial;

typedef myr_status change_fn(trial *t);

static myr_status on_world(trial *t, myr_status status) {
  t->error = *myr_world_error(t->world);
  return status;
}

static bool is_on_a_level; /* in place of the village */

static uint64_t run_on(trial *t) {
  if (t->scene)
    run_scene(t->scene, TICKS);
  else
    run_ticks(t->world, TICKS);
  return myr_world_hash(t->world);
}

static myr_world *small_viaduct(myr_allocator allocator) {
  const myr_door_def gate = {sizeof gate, false, "gate", {19, -1, -2}, {20, 1, 22}, 1};
  myr_bake_def mesh = viaduct_mesh(BRIDGE);
  myr_world_def def = world_def();
  mesh.cell_size = 1;
  def.allocator = allocator;
  def.obstacle_capacity = 1;
  def.field_capacity = 2;
  myr_world *world = viaduct_world_on(
      def,
      ground_with((myr_terrain_def){.level = bake_level(mesh), .doors = &gate, .door_count = 1}));
  assert_ok(
      myr_world_set_obstacle(world, 0, &(myr_obstacle){MYR_OBSTACLE_BOX, {7, 1, 17}, {1, 1, 1}}));
  assert_ok(myr_world_fill(world, (myr_area){8, 9, 12, 11}, MUD));
  return world;
}

static void begin(trial *t, change_fn *prepare) {
  *t = (trial){0};
  myr_allocator allocator = counting_allocator(&t->count);
  t->scene = is_on_a_level ? NULL : open_village(&allocator);
  t->world = t->scene ? myr_scene_world(t->scene) : small_viaduct(allocator);
  run_on(t);
  if (prepare)
    assert_ok(prepare(t));
}

static void end(trial *t) {
  assert_ok(myr_recorder_close(t->recorder, NULL));
  if (t->snapshot)
    assert_ok(myr_snapshot_restore(t->snapshot));
  myr_snapshot_destroy(t->snapshot);
  myr_world_destroy(t->scene ? NULL : t->world);
  myr_scene_destroy(t->scene);
  assert_all_released(&t->count);
}

static size_t count_allocations(change_fn *prepare, change_fn *change) {
  trial t;
  begin(&t, prepare);
  size_t before = t.count.calls;
  assert_ok(change(&t));
  size_t calls = t.count.calls - before;
  end(&t);
  assert_true(calls > 0);
  return calls;
}

static void fail_each(const char *name, change_fn *prepare, change_fn *change, coverage wanted) {
  trial t;
  begin(&t, prepare);
  uint64_t before = myr_world_hash(t.world), unchanged = run_on(&t);
  assert_ok(change(&t));
  uint64_t changed = run_on(&t);
  end(&t);
  size_t calls = count_allocations(prepare, change);
  for (size_t failing = 1; failing <= calls; failing += failure_stride(calls, wanted)) {
    begin(&t, prepare);
    t.count.fail_at = t.count.calls + failing;
    t.count.keeps_failing = failing % 2; /* which also starves the clearing up */
    myr_status status = change(&t);
    t.count.fail_at = 0;
    if (status != MYR_OUT_OF_MEMORY || !strstr(t.error.message, "out of memory"))
      fail_msg("%s gave %d when allocation %zu failed: %s", name, status, failing, t.error.message);
    if (myr_world_hash(t.world) != before || run_on(&t) != unchanged)
      fail_msg("%s changed the world when allocation %zu failed", name, failing);
    assert_ok(change(&t));
    assert_int_equal(run_on(&t), changed);
    end(&t);
  }
  print_message("%s: %zu allocations\n", name, calls);
}

#define FAIL_EACH(prepare, change) fail_each(#change, prepare, change, EVERY_ONE)

static myr_population_def newcomers(uint32_t count) {
  myr_population_def def = swarm_def(count);
  give_village_tasks(NULL, &def);
  def.columns = village_game()->columns;
  def.column_count = village_game()->column_count;
  def.takes_perches = true;
  def.capacity = 200; /* so that what the populations share has to grow */
  return def;
}

static myr_status add(trial *t, myr_population_def def, const char *brain_name) {
  myr_population_id id = {1, 1, 1};
  myr_brain *brain = load_fixture_brain(brain_name);
  def.brain = brain;
  myr_status status = myr_world_add_population(t->world, &def, &id);
  assert_int_equal(id.generation != 0, status == MYR_OK);
  myr_brain_destroy(brain);
  return on_world(t, status);
}

/* They are of several widths that the terrain has not met. */
static myr_status add_walkers(trial *t) {
  myr_population_def def = newcomers(3);
  def.radius = (myr_trait){.low = 0.4F, .high = 1.6F};
  def.sees = MYR_CATEGORY_MEMBER;
  return add(t, def, "villager.brain.json");
}

static myr_status add_diggers(trial *t) {
  myr_population_def def = newcomers(3);
  def.dig_rate = 5;
  return add(t, def, "digger.brain.json");
}

static myr_status add_flyers(trial *t) {
  myr_population_def def = newcomers(3);
  def.flies = true;
  return add(t, def, "bird.brain.json");
}

static myr_status add_planner(trial *t) {
  myr_population_def def;
  myr_subject actor = {1, 1, 1, 1};
  myr_brain *brain = load_fixture_brain("mayor.brain.json");
  myr_actor_def_init(&def, sizeof def);
  give_village_tasks(NULL, &def);
  def.name = "planner";
  def.brain = brain;
  def.columns = village_game()->columns;
  def.column_count = village_game()->column_count;
  myr_status status = myr_world_add_actor(t->world, &def, at(9, 9), &actor);
  assert_int_equal(actor.generation != 0, status == MYR_OK);
  myr_brain_destroy(brain);
  return on_world(t, status);
}

/* The next population makes the world's own lists grow. */
static myr_status fill_the_lists(trial *t) {
  const char *const names[] = {"a", "b", "c", "d"};
  for (size_t i = 0; i < COUNT_OF(names); i++)
    add_marker(t->world, names[i], at(1, 1));
  return MYR_OK;
}

TEST(adding_a_population_or_an_actor) {
  FAIL_EACH(NULL, add_walkers);
  FAIL_EACH(NULL, add_diggers);
  FAIL_EACH(NULL, add_flyers);
  FAIL_EACH(fill_the_lists, add_planner);
}

static myr_status add_brainless(trial *t) {
  myr_population_def def = newcomers(3);
  return myr_world_add_population(t->world, &def, NULL);
}

static myr_status set_brain(trial *t, const char *population) {
  myr_brain *brain = load_fixture_brain("villager.brain.json");
  myr_status status =
      myr_population_set_brain(t->world, myr_world_find_population(t->world, population), brain);
  myr_brain_destroy(brain);
  return on_world(t, status);
}

static myr_status give_a_first_brain(trial *t) {
  return set_brain(t, "swarm");
}

static myr_status reload_a_brain(trial *t) {
  return set_brain(t, "villagers");
}

TEST(setting_a_brain) {
  FAIL_EACH(add_brainless, give_a_first_brain);
  FAIL_EACH(NULL, reload_a_brain);
  FAIL_EACH(reload_a_brain, reload_a_brain);
}

static myr_status create_snapshot(trial *t) {
  t->snapshot = (myr_snapshot *)t;
  myr_status status = myr_snapshot_create(t->world, &t->snapshot);
  assert_int_equal(t->snapshot != NULL, status == MYR_OK);
  return on_world(t, status);
}

static myr_status outgrow_snapshot(trial *t) {
  assert_ok(add_brainless(t));
  assert_ok(create_snapshot(t));
  assert_ok(give_a_first_brain(t));
  return MYR_OK;
}

static myr_status take_snapshot(trial *t) {
  return on_world(t, myr_snapshot_take(t->snapshot));
}

TEST(keeping_a_snapshot) {
  FAIL_EACH(NULL, create_snapshot);
  FAIL_EACH(outgrow_snapshot, take_snapshot);
}

static saved_game saved;
static myr_load_mode mode;

static myr_status load(trial *t) {
  return on_world(t, myr_world_load(t->world, saved.bytes, saved.size, mode));
}

static myr_status save_file(trial *t) {
  return myr_world_save_file(t->world, "short_of_memory.save", &t->error);
}

static myr_status load_file(trial *t) {
  return myr_world_load_file(t->world, "short_of_memory.save", MYR_LOAD_EXACT, &t->error);
}

/* The save has widths of body that the world lacks, and later a brain that is still to come. */
TEST(saving_and_loading) {
  trial t;
  begin(&t, add_walkers);
  assert_ok(myr_world_remove_population(t.world, myr_world_find_population(t.world, "swarm")));
  run_scene(t.scene, 100);
  for (mode = MYR_LOAD_EXACT; mode <= MYR_LOAD_UPDATED; mode++) {
    if (mode == MYR_LOAD_SAVED_BRAINS)
      assert_ok(set_brain(&t, "villagers"));
    saved = save_game(t.world);
    fail_each("load", NULL, load, mode == MYR_LOAD_UPDATED ? EVERY_ONE : A_SPREAD);
    free(saved.bytes);
  }
  end(&t);
  FAIL_EACH(NULL, save_file);
  fail_each("load_file", NULL, load_file, A_SPREAD);
}

static myr_status change_level(trial *t) {
  myr_bake_def mesh = viaduct_mesh(EAST_RAMP | ANNEX);
  mesh.cell_size = 0.5F;
  myr_level *level = bake_level(mesh);
  myr_status status = myr_world_set_level(t->world, level);
  myr_level_destroy(level);
  return on_world(t, status);
}

static myr_status change_level_after_snapshot(trial *t) {
  assert_ok(create_snapshot(t));
  return change_level(t);
}

static myr_status restore_snapshot(trial *t) {
  return on_world(t, myr_snapshot_restore(t->snapshot));
}

TEST(changing_the_level_and_crossing_such_a_change) {
  trial t;
  is_on_a_level = true;
  FAIL_EACH(NULL, change_level);
  FAIL_EACH(change_level_after_snapshot, take_snapshot);
  FAIL_EACH(change_level_after_snapshot, restore_snapshot);
  begin(&t, change_level);
  run_ticks(t.world, 30);
  saved = save_game(t.world);
  end(&t);
  for (mode = MYR_LOAD_SAVED_BRAINS; mode <= MYR_LOAD_UPDATED; mode++)
    FAIL_EACH(NULL, load);
  free(saved.bytes);
  is_on_a_level = false;
}

TEST(removing_a_population_whose_events_are_packed) {
  counter count = {0};
  myr_world_def def = world_def();
  def.allocator = counting_allocator(&count);
  def.event_capacity = 2;
  myr_world *world = make_world(def, NULL);
  myr_population_id swarm = add_swarm(world, swarm_def(500), stand_idle);
  run_ticks(world, 1);
  uint64_t hash = myr_world_hash(world);
  count.fail_at = count.calls + 1;
  assert_int_equal(myr_world_remove_population(world, swarm), MYR_OUT_OF_MEMORY);
  assert_contains(myr_world_error(world)->message, "out of memory");
  assert_int_equal(myr_world_hash(world), hash);
  assert_ok(myr_world_remove_population(world, swarm));
  assert_int_equal(count_events(world, MYR_EVENT_SPAWNED), 500);
  myr_world_destroy(world);
  assert_all_released(&count);
}

/* Destroying allocates only to shrink what the populations share, so it cannot fail. */
TEST(destroying_a_population_needs_no_memory) {
  uint64_t hashes[2];
  for (int starved = 0; starved < 2; starved++) {
    trial t;
    begin(&t, add_walkers);
    size_t calls = t.count.calls;
    t.count.fail_at = starved ? calls + 1 : 0;
    t.count.keeps_failing = true;
    assert_ok(myr_world_remove_population(t.world, myr_world_find_population(t.world, "swarm")));
    assert_true(t.count.calls > calls);
    hashes[starved] = run_on(&t);
    end(&t);
  }
  assert_int_equal(hashes[0], hashes[1]);
}

#define RECORDING "short_of_memory_live.rec"

static myr_status start_recording(trial *t) {
  myr_recorder_def def = {.size = sizeof def, .path = RECORDING, .keyframe_interval = 20};
  t->recorder = (myr_recorder *)t;
  myr_status status = myr_recorder_open(t->world, &def, &t->recorder, &t->error);
  assert_int_equal(t->recorder != NULL, status == MYR_OK);
  return status;
}

static myr_status record(trial *t, size_t failing) {
  begin(t, start_recording);
  for (uint32_t round = 0; round < 3; round++) {
    size_t calls = t->count.calls;
    t->count.fail_at = failing ? calls + failing : 0;
    if (t->scene)
      run_scene(t->scene, 15);
    else
      run_ticks(t->world, 15);
    failing -= failing > t->count.calls - calls ? t->count.calls - calls : failing;
    t->count.fail_at = 0;
    assert_ok(t->scene ? reload_a_brain(t) : round == 1 ? change_level(t) : MYR_OK);
  }
  myr_status status = myr_recorder_close(t->recorder, &t->error);
  t->recorder = NULL;
  return status;
}

static void starve_recorder(void) {
  trial t;
  FAIL_EACH(NULL, start_recording);
  assert_ok(record(&t, 0));
  uint64_t hash = myr_world_hash(t.world);
  end(&t);
  size_t failing = 1;
  for (myr_status status; (status = record(&t, failing)) != MYR_OK; failing++) {
    myr_replay *replay;
    assert_int_equal(status, MYR_OUT_OF_MEMORY);
    assert_contains(t.error.message, "out of memory");
    assert_int_equal(myr_world_hash(t.world), hash);
    end(&t);
    assert_ok(myr_replay_open(RECORDING, NULL, &replay, NULL));
    while ((status = myr_replay_step(replay, NULL)) == MYR_OK) {
    }
    assert_int_equal(status, MYR_ENDED);
    myr_replay_destroy(replay);
  }
  end(&t);
  assert_true(failing > 2);
  print_message("recording: %zu allocations\n", failing - 1);
}

TEST(a_recorder_that_runs_out_stops_and_leaves_a_good_file) {
  starve_recorder();
}

typedef myr_status move_fn(myr_replay *replay, myr_error *error);

/* Past a keyframe and a new brain. */
static myr_status step_on(myr_replay *replay, myr_error *error) {
  myr_status status = MYR_OK;
  while (status == MYR_OK && myr_world_tick_count(myr_replay_world(replay)) < 40)
    status = myr_replay_step(replay, error);
  return status;
}

static myr_status seek_back(myr_replay *replay, myr_error *error) {
  return myr_replay_seek(replay, 21, error);
}

static myr_status explain(myr_replay *replay, myr_error *error) {
  myr_world *world = myr_replay_world(replay);
  myr_subject mayor = member(world, myr_world_find_population(world, "mayor"), 0);
  char text[600];
  uint64_t tick;
  return myr_replay_explain(replay, mayor, MYR_LATEST_DECISION, &tick, text, sizeof text, error);
}

static void fail_each_in_replay(const char *name, move_fn *move, coverage wanted) {
  uint64_t hash = 0;
  size_t calls = 0; /* the first round fails none, and counts them */
  for (size_t failing = 0; failing <= calls; failing += failure_stride(calls, wanted)) {
    counter count = {0};
    myr_allocator allocator = counting_allocator(&count);
    myr_world_def def = village_def(&allocator);
    myr_replay *replay;
    myr_error error = {0};
    assert_ok(myr_replay_open(RECORDING, &def, &replay, NULL));
    assert_ok(myr_replay_seek(replay, 23, NULL));
    size_t before = count.calls;
    count.fail_at = failing ? before + failing : 0;
    myr_status status = move(replay, &error);
    calls = failing ? calls : count.calls - before;
    if (failing) {
      if (status != MYR_OUT_OF_MEMORY || !strstr(error.message, "out of memory"))
        fail_msg("%s gave %d when allocation %zu failed: %s", name, status, failing, error.message);
      status = move(replay, &error);
    }
    if (status != MYR_OK)
      fail_msg("%s gave %d after allocation %zu failed: %s", name, status, failing, error.message);
    hash = failing ? hash : myr_world_hash(myr_replay_world(replay));
    assert_int_equal(myr_world_hash(myr_replay_world(replay)), hash);
    myr_replay_destroy(replay);
    assert_all_released(&count);
  }
  assert_true(calls > 0);
  print_message("%s: %zu allocations\n", name, calls);
}

TEST(moving_through_a_replay) {
  trial t;
  assert_ok(record(&t, 0));
  end(&t);
  fail_each_in_replay("step", step_on, EVERY_ONE);
  fail_each_in_replay("seek", seek_back, A_SPREAD);
  fail_each_in_replay("explain", explain, A_SPREAD);
}

TEST(recording_and_replaying_a_change_of_level) {
  is_on_a_level = true;
  starve_recorder();
  is_on_a_level = false;
  fail_each_in_replay("step", step_on, EVERY_ONE);
}

RUN_TESTS(T(changing_the_level_and_crossing_such_a_change),
          T(recording_and_replaying_a_change_of_level), T(adding_a_population_or_an_actor),
          T(setting_a_brain), T(keeping_a_snapshot), T(saving_and_loading),
          T(removing_a_population_whose_events_are_packed),
          T(destroying_a_population_needs_no_memory),
          T(a_recorder_that_runs_out_stops_and_leaves_a_good_file), T(moving_through_a_replay))
