/* Benchmarks, and how they report. */
#ifndef MYRIAD_BENCH_H
#define MYRIAD_BENCH_H

#include "cli/cli.h"

typedef struct bench_run {
  const char *data; /* the folder of public maps, or NULL */
  bool json;
  int status;
  uint32_t benchmarks; /* so far */
  myr_json_writer writer;
  myr_buffer unprinted; /* what the writer has added since the last row */
} bench_run;

typedef struct benchmark {
  const char *name, *method;
  void (*run)(bench_run *run);
} benchmark;

extern const benchmark decide_benchmark, plan_benchmark, path_benchmark, population_benchmark,
    rollback_benchmark, field_benchmark, flock_benchmark, avoid_benchmark, horde_benchmark,
    million_benchmark, siege_benchmark, birds_benchmark, rimea_benchmark, trace_benchmark,
    level_benchmark, flow_benchmark, together_benchmark, spikes_benchmark, march_benchmark,
    citizens_benchmark, armies_benchmark, travellers_benchmark;

void run_benchmark(bench_run *run, const benchmark *which);
void finish_benchmarks(bench_run *run);

/* "TITLE: WHAT", until the next call. */
const char *row_name(const char *title, const char *what);
void report_figure(bench_run *run, const char *name, double value, const char *unit);
/* A ratio that should be at most `target`, or at least that if `at_least`. */
void report_ratio(bench_run *run, const char *name, double value, bool at_least, double target);
void report_check(bench_run *run, const char *name, bool passed);
void report_skipped(bench_run *run, const char *name, const char *reason);
/* Returns whether the status is MYR_OK, and reports a failed check if not. */
bool bench_ok(bench_run *run, myr_status status, const myr_error *error);

/* Its path, until the next call; or NULL, after reporting that it is skipped. */
const char *find_public_map(bench_run *run, const char *name);
/* A function of the module that wraps Recast and Detour, or NULL if that was not built. */
void *find_in_peer(const char *name);
/* Sorts the values. */
double median_of(double *values, size_t count);
/* Lowers each of `quickest`, which start at 0, to its time. */
void keep_quickest(double *quickest, const double *times, size_t count);

#endif
