/* The scene key `game`. */
#include "support.h"

#include "myriad/recording.h"
#include "report/report.h"
#include "world/world.h"

#include <unistd.h>

static char folder[] = "/tmp/myriad-games-XXXXXX";

/* Miners dig for gold, and each find is announced by an event, for which the game pushes them. */
typedef struct mine {
  uint32_t opened, ticks, finds;
} mine;

static void dig(const myr_task_batch *batch) {
  for (uint32_t i = 0; i < batch->count; i++) {
    float *gold = &((float *)batch->columns[0])[batch->rows[i]];
    *gold += 1;
    batch->results[i] = myr_task_random(batch, i, 0) < 0.5F ? MYR_SUCCEEDED : MYR_RUNNING;
  }
}

static void hasten(myr_population_def *def) {
  def->think_interval = 0;
}

static myr_status open_mine(myr_world *world, myr_error *error) {
  ((mine *)myr_world_game_state(world))->opened++;
  if (myr_world_find_population(world, "miners").generation)
    return MYR_OK;
  snprintf(error->message, sizeof error->message, "a mine needs miners");
  return MYR_INVALID;
}

static void count_finds(myr_world *world, float dt) {
  mine *m = myr_world_game_state(world);
  myr_event event;
  m->ticks++;
  for (uint32_t i = 0; myr_world_event(world, i, &event, sizeof event); i++)
    if (event.type == MYR_EVENT_TASK_FINISHED) {
      m->finds++;
      myr_member_push(world, event.subject, at(dt, 0));
    }
}

static void give_figures(myr_world *world, myr_figure_fn *emit, void *sink) {
  const mine *m = myr_world_game_state(world);
  emit(sink, &(myr_figure){"clock", "ticks", m->ticks});
  emit(sink, &(myr_figure){NULL, "opened", m->opened});
}

static const myr_game mining = {
    .size = sizeof mining,
    .name = "mining",
    .tasks = &(myr_task_def){.size = sizeof(myr_task_def), .name = "dig", .step = dig},
    .task_count = 1,
    .columns = &(myr_column_spec){.name = "gold"},
    .column_count = 1,
    .state_size = sizeof(mine),
    .adjust = hasten,
    .start = open_mine,
    .tick = count_finds,
    .figures = give_figures};
static const myr_game *const games[] = {&(myr_game){sizeof(myr_game), "fishing"}, &mining, NULL};

static void write_file(const char *name, const char *text) {
  FILE *file = fopen(name, "wb");
  assert_non_null(file);
  fputs(json(text), file);
  fclose(file);
}

static myr_status open_game(const char *game, const char *population, myr_scene_def def,
                            myr_scene **scene, myr_error *error) {
  char text[256];
  snprintf(text, sizeof text,
           "{`map`: {`size`: [20, 20]},\n`game`: `%s`,\n"
           "`populations`: [{`name`: `%s`, `count`: 3, `brain`: `b.json`}]}",
           game, population);
  write_file("s.json", text);
  write_file("b.json", "{`tasks`: [`dig`], `root`: {`type`: `dig`}}");
  def.size = sizeof def;
  def.path = "s.json";
  return myr_scene_open(&def, scene, error);
}

static myr_scene *open_mining(void) {
  myr_scene *scene;
  assert_ok(open_game("mining", "miners", (myr_scene_def){.games = games}, &scene, NULL));
  return scene;
}

TEST(a_game_brings_its_tasks_columns_state_and_figures) {
  static myr_timings ticks;
  myr_scene *scene = open_mining();
  myr_world *world = myr_scene_world(scene);
  run_scene(scene, 40);
  const float *gold =
      myr_population_column(world, myr_world_population(world, 0), "gold", MYR_COLUMN_FLOAT);
  assert_true(gold[0] >= 39); /* it decides on every tick only because the game adjusted it */
  assert_between(((mine *)myr_world_game_state(world))->finds, 30, 90);
  myr_buffer report = myr_buffer_make(NULL);
  myr_write_report(&report, world, &ticks, 1);
  size_t kept = 0;
  for (size_t i = 0; i < report.size; i++)
    if (report.bytes[i] > ' ')
      report.bytes[kept++] = report.bytes[i];
  report.bytes[kept] = 0;
  assert_contains((char *)report.bytes, json("`game`:{`clock`:{`ticks`:40},`opened`:1}}"));
  myr_buffer_free(&report);
  myr_scene_destroy(scene);
}

TEST(a_game_is_saved_and_recorded_with_its_world) {
  myr_scene *straight = open_mining(), *loaded = open_mining();
  myr_recorder *recorder;
  myr_replay *replay;
  myr_recorder_def def = {sizeof def, "g.rec", 25};
  assert_ok(myr_recorder_open(myr_scene_world(straight), &def, &recorder, NULL));
  run_scene(straight, 30);
  assert_ok(myr_world_save_file(myr_scene_world(straight), "g.save", NULL));
  run_scene(straight, 30);
  assert_ok(myr_recorder_close(recorder, NULL));
  assert_ok(myr_world_load_file(myr_scene_world(loaded), "g.save", MYR_LOAD_EXACT, NULL));
  run_scene(loaded, 30);
  assert_true(myr_world_hash(myr_scene_world(loaded)) == myr_world_hash(myr_scene_world(straight)));
  assert_ok(myr_replay_open("g.rec", NULL, &replay, NULL));
  for (int i = 0; i < 60; i++)
    assert_ok(myr_replay_step(replay, NULL));
  assert_int_equal(myr_replay_step(replay, NULL), MYR_ENDED);
  myr_replay_destroy(replay);
  myr_scene_destroy(straight);
  myr_scene_destroy(loaded);
}

TEST(an_unknown_game_and_a_refused_scene_are_errors_at_the_key) {
  myr_scene *scene;
  myr_error error;
  myr_scene_def def = {.games = games, .allow_missing_tasks = true};
  assert_int_equal(open_game("minig", "miners", def, &scene, &error), MYR_INVALID);
  assert_contains(error.message, "s.json:2:9: there is no game 'minig'");
  assert_contains(error.message, "'mining'");
  assert_int_equal(open_game("mining", "cooks", def, &scene, &error), MYR_INVALID);
  assert_contains(error.message, "s.json:2:9: a mine needs miners");
  assert_int_equal(open_game("mining", "miners", (myr_scene_def){0}, &scene, NULL), MYR_INVALID);
}

TEST(a_checking_tool_with_no_games_opens_the_scene_without_its_rules) {
  myr_scene *scene;
  myr_scene_def def = {.allow_missing_tasks = true};
  assert_ok(open_game("mining", "miners", def, &scene, NULL));
  run_scene(scene, 2);
  assert_null(myr_world_game(myr_scene_world(scene)));
  assert_int_equal(myr_world_set_game(myr_scene_world(scene), &mining), MYR_INVALID);
  assert_contains(myr_world_error(myr_scene_world(scene))->message, "12 bytes of state");
  myr_scene_destroy(scene);
}

/* Captions split a batch round each of their members. */
TEST(side_traces_follow_their_members_and_change_no_result) {
  static myr_side_trace sides[3];
  myr_scene *plain = open_crowd(NULL), *traced = open_crowd(NULL);
  myr_world *world = myr_scene_world(traced);
  run_scene(plain, 120);
  run_scene(traced, 120);
  for (uint32_t i = 0; i < COUNT_OF(sides); i++)
    sides[i].subject = member(world, myr_world_find_population(world, "crowd"), i * 7);
  assert_ok(myr_world_watch(world, sides[1].subject));
  world->watch.side_traces = sides;
  world->watch.side_trace_count = COUNT_OF(sides);
  for (int tick = 0; tick < 240; tick++) {
    run_scene(plain, 1);
    run_scene(traced, 1);
    assert_int_equal(count_events(world, MYR_EVENT_STATE_CHANGED),
                     count_events(myr_scene_world(plain), MYR_EVENT_STATE_CHANGED));
  }
  assert_true(myr_world_hash(world) == myr_world_hash(myr_scene_world(plain)));
  for (uint32_t i = 0; i < COUNT_OF(sides); i++)
    assert_between(sides[i].trace.decisions, 16, 24); /* 4 s at one every 0.2 s */
  assert_int_equal(myr_world_trace(world)->decisions, sides[1].trace.decisions);
  myr_scene_destroy(plain);
  myr_scene_destroy(traced);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      T(a_game_brings_its_tasks_columns_state_and_figures),
      T(a_game_is_saved_and_recorded_with_its_world),
      T(side_traces_follow_their_members_and_change_no_result),
      T(an_unknown_game_and_a_refused_scene_are_errors_at_the_key),
      T(a_checking_tool_with_no_games_opens_the_scene_without_its_rules)};
  if (!mkdtemp(folder) || chdir(folder) != 0)
    return 1;
  int failed = cmocka_run_group_tests(tests, NULL, NULL);
  const char *files[] = {"s.json", "b.json", "g.rec", "g.save", folder};
  for (size_t i = 0; i < COUNT_OF(files); i++)
    remove(files[i]);
  return failed != 0;
}
