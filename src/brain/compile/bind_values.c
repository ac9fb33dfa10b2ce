/* Reading the plain values that nodes have. */
#include "brain/compiler.h"

#include <string.h>

myr_status myr_compile_amount(myr_compiler *c, const myr_json *value, uint32_t clock,
                              uint32_t *code) {
  if (!value)
    return MYR_OK;
  MYR_TRY(myr_compile_expression(c, value, clock, code));
  float constant = c->program->code[*code].constant;
  if (constant < 0)
    return myr_reject(&c->reader, value, "'%s' cannot be negative, and is %g",
                      value->key ? value->key : value->parent->key, (double)constant);
  static const char *const spans[] = {"seconds", "cooldown", "commitment", "retry_after"};
  for (uint32_t i = 0; constant > MYR_LONGEST_TIMER && value->key && i < MYR_COUNT_OF(spans); i++)
    if (strcmp(value->key, spans[i]) == 0)
      myr_warn(c, value, "a timer of more than %.0f s never ends", (double)MYR_LONGEST_TIMER);
  return MYR_OK;
}

myr_status myr_count_text(myr_compiler *c, const myr_json *value) {
  c->text_written_out += strlen(value->text);
  if (c->text_written_out <= MYR_JSON_MAX_SIZE)
    return MYR_OK;
  return myr_reject(&c->reader, value,
                    "written out for each use, the brain's expressions and texts pass the limit "
                    "of %d MiB",
                    MYR_JSON_MAX_SIZE >> 20);
}

const char *myr_text_of(myr_compiler *c, const myr_json *expression) {
  char number[32];
  myr_text text = myr_text_make(number, sizeof number);
  if (expression->type == MYR_JSON_BOOLEAN)
    return expression->number != 0 ? "true" : "false";
  myr_text_add(&text, "%g", expression->number);
  const char *kept =
      myr_arena_string(&c->program->arena, expression->text ? expression->text : number);
  return kept ? kept : "";
}

myr_status myr_compile_when(myr_compiler *c, const myr_json *json, uint32_t clock,
                            const myr_compiled *node) {
  const myr_json *when = myr_json_get(json, "when");
  if (!when)
    return MYR_OK;
  MYR_TRY(myr_compile_expression(c, when, clock, &myr_compiled_node(c, node)->when));
  myr_compiled_node(c, node)->info.when = myr_text_of(c, when);
  return MYR_OK;
}

myr_status myr_read_constant(myr_compiler *c, const myr_json *value, float *out) {
  uint32_t code;
  if (!value)
    return MYR_OK;
  MYR_TRY(myr_compile_expression(c, value, MYR_ROOT_CLOCK, &code));
  const myr_instruction *instruction = &c->program->code[code];
  if (instruction->op != MYR_OP_CONSTANT || !isfinite(instruction->constant))
    return myr_reject(&c->reader, value, "the value of '%s' must be a finite constant", value->key);
  *out = instruction->constant;
  return MYR_OK;
}

myr_json *myr_entry_for(myr_compiler *c, myr_json *table, const char *name) {
  myr_json *entry = myr_json_get(table, name);
  if (entry)
    return entry;
  entry = myr_json_new(&c->scratch, MYR_JSON_NUMBER);
  if (entry)
    entry->key = myr_arena_string(&c->scratch, name);
  bool is_added = !c->scratch.failed && table && myr_json_append(&c->scratch, table, entry);
  return is_added ? entry : &c->spare_entry;
}
