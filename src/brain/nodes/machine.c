/* The `machine` node: its keys, and compiling it. */
#include "brain/nodes/machine.h"
#include "base/hash.h"

#include <stdio.h>
#include <string.h>

static const char *const task_results[] = {"succeeded", "failed", NULL};

static const myr_key_def target_to_key = {
    .name = "to", .type = MYR_KEY_NAME, .is_required = true, .help = "The state to enter."};
static const myr_key_def transition_when_key = {
    .name = "when", .type = MYR_KEY_NUMBER, .help = "Must hold for it to be taken."};
static const myr_key_def target_weight_key = {.name = "weight",
                                              .type = MYR_KEY_AMOUNT,
                                              .has_default = true,
                                              .default_value = 1,
                                              .help = "Its share of the draw."};
static const myr_form target_form = {
    .type = "target",
    .help = "One of the states that a transition draws among.",
    .keys = {&target_to_key, &transition_when_key, &target_weight_key}};

static const myr_key_def to_key = {
    .name = "to", .type = MYR_KEY_NAME, .help = "The state to enter."};
static const myr_key_def on_key = {.name = "on",
                                   .type = MYR_KEY_CHOICE,
                                   .choices = task_results,
                                   .help = "The result that the state's node must have given."};
static const myr_key_def one_of_key = {
    .name = "one_of",
    .type = MYR_KEY_OBJECT,
    .form = &target_form,
    .shape = MYR_LIST,
    .least = 1,
    .most = MYR_MAX_NAMES,
    .help = "In place of to: draws among the targets whose when holds."};
static const myr_form transition_form = {
    .type = "transition",
    .help = "A way out of a state.",
    .keys = {&to_key, &transition_when_key, &on_key, &one_of_key},
    .exactly_one_of = {"to", "one_of"},
    .at_least_one_of = {"when", "on", "one_of"}};

static const myr_key_def transitions_key = {.name = "transitions",
                                            .type = MYR_KEY_OBJECT,
                                            .form = &transition_form,
                                            .shape = MYR_LIST,
                                            .help = "The first that holds wins."};
static const myr_form state_form = {.type = "state",
                                    .help = "What a machine does in one state, and when it leaves.",
                                    .keys = {&myr_optional_child_key, &transitions_key}};

static const myr_key_def start_state_key = {
    .name = "start", .type = MYR_KEY_NAME, .help = "The first state. Default the first listed."};
static const myr_key_def states_key = {.name = "states",
                                       .type = MYR_KEY_OBJECT,
                                       .form = &state_form,
                                       .shape = MYR_BY_NAME,
                                       .is_required = true,
                                       .least = 1,
                                       .most = MYR_MAX_NODES,
                                       .help = "Name to state."};
static const myr_key_def any_key = {.name = "any",
                                    .type = MYR_KEY_OBJECT,
                                    .form = &transition_form,
                                    .shape = MYR_LIST,
                                    .help = "Tried first, from every state but their own target."};

typedef struct machine {
  myr_compiler *c;
  const myr_json *states;
  uint32_t node, first_state, clock;
} machine;

static myr_status find_state(const machine *m, const myr_json *value, uint32_t *state) {
  const char *name = "";
  MYR_TRY(myr_read_name(&m->c->reader, value, &name));
  const myr_json *found = myr_json_get(m->states, name);
  if (found) {
    *state = m->first_state + found->index;
    return MYR_OK;
  }
  myr_suggestion suggestion = myr_suggestion_make(name);
  MYR_JSON_EACH(entry, m->states) {
    myr_suggestion_offer(&suggestion, entry->key);
  }
  return myr_reject(&m->c->reader, value, "this machine has no state '%s'%s", name,
                    myr_suggestion_hint(&suggestion));
}

static myr_status add_transition(myr_compiler *c, const myr_json *where,
                                 myr_bound_transition transition) {
  myr_program *program = c->program;
  if (program->node_count + program->transition_count >= MYR_MAX_NODES)
    return myr_reject(&c->reader, where,
                      "more nodes and transitions than the limit of %d (each state counts one "
                      "transition, and one more for each 'any' of its machine)",
                      MYR_MAX_NODES);
  program->transitions =
      myr_arena_grow(&c->scratch, program->transitions, program->transition_count,
                     &c->transition_capacity, sizeof transition);
  if (!program->transitions)
    return myr_compiler_out_of_memory(c);
  program->transitions[program->transition_count++] = transition;
  return MYR_OK;
}

/* The transitions of a list, with each target of a `one_of` as one. */
typedef struct transition_list {
  myr_bound_transition *items;
  uint32_t count, capacity;
} transition_list;

/* Adds "to" and "when" to what `transition` has. */
static myr_status read_way_out(const machine *m, const myr_json *json,
                               myr_bound_transition transition, transition_list *list) {
  myr_compiler *c = m->c;
  const myr_json *to, *when = myr_json_get(json, "when");
  uint32_t guard = MYR_CODE_TRUE;
  MYR_TRY(myr_require(&c->reader, json, "to", &to));
  MYR_TRY(find_state(m, to, &transition.info.to));
  if (when)
    MYR_TRY(myr_compile_expression(c, when, m->clock, &guard));
  if (when && transition.info.when) {
    const char *own = myr_text_of(c, when);
    size_t size = strlen(own) + strlen(transition.info.when) + sizeof "() && ()";
    char *both = myr_arena_take(&c->program->arena, size, 1);
    if (both)
      snprintf(both, size, "(%s) && (%s)", transition.info.when, own);
    transition.info.when = both;
    transition.guard = myr_emit(c, MYR_OP_AND, transition.guard, guard);
  } else if (when) {
    transition.info.when = myr_text_of(c, when);
    transition.guard = guard;
  }
  list->items =
      myr_arena_grow(&c->scratch, list->items, list->count, &list->capacity, sizeof transition);
  if (!list->items)
    return myr_compiler_out_of_memory(c);
  list->items[list->count++] = transition;
  return MYR_OK;
}

static myr_status read_one_of(const machine *m, const myr_json *json, myr_bound_transition shared,
                              transition_list *list) {
  myr_compiler *c = m->c;
  const myr_json *targets, *when = myr_json_get(json, "when");
  if (myr_json_get(json, "to"))
    return myr_reject(&c->reader, json, "a transition has 'to' or 'one_of', not both");
  MYR_TRY(myr_require_entries(c, json, &one_of_key, &targets));
  if (when) {
    MYR_TRY(myr_compile_expression(c, when, m->clock, &shared.guard));
    shared.info.when = myr_text_of(c, when);
  }
  shared.group = ++c->groups;
  MYR_JSON_EACH(target, targets) {
    MYR_TRY(myr_expect_form(c, target, &target_form));
    MYR_TRY(myr_compile_number(c, target, &target_weight_key, m->clock, &shared.weight));
    MYR_TRY(read_way_out(m, target, shared, list));
  }
  return MYR_OK;
}

static myr_status read_transitions(const machine *m, const myr_json *json, bool is_any,
                                   transition_list *list) {
  const myr_reader *reader = &m->c->reader;
  MYR_TRY(myr_expect(reader, json, MYR_JSON_ARRAY));
  MYR_JSON_EACH(entry, json) {
    const myr_json *on = myr_json_get(entry, "on"), *one_of = myr_json_get(entry, "one_of");
    myr_bound_transition transition = {.guard = MYR_CODE_TRUE, .is_any = is_any};
    uint32_t result = 0;
    MYR_TRY(myr_expect_form(m->c, entry, &transition_form));
    MYR_TRY(myr_read_choice_key(m->c, entry, &on_key, &result));
    transition.info.on = !on ? MYR_RUNNING : result ? MYR_FAILED : MYR_SUCCEEDED;
    MYR_TRY((one_of ? read_one_of : read_way_out)(m, entry, transition, list));
    if (!on && !one_of && !myr_json_get(entry, "when"))
      return myr_reject(reader, entry, "a transition needs 'when', 'on' or both");
  }
  return MYR_OK;
}

/* Each state gets its own copy of the `any` transitions, so a record alone says where from. */
static myr_status compile_transitions(const machine *m, const myr_json *json,
                                      transition_list *list) {
  myr_compiler *c = m->c;
  uint32_t index = m->first_state + json->index, first = c->program->transition_count;
  uint32_t any_count = list->count;
  const myr_json *own = myr_json_get(json, "transitions");
  MYR_TRY(read_transitions(m, own, false, list));
  for (uint32_t i = 0; i < list->count; i++)
    if (i >= any_count || list->items[i].info.to != index)
      MYR_TRY(add_transition(c, json, list->items[i]));
  list->count = any_count;
  myr_bound_state *state = &c->program->states[index];
  state->first_transition = first;
  state->transition_count = c->program->transition_count - first;
  state->is_final = !own || !own->count;
  state->forced = c->program->transition_count;
  state->first_on_result = state->forced;
  uint32_t on_result = 0;
  for (uint32_t i = state->forced; i-- > first;) {
    myr_transition_info *info = &c->program->transitions[i].info;
    info->from = index;
    on_result += info->on != MYR_RUNNING;
    state->first_on_result = info->on != MYR_RUNNING ? i : state->first_on_result;
  }
  state->rest_need_result = on_result == state->forced - state->first_on_result;
  return add_transition(c, json,
                        (myr_bound_transition){.info = {MYR_NONE, index, NULL, MYR_RUNNING}});
}

static myr_status compile_state_action(const machine *m, const myr_json *json, myr_scope scope,
                                       myr_compiled *out) {
  myr_compiler *c = m->c;
  scope.place = json->index;
  scope.state = m->first_state + json->index;
  scope.purpose = myr_hash_string(scope.purpose, json->key);
  c->program->states[scope.state].key = scope.key = myr_key(scope.key, json->key);
  const myr_bound_state *state = &c->program->states[scope.state];
  /* A transition on a result needs no watch, because a finished task is always awake. */
  for (uint32_t i = state->first_transition; i < state->forced; i++)
    if (c->program->transitions[i].info.on == MYR_RUNNING)
      scope.watch = myr_emit_watch(c, scope.watch, c->program->transitions[i].guard);
  myr_compiled child;
  MYR_TRY(myr_compile_action(c, json, scope, out, &child));
  c->program->states[scope.state].child = child.node;
  return MYR_OK;
}

static myr_status declare_states(const machine *m, uint32_t parent) {
  myr_compiler *c = m->c;
  myr_program *program = c->program;
  MYR_TRY(myr_expect(&c->reader, m->states, MYR_JSON_OBJECT));
  if (!m->states->count || m->states->count > MYR_MAX_NODES)
    return myr_reject(&c->reader, m->states, "a machine needs from 1 to %d states", MYR_MAX_NODES);
  MYR_JSON_EACH(entry, m->states) {
    MYR_TRY(myr_expect_name(&c->reader, entry, entry->key));
    MYR_TRY(myr_expect_form(c, entry, &state_form));
    program->states = myr_arena_grow(&c->scratch, program->states, program->state_count,
                                     &c->state_capacity, sizeof *program->states);
    if (!program->states)
      return myr_compiler_out_of_memory(c);
    char buffer[MYR_MAX_STATE_PATH + 1];
    myr_text text = myr_text_make(buffer, sizeof buffer);
    if (parent != MYR_NONE)
      myr_text_add(&text, "%s/", program->states[parent].info.path);
    size_t name_start = text.length;
    myr_text_add(&text, "%s", entry->key);
    if (text.length > MYR_MAX_STATE_PATH)
      return myr_reject_key(&c->reader, entry,
                            "with those round it, this state's name passes the limit of %d bytes",
                            MYR_MAX_STATE_PATH);
    const char *path = myr_arena_string(&program->arena, buffer);
    if (!path)
      return myr_compiler_out_of_memory(c);
    program->states[program->state_count++] =
        (myr_bound_state){.info = {path + name_start, path, parent}, .machine = m->node};
  }
  return MYR_OK;
}

static myr_status compile_machine(myr_compiler *c, const myr_json *json, myr_scope scope,
                                  myr_compiled *out) {
  myr_take_bytes(c, &scope, out, sizeof(myr_machine_state), 2);
  scope.clock = myr_compiled_node(c, out)->offset;
  machine m = {c, NULL, out->node, c->program->state_count, scope.clock};
  MYR_TRY(myr_require(&c->reader, json, "states", &m.states));
  MYR_TRY(myr_take_track(c, json, out)); /* which its transitions are reported on */
  MYR_TRY(declare_states(&m, scope.state));
  uint32_t start = m.first_state;
  if (myr_json_get(json, "start"))
    MYR_TRY(find_state(&m, myr_json_get(json, "start"), &start));
  myr_compiled_node(c, out)->start = start;
  transition_list any = {0};
  MYR_TRY(read_transitions(&m, myr_json_get(json, "any"), true, &any));
  MYR_JSON_EACH(entry, m.states) {
    MYR_TRY(compile_transitions(&m, entry, &any));
    MYR_TRY(compile_state_action(&m, entry, scope, out));
  }
  myr_warn_of_unreachable_states(c, m.states, m.first_state, start);
  return MYR_OK;
}

const myr_node_def myr_machine_node = {
    .form = {.type = "machine",
             .help = "Is in one state at a time, and changes state by transitions.",
             .keys = {&start_state_key, &states_key, &any_key}},
    .family = MYR_FAMILY_MACHINE,
    .keeps_moment = true,
    .takes_cohorts = true,
    .compile = compile_machine,
    .run = myr_run_machine,
    .runs_child = myr_machine_runs_child,
    .migrate = myr_migrate_machine,
};
