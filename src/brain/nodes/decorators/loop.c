/* The `repeat` and `retry` decorators. */
#include "brain/nodes/node.h"

typedef struct loop_settings {
  uint32_t times; /* expression, or MYR_NONE for ever */
} loop_settings;

static const myr_key_def repeat_times_key = {
    .name = "times", .type = MYR_KEY_AMOUNT, .help = "Successes needed. Default for ever."};
static const myr_key_def retry_times_key = {
    .name = "times", .type = MYR_KEY_AMOUNT, .help = "The most tries in all. Default for ever."};

static myr_status compile_loop(myr_compiler *c, const myr_json *json, myr_scope scope,
                               myr_compiled *out) {
  myr_compiled child;
  loop_settings *settings = myr_compiled_node(c, out)->settings;
  bool repeats = myr_compiled_node(c, out)->kind == MYR_NODE_REPEAT;
  settings->times = MYR_NONE;
  MYR_TRY(myr_compile_number(c, json, repeats ? &repeat_times_key : &retry_times_key, scope.clock,
                             &settings->times));
  myr_take_bytes(c, &scope, out, sizeof(myr_loop_state), 4);
  return myr_compile_child(c, json, scope, out, &child);
}

static MYR_NEVER_INLINE bool has_done_its_rounds(const myr_decision *d,
                                                 const myr_bound_node *loop) {
  uint32_t times = ((const loop_settings *)loop->settings)->times;
  const myr_loop_state *own = myr_own_bytes(d, loop);
  return times != MYR_NONE && !((double)MYR_RECALL(d, own->rounds) < myr_value(d, times));
}

/* Gives whether the loop goes on. */
static MYR_NEVER_INLINE bool end_round(const myr_decision *d, const myr_bound_node *loop,
                                       myr_result result) {
  myr_loop_state *own = myr_own_bytes(d, loop);
  MYR_WRITE(d, own->is_inside, result == MYR_RUNNING);
  if (result != (loop->kind == MYR_NODE_REPEAT ? MYR_SUCCEEDED : MYR_FAILED))
    return false;
  uint32_t rounds = MYR_RECALL(d, own->rounds);
  MYR_WRITE(d, own->rounds, rounds + (rounds < UINT32_MAX));
  return true;
}

/* Gives whether its child is running. */
static MYR_NEVER_INLINE bool begin_turn(const myr_decision *d, const myr_bound_node *loop,
                                        myr_mode mode) {
  myr_loop_state *own = myr_own_bytes(d, loop);
  if (mode != MYR_RESUME)
    MYR_WRITE(d, *own, (myr_loop_state){0});
  return MYR_RECALL(d, own->is_inside);
}

static myr_result run_loop(myr_decision *d, uint32_t node, myr_mode mode) {
  const myr_bound_node *loop = myr_node_of(d, node);
  bool resumes = begin_turn(d, loop, mode);
  for (bool is_first = true;; is_first = resumes = false) {
    if (!resumes && has_done_its_rounds(d, loop))
      return loop->kind == MYR_NODE_REPEAT ? MYR_SUCCEEDED : MYR_FAILED;
    if (!is_first && !myr_may_loop(d)) /* one round is free, so that no loop starves another */
      return MYR_RUNNING;
    myr_result result = myr_run(d, node + 1, resumes ? MYR_RESUME : myr_afresh(mode));
    if (!end_round(d, loop, result))
      return result;
    if (!resumes && ((const loop_settings *)loop->settings)->times == MYR_NONE)
      return MYR_RUNNING; /* it would go the same way for ever */
  }
}

static bool loop_runs_child(const myr_program *program, const void *own, uint32_t child) {
  (void)program, (void)child;
  return ((const myr_loop_state *)own)->is_inside;
}

static bool migrate_loop(myr_migration *m, uint32_t old_node, uint32_t node) {
  const myr_loop_state *own = myr_own_bytes(&m->decision, myr_node_of(&m->decision, node));
  return myr_copy_own_bytes(m, old_node, node, sizeof *own) &&
         (!own->is_inside || myr_migrate_only_child(m, old_node, node));
}

const myr_node_def myr_repeat_node = {
    .form = {.type = "repeat",
             .help = "Runs its child again each time that it succeeds.",
             .keys = {&myr_child_key, &repeat_times_key}},
    .family = MYR_FAMILY_DECORATOR,
    .settings_size = sizeof(loop_settings),
    .takes_cohorts = true,
    .compile = compile_loop,
    .run = run_loop,
    .runs_child = loop_runs_child,
    .migrate = migrate_loop,
};

const myr_node_def myr_retry_node = {
    .form = {.type = "retry",
             .help = "Tries its child until it succeeds.",
             .keys = {&myr_child_key, &retry_times_key}},
    .family = MYR_FAMILY_DECORATOR,
    .settings_size = sizeof(loop_settings),
    .takes_cohorts = true,
    .compile = compile_loop,
    .run = run_loop,
    .runs_child = loop_runs_child,
    .migrate = migrate_loop,
};
