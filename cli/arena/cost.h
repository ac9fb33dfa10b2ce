/* What one brain's decisions cost. A clock read round each would cost as much as the decision, so
 * some are kept as the fights run, and are timed together afterwards. */
#ifndef MYRIAD_CLI_ARENA_COST_H
#define MYRIAD_CLI_ARENA_COST_H

#include "cli/cli.h"

enum { KEPT_DECISIONS = 4096 };

typedef struct decision_log {
  myr_population_id population;
  const myr_program *program;
  uint32_t fact_count, count;
  uint64_t seen;
  myr_fact_source *sources;
  float *facts;         /* `fact_count` for each decision */
  char *minds, *copies; /* as each was before it decided; room to decide in */
  myr_time times[KEPT_DECISIONS];
} decision_log;

/* For a population of one. False if it has no brain, or memory is short; close it either way. */
bool open_decision_log(decision_log *log, myr_world *world, const char *population);
void close_decision_log(decision_log *log);

/* Offers the decision that the next step, of `dt` seconds, will make. All are equally likely to be
 * kept. */
void log_decision(decision_log *log, myr_world *world, double dt);

/* The mean, in nanoseconds, of those kept, each made in a call of its own. NaN if there are none,
 * or if the brain reads anything but numbers that it declares. */
double time_decisions(decision_log *log);

#endif
