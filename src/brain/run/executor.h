/* The protocol that every kind of node follows within a decision.
 *
 * A node is run, either afresh or from where the last decision left it, and gives a result. Tasks
 * that are still running put themselves on their tracks, and a node that gives a running child up
 * takes them off again. Cancelling needs no call: acting cancels whichever task was started and is
 * no longer wanted. That is why deciding calls no game code.
 *
 * A run that changes nothing must write no new bytes, since a watch may skip it.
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
  myr_trace *trace; /* NULL unless this member is traced */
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
/* A whole decision, reported to `out`. */
void myr_decide_one(myr_room *room, const myr_minds *minds, uint32_t row, myr_instant now,
                    myr_rows *out);
/* Takes a record as myr_mind holds it. */
void myr_record_change(const myr_decision *d, uint32_t record);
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

static inline const myr_bound_node *myr_node_of(const myr_decision *d, uint32_t node) {
  return &d->thinker.program->nodes[node];
}

static MYR_FORCE_INLINE myr_result myr_run(myr_decision *d, uint32_t node, myr_mode mode) {
  if (d->trace)
    return myr_trace_ran(d, node, myr_node_of(d, node)->run(d, node, mode));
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
  return myr_operand(&d->thinker, code);
}

/* A held timer is about to start, which is no wait at all if its node has 0 seconds. */
static inline bool myr_timer_runs(const myr_decision *d, const myr_bound_node *node) {
  uint32_t timer = node->timer ? myr_timer_of(d, node)->top : MYR_TIMER_OFF;
  return timer == MYR_TIMER_HELD ? myr_value(d, node->timer_seconds) > 0 : timer != MYR_TIMER_OFF;
}

static inline void myr_hold_timer(const myr_decision *d, const myr_bound_node *node) {
  *myr_timer_of(d, node) = (myr_moment){.top = MYR_TIMER_HELD};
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
