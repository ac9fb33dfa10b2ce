/* Recording a world, and replaying it without its game. */
#include "session.h"

#include "base/hash.h"
#include "replay/recording.h"
#include "scene/output.h"

#include <unistd.h>

static const char *const path = "test_recordings.rec";

static myr_recorder *start_recording(myr_world *world, uint32_t keyframe_interval) {
  myr_recorder *recorder;
  assert_ok(myr_recorder_open(
      world, &(myr_recorder_def){sizeof(myr_recorder_def), path, keyframe_interval}, &recorder,
      NULL));
  return recorder;
}

static myr_replay *open_replay(myr_replay_info *info) {
  myr_replay *replay;
  myr_world_def def = world_def();
  def.simd = MYR_SIMD_SCALAR;
  assert_ok(myr_replay_open(path, &def, &replay, NULL));
  myr_replay_inspect(replay, info, sizeof *info);
  return replay;
}

static myr_status play_all(myr_replay *replay, myr_error *error) {
  myr_status status;
  while ((status = myr_replay_step(replay, error)) == MYR_OK)
    ;
  return status;
}

static uint64_t tick_of(myr_replay *replay) {
  return myr_world_tick_count(myr_replay_world(replay));
}

static void record_crowd(uint32_t ticks) {
  myr_scene *scene = open_crowd(NULL);
  myr_recorder *recorder = start_recording(myr_scene_world(scene), 100);
  run_scene(scene, ticks);
  myr_scene_destroy(scene); /* which may come first */
  assert_ok(myr_recorder_close(recorder, NULL));
}

static void patch_file(long offset, const void *bytes, size_t size) {
  FILE *file = fopen(path, "r+b");
  assert_true(fseek(file, offset, SEEK_SET) == 0 && fwrite(bytes, size, 1, file) == 1 &&
              fclose(file) == 0);
}

static long file_size(void) {
  FILE *file = fopen(path, "rb");
  assert_int_equal(fseek(file, 0, SEEK_END), 0);
  long size = ftell(file);
  fclose(file);
  return size;
}

TEST(a_random_game_replays_without_its_code_and_recording_changes_nothing) {
  for (uint64_t seed = 1; seed <= SEEDS(6); seed++) {
    session s, unrecorded;
    myr_error error = {0};
    myr_replay_info info;
    begin_session(&s, seed, MYR_SIMD_AUTO);
    begin_session(&unrecorded, seed, MYR_SIMD_AUTO);
    myr_recorder *recorder = start_recording(s.world, 170);
    for (uint32_t tick = 1; tick <= 1000; tick++) {
      play_tick(&s);
      play_tick(&unrecorded);
      if (tick % 300 == 0) {
        replace_population(&s, tick % 3);
        replace_population(&unrecorded, tick % 3);
      }
    }
    assert_ok(myr_recorder_close(recorder, NULL));
    assert_int_equal(myr_world_hash(s.world), myr_world_hash(unrecorded.world));
    myr_replay *replay = open_replay(&info);
    assert_true(info.first_tick == 0 && info.last_tick == 1000 &&
                info.end == MYR_RECORDING_COMPLETE);
    if (play_all(replay, &error) != MYR_ENDED)
      fail_msg("%s", error.message);
    assert_int_equal(tick_of(replay), 1000);
    myr_replay_destroy(replay);
    end_session(&s);
    end_session(&unrecorded);
  }
}

TEST(seeking_reaches_any_tick_and_only_the_future_that_was_kept) {
  uint64_t hashes[401], seed = 3;
  myr_snapshot *snapshot;
  myr_scene *scene = open_crowd(NULL);
  myr_world *world = myr_scene_world(scene);
  myr_recorder *recorder = start_recording(world, 100);
  assert_ok(myr_snapshot_create(world, &snapshot));
  for (uint32_t step = 0; myr_world_tick_count(world) < 400; step++) {
    if (step == 150)
      assert_ok(myr_snapshot_take(snapshot));
    if (step == 160)
      assert_ok(myr_world_fill(world, (myr_area){50, 30, 70, 50}, MYR_WALL));
    if (step == 330)
      assert_ok(myr_snapshot_restore(snapshot));
    run_scene(scene, 1);
    hashes[myr_world_tick_count(world)] = myr_world_hash(world);
  }
  assert_ok(myr_recorder_close(recorder, NULL));
  myr_replay_info info;
  myr_replay *replay = open_replay(&info);
  assert_int_equal(play_all(replay, NULL), MYR_ENDED);
  for (int i = 0; i < 20; i++) {
    uint64_t tick = 1 + next_random(&seed) % 400;
    assert_ok(myr_replay_seek(replay, tick, NULL));
    assert_true(tick_of(replay) == tick &&
                (tick == 150 || myr_world_hash(myr_replay_world(replay)) == hashes[tick]));
  }
  assert_ok(myr_replay_seek(replay, 9999, NULL));
  assert_int_equal(tick_of(replay), 400);
  myr_snapshot_destroy(snapshot);
  myr_replay_destroy(replay);
  myr_scene_destroy(scene);
}

TEST(a_divergence_names_its_first_tick_and_its_part) {
  myr_error error;
  myr_replay_info info;
  myr_scene *scene = open_crowd(NULL);
  myr_world *world = myr_scene_world(scene);
  myr_recorder *recorder = start_recording(world, 100);
  run_scene(scene, 130);
  ((float *)myr_population_members(world, myr_world_find_population(world, "crowd"))->hearing)[5] =
      1; /* not the game's to write */
  run_scene(scene, 50);
  assert_ok(myr_recorder_close(recorder, NULL));
  myr_replay *replay = open_replay(&info);
  assert_int_equal(play_all(replay, &error), MYR_DIVERGED);
  assert_string_equal(error.message, "the replay diverges at tick 131, in the senses of 'crowd'");
  myr_replay_destroy(replay);
  myr_scene_destroy(scene);
}

TEST(a_recording_that_was_cut_short_is_good_up_to_there) {
  myr_replay_info info;
  myr_scene *scene = open_crowd(NULL);
  myr_recorder *recorder = start_recording(myr_scene_world(scene), 100);
  long first_keyframe = file_size();
  run_scene(scene, 250);
  myr_replay *replay = open_replay(&info); /* as a crash would leave it */
  assert_true(info.last_tick == 230 && info.end == MYR_RECORDING_CUT_SHORT);
  myr_replay_destroy(replay);
  assert_ok(myr_recorder_close(recorder, NULL));
  for (long size = file_size() - 1; size >= first_keyframe; size -= size / 6) {
    assert_int_equal(truncate(path, size), 0);
    replay = open_replay(&info);
    assert_true(info.end == MYR_RECORDING_CUT_SHORT && play_all(replay, NULL) == MYR_ENDED &&
                tick_of(replay) == info.last_tick);
    myr_replay_destroy(replay);
  }
  myr_error error;
  assert_int_equal(truncate(path, first_keyframe - 1), 0);
  assert_int_equal(myr_replay_open(path, NULL, &replay, &error), MYR_INVALID);
  assert_contains(error.message, "cut short before the end of its first keyframe");
  myr_scene_destroy(scene);
}

enum { JUMP = 82 };

/* As a crash would leave it. Returns how many keyframes it has. */
static uint32_t check_unfinished_file(const uint64_t *hashes, uint64_t tick, uint64_t *seed) {
  myr_replay_info info;
  myr_replay *replay = open_replay(&info);
  assert_true(info.end == MYR_RECORDING_CUT_SHORT && info.last_tick + 30 >= tick);
  assert_ok(myr_recording_check(&replay->recording, NULL));
  uint64_t wanted = info.last_tick - next_random(seed) % 3 % (info.last_tick + 1);
  wanted -= wanted == JUMP; /* which has one state before it, and another after */
  assert_ok(myr_replay_seek(replay, wanted, NULL));
  assert_true(tick_of(replay) == wanted &&
              myr_world_hash(myr_replay_world(replay)) == hashes[wanted]);
  myr_replay_destroy(replay);
  return info.keyframes;
}

TEST(keyframes_are_written_over_many_ticks_and_a_crash_meanwhile_loses_no_more) {
  enum { TICKS = 150, INTERVAL = 40 };
  uint64_t hashes[TICKS + 1], seed = 5;
  myr_world_def roomy = world_def();
  roomy.game_state_size = 2 << 20;
  myr_world *world = make_world(roomy, open_ground(40, 40, 1));
  add_swarm(world, swarm_def(50), stand_idle);
  uint32_t *noise = myr_world_game_state(world), keyframes = 0;
  for (size_t i = 0; i < roomy.game_state_size / sizeof *noise; i++)
    noise[i] = next_random(&seed);
  myr_recorder *recorder = start_recording(world, INTERVAL);
  long whole = file_size();
  hashes[0] = myr_world_hash(world);
  for (uint32_t tick = 1; tick <= TICKS; tick++) {
    long before = file_size();
    noise[tick] = tick;
    run_ticks(world, 1);
    if (tick == JUMP) /* which gives up the keyframe of tick 80 for one of its own */
      add_marker(world, "latecomer", at(5, 5));
    hashes[tick] = myr_world_hash(world);
    assert_between(file_size() - before, 0, whole / 8.0);
    if (tick % 17 == 0)
      keyframes = check_unfinished_file(hashes, tick, &seed);
  }
  assert_int_equal(keyframes, 3); /* those of ticks 0, 40 and 82 */
  assert_ok(myr_recorder_close(recorder, NULL));
  myr_replay_info info;
  myr_replay *replay = open_replay(&info);
  assert_true(info.keyframes == 5 && play_all(replay, NULL) == MYR_ENDED &&
              tick_of(replay) == TICKS);
  myr_replay_destroy(replay);
  myr_world_destroy(world);
}

TEST(a_large_keyframe_is_whole_before_the_next_at_any_interval) {
  myr_world_def roomy = world_def();
  roomy.game_state_size = 1 << 20;
  for (uint32_t interval = 1; interval <= 5; interval++) {
    myr_world *world = make_world(roomy, open_ground(40, 40, 1));
    myr_recorder *recorder = start_recording(world, interval);
    run_ticks(world, interval * 3);
    assert_ok(myr_recorder_close(recorder, NULL));
    myr_replay_info info;
    myr_replay *replay = open_replay(&info);
    assert_int_equal(info.keyframes, 4);
    assert_int_equal(play_all(replay, NULL), MYR_ENDED);
    assert_int_equal(myr_world_hash(myr_replay_world(replay)), myr_world_hash(world));
    myr_replay_destroy(replay);
    myr_world_destroy(world);
  }
}

TEST(damage_anywhere_is_noticed) {
  uint64_t seed = 9;
  for (int round = 0; round < 24; round++) {
    myr_error error;
    myr_replay *replay;
    myr_replay_info info = {0};
    record_crowd(35);
    patch_file(round < 8    ? 12 + round * 9
               : round < 12 ? file_size() - round * 3
                            : next_random(&seed) % (file_size() - 4),
               "oops", 4);
    myr_status status = myr_replay_open(path, NULL, &replay, &error);
    if (replay) {
      myr_replay_inspect(replay, &info, sizeof info);
      status = play_all(replay, &error);
    }
    assert_true(status == MYR_INVALID ? strstr(error.message, "damaged") != NULL
                                      : info.end == MYR_RECORDING_DAMAGED);
    myr_replay_destroy(replay);
  }
}

TEST(another_release_opens_at_the_keyframes) {
  myr_recording_header header = {.version = MYR_RECORDING_VERSION, .release = "0.0.1"};
  myr_replay_info info;
  myr_error error;
  record_crowd(250);
  memcpy(header.magic, myr_recording_magic, sizeof header.magic);
  header.checksum = myr_crc32(&header, offsetof(myr_recording_header, checksum));
  patch_file(0, &header, sizeof header);
  myr_replay *replay = open_replay(&info);
  assert_true(info.keyframes_only && info.keyframes == 4 && strcmp(info.release, "0.0.1") == 0);
  assert_ok(myr_replay_seek(replay, 199, NULL));
  assert_int_equal(tick_of(replay), 100);
  assert_ok(myr_replay_step(replay, NULL));
  myr_world *world = myr_replay_world(replay);
  myr_population_id crowd = myr_world_find_population(world, "crowd");
  assert_true(tick_of(replay) == 200 && live(world, crowd) == 1000);
  assert_int_equal(myr_replay_explain(replay, member(world, crowd, 0), MYR_LATEST_CHANGE,
                                      &(uint64_t){0}, NULL, 0, &error),
                   MYR_INVALID);
  assert_contains(error.message, "recorded by Myriad 0.0.1");
  assert_true(play_all(replay, NULL) == MYR_ENDED && tick_of(replay) == 250);
  myr_replay_destroy(replay);
}

TEST(a_recorded_member_is_explained_from_before_the_latest_keyframe) {
  myr_world *world = make_world(world_def(), NULL);
  myr_recorder *recorder = start_recording(world, 20);
  myr_population_def def = swarm_def(3);
  def.think_interval = 0;
  myr_population_id swarm =
      add_swarm(world, def,
                "{`facts`: {`fear`: 0}, `root`: {`type`: `machine`, `states`: {`calm`: "
                "{`transitions`: [{`when`: `fear > 2`, `to`: `afraid`}]},"
                "`afraid`: {`transitions`: [{`when`: `fear < 1`, `to`: `calm`}]}}}}");
  float *fear = myr_population_column(world, swarm, "fear", MYR_COLUMN_FLOAT);
  for (uint32_t tick = 1; tick <= 120; tick++) {
    fear[1] = (float)tick / 10;
    run_ticks(world, 1);
  }
  myr_subject subject = member(world, swarm, 1);
  assert_ok(myr_recorder_close(recorder, NULL));
  myr_replay_info info;
  char why[200];
  uint64_t tick;
  myr_replay *replay = open_replay(&info);
  assert_ok(myr_replay_seek(replay, 100, NULL));
  assert_ok(myr_replay_explain(replay, subject, MYR_LATEST_CHANGE, &tick, why, sizeof why, NULL));
  assert_true(tick == 21 && tick_of(replay) == 100);
  assert_string_equal(why, "calm -> afraid because fear > 2 (fear = 2.1)");
  assert_ok(myr_replay_explain(replay, subject, MYR_LATEST_DECISION, &tick, why, sizeof why, NULL));
  assert_int_equal(tick, 100);
  assert_string_equal(why, "no change, as none of these holds: fear < 1 (fear = 10)");
  assert_ok(myr_replay_seek(replay, 1, NULL));
  assert_int_equal(myr_replay_explain(replay, subject, MYR_LATEST_DECISION, &tick, why, 3, NULL),
                   MYR_PARTIAL);
  assert_true(tick == 1 && strcmp(why, "th") == 0);
  assert_true(myr_replay_explain(replay, subject, MYR_LATEST_CHANGE, &tick, why, sizeof why,
                                 NULL) == MYR_OK &&
              !*why);
  myr_replay_destroy(replay);
  myr_world_destroy(world);
}

TEST(a_file_that_cannot_be_written_is_an_error) {
  myr_error error;
  myr_recorder *recorder;
  myr_world *world = make_world(world_def(), NULL);
  myr_recorder_def def = {sizeof def, "no/such/folder.rec", 10};
  assert_int_equal(myr_recorder_open(world, &def, &recorder, &error), MYR_SYSTEM_ERROR);
  assert_contains(error.message, "no/such/folder.rec: cannot write this file");
  def.path = "/dev/full";
  assert_int_equal(myr_recorder_open(world, &def, &recorder, &error), MYR_SYSTEM_ERROR);
  run_ticks(world, 2);
  myr_world_destroy(world);
}

static bool exists(const char *name) {
  FILE *file = fopen(name, "rb");
  return file && fclose(file) == 0;
}

TEST(a_write_removes_the_files_of_killed_writers_and_not_of_live_ones) {
  myr_output other;
  assert_ok(myr_output_open(&other, "parts.save", NULL, NULL));
  assert_int_equal(fclose(fopen("parts.save.2.part", "wb")), 0);
  assert_ok(myr_write_file("parts.save", "ab", 2, NULL, NULL));
  assert_true(exists("parts.save.0.part") && !exists("parts.save.2.part"));
  assert_ok(myr_output_close(&other, true, NULL));
  assert_false(exists("parts.save.0.part") || exists("parts.save.1.part"));
  assert_int_equal(remove("parts.save"), 0);
}

/* If this fails, results have changed: raise MYR_SIMULATION if main has been released since, and
 * put in the new hash. */
TEST(the_simulation_number_stands_for_these_results) {
  myr_scene *scene = open_crowd(NULL);
  run_scene(scene, 900);
  assert_int_equal(MYR_SIMULATION, 2);
  assert_int_equal(myr_world_hash(myr_scene_world(scene)), 0x51a2c6ecae145438);
  myr_scene_destroy(scene);
}

RUN_TESTS(T(a_write_removes_the_files_of_killed_writers_and_not_of_live_ones),
          T(the_simulation_number_stands_for_these_results),
          T(a_random_game_replays_without_its_code_and_recording_changes_nothing),
          T(seeking_reaches_any_tick_and_only_the_future_that_was_kept),
          T(keyframes_are_written_over_many_ticks_and_a_crash_meanwhile_loses_no_more),
          T(a_divergence_names_its_first_tick_and_its_part),
          T(a_recording_that_was_cut_short_is_good_up_to_there),
          T(a_large_keyframe_is_whole_before_the_next_at_any_interval),
          T(damage_anywhere_is_noticed), T(another_release_opens_at_the_keyframes),
          T(a_recorded_member_is_explained_from_before_the_latest_keyframe),
          T(a_file_that_cannot_be_written_is_an_error))
