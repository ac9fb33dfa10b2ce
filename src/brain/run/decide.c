/* Deciding: watches pick out the members for whom something may change, and the executor runs
 * once for each cohort of those. Neither changes a result. */
#include "base/jobs.h"
#include "base/simd.h"
#include "brain/run/cohort.h"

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

static void follow_clock(const myr_program *program, const myr_minds *minds, uint32_t row,
                         myr_time now) {
  myr_mind *mind = myr_mind_at(program, minds, row);
  if (myr_tag_of(&mind->record_time) != myr_phase_of_clock(now))
    myr_follow_clock(program, mind, now);
}

/* Writes each member's watch, and gives a bit for each watch that somebody has. */
static uint64_t read_watches(const myr_block_of_minds *block, uint8_t *restrict watch_of) {
  myr_time now = (myr_time)block->now;
  uint32_t phase = myr_phase_of_clock(now), differences = 0;
  uint64_t present = 0;
  for (uint32_t i = 0; i < block->rows.count; i++) {
    const myr_mind *mind = myr_mind_in_block(block, i);
    watch_of[i] = mind->first.watch % MYR_MAX_WATCHES;
    present |= 1ULL << watch_of[i];
    differences |= mind->record_time.top ^ phase;
  }
  for (uint32_t i = 0; differences & MYR_TAG_MASK && i < block->rows.count; i++)
    follow_clock(block->program, block->minds, myr_row_at(&block->rows, i), now);
  return present;
}

/* A bit for each of 64 bytes that is `value`. The loop is vectorised. */
static uint64_t bits_equal_to(const uint8_t *bytes, uint8_t value) {
  uint8_t is_equal[64];
  for (size_t i = 0; i < 64; i++)
    is_equal[i] = bytes[i] == value;
  return myr_gather_flags(is_equal);
}

/* A decision turns off the timers that have ended, so each wakes its member. */
static void wake_by_timers(const myr_block_of_minds *block, myr_mask *awake) {
  const myr_program *program = block->program;
  myr_mask asleep = myr_mask_but_not(myr_mask_of_first(block->rows.count), *awake);
  for (uint32_t k = 0; k < program->timed_count; k++) {
    uint32_t offset = program->nodes[program->timed[k]].timer;
    MYR_EACH_IN_MASK (i, &asleep)
      if (myr_timer_has_ended(block->now, myr_mind_bytes(myr_mind_in_block(block, i), offset)))
        myr_mask_add(awake, i);
  }
}

/* Sorts the members by watch, and evaluates each for those who have it. */
static myr_mask find_awake(const myr_block_of_minds *block) {
  uint8_t watch_of[MYR_BLOCK];
  myr_mask awake = {{0}};
  memset(watch_of, MYR_MAX_WATCHES, sizeof watch_of);
  for (uint64_t present = read_watches(block, watch_of); present; present &= present - 1) {
    uint32_t watch = myr_lowest_bit(present);
    myr_mask watchers = {{0}};
    for (size_t word = 0; word * 64 < block->rows.count; word++)
      watchers.words[word] = bits_equal_to(watch_of + word * 64, (uint8_t)watch);
    awake = myr_mask_or(awake, myr_block_test(block, block->program->watches[watch], &watchers));
  }
  wake_by_timers(block, &awake);
  return awake;
}

static myr_mask find_traced(const myr_block_of_minds *block) {
  const myr_rows *rows = &block->rows;
  myr_mask traced = {{0}};
  if (!block->minds->trace)
    return traced;
  uint32_t index = block->minds->trace->row - rows->first;
  if (rows->rows)
    for (index = 0; index < rows->count && rows->rows[index] != block->minds->trace->row;)
      index++;
  if (index < rows->count)
    myr_mask_add(&traced, index);
  return traced;
}

static MYR_NEVER_INLINE void prepare_awake(const myr_block_of_minds *block, const myr_mask *awake) {
  uint32_t rows[MYR_BLOCK], count = 0;
  MYR_EACH_IN_MASK (i, awake)
    rows[count++] = myr_row_at(&block->rows, (uint32_t)i);
  if (count)
    myr_prepare_minds(block->program, block->minds, rows, count, block->now);
}

/* Gives those who are left to decide alone, when its large frames are gone. */
static MYR_NEVER_INLINE myr_mask decide_together(myr_block_of_minds block, myr_room *room,
                                                 myr_block_reports *reports) {
  myr_mask_cache cache;
  cache.filled = 0;
  block.cache = &cache;
  myr_mask traced = find_traced(&block), awake = myr_mask_or(find_awake(&block), traced);
  if (block.program->timed_count || block.program->mind.target_offset)
    prepare_awake(&block, &awake);
  return myr_mask_or(myr_decide_in_cohorts(&block, room, myr_mask_but_not(awake, traced), reports),
                     traced);
}

/* Reports, and draws on the planners' budget, come in the order of the rows. */
static void decide_block(const myr_block_of_minds *block, myr_room *room, myr_rows *out) {
  myr_block_reports reports = {
      out->reports ? out->reports + out->report_count : NULL, out->plan_budget, {0}};
  myr_mask alone = decide_together(*block, room, &reports), busy = alone;
  for (size_t word = 0; reports.slots && word * 64 < block->rows.count; word++)
    busy.words[word] |= ~bits_equal_to(reports.counts + word * 64, 0);
  MYR_EACH_IN_MASK (i, &busy) {
    if (myr_mask_has(&alone, i))
      myr_decide_one(room, block->minds, myr_row_at(&block->rows, (uint32_t)i), block->now, out);
    for (size_t k = 0; reports.slots && k < reports.counts[i]; k++)
      out->reports[out->report_count++] = reports.slots[i * block->program->mind.track_count + k];
  }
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
  myr_instant instant = myr_instant_in(MYR_THIS_LAP, now);
  uint32_t done = 0;
  while (rows->count - done > WORTH_BATCHING) {
    myr_rows block = {.rows = rows->rows ? rows->rows + done : NULL,
                      .first = rows->first + done,
                      .count = myr_min_u32(rows->count - done, MYR_BLOCK)};
    decide_block(&(myr_block_of_minds){program, &full, block, instant, NULL}, &room, rows);
    done += block.count;
  }
  for (; done < rows->count; done++) {
    uint32_t row = myr_row_at(rows, done);
    follow_clock(program, &full, row, now);
    myr_prepare_minds(program, &full, &row, 1, instant);
    myr_decide_one(&room, &full, row, instant, rows);
  }
  myr_close_room(&room);
  myr_float_mode_leave(mode);
  return MYR_OK;
}
