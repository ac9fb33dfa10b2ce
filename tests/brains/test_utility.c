/* The utility node. */
#include "base/maths.h"
#include "stage.h"

#define OPTION(task, input, keys)                                                                  \
  "{" keys "`considerations`: [{`input`: `" input "`}], `do`: " DO(task) "}"
#define UTILITY(keys, options) "{`type`: `utility`, " keys "`options`: [" options "]}"

TEST(scores_that_alternate_within_the_margin_cause_no_switch) {
  open_root(UTILITY("`margin`: 0.1, ", OPTION(a, "x", "") "," OPTION(b, "y", "")));
  for (int i = 0; i < 20; i++) {
    set("x", i % 2 ? 0.80F : 0.81F);
    set("y", i % 2 ? 0.81F : 0.80F);
    assert_decides(i ? "" : "+a");
  }
  assert_string_equal(reason(), "no change: b scores 0.81 (y = 0.81 gives 0.81); a scores 0.8 (x = "
                                "0.8 gives 0.8); a is kept by the margin");
  set("y", 0.95F);
  assert_decides("-a +b");
  assert_decides("");
}

TEST(commitment_and_cooldown_hold_switches_back_but_a_zero_does_not_wait) {
  open_root(UTILITY("`commitment`: 1, ", OPTION(a, "x", "`cooldown`: 2, ") "," OPTION(b, "y", "")));
  set("x", 0.1F);
  assert_decides("+a");
  set("y", 0.9F);
  assert_string_equal(decide_after(0.99), "");
  assert_contains(reason(), "a is kept by commitment");
  assert_string_equal(decide_after(0.01), "-a +b");
  set("x", 1);
  assert_string_equal(decide_after(1.99), "");
  assert_contains(reason(), "a scores 0, as it is cooling down");
  assert_string_equal(decide_after(0.01), "-b +a");
  set("x", 0);
  assert_decides("-a +b");
  set("y", NAN);
  assert_decides("-b");
  assert_contains(reason(), "the root failed");
}

TEST(an_option_that_fails_gives_way_to_the_next_best_which_is_not_restarted) {
  open_root(UTILITY("", "{`weight`: 3, `do`: " OVER(guard, "`when`: `p`, ", DO(a)) "}, {`do`: " DO(
                            c) "}, {`weight`: 2, `do`: " DO(b) "}"));
  assert_decides("+b");
  assert_decides("");
  finish(MYR_FAILED);
  assert_decides("+c");
}

static float score_of(const char *considerations, float x) {
  char root[512];
  snprintf(root, sizeof root, UTILITY("", "{`considerations`: [%s]}"), considerations);
  stage *s = open_root(root);
  set("x", x);
  decide_after(1);
  assert_int_equal(s->trace.steps[0].kind, MYR_TRACE_SCORED);
  return s->trace.steps[0].score;
}

#define CURVE(curve) "{`input`: `x`, `curve`: " curve "}"

TEST(curves_are_the_formulas_of_the_manual) {
  for (int i = 0; i <= 20; i++) {
    float x = (float)i / 20;
    double logit = x > 0 && x < 1 ? fmin(fmax(0.5 + log(x / (1.0 - x)) / 10, 0), 1) : x;
    assert_near(score_of("{`input`: `x * 50`, `range`: [40, `5 + 5`]}", x),
                fmin(fmax((40 - x * 50.0) / 30, 0), 1), 1e-6);
    assert_near(score_of(CURVE("{`type`: `linear`, `slope`: -0.5, `y_shift`: 0.75}"), x),
                0.75 - x / 2, 1e-6);
    assert_near(score_of(CURVE("`polynomial`"), x), x * x, 1e-6);
    assert_near(score_of(CURVE("{`type`: `polynomial`, `exponent`: 0.5}"), x), sqrtf(x), 1e-6);
    assert_near(score_of(CURVE("{`type`: `polynomial`, `exponent`: 3, `x_shift`: 0.5, `slope`: 4, "
                               "`y_shift`: 0.5}"),
                         x),
                4 * pow(x - 0.5, 3) + 0.5, 1e-6);
    assert_near(score_of(CURVE("{`type`: `logistic`, `midpoint`: 0.3, `invert`: true}"), x),
                1 - 1 / (1 + exp(3 - 10.0 * x)), 1e-6);
    assert_near(score_of(CURVE("`logit`"), x), logit, 1e-6);
    assert_near(score_of(CURVE("{`type`: `step`, `threshold`: 0.25}"), x), x >= 0.25F, 0);
    assert_near(
        score_of(CURVE("{`type`: `piecewise`, `points`: [[0.25, 0], [0.5, 1], [0.75, 0.5]]}"), x),
        x < 0.5F ? fmax(4 * x - 1, 0) : fmax(2 - 2 * x, 0.5), 1e-6);
  }
  /* Each 0.5 of three wins back two thirds of a quarter. */
  assert_near(score_of("{`input`: `x`}, {`input`: `x`}, {`input`: `x`}", 0.5F), pow(2.0 / 3, 3),
              1e-6);
}

TEST(exp_and_log_are_accurate_and_always_finite) {
  for (int i = -860; i <= 860; i++) {
    float x = (float)i / 10, y = expf(x);
    assert_near(myr_exp(x) / exp((double)x), 1, 2e-7);
    assert_near(myr_log(y), log((double)y), 1e-7 * fmax(1, fabsf(x)));
  }
  static const float odd[] = {0, -1, NAN, INFINITY, -INFINITY};
  for (size_t i = 0; i < COUNT_OF(odd); i++)
    assert_true(isfinite(myr_exp(odd[i])) && isfinite(myr_log(odd[i])));
}

TEST(an_option_runs_for_the_target_that_scores_best) {
  myr_world *world = make_world(world_def(), open_ground(40, 40, 1));
  myr_population_def def = swarm_def(1);
  myr_subject near = add_marker(world, "near", at(20, 17)),
              far = add_marker(world, "far", at(28, 20));
  def.spawn = (myr_area){20, 20, 20.01F, 20.01F};
  def.memory_capacity = 2;
  def.sight = (myr_trait){.low = 30, .high = 30};
  myr_population_id swarm = add_swarm(
      world, def,
      "{`root`: " UTILITY(
          "`commitment`: 60, ",
          "{`for_each_target`: true, `considerations`: [{`input`: `target_distance`, "
          "`range`: [-1, 20]}], `do`: " LIST(
              sequence, "",
              "{`type`: `move_to`, `point`: `target`, `within`: 1.5}," DO(idle)) "}") "}");
  run_ticks(world, 1);
  myr_subject chooser = member(world, swarm, 0);
  assert_ok(myr_world_watch(world, chooser));
  run_ticks(world, 60);
  char text[512];
  myr_world_explain(world, text, sizeof text);
  assert_contains(text, "for target 2 (far) scores 0.428 (target_distance = 7.99");
  run_ticks(world, 600);
  assert_true(ground_distance(inspect(world, chooser).position, inspect(world, far).position) <
              1.6F);
  assert_true(ground_distance(inspect(world, chooser).position, inspect(world, near).position) > 6);
  myr_world_destroy(world);
}

#define CONSIDER(text) UTILITY("", "{`considerations`: [" text "]}")

TEST(bad_options_are_told_what_is_wrong) {
  assert_contains(brain_error(CONSIDER("{}")), "needs the key 'input'");
  assert_contains(brain_error(CONSIDER("{`input`: `x`, `range`: [1, 1]}")), "must differ");
  assert_contains(brain_error(CONSIDER("{`input`: `x`, `range`: 5}")), "'range' must be [");
  assert_contains(brain_error(CONSIDER(CURVE("`logistik`"))), "did you mean 'logistic'?");
  assert_contains(brain_error(CONSIDER(CURVE("{`type`: `step`, `slope`: 1}"))),
                  "unknown key 'slope'");
  assert_contains(brain_error(CONSIDER(CURVE("{`type`: `piecewise`, `points`: [[1, 0], [0, 1]]}"))),
                  "must rise");
  assert_contains(brain_error(CONSIDER(CURVE("`piecewise`"))), "'points'");
  assert_contains(brain_error(UTILITY("`margin`: -1, ", "{}")), "'margin' cannot be negative");
}

TEST(an_option_that_succeeds_counts_though_that_ruins_its_score) {
  open_root(LIST(sequence, "", UTILITY("", OPTION(a, "x", "")) "," DO(b)));
  set("x", 1);
  assert_decides("+a");
  set("x", 0);
  finish(MYR_SUCCEEDED);
  assert_decides("+b");
}

static uint32_t list_two(void *host, uint32_t row, uint64_t *targets) {
  targets[0] = 1;
  targets[1] = 2;
  return 2;
}

static void read_target(void *context, uint32_t fact, const uint32_t *rows, uint32_t count,
                        void *out) {
  const stage *s = context;
  *(float *)out = (float)myr_mind_target(s->program, s->minds.states);
}

TEST(a_better_target_that_fails_at_once_leaves_the_running_one_alone) {
  stage *s =
      open_root(UTILITY("", "{`for_each_target`: true, `weight`: `x`, `do`: " OVER(
                                repeat, "", OVER(guard, "`when`: `x == 1 || p`, ", DO(a))) "}"));
  s->sources[myr_program_find_fact(s->program, "x")] =
      (myr_fact_source){.read = read_target, .context = s};
  s->minds.list_targets = list_two;
  assert_decides("+a");
  assert_decides("");
  set("p", 1);
  assert_decides("-a +a");
  assert_int_equal(myr_mind_target(s->program, s->minds.states), 2);
}

RUN_TESTS(STAGED(scores_that_alternate_within_the_margin_cause_no_switch),
          STAGED(commitment_and_cooldown_hold_switches_back_but_a_zero_does_not_wait),
          STAGED(an_option_that_fails_gives_way_to_the_next_best_which_is_not_restarted),
          STAGED(curves_are_the_formulas_of_the_manual),
          STAGED(exp_and_log_are_accurate_and_always_finite),
          STAGED(an_option_runs_for_the_target_that_scores_best),
          STAGED(bad_options_are_told_what_is_wrong),
          STAGED(an_option_that_succeeds_counts_though_that_ruins_its_score),
          STAGED(a_better_target_that_fails_at_once_leaves_the_running_one_alone))
