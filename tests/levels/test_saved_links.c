/* Links, doors, keys and obstacles in saves, in patched games and over a change of level. */
#include "viaduct.h"

enum { BRASS = 1, IRON = 2 };

/* A ladder up the east block, and three doors that span the street. */
typedef struct layout {
  uint32_t parts, keys, link_count, door_count;
  myr_link_def links[3];
  myr_door_def doors[3];
} layout;

static myr_link_def ladder_at(float x) {
  myr_link_def link;
  myr_link_def_init(&link, sizeof link);
  link.kind = "ladder";
  link.from = (myr_vec3){x, 0, 9};
  link.to = (myr_vec3){x, 4, 7.4F};
  link.seconds = 1;
  return link;
}

static myr_door_def door_at(const char *name, float x, uint32_t keys, bool open) {
  return (myr_door_def){sizeof(myr_door_def), open, name, {x, -1, -2}, {x + 1, 1, 22}, keys};
}

static layout usual(void) {
  return (layout){0,
                  BRASS,
                  2,
                  3,
                  {ladder_at(29), ladder_at(34)},
                  {door_at("gate", 19, BRASS, false), door_at("grate", 21.5F, 0, false),
                   door_at("bar", 24, 0, true)}};
}

static myr_world *world_of(layout l) {
  myr_world_def def = world_def();
  def.obstacle_capacity = 2;
  myr_world *world = make_world(def, ground_with((myr_terrain_def){.level = bake_viaduct(l.parts),
                                                                   .links = l.links,
                                                                   .doors = l.doors,
                                                                   .link_count = l.link_count,
                                                                   .door_count = l.door_count}));
  for (uint32_t by_field = 0; by_field < 2; by_field++) {
    myr_population_def swarm = climbers(by_field ? "by_field" : "by_path", 15);
    swarm.keys = l.keys;
    add_swarm(world, swarm, by_field ? go_by_field : go_to_goal);
  }
  return world;
}

static const myr_obstacle crate = {MYR_OBSTACLE_BOX, {27, 1, 17}, {1, 1, 1}};

/* The game has opened the grate, shut the second ladder and put down a crate. */
static myr_world *world_in_play(void) {
  myr_world *world = world_of(usual());
  assert_ok(myr_world_open_door(world, 1, true));
  assert_ok(myr_world_open_link(world, 1, false));
  assert_ok(myr_world_set_obstacle(world, 0, &crate));
  run_ticks(world, 1);
  return world;
}

static uint32_t count_crossing(myr_world *world, bool doors) {
  uint32_t count = 0;
  for (uint32_t i = 0; i < 30; i++) {
    myr_member_info info =
        inspect(world, member(world, myr_world_population(world, i / 15), i % 15));
    count += (doors ? info.door : info.link) != MYR_NONE;
  }
  return count;
}

static void run_until_crossing(myr_world *world, bool doors) {
  for (uint32_t tick = 0; tick < 2000 && count_crossing(world, doors) < 3; tick++)
    run_ticks(world, 1);
  assert_true(count_crossing(world, doors) >= 3);
}

static void assert_all_climb(myr_world *world) {
  run_ticks(world, 60 * 20);
  for (uint32_t i = 0; i < 2; i++)
    assert_int_equal(count_in_state(world, myr_world_population(world, i), "arrived"), 15);
}

TEST(a_save_alone_has_them_all) {
  myr_world *world = world_in_play(), *same = world_of(usual()), *made;
  myr_world_def def = world_def();
  for (uint32_t round = 0; round < 2; round++) {
    run_until_crossing(world, round == 0);
    run_ticks(world, 10 * round);
    saved_game saved = save_game(world);
    assert_ok(myr_world_create_from_save(&def, NULL, saved.bytes, saved.size, &made, NULL));
    assert_ok(myr_world_load(same, saved.bytes, saved.size, MYR_LOAD_UPDATED));
    assert_string_equal(myr_terrain_door(myr_world_terrain(made), 1)->name, "grate");
    assert_string_equal(myr_terrain_link(myr_world_terrain(made), 1)->kind, "ladder");
    myr_world *all[] = {world, same, made};
    for (uint32_t i = 0; i < COUNT_OF(all); i++) {
      assert_ok(myr_member_respawn(all[i], member(all[i], myr_world_population(all[i], 0), 0)));
      run_ticks(all[i], 40);
      assert_int_equal(myr_world_hash(all[i]), myr_world_hash(world));
    }
    myr_world_destroy(made);
    free(saved.bytes);
  }
  myr_world_destroy(world);
  myr_world_destroy(same);
}

TEST(exact_mode_refuses_other_links_doors_or_keys) {
  static const char *const causes[] = {"its map has 2 links and 3 doors, and this one has 1 and 3",
                                       "the seconds of a link differs", "its door 2 is 'bar'",
                                       "the open of a door differs",
                                       "the keys of 'by_path' is 1 in the save, and 2 here"};
  myr_world *world = world_in_play();
  saved_game saved = save_game(world);
  for (uint32_t i = 0; i < COUNT_OF(causes); i++) {
    layout l = usual();
    l.link_count -= i == 0;
    l.links[1].seconds += i == 1;
    l.doors[2].name = i == 2 ? "barrier" : "bar";
    l.doors[0].open = i == 3;
    l.keys = i == 4 ? IRON : BRASS;
    myr_world *other = world_of(l);
    assert_int_equal(myr_world_load(other, saved.bytes, saved.size, MYR_LOAD_EXACT), MYR_INVALID);
    assert_contains(myr_world_error(other)->message, causes[i]);
    myr_world_destroy(other);
  }
  free(saved.bytes);
  myr_world_destroy(world);
}

TEST(a_patch_keeps_what_the_game_opened_and_shut) {
  myr_world *world = world_in_play();
  run_until_crossing(world, false);
  run_ticks(world, 20);
  assert_ok(myr_world_open_door(world, 2, false));
  assert_ok(myr_world_open_door(world, 1, false));
  assert_ok(myr_world_open_door(world, 1, true));
  assert_ok(myr_world_open_link(world, 1, true));
  saved_game saved = save_game(world);
  myr_world *patched =
      world_of((layout){0,
                        IRON,
                        3,
                        2,
                        {ladder_at(31.5F), ladder_at(29), ladder_at(34)},
                        {door_at("grate", 21.5F, 0, false), door_at("gate", 19, IRON, true)}});
  const myr_terrain *terrain = myr_world_terrain(patched);
  myr_omission omission;
  assert_ok(myr_world_load(patched, saved.bytes, saved.size, MYR_LOAD_UPDATED));
  assert_true(myr_world_omission(patched, 0, &omission, sizeof omission));
  assert_string_equal(omission.text, "1 queued command");
  assert_true(myr_terrain_is_door_open(terrain, 0) && myr_terrain_is_door_open(terrain, 1));
  for (uint32_t link = 0; link < 3; link++)
    assert_int_equal(myr_terrain_is_link_open(terrain, link), link != 2);
  assert_true(is_solid_at(terrain, at(27, 17)));
  assert_int_equal(inspect(patched, member(patched, myr_world_population(patched, 0), 0)).keys,
                   IRON);
  for (uint32_t i = 0; i < 2; i++) {
    floor_watch watch = watch_floors(patched, myr_world_population(patched, i));
    stop_watching(&watch);
  }
  run_ticks(patched, 1);
  assert_true(myr_terrain_is_link_open(terrain, 2) && myr_terrain_is_door_open(terrain, 1));
  assert_all_climb(patched);
  free(saved.bytes);
  myr_world_destroy(world);
  myr_world_destroy(patched);
}

TEST(crossings_go_on_over_a_change_of_level) {
  myr_world *world = world_in_play();
  const myr_terrain *terrain = myr_world_terrain(world);
  myr_snapshot *snapshot;
  assert_ok(myr_snapshot_create(world, &snapshot));
  uint64_t first_hash = myr_world_hash(world), last_hashes[2];
  for (uint32_t round = 0; round < 4; round++) {
    bool doors = round % 2 == 0;
    run_until_crossing(world, doors);
    uint32_t crossing = count_crossing(world, doors), count = 0;
    myr_event before[64], event;
    while (myr_world_event(world, count, &before[count], sizeof event))
      assert_true(++count < COUNT_OF(before));
    assert_true(count_events(world, MYR_EVENT_LINK_ENTERED) > 0);
    set_viaduct(world, doors ? ANNEX | BRIDGE | SCREEN : 0);
    if (doors)
      set_viaduct(world, ANNEX);
    assert_int_equal(count_crossing(world, doors), crossing);
    for (uint32_t i = 0; i < count; i++) {
      assert_true(myr_world_event(world, i, &event, sizeof event));
      assert_memory_equal(&event.position, &before[i].position, sizeof event.position);
      assert_string_equal(event.name, before[i].name);
    }
    assert_true(myr_terrain_is_door_open(terrain, 1) && !myr_terrain_is_link_open(terrain, 1));
    assert_true(is_solid_at(terrain, at(27, 17)) && is_solid_at(terrain, at(19.5F, 15)) &&
                !is_solid_at(terrain, at(22, 15)));
    if (doors)
      continue;
    assert_all_climb(world);
    assert_ok(myr_world_set_obstacle(world, 0, NULL));
    run_ticks(world, 1);
    assert_false(is_solid_at(terrain, at(27, 17)));
    last_hashes[round / 2] = myr_world_hash(world);
    set_viaduct(world, ANNEX);
    assert_ok(myr_snapshot_restore(snapshot));
    assert_int_equal(myr_world_hash(world), first_hash);
  }
  assert_int_equal(last_hashes[0], last_hashes[1]);
  myr_snapshot_destroy(snapshot);
  myr_world_destroy(world);
}

RUN_TESTS(T(a_save_alone_has_them_all), T(exact_mode_refuses_other_links_doors_or_keys),
          T(a_patch_keeps_what_the_game_opened_and_shut), T(crossings_go_on_over_a_change_of_level))
