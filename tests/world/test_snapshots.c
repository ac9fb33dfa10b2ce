/* Rollback. */
#include "session.h"
#include "systems/walk/walk.h"
#include "village.h"

#include "world/world.h"

TEST(any_stretch_of_a_random_game_repeats_after_a_restore) {
  uint32_t searches = 0, rays = 0, reloads = 0;
  for (uint64_t seed = 1; seed <= 8; seed++) { /* fewer miss a case that is counted here */
    session s;
    myr_snapshot *snapshot;
    begin_session(&s, seed, MYR_SIMD_AUTO);
    assert_ok(myr_snapshot_create(s.world, &snapshot));
    for (int round = 0; round < 150; round++) {
      uint64_t hashes[9] = {myr_world_hash(s.world)};
      uint32_t serial = s.world->state.binding_serial;
      searches += myr_routing_of(s.world)->turn.searcher != 0;
      rays += s.game->late_count != 0;
      assert_ok(myr_snapshot_take(snapshot));
      for (int tick = 1; tick <= 8; tick++) {
        play_tick(&s);
        hashes[tick] = myr_world_hash(s.world);
      }
      reloads += s.world->state.binding_serial != serial;
      /* A future that never comes to pass must leave nothing behind. */
      assert_ok(myr_snapshot_restore(snapshot));
      s.game->seed++;
      for (int tick = 1; tick <= 12; tick++)
        play_tick(&s);
      assert_ok(myr_snapshot_restore(snapshot));
      for (int tick = 0; tick <= 8; tick++) {
        assert_int_equal(myr_world_hash(s.world), hashes[tick]);
        if (tick < 8)
          play_tick(&s);
      }
    }
    myr_snapshot_destroy(snapshot);
    end_session(&s);
  }
  assert_true(searches > 0 && rays > 0 && reloads > 0);
}

static myr_subject spawn_retire_and_dig(myr_world *world, uint64_t *hash) {
  myr_population_id crowd = myr_world_find_population(world, "crowd");
  myr_subject last = {0};
  for (uint32_t tick = 0; tick < 8; tick++) {
    assert_ok(myr_member_retire(world, member(world, crowd, tick * 3)));
    assert_ok(myr_world_fill(world, (myr_area){30, 20 + tick, 70, 21 + tick}, tick % 2));
    run_ticks(world, 1);
    assert_ok(myr_population_spawn(world, crowd, NULL, &last));
  }
  *hash = myr_world_hash(world);
  return last;
}

TEST(spawning_retiring_and_digging_repeat_with_warm_or_cold_caches_and_no_allocation) {
  counter count = {0};
  myr_world_def def = world_def();
  def.allocator = counting_allocator(&count);
  myr_scene *scene = open_crowd(&def), *cold = open_crowd(NULL);
  myr_world *world = myr_scene_world(scene);
  myr_snapshot *snapshot;
  uint64_t first, again;
  assert_ok(myr_snapshot_create(world, &snapshot));
  run_scene(scene, 400);
  saved_game saved = save_game(world);
  size_t calls = count.calls;
  assert_ok(myr_snapshot_take(snapshot));
  myr_subject spawned = spawn_retire_and_dig(world, &first);
  assert_ok(myr_snapshot_restore(snapshot));
  assert_int_equal(myr_world_tick_count(world), 400);
  assert_int_equal(myr_member_retire(world, spawned), MYR_STALE);
  assert_true(myr_subject_equal(spawn_retire_and_dig(world, &again), spawned));
  assert_int_equal(again, first);
  assert_int_equal(count.calls, calls);

  assert_ok(myr_world_load(myr_scene_world(cold), saved.bytes, saved.size, MYR_LOAD_EXACT));
  myr_subject other = spawn_retire_and_dig(myr_scene_world(cold), &again);
  assert_true(again == first && other.slot == spawned.slot &&
              other.generation == spawned.generation);
  free(saved.bytes);
  myr_scene_destroy(cold);
  myr_scene_destroy(scene);
  assert_true(myr_snapshot_take(snapshot) == MYR_STALE &&
              myr_snapshot_restore(snapshot) == MYR_STALE);
  myr_snapshot_destroy(snapshot);
  assert_int_equal(count.live_bytes, 0);
}

TEST(a_scene_follows_its_world_back_in_time) {
  myr_scene *scene = open_crowd(NULL);
  myr_snapshot *snapshot;
  for (uint32_t start = 0; start < 4; start++) { /* before, on and between its events */
    run_scene(scene, (uint32_t[]){0, 60, 179, 1}[start]);
    assert_ok(myr_snapshot_create(myr_scene_world(scene), &snapshot));
    run_scene(scene, 750);
    uint64_t hash = myr_world_hash(myr_scene_world(scene));
    assert_ok(myr_snapshot_restore(snapshot));
    run_scene(scene, 750);
    assert_int_equal(myr_world_hash(myr_scene_world(scene)), hash);
    assert_ok(myr_snapshot_restore(snapshot));
    myr_snapshot_destroy(snapshot);
  }
  myr_scene_destroy(scene);
}

TEST(a_snapshot_is_refused_mid_tick_or_for_other_populations) {
  myr_world *world = make_world(world_def(), NULL);
  myr_snapshot *snapshot;
  add_swarm(world, swarm_def(3), stand_idle);
  assert_ok(myr_snapshot_create(world, &snapshot));
  assert_ok(myr_world_run_stage(world, MYR_STAGE_COMMANDS, DT));
  assert_int_equal(myr_snapshot_take(snapshot), MYR_BUSY);
  assert_int_equal(myr_snapshot_restore(snapshot), MYR_BUSY);
  for (myr_stage stage = MYR_STAGE_INDEX; myr_stage_name(stage); stage++)
    assert_ok(myr_world_run_stage(world, stage, DT));
  add_marker(world, "late", at(1, 1));
  uint64_t hash = myr_world_hash(world);
  assert_int_equal(myr_snapshot_restore(snapshot), MYR_STALE);
  assert_contains(myr_world_error(world)->message, "added or destroyed");
  assert_int_equal(myr_world_hash(world), hash);
  assert_ok(myr_snapshot_take(snapshot));
  run_ticks(world, 5);
  assert_ok(myr_snapshot_restore(snapshot));
  assert_int_equal(myr_world_hash(world), hash);
  myr_snapshot_destroy(snapshot);
  myr_world_destroy(world);
}

static void check_array(myr_visitor *visitor, const myr_state_array *array) {
  for (uint32_t byte = 0; byte < array->stride; byte++) {
    uint32_t owners = 0;
    for (const myr_field *field = array->fields; field->name; field++)
      owners += byte - field->offset < myr_field_size(array, field);
    if (owners != 1)
      fail_msg("byte %u of %s is in %u fields", byte, array->name, owners);
  }
}

/* Otherwise a saved game would lack what a snapshot has. */
TEST(the_fields_of_every_array_cover_all_its_bytes) {
  myr_scene *scenes[] = {open_crowd(NULL), open_village(NULL)};
  for (size_t i = 0; i < COUNT_OF(scenes); i++) {
    myr_routing_of(myr_scene_world(scenes[i]))->turn.searcher = 1;
    myr_visit_world(myr_scene_world(scenes[i]), &(myr_visitor){check_array});
    myr_scene_destroy(scenes[i]);
  }
}

RUN_TESTS(T(any_stretch_of_a_random_game_repeats_after_a_restore),
          T(spawning_retiring_and_digging_repeat_with_warm_or_cold_caches_and_no_allocation),
          T(a_scene_follows_its_world_back_in_time),
          T(a_snapshot_is_refused_mid_tick_or_for_other_populations),
          T(the_fields_of_every_array_cover_all_its_bytes))
