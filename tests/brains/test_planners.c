/* The plan and htn nodes. */
#include "stage.h"

#define GOAL(name, want, keys) "{`name`: `" #name "`, " keys "`want`: {" want "}}"
#define ACTION(task, needs, gives, keys)                                                           \
  "{" keys "`needs`: {" needs "}, `gives`: {" gives "}, `do`: " DO(task) "}"
#define PLAN(keys, goals, actions)                                                                 \
  "{`type`: `plan`, " keys "`goals`: [" goals "], `actions`: [" actions "]}"
#define HTN(keys, network) "{`type`: `htn`, " keys "`network`: {" network "}}"
#define P "`p`: true"
#define Q "`q`: true"
#define R "`r`: true"

TEST(a_plan_is_followed_and_made_again_when_a_step_fails_or_stops_being_valid) {
  open_root(
      PLAN("", GOAL(win, R, ""),
           ACTION(a, "", P, "") "," ACTION(b, P, R, "") "," ACTION(c, "", R, "`cost`: `3 - x`, ")));
  assert_decides("+a");
  assert_string_equal(reason(), "started a: planned anew at cost 2; the plan for win is a, b");
  set("p", 1);
  assert_decides("");
  finish(MYR_SUCCEEDED);
  assert_decides("+b");
  assert_string_equal(plan_text(), "win: b");
  set("p", 0);
  assert_decides("-b +a");
  assert_contains(reason(), "b lacks what it needs");
  set("x", 2);
  finish(MYR_FAILED);
  assert_decides("+c");
  finish(MYR_SUCCEEDED); /* but the prediction has not come true */
  assert_decides("+c");
  set("r", 1);
  assert_decides("-c");
  assert_string_equal(reason(), "the root succeeded: win is met");
}

TEST(a_step_that_fails_can_be_left_out_for_a_while) {
  open_root(PLAN("", GOAL(win, R, ""),
                 ACTION(a, "", R, "`retry_after`: 5, ") "," ACTION(
                     b, "", R, "`cost`: 9, `retry_after`: 5, ")));
  assert_decides("+a");
  finish(MYR_FAILED);
  assert_string_equal(decide_after(1), "+b");
  finish(MYR_FAILED);
  assert_string_equal(decide_after(4.9), "");
  assert_contains(reason(), "a is left out, as it failed lately");
  assert_contains(reason(), "no plan for win exists");
  assert_decides("+a");
}

TEST(goals_go_by_priority_or_by_score_and_a_shared_step_is_not_restarted) {
  open_root(PLAN("", GOAL(urgent, Q, "`when`: `x > 0`, ") "," GOAL(usual, R, ""),
                 ACTION(a, "", P, "") "," ACTION(b, P, Q, "") "," ACTION(c, P, R, "")));
  assert_decides("+a");
  assert_string_equal(plan_text(), "usual: a c");
  set("x", 1);
  assert_decides("");
  assert_string_equal(plan_text(), "urgent: a b");

  open_root(
      PLAN("`margin`: 0.1, ",
           GOAL(eat, P, "`considerations`: [{`input`: `x`}], ") "," GOAL(nap, Q, "`weight`: 0.5, "),
           ACTION(a, "", P, "") "," ACTION(b, "", Q, "")));
  assert_decides("+b");
  set("x", 0.55F);
  assert_decides("");
  set("x", 0.65F);
  assert_decides("-b +a");
  assert_contains(reason(), "eat scores 0.65 (x = 0.65 gives 0.65); nap scores 0.5");
}

TEST(a_better_goal_whose_plan_fails_at_once_leaves_the_running_step_alone) {
  open_root(PLAN("", GOAL(urgent, Q, "") "," GOAL(usual, R, ""),
                 "{`gives`: {" Q
                 "}, `do`: " OVER(guard, "`when`: `p`, ", DO(a)) "}," ACTION(b, "", R, "")));
  assert_decides("+b");
  assert_string_equal(decide_after(5), "");
  set("p", 1);
  assert_decides("-b +a");
}

static char text[1 << 16], *end;
#define ADD(...) (end += sprintf(end, __VA_ARGS__))

static void begin_domain(int facts) {
  end = text;
  ADD("{`facts`: {");
  for (int i = 0; i < facts; i++)
    ADD("`f%d`: false,", i);
  ADD("}, `root`: {`type`: `plan`, ");
}

/* The goal needs every toggle on, and f20 and f21, each of which undoes the other. */
static void write_toggles(int copies) {
  begin_domain(23);
  ADD("`max_steps`: 64, `max_nodes`: 1024, `goals`: [");
  for (int i = 0; i < copies; i++)
    ADD("{`name`: `all`, `want`: {`f22`: true}},");
  ADD("%s], `actions`: [", copies > 1 ? "{`want`: {`f0`: true}}" : "");
  for (int i = 0; copies > 1 && i < 20; i++)
    ADD("{`gives`: {`f0`: true}, `cost`: 0.5, `do`: " IF("false") "},");
  for (int i = 0; i < 40; i++)
    ADD("{`gives`: {`f%d`: %s}},", i / 2, i % 2 ? "true" : "false");
  ADD("{`gives`: {`f20`: true, `f21`: false}}, {`gives`: {`f21`: true, `f20`: false}}, {`needs`: "
      "{");
  for (int i = 0; i < 22; i++)
    ADD("`f%d`: true,", i);
  ADD("}, `gives`: {`f22`: true}, `do`: " DO(a) "}]}}");
}

TEST(the_budget_ends_the_search_for_an_impossible_goal_says_so_and_retries_later) {
  write_toggles(1);
  stage *s = open_stage(text);
  assert_decides("");
  assert_string_equal(reason(), "the root failed: the search for all ran out of its budget of 1024 "
                                "nodes, and will be retried");
  assert_string_equal(decide_after(0.9), "");
  assert_int_equal(s->budget.used, 1024);
  assert_decides("");
  assert_int_equal(s->budget.used, 2048);
  assert_int_equal(s->budget.misses, 2);
  for (int i = 0; i < 22; i++)
    s->facts[i] = 1;
  assert_decides("+a");
}

TEST(a_world_holds_its_plan_budget_and_serves_everybody) {
  myr_world_def def = world_def();
  def.budgets[MYR_WORK_PLAN_NODES] = 30;
  myr_world *world = make_world(def, NULL);
  myr_population_def swarm = swarm_def(200);
  swarm.think_interval = 0;
  swarm.allow_missing_tasks = true;
  myr_population_id id =
      add_swarm(world, swarm,
                "{`facts`: {`p`: 0, `r`: 0}, `tasks`: [`a`, `b`], `root`: " PLAN(
                    "", GOAL(win, R, ""), ACTION(a, "", P, "") "," ACTION(b, P, R, "")) "}");
  run_ticks(world, 10);
  assert_int_equal(count_in_state(world, id, "a"), 100);
  run_ticks(world, 10);
  assert_int_equal(count_in_state(world, id, "a"), 200);
  const myr_stats *stats = myr_world_stats(world);
  assert_int_equal(stats->peak_work[MYR_WORK_PLAN_NODES], 30);
  assert_true(stats->plan_waits > 0 && stats->plan_misses == 0);
  myr_world_destroy(world);
}

TEST(long_plans_are_found_among_many_facts_and_actions) {
  begin_domain(256);
  ADD("`goals`: [{`want`: {");
  for (int i = 0; i < 8; i++)
    ADD("`f%d`: true,", i * 32 + 1);
  ADD("}}], `actions`: [");
  for (int i = 0; i < 256; i++) /* of each 32, the first two are the way, and the rest lure */
    ADD("{`name`: `s%d`, `needs`: {`f%d`: %s}, `gives`: {`f%d`: true}, `cost`: %d},", i,
        i % 32 == 1 ? i - 1 : i, i % 32 == 1 ? "true" : "false", i % 32 > 1 ? i / 32 * 32 + 1 : i,
        i % 32 > 1 ? 3 : 1);
  ADD("]}}");
  stage *s = open_stage(text);
  myr_plan plan;
  decide_after(1);
  assert_true(myr_mind_plan(s->program, s->minds.states, 0, &plan));
  assert_int_equal(plan.count, 16);
  assert_contains(reason(), "at cost 16;");
  assert_true(s->budget.used < 40);
}

enum { FACTS = 9, ACTIONS = 18, NO_WAY = 1 << 20 };

typedef struct literals {
  uint32_t mask, values;
} literals;

typedef struct puzzle {
  literals want, needs[ACTIONS], gives[ACTIONS];
  int costs[ACTIONS], max_steps; /* in quarters */
} puzzle;

static literals draw_literals(uint64_t *seed, uint32_t count, const char *key, int spread) {
  literals l = {0, next_random(seed)};
  l.values |= next_random(seed);
  while (count--)
    l.mask |= 1U << next_random(seed) % FACTS;
  l.values &= l.mask;
  ADD("`%s`: {", key);
  for (int i = 0; i < FACTS; i++)
    if (l.mask >> i & 1)
      ADD("`f%d`: %s,", i + spread, l.values >> i & 1 ? "true" : "false");
  ADD("}, ");
  return l;
}

/* With `spread`, a goal that never applies comes first and names that many other facts. */
static puzzle draw_puzzle(uint64_t *seed, int spread) {
  puzzle p = {.max_steps = next_random(seed) % 3 ? 16 : 1 + (int)(next_random(seed) % 4)};
  begin_domain(FACTS + spread);
  ADD("`max_steps`: %d, `max_nodes`: 4096, `goals`: [{`when`: false, `want`: {", p.max_steps);
  for (int i = 0; i < spread || i == 0; i++)
    ADD("`f%d`: true,", i);
  ADD("}}, {");
  p.want = draw_literals(seed, 1 + next_random(seed) % 5, "want", spread);
  ADD("}], `actions`: [");
  for (int i = 0; i < ACTIONS; i++) {
    p.costs[i] = (int)(next_random(seed) % 20);
    ADD("{`name`: `%d`, `cost`: %g, ", i, p.costs[i] / 4.0);
    p.needs[i] = draw_literals(seed, next_random(seed) % 4, "needs", spread);
    p.gives[i] = draw_literals(seed, 1 + next_random(seed) % 3, "gives", spread);
    ADD("},");
  }
  ADD("]}}");
  return p;
}

static bool meets(uint32_t facts, literals l) {
  return (facts & l.mask) == l.values;
}

/* Tries every action from every state, once for each step allowed. */
static int least_cost(const puzzle *p, uint32_t start) {
  int best[1 << FACTS], before[1 << FACTS], least = NO_WAY;
  for (uint32_t s = 0; s < COUNT_OF(best); s++)
    best[s] = s == start ? 0 : NO_WAY;
  for (int step = 0; step < p->max_steps; step++) {
    memcpy(before, best, sizeof best);
    for (uint32_t s = 0; s < COUNT_OF(best); s++)
      for (int i = 0; i < ACTIONS && before[s] < NO_WAY; i++) {
        int *next = &best[(s & ~p->gives[i].mask) | p->gives[i].values];
        if (meets(s, p->needs[i]) && before[s] + p->costs[i] < *next)
          *next = before[s] + p->costs[i];
      }
  }
  for (uint32_t s = 0; s < COUNT_OF(best); s++)
    least = meets(s, p->want) && best[s] < least ? best[s] : least;
  return least;
}

TEST(plans_work_and_cost_what_brute_force_finds) {
  uint64_t seed = 5;
  int solved = 0, longest = 0, most_nodes = 0;
  for (int round = 0; round < 1500; round++) {
    int spread = round % 4 ? 0 : 28, cost = 0;
    puzzle p = draw_puzzle(&seed, spread);
    stage *s = open_stage(text);
    uint32_t facts = next_random(&seed) & ((1 << FACTS) - 1);
    facts &= next_random(&seed);
    for (int i = 0; i < FACTS; i++)
      s->facts[i + spread] = (float)(facts >> i & 1);
    int least = least_cost(&p, facts);
    myr_plan plan = {0};
    decide_after(1);
    myr_mind_plan(s->program, s->minds.states, 0, &plan);
    for (uint32_t i = 0; i < plan.count; i++) {
      long action = strtol(myr_program_node(s->program, plan.steps[i])->name, NULL, 10);
      assert_true(meets(facts, p.needs[action]));
      facts = (facts & ~p.gives[action].mask) | p.gives[action].values;
      cost += p.costs[action];
    }
    assert_int_equal(meets(facts, p.want) ? cost : NO_WAY, least);
    solved += plan.count > 0;
    longest = (int)fmax(longest, plan.count);
    most_nodes = plan.count ? (int)fmax(most_nodes, s->budget.used) : most_nodes;
  }
  assert_true(solved > 500 && longest >= 7 && most_nodes <= 1024);
}

#define STEP(task, keys) "`" #task "`: {" keys "`do`: " DO(task) "}"

TEST(a_network_backtracks_over_predictions_and_never_writes_facts) {
  stage *s = open_root(HTN(
      "",
      "`top`: {`methods`: [{`steps`: [`get`, `c`]}]},"
      "`get`: {`methods`: [{`steps`: [`a`]}, {`steps`: [`b`, `b`]}]}," STEP(
          a,
          "`sets`: {`x`: `x + "
          "1`}, ") "," STEP(b, "`sets`: {`x`: `x + 1`, `y`: `x`}, ") "," STEP(c, "`when`: `x == 2 "
                                                                                 "&& y == 1`, ")));
  assert_decides("+b");
  assert_string_equal(plan_text(), "htn: b b c");
  assert_contains(reason(), "for c, x == 2 && y == 1 is false (x = 1 by then, y = 0)");
  assert_true(s->facts[3] == 0);
  finish(MYR_SUCCEEDED);
  assert_decides("+b");
  assert_string_equal(plan_text(), "htn: b c");
}

TEST(a_network_changes_to_a_better_method_but_not_to_a_worse) {
  open_root(HTN("",
                "`top`: {`methods`: [{`when`: `p`, `steps`: [`a`]}, {`when`: `q`, `steps`: [`b`, "
                "`c`]}, {`steps`: [`d`]}]}," STEP(a, "`when`: `!r`, ") "," STEP(b, "") "," STEP(
                    c, "") "," STEP(d, "")));
  set("q", 1);
  assert_decides("+b");
  set("q", 0);
  finish(MYR_SUCCEEDED);
  assert_decides("+c");
  set("p", 1);
  assert_decides("-c +a");
  set("r", 1);
  assert_decides("-a +d");
}

#define COUNT_TO(keys)                                                                             \
  HTN(keys,                                                                                        \
      "`count`: {`methods`: [{`when`: `x < y`, `steps`: [`a`, `count`]}, {`when`: `x >= y`, "      \
      "`steps`: []}]}," STEP(a, "`sets`: {`x`: `x + 1`}, "))

TEST(recursion_is_bounded) {
  stage *s = open_root(COUNT_TO(""));
  myr_plan plan;
  set("y", 65);
  assert_decides("");
  assert_contains(reason(), "fits the limits on steps and depth");
  set("y", 64);
  assert_decides("+a");
  assert_true(myr_mind_plan(s->program, s->minds.states, 0, &plan) && plan.count == 64);
  open_root(COUNT_TO("`max_depth`: 3, "));
  set("y", 3);
  assert_decides("");
  set("y", 2);
  assert_decides("+a");
  s = open_root(
      HTN("`max_nodes`: 1024, ", "`t`: {`methods`: [{`steps`: [`t`, `t`]}, {`steps`: [`t`]}]}"));
  assert_decides("");
  assert_contains(reason(), "ran out of its budget of 1024 nodes");
  assert_decides("");
  assert_int_equal(s->budget.used, 1024);
}

TEST(the_hybrid_example_behaves_as_it_reads) {
  myr_brain *brain;
  assert_int_equal(myr_brain_load_file(SAMPLES "/../tests/hybrid.brain.json", NULL, &brain, NULL),
                   MYR_OK);
  open_stage_with(brain);
  assert_decides("+recharge");
  assert_string_equal(plan_text(), "win: recharge approach zap");
  set("charges", 3);
  finish(MYR_SUCCEEDED);
  assert_decides("+approach");
  set("health", 0.46F);
  assert_decides("");
  set("health", 0.3F);
  assert_decides("-approach +hide");
  assert_string_equal(plan_text(), "htn: hide drink");
  set("hidden", 1);
  finish(MYR_SUCCEEDED);
  assert_decides("+drink");
  finish(MYR_SUCCEEDED);
  assert_decides("+rest");
  assert_string_equal(decide_after(2), "-rest +drink");
  set("health", 0.9F);
  set("enemy_near", 1);
  assert_decides("-drink +zap");
  set("enemy_alive", 0);
  finish(MYR_SUCCEEDED);
  assert_decides("");
}

TEST(bad_planners_are_told_what_is_wrong) {
  assert_contains(brain_error(PLAN("", GOAL(g, "`x`: 3", ""), ACTION(a, "", P, ""))),
                  "name a test of it");
  assert_contains(brain_error(PLAN("", GOAL(g, "`x > 3`: true", ""), ACTION(a, "", P, ""))),
                  "the name of a fact");
  assert_contains(brain_error(PLAN("", GOAL(g, P, ""), ACTION(a, "`pp`: true", P, ""))),
                  "unknown name 'pp'");
  assert_contains(brain_error(PLAN("", GOAL(g, P, ""), ACTION(a, "", P, "`cost`: -1, "))),
                  "'cost' cannot be negative");
  assert_contains(brain_error(PLAN("`max_steps`: 65, ", GOAL(g, P, ""), ACTION(a, "", P, ""))),
                  "from 1 to 64");
  assert_contains(brain_error(PLAN("", GOAL(g, "", ""), ACTION(a, "", P, ""))),
                  "'want' needs at least one");
  assert_contains(brain_error(HTN("", "`top`: {`methods`: [{`steps`: [`tpo`]}]}")),
                  "did you mean 'top'?");
  assert_contains(brain_error(HTN("", "`top`: {`method`: []}")), "did you mean 'methods'?");
  assert_contains(brain_error(HTN("`start`: `go`, ", STEP(a, ""))), "this network has no 'go'");
}

TEST(checking_warns_of_what_can_never_matter) {
  stage *s = open_stage(
      "{`facts`: {`p`: 0, `q`: 0, `spare`: 0}, `root`: {`type`: `machine`, `states`: {\n"
      "`one`: {`transitions`: [{`when`: `p`, `to`: `two`}], `do`: " PLAN(
          "", GOAL(win, Q, ""),
          ACTION(a, "", P,
                 "")) "},\n"
                      "`two`: {`do`: " HTN(
                          "",
                          STEP(a, "") "," STEP(
                              b, "")) "},\n"
                                      "`lost`: {`transitions`: [{`when`: `p`, `to`: `one`}]}}}}");
  assert_contains(myr_program_warning(s->program, 0), "warning: no action serves the goal 'win'");
  assert_contains(myr_program_warning(s->program, 1), "warning: 'b' is unreachable");
  assert_contains(myr_program_warning(s->program, 2),
                  "test:4:1: warning: the state 'lost' is unreachable");
  assert_contains(myr_program_warning(s->program, 3),
                  "test:1:28: warning: the fact 'spare' is unused");
  assert_null(myr_program_warning(s->program, 4));
}

TEST(hard_goals_neither_stall_a_decision_nor_keep_an_easy_goal_waiting_for_ever) {
  static const uint32_t caps[] = {2000, MYR_UNLIMITED};
  write_toggles(8);
  for (size_t i = 0; i < COUNT_OF(caps); i++) {
    stage *s = open_stage(text);
    int decisions = 0;
    do {
      s->budget = (myr_plan_budget){caps[i]};
      set("f1", (float)(decisions % 2));
      decide_after(2);
      assert_true(s->budget.used <= 4096 && s->budget.used <= caps[i] && ++decisions < 10);
    } while (strcmp(plan_text(), "goal: action") != 0);
  }
}

TEST(the_prediction_of_a_condition_lapses_when_its_fact_is_set) {
  open_stage("{`facts`: {`x`: 0}, `conditions`: {`armed`: `x > 0`}, `root`: " HTN(
      "",
      "`top`: {`methods`: [{`steps`: [`a`, `b`, `b`]}, {`steps`: [`a`, `b`]}]}," STEP(
          a, "`sets`: {`armed`: true}, ") "," STEP(b, "`when`: `armed`, `sets`: {`x`: 0}, ")) "}");
  assert_decides("+a");
  assert_string_equal(plan_text(), "htn: a b");
}

#define NETWORK(steps)                                                                             \
  "{`tasks`: [`a`, `b`], `root`: " HTN("", "`top`: {`methods`: [{`steps`: [" steps                 \
                                           "]}]}," STEP(a, "") "," STEP(b, "")) "}"

TEST(a_reloaded_network_reaches_the_running_plan) {
  myr_world *world = make_world(world_def(), NULL);
  myr_population_def def = swarm_def(1);
  def.allow_missing_tasks = true;
  myr_population_id id = add_swarm(world, def, NETWORK("`a`, `b`"));
  run_ticks(world, 30);
  assert_int_equal(count_in_state(world, id, "a"), 1);
  myr_brain *edited = load_brain(NETWORK("`b`, `a`"));
  assert_ok(myr_population_set_brain(world, id, edited));
  myr_brain_destroy(edited);
  run_ticks(world, 30);
  assert_int_equal(count_in_state(world, id, "b"), 1);
  myr_world_destroy(world);
}

RUN_TESTS(STAGED(a_plan_is_followed_and_made_again_when_a_step_fails_or_stops_being_valid),
          STAGED(a_step_that_fails_can_be_left_out_for_a_while),
          STAGED(goals_go_by_priority_or_by_score_and_a_shared_step_is_not_restarted),
          STAGED(a_better_goal_whose_plan_fails_at_once_leaves_the_running_step_alone),
          STAGED(the_budget_ends_the_search_for_an_impossible_goal_says_so_and_retries_later),
          STAGED(a_world_holds_its_plan_budget_and_serves_everybody),
          STAGED(long_plans_are_found_among_many_facts_and_actions),
          STAGED(plans_work_and_cost_what_brute_force_finds),
          STAGED(a_network_backtracks_over_predictions_and_never_writes_facts),
          STAGED(a_network_changes_to_a_better_method_but_not_to_a_worse),
          STAGED(recursion_is_bounded), STAGED(the_hybrid_example_behaves_as_it_reads),
          STAGED(bad_planners_are_told_what_is_wrong),
          STAGED(checking_warns_of_what_can_never_matter),
          STAGED(hard_goals_neither_stall_a_decision_nor_keep_an_easy_goal_waiting_for_ever),
          STAGED(the_prediction_of_a_condition_lapses_when_its_fact_is_set),
          STAGED(a_reloaded_network_reaches_the_running_plan))
