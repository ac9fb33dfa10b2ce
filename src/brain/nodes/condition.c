/* The `condition` node. */
#include "brain/nodes/node.h"

const myr_key_def myr_test_key = {
    .name = "when", .type = MYR_KEY_NUMBER, .is_required = true, .help = "The expression to test."};

myr_status myr_compile_test(myr_compiler *c, const myr_json *json, uint32_t clock,
                            myr_compiled *out) {
  const myr_json *when;
  MYR_TRY(myr_find_value(c, json, &myr_test_key, &when));
  MYR_TRY(myr_compile_when(c, json, clock, out));
  uint32_t code = myr_compiled_node(c, out)->when;
  out->succeeds = myr_emit_sure(c, MYR_OP_OR, MYR_CODE_FALSE, code);
  out->fails = myr_emit_sure(c, MYR_OP_OR, MYR_CODE_FALSE, myr_emit_not(c, code));
  return MYR_OK;
}

static myr_status compile_condition(myr_compiler *c, const myr_json *json, myr_scope scope,
                                    myr_compiled *out) {
  return myr_compile_test(c, json, scope.clock, out);
}

static myr_result run_condition(myr_decision *d, uint32_t node, myr_mode mode) {
  (void)mode;
  return myr_test(d, node) ? MYR_SUCCEEDED : MYR_FAILED;
}

/* It is never running, whatever a damaged save says. */
static bool migrate_condition(myr_migration *m, uint32_t old_node, uint32_t node) {
  (void)m, (void)old_node, (void)node;
  return false;
}

const myr_node_def myr_condition_node = {
    .form = {.type = "condition",
             .help = "Succeeds if its expression holds, and otherwise fails.",
             .keys = {&myr_test_key}},
    .family = MYR_FAMILY_CONDITION,
    .takes_cohorts = true,
    .compile = compile_condition,
    .run = run_condition,
    .migrate = migrate_condition,
};
