/* Attackers that take turns at spots round a subject. */
#include "viaduct.h"

enum { MOST = 400, PREY = 4 };

#define SURROUND(keys, action) "{`root`: {`type`: `surround`, " keys ", `do`: " action "}}"
#define BITE "{`type`: `wait`, `name`: `bite`, `seconds`: 1}"
#define GNAW "{`type`: `idle`, `name`: `bite`}"

typedef struct fight {
  myr_world *world;
  myr_population_id packs[2];
  uint32_t pack_count, slots;
  float gap, dt;
  bool may_be_late; /* under a budget, decisions are */
  /* What has been seen: */
  uint32_t ticks, bites, most_biting;
  bool has_bitten[2][MOST];
} fight;

static fight begin_fight(myr_terrain *terrain, uint32_t slots, float gap) {
  return (fight){make_world(world_def(), terrain), .slots = slots, .gap = gap, .dt = 1.0F / 30};
}

static myr_subject add_player(fight *f, myr_vec3 position, float radius) {
  myr_population_def def;
  myr_subject player;
  myr_actor_def_init(&def, sizeof def);
  def.name = "player";
  def.radius = (myr_trait){radius, radius};
  def.host_moves = true;
  assert_ok(myr_world_add_actor(f->world, &def, position, &player));
  return player;
}

static myr_population_def pack_def(const fight *f, uint32_t count, myr_area spawn) {
  myr_population_def def = swarm_def(count);
  def.name = f->pack_count ? "second" : "first";
  def.spawn = spawn;
  def.speed = (myr_trait){2.5F, 2.5F};
  return def;
}

static void add_pack(fight *f, myr_population_def def, const char *brain) {
  f->packs[f->pack_count] = add_swarm(f->world, def, brain);
  f->pack_count++;
}

static float radius_of(myr_world *world, myr_subject subject) {
  myr_member_body body;
  assert_ok(myr_member_get_body(world, subject, &body, sizeof body));
  return body.radius;
}

typedef struct holder {
  myr_spot spot;
  float radius;
} holder;

/* Returns the most that hold a spot round one subject. */
static uint32_t check_holders(const holder *holders, uint32_t count) {
  uint32_t most = 0;
  for (uint32_t i = 0; i < count; i++) {
    uint32_t rivals = 1;
    for (uint32_t k = 0; k < i; k++) {
      if (!myr_subject_equal(holders[i].spot.subject, holders[k].spot.subject))
        continue;
      rivals++;
      if (holders[i].spot.phase != MYR_SURROUND_LEAVING &&
          holders[k].spot.phase != MYR_SURROUND_LEAVING)
        assert_between(ground_distance(holders[i].spot.position, holders[k].spot.position),
                       holders[i].radius + holders[k].radius, INFINITY);
    }
    most = rivals > most ? rivals : most;
  }
  return most;
}

static void check_biter(fight *f, myr_subject biter, myr_spot spot) {
  if (f->may_be_late)
    return;
  assert_int_equal(spot.phase, MYR_SURROUND_THERE);
  myr_member_info own = inspect(f->world, biter), its = inspect(f->world, spot.subject);
  float radius = radius_of(f->world, biter);
  assert_between(ground_distance(own.position, its.position) - radius -
                     radius_of(f->world, spot.subject),
                 -1, f->gap + radius * 0.3F + 0.001F);
  assert_near(own.position.y, its.position.y, 1);
}

static void watch_tick(fight *f) {
  static holder holders[2 * MOST];
  uint32_t holder_count = 0, biting = 0;
  for (myr_stage stage = 0; stage <= MYR_STAGE_ACT; stage++) /* so that nobody has moved since */
    assert_ok(myr_world_run_stage(f->world, stage, f->dt));
  for (uint32_t nth = 0; nth < f->pack_count; nth++) {
    myr_spot spots[MOST];
    const myr_members *m = myr_population_members(f->world, f->packs[nth]);
    assert_int_equal(myr_population_spots(f->world, f->packs[nth], spots, MOST), m->count);
    for (uint32_t row = 0; row < m->count; row++) {
      myr_subject subject = myr_members_subject(m, row);
      const char *state = inspect(f->world, subject).state;
      bool bites = strcmp(state, "bite") == 0;
      assert_true(spots[row].phase == MYR_SURROUND_NONE || bites || !strcmp(state, "surround"));
      if (spots[row].phase >= MYR_SURROUND_CLOSING)
        holders[holder_count++] = (holder){spots[row], m->radius[row]};
      if (bites)
        check_biter(f, subject, spots[row]);
      biting += bites;
      f->has_bitten[nth][subject.slot] |= bites;
    }
  }
  assert_between(check_holders(holders, holder_count), 0, f->slots);
  for (myr_stage stage = MYR_STAGE_ACT + 1; myr_stage_name(stage); stage++)
    assert_ok(myr_world_run_stage(f->world, stage, f->dt));
  f->most_biting = biting > f->most_biting ? biting : f->most_biting;
  f->bites += biting;
  f->ticks++;
}

/* Returns how many were biting, on average. */
static float watch(fight *f, float seconds) {
  f->ticks = f->bites = 0;
  while (f->ticks * f->dt < seconds)
    watch_tick(f);
  return (float)f->bites / f->ticks;
}

static uint32_t count_starved(const fight *f) {
  uint32_t starved = 0;
  for (uint32_t nth = 0; nth < f->pack_count; nth++) {
    const myr_members *m = myr_population_members(f->world, f->packs[nth]);
    for (uint32_t row = 0; row < m->count; row++)
      starved += !f->has_bitten[nth][myr_members_subject(m, row).slot];
  }
  return starved;
}

/* Destroys the world. */
static void assert_all_have_turns(fight *f, float settling, float seconds, float least_biting) {
  watch(f, settling);
  float biting = watch(f, seconds);
  assert_between(biting, least_biting, f->slots);
  assert_between(f->most_biting, 1, f->slots);
  assert_int_equal(count_starved(f), 0);
  myr_world_destroy(f->world);
}

static const char *const four_bite = SURROUND("`subject`: `player`, `slots`: 4, `gap`: 0.2", BITE);

TEST(a_few_bite_at_a_time_and_all_have_a_turn_at_any_tick_rate) {
  const float rates[] = {10, 30, 90};
  for (size_t i = 0; i < COUNT_OF(rates); i++) {
    fight f = begin_fight(i ? open_ground(40, 40, 1) : NULL, 4, 0.2F);
    f.dt = 1 / rates[i];
    add_player(&f, at(20, 20), 0.5F);
    myr_population_def def = pack_def(&f, 60, (myr_area){2, 2, 10, 38});
    def.avoidance = i == 2 ? MYR_AVOID_ANTICIPATE : MYR_AVOID_CONTACT;
    add_pack(&f, def, four_bite);
    assert_all_have_turns(&f, 10, 30, 3.1F);
  }
}

TEST(those_who_never_finish_still_take_turns) {
  fight f = begin_fight(NULL, 3, 0.3F);
  add_player(&f, at(0, 0), 0.3F);
  add_pack(&f, pack_def(&f, 20, (myr_area){4, -4, 9, 4}),
           SURROUND("`subject`: `player`, `slots`: 3, `turn`: 2", GNAW));
  assert_all_have_turns(&f, 4, 20, 2);
}

TEST(a_turn_starts_when_its_holder_is_within_reach) {
  fight f = begin_fight(NULL, 3, 0.3F);
  add_player(&f, at(0, 0), 0.3F);
  myr_population_def def = pack_def(&f, 12, (myr_area){-3, -3, 3, 3});
  def.speed = (myr_trait){0.4F, 0.4F};
  add_pack(&f, def, SURROUND("`subject`: `player`, `slots`: 3, `turn`: 0.5", GNAW));
  watch(&f, 10);
  uint32_t bitten[12] = {0}, turns = 0;
  for (uint32_t tick = 0; tick < 30 * 40; tick++) {
    memset(f.has_bitten, 0, sizeof f.has_bitten);
    watch_tick(&f);
    for (uint32_t slot = 0; slot < 12; slot++) {
      bool has_ended = bitten[slot] && !f.has_bitten[0][slot];
      if (has_ended && tick > 30)
        assert_between(bitten[slot] * f.dt, 0.4, INFINITY);
      turns += has_ended;
      bitten[slot] = f.has_bitten[0][slot] ? bitten[slot] + 1 : 0;
    }
  }
  assert_between(turns, 24, INFINITY);
  myr_world_destroy(f.world);
}

TEST(two_populations_share_a_small_subject_and_no_more_bite_than_fit) {
  fight f = begin_fight(open_ground(30, 30, 1), 7, 0.3F);
  add_player(&f, at(15, 15), 0.3F);
  for (uint32_t i = 0; i < 2; i++) {
    myr_population_def def = pack_def(&f, i ? 4 : 30, (myr_area){2 + i * 20, 2, 8 + i * 20, 28});
    def.radius = i ? (myr_trait){0.8F, 0.8F} : def.radius;
    add_pack(&f, def, SURROUND("`subject`: `player`, `slots`: 30", BITE));
  }
  assert_all_have_turns(&f, 8, 35, 2);
}

TEST(a_large_subject_has_room_for_many) {
  fight f = begin_fight(open_ground(40, 40, 1), 24, 0.3F);
  add_player(&f, at(20, 20), 4);
  add_pack(&f, pack_def(&f, 80, (myr_area){2, 2, 10, 38}),
           SURROUND("`subject`: `player`, `slots`: 24", BITE));
  assert_all_have_turns(&f, 12, 20, 10);
}

TEST(a_subject_in_a_corner_is_bitten_from_the_open_side) {
  fight f = begin_fight(open_ground(20, 20, 1), 4, 0.2F);
  add_player(&f, at(0.5F, 0.5F), 0.5F);
  add_pack(&f, pack_def(&f, 20, (myr_area){8, 8, 18, 18}), four_bite);
  assert_all_have_turns(&f, 8, 30, 1);
}

TEST(a_subject_in_a_corridor_is_bitten_from_both_ends) {
  for (uint32_t width = 1; width <= 2; width++) {
    myr_terrain *terrain = open_ground(30, 12, 1);
    add_wall(terrain, 8, 0, 22, 5);
    add_wall(terrain, 8, 5 + width, 22, 12);
    fight f = begin_fight(terrain, 4, 0.2F);
    add_player(&f, at(15, 5 + width / 2.0F), 0.45F);
    add_pack(&f, pack_def(&f, 8, (myr_area){1, 1, 6, 11}), four_bite);
    add_pack(&f, pack_def(&f, 8, (myr_area){24, 1, 29, 11}), four_bite);
    if (width == 2) {
      assert_all_have_turns(&f, 8, 35, 1.6F);
      continue;
    }
    watch(&f, 8); /* nobody can pass here, so the first at each end keep biting */
    float biting = watch(&f, 30);
    assert_between(biting, 0.9, 2);
    myr_world_destroy(f.world);
  }
}

TEST(those_who_do_not_fit_in_the_room_get_in_by_its_door) {
  myr_terrain *terrain = open_ground(24, 24, 1);
  add_wall(terrain, 14, 7, 22, 15);
  paint(terrain, MYR_GROUND, 15, 8, 21, 14);
  paint(terrain, MYR_GROUND, 14, 10, 15, 12);
  fight f = begin_fight(terrain, 4, 0.2F);
  add_player(&f, at(18, 11), 0.5F);
  add_pack(&f, pack_def(&f, 50, (myr_area){1, 1, 10, 23}), four_bite);
  assert_all_have_turns(&f, 10, 110, 1.5F);
}

TEST(a_building_is_attacked_from_outside_its_walls) {
  myr_terrain *terrain = open_ground(24, 24, 1);
  add_wall(terrain, 10, 10, 14, 14);
  fight f = begin_fight(terrain, 6, 0.3F);
  add_player(&f, at(12, 12), 2.2F);
  add_pack(&f, pack_def(&f, 20, (myr_area){1, 1, 5, 23}),
           SURROUND("`subject`: `player`, `slots`: 6", BITE));
  assert_all_have_turns(&f, 8, 20, 2);
}

/* The second build has another actor first, so every id differs. */
TEST(a_patched_game_keeps_the_spots_only_while_the_node_is_there) {
  for (int keeps = 0; keeps < 2; keeps++) {
    const char *brain = SURROUND("`subject`: `player`, `slots`: 3, `turn`: 99", GNAW);
    fight builds[2];
    for (int i = 0; i < 2; i++) {
      builds[i] = begin_fight(open_ground(20, 20, 1), 3, 0.3F);
      if (i)
        add_marker(builds[i].world, "camera", at(1, 1));
      add_player(&builds[i], at(10, 10), 0.5F);
      add_pack(&builds[i], pack_def(&builds[i], 12, (myr_area){1, 1, 19, 19}),
               !i || keeps ? brain
                           : "{`root`: {`type`: `sequence`, `children`: [{`type`: `idle`}, "
                             "{`type`: `surround`, `subject`: `player`}]}}");
    }
    watch(&builds[0], 8);
    saved_game save = save_game(builds[0].world);
    assert_ok(myr_world_load(builds[1].world, save.bytes, save.size, MYR_LOAD_UPDATED));
    builds[1].packs[0] = myr_world_find_population(builds[1].world, "first");
    assert_near(watch(&builds[1], 3), keeps * 3, 0);
    assert_memory_equal(builds[1].has_bitten, keeps ? builds[0].has_bitten : (fight){0}.has_bitten,
                        sizeof builds[1].has_bitten);
    free(save.bytes);
    myr_world_destroy(builds[0].world);
    myr_world_destroy(builds[1].world);
  }
}

TEST(attackers_climb_to_a_subject_on_another_floor) {
  fight f = begin_fight(level_ground(bake_viaduct(BRIDGE)), 4, 0.2F);
  add_player(&f, (myr_vec3){18, 4, 4}, 0.5F);
  myr_population_def def = pack_def(&f, 24, (myr_area){14, 1, 22, 7});
  def.spawn_high = 1;
  add_pack(&f, def, four_bite);
  assert_all_have_turns(&f, 25, 25, 1.8F);
}

TEST(attackers_keep_up_with_a_subject_that_walks) {
  fight f = begin_fight(open_ground(80, 30, 1), 4, 0.4F);
  myr_population_def def = swarm_def(1);
  def.name = "prey";
  def.category = PREY;
  def.priority = 1;
  def.speed = (myr_trait){1.2F, 1.2F};
  def.placements = &(myr_placement){at(10, 15), at(78, 15), true};
  def.placement_count = 1;
  myr_population_id prey = add_swarm(f.world, def, go_to_goal);
  def = pack_def(&f, 24, (myr_area){2, 8, 8, 22});
  def.sees = PREY;
  def.sight = (myr_trait){30, 30};
  add_pack(&f, def, SURROUND("`slots`: 4, `gap`: 0.4", BITE));
  watch(&f, 20);
  assert_between(inspect(f.world, member(f.world, prey, 0)).position.x, 25, 35);
  assert_between(myr_world_stats(f.world)->worst_observation_age, 0, 0.1); /* though they hurry */
  assert_all_have_turns(&f, 0.1F, 25, 1.5F);
}

TEST(an_attack_on_a_walker_is_not_broken_off_at_a_low_tick_rate) {
  for (int tenths = 4; tenths <= 24; tenths += 5) {
    fight f = begin_fight(open_ground(120, 30, 1), 4, 0.3F);
    myr_population_def def = swarm_def(1);
    def.name = "prey";
    def.category = PREY;
    def.speed = (myr_trait){tenths / 10.0F, tenths / 10.0F};
    def.placements = &(myr_placement){at(10, 15), at(118, 15), true};
    def.placement_count = 1;
    add_swarm(f.world, def, go_to_goal);
    def = pack_def(&f, 1, (myr_area){7, 14, 8, 16});
    def.sees = PREY;
    def.speed = (myr_trait){3, 3};
    add_pack(&f, def, SURROUND("`slots`: 4", GNAW));
    f.dt = 0.1F;
    f.may_be_late = true; /* its reach is longer by the prey's stride */
    watch(&f, 10);
    f.bites = f.ticks = 0;
    watch(&f, 20);
    assert_between(f.bites, f.ticks * 0.9, f.ticks);
    myr_world_destroy(f.world);
  }
}

TEST(a_subject_that_is_gone_or_out_of_reach_fails_the_node) {
  myr_terrain *terrain = open_ground(20, 9, 1);
  add_wall(terrain, 10, 0, 11, 9);
  fight f = begin_fight(terrain, 8, 0.3F);
  myr_subject player = add_player(&f, at(15, 4), 0.3F);
  const char *brain = "{`root`: {`type`: `machine`, `states`: {`fight`: {`do`: {`type`: "
                      "`surround`, `subject`: `player`}, `transitions`: [{`on`: `failed`, `to`: "
                      "`failed`}]}, `failed`: {}}}}";
  add_pack(&f, pack_def(&f, 3, (myr_area){1, 1, 8, 8}), brain);
  add_pack(&f, pack_def(&f, 3, (myr_area){12, 1, 19, 8}), brain);
  run_ticks(f.world, 120);
  assert_int_equal(count_in_state(f.world, f.packs[0], "failed"), 3);
  assert_int_equal(count_in_state(f.world, f.packs[1], "failed"), 0);
  assert_ok(myr_member_retire(f.world, player));
  run_ticks(f.world, 60);
  assert_int_equal(count_in_state(f.world, f.packs[1], "failed"), 3);
  myr_world_destroy(f.world);
}

TEST(attackers_say_why_they_stand_and_count_as_claims) {
  fight f = begin_fight(NULL, 1, 0.3F);
  add_player(&f, at(0, 0), 0.3F);
  add_pack(&f, pack_def(&f, 2, (myr_area){2, -2, 4, 2}),
           SURROUND("`subject`: `player`, `slots`: 1, `turn`: 99", GNAW));
  myr_population_id onlooker = add_swarm(f.world, swarm_def(1),
                                         "{`root`: {`type`: `guard`, `when`: `claims(player) == "
                                         "2`, `do`: {`type`: `idle`, `name`: `two`}}}");
  watch(&f, 5);
  assert_int_equal(count_in_state(f.world, onlooker, "two"), 1);
  for (uint32_t i = 0; i < 2; i++) {
    char why[160];
    myr_member_explain_stillness(f.world, member(f.world, f.packs[0], i), why, sizeof why);
    assert_contains(why, f.has_bitten[0][i]
                             ? "it has a spot round 'player'"
                             : "waiting for a spot round 'player', where 1 have one");
  }
  myr_world_destroy(f.world);
}

TEST(keys_that_make_no_sense_are_refused) {
  const char *const cases[][2] = {{SURROUND("`slots`: 0", BITE), "'slots'"},
                                  {SURROUND("`slots`: 65", BITE), "'slots'"},
                                  {SURROUND("`gap`: 5000", BITE), "'gap'"},
                                  {SURROUND("`subject`: [3, 4]", BITE), "not coordinates"}};
  myr_world *world = make_world(world_def(), NULL);
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    myr_population_def def = swarm_def(1);
    myr_brain *brain = load_brain(cases[i][0]);
    def.brain = brain;
    assert_int_equal(myr_world_add_population(world, &def, NULL), MYR_INVALID);
    assert_contains(myr_world_error(world)->message, cases[i][1]);
    myr_brain_destroy(brain);
  }
  myr_world_destroy(world);
}

static const char *const brains[] = {
    SURROUND("`slots`: 3, `turn`: 2", GNAW), SURROUND("`slots`: 2", BITE),
    "{`root`: {`type`: `timeout`, `seconds`: 3, `do`: {`type`: `surround`, `slots`: 3, `do`: " BITE
    "}}}",
    "{`root`: {`type`: `patrol`}}"};

static void set_brain(const fight *f, uint32_t nth, const char *text) {
  myr_brain *brain = load_brain(text);
  assert_ok(myr_population_set_brain(f->world, f->packs[nth], brain));
  myr_brain_destroy(brain);
}

static void meddle(fight *f, myr_population_id prey, myr_snapshot *snapshot, uint64_t *seed) {
  myr_world *world = f->world;
  uint32_t nth = next_random(seed) % 2, slot = next_random(seed) % 12;
  float x = random_between(seed, 1, 15), z = random_between(seed, 1, 15);
  switch (next_random(seed) % 40) {
  case 0: myr_member_respawn(world, member(world, f->packs[nth], slot)); break;
  case 1: myr_member_respawn(world, member(world, prey, slot)); break;
  case 2: set_brain(f, nth, brains[slot % 4]); break;
  case 3: assert_ok(myr_world_fill(world, (myr_area){x, z, x + 2, z + 1}, slot % 2)); break;
  case 4: assert_ok(myr_snapshot_take(snapshot)); break;
  case 5: assert_ok(myr_snapshot_restore(snapshot)); break;
  case 6: myr_member_teleport(world, member(world, prey, slot % 3), at(x, z)); break;
  case 7: assert_ok(myr_population_pause(world, f->packs[nth], slot < 3)); break;
  case 8: assert_ok(myr_world_blast(world, (myr_blast){at(x, z), 5, 9, MYR_ALL_CATEGORIES})); break;
  case 9:
    if (slot < 3) {
      saved_game save = save_game(world);
      uint64_t hash = myr_world_hash(world);
      assert_ok(myr_world_load(world, save.bytes, save.size, MYR_LOAD_SAVED_BRAINS));
      assert_true(myr_world_hash(world) == hash);
      assert_ok(myr_snapshot_take(snapshot));
      free(save.bytes);
    }
    break;
  default: break;
  }
}

static void play_at_random(uint64_t seed) {
  fight f = begin_fight(open_ground(16, 16, 1), 3, 0.3F);
  f.may_be_late = true;
  assert_ok(myr_world_set_budget(f.world, MYR_WORK_SLOT_SCANS, seed % 2 ? 4 : MYR_UNLIMITED));
  assert_ok(myr_world_set_budget(f.world, MYR_WORK_DECISIONS, seed % 3 ? MYR_UNLIMITED : 8));
  myr_population_def def = swarm_def(3);
  def.name = "prey";
  def.category = PREY;
  def.priority = 1;
  myr_population_id prey = add_swarm(f.world, def, stand_idle);
  for (uint32_t i = 0; i < 2; i++) {
    def = pack_def(&f, 12, (myr_area){0, 0, 16, 16});
    def.radius = (myr_trait){0.2F, 0.3F + i * 0.15F};
    def.sees = PREY;
    def.sight = (myr_trait){30, 30};
    add_pack(&f, def, brains[i]);
  }
  myr_snapshot *snapshot;
  assert_ok(myr_snapshot_create(f.world, &snapshot));
  for (uint32_t tick = 0; tick < 600; tick++) {
    meddle(&f, prey, snapshot, &seed);
    watch_tick(&f);
  }
  /* A lease that had leaked would leave somebody, or a spot, out from here on. */
  assert_ok(myr_world_fill(f.world, (myr_area){0, 0, 16, 16}, MYR_GROUND));
  assert_ok(myr_population_resize(f.world, prey, 1));
  for (uint32_t i = 0; i < 2; i++) {
    assert_ok(myr_population_pause(f.world, f.packs[i], false));
    set_brain(&f, i, brains[0]);
  }
  watch(&f, 5);
  memset(f.has_bitten, 0, sizeof f.has_bitten);
  f.most_biting = 0;
  myr_snapshot_destroy(snapshot);
  assert_all_have_turns(&f, 1, 45, 1.6F);
}

TEST(no_spot_is_shared_or_leaks_through_retirements_reloads_edits_and_rollbacks) {
  for (uint64_t seed = 1; seed <= SEEDS(12); seed++)
    play_at_random(seed);
}

RUN_TESTS(T(an_attack_on_a_walker_is_not_broken_off_at_a_low_tick_rate),
          T(a_few_bite_at_a_time_and_all_have_a_turn_at_any_tick_rate),
          T(those_who_never_finish_still_take_turns),
          T(a_turn_starts_when_its_holder_is_within_reach),
          T(two_populations_share_a_small_subject_and_no_more_bite_than_fit),
          T(a_large_subject_has_room_for_many),
          T(a_subject_in_a_corner_is_bitten_from_the_open_side),
          T(a_subject_in_a_corridor_is_bitten_from_both_ends),
          T(those_who_do_not_fit_in_the_room_get_in_by_its_door),
          T(a_building_is_attacked_from_outside_its_walls),
          T(a_patched_game_keeps_the_spots_only_while_the_node_is_there),
          T(attackers_climb_to_a_subject_on_another_floor),
          T(attackers_keep_up_with_a_subject_that_walks),
          T(a_subject_that_is_gone_or_out_of_reach_fails_the_node),
          T(attackers_say_why_they_stand_and_count_as_claims),
          T(keys_that_make_no_sense_are_refused),
          T(no_spot_is_shared_or_leaks_through_retirements_reloads_edits_and_rollbacks))
