/* The `invert` decorator. */
#include "brain/nodes/node.h"

static myr_status compile_invert(myr_compiler *c, const myr_json *json, myr_scope scope,
                                 myr_compiled *out) {
  myr_compiled child;
  MYR_TRY(myr_compile_child(c, json, scope, out, &child));
  out->fails = child.succeeds;
  out->succeeds = child.fails;
  return MYR_OK;
}

static myr_result run_invert(myr_decision *d, uint32_t node, myr_mode mode) {
  myr_result result = myr_run(d, node + 1, mode);
  return result == MYR_RUNNING ? result : result == MYR_FAILED ? MYR_SUCCEEDED : MYR_FAILED;
}

const myr_node_def myr_invert_node = {
    .form = {.type = "invert",
             .help = "Swaps its child's success and failure.",
             .keys = {&myr_child_key}},
    .family = MYR_FAMILY_DECORATOR,
    .takes_cohorts = true,
    .compile = compile_invert,
    .run = run_invert,
};
