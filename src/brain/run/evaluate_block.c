#include "brain/run/block.h"

#include <string.h>

#define SIMD_KERNEL_FILE "brain/run/evaluate_kernel.h"
#include "base/simd_each.h"

/* What is asked of an expression. A plain column costs no more for everybody than for some, so more
 * than the wanted may come to be known. */
typedef struct request {
  const myr_block_of_minds *block;
  const myr_mask *wanted;
  myr_mask *known; /* starts as everybody */
} request;

static const myr_mask whole_mask = {{UINT64_MAX, UINT64_MAX, UINT64_MAX, UINT64_MAX}};

static myr_values shared_value(float value, float *out) {
  for (uint32_t i = 0; i < 64; i++)
    out[i] = value;
  return (myr_values){out, 63};
}

/* A column for the caller to fill in for those who are wanted. */
static myr_values open_column(request *r, float *out) {
  memset(out, 0, myr_padded_count(r->block) * sizeof *out);
  *r->known = myr_mask_and(*r->known, *r->wanted);
  return (myr_values){out, UINT32_MAX};
}

static MYR_NEVER_INLINE void read_wanted(const request *r, const myr_fact_source *source,
                                         uint32_t fact, float *out) {
  uint32_t rows[MYR_BLOCK], count = 0;
  float values[MYR_BLOCK];
  MYR_EACH_IN_MASK (i, r->wanted)
    rows[count++] = myr_row_at(&r->block->rows, (uint32_t)i);
  bool is_all = count == r->block->rows.count;
  source->read(source->context, fact, rows, count, is_all ? out : values);
  if (is_all)
    return;
  count = 0;
  MYR_EACH_IN_MASK (i, r->wanted)
    out[i] = values[count++]; /* NOLINT(clang-analyzer-core.uninitialized.Assign): it was read */
}

static MYR_NEVER_INLINE myr_values fact_values(request *r, uint32_t fact, float *out) {
  const myr_minds *minds = r->block->minds;
  myr_rows rows = r->block->rows;
  myr_fact_source source = minds->facts ? minds->facts[fact] : (myr_fact_source){0};
  if (source.data && source.stride == sizeof(float) && !rows.rows && rows.count % 64 == 0)
    return (myr_values){(const float *)source.data + rows.first, UINT32_MAX};
  if (!source.data && !source.read)
    return shared_value(r->block->program->facts[fact].initial_number, out);
  myr_values column = open_column(r, out);
  if (!source.data)
    read_wanted(r, &source, fact, out);
  else
    MYR_EACH_IN_MASK (i, r->wanted)
      memcpy(&out[i], (const char *)source.data + myr_row_at(&rows, (uint32_t)i) * source.stride,
             sizeof *out);
  return column;
}

static MYR_NEVER_INLINE myr_values parameter_values(request *r, uint32_t code, float *out) {
  const myr_block_of_minds *b = r->block;
  uint32_t parameter = b->program->code[code].a;
  if (myr_is_shared(b->program, b->minds, code))
    return shared_value(
        myr_parameter_value(b->program, b->minds, myr_row_at(&b->rows, 0), parameter), out);
  myr_values column = open_column(r, out);
  MYR_EACH_IN_MASK (i, r->wanted)
    out[i] =
        myr_parameter_value(b->program, b->minds, myr_row_at(&b->rows, (uint32_t)i), parameter);
  return column;
}

static MYR_FORCE_INLINE void read_moments(const request *r, myr_opcode op, uint32_t offset,
                                          float *restrict out) {
  myr_block_of_minds block = *r->block;
  const char *first = (const char *)block.minds->states + offset;
  size_t stride = block.program->mind.state_size;
  MYR_EACH_IN_MASK (i, r->wanted) {
    const myr_moment *moment =
        (const void *)(first + myr_row_at(&block.rows, (uint32_t)i) * stride);
    out[i] = op == MYR_OP_AGE   ? (float)myr_seconds_since(block.now, moment)
             : op == MYR_OP_DUE ? (float)(int)myr_has_come(block.now, moment)
                                : (float)(int)(moment->top == MYR_TIMER_OFF);
  }
}

static MYR_NEVER_INLINE myr_values moment_values(request *r, const myr_instruction *in,
                                                 float *out) {
  myr_values column = open_column(r, out);
  if (in->op == MYR_OP_AGE)
    read_moments(r, MYR_OP_AGE, in->a, out);
  else if (in->op == MYR_OP_DUE)
    read_moments(r, MYR_OP_DUE, in->a, out);
  else
    read_moments(r, MYR_OP_READY, myr_timer_read_by(r->block->program, in), out);
  return column;
}

static MYR_NEVER_INLINE myr_values spread_mask(const myr_mask *mask, uint32_t count, float *out) {
#define FOUR_TRUTHS(c, d)                                                                          \
  {0, 0, c, d}, {1, 0, c, d}, {0, 1, c, d}, {                                                      \
    1, 1, c, d                                                                                     \
  }
  static const float of_nibble[16][4] = {FOUR_TRUTHS(0, 0), FOUR_TRUTHS(1, 0), FOUR_TRUTHS(0, 1),
                                         FOUR_TRUTHS(1, 1)};
#undef FOUR_TRUTHS
  for (size_t first = 0; first < count; first += 64) {
    uint64_t word = mask->words[first / 64];
    for (size_t i = 0; i < 64; i += 4)
      memcpy(out + first + i, of_nibble[word >> i & 15], sizeof *of_nibble);
  }
  return (myr_values){out, UINT32_MAX};
}

/* Up to 64 of these nest, so their frames are kept small. */
static void find_truths(const myr_block_of_minds *block, uint32_t code, const myr_mask *wanted,
                        myr_temporary *columns, myr_truths *out);

static MYR_FORCE_INLINE myr_values truth_values(request *r, uint32_t code, myr_temporary *columns) {
  myr_truths truths;
  find_truths(r->block, code, r->wanted, columns, &truths);
  *r->known = myr_mask_and(*r->known, truths.known);
  return spread_mask(&truths.holds, myr_padded_count(r->block), *columns);
}

static myr_values values_of(request *r, uint32_t code, myr_temporary *columns) {
  const myr_instruction *in = &r->block->program->code[code];
  switch (in->op) {
  case MYR_OP_CONSTANT: return shared_value(in->constant, *columns);
  case MYR_OP_FACT: return fact_values(r, in->a, *columns);
  case MYR_OP_PARAMETER: return parameter_values(r, code, *columns);
  case MYR_OP_AGE:
  case MYR_OP_READY:
  case MYR_OP_RESTED:
  case MYR_OP_DUE: return moment_values(r, in, *columns);
  default: break;
  }
  if (in->op >= MYR_OP_LESS)
    return truth_values(r, code, columns);
  myr_values a = values_of(r, in->a, columns), b = values_of(r, in->b, columns + 1);
  if (a.index_mask != UINT32_MAX) /* or writing the result would overwrite the shared value */
    a = shared_value(a.values[0], columns[2]);
  SIMD_CHOOSE(r->block->minds->simd, calculate)(in->op, a, b, myr_padded_count(r->block), *columns);
  return (myr_values){*columns, UINT32_MAX};
}

static MYR_FORCE_INLINE void compare_values(const myr_block_of_minds *block, uint32_t code,
                                            const myr_mask *wanted, myr_temporary *columns,
                                            myr_truths *out) {
  static const float zeros[64] = {0};
  const myr_instruction *in = &block->program->code[code];
  bool compares = in->op >= MYR_OP_LESS && in->op <= MYR_OP_EQUAL;
  request r = {block, wanted, &out->known};
  *out = (myr_truths){.known = whole_mask};
  myr_values a = values_of(&r, compares ? in->a : code, columns);
  myr_values b = compares ? values_of(&r, in->b, columns + 1) : (myr_values){zeros, 63};
  SIMD_CHOOSE(block->minds->simd, compare)(in->op, a, b, myr_padded_count(block), &out->holds);
}

/* `out` has the left operand. The right one is asked only of those whom that leaves open. */
static MYR_NEVER_INLINE void join_right(const myr_block_of_minds *block, const myr_instruction *in,
                                        const myr_mask *wanted, myr_temporary *columns,
                                        myr_truths *out) {
  myr_mask open = in->op == MYR_OP_AND ? myr_mask_and(out->known, out->holds)
                                       : myr_mask_but_not(out->known, out->holds);
  myr_mask asked = myr_mask_and(open, *wanted);
  myr_truths right = {{{0}}, {{0}}};
  if (!myr_mask_is_empty(asked))
    find_truths(block, in->b, &asked, columns, &right);
  out->known = myr_mask_but_not(out->known, myr_mask_but_not(open, right.known));
  out->holds = myr_mask_or(myr_mask_but_not(out->holds, open), myr_mask_and(open, right.holds));
}

static MYR_FORCE_INLINE void work_out_truths(const myr_block_of_minds *block, uint32_t code,
                                             const myr_mask *wanted, myr_temporary *columns,
                                             myr_truths *out) {
  const myr_instruction *in = &block->program->code[code];
  if (in->op < MYR_OP_AND || in->op > MYR_OP_NOT) {
    compare_values(block, code, wanted, columns, out);
    return;
  }
  find_truths(block, in->a, wanted, columns, out);
  if (in->op == MYR_OP_NOT)
    out->holds = myr_mask_but_not(out->known, out->holds);
  else
    join_right(block, in, wanted, columns, out);
}

static myr_truths *cached_truths(myr_mask_cache *cache, uint32_t code) {
  uint32_t entry = code % MYR_CACHED_MASKS;
  return cache && cache->filled >> entry & 1 && cache->code[entry] == code ? &cache->truths[entry]
                                                                           : NULL;
}

static void find_truths(const myr_block_of_minds *block, uint32_t code, const myr_mask *wanted,
                        myr_temporary *columns, myr_truths *out) {
  myr_mask_cache *cache = block->cache;
  const myr_truths *cached = cached_truths(cache, code);
  if (cached && myr_mask_is_empty(myr_mask_but_not(*wanted, cached->known))) {
    *out = *cached;
    return;
  }
  work_out_truths(block, code, wanted, columns, out);
  if (!cache)
    return;
  cached = cached_truths(cache, code); /* an operand may have taken its place */
  if (cached) {
    out->holds = myr_mask_or(myr_mask_and(out->holds, out->known),
                             myr_mask_and(cached->holds, cached->known));
    out->known = myr_mask_or(out->known, cached->known);
  }
  cache->truths[code % MYR_CACHED_MASKS] = *out;
  cache->code[code % MYR_CACHED_MASKS] = code;
  cache->filled |= 1ULL << code % MYR_CACHED_MASKS;
}

myr_mask myr_block_test_in(const myr_block_of_minds *block, uint32_t code, const myr_mask *wanted,
                           myr_temporary *columns) {
  myr_truths truths;
  if (code == MYR_CODE_TRUE)
    return *wanted;
  find_truths(block, code, wanted, columns, &truths);
  return myr_mask_and(truths.holds, *wanted);
}

MYR_NEVER_INLINE myr_mask myr_block_test(const myr_block_of_minds *block, uint32_t code,
                                         const myr_mask *wanted) {
  myr_temporary columns[MYR_MAX_TEMPORARIES];
  return myr_block_test_in(block, code, wanted, columns);
}

myr_values myr_block_values(const myr_block_of_minds *block, uint32_t code, const myr_mask *wanted,
                            myr_temporary *columns) {
  myr_mask known = whole_mask;
  return values_of(&(request){block, wanted, &known}, code, columns);
}
