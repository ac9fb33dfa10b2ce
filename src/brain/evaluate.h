/* Evaluating expressions, for one member or for a batch. Both give the same bits. */
#ifndef MYR_BRAIN_EVALUATE_H
#define MYR_BRAIN_EVALUATE_H

#include "brain/program.h"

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
  return value < 0 || value > 0;
}

static inline float myr_age(myr_time now, myr_time since) {
  return myr_min(myr_seconds(now - since), MYR_OLDEST_SECONDS);
}

/* The result of an operation that has two operands, or of NOT. */
float myr_apply(myr_opcode op, float a, float b);

float myr_evaluate(const myr_thinker *thinker, uint32_t code);
float myr_parameter_value(const myr_program *program, const myr_minds *minds, uint32_t row,
                          uint32_t parameter);
void myr_read_places(const myr_program *program, const myr_minds *minds, uint32_t fact,
                     const uint32_t *rows, uint32_t count, myr_place *places);

void myr_trace_add(myr_trace *trace, myr_trace_step step);

enum { MYR_BLOCK_WORDS = 4, MYR_BLOCK = MYR_BLOCK_WORDS * 64, MYR_CACHED_MASKS = 64 };

/* One bit for each member of a block. Bits past its count mean nothing. */
typedef struct myr_mask {
  uint64_t words[MYR_BLOCK_WORDS];
} myr_mask;

/* Up to MYR_BLOCK members whose conditions are evaluated together. */
typedef struct myr_block_of_minds {
  const myr_program *program;
  const myr_minds *minds;
  myr_rows rows;
  myr_time now;
  uint64_t cache_filled;
  uint32_t cached_code[MYR_CACHED_MASKS];
  myr_mask cached[MYR_CACHED_MASKS];
  float temporaries[MYR_MAX_TEMPORARIES][MYR_BLOCK];
} myr_block_of_minds;

myr_mask myr_evaluate_block(myr_block_of_minds *block, uint32_t code);

#endif
