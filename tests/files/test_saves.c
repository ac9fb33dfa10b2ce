/* Saved games. */
#include "damage.h"
#include "session.h"

#include "save/save.h"

static void assert_refused(myr_world *world, saved_game saved, myr_load_mode mode,
                           const char *cause) {
  uint64_t hash = myr_world_hash(world);
  assert_int_equal(myr_world_load(world, saved.bytes, saved.size, mode),
                   strstr(cause, "format") ? MYR_TOO_NEW : MYR_INVALID);
  assert_contains(myr_world_error(world)->message, cause);
  assert_int_equal(myr_world_hash(world), hash);
}

TEST(the_checksum_is_that_of_zlib) {
  char bytes[5000];
  assert_int_equal(myr_crc32("123456789", 9), 0xcbf43926);
  for (size_t i = 0; i < sizeof bytes; i++)
    bytes[i] = (char)(i * 7 % 251);
  assert_int_equal(myr_crc32(bytes, 4999), 0xb8b250b0);
}

/* One game is saved, and goes on in a world loaded from that; the other never is. */
TEST(a_random_game_goes_on_alike_from_any_save) {
  for (uint64_t seed = 1; seed <= SEEDS(6); seed++) {
    session straight, saved_often;
    begin_session(&straight, seed, MYR_SIMD_AUTO);
    begin_session(&saved_often, seed, MYR_SIMD_SCALAR);
    for (uint32_t tick = 1; tick <= 900; tick++) {
      session *s = &saved_often;
      play_tick(&straight);
      play_tick(s);
      if (tick % 250 == 0) {
        replace_population(&straight, tick % 3);
        replace_population(s, tick % 3);
      }
      if (tick % 7)
        continue;
      saved_game saved = save_game(s->world);
      play_tick(s);
      if (tick % 2) {
        assert_ok(myr_world_load(s->world, saved.bytes, saved.size, MYR_LOAD_SAVED_BRAINS));
      } else {
        myr_world_destroy(s->world);
        assert_int_equal(
            myr_world_create_from_save(&s->def, NULL, saved.bytes, saved.size, &s->world, NULL),
            MYR_INVALID);
        assert_ok(myr_world_create_from_save(&s->def, give_task, saved.bytes, saved.size, &s->world,
                                             NULL));
        s->game = myr_world_game_state(s->world);
      }
      saved_game again = save_game(s->world);
      assert_int_equal(myr_world_hash(s->world), myr_world_hash(straight.world));
      assert_true(again.size == saved.size && memcmp(again.bytes, saved.bytes, saved.size) == 0);
      free(saved.bytes);
      free(again.bytes);
    }
    end_session(&straight);
    end_session(&saved_often);
  }
}

TEST(a_cut_or_damaged_save_is_refused_with_its_cause) {
  myr_scene *scene = open_crowd(NULL);
  myr_world *world = myr_scene_world(scene);
  run_scene(scene, 10);
  saved_game saved = save_game(world);
  run_scene(scene, 10);
  assert_refused(world, (saved_game){saved.bytes, 0}, MYR_LOAD_EXACT, "empty");
  assert_refused(world, (saved_game){"{}", 2}, MYR_LOAD_EXACT, "not a Myriad save");
  for (size_t size = 1; size < saved.size; size += size / 2 + 1)
    assert_refused(world, (saved_game){saved.bytes, size}, MYR_LOAD_EXACT, "cut short");
  for (size_t at = sizeof(myr_save_header); at < saved.size; at += 4999) {
    saved.bytes[at] ^= 16;
    assert_refused(world, saved, MYR_LOAD_EXACT, "checksum");
    saved.bytes[at] ^= 16;
  }
  saved.bytes[offsetof(myr_save_header, version)] = 9;
  assert_refused(world, saved, MYR_LOAD_EXACT, "format 9");
  saved.bytes[5] = '\n';
  assert_refused(world, saved, MYR_LOAD_EXACT, "copied as text");
  free(saved.bytes);
  myr_scene_destroy(scene);
}

static const char *const first_brain =
    "{`parameters`: {`rest`: 5}, `facts`: {`mood`: 1, `boss`: `king`}, `root`: {`type`: `machine`, "
    "`states`: {"
    "`old`: {`do`: {`type`: `patrol`}}, `kept`: {`do`: {`type`: `wait`, `seconds`: `rest`}}}}}";
static const char *const patched_brain =
    "{`parameters`: {`new`: 1, `rest`: 6}, `facts`: {`boss`: `king`, `fear`: 3, `mood`: 0}, "
    "`root`: {`type`: `machine`, `states`: {"
    "`fresh`: {}, `more`: {}, `kept`: {`do`: {`type`: `wait`, `seconds`: `rest`}}}}}";

static myr_world *make_game(myr_population_def def, const char *brain, uint32_t side) {
  myr_world *world = make_world(world_def(), open_ground(side, 20, 1));
  add_marker(world, "king", at(1, 1));
  add_swarm(world, def, brain);
  return world;
}

TEST(a_save_of_another_world_is_refused_with_what_differs) {
  myr_population_def def = swarm_def(10), bigger = swarm_def(11), renamed = def, faster = def,
                     richer = def;
  renamed.name = "flock";
  faster.speed = (myr_trait){.low = 1.4F, .high = 3};
  richer.columns = &(myr_column_spec){"gold", MYR_COLUMN_INT32};
  richer.column_count = 1;
  const struct {
    myr_world *world;
    const char *cause;
    bool is_a_patch;
  } cases[] = {
      {make_game(bigger, first_brain, 20), "the capacity of 'swarm' is 10 in the save, and 11 here",
       true},
      {make_game(swarm_def(9), first_brain, 20),
       "the capacity of 'swarm' is 10 in the save, and 9 here", true},
      {make_game(renamed, first_brain, 20),
       "the population 'swarm' where this one has the population 'flock'", true},
      {make_game(def, first_brain, 21), "the width of the map is 20 in the save, and 21 here",
       true},
      {make_world(world_def(), NULL), "it has 'king', which this one lacks"},
      {make_game(faster, first_brain, 20), "the speed.high of 'swarm' differs", true},
      {make_game(richer, first_brain, 20), "has 0 columns in the save, and 1 here", true},
      {make_game(def, NULL, 20), "'swarm' was saved with a different brain", true},
      {make_game(def, patched_brain, 20), "'swarm' was saved with a different brain", true}};
  myr_world *world = make_game(def, first_brain, 20);
  run_ticks(world, 30);
  saved_game saved = save_game(world);
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    assert_refused(cases[i].world, saved, MYR_LOAD_EXACT, cases[i].cause);
    assert_int_equal(myr_world_load(cases[i].world, saved.bytes, saved.size, MYR_LOAD_UPDATED),
                     cases[i].is_a_patch ? MYR_OK : MYR_INVALID);
    run_ticks(cases[i].world, 30);
    myr_world_destroy(cases[i].world);
  }
  free(saved.bytes);
  myr_world_destroy(world);
}

TEST(a_patched_game_carries_its_members_over) {
  myr_population_def def = swarm_def(10);
  myr_world *world = make_game(def, first_brain, 20);
  myr_population_id swarm = myr_world_find_population(world, "swarm");
  run_ticks(world, 30);
  assert_ok(myr_member_force_state(world, member(world, swarm, 0), "kept"));
  run_ticks(world, 30);
  assert_ok(
      myr_member_set_fact(world, member(world, swarm, 0), "mood", 9)); /* these are still queued */
  assert_ok(myr_member_force_state(world, member(world, swarm, 1), "kept"));
  assert_ok(myr_member_force_state(world, member(world, swarm, 2), "old"));
  saved_game saved = save_game(world);

  def.columns = &(myr_column_spec){"gold", MYR_COLUMN_INT32, 0, &(int32_t){50}};
  def.column_count = 1;
  myr_world *patched = make_game(def, patched_brain, 20);
  swarm = myr_world_find_population(patched, "swarm");
  const float *mood = myr_population_column(patched, swarm, "mood", MYR_COLUMN_FLOAT);
  assert_ok(myr_world_load(patched, saved.bytes, saved.size, MYR_LOAD_UPDATED));
  run_ticks(patched, 30);
  assert_true(count_in_state(patched, swarm, "kept") == 2 &&
              count_in_state(patched, swarm, "fresh") == 8);
  assert_true(mood[0] == 9 && mood[1] == 1 &&
              inspect(patched, member(patched, swarm, 5)).walk != MYR_WALK_MOVING);
  assert_near(((float *)myr_population_column(patched, swarm, "fear", MYR_COLUMN_FLOAT))[9], 3, 0);
  assert_int_equal(((int32_t *)myr_population_column(patched, swarm, "gold", MYR_COLUMN_INT32))[9],
                   50);
  /* Subjects take the tag of the world that they are loaded into. */
  assert_true(myr_subject_equal(
      ((myr_subject *)myr_population_column(patched, swarm, "boss", MYR_COLUMN_SUBJECT))[9],
      member(patched, myr_world_find_population(patched, "king"), 0)));
  free(saved.bytes);
  myr_world_destroy(patched);
  myr_world_destroy(world);
}

TEST(a_patch_may_add_room_state_and_populations) {
  myr_world_def def = world_def();
  def.game_state_size = 4;
  myr_world *world = make_world(def, NULL);
  add_swarm(world, swarm_def(10), stand_idle);
  *(uint32_t *)myr_world_game_state(world) = 42;
  run_ticks(world, 30);
  saved_game saved = save_game(world);
  def.game_state_size = 8;
  def.budgets[MYR_WORK_RAYS] = 5;
  myr_world *patched = make_world(def, NULL);
  myr_population_def crows = swarm_def(3);
  crows.name = "crows";
  myr_population_id swarm = add_swarm(patched, swarm_def(15), stand_idle);
  myr_subject king = add_marker(patched, "king", at(3, 4));
  myr_population_id added =
      add_swarm(patched, crows, "{`root`: {`type`: `move_to`, `point`: `king`}}");
  memset(myr_world_game_state(patched), 1, 8);
  assert_ok(myr_world_load(patched, saved.bytes, saved.size, MYR_LOAD_UPDATED));
  assert_true(*(uint64_t *)myr_world_game_state(patched) == 42 && live(patched, swarm) == 10 &&
              myr_world_budget(patched, MYR_WORK_RAYS) == 5);
  assert_ok(myr_population_resize(patched, swarm, 15));
  run_ticks(patched, 30);
  assert_true(live(patched, swarm) == 15 && live(patched, added) == 3 &&
              inspect(patched, king).position.z == 4);
  assert_int_equal(myr_member_row(patched, member(patched, swarm, 12)),
                   inspect(patched, member(patched, swarm, 12)).row);
  assert_int_equal(myr_member_row(patched, (myr_subject){0}), MYR_NONE);
  assert_int_equal(inspect(patched, member(patched, added, 0)).walk, MYR_WALK_MOVING);
  free(saved.bytes);
  saved = save_game(patched);
  assert_ok(myr_world_load(patched, saved.bytes, saved.size, MYR_LOAD_EXACT));
  assert_refused(world, saved, MYR_LOAD_UPDATED, "game_state_size of the world is 8 in the save");
  free(saved.bytes);
  myr_world_destroy(patched);
  myr_world_destroy(world);
}

TEST(a_body_width_that_came_after_the_save_changes_no_route) {
  myr_terrain *terrain = open_ground(120, 120, 0.25F);
  for (int i = 0; i < 36; i++)
    add_wall(terrain, 3 + i % 6 * 4, 3 + (i - i % 6) / 1.5F, 5 + i % 6 * 4,
             5.5F + (i - i % 6) / 1.5F);
  myr_world *world = make_world(world_def(), terrain);
  myr_population_def def = swarm_def(40);
  def.radius = (myr_trait){.low = 0.2F, .high = 1.4F};
  add_swarm(world, def, "{`root`: {`type`: `patrol`}}");
  saved_game saved = save_game(world);
  run_ticks(world, 300);
  uint64_t hash = myr_world_hash(world);
  def.name = "visitors";
  def.radius = (myr_trait){.low = 0.35F, .high = 0.35F};
  assert_ok(myr_world_remove_population(world, add_swarm(world, def, NULL)));
  assert_ok(myr_world_load(world, saved.bytes, saved.size, MYR_LOAD_EXACT));
  run_ticks(world, 300);
  assert_int_equal(myr_world_hash(world), hash);
  free(saved.bytes);
  myr_world_destroy(world);
}

static void count_rays(void *context, myr_world *world, const myr_ray_request *rays,
                       uint32_t count) {
  ((uint32_t *)context)[0] += count;
}

static void count_routes(void *context, myr_world *world, const myr_route_request *routes,
                         uint32_t count) {
  ((uint32_t *)context)[1] += count;
}

TEST(a_host_that_has_loaded_can_be_asked_again) {
  uint32_t first[2] = {0}, again[2] = {0};
  myr_world_def def = world_def();
  def.request_rays = count_rays;
  def.request_routes = count_routes;
  def.context = first;
  myr_world *world = make_world(def, NULL), *loaded;
  myr_population_def swarm = swarm_def(5);
  swarm.sight = (myr_trait){.low = 200, .high = 200};
  add_marker(world, "king", at(0, 0));
  add_swarm(world, swarm, "{`root`: {`type`: `move_to`, `point`: `king`}}");
  run_ticks(world, 20);
  saved_game saved = save_game(world);
  def.context = again;
  assert_ok(myr_world_create_from_save(&def, NULL, saved.bytes, saved.size, &loaded, NULL));
  assert_ok(myr_world_repeat_requests(loaded));
  assert_true(first[0] >= 5 && again[0] == first[0] && again[1] == 5 &&
              myr_world_hash(loaded) == myr_world_hash(world));
  free(saved.bytes);
  myr_world_destroy(loaded);
  myr_world_destroy(world);
}

/* As a later release meets them: an entry that it does not know, and none for a field that it
 * added. */
TEST(entries_are_found_by_name) {
  myr_scene *scene = open_crowd(NULL);
  myr_world *world = myr_scene_world(scene);
  run_scene(scene, 15); /* before anybody has been shoved */
  uint64_t hash = myr_world_hash(world);
  saved_game saved = save_game(world);
  uint32_t renamed = 0;
  for (size_t at = 0; at + 8 < saved.size; at++)
    if (memcmp(saved.bytes + at, "shove_x", 8) == 0) {
      saved.bytes[at] = 'S';
      renamed++;
    }
  reseal(saved);
  run_scene(scene, 10);
  assert_ok(myr_world_load(world, saved.bytes, saved.size, MYR_LOAD_EXACT));
  assert_true(renamed == 4 && myr_world_hash(world) == hash);
  free(saved.bytes);
  myr_scene_destroy(scene);
}

static void *modest_allocate(void *context, size_t size, size_t alignment) {
  return size > 1 << 22 ? NULL : counting_allocator(context).allocate(context, size, alignment);
}

TEST(whatever_loads_also_steps) {
  const char *asked = getenv("MYRIAD_MUTATIONS");
  uint32_t loaded = 0, rounds = asked ? (uint32_t)atoi(asked) : 400;
  counter count = {0};
  myr_world_def def = world_def();
  def.allocator = counting_allocator(&count);
  def.allocator.allocate = modest_allocate;
  for (uint64_t seed = 1, random = 5; seed <= 6; seed++) {
    session s;
    begin_session(&s, seed, MYR_SIMD_AUTO);
    for (uint32_t round = 0; round < rounds; round++) {
      play_tick(&s);
      saved_game saved = save_game(s.world);
      myr_world *world;
      for (uint32_t changes = 1 + next_random(&random) % 3; changes; changes--)
        damage_save(saved, &random);
      if (myr_open_headless_world(&def, saved.bytes, saved.size, NULL, &world, NULL) == MYR_OK) {
        run_ticks(world, 20);
        loaded++;
      }
      myr_world_destroy(world);
      free(saved.bytes);
    }
    end_session(&s);
  }
  assert_between(loaded, rounds, rounds * 5);
  assert_int_equal(count.live_bytes, 0);
}

TEST(running_out_of_memory_while_loading_changes_nothing) {
  counter count = {0};
  myr_world_def def = world_def();
  def.allocator = counting_allocator(&count);
  myr_scene *scene = open_crowd(&def);
  myr_world *world = myr_scene_world(scene);
  run_scene(scene, 5);
  saved_game saved = save_game(world);
  run_scene(scene, 5);
  uint64_t hash = myr_world_hash(world);
  myr_status status = MYR_OUT_OF_MEMORY;
  for (size_t nth = 1; status != MYR_OK; nth++) {
    assert_true(status == MYR_OUT_OF_MEMORY && myr_world_hash(world) == hash);
    count.fail_at = count.calls + nth;
    status = myr_world_load(world, saved.bytes, saved.size, MYR_LOAD_EXACT);
  }
  assert_int_equal(myr_world_tick_count(world), 5);
  free(saved.bytes);
  myr_scene_destroy(scene);
  assert_int_equal(count.live_bytes, 0);
}

TEST(a_member_keeps_which_of_two_equal_transitions_it_took) {
  myr_world *world = make_world(world_def(), NULL);
  add_swarm(
      world, swarm_def(20),
      "{`root`: {`type`: `machine`, `states`: {`a`: {`transitions`: [{`when`: `state_time > 0`,"
      "`one_of`: [{`to`: `b`}, {`to`: `b`}]}]}, `b`: {}}}}");
  run_ticks(world, 60);
  uint64_t hash = myr_world_hash(world);
  saved_game saved = save_game(world);
  assert_ok(myr_world_load(world, saved.bytes, saved.size, MYR_LOAD_EXACT));
  assert_int_equal(myr_world_hash(world), hash);
  free(saved.bytes);
  myr_world_destroy(world);
}

RUN_TESTS(T(a_member_keeps_which_of_two_equal_transitions_it_took), T(the_checksum_is_that_of_zlib),
          T(a_random_game_goes_on_alike_from_any_save),
          T(a_cut_or_damaged_save_is_refused_with_its_cause),
          T(a_save_of_another_world_is_refused_with_what_differs),
          T(a_patched_game_carries_its_members_over), T(entries_are_found_by_name),
          T(a_patch_may_add_room_state_and_populations),
          T(a_body_width_that_came_after_the_save_changes_no_route),
          T(a_host_that_has_loaded_can_be_asked_again), T(whatever_loads_also_steps),
          T(running_out_of_memory_while_loading_changes_nothing))
