/* A scene's groups, and its orders to them. */
#include "support.h"

#include <unistd.h>

static char folder[] = "/tmp/myriad-group-scenes-XXXXXX";

static void put_file(const char *name, const char *text) {
  FILE *file = fopen(name, "wb");
  assert_non_null(file);
  fputs(json(text), file);
  fclose(file);
}

static myr_status open_with(const char *groups, const char *events, myr_scene **scene,
                            myr_error *error) {
  char text[1000];
  snprintf(text, sizeof text,
           "{`map`: {`size`: [60, 60]}, `tick_rate`: 30, `populations`: [{`name`: `guards`, "
           "`brain`: `b.json`, `count`: 15, `speed`: 4, `spawn`: [5, 5, 15, 15]}], "
           "`actors`: [{`name`: `wagon`, `brain`: `b.json`, `position`: [3, 3], `radius`: 0.9, "
           "`speed`: 2}], `groups`: [%s], "
           "`events`: [%s]}",
           groups, events);
  put_file("b.json", "{`root`: {`type`: `keep_formation`}}");
  put_file("s.json", text);
  return myr_scene_open(&(myr_scene_def){.size = sizeof(myr_scene_def), .path = "s.json"}, scene,
                        error);
}

#define VAN "{`name`: `van`, `population`: `guards`, `count`: 12, `width`: 3, `spacing`: 2}"
#define REAR "{`name`: `rear`, `population`: `guards`, `formation`: [[0, 0], [-3, -1], [4, -1]]}"
#define ORDER(keys) "{`at`: 1, `type`: `order`, " keys "}"

/* Returns how many archers were told, times ten, plus how many orcs. */
static uint32_t count_told(const char *keys, const char *sight) {
  char text[1500];
  put_file("hear.json", "{`root`: {`type`: `machine`, `states`: {`calm`: {`transitions`: [{`when`: "
                        "`told(help)`, `to`: `told`}]}, `told`: {}}}}");
  snprintf(text, sizeof text, "{`root`: {`type`: `tell`, `message`: `help`%s}}", keys);
  put_file("tell.json", text);
  snprintf(
      text, sizeof text,
      "{`map`: {`size`: [30, 30]}, `populations`: ["
      "{`name`: `knights`, `count`: 1, `brain`: `tell.json`%s},"
      "{`name`: `archers`, `count`: 3, `brain`: `hear.json`},"
      "{`name`: `orcs`, `count`: 4, `brain`: `hear.json`, `sees`: [`knights`, `archers`]}],"
      "`groups`: [{`name`: `left`, `population`: `archers`, `count`: 1}, {`name`: `right-wing`, "
      "`population`: `archers`}]}",
      sight);
  put_file("s.json", text);
  myr_scene *scene;
  assert_ok(myr_scene_open(&(myr_scene_def){.size = sizeof(myr_scene_def), .path = "s.json"},
                           &scene, NULL));
  run_scene(scene, 60);
  myr_world *world = myr_scene_world(scene);
  uint32_t told = count_in_state(world, myr_world_find_population(world, "archers"), "told") * 10 +
                  count_in_state(world, myr_world_find_population(world, "orcs"), "told");
  myr_scene_destroy(scene);
  remove("hear.json");
  remove("tell.json");
  return told;
}

TEST(a_scenes_allies_and_named_groups_are_told) {
  assert_int_equal(count_told("", ""), 30);
  assert_int_equal(count_told("", ", `sees`: [`orcs`]"), 30);
  assert_int_equal(count_told("", ", `sees`: [`archers`]"), 0);
  assert_int_equal(count_told(", `group`: `left`", ""), 10);
  assert_int_equal(count_told(", `group`: `right-wing`", ""), 20);
  assert_int_equal(count_told(", `group`: `centre`", ""), 0);
}

static void assert_spans(myr_world *world, uint32_t group, uint32_t count, myr_area wanted) {
  myr_subject members[15];
  myr_area area = {99, 99, 0, 0};
  assert_int_equal(myr_group_members(world, group, members, COUNT_OF(members)), count);
  for (uint32_t i = 0; i < count; i++) {
    myr_vec3 p = inspect(world, members[i]).position;
    area = (myr_area){fminf(area.x0, p.x), fminf(area.z0, p.z), fmaxf(area.x1, p.x),
                      fmaxf(area.z1, p.z)};
  }
  assert_between(ground_distance(at(area.x0, area.z0), at(wanted.x0, wanted.z0)), 0, 0.1);
  assert_between(ground_distance(at(area.x1, area.z1), at(wanted.x1, wanted.z1)), 0, 0.1);
}

TEST(groups_share_a_population_and_take_orders) {
  myr_scene *scene;
  assert_ok(open_with(VAN "," REAR,
                      ORDER("`group`: `van`, `position`: [40, 20], `facing_degrees`: 90, "
                            "`formation`: `line`") "," ORDER("`group`: `rear`, `position`: [20, "
                                                             "40], `facing_degrees`: 0"),
                      &scene, NULL));
  myr_world *world = myr_scene_world(scene);
  run_scene(scene, 30 * 30);
  assert_spans(world, 0, 12, (myr_area){29, 20, 51, 20});
  assert_spans(world, 1, 3, (myr_area){19, 37, 20, 44});
  assert_ok(
      myr_member_respawn(world, member(world, myr_world_find_population(world, "guards"), 0)));
  run_scene(scene, 30 * 20);
  assert_spans(world, 0, 12, (myr_area){29, 20, 51, 20});
  myr_scene_destroy(scene);
}

TEST(a_patched_scene_adds_a_group_to_a_save) {
  myr_scene *old, *patched;
  assert_ok(open_with(VAN, "", &old, NULL));
  run_scene(old, 10);
  saved_game saved = save_game(myr_scene_world(old));
  assert_ok(open_with(VAN "," REAR,
                      ORDER("`group`: `rear`, `position`: [20, 40], `facing_degrees`: 0"), &patched,
                      NULL));
  assert_ok(myr_world_load(myr_scene_world(patched), saved.bytes, saved.size, MYR_LOAD_UPDATED));
  run_scene(patched, 30 * 20);
  assert_spans(myr_scene_world(patched), 1, 3, (myr_area){19, 37, 20, 44});
  free(saved.bytes);
  myr_scene_destroy(old);
  myr_scene_destroy(patched);
}

TEST(a_group_takes_an_actor_and_a_population_and_is_halted) {
  myr_scene *scene;
  myr_group_info info;
  assert_ok(open_with("{`name`: `escort`, `population`: [`guards`, `wagon`], `count`: 9}",
                      ORDER("`group`: `escort`, `position`: [55, 10]") ", {`at`: 15, `type`: "
                                                                       "`halt`, `group`: `escort`}",
                      &scene, NULL));
  myr_world *world = myr_scene_world(scene);
  run_scene(scene, 30 * 50);
  assert_true(myr_group_get(world, 0, &info, sizeof info));
  assert_int_equal(info.slot_count, 9);
  assert_int_equal(info.status, MYR_GROUP_STANDING);
  assert_between(info.position.x, 15, 38);
  myr_subject wagon = member(world, myr_world_find_population(world, "wagon"), 0);
  assert_between(ground_distance(inspect(world, wagon).position, info.position), 0, 1);
  myr_scene_destroy(scene);
}

TEST(mistakes_are_named) {
  static const char *const cases[][3] = {
      {VAN "," VAN, "", "already a group called 'van'"},
      {"{`name`: `a`, `population`: `gards`}", "", "did you mean 'guards'"},
      {"{`name`: `a`, `population`: `guards`, `formation`: `wege`}", "", "wedge"},
      {"{`name`: `a`, `population`: `guards`, `formation`: []}", "", "from 1 to 256 offsets"},
      {"{`name`: `a`, `population`: `guards`, `formation`: [[1]]}", "", "[right, ahead]"},
      {"{`name`: `a`, `population`: `guards`, `spacing`: 0}", "", "spacing"},
      {"{`name`: `a`, `population`: [`guards`, `wagn`]}", "", "did you mean 'wagon'"},
      {"{`name`: `a`, `population`: []}", "", "at least one"},
      {VAN, "{`at`: 1, `type`: `halt`, `group`: `vann`}", "did you mean 'van'"},
      {"3", "", "object"},
      {VAN, ORDER("`group`: `vann`, `position`: [1, 1]"), "did you mean 'van'"},
      {VAN, ORDER("`group`: `van`"), "position"}};
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    myr_scene *scene;
    myr_error error;
    assert_int_equal(open_with(cases[i][0], cases[i][1], &scene, &error), MYR_INVALID);
    assert_contains(error.message, cases[i][2]);
    assert_true(error.line && !scene);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      T(a_scenes_allies_and_named_groups_are_told), T(groups_share_a_population_and_take_orders),
      T(a_patched_scene_adds_a_group_to_a_save),
      T(a_group_takes_an_actor_and_a_population_and_is_halted), T(mistakes_are_named)};
  if (!mkdtemp(folder) || chdir(folder) != 0)
    return 1;
  int failed = cmocka_run_group_tests(tests, NULL, NULL);
  return remove("s.json") || remove("b.json") || rmdir(folder) || failed;
}
