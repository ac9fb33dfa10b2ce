/* The `sequence` and `selector` nodes. */
#include "brain/nodes/node.h"

typedef struct in_order_settings {
  bool is_reactive;
} in_order_settings;

static const myr_key_def reactive_key = {
    .name = "reactive",
    .type = MYR_KEY_FLAG,
    .has_default = true,
    .help = "Enters the earlier children afresh at every decision."};

/* A reactive node leaves its running child as soon as an earlier one might not go on, and tries the
 * earlier ones while the later keeps its bytes. */
static myr_status compile_in_order(myr_compiler *c, const myr_json *json, myr_scope scope,
                                   myr_compiled *out) {
  const myr_json *children;
  in_order_settings *settings = myr_compiled_node(c, out)->settings;
  bool is_sequence = myr_compiled_node(c, out)->kind == MYR_NODE_SEQUENCE;
  MYR_TRY(myr_require_entries(c, json, &myr_children_key, &children));
  MYR_TRY(myr_read_flag(c, json, &reactive_key, &settings->is_reactive));
  myr_take_bytes(c, &scope, out, sizeof(uint16_t), sizeof(uint16_t));
  uint32_t all_go_on = MYR_CODE_TRUE, one_stops = MYR_CODE_FALSE, outer_watch = scope.watch;
  MYR_JSON_EACH(entry, children) {
    myr_compiled child;
    scope.place = entry->index;
    if (settings->is_reactive) {
      scope.offset = out->bytes_end;
      scope.watch = myr_emit_watch(c, outer_watch, myr_emit_not(c, all_go_on));
    }
    MYR_TRY(myr_compile_node(c, entry, scope, out, &child));
    uint32_t stops =
        myr_emit_sure(c, MYR_OP_AND, all_go_on, is_sequence ? child.fails : child.succeeds);
    one_stops = myr_emit_sure(c, MYR_OP_OR, one_stops, stops);
    all_go_on = myr_emit_sure(c, MYR_OP_AND, all_go_on, is_sequence ? child.succeeds : child.fails);
  }
  out->succeeds = is_sequence ? all_go_on : one_stops;
  out->fails = is_sequence ? one_stops : all_go_on;
  return MYR_OK;
}

static myr_result run_in_order(myr_decision *d, uint32_t node, myr_mode mode) {
  const myr_bound_node *list = myr_node_of(d, node);
  const in_order_settings *settings = list->settings;
  uint16_t *running = myr_own_bytes(d, list);
  myr_result goes_on = list->kind == MYR_NODE_SEQUENCE ? MYR_SUCCEEDED : MYR_FAILED;
  uint32_t resumed = 0;
  if (mode == MYR_RESUME)
    resumed = MYR_RECALL(d, *running);
  for (uint32_t child = resumed && !settings->is_reactive ? resumed : node + 1;
       child < list->info.end; child = myr_node_of(d, child)->info.end) {
    myr_result result = myr_run(d, child, child == resumed ? MYR_RESUME : myr_afresh(mode));
    if (result == MYR_RUNNING)
      MYR_WRITE(d, *running, (uint16_t)child);
    if (result != goes_on)
      return result;
  }
  return goes_on;
}

const myr_node_def myr_sequence_node = {
    .form = {.type = "sequence",
             .help = "Runs its children in order until one fails.",
             .keys = {&myr_children_key, &reactive_key}},
    .family = MYR_FAMILY_COMPOSITE,
    .settings_size = sizeof(in_order_settings),
    .takes_cohorts = true,
    .compile = compile_in_order,
    .run = run_in_order,
    .runs_child = myr_runs_stored_child,
    .migrate = myr_migrate_stored_child,
};

const myr_node_def myr_selector_node = {
    .form = {.type = "selector",
             .help = "Tries its children in order until one succeeds.",
             .keys = {&myr_children_key, &reactive_key}},
    .family = MYR_FAMILY_COMPOSITE,
    .settings_size = sizeof(in_order_settings),
    .takes_cohorts = true,
    .compile = compile_in_order,
    .run = run_in_order,
    .runs_child = myr_runs_stored_child,
    .migrate = myr_migrate_stored_child,
};
