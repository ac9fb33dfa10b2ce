/* Damage and death with no game code: `add`, `set_body` and starting facts. */
#include "support.h"

static myr_population_def def_of(const char *name, uint32_t count) {
  myr_population_def def = swarm_def(count);
  def.name = name;
  def.think_interval = 0;
  return def;
}

static float fact_of(myr_world *world, myr_subject subject, const char *name) {
  float value;
  assert_ok(myr_world_read_facts(world, &subject, 1, name, &value));
  return value;
}

static void give_brain(myr_world *world, myr_population_id id, const char *text) {
  myr_brain *brain = load_brain(text);
  assert_ok(myr_population_set_brain(world, id, brain));
  myr_brain_destroy(brain);
}

static myr_subject add_king(myr_world *world, const char *brain) {
  myr_subject king = add_marker(world, "king", at(1, 1));
  give_brain(world, myr_world_find_population(world, "king"), brain);
  return king;
}

static const char *const mortal_king =
    "{`facts`: {`health`: {`initial`: 50, `range`: [0, 100]}}, `root`: {`type`: `idle`}}";

/* Each half alone would run far out of the range. */
TEST(every_add_of_a_tick_counts_and_only_their_total_is_kept_in_range) {
  static const char *const adder =
      "{`facts`: {`gift`: 0, `saw`: -1}, `root`: {`type`: `parallel`, `children`: ["
      "{`type`: `add`, `subject`: `king`, `facts`: {`absent`: 1, `health`: `gift`}},"
      "{`type`: `set`, `facts`: {`saw`: `king.health`}}]}}";
  myr_world *world = make_world(world_def(), NULL);
  myr_subject king = add_king(world, mortal_king);
  myr_population_id ids[2];
  for (uint32_t i = 0; i < 2; i++) {
    myr_population_def def = def_of(i ? "healers" : "wolves", i ? 693 : 700);
    myr_starting_fact gift = {"gift", {i ? 1.0F : -1.0F, i ? 1.0F : -1.0F, NULL, 0}};
    def.facts = &gift;
    def.fact_count = 1;
    ids[i] = add_swarm(world, def, adder);
  }
  while (fact_of(world, king, "health") == 50 && myr_world_tick_count(world) < 10)
    run_ticks(world, 1);
  assert_true(fact_of(world, king, "health") == 43);
  assert_true(fact_of(world, member(world, ids[1], 692), "saw") == 50);
  run_ticks(world, 60);
  assert_true(fact_of(world, king, "health") == 0);
  myr_world_destroy(world);
}

static void run_backwards(void *context, myr_job_fn *job, void *data, uint32_t count) {
  (void)context;
  while (count--)
    job(data, count);
}

static float sum_of_uneven_gifts(bool is_backwards) {
  myr_world_def own = world_def();
  own.jobs.run = is_backwards ? run_backwards : NULL;
  myr_world *world = make_world(own, NULL);
  myr_subject king = add_king(world, "{`facts`: {`gold`: 0}, `root`: {`type`: `idle`}}");
  myr_population_def def = def_of("p", 2000);
  def.facts = &(myr_starting_fact){"gift", {-1000, 1000, NULL, 0}};
  def.fact_count = 1;
  add_swarm(world, def,
            "{`facts`: {`gift`: 0}, `root`: {`type`: `add`, `subject`: `king`, `facts`: {`gold`: "
            "`gift`}}}");
  run_ticks(world, 5);
  float gold = fact_of(world, king, "gold");
  myr_world_destroy(world);
  return gold;
}

TEST(a_sum_does_not_depend_on_the_order_of_jobs) {
  float gold = sum_of_uneven_gifts(false);
  assert_true(gold != 0 && gold == sum_of_uneven_gifts(true));
}

TEST(add_fails_for_nobody_and_for_one_who_lacks_the_fact) {
  myr_world *world = make_world(world_def(), NULL);
  add_king(world, mortal_king);
  myr_population_id id =
      add_swarm(world, def_of("p", 1),
                "{`facts`: {`foe`: null, `failed`: 0}, `root`: {`type`: `selector`, `children`: ["
                "{`type`: `add`, `subject`: `foe`, `facts`: {`health`: 1}},"
                "{`type`: `add`, `subject`: `king`, `facts`: {`wealth`: 1}},"
                "{`type`: `set`, `facts`: {`failed`: 1}}]}}");
  run_ticks(world, 6);
  assert_true(fact_of(world, member(world, id, 0), "failed") == 1);
  myr_world_destroy(world);
}

static const char *const mortal =
    "{`facts`: {`alive`: 1, `mates`: 0}, `root`: {`type`: `parallel`, `children`: ["
    "{`type`: `set_body`, `blocks`: `alive`, `noticed`: `alive`, `holds`: `!alive`, "
    "`priority`: `alive * 3`, `radius`: `0.1 + alive`},"
    "{`type`: `set`, `facts`: {`mates`: `nearby(prey, 500)`}}]}}";

/* The prey get their brain late, and nothing in their definition says that bodies change. */
static myr_world *make_hunt(myr_population_id *prey, myr_population_id *hunters) {
  myr_world *world = make_world(world_def(), NULL);
  myr_population_def def = def_of("prey", 3);
  def.category = 4;
  *prey = add_swarm(world, def, stand_idle);
  def = def_of("hunters", 1);
  def.sees = 4;
  def.sight = (myr_trait){500, 500, NULL, 0};
  *hunters = add_swarm(world, def,
                       "{`facts`: {`count`: 0, `sighted`: 0}, `root`: {`type`: `set`, `facts`: "
                       "{`count`: `nearby(prey, 500)`, `sighted`: `known(target)`}}}");
  run_ticks(world, 2);
  give_brain(world, *prey, mortal);
  run_ticks(world, 5);
  return world;
}

static void set_alive(myr_world *world, myr_population_id prey, uint32_t slot, float alive) {
  assert_ok(myr_member_set_fact(world, member(world, prey, slot), "alive", alive));
  run_ticks(world, 5);
}

static myr_member_body body_of(myr_world *world, myr_population_id id, uint32_t slot) {
  myr_member_body body;
  assert_ok(myr_member_get_body(world, member(world, id, slot), &body, sizeof body));
  return body;
}

TEST(the_dead_are_not_met_seen_or_counted_and_can_rise_again) {
  myr_population_id prey, hunters;
  myr_world *world = make_hunt(&prey, &hunters);
  myr_subject hunter = member(world, hunters, 0);
  assert_true(fact_of(world, hunter, "count") == 3 && fact_of(world, hunter, "sighted") == 1);
  set_alive(world, prey, 1, 0);
  myr_member_body dead = body_of(world, prey, 1), living = body_of(world, prey, 0);
  assert_true(!dead.layers && !dead.category && dead.holds && !dead.priority &&
              dead.radius == 0.1F);
  assert_true(living.layers == 1 && !living.holds && living.priority == 3 && living.radius == 0.3F);
  assert_true(fact_of(world, hunter, "count") == 2);
  assert_true(fact_of(world, member(world, prey, 0), "mates") == 1);
  assert_true(fact_of(world, member(world, prey, 1), "mates") == 2);
  set_alive(world, prey, 0, 0);
  set_alive(world, prey, 2, 0);
  assert_true(fact_of(world, hunter, "count") == 0 && fact_of(world, hunter, "sighted") == 0);
  set_alive(world, prey, 1, 1);
  assert_true(fact_of(world, hunter, "count") == 1 && fact_of(world, hunter, "sighted") == 1);
  assert_true(body_of(world, prey, 1).layers == 1 && !body_of(world, prey, 1).holds);
  myr_world_destroy(world);
}

TEST(a_changed_body_survives_reloads_snapshots_and_saves) {
  myr_population_id prey, hunters;
  myr_world *world = make_hunt(&prey, &hunters);
  myr_snapshot *snapshot;
  set_alive(world, prey, 1, 0);
  give_brain(world, prey, "{`root`: {`type`: `set_body`, `mass`: 5}}");
  run_ticks(world, 3);
  assert_true(!body_of(world, prey, 1).category && body_of(world, prey, 1).mass == 5);
  assert_ok(myr_snapshot_create(world, &snapshot));
  assert_ok(myr_snapshot_take(snapshot));
  saved_game save = save_game(world);
  run_ticks(world, 5);
  uint64_t hash = myr_world_hash(world);
  for (int way = 0; way < 2; way++) {
    give_brain(world, prey, stand_idle);
    run_ticks(world, 2);
    assert_int_equal(body_of(world, prey, 1).category, 4);
    if (way)
      give_brain(world, prey, "{`root`: {`type`: `set_body`, `mass`: 5}}");
    assert_ok(way ? myr_world_load(world, save.bytes, save.size, MYR_LOAD_EXACT)
                  : myr_snapshot_restore(snapshot));
    run_ticks(world, 5);
    assert_true(!body_of(world, prey, 1).category && myr_world_hash(world) == hash);
  }
  free(save.bytes);
  myr_snapshot_destroy(snapshot);
  myr_world_destroy(world);
}

TEST(a_bodys_hold_ends_with_a_brain_that_could_not_end_it) {
  myr_population_id prey, hunters;
  myr_world *world = make_hunt(&prey, &hunters);
  set_alive(world, prey, 1, 0);
  give_brain(world, prey,
             "{`root`: {`type`: `sequence`, `children`: [{`type`: `idle`}, {`type`: `hold`}]}}");
  run_ticks(world, 3);
  assert_false(body_of(world, prey, 1).holds);
  myr_world_destroy(world);
}

TEST(each_member_draws_its_starting_facts) {
  static const float sizes[] = {2, 5};
  const myr_starting_fact facts[] = {{"a", {1, 3, NULL, 0}}, {"b", {0, 0, sizes, 2}}};
  myr_world *world = make_world(world_def(), NULL);
  myr_population_def def = def_of("p", 400);
  def.facts = facts;
  def.fact_count = 2;
  myr_population_id id =
      add_swarm(world, def, "{`facts`: {`a`: 9, `b`: 9, `c`: 9}, `root`: {`type`: `idle`}}");
  run_ticks(world, 1);
  uint32_t counts[4] = {0};
  for (uint32_t slot = 0; slot < 400; slot++) {
    myr_subject own = member(world, id, slot);
    float a = fact_of(world, own, "a"), b = fact_of(world, own, "b");
    assert_true(a >= 1 && a <= 3 && (b == 2 || b == 5) && fact_of(world, own, "c") == 9);
    counts[(a < 2) * 2 + (b == 2)]++;
  }
  for (uint32_t i = 0; i < 4; i++)
    assert_between(counts[i], 70, 130);
  myr_world_destroy(world);
}

TEST(what_cannot_work_is_refused) {
  static const char *const cases[][2] = {
      {"{`facts`: {`health`: 1}, `root`: {`type`: `set_body`}}", "needs one of 'blocks'"},
      {"{`facts`: {`health`: 1}, `root`: {`type`: `set_body`, `radius`: 2}}", "largest_radius"},
      {"{`facts`: {`health`: 1}, `root`: {`type`: `add`, `subject`: `home`, `facts`: {`a`: 1}}}",
       "not a point"},
      {"{`facts`: {`helth`: 1}, `root`: {`type`: `idle`}}", "did you mean 'helth'"},
      {"{`facts`: {`health`: {`range`: [0, 1]}}, `root`: {`type`: `idle`}}", "range of 0 to 1"}};
  myr_world *world = make_world(world_def(), NULL);
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    myr_population_def def = def_of("p", 1);
    myr_brain *brain = load_brain(cases[i][0]);
    def.brain = brain;
    def.facts = &(myr_starting_fact){"health", {1, 2, NULL, 0}};
    def.fact_count = 1;
    assert_int_equal(myr_world_add_population(world, &def, NULL), MYR_INVALID);
    assert_contains(myr_world_error(world)->message, cases[i][1]);
    myr_brain_destroy(brain);
  }
  myr_world_destroy(world);
}

RUN_TESTS(T(every_add_of_a_tick_counts_and_only_their_total_is_kept_in_range),
          T(a_sum_does_not_depend_on_the_order_of_jobs),
          T(add_fails_for_nobody_and_for_one_who_lacks_the_fact),
          T(the_dead_are_not_met_seen_or_counted_and_can_rise_again),
          T(a_changed_body_survives_reloads_snapshots_and_saves),
          T(a_bodys_hold_ends_with_a_brain_that_could_not_end_it),
          T(each_member_draws_its_starting_facts), T(what_cannot_work_is_refused))
