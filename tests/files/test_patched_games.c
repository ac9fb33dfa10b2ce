/* Loading a save into a game that has been patched, one kind of patch at a time. */
#include "support.h"

/* Loads `from` into `to`, and destroys it. What results must itself be a sound save. */
static void carry_over(myr_world *from, myr_world *to) {
  saved_game saved = save_game(from);
  if (myr_world_load(to, saved.bytes, saved.size, MYR_LOAD_UPDATED) != MYR_OK)
    fail_msg("%s", myr_world_error(to)->message);
  free(saved.bytes);
  myr_world_destroy(from);
  myr_world *again;
  myr_world_def def = world_def();
  saved = save_game(to);
  assert_ok(myr_world_create_from_save(&def, NULL, saved.bytes, saved.size, &again, NULL));
  assert_int_equal(myr_world_hash(again), myr_world_hash(to));
  myr_world_destroy(again);
  free(saved.bytes);
}

static void assert_left_out(const myr_world *world, const char *wanted) {
  char all[512] = "";
  myr_omission omission;
  for (uint32_t i = 0; myr_world_omission(world, i, &omission, sizeof omission); i++)
    snprintf(all + strlen(all), sizeof all - strlen(all), "%s%s", i ? "; " : "", omission.text);
  assert_string_equal(all, wanted);
}

static myr_population_id named(myr_world *world, const char *name) {
  return myr_world_find_population(world, name);
}

static myr_population_id add_named(myr_world *world, const char *name, uint32_t count,
                                   const char *brain) {
  myr_population_def def = swarm_def(count);
  def.name = name;
  def.sight = (myr_trait){500, 500};
  return add_swarm(world, def, brain);
}

static myr_subject *bosses(myr_world *world, const char *name) {
  return myr_population_column(world, named(world, name), "boss", MYR_COLUMN_SUBJECT);
}

static const char *const aim =
    "{`facts`: {`boss`: null}, `parameters`: {`pace`: 1}, `root`: {`type`: `utility`, `options`: "
    "[{`for_each_target`: true, `considerations`: [{`input`: `target_distance`, `range`: [900, "
    "0]}],"
    "`do`: {`type`: `sequence`, `children`: [{`type`: `wait`, `seconds`: 1.5}, {`type`: "
    "`retire`}]}}]}}";

TEST(ids_follow_populations_that_are_added_removed_and_reordered) {
  myr_world *old = make_world(world_def(), NULL), *world = make_world(world_def(), NULL);
  myr_subject jester = add_marker(old, "jester", at(900, 900)),
              king = add_marker(old, "king", at(0, 0));
  myr_population_id guards = add_named(old, "guards", 4, aim);
  add_named(old, "rats", 7, stand_idle);
  run_ticks(old, 60);
  bosses(old, "guards")[0] = king;
  bosses(old, "guards")[1] = jester;
  assert_ok(myr_member_set_subject_fact(old, member(old, guards, 2), "boss", king));

  assert_ok(myr_world_remove_population(world, add_named(world, "brief", 1, stand_idle)));
  myr_subject queen = add_marker(world, "queen", at(-900, 900));
  myr_population_id crows = add_named(world, "crows", 3, aim);
  assert_ok(myr_population_set_parameter(world, crows, "pace", 7));
  assert_ok(myr_member_face(world, queen, 0));
  king = add_marker(world, "king", at(50, 50));
  guards = add_named(world, "guards", 4, aim);
  myr_subject page = add_marker(world, "page", at(900, -900));
  carry_over(old, world);
  assert_left_out(world, "'jester' and its 1 member; 'rats' and its 7 members");
  run_ticks(world, 1);
  myr_memory seen;
  assert_int_equal(myr_member_memory(world, member(world, guards, 3), &seen, 1), 1);
  assert_true(myr_subject_equal(seen.subject, king) && inspect(world, king).position.x == 0);
  assert_true(myr_subject_equal(bosses(world, "guards")[0], king) &&
              myr_subject_equal(bosses(world, "guards")[2], king));
  assert_int_equal(myr_member_row(world, bosses(world, "guards")[1]), MYR_NONE);
  assert_true(inspect(world, queen).position.x == -900 && inspect(world, page).position.x == 900);
  assert_near(myr_population_members(world, named(world, "queen"))->facing_x[0], 1, 1e-6);
  assert_int_equal(live(world, crows), 3);
  run_ticks(world, 70); /* a guard that had changed its target would have begun its wait again */
  assert_int_equal(live(world, guards), 0);
  myr_world_destroy(world);
}

TEST(with_a_tag_ids_in_the_game_state_stay_good) {
  typedef struct kept {
    myr_subject king, guard, rat;
    myr_population_id guards, rats;
  } kept;
  myr_world_def def = world_def();
  def.tag = 9;
  def.game_state_size = sizeof(kept);
  myr_world *old = make_world(def, NULL), *world = make_world(def, NULL);
  kept *k = myr_world_game_state(old);
  k->rats = add_named(old, "rats", 7, stand_idle);
  k->king = add_marker(old, "king", at(3, 4));
  k->guards = add_named(old, "guards", 4, stand_idle);
  run_ticks(old, 5);
  k->guard = member(old, k->guards, 2);
  k->rat = member(old, k->rats, 0);
  add_named(world, "guards", 4, stand_idle);
  add_marker(world, "queen", at(8, 8));
  add_marker(world, "king", at(0, 0));
  carry_over(old, world);
  run_ticks(world, 5);
  k = myr_world_game_state(world);
  assert_true(myr_subject_equal(k->guard, member(world, named(world, "guards"), 2)) &&
              myr_subject_equal(k->king, member(world, named(world, "king"), 0)));
  assert_true(inspect(world, k->king).position.z == 4 && live(world, k->guards) == 4);
  assert_true(myr_member_row(world, k->rat) == MYR_NONE && !myr_population_members(world, k->rats));
  assert_near(inspect(world, member(world, named(world, "queen"), 0)).position.x, 8, 0);
  myr_world_destroy(world);
}

static myr_world *world_of(myr_population_def def, myr_terrain *terrain, const char *brain) {
  myr_world *world = make_world(world_def(), terrain);
  add_swarm(world, def, brain);
  return world;
}

TEST(a_new_count_holds_unless_the_game_has_changed_the_size) {
  const struct {
    uint32_t resized, count, capacity, live;
    const char *left_out;
  } cases[] = {{10, 6, 20, 6, "4 members of 'swarm'"},
               {10, 14, 20, 14, ""},
               {12, 6, 20, 12, ""},
               {12, 6, 8, 8, "4 members of 'swarm'"}};
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    myr_population_def def = swarm_def(20);
    def.count = 10;
    myr_world *old = world_of(def, NULL, stand_idle);
    assert_ok(myr_population_resize(old, named(old, "swarm"), cases[i].resized));
    run_ticks(old, 2);
    def.count = cases[i].count;
    def.capacity = cases[i].capacity;
    myr_world *world = world_of(def, NULL, stand_idle);
    carry_over(old, world);
    assert_left_out(world, cases[i].left_out);
    run_ticks(world, 2);
    assert_int_equal(live(world, named(world, "swarm")), cases[i].live);
    myr_world_destroy(world);
  }
}

TEST(members_beyond_a_lower_capacity_move_to_free_slots) {
  myr_world *old = world_of(swarm_def(10), NULL, aim), *world = world_of(swarm_def(5), NULL, aim);
  myr_population_id swarm = named(old, "swarm");
  run_ticks(old, 2);
  for (uint32_t slot = 1; slot < 7; slot++)
    assert_ok(myr_member_retire(old, member(old, swarm, slot)));
  run_ticks(old, 2);
  myr_subject last = member(old, swarm, 9);
  bosses(old, "swarm")[myr_member_row(old, member(old, swarm, 0))] = last;
  assert_ok(myr_member_teleport(old, last, at(70, 70)));
  carry_over(old, world);
  assert_left_out(world, "");
  run_ticks(world, 1);
  swarm = named(world, "swarm");
  myr_subject boss = bosses(world, "swarm")[myr_member_row(world, member(world, swarm, 0))];
  assert_true(live(world, swarm) == 4 && inspect(world, boss).position.x == 70);

  myr_world *grown = world_of(swarm_def(10), NULL, aim);
  carry_over(world, grown);
  assert_ok(myr_population_resize(grown, named(grown, "swarm"), 10));
  run_ticks(grown, 2);
  assert_true(member(grown, named(grown, "swarm"), 9).generation > last.generation);
  myr_world_destroy(grown);
}

TEST(members_take_the_new_traits_unless_the_game_set_their_own) {
  myr_population_def def = swarm_def(30);
  def.speed = (myr_trait){1, 2};
  myr_world *old = world_of(def, open_ground(40, 40, 1), stand_idle);
  myr_population_id swarm = named(old, "swarm");
  run_ticks(old, 2);
  assert_ok(myr_member_set_speed(old, member(old, swarm, 0), 1.5F));
  assert_ok(myr_member_set_senses(old, member(old, swarm, 1), 33, 10));
  run_ticks(old, 2);
  float before[30];
  memcpy(before, myr_population_members(old, swarm)->speed, sizeof before);
  def.speed = (myr_trait){4, 6};
  def.radius = (myr_trait){0.8F, 0.8F};
  def.sight = (myr_trait){20, 20};
  def.hearing = (myr_trait){.choices = (float[]){5, 6}, 2};
  myr_world *world = world_of(def, open_ground(40, 40, 1), stand_idle);
  carry_over(old, world);
  const myr_members *m = myr_population_members(world, named(world, "swarm"));
  for (uint32_t row = 0; row < 30; row++) {
    assert_near(m->speed[row], row ? 2 + before[row] * 2 : 1.5, 1e-5);
    assert_true(m->radius[row] == 0.8F && m->sight[row] == (row == 1 ? 33 : 20));
    assert_true(m->hearing[row] == 5 || m->hearing[row] == 6);
  }
  myr_world_destroy(world);
}

static myr_world *watched_world(uint32_t memory) {
  myr_population_def def = swarm_def(3);
  def.memory_capacity = memory;
  def.sight = (myr_trait){500, 500};
  myr_world *world = world_of(def, NULL, stand_idle);
  add_marker(world, "near", at(100, 0));
  add_marker(world, "middle", at(200, 0));
  add_marker(world, "far", at(300, 0));
  return world;
}

TEST(each_member_keeps_the_first_of_its_memories) {
  myr_world *world = watched_world(3);
  run_ticks(world, 60);
  for (uint32_t memory = 2; memory <= 5; memory += 3) {
    myr_world *patched = watched_world(memory);
    carry_over(world, patched);
    world = patched;
    for (uint32_t slot = 0; slot < 3; slot++) {
      myr_memory seen[5];
      myr_subject who = member(world, named(world, "swarm"), slot);
      assert_int_equal(myr_member_memory(world, who, seen, 5), 2);
      assert_true(seen[0].position.x == 100 && seen[1].position.x == 200);
    }
  }
  myr_world_destroy(world);
}

/* Two rooms, with a door at z = `door`. */
static myr_terrain *rooms(float door) {
  myr_terrain *terrain = open_ground(30, 20, 1);
  add_wall(terrain, 15, 0, 16, 20);
  paint(terrain, MYR_GROUND, 15, door, 16, door + 3);
  return terrain;
}

TEST(walkers_find_the_door_that_a_patch_has_moved) {
  const char *const brains[] = {go_to_goal, go_by_field};
  for (size_t i = 0; i < COUNT_OF(brains); i++) {
    myr_population_def def = swarm_def(5);
    def.spawn = (myr_area){1, 8, 4, 12};
    def.goal = at(28, 10);
    def.has_goal = true;
    myr_world *old = world_of(def, rooms(1), brains[i]);
    run_ticks(old, 120);
    def.route_points = 2;
    myr_world *world = world_of(def, rooms(16), brains[i]);
    carry_over(old, world);
    run_ticks(world, 2000);
    assert_int_equal(count_in_state(world, named(world, "swarm"), "arrived"), 5);
    myr_world_destroy(world);
  }
}

TEST(only_updated_mode_takes_a_changed_map) {
  myr_world *old = make_world(world_def(), rooms(1)), *world = make_world(world_def(), rooms(2));
  assert_ok(myr_world_fill(old, (myr_area){3, 3, 5, 5}, MYR_WALL));
  run_ticks(old, 1);
  saved_game saved = save_game(old);
  for (myr_load_mode mode = MYR_LOAD_EXACT; mode < MYR_LOAD_UPDATED; mode++) {
    assert_int_equal(myr_world_load(world, saved.bytes, saved.size, mode), MYR_INVALID);
    assert_contains(myr_world_error(world)->message,
                    "the map has changed since it was saved, first at (15.5, 1.5)");
  }
  assert_ok(myr_world_fill(old, (myr_area){8, 8, 9, 9}, MYR_WALL)); /* an edit is no change */
  run_ticks(old, 1);
  assert_ok(myr_world_load(old, saved.bytes, saved.size, MYR_LOAD_EXACT));
  free(saved.bytes);
  myr_world_destroy(old);
  myr_world_destroy(world);
}

TEST(a_buried_member_comes_out_on_its_own_side) {
  myr_population_def def = swarm_def(1);
  def.placements = &(myr_placement){.position = at(14.5F, 10)};
  def.placement_count = 1;
  myr_world *old = world_of(def, rooms(1), stand_idle);
  run_ticks(old, 2);
  myr_terrain *terrain = rooms(1);
  add_wall(terrain, 9, 0, 15, 20);
  myr_world *world = world_of(swarm_def(1), terrain, stand_idle);
  carry_over(old, world);
  assert_near(inspect(world, member(world, named(world, "swarm"), 0)).position.x, 8.5, 0.5);
  myr_world_destroy(world);
}

/* With an exit at one end and mud at the other. */
static myr_terrain *ground_of(const char *const *names, uint32_t count, uint32_t width) {
  myr_material_def materials[8];
  for (uint32_t i = 0; i < count + 2; i++) {
    myr_material_def_init(&materials[i], sizeof materials[i]);
    materials[i].name = i > 1 ? names[i - 2] : i ? "wall" : "ground";
    materials[i].solid = i == MYR_WALL;
  }
  myr_terrain_def def = {sizeof def, {0}, width, 20, 1, .materials = materials, count + 2};
  myr_terrain *terrain;
  assert_ok(myr_terrain_create(&def, &terrain, NULL));
  paint(terrain, myr_terrain_find_material(terrain, "exit"), 0, 0, 1, 20);
  paint(terrain, myr_terrain_find_material(terrain, "mud"), 24, 0, 25, 20);
  return terrain;
}

TEST(materials_are_matched_by_name) {
  myr_population_def def = swarm_def(4);
  def.spawn = (myr_area){12, 5, 16, 15};
  myr_world *old =
      world_of(def, ground_of((const char *[]){"exit", "mud", "ice"}, 3, 30), go_to_exit);
  assert_ok(myr_world_fill(old, (myr_area){20, 0, 22, 1}, 3));
  assert_ok(myr_world_fill(old, (myr_area){20, 5, 23, 6}, 4));
  assert_ok(myr_world_fill(old, (myr_area){29, 5, 30, 6}, MYR_WALL));
  run_ticks(old, 60);
  assert_ok(myr_world_fill(old, (myr_area){20, 10, 21, 11}, 3));
  assert_ok(myr_world_fill(old, (myr_area){20, 15, 21, 16}, 4));
  myr_world *world =
      world_of(def, ground_of((const char *[]){"mud", "sand", "exit"}, 3, 26), go_to_exit);
  carry_over(old, world);
  assert_left_out(world, "edits to 3 cells of the material 'ice'; edits to 1 cell that the map no "
                         "longer has; 1 queued command");
  run_ticks(world, 900);
  const myr_terrain *terrain = myr_world_terrain(world);
  assert_true(myr_terrain_cell(terrain, 21, 0) == 2 && myr_terrain_cell(terrain, 20, 10) == 2);
  assert_true(myr_terrain_cell(terrain, 20, 5) == 0 && myr_terrain_cell(terrain, 20, 15) == 0);
  for (uint32_t slot = 0; slot < 4; slot++)
    assert_between(inspect(world, member(world, named(world, "swarm"), slot)).position.x, 0, 2);
  myr_world_destroy(world);
}

static myr_scene *open_text(const char *text) {
  char path[] = "/tmp/myriad_patch_XXXXXX";
  FILE *file = fdopen(mkstemp(path), "w");
  fputs(json(text), file);
  fclose(file);
  myr_scene_def def;
  myr_scene_def_init(&def, sizeof def);
  myr_world_def world = world_def();
  world.tag = 5;
  def.path = path;
  def.world = &world;
  myr_scene *scene;
  myr_error error;
  if (myr_scene_open(&def, &scene, &error) != MYR_OK)
    fail_msg("%s", error.message);
  remove(path);
  return scene;
}

TEST(a_scene_takes_its_new_scenery_and_its_events_find_their_actors) {
  myr_scene *old =
      open_text("{`map`: {`size`: [20, 20]}, `actors`: [{`name`: `king`, `position`: [1, 1]}],"
                "`obstacles`: [{`type`: `sphere`, `position`: [1, 1, 1], `radius`: 1}],"
                "`perches`: [{`position`: [1, 0, 1], `to`: [4, 0, 1], `count`: 4}]}");
  myr_scene *scene = open_text(
      "{`map`: {`size`: [20, 20]}, `actors`: [{`name`: `queen`, `position`: [2, 2]},"
      "{`name`: `king`, `position`: [1, 1]}], `obstacles`: [{`type`: `sphere`, `position`: [1, 1, "
      "1],"
      "`radius`: 2}, {`type`: `sphere`, `position`: [9, 9, 9], `radius`: 3}],"
      "`perches`: [{`position`: [1, 0, 7], `to`: [2, 0, 7], `count`: 2}],"
      "`events`: [{`at`: 0.1, `type`: `move`, `actor`: `king`, `position`: [9, 9]}]}");
  myr_world *world = myr_scene_world(old);
  myr_perch own = *myr_perches_get(myr_world_perches(world), 1);
  assert_ok(myr_world_set_perch(world, 1, &own));
  assert_ok(myr_world_set_perch(world, 3, &own));
  run_scene(old, 2);
  saved_game saved = save_game(world);
  world = myr_scene_world(scene);
  assert_ok(myr_world_load(world, saved.bytes, saved.size, MYR_LOAD_UPDATED));
  assert_left_out(world, "1 of the game's perches");
  run_scene(scene, 20);
  assert_true(myr_obstacles_get(myr_world_obstacles(world), 0)->radius == 2 &&
              myr_obstacles_get(myr_world_obstacles(world), 1)->radius == 3);
  assert_true(myr_perches_get(myr_world_perches(world), 0)->position.z == 7 &&
              myr_perches_get(myr_world_perches(world), 1)->position.z == 1);
  assert_near(inspect(world, member(world, named(world, "king"), 0)).position.x, 9, 0);
  free(saved.bytes);
  myr_scene_destroy(old);
  myr_scene_destroy(scene);
}

RUN_TESTS(T(ids_follow_populations_that_are_added_removed_and_reordered),
          T(with_a_tag_ids_in_the_game_state_stay_good),
          T(a_new_count_holds_unless_the_game_has_changed_the_size),
          T(members_beyond_a_lower_capacity_move_to_free_slots),
          T(members_take_the_new_traits_unless_the_game_set_their_own),
          T(each_member_keeps_the_first_of_its_memories),
          T(walkers_find_the_door_that_a_patch_has_moved), T(only_updated_mode_takes_a_changed_map),
          T(a_buried_member_comes_out_on_its_own_side), T(materials_are_matched_by_name),
          T(a_scene_takes_its_new_scenery_and_its_events_find_their_actors))
