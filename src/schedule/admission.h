/* Admission on several threads. */
#ifndef MYR_SCHEDULE_ADMISSION_H
#define MYR_SCHEDULE_ADMISSION_H

#include "base/jobs.h"
#include "myriad/schedule.h"

/* The same as myr_admission_take. The threads share the scan, so `rows` needs room for all `count`.
 */
uint32_t myr_admit_with_jobs(myr_admission *admission, const myr_time *due, uint32_t count,
                             uint32_t limit, uint32_t *rows, const myr_jobs *jobs);

#endif
