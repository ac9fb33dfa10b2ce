/* Clocks and percentiles. */
#include "report/report.h"

#include <math.h>
#include <time.h>

#define SHORTEST 1e-8  /* seconds, at the first bin */
#define BIN_RATIO 1.01 /* of each bin's duration to the one before */

#if defined(_WIN32)
/* There, the C library's clock is the wall's. */
double myr_wall_seconds(void) {
  return (double)clock() / CLOCKS_PER_SEC;
}

double myr_cpu_seconds(void *unused) {
  (void)unused;
  return myr_wall_seconds();
}
#else
static double read_clock(clockid_t clock) {
  struct timespec now;
  clock_gettime(clock, &now);
  return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

double myr_wall_seconds(void) {
  return read_clock(CLOCK_MONOTONIC);
}

double myr_cpu_seconds(void *unused) {
  (void)unused;
  return read_clock(CLOCK_PROCESS_CPUTIME_ID);
}
#endif

void myr_add_timing(myr_timings *all, double seconds) {
  double bin = ceil(log(fmax(seconds, SHORTEST) / SHORTEST) / log(BIN_RATIO));
  all->bins[(size_t)fmin(bin, MYR_TIMING_BINS - 1)]++;
  all->count++;
  all->total += seconds;
  all->longest = fmax(all->longest, seconds);
}

double myr_mean_timing(const myr_timings *all) {
  return all->count ? all->total / (double)all->count : 0;
}

double myr_timing_percentile(const myr_timings *all, double percent) {
  uint64_t seen = 0;
  size_t bin = 0;
  while (bin < MYR_TIMING_BINS - 1 &&
         (double)(seen += all->bins[bin]) < (double)all->count * percent / 100)
    bin++;
  return fmin(SHORTEST * pow(BIN_RATIO, (double)bin), all->longest);
}
