/* Deciding: watches pick out the members for whom something may change, and the executor runs
 * each of those alone. Skipping the others changes no result. */
#include "base/jobs.h"
#include "base/simd.h"
#include "brain/executor.h"

#include <string.h>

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

void myr_node_enter(myr_decision *decision, uint32_t node) {
  const myr_thinker *thinker = &decision->thinker;
  const myr_bound_node *entered = &thinker->program->nodes[node];
  if (entered->kind == MYR_NODE_MACHINE) {
    myr_machine_enter_state(decision, entered->start);
    return;
  }
  myr_mind *mind = thinker->mind;
  mind->chosen = (uint16_t)(node + 1);
  mind->phase = entered->kind == MYR_NODE_TASK ? MYR_PHASE_CHOSEN : MYR_PHASE_RUNNING;
  mind->watch = entered->watch;
  if (entered->kind == MYR_NODE_WAIT) {
    float seconds = myr_evaluate(thinker, entered->arguments[0].code[0]);
    *(myr_time *)myr_mind_bytes(mind, entered->offset) =
        thinker->now + myr_time_from_seconds(myr_clamp(seconds, 0, MYR_OLDEST_SECONDS));
  }
}

myr_result myr_node_tick(myr_decision *decision, uint32_t node) {
  const myr_bound_node *ticked = &decision->thinker.program->nodes[node];
  myr_mind *mind = decision->thinker.mind;
  myr_time *since = myr_mind_bytes(mind, ticked->clock);
  if (ticked->clock && myr_age(decision->thinker.now, *since) >= MYR_OLDEST_SECONDS)
    *since = decision->thinker.now - myr_time_from_seconds(MYR_OLDEST_SECONDS);
  if (ticked->kind == MYR_NODE_MACHINE)
    return myr_machine_tick(decision, ticked);
  if (ticked->kind == MYR_NODE_WAIT && mind->phase == MYR_PHASE_RUNNING &&
      myr_time_reached(decision->thinker.now, *(myr_time *)myr_mind_bytes(mind, ticked->offset))) {
    myr_mind_finish(mind, MYR_SUCCEEDED);
    decision->report.finished = node;
    decision->report.result = MYR_SUCCEEDED;
  }
  return myr_phase_result(mind->phase);
}

static void remember(const myr_thinker *thinker, uint32_t transition) {
  myr_mind *mind = thinker->mind;
  uint32_t older_count = thinker->program->mind.older_records;
  if (older_count) {
    myr_record *older = myr_mind_bytes(mind, thinker->program->mind.history_offset);
    memmove(older + 1, older, (older_count - 1) * sizeof *older);
    older[0] = (myr_record){mind->record_time, mind->record};
  }
  mind->record = (uint16_t)(transition + 1);
  mind->record_time = thinker->now;
}

static myr_decision begin_decision(const myr_program *program, const myr_minds *minds, uint32_t row,
                                   myr_time now) {
  return (myr_decision){{program, minds, myr_mind_at(program, minds, row), row, now, NULL},
                        {row, MYR_NONE, MYR_NONE, MYR_RUNNING}};
}

static void decide_one(const myr_program *program, const myr_minds *minds, uint32_t row,
                       myr_time now, myr_rows *out) {
  myr_decision decision = begin_decision(program, minds, row, now);
  myr_mind *mind = decision.thinker.mind;
  myr_trace *trace = minds->trace && minds->trace->row == row ? minds->trace : NULL;
  if (trace) {
    trace->count = trace->dropped = 0;
    decision.thinker.trace = trace;
  }
  bool is_bare_task = program->nodes[MYR_ROOT_NODE].kind != MYR_NODE_MACHINE;
  if (!mind->chosen || (is_bare_task && mind->phase > MYR_PHASE_RUNNING)) {
    *(myr_time *)myr_mind_bytes(mind, sizeof *mind) = now;
    myr_node_enter(&decision, MYR_ROOT_NODE);
  }
  myr_node_tick(&decision, MYR_ROOT_NODE);

  const myr_report *report = &decision.report;
  if (report->transition != MYR_NONE)
    remember(&decision.thinker, report->transition);
  if (trace) {
    trace->decisions++;
    trace->time = now;
    trace->fired = report->transition;
  }
  if (out->reports && (report->transition != MYR_NONE || report->finished != MYR_NONE))
    out->reports[out->report_count++] = *report;
}

/* Sorts a block's members by watch, and evaluates only the watches that somebody has. */
static myr_mask find_awake(myr_block_of_minds *block) {
  const myr_program *program = block->program;
  const myr_rows *rows = &block->rows;
  const uint8_t *first_watch = &myr_mind_at(program, block->minds, 0)->watch;
  uint8_t watch_of[MYR_BLOCK];
  uint64_t present = 0;
  for (uint32_t i = 0; i < rows->count; i++) {
    watch_of[i] =
        first_watch[(size_t)myr_row_at(rows, i) * program->mind.state_size] % MYR_MAX_WATCHES;
    present |= 1ULL << watch_of[i];
  }
  myr_mask watched[MYR_MAX_WATCHES], awake = {{0}};
  for (; present; present &= present - 1) {
    uint32_t watch = myr_lowest_bit(present);
    watched[watch] = myr_evaluate_block(block, program->watches[watch]);
  }
  for (uint32_t first = 0; first < rows->count; first += 64) {
    uint64_t bit = 1, word = 0;
    for (uint32_t i = first; i < myr_min_u32(first + 64, rows->count); i++, bit <<= 1)
      word |= watched[watch_of[i]].words[first / 64] & bit;
    awake.words[first / 64] = word;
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

static void decide_block(myr_block_of_minds *block, myr_rows *out) {
  enum { WORTH_BATCHING = 8 };
  const myr_rows *rows = &block->rows;
  myr_mask awake = {{(1ULL << myr_min_u32(rows->count, WORTH_BATCHING)) - 1}};
  if (rows->count > WORTH_BATCHING)
    awake = find_awake(block);
  if (block->minds->trace)
    wake_traced(rows, block->minds->trace->row, &awake);
  for (uint32_t word = 0; word < MYR_BLOCK_WORDS; word++)
    for (uint64_t bits = awake.words[word]; bits; bits &= bits - 1)
      decide_one(block->program, block->minds, myr_row_at(rows, word * 64 + myr_lowest_bit(bits)),
                 block->now, out);
}

myr_status myr_program_decide(const myr_program *program, const myr_minds *minds, myr_rows *rows,
                              myr_time now, myr_error *error) {
  myr_minds full;
  MYR_TRY(myr_minds_read(&full, minds, error));
  uint64_t mode = myr_float_mode_enter();
  myr_block_of_minds block; /* large, so only its head is set */
  block.program = program;
  block.minds = &full;
  block.now = now;
  rows->report_count = 0;
  for (uint32_t done = 0; done < rows->count; done += block.rows.count) {
    block.rows = (myr_rows){rows->rows ? rows->rows + done : NULL, rows->first + done,
                            myr_min_u32(rows->count - done, MYR_BLOCK), NULL, 0};
    block.cache_filled = 0;
    decide_block(&block, rows);
  }
  myr_float_mode_leave(mode);
  return MYR_OK;
}

/* Enters the machines round `state`, keeping those that are already in the right state. Returns
 * whether the machine that holds `state` was already running. */
static bool enter_ancestors(myr_decision *decision, uint32_t state) {
  const myr_program *program = decision->thinker.program;
  uint32_t parent = program->states[state].info.parent;
  if (parent == MYR_NONE)
    return decision->thinker.mind->chosen != 0;
  myr_machine_state *outer = myr_mind_bytes(decision->thinker.mind,
                                            program->nodes[program->states[parent].machine].offset);
  if (enter_ancestors(decision, parent) && outer->current == parent)
    return true;
  *outer = (myr_machine_state){decision->thinker.now, parent};
  return false;
}

myr_status myr_program_force(const myr_program *program, const myr_minds *minds, uint32_t row,
                             uint32_t state, myr_time now, myr_error *error) {
  myr_minds full;
  MYR_TRY(myr_minds_read(&full, minds, error));
  if (state >= program->state_count)
    return myr_fail(error, MYR_INVALID, "there is no state %u: the brain has %u", state,
                    program->state_count);
  uint64_t mode = myr_float_mode_enter();
  myr_decision decision = begin_decision(program, &full, row, now);
  enter_ancestors(&decision, state);
  myr_machine_enter_state(&decision, state);
  remember(&decision.thinker, program->states[state].forced);
  myr_float_mode_leave(mode);
  return MYR_OK;
}
