/* What brains ask about other members, and about the ground between two points. */
#include "brain/evaluate.h"
#include "members/world.h"
#include "viaduct.h"

/* A brain that stands still, and reads `expression`. */
static const char *reading(const char *facts, const char *expression) {
  static char brain[1024];
  snprintf(brain, sizeof brain,
           "{`facts`: {%s}, `conditions`: {`asked`: `%s`}, `root`: {`type`: `idle`}}", facts,
           expression);
  return brain;
}

/* What the member's brain gets now for a call, which is named as it is written. */
static float answer(myr_world *world, myr_subject subject, const char *call) {
  const myr_binding *b = world->slots[subject.population].population->binding;
  uint32_t fact = myr_program_find_fact(b->program, call);
  assert_int_not_equal(fact, MYR_NONE);
  myr_thinker thinker = {b->program, &b->minds, .row = myr_member_row(world, subject)};
  return myr_fact_value(&thinker, fact);
}

static myr_subject add_one(myr_world *world, const char *name, myr_vec3 where, float radius,
                           const char *brain) {
  myr_population_def def = swarm_def(1);
  def.name = name;
  def.radius = (myr_trait){radius, radius};
  def.placements = &(myr_placement){where};
  def.placement_count = 1;
  myr_population_id id = add_swarm(world, def, brain);
  run_ticks(world, 1);
  return member(world, id, 0);
}

TEST(gaps_distances_and_sight_lines_are_between_the_things_named) {
  myr_terrain *terrain = open_ground(40, 40, 1);
  add_wall(terrain, 20, 0, 21, 20);
  myr_world *world = make_world(world_def(), terrain);
  myr_subject giant = add_one(world, "giant", at(15, 5), 2, stand_idle);
  myr_subject asker =
      add_one(world, "asker", at(5, 5), 0.5F,
              reading("`foe`: null, `nobody`: null, `behind`: [27, 9, 10], `round`: [24, 35]",
                      "gap(foe) + gap(behind) + gap(nobody) + gap(self) + distance(foe, behind) + "
                      "distance(nobody, foe) + hidden(behind, foe) + hidden(round, self) + "
                      "hidden(self, nobody) + distance(foe)"));
  assert_ok(myr_member_set_subject_fact(world, asker, "foe", giant));
  run_ticks(world, 1);
  assert_near(answer(world, asker, "distance(foe)"), 10, 1e-4);
  assert_near(answer(world, asker, "gap(foe)"), 7.5, 1e-4);
  assert_near(answer(world, asker, "gap(behind)"), sqrt(22 * 22 + 5 * 5) - 0.5, 1e-4);
  assert_true(answer(world, asker, "gap(nobody)") == 1e9F);
  assert_true(answer(world, asker, "gap(self)") == 0);
  assert_near(answer(world, asker, "distance(foe, behind)"), 13, 1e-4);
  assert_true(answer(world, asker, "distance(nobody, foe)") == 1e9F);
  assert_true(answer(world, asker, "hidden(behind, foe)") == 1);
  assert_true(answer(world, asker, "hidden(round, self)") == 0);
  assert_true(answer(world, asker, "hidden(self, nobody)") == 1);
  assert_ok(myr_world_fill(world, (myr_area){20, 0, 21, 20}, MYR_GROUND));
  run_ticks(world, 1);
  assert_true(answer(world, asker, "hidden(behind, foe)") == 0);
  myr_world_destroy(world);
}

/* With its memory full of a nearer target, `sees` has to test the line itself. */
TEST(one_whose_memory_is_full_sees_along_its_own_floor_only) {
  myr_world *world = make_world(world_def(), level_ground(bake_viaduct(BRIDGE)));
  add_marker(world, "near", (myr_vec3){17, 4, 4});
  add_marker(world, "along", (myr_vec3){24, 4, 4});
  add_marker(world, "below", at(20, 4));
  myr_subject watcher = add_one(world, "watcher", (myr_vec3){16, 4, 4}, 0.3F,
                                reading("", "sees(along) + sees(below)"));
  run_ticks(world, 40);
  assert_int_equal(answer(world, watcher, "sees(along)"), 1);
  assert_int_equal(answer(world, watcher, "sees(below)"), 0);
  myr_world_destroy(world);
}

/* The one on the bridge is straight above the one below it. */
TEST(on_a_level_floors_hide_and_part_those_on_them) {
  myr_level *level = bake_viaduct(BRIDGE);
  myr_terrain *terrain;
  myr_terrain_def map;
  myr_terrain_def_init(&map, sizeof map);
  map.level = level;
  assert_ok(myr_terrain_create(&map, &terrain, NULL));
  myr_level_destroy(level);
  myr_world *world = make_world(world_def(), terrain);
  add_marker(world, "below", at(18, 4));
  myr_subject above =
      add_one(world, "above", (myr_vec3){18, 4, 4}, 0.3F,
              reading("`west`: [5, 4.6, 4], `yard`: [18, 0.6, 15]",
                      "hidden(self, below) + hidden(west, self) + hidden(yard, below) + "
                      "hidden(west, below) + distance(west, self) + gap(below) + "
                      "nearby(below, 3) + nearby(below, 5)"));
  assert_true(answer(world, above, "hidden(self, below)") == 1);
  assert_true(answer(world, above, "hidden(west, self)") == 0);
  assert_true(answer(world, above, "hidden(yard, below)") == 0);
  assert_true(answer(world, above, "hidden(west, below)") == 1);
  assert_near(answer(world, above, "distance(west, self)"), 13, 0.005);
  assert_between(answer(world, above, "gap(below)"), 3, 3.7);
  assert_true(answer(world, above, "nearby(below, 3)") == 0);
  assert_true(answer(world, above, "nearby(below, 5)") == 1);
  myr_world_destroy(world);
}

static myr_population_def named(const char *name, uint32_t count, myr_area spawn) {
  myr_population_def def = swarm_def(count);
  def.name = name;
  def.spawn = spawn;
  def.think_interval = 0;
  return def;
}

static float *numbers(myr_world *world, myr_population_id id, const char *name) {
  float *column = myr_population_column(world, id, name, MYR_COLUMN_FLOAT);
  assert_non_null(column);
  return column;
}

static myr_world *threaded_world(myr_pool **pool) {
  myr_world_def def = world_def();
  assert_ok(myr_pool_create(3, NULL, pool, NULL));
  def.jobs = myr_pool_jobs(*pool);
  return make_world(def, NULL);
}

TEST(a_subject_gives_its_facts_and_traits_and_zero_for_what_it_lacks) {
  myr_world *world = make_world(world_def(), NULL);
  myr_subject asker = add_one(world, "asker", at(0, 0), 0.5F,
                              reading("`foe`: null", "foe.health + foe.radius + foe.speed + "
                                                     "foe.mana + foe.lair + self.radius"));
  myr_subject ogre =
      add_one(world, "ogre", at(9, 0), 2, reading("`health`: 7, `speed`: 99, `lair`: [1, 1]", "1"));
  assert_true(answer(world, asker, "foe.health") == 0);
  assert_ok(myr_member_set_subject_fact(world, asker, "foe", ogre));
  for (myr_stage stage = 0; stage <= MYR_STAGE_PUBLISH; stage++) {
    assert_ok(myr_world_run_stage(world, stage, DT));
    assert_true(answer(world, asker, "foe.health") == 7);
    assert_true(answer(world, asker, "foe.radius") == 2);
    assert_true(answer(world, asker, "foe.speed") == 99);
    assert_true(answer(world, asker, "foe.mana") == 0);
    assert_true(answer(world, asker, "foe.lair") == 0);
    assert_true(answer(world, asker, "self.radius") == 0.5F);
  }
  assert_ok(myr_member_retire(world, ogre));
  run_ticks(world, 1);
  assert_true(answer(world, asker, "foe.health") == 0);
  myr_world_destroy(world);
}

/* Each takes the number of the next in a ring, in every tick. Any read of a fresh write would make
 * a number skip a member. */
TEST(others_facts_are_read_as_the_tick_began_on_any_thread) {
  enum { COUNT = 3000, TICKS = 12 };
  myr_pool *pool;
  myr_world *world = threaded_world(&pool);
  myr_population_id ring = add_swarm(
      world, named("ring", COUNT, (myr_area){0, 0, 200, 200}),
      "{`facts`: {`next`: null, `n`: 0}, `root`: {`type`: `set`, `facts`: {`n`: `next.n`}}}");
  run_ticks(world, 20);
  myr_subject *next = myr_population_column(world, ring, "next", MYR_COLUMN_SUBJECT);
  for (uint32_t slot = 0; slot < COUNT; slot++) {
    uint32_t row = myr_member_row(world, member(world, ring, slot));
    next[row] = member(world, ring, (slot + COUNT - 1) % COUNT);
    numbers(world, ring, "n")[row] = (float)slot;
  }
  run_ticks(world, TICKS);
  for (uint32_t slot = 0; slot < COUNT; slot++)
    assert_int_equal(numbers(world, ring, "n")[myr_member_row(world, member(world, ring, slot))],
                     (slot + COUNT - TICKS) % COUNT);
  myr_world_destroy(world);
  myr_pool_destroy(pool);
}

static uint32_t count_by_hand(const myr_members *all, const myr_members *own, uint32_t row,
                              float metres) {
  uint32_t count = 0;
  for (uint32_t i = 0; i < all->count; i++)
    count += !(all == own && i == row) &&
             myr_distance3((myr_vec3){own->x[row], own->y[row], own->z[row]},
                           (myr_vec3){all->x[i], all->y[i], all->z[i]}) <= metres;
  return count;
}

/* The second half stand on a lattice, so that many are exactly at the rim. */
TEST(nearby_agrees_with_counting_by_hand) {
  for (uint64_t seed = 1, random = 1; seed <= SEEDS(8); seed++) {
    myr_world *world = make_world(world_def(), NULL);
    uint32_t count = 1 + next_random(&random) % 700;
    myr_population_def def = named("sheep", count, (myr_area){0, 0, 30, 30});
    myr_placement lattice[350];
    for (uint32_t i = 0; i < COUNT_OF(lattice); i++)
      lattice[i] = (myr_placement){at((float)(i % 19), (float)(i / 19 % 9))};
    def.placements = lattice;
    def.placement_count = count / 2;
    def.host_moves = true;
    const char *brain = "{`facts`: {`reach`: 0, `n`: 0}, `root`: {`type`: `set`, `facts`: "
                        "{`n`: `nearby(sheep, reach * 2)`}}}";
    myr_population_id ids[] = {add_swarm(world, def, brain), {0}};
    def = named("wolves", 40, (myr_area){-9, -9, 40, 40});
    def.host_moves = true;
    ids[1] = add_swarm(world, def, brain);
    run_ticks(world, 5);
    for (int k = 0; k < 2; k++)
      for (uint32_t row = 0; row < live(world, ids[k]); row++)
        numbers(world, ids[k], "reach")[row] = (float)(next_random(&random) % 40) / 2 - 1;
    run_ticks(world, 2);
    for (int k = 0; k < 2; k++) {
      const myr_members *own = myr_population_members(world, ids[k]);
      for (uint32_t row = 0; row < own->count; row++) {
        uint32_t wanted = count_by_hand(myr_population_members(world, ids[0]), own, row,
                                        numbers(world, ids[k], "reach")[row] * 2);
        assert_int_equal(numbers(world, ids[k], "n")[row], wanted);
        assert_int_equal(answer(world, myr_members_subject(own, row), "nearby(sheep, reach * 2)"),
                         wanted);
      }
    }
    myr_world_destroy(world);
  }
}

TEST(a_sleeping_member_wakes_for_what_others_do_and_nearby_follows_a_name) {
  myr_world *world = make_world(world_def(), NULL);
  myr_population_def foes = named("foes", 0, (myr_area){0, 0, 1, 1});
  foes.capacity = 3;
  myr_population_id foe_id = add_swarm(world, foes, stand_idle);
  myr_subject king = add_one(world, "crown", at(50, 50), 1, reading("`health`: 1", "1"));
  myr_population_id guards = add_swarm(
      world, named("guards", 100, (myr_area){5, 5, 15, 15}),
      "{`facts`: {`king`: null}, `root`: {`type`: `machine`, `states`: {"
      "`calm`: {`transitions`: [{`when`: `nearby(foes, 40) == 2`, `to`: `alert`}]},"
      "`alert`: {`transitions`: [{`when`: `king.health < 0.5`, `to`: `grief`}]}, `grief`: {}}}}");
  run_ticks(world, 10);
  for (uint32_t slot = 0; slot < 100; slot++)
    assert_ok(myr_member_set_subject_fact(world, member(world, guards, slot), "king", king));
  assert_ok(myr_world_remove_population(world, foe_id));
  run_ticks(world, 10);
  assert_int_equal(count_in_state(world, guards, "calm"), 100);
  foes.count = 2;
  add_swarm(world, foes, stand_idle);
  run_ticks(world, 10);
  assert_int_equal(count_in_state(world, guards, "alert"), 100);
  assert_ok(myr_member_set_fact(world, king, "health", 0.25F));
  run_ticks(world, 1);
  assert_int_equal(count_in_state(world, guards, "grief"), 100);
  myr_world_destroy(world);
}

enum { FOES = 8, FOE_CATEGORY = 4 };

/* Every attacker has seen every foe before `go` lets them all choose in one tick. */
static myr_population_id add_armies(myr_world *world, uint32_t attackers, const char *consideration,
                                    myr_population_id *foes) {
  myr_population_def def = named("foes", FOES, (myr_area){40, 0, 60, 20});
  def.category = FOE_CATEGORY;
  *foes = add_swarm(world, def, reading("`health`: 1", "1"));
  def = named("army", attackers, (myr_area){0, 0, 30, 30});
  def.sees = FOE_CATEGORY;
  def.sight = (myr_trait){200, 200};
  def.field_of_view = 6.2831853F;
  def.memory_capacity = FOES;
  char brain[1024];
  snprintf(brain, sizeof brain,
           "{`parameters`: {`go`: 0}, `facts`: {`quarry`: null}, `conditions`: {`c`: "
           "`claims(quarry)`}, `root`: {`type`: `utility`, `options`: [{`for_each_target`: true, "
           "`when`: `go`, `considerations`: [%s], "
           "`do`: {`type`: `remember`, `as`: `quarry`, `keep`: true}}]}}",
           consideration);
  myr_population_id army = add_swarm(world, def, brain);
  run_ticks(world, 20);
  assert_ok(myr_population_set_parameter(world, army, "go", 1));
  run_ticks(world, 1);
  return army;
}

/* Also checks each attacker's `claims` against the count. Gives the most on one foe. */
static uint32_t most_attackers(myr_world *world, myr_population_id army) {
  const myr_subject *quarry = myr_population_column(world, army, "quarry", MYR_COLUMN_SUBJECT);
  const myr_members *m = myr_population_members(world, army);
  uint32_t counts[FOES] = {0}, most = 0;
  for (uint32_t row = 0; row < m->count; row++) {
    assert_int_not_equal(myr_member_row(world, quarry[row]), MYR_NONE);
    most = myr_max_u32(most, ++counts[quarry[row].slot]);
  }
  for (uint32_t row = 0; row < m->count; row++)
    assert_int_equal(answer(world, myr_members_subject(m, row), "claims(quarry)"),
                     counts[quarry[row].slot] - 1);
  return most;
}

#define BY_CLAIMS "{`input`: `claims(target)`, `range`: [2000, 0]}"

TEST(an_army_that_weighs_claims_spreads_its_attacks_within_one_tick) {
  uint64_t hashes[2];
  for (int is_threaded = 0; is_threaded < 2; is_threaded++) {
    myr_pool *pool = NULL;
    myr_world *world = is_threaded ? threaded_world(&pool) : make_world(world_def(), NULL);
    myr_population_id foes, army = add_armies(world, 1120, BY_CLAIMS, &foes);
    assert_int_equal(most_attackers(world, army), 1120 / FOES);
    assert_ok(myr_member_retire(world, member(world, foes, 3)));
    run_ticks(world, 1);
    assert_int_equal(most_attackers(world, army), 1120 / (FOES - 1));
    assert_ok(myr_population_resize(world, army, 700));
    run_ticks(world, 10);
    assert_int_equal(most_attackers(world, army), 100);
    hashes[is_threaded] = myr_world_hash(world);
    myr_world_destroy(world);
    myr_pool_destroy(pool);
  }
  assert_int_equal(hashes[0], hashes[1]);
}

TEST(a_limit_on_claims_holds_as_choices_change_whoever_is_watched_on_any_threads) {
  enum { ATTACKERS = 800, LIMIT = 150 };
  uint64_t hashes[2];
  for (int is_threaded = 0; is_threaded < 2; is_threaded++) {
    uint64_t seed = 1;
    myr_pool *pool = NULL;
    myr_world *world = is_threaded ? threaded_world(&pool) : make_world(world_def(), NULL);
    myr_population_id foes,
        army = add_armies(
            world, ATTACKERS,
            "{`input`: `claims(target)`, `range`: [150, 149]}, {`input`: `target.health`}", &foes);
    for (uint32_t tick = 0; tick < 20; tick++) {
      assert_ok(myr_member_set_fact(world, member(world, foes, next_random(&seed) % FOES), "health",
                                    (float)(1 + next_random(&seed) % 100) / 100));
      if (is_threaded)
        assert_ok(myr_world_watch(world, member(world, army, tick * 37)));
      run_ticks(world, 1);
      assert_int_equal(most_attackers(world, army), LIMIT);
    }
    hashes[is_threaded] = myr_world_hash(world);
    myr_world_destroy(world);
    myr_pool_destroy(pool);
  }
  assert_int_equal(hashes[0], hashes[1]);
}

/* Each strike ends the option. The foe has room for three, and thirty want it. */
TEST(an_attacker_keeps_its_place_between_strikes_and_frees_it_when_it_gives_up) {
  myr_world *world = make_world(world_def(), NULL);
  add_marker(world, "foe", at(5, 5));
  myr_population_def def = named("army", 30, (myr_area){0, 0, 10, 10});
  def.think_interval = 0.1F;
  def.field_of_view = 6.2831853F;
  myr_population_id army = add_swarm(
      world, def,
      "{`facts`: {`blows`: 0}, `root`: {`type`: `utility`, `options`: [{`for_each_target`: true, "
      "`when`: `blows < 20`, `considerations`: [{`input`: `claims(target)`, `range`: [3, 0]}], "
      "`do`: {`type`: `set`, `facts`: {`blows`: `blows + 1`}}}]}}");
  for (int tick = 0; tick < 3000; tick++) {
    run_ticks(world, 1);
    uint32_t fighting = 0;
    for (uint32_t row = 0; row < live(world, army); row++)
      fighting += (uint32_t)numbers(world, army, "blows")[row] % 20 != 0;
    assert_in_range(fighting, 0, 3);
  }
  for (uint32_t row = 0; row < 30; row++)
    assert_int_equal(numbers(world, army, "blows")[row], 20);
  myr_world_destroy(world);
}

TEST(one_who_chooses_a_target_and_surrounds_it_counts_once) {
  myr_world *world = make_world(world_def(), NULL);
  myr_subject foes[] = {add_marker(world, "a", at(4, 5)), add_marker(world, "b", at(7, 5))};
  myr_population_def def = named("army", 9, (myr_area){2, 2, 8, 8});
  def.memory_capacity = 2;
  def.field_of_view = 6.2831853F;
  myr_population_id army = add_swarm(
      world, def,
      "{`root`: {`type`: `utility`, `options`: [{`for_each_target`: true, `considerations`: "
      "[{`input`: `claims(target)`, `range`: [3, 0]}], `do`: {`type`: `surround`, `subject`: "
      "`target`, `slots`: 2, `do`: {`type`: `idle`}}}]}}");
  myr_subject judge =
      add_one(world, "judge", at(40, 40), 0.3F, reading("", "claims(a) + claims(b)"));
  for (int round = 0; round < 2; round++) {
    myr_spot spots[9];
    run_ticks(world, 120);
    uint32_t count = myr_population_spots(world, army, spots, COUNT_OF(spots)), on_a = 0, on_b = 0;
    for (uint32_t row = 0; row < count; row++) {
      on_a += myr_subject_equal(spots[row].subject, foes[0]);
      on_b += myr_subject_equal(spots[row].subject, foes[1]);
    }
    assert_true(on_a == 3 && on_b == 3);
    assert_true(answer(world, judge, "claims(a)") == 3 && answer(world, judge, "claims(b)") == 3);
    for (uint32_t row = 0, left = 1; left && row < count; row++)
      if (spots[row].phase && left--)
        assert_ok(myr_member_retire(world,
                                    myr_members_subject(myr_population_members(world, army), row)));
  }
  myr_world_destroy(world);
}

/* The search runs after the tick's tasks, one of which raises the scout's `reach`. */
TEST(a_search_for_a_point_reads_others_as_the_tick_began) {
  myr_world *world = make_world(world_def(), NULL);
  myr_population_def def = named("scout", 1, (myr_area){30, 30, 31, 31});
  def.think_interval = 0;
  myr_population_id scout = add_swarm(world, def,
                                      "{`facts`: {`reach`: 0}, `root`: {`type`: `repeat`, `do`: "
                                      "{`type`: `set`, `facts`: {`reach`: `reach + 1`}}}}");
  def.name = "picker";
  myr_population_id picker = add_swarm(
      world, def,
      "{`parameters`: {`due`: -1}, `facts`: {`spot`: [0, 0], `scout`: null}, `root`: {`type`: "
      "`guard`, `when`: "
      "`scout.reach == due`, "
      "`do`: {`type`: `pick_point`, `as`: `spot`, `radius`: 1, `when`: `scout.reach == due`}}}");
  run_ticks(world, 5);
  assert_ok(myr_member_set_subject_fact(world, member(world, picker, 0), "scout",
                                        member(world, scout, 0)));
  assert_ok(
      myr_population_set_parameter(world, picker, "due", *numbers(world, scout, "reach") + 2));
  run_ticks(world, 5);
  assert_true(myr_member_picked_point(world, member(world, picker, 0)).known);
  myr_world_destroy(world);
}

TEST(each_candidate_is_scored_by_its_own_facts) {
  myr_world *world = make_world(world_def(), NULL);
  myr_population_id foes,
      army = add_armies(world, 64, "{`input`: `target.health`, `range`: [2, 0]}", &foes);
  assert_ok(myr_member_set_fact(world, member(world, foes, 5), "health", 0.5F));
  run_ticks(world, 1);
  assert_int_equal(most_attackers(world, army), 64);
  const myr_subject *quarry = myr_population_column(world, army, "quarry", MYR_COLUMN_SUBJECT);
  assert_int_equal(quarry->slot, 5);
  myr_world_destroy(world);
}

TEST(claims_are_the_same_after_a_rollback_and_a_load) {
  myr_world *world = make_world(world_def(), NULL);
  myr_population_id foes, army = add_armies(world, 64, BY_CLAIMS, &foes);
  myr_snapshot *snapshot;
  saved_game save = save_game(world);
  assert_ok(myr_snapshot_create(world, &snapshot));
  uint64_t hashes[3];
  for (int round = 0; round < 3; round++) {
    assert_int_equal(most_attackers(world, army), 8);
    assert_ok(myr_member_respawn(world, member(world, foes, 2)));
    assert_ok(myr_member_respawn(world, member(world, army, 7)));
    run_ticks(world, 15);
    hashes[round] = myr_world_hash(world);
    assert_ok(round ? myr_world_load(world, save.bytes, save.size, MYR_LOAD_EXACT)
                    : myr_snapshot_restore(snapshot));
  }
  assert_true(hashes[0] == hashes[1] && hashes[0] == hashes[2]);
  free(save.bytes);
  myr_snapshot_destroy(snapshot);
  myr_world_destroy(world);
}

TEST(bad_questions_are_refused_with_their_cause) {
  static const char *const cases[][2] = {
      {"nearby(shep, 3)", "no such population yet; did you mean 'sheep'?"},
      {"nearby(sheep)", "'nearby' takes a name and a number"},
      {"nearby(sheep, nearby(sheep, 2) + 1)", "cannot come from another such call"},
      {"nearby(sheep, foe)", "'foe' is a point or a subject"},
      {"distance(foe, foe, foe)", "too many arguments for 'distance'"},
      {"hidden(foe)", "'hidden' takes two names"},
      {"home.health", "'home.health' needs a subject"},
      {"n.health", "'n' is a number"},
      {"fo.health", "did you mean 'foe'?"},
      {"foe.", "ends where the name of a fact should be"}};
  myr_world *world = make_world(world_def(), NULL);
  myr_population_id sheep = add_swarm(world, named("sheep", 1, (myr_area){0, 0, 1, 1}), stand_idle);
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    const char *text = json(reading("`foe`: null, `n`: 0", cases[i][0]));
    myr_brain *brain = NULL;
    myr_error error;
    if (myr_brain_load(text, strlen(text), "brain", NULL, &brain, &error) == MYR_OK) {
      assert_int_equal(myr_population_set_brain(world, sheep, brain), MYR_INVALID);
      error = *myr_world_error(world);
    }
    assert_contains(error.message, cases[i][1]);
    myr_brain_destroy(brain);
  }
  myr_world_destroy(world);
}

RUN_TESTS(T(one_who_chooses_a_target_and_surrounds_it_counts_once),
          T(a_search_for_a_point_reads_others_as_the_tick_began),
          T(one_whose_memory_is_full_sees_along_its_own_floor_only),
          T(gaps_distances_and_sight_lines_are_between_the_things_named),
          T(on_a_level_floors_hide_and_part_those_on_them),
          T(a_subject_gives_its_facts_and_traits_and_zero_for_what_it_lacks),
          T(others_facts_are_read_as_the_tick_began_on_any_thread),
          T(nearby_agrees_with_counting_by_hand),
          T(a_sleeping_member_wakes_for_what_others_do_and_nearby_follows_a_name),
          T(an_army_that_weighs_claims_spreads_its_attacks_within_one_tick),
          T(an_attacker_keeps_its_place_between_strikes_and_frees_it_when_it_gives_up),
          T(each_candidate_is_scored_by_its_own_facts),
          T(claims_are_the_same_after_a_rollback_and_a_load),
          T(bad_questions_are_refused_with_their_cause),
          T(a_limit_on_claims_holds_as_choices_change_whoever_is_watched_on_any_threads))
