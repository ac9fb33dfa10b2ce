/* The `utility` node and its options. run_utility.c runs them. */
#include "brain/utility.h"
#include "brain/nodes/node.h"

static const myr_key_def option_cooldown_key = {
    .name = "cooldown",
    .type = MYR_KEY_AMOUNT,
    .has_default = true,
    .help = "Seconds for which it cannot be chosen, after it has finished or been left."};
static const myr_key_def per_target_key = {
    .name = "for_each_target",
    .type = MYR_KEY_FLAG,
    .has_default = true,
    .help = "Scores it once for each target that the member sees or remembers."};
static const myr_key_def options_key = {
    .name = "options",
    .type = MYR_KEY_OBJECT,
    .form = &myr_option_node.form,
    .shape = MYR_LIST,
    .is_required = true,
    .least = 1,
    .most = MYR_MAX_NAMES,
    .help = "Of equal scores the running one wins, and then the first."};
static const myr_key_def option_margin_key = {
    .name = "margin",
    .type = MYR_KEY_AMOUNT,
    .has_default = true,
    .help = "A rival must beat the running option by more than this."};
static const myr_key_def commitment_key = {.name = "commitment",
                                           .type = MYR_KEY_AMOUNT,
                                           .has_default = true,
                                           .help = "Seconds for which a new option is kept."};

static myr_status compile_option(myr_compiler *c, const myr_json *json, myr_scope scope,
                                 myr_compiled *utility) {
  myr_compiled option, action;
  MYR_TRY(myr_expect_form(c, json, &myr_option_node.form));
  MYR_TRY(myr_open_entry(c, json, "option", MYR_NODE_OPTION, &scope, &option));
  MYR_TRY(myr_compile_scoring(c, json, scope.clock, &option));
  myr_bound_node *bound = myr_compiled_node(c, &option);
  MYR_TRY(myr_read_flag(c, json, &per_target_key, &bound->is_per_target));
  MYR_TRY(myr_compile_number(c, json, &option_cooldown_key, scope.clock, &bound->timer_seconds));
  if (bound->timer_seconds != MYR_CODE_FALSE)
    myr_take_timer(c, &option, sizeof(myr_moment));
  MYR_TRY(myr_compile_action(c, json, scope, &option, &action));
  myr_close_node(c, &option, utility);
  return MYR_OK;
}

/* Options have bytes of their own, as a rival is tried while the running one keeps its state. */
static myr_status compile_utility(myr_compiler *c, const myr_json *json, myr_scope scope,
                                  myr_compiled *out) {
  const myr_json *options;
  myr_bound_node *bound = myr_compiled_node(c, out);
  myr_utility_settings *settings = bound->settings;
  MYR_TRY(myr_require_entries(c, json, &options_key, &options));
  MYR_TRY(myr_compile_number(c, json, &option_margin_key, scope.clock, &settings->margin));
  MYR_TRY(myr_compile_number(c, json, &commitment_key, scope.clock, &settings->commitment));
  MYR_JSON_EACH(entry, options) {
    const myr_json *flag = myr_json_get(entry, per_target_key.name);
    bound->is_per_target |= flag && flag->number != 0;
  }
  c->has_targets |= bound->is_per_target;
  myr_take_bytes(c, &scope, out,
                 sizeof(myr_utility_state) + (bound->is_per_target ? sizeof(uint64_t) : 0), 2);
  scope.watch = MYR_CODE_TRUE;
  MYR_JSON_EACH(entry, options) {
    scope.place = entry->index;
    scope.offset = out->bytes_end;
    MYR_TRY(compile_option(c, entry, scope, out));
  }
  return MYR_OK;
}

static bool utility_runs_child(const myr_program *program, const void *own, uint32_t child) {
  (void)program;
  return ((const myr_utility_state *)own)->option == child;
}

/* Version 1 had the same number of bytes. */
static void convert_first_form(const myr_migration *m, myr_utility_state *own) {
  struct {
    uint16_t option, is_committed;
    myr_time until;
  } first;
  memcpy(&first, own, sizeof first);
  myr_set_moment(&own->committed_until,
                 first.is_committed ? myr_old_end(m, first.until) : m->decision.now, 0);
  own->option = first.option;
}

static bool migrate_utility(myr_migration *m, uint32_t old_node, uint32_t node) {
  const myr_bound_node *utility = myr_node_of(&m->decision, node);
  myr_utility_state *own = myr_own_bytes(&m->decision, utility);
  if (!myr_copy_own_bytes(m, old_node, node,
                          sizeof *own + (utility->is_per_target ? sizeof(uint64_t) : 0)))
    return false;
  if (utility->is_per_target)
    myr_migrate_id(m, own + 1);
  if (m->from->mind.version == 1)
    convert_first_form(m, own);
  return !own->option || myr_migrate_child(m, own->option, node, &own->option);
}

const myr_node_def myr_option_node = {
    .form = {.type = "option",
             .help = "One thing that a utility node may do, and how it is scored.",
             .keys = {&myr_part_name_key, &myr_weight_key, &myr_considerations_key,
                      &myr_optional_child_key, &myr_applies_key, &option_cooldown_key,
                      &per_target_key}},
    .family = MYR_FAMILY_PART,
};

const myr_node_def myr_utility_node = {
    .form = {.type = "utility",
             .help = "Scores its options at every decision, and runs the best.",
             .keys = {&options_key, &option_margin_key, &commitment_key}},
    .family = MYR_FAMILY_UTILITY,
    .settings_size = sizeof(myr_utility_settings),
    .turn_size = sizeof(myr_utility_turn),
    .keeps_moment = true,
    .takes_cohorts = true,
    .compile = compile_utility,
    .run = myr_run_utility,
    .runs_child = utility_runs_child,
    .migrate = migrate_utility,
};
