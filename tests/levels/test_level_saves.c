/* Saves and recordings of a world on a level. */
#include "damage.h"
#include "viaduct.h"

#include "myriad/recording.h"
#include "replay/recording.h"
#include "save/save.h"

static const myr_vec3 on_bridge = {18.1F, 4, 2.6F}, under_bridge = {18.1F, 0, 2.6F},
                      in_street = {22.1F, 0, 17.1F};

static void fill_round(myr_world *world, myr_vec3 at, myr_material material) {
  assert_ok(myr_world_fill_box(world, (myr_vec3){at.x - 0.1F, at.y - 1, at.z - 0.1F},
                               (myr_vec3){at.x + 0.1F, at.y + 1, at.z + 0.1F}, material));
}

static void edit_and_damage(myr_world *world) {
  fill_round(world, on_bridge, MUD);
  fill_round(world, under_bridge, FIRE);
  fill_round(world, in_street, ROCK);
  assert_ok(myr_world_damage(world, (myr_area){22, 17, 22.2F, 17.2F}, 20));
}

static myr_material material_at(const myr_world *world, myr_vec3 at) {
  return myr_terrain_at(myr_world_terrain(world), at);
}

static float hit_points_at(const myr_world *world, myr_vec3 at) {
  myr_area bounds = myr_terrain_bounds(myr_world_terrain(world));
  return myr_terrain_hit_points(myr_world_terrain(world), (at.x - bounds.x0) * 4,
                                (at.z - bounds.z0) * 4);
}

static void load(myr_world *world, saved_game saved, myr_load_mode mode) {
  if (myr_world_load(world, saved.bytes, saved.size, mode) != MYR_OK)
    fail_msg("%s", myr_world_error(world)->message);
}

static void assert_refused(myr_world *world, saved_game saved, myr_load_mode mode,
                           const char *cause) {
  uint64_t hash = myr_world_hash(world);
  assert_int_equal(myr_world_load(world, saved.bytes, saved.size, mode), MYR_INVALID);
  assert_contains(myr_world_error(world)->message, cause);
  assert_int_equal(myr_world_hash(world), hash);
}

static myr_world *world_from(saved_game saved) {
  myr_world_def def = world_def();
  myr_world *world;
  assert_ok(myr_world_create_from_save(&def, NULL, saved.bytes, saved.size, &world, NULL));
  return world;
}

/* Where an entry of the world's section is. */
static myr_entry entry_of(saved_game saved, const char *name) {
  myr_saved reader;
  assert_ok(myr_saved_open(&reader, saved.bytes, saved.size, NULL, NULL));
  const myr_entry *found = myr_saved_find(&reader, name);
  myr_entry entry = found ? *found : (myr_entry){0};
  myr_arena_free(&reader.arena);
  return entry;
}

TEST(a_climb_goes_on_the_same_after_a_load_in_any_mode) {
  static const uint32_t gaps[] = {3, 20, 100, 150, 200};
  myr_world *world = viaduct_world(BRIDGE), *other = viaduct_world(BRIDGE);
  uint32_t searches = 0, fields = 0;
  for (uint32_t round = 0; round < COUNT_OF(gaps); round++) {
    run_ticks(world, gaps[round]);
    if (round % 2)
      edit_and_damage(world);
    saved_game saved = save_game(world);
    searches += entry_of(saved, "path_nodes.x").head.count != 0;
    fields += entry_of(saved, "field_distances").head.count != 0;
    uint64_t before = myr_world_hash(world);
    run_ticks(world, 30);
    for (myr_load_mode mode = MYR_LOAD_EXACT; mode <= MYR_LOAD_UPDATED + 1; mode++) {
      myr_world *loaded = mode > MYR_LOAD_UPDATED ? world_from(saved) : other;
      if (loaded == other)
        load(other, saved, mode);
      assert_int_equal(myr_world_hash(loaded), before);
      run_ticks(loaded, 30);
      assert_int_equal(myr_world_hash(loaded), myr_world_hash(world));
      if (loaded != other)
        myr_world_destroy(loaded);
    }
    free(saved.bytes);
  }
  assert_true(searches && fields);
  assert_all_arrive(other);
  myr_world_destroy(world);
  myr_world_destroy(other);
}

TEST(edits_are_saved_by_the_levels_own_numbers_and_only_if_there_are_any) {
  myr_world *world = viaduct_world(BRIDGE);
  const myr_level *level = myr_terrain_level(myr_world_terrain(world));
  fill_round(world, on_bridge, MUD);
  saved_game plain = save_game(world);
  run_ticks(world, 1);
  saved_game edited = save_game(world);
  assert_int_equal(entry_of(plain, "floor_edits").head.size, 0);
  assert_null(entry_of(plain, "cells").name);
  myr_entry edits = entry_of(edited, "floor_edits");
  uint32_t column = (uint32_t)((on_bridge.z - level->origin.z) * 4) * level->width +
                    (uint32_t)((on_bridge.x - level->origin.x) * 4),
           upper = level->first_surface[column] + 1;
  const uint8_t wanted[] = {upper, upper >> 8, upper >> 16, 0, 0, 0, MUD, MYR_GROUND};
  assert_int_equal(edits.head.size, sizeof wanted);
  assert_memory_equal(edits.values, wanted, sizeof wanted);
  free(plain.bytes);
  free(edited.bytes);
  myr_world_destroy(world);
}

/* As a later release meets them: whatever is in grid cells is then nonsense. */
TEST(fields_and_searches_of_another_layout_are_found_again) {
  static const char *const in_cells[] = {"layout", "path_nodes.x", "path_search.goal",
                                         "field_tiles.place"};
  for (uint32_t ticks = 12; ticks < 400; ticks *= 5) {
    myr_world *world = viaduct_world(BRIDGE);
    run_ticks(world, ticks);
    saved_game saved = save_game(world);
    for (uint32_t i = 0; i < COUNT_OF(in_cells); i++) {
      myr_entry entry = entry_of(saved, in_cells[i]);
      assert_true(entry.name || ticks > 12);
      if (entry.name)
        memset((char *)entry.values, 0x55, entry.head.size);
      reseal(saved);
    }
    load(world, saved, ticks == 60 ? MYR_LOAD_UPDATED : MYR_LOAD_EXACT);
    assert_all_arrive(world);
    free(saved.bytes);
    myr_world_destroy(world);
  }
}

TEST(exact_mode_refuses_another_level) {
  myr_world *world = viaduct_world(BRIDGE);
  saved_game saved = save_game(world);
  myr_terrain *painted = level_ground(bake_viaduct(BRIDGE));
  paint(painted, MUD, 20, 10, 21, 11);
  myr_world *others[] = {viaduct_world(BRIDGE | SCREEN), viaduct_world(BRIDGE | ANNEX),
                         viaduct_world_on(world_def(), painted),
                         viaduct_world_on(world_def(), varied_ground(144, 80, 0.25F))};
  const char *const causes[] = {"the level has changed since", "the level has changed since",
                                "the materials of the level's floors have changed",
                                "only one of them is on a level"};
  for (uint32_t i = 0; i < COUNT_OF(others); i++) {
    saved_game other = save_game(others[i]);
    assert_refused(others[i], saved, MYR_LOAD_EXACT, causes[i]);
    assert_refused(world, other, MYR_LOAD_SAVED_BRAINS, causes[i]);
    free(other.bytes);
    myr_world_destroy(others[i]);
  }
  free(saved.bytes);
  myr_world_destroy(world);
}

TEST(a_patched_level_keeps_edits_where_a_floor_still_is) {
  myr_terrain *painted = level_ground(bake_viaduct(BRIDGE));
  paint(painted, MUD, 20, 10, 21, 11);
  myr_world *world = viaduct_world_on(world_def(), painted),
            *patched = viaduct_world(EAST_RAMP | ANNEX);
  edit_and_damage(world);
  run_ticks(world, 540);
  saved_game saved = save_game(world);
  load(patched, saved, MYR_LOAD_UPDATED);
  assert_true(is_on_viaduct(patched, EAST_RAMP | ANNEX));
  assert_int_equal(material_at(patched, under_bridge), FIRE);
  assert_int_equal(material_at(patched, in_street), ROCK);
  assert_near(hit_points_at(patched, in_street), 30, 0.01);
  assert_int_equal(material_at(patched, at(20.5F, 10.5F)), MYR_GROUND);
  myr_omission omission;
  assert_true(myr_world_omission(patched, 0, &omission, sizeof omission));
  assert_string_equal(omission.text, "edits to 1 cell that the map no longer has");
  assert_false(myr_world_omission(patched, 1, &omission, sizeof omission));
  assert_all_arrive(patched);
  free(saved.bytes);
  myr_world_destroy(world);
  myr_world_destroy(patched);
}

TEST(a_patch_may_exchange_a_flat_map_for_a_level) {
  myr_world *worlds[] = {viaduct_world(BRIDGE),
                         viaduct_world_on(world_def(), varied_ground(36, 20, 1))};
  run_ticks(worlds[0], 400);
  edit_and_damage(worlds[0]);
  run_ticks(worlds[0], 1);
  saved_game saved = save_game(worlds[0]);
  load(worlds[1], saved, MYR_LOAD_UPDATED);
  free(saved.bytes);
  const myr_members *m = myr_population_members(worlds[1], myr_world_population(worlds[1], 0));
  for (uint32_t row = 0; row < m->count; row++)
    assert_near(m->y[row], 0, 0);
  run_ticks(worlds[1], 30);
  fill_round(worlds[1], at(13.5F, 15.5F), MUD);
  run_ticks(worlds[1], 1);
  saved = save_game(worlds[1]);
  load(worlds[0], saved, MYR_LOAD_UPDATED);
  assert_int_equal(material_at(worlds[0], at(13.5F, 15.5F)), MUD);
  assert_all_arrive(worlds[0]);
  free(saved.bytes);
  myr_world_destroy(worlds[0]);
  myr_world_destroy(worlds[1]);
}

TEST(a_save_brings_the_level_that_the_game_had_set) {
  myr_terrain *painted = level_ground(bake_viaduct(BRIDGE));
  paint(painted, MUD, 18, 2.5F, 19, 3);

  myr_world *world = viaduct_world_on(world_def(), painted);
  myr_population_def posted = climbers("posted", 1);
  posted.placements = &(myr_placement){.position = {18, 4, 4}};
  posted.placement_count = 1;
  add_swarm(world, posted, go_to_goal);
  run_ticks(world, 100);
  saved_game saves[] = {save_game(world), {0}};
  uint64_t hashes[2] = {myr_world_hash(world)};
  set_viaduct(world, EAST_RAMP | ANNEX);
  run_ticks(world, 20);
  saves[1] = save_game(world);
  hashes[1] = myr_world_hash(world);
  myr_world *made = world_from(saves[1]);
  for (uint32_t turn = 0; turn < 12; turn++) {
    myr_world *into = turn < 6 ? world : made;
    load(into, saves[turn % 2], turn / 2 % 3);
    assert_int_equal(myr_world_hash(into), hashes[turn % 2]);
    assert_true(is_on_viaduct(into, turn % 2 ? EAST_RAMP | ANNEX : BRIDGE));
  }
  assert_all_arrive(world);
  myr_world *patched = viaduct_world(BRIDGE | SCREEN);
  myr_omission omission;
  load(patched, saves[1], MYR_LOAD_UPDATED);
  assert_true(is_on_viaduct(patched, BRIDGE | SCREEN));
  assert_true(myr_world_omission(patched, 0, &omission, sizeof omission));
  assert_int_equal(omission.type, MYR_OMITTED_LEVEL);
  myr_world *worlds[] = {world, made, patched};
  for (uint32_t i = 0; i < COUNT_OF(worlds); i++)
    myr_world_destroy(worlds[i]);
  free(saves[0].bytes);
  free(saves[1].bytes);
}

/* ---- Damage ---- */

static void assert_unopenable(saved_game saved, const char *name, size_t at, uint8_t byte,
                              const char *cause) {
  myr_world_def def = world_def();
  myr_world *world;
  myr_error error;
  myr_entry entry = entry_of(saved, name);
  size_t offset = at == SIZE_MAX ? (size_t)(entry.name - saved.bytes)
                                 : (size_t)(entry.values - saved.bytes) + at;
  char *place = saved.bytes + offset, was = *place;
  *place = (char)byte;
  reseal(saved);
  assert_int_equal(myr_world_create_from_save(&def, NULL, saved.bytes, saved.size, &world, &error),
                   MYR_INVALID);
  assert_contains(error.message, cause);
  *place = was;
  reseal(saved);
}

TEST(a_harmful_level_or_edit_is_refused) {
  myr_world *world = viaduct_world(BRIDGE);
  edit_and_damage(world);
  run_ticks(world, 1);
  saved_game saved = save_game(world);
  assert_unopenable(saved, "level", SIZE_MAX, 'L', "it lacks its level");
  assert_unopenable(saved, "level_digest", SIZE_MAX, 'L', "its definition is impossible");
  assert_unopenable(saved, "level", 100, 77,
                    "this save's level cannot be used: this level is damaged");
  assert_unopenable(saved, "floor_edits", 3, 1, "its map is impossible");  /* no such floor */
  assert_unopenable(saved, "floor_edits", 17, 0, "its map is impossible"); /* out of order */
  assert_unopenable(saved, "floor_edits", 6, MATERIALS, "its map is impossible");
  assert_unopenable(saved, "floor_edits", 7, MATERIALS, "its map is impossible");
  free(saved.bytes);
  myr_world_destroy(world);
}

static void *modest_allocate(void *context, size_t size, size_t alignment) {
  return size > 1 << 23 ? NULL : counting_allocator(context).allocate(context, size, alignment);
}

TEST(whatever_loads_also_steps) {
  const char *asked = getenv("MYRIAD_MUTATIONS");
  uint32_t loaded = 0, rounds = asked ? (uint32_t)atoi(asked) : SEEDS(200);
  uint64_t random = 9;
  counter count = {0};
  myr_world_def def = world_def();
  def.field_capacity = 2;
  myr_world *world = viaduct_world_on(def, level_ground(bake_viaduct(BRIDGE))), *opened;
  myr_level *next = bake_viaduct(EAST_RAMP);
  def.allocator = counting_allocator(&count);
  def.allocator.allocate = modest_allocate;
  edit_and_damage(world);
  for (uint32_t round = 0; round < rounds; round++) {
    run_ticks(world, round < 600);
    saved_game saved = save_game(world);
    for (uint32_t changes = 1 + next_random(&random) % 3; changes; changes--)
      damage_save(saved, &random);
    if (myr_open_headless_world(&def, saved.bytes, saved.size, NULL, &opened, NULL) == MYR_OK) {
      run_ticks(opened, 10);
      loaded += myr_world_set_level(opened, next) == MYR_OK;
      run_ticks(opened, 5);
    }
    myr_world_destroy(opened);
    free(saved.bytes);
  }
  assert_between(loaded, rounds / 6.0, rounds - 1);
  assert_all_released(&count);
  myr_level_destroy(next);
  myr_world_destroy(world);
}

/* ---- Recordings ---- */

static uint32_t count_chunks(const char *path, myr_chunk_type type, uint64_t *largest) {
  FILE *file = fopen(path, "rb");
  myr_chunk_header chunk = {.stored_size = sizeof(myr_recording_header)};
  uint32_t count = 0;
  *largest = 0;
  while (fseek(file, (long)chunk.stored_size, SEEK_CUR) == 0 &&
         fread(&chunk, sizeof chunk, 1, file)) {
    count += chunk.type == type;
    *largest = chunk.type == type && chunk.size > *largest ? chunk.size : *largest;
  }
  fclose(file);
  return count;
}

TEST(a_recording_holds_each_level_once_and_seeks_over_a_change) {
  enum { TICKS = 200, COLLAPSE = 90 };
  const char *path = "test_level_saves.rec";
  myr_world *world = make_world(world_def(), level_ground(bake_viaduct(BRIDGE)));
  myr_recorder *recorder;
  myr_replay *replay;
  uint64_t hashes[TICKS + 1], keyframe, level;
  myr_population_def def = climbers("by_path", 20);
  def.avoidance = MYR_AVOID_NONE; /* so that no field swells the keyframes */
  add_swarm(world, def, go_to_goal);
  assert_ok(myr_recorder_open(world, &(myr_recorder_def){sizeof(myr_recorder_def), path, 25},
                              &recorder, NULL));
  for (uint32_t tick = 0; tick <= TICKS; tick++) {
    if (tick == COLLAPSE)
      set_viaduct(world, EAST_RAMP | ANNEX);
    hashes[tick] = myr_world_hash(world);
    if (tick == 40 || tick == COLLAPSE + 1)
      edit_and_damage(world);
    run_ticks(world, tick < TICKS);
  }
  assert_ok(myr_recorder_close(recorder, NULL));
  assert_int_equal(count_chunks(path, MYR_CHUNK_LEVEL, &level), 2);
  assert_true(count_chunks(path, MYR_CHUNK_KEYFRAME, &keyframe) >= 8 && keyframe < level / 2);
  assert_ok(myr_replay_open(path, NULL, &replay, NULL));
  assert_ok(myr_recording_check(&replay->recording, NULL));
  for (uint32_t tick = 0; tick < TICKS; tick++)
    assert_ok(myr_replay_step(replay, NULL));
  static const uint32_t seeks[] = {TICKS, COLLAPSE + 3, COLLAPSE - 1, COLLAPSE, 2, 170, 60};
  for (uint32_t i = 0; i < COUNT_OF(seeks); i++) {
    assert_ok(myr_replay_seek(replay, seeks[i], NULL));
    assert_int_equal(myr_world_hash(myr_replay_world(replay)), hashes[seeks[i]]);
  }
  myr_replay_destroy(replay);
  myr_world_destroy(world);
  remove(path);
}

RUN_TESTS(T(a_climb_goes_on_the_same_after_a_load_in_any_mode),
          T(edits_are_saved_by_the_levels_own_numbers_and_only_if_there_are_any),
          T(fields_and_searches_of_another_layout_are_found_again),
          T(exact_mode_refuses_another_level),
          T(a_patched_level_keeps_edits_where_a_floor_still_is),
          T(a_patch_may_exchange_a_flat_map_for_a_level),
          T(a_save_brings_the_level_that_the_game_had_set), T(a_harmful_level_or_edit_is_refused),
          T(whatever_loads_also_steps),
          T(a_recording_holds_each_level_once_and_seeks_over_a_change))
