/* The siege sample: each enemy's behaviour in a small scripted scene, and whole games. */
#include "myriad/recording.h"
#include "samples/games.h"
#include "samples/siege/siege.h"
#include "support.h"

#include <unistd.h>

#define BRAIN(name) "`brain`: `" SAMPLES "/siege/" name ".brain.json`, "
#define BASIC(rest)                                                                                \
  "{`name`: `basic`, " BRAIN(                                                                      \
      "basic") "`radius`: 0.25, `speed`: 4, `sight`: 6, `memory`: 2, `leader_range`: 2, "          \
               "`ignores_unforeseen`: true, `dig_rate`: 8, " rest "}"
#define ANTS(rest)                                                                                 \
  "{`name`: `ants`, " BRAIN("ants") "`radius`: 0.1, `speed`: 2.7, `sight`: 0, `avoidance`: "       \
                                    "`none`, `dig_rate`: 0.6, " rest "}"
#define MONSTERS(rest)                                                                             \
  "{`name`: `monsters`, " BRAIN(                                                                   \
      "monster") "`radius`: 0.9, `speed`: 3, `sight`: 20, `memory`: 2, `dig_rate`: 60, " rest "}"
#define ONE_AT(place) "`members`: [{`position`: [" place "], `facing_degrees`: 0}]"
#define PAINT(material, area)                                                                      \
  "{`at`: 0, `type`: `terrain`, `area`: [" area "], `material`: `" material "`},"
#define USE(control, place)                                                                        \
  "{`at`: 0.1, `type`: `control`, `control`: `" control "`, `position`: [" place "]},"
#define RING_OF(material) PAINT(material, "62, 12, 78, 28") PAINT("ground", "63, 13, 77, 27")
#define FAR_OFF "2, 2"

static myr_scene *scene;
static myr_world *world;

static int close_scene(void **state) {
  myr_scene_destroy(scene);
  scene = NULL;
  return 0;
}

static void open_scene(const char *path, uint64_t seed) {
  myr_scene_def def = {sizeof def, path, .has_seed = true, .seed = seed, .games = sample_games};
  myr_error error;
  close_scene(NULL);
  if (myr_scene_open(&def, &scene, &error) != MYR_OK)
    fail_msg("%s", error.message);
  world = myr_scene_world(scene);
}

/* A field of 80 by 40 m with the core at (70, 20), and a player who neither moves nor fires. */
static void open_field(const char *player, const char *populations, const char *events) {
  char text[4096];
  snprintf(
      text, sizeof text,
      "{`game`: `siege`, `map`: {`size`: [80, 40]}, `materials`: {"
      "`dirt`: {`solid`: true, `hit_points`: 10, `cost`: 3}, `bog`: {`speed`: 0.4, `cost`: 1},"
      "`barricade`: {`solid`: true, `hit_points`: 120, `cost`: 12, `unforeseen`: true},"
      "`gate`: {`solid`: true, `hit_points`: 90, `unforeseen`: true}, `open_gate`: {},"
      "`turret`: {`solid`: true, `hit_points`: 200, `unforeseen`: true},"
      "`napalm`: {`speed`: 0.5, `danger`: 1, `cost`: 8, `unforeseen`: true}},"
      "`actors`: [{`name`: `core`, `position`: [70, 20], `radius`: 2, `avoidance`: `contact`},"
      "{`name`: `player`, `radius`: 0.4, `position`: [%s]}], `populations`: [%s], `events`: [%s]}",
      player, populations, events);
  FILE *file = fopen("field.scene.json", "w");
  fputs(json(text), file);
  fclose(file);
  open_scene("field.scene.json", 1);
  run_scene(scene, 1);
}

static myr_population_id named(const char *name) {
  return myr_world_find_population(world, name);
}

static myr_member_info first_of(const char *name) {
  return inspect(world, member(world, named(name), 0));
}

static float *health_of(const char *name) {
  return myr_population_column(world, named(name), "health", MYR_COLUMN_FLOAT);
}

static const siege_state *game(void) {
  return myr_world_game_state(world);
}

static bool is_after(const char *name, const char *quarry) {
  const myr_subject *all = myr_population_column(world, named(name), "quarry", MYR_COLUMN_SUBJECT);
  return myr_subject_equal(all[first_of(name).row], member(world, named(quarry), 0));
}

#define assert_comes_true(seconds, condition)                                                      \
  for (int tick = 0; !(condition); run_scene(scene, 1))                                            \
    if (tick++ > (seconds)*60)                                                                     \
  fail_msg("not within %d s: %s", seconds, #condition)
#define IS_IN(name, wanted) (strcmp(first_of(name).state, wanted) == 0)

TEST(a_basic_member_takes_a_path_to_the_core_and_uses_both_attacks) {
  bool has_bitten = false, has_spat = false;
  open_field(FAR_OFF, BASIC(ONE_AT("40, 20")), PAINT("wall", "50, 10, 51, 30"));
  assert_true(IS_IN("basic", "idle"));
  assert_comes_true(1, IS_IN("basic", "following_path"));
  assert_comes_true(12, IS_IN("basic", "leader"));
  for (int tick = 0; tick < 1200; tick++) {
    float before = *health_of("core");
    run_scene(scene, 1);
    has_bitten |= before - *health_of("core") == 4;
    has_spat |= before - *health_of("core") == 2;
  }
  assert_true(has_bitten && has_spat);
}

TEST(a_basic_member_turns_on_the_player_only_at_close_sight) {
  open_field("50, 28", BASIC(ONE_AT("40, 20")), "");
  assert_comes_true(10, IS_IN("basic", "leader"));
  assert_true(is_after("basic", "core"));
  open_field("50, 24", BASIC(ONE_AT("40, 20")), "");
  float full = *health_of("player");
  assert_comes_true(6, *health_of("player") < full);
  assert_ok(myr_member_teleport(world, member(world, named("player"), 0), at(2, 2)));
  assert_comes_true(2, is_after("basic", "core"));
}

TEST(a_basic_member_walks_into_what_was_built_and_attacks_it) {
  static const char *const works[] = {PAINT("barricade", "50, 17, 51, 23"),
                                      PAINT("gate", "50, 17, 51, 23")};
  for (size_t i = 0; i < COUNT_OF(works); i++) {
    open_field(FAR_OFF, BASIC(ONE_AT("40, 20.5")), works[i]);
    assert_comes_true(4, IS_IN("basic", "attack_wall"));
    assert_near(first_of("basic").position.x, 49.75, 0.05);
    assert_comes_true(17, game()->walls_destroyed == 1);
    assert_comes_true(8, IS_IN("basic", "leader"));
  }
}

TEST(a_basic_member_balks_at_napalm_only_when_it_feels_it) {
  open_field(FAR_OFF, BASIC(ONE_AT("40, 20")), PAINT("napalm", "55, 18, 58, 22"));
  assert_comes_true(1, IS_IN("basic", "following_path"));
  assert_comes_true(5, IS_IN("basic", "idle"));
  assert_between(first_of("basic").position.x, 53.5, 55);
  assert_comes_true(6, game()->kills == 1);
}

TEST(followers_copy_their_leader_spend_no_routes_and_go_on_when_it_dies) {
  open_field(FAR_OFF,
             BASIC("`members`: [{`position`: [10, 20], `facing_degrees`: 0}, {`position`: [9, 20], "
                   "`facing_degrees`: 0}, {`position`: [8, 20], `facing_degrees`: 0}]"),
             PAINT("wall", "55, 12, 56, 28"));
  run_scene(scene, 180);
  assert_int_equal(count_in_state(world, named("basic"), "following_leader"), 2);
  assert_int_equal(myr_world_stats(world)->total_work[MYR_WORK_ROUTES], 1);
  assert_ok(
      myr_member_teleport(world, member(world, named("player"), 0),
                          at(first_of("basic").position.x + 9, first_of("basic").position.z)));
  const myr_subject *quarries =
      myr_population_column(world, named("basic"), "quarry", MYR_COLUMN_SUBJECT);
  assert_comes_true(3, myr_subject_equal(quarries[2], member(world, named("player"), 0)));
  assert_ok(myr_member_teleport(world, member(world, named("player"), 0), at(2, 2)));
  assert_ok(myr_member_retire(world, member(world, named("basic"), 0)));
  float full = *health_of("core");
  assert_comes_true(20, *health_of("core") < full);
}

static uint32_t ants_in(myr_area area) {
  const myr_members *ants = myr_population_members(world, named("ants"));
  uint32_t count = 0;
  for (uint32_t row = 0; row < ants->count; row++)
    count += ants->x[row] > area.x0 && ants->x[row] < area.x1 && ants->z[row] > area.z0 &&
             ants->z[row] < area.z1;
  return count;
}

#define SOME_ANTS ANTS("`count`: 200, `spawn`: [30, 17, 36, 23]")

TEST(ants_take_a_tunnel_unless_chewing_is_cheaper) {
  open_field(FAR_OFF, SOME_ANTS, PAINT("dirt", "42, 0, 58, 40") PAINT("ground", "42, 26, 58, 29"));
  assert_comes_true(15, ants_in((myr_area){44, 26, 56, 29}) > 80);
  assert_comes_true(25, count_in_state(world, named("ants"), "bite") > 10);
  assert_true(is_solid_at(myr_world_terrain(world), at(50, 20)));
  open_field(FAR_OFF, SOME_ANTS, PAINT("dirt", "48, 0, 50, 37"));
  assert_comes_true(25, ants_in((myr_area){52, 12, 70, 28}) > 100);
  assert_int_equal(ants_in((myr_area){0, 32, 80, 40}), 0);
}

TEST(ants_shun_napalm_and_slow_in_a_bog) {
  open_field(FAR_OFF, SOME_ANTS, PAINT("napalm", "48, 17, 53, 23"));
  assert_comes_true(20, ants_in((myr_area){55, 0, 80, 40}) > 190);
  open_field(FAR_OFF, ANTS(ONE_AT("40, 20")), PAINT("bog", "45, 0, 55, 40"));
  assert_comes_true(10, first_of("ants").position.x > 48);
  assert_near(first_of("ants").velocity.x, 2.7 * 0.4, 0.05);
}

TEST(a_monster_follows_only_what_it_sees_and_attacks_only_from_following) {
  uint32_t entered[4] = {0};
  static const char *const moves[] = {"punch", "area_smash", "jump", "flank"};
  open_field(FAR_OFF, MONSTERS(ONE_AT("30, 20")), "");
  run_scene(scene, 30);
  assert_comes_true(20, !IS_IN("monsters", "wander"));
  assert_true(IS_IN("monsters", "follow_target"));
  assert_between(ground_distance(first_of("monsters").position, at(70, 20)), 18, 22);
  for (int tick = 0; tick < 3000; tick++) {
    const char *before = first_of("monsters").state;
    run_scene(scene, 1);
    for (size_t i = 0; i < COUNT_OF(moves) && !IS_IN("monsters", before); i++) {
      if (!IS_IN("monsters", moves[i]))
        continue;
      entered[i]++;
      assert_string_equal(before, "follow_target");
      assert_true(i >= 2 || ground_distance(first_of("monsters").position, at(70, 20)) < 4.5F);
    }
  }
  assert_true(entered[0] > entered[1] && entered[1] > 2 && entered[2] && entered[3] > 2);
}

TEST(a_monster_picks_the_player_without_dithering_and_goes_home_when_hurt) {
  open_field("45, 30", MONSTERS(ONE_AT("10, 20")), "");
  uint32_t switches = 0;
  assert_comes_true(15, is_after("monsters", "player"));
  for (int tick = 0; tick < 600; tick++) { /* the player hops about, in sight */
    assert_ok(myr_member_teleport(world, member(world, named("player"), 0),
                                  at(45, tick / 20 % 2 ? 30 : 24)));
    run_scene(scene, 1);
    switches += !is_after("monsters", "player");
  }
  assert_int_equal(switches, 0);
  *health_of("monsters") = 60;
  assert_comes_true(1, IS_IN("monsters", "run_away"));
  assert_comes_true(20, ground_distance(first_of("monsters").position, at(10, 20)) < 5);
  assert_comes_true(20, IS_IN("monsters", "wander"));
  assert_true(*health_of("monsters") > 200);
}

TEST(monsters_keep_off_walls_hazards_and_each_other) {
  open_field(FAR_OFF, MONSTERS("`members`: [{`position`: [52, 19]}, {`position`: [52, 21.5]}]"),
             PAINT("napalm", "58, 18, 61, 22") PAINT("wall", "58, 27, 61, 30"));
  for (int tick = 0; tick < 600; tick++) {
    run_scene(scene, 1);
    myr_vec3 one = first_of("monsters").position;
    assert_true(ground_distance(one, inspect(world, member(world, named("monsters"), 1)).position) >
                1.7F);
    assert_true(myr_terrain_is_clear(myr_world_terrain(world), one, one, 0.95F));
  }
  assert_true(health_of("monsters")[0] + health_of("monsters")[1] == 800);
  assert_true(first_of("monsters").position.x > 62);
}

#define WAVE "{`at`: 0.2, `type`: `control`, `control`: `Call a wave`},"
#define ALL_THREE                                                                                  \
  BASIC("`capacity`: 200, `spawn`: [5, 5, 25, 35]")                                                \
  "," ANTS("`capacity`: 500, `spawn`: [5, 5, 25, 35]") "," MONSTERS(                               \
      "`capacity`: 4, `spawn`: [5, 5, 25, 35]")

TEST(undefended_the_core_falls_and_the_game_ends) {
  open_field(FAR_OFF, ALL_THREE, WAVE);
  assert_comes_true(90, game()->has_fallen);
  run_scene(scene, 2);
  myr_vec3 before = first_of("monsters").position;
  run_scene(scene, 120);
  assert_true(ground_distance(before, first_of("monsters").position) == 0);
  assert_int_equal(game()->kills, 0);
}

TEST(behind_a_closed_wall_the_wall_is_breached_first) {
  open_field(FAR_OFF, ALL_THREE, RING_OF("barricade") WAVE);
  float full = *health_of("core");
  assert_comes_true(60, *health_of("core") < full);
  assert_true(game()->walls_destroyed > 0);
}

TEST(with_turrets_the_first_wave_is_beaten) {
  open_field("75, 25", ALL_THREE,
             RING_OF("barricade") USE("Turret", "64, 14") USE("Turret", "64, 16")
                 USE("Turret", "64, 18") USE("Turret", "64, 22") USE("Turret", "64, 24")
                     USE("Turret", "64, 26") WAVE);
  run_scene(scene, 60);
  assert_int_equal(live(world, named("basic")) + live(world, named("ants")), 700);
  assert_comes_true(150, game()->kills > 700); /* a hurt monster may stay away */
  assert_int_equal(live(world, named("basic")) + live(world, named("ants")), 0);
  assert_false(game()->has_fallen);
}

static bool is_made_of(float x, float z, const char *material) {
  const myr_terrain *terrain = myr_world_terrain(world);
  return myr_terrain_at(terrain, at(x, z)) == myr_terrain_find_material(terrain, material);
}

static void use(siege_control control, float x, float z) {
  siege_game.control(world, control, at(x, z));
  run_scene(scene, 1);
}

TEST(the_player_walks_through_gates_builds_digs_and_shoots) {
  open_scene(SAMPLES "/siege/siege.scene.json", 1);
  run_scene(scene, 2);
  use(SIEGE_MOVE, 144, 125);
  assert_comes_true(8, ground_distance(first_of("player").position, at(144, 125)) < 1);
  assert_comes_true(1, is_made_of(144, 131.5F, "gate"));
  use(SIEGE_WALL, 150, 120);
  use(SIEGE_TURRET, 151, 120);
  use(SIEGE_NAPALM, 140, 118);
  assert_true(is_made_of(149, 119, "barricade") && is_made_of(151, 120, "turret") &&
              is_made_of(142, 120, "napalm"));
  use(SIEGE_DIG, 150, 120);
  use(SIEGE_WALL, 144, 144);
  use(SIEGE_WALL, -5, NAN);
  assert_true(is_made_of(151, 120, "ground") && is_made_of(144, 144, "ground"));
  assert_comes_true(2, game()->turret_count == 4);
  assert_ok(myr_member_teleport(world, member(world, named("basic"), 0), at(165, 125)));
  run_scene(scene, 1);
  use(SIEGE_SHOOT, 165, 125);
  assert_int_equal(game()->kills, 1);
  assert_comes_true(16, is_made_of(142, 120, "ground"));
}

TEST(a_recorded_siege_replays_and_restores_to_the_same_hashes) {
  myr_recorder *recorder;
  myr_replay *replay;
  myr_snapshot *snapshot;
  open_field("60, 8", ALL_THREE,
             RING_OF("barricade") USE("Turret", "64, 20") USE("Napalm", "55, 30") WAVE);
  assert_ok(myr_recorder_open(
      world, &(myr_recorder_def){sizeof(myr_recorder_def), "siege.rec", 650}, &recorder, NULL));
  run_scene(scene, 800);
  saved_game save = save_game(world);
  assert_ok(myr_snapshot_create(world, &snapshot));
  run_scene(scene, 500);
  assert_ok(myr_recorder_close(recorder, NULL));
  uint64_t hash = myr_world_hash(world);
  assert_true(game()->kills > 100 && game()->walls_destroyed);
  assert_ok(myr_snapshot_restore(snapshot));
  run_scene(scene, 500);
  assert_int_equal(myr_world_hash(world), hash);
  myr_snapshot_destroy(snapshot);
  open_scene("field.scene.json", 1);
  assert_ok(myr_world_load(world, save.bytes, save.size, MYR_LOAD_EXACT));
  run_scene(scene, 500);
  assert_int_equal(myr_world_hash(world), hash);
  assert_ok(myr_replay_open("siege.rec", NULL, &replay, NULL));
  for (int tick = 0; tick < 1300; tick++)
    assert_ok(myr_replay_step(replay, NULL));
  assert_int_equal(myr_replay_step(replay, NULL), MYR_ENDED); /* on what the rules did after that */
  assert_int_equal(myr_world_hash(myr_replay_world(replay)), hash);
  myr_replay_destroy(replay);
  free(save.bytes);
}

/* It stops as soon as it has seen everything. */
TEST(the_first_three_minutes_show_every_state_kills_and_a_breach) {
  static const char *const states[][2] = {
      {"basic", "idle"},        {"basic", "leader"},         {"basic", "following_leader"},
      {"basic", "attack_wall"}, {"basic", "following_path"}, {"ants", "stream"},
      {"ants", "bite"},         {"monsters", "wander"},      {"monsters", "follow_target"},
      {"monsters", "flank"},    {"monsters", "jump"},        {"monsters", "run_away"},
      {"monsters", "punch"},    {"monsters", "area_smash"}};
  uint32_t unseen = (1U << COUNT_OF(states)) - 1;
  if (IS_SANITIZED) /* which would take minutes */
    skip();
  open_scene(SAMPLES "/siege/siege.scene.json", 7);
  while (unseen || !game()->kills || !game()->walls_destroyed) {
    run_scene(scene, 12);
    for (size_t i = 0; i < COUNT_OF(states); i++)
      if (unseen >> i & 1 && count_in_state(world, named(states[i][0]), states[i][1]))
        unseen ^= 1U << i;
    assert_between(myr_world_seconds(world), 0, 180);
  }
  assert_int_equal(myr_world_stats(world)->allocations_while_stepping, 0);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      T(a_basic_member_takes_a_path_to_the_core_and_uses_both_attacks),
      T(a_basic_member_turns_on_the_player_only_at_close_sight),
      T(a_basic_member_walks_into_what_was_built_and_attacks_it),
      T(a_basic_member_balks_at_napalm_only_when_it_feels_it),
      T(followers_copy_their_leader_spend_no_routes_and_go_on_when_it_dies),
      T(ants_take_a_tunnel_unless_chewing_is_cheaper),
      T(ants_shun_napalm_and_slow_in_a_bog),
      T(a_monster_follows_only_what_it_sees_and_attacks_only_from_following),
      T(a_monster_picks_the_player_without_dithering_and_goes_home_when_hurt),
      T(monsters_keep_off_walls_hazards_and_each_other),
      T(undefended_the_core_falls_and_the_game_ends),
      T(behind_a_closed_wall_the_wall_is_breached_first),
      T(with_turrets_the_first_wave_is_beaten),
      T(the_player_walks_through_gates_builds_digs_and_shoots),
      T(a_recorded_siege_replays_and_restores_to_the_same_hashes),
      T(the_first_three_minutes_show_every_state_kills_and_a_breach)};
  char folder[] = "/tmp/myriad-siege-XXXXXX";
  if (!mkdtemp(folder) || chdir(folder) != 0)
    return 1;
  int failed = cmocka_run_group_tests(tests, NULL, close_scene);
  remove("field.scene.json");
  remove("siege.rec");
  return failed || rmdir(folder) != 0;
}
