/* Binding: compiles a brain's document for one host, and lays out a member's state. */
#include "base/hash.h"
#include "base/jobs.h"
#include "brain/brain.h"
#include "brain/compiler.h"
#include "brain/layout.h"
#include "brain/run/room.h"

#include <string.h>

void myr_program_def_init(myr_program_def *def, size_t size) {
  myr_sized_write(def, size, &(myr_program_def){0}, sizeof *def);
}

static uint32_t round_up(uint32_t size, uint32_t alignment) {
  return (size + alignment - 1) / alignment * alignment;
}

/* A root machine's state_time is its own. Any other root keeps a clock only if something reads it.
 */
static uint32_t place_root_clock(myr_program *p, uint32_t free_byte) {
  bool is_machine = p->nodes[MYR_ROOT_NODE].kind == MYR_NODE_MACHINE;
  for (myr_instruction *in = p->code; in < p->code + p->code_count; in++) {
    if (in->op != MYR_OP_AGE || in->a != MYR_ROOT_CLOCK)
      continue;
    in->a = is_machine ? p->nodes[MYR_ROOT_NODE].offset : free_byte;
    p->mind.clock_offset = is_machine ? 0 : free_byte;
  }
  return free_byte + (p->mind.clock_offset ? (uint32_t)sizeof(myr_moment) : 0);
}

static void place_timers(myr_program *p, uint32_t free_byte) {
  p->timed = MYR_TAKE(&p->arena, uint32_t, p->timed_count);
  for (uint32_t i = 0, count = 0; p->timed && i < p->node_count; i++)
    if (p->nodes[i].timer) {
      p->nodes[i].timer += free_byte - 1;
      p->timed[count++] = i;
    }
}

static void lay_out_state(const myr_compiler *c, const myr_compiled *root) {
  myr_mind_offsets *m = &c->program->mind;
  uint32_t alignment = m->task_memory_size >= 8 ? 8 : 4,
           at = round_up(root->bytes_end, c->program->has_planner ? 4 : 2);
  m->version = MYR_MIND_VERSION;
  place_timers(c->program, at);
  at = place_root_clock(c->program, at + c->timer_bytes);
  m->target_offset = c->has_targets ? at : 0;
  m->tracks_offset = at + (c->has_targets ? (uint32_t)sizeof(uint64_t) : 0);
  m->track_count = myr_max_u32(root->tracks_end, 1);
  m->task_memory_offset =
      round_up(m->tracks_offset + (m->track_count - 1) * (uint32_t)sizeof(myr_track), alignment);
  m->task_memory_size = round_up(m->task_memory_size, m->track_count > 1 ? alignment : 4);
  m->locals_offset = myr_task_memory_offset(m, m->track_count);
  m->parameter_capacity = c->def->parameter_capacity;
  m->history_offset = m->locals_offset + m->parameter_capacity * (uint32_t)sizeof(myr_local_slot);
  m->older_records = myr_max_u32(c->def->history_capacity, 1) - 1;
  m->state_size = round_up(
      m->history_offset + m->older_records * (uint32_t)sizeof(myr_stored_record), alignment);
}

static void *keep(myr_program *program, const void *items, uint32_t count, size_t item_size) {
  void *copy = myr_arena_take(&program->arena, count, item_size);
  return copy && count ? memcpy(copy, items, count * item_size) : copy;
}

static myr_status compile_document(myr_compiler *c, const myr_json *document) {
  myr_program *p = c->program;
  p->thread_safe = true;
  p->watches[p->watch_count++] = MYR_CODE_TRUE;
  myr_emit_constant(c, 0);
  myr_emit_constant(c, 1);
  if (c->scratch.failed)
    return myr_compiler_out_of_memory(c);

  const myr_json *root;
  myr_compiled compiled;
  myr_scope scope = {.parent = MYR_NONE,
                     .offset = sizeof(myr_mind),
                     .clock = MYR_ROOT_CLOCK,
                     .state = MYR_NONE,
                     .watch = MYR_CODE_FALSE,
                     .key = MYR_FIRST_KEY};
  MYR_TRY(myr_declare_names(c, document));
  MYR_TRY(myr_require(&c->reader, document, "root", &root));
  MYR_TRY(myr_compile_node(c, root, scope, NULL, &compiled));
  myr_warn_of_unused_facts(c);
  myr_list_labels(c);
  lay_out_state(c, &compiled);
  MYR_TRY(myr_link_ready_calls(c));

  p->code = keep(p, p->code, p->code_count, sizeof *p->code);
  p->nodes = keep(p, p->nodes, p->node_count, sizeof *p->nodes);
  p->states = keep(p, p->states, p->state_count, sizeof *p->states);
  p->transitions = keep(p, p->transitions, p->transition_count, sizeof *p->transitions);
  p->facts = keep(p, p->facts, p->fact_count, sizeof *p->facts);
  p->calls = keep(p, p->calls, p->fact_count, sizeof *p->calls);
  if (!p->arena.failed && !c->scratch.failed)
    myr_index_program(p);
  if (!p->arena.failed && !c->scratch.failed && !c->host_unknown)
    myr_reserve_workspaces(p, (uint32_t)c->def->thread_count);
  return p->arena.failed || c->scratch.failed ? myr_compiler_out_of_memory(c) : MYR_OK;
}

static myr_status compile(const myr_brain *brain, const myr_program_def *def, myr_host_names host,
                          bool host_unknown, myr_program **program, myr_error *error) {
  myr_compiler c = {.reader = {&brain->source, error},
                    .program = MYR_NEW(&def->allocator, myr_program),
                    .def = def,
                    .host = host,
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
  myr_status status = compile(brain, &def, (myr_host_names){0}, true, &program, error);
  myr_program_destroy(program);
  return status;
}

myr_status myr_program_bind(const myr_brain *brain, const myr_program_def *def,
                            myr_program **program, myr_error *error) {
  return myr_program_bind_taking(brain, def, (myr_host_names){0}, program, error);
}

myr_status myr_program_bind_taking(const myr_brain *brain, const myr_program_def *def,
                                   myr_host_names host, myr_program **program, myr_error *error) {
  *program = NULL;
  myr_program_def full = {0};
  if (!brain)
    return myr_fail(error, MYR_INVALID, "the brain is NULL");
  MYR_TRY(myr_sized_read(&full, sizeof full, def, "myr_program_def", error));
  MYR_TRY(myr_check_range(full.parameter_capacity, 0, MYR_MAX_PARAMETER_CAPACITY,
                          "parameter_capacity", error));
  MYR_TRY(myr_check_range(full.history_capacity, 0, MYR_MAX_HISTORY_CAPACITY, "history_capacity",
                          error));
  MYR_TRY(myr_check_range((double)full.thread_count, 0, MYR_MAX_PROGRAM_THREADS, "thread_count",
                          error));
  MYR_TRY(myr_check_task_table(full.tasks, full.task_count, error));
  MYR_TRY(myr_check_task_table(full.host_tasks, full.host_task_count, error));
  for (uint32_t i = 0; i < full.host_fact_count; i++)
    if (!full.host_facts || !full.host_facts[i].name ||
        (uint32_t)full.host_facts[i].type > MYR_FACT_SUBJECT ||
        full.host_facts[i].point_count > (full.host_facts[i].type == MYR_FACT_NUMBER ? 2U : 0U))
      return myr_fail(
          error, MYR_INVALID,
          "host fact %u needs a name and a type, and only a number can take 1 or 2 points", i);
  return compile(brain, &full, host, false, program, error);
}

void myr_program_destroy(myr_program *program) {
  if (!program)
    return;
  myr_free_workspaces(program);
  myr_arena_free(&program->arena);
}
