/* Making a plan of four steps, by GOAP and by HTN, and following one. */
#include "bench/yardstick.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { AGENTS = 2000, REPEATS = 20, ROUNDS = 5, FACTS = 9, STEPS = 4 };

#define DECLARATIONS                                                                               \
  "{\"facts\": {\"armed\": false, \"loaded\": false, \"sighted\": true, \"aimed\": false,"         \
  "\"near\": false, \"bomb\": false, \"ammo\": true, \"alive\": true, \"enemy_alive\": true},"

/* A soldier with no gun and no bomb: fetch, load, aim, shoot. Stabbing also works, and costs more.
 */
static const char goap[] = DECLARATIONS
    "\"root\": {\"type\": \"plan\", \"goals\": [{\"want\": {\"enemy_alive\": false, \"alive\": "
    "true}}],"
    "\"actions\": ["
    "{\"name\": \"scout\", \"gives\": {\"sighted\": true}},"
    "{\"name\": \"approach\", \"needs\": {\"sighted\": true}, \"gives\": {\"near\": true}},"
    "{\"name\": \"fetch\", \"gives\": {\"armed\": true}},"
    "{\"name\": \"load\", \"needs\": {\"armed\": true, \"ammo\": true}, \"gives\": {\"loaded\": "
    "true}},"
    "{\"name\": \"aim\", \"needs\": {\"sighted\": true, \"loaded\": true}, \"gives\": {\"aimed\": "
    "true}},"
    "{\"name\": \"shoot\", \"needs\": {\"aimed\": true}, \"gives\": {\"enemy_alive\": false}},"
    "{\"name\": \"stab\", \"needs\": {\"near\": true}, \"gives\": {\"enemy_alive\": false}, "
    "\"cost\": 5},"
    "{\"name\": \"detonate\", \"needs\": {\"near\": true, \"bomb\": true},"
    " \"gives\": {\"enemy_alive\": false, \"alive\": false}}]}}";

static const char htn[] = DECLARATIONS
    "\"root\": {\"type\": \"htn\", \"network\": {"
    "\"kill\": {\"methods\": [{\"when\": \"bomb\", \"steps\": [\"approach\", \"detonate\"]},"
    " {\"when\": \"ammo\", \"steps\": [\"arm\", \"find\", \"aim\", \"shoot\"]},"
    " {\"steps\": [\"find\", \"approach\", \"stab\"]}]},"
    "\"arm\": {\"methods\": [{\"when\": \"armed\", \"steps\": [\"load\"]}, {\"steps\": [\"fetch\", "
    "\"load\"]}]},"
    "\"find\": {\"methods\": [{\"when\": \"sighted\", \"steps\": []}, {\"steps\": [\"scout\"]}]},"
    "\"scout\": {\"sets\": {\"sighted\": true}},"
    "\"approach\": {\"when\": \"sighted\", \"sets\": {\"near\": true}},"
    "\"fetch\": {\"sets\": {\"armed\": true}},"
    "\"load\": {\"when\": \"armed && ammo\", \"sets\": {\"loaded\": true}},"
    "\"aim\": {\"when\": \"sighted && loaded\", \"sets\": {\"aimed\": true}},"
    "\"shoot\": {\"when\": \"aimed\"}, \"stab\": {\"when\": \"near\"}, \"detonate\": {\"when\": "
    "\"near\"}}}}";

typedef struct planner {
  const char *text, *making, *following, *state, *check;
  myr_program *program;
  char *states;
  double making_seconds, following_seconds, sharing_seconds;
} planner;

/* Agents in the same situation share a search, unless their budget has a cap. */
static double time_decisions(const planner *p, const myr_minds *minds, bool may_share) {
  myr_plan_budget budget = {.cap = may_share ? MYR_UNLIMITED : MYR_UNLIMITED - 1};
  double start = myr_cpu_seconds(NULL);
  myr_program_decide(p->program, minds, &(myr_rows){.count = AGENTS, .plan_budget = &budget}, 1,
                     NULL);
  return (myr_cpu_seconds(NULL) - start) / AGENTS;
}

/* A zeroed mind remembers nothing, so each of its first decisions is a whole search. */
static void measure(planner *p) {
  static float columns[FACTS][AGENTS];
  myr_fact_source sources[FACTS];
  for (uint32_t i = 0; i < FACTS; i++) {
    for (uint32_t row = 0; row < AGENTS; row++)
      columns[i][row] = myr_program_fact(p->program, i)->initial_number;
    sources[i] = (myr_fact_source){.data = columns[i], .stride = sizeof(float)};
  }
  myr_minds minds = {.size = sizeof minds, .states = p->states, .facts = sources};
  for (int i = 0; i < REPEATS; i++) {
    memset(p->states, 0, (size_t)AGENTS * myr_program_state_size(p->program));
    p->sharing_seconds = fmin(p->sharing_seconds, time_decisions(p, &minds, true));
    memset(p->states, 0, (size_t)AGENTS * myr_program_state_size(p->program));
    p->making_seconds = fmin(p->making_seconds, time_decisions(p, &minds, false));
    p->following_seconds = fmin(p->following_seconds, time_decisions(p, &minds, true));
  }
}

static bool has_the_plan(const planner *p) {
  static const char *const wanted[STEPS] = {"fetch", "load", "aim", "shoot"};
  myr_plan plan;
  bool is_right = myr_mind_plan(p->program, p->states, 0, &plan) && plan.count == STEPS;
  for (uint32_t i = 0; is_right && i < STEPS; i++)
    is_right = strcmp(myr_program_node(p->program, plan.steps[i])->name, wanted[i]) == 0;
  return is_right;
}

static bool prepare(bench_run *run, planner *p) {
  myr_brain *brain;
  myr_error error = {.message = "out of memory"};
  myr_status status = myr_brain_load(p->text, strlen(p->text), "soldier", NULL, &brain, &error);
  if (status == MYR_OK)
    status = myr_program_bind(brain, &(myr_program_def){.size = sizeof(myr_program_def)},
                              &p->program, &error);
  myr_brain_destroy(brain);
  p->states = status == MYR_OK ? calloc(AGENTS, myr_program_state_size(p->program)) : NULL;
  return bench_ok(run, status == MYR_OK && !p->states ? MYR_OUT_OF_MEMORY : status, &error);
}

#define PLANNER(text, name)                                                                        \
  {                                                                                                \
    text, name " plan", name " decision within a plan", name " state", name " found the plan",     \
        NULL, NULL, INFINITY, INFINITY, INFINITY                                                   \
  }

static void run_plan(bench_run *run) {
  planner both[] = {PLANNER(goap, "GOAP"), PLANNER(htn, "HTN")};
  double y = INFINITY;
  bool is_ready = prepare(run, &both[0]) && prepare(run, &both[1]);
  for (int round = 0; is_ready && round < ROUNDS; round++) {
    measure_yardstick(&y);
    measure(&both[0]);
    measure(&both[1]);
  }
  if (is_ready)
    report_figure(run, "Y", y * 1e9, "ns each");
  for (planner *p = both; p < both + COUNT_OF(both); p++) {
    if (is_ready) {
      report_check(run, p->check, has_the_plan(p));
      report_in_y(run, p->making, p->making_seconds, y, 10);
      report_figure(run, row_name(p->making, "shared by those alike"), p->sharing_seconds * 1e9,
                    "ns each");
      report_figure(run, p->following, p->following_seconds * 1e9, "ns each");
      report_figure(run, p->state, myr_program_state_size(p->program), "bytes an agent");
    }
    free(p->states);
    myr_program_destroy(p->program);
  }
}

const benchmark plan_benchmark = {
    "plan",
    "2,000 agents with fresh minds each plan 4 steps among 8 "
    "actions. The time is that of the whole\n"
    "decision, and each makes its own search but in the row that says so.\nCPU "
    "time of the quickest of 100 runs.",
    run_plan};
