/* The heist sample: each thing that its guards do, and its locks. */
#include "cli/bake/mesh.h"
#include "support.h"

#include "ground/ground.h"
#include "samples/games.h"
#include "samples/heist/heist.h"

enum { GUARDS = 12, SECOND = 60, LOBBY_GUARD = 1 };

typedef struct heist {
  myr_scene *scene;
  myr_world *world;
  myr_population_id guards;
  myr_subject player;
  heist_state *state;
} heist;

static heist open_heist(void) {
  myr_scene_def def = {.size = sizeof def,
                       .path = SAMPLES "/heist/heist.scene.json",
                       .games = sample_games,
                       .bake_file = bake_mesh_file};
  heist h;
  assert_ok(myr_scene_open(&def, &h.scene, NULL));
  h.world = myr_scene_world(h.scene);
  h.guards = myr_world_find_population(h.world, "guards");
  h.player = member(h.world, myr_world_find_population(h.world, "player"), 0);
  h.state = myr_world_game_state(h.world);
  run_ticks(h.world, 1);
  return h;
}

/* With the rules, and without the scene's events. */
static void play(const heist *h, uint32_t ticks) {
  while (ticks--) {
    run_ticks(h->world, 1);
    heist_game.tick(h->world, (float)DT);
  }
}

static myr_member_info guard(const heist *h, uint32_t slot) {
  return inspect(h->world, member(h->world, h->guards, slot));
}

static bool is_in(const heist *h, uint32_t slot, const char *state) {
  return strcmp(guard(h, slot).state, state) == 0;
}

static bool can_see(const heist *h, myr_vec3 from, myr_vec3 to) {
  return myr_ground_can_see(myr_ground_of(myr_world_terrain(h->world)), from, to);
}

/* The player stands in the lobby, where one guard has just heard a coin fall. */
static myr_vec3 walk_in(const heist *h) {
  myr_vec3 thief = {24, 0, 25};
  assert_ok(myr_member_teleport(h->world, h->player, thief));
  assert_ok(myr_world_post_noise(h->world, (myr_noise){thief, 0.6F, MYR_ALL_CATEGORIES}));
  return thief;
}

TEST(a_guard_calls_those_in_range_on_both_floors) {
  heist h = open_heist();
  walk_in(&h);
  for (int tick = 0; tick < 3 * SECOND && !is_in(&h, LOBBY_GUARD, "fight"); tick++)
    play(&h, 1);
  assert_true(is_in(&h, LOBBY_GUARD, "fight"));
  play(&h, SECOND);
  uint32_t coming[2] = {0}, unaware = 0;
  for (uint32_t slot = 0; slot < GUARDS; slot++) {
    float metres = myr_distance3(guard(&h, slot).position, guard(&h, LOBBY_GUARD).position);
    coming[guard(&h, slot).home.y > 1] += is_in(&h, slot, "flank");
    unaware += is_in(&h, slot, "patrol");
    assert_true(metres > 13 || !is_in(&h, slot, "patrol"));
  }
  assert_true(coming[0] >= 2 && coming[1] >= 2);
  assert_true(unaware > 0);
  myr_scene_destroy(h.scene);
}

TEST(guards_reload_where_the_thief_cannot_see_them) {
  heist h = open_heist();
  myr_vec3 thief = walk_in(&h);
  bool has_hidden[GUARDS] = {0};
  uint32_t hiders = 0;
  for (int tick = 0; tick < 30 * SECOND; tick += 10) {
    h.state->wounds = 0;
    play(&h, 10);
    for (uint32_t slot = 0; slot < GUARDS; slot++) {
      myr_vec3 p = guard(&h, slot).position;
      for (int i = 0; is_in(&h, slot, "in_cover") && i < 12; i++)
        assert_false(
            can_see(&h, thief, (myr_vec3){p.x + cosf(i) * 0.3F, p.y, p.z + sinf(i) * 0.3F}));
      hiders += is_in(&h, slot, "in_cover") && !has_hidden[slot];
      has_hidden[slot] |= is_in(&h, slot, "in_cover");
    }
  }
  assert_true(hiders >= 5);
  myr_scene_destroy(h.scene);
}

TEST(guards_flank_to_a_line_of_fire_on_another_side) {
  heist h = open_heist();
  myr_vec3 thief = walk_in(&h), caller = guard(&h, LOBBY_GUARD).position;
  uint32_t flankers = 0, sides = 0;
  play(&h, 3 * SECOND);
  for (uint32_t slot = 0; slot < GUARDS; slot++) {
    myr_place spot = myr_member_picked_point(h.world, member(h.world, h.guards, slot));
    if (!is_in(&h, slot, "flank") || !spot.known)
      continue;
    myr_vec3 p = spot.position;
    assert_true(can_see(&h, p, thief));
    assert_between(ground_distance(p, thief), 5, 9.01);
    float along = (p.x - thief.x) * (caller.x - thief.x) + (p.z - thief.z) * (caller.z - thief.z);
    assert_between(along / ground_distance(p, thief) / ground_distance(caller, thief), -1, 0.7);
    flankers++;
    sides |= 1U << (p.x > thief.x);
  }
  assert_true(flankers >= 4);
  assert_int_equal(sides, 3);
  myr_scene_destroy(h.scene);
}

TEST(guards_search_one_new_place_after_another_and_then_go_back) {
  heist h = open_heist();
  myr_vec3 coin = {9, 3.5F, 14}, spots[64];
  uint32_t count = 0, searcher = 10;
  assert_ok(myr_world_post_noise(h.world, (myr_noise){coin, 0.55F, MYR_ALL_CATEGORIES}));
  play(&h, SECOND);
  assert_true(is_in(&h, searcher, "search"));
  for (int tick = 0; tick < 24 * SECOND; tick += 10) {
    play(&h, 10);
    myr_place spot = myr_member_picked_point(h.world, member(h.world, h.guards, searcher));
    if (!spot.known || (count && ground_distance(spots[count - 1], spot.position) == 0))
      continue;
    for (uint32_t i = 0; i < count; i++)
      assert_true(ground_distance(spots[i], spot.position) > 2);
    assert_near(spot.position.y, coin.y, 1);
    spots[count++] = spot.position;
  }
  assert_in_range(count, 3, 60);
  play(&h, 25 * SECOND);
  assert_int_equal(count_in_state(h.world, h.guards, "patrol"), GUARDS);
  myr_scene_destroy(h.scene);
}

static void send_thief(const heist *h, myr_vec3 to) {
  heist_game.control(h->world, HEIST_MOVE, to);
  play(h, 25 * SECOND);
}

TEST(the_vault_needs_the_keys_and_the_gold_the_van) {
  heist h = open_heist();
  myr_vec3 gold = {24, 3.5F, 6};
  assert_ok(myr_population_resize(h.world, h.guards, 0));
  send_thief(&h, gold);
  assert_false(h.state->has_gold);
  send_thief(&h, at(41.5F, 6));
  send_thief(&h, gold);
  assert_true(h.state->has_keys && h.state->has_gold && !h.state->escapes);
  send_thief(&h, at(3, 37));
  assert_true(h.state->escapes == 1 && !h.state->has_keys);
  myr_scene_destroy(h.scene);
}

TEST(a_thief_who_stays_can_fell_a_guard_and_is_arrested) {
  heist h = open_heist();
  walk_in(&h);
  play(&h, SECOND);
  heist_game.control(h.world, HEIST_SHOOT, guard(&h, LOBBY_GUARD).position);
  play(&h, 30 * SECOND);
  assert_int_equal(live(h.world, h.guards), GUARDS - 1);
  assert_int_equal(h.state->arrests, 1);
  myr_scene_destroy(h.scene);
}

RUN_TESTS(T(a_guard_calls_those_in_range_on_both_floors),
          T(guards_reload_where_the_thief_cannot_see_them),
          T(guards_flank_to_a_line_of_fire_on_another_side),
          T(guards_search_one_new_place_after_another_and_then_go_back),
          T(the_vault_needs_the_keys_and_the_gold_the_van),
          T(a_thief_who_stays_can_fell_a_guard_and_is_arrested))
