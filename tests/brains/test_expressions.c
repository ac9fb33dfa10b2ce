/* The expression language, for one member and for batches. */
#include "minds.h"

static void keep_value(const myr_task_batch *batch) {
  *(float *)batch->context = batch->arguments[0].numbers[0];
}

static float value_of(const char *expression) {
  static const myr_argument_spec argument = {"value", MYR_ARGUMENT_NUMBER};
  char text[512];
  float value = -99;
  rig r;
  myr_task_def task = {
      sizeof task,        "keep", .step = keep_value, .context = &value, .arguments = &argument,
      .argument_count = 1};
  snprintf(text, sizeof text,
           "{`facts`: {`two`: 2, `zero`: false}, `parameters`: {`ten`: `2 * 5`}, `conditions`: "
           "{`big`: `twice > 3`,"
           "`twice`: `two * 2`}, `root`: {`type`: `keep`, `value`: `%s`}}",
           expression);
  open_rig(&r, load_brain(text), (myr_program_def){.tasks = &task, .task_count = 1});
  think(&r, 1, 1);
  close_rig(&r);
  return value;
}

TEST(operators_and_functions_give_their_values) {
  const struct {
    const char *text;
    float value;
  } cases[] = {{"1 + two * 3", 7},
               {"(1 + two) * 3", 9},
               {"ten - two - 3", 5},
               {"ten / two / 5", 1},
               {"-two * -3", 6},
               {"ten / zero", 0},
               {"0 / 0", 0},
               {"1.5e2 + .5", 150.5F},
               {"min(two, ten) + max(two, ten)", 12},
               {"abs(two - ten)", 8},
               {"clamp(ten, 0, two)", 2},
               {"clamp(-ten, 1, two)", 1},
               {"two < 2", 0},
               {"two <= 2", 1},
               {"ten > two", 1},
               {"two >= ten", 0},
               {"two == 2", 1},
               {"two != 2", 0},
               {"!two", 0},
               {"!!two", 1},
               {"true || false && false", 1},
               {"two && zero", 0},
               {"two < ten == true", 1},
               {"big + twice", 5},
               {"state_time", 0},
               {"3e38 * ten - 3e38 * ten", 0},
               {"3e38 * ten", 3.40282347e38F}};
  for (size_t i = 0; i < COUNT_OF(cases); i++)
    if (value_of(cases[i].text) != cases[i].value)
      fail_msg("%s gave %g", cases[i].text, value_of(cases[i].text));
}

static char *write_expression(char *out, uint64_t *seed, int depth) {
  static const char *const leaves[] = {"a", "b", "c", "p", "0", "1", "-2", "state_time"};
  static const char *const operators[] = {"+",  "-",  "*",  "/",  "<",  "<=", ">",
                                          ">=", "==", "!=", "&&", "||", ","};
  if (!depth || next_random(seed) % 6 == 0)
    return out + sprintf(out, "%s", leaves[next_random(seed) % COUNT_OF(leaves)]);
  const char *op = operators[next_random(seed) % COUNT_OF(operators)];
  const char *prefixes[] = {"", "!", "abs", "", "min", "max"};
  out +=
      sprintf(out, "%s(", prefixes[*op == ',' ? 4 + next_random(seed) % 2 : next_random(seed) % 4]);
  out = write_expression(out, seed, depth - 1);
  out = write_expression(out + sprintf(out, " %s ", op), seed, depth - 1);
  return out + sprintf(out, ")");
}

static void read_column(void *context, uint32_t fact, const uint32_t *rows, uint32_t count,
                        void *out) {
  for (uint32_t i = 0; i < count; i++)
    ((float *)out)[i] = ((const float *)context)[rows[i]];
}

static myr_brain *random_machine(uint64_t seed) {
  static char text[16384];
  char *out = text + sprintf(text, "{`facts`: {`a`: 0, `b`: 0, `c`: 0}, `parameters`: {`p`: 1}, "
                                   "`root`: {`type`: `machine`, `states`: {");
  for (int i = 0; i < 3; i++) {
    out += sprintf(
        out,
        "`s%d`: {`do`: {`type`: `wait`, `seconds`: %d}, `transitions`: [{`to`: `s%d`, `when`: `", i,
        1 + i, (i + 1) % 3);
    out = write_expression(out, &seed, 1 + (int)(next_random(&seed) % 5));
    out += sprintf(out, "`}, {`on`: `succeeded`, `when`: `a`, `to`: `s0`}]},");
  }
  sprintf(out, "}}}");
  return load_brain(text);
}

/* A member that decides alone skips the batch filter, so any difference is the filter's fault. */
TEST(batches_decide_as_members_do_alone_at_every_width) {
  const float values[] = {0, 1, -1, 2, 0.5F, -0.0F, NAN, INFINITY};
  static rig alone, batch;
  uint32_t backwards[ROWS], changes = 0;
  for (uint32_t i = 0; i < ROWS; i++)
    backwards[i] = ROWS - 1 - i;
  for (uint64_t round = 0, seed = 1; round < 240; round++) {
    myr_program_def def = {.parameter_capacity = round % 2, .history_capacity = 3};
    open_rig(&alone, random_machine(round), def);
    open_rig(&batch, random_machine(round), def);
    batch.minds.simd = myr_simd_available(round % 6) ? round % 6 : MYR_SIMD_AUTO;
    batch.minds.facts = alone.sources;
    alone.sources[2] = (myr_fact_source){.read = read_column, .context = alone.facts[2]};
    alone.minds.overrides = batch.minds.overrides =
        (const float *const[]){round % 5 ? NULL : alone.facts[3]};
    for (myr_time now = 0; now < 6 * 40000; now += 40000) {
      for (uint32_t row = 0; row < ROWS; row++) {
        myr_report report;
        myr_rows one = {.first = row, .count = 1, .reports = &report};
        for (int fact = 0; fact < MAX_FACTS; fact++)
          alone.facts[fact][row] = values[next_random(&seed) % COUNT_OF(values)];
        assert_ok(myr_program_decide(alone.program, &alone.minds, &one, now, NULL));
        changes += one.report_count;
      }
      myr_rows all = {.rows = round % 7 ? NULL : backwards, .count = ROWS};
      assert_ok(myr_program_decide(batch.program, &batch.minds, &all, now, NULL));
      assert_memory_equal(alone.minds.states, batch.minds.states,
                          ROWS * myr_program_state_size(alone.program));
    }
    close_rig(&alone);
    close_rig(&batch);
  }
  assert_between(changes, 100000, 240 * 6 * ROWS * 0.8);
}

RUN_TESTS(T(operators_and_functions_give_their_values),
          T(batches_decide_as_members_do_alone_at_every_width))
