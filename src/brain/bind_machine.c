/* Compiling the `machine` node. */
#include "base/hash.h"
#include "brain/compiler.h"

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

static myr_status read_transition(const machine *m, const myr_json *json,
                                  myr_bound_transition *transition) {
  static const char *const keys[] = {"to", "when", "on", NULL};
  static const char *const results[] = {"succeeded", "failed", NULL};
  myr_compiler *c = m->c;
  MYR_TRY(myr_expect_keys(&c->reader, json, keys));
  const myr_json *to, *when = myr_json_get(json, "when"), *on = myr_json_get(json, "on");
  *transition = (myr_bound_transition){.guard = MYR_CODE_TRUE};
  MYR_TRY(myr_require(&c->reader, json, "to", &to));
  MYR_TRY(find_state(m, to, &transition->info.to));
  if (!when && !on)
    return myr_reject(&c->reader, json, "a transition needs 'when', 'on' or both");
  uint32_t result = 0;
  MYR_TRY(myr_read_choice(&c->reader, on, results, &result));
  transition->info.on = !on ? MYR_RUNNING : result ? MYR_FAILED : MYR_SUCCEEDED;
  if (!when)
    return MYR_OK;
  MYR_TRY(myr_compile_expression(c, when, m->clock, &transition->guard));
  const char *constant = when->number != 0 ? "true" : "false";
  transition->info.when = when->text ? myr_arena_string(&c->program->arena, when->text) : constant;
  return MYR_OK;
}

static myr_status add_transition(myr_compiler *c, const myr_json *where,
                                 myr_bound_transition transition) {
  myr_program *program = c->program;
  if (program->transition_count == MYR_MAX_TRANSITIONS)
    return myr_reject(&c->reader, where,
                      "more transitions than the limit of %d (each state counts one, and one more "
                      "for each 'any' of its machine)",
                      MYR_MAX_TRANSITIONS);
  program->transitions =
      myr_arena_grow(&c->scratch, program->transitions, program->transition_count,
                     &c->transition_capacity, sizeof transition);
  if (!program->transitions)
    return myr_compiler_out_of_memory(c);
  program->transitions[program->transition_count++] = transition;
  return MYR_OK;
}

/* Each state gets its own copy of the `any` transitions, so a record alone says where from. */
static myr_status compile_transitions(const machine *m, const myr_json *json,
                                      const myr_bound_transition *any, uint32_t any_count) {
  myr_compiler *c = m->c;
  uint32_t index = m->first_state + json->index, first = c->program->transition_count;
  const myr_json *own = myr_json_get(json, "transitions");
  MYR_TRY(myr_expect(&c->reader, own, MYR_JSON_ARRAY));
  for (uint32_t i = 0; i < any_count; i++)
    if (any[i].info.to != index)
      MYR_TRY(add_transition(c, json, any[i]));
  MYR_JSON_EACH(entry, own) {
    myr_bound_transition transition;
    MYR_TRY(read_transition(m, entry, &transition));
    MYR_TRY(add_transition(c, entry, transition));
  }
  myr_bound_state *state = &c->program->states[index];
  state->first_transition = first;
  state->transition_count = c->program->transition_count - first;
  state->is_final = !own || !own->count;
  state->forced = c->program->transition_count;
  for (uint32_t i = first; i < state->forced; i++)
    c->program->transitions[i].info.from = index;
  return add_transition(c, json,
                        (myr_bound_transition){.info = {MYR_NONE, index, NULL, MYR_RUNNING}});
}

static myr_status compile_action(const machine *m, const myr_json *json, myr_scope scope) {
  static myr_json idle_type = {.type = MYR_JSON_STRING, .key = "type", .text = "idle"};
  myr_compiler *c = m->c;
  scope.state = m->first_state + json->index;
  scope.purpose = myr_hash_string(scope.purpose, json->key);
  const myr_bound_state *state = &c->program->states[scope.state];
  /* A transition on a result needs no watch, because a finished task is always awake. */
  for (uint32_t i = state->first_transition; i < state->forced; i++)
    if (c->program->transitions[i].info.on == MYR_RUNNING)
      scope.watch = myr_emit_watch(c, scope.watch, c->program->transitions[i].guard);
  myr_json idle = {.type = MYR_JSON_OBJECT, .offset = json->offset, .first = &idle_type};
  const myr_json *action = myr_json_get(json, "do");
  uint32_t child;
  MYR_TRY(myr_compile_node(c, action ? action : &idle, scope, &child));
  c->program->states[scope.state].child = child;
  return MYR_OK;
}

static myr_status declare_states(const machine *m, uint32_t parent) {
  static const char *const keys[] = {"do", "transitions", NULL};
  myr_compiler *c = m->c;
  myr_program *program = c->program;
  MYR_TRY(myr_expect(&c->reader, m->states, MYR_JSON_OBJECT));
  if (!m->states->count || m->states->count > MYR_MAX_NODES)
    return myr_reject(&c->reader, m->states, "a machine needs from 1 to %d states", MYR_MAX_NODES);
  MYR_JSON_EACH(entry, m->states) {
    MYR_TRY(myr_expect_name(&c->reader, entry, entry->key));
    MYR_TRY(myr_expect_keys(&c->reader, entry, keys));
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

myr_status myr_compile_machine(myr_compiler *c, const myr_json *json, myr_scope scope,
                               uint32_t node) {
  static const char *const keys[] = {"type", "name", "start", "states", "any", NULL};
  machine m = {c, NULL, node, c->program->state_count, scope.offset};
  MYR_TRY(myr_expect_keys(&c->reader, json, keys));
  MYR_TRY(myr_require(&c->reader, json, "states", &m.states));
  MYR_TRY(declare_states(&m, scope.state));
  if (node == MYR_ROOT_NODE)
    c->program->label_count = m.states->count;
  myr_bound_node *bound = &c->program->nodes[node];
  const myr_json *start = myr_json_get(json, "start"), *any = myr_json_get(json, "any");
  bound->kind = MYR_NODE_MACHINE;
  bound->start = m.first_state;
  if (start)
    MYR_TRY(find_state(&m, start, &bound->start));

  MYR_TRY(myr_expect(&c->reader, any, MYR_JSON_ARRAY));
  uint32_t any_count = any ? any->count : 0;
  myr_bound_transition *shared = MYR_TAKE(&c->scratch, myr_bound_transition, any_count);
  if (!shared)
    return myr_compiler_out_of_memory(c);
  MYR_JSON_EACH(entry, any) {
    MYR_TRY(read_transition(&m, entry, &shared[entry->index]));
    shared[entry->index].is_any = true;
  }
  scope.clock = m.clock;
  scope.offset += sizeof(myr_machine_state);
  MYR_JSON_EACH(entry, m.states) {
    MYR_TRY(compile_transitions(&m, entry, shared, any_count));
    MYR_TRY(compile_action(&m, entry, scope));
  }
  return MYR_OK;
}
