/* What compiling any node needs: its place in the tree, its identity and its bytes. */
#include "base/hash.h"
#include "brain/compiler.h"

#include <stdio.h>
#include <string.h>

static const struct {
  const char *type;
  myr_node_kind kind;
  myr_compile_fn *compile;
} node_types[] = {
    {"machine", MYR_NODE_MACHINE, myr_compile_machine},
    {"sequence", MYR_NODE_SEQUENCE, myr_compile_in_order},
    {"selector", MYR_NODE_SELECTOR, myr_compile_in_order},
    {"parallel", MYR_NODE_PARALLEL, myr_compile_parallel},
    {"random", MYR_NODE_RANDOM, myr_compile_random},
    {"condition", MYR_NODE_CONDITION, myr_compile_condition},
    {"invert", MYR_NODE_INVERT, myr_compile_decorator},
    {"succeed", MYR_NODE_SUCCEED, myr_compile_decorator},
    {"repeat", MYR_NODE_REPEAT, myr_compile_decorator},
    {"retry", MYR_NODE_RETRY, myr_compile_decorator},
    {"cooldown", MYR_NODE_COOLDOWN, myr_compile_decorator},
    {"timeout", MYR_NODE_TIMEOUT, myr_compile_decorator},
    {"guard", MYR_NODE_GUARD, myr_compile_decorator},
    {"subtree", MYR_NODE_SUBTREE, myr_compile_subtree},
    {"utility", MYR_NODE_UTILITY, myr_compile_utility},
    {"plan", MYR_NODE_PLAN, myr_compile_plan},
    {"htn", MYR_NODE_HTN, myr_compile_htn},
};

void myr_offer_node_types(myr_suggestion *suggestion) {
  for (uint32_t i = 0; i < MYR_COUNT_OF(node_types); i++)
    myr_suggestion_offer(suggestion, node_types[i].type);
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
  if (c->scratch.failed || program->arena.failed)
    return myr_compiler_out_of_memory(c);
  *out = (myr_compiled){program->node_count++, scope->offset, scope->track, MYR_CODE_FALSE,
                        MYR_CODE_FALSE};
  *myr_compiled_node(c, out) =
      (myr_bound_node){.kind = kind,
                       .offset = scope->offset,
                       .track = (uint8_t)scope->track,
                       .when = MYR_CODE_TRUE,
                       .weight = MYR_CODE_TRUE,
                       .place = scope->place,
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
  myr_compiled_node(c, node)->timer = c->timer_bytes + 1;
  c->timer_bytes += (uint32_t)size;
  c->program->timed_count++;
  if (!myr_compiled_node(c, node)->planner)
    myr_name_cooldown(c, node);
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
  myr_node_kind kind = MYR_NODE_TASK;
  myr_compile_fn *compile = myr_compile_task;
  for (uint32_t i = 0; i < MYR_COUNT_OF(node_types); i++)
    if (strcmp(type, node_types[i].type) == 0 && !myr_is_game_task(c, type)) {
      kind = node_types[i].kind;
      compile = node_types[i].compile;
    }
  MYR_TRY(myr_open_node(c, json, type, name, kind, &scope, out));
  scope.is_recorded |= kind != MYR_NODE_TASK && kind != MYR_NODE_MACHINE;
  MYR_TRY(compile(c, json, scope, out));
  myr_close_node(c, out, parent);
  return MYR_OK;
}

myr_status myr_compile_action(myr_compiler *c, const myr_json *json, myr_scope scope,
                              myr_compiled *parent, myr_compiled *out) {
  myr_json type = {.type = MYR_JSON_STRING, .offset = json->offset, .key = "type", .text = "idle"};
  myr_json idle = {.type = MYR_JSON_OBJECT, .offset = json->offset, .first = &type};
  const myr_json *action = myr_json_get(json, "do");
  return myr_compile_node(c, action ? action : &idle, scope, parent, out);
}
