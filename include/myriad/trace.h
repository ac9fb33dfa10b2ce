/* Traces: what one member's decision looked at, step by step and in words. */
#ifndef MYRIAD_TRACE_H
#define MYRIAD_TRACE_H

#include "myriad/base.h"

#ifdef __cplusplus
extern "C" {
#endif

struct myr_program;

typedef enum myr_trace_kind {
  MYR_TRACE_READ,   /* `text` was `value`; if `index` is 1, that is an htn's prediction */
  MYR_TRACE_PASSED, /* transition `index` did not hold, given the reads just before, and the
                       myr_result `value` */
  MYR_TRACE_FIRED,  /* transition `index` held, likewise */
  MYR_TRACE_TESTED, /* the `when` of `node` gave `value`, likewise */
  MYR_TRACE_RAN,    /* `node` was tried, and gave the myr_result `index`; children come first */
  MYR_TRACE_NOTE,   /* `text` says what befell `node`, such as "timed out" */
  /* The option or goal `node` has `score`, for the target at `index` in the host's list or for
   * MYR_NONE. Where `text` is not NULL, it says what ruled the node out. */
  MYR_TRACE_SCORED,
  /* The same again, for the top two; each one's considerations follow it. `value` and `position`
   * hold bits 0 to 15 and 16 to 31 of its target's id. */
  MYR_TRACE_LEADING,
  /* Consideration `index` of `node`: its input `text` was `value`, which lies at `position` from 0
   * to 1 in its range, where its curve gives `score`. */
  MYR_TRACE_CONSIDERED,
  /* A search for the goal or htn `node` ended as the myr_search_end `index`, after `value` nodes.
   * `score` is the cost of a goal's plan. */
  MYR_TRACE_SEARCHED,
  MYR_TRACE_PLAN, /* the goal or htn `node` has a plan, of the steps that follow */
  MYR_TRACE_STEP  /* the action or primitive `node` is still to finish */
} myr_trace_kind;

typedef enum myr_search_end {
  MYR_SEARCH_FOUND,
  MYR_SEARCH_IMPOSSIBLE,
  MYR_SEARCH_NO_BETTER,   /* than the plan that an htn is following */
  MYR_SEARCH_TOO_LONG,    /* no plan fits `max_steps` and `max_depth` */
  MYR_SEARCH_OVER_BUDGET, /* it used all the nodes that it may */
  MYR_SEARCH_PUT_OFF,     /* it goes on at the next decision, as the budget is used up */
  MYR_SEARCH_RESTING      /* not made, as one has just failed */
} myr_search_end;

typedef struct myr_trace_step {
  myr_trace_kind kind;
  uint32_t node, index;
  float value, position, score;
  const char *text; /* lasts as long as the program */
} myr_trace_step;

enum { MYR_TRACE_STEPS = 512 };

/* One member's latest decision. Zero it and set `row`. */
typedef struct myr_trace {
  uint32_t row;
  uint32_t decisions; /* how many have been traced */
  myr_time time;
  /* What the decision recorded, as in myr_record. Both are MYR_NONE if it changed nothing. */
  uint32_t fired, started;
  bool began;       /* it entered the root afresh */
  uint32_t count;   /* of steps */
  uint32_t dropped; /* the oldest steps, where there were too many */
  myr_trace_step steps[MYR_TRACE_STEPS];
} myr_trace;

/* Says in one line why the decision went as it did. Returns the length needed, as snprintf does. */
MYR_API size_t myr_trace_describe(const struct myr_program *program, const myr_trace *trace,
                                  char *text, size_t capacity);

#ifdef __cplusplus
}
#endif
#endif
