/* The `timeout` decorator. Its bytes are the moment at which it ends. */
#include "brain/nodes/node.h"

typedef struct timeout_settings {
  uint32_t seconds; /* expression */
} timeout_settings;

static const myr_key_def timeout_seconds_key = {.name = "seconds",
                                                .type = MYR_KEY_AMOUNT,
                                                .is_required = true,
                                                .help = "How long its child may run."};

static myr_status compile_timeout(myr_compiler *c, const myr_json *json, myr_scope scope,
                                  myr_compiled *out) {
  myr_compiled child;
  timeout_settings *settings = myr_compiled_node(c, out)->settings;
  MYR_TRY(myr_compile_number(c, json, &timeout_seconds_key, scope.clock, &settings->seconds));
  myr_take_bytes(c, &scope, out, sizeof(myr_moment), 2);
  uint32_t is_due = myr_emit(c, MYR_OP_DUE, myr_compiled_node(c, out)->offset, 0);
  scope.watch = myr_emit_watch(c, scope.watch, is_due);
  MYR_TRY(myr_compile_child(c, json, scope, out, &child));
  out->fails = child.fails;
  out->succeeds = child.succeeds;
  return MYR_OK;
}

/* A child that finishes just in time counts. */
static myr_result run_timeout(myr_decision *d, uint32_t node, myr_mode mode) {
  const myr_bound_node *timeout = myr_node_of(d, node);
  const timeout_settings *settings = timeout->settings;
  myr_moment *end = myr_own_bytes(d, timeout);
  myr_result result = myr_run(d, node + 1, mode);
  if (result != MYR_RUNNING)
    return result;
  if (mode != MYR_RESUME)
    myr_write_moment(d, end, myr_time_after(d, settings->seconds), 0);
  if (!myr_is_due(d, end))
    return MYR_RUNNING;
  myr_note(d, node, "timed out");
  myr_abandon(d, timeout);
  return MYR_FAILED;
}

static bool migrate_timeout(myr_migration *m, uint32_t old_node, uint32_t node) {
  return myr_migrate_end(m, old_node, node) && myr_migrate_only_child(m, old_node, node);
}

const myr_node_def myr_timeout_node = {
    .form = {.type = "timeout",
             .help = "Fails, and cancels its child, once the time is up.",
             .keys = {&myr_child_key, &timeout_seconds_key}},
    .family = MYR_FAMILY_DECORATOR,
    .settings_size = sizeof(timeout_settings),
    .keeps_moment = true,
    .takes_cohorts = true,
    .compile = compile_timeout,
    .run = run_timeout,
    .migrate = migrate_timeout,
    .explain = myr_explain_by_child,
};
