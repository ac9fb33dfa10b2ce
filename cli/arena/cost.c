#include "cli/arena/cost.h"

#include "base/hash.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

bool open_decision_log(decision_log *log, myr_world *world, const char *population) {
  myr_population_info info;
  *log = (decision_log){.population = myr_world_find_population(world, population)};
  if (myr_population_inspect(world, log->population, &info, sizeof info) != MYR_OK || !info.program)
    return false;
  log->program = info.program;
  while (myr_program_fact(log->program, log->fact_count))
    log->fact_count++;
  log->sources = calloc(log->fact_count + 1, sizeof *log->sources);
  log->facts = calloc(KEPT_DECISIONS, (log->fact_count + 1) * sizeof *log->facts);
  log->minds = calloc(KEPT_DECISIONS, myr_program_state_size(log->program));
  log->copies = calloc(KEPT_DECISIONS, myr_program_state_size(log->program));
  return log->sources && log->facts && log->minds && log->copies;
}

void close_decision_log(decision_log *log) {
  free(log->sources);
  free(log->facts);
  free(log->minds);
  free(log->copies);
}

static bool is_kept(const myr_fact_info *fact) {
  return fact->origin == MYR_FROM_BRAIN && fact->type == MYR_FACT_NUMBER;
}

/* Reservoir sampling (Vitter, 1985, algorithm R). */
void log_decision(decision_log *log, myr_world *world, double dt) {
  uint64_t nth = log->seen++, place = nth < KEPT_DECISIONS ? nth : myr_mix(0, nth) % log->seen;
  myr_member_info info;
  if (place >= KEPT_DECISIONS ||
      myr_member_inspect(world, myr_population_subject(world, log->population, 0), &info,
                         sizeof info) != MYR_OK)
    return;
  size_t size = myr_program_state_size(log->program);
  memcpy(log->minds + place * size, info.mind, size);
  log->times[place] = info.now + myr_time_from_seconds(dt);
  log->count += place == log->count;
  for (uint32_t i = 0; i < log->fact_count; i++) {
    const myr_fact_info *fact = myr_program_fact(log->program, i);
    if (is_kept(fact))
      log->facts[place * log->fact_count + i] = ((const float *)myr_population_column(
          world, log->population, fact->name, MYR_COLUMN_FLOAT))[info.row];
  }
}

double time_decisions(decision_log *log) {
  enum { REPEATS = 15 };
  myr_minds minds;
  myr_minds_init(&minds, sizeof minds);
  minds.states = log->copies;
  minds.facts = log->sources;
  for (uint32_t i = 0; i < log->fact_count; i++) {
    if (!is_kept(myr_program_fact(log->program, i)))
      return NAN;
    log->sources[i] =
        (myr_fact_source){.data = &log->facts[i], .stride = log->fact_count * sizeof(float)};
  }
  double best = INFINITY;
  for (int repeat = 0; repeat < REPEATS; repeat++) {
    memcpy(log->copies, log->minds, (size_t)log->count * myr_program_state_size(log->program));
    double started = myr_wall_seconds();
    for (uint32_t row = 0; row < log->count; row++)
      myr_program_decide(log->program, &minds, &(myr_rows){.first = row, .count = 1},
                         log->times[row], NULL);
    best = fmin(best, myr_wall_seconds() - started);
  }
  return log->count ? best * 1e9 / log->count : NAN;
}
