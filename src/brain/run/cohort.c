#include "brain/run/cohort.h"

#include <string.h>

enum { SMALLEST_COHORT = 3 }; /* fewer decide sooner alone */

void myr_split_off(myr_cohort *cohort, myr_mask some, bool do_agree) {
  if (myr_mask_is_empty(some))
    return;
  cohort->members = myr_mask_but_not(cohort->members, some);
  if (cohort->waiting_count == MYR_WAITING_COHORTS || myr_mask_count(some) < SMALLEST_COHORT)
    cohort->alone = myr_mask_or(cohort->alone, some);
  else
    cohort->waiting[cohort->waiting_count++] =
        (myr_waiting_cohort){some, cohort->asked - !do_agree, cohort->best};
}

myr_result myr_cohort_break_up(myr_cohort *cohort) {
  cohort->alone = myr_mask_or(cohort->alone, cohort->members);
  cohort->members = (myr_mask){{0}};
  cohort->settled = UINT32_MAX;
  return MYR_RUNNING;
}

bool myr_cohort_is_broken(const myr_cohort *cohort) {
  return cohort->settled == UINT32_MAX;
}

/* Those for whom a condition `holds` stay if it does for the probe. */
static void split_by_truth(myr_cohort *cohort, myr_mask holds) {
  myr_split_off(
      cohort,
      myr_mask_has(&holds, cohort->probe) ? myr_mask_but_not(cohort->members, holds) : holds, true);
}

static uint32_t offset_in_probe(const myr_cohort *cohort, const void *bytes) {
  return (uint32_t)((const char *)bytes - (const char *)cohort->mind);
}

static uint32_t four_bytes_at(const void *bytes, size_t offset) {
  uint32_t word;
  memcpy(&word, (const char *)bytes + offset, sizeof word);
  return word;
}

typedef enum mind_test { DIFFERS, HAS_ANY, HAS_COME } mind_test;

/* The same bytes of each mind in a block, and what is asked of them. */
typedef struct mind_column {
  mind_test test;
  const char *first;
  size_t stride;
  uint32_t probe, bits;
  myr_instant now;
} mind_column;

static MYR_FORCE_INLINE bool passes_test(mind_column c, size_t row) {
  const void *own = c.first + row * c.stride;
  return c.test == HAS_COME  ? myr_has_come(c.now, own)
         : c.test == HAS_ANY ? ((const myr_moment *)own)->top != MYR_TIMER_OFF
                             : ((four_bytes_at(own, 0) ^ c.probe) & c.bits) != 0;
}

/* The members whose bytes at `offset` pass a test. */
static MYR_FORCE_INLINE myr_mask test_minds(const myr_cohort *cohort, mind_test test, size_t offset,
                                            uint32_t bits) {
  const myr_block_of_minds *block = cohort->block;
  mind_column column = {test,
                        (const char *)block->minds->states + offset,
                        block->program->mind.state_size,
                        test == DIFFERS ? four_bytes_at(cohort->mind, offset) : 0,
                        bits,
                        block->now};
  myr_mask passing;
  for (size_t word = 0; word < MYR_BLOCK_WORDS; word++) {
    const uint32_t *rows = cohort->rows + word * 64;
    uint64_t passed = 0, left = cohort->members.words[word];
    if (left == UINT64_MAX)
      for (size_t i = 64; i--;)
        passed = passed * 2 + passes_test(column, rows[i]);
    else
      for (; left; left &= left - 1)
        passed |=
            left & (0 - left) & (0 - (uint64_t)passes_test(column, rows[myr_lowest_bit(left)]));
    passing.words[word] = passed;
  }
  return passing;
}

/* Of the word of a mind that starts at `start`, the bits that lie from `first` to `end`. */
static uint32_t bits_between(size_t start, size_t first, size_t end) {
  static const uint8_t window[] = {0, 0, 0, 0xff, 0xff, 0xff, 0xff, 0, 0, 0};
  return four_bytes_at(window, first > start ? 3 - (first - start) : 3) &
         four_bytes_at(window, end < start + 4 ? 7 - (end - start) : 3);
}

void myr_cohort_recall(myr_cohort *cohort, const void *four_bytes, uint32_t bits) {
  uint32_t offset = offset_in_probe(cohort, four_bytes),
           agreed = four_bytes_at(cohort->agreed, offset);
  uint32_t open = bits & ~agreed;
  if (!open)
    return;
  agreed |= bits;
  memcpy((char *)cohort->agreed + offset, &agreed, sizeof agreed);
  if (myr_must_ask(cohort))
    myr_split_off(cohort, test_minds(cohort, DIFFERS, offset, open), !(open & (open - 1)));
}

/* By whole words, so that none reaches past the end of a mind. */
void myr_cohort_recall_bytes(myr_cohort *cohort, const void *bytes, size_t size) {
  size_t first = offset_in_probe(cohort, bytes), end = first + size;
  for (size_t word = first / 4; word * 4 < end; word++)
    myr_cohort_recall(cohort, &cohort->mind[word], bits_between(word * 4, first, end));
}

void myr_cohort_wrote(myr_cohort *cohort, const void *bytes, size_t size) {
  size_t first = offset_in_probe(cohort, bytes), end = first + size;
  for (size_t word = first / 4; word * 4 < end; word++) {
    cohort->written[word] |= bits_between(word * 4, first, end);
    cohort->agreed[word] |= cohort->written[word];
  }
}

void myr_cohort_wrote_tag(myr_cohort *cohort, const myr_moment *moment) {
  uint32_t offset = offset_in_probe(cohort, &moment->top);
  uint16_t halves[2] = {0};
  halves[offset / 2 % 2] = MYR_TAG_MASK;
  cohort->written[offset / 4] |= four_bytes_at(halves, 0);
  cohort->agreed[offset / 4] |= four_bytes_at(halves, 0);
}

static bool reads_written(const myr_cohort *cohort, uint32_t code) {
  const myr_program *program = cohort->block->program;
  for (uint32_t cheaper; program->code[code].reads;) {
    const myr_instruction *in = &program->code[code];
    if (in->op == MYR_OP_FACT) {
      code = program->calls[in->a].number;
    } else if (in->op < MYR_OP_ADD) {
      return myr_has_written_moment(cohort, in->a);
    } else {
      myr_order_operands(program->code, code, &cheaper, &code);
      if (reads_written(cohort, cheaper))
        return true;
    }
  }
  return false;
}

bool myr_can_ask_block(const myr_cohort *cohort, uint32_t code) {
  enum { TALLEST = 24 }; /* the run's frames are on the stack too */
  const myr_instruction *in = &cohort->block->program->code[code];
  return in->height <= TALLEST && myr_suits_a_block(in) && !reads_written(cohort, code);
}

bool myr_cohort_holds(const myr_decision *d, uint32_t code) {
  myr_cohort *cohort = d->cohort;
  if (code == MYR_CODE_TRUE || !myr_must_ask(cohort))
    return myr_is_true(myr_operand(&d->thinker, code));
  if (!myr_can_ask_block(cohort, code)) {
    myr_cohort_break_up(cohort);
    return false;
  }
  myr_mask holds = myr_block_test(cohort->block, code, &cohort->members);
  split_by_truth(cohort, holds);
  return myr_mask_has(&holds, cohort->probe);
}

void myr_cohort_need_shared(const myr_decision *d, uint32_t code) {
  if (!myr_is_shared(d->thinker.program, d->thinker.minds, code))
    myr_cohort_break_up(d->cohort);
}

void myr_cohort_ask_value(const myr_decision *d, uint32_t code) {
  myr_cohort *cohort = d->cohort;
  myr_thinker other = d->thinker;
  if (myr_is_shared(other.program, other.minds, code) || !myr_must_ask(cohort))
    return;
  if (reads_written(cohort, code)) {
    myr_cohort_break_up(cohort);
    return;
  }
  myr_mask unlike = {{0}};
  float own = myr_operand(&d->thinker, code);
  MYR_EACH_IN_MASK (i, &cohort->members) {
    other.row = cohort->rows[i];
    other.mind = myr_mind_at(other.program, other.minds, other.row);
    float value = myr_operand(&other, code);
    if (i != cohort->probe && four_bytes_at(&value, 0) != four_bytes_at(&own, 0))
      myr_mask_add(&unlike, i);
  }
  myr_split_off(cohort, unlike, false);
}

void myr_cohort_ask_due(myr_cohort *cohort, const myr_moment *moment) {
  uint32_t offset = offset_in_probe(cohort, moment);
  if (!myr_has_written_moment(cohort, offset) && myr_must_ask(cohort))
    split_by_truth(cohort, test_minds(cohort, HAS_COME, offset, 0));
}

void myr_cohort_ask_timer(myr_cohort *cohort, const myr_moment *timer) {
  uint32_t offset = offset_in_probe(cohort, timer);
  if (!myr_has_written_moment(cohort, offset) && myr_must_ask(cohort))
    split_by_truth(cohort, test_minds(cohort, HAS_ANY, offset, 0));
}

void myr_cohort_ask_each(const myr_decision *d, myr_member_test *test, const void *context) {
  myr_cohort *cohort = d->cohort;
  myr_mask passing = {{0}};
  if (!myr_must_ask(cohort))
    return;
  MYR_EACH_IN_MASK (i, &cohort->members)
    if (test(d, cohort->rows[i], context))
      myr_mask_add(&passing, i);
  split_by_truth(cohort, passing);
}

/* Gives the members what the run wrote to the probe, eight bytes of their minds at a time. */
static void write_back(const myr_cohort *cohort, char *const *minds, size_t count) {
  size_t words = cohort->block->program->mind.state_size / 4;
  for (size_t word = 0; word < words; word++) {
    if (!cohort->written[word])
      continue;
    size_t first = word + 1 < words ? word++ : word - 1;
    uint64_t written, bits, own;
    memcpy(&written, &cohort->written[first], sizeof written);
    memcpy(&bits, &cohort->mind[first], sizeof bits);
    for (size_t i = 0; i < count; i++) {
      memcpy(&own, minds[i] + first * 4, sizeof own);
      own = (own & ~written) | (bits & written);
      memcpy(minds[i] + first * 4, &own, sizeof own);
    }
  }
}

/* Each is charged for a search that they shared, as if it had made its own. */
static void charge_each(myr_plan_budget *budget, const myr_plan_budget *spent, uint32_t count) {
  uint64_t used = budget->used + (uint64_t)spent->used * count;
  budget->used = used < UINT32_MAX ? (uint32_t)used : UINT32_MAX;
  budget->waits += spent->waits * count;
  budget->misses += spent->misses * count;
}

static MYR_NEVER_INLINE uint32_t share_decision(const myr_decision *d, myr_block_reports *reports) {
  const myr_cohort *cohort = d->cohort;
  const myr_program *program = d->thinker.program;
  myr_report made[MYR_MAX_TRACKS];
  myr_rows out = {.reports = reports->slots ? made : NULL};
  uint32_t record = myr_report_decision(d, &out), count = 0;
  char *minds[MYR_BLOCK], *states = d->thinker.minds->states;
  size_t stride = program->mind.state_size;
  MYR_EACH_IN_MASK (i, &cohort->members)
    minds[count++] = states + cohort->rows[i] * stride;
  if (record && program->mind.older_records) { /* each has its own history to move along */
    for (uint32_t i = 0; i < count; i++)
      myr_record_change(program, (myr_mind *)(void *)minds[i], d->now, record);
  } else if (record) {
    myr_record_change(program, d->thinker.mind, d->now, record);
    myr_wrote(d, d->thinker.mind, offsetof(myr_mind, first));
  }
  write_back(cohort, minds, count);
  if (reports->plan_budget)
    charge_each(reports->plan_budget, d->plan_budget, count);
  for (uint32_t k = 0; k < out.report_count; k++)
    MYR_EACH_IN_MASK (i, &cohort->members) {
      myr_report *report = &reports->slots[i * program->mind.track_count + k];
      *report = made[k];
      report->row = cohort->rows[i];
      reports->counts[i]++;
    }
  return count;
}

/* Gives the number of members for whom it has decided. */
static uint32_t run_probe(myr_cohort *cohort, myr_room *room, myr_block_reports *reports) {
  const myr_block_of_minds *block = cohort->block;
  size_t size = block->program->mind.state_size;
  cohort->probe = myr_mask_first(&cohort->members);
  cohort->asked = 0;
  myr_decision d;
  myr_decision_begin(&d, room, block->minds, cohort->rows[cohort->probe], block->now);
  d.thinker.mind = memcpy(cohort->mind, d.thinker.mind, size);
  d.cohort = cohort;
  myr_plan_budget spent = {.cap = reports->plan_budget ? reports->plan_budget->cap : MYR_UNLIMITED};
  d.plan_budget = &spent;
  memset(cohort->written, 0, size);
  memset(cohort->agreed, 0, size);
  myr_run_root(&d);
  return myr_cohort_is_broken(cohort) ? 0 : share_decision(&d, reports);
}

static void list_block_rows(myr_cohort *cohort) {
  myr_rows rows = cohort->block->rows;
  if (rows.rows)
    memcpy(cohort->rows, rows.rows, rows.count * sizeof *rows.rows);
  for (uint32_t i = 0; !rows.rows && i < MYR_BLOCK; i++)
    cohort->rows[i] = rows.first + i;
}

MYR_NEVER_INLINE myr_mask myr_decide_in_cohorts(const myr_block_of_minds *block, myr_room *room,
                                                myr_mask members, myr_block_reports *reports) {
  /* A run costs about two decisions. Once runs have lost too much, they are given up. */
  int32_t credit = (int32_t)myr_mask_count(members) / 4 - 2;
  if (credit <= 0 || block->program->mind.state_size > MYR_LARGEST_PROBE)
    return members;
  myr_cohort cohort; /* large, so only its head is set */
  cohort.block = block;
  cohort.members = cohort.alone = (myr_mask){{0}};
  cohort.best = (myr_known_best){0};
  cohort.asked = cohort.waiting_count = 0;
  myr_split_off(&cohort, members, true);
  list_block_rows(&cohort);
  while (cohort.waiting_count) {
    myr_waiting_cohort next = cohort.waiting[--cohort.waiting_count];
    cohort.members = next.members;
    cohort.settled = next.settled;
    cohort.best = next.best;
    if (credit > 0)
      credit += (int32_t)run_probe(&cohort, room, reports) - 2;
    else
      myr_cohort_break_up(&cohort);
  }
  return cohort.alone;
}
