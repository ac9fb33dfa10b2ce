/* Working out a task's arguments. */
#include "brain/evaluate.h"

static float evaluate_for(const myr_program *program, const myr_minds *minds, uint32_t row,
                          myr_time now, uint32_t code) {
  if (program->code[code].op == MYR_OP_CONSTANT)
    return program->code[code].constant;
  myr_thinker thinker = {program, minds, myr_mind_at(program, minds, row), row, now, NULL};
  return myr_evaluate(&thinker, code);
}

static float made_finite(float value, myr_argument_type type) {
  return isnan(value) ? 0 : myr_clamp(value, type == MYR_ARGUMENT_AMOUNT ? 0 : -FLT_MAX, FLT_MAX);
}

bool myr_is_shared(const myr_program *program, const myr_minds *minds, uint32_t code) {
  for (uint32_t cheaper;
       program->code[code].op >= MYR_OP_ADD && program->code[code].op < MYR_OP_DUE;) {
    myr_order_operands(program->code, code, &cheaper, &code);
    if (!myr_is_shared(program, minds, cheaper))
      return false;
  }
  const myr_instruction *in = &program->code[code];
  if (in->op == MYR_OP_PARAMETER)
    return !program->mind.parameter_capacity && !(minds->overrides && minds->overrides[in->a]);
  return in->op == MYR_OP_CONSTANT;
}

enum { ARGUMENT_RUN = 64, DEEPEST_RUN = 12 };

/* Arithmetic on up to RUN members, with each fact read once for them all. */
static void evaluate_run(const myr_thinker *all, const uint32_t *rows, uint32_t count,
                         uint32_t code, uint32_t depth, float *out) {
  const myr_instruction *in = &all->program->code[code];
  myr_fact_source source =
      in->op == MYR_OP_FACT && all->minds->facts ? all->minds->facts[in->a] : (myr_fact_source){0};
  if (source.read && !source.data) {
    source.read(source.context, in->a, rows, count, out);
  } else if (in->op == MYR_OP_CONSTANT) {
    for (uint32_t i = 0; i < count; i++)
      out[i] = in->constant;
  } else if (in->op >= MYR_OP_ADD && in->op < MYR_OP_LESS && depth < DEEPEST_RUN) {
    float second[ARGUMENT_RUN];
    evaluate_run(all, rows, count, in->a, depth + 1, out);
    evaluate_run(all, rows, count, in->b, depth + 1, second);
    myr_apply_to_all(in->op, out, second, count);
  } else {
    for (uint32_t i = 0; i < count; i++)
      out[i] = evaluate_for(all->program, all->minds, rows[i], all->now, code);
  }
}

void myr_evaluate_numbers(const myr_program *program, const myr_minds *minds,
                          const myr_bound_argument *bound, const uint32_t *rows, uint32_t count,
                          myr_time now, float *numbers) {
  uint32_t own = myr_is_shared(program, minds, bound->code[0]) ? myr_min_u32(count, 1) : count;
  myr_thinker all = {program, minds, .now = now};
  for (uint32_t first = 0; first < own; first += ARGUMENT_RUN)
    evaluate_run(&all, rows + first, myr_min_u32(own - first, ARGUMENT_RUN), bound->code[0], 0,
                 numbers + first);
  for (uint32_t i = 0; i < own; i++)
    numbers[i] = made_finite(numbers[i], bound->type);
  float shared = own ? numbers[0] : 0;
  for (size_t i = own; i < count; i++)
    numbers[i] = shared;
}

void myr_evaluate_places(const myr_program *program, const myr_minds *minds,
                         const myr_bound_argument *bound, const uint32_t *rows, uint32_t count,
                         myr_time now, myr_place *places) {
  if (bound->fact != MYR_NONE) {
    myr_read_places(program, minds, bound->fact, rows, count, places);
    return;
  }
  for (uint32_t i = 0; i < count; i++) {
    myr_vec3 at = {evaluate_for(program, minds, rows[i], now, bound->code[0]),
                   evaluate_for(program, minds, rows[i], now, bound->code[1]),
                   evaluate_for(program, minds, rows[i], now, bound->code[2])};
    bool known = bound->literal && myr_is_position(at);
    places[i] = (myr_place){.position = known ? at : (myr_vec3){0}, .known = known};
  }
}
