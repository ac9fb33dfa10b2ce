#ifndef MYR_BASE_SIDE_TRACE_H
#define MYR_BASE_SIDE_TRACE_H

#include "myriad/program.h"

/* A member that a tool has traced, beside the watched one. */
typedef struct myr_side_trace {
  myr_subject subject;
  myr_trace trace;
} myr_side_trace;

/* A tool that sees every decision of some populations. Their members then decide one at a time, on
 * one thread. `mind` is the member's state. */
typedef struct myr_observer {
  bool (*wants)(struct myr_observer *observer, uint32_t population);
  void (*before)(struct myr_observer *observer, myr_subject subject, const void *mind);
  void (*after)(struct myr_observer *observer, myr_subject subject, const void *mind,
                const myr_trace *trace);
  /* One of the latest MYR_UNSETTLED_DECISIONS did not stand, and will be made again. */
  void (*take_back)(struct myr_observer *observer, myr_subject subject);
  myr_trace trace; /* for those who have no other */
} myr_observer;

enum { MYR_UNSETTLED_DECISIONS = 256 };

#endif
