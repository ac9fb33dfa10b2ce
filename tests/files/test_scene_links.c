/* A scene's links, doors, keys and blocking obstacles and costs, and the events that change them.
 */
#include "support.h"

#include "myriad/flight.h"

#include <unistd.h>

static char folder[] = "/tmp/myriad-scene-links-XXXXXX";

static void write_file(const char *name, const char *text) {
  FILE *file = fopen(name, "wb");
  assert_non_null(file);
  fputs(json(text), file);
  fclose(file);
}

static myr_status try_scene(const char *map_path, myr_scene **scene, myr_error *error) {
  myr_scene_def def = {.size = sizeof def, .path = "s.json", .map_path = map_path};
  return myr_scene_open(&def, scene, error);
}

static myr_scene *open_text(const char *text) {
  myr_scene *scene;
  myr_error error;
  write_file("s.json", text);
  if (try_scene(NULL, &scene, &error) != MYR_OK)
    fail_msg("%s", error.message);
  return scene;
}

static void assert_refused(const char *cause) {
  myr_scene *scene;
  myr_error error;
  assert_int_equal(try_scene(NULL, &scene, &error), MYR_INVALID);
  assert_contains(error.message, cause);
  assert_true(error.line && error.column && !scene);
}

static myr_member_info first_of(myr_scene *scene, const char *population) {
  myr_world *world = myr_scene_world(scene);
  return inspect(world, member(world, myr_world_find_population(world, population), 0));
}

static bool has_arrived(myr_scene *scene, const char *population) {
  myr_member_info info = first_of(scene, population);
  return ground_distance(info.position, info.goal) < 1;
}

#define OPEN "{`map`: {`size`: [20, 20]}, "
/* A wall at x = 5 cuts it in two, but for a gap at z = 1. */
#define HALVES "{`map`: {`file`: `halves.map`}, "
#define CROSSER(name, keys)                                                                        \
  "{`name`: `" name "`, `brain`: `go.json`, `speed`: 4, `avoidance`: `none`, " keys                \
  "`members`: [{`position`: [1.5, 1.5], `goal`: [9.5, 1.5]}]}"
#define GATE(keys) "`doors`: [{`name`: `gate`, " keys "`area`: [5, 1, 6, 2]}], "
#define LINK(keys) "`links`: [{" keys "`from`: [3.5, 0.5], `to`: [7.5, 0.5]}], "
#define EVENT(keys) "`events`: [{`at`: 1, " keys "}]}"
#define NO_EVENTS "`events`: []}"

TEST(every_key_reaches_the_terrain) {
  myr_scene *scene = open_text(
      OPEN "`links`: [{`from`: [1, 2], `to`: [3, 4]},"
           "{`from`: [1, 2], `to`: [3, 4], `two_way`: false, `kind`: `lift`, `teleports`: true,"
           " `seconds`: 2.5, `capacity`: 3, `key`: `brass`},"
           "{`from`: [1, 2], `to`: [3, 4], `kind`: `teleport`, `key`: `iron`},"
           "{`from`: [1, 2], `to`: [3, 4], `kind`: `teleport`, `teleports`: false}],"
           "`doors`: [{`name`: `a`, `area`: [5, 6, 7, 8], `key`: `iron`},"
           "{`name`: `b`, `area`: [9, -1, 9, 10, 2, 11], `open`: true, `key`: `gold`}],"
           "`actors`: [{`name`: `king`, `position`: [1, 1], `keys`: [`gold`, `brass`]}]}");
  const myr_terrain *terrain = myr_world_terrain(myr_scene_world(scene));
  const myr_link_def *plain = myr_terrain_link(terrain, 0), *lift = myr_terrain_link(terrain, 1);
  uint32_t brass = myr_scene_key(scene, "brass"), iron = myr_scene_key(scene, "iron"),
           gold = myr_scene_key(scene, "gold");
  assert_true(brass == 1 && iron == 2 && gold == 4);
  assert_true(!myr_scene_key(scene, "tin") && !myr_scene_key(scene, NULL));
  assert_true(plain->from.x == 1 && plain->from.z == 2 && plain->to.x == 3 && plain->to.z == 4);
  assert_true(plain->two_way && !plain->teleports && !plain->keys);
  assert_true(plain->seconds == MYR_AT_OWN_SPEED && plain->capacity == MYR_UNLIMITED);
  assert_string_equal(plain->kind, "link");
  assert_true(!lift->two_way && lift->teleports && lift->keys == brass);
  assert_true(lift->seconds == 2.5F && lift->capacity == 3);
  assert_string_equal(lift->kind, "lift");
  assert_true(myr_terrain_link(terrain, 2)->teleports && !myr_terrain_link(terrain, 3)->teleports);
  assert_true(myr_terrain_door(terrain, 0)->keys == iron && !myr_terrain_is_door_open(terrain, 0));
  assert_true(myr_terrain_door(terrain, 1)->high.y == 2 && myr_terrain_is_door_open(terrain, 1));
  assert_true(is_solid_at(terrain, at(6, 7)) && !is_solid_at(terrain, at(9.5F, 10)));
  run_scene(scene, 1);
  assert_int_equal(first_of(scene, "king").keys, gold | brass);
  myr_scene_destroy(scene);
}

#define WITH_AND_WITHOUT                                                                           \
  "`populations`: [" CROSSER("with", "`keys`: [`k`], ") "," CROSSER("without", "") "]}"

TEST(only_those_with_its_key_pass_a_door_or_a_link) {
  const char *const scenes[] = {HALVES GATE("`key`: `k`, ") WITH_AND_WITHOUT,
                                HALVES GATE("") LINK("`key`: `k`, ") WITH_AND_WITHOUT};
  for (size_t i = 0; i < COUNT_OF(scenes); i++) {
    myr_scene *scene = open_text(scenes[i]);
    run_scene(scene, 300);
    assert_true(has_arrived(scene, "with"));
    assert_true(first_of(scene, "without").position.x < 5);
    myr_scene_destroy(scene);
  }
}

TEST(events_open_and_shut_doors_and_links) {
  myr_scene *scene =
      open_text(HALVES GATE("")
                    LINK("") "`events`: [{`at`: 0, `type`: `link`, `link`: 0, `open`: false},"
                             "{`at`: 1, `every`: 2, `type`: `door`, `door`: `gate`, `open`: true},"
                             "{`at`: 2, `every`: 2, `type`: `door`, `door`: `gate`, `open`: false},"
                             "{`at`: 3, `type`: `link`, `link`: 0, `open`: true}]}");
  const myr_terrain *terrain = myr_world_terrain(myr_scene_world(scene));
  for (uint32_t tick = 0; tick < 300; tick++) {
    run_scene(scene, 1);
    assert_int_equal(myr_terrain_is_door_open(terrain, 0), tick / 60 % 2);
    assert_int_equal(is_solid_at(terrain, at(5.5F, 1.5F)), !(tick / 60 % 2));
    assert_int_equal(myr_terrain_is_link_open(terrain, 0), tick >= 180);
  }
  myr_scene_destroy(scene);
}

TEST(a_member_goes_through_once_the_door_has_opened) {
  myr_scene *scene = open_text(HALVES GATE("") "`populations`: [" CROSSER(
      "p", "") "], "
               "`events`: [{`at`: 3, `type`: `door`, `door`: `gate`, `open`: true}]}");
  run_scene(scene, 180);
  assert_true(first_of(scene, "p").position.x < 5);
  run_scene(scene, 300);
  assert_true(has_arrived(scene, "p"));
  myr_scene_destroy(scene);
}

#define BOULDER "{`type`: `sphere`, `position`: [5.5, 0.5, 1.5], `radius`: 0.5}"
#define BLOCKED "`obstacles`: [" BOULDER "], `populations`: [" CROSSER("p", "") "]}"

TEST(obstacles_block_walkers_on_a_flat_map_only_if_it_says_so) {
  const char *const scenes[] = {HALVES BLOCKED, HALVES "`obstacles_block_walkers`: false, " BLOCKED,
                                HALVES "`obstacles_block_walkers`: true, " BLOCKED};
  for (size_t i = 0; i < COUNT_OF(scenes); i++) {
    myr_scene *scene = open_text(scenes[i]);
    run_scene(scene, 300);
    assert_int_equal(has_arrived(scene, "p"), i < 2);
    myr_scene_destroy(scene);
  }
}

TEST(events_place_move_and_remove_obstacles) {
  myr_scene *scene =
      open_text(OPEN "`obstacles_block_walkers`: true, `obstacles`: [" BOULDER "], `events`: ["
                     "{`at`: 1, `type`: `obstacle`, `obstacle`: 4, `shape`: {`type`: `box`, "
                     "`position`: [15, 1, 15], `size`: [2, 2, 2]}},"
                     "{`at`: 2, `type`: `obstacle`, `obstacle`: 0},"
                     "{`at`: 3, `type`: `obstacle`, `obstacle`: 4, `shape`: " BOULDER "}]}");
  myr_world *world = myr_scene_world(scene);
  assert_int_equal(myr_obstacles_capacity(myr_world_obstacles(world)), 5);
  for (uint32_t tick = 0; tick < 240; tick++) {
    run_scene(scene, 1);
    uint32_t second = tick / 60;
    assert_int_equal(myr_obstacles_get(myr_world_obstacles(world), 0) != NULL, second < 2);
    assert_int_equal(is_solid_at(myr_world_terrain(world), at(5.5F, 1.5F)), second != 2);
    assert_int_equal(is_solid_at(myr_world_terrain(world), at(15, 15)), second == 1 || second == 2);
  }
  myr_scene_destroy(scene);
}

#define TILED_DOOR(area) "{`map`: {`file`: `m.tmx`}, `doors`: [{`name`: `d`, `area`: `" area "`}]}"

static void write_map_with_arch(void) {
  write_file(
      "m.tmx",
      "<map orientation=`orthogonal` width=`9` height=`9` tilewidth=`8` tileheight=`8`>"
      "<objectgroup><object name=`arch` x=`16` y=`32` width=`24` height=`8`/></objectgroup></map>");
}

TEST(a_door_may_be_an_object_of_a_tiled_map) {
  write_map_with_arch();
  myr_scene *scene = open_text(TILED_DOOR("arch"));
  const myr_door_def *door = myr_terrain_door(myr_world_terrain(myr_scene_world(scene)), 0);
  assert_true(door->low.x == 2 && door->low.z == 4 && door->high.x == 5 && door->high.z == 5);
  myr_scene_destroy(scene);
  write_file("s.json", TILED_DOOR("arc"));
  assert_refused("the map has no object 'arc'; did you mean 'arch'?");
}

TEST(a_cost_zone_may_be_one_too) {
  write_map_with_arch();
  myr_scene *scene =
      open_text("{`map`: {`file`: `m.tmx`}, `costs`: [{`area`: `arch`, `cost`: 1}], " EVENT(
          "`type`: `cost`, `zone`: 1, `to`: {`area`: `arch`, `cost`: 2}"));
  run_scene(scene, 70);
  for (uint32_t number = 0; number < 2; number++) {
    myr_cost_zone zone;
    assert_true(myr_world_cost_zone(myr_scene_world(scene), number, &zone));
    assert_true(zone.low.x == 2 && zone.low.z == 4 && zone.high.x == 5 && zone.high.z == 5);
  }
  myr_scene_destroy(scene);
}

TEST(links_and_doors_may_miss_a_map_that_replaces_the_scenes) {
  myr_scene *scene;
  write_file("s.json", OPEN "`links`: [{`from`: [1, 1], `to`: [18, 18]}], "
                            "`doors`: [{`name`: `d`, `area`: [15, 15, 16, 16], `key`: `k`}], "
                            "`populations`: [" CROSSER("p", "") "], " EVENT(
                                "`type`: `door`, `door`: `d`, `open`: true"));
  assert_ok(try_scene("halves.map", &scene, NULL));
  run_scene(scene, 300);
  assert_true(has_arrived(scene, "p"));
  myr_scene_destroy(scene);
}

TEST(mistakes_are_told_where_and_why) {
  const char *const cases[][2] = {
      {OPEN "`links`: {}}", "'links' must be a list"},
      {OPEN "`links`: [3]}", "must be an object"},
      {OPEN "`links`: [{`to`: [1, 1]}]}", "needs the key 'from'"},
      {OPEN "`links`: [{`from`: [1, 1]}]}", "needs the key 'to'"},
      {OPEN "`links`: [{`from`: [1], `to`: [1, 1]}]}", "'from' must be a point"},
      {OPEN "`links`: [{`from`: [-9, 1], `to`: [1, 1]}]}",
       "1:48: this end of the link is off the map"},
      {OPEN "`links`: [{`from`: [1, 1], `to`: [1, 99]}]}",
       "1:62: this end of the link is off the map"},
      {OPEN LINK("`twoway`: true, ") NO_EVENTS, "did you mean 'two_way'?"},
      {OPEN LINK("`two_way`: 1, ") NO_EVENTS, "'two_way' must be true or false"},
      {OPEN LINK("`teleports`: `yes`, ") NO_EVENTS, "'teleports' must be true or false"},
      {OPEN LINK("`kind`: 4, ") NO_EVENTS, "'kind' must be text"},
      {OPEN LINK("`key`: [`k`], ") NO_EVENTS, "'key' must be text"},
      {OPEN LINK("`seconds`: -1, ") NO_EVENTS, "'seconds' must be from 0 to 3600"},
      {OPEN LINK("`capacity`: 0, ") NO_EVENTS, "'capacity' must be a whole number from 1"},
      {OPEN "`doors`: {}}", "'doors' must be a list"},
      {OPEN "`doors`: [{`area`: [1, 1, 2, 2]}]}", "needs the key 'name'"},
      {OPEN "`doors`: [{`name`: `d`}]}", "needs the key 'area'"},
      {OPEN "`doors`: [{`name`: `d`, `area`: `arch`}]}", "'area' must be an area"},
      {OPEN "`doors`: [{`name`: `d`, `area`: [2, 1, 1, 2]}]}", "with x0 <= x1"},
      {OPEN "`doors`: [{`name`: `d`, `area`: [30, 1, 31, 2]}]}",
       "no floor lies in this door's area"},
      {OPEN "`doors`: [{`name`: `d`, `area`: [1, 1, 2, 2]}, {`name`: `d`, `area`: [3, 3, 4, 4]}]}",
       "another door is called 'd' too"},
      {OPEN GATE("`open`: 0, ") NO_EVENTS, "'open' must be true or false"},
      {OPEN GATE("`keys`: `k`, ") NO_EVENTS, "did you mean 'key'?"},
      {OPEN GATE("`key`: `brass`, ") "`populations`: [{`name`: `p`, `keys`: [`bras`]}]}",
       "no link or door has the key 'bras'; did you mean 'brass'?"},
      {OPEN "`populations`: [{`name`: `p`, `keys`: `k`}]}", "'keys' must be a list"},
      {OPEN "`populations`: [{`name`: `p`, `keys`: [1]}]}", "must be text"},
      {OPEN "`obstacles_block_walkers`: 1}", "'obstacles_block_walkers' must be true or false"},
      {OPEN GATE("") EVENT("`type`: `door`, `open`: true"), "needs the key 'door'"},
      {OPEN GATE("") EVENT("`type`: `door`, `door`: `gate`"), "needs the key 'open'"},
      {OPEN GATE("") EVENT("`type`: `door`, `door`: `gate`, `open`: 1"),
       "'open' must be true or false"},
      {OPEN GATE("") EVENT("`type`: `door`, `door`: `gat`, `open`: true"),
       "there is no door 'gat'; did you mean 'gate'?"},
      {OPEN LINK("") EVENT("`type`: `link`, `open`: true"), "needs the key 'link'"},
      {OPEN LINK("") EVENT("`type`: `link`, `link`: 0"), "needs the key 'open'"},
      {OPEN LINK("") EVENT("`type`: `link`, `link`: 1, `open`: true"),
       "there is no link 1: the scene has 1, numbered from 0"},
      {OPEN EVENT("`type`: `link`, `link`: 0, `open`: true"), "the scene has 0"},
      {OPEN EVENT("`type`: `obstacle`, `shape`: " BOULDER), "needs the key 'obstacle'"},
      {OPEN EVENT("`type`: `obstacle`, `obstacle`: 65536"),
       "'obstacle' must be a whole number from 0 to 65535"},
      {OPEN EVENT("`type`: `obstacle`, `obstacle`: 0, `shape`: {`type`: `spere`}"),
       "did you mean 'sphere'?"},
  };
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    write_file("s.json", cases[i][0]);
    assert_refused(cases[i][1]);
  }
}

/* Each entry has the key `name`, with its own number as its text. */
static void write_list(const char *list, uint32_t count, const char *entry, const char *name) {
  FILE *file = fopen("s.json", "wb");
  fprintf(file, "%s\"%s\": [", json(OPEN), list);
  for (uint32_t i = 0; i < count; i++)
    fprintf(file, "{%s, \"%s\": \"n%u\"},\n", json(entry), name, i);
  fputs("]}", file);
  fclose(file);
}

TEST(the_limits_can_be_reached_and_not_passed) {
  const struct {
    const char *list, *entry, *name, *refusal;
    uint32_t most;
  } limits[] = {
      {"links", "`from`: [1, 1], `to`: [3, 3]", "key", "more keys than the limit of 32", 32},
      {"links", "`from`: [1, 1], `to`: [3, 3]", "kind", "more links than the limit of 4096",
       MYR_MAX_LINKS},
      {"doors", "`area`: [1, 1, 2, 2]", "name", "more doors than the limit of 4096",
       MYR_MAX_DOORS}};
  for (size_t i = 0; i < COUNT_OF(limits); i++) {
    myr_scene *scene;
    write_list(limits[i].list, limits[i].most, limits[i].entry, limits[i].name);
    assert_ok(try_scene(NULL, &scene, NULL));
    myr_scene_destroy(scene);
    write_list(limits[i].list, limits[i].most + 1, limits[i].entry, limits[i].name);
    assert_refused(limits[i].refusal);
  }
}

#define ZONE(cost) "{`area`: [4, 0, 7, 6], `cost`: " #cost "}"
#define COST_EVENT(at, keys) "{`at`: " #at ", `type`: `cost`, " keys "}"

/* -1 if there is none. */
static float zone_cost(myr_scene *scene, uint32_t number) {
  myr_cost_zone zone;
  return myr_world_cost_zone(myr_scene_world(scene), number, &zone) ? zone.cost : -1;
}

TEST(only_those_that_a_cost_is_for_go_round_it) {
  myr_scene *scene =
      open_text(OPEN "`costs`: [{`area`: [4, 0, 7, 6], `cost`: 20, `for`: [`shy`]}],"
                     "`populations`: [" CROSSER("shy", "") "," CROSSER("bold", "") "]}");
  run_scene(scene, 90);
  assert_true(first_of(scene, "shy").position.z > 5 && first_of(scene, "bold").position.z < 2);
  run_scene(scene, 200);
  assert_true(has_arrived(scene, "shy") && has_arrived(scene, "bold"));
  myr_scene_destroy(scene);
}

TEST(events_change_costs_and_a_patch_replaces_only_the_scenes_own) {
  myr_scene *old = open_text(
      OPEN "`costs`: [" ZONE(1) "," ZONE(2) "," ZONE(3) "," ZONE(4) "], `events`: [" COST_EVENT(
          1, "`zone`: 1, `to`: " ZONE(
                 5)) "," COST_EVENT(1, "`zone`: 2") "," COST_EVENT(1,
                                                                   "`zone`: 300, `to`: " ZONE(
                                                                       6)) "]}");
  assert_true(zone_cost(old, 1) == 2 && zone_cost(old, 2) == 3 && zone_cost(old, 300) == -1);
  run_scene(old, 70);
  assert_true(zone_cost(old, 1) == 5 && zone_cost(old, 2) == -1 && zone_cost(old, 300) == 6);
  saved_game save = save_game(myr_scene_world(old));
  myr_scene *patched = open_text(OPEN "`costs`: [" ZONE(7) "," ZONE(8) "," ZONE(9) "]}");
  assert_ok(myr_world_load(myr_scene_world(patched), save.bytes, save.size, MYR_LOAD_UPDATED));
  const float costs[] = {7, 5, -1, -1};
  for (uint32_t i = 0; i < COUNT_OF(costs); i++)
    assert_true(zone_cost(patched, i) == costs[i]);
  myr_omission lost;
  assert_true(myr_world_omission(myr_scene_world(patched), 0, &lost, sizeof lost));
  assert_string_equal(lost.text, "1 of the game's cost zones");
  free(save.bytes);
  myr_scene_destroy(old);
  myr_scene_destroy(patched);
}

TEST(mistakes_in_costs_are_told) {
  const char *const cases[][2] = {
      {OPEN "`costs`: [{`area`: [1, 1, 2, 2]}]}", "'cost'"},
      {OPEN "`costs`: [" ZONE(101) "]}", "100"},
      {OPEN "`costs`: [{`area`: [3, 1, 2, 2], `cost`: 1}]}", "x0 <= x1"},
      {OPEN "`costs`: [{`area`: [1, 1, 2, 2], `cost`: 1, `for`: []}]}", "names nobody"},
      {OPEN "`costs`: [{`area`: [1, 1, 2, 2], `cost`: 1, `for`: [`elves`]}]}", "'elves' to heed"},
      {OPEN "`events`: [" COST_EVENT(1, "`zone`: 4096") "]}", "4095"},
      {OPEN "`events`: [" COST_EVENT(1, "`zone`: 0, `to`: 3") "]}", "object"}};
  for (uint32_t i = 0; i < COUNT_OF(cases); i++) {
    write_file("s.json", cases[i][0]);
    assert_refused(cases[i][1]);
  }
}

static int enter_folder(void **state) {
  if (!mkdtemp(folder) || chdir(folder) != 0)
    return 1;
  write_file("go.json", "{`root`: {`type`: `move_to`}}");
  write_file("halves.map",
             "type octile\nheight 3\nwidth 11\nmap\n.....@.....\n...........\n.....@.....\n");
  return 0;
}

static int remove_folder(void **state) {
  const char *const files[] = {"s.json", "go.json", "halves.map", "m.tmx"};
  for (size_t i = 0; i < COUNT_OF(files); i++)
    remove(files[i]);
  return rmdir(folder);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      T(every_key_reaches_the_terrain),
      T(only_those_with_its_key_pass_a_door_or_a_link),
      T(events_open_and_shut_doors_and_links),
      T(a_member_goes_through_once_the_door_has_opened),
      T(obstacles_block_walkers_on_a_flat_map_only_if_it_says_so),
      T(events_place_move_and_remove_obstacles),
      T(only_those_that_a_cost_is_for_go_round_it),
      T(events_change_costs_and_a_patch_replaces_only_the_scenes_own),
      T(mistakes_in_costs_are_told),
      T(a_door_may_be_an_object_of_a_tiled_map),
      T(a_cost_zone_may_be_one_too),
      T(links_and_doors_may_miss_a_map_that_replaces_the_scenes),
      T(mistakes_are_told_where_and_why),
      T(the_limits_can_be_reached_and_not_passed)};
  return cmocka_run_group_tests(tests, enter_folder, remove_folder) != 0;
}
