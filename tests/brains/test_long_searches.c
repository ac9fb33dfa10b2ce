/* With no limit named, planners find plans that are long, or that one search's nodes do not reach.
 */
#include "stage.h"

static char text[1 << 17], *end;
#define ADD(...) (end += sprintf(end, __VA_ARGS__))

/* ---- Goals ---- */

enum { MOST_FACTS = 128, MOST_ACTIONS = 256 };

/* For each fact: 1 for true, -1 for false, or 0. */
typedef struct literals {
  int8_t of[MOST_FACTS];
} literals;

static struct {
  uint32_t facts, actions;
  literals start, want, needs[MOST_ACTIONS], gives[MOST_ACTIONS];
} domain;

static void add_literals(const char *key, const literals *l) {
  ADD("`%s`: {", key);
  for (uint32_t i = 0; i < domain.facts; i++)
    if (l->of[i])
      ADD("`f%u`: %s,", i, l->of[i] > 0 ? "true" : "false");
  ADD("}, ");
}

static stage *open_domain(const char *keys) {
  end = text;
  ADD("{`facts`: {");
  for (uint32_t i = 0; i < domain.facts; i++)
    ADD("`f%u`: %s,", i, domain.start.of[i] > 0 ? "true" : "false");
  ADD("}, `root`: {`type`: `plan`, %s`goals`: [{", keys);
  add_literals("want", &domain.want);
  ADD("}], `actions`: [");
  for (uint32_t i = 0; i < domain.actions; i++) {
    ADD("{`name`: `%u`, ", i);
    add_literals("needs", &domain.needs[i]);
    add_literals("gives", &domain.gives[i]);
    ADD("`do`: " DO(a) "},");
  }
  ADD("]}}");
  return open_stage(text);
}

static bool hold(const float *facts, const literals *l) {
  for (uint32_t i = 0; i < domain.facts; i++)
    if (l->of[i] && (facts[i] != 0) != (l->of[i] > 0))
      return false;
  return true;
}

static void apply(float *facts, const literals *l) {
  for (uint32_t i = 0; i < domain.facts; i++)
    facts[i] = l->of[i] ? l->of[i] > 0 : facts[i];
}

typedef struct outcome {
  bool is_met;
  uint32_t steps, misses, inexact;
} outcome;

/* Plays the game's part, with a second between decisions. */
static outcome carry_out(const char *keys, uint32_t most_misses) {
  stage *s = open_domain(keys);
  outcome o = {0};
  while (!(o.is_met = hold(s->facts, &domain.want)) && o.misses <= most_misses && o.steps < 500) {
    myr_plan plan = {0};
    s->budget.used = 0;
    decide_after(1.1);
    assert_true(s->budget.used <= 2048);
    o.inexact += strstr(reason(), "may not be the cheapest") != NULL;
    if (!myr_mind_plan(s->program, s->minds.states, 0, &plan) || !plan.count) {
      o.misses++;
      continue;
    }
    long action = strtol(myr_program_node(s->program, plan.steps[0])->name, NULL, 10);
    assert_true(hold(s->facts, &domain.needs[action]));
    apply(s->facts, &domain.gives[action]);
    finish(MYR_SUCCEEDED);
    o.steps++;
  }
  return o;
}

/* An action that uses up the facts in `taken`, and makes those in `made` true. Both end with -1. */
static void add_exchange(const int *taken, const int *made) {
  for (; *taken >= 0; taken++) {
    domain.needs[domain.actions].of[*taken] = 1;
    domain.gives[domain.actions].of[*taken] = -1;
  }
  for (; *made >= 0; made++)
    domain.gives[domain.actions].of[*made] = 1;
  domain.actions++;
}

#define LIST_OF(...) ((const int[]){__VA_ARGS__, -1})

TEST(a_plan_longer_than_a_member_holds_is_carried_out) {
  memset(&domain, 0, sizeof domain);
  domain.facts = 101;
  domain.start.of[0] = domain.want.of[100] = 1;
  for (int i = 0; i < 100; i++)
    add_exchange(LIST_OF(i), LIST_OF(i + 1));
  outcome o = carry_out("", 0);
  assert_true(o.is_met && o.steps == 100 && !o.inexact);
  assert_false(carry_out("`max_steps`: 64, ", 0).is_met);
  assert_contains(reason(), "fits the limits on steps");
}

/* One hand carries crates from one room to the other. The fewest steps are 4 a crate, less one. */
static void write_hauling(int crates) {
  enum { HAND = 2, FIRST = 3 };
  memset(&domain, 0, sizeof domain);
  domain.facts = FIRST + crates * 3;
  domain.start.of[0] = domain.start.of[HAND] = 1;
  for (int room = 0; room < 2; room++) {
    add_exchange(LIST_OF(room), LIST_OF(!room));
    for (int crate = FIRST; crate < (int)domain.facts; crate += 3) {
      domain.start.of[crate] = domain.want.of[crate + 1] = 1;
      add_exchange(LIST_OF(room, HAND, crate + room), LIST_OF(room, crate + 2));
      add_exchange(LIST_OF(room, crate + 2), LIST_OF(room, HAND, crate + room));
    }
  }
}

TEST(where_the_cheapest_plan_is_out_of_reach_another_is_found_at_once) {
  for (int crates = 4; crates <= 24; crates += 10) {
    write_hauling(crates);
    outcome o = carry_out("", 0);
    assert_true(o.is_met && o.inexact);
    assert_between(o.steps, crates * 4 - 1, crates * 5);
    assert_false(carry_out("`max_nodes`: 1024, ", 0).is_met);
    assert_contains(reason(), "ran out of its budget of 1024 nodes");
  }
}

/* Its goal is part of where a random walk ended, so it has a plan. */
static void draw_domain(uint64_t *seed) {
  float facts[MOST_FACTS] = {0};
  memset(&domain, 0, sizeof domain);
  domain.facts = 20 + next_random(seed) % 40;
  domain.actions = domain.facts * 3;
  for (uint32_t i = 0; i < domain.facts; i++)
    facts[i] = (domain.start.of[i] = next_random(seed) % 2 ? 1 : -1) > 0;
  for (uint32_t i = 0; i < domain.actions * 4; i++)
    (i % 2 ? domain.needs : domain.gives)[i / 4].of[next_random(seed) % domain.facts] =
        next_random(seed) % 2 ? 1 : -1;
  for (uint32_t tries = 0; tries < 400; tries++) {
    uint32_t action = next_random(seed) % domain.actions;
    if (hold(facts, &domain.needs[action]))
      apply(facts, &domain.gives[action]);
  }
  for (uint32_t i = 0; i < domain.facts; i += 2)
    domain.want.of[i] = facts[i] != 0 ? 1 : -1;
}

TEST(every_random_goal_that_has_a_plan_is_met) {
  uint64_t seed = 3;
  uint32_t rounds = SEEDS(120), inexact = 0, late = 0;
  for (uint32_t round = 0; round < rounds; round++) {
    draw_domain(&seed);
    outcome o = carry_out("", 100);
    assert_true(o.is_met);
    inexact += o.inexact != 0;
    late += o.misses != 0;
  }
  print_message("of %u, %u were too hard for the cheapest plan, and %u took a retry\n", rounds,
                inexact, late);
  assert_true(inexact > rounds / 4 && late < rounds / 8);
}

/* The sliding puzzle of 8 tiles, shuffled. Tile 0 is the gap, and fact 9t + s says that t is on s.
 */
static void draw_tiles(uint64_t *seed) {
  float facts[MOST_FACTS] = {0};
  memset(&domain, 0, sizeof domain);
  domain.facts = 81;
  for (int tile = 0; tile < 9; tile++) {
    facts[tile * 10] = domain.want.of[tile * 10] = 1;
    for (int pair = 0; tile && pair < 81; pair++) {
      int from = pair / 9, to = pair % 9;
      if (abs(from / 3 - to / 3) + abs(from % 3 - to % 3) == 1)
        add_exchange(LIST_OF(tile * 9 + from, to), LIST_OF(tile * 9 + to, from));
    }
  }
  for (uint32_t tries = 0; tries < 30000; tries++) {
    uint32_t action = next_random(seed) % domain.actions;
    if (hold(facts, &domain.needs[action]))
      apply(facts, &domain.gives[action]);
  }
  for (uint32_t i = 0; i < domain.facts; i++)
    domain.start.of[i] = facts[i] != 0;
}

TEST(a_search_that_fails_tries_other_ways_at_each_retry) {
  uint64_t seed = 4;
  uint32_t misses = 0, steps = 0;
  for (uint32_t round = 0; round < 12; round++) {
    draw_tiles(&seed);
    outcome o = carry_out("", 100);
    assert_true(o.is_met);
    misses += o.misses;
    steps += o.steps;
  }
  print_message("12 puzzles took %u steps and %u retries\n", steps, misses);
  assert_true(misses > 0);
}

/* Twenty switches, and `held` things of which all but one can be held at once. */
static void write_juggling(int held) {
  memset(&domain, 0, sizeof domain);
  domain.facts = 20 + held;
  for (int i = 0; i < (int)domain.facts; i++) {
    domain.want.of[i] = domain.gives[domain.actions].of[i] = 1;
    domain.actions += i < 20;
    domain.gives[domain.actions++].of[i < 20 ? i : 20 + (i - 19) % held] = -1;
  }
}

TEST(a_goal_with_no_plan_says_whether_that_is_known) {
  write_juggling(2);
  stage *s = open_domain("");
  assert_decides("");
  assert_string_equal(reason(), "the root failed: no plan for goal exists");
  assert_int_equal(s->budget.misses, 0);
  write_juggling(3);
  s = open_domain("");
  assert_decides("");
  assert_contains(reason(), "ran out of its budget of 2048 nodes, and will be retried");
  assert_int_equal(s->budget.misses, 1);
}

/* ---- Networks ---- */

enum { COINS = 12 };

/* Takes none, one or two of each coin, in that order, to pay y. The last step is `last`. */
static const char *paying(const int *coins, const char *keys, const char *last) {
  end = text;
  ADD("{`facts`: {`x`: 0, `y`: 0, `p`: 0}, `tasks`: [`a`, `b`], `root`: {`type`: `htn`, "
      "%s`network`: {`pay`: {`methods`: [{`steps`: [",
      keys);
  for (int i = 0; i < COINS; i++)
    ADD("`choose%d`,", i);
  ADD("`%s`]}, {`when`: `p`, `steps`: [`b`]}]}, `b`: {`do`: " DO(
          b) "}, `a`: {`when`: `x == y`, `do`: " DO(a) "},",
      last);
  for (int i = 0; i < COINS; i++)
    ADD("`choose%d`: {`methods`: [{`steps`: []}, {`steps`: [`%d`]}, {`when`: `x + %d <= y`, "
        "`steps`: [`%d`, `%d`]}]},"
        "`%d`: {`when`: `x + %d <= y`, `sets`: {`x`: `x + %d`}},",
        i, i, coins[i] * 2, i, i, i, coins[i], coins[i]);
  ADD("}}}");
  return text;
}

static bool first_payment(const int *coins, int owed, int from, int *taken) {
  for (int count = 0; from < COINS && count <= 2 && count * coins[from] <= owed; count++)
    if (first_payment(coins, owed - (taken[from] = count) * coins[from], from + 1, taken))
      return true;
  return from == COINS && !owed;
}

static uint32_t decide_until_planned(stage *s, myr_plan *plan, uint32_t most) {
  uint32_t decisions = 0;
  for (plan->count = 0; !plan->count && decisions < most; decisions++) {
    s->budget.used = 0;
    decide_after(1.1);
    assert_true(s->budget.used <= 2048 && s->budget.used <= s->budget.cap);
    if (!myr_mind_plan(s->program, s->minds.states, 0, plan) && strstr(reason(), "no plan for"))
      return decisions + 1;
  }
  return decisions;
}

TEST(a_long_search_of_a_network_ends_as_brute_force_does) {
  uint64_t seed = 8;
  uint32_t waited = 0, outlasted = 0, impossible = 0;
  for (uint32_t round = 0; round < SEEDS(80); round++) {
    int coins[COINS], taken[COINS] = {0}, planned[COINS] = {0},
                      owed = 1500 + (int)(next_random(&seed) % 2500);
    for (int i = 0; i < COINS; i++)
      coins[i] = 200 + (int)(next_random(&seed) % 700);
    stage *s = open_stage(paying(coins, "", "a"));
    myr_plan plan;
    s->budget.cap = round % 3 ? MYR_UNLIMITED : 700;
    set("y", (float)owed);
    uint32_t decisions = decide_until_planned(s, &plan, 5000);
    assert_true(decisions < 5000);
    assert_int_equal(plan.count != 0, first_payment(coins, owed, 0, taken));
    for (uint32_t i = 0; i + 1 < plan.count; i++)
      planned[strtol(myr_program_node(s->program, plan.steps[i])->name, NULL, 10)]++;
    if (plan.count)
      assert_memory_equal(planned, taken, sizeof taken);
    waited += plan.count && decisions > 1;
    outlasted += plan.count && decisions > 16;
    impossible += !plan.count && decisions > 1;
  }
  assert_true(waited > SEEDS(80) / 4 && outlasted && impossible);
}

static const int powers[COINS] = {2048, 1024, 512, 256, 128, 64, 32, 16, 8, 4, 2, 1};

TEST(a_network_waits_and_then_fails_until_its_search_is_done) {
  stage *s = open_stage(paying(powers, "", "a"));
  set("y", 4000.5F);
  for (uint32_t round = 1; round < 16; round++) {
    assert_decides("");
    assert_true(myr_mind_is_in(s->program, s->minds.states, 0));
    assert_contains(reason(), "goes on at the next decision");
  }
  assert_decides("");
  assert_contains(reason(), "the root failed");
  assert_contains(reason(), "ran out of its budget of 2048 nodes, and will be retried");
  assert_int_equal(s->budget.misses, 1);
  set("y", 0); /* which an early method now serves */
  assert_string_equal(decide_after(1), "+a");
  open_stage(paying(powers, "`max_nodes`: 1024, ", "a"));
  set("y", 4000.5F);
  assert_decides("");
  assert_contains(reason(), "ran out of its budget of 1024 nodes");
}

TEST(a_long_search_for_a_better_plan_keeps_the_running_one) {
  stage *s = open_stage(paying(powers, "", "a"));
  myr_plan plan = {0};
  set("y", -1);
  set("p", 1);
  assert_decides("+b");
  set("y", 400);
  uint32_t seconds = 0;
  while (!*decide_after(1.1))
    assert_true(++seconds < 100);
  assert_true(seconds > 0 && myr_mind_plan(s->program, s->minds.states, 0, &plan));
  assert_string_equal(myr_program_node(s->program, plan.steps[plan.count - 1])->name, "a");
}

TEST(a_search_that_is_under_way_is_saved) {
  myr_world *worlds[2];
  myr_population_id swarm;
  for (uint32_t i = 0; i < 2; i++) {
    worlds[i] = make_world(world_def(), NULL);
    myr_population_def def = swarm_def(1);
    def.allow_missing_tasks = true;
    swarm = add_swarm(worlds[i], def, paying(powers, "", "a"));
    run_ticks(worlds[i], 1);
    assert_ok(myr_member_set_fact(worlds[i], member(worlds[i], swarm, 0), "y", 0.5F));
    assert_ok(myr_member_set_fact(worlds[i], member(worlds[i], swarm, 0), "x", -200));
  }
  run_ticks(worlds[0], 30);
  assert_true(myr_world_stats(worlds[0])->plan_waits > 1);
  saved_game saved = save_game(worlds[0]);
  assert_ok(myr_world_load(worlds[1], saved.bytes, saved.size, MYR_LOAD_EXACT));
  for (uint32_t i = 0; i < 2; i++)
    run_ticks(worlds[i], 30);
  assert_int_equal(myr_world_hash(worlds[0]), myr_world_hash(worlds[1]));
  free(saved.bytes);
  myr_world_destroy(worlds[0]);
  myr_world_destroy(worlds[1]);
}

static stage *open_errands(uint32_t count) {
  end = text;
  ADD("{`root`: {`type`: `htn`, `network`: {`day`: {`methods`: [{`steps`: [");
  while (count--)
    ADD("`a`,");
  ADD("]}, {`steps`: [`b`]}]}, `a`: {`do`: " DO(a) "}, `b`: {`do`: " DO(b) "}}}}");
  return open_stage(text);
}

TEST(a_network_has_room_for_its_longest_plan_or_says_that_it_has_not) {
  assert_null(myr_program_warning(open_errands(64)->program, 0));
  assert_decides("+a");
  assert_contains(myr_program_warning(open_errands(65)->program, 0),
                  "'day' can take 65 steps, and a plan of more than 64 is passed over");
  assert_decides("+b");
  assert_contains(reason(), "passed over an earlier way that had too many steps");
}

/* It has 2 to the power of 16 ways to take 64 steps, and none of them ends. */
TEST(a_recursion_that_branches_does_not_hide_a_later_method) {
  open_root(
      "{`type`: `htn`, `network`: {`top`: {`methods`: [{`steps`: [`roam`]}, {`steps`: [`b`]}]},"
      "`roam`: {`methods`: [{`steps`: [`a`, `a`, `a`, `a`, `roam`]}, {`steps`: [`c`, `c`, `c`, "
      "`c`, `roam`]},"
      "{`when`: `p`, `steps`: []}]}, `a`: {}, `c`: {}, `b`: {`do`: " DO(b) "}}}");
  assert_decides("+b");
}

RUN_TESTS(STAGED(a_plan_longer_than_a_member_holds_is_carried_out),
          STAGED(where_the_cheapest_plan_is_out_of_reach_another_is_found_at_once),
          STAGED(every_random_goal_that_has_a_plan_is_met),
          STAGED(a_search_that_fails_tries_other_ways_at_each_retry),
          STAGED(a_goal_with_no_plan_says_whether_that_is_known),
          STAGED(a_long_search_of_a_network_ends_as_brute_force_does),
          STAGED(a_network_waits_and_then_fails_until_its_search_is_done),
          STAGED(a_long_search_for_a_better_plan_keeps_the_running_one),
          T(a_search_that_is_under_way_is_saved),
          STAGED(a_network_has_room_for_its_longest_plan_or_says_that_it_has_not),
          STAGED(a_recursion_that_branches_does_not_hide_a_later_method))
