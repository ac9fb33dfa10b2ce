/* The arena sample: its rules, its fairness, and the balance of its brains. */
#include "support.h"

#include "samples/arena/duel.h"
#include "samples/games.h"

#define FOLDER SAMPLES "/arena/"

static myr_scene *open_arena(uint64_t seed, const myr_world_def *world) {
  myr_scene *scene;
  myr_error error;
  myr_scene_def def = {.size = sizeof def,
                       .path = FOLDER "arena.scene.json",
                       .world = world,
                       .has_seed = true,
                       .seed = seed,
                       .games = sample_games};
  if (myr_scene_open(&def, &scene, &error) != MYR_OK)
    fail_msg("%s", error.message);
  return scene;
}

static arena_state *state_of(myr_scene *scene) {
  return myr_world_game_state(myr_scene_world(scene));
}

static const arena_score *fight(myr_scene *scene, uint32_t rounds) {
  while (state_of(scene)->scored_rounds < rounds)
    run_scene(scene, 1);
  return state_of(scene)->scores;
}

static void set_brain(myr_scene *scene, const char *population, myr_brain *brain) {
  myr_world *world = myr_scene_world(scene);
  assert_ok(myr_population_set_brain(world, myr_world_find_population(world, population), brain));
  myr_brain_destroy(brain);
}

static void set_parameter(myr_scene *scene, uint32_t ring, const char *name, float value) {
  myr_world *world = myr_scene_world(scene);
  myr_population_id population = myr_world_find_population(world, arena_brains[ring]);
  assert_ok(myr_population_set_parameter(world, population, name, value));
}

TEST(every_brain_wins_from_40_to_90_percent_and_within_20_points_of_the_others) {
  if (IS_SANITIZED) /* which would take minutes */
    skip();
  for (uint64_t seed = 1; seed <= 2; seed++) {
    myr_scene *scene = open_arena(seed, NULL);
    const arena_score *scores = fight(scene, 1000);
    for (const arena_score *s = scores; s < scores + ARENA_RINGS; s++) {
      assert_int_equal(s->wins + s->losses + s->draws, 1000);
      assert_between(s->wins, 400, 900);
      for (const arena_score *other = scores; other < s; other++)
        assert_near(s->wins, (double)other->wins, 200);
    }
    assert_int_equal(myr_world_stats(myr_scene_world(scene))->allocations_while_stepping, 0);
    myr_scene_destroy(scene);
  }
}

/* Rings differ only in how their coordinates round. Had each its own luck, 40% of the outcomes
 * would differ. */
TEST(one_brain_has_the_same_fights_in_every_ring) {
  myr_scene *scene = open_arena(4, NULL);
  uint32_t differences = 0;
  for (uint32_t ring = 0; ring < ARENA_RINGS; ring++) {
    myr_brain *brain;
    assert_ok(myr_brain_load_file(FOLDER "tree.brain.json", NULL, &brain, NULL));
    set_brain(scene, arena_brains[ring], brain);
  }
  for (uint32_t round = 1; round <= 100; round++) {
    fight(scene, round);
    for (uint32_t ring = 1; ring < ARENA_RINGS; ring++)
      differences += state_of(scene)->bouts[ring].outcome != state_of(scene)->bouts[0].outcome;
  }
  assert_between(differences, 0, 30);
  assert_between(state_of(scene)->scores[0].wins, 40, 90);
  myr_scene_destroy(scene);
}

TEST(healing_and_cover_both_pay) {
  enum { GOAP = 2, HTN = 3 };
  myr_scene *whole = open_arena(5, NULL), *lacking = open_arena(5, NULL);
  set_parameter(lacking, GOAP, "dash", 0);
  set_parameter(lacking, HTN, "low_health", 0);
  const arena_score *with = fight(whole, 200), *without = fight(lacking, 200);
  assert_between((double)with[GOAP].wins - without[GOAP].wins, 10, 200);
  assert_between((double)with[HTN].wins - without[HTN].wins, 10, 200);
  myr_scene_destroy(whole);
  myr_scene_destroy(lacking);
}

/* The hero of the first ring stands still, and a wall goes up once the enemy has begun to aim. */
static float health_after_first_shot(bool builds_wall, uint32_t *end) {
  myr_scene *scene = open_arena(1, NULL);
  myr_world *world = myr_scene_world(scene);
  duel d;
  set_brain(scene, arena_brains[0], load_brain(stand_idle));
  run_scene(scene, 3);
  assert_true(arena_find_duel(world, 0, &d));
  assert_ok(myr_member_teleport(world, d.fighters[ARENA_HERO].subject, at(2, 2)));
  assert_ok(myr_member_teleport(world, d.fighters[ARENA_ENEMY].subject, at(6.5F, 2)));
  while (arena_find_duel(world, 0, &d) && *factor_of(&d.fighters[ARENA_ENEMY], AIM) == 0)
    run_scene(scene, 1);
  if (builds_wall)
    assert_ok(myr_world_fill(world, (myr_area){3.1F, 1.1F, 3.9F, 2.9F}, MYR_WALL));
  while (arena_find_duel(world, 0, &d) && !d.bout->shots[ARENA_ENEMY].fired)
    run_scene(scene, 1);
  float health = *factor_of(&d.fighters[ARENA_HERO], HEALTH);
  *end = d.bout->shots[ARENA_ENEMY].end;
  myr_scene_destroy(scene);
  return health;
}

TEST(cover_blocks_a_shot_that_would_have_hit) {
  uint32_t end;
  assert_between(health_after_first_shot(false, &end), 0.67, 0.83);
  assert_int_equal(end, ARENA_HIT);
  assert_true(health_after_first_shot(true, &end) == 1);
  assert_int_equal(end, ARENA_BLOCKED);
}

TEST(a_save_from_mid_fight_goes_on_alike_on_another_engine) {
  myr_pool *pool;
  myr_world_def engine = world_def();
  assert_ok(myr_pool_create(3, NULL, &pool, NULL));
  engine.jobs = myr_pool_jobs(pool);
  engine.simd = MYR_SIMD_SCALAR;
  myr_scene *straight = open_arena(6, NULL), *loaded = open_arena(6, &engine);
  run_scene(straight, 150);
  assert_int_equal(state_of(straight)->phase, ARENA_FIGHTING);
  saved_game save = save_game(myr_scene_world(straight));
  assert_ok(myr_world_load(myr_scene_world(loaded), save.bytes, save.size, MYR_LOAD_EXACT));
  fight(straight, 5);
  fight(loaded, 5);
  assert_true(myr_world_hash(myr_scene_world(straight)) == myr_world_hash(myr_scene_world(loaded)));
  free(save.bytes);
  myr_scene_destroy(straight);
  myr_scene_destroy(loaded);
  myr_pool_destroy(pool);
}

RUN_TESTS(T(every_brain_wins_from_40_to_90_percent_and_within_20_points_of_the_others),
          T(one_brain_has_the_same_fights_in_every_ring), T(healing_and_cover_both_pay),
          T(cover_blocks_a_shot_that_would_have_hit),
          T(a_save_from_mid_fight_goes_on_alike_on_another_engine))
