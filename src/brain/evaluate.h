/* Evaluating expressions, for one member or for a batch. Both give the same bits. */
#ifndef MYR_BRAIN_EVALUATE_H
#define MYR_BRAIN_EVALUATE_H

#include "brain/program.h"

#include <string.h>

/* One member being run. */
typedef struct myr_thinker {
  const myr_program *program;
  const myr_minds *minds;
  myr_mind *mind;
  uint32_t row;
  myr_time now;
  myr_trace *trace; /* NULL unless this member is traced */
} myr_thinker;

/* NaN is false. */
static inline bool myr_is_true(float value) {
  return fabsf(value) > 0;
}

/* The result of an operation that has two operands, or of NOT. */
float myr_apply(myr_opcode op, float a, float b);

float myr_evaluate(const myr_thinker *thinker, uint32_t code);

/* Recursing through a taller expression would take too much stack. */
static inline bool myr_is_tall(const myr_instruction *instruction) {
  return instruction->height > 12;
}

/* Gives an operand's value, or false to have it worked out from its own operands. */
typedef bool myr_settle_fn(const void *context, uint32_t code, float *value);
/* Evaluates with no recursion. If `is_lazy`, logic skips an operand that cannot matter. */
float myr_evaluate_tall(const myr_instruction *all, uint32_t code, bool is_lazy,
                        myr_settle_fn *settle, const void *context);

static MYR_FORCE_INLINE float myr_fact_value(const myr_thinker *thinker, uint32_t fact) {
  const myr_fact_source *source = thinker->minds->facts ? &thinker->minds->facts[fact] : NULL;
  float value;
  if (source && source->data)
    memcpy(&value, (const char *)source->data + thinker->row * source->stride, sizeof value);
  else if (source && source->read)
    source->read(source->context, fact, &thinker->row, 1, &value);
  else
    value = thinker->program->facts[fact].initial_number;
  return value;
}

/* The same as myr_evaluate. Most operands are constants or facts, which are not worth a call. */
static MYR_FORCE_INLINE float myr_operand(const myr_thinker *thinker, uint32_t code) {
  const myr_instruction *instruction = &thinker->program->code[code];
  if (instruction->op == MYR_OP_CONSTANT)
    return instruction->constant;
  if (instruction->op == MYR_OP_FACT && !thinker->trace)
    return myr_fact_value(thinker, instruction->a);
  return myr_evaluate(thinker, code);
}

MYR_PRIVATE_API float myr_parameter_value(const myr_program *program, const myr_minds *minds,
                                          uint32_t row, uint32_t parameter);
void myr_read_places(const myr_program *program, const myr_minds *minds, uint32_t fact,
                     const uint32_t *rows, uint32_t count, myr_place *places);

/* trace.c */
void myr_trace_add(myr_trace *trace, myr_trace_step step);
/* Returns `value`. */
float myr_trace_read(myr_trace *trace, const char *name, float value);

/* Leaves each result in `a`. */
void myr_apply_to_all(myr_opcode op, float *restrict a, const float *restrict b, size_t count);

#endif
