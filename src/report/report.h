/* The figures of a run, as `myriad run --json` and the inspector both give them. */
#ifndef MYR_REPORT_REPORT_H
#define MYR_REPORT_REPORT_H

#include "myriad/myriad.h"
#include "report/json_writer.h"

/* ---- timings.c ---- */

MYR_PRIVATE_API double myr_wall_seconds(void);
MYR_PRIVATE_API double myr_cpu_seconds(void *unused); /* of all threads */

enum { MYR_TIMING_BINS = 4096 };

/* Durations, binned to within 1%, so that any number of them take the same room. */
typedef struct myr_timings {
  uint64_t count, bins[MYR_TIMING_BINS];
  double total, longest;
} myr_timings;

MYR_PRIVATE_API void myr_add_timing(myr_timings *all, double seconds);
double myr_mean_timing(const myr_timings *all);
double myr_timing_percentile(const myr_timings *all, double percent);

/* ---- figures.c ---- */

/* Writes nothing for a world with no game. */
void myr_put_figures(myr_json_writer *json, const char *key, myr_world *world);

/* ---- report.c ---- */

MYR_PRIVATE_API void myr_write_report(myr_buffer *out, myr_world *world, const myr_timings *ticks,
                                      uint32_t threads);

#endif
