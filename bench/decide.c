/* One of four tasks is chosen by priority, from three facts: by a machine, a tree and a
 * utility, and by hand. */
#include "base/hash.h"
#include "bench/bench.h"

#include <stdlib.h>

enum { AGENTS = 100000, TICKS = 200, ROUNDS = 5, ONE_IN = 32 };
enum { FLEE, ATTACK, INVESTIGATE, PATROL, STATES };
enum { HEALTH, ENEMY_DISTANCE, NOISE, FACTS };

typedef struct agents {
  float facts[FACTS][AGENTS];
  uint8_t state[AGENTS]; /* the if-chain's, with when it was entered */
  myr_time entered[AGENTS];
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
static myr_node build_tree(myr_builder *b) {
  static const char *const tests[][2] = {
      {"hurt"}, {"enemy_near", "!hurt"}, {"noisy", "!enemy_near"}, {"!noisy"}};
  myr_node root = myr_builder_node(b, "selector");
  myr_builder_set_number(b, root, "reactive", true);
  for (int i = 0; i < STATES; i++) {
    myr_node branch = myr_builder_node(b, "sequence");
    myr_builder_set_number(b, branch, "reactive", true);
    for (int k = 0; k < 2 && tests[i][k]; k++) {
      myr_node condition = myr_builder_node(b, "condition");
      myr_builder_set_text(b, condition, "when", tests[i][k]);
      myr_builder_append(b, branch, "children", condition);
    }
    myr_builder_append(b, branch, "children", myr_builder_node(b, names[i]));
    myr_builder_append(b, root, "children", branch);
  }
  return root;
}

static myr_node build_utility(myr_builder *b) {
  static const char *const inputs[] = {"hurt", "enemy_near", "noisy", "!noisy"};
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
  const char *name, *state, *ratio, *check;
  myr_node (*build)(myr_builder *b);
  double target; /* times the if-chain; 0 for none */
} kind;

#define KIND(name)                                                                                 \
  name, name "'s state", name " against if-chain", name " chose as the if-chain did"
static const kind kinds[] = {{KIND("machine"), build_machine, 3},
                             {KIND("tree"), build_tree, 6},
                             {KIND("utility"), build_utility, 0}};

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

__attribute__((noinline)) static void decide_by_hand(agents *a, myr_time now) {
  for (uint32_t i = 0; i < AGENTS; i++) {
    uint8_t wanted = PATROL;
    if (a->facts[HEALTH][i] < 0.25F)
      wanted = FLEE;
    else if (a->facts[ENEMY_DISTANCE][i] < 10)
      wanted = ATTACK;
    else if (a->facts[NOISE][i] > 0.5F)
      wanted = INVESTIGATE;
    if (wanted != a->state[i]) {
      a->state[i] = wanted;
      a->entered[i] = now;
    }
  }
}

static void measure(bench_run *run, const kind *k, const myr_program *program, agents *a,
                    char *states) {
  myr_fact_source sources[FACTS];
  for (int i = 0; i < FACTS; i++)
    sources[i] = (myr_fact_source){.data = a->facts[i], .stride = sizeof(float)};
  myr_minds minds = {.size = sizeof minds, .states = states, .facts = sources};
  for (uint32_t i = 0; i < AGENTS; i++)
    draw_facts(a, i, myr_mix(0, i));
  double best_brain = INFINITY, best_chain = INFINITY;
  uint32_t disagreements = 0, size = myr_program_state_size(program);
  for (uint32_t round = 0, now = 0; round < ROUNDS; round++) {
    double brain = 0, chain = 0;
    for (uint32_t tick = 0; tick < TICKS; tick++) {
      now += MYR_TIME_UNITS_PER_SECOND / 60;
      for (uint32_t i = 0; i < AGENTS / ONE_IN; i++)
        draw_facts(a, myr_pick(myr_mix(now, i), AGENTS), myr_mix(i, now));
      double start = myr_cpu_seconds(NULL);
      myr_program_decide(program, &minds, &(myr_rows){.count = AGENTS}, now, NULL);
      double middle = myr_cpu_seconds(NULL);
      decide_by_hand(a, now);
      chain += myr_cpu_seconds(NULL) - middle;
      brain += middle - start;
    }
    best_brain = fmin(best_brain, brain);
    best_chain = fmin(best_chain, chain);
    for (uint32_t i = 0; i < AGENTS; i++)
      disagreements += myr_mind_label(program, states + (size_t)i * size) != a->state[i];
  }
  report_check(run, k->check, disagreements == 0);
  report_figure(run, k->name, best_brain * 1e9 / AGENTS / TICKS, "ns a decision");
  report_figure(run, "if-chain", best_chain * 1e9 / AGENTS / TICKS, "ns a decision");
  report_figure(run, k->state, size, "bytes an agent");
  if (k->target > 0)
    report_ratio(run, k->ratio, best_brain / best_chain, false, k->target);
  else
    report_figure(run, k->ratio, best_brain / best_chain, "times");
}

static void run_decide(bench_run *run) {
  for (const kind *k = kinds; k < kinds + COUNT_OF(kinds); k++) {
    myr_error error = {.message = "out of memory"};
    myr_program *program = NULL;
    if (!bench_ok(run, make_program(k, &program, &error), &error))
      return;
    agents *a = calloc(1, sizeof *a);
    char *states = calloc(AGENTS, myr_program_state_size(program));
    if (a && states)
      measure(run, k, program, a, states);
    else
      bench_ok(run, MYR_OUT_OF_MEMORY, &error);
    free(states);
    free(a);
    myr_program_destroy(program);
  }
}

const benchmark decide_benchmark = {
    "decide",
    "100,000 agents each choose one of four guarded tasks on every tick, and 1 in 32 gets new "
    "facts\n"
    "a tick. CPU time, best of 5 rounds of 200 ticks. Neither side runs the tasks.",
    run_decide};
