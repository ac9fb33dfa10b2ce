/* One mind run with no world: its facts are given, and its tasks do nothing. */
#ifndef MYRIAD_CLI_THINK_DRY_RUN_H
#define MYRIAD_CLI_THINK_DRY_RUN_H

#include "cli/think/fact_table.h"
#include "myriad/program.h"

typedef struct dry_run {
  myr_arena arena;
  myr_program *program;
  table_input *inputs; /* the program's facts, its parameters, and the other built-in facts */
  float *values;       /* one for each input */
  uint32_t input_count;
  myr_minds minds;
  myr_time now;
  double time; /* of the latest row, in seconds */
} dry_run;

typedef struct node_list {
  uint32_t count, nodes[MYR_MAX_PLAN_STEPS];
} node_list;

enum { ACTIVE, STARTED, CANCELLED, PLAN, OUTCOME_LISTS };

/* What came of one decision. Its trace is in `minds.trace`. */
typedef struct outcome {
  node_list lists[OUTCOME_LISTS];
} outcome;

/* Close it whatever the result. It must not move. */
myr_status open_dry_run(const char *brain_path, uint64_t seed, dry_run *r, myr_error *error);
void close_dry_run(dry_run *r);

/* Goes back to a fresh mind and the initial values. */
void restart_dry_run(dry_run *r);

outcome decide_row(dry_run *r, const fact_table *table, const table_row *row);

#endif
