/* The inspector beside a game that does more than the example's. Requests are handed to it as its
 * server would. */
#include "support.h"

#include "inspect/inspector.h"

#include <locale.h>

static myr_inspector *attach(myr_world *world) {
  myr_inspector *inspector;
  myr_inspector_def def;
  myr_inspector_def_init(&def, sizeof def);
  def.world = world;
  assert_ok(myr_inspector_create(&def, &inspector, NULL));
  return inspector;
}

static bool try_asking(myr_inspector *inspector, const char *action) {
  myr_exchange e = {.is_post = true,
                    .path = "/api/action",
                    .query = "",
                    .body = myr_buffer_make(NULL),
                    .answer = myr_buffer_make(NULL)};
  myr_buffer_add_text(&e.body, json(action));
  myr_answer(inspector, &e);
  myr_buffer_add(&e.answer, "", 1);
  bool is_done = strcmp(e.answer.bytes, "null") == 0;
  myr_buffer_free(&e.body);
  myr_buffer_free(&e.answer);
  return is_done;
}

static void ask(myr_inspector *inspector, const char *action) {
  assert_true(try_asking(inspector, action));
}

/* As the page does, which asks for a frame next. */
static void select_first_member(myr_inspector *inspector) {
  myr_exchange e = {.path = "/api/frame", .query = "", .answer = myr_buffer_make(NULL)};
  try_asking(inspector, "{`do`: `select`, `population`: 0, `slot`: 0}");
  myr_answer(inspector, &e);
  myr_buffer_free(&e.answer);
}

static void run_frames(myr_inspector *inspector, myr_world *world, uint32_t frames) {
  while (frames--) {
    assert_ok(myr_world_set_budget(world, MYR_WORK_RAYS, 99)); /* even while it is paused */
    if (myr_inspector_poll(inspector))
      run_ticks(world, 1);
  }
}

TEST(looking_back_ends_and_leaves_a_recording_whole) {
  myr_world *world = make_world(world_def(), NULL), *next = make_world(world_def(), NULL);
  myr_recorder *recorder;
  myr_replay *replay;
  myr_replay_info info;
  add_swarm(world, swarm_def(8000), "{`root`: {`type`: `patrol`}}");
  assert_ok(myr_recorder_open(
      world, &(myr_recorder_def){sizeof(myr_recorder_def), "looked_at.rec", 600}, &recorder, NULL));
  myr_inspector *inspector = attach(world);
  run_frames(inspector, world, 80);
  ask(inspector, "{`do`: `seek`, `tick`: 55}");
  run_frames(inspector, world, 3);
  assert_true(myr_world_tick_count(world) == 55 && !inspector->is_seeking);
  myr_world_destroy(world);
  assert_ok(myr_recorder_close(recorder, NULL));
  assert_ok(myr_replay_open("looked_at.rec", NULL, &replay, NULL));
  myr_replay_inspect(replay, &info, sizeof info);
  assert_int_equal(info.last_tick, 80);
  myr_replay_destroy(replay);

  assert_ok(myr_inspector_set_world(inspector, next, "Level 2", NULL));
  ask(inspector, "{`do`: `step`, `ticks`: 2}");
  run_frames(inspector, next, 5);
  assert_int_equal(myr_world_tick_count(next), 2);
  myr_inspector_destroy(inspector);
  myr_world_destroy(next);
}

static uint64_t digest_events(myr_world *world, uint32_t *count) {
  uint64_t digest = 0;
  myr_event event;
  for (*count = 0; myr_world_event(world, *count, &event, sizeof event); ++*count)
    digest = (digest * 31 + event.subject.slot) * 31 + event.type;
  return digest;
}

TEST(replaying_for_a_selection_leaves_no_mark_on_the_game_or_its_recording) {
  myr_world *world = make_world(world_def(), NULL);
  myr_recorder *recorder;
  myr_replay *replay;
  uint32_t count, later_count;
  add_swarm(world, swarm_def(200),
            "{`root`: {`type`: `machine`, `states`: {"
            "`a`: {`do`: {`type`: `patrol`}, `transitions`: [{`when`: `true`, `to`: `b`}]},"
            "`b`: {`do`: {`type`: `patrol`}, `transitions`: [{`when`: `true`, `to`: `a`}]}}}}");
  assert_ok(myr_recorder_open(
      world, &(myr_recorder_def){sizeof(myr_recorder_def), "selected.rec", 600}, &recorder, NULL));
  myr_inspector *inspector = attach(world);
  run_frames(inspector, world, 80);
  uint64_t events = digest_events(world, &count), hash = myr_world_hash(world);
  assert_true(count > 0);
  select_first_member(inspector);
  assert_true(myr_world_trace(world)->decisions && inspector->selection.history_count);
  assert_int_equal(myr_world_hash(world), hash);
  assert_int_equal(digest_events(world, &later_count), events);
  assert_int_equal(later_count, count);

  run_frames(inspector, world, 20);
  assert_ok(myr_recorder_close(recorder, NULL));
  assert_ok(myr_replay_open("selected.rec", NULL, &replay, NULL));
  while (myr_replay_step(replay, NULL) == MYR_OK)
    ;
  assert_int_equal(myr_world_hash(myr_replay_world(replay)), myr_world_hash(world));
  myr_replay_destroy(replay);
  myr_inspector_destroy(inspector);
  myr_world_destroy(world);
}

TEST(a_population_that_comes_later_gets_the_edited_brain) {
  myr_world *world = make_world(world_def(), NULL);
  myr_population_def def = swarm_def(1);
  add_swarm(world, def, stand_idle);
  myr_inspector *inspector = attach(world);
  run_frames(inspector, world, 1);
  ask(inspector,
      "{`do`: `apply`, `document`: 0, `text`: `{\\`root\\`: {\\`type\\`: \\`patrol\\`}}`}");
  def.name = "later";
  myr_population_id later = add_swarm(world, def, stand_idle);
  inspector->files_checked = 0;
  run_frames(inspector, world, 2);
  assert_int_equal(count_in_state(world, later, "patrol"), 1);
  myr_inspector_destroy(inspector);
  myr_world_destroy(world);
}

/* Looks back, and plays on to tick 80. Gives the hash there, and sets how often it allocated. */
static uint64_t look_back_short_of_memory(myr_inspector *inspector, size_t failing, size_t *calls) {
  counter count = {0};
  myr_world_def def = world_def();
  def.allocator = counting_allocator(&count);
  myr_world *world = make_world(def, open_ground(20, 20, 1));
  add_swarm(world, swarm_def(20), "{`root`: {`type`: `patrol`}}");
  size_t before = count.calls;
  count.fail_at = failing ? before + failing : 0;
  count.keeps_failing = failing % 2;
  assert_ok(myr_inspector_set_world(inspector, world, NULL, NULL));
  run_frames(inspector, world, 70);
  select_first_member(inspector);
  try_asking(inspector, "{`do`: `seek`, `tick`: 35}");
  run_frames(inspector, world, 3);
  ask(inspector, "{`do`: `play`}");
  for (uint32_t frame = 0; frame < 200 && myr_world_tick_count(world) < 80; frame++)
    run_frames(inspector, world, 1);
  assert_int_equal(myr_world_tick_count(world), 80);
  uint64_t hash = myr_world_hash(world);
  myr_world_destroy(world);
  assert_all_released(&count);
  *calls = count.calls - before;
  return hash;
}

TEST(a_timeline_that_is_short_of_memory_changes_nothing_in_the_game) {
  size_t calls, ignored;
  myr_world *first = make_world(world_def(), NULL);
  myr_inspector *inspector = attach(first);
  uint64_t hash = look_back_short_of_memory(inspector, 0, &calls);
  assert_true(calls > 0);
  for (size_t failing = 1; failing <= calls; failing++)
    assert_int_equal(look_back_short_of_memory(inspector, failing, &ignored), hash);
  myr_inspector_destroy(inspector);
  myr_world_destroy(first);
}

/* libc has German words for the cause where its translations are installed. */
TEST(a_port_in_use_is_recognised_in_any_language) {
  myr_server *first, *second;
  myr_error error;
  assert_ok(myr_server_start(0, &first, NULL));
  uint32_t port = strtoul(strrchr(myr_server_url(first), ':') + 1, NULL, 10);
  bool is_german = setlocale(LC_ALL, "de_DE.UTF-8");
  myr_status status = myr_server_start(port, &second, &error);
  setlocale(LC_ALL, "C");
  myr_server_stop(first);
  assert_int_equal(status, MYR_SYSTEM_ERROR);
  assert_contains(error.message, "is in use: give another");
  if (!is_german)
    skip();
}

RUN_TESTS(T(a_port_in_use_is_recognised_in_any_language),
          T(a_timeline_that_is_short_of_memory_changes_nothing_in_the_game),
          T(looking_back_ends_and_leaves_a_recording_whole),
          T(replaying_for_a_selection_leaves_no_mark_on_the_game_or_its_recording),
          T(a_population_that_comes_later_gets_the_edited_brain))
