/* The protocol that every kind of node follows within a decision.
 *
 * A node is run, either afresh or from where the last decision left it, and gives a result. Tasks
 * that are still running put themselves on their tracks, and a node that gives a running child up
 * takes them off again. Cancelling needs no call: acting cancels whichever task was started and is
 * no longer wanted. That is why deciding calls no game code.
 *
 * A run that changes nothing must write no new bytes, since a watch may skip it.
 *
 * One run may decide for a whole cohort of members (cohort.h). A kind that `takes_cohorts` learns
 * of its member only through the functions here: it calls myr_recall before it reads any of a
 * mind's bytes, and myr_wrote after it writes some. Members who come to any other kind decide
 * alone.
 *
 * Runs nest 256 deep on a stack of 64 KiB. So a run's frame holds little more than registers:
 * larger locals go in its turn, or in a function that is never inlined and runs no child. */
#ifndef MYR_BRAIN_EXECUTOR_H
#define MYR_BRAIN_EXECUTOR_H

#include "brain/evaluate.h"
#include "brain/run/room.h"

/* What a track will hold if the decision ends now. */
typedef struct myr_assignment {
  uint16_t task;  /* plus one */
  uint16_t fired; /* plus one: the transition that led to it */
  bool is_new;
  uint64_t target;
} myr_assignment;

typedef struct myr_decision {
  myr_thinker thinker; /* has the trace only during myr_test */
  myr_instant now;
  myr_trace *trace;          /* NULL unless this member is traced */
  struct myr_cohort *cohort; /* NULL unless the mind is the probe of one */
  myr_plan_budget *plan_budget;
  myr_room *room;
  uint64_t target;
  uint32_t rounds; /* of loops, so far */
  uint32_t draws;
  uint16_t waited[MYR_MAX_TRACKS]; /* plus one: a `wait` that has ended */
  myr_assignment assignments[MYR_MAX_TRACKS];
} myr_decision;

/* decision.c */
void myr_decision_begin(myr_decision *d, myr_room *room, const myr_minds *minds, uint32_t row,
                        myr_instant now);
/* Makes the tracks hold the assignments. */
void myr_decision_commit(myr_decision *d, bool root_runs);
/* What comes before every decision. `now` must be in the minds' present lap. */
void myr_prepare_minds(const myr_program *program, const myr_minds *minds, const uint32_t *rows,
                       uint32_t count, myr_instant now);
/* Runs the root, and commits. Gives the mode that it was run in. */
myr_mode myr_run_root(myr_decision *d);
/* Returns the one change that is recorded: the first transition, or else the first new task. */
uint32_t myr_report_decision(const myr_decision *d, myr_rows *out);
/* The rest of one member's decision, reported to `out`. */
void myr_decide_one(myr_room *room, const myr_minds *minds, uint32_t row, myr_instant now,
                    myr_rows *out);
/* Returns `result`. */
myr_result myr_trace_ran(const myr_decision *d, uint32_t node, myr_result result);
void myr_trace_note(const myr_decision *d, uint32_t node, const char *text);
/* Whether the node's `when` holds. */
bool myr_test(myr_decision *d, uint32_t node);
/* The end of a span whose seconds are an expression. */
myr_instant myr_time_after(const myr_decision *d, uint32_t seconds);
void myr_start_timer(const myr_decision *d, const myr_bound_node *node);
void myr_set_target(myr_decision *d, uint64_t target);
/* A value in [0, 1), and another at every call. */
float myr_draw_for(myr_decision *d, const myr_bound_node *node);

/* cohort.c. The functions below call these for a probe. */
myr_result myr_cohort_break_up(struct myr_cohort *cohort); /* gives MYR_RUNNING */
bool myr_cohort_is_broken(const struct myr_cohort *cohort);
void myr_cohort_recall(struct myr_cohort *cohort, const void *four_bytes, uint32_t bits);
void myr_cohort_recall_bytes(struct myr_cohort *cohort, const void *bytes, size_t size);
void myr_cohort_wrote(struct myr_cohort *cohort, const void *bytes, size_t size);
void myr_cohort_wrote_tag(struct myr_cohort *cohort, const myr_moment *moment);
bool myr_cohort_holds(const myr_decision *d, uint32_t code);
void myr_cohort_ask_value(const myr_decision *d, uint32_t code);
void myr_cohort_need_shared(const myr_decision *d, uint32_t code);
void myr_cohort_ask_due(struct myr_cohort *cohort, const myr_moment *moment);
void myr_cohort_ask_timer(struct myr_cohort *cohort, const myr_moment *timer);
/* Leaves only those in the cohort for whom `test` gives what it does for the probe. */
typedef bool myr_member_test(const myr_decision *d, uint32_t row, const void *context);
void myr_cohort_ask_each(const myr_decision *d, myr_member_test *test, const void *context);

static inline void myr_recall(const myr_decision *d, const void *bytes, size_t size) {
  if (d->cohort)
    myr_cohort_recall_bytes(d->cohort, bytes, size);
}

static inline void myr_wrote(const myr_decision *d, const void *bytes, size_t size) {
  if (d->cohort)
    myr_cohort_wrote(d->cohort, bytes, size);
}

/* For an integer in a mind: its value, and an assignment to it. */
#define MYR_RECALL(d, place) (myr_recall(d, &(place), sizeof(place)), (place))
#define MYR_WRITE(d, place, value) ((place) = (value), myr_wrote(d, &(place), sizeof(place)))

/* For a run that is about to do what each member must do for itself. True if it should end. */
static inline bool myr_must_be_alone(const myr_decision *d) {
  if (d->cohort)
    myr_cohort_break_up(d->cohort);
  return d->cohort != NULL;
}

static inline void myr_write_moment(const myr_decision *d, myr_moment *moment, myr_instant instant,
                                    uint32_t tag) {
  myr_set_moment(moment, instant, tag);
  myr_wrote(d, moment, sizeof *moment);
}

static inline bool myr_is_due(const myr_decision *d, const myr_moment *moment) {
  if (d->cohort)
    myr_cohort_ask_due(d->cohort, moment);
  return myr_has_come(d->now, moment);
}

static inline bool myr_is_so(const myr_decision *d, uint32_t code) {
  return d->cohort ? myr_cohort_holds(d, code) : myr_is_true(myr_operand(&d->thinker, code));
}

/* Takes a record as myr_mind holds it. */
static inline void myr_record_change(const myr_program *program, myr_mind *mind, myr_instant now,
                                     uint32_t record) {
  if (program->mind.older_records) {
    myr_stored_record *older = myr_mind_bytes(mind, program->mind.history_offset);
    memmove(older + 1, older, (program->mind.older_records - 1) * sizeof *older);
    older[0] = (myr_stored_record){mind->record_time, mind->record};
    myr_set_tag(&older->time, 0);
  }
  mind->record = (uint16_t)record;
  myr_set_moment(&mind->record_time, now, myr_tag_of(&mind->record_time));
}

static inline const myr_bound_node *myr_node_of(const myr_decision *d, uint32_t node) {
  return &d->thinker.program->nodes[node];
}

static MYR_FORCE_INLINE myr_result myr_run(myr_decision *d, uint32_t node, myr_mode mode) {
  if (d->trace)
    return myr_trace_ran(d, node, myr_node_of(d, node)->run(d, node, mode));
  if (d->cohort && !myr_node_of(d, node)->takes_cohorts)
    return myr_cohort_break_up(d->cohort);
  return myr_node_of(d, node)->run(d, node, mode);
}

/* The `turn_size` bytes that a node has while it is being run. They start as anything. */
static inline void *myr_turn_of(const myr_decision *d, const myr_bound_node *node) {
  return d->room->turns + node->turn;
}

static inline void *myr_own_bytes(const myr_decision *d, const myr_bound_node *node) {
  return myr_mind_bytes(d->thinker.mind, node->offset);
}

static inline myr_moment *myr_timer_of(const myr_decision *d, const myr_bound_node *node) {
  return myr_mind_bytes(d->thinker.mind, node->timer);
}

static inline float myr_value(const myr_decision *d, uint32_t code) {
  if (d->cohort && d->thinker.program->code[code].op != MYR_OP_CONSTANT)
    myr_cohort_need_shared(d, code);
  return myr_operand(&d->thinker, code);
}

/* A held timer is about to start, which is no wait at all if its node has 0 seconds. */
static inline bool myr_timer_runs(const myr_decision *d, const myr_bound_node *node) {
  if (d->cohort && node->timer)
    myr_cohort_ask_timer(d->cohort, myr_timer_of(d, node));
  uint32_t timer = node->timer ? myr_timer_of(d, node)->top : MYR_TIMER_OFF;
  return timer == MYR_TIMER_HELD ? myr_value(d, node->timer_seconds) > 0 : timer != MYR_TIMER_OFF;
}

static inline void myr_hold_timer(const myr_decision *d, const myr_bound_node *node) {
  *myr_timer_of(d, node) = (myr_moment){.top = MYR_TIMER_HELD};
  myr_wrote(d, myr_timer_of(d, node), sizeof(myr_moment));
}

/* The mode for a child that was not running. */
static inline myr_mode myr_afresh(myr_mode mode) {
  return mode == MYR_RESUME ? MYR_ENTER : mode;
}

static inline void myr_abandon(myr_decision *d, const myr_bound_node *node) {
  if (node->track_count) /* apart, or the one that is usual would cost a string instruction */
    d->assignments[node->track] = (myr_assignment){0};
  for (uint32_t i = 1; i < node->track_count; i++)
    d->assignments[node->track + i] = (myr_assignment){0};
}

static inline void myr_copy_assignments(const myr_bound_node *node, myr_assignment *to,
                                        const myr_assignment *from) {
  if (node->track_count)
    to[node->track] = from[node->track];
  for (uint32_t i = 1; i < node->track_count; i++)
    to[node->track + i] = from[node->track + i];
}

/* Loops share a number of rounds in each decision, and go on in the next once those are used. */
static inline bool myr_may_loop(myr_decision *d) {
  enum { MOST_ROUNDS = 1024 };
  return d->rounds < MOST_ROUNDS && ++d->rounds;
}

static inline void myr_note(const myr_decision *d, uint32_t node, const char *text) {
  if (d->trace)
    myr_trace_note(d, node, text);
}

#endif
