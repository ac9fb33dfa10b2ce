/* What release 1.0 stored must open whole in every later one. See fixtures/README.md. */
#include "fixtures/describe.h"

#include "myriad/recording.h"

static saved_game read_fixture(const char *path) {
  enum { LARGEST = 1 << 20 };
  saved_game file = {calloc(LARGEST, 1)};
  FILE *in = fopen(path, "rb");
  assert_non_null(in);
  file.size = fread(file.bytes, 1, LARGEST - 1, in);
  fclose(in);
  return file;
}

static void assert_as_described(myr_world *world) {
  saved_game now, then = read_fixture(FIXTURES "/village.txt");
  FILE *out = open_memstream(&now.bytes, &now.size);
  describe_village(out, world);
  fclose(out);
  assert_string_equal(now.bytes, then.bytes);
  free(now.bytes);
  free(then.bytes);
}

/* The save has a command in its queue, which adds two villagers. */
static void assert_life_goes_on(myr_world *world) {
  const village_state *game = myr_world_game_state(world);
  uint32_t shifts = game->shifts_worked;
  run_ticks(world, 1800);
  assert_int_equal(live(world, myr_world_find_population(world, "villagers")), 6);
  assert_true(game->shifts_worked > shifts + 10);
  assert_true(myr_world_stats(world)->landings > 3);
}

TEST(the_save_loads_in_every_mode_and_runs_on) {
  for (myr_load_mode mode = MYR_LOAD_EXACT; mode <= MYR_LOAD_UPDATED; mode++) {
    myr_scene *scene = open_village(NULL);
    myr_error error;
    if (myr_world_load_file(myr_scene_world(scene), FIXTURES "/village.save", mode, &error))
      fail_msg("%s", error.message);
    assert_as_described(myr_scene_world(scene));
    assert_life_goes_on(myr_scene_world(scene));
    myr_scene_destroy(scene);
  }
}

/* It cannot tell its edits from its map, so it brings every cell. */
TEST(the_save_loads_into_a_patched_game) {
  myr_scene *scene = open_village(NULL);
  myr_world *world = myr_scene_world(scene);
  assert_ok(myr_world_remove_population(world, myr_world_find_population(world, "diggers")));
  add_marker(world, "priest", at(3, 3));
  assert_ok(myr_world_load_file(world, FIXTURES "/village.save", MYR_LOAD_UPDATED, NULL));
  myr_omission omission;
  assert_true(myr_world_omission(world, 0, &omission, sizeof omission));
  assert_string_equal(omission.text, "'diggers' and its 2 members");
  assert_int_equal(myr_terrain_cell(myr_world_terrain(world), 0, 11), MYR_WALL);
  myr_subject priest = member(world, myr_world_find_population(world, "priest"), 0);
  assert_near(inspect(world, priest).position.x, 3, 0);
  assert_life_goes_on(world);
  myr_scene_destroy(scene);
}

TEST(those_saved_with_no_heading_or_gait_head_as_they_face_and_are_out_of_step) {
  myr_scene *scene = open_village(NULL);
  myr_world *world = myr_scene_world(scene);
  assert_ok(myr_world_load_file(world, FIXTURES "/village.save", MYR_LOAD_EXACT, NULL));
  const myr_members *m =
      myr_population_members(world, myr_world_find_population(world, "villagers"));
  assert_int_equal(m->count, 4);
  for (uint32_t row = 0; row < m->count; row++) {
    assert_near(cosf(m->heading[row]), m->facing_x[row], 1e-4);
    assert_near(sinf(m->heading[row]), m->facing_z[row], 1e-4);
    assert_true(m->gait[row] != m->gait[(row + 1) % m->count]);
  }
  myr_scene_destroy(scene);
}

TEST(the_save_alone_makes_its_world) {
  saved_game saved = read_fixture(FIXTURES "/village.save");
  myr_world_def def = world_def();
  myr_world *world;
  assert_ok(
      myr_world_create_from_save(&def, give_village_tasks, saved.bytes, saved.size, &world, NULL));
  assert_as_described(world);
  assert_life_goes_on(world);
  myr_world_destroy(world);
  free(saved.bytes);
}

/* Its field and its search are in forms that are no longer read, so they are found again. */
TEST(all_who_were_saved_in_mid_walk_arrive) {
  for (myr_load_mode mode = MYR_LOAD_EXACT; mode <= MYR_LOAD_UPDATED; mode++) {
    myr_scene *scene;
    assert_ok(myr_scene_open(&(myr_scene_def){sizeof(myr_scene_def), FIXTURES "/maze.scene.json"},
                             &scene, NULL));
    myr_world *world = myr_scene_world(scene);
    assert_ok(myr_world_load_file(world, FIXTURES "/maze.save", mode, NULL));
    assert_int_equal(count_in_state(world, myr_world_population(world, 0), "path"), 10);
    assert_int_equal(count_in_state(world, myr_world_population(world, 1), "field"), 8);
    assert_int_equal(myr_terrain_cell(myr_world_terrain(world), 7, 17), MYR_GROUND);
    run_scene(scene, 1800);
    assert_int_equal(myr_terrain_cell(myr_world_terrain(world), 7, 17), MYR_WALL);
    assert_int_equal(count_in_state(world, myr_world_population(world, 0), "arrived"), 10);
    assert_int_equal(count_in_state(world, myr_world_population(world, 1), "arrived"), 8);
    myr_scene_destroy(scene);
  }
}

/* Each step checks its hash, unless results have changed and only the keyframes are left. */
TEST(the_recording_opens_and_plays_to_its_end) {
  myr_replay *replay;
  myr_replay_info info;
  myr_status status;
  assert_ok(myr_replay_open(FIXTURES "/village.rec", NULL, &replay, NULL));
  myr_replay_inspect(replay, &info, sizeof info);
  assert_string_equal(info.release, "1.0.0");
  assert_int_equal(info.end, MYR_RECORDING_COMPLETE);
  assert_int_equal(info.last_tick, RECORDED_TICKS);
  while ((status = myr_replay_step(replay, NULL)) == MYR_OK)
    continue;
  assert_int_equal(status, MYR_ENDED);
  assert_int_equal(myr_world_tick_count(myr_replay_world(replay)), RECORDED_TICKS);
  assert_ok(myr_replay_seek(replay, SAVED_TICK, NULL));
  assert_as_described(myr_replay_world(replay));
  myr_replay_destroy(replay);
}

/* A copy of a fixture, with another format version. */
static const char *with_version(const char *path, size_t offset, char version) {
  saved_game file = read_fixture(path);
  file.bytes[offset] = version;
  FILE *out = fopen("other_version", "wb");
  assert_int_equal(fwrite(file.bytes, 1, file.size, out), file.size);
  fclose(out);
  free(file.bytes);
  return "other_version";
}

#define assert_refused(call, wanted)                                                               \
  (assert_int_equal(call, wanted), assert_int_equal(error.status, wanted))

TEST(a_later_format_and_a_missing_file_are_told_from_damage) {
  enum { VERSION_AT = 8 };
  myr_scene *scene = open_village(NULL);
  myr_world *world = myr_scene_world(scene);
  myr_replay *replay;
  myr_brain *brain;
  myr_error error;
  const char *path = with_version(FIXTURES "/village.save", VERSION_AT, 99);
  assert_refused(myr_world_load_file(world, path, MYR_LOAD_EXACT, &error), MYR_TOO_NEW);
  path = with_version(FIXTURES "/village.save", VERSION_AT, 0);
  assert_refused(myr_world_load_file(world, path, MYR_LOAD_EXACT, &error), MYR_INVALID);
  path = with_version(FIXTURES "/village.rec", VERSION_AT, 99);
  assert_refused(myr_replay_open(path, NULL, &replay, &error), MYR_TOO_NEW);
  path = with_version(FIXTURES "/villager.cooked", VERSION_AT, 99);
  assert_refused(myr_brain_load_file(path, NULL, &brain, &error), MYR_TOO_NEW);
  const size_t digit_at = strlen("{\n  \"version\": ");
  path = with_version(FIXTURES "/bird.brain.json", digit_at, '9');
  assert_refused(myr_brain_load_file(path, NULL, &brain, &error), MYR_TOO_NEW);

  myr_scene *other;
  myr_scene_def def = {sizeof def, with_version(FIXTURES "/village.scene.json", digit_at, '9')};
  assert_refused(myr_scene_open(&def, &other, &error), MYR_TOO_NEW);
  def.path = path = "no such file";
  assert_refused(myr_scene_open(&def, &other, &error), MYR_SYSTEM_ERROR);
  assert_refused(myr_world_load_file(world, path, MYR_LOAD_EXACT, &error), MYR_SYSTEM_ERROR);
  assert_refused(myr_replay_open(path, NULL, &replay, &error), MYR_SYSTEM_ERROR);
  assert_refused(myr_brain_load_file(path, NULL, &brain, &error), MYR_SYSTEM_ERROR);
  assert_refused(myr_terrain_load_file(path, NULL, &(myr_terrain *){0}, &error), MYR_SYSTEM_ERROR);
  myr_scene_destroy(scene);
}

static uint64_t hash_with_villagers_on(const char *name) {
  myr_scene *scene = open_village(NULL);
  myr_world *world = myr_scene_world(scene);
  myr_brain *brain = load_fixture_brain(name);
  assert_ok(myr_population_set_brain(world, myr_world_find_population(world, "villagers"), brain));
  myr_brain_destroy(brain);
  run_scene(scene, 1800);
  uint64_t hash = myr_world_hash(world);
  myr_scene_destroy(scene);
  return hash;
}

TEST(the_cooked_brain_behaves_as_its_source) {
  uint64_t cooked = hash_with_villagers_on("villager.cooked");
  assert_int_equal(cooked, hash_with_villagers_on("villager.brain.json"));
  assert_int_not_equal(cooked, hash_with_villagers_on("mayor.brain.json"));
}

RUN_TESTS(T(the_save_loads_into_a_patched_game), T(the_save_loads_in_every_mode_and_runs_on),
          T(those_saved_with_no_heading_or_gait_head_as_they_face_and_are_out_of_step),
          T(the_save_alone_makes_its_world), T(the_recording_opens_and_plays_to_its_end),
          T(the_cooked_brain_behaves_as_its_source), T(all_who_were_saved_in_mid_walk_arrive),
          T(a_later_format_and_a_missing_file_are_told_from_damage))
