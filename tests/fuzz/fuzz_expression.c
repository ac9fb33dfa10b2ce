/* An expression, as a guard, a time and a score. Every instruction set must decide alike. */
#include "mutate.h"

#include <math.h>

enum { ROWS = 11, MOST_FACTS = 64 };

static myr_status build(const char *expression, myr_brain **brain, myr_error *error) {
  myr_builder *b = myr_builder_create(&bounded);
  myr_builder_parameter(b, "k", 2);
  myr_builder_fact(b, "x", 0);
  myr_builder_fact(b, "y", 0);
  myr_builder_point_fact(b, "p", (myr_vec3){1, 0, 1});
  myr_builder_condition(b, "c", "x > k || !y");
  myr_node root = myr_builder_node(b, "machine"), utility = myr_builder_node(b, "utility"),
           option = myr_builder_object(b), consideration = myr_builder_object(b),
           cooldown = myr_builder_node(b, "cooldown"), wait = myr_builder_node(b, "wait");
  myr_builder_set_text(b, wait, "seconds", expression);
  myr_builder_set_number(b, cooldown, "seconds", 1);
  myr_builder_set_node(b, cooldown, "do", wait);
  myr_builder_set_text(b, consideration, "input", expression);
  myr_builder_append(b, option, "considerations", consideration);
  myr_builder_append(b, utility, "options", option);
  myr_builder_state(b, root, "waiting", cooldown);
  myr_builder_state(b, root, "scoring", utility);
  myr_builder_transition(b, root, "waiting", "scoring", expression, MYR_RUNNING);
  myr_builder_transition(b, root, "scoring", "waiting", "c", MYR_RUNNING);
  myr_status status = myr_builder_finish(b, root, brain, error);
  myr_builder_destroy(b);
  return status;
}

/* Gives the minds, which the caller frees. */
static void *decide(const myr_program *program, myr_simd simd, myr_trace *trace) {
  static const float values[ROWS + 6] = {0,   1,        -1,    0.5F, 3e38F, 0, 1e-45F, 2, -3e38F,
                                         NAN, INFINITY, -0.0F, 3,    1,     0, 7,      1};
  static const float dt[ROWS] = {0};
  myr_fact_source sources[MOST_FACTS] = {0};
  myr_minds minds;
  myr_error error = {0};
  char reason[200];
  myr_minds_init(&minds, sizeof minds);
  minds.states = calloc(ROWS, myr_program_state_size(program));
  minds.facts = sources;
  minds.simd = simd;
  minds.trace = trace;
  for (uint32_t round = 0; round < 3; round++) {
    myr_rows rows = {.count = ROWS};
    sources[0] = (myr_fact_source){.data = values + round, .stride = sizeof *values};
    sources[1] = (myr_fact_source){.data = values + 6 - round * 2, .stride = sizeof *values};
    require_ok(myr_program_decide(program, &minds, &rows, round * 40000, &error), &error);
    require_ok(myr_program_act(program, &minds, &rows, dt, round * 40000, &error), &error);
    if (trace)
      myr_trace_describe(program, trace, reason, sizeof reason);
  }
  return minds.states;
}

static void run_program(const myr_brain *brain) {
  static const myr_fact_spec facts[] = {{"distance", MYR_FACT_NUMBER, 1},
                                        {"same", MYR_FACT_NUMBER, 2},
                                        {"home", MYR_FACT_POINT, 0},
                                        {"danger", MYR_FACT_NUMBER, 0}};
  myr_program_def def;
  myr_program *program;
  myr_error error = {0};
  myr_program_def_init(&def, sizeof def);
  def.allocator = bounded;
  def.host_facts = facts;
  def.host_fact_count = MYR_COUNT_OF(facts);
  if (!accepted(myr_program_bind(brain, &def, &program, &error), &error))
    return;
  REQUIRE(!myr_program_fact(program, MOST_FACTS));
  myr_trace trace = {.row = 1};
  void *plain = decide(program, MYR_SIMD_SCALAR, &trace);
  void *wide = decide(program, MYR_SIMD_AUTO, NULL);
  REQUIRE(memcmp(plain, wide, (size_t)ROWS * myr_program_state_size(program)) == 0);
  free(plain);
  free(wide);
  myr_program_destroy(program);
}

static void run(const uint8_t *bytes, size_t size) {
  char *expression = strndup((const char *)bytes, size);
  myr_brain *brain;
  myr_error error = {0};
  if (accepted(build(expression, &brain, &error), &error)) {
    run_program(brain);
    myr_brain_destroy(brain);
  }
  free(expression);
}

static void make_seeds(void) {
  add_text_seed("x < 1 && (y >= k || !c)");
  add_text_seed("clamp(x / y, -1.5e3, max(k, abs(y))) * min(x, 2) - state_time");
  add_text_seed("distance(p) != danger == same(p, home) + ready(cooldown) <= true");
}

const fuzz_target target = {.make_seeds = make_seeds, .run = run};
