/* The `cooldown` decorator. */
#include "brain/nodes/node.h"

static const myr_key_def cooldown_seconds_key = {.name = "seconds",
                                                 .type = MYR_KEY_AMOUNT,
                                                 .is_required = true,
                                                 .help = "How long it fails for."};

static myr_status compile_cooldown(myr_compiler *c, const myr_json *json, myr_scope scope,
                                   myr_compiled *out) {
  myr_compiled child;
  MYR_TRY(myr_compile_number(c, json, &cooldown_seconds_key, scope.clock,
                             &myr_compiled_node(c, out)->timer_seconds));
  myr_take_timer(c, out, sizeof(myr_moment));
  MYR_TRY(myr_compile_child(c, json, scope, out, &child));
  uint32_t is_cooling = myr_emit_not(c, myr_emit(c, MYR_OP_RESTED, out->node, 0));
  out->fails = myr_emit_sure(c, MYR_OP_OR, is_cooling, child.fails);
  return MYR_OK;
}

static myr_result run_cooldown(myr_decision *d, uint32_t node, myr_mode mode) {
  const myr_bound_node *cooldown = myr_node_of(d, node);
  if (mode != MYR_RESUME && myr_timer_runs(d, cooldown)) {
    myr_note(d, node, "is cooling down");
    return MYR_FAILED;
  }
  myr_result result = myr_run(d, node + 1, mode);
  if (result == MYR_RUNNING)
    myr_hold_timer(d, cooldown);
  else if (result == MYR_SUCCEEDED) /* a child that fails at once has cost nothing */
    myr_start_timer(d, cooldown);
  return result;
}

const myr_node_def myr_cooldown_node = {
    .form = {.type = "cooldown",
             .help = "Fails for a time after its child has finished or been abandoned.",
             .keys = {&myr_child_key, &cooldown_seconds_key}},
    .family = MYR_FAMILY_DECORATOR,
    .takes_cohorts = true,
    .compile = compile_cooldown,
    .run = run_cooldown,
    .explain = myr_explain_by_child,
};
