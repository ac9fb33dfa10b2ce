/* Clocks, percentiles and progress. */
#include "cli/cli.h"

#include <inttypes.h>
#include <math.h>
#include <time.h>
#include <unistd.h>

#define SHORTEST 1e-8  /* seconds, at the first bin */
#define BIN_RATIO 1.01 /* of each bin's duration to the one before */

static double read_clock(clockid_t clock) {
  struct timespec now;
  clock_gettime(clock, &now);
  return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

double wall_seconds(void) {
  return read_clock(CLOCK_MONOTONIC);
}

double cpu_seconds(void *unused) {
  (void)unused;
  return read_clock(CLOCK_PROCESS_CPUTIME_ID);
}

void add_timing(timings *all, double seconds) {
  double bin = ceil(log(fmax(seconds, SHORTEST) / SHORTEST) / log(BIN_RATIO));
  all->bins[(size_t)fmin(bin, TIMING_BINS - 1)]++;
  all->count++;
  all->total += seconds;
  all->longest = fmax(all->longest, seconds);
}

double mean_timing(const timings *all) {
  return all->count ? all->total / (double)all->count : 0;
}

double timing_percentile(const timings *all, double percent) {
  uint64_t seen = 0;
  size_t bin = 0;
  while (bin < TIMING_BINS - 1 &&
         (double)(seen += all->bins[bin]) < (double)all->count * percent / 100)
    bin++;
  return fmin(SHORTEST * pow(BIN_RATIO, (double)bin), all->longest);
}

progress start_progress(const char *unit, uint64_t total) {
  return (progress){unit, total, wall_seconds(), 0, isatty(STDERR_FILENO)};
}

void show_progress(progress *bar, uint64_t done) {
  double elapsed = bar->is_terminal ? wall_seconds() - bar->started : 0;
  if (elapsed < 0.5 || elapsed - bar->shown < 0.2 || !done)
    return;
  bar->shown = elapsed;
  double share = (double)done / (double)bar->total;
  fprintf(stderr, "\r%" PRIu64 " of %" PRIu64 " %s (%.0f%%), about %.0f s left\033[K", done,
          bar->total, bar->unit, share * 100, elapsed / share - elapsed);
}

void end_progress(const progress *bar) {
  if (bar->shown > 0)
    fputs("\r\033[K", stderr);
}
