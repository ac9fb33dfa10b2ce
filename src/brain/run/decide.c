/* Deciding: watches pick out the members for whom something may change, and the executor runs
 * each of those alone. Skipping the others changes no result. */
#include "base/jobs.h"
#include "base/simd.h"
#include "brain/run/executor.h"

void myr_minds_init(myr_minds *minds, size_t size) {
  myr_sized_write(minds, size, &(myr_minds){0}, sizeof *minds);
}

myr_status myr_minds_read(myr_minds *minds, const myr_minds *given, myr_error *error) {
  *minds = (myr_minds){0};
  MYR_TRY(myr_sized_read(minds, sizeof *minds, given, "myr_minds", error));
  if (!minds->states || (uintptr_t)minds->states % sizeof(uint32_t))
    return myr_fail(error, MYR_INVALID, "myr_minds.states is NULL or not aligned");
  return myr_simd_resolve(&minds->simd, error);
}

/* The members of one block, and the present. */
typedef struct deciders {
  const myr_program *program;
  const myr_minds *minds;
  myr_rows rows;
  myr_time now;
} deciders;

static void follow_clock(const myr_program *program, const myr_minds *minds, uint32_t row,
                         myr_time now) {
  myr_mind *mind = myr_mind_at(program, minds, row);
  if (myr_tag_of(&mind->record_time) != myr_phase_of_clock(now))
    myr_follow_clock(program, mind, now);
}

/* Writes each member's watch, and gives a bit for each watch that somebody has. */
static uint64_t read_watches(const deciders *some, uint8_t *restrict watch_of) {
  uint32_t phase = myr_phase_of_clock(some->now), differences = 0;
  uint64_t present = 0;
  for (uint32_t i = 0; i < some->rows.count; i++) {
    const myr_mind *mind = myr_mind_at(some->program, some->minds, myr_row_at(&some->rows, i));
    watch_of[i] = mind->first.watch % MYR_MAX_WATCHES;
    present |= 1ULL << watch_of[i];
    differences |= mind->record_time.top ^ phase;
  }
  for (uint32_t i = 0; differences & MYR_TAG_MASK && i < some->rows.count; i++)
    follow_clock(some->program, some->minds, myr_row_at(&some->rows, i), some->now);
  return present;
}

/* A bit for each of 64 bytes that is `value`. The loop is vectorised. */
static uint64_t bits_equal_to(const uint8_t *bytes, uint8_t value) {
  uint8_t is_equal[64];
  for (size_t i = 0; i < 64; i++)
    is_equal[i] = bytes[i] == value;
  return myr_gather_flags(is_equal);
}

/* Sorts the members by watch, and evaluates only the watches that somebody has. Its large frame is
 * gone by the time that the executor runs. */
static MYR_NEVER_INLINE myr_mask find_awake(const deciders *some) {
  myr_block_of_minds block; /* large, so only its head is set */
  block.program = some->program;
  block.minds = some->minds;
  block.rows = some->rows;
  block.now = myr_instant_in(MYR_THIS_LAP, some->now);
  block.cache_filled = 0;
  uint8_t watch_of[MYR_BLOCK];
  myr_mask awake = {{0}};
  memset(watch_of, MYR_MAX_WATCHES, sizeof watch_of);
  for (uint64_t present = read_watches(some, watch_of); present; present &= present - 1) {
    uint32_t watch = myr_lowest_bit(present);
    myr_mask holds = myr_evaluate_block(&block, some->program->watches[watch]);
    for (size_t word = 0; word * 64 < some->rows.count; word++)
      if (holds.words[word])
        awake.words[word] |=
            holds.words[word] & bits_equal_to(watch_of + word * 64, (uint8_t)watch);
  }
  return awake;
}

static void wake_traced(const myr_rows *rows, uint32_t traced_row, myr_mask *awake) {
  uint32_t index = traced_row - rows->first;
  if (rows->rows)
    for (index = 0; index < rows->count && rows->rows[index] != traced_row;)
      index++;
  if (index < rows->count)
    awake->words[index / 64] |= 1ULL << index % 64;
}

static void decide_block(const deciders *some, myr_room *room, myr_rows *out) {
  const myr_rows *rows = &some->rows;
  myr_instant now = myr_instant_in(MYR_THIS_LAP, some->now);
  myr_mask awake = find_awake(some);
  if (some->minds->trace)
    wake_traced(rows, some->minds->trace->row, &awake);
  for (uint32_t word = 0; word * 64 < rows->count; word++)
    for (uint64_t bits = awake.words[word]; bits; bits &= bits - 1)
      myr_decide_one(room, some->minds, myr_row_at(rows, word * 64 + myr_lowest_bit(bits)), now,
                     out);
}

myr_status myr_program_decide(const myr_program *program, const myr_minds *minds, myr_rows *rows,
                              myr_time now, myr_error *error) {
  enum { WORTH_BATCHING = 8 };
  myr_minds full;
  MYR_TRY(myr_minds_read(&full, minds, error));
  uint64_t mode = myr_float_mode_enter();
  myr_room room;
  myr_open_room(&room, program);
  rows->report_count = 0;
  uint32_t done = 0;
  while (rows->count - done > WORTH_BATCHING) {
    myr_rows block = {.rows = rows->rows ? rows->rows + done : NULL,
                      .first = rows->first + done,
                      .count = myr_min_u32(rows->count - done, MYR_BLOCK)};
    decide_block(&(deciders){program, &full, block, now}, &room, rows);
    done += block.count;
  }
  for (; done < rows->count; done++) {
    follow_clock(program, &full, myr_row_at(rows, done), now);
    myr_decide_one(&room, &full, myr_row_at(rows, done), myr_instant_in(MYR_THIS_LAP, now), rows);
  }
  myr_close_room(&room);
  myr_float_mode_leave(mode);
  return MYR_OK;
}
