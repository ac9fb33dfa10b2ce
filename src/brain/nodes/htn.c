/* The `htn` node and its network: their keys, and compiling them. plan/ runs them. */
#include "base/hash.h"
#include "brain/plan/planner.h"

static const myr_key_def method_when_key = {
    .name = "when",
    .type = MYR_KEY_NUMBER,
    .help = "Sees the facts as the steps before it would leave them."};
static const myr_key_def steps_key = {.name = "steps",
                                      .type = MYR_KEY_NAME,
                                      .shape = MYR_LIST,
                                      .is_required = true,
                                      .help = "Names in the network."};
static const myr_key_def methods_key = {.name = "methods",
                                        .type = MYR_KEY_OBJECT,
                                        .form = &myr_method_node.form,
                                        .shape = MYR_LIST,
                                        .is_required = true,
                                        .least = 1,
                                        .most = MYR_MAX_METHODS,
                                        .help = "Tried in order."};
static const myr_key_def primitive_when_key = {
    .name = "when",
    .type = MYR_KEY_NUMBER,
    .help = "Must hold for it to be planned, and while it runs."};
static const myr_key_def sets_key = {
    .name = "sets",
    .type = MYR_KEY_NUMBER,
    .shape = MYR_BY_NAME,
    .most = MYR_MAX_PREDICTIONS,
    .help = "Facts or conditions, and the values that it is predicted to give them."};
static const myr_form primitive_form = {
    .type = "primitive",
    .help = "A step that a plan may have.",
    .keys = {&primitive_when_key, &sets_key, &myr_step_retry_key, &myr_optional_child_key}};

static const myr_form *const network_forms[] = {&myr_compound_node.form, &primitive_form, NULL};
static const myr_key_def network_key = {
    .name = "network",
    .type = MYR_KEY_EITHER,
    .forms = network_forms,
    .shape = MYR_BY_NAME,
    .is_required = true,
    .least = 1,
    .most = MYR_MAX_NAMES,
    .help = "Name to a compound, which has methods, or else a primitive."};
static const myr_key_def start_entry_key = {
    .name = "start", .type = MYR_KEY_NAME, .help = "The entry to break down. Default the first."};
static const myr_key_def max_depth_key = {
    .name = "max_depth",
    .type = MYR_KEY_LIMIT,
    .least = 1,
    .most = MYR_MAX_HTN_DEPTH,
    .help = "Compounds inside one another. By default only a recursion is limited, to twice "
            "max_steps and at least 32."};

typedef struct network {
  myr_compiler *c;
  myr_planner *planner;
  const myr_json *entries;
  uint32_t *nodes; /* of each entry */
} network;

static myr_status find_entry(const network *n, const myr_json *value, const myr_json **entry) {
  const char *name = "";
  MYR_TRY(myr_read_name(&n->c->reader, value, &name));
  *entry = myr_json_get(n->entries, name);
  if (*entry)
    return MYR_OK;
  myr_suggestion suggestion = myr_suggestion_make(name);
  MYR_JSON_EACH(other, n->entries) {
    myr_suggestion_offer(&suggestion, other->key);
  }
  return myr_reject(&n->c->reader, value, "this network has no '%s'%s", name,
                    myr_suggestion_hint(&suggestion));
}

static myr_status compile_method(const network *n, const myr_json *json, myr_scope scope) {
  myr_compiler *c = n->c;
  myr_compiled method;
  const myr_json *steps;
  char name[MYR_MAX_NAME + 16];
  myr_text text = myr_text_make(name, sizeof name);
  myr_text_add(&text, "%s %u", json->parent->parent->key, json->index + 1);
  const char *given = name;
  MYR_TRY(myr_expect_form(c, json, &myr_method_node.form));
  MYR_TRY(myr_read_name(&c->reader, myr_json_get(json, "name"), &given));
  MYR_TRY(myr_require(&c->reader, json, "steps", &steps));
  MYR_TRY(myr_expect(&c->reader, steps, MYR_JSON_ARRAY));
  MYR_TRY(myr_open_node(c, json, "method", given, MYR_NODE_METHOD, &scope, &method));
  myr_close_node(c, &method, NULL);
  return myr_compile_when(c, json, scope.clock, &method);
}

static myr_status compile_compound(const network *n, const myr_json *json, myr_scope scope) {
  myr_compiler *c = n->c;
  myr_compiled compound;
  const myr_json *methods;
  MYR_TRY(myr_expect_form(c, json, &myr_compound_node.form));
  MYR_TRY(myr_require_entries(c, json, &methods_key, &methods));
  MYR_TRY(myr_open_node(c, json, "compound", json->key, MYR_NODE_COMPOUND, &scope, &compound));
  MYR_JSON_EACH(method, methods) {
    scope.place = method->index;
    MYR_TRY(compile_method(n, method, scope));
  }
  myr_close_node(c, &compound, NULL);
  return MYR_OK;
}

static myr_status compile_predictions(myr_compiler *c, const myr_json *sets, uint32_t clock,
                                      const myr_compiled *step) {
  MYR_TRY(myr_expect(&c->reader, sets, MYR_JSON_OBJECT));
  if (!sets)
    return MYR_OK;
  if (sets->count > MYR_MAX_PREDICTIONS)
    return myr_reject(&c->reader, sets, "'sets' has %u entries, and the limit is %d", sets->count,
                      MYR_MAX_PREDICTIONS);
  myr_prediction *all = MYR_TAKE(&c->program->arena, myr_prediction, sets->count);
  if (!all)
    return myr_compiler_out_of_memory(c);
  *(myr_step_settings *)myr_compiled_node(c, step)->settings =
      (myr_step_settings){all, sets->count};
  MYR_JSON_EACH(entry, sets) {
    myr_prediction *prediction = &all[entry->index];
    MYR_TRY(myr_compile_key(c, entry, clock, &prediction->subject));
    MYR_TRY(myr_compile_expression(c, entry, clock, &prediction->value));
    myr_instruction *subject = &c->program->code[prediction->subject];
    if (subject->op == MYR_OP_CONSTANT)
      return myr_reject_key(&c->reader, entry, "'%s' is a constant, so nothing can set it",
                            entry->key);
    subject->is_predicted = true;
  }
  return MYR_OK;
}

static myr_status compile_primitive(const network *n, const myr_json *json, myr_scope scope,
                                    myr_compiled *htn) {
  myr_compiler *c = n->c;
  myr_compiled step;
  const char *keys[MYR_MAX_FORM_KEYS + 2] = {NULL};
  keys[myr_list_keys(&primitive_form, keys)] = methods_key.name; /* it may be a misspelt compound */
  MYR_TRY(myr_expect_keys(&c->reader, json, keys));
  if (n->planner->step_count == MYR_MAX_ACTIONS)
    return myr_reject_key(&c->reader, json, "a network may have at most %d primitives",
                          MYR_MAX_ACTIONS);
  MYR_TRY(myr_open_node(c, json, "primitive", json->key, MYR_NODE_STEP, &scope, &step));
  MYR_TRY(myr_compile_when(c, json, scope.clock, &step));
  MYR_TRY(compile_predictions(c, myr_json_get(json, "sets"), scope.clock, &step));
  return myr_finish_step(c, json, scope, n->planner, &step, htn);
}

/* Once every entry has its node. */
static myr_status link_methods(const network *n, const myr_json *compound) {
  myr_program *program = n->c->program;
  MYR_JSON_EACH(method, myr_json_get(compound, "methods")) {
    const myr_json *steps = myr_json_get(method, "steps"), *entry;
    myr_bound_node *bound = &program->nodes[n->nodes[compound->index] + 1 + method->index];
    uint16_t *nodes = MYR_TAKE(&program->arena, uint16_t, steps->count);
    if (!nodes)
      return myr_compiler_out_of_memory(n->c);
    *(myr_method_settings *)bound->settings = (myr_method_settings){nodes, steps->count};
    n->planner->shape =
        myr_key(n->planner->shape ^ bound->key, bound->info.when ? bound->info.when : "");
    MYR_JSON_EACH(step, steps) {
      MYR_TRY(find_entry(n, step, &entry));
      n->planner->shape = myr_key(n->planner->shape, entry->key);
      nodes[step->index] = (uint16_t)n->nodes[entry->index];
    }
  }
  return MYR_OK;
}

static myr_status compile_htn(myr_compiler *c, const myr_json *json, myr_scope scope,
                              myr_compiled *out) {

  network n = {.c = c};
  MYR_TRY(myr_require_entries(c, json, &network_key, &n.entries));
  MYR_TRY(myr_open_planner(c, json, n.entries->count, &scope, out, &n.planner));

  MYR_TRY(myr_read_limit(c, json, &max_depth_key, &n.planner->max_depth));
  const myr_json *start = n.entries->first;
  if (myr_json_get(json, "start"))
    MYR_TRY(find_entry(&n, myr_json_get(json, "start"), &start));
  n.nodes = MYR_TAKE(&c->scratch, uint32_t, n.entries->count);
  if (!n.nodes)
    return myr_compiler_out_of_memory(c);
  n.planner->shape = myr_key(MYR_FIRST_KEY, start->key);
  MYR_TRY(myr_measure_network(c, start, n.planner));
  c->program->search_size = myr_max_u32(c->program->search_size, myr_network_search_size());
  myr_take_timer(c, out,
                 n.planner->goes_on ? sizeof(myr_network_memo) + n.planner->cursor_size
                                    : sizeof(myr_moment));
  myr_take_bytes(c, &scope, out,
                 sizeof(myr_plan_state) + n.planner->max_steps * sizeof(uint16_t) +
                     n.planner->choice_capacity,
                 2);
  MYR_JSON_EACH(entry, n.entries) {
    scope.place = entry->index;
    scope.offset = out->bytes_end;
    n.nodes[entry->index] = c->program->node_count;
    MYR_TRY(myr_expect_name(&c->reader, entry, entry->key));
    MYR_TRY(myr_json_get(entry, "methods") ? compile_compound(&n, entry, scope)
                                           : compile_primitive(&n, entry, scope, out));
  }
  MYR_JSON_EACH(entry, n.entries) {
    MYR_TRY(link_methods(&n, entry));
  }
  n.planner->start_node = n.nodes[start->index];
  return MYR_OK;
}

/* Only the search looks at methods. */
static bool compound_runs_child(const myr_program *program, const void *own, uint32_t child) {
  (void)program, (void)own, (void)child;
  return false;
}

const myr_node_def myr_method_node = {
    .form = {.type = "method",
             .help = "One way to carry a compound out.",
             .keys = {&myr_part_name_key, &method_when_key, &steps_key}},
    .family = MYR_FAMILY_PART,
    .settings_size = sizeof(myr_method_settings),
};

const myr_node_def myr_compound_node = {
    .form = {.type = "compound",
             .help = "A task that is broken down by one of its methods.",
             .keys = {&methods_key}},
    .family = MYR_FAMILY_PART,
    .runs_child = compound_runs_child,
};

const myr_node_def myr_htn_node = {
    .form = {.type = "htn",
             .help = "Breaks a task down by ordered methods.",
             .keys = {&start_entry_key, &network_key, &myr_max_steps_key, &max_depth_key,
                      &myr_max_nodes_key, &myr_search_retry_key}},
    .family = MYR_FAMILY_PLANNER,
    .takes_cohorts = true,
    .compile = compile_htn,
    .turn_size = sizeof(myr_planner_turn),
    .run = myr_run_planner,
    .runs_child = myr_planner_runs_child,
    .migrate = myr_migrate_planner,
    .explain = myr_explain_planning,
};
