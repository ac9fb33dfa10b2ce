/* What compiling any node needs: its place in the tree, its identity and its bytes. */
#include "base/hash.h"
#include "brain/nodes/node.h"

#include <stdio.h>
#include <string.h>

enum { DEEPEST_COHORT = 32 }; /* levels. Below that, the stack has no room for a block's columns. */

/* Whether a "type" alone picks the kind. */
static bool is_picked_by_type(const myr_node_def *def) {
  return def->family != MYR_FAMILY_TASK && def->family != MYR_FAMILY_PART;
}

void myr_offer_node_types(myr_suggestion *suggestion) {
  for (uint32_t kind = 0; kind < MYR_NODE_KIND_COUNT; kind++)
    if (is_picked_by_type(myr_node_defs[kind]))
      myr_suggestion_offer(suggestion, myr_node_defs[kind]->form.type);
}

static myr_node_kind kind_of_type(const myr_compiler *c, const char *type) {
  for (uint32_t kind = 0; kind < MYR_NODE_KIND_COUNT; kind++)
    if (is_picked_by_type(myr_node_defs[kind]) && strcmp(type, myr_node_defs[kind]->form.type) == 0)
      return myr_is_game_task(c, type) ? MYR_NODE_TASK : (myr_node_kind)kind;
  return MYR_NODE_TASK;
}

/* Siblings of one name and type are told apart by their order. */
static void extend_path(myr_compiler *c, const char *type, const char *name, myr_scope *scope) {
  char text[24];
  scope->key = myr_key(myr_key(scope->key, name), type);
  scope->purpose = myr_hash_string(scope->purpose, name);
  snprintf(text, sizeof text, "%llx", (unsigned long long)scope->key);
  uint32_t earlier = (uint32_t)myr_entry_for(c, c->path_counts, text)->number++;
  if (!earlier)
    return;
  snprintf(text, sizeof text, "%u", earlier);
  scope->key = myr_key(scope->key, text);
  scope->purpose = myr_mix(scope->purpose, earlier);
}

myr_status myr_open_node(myr_compiler *c, const myr_json *json, const char *type, const char *name,
                         myr_node_kind kind, myr_scope *scope, myr_compiled *out) {
  myr_program *program = c->program;
  if (program->node_count + program->transition_count >= MYR_MAX_NODES)
    return myr_reject(&c->reader, json, "more nodes and transitions than the limit of %d",
                      MYR_MAX_NODES);
  if (++scope->depth > MYR_MAX_NODE_DEPTH)
    return myr_reject(&c->reader, json, "nodes are nested deeper than the limit of %d levels",
                      MYR_MAX_NODE_DEPTH);
  program->nodes = myr_arena_grow(&c->scratch, program->nodes, program->node_count,
                                  &c->node_capacity, sizeof *program->nodes);
  extend_path(c, type, name, scope);
  name = myr_arena_string(&program->arena, name);
  type = myr_arena_string(&program->arena, type);
  uint32_t settings_size = myr_node_defs[kind]->settings_size;
  void *settings = settings_size ? myr_arena_take(&program->arena, 1, settings_size) : NULL;
  if (c->scratch.failed || program->arena.failed)
    return myr_compiler_out_of_memory(c);
  *out = (myr_compiled){program->node_count++, scope->offset, scope->track, MYR_CODE_FALSE,
                        MYR_CODE_FALSE};
  *myr_compiled_node(c, out) =
      (myr_bound_node){.kind = kind,
                       .offset = scope->offset,
                       .settings = settings,
                       .track = (uint8_t)scope->track,
                       .takes_cohorts = scope->depth <= DEEPEST_COHORT,
                       .when = MYR_CODE_TRUE,
                       .weight = MYR_CODE_TRUE,
                       .place = scope->place,
                       .source_offset = (uint32_t)json->offset,
                       .state = scope->state,
                       .info = {name, type, NULL, scope->parent, 0, MYR_NONE},
                       .key = scope->key,
                       .purpose = scope->purpose};
  scope->parent = out->node;
  scope->place = 0;
  return MYR_OK;
}

myr_status myr_open_entry(myr_compiler *c, const myr_json *json, const char *type,
                          myr_node_kind kind, myr_scope *scope, myr_compiled *out) {
  const char *name = type;
  /* One with no name of its own goes by what it does. */
  const myr_json *action = myr_json_get(json, "do"), *named = myr_json_get(json, "name");
  named = named ? named : myr_json_get(action, "name");
  MYR_TRY(myr_read_name(&c->reader, named ? named : myr_json_get(action, "type"), &name));
  return myr_open_node(c, json, type, name, kind, scope, out);
}

void myr_close_node(myr_compiler *c, const myr_compiled *node, myr_compiled *parent) {
  myr_bound_node *bound = myr_compiled_node(c, node);
  myr_run_fn *run = myr_def_of(bound)->run; /* only now is a task's kind settled */
  bound->run = run ? run : myr_run_only_child;
  bound->takes_cohorts &= !run || myr_def_of(bound)->takes_cohorts;
  bound->info.end = c->program->node_count;
  bound->bytes_end = node->bytes_end;
  bound->track_count = (uint8_t)(node->tracks_end - bound->track);
  if (!parent)
    return;
  parent->bytes_end = myr_max_u32(parent->bytes_end, node->bytes_end);
  parent->tracks_end = myr_max_u32(parent->tracks_end, node->tracks_end);
}

void myr_take_bytes(myr_compiler *c, myr_scope *scope, myr_compiled *out, size_t size,
                    uint32_t alignment) {
  uint32_t offset = (scope->offset + alignment - 1) / alignment * alignment;
  myr_compiled_node(c, out)->offset = offset;
  scope->offset = out->bytes_end = offset + (uint32_t)size;
}

myr_status myr_take_track(const myr_compiler *c, const myr_json *json, myr_compiled *out) {
  if (++out->tracks_end > MYR_MAX_TRACKS)
    return myr_reject(&c->reader, json, "with this, more than %d tasks could run in parallel",
                      MYR_MAX_TRACKS);
  return MYR_OK;
}

/* Until the state is laid out, a node has its timer's offset among the timers, plus one. */
void myr_take_timer(myr_compiler *c, const myr_compiled *node, size_t size) {
  if (size % 4 == 0) /* a plan's, which holds words too */
    c->timer_bytes += c->timer_bytes % 4;
  myr_compiled_node(c, node)->timer = c->timer_bytes + 1;
  c->timer_bytes += (uint32_t)size;
  c->program->timed_count++;
  if (!myr_compiled_node(c, node)->planner)
    myr_name_cooldown(c, node);
}

/* Kept out of myr_compile_node, whose frame is on the stack once for each level of the tree. */
static MYR_NEVER_INLINE myr_status expect_node_keys(const myr_compiler *c, const myr_json *json,
                                                    const myr_form *form) {
  const char *keys[MYR_MAX_FORM_KEYS + 3] = {"type", "name"};
  myr_list_keys(form, keys + 2);
  return myr_expect_keys(&c->reader, json, keys);
}

myr_status myr_compile_node(myr_compiler *c, const myr_json *json, myr_scope scope,
                            myr_compiled *parent, myr_compiled *out) {
  const myr_json *type_value;
  const char *type = "";
  if (json->type != MYR_JSON_OBJECT)
    return myr_reject_type(&c->reader, json, "a node, such as {\"type\": \"idle\"}");
  MYR_TRY(myr_require(&c->reader, json, "type", &type_value));
  MYR_TRY(myr_read_name(&c->reader, type_value, &type));
  const char *name = type;
  MYR_TRY(myr_read_name(&c->reader, myr_json_get(json, "name"), &name));
  myr_node_kind kind = kind_of_type(c, type);
  MYR_TRY(myr_open_node(c, json, type, name, kind, &scope, out));
  scope.is_recorded |= kind != MYR_NODE_TASK && kind != MYR_NODE_MACHINE;
  /* A task's keys are its arguments, and a lease's are those of its keeper. */
  if (kind != MYR_NODE_TASK && myr_node_defs[kind]->family != MYR_FAMILY_LEASE)
    MYR_TRY(expect_node_keys(c, json, &myr_node_defs[kind]->form));
  MYR_TRY(myr_node_defs[kind]->compile(c, json, scope, out));
  myr_close_node(c, out, parent);
  return MYR_OK;
}

myr_status myr_compile_child(myr_compiler *c, const myr_json *json, myr_scope scope,
                             myr_compiled *parent, myr_compiled *out) {
  const myr_json *child;
  MYR_TRY(myr_require(&c->reader, json, myr_child_key.name, &child));
  return myr_compile_node(c, child, scope, parent, out);
}

myr_status myr_compile_action(myr_compiler *c, const myr_json *json, myr_scope scope,
                              myr_compiled *parent, myr_compiled *out) {
  myr_json type = {.type = MYR_JSON_STRING, .offset = json->offset, .key = "type", .text = "idle"};
  myr_json idle = {.type = MYR_JSON_OBJECT, .offset = json->offset, .first = &type};
  const myr_json *action = myr_json_get(json, "do");
  return myr_compile_node(c, action ? action : &idle, scope, parent, out);
}
