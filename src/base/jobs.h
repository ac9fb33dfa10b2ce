/* Running a loop on the host's threads, in the floating-point mode that results depend on. */
#ifndef MYR_BASE_JOBS_H
#define MYR_BASE_JOBS_H

#include "myriad/base.h"

/* Sets round-to-nearest with denormals and no traps, and returns the mode to restore. Games often
 * run with denormals flushed to zero, which would change results. */
uint64_t myr_float_mode_enter(void);
void myr_float_mode_leave(uint64_t saved);

typedef void myr_range_fn(void *data, uint32_t begin, uint32_t end);

/* Calls `work` for [0, count) in pieces of `chunk`, whatever the number of threads. */
void myr_parallel_for(const myr_jobs *jobs, uint32_t count, uint32_t chunk, myr_range_fn *work,
                      void *data);

/* Work that cannot be split, and touches nothing that some loop does. */
typedef struct myr_side_job {
  void (*run)(void *data); /* may be NULL */
  void *data;
} myr_side_job;

/* Does it beside the loop, so that it holds no thread up. */
void myr_parallel_for_beside(myr_side_job side, const myr_jobs *jobs, uint32_t count,
                             uint32_t chunk, myr_range_fn *work, void *data);

#endif
