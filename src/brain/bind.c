/* Binding: compiles a brain's document for one host, and lays out a member's state. */
#include "base/hash.h"
#include "base/jobs.h"
#include "brain/brain.h"
#include "brain/compiler.h"
#include "brain/layout.h"

#include <string.h>

void myr_program_def_init(myr_program_def *def, size_t size) {
  myr_sized_write(def, size, &(myr_program_def){0}, sizeof *def);
}

myr_status myr_compile_node(myr_compiler *c, const myr_json *json, myr_scope scope,
                            uint32_t *node) {
  myr_program *program = c->program;
  const myr_json *type_value;
  const char *type = "";
  if (json->type != MYR_JSON_OBJECT)
    return myr_reject_type(&c->reader, json, "a node, such as {\"type\": \"idle\"}");
  MYR_TRY(myr_require(&c->reader, json, "type", &type_value));
  MYR_TRY(myr_read_name(&c->reader, type_value, &type));
  const char *name = type;
  MYR_TRY(myr_read_name(&c->reader, myr_json_get(json, "name"), &name));
  if (program->node_count == MYR_MAX_NODES)
    return myr_reject(&c->reader, json, "more nodes than the limit of %d", MYR_MAX_NODES);
  program->nodes = myr_arena_grow(&c->scratch, program->nodes, program->node_count,
                                  &c->node_capacity, sizeof *program->nodes);
  name = myr_arena_string(&program->arena, name);
  type = myr_arena_string(&program->arena, type);
  if (!program->nodes || !name || !type)
    return myr_compiler_out_of_memory(c);

  *node = program->node_count++;
  bool is_machine = strcmp(type, "machine") == 0 && !myr_is_game_task(c, type);
  if (*node == MYR_ROOT_NODE && !is_machine) /* a bare task keeps its own state_time */
    scope.offset += sizeof(myr_time);
  scope.purpose = myr_hash_string(scope.purpose, name);
  program->nodes[*node] = (myr_bound_node){
      .name = name, .type = type, .purpose = scope.purpose, .offset = scope.offset};
  c->node_bytes_end = myr_max_u32(c->node_bytes_end, scope.offset);
  return is_machine ? myr_compile_machine(c, json, scope, *node)
                    : myr_compile_task(c, json, scope, *node);
}

static uint32_t round_up(uint32_t size, uint32_t alignment) {
  return (size + alignment - 1) / alignment * alignment;
}

static void lay_out_state(const myr_compiler *c) {
  myr_program *program = c->program;
  uint32_t alignment = program->mind.task_memory_size >= 8 ? 8 : 4;
  program->mind.version = MYR_MIND_VERSION;
  program->mind.task_memory_offset = round_up(c->node_bytes_end, alignment);
  program->mind.locals_offset =
      program->mind.task_memory_offset + round_up(program->mind.task_memory_size, 4);
  program->mind.parameter_capacity = c->def->parameter_capacity;
  program->mind.history_offset = program->mind.locals_offset + program->mind.parameter_capacity *
                                                                   (uint32_t)sizeof(myr_local_slot);
  program->mind.older_records = myr_max_u32(c->def->history_capacity, 1) - 1;
  program->mind.state_size = round_up(
      program->mind.history_offset + program->mind.older_records * (uint32_t)sizeof(myr_record),
      alignment);
}

/* A member whose state_time has reached its ceiling must be woken, so that the executor can move
 * the time that it counts from along with the wrapping clock. */
static void watch_old_clocks(myr_compiler *c) {
  myr_program *p = c->program;
  for (uint32_t code = 0, count = p->code_count; code < count; code++) {
    if (p->code[code].op != MYR_OP_AGE)
      continue;
    uint32_t clock = p->code[code].a;
    uint32_t is_old = myr_emit(c, MYR_OP_AT_MOST, myr_emit_constant(c, MYR_OLDEST_SECONDS), code);
    for (uint32_t i = 0; i < p->watch_count; i++)
      p->watches[i] = myr_emit_watch(c, p->watches[i], is_old);
    for (uint32_t i = 0; i < p->node_count; i++)
      if (p->nodes[i].kind == MYR_NODE_MACHINE ? p->nodes[i].offset == clock : i == MYR_ROOT_NODE)
        p->nodes[i].clock = clock;
  }
}

static void *keep(myr_program *program, const void *items, uint32_t count, size_t item_size) {
  void *copy = myr_arena_take(&program->arena, count, item_size);
  return copy && count ? memcpy(copy, items, count * item_size) : copy;
}

static myr_status compile_document(myr_compiler *c, const myr_json *document) {
  static const char *const keys[] = {"version", "parameters", "facts", "conditions",
                                     "tasks",   "root",       NULL};
  myr_program *p = c->program;
  p->thread_safe = true;
  p->watches[p->watch_count++] = MYR_CODE_TRUE;
  myr_emit_constant(c, 0);
  myr_emit_constant(c, 1);
  if (c->scratch.failed)
    return myr_compiler_out_of_memory(c);

  const myr_json *root;
  uint32_t root_node;
  myr_scope scope = {sizeof(myr_mind), sizeof(myr_mind), MYR_NONE, MYR_CODE_FALSE, 0};
  MYR_TRY(myr_expect_version(&c->reader, document, MYR_BRAIN_VERSION));
  MYR_TRY(myr_expect_keys(&c->reader, document, keys));
  MYR_TRY(myr_declare_names(c, document));
  MYR_TRY(myr_require(&c->reader, document, "root", &root));
  MYR_TRY(myr_compile_node(c, root, scope, &root_node));
  p->label_count = myr_max_u32(p->label_count, 1);
  watch_old_clocks(c);
  lay_out_state(c);

  p->code = keep(p, p->code, p->code_count, sizeof *p->code);
  p->nodes = keep(p, p->nodes, p->node_count, sizeof *p->nodes);
  p->states = keep(p, p->states, p->state_count, sizeof *p->states);
  p->transitions = keep(p, p->transitions, p->transition_count, sizeof *p->transitions);
  p->facts = keep(p, p->facts, p->fact_count, sizeof *p->facts);
  if (!p->arena.failed && !c->scratch.failed)
    myr_index_program(p);
  return p->arena.failed || c->scratch.failed ? myr_compiler_out_of_memory(c) : MYR_OK;
}

static myr_status compile(const myr_brain *brain, const myr_program_def *def, bool host_unknown,
                          myr_program **program, myr_error *error) {
  myr_compiler c = {.reader = {&brain->source, error},
                    .program = MYR_NEW(&def->allocator, myr_program),
                    .def = def,
                    .host_unknown = host_unknown,
                    .scratch = myr_arena_make(&def->allocator)};
  if (!c.program)
    return myr_fail_memory(error, "a program");
  uint64_t mode = myr_float_mode_enter(); /* constants are folded here */
  myr_status status = compile_document(&c, brain->document);
  myr_float_mode_leave(mode);
  myr_arena_free(&c.scratch);
  if (status == MYR_OK)
    *program = c.program;
  else
    myr_program_destroy(c.program);
  return status;
}

myr_status myr_brain_validate(const myr_brain *brain, myr_error *error) {
  myr_program_def def = {.allocator = brain->arena.allocator,
                         .allow_missing_tasks = true,
                         .allow_missing_points = true};
  myr_program *program = NULL;
  myr_status status = compile(brain, &def, true, &program, error);
  myr_program_destroy(program);
  return status;
}

myr_status myr_program_bind(const myr_brain *brain, const myr_program_def *def,
                            myr_program **program, myr_error *error) {
  *program = NULL;
  myr_program_def full = {0};
  if (!brain)
    return myr_fail(error, MYR_INVALID, "the brain is NULL");
  MYR_TRY(myr_sized_read(&full, sizeof full, def, "myr_program_def", error));
  MYR_TRY(myr_check_range(full.parameter_capacity, 0, MYR_MAX_PARAMETER_CAPACITY,
                          "parameter_capacity", error));
  MYR_TRY(myr_check_range(full.history_capacity, 0, MYR_MAX_HISTORY_CAPACITY, "history_capacity",
                          error));
  MYR_TRY(myr_check_task_table(full.tasks, full.task_count, error));
  MYR_TRY(myr_check_task_table(full.host_tasks, full.host_task_count, error));
  for (uint32_t i = 0; i < full.host_fact_count; i++)
    if (!full.host_facts || !full.host_facts[i].name ||
        (uint32_t)full.host_facts[i].type > MYR_FACT_SUBJECT)
      return myr_fail(error, MYR_INVALID, "host fact %u needs a name and a type", i);
  return compile(brain, &full, false, program, error);
}

void myr_program_destroy(myr_program *program) {
  if (program)
    myr_arena_free(&program->arena);
}
