/* The `succeed` decorator. */
#include "brain/nodes/node.h"

static myr_status compile_succeed(myr_compiler *c, const myr_json *json, myr_scope scope,
                                  myr_compiled *out) {
  myr_compiled child;
  MYR_TRY(myr_compile_child(c, json, scope, out, &child));
  out->succeeds = myr_emit_sure(c, MYR_OP_OR, child.succeeds, child.fails);
  return MYR_OK;
}

static myr_result run_succeed(myr_decision *d, uint32_t node, myr_mode mode) {
  return myr_run(d, node + 1, mode) == MYR_RUNNING ? MYR_RUNNING : MYR_SUCCEEDED;
}

const myr_node_def myr_succeed_node = {
    .form = {.type = "succeed",
             .help = "Succeeds however its child ends.",
             .keys = {&myr_child_key}},
    .family = MYR_FAMILY_DECORATOR,
    .takes_cohorts = true,
    .compile = compile_succeed,
    .run = run_succeed,
};
