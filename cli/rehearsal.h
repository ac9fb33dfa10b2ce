/* One mind run with no world: its facts are given, and its tasks are stand-ins that do nothing. */
#ifndef MYRIAD_CLI_REHEARSAL_H
#define MYRIAD_CLI_REHEARSAL_H

#include "cli/fact_table.h"
#include "myriad/program.h"

typedef struct rehearsal {
  myr_arena arena;
  myr_program *program;
  table_input *inputs; /* the program's facts, its parameters, and the other built-in facts */
  float *values;       /* one for each input */
  uint32_t input_count;
  myr_minds minds;
  myr_time now;
  double time; /* of the latest row, in seconds */
} rehearsal;

typedef struct node_list {
  uint32_t count, nodes[MYR_MAX_PLAN_STEPS];
} node_list;

enum { ACTIVE, STARTED, CANCELLED, PLAN, OUTCOME_LISTS };

/* What came of one decision. Its trace is in `minds.trace`. */
typedef struct outcome {
  node_list lists[OUTCOME_LISTS];
} outcome;

/* Close it whatever the result. It must not move. */
myr_status open_rehearsal(const char *brain_path, uint64_t seed, rehearsal *r, myr_error *error);
void close_rehearsal(rehearsal *r);

/* Goes back to a fresh mind and the initial values. */
void restart_rehearsal(rehearsal *r);

outcome rehearse_row(rehearsal *r, const fact_table *table, const table_row *row);

#endif
