/* Members who decide in a batch, by watches and in cohorts, against each alone and traced. */
#include "support.h"

enum { MEMBERS = 330, FACTS = 4, BRAINS = 600, DECISIONS = 14 };

static char text[1 << 17], *end;
static uint64_t seed;
static int cooldowns;
#define ADD(...) (end += sprintf(end, __VA_ARGS__))

static int below(int count) {
  return (int)(next_random(&seed) % (uint32_t)count);
}

/* Facts are mostly 0, 0.5 or 1. `own` differs from member to member, and `shared` does not. */
static void write_number(void) {
  static const char *const forms[] = {
      "f%d",        "f%d",        "1 - f%d",      "f%d * shared", "f%d + own",       "f%d / f0",
      "f%d > 0.25", "f%d && !f1", "min(f%d, f2)", "f%d || f3",    "state_time - f%d"};
  ADD("`");
  ADD(forms[below(COUNT_OF(forms))], below(FACTS));
  ADD("`");
}

static void write_test(void) {
  static const char *const forms[] = {"f%d",       "!f%d",        "f%d < 0.75",
                                      "f%d && f2", "f%d || !own", "f%d && state_time >= 1"};
  ADD("`when`: `");
  if (cooldowns && !below(4))
    ADD("%sready(c%d) || ", below(2) ? "!" : "", below(cooldowns));
  ADD(forms[below(COUNT_OF(forms))], below(FACTS));
  ADD("`, ");
}

static void write_amount(const char *key) {
  static const char *const amounts[] = {"0", "1", "1", "2", "3", "0.5", "`shared`", "`f1 * 2`"};
  ADD("`%s`: %s, ", key, amounts[below(COUNT_OF(amounts))]);
}

static void write_scoring(void) {
  static const char *const curves[] = {
      "`linear`",
      "`linear`",
      "`logistic`",
      "`logit`",
      "`step`",
      "`polynomial`",
      "{`type`: `polynomial`, `exponent`: 0.7, `x_shift`: 0.2}",
      "{`type`: `linear`, `slope`: `shared`, `invert`: true}",
      "{`type`: `logistic`, `midpoint`: `f2`}",
      "{`type`: `piecewise`, `points`: [[0.1, 1], [0.6, 0.2], [1, 0.7]]}"};
  static const char *const ranges[] = {"0, 1", "0, 1", "2, -1", "`f0`, `f3`"};
  if (!below(3))
    write_test();
  if (below(2))
    write_amount("weight");
  ADD("`considerations`: [");
  for (int i = below(4); i > 0; i--) {
    ADD("{`input`: ");
    write_number();
    ADD(", `range`: [%s], ", ranges[below(COUNT_OF(ranges))]);
    ADD("`curve`: %s},", curves[below(COUNT_OF(curves))]);
  }
  ADD("], ");
}

static void write_node(int depth, int tracks);

static void write_do(int depth, int tracks) {
  ADD("`do`: ");
  write_node(depth + 1, tracks);
}

static void write_children(int depth, int tracks, int count) {
  ADD("`children`: [");
  for (int i = 0; i < count; i++) {
    write_node(depth + 1, tracks);
    ADD(",");
  }
  ADD("]");
}

static void write_machine(int depth, int tracks) {
  ADD("`type`: `machine`, `states`: {");
  for (int state = 0; state < 3; state++) {
    ADD("`s%d`: {`transitions`: [", state);
    for (int i = below(3); i > 0; i--) {
      int form = below(8);
      ADD("{%s", form < 2 ? "`on`: `succeeded`, " : form == 2 ? "`on`: `failed`, " : "");
      if (form > 2 || !below(3))
        write_test();
      ADD(form == 7 ? "`one_of`: [{`to`: `s0`}, {`to`: `s%d`}]}," : "`to`: `s%d`},", below(3));
    }
    ADD("], ");
    write_do(depth, tracks);
    ADD("},");
  }
  ADD("}");
}

static void write_utility(int depth, int tracks) {
  ADD("`type`: `utility`, ");
  if (below(2))
    write_amount("margin");
  if (below(2))
    write_amount("commitment");
  ADD("`options`: [");
  for (int i = 2 + below(3); i > 0; i--) {
    ADD("{`name`: `option`, `for_each_target`: %s, ", below(8) ? "false" : "true");
    if (below(2))
      write_amount("cooldown");
    write_scoring();
    write_do(depth, tracks);
    ADD("},");
  }
  ADD("]");
}

static void write_plan(int depth, int tracks) {
  bool is_scored = below(2);
  ADD("`type`: `plan`, `goals`: [");
  for (int i = 0; i < 2; i++) {
    ADD("{");
    if (is_scored)
      write_scoring();
    ADD("`want`: {`f%d`: true}},", i * 2);
  }
  ADD("], `actions`: [");
  for (int i = 0; i < 3; i++) {
    ADD("{`name`: `a%d`, %s`gives`: {`f%d`: true}, ", i, i == 1 ? "" : "`needs`: {`f1`: true}, ",
        i);
    write_amount("retry_after");
    write_do(depth + 1, tracks);
    ADD("},");
  }
  ADD("]");
}

static void write_network(int depth, int tracks) {
  static const char *const predictions[] = {"", "`sets`: {`f2`: true}, ",
                                            "`sets`: {`f2`: `f2 + f3`}, "};
  ADD("`type`: `htn`, `network`: {`top`: {`methods`: [{`when`: `f0`, `steps`: [`p0`, `p1`]}, "
      "{`when`: `f3`, `steps`: [`p0`, `p1`]}, {`steps`: [`p1`, `p0`]}]}, `p0`: {%s",
      predictions[below(3)]);
  write_test();
  write_do(depth + 1, tracks);
  ADD("}, `p1`: {");
  if (below(2))
    write_test();
  write_do(depth + 1, tracks);
  ADD("}}");
}

static void write_leaf(void) {
  int kind = below(5);
  ADD("`type`: `%s`, ", kind == 0 ? "wait" : kind == 1 ? "condition" : "work");
  if (kind == 0)
    write_amount("seconds");
  if (kind == 1)
    write_test();
}

static void write_decorator(int depth, int tracks) {
  static const char *const types[] = {"guard",  "cooldown", "cooldown", "timeout",
                                      "repeat", "retry",    "invert",   "succeed"};
  int kind = below(COUNT_OF(types));
  ADD("`type`: `%s`, ", types[kind]);
  if (kind == 0)
    write_test();
  else if (kind <= 3 || (kind <= 5 && below(2)))
    write_amount(kind <= 3 ? "seconds" : "times");
  if (kind == 1)
    ADD("`name`: `c%d`, ", cooldowns++);
  write_do(depth, tracks);
}

static void write_node(int depth, int tracks) {
  static const char *const policies[] = {"", "`succeed`: `one`, ",
                                         "`succeed`: `one`, `fail`: `all`, "};
  int kind = depth > 2 + below(2) ? 0 : below(16);
  ADD("{");
  if (kind < 2) {
    write_leaf();
  } else if (kind < 6) {
    write_decorator(depth, tracks);
  } else if (kind < 9 || (kind == 9 && tracks == 1)) {
    ADD("`type`: `%s`, ", below(2) ? "sequence" : "selector");
    ADD("`reactive`: %s, ", below(3) ? "true" : "false");
    write_children(depth, tracks, 2 + below(2));
  } else if (kind == 9) {
    ADD("`type`: `parallel`, %s", policies[below(3)]);
    write_children(depth, tracks / 2, 2);
  } else if (kind == 10 && below(2)) {
    ADD("`type`: `random`, ");
    write_children(depth, tracks, 2);
  } else {
    static void (*const writers[])(int, int) = {write_network, write_plan,    write_machine,
                                                write_machine, write_utility, write_utility};
    writers[kind - 10](depth, tracks);
  }
  ADD("}");
}

typedef struct herd {
  myr_program *program;
  myr_minds minds;
  myr_fact_source sources[FACTS];
  float facts[FACTS][MEMBERS], own[MEMBERS];
  const float *overrides[2];
  uint32_t read_calls;
} herd;

static void *mind_of(const herd *c, uint32_t row) {
  return (char *)c->minds.states + (size_t)row * myr_program_state_size(c->program);
}

/* As a world's facts do, it follows the target that the mind has picked. */
static void read_fact(void *context, uint32_t fact, const uint32_t *rows, uint32_t count,
                      void *out) {
  herd *c = context;
  c->read_calls++;
  for (uint32_t i = 0; i < count; i++)
    ((float *)out)[i] =
        c->facts[fact][(rows[i] + myr_mind_target(c->program, mind_of(c, rows[i]))) % MEMBERS];
}

static uint32_t list_targets(void *host, uint32_t row, uint64_t *targets) {
  const herd *c = host;
  targets[0] = 1;
  targets[1] = 2;
  return row % 8 == 7 && c->facts[0][row] > 0 ? 2 : 0;
}

static void open_herd(herd *c, const char *root) {
  static char whole[sizeof text + 200];
  myr_error error;
  sprintf(whole,
          "{`facts`: {`f0`: 0, `f1`: 0, `f2`: 0, `f3`: 0}, "
          "`parameters`: {`own`: 0, `shared`: 1.5}, `root`: %s}",
          root);
  myr_brain *brain = load_brain(whole);
  myr_program_def def = {.size = sizeof def,
                         .tasks = &(myr_task_def){.size = sizeof(myr_task_def), .name = "work"},
                         .task_count = 1,
                         .history_capacity = (uint32_t)below(3)};
  *c = (herd){.overrides = {c->own}};
  if (myr_program_bind(brain, &def, &c->program, &error) != MYR_OK)
    fail_msg("%s", error.message);
  myr_brain_destroy(brain);
  c->minds = (myr_minds){.size = sizeof c->minds,
                         .states = calloc(MEMBERS, myr_program_state_size(c->program)),
                         .facts = c->sources,
                         .overrides = c->overrides,
                         .host = c,
                         .list_targets = list_targets};
  for (int i = 0; i < FACTS; i++)
    c->sources[i] = i % 2 ? (myr_fact_source){.read = read_fact, .context = c}
                          : (myr_fact_source){.data = c->facts[i], .stride = sizeof(float)};
}

static void close_herd(herd *c) {
  free(c->minds.states);
  myr_program_destroy(c->program);
}

/* Facts change, and tasks finish, at random. */
static void stir(herd *c, int one_in) {
  static const float values[] = {0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 0.5F, 0.5F, 0.3F, -2, NAN, 1e-30F};
  for (uint32_t row = 0; row < MEMBERS; row++) {
    for (int i = 0; i < FACTS; i++)
      if (!below(one_in))
        c->facts[i][row] = values[below(COUNT_OF(values))];
    c->own[row] = (float)(row % 5 == 0);
    if (!below(one_in))
      myr_mind_finish_task(c->program, mind_of(c, row), (uint32_t)below(2),
                           below(3) ? MYR_SUCCEEDED : MYR_FAILED);
  }
}

typedef struct outcome {
  myr_report reports[MEMBERS * MYR_MAX_TRACKS];
  uint32_t report_count;
  myr_plan_budget budget;
} outcome;

static void decide_each_traced(herd *c, const uint32_t *order, myr_time now, outcome *out) {
  static myr_trace trace;
  myr_minds alone = c->minds;
  alone.trace = &trace;
  out->report_count = 0;
  for (uint32_t i = 0; i < MEMBERS; i++) {
    trace.row = order ? order[i] : i;
    myr_rows one = {NULL, trace.row, 1, out->reports + out->report_count, 0, &out->budget};
    assert_ok(myr_program_decide(c->program, &alone, &one, now, NULL));
    out->report_count += one.report_count;
  }
}

static void expect_the_same_decisions(herd *c, const uint32_t *order, myr_time now, char *spare) {
  static outcome alone, batch;
  size_t size = myr_program_state_size(c->program);
  char *states = c->minds.states;
  alone.budget = batch.budget = (myr_plan_budget){.cap = below(3) ? MYR_UNLIMITED : 100};
  c->minds.states = memcpy(spare, states, size * MEMBERS);
  decide_each_traced(c, order, now, &alone);
  c->minds.states = states;
  myr_rows all = {order, 0, MEMBERS, batch.reports, 0, &batch.budget};
  assert_ok(myr_program_decide(c->program, &c->minds, &all, now, NULL));
  for (size_t at = 0; memcmp(states, spare, size * MEMBERS) != 0; at++)
    if (states[at] != spare[at])
      fail_msg("byte %zu of member %zu differs in\n%s", at % size, at / size, text);
  assert_int_equal(all.report_count, alone.report_count);
  assert_memory_equal(batch.reports, alone.reports, all.report_count * sizeof(myr_report));
  assert_memory_equal(&batch.budget, &alone.budget, sizeof batch.budget);
}

TEST(a_batch_gives_the_bytes_and_reports_of_traced_members_on_random_brains) {
  static herd c;
  static const float dt[MEMBERS];
  uint32_t order[MEMBERS];
  for (uint32_t i = 0; i < MEMBERS; i++)
    order[i] = i * 7 % MEMBERS;
  for (uint64_t brain = 1; brain <= BRAINS; brain++) {
    seed = brain;
    end = text;
    cooldowns = 0;
    write_node(0, MYR_MAX_TRACKS);
    open_herd(&c, text);
    c.minds.simd = brain % 3 ? MYR_SIMD_AUTO : MYR_SIMD_SCALAR;
    char *spare = malloc((size_t)myr_program_state_size(c.program) * MEMBERS);
    myr_time now = 0U - 4 * MYR_TIME_UNITS_PER_SECOND;
    for (int i = 0; i < DECISIONS; i++) {
      stir(&c, i ? 2 + (int)(brain % 5) * 4 : 1);
      now += (myr_time)below(3) * MYR_TIME_UNITS_PER_SECOND / 2;
      expect_the_same_decisions(&c, brain % 2 ? order : NULL, now, spare);
      if (below(4))
        assert_ok(
            myr_program_act(c.program, &c.minds, &(myr_rows){.count = MEMBERS}, dt, now, NULL));
    }
    free(spare);
    close_herd(&c);
  }
}

/* Alone, each member would need a call of its own. */
TEST(no_kind_of_node_keeps_a_brain_from_reading_its_facts_in_batches) {
  static const char *const others[] = {
      "{`type`: `work`}",
      "{`type`: `cooldown`, `seconds`: 1, `do`: {`type`: `work`}}",
      "{`type`: `parallel`, `children`: [{`type`: `work`}, {`type`: `wait`, `seconds`: 9}]}",
      ("{`type`: `utility`, `options`: [{`considerations`: [{`input`: `f3`, `curve`: "
       "`logistic`}]}]}"),
      "{`type`: `utility`, `options`: [{`for_each_target`: true}, {`weight`: `1 + f3`}]}",
      "{`type`: `plan`, `goals`: [{`want`: {`f3`: true}}], `actions`: [{`gives`: {`f3`: true}}]}",
      "{`type`: `htn`, `network`: {`top`: {`methods`: [{`steps`: [`p`]}]}, `p`: {`when`: `!f3`}}}"};
  static herd c;
  for (size_t i = 0; i < COUNT_OF(others); i++) {
    sprintf(text,
            "{`type`: `selector`, `reactive`: true, `children`: [{`type`: `guard`, `when`: `f1`, "
            "`do`: {`type`: `work`, `name`: `first`}}, %s]}",
            others[i]);
    open_herd(&c, text);
    assert_ok(myr_program_decide(c.program, &c.minds, &(myr_rows){.count = MEMBERS}, 1, NULL));
    for (uint32_t row = 0; row < MEMBERS; row++)
      c.facts[1][row] = (float)(row % 2);
    c.read_calls = 0;
    assert_ok(myr_program_decide(c.program, &c.minds, &(myr_rows){.count = MEMBERS}, 2, NULL));
    assert_in_range(c.read_calls, 1, MEMBERS / 10);
    for (uint32_t row = 0; row < MEMBERS; row++) {
      const char *label = myr_program_label(c.program, myr_mind_label(c.program, mind_of(&c, row)));
      assert_int_equal(strcmp(label, "first") == 0, row % 2);
    }
    close_herd(&c);
  }
}

RUN_TESTS(T(a_batch_gives_the_bytes_and_reports_of_traced_members_on_random_brains),
          T(no_kind_of_node_keeps_a_brain_from_reading_its_facts_in_batches))
