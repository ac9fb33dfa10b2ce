/* One member's decision: running the root, and writing down what came of it. */
#include "base/hash.h"
#include "brain/run/executor.h"

#include <string.h>

bool myr_test(myr_decision *d, uint32_t node) {
  const myr_bound_node *tested = myr_node_of(d, node);
  if (!tested->info.when)
    return true;
  if (!d->trace)
    return myr_is_so(d, tested->when);
  d->thinker.trace = d->trace;
  bool holds = myr_is_true(myr_evaluate(&d->thinker, tested->when));
  d->thinker.trace = NULL;
  myr_trace_add(d->trace, (myr_trace_step){
                              .kind = MYR_TRACE_TESTED, .node = node, .value = myr_truth(holds)});
  return holds;
}

myr_instant myr_time_after(const myr_decision *d, uint32_t seconds) {
  float span = myr_value(d, seconds);
  if (span > MYR_LONGEST_TIMER)
    return myr_instant_in(MYR_LAP_OF_NEVER, 0);
  return span > 0 ? d->now + (myr_instant)(int64_t)((double)span * MYR_TIME_UNITS_PER_SECOND + 0.5)
                  : d->now;
}

static myr_moment started_timer(const myr_decision *d, const myr_bound_node *node) {
  myr_instant end = myr_time_after(d, node->timer_seconds);
  myr_moment timer;
  myr_set_moment(&timer, end == d->now ? MYR_TIMER_OFF : end, 0);
  return timer;
}

void myr_start_timer(const myr_decision *d, const myr_bound_node *node) {
  MYR_WRITE(d, *myr_timer_of(d, node), started_timer(d, node));
}

void myr_set_target(myr_decision *d, uint64_t target) {
  uint32_t offset = d->thinker.program->mind.target_offset;
  d->target = target;
  if (offset)
    memcpy(myr_mind_bytes(d->thinker.mind, offset), &target, sizeof target);
}

float myr_draw_for(myr_decision *d, const myr_bound_node *node) {
  const myr_thinker *t = &d->thinker;
  myr_must_be_alone(d);
  return myr_unit(myr_random(t->minds->seed, t->minds->ids ? t->minds->ids[t->row] : t->row, t->now,
                             node->purpose + d->draws++));
}

MYR_NEVER_INLINE myr_result myr_trace_ran(const myr_decision *d, uint32_t node, myr_result result) {
  myr_trace_add(d->trace, (myr_trace_step){.kind = MYR_TRACE_RAN, .node = node, .index = result});
  return result;
}

MYR_NEVER_INLINE void myr_trace_note(const myr_decision *d, uint32_t node, const char *text) {
  myr_trace_add(d->trace, (myr_trace_step){.kind = MYR_TRACE_NOTE, .node = node, .text = text});
}

void myr_decision_begin(myr_decision *d, myr_room *room, const myr_minds *minds, uint32_t row,
                        myr_instant now) {
  const myr_program *program = room->program;
  d->thinker =
      (myr_thinker){program, minds, myr_mind_at(program, minds, row), row, (myr_time)now, NULL};
  d->now = now;
  d->room = room;
  d->trace = NULL;
  d->cohort = NULL;
  d->plan_budget = NULL;
  d->rounds = d->draws = 0;
  memset(d->waited, 0, sizeof d->waited);
  d->assignments[0] = (myr_assignment){0}; /* nearly always the only one */
  for (uint32_t i = 1; i < program->mind.track_count; i++)
    d->assignments[i] = (myr_assignment){0};
  myr_set_target(d, 0);
}

void myr_decision_commit(myr_decision *d, bool root_runs) {
  const myr_program *program = d->thinker.program;
  myr_track *first = &d->thinker.mind->first;
  uint64_t target = 0;
  for (uint32_t i = 0; i < program->mind.track_count; i++) {
    myr_track *track = myr_track_at(program, d->thinker.mind, i);
    const myr_assignment *assigned = &d->assignments[i];
    MYR_WRITE(d, track->chosen, assigned->task);
    if (assigned->is_new || !assigned->task)
      MYR_WRITE(d, track->phase, MYR_PHASE_CHOSEN);
    target = target ? target : assigned->target;
  }
  myr_set_target(d, target);
  bool may_sleep = first->chosen && MYR_RECALL(d, first->phase) <= MYR_PHASE_RUNNING;
  first->watch = (uint8_t)(MYR_HAS_DECIDED | (root_runs ? MYR_ROOT_RUNS : 0) |
                           (may_sleep ? program->nodes[first->chosen - 1].watch : 0));
  myr_wrote(d, &first->watch, sizeof first->watch);
  for (uint32_t i = 0; i < program->timed_count; i++) { /* those that ran, and were then given up */
    const myr_bound_node *node = &program->nodes[program->timed[i]];
    if (myr_timer_of(d, node)->top == MYR_TIMER_HELD &&
        !myr_mind_is_in(program, d->thinker.mind, program->timed[i]))
      myr_start_timer(d, node);
  }
}

static void update_timers(myr_decision *d, const myr_bound_node *node, const uint32_t *rows,
                          uint32_t count) {
  const myr_program *program = d->thinker.program;
  bool is_shared = myr_is_shared(program, d->thinker.minds, node->timer_seconds);
  myr_moment outcomes[3] = {{.top = MYR_TIMER_OFF}}; /* if it has ended, is held, or is neither */
  for (uint32_t i = 0; i < count; i++) {
    d->thinker.row = rows[i];
    d->thinker.mind = myr_mind_at(program, d->thinker.minds, rows[i]);
    myr_moment *timer = myr_timer_of(d, node);
    bool is_held = timer->top == MYR_TIMER_HELD;
    if (is_shared ? !i : is_held)
      outcomes[1] = started_timer(d, node);
    outcomes[2] = *timer;
    *timer = outcomes[2 - is_held - 2 * myr_timer_has_ended(d->now, timer)]; /* without a branch */
  }
}

/* A timer that has ended is turned off. One that is held starts now, and is held again if its node
 * turns out to go on running. */
void myr_prepare_minds(const myr_program *program, const myr_minds *minds, const uint32_t *rows,
                       uint32_t count, myr_instant now) {
  myr_decision d; /* large, and a timer needs only this much of it */
  d.thinker = (myr_thinker){.program = program, .minds = minds, .now = (myr_time)now};
  d.now = now;
  d.cohort = NULL;
  for (uint32_t i = 0; program->mind.target_offset && i < count; i++) {
    d.thinker.mind = myr_mind_at(program, minds, rows[i]);
    myr_set_target(&d, 0);
  }
  for (uint32_t i = 0; i < program->timed_count; i++)
    update_timers(&d, &program->nodes[program->timed[i]], rows, count);
}

static myr_mode root_mode(const myr_decision *d) {
  const myr_track *first = &d->thinker.mind->first;
  if (d->cohort) { /* the phase is nearly always asked for later, and costs nothing here */
    static const myr_track flag = {.phase = UINT8_MAX, .watch = MYR_ROOT_RUNS};
    uint32_t bits;
    memcpy(&bits, &flag.started, sizeof bits);
    myr_cohort_recall(d->cohort, &first->started, bits);
  }
  bool has_finished =
      myr_is_task(myr_node_of(d, MYR_ROOT_NODE)) && MYR_RECALL(d, first->phase) > MYR_PHASE_RUNNING;
  return first->watch & MYR_ROOT_RUNS && !has_finished ? MYR_RESUME : MYR_ENTER;
}

myr_mode myr_run_root(myr_decision *d) {
  myr_mode mode = root_mode(d);
  uint32_t clock = d->thinker.program->mind.clock_offset;
  if (mode != MYR_RESUME && clock)
    myr_write_moment(d, myr_mind_bytes(d->thinker.mind, clock), d->now, 0);
  myr_decision_commit(d, myr_run(d, MYR_ROOT_NODE, mode) == MYR_RUNNING);
  return mode;
}

uint32_t myr_report_decision(const myr_decision *d, myr_rows *out) {
  const myr_program *program = d->thinker.program;
  uint32_t fired = 0, started = 0;
  for (uint32_t i = 0; i < program->mind.track_count; i++) {
    const myr_assignment *assigned = &d->assignments[i];
    if (out->reports && (assigned->fired || d->waited[i]))
      out->reports[out->report_count++] =
          (myr_report){d->thinker.row, assigned->fired - 1U, d->waited[i] - 1U,
                       d->waited[i] ? MYR_SUCCEEDED : MYR_RUNNING};
    fired = fired ? fired : assigned->fired;
    if (!started && assigned->is_new && program->nodes[assigned->task - 1].is_recorded)
      started = program->transition_count + assigned->task;
  }
  return fired ? fired : started;
}

void myr_decide_one(myr_room *room, const myr_minds *minds, uint32_t row, myr_instant now,
                    myr_rows *out) {
  const myr_program *program = room->program;
  myr_decision d;
  myr_decision_begin(&d, room, minds, row, now);
  d.plan_budget = out->plan_budget;
  if (minds->trace && minds->trace->row == row) {
    d.trace = minds->trace;
    d.trace->count = d.trace->dropped = 0;
  }
  myr_mode mode = myr_run_root(&d);
  uint32_t record = myr_report_decision(&d, out);
  if (record)
    myr_record_change(program, d.thinker.mind, now, record);
  if (d.trace) {
    myr_record change = myr_read_record(program, (myr_stored_record){.record = (uint16_t)record});
    d.trace->decisions++;
    d.trace->time = d.thinker.now;
    d.trace->began = mode != MYR_RESUME;
    d.trace->fired = change.transition;
    d.trace->started = change.node;
  }
}
