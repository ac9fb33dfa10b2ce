/* Bodies that change in play, blasts, box selection and waves. */
#include "viaduct.h"

#include <unistd.h>

enum { RED = 4, BLUE = 8, DEAD = 16 };

static myr_population_def changing(const char *name, uint32_t count) {
  myr_population_def def = swarm_def(count);
  def.name = name;
  def.changes_bodies = true;
  return def;
}

static myr_subject add_at(myr_world *world, myr_population_def def, myr_placement place,
                          const char *brain) {
  def.placements = &place;
  def.placement_count = 1;
  myr_population_id id = add_swarm(world, def, brain);
  run_ticks(world, 1);
  return member(world, id, 0);
}

static void change(myr_world *world, myr_subject subject, uint32_t fields, myr_member_body body) {
  body.size = sizeof body;
  assert_ok(myr_members_set_body(world, &subject, 1, fields, &body));
}

static myr_member_body body_of(myr_world *world, myr_subject subject) {
  myr_member_body body;
  assert_ok(myr_member_get_body(world, subject, &body, sizeof body));
  return body;
}

/* The share of the moving that the first of two overlapping members does. */
static float share_moved(uint32_t fields, myr_member_body body) {
  myr_world *world = make_world(world_def(), NULL);
  myr_population_def def = changing("pair", 2);
  def.placements = (myr_placement[]){{at(0, 0)}, {at(9, 0)}};
  def.placement_count = 2;
  myr_population_id id = add_swarm(world, def, stand_idle);
  run_ticks(world, 1);
  change(world, member(world, id, 0), fields, body);
  assert_ok(myr_member_teleport(world, member(world, id, 1), at(0.5F, 0)));
  run_ticks(world, 30);
  float first = -inspect(world, member(world, id, 0)).position.x,
        second = inspect(world, member(world, id, 1)).position.x - 0.5F;
  myr_world_destroy(world);
  return first + second > 0 ? first / (first + second) : -1;
}

TEST(members_of_one_population_give_way_by_their_own_bodies) {
  assert_near(share_moved(MYR_BODY_PRIORITY, (myr_member_body){0}), 0.5, 0.01);
  assert_near(share_moved(MYR_BODY_PRIORITY, (myr_member_body){.priority = 1}), 0, 0.01);
  assert_near(share_moved(MYR_BODY_PRIORITY, (myr_member_body){.priority = -1}), 1, 0.01);
  assert_near(share_moved(MYR_BODY_MASS, (myr_member_body){.mass = 210}), 0.25, 0.03);
  assert_near(share_moved(MYR_BODY_HOLDS, (myr_member_body){.holds = true}), 0, 0);
  assert_near(share_moved(MYR_BODY_LAYERS, (myr_member_body){.layers = 2}), -1, 0);
}

static myr_world *world_with_a_door(void) {
  myr_terrain *terrain = open_ground(20, 9, 1);
  add_wall(terrain, 10, 0, 11, 4);
  add_wall(terrain, 10, 5, 11, 9);
  return make_world(world_def(), terrain);
}

static const char *const keep_going = "{`root`: {`type`: `retry`, `do`: {`type`: `move_to`}}}";
static const myr_placement through_the_door = {{5, 0, 4.5F}, {15, 0, 4.5F}, true};

TEST(a_corpse_stops_blocking_a_door) {
  myr_world *world = world_with_a_door();
  myr_subject guard =
      add_at(world, changing("guard", 1), (myr_placement){at(10.5F, 4.5F)}, stand_idle);
  change(world, guard, MYR_BODY_HOLDS, (myr_member_body){.holds = true});
  myr_subject walker = add_at(world, swarm_def(1), through_the_door, keep_going);
  run_ticks(world, 600);
  assert_between(inspect(world, walker).position.x, 5, 10.5);
  change(world, guard, MYR_BODY_LAYERS, (myr_member_body){.layers = 0});
  run_ticks(world, 600);
  assert_between(inspect(world, walker).position.x, 14, 16);
  myr_world_destroy(world);
}

TEST(routes_follow_a_change_of_radius) {
  myr_world *world = world_with_a_door();
  myr_population_def def = changing("slime", 1);
  def.largest_radius = 1;
  myr_subject slime = add_at(world, def, through_the_door, keep_going);
  run_ticks(world, 30);
  change(world, slime, MYR_BODY_RADIUS, (myr_member_body){.radius = 0.9F});
  run_ticks(world, 1);
  assert_int_equal(inspect(world, slime).walk, MYR_WALK_UNREACHABLE);
  change(world, slime, MYR_BODY_RADIUS, (myr_member_body){.radius = 0.1F});
  run_ticks(world, 600);
  assert_between(inspect(world, slime).position.x, 14, 16);
  myr_world_destroy(world);
}

enum { ARMY = 30, KEPT = 32 };

/* Nobody remembers one whom it cannot see. Once all have looked, they remember all the others. */
static void check_memories(myr_world *world, myr_population_id id, bool have_looked) {
  for (uint32_t i = 0; i < ARMY; i++) {
    myr_memory memories[KEPT];
    uint32_t count = myr_member_memory(world, member(world, id, i), memories, KEPT), visible = 0,
             sees = body_of(world, member(world, id, i)).sees;
    for (uint32_t k = 0; k < count; k++)
      assert_true(body_of(world, memories[k].subject).category & sees);
    for (uint32_t k = 0; k < ARMY; k++)
      visible += k != i && body_of(world, member(world, id, k)).category & sees;
    assert_true(!have_looked || count == visible);
  }
}

TEST(sight_and_memories_follow_random_changes_of_side) {
  for (uint64_t run = 0, seed = 5; run < 2; run++) {
    myr_world_def settings = world_def();
    settings.budgets[MYR_WORK_RAYS] = run ? 40 : MYR_UNLIMITED;
    myr_world *world = make_world(settings, open_ground(6, 6, 1));
    myr_population_def def = changing("army", ARMY);
    def.category = RED;
    def.sees = BLUE;
    def.memory_capacity = KEPT;
    myr_population_id id = add_swarm(world, def, stand_idle);
    run_ticks(world, 1);
    for (uint32_t tick = 1; tick <= 600; tick++) {
      if (tick % 150 < 60)
        change(world, member(world, id, next_random(&seed) % ARMY),
               (1 + next_random(&seed) % 3) * MYR_BODY_CATEGORY,
               (myr_member_body){.category = RED << next_random(&seed) % 3,
                                 .sees = RED * (next_random(&seed) % 8)});
      run_ticks(world, 1);
      check_memories(world, id, tick % 150 == 149);
    }
    myr_world_destroy(world);
  }
}

TEST(each_member_hears_its_own_categories) {
  for (uint32_t count = 2; count <= 200; count *= 100) {
    myr_world *world = make_world(world_def(), open_ground(30, 30, 1));
    myr_population_def def = changing("army", count);
    def.hears = RED;
    myr_population_id id = add_swarm(
        world, def,
        "{`root`: {`type`: `machine`, `states`: {`calm`: {`transitions`: [{`when`: `noise_heard`, "
        "`to`: `alert`}]}, `alert`: {}}}}");
    run_ticks(world, 1);
    change(world, member(world, id, 1), MYR_BODY_HEARS, (myr_member_body){.hears = BLUE});
    assert_ok(myr_world_post_noise(world, (myr_noise){at(15, 15), 9, RED}));
    run_ticks(world, 30);
    assert_int_equal(count_in_state(world, id, "alert"), count - 1);
    assert_ok(myr_world_post_noise(world, (myr_noise){at(15, 15), 9, BLUE}));
    run_ticks(world, 30);
    assert_int_equal(count_in_state(world, id, "alert"), count);
    myr_world_destroy(world);
  }
}

TEST(a_refused_change_says_why_and_changes_nobody) {
  myr_world *world = make_world(world_def(), NULL);
  myr_subject both[] = {add_at(world, changing("a", 1), (myr_placement){0}, stand_idle),
                        add_at(world, swarm_def(1), (myr_placement){at(5, 0)}, stand_idle)};
  myr_member_body body = {sizeof body, .radius = 2, .category = RED | BLUE};
  uint64_t hash = myr_world_hash(world);
  assert_int_equal(myr_members_set_body(world, both, 2, MYR_BODY_LAYERS, &body), MYR_INVALID);
  assert_contains(myr_world_error(world)->message, "changes_bodies");
  assert_int_equal(myr_members_set_body(world, both, 1, MYR_BODY_RADIUS, &body), MYR_INVALID);
  assert_contains(myr_world_error(world)->message, "largest_radius");
  assert_int_equal(myr_members_set_body(world, both, 1, MYR_BODY_CATEGORY, &body), MYR_INVALID);
  assert_contains(myr_world_error(world)->message, "one bit");
  myr_population_def fixed = swarm_def(1);
  fixed.name = "fixed";
  fixed.largest_radius = 2;
  assert_int_equal(myr_world_add_population(world, &fixed, NULL), MYR_INVALID);
  assert_contains(myr_world_error(world)->message, "changes_bodies");
  assert_true(myr_world_hash(world) == hash);
  myr_world_destroy(world);
}

TEST(a_patched_game_keeps_what_was_changed_and_updates_the_rest) {
  myr_world *worlds[2];
  myr_subject subjects[2];
  for (int i = 0; i < 2; i++) {
    myr_population_def def = changing("a", 1);
    def.priority = i + 1;
    def.mass = 50 + i;
    def.largest_radius = 2 - i;
    worlds[i] = make_world(world_def(), open_ground(9, 9, 1));
    subjects[i] = add_at(worlds[i], def, (myr_placement){at(4, 4)}, stand_idle);
  }
  change(worlds[0], subjects[0], MYR_BODY_MASS | MYR_BODY_RADIUS,
         (myr_member_body){.mass = 9, .radius = 1.5F});
  run_ticks(worlds[0], 1);
  change(worlds[0], subjects[0], MYR_BODY_SEES, (myr_member_body){.sees = 0x80010001});
  saved_game save = save_game(worlds[0]);
  assert_ok(myr_world_load(worlds[1], save.bytes, save.size, MYR_LOAD_UPDATED));
  run_ticks(worlds[1], 1);
  myr_member_body body = body_of(worlds[1], subjects[1]);
  assert_true(body.mass == 9 && body.priority == 2 && body.radius == 1 && body.sees == 0x80010001);
  free(save.bytes);
  myr_world_destroy(worlds[0]);
  myr_world_destroy(worlds[1]);
}

TEST(a_blast_fades_with_distance_and_mass_and_stops_at_walls) {
  myr_world *world = world_with_a_door();
  const myr_placement places[] = {{at(6.7F, 2)}, {at(8, 5.3F)}, {at(12, 2)},
                                  {at(1, 2)},    {at(8, 1)},    {at(7, 3)}};
  const float moved[] = {1.6F, 0.8F, 0, 0, 0, 0.39F};
  myr_population_def def = changing("a", COUNT_OF(places));
  def.placements = places;
  def.placement_count = COUNT_OF(places);
  myr_population_id id = add_swarm(world, def, stand_idle);
  run_ticks(world, 1);
  change(world, member(world, id, 4), MYR_BODY_CATEGORY, (myr_member_body){.category = DEAD});
  change(world, member(world, id, 5), MYR_BODY_MASS, (myr_member_body){.mass = 280});
  assert_ok(myr_world_blast(world, (myr_blast){at(8, 2), 5, 8, MYR_CATEGORY_MEMBER}));
  run_ticks(world, 120);
  for (uint32_t i = 0; i < COUNT_OF(places); i++) {
    myr_vec3 now = inspect(world, member(world, id, i)).position;
    assert_near(ground_distance(now, at(8, 2)) - ground_distance(places[i].position, at(8, 2)),
                moved[i], 0.03);
  }
  myr_world_destroy(world);
}

static bool is_between(float value, float a, float b) {
  return value >= fminf(a, b) && value <= fmaxf(a, b);
}

TEST(a_box_selects_as_brute_force_does_on_any_floor) {
  myr_world *world = make_world(world_def(), level_ground(bake_viaduct(BRIDGE)));
  myr_population_id id = add_swarm(world, changing("a", 300), stand_idle);
  run_ticks(world, 1);
  for (uint32_t i = 0; i < 300; i += 3)
    change(world, member(world, id, i), MYR_BODY_CATEGORY, (myr_member_body){.category = DEAD});
  run_ticks(world, 1);
  const myr_members *m = myr_population_members(world, id);
  uint32_t total = 0;
  for (uint64_t i = 0, seed = 3; i < 100; i++) {
    myr_vec3 c[2];
    for (int k = 0; k < 2; k++) {
      c[k].x = random_between(&seed, 0, 36);
      c[k].y = random_between(&seed, -4, 8);
      c[k].z = random_between(&seed, 0, 20);
    }
    myr_found found[300];
    uint32_t count, wanted = 0;
    assert_ok(
        myr_world_find_in_box(world, c[0], c[1], MYR_CATEGORY_MEMBER, found, 300, &count, NULL));
    for (uint32_t row = 0; row < m->count; row++)
      if (myr_members_subject(m, row).slot % 3 && is_between(m->x[row], c[0].x, c[1].x) &&
          is_between(m->y[row], c[0].y, c[1].y) && is_between(m->z[row], c[0].z, c[1].z))
        assert_int_equal(found[wanted++].row, row);
    assert_int_equal(count, wanted);
    total += count;
  }
  assert_between(total, 200, 30000);
  myr_world_destroy(world);
}

/* With a player at (10, 20) who sees 15 m, and a wall at x = 14. */
static myr_status open_with_wave(const char *keys, myr_scene **scene, myr_error *error) {
  char path[] = "/tmp/myriad-wave-XXXXXX", text[700];
  FILE *file = fdopen(mkstemp(path), "w");
  snprintf(
      text, sizeof text,
      "{`map`: {`size`: [40, 40]}, `budgets`: {`lifecycle`: 16}, `actors`: [{`name`: `player`,"
      "`position`: [10, 20], `sight`: 15}], `populations`: [{`name`: `z`, `avoidance`: `none`}],"
      "`events`: [{`at`: 0, `type`: `terrain`, `area`: [14, 0, 15, 40], `material`: `wall`},"
      "{`at`: 0.1, `type`: `wave`, `population`: `z`, `count`: 200, %s}]}",
      keys);
  fputs(json(text), file);
  fclose(file);
  myr_status status =
      myr_scene_open(&(myr_scene_def){sizeof(myr_scene_def), .path = path}, scene, error);
  unlink(path);
  return status;
}

static bool is_on_south_edge(myr_vec3 p) {
  return p.z >= 37;
}

static bool is_in_ring(myr_vec3 p) {
  return fabsf(ground_distance(p, at(10, 20)) - 12) <= 1.001F;
}

static bool is_hidden(myr_vec3 p) {
  return p.x > 15 || ground_distance(p, at(10, 20)) > 15;
}

static void check_wave(const char *keys, bool (*is_in_place)(myr_vec3 p)) {
  myr_scene *scene;
  assert_ok(open_with_wave(keys, &scene, NULL));
  myr_world *world = myr_scene_world(scene);
  const myr_members *m = myr_population_members(world, myr_world_find_population(world, "z"));
  run_scene(scene, 8);
  assert_int_equal(m->count, 32);
  run_scene(scene, 30);
  assert_int_equal(m->count, 200);
  uint32_t near_side = 0;
  for (uint32_t row = 0; row < m->count; row++) {
    assert_true(is_in_place(at(m->x[row], m->z[row])));
    assert_false(is_solid_at(myr_world_terrain(world), at(m->x[row], m->z[row])));
    near_side += m->x[row] < 14;
  }
  assert_between(near_side, 10, 190);
  myr_scene_destroy(scene);
}

TEST(waves_come_along_an_edge_in_a_ring_or_out_of_sight) {
  check_wave("`edge`: `south`, `width`: 3", is_on_south_edge);
  check_wave("`edge`: [[0, 38], [40, 38]]", is_on_south_edge);
  check_wave("`area`: [0, 37, 40, 40]", is_on_south_edge);
  check_wave("`actor`: `player`, `radius`: 12", is_in_ring);
  check_wave("`position`: [10, 20], `radius`: 12", is_in_ring);
  check_wave("`hidden_from`: [`player`]", is_hidden);
}

TEST(a_wave_that_makes_no_sense_is_refused) {
  const char *const cases[][2] = {{"`edge`: `west`, `area`: [0, 0, 9, 9]", "only one of"},
                                  {"`position`: [9, 9], `radius`: 90", "no open ground"},
                                  {"`hidden_from`: [`playr`]", "'player'"},
                                  {"`radius`: 3", "to go round"},
                                  {"`every`: 5", "'capacity'"}};
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    myr_scene *scene;
    myr_error error;
    assert_int_equal(open_with_wave(cases[i][0], &scene, &error), MYR_INVALID);
    assert_contains(error.message, cases[i][1]);
  }
}

RUN_TESTS(T(members_of_one_population_give_way_by_their_own_bodies),
          T(a_corpse_stops_blocking_a_door), T(routes_follow_a_change_of_radius),
          T(sight_and_memories_follow_random_changes_of_side),
          T(each_member_hears_its_own_categories), T(a_refused_change_says_why_and_changes_nobody),
          T(a_patched_game_keeps_what_was_changed_and_updates_the_rest),
          T(a_blast_fades_with_distance_and_mass_and_stops_at_walls),
          T(a_box_selects_as_brute_force_does_on_any_floor),
          T(waves_come_along_an_edge_in_a_ring_or_out_of_sight),
          T(a_wave_that_makes_no_sense_is_refused))
