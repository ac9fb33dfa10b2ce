/* Scene and map files. */
#include "support.h"

#include <unistd.h>

static char folder[] = "/tmp/myriad-scenes-XXXXXX";

static void write_file(const char *name, const char *text) {
  FILE *file = fopen(name, "wb");
  assert_non_null(file);
  fputs(json(text), file);
  fclose(file);
}

static myr_status open_text(const char *text, myr_scene_def def, myr_scene **scene,
                            myr_error *error) {
  write_file("s.json", text);
  def.size = sizeof def;
  def.path = "s.json";
  return myr_scene_open(&def, scene, error);
}

static myr_scene *play(const char *text, myr_scene_def def, int ticks) {
  myr_scene *scene;
  myr_error error;
  if (open_text(text, def, &scene, &error) != MYR_OK)
    fail_msg("%s", error.message);
  while (ticks--)
    assert_ok(myr_scene_step(scene, NULL));
  return scene;
}

#define OPEN "{`map`: {`size`: [20, 20]}, "
#define ONE(keys) OPEN "`populations`: [{`name`: `p`, " keys "}]}"
#define HEADER "type octile\nheight 2\nwidth 3\nmap\n"

TEST(bad_scenes_are_told_where_and_why) {
  const char *const cases[][2] = {
      {"{}", "s.json:1:1: the document needs the key 'map'"},
      {"{`map`: {`size`: [0, 5]}}",
       "s.json:1:19: each entry of 'size' must be a whole number from 1"},
      {"{`map`: {`size`: [16000, 16000]}}", "s.json:1:9: the number of cells"},
      {"{`map`: {`file`: `none.map`}}", "s.json:1:18: none.map: cannot read this file"},
      {"{`map`: {`file`: `.`}}", "cannot read this file"},
      {ONE("`turn_rate`: 180"), "for degrees, write 'turn_rate_degrees'"},
      {ONE("`turn_rate`: 3, `turn_rate_degrees`: 180"), "not both"},
      {ONE("`acceleration`: -1"), "'acceleration'"},
      {OPEN "`budgets`: {`decision`: 1}}", "did you mean 'decisions'?"},
      {OPEN "`budgets`: {`rays`: -1}}", "'rays' must be a whole number"},
      {OPEN "`tick_rate`: 0}", "'tick_rate' must be from"},
      {ONE("`count`: 5, `capacity`: 4"), "more than the capacity of 4"},
      {OPEN "`populations`: [{`count`: 4e6}, {`count`: 4e6}, {`count`: 4e6}, {`count`: 4e6}, "
            "{`count`: 1}]}",
       "limit of 16000000 members"},
      {ONE("`count`: 1e10"), "from 0 to 4194304"},
      {ONE("`speed`: {`between`: [2, 1]}"), "lower number first"},
      {ONE("`radius`: 0"), "'radius' must be from 0.001"},
      {ONE("`count`: 1, `spawn`: [30, 30, 40, 40]"), "no open ground"},
      {ONE("`members`: [{`position`: [25, 3]}]"), "in a wall or off the map"},
      {ONE("`brain`: `bad.json`"), "bad.json:2:9: unknown node type 'idel'"},
      {ONE("`brain`: `go.json`, `parameters`: {`x`: 1}"), "has no parameter 'x'"},
      {ONE("`sees`: [`actor`]"), "did you mean 'actors'?"},
      {OPEN "`actors`: [{`name`: `a`, `position`: [1, 1]}, {`name`: `a`, `position`: [1, 1]}]}",
       "already taken"},
      {OPEN "`events`: [{`at`: 1, `type`: `move`, `actor`: `x`, `position`: [1, 1]}]}",
       "there is no actor 'x'"},
      {OPEN "`events`: [{`at`: 1, `type`: `terrain`, `area`: [0, 0, 1, 1], `material`: `wal`}]}",
       "did you mean 'wall'?"},
      {OPEN "`materials`: {`ice`: {`cost`: -1}}}", "'cost' must be from 1 to 100"},
      {OPEN "`materials`: {`ice`: {`breaks_into`: `grund`}}}", "did you mean 'ground'?"},
      {OPEN "`materials`: {`a`: {`letter`: `x`}, `b`: {`letter`: `x`}}}", "'a' has this letter"},
      {OPEN "`materials`: {`wall`: {`solid`: false}}}", "'wall' always solid"},
      {ONE("`priority`: 1.5"), "'priority' must be a whole number"},
      {ONE("`layers`: [32]"), "from 0 to 31"},
  };
  write_file("bad.json", "{`root`: {\n`type`: `idel`}}");
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    myr_scene *scene;
    myr_error error;
    assert_int_equal(open_text(cases[i][0], (myr_scene_def){0}, &scene, &error), MYR_INVALID);
    assert_contains(error.message, cases[i][1]);
    assert_true(error.line && error.column && !scene);
  }
}

TEST(maps_load_as_saved_and_bad_ones_are_told_where) {
  const char *const good[] = {
      HEADER ".@G\nTS.\n",
      "\xef\xbb\xbfType octile\r\nwidth\t3 \r\nHeight 2\r\nmap\r\n.OG \r\nWS.\r\n\r\n",
      HEADER ".@.\r@.."};
  const char *const bad[][2] = {
      {HEADER "...\n..\n", "m.map:6:3: this row has 2 cells"},
      {HEADER "...\n.x.\n", "m.map:6:2: this is not a cell"},
      {HEADER "...\n", "ends after 1 rows"},
      {HEADER "...\n...\n...", "m.map:7:1: the map has more rows"},
      {"type octile\nheight 8000\nwidth 8000\nmap\n.", "this row has 1 cells"},
      {"type octile\nheight -1\n", "m.map:2:8: the height must be"},
      {"hello", "m.map:1:1: expected the lines"}};
  myr_terrain *terrain;
  myr_error error;
  for (size_t i = 0; i < COUNT_OF(good); i++) {
    write_file("m.map", good[i]);
    assert_ok(myr_terrain_load_file("m.map", NULL, &terrain, NULL));
    for (int cell = 0; cell < 6; cell++)
      assert_int_equal(myr_terrain_cell(terrain, cell % 3, cell / 3), cell == 1 || cell == 3);
    myr_terrain_destroy(terrain);
  }
  for (size_t i = 0; i < COUNT_OF(bad); i++) {
    write_file("m.map", bad[i][0]);
    assert_int_equal(myr_terrain_load_file("m.map", NULL, &terrain, &error), MYR_INVALID);
    assert_contains(error.message, bad[i][1]);
  }
}

TEST(cell_size_origin_and_listed_members_are_honoured) {
  write_file("m.map", HEADER ".@.\n...\n");
  myr_scene *scene = play("{`map`: {`file`: `.\\\\m.map`, `cell_size`: 4, `origin`: [-100, 50]}, "
                          "`populations`: [{`name`: `p`,"
                          "`brain`: `go.json`, `goal`: [-98, 56], `members`: [{`position`: [-98, "
                          "52], `goal`: [-90, 52]},"
                          "{`position`: [-90, 2, 57]}]}]}",
                          (myr_scene_def){0}, 900);
  myr_world *world = myr_scene_world(scene);
  myr_population_id p = myr_world_find_population(world, "p");
  assert_int_equal(myr_terrain_at(myr_world_terrain(world), at(-95, 53.9F)), MYR_WALL);
  assert_between(ground_distance(inspect(world, member(world, p, 0)).position, at(-90, 52)), 0,
                 0.2);
  assert_between(ground_distance(inspect(world, member(world, p, 1)).position, at(-98, 56)), 0,
                 0.2);
  assert_near(inspect(world, member(world, p, 1)).position.y, 2, 0);
  myr_scene_destroy(scene);
}

TEST(a_sentry_faces_one_way_and_watches_for_one_actor) {
  myr_scene *scene = play(
      OPEN
      "`actors`: [{`name`: `dog`, `position`: [10, 11]}, {`name`: `thief`, `position`: [10, 15]}],"
      "`populations`: [{`name`: `sentries`, `brain`: `go.json`, `sees`: [`thief`], "
      "`field_of_view_degrees`: 90, `members`: ["
      "{`position`: [10, 9], `facing_degrees`: 90}, {`position`: [11, 9], `facing_degrees`: -90}]},"
      "{`name`: `others`, `brain`: `go.json`, `memory`: 4, `members`: [{`position`: [12, 12]}]}]}",
      (myr_scene_def){0}, 30);
  myr_world *world = myr_scene_world(scene);
  myr_population_id sentries = myr_world_find_population(world, "sentries");
  myr_memory seen[4];
  assert_int_equal(myr_member_memory(world, member(world, sentries, 1), seen, 4), 0);
  assert_int_equal(myr_member_memory(world, member(world, sentries, 0), seen, 4), 1);
  assert_near(seen[0].position.z, 15, 0);
  assert_int_equal(myr_member_memory(world,
                                     member(world, myr_world_find_population(world, "others"), 0),
                                     seen, 4),
                   2);
  myr_scene_destroy(scene);
}

static const char *const eventful = OPEN "`tick_rate`: 10, `actors`: [{`name`: `a`, `position`: "
                                         "[1, 1]}], `populations`: [{`name`: `p`, `count`: 2,"
                                         "`brain`: `go.json`, `hearing`: 99}], `events`: [{`at`: "
                                         "0.3, `type`: `resize`, `population`: `p`, `count`: 6},"
                                         "{`at`: 0, `every`: 1, `type`: `noise`, `position`: "
                                         "`anywhere`}, {`at`: 0.2, `type`: `move`, `actor`: `a`,"
                                         "`position`: [9, 9]}, {`at`: 0.1, `type`: `terrain`, "
                                         "`area`: [0, 0, 20, 5], `material`: `wall`}]}";

TEST(events_happen_on_time) {
  myr_scene *scene = play(eventful, (myr_scene_def){0}, 0);
  myr_world *world = myr_scene_world(scene);
  myr_population_id p = myr_world_find_population(world, "p"),
                    a = myr_world_find_population(world, "a");
  for (int tick = 1; tick <= 28; tick++) {
    assert_ok(myr_scene_step(scene, NULL));
    assert_int_equal(myr_terrain_cell(myr_world_terrain(world), 3, 4), tick > 1);
    assert_near(inspect(world, member(world, a, 0)).position.x, tick > 2 ? 9 : 1, 0);
    assert_int_equal(live(world, p), tick > 3 ? 6 : 2);
  }
  assert_int_equal(myr_world_stats(world)->noises_heard, 2 + 6 + 6);
  myr_scene_destroy(scene);
}

TEST(a_count_and_a_map_override_the_file) {
  write_file("m.map", HEADER "@@@\n@@.\n");
  myr_scene *scene =
      play(eventful, (myr_scene_def){.has_count = true, .count = 9, .map_path = "m.map"}, 1);
  myr_world *world = myr_scene_world(scene);
  assert_near(inspect(world, member(world, myr_world_find_population(world, "a"), 0)).position.x,
              2.5, 0);
  for (int tick = 0; tick < 10; tick++)
    assert_ok(myr_scene_step(scene, NULL));
  assert_int_equal(live(world, myr_world_find_population(world, "p")), 9);
  myr_scene_destroy(scene);
}

TEST(the_crowd_sample_holds_its_budgets_and_shows_every_state) {
  myr_scene *scene;
  assert_ok(myr_scene_open(
      &(myr_scene_def){sizeof(myr_scene_def), SAMPLES "/crowd/crowd.scene.json"}, &scene, NULL));
  myr_world *world = myr_scene_world(scene);
  myr_population_id crowd = myr_world_find_population(world, "crowd");
  const myr_members *m = myr_population_members(world, crowd);
  for (int tick = 1; tick <= 1200; tick++) {
    assert_ok(myr_scene_step(scene, NULL));
    assert_true(tick != 60 || m->count == 100);
    for (uint32_t row = 0; row < m->count; row++)
      assert_true(myr_terrain_is_clear(myr_world_terrain(world), at(m->x[row], m->z[row]),
                                       at(m->x[row], m->z[row]), 0.28F));
  }
  const char *const states[] = {"patrol", "investigate", "search", "flee"};
  for (size_t i = 0; i < COUNT_OF(states); i++)
    assert_between(count_in_state(world, crowd, states[i]), 5, 990);
  for (myr_work work = 0; work <= MYR_WORK_LIFECYCLE; work++)
    assert_between(myr_world_stats(world)->peak_work[work], 1, myr_world_budget(world, work));
  assert_int_equal(m->count, 1000);
  myr_scene_destroy(scene);
}

TEST(materials_come_from_letters_and_events_and_break) {
  write_file("m.map", HEADER ".#~\n.@#\n");
  myr_scene *scene = play(
      "{`map`: {`file`: `m.map`}, `materials`: {`bog`: {`letter`: `~`, `speed`: 0.25},"
      "`fence`: {`letter`: `#`, `solid`: true, `hit_points`: 8, `breaks_into`: `bog`}}, `events`: ["
      "{`at`: 0, `type`: `terrain`, `area`: [0, 1, 1, 2], `material`: `fence`},"
      "{`at`: 0, `every`: 1, `type`: `damage`, `area`: [1, 0, 2, 2], `amount`: 3}]}",
      (myr_scene_def){0}, 100);
  const myr_terrain *terrain = myr_world_terrain(myr_scene_world(scene));
  myr_material bog = myr_terrain_find_material(terrain, "bog");
  assert_true(myr_terrain_cell(terrain, 2, 0) == bog &&
              myr_terrain_material(terrain, bog)->cost == 4);
  assert_near(myr_terrain_hit_points(terrain, 1, 0), 2, 0.001);
  assert_near(myr_terrain_hit_points(terrain, 0, 1), 8, 0.001);
  run_scene(scene, 30);
  assert_true(myr_terrain_cell(terrain, 1, 0) == bog &&
              myr_terrain_cell(terrain, 1, 1) == MYR_WALL);
  myr_scene_destroy(scene);
}

TEST(the_horde_sample_marches_and_digs) {
  myr_scene *scene;
  assert_ok(
      myr_scene_open(&(myr_scene_def){sizeof(myr_scene_def), SAMPLES "/horde/horde.scene.json",
                                      .has_count = true, .count = 4000},
                     &scene, NULL));
  myr_world *world = myr_scene_world(scene);
  uint32_t dug = 0;
  for (int tick = 0; tick < 1200; tick++) {
    myr_event event;
    assert_ok(myr_scene_step(scene, NULL));
    for (uint32_t i = 0; myr_world_event(world, i, &event, sizeof event); i++)
      dug += event.type == MYR_EVENT_CELL_BROKEN && event.subject.generation;
  }
  assert_between(count_in_state(world, myr_world_find_population(world, "horde"), "march"), 3600,
                 3999);
  assert_true(dug > 0 && !myr_world_stats(world)->allocations_while_stepping);
  myr_scene_destroy(scene);
}

TEST(a_repeating_event_keeps_its_rate_at_any_period) {
  const uint32_t milliseconds[] = {1, 10, 17, 25, 100, 330};
  for (size_t i = 0; i < COUNT_OF(milliseconds); i++) {
    char text[400];
    snprintf(text, sizeof text,
             OPEN "`materials`: {`ground`: {`hit_points`: 65535, `breaks_into`: `wall`}}, "
                  "`events`: [{`at`: 0.5, `every`: 0.%03u, `type`: `damage`, "
                  "`area`: [0, 0, 1, 1], `amount`: 1}]}",
             milliseconds[i]);
    myr_scene *scene = play(text, (myr_scene_def){0}, 31);
    myr_world *world = myr_scene_world(scene);
    myr_snapshot *snapshot;
    assert_ok(myr_snapshot_create(world, &snapshot));
    for (uint32_t round = 0; round < 2; round++) {
      for (uint32_t tick = 1; tick < 200; tick++) {
        uint32_t blows = 1 + tick * 1000 / (60 * milliseconds[i]);
        run_scene(scene, 1);
        assert_near(myr_terrain_hit_points(myr_world_terrain(world), 0, 0), 65535 - blows, 0.5);
      }
      assert_ok(myr_snapshot_restore(snapshot));
    }
    myr_snapshot_destroy(snapshot);
    myr_scene_destroy(scene);
  }
}

static myr_scene *play_blows(uint32_t rate, uint32_t ticks) {
  char text[400];
  snprintf(
      text, sizeof text,
      OPEN
      "`tick_rate`: %u, `materials`: {`ground`: {`hit_points`: 65535, `breaks_into`: `wall`}}, "
      "`events`: [{`at`: 0.51, `type`: `damage`, `area`: [0, 0, 1, 1], `amount`: 1000}, "
      "{`at`: 0, `every`: 0.07, `type`: `damage`, `area`: [0, 0, 1, 1], `amount`: 1}]}",
      rate);
  return play(text, (myr_scene_def){0}, ticks);
}

TEST(events_are_neither_lost_nor_repeated_by_a_load_at_another_tick_rate) {
  const uint32_t rates[] = {10, 24, 60, 144};
  for (uint32_t i = 0; i < 4 * 4 * 5; i++) {
    uint32_t before = rates[i % 4], after = rates[i / 4 % 4];
    myr_scene *saved = play_blows(before, before / 2 - 1 + i / 16), *scene = play_blows(after, 0);
    myr_world *world = myr_scene_world(scene);
    assert_ok(myr_world_save_file(myr_scene_world(saved), "rate.save", NULL));
    assert_ok(myr_world_load_file(world, "rate.save", MYR_LOAD_EXACT, NULL));
    run_scene(scene, after);
    double blows = 1 + (myr_world_seconds(world) - 1.0 / after) / 0.07;
    assert_near(myr_terrain_hit_points(myr_world_terrain(world), 0, 0), 64535 - floor(blows + 1e-6),
                1.1);
    assert_int_equal(remove("rate.save"), 0);
    myr_scene_destroy(saved);
    myr_scene_destroy(scene);
  }
}

static int enter_folder(void **state) {
  if (!mkdtemp(folder) || chdir(folder) != 0)
    return -1;
  write_file("go.json", go_to_goal);
  return 0;
}

static int remove_folder(void **state) {
  const char *const files[] = {"s.json", "go.json", "bad.json", "m.map"};
  for (size_t i = 0; i < COUNT_OF(files); i++)
    remove(files[i]);
  return rmdir(folder);
}

TEST(limits_on_motion_are_read_in_either_unit) {
#define WALKER(turn)                                                                               \
  ONE("`brain`: `go.json`, `acceleration`: 0.5, " turn ", `members`: ["                            \
      "{`position`: [2, 2], `goal`: [18, 2], `facing_degrees`: 0}, "                               \
      "{`position`: [2, 9], `goal`: [18, 9], `facing_degrees`: 150}]")
  const char *const scenes[] = {WALKER("`turn_rate`: 1"), WALKER("`turn_rate_degrees`: 57.3")};
  write_file("go.json", go_to_goal);
  for (size_t i = 0; i < COUNT_OF(scenes); i++) {
    myr_scene *scene = play(scenes[i], (myr_scene_def){0}, 30);
    myr_world *world = myr_scene_world(scene);
    const myr_members *m = myr_population_members(world, myr_world_find_population(world, "p"));
    float speed = m->vx[0], heading = m->heading[1];
    run_scene(scene, 60);
    assert_near(m->vx[0] - speed, 0.5, 0.001);
    assert_near(heading - m->heading[1], 1, 0.001);
    myr_scene_destroy(scene);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      T(bad_scenes_are_told_where_and_why),
      T(limits_on_motion_are_read_in_either_unit),
      T(maps_load_as_saved_and_bad_ones_are_told_where),
      T(cell_size_origin_and_listed_members_are_honoured),
      T(a_sentry_faces_one_way_and_watches_for_one_actor),
      T(events_happen_on_time),
      T(a_repeating_event_keeps_its_rate_at_any_period),
      T(events_are_neither_lost_nor_repeated_by_a_load_at_another_tick_rate),
      T(materials_come_from_letters_and_events_and_break),
      T(the_horde_sample_marches_and_digs),
      T(a_count_and_a_map_override_the_file),
      T(the_crowd_sample_holds_its_budgets_and_shows_every_state)};
  return cmocka_run_group_tests(tests, enter_folder, remove_folder) != 0;
}
