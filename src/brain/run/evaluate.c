/* Evaluating expressions and reading facts for one member. */
#include "brain/evaluate.h"

#include <string.h>

static MYR_FORCE_INLINE float apply_operator(myr_opcode op, float a, float b) {
  switch (op) {
  case MYR_OP_ADD: return a + b;
  case MYR_OP_SUBTRACT: return a - b;
  case MYR_OP_MULTIPLY: return a * b;
  case MYR_OP_DIVIDE: return b == 0 ? 0 : a / b;
  case MYR_OP_MIN: return myr_min(a, b);
  case MYR_OP_MAX: return myr_max(a, b);
  case MYR_OP_LESS: return myr_truth(a < b);
  case MYR_OP_AT_MOST: return myr_truth(a <= b);
  case MYR_OP_EQUAL: return myr_truth(a == b);
  case MYR_OP_AND: return myr_truth(myr_is_true(a) && myr_is_true(b));
  case MYR_OP_OR: return myr_truth(myr_is_true(a) || myr_is_true(b));
  default: return myr_truth(!myr_is_true(a));
  }
}

float myr_apply(myr_opcode op, float a, float b) {
  return apply_operator(op, a, b);
}

static MYR_FORCE_INLINE void apply_to_each(myr_opcode op, float *restrict a,
                                           const float *restrict b, size_t count) {
  for (size_t i = 0; i < count; i++)
    a[i] = apply_operator(op, a[i], b[i]);
}

/* Each operator has a loop of its own, which compilers turn into vector code. */
void myr_apply_to_all(myr_opcode op, float *restrict a, const float *restrict b, size_t count) {
  switch (op) {
  case MYR_OP_ADD: apply_to_each(MYR_OP_ADD, a, b, count); break;
  case MYR_OP_SUBTRACT: apply_to_each(MYR_OP_SUBTRACT, a, b, count); break;
  case MYR_OP_MULTIPLY: apply_to_each(MYR_OP_MULTIPLY, a, b, count); break;
  case MYR_OP_DIVIDE: apply_to_each(MYR_OP_DIVIDE, a, b, count); break;
  case MYR_OP_MIN: apply_to_each(MYR_OP_MIN, a, b, count); break;
  case MYR_OP_MAX: apply_to_each(MYR_OP_MAX, a, b, count); break;
  default: apply_to_each(op, a, b, count);
  }
}

float myr_parameter_value(const myr_program *program, const myr_minds *minds, uint32_t row,
                          uint32_t parameter) {
  const myr_local_slot *slots =
      myr_mind_bytes(myr_mind_at(program, minds, row), program->mind.locals_offset);
  for (uint32_t i = 0; i < program->mind.parameter_capacity; i++)
    if (slots[i].parameter == parameter + 1)
      return slots[i].value;
  const float *column = minds->overrides ? minds->overrides[parameter] : NULL;
  if (column && !isnan(column[row]))
    return column[row];
  return minds->parameters ? minds->parameters[parameter] : program->parameters[parameter].value;
}

static const myr_moment *moment_at(const myr_thinker *thinker, uint32_t offset) {
  return myr_mind_bytes(thinker->mind, offset);
}

MYR_NEVER_INLINE float myr_evaluate_tall(const myr_instruction *all, uint32_t code, bool is_lazy,
                                         myr_settle_fn *settle, const void *context) {
  enum { MOST = MYR_MAX_EXPRESSION_HEIGHT + 1 }; /* a `one_of` joins two guards */
  const uint32_t has_left = 1U << 31;
  uint32_t waiting[MOST], count = 0; /* operators */
  float lefts[MOST], value = 0;
  for (;;) {
    do {
      waiting[count++] = code;
      code = all[code].a;
    } while (!settle(context, code, &value));
    for (;; count--) {
      if (!count)
        return value;
      const myr_instruction *in = &all[waiting[count - 1] & ~has_left];
      if (!(waiting[count - 1] & has_left)) {
        waiting[count - 1] |= has_left;
        lefts[count - 1] = value;
        bool is_decided = in->op == (myr_is_true(value) ? MYR_OP_OR : MYR_OP_AND);
        code = in->b;
        if (!(is_lazy && is_decided) && !settle(context, code, &value))
          break;
      }
      /* NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): it was set with `has_left` */
      value = apply_operator(in->op, lefts[count - 1], value);
    }
  }
}

static bool settle_unless_tall(const void *context, uint32_t code, float *value) {
  const myr_thinker *thinker = context;
  if (myr_is_tall(&thinker->program->code[code]))
    return false;
  *value = myr_operand(thinker, code);
  return true;
}

float myr_evaluate(const myr_thinker *thinker, uint32_t code) {
  const myr_program *program = thinker->program;
  const myr_instruction *instruction = &program->code[code];
  uint32_t a = instruction->a, b = instruction->b;
  float value;
  if (myr_is_tall(instruction))
    return myr_evaluate_tall(program->code, code, true, settle_unless_tall, thinker);
  switch (instruction->op) {
  case MYR_OP_CONSTANT: return instruction->constant;
  case MYR_OP_FACT:
    value = myr_fact_value(thinker, a);
    return thinker->trace ? myr_trace_read(thinker->trace, program->facts[a].name, value) : value;
  case MYR_OP_PARAMETER:
    value = myr_parameter_value(program, thinker->minds, thinker->row, a);
    return thinker->trace ? myr_trace_read(thinker->trace, program->parameters[a].name, value)
                          : value;
  case MYR_OP_AGE:
    value = (float)myr_mind_age(thinker->mind, moment_at(thinker, a), thinker->now);
    return thinker->trace ? myr_trace_read(thinker->trace, "state_time", value) : value;
  case MYR_OP_READY:
    value = myr_truth(moment_at(thinker, a)->top == MYR_TIMER_OFF);
    return thinker->trace ? myr_trace_read(thinker->trace, program->ready_calls[b], value) : value;
  case MYR_OP_RESTED:
    return myr_truth(moment_at(thinker, program->nodes[a].timer)->top == MYR_TIMER_OFF);
  case MYR_OP_DUE:
    return myr_has_come(myr_mind_now(thinker->mind, thinker->now), moment_at(thinker, a));
  case MYR_OP_AND:
    return myr_truth(myr_is_true(myr_operand(thinker, a)) && myr_is_true(myr_operand(thinker, b)));
  case MYR_OP_OR:
    return myr_truth(myr_is_true(myr_operand(thinker, a)) || myr_is_true(myr_operand(thinker, b)));
  default:
    value = myr_operand(thinker, a); /* first, so that a trace lists reads in a fixed order */
    return apply_operator(instruction->op, value, myr_operand(thinker, b));
  }
}

void myr_read_places(const myr_program *program, const myr_minds *minds, uint32_t fact,
                     const uint32_t *rows, uint32_t count, myr_place *places) {
  const myr_fact_info *info = &program->facts[fact];
  myr_fact_source source = minds->facts ? minds->facts[fact] : (myr_fact_source){0};
  memset(places, 0, count * sizeof *places);
  if (!source.data && source.read)
    source.read(source.context, fact, rows, count, places);
  for (uint32_t i = 0; i < count; i++) {
    myr_place *place = &places[i];
    const char *value = source.data ? (const char *)source.data + rows[i] * source.stride : NULL;
    if (value && info->type == MYR_FACT_SUBJECT) {
      memcpy(&place->subject, value, sizeof place->subject);
      place->known = !myr_subject_equal(place->subject, (myr_subject){0});
    } else if (value) {
      memcpy(&place->position, value, sizeof place->position);
      place->known = true;
    } else if (!source.read) {
      place->position = info->initial_point;
      place->known = info->type == MYR_FACT_POINT && info->origin == MYR_FROM_BRAIN;
    }
    if (!place->known || !myr_is_position(place->position))
      *place = (myr_place){0};
  }
}
