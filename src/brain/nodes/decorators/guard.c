/* The `guard` decorator. */
#include "brain/nodes/node.h"

static myr_status compile_guard(myr_compiler *c, const myr_json *json, myr_scope scope,
                                myr_compiled *out) {
  myr_compiled child;
  MYR_TRY(myr_compile_test(c, json, scope.clock, out));
  scope.watch = myr_emit_watch(c, scope.watch, myr_emit_not(c, out->succeeds));
  MYR_TRY(myr_compile_child(c, json, scope, out, &child));
  out->fails = myr_emit_sure(c, MYR_OP_OR, out->fails, child.fails);
  out->succeeds = myr_emit_sure(c, MYR_OP_AND, out->succeeds, child.succeeds);
  return MYR_OK;
}

static myr_result run_guard(myr_decision *d, uint32_t node, myr_mode mode) {
  return myr_test(d, node) ? myr_run(d, node + 1, mode) : MYR_FAILED;
}

const myr_node_def myr_guard_node = {
    .form = {.type = "guard",
             .help = "Tests at every decision, and fails and cancels its child if that is false.",
             .keys = {&myr_child_key, &myr_test_key}},
    .family = MYR_FAMILY_DECORATOR,
    .takes_cohorts = true,
    .compile = compile_guard,
    .run = run_guard,
};
