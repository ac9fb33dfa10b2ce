/* Thinking: who decides in this tick, running their brains, and the commands to those. */
#ifndef MYR_SYSTEMS_THINK_THINK_H
#define MYR_SYSTEMS_THINK_THINK_H

#include "systems/list.h"

typedef struct myr_foci {
  uint32_t in_use; /* a bit each */
  myr_vec3 points[MYR_MAX_FOCI];
} myr_foci;

typedef struct myr_thinking {
  myr_foci foci;
  myr_report *reports; /* for one wave of jobs */
  uint32_t report_capacity;
} myr_thinking;

/* Plain data, with no padding. */
typedef struct myr_think_turns {
  myr_admission admission;
} myr_think_turns;

typedef struct myr_thinkers {
  myr_think_turns turns;
  uint8_t *tiers;
  myr_time *due, *served;
  uint8_t *stale_spans; /* how often MYR_STALE_SPAN has been taken off the time since `served` */
  myr_time *look_due;   /* sight's column, which is kept in step with `due`; or NULL */
  /* Those who decide in this tick. The list is in the world's scratch, from sensing to acting.
   * Once their tasks have run, it has only those who left an order. */
  uint32_t *admitted, admitted_count;
} myr_thinkers;

static inline myr_thinking *myr_thinking_of(const myr_world *world) {
  return world->system_states[MYR_SYSTEM_think];
}

static inline myr_thinkers *myr_thinkers_of(const myr_population *p) {
  return p->system_states[MYR_SYSTEM_think];
}

/* Brings a member's next decision forward to at most `delay` from now. Its look comes with it,
 * since each decision puts the next look off. */
static inline void myr_decide_soon(const myr_population *p, uint32_t row, myr_time delay) {
  const myr_thinkers *all = myr_thinkers_of(p);
  myr_time due = p->state.now + delay;
  if (myr_time_reached(due, all->due[row]))
    return;
  all->due[row] = due;
  if (all->look_due && myr_time_reached(all->look_due[row], due))
    all->look_due[row] = due;
}

static inline void myr_note_worst(float *worst, myr_time time) {
  *worst = myr_max(*worst, myr_seconds(time));
}

/* minds.c */
void myr_run_decisions(myr_world *world);
void myr_run_tasks(myr_population *p);
void myr_report_events(myr_population *p, const myr_report *reports, uint32_t count);

/* overdue.c */
/* Budgets can keep a member waiting for longer than the clock's 32 bits can tell. So each time that
 * the clock has gone this far, 2.6 hours, times that are twice as old are moved up. */
enum { MYR_STALE_SPAN = 1 << 29 };
void myr_keep_up_with_clock(myr_population *p);

/* The seconds since the member last acted. */
static inline float myr_seconds_unserved(const myr_population *p, uint32_t row) {
  const myr_thinkers *all = myr_thinkers_of(p);
  myr_time waited = p->state.now - all->served[row];
  if (waited < MYR_STALE_SPAN)
    return myr_seconds(waited);
  return (float)(((double)all->stale_spans[row] * MYR_STALE_SPAN + waited) /
                 MYR_TIME_UNITS_PER_SECOND);
}

/* tiers.c */
myr_status myr_check_tiers(const myr_population_def *def, myr_error *error);
myr_fate myr_apply_focus(myr_order *order);
void myr_sort_into_tiers(myr_world *world);
/* The think interval of each myr_tier, before jitter. */
void myr_tier_intervals(const myr_population *p, myr_time intervals[MYR_TIER_FAR + 1]);

extern const myr_command_kind myr_think_commands[];
extern const myr_builtin_task myr_remember_task;

#endif
