/* The functions that take names: the host's, and `ready`, of a cooldown. */
#include "brain/compiler.h"

#include <string.h>

enum { CALL_SIZE = MYR_MAX_NAME * 3 + 32 };

/* Functions may share a name if they take different numbers of points. */
static uint32_t find_function(const myr_program_def *def, const char *name, uint32_t count) {
  uint32_t found = MYR_NONE;
  for (uint32_t i = 0; i < def->host_fact_count; i++) {
    const myr_fact_spec *spec = &def->host_facts[i];
    if (!spec->point_count || strcmp(spec->name, name) != 0)
      continue;
    if (spec->point_count == count)
      return i;
    found = myr_min_u32(found, i);
  }
  return found;
}

const char *myr_call_takes(const myr_compiler *c, const char *name, uint32_t count) {
  uint32_t index = find_function(c->def, name, count);
  if (strcmp(name, "ready") == 0)
    return "w";
  if (index == MYR_NONE)
    return NULL;
  if (c->host.takes && c->host.takes[index])
    return c->host.takes[index];
  return c->def->host_facts[index].point_count == 1 ? "p" : "pp";
}

/* A cooldown's name belongs to the one use of a subtree that it is in. */
static myr_json *entry_in_frame(myr_compiler *c, myr_json *table, const char *name) {
  char key[CALL_SIZE];
  myr_text text = myr_text_make(key, sizeof key);
  myr_text_add(&text, "%u %s", c->frame ? c->frame->node : 0, name);
  return myr_entry_for(c, table, key);
}

/* The entry's number is the node plus one, or -1 where the name is taken twice. */
void myr_name_cooldown(myr_compiler *c, const myr_compiled *node) {
  myr_json *entry = entry_in_frame(c, c->cooldowns, myr_compiled_node(c, node)->info.name);
  entry->number = entry->number == 0 ? node->node + 1.0 : -1;
}

static myr_status bind_named_point(myr_compiler *c, const myr_json *where, const char *argument,
                                   uint32_t *fact) {
  myr_json name = *where;
  myr_bound_argument bound = {.fact = MYR_NONE};
  name.text = argument;
  MYR_TRY(myr_bind_point(c, &name, MYR_ROOT_CLOCK, &bound));
  *fact = bound.fact;
  if (bound.fact == MYR_NONE)
    return myr_reject(&c->reader, where, "'%s' was given as coordinates, and a name is needed here",
                      argument);
  return MYR_OK;
}

/* A call evaluates its number, so a chain of them would take stack that no limit counts. */
static bool passes_a_number(const myr_program *program, uint32_t code) {
  for (uint32_t cheaper; program->code[code].op >= MYR_OP_ADD;) {
    myr_order_operands(program->code, code, &cheaper, &code);
    if (passes_a_number(program, cheaper))
      return true;
  }
  const myr_instruction *in = &program->code[code];
  return in->op == MYR_OP_FACT && program->calls[in->a].number != MYR_CODE_FALSE;
}

/* Each different call of the host's is a fact of its own, which is named as the call is written. */
static myr_status compile_host_call(myr_compiler *c, const myr_json *where, uint32_t function,
                                    const myr_written_call *call, uint32_t *code) {
  const char *takes = myr_call_takes(c, call->function, call->count), *word = NULL;
  bool is_dot = strcmp(call->function, MYR_DOT) == 0;
  char key[CALL_SIZE];
  myr_text text = myr_text_make(key, sizeof key);
  uint32_t points[2] = {MYR_NONE, MYR_NONE}, point_count = 0;
  myr_text_add(&text, "%u %s%s", call->number, is_dot ? "" : call->function, is_dot ? "" : "(");
  for (uint32_t i = 0; i < call->count; i++) {
    const char *argument = call->arguments[i];
    word = takes[i] == MYR_TAKES_WORD ? argument : word;
    if (takes[i] == MYR_TAKES_POINT) {
      MYR_TRY(bind_named_point(c, where, argument, &points[point_count]));
      argument = c->program->facts[points[point_count++]].name;
    }
    myr_text_add(&text, "%s%s", !i ? "" : is_dot ? MYR_DOT : ", ", argument);
  }
  myr_text_add(&text, "%s", is_dot ? "" : ")");
  myr_json *entry = myr_entry_for(c, c->host_facts, key);
  myr_fact_info *fact = entry->number == 0
                            ? myr_add_fact(c, strchr(key, ' ') + 1, MYR_FACT_NUMBER, MYR_FROM_HOST)
                            : NULL;
  if (c->scratch.failed)
    return myr_compiler_out_of_memory(c);
  if (fact) {
    fact->host_index = function;
    memcpy(fact->points, points, sizeof points);
    entry->number = c->program->fact_count; /* plus one */
    c->program->calls[c->program->fact_count - 1] =
        (myr_call){word ? myr_arena_string(&c->program->arena, word) : NULL, call->number,
                   (uint32_t)where->offset};
  }
  *code = myr_emit(c, MYR_OP_FACT, (uint32_t)entry->number - 1, 0);
  return MYR_OK;
}

myr_status myr_compile_call(myr_compiler *c, const myr_json *where, const myr_written_call *call,
                            uint32_t *code) {
  if (strcmp(call->function, "ready") == 0) { /* its node may be yet to come */
    myr_json *entry = entry_in_frame(c, c->ready_calls, call->arguments[0]);
    entry->offset = where->offset;
    *code = myr_emit(c, MYR_OP_READY, entry->index, 0);
    return MYR_OK;
  }
  if (passes_a_number(c->program, call->number))
    return myr_reject(&c->reader, where,
                      "the number that '%s' takes cannot come from another such call",
                      call->function);
  uint32_t function = find_function(c->def, call->function, call->count);
  if (function != MYR_NONE)
    return compile_host_call(c, where, function, call, code);
  *code = myr_emit(c, MYR_OP_FACT, myr_use_host_fact(c, "a call", false), 0); /* host unknown */
  return MYR_OK;
}

static myr_status reject_ready(const myr_compiler *c, const myr_json *call, bool is_ambiguous) {
  const char *name = strchr(call->key, ' ') + 1;
  myr_json where = {.offset = call->offset};
  if (is_ambiguous)
    return myr_reject(&c->reader, &where, "ready(%s) could mean several cooldowns; rename one",
                      name);
  myr_suggestion suggestion = myr_suggestion_make(name);
  MYR_JSON_EACH(entry, c->cooldowns) {
    if (strncmp(entry->key, call->key, (size_t)(name - call->key)) == 0)
      myr_suggestion_offer(&suggestion, strchr(entry->key, ' ') + 1);
  }
  return myr_reject(&c->reader, &where, "ready(%s) needs a cooldown with that \"name\"%s", name,
                    myr_suggestion_hint(&suggestion));
}

myr_status myr_link_ready_calls(myr_compiler *c) {
  myr_program *p = c->program;
  uint32_t *timers = MYR_TAKE(&c->scratch, uint32_t, c->ready_calls->count);
  p->ready_calls = MYR_TAKE(&p->arena, const char *, c->ready_calls->count);
  if (c->scratch.failed || p->arena.failed)
    return myr_compiler_out_of_memory(c);
  MYR_JSON_EACH(call, c->ready_calls) {
    const myr_json *cooldown = myr_json_get(c->cooldowns, call->key);
    if (!cooldown || cooldown->number < 0)
      return reject_ready(c, call, cooldown != NULL);
    char written[CALL_SIZE];
    myr_text text = myr_text_make(written, sizeof written);
    myr_text_add(&text, "ready(%s)", strchr(call->key, ' ') + 1);
    p->ready_calls[call->index] = myr_arena_string(&p->arena, written);
    timers[call->index] = p->nodes[(uint32_t)cooldown->number - 1].timer;
  }
  for (myr_instruction *in = p->code; in < p->code + p->code_count; in++)
    if (in->op == MYR_OP_READY) {
      in->b = in->a;
      in->a = timers[in->b];
    }
  return MYR_OK;
}
