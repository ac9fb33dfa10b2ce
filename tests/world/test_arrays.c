/* Commands, facts, events and columns as arrays, and a task that fails its step. */
#include "myriad/recording.h"
#include "support.h"

enum { MANY = IS_SANITIZED ? 20000 : 100000, SOME = 300 };

static const char *const keeper =
    "{`facts`: {`gold`: 1, `spot`: [0, 0], `friend`: null}, `root`: {`type`: `move_to`}}";
static myr_vec3 points[MANY];
static myr_subject ids[MANY];
static float numbers[MANY];

typedef struct rig {
  myr_world *world;
  myr_population_id crowd;
  myr_fact_id gold;
} rig;

static rig make_rig(myr_world_def world, uint32_t capacity) {
  myr_population_def def = swarm_def(capacity);
  def.capacity = capacity;
  def.count = 0;
  rig r = {make_world(world, NULL)};
  r.crowd = add_swarm(r.world, def, keeper);
  assert_ok(myr_population_find_fact(r.world, r.crowd, "gold", &r.gold, NULL));
  for (uint32_t i = 0; i < capacity; i++) {
    points[i] = at(i % 400, (uint32_t)(i / 400));
    numbers[i] = i;
  }
  return r;
}

static myr_world_def small_queue(void) {
  myr_world_def def = world_def();
  def.budgets[MYR_WORK_LIFECYCLE] = MYR_UNLIMITED;
  def.command_capacity = 8;
  def.event_capacity = 4;
  def.tag = 5;
  return def;
}

static void give_everything(rig r, uint32_t count) {
  assert_ok(myr_population_spawn_many(r.world, r.crowd, points, count, ids));
  assert_ok(myr_members_set_goals(r.world, ids, count, points));
  assert_ok(myr_members_push(r.world, ids, count, points));
  assert_ok(myr_members_set_facts(r.world, ids, count, r.gold, MYR_FACT_NUMBER, numbers));
  assert_ok(myr_members_retire(r.world, ids, count / 3));
}

TEST(arrays_do_what_single_commands_do) {
  for (uint32_t budget = 70; budget < 1000; budget *= 10) {
    myr_world_def def = world_def();
    def.budgets[MYR_WORK_LIFECYCLE] = budget;
    rig many = make_rig(def, SOME), single = make_rig(def, SOME);
    myr_world *w = single.world;
    give_everything(many, SOME);
    for (uint32_t i = 0; i < SOME; i++)
      assert_ok(myr_population_spawn(w, single.crowd, &(myr_placement){points[i]}, &ids[i]));
    for (uint32_t i = 0; i < SOME; i++) {
      assert_ok(myr_member_set_goal(w, ids[i], &points[i]));
      assert_ok(myr_member_push(w, ids[i], points[i]));
      assert_ok(myr_member_set_fact(w, ids[i], "gold", numbers[i]));
    }
    for (uint32_t i = 0; i < SOME / 3; i++)
      assert_ok(myr_member_retire(w, ids[i]));
    run_ticks(many.world, 10);
    run_ticks(w, 10);
    assert_int_equal(live(w, single.crowd), SOME - SOME / 3);
    assert_int_equal(myr_world_hash(many.world), myr_world_hash(w));
    myr_world_destroy(many.world);
    myr_world_destroy(w);
  }
}

TEST(a_vast_array_leaves_the_queue_its_room_and_loses_no_event) {
  static myr_event events[MANY * 2];
  rig r = make_rig(small_queue(), MANY);
  give_everything(r, MANY);
  for (int i = 0; i < 9; i++)
    assert_int_equal(myr_member_face(r.world, ids[MANY - 1], 1), i < 8 ? MYR_OK : MYR_FULL);
  run_ticks(r.world, 1);
  assert_int_equal(myr_world_stats(r.world)->allocations_while_stepping, 0);
  uint32_t count = myr_world_events(r.world, 0, events, COUNT_OF(events), sizeof *events);
  assert_int_equal(count, myr_world_event_count(r.world));
  assert_int_equal(count_events(r.world, MYR_EVENT_RETIRED), MANY / 3);
  for (uint32_t i = 0; i < MANY; i++)
    assert_true(events[i].type == MYR_EVENT_SPAWNED &&
                myr_subject_equal(events[i].subject, ids[i]));
  assert_int_equal(myr_world_events(r.world, count - 1, events, 9, sizeof *events), 1);
  assert_ok(
      myr_members_get_facts(r.world, ids + MANY / 2, MANY / 2, r.gold, MYR_FACT_NUMBER, numbers));
  for (uint32_t i = 0; i < MANY / 2; i++)
    assert_true((uint32_t)numbers[i] == MANY / 2 + i);
  myr_world_destroy(r.world);
}

TEST(a_refused_item_is_named_and_nothing_is_queued) {
  rig r = make_rig(small_queue(), SOME);
  assert_ok(myr_population_spawn_many(r.world, r.crowd, NULL, 100, ids));
  uint64_t hash = myr_world_hash(r.world);
  const char *message = myr_world_error(r.world)->message;
  assert_int_equal(myr_population_spawn_many(r.world, r.crowd, points, 201, NULL), MYR_FULL);
  assert_contains(message, "room for 200 more and not 201");
  points[57].z = INFINITY;
  assert_int_equal(myr_population_spawn_many(r.world, r.crowd, points, 99, NULL), MYR_INVALID);
  assert_contains(message, "item 57 of the array: the position must be finite");
  assert_int_equal(myr_members_set_goals(r.world, ids, 99, points), MYR_INVALID);
  assert_int_equal(myr_members_push(r.world, ids, 99, points), MYR_INVALID);
  assert_int_equal(myr_members_set_facts(r.world, ids, 9, r.gold, MYR_FACT_POINT, points),
                   MYR_INVALID);
  assert_contains(message, "'gold' is a number, not a point");
  assert_int_equal(myr_members_get_facts(r.world, ids, 9, r.gold, MYR_FACT_NUMBER, numbers),
                   MYR_PENDING);
  ids[98].generation++;
  assert_int_equal(myr_members_retire(r.world, ids, 99), MYR_STALE);
  assert_contains(message, "item 98 of the array: this subject is stale");
  assert_int_equal(myr_world_hash(r.world), hash);
  myr_world_destroy(r.world);
}

TEST(during_a_tick_an_array_must_fit_the_queue) {
  rig r = make_rig(small_queue(), SOME);
  assert_ok(myr_world_run_stage(r.world, MYR_STAGE_COMMANDS, DT));
  assert_int_equal(myr_population_spawn_many(r.world, r.crowd, NULL, 9, NULL), MYR_FULL);
  assert_ok(myr_population_spawn_many(r.world, r.crowd, NULL, 8, NULL));
  assert_int_equal(myr_world_stats(r.world)->allocations_while_stepping, 0);
  myr_world_destroy(r.world);
}

TEST(an_array_that_finds_no_memory_changes_nothing) {
  myr_status status = MYR_OUT_OF_MEMORY;
  size_t nth = 0;
  while (status == MYR_OUT_OF_MEMORY) {
    counter count = {0};
    myr_world_def def = small_queue();
    def.allocator = counting_allocator(&count);
    rig r = make_rig(def, 5000);
    uint64_t hash = myr_world_hash(r.world);
    points[4999].y = 1; /* which needs room for homes at other heights */
    count.fail_at = count.calls + ++nth;
    status = myr_population_spawn_many(r.world, r.crowd, points, 5000, ids);
    count.fail_at = 0;
    if (status != MYR_OK) {
      assert_int_equal(myr_world_hash(r.world), hash);
      assert_ok(myr_population_spawn_many(r.world, r.crowd, points, 5000, ids));
    }
    run_ticks(r.world, 1);
    assert_int_equal(live(r.world, r.crowd), 5000);
    myr_world_destroy(r.world);
    assert_all_released(&count);
  }
  assert_true(status == MYR_OK && nth > 2);
}

static bool append(void *file, const void *bytes, size_t size) {
  return fwrite(bytes, 1, size, file) == size;
}

TEST(queued_arrays_are_saved_rolled_back_and_recorded) {
  myr_world_def def = small_queue();
  def.budgets[MYR_WORK_LIFECYCLE] = 40;
  rig r = make_rig(def, SOME), loaded = make_rig(def, SOME);
  FILE *file = fopen("arrays.rec", "wb");
  myr_recorder *recorder;
  myr_recorder_def recording = {sizeof recording, NULL, 600, append, file};
  assert_ok(myr_recorder_open(r.world, &recording, &recorder, NULL));
  run_ticks(r.world, 1);
  give_everything(r, SOME);
  run_ticks(r.world, 2);
  myr_snapshot *snapshot;
  assert_ok(myr_snapshot_create(r.world, &snapshot));
  saved_game saved = save_game(r.world);
  run_ticks(r.world, 20);
  uint64_t hash = myr_world_hash(r.world);
  assert_ok(myr_recorder_close(recorder, NULL));
  fclose(file);

  myr_world *made;
  myr_replay *replay;
  assert_ok(myr_snapshot_restore(snapshot));
  assert_ok(myr_world_load(loaded.world, saved.bytes, saved.size, MYR_LOAD_EXACT));
  assert_ok(myr_world_create_from_save(&def, NULL, saved.bytes, saved.size, &made, NULL));
  assert_ok(myr_replay_open("arrays.rec", NULL, &replay, NULL));
  for (int tick = 0; tick < 23; tick++)
    assert_ok(myr_replay_step(replay, NULL));
  assert_int_equal(myr_world_hash(myr_replay_world(replay)), hash);
  myr_replay_destroy(replay);
  myr_world *const worlds[] = {r.world, loaded.world, made};
  for (size_t i = 0; i < COUNT_OF(worlds); i++) {
    run_ticks(worlds[i], 20);
    assert_int_equal(myr_world_hash(worlds[i]), hash);
    myr_world_destroy(worlds[i]);
  }
  myr_snapshot_destroy(snapshot);
  free(saved.bytes);
}

static void reload(rig r, const char *text) {
  myr_brain *brain = load_brain(text);
  assert_ok(myr_population_set_brain(r.world, r.crowd, brain));
  myr_brain_destroy(brain);
}

TEST(a_fact_id_follows_its_name_over_a_reload) {
  rig r = make_rig(world_def(), SOME);
  myr_fact_id friend;
  myr_fact_type type;
  myr_subject read;
  assert_ok(myr_population_find_fact(r.world, r.crowd, "friend", &friend, &type));
  assert_ok(myr_population_spawn_many(r.world, r.crowd, points, 2, ids));
  assert_ok(myr_members_set_facts(r.world, ids, 1, friend, type, &ids[1]));
  reload(r, "{`facts`: {`a`: 5, `friend`: null, `b`: 6, `gold`: 7}, `root`: {`type`: `idle`}}");
  assert_ok(myr_members_set_facts(r.world, ids, 1, r.gold, MYR_FACT_NUMBER, &(float){42}));
  run_ticks(r.world, 1);
  assert_ok(myr_world_read_facts(r.world, ids, 1, "gold", numbers));
  assert_ok(myr_members_get_facts(r.world, ids, 1, friend, type, &read));
  assert_true(numbers[0] == 42 && myr_subject_equal(read, ids[1]));
  reload(r, "{`facts`: {`silver`: 1}, `root`: {`type`: `idle`}}");
  assert_int_equal(myr_members_set_facts(r.world, ids, 1, r.gold, MYR_FACT_NUMBER, numbers),
                   MYR_INVALID);
  assert_contains(myr_world_error(r.world)->message, "declares no fact with this id");
  myr_world_destroy(r.world);
}

TEST(columns_are_found_by_name_with_their_types) {
  rig r = make_rig(world_def(), SOME);
  give_everything(r, SOME);
  run_ticks(r.world, 1);
  const myr_members *m = myr_population_members(r.world, r.crowd);
  myr_column_info c, listed;
  assert_ok(myr_population_find_column(r.world, r.crowd, "heading", &c, sizeof c));
  assert_true(c.data == m->heading && c.stride == 4 && c.count == m->count && !c.is_writable);
  assert_ok(myr_population_find_column(r.world, r.crowd, "spot", &c, sizeof c));
  assert_true(c.type == MYR_COLUMN_POINT && c.stride == 12 && c.is_writable);
  assert_ptr_equal(c.data, myr_population_column(r.world, r.crowd, "spot", MYR_COLUMN_POINT));
  uint32_t nth = 0;
  for (; myr_population_column_at(r.world, r.crowd, nth, &listed, sizeof listed); nth++) {
    assert_ok(myr_population_find_column(r.world, r.crowd, listed.name, &c, sizeof c));
    assert_ptr_equal(c.data, listed.data);
  }
  assert_int_equal(nth, 3 + 16);
  assert_int_equal(myr_population_find_column(r.world, r.crowd, "headng", &c, sizeof c),
                   MYR_INVALID);
  assert_contains(myr_world_error(r.world)->message, "'heading'");
  myr_world_destroy(r.world);
}

#define assert_ends_views(call)                                                                    \
  do {                                                                                             \
    uint32_t before = *epoch;                                                                      \
    assert_ok(call);                                                                               \
    assert_int_not_equal(*epoch, before);                                                          \
  } while (0)

TEST(the_epoch_changes_whenever_a_view_may_be_stale) {
  rig r = make_rig(world_def(), SOME);
  const uint32_t *epoch = myr_world_epoch(r.world), first = *epoch;
  myr_snapshot *snapshot;
  give_everything(r, SOME);
  assert_ok(myr_snapshot_create(r.world, &snapshot));
  saved_game saved = save_game(r.world);
  assert_int_equal(*epoch, first);
  assert_ends_views(myr_world_step(r.world, DT));
  assert_ends_views(myr_snapshot_restore(snapshot));
  assert_ends_views(myr_world_load(r.world, saved.bytes, saved.size, MYR_LOAD_EXACT));
  assert_ends_views(myr_world_remove_population(r.world, r.crowd));
  myr_snapshot_destroy(snapshot);
  myr_world_destroy(r.world);
  free(saved.bytes);
}

static void note_epoch(const myr_task_batch *batch) {
  *(uint32_t *)batch->context = *myr_world_epoch(myr_task_members(batch)->world);
}

TEST(a_view_that_a_cancelled_task_makes_ends_with_its_population) {
  uint32_t seen = 0;
  const myr_task_def task = {sizeof task, "work", .cancel = note_epoch, .context = &seen};
  myr_world *w = make_world(world_def(), NULL);
  myr_population_def def = swarm_def(3);
  def.think_interval = 0;
  def.tasks = &task;
  def.task_count = 1;
  myr_population_id crowd = add_swarm(w, def, "{`root`: {`type`: `work`}}");
  run_ticks(w, 1);
  assert_ok(myr_world_remove_population(w, crowd));
  assert_int_not_equal(seen, 0);
  assert_int_not_equal(seen, *myr_world_epoch(w));
  myr_world_destroy(w);
}

static void throw_if_told(const myr_task_batch *batch) {
  if (*(const bool *)batch->context)
    myr_task_fail(batch, "out of cheese");
}

TEST(a_task_can_fail_the_step_from_any_thread) {
  bool throws = true;
  const myr_task_def task = {sizeof task, "work", .step = throw_if_told, .context = &throws,
                             .thread_safe = true};
  myr_pool *pool;
  assert_ok(myr_pool_create(3, NULL, &pool, NULL));
  myr_world_def world = world_def();
  world.jobs = myr_pool_jobs(pool);
  myr_world *w = make_world(world, NULL);
  myr_population_def def = swarm_def(3000);
  def.think_interval = 0;
  def.tasks = &task;
  def.task_count = 1;
  myr_population_id crowd =
      add_swarm(w, def,
                "{`root`: {`type`: `machine`, `states`: {`work`: {`do`: {`type`: `work`}, "
                "`transitions`: [{`on`: `failed`, `to`: `failed`}]}, `failed`: {}}}}");
  assert_int_equal(myr_world_step(w, DT), MYR_GAME_FAILED);
  assert_string_equal(myr_world_error(w)->message, "out of cheese");
  throws = false;
  run_ticks(w, 1);
  assert_int_equal(count_in_state(w, crowd, "failed"), 3000);
  assert_int_equal(myr_world_tick_count(w), 2);
  myr_world_destroy(w);
  myr_pool_destroy(pool);
}

RUN_TESTS(T(arrays_do_what_single_commands_do),
          T(a_vast_array_leaves_the_queue_its_room_and_loses_no_event),
          T(a_refused_item_is_named_and_nothing_is_queued),
          T(an_array_that_finds_no_memory_changes_nothing),
          T(during_a_tick_an_array_must_fit_the_queue),
          T(queued_arrays_are_saved_rolled_back_and_recorded),
          T(a_fact_id_follows_its_name_over_a_reload),
          T(columns_are_found_by_name_with_their_types),
          T(the_epoch_changes_whenever_a_view_may_be_stale),
          T(a_view_that_a_cancelled_task_makes_ends_with_its_population),
          T(a_task_can_fail_the_step_from_any_thread))
