#ifndef MYR_BASE_SIDE_TRACE_H
#define MYR_BASE_SIDE_TRACE_H

#include "myriad/program.h"

/* A member that a tool has traced, beside the watched one. */
typedef struct myr_side_trace {
  myr_subject subject;
  myr_trace trace;
} myr_side_trace;

#endif
