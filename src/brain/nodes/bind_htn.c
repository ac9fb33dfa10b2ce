/* Compiling the `htn` node. */
#include "base/hash.h"
#include "brain/compiler.h"
#include "brain/plan/planner.h"

typedef struct entry_notes {
  uint32_t node;
  uint32_t choices; /* the most that decomposing it can make */
  bool is_visited, is_open;
} entry_notes;

typedef struct network {
  myr_compiler *c;
  myr_planner *planner;
  const myr_json *entries;
  entry_notes *notes;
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

/* A member's bytes come before its steps', so their size is found from the document, before any of
 * it is checked. Recursion, and any doubt, give two choices a step. */
static uint32_t count_choices(const network *n, const myr_json *name, uint32_t depth) {
  const myr_json *entry = name && name->text ? myr_json_get(n->entries, name->text) : NULL;
  uint32_t ceiling = myr_min_u32(n->planner->max_steps * 2, MYR_MAX_CHOICES);
  if (!entry)
    return 0;
  entry_notes *notes = &n->notes[entry->index];
  const myr_json *methods = myr_json_get(entry, "methods");
  if (notes->is_open || depth > MYR_MAX_HTN_DEPTH)
    return ceiling;
  if (notes->is_visited)
    return notes->choices;
  notes->is_visited = notes->is_open = true;
  MYR_JSON_EACH(method, methods) {
    uint32_t sum = methods->count > 1;
    MYR_JSON_EACH(step, myr_json_get(method, "steps")) {
      sum += count_choices(n, step, depth + 1);
    }
    notes->choices = myr_max_u32(notes->choices, myr_min_u32(sum, ceiling));
  }
  notes->is_open = false;
  return notes->choices;
}

static myr_status compile_method(const network *n, const myr_json *json, myr_scope scope) {
  static const char *const keys[] = {"name", "when", "steps", NULL};
  myr_compiler *c = n->c;
  myr_compiled method;
  const myr_json *steps;
  char name[MYR_MAX_NAME + 16];
  myr_text text = myr_text_make(name, sizeof name);
  myr_text_add(&text, "%s %u", json->parent->parent->key, json->index + 1);
  const char *given = name;
  MYR_TRY(myr_expect_keys(&c->reader, json, keys));
  MYR_TRY(myr_read_name(&c->reader, myr_json_get(json, "name"), &given));
  MYR_TRY(myr_require(&c->reader, json, "steps", &steps));
  MYR_TRY(myr_expect(&c->reader, steps, MYR_JSON_ARRAY));
  MYR_TRY(myr_open_node(c, json, "method", given, MYR_NODE_METHOD, &scope, &method));
  myr_close_node(c, &method, NULL);
  return myr_compile_when(c, json, scope.clock, &method);
}

static myr_status compile_compound(const network *n, const myr_json *json, myr_scope scope) {
  static const char *const keys[] = {"methods", NULL};
  myr_compiler *c = n->c;
  myr_compiled compound;
  const myr_json *methods;
  MYR_TRY(myr_expect_keys(&c->reader, json, keys));
  MYR_TRY(myr_require_entries(c, json, "methods", MYR_JSON_ARRAY, MYR_MAX_METHODS, &methods));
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
  myr_compiled_node(c, step)->parts = all;
  myr_compiled_node(c, step)->part_count = sets->count;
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
  static const char *const keys[] = {"when", "sets", "retry_after", "do", "methods", NULL};
  myr_compiler *c = n->c;
  myr_compiled step;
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
    myr_bound_node *bound = &program->nodes[n->notes[compound->index].node + 1 + method->index];
    uint16_t *nodes = MYR_TAKE(&program->arena, uint16_t, steps->count);
    if (!nodes)
      return myr_compiler_out_of_memory(n->c);
    bound->parts = nodes;
    n->planner->shape =
        myr_key(n->planner->shape ^ bound->key, bound->info.when ? bound->info.when : "");
    MYR_JSON_EACH(step, steps) {
      MYR_TRY(find_entry(n, step, &entry));
      n->planner->shape = myr_key(n->planner->shape, entry->key);
      nodes[bound->part_count++] = (uint16_t)n->notes[entry->index].node;
    }
  }
  return MYR_OK;
}

myr_status myr_compile_htn(myr_compiler *c, const myr_json *json, myr_scope scope,
                           myr_compiled *out) {
  enum { USUAL_DEPTH = 32 };
  static const char *const keys[] = {"type",      "name",        "start",
                                     "network",   "max_steps",   "max_depth",
                                     "max_nodes", "retry_after", NULL};
  network n = {.c = c};
  MYR_TRY(myr_expect_keys(&c->reader, json, keys));
  MYR_TRY(myr_require_entries(c, json, "network", MYR_JSON_OBJECT, MYR_MAX_NAMES, &n.entries));
  MYR_TRY(myr_open_planner(c, json, n.entries->count, &scope, out, &n.planner));
  n.planner->max_depth = myr_max_u32(USUAL_DEPTH, n.planner->max_steps * 2);
  MYR_TRY(
      myr_read_limit(c, myr_json_get(json, "max_depth"), MYR_MAX_HTN_DEPTH, &n.planner->max_depth));
  const myr_json *start = n.entries->first;
  if (myr_json_get(json, "start"))
    MYR_TRY(find_entry(&n, myr_json_get(json, "start"), &start));
  n.notes = MYR_TAKE(&c->scratch, entry_notes, n.entries->count);
  if (!n.notes)
    return myr_compiler_out_of_memory(c);
  n.planner->shape = myr_key(MYR_FIRST_KEY, start->key);
  n.planner->choice_capacity = count_choices(&n, &(myr_json){.text = start->key}, 0);
  myr_take_timer(c, out, sizeof(myr_time));
  myr_take_bytes(c, &scope, out,
                 sizeof(myr_plan_state) + n.planner->max_steps * sizeof(uint16_t) +
                     n.planner->choice_capacity,
                 2);
  MYR_JSON_EACH(entry, n.entries) {
    scope.place = entry->index;
    scope.offset = out->bytes_end;
    n.notes[entry->index].node = c->program->node_count;
    MYR_TRY(myr_expect_name(&c->reader, entry, entry->key));
    MYR_TRY(myr_json_get(entry, "methods") ? compile_compound(&n, entry, scope)
                                           : compile_primitive(&n, entry, scope, out));
  }
  MYR_JSON_EACH(entry, n.entries) {
    MYR_TRY(link_methods(&n, entry));
    if (!n.notes[entry->index].is_visited)
      myr_warn(c, entry, "'%s' is unreachable: no method leads to it from '%s'", entry->key,
               start->key);
  }
  myr_compiled_node(c, out)->start = n.notes[start->index].node;
  return MYR_OK;
}
