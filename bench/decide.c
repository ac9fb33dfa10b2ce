/* One of four tasks is chosen by priority, from three facts: by each kind of brain, and by hand. */
#include "base/hash.h"
#include "bench/bench.h"

#include <stdio.h>
#include <stdlib.h>

enum { AGENTS = 100000, TICKS = 40, ROUNDS = 5, ONE_IN = 32 };
enum { COOLDOWN = MYR_TIME_UNITS_PER_SECOND / 4 };
enum { FLEE, ATTACK, INVESTIGATE, PATROL, STATES };
enum { HEALTH, ENEMY_DISTANCE, NOISE, FACTS };

typedef struct agents {
  float facts[FACTS][AGENTS];
  uint8_t state[AGENTS]; /* the if-chain's, with when it was entered */
  myr_time entered[AGENTS];
  myr_time rested[AGENTS]; /* when it may investigate again */
} agents;

static const char *const names[] = {"flee", "attack", "investigate", "patrol"};

static myr_node build_machine(myr_builder *b) {
  static const char *const guards[] = {"hurt", "!hurt && enemy_near",
                                       "!hurt && !enemy_near && noisy",
                                       "!hurt && !enemy_near && !noisy"};
  myr_node root = myr_builder_node(b, "machine");
  for (int i = 0; i < STATES; i++) {
    myr_builder_state(b, root, names[i], myr_builder_node(b, names[i]));
    myr_builder_transition(b, root, NULL, names[i], guards[i], MYR_RUNNING);
  }
  return root;
}

/* 15 nodes: a selector, four sequences, six conditions and four tasks. */
static myr_node build_selector(myr_builder *b, bool has_cooldown) {
  static const char *const tests[][2] = {
      {"hurt"}, {"enemy_near", "!hurt"}, {"noisy", "!enemy_near"}, {"!noisy"}};
  myr_node root = myr_builder_node(b, "selector");
  myr_builder_set_number(b, root, "reactive", true);
  for (int i = 0; i < STATES; i++) {
    myr_node branch = myr_builder_node(b, "sequence");
    myr_builder_set_number(b, branch, "reactive", true);
    for (int k = 0; k < 2 && tests[i][k] && !(has_cooldown && i == PATROL); k++) {
      myr_node condition = myr_builder_node(b, "condition");
      myr_builder_set_text(b, condition, "when", tests[i][k]);
      myr_builder_append(b, branch, "children", condition);
    }
    myr_node task = myr_builder_node(b, names[i]), child = task;
    if (has_cooldown && i == INVESTIGATE) {
      child = myr_builder_node(b, "cooldown");
      myr_builder_set_number(b, child, "seconds", (double)COOLDOWN / MYR_TIME_UNITS_PER_SECOND);
      myr_builder_set_node(b, child, "do", task);
    }
    myr_builder_append(b, branch, "children", child);
    myr_builder_append(b, root, "children", branch);
  }
  return root;
}

static myr_node build_tree(myr_builder *b) {
  return build_selector(b, false);
}

static myr_node build_cooldown(myr_builder *b) {
  return build_selector(b, true);
}

/* The tree, beside a task that always runs. */
static myr_node build_parallel(myr_builder *b) {
  myr_node root = myr_builder_node(b, "parallel");
  myr_builder_append(b, root, "children", build_tree(b));
  myr_builder_append(b, root, "children", myr_builder_node(b, "idle"));
  return root;
}

static const char *const inputs[] = {"hurt", "enemy_near", "noisy", "!noisy"};

/* Four goals, each with one action. Every change of goal takes a search. */
static myr_node build_planner(myr_builder *b) {
  static const char *const aims[] = {"safe", "victorious", "informed", "relieved"};
  myr_node root = myr_builder_node(b, "plan");
  for (int i = 0; i < STATES; i++) {
    myr_node goal = myr_builder_object(b), want = myr_builder_object(b);
    myr_node action = myr_builder_object(b), gives = myr_builder_object(b);
    myr_builder_fact(b, aims[i], 0);
    myr_builder_set_number(b, want, aims[i], true);
    myr_builder_set_number(b, gives, aims[i], true);
    myr_builder_set_text(b, goal, "when", inputs[i]);
    myr_builder_set_node(b, goal, "want", want);
    myr_builder_set_node(b, action, "gives", gives);
    myr_builder_set_node(b, action, "do", myr_builder_node(b, names[i]));
    myr_builder_append(b, root, "goals", goal);
    myr_builder_append(b, root, "actions", action);
  }
  return root;
}

static myr_node build_utility(myr_builder *b) {
  myr_node root = myr_builder_node(b, "utility");
  for (int i = 0; i < STATES; i++) {
    myr_node option = myr_builder_object(b), consideration = myr_builder_object(b);
    myr_builder_set_text(b, consideration, "input", inputs[i]);
    myr_builder_append(b, option, "considerations", consideration);
    myr_builder_set_number(b, option, "weight", STATES - i);
    myr_builder_set_node(b, option, "do", myr_builder_node(b, names[i]));
    myr_builder_append(b, root, "options", option);
  }
  return root;
}

typedef struct kind {
  const char *name;
  myr_node (*build)(myr_builder *b);
  double targets[2]; /* times the if-chain, as few and as all get new facts; 0 for none */
} kind;

static const kind kinds[] = {{"machine", build_machine, {3, 4}},
                             {"tree", build_tree, {6, 4}},
                             {"utility", build_utility, {4, 4}},
                             {"tree with a cooldown", build_cooldown, {0, 0}},
                             {"tree in a parallel", build_parallel, {0, 0}},
                             {"planner", build_planner, {0, 0}}};

static myr_status make_program(const kind *k, myr_program **program, myr_error *error) {
  myr_builder *b = myr_builder_create(NULL);
  myr_builder_fact(b, "health", 1);
  myr_builder_fact(b, "enemy_distance", 100);
  myr_builder_fact(b, "noise", 0);
  myr_builder_condition(b, "hurt", "health < 0.25");
  myr_builder_condition(b, "enemy_near", "enemy_distance < 10");
  myr_builder_condition(b, "noisy", "noise > 0.5");
  myr_node root = k->build(b);
  myr_task_def tasks[STATES];
  for (int i = 0; i < STATES; i++)
    tasks[i] = (myr_task_def){.size = sizeof tasks[i], .name = names[i]};
  myr_brain *brain;
  myr_program_def def = {.size = sizeof def, .tasks = tasks, .task_count = STATES};
  myr_status status = myr_builder_finish(b, root, &brain, error);
  if (status == MYR_OK)
    status = myr_program_bind(brain, &def, program, error);
  myr_brain_destroy(brain);
  myr_builder_destroy(b);
  return status;
}

/* Each state comes up about a quarter of the time. */
static void draw_facts(agents *a, uint32_t agent, uint64_t random) {
  a->facts[HEALTH][agent] = myr_unit(random);
  a->facts[ENEMY_DISTANCE][agent] = myr_second_unit(random) * 30;
  a->facts[NOISE][agent] = myr_unit(myr_mix(random, 1));
}

static MYR_FORCE_INLINE void run_if_chain(agents *a, myr_time now, bool has_cooldown) {
  for (uint32_t i = 0; i < AGENTS; i++) {
    uint8_t wanted = PATROL;
    if (a->facts[HEALTH][i] < 0.25F)
      wanted = FLEE;
    else if (a->facts[ENEMY_DISTANCE][i] < 10)
      wanted = ATTACK;
    else if (a->facts[NOISE][i] > 0.5F && (!has_cooldown || now >= a->rested[i]))
      wanted = INVESTIGATE;
    if (wanted != a->state[i]) {
      if (has_cooldown && a->state[i] == INVESTIGATE)
        a->rested[i] = now + COOLDOWN;
      a->state[i] = wanted;
      a->entered[i] = now;
    }
  }
}

static MYR_NEVER_INLINE void decide_by_hand(agents *a, myr_time now, bool has_cooldown) {
  if (has_cooldown)
    run_if_chain(a, now, true);
  else
    run_if_chain(a, now, false);
}

static void change_facts(agents *a, myr_time now, bool for_all) {
  for (uint32_t i = 0; i < (for_all ? AGENTS : AGENTS / ONE_IN); i++)
    draw_facts(a, for_all ? i : myr_pick(myr_mix(now, i), AGENTS), myr_mix(i, now));
}

static void measure(bench_run *run, const kind *k, bool all_change, const myr_program *program,
                    agents *a, char *states) {
  myr_fact_source sources[FACTS + STATES] = {{0}}; /* the planner's aims stay false */
  for (int i = 0; i < FACTS; i++)
    sources[i] = (myr_fact_source){.data = a->facts[i], .stride = sizeof(float)};
  myr_minds minds = {.size = sizeof minds, .states = states, .facts = sources};
  change_facts(a, 0, true);
  double best_brain = INFINITY, best_chain = INFINITY;
  uint32_t disagreements = 0, size = myr_program_state_size(program);
  uint32_t ticks = all_change ? TICKS / 4 : TICKS;
  for (uint32_t round = 0, now = 0; round < ROUNDS; round++) {
    double brain = 0, chain = 0;
    for (uint32_t tick = 0; tick < ticks; tick++) {
      now += MYR_TIME_UNITS_PER_SECOND / 60;
      change_facts(a, now, all_change);
      double start = myr_cpu_seconds(NULL);
      myr_program_decide(program, &minds, &(myr_rows){.count = AGENTS}, now, NULL);
      double middle = myr_cpu_seconds(NULL);
      decide_by_hand(a, now, k->build == build_cooldown);
      chain += myr_cpu_seconds(NULL) - middle;
      brain += middle - start;
    }
    best_brain = fmin(best_brain, brain);
    best_chain = fmin(best_chain, chain);
    for (uint32_t i = 0; i < AGENTS; i++)
      disagreements += myr_mind_label(program, states + (size_t)i * size) != a->state[i];
  }
  char title[64];
  snprintf(title, sizeof title, "%s, %s", k->name, all_change ? "all change" : "few change");
  report_check(run, row_name(title, "chose alike"), disagreements == 0);
  report_figure(run, row_name(title, "brain"), best_brain * 1e9 / AGENTS / ticks, "ns a decision");
  report_figure(run, row_name(title, "if-chain"), best_chain * 1e9 / AGENTS / ticks,
                "ns a decision");
  if (k->targets[all_change] > 0)
    report_ratio(run, row_name(title, "against if-chain"), best_brain / best_chain, false,
                 k->targets[all_change]);
  else
    report_figure(run, row_name(title, "against if-chain"), best_brain / best_chain, "times");
}

static void run_decide(bench_run *run) {
  for (const kind *k = kinds; k < kinds + COUNT_OF(kinds); k++) {
    myr_error error = {.message = "out of memory"};
    myr_program *program = NULL;
    if (!bench_ok(run, make_program(k, &program, &error), &error))
      return;
    report_figure(run, row_name(k->name, "state"), myr_program_state_size(program),
                  "bytes an agent");
    for (int all_change = 0; all_change < 2; all_change++) {
      agents *a = calloc(1, sizeof *a);
      char *states = calloc(AGENTS, myr_program_state_size(program));
      if (a && states)
        measure(run, k, all_change, program, a, states);
      else
        bench_ok(run, MYR_OUT_OF_MEMORY, &error);
      free(states);
      free(a);
    }
    myr_program_destroy(program);
  }
}

const benchmark decide_benchmark = {
    "decide",
    "100,000 agents each choose one of four guarded tasks on every tick. On each, 1 in 32 gets "
    "new\n"
    "facts (few change), or every one does (all change), which changes the task of three in four.\n"
    "CPU time, best of 5 rounds of 40 ticks, or of 10. Neither side runs the tasks.",
    run_decide};
