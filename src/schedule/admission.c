#include "schedule/admission.h"

#include "base/maths.h"

#include <string.h>

void myr_admission_begin(myr_admission *admission, myr_time now, double dt) {
  bool is_valid = dt > 0 && dt <= DBL_MAX;
  *admission = (myr_admission){admission->cursor, is_valid ? 0 : UINT32_MAX, now,
                               myr_max_u32(myr_time_from_seconds(dt), 1), 0};
}

enum { DUE_RUN = 64 };

/* The loop is vectorised. */
static uint64_t due_bits(const myr_time *due, myr_time now) {
  uint8_t is_due[DUE_RUN];
  for (size_t i = 0; i < DUE_RUN; i++)
    is_due[i] = myr_time_reached(now, due[i]);
  return myr_gather_flags(is_due);
}

uint32_t myr_admission_take(myr_admission *admission, const myr_time *due, uint32_t count,
                            uint32_t limit, uint32_t *rows) {
  myr_time now = admission->now;
  uint32_t admitted = 0;
  while (admitted < limit && admission->scanned < count) {
    uint32_t first = admission->cursor < count ? admission->cursor : 0, row = first;
    uint32_t end = first + myr_min_u32(count - first, count - admission->scanned);
    for (; row + DUE_RUN <= end && limit - admitted >= DUE_RUN; row += DUE_RUN)
      for (uint64_t bits = due_bits(due + row, now); bits; bits &= bits - 1)
        rows[admitted++] = row + myr_lowest_bit(bits);
    for (uint32_t stop = myr_min_u32(row + DUE_RUN, end); row < stop && admitted < limit;
         row++) { /* branch-free: who is due is random */
      rows[admitted] = row;
      admitted += myr_time_reached(now, due[row]);
    }
    admission->scanned += row - first;
    admission->cursor = row;
  }
  myr_time waited = 0;
  for (uint32_t i = 0; i < admitted; i++)
    waited = myr_max_u32(waited, now - due[rows[i]]);
  admission->worst_lateness =
      myr_max_u32(admission->worst_lateness, waited - waited % myr_max_u32(admission->dt, 1));
  return admitted;
}

enum { LEAST_SCANNED = 8192, MOST_SCANS = 64 };

typedef struct shared_scan {
  myr_admission admission;
  const myr_time *due;
  uint32_t count, stretch, *rows;
  uint32_t admitted[MOST_SCANS];
  myr_time lateness[MOST_SCANS];
} shared_scan;

/* `begin` and `end` count from the cursor. */
static void scan_stretch(void *data, uint32_t begin, uint32_t end) {
  shared_scan *scan = data;
  myr_admission own = scan->admission;
  own.cursor = (own.cursor + begin) % scan->count;
  own.scanned = scan->count - (end - begin);
  scan->admitted[begin / scan->stretch] =
      myr_admission_take(&own, scan->due, scan->count, end - begin, scan->rows + begin);
  scan->lateness[begin / scan->stretch] = own.worst_lateness;
}

uint32_t myr_admit_with_jobs(myr_admission *admission, const myr_time *due, uint32_t count,
                             uint32_t limit, uint32_t *rows, const myr_jobs *jobs) {
  if (!jobs->run || !limit || admission->scanned || count <= LEAST_SCANNED)
    return myr_admission_take(admission, due, count, limit, rows);
  uint32_t stretches = myr_min_u32((count - 1) / LEAST_SCANNED + 1, MOST_SCANS), admitted = 0;
  shared_scan scan = {*admission, due, count, (count - 1) / stretches + 1, rows, {0}, {0}};
  scan.admission.cursor = admission->cursor < count ? admission->cursor : 0;
  myr_parallel_for(jobs, count, scan.stretch, scan_stretch, &scan);
  size_t wanting = 0;
  for (size_t i = 0; i < stretches; i++)
    wanting += scan.admitted[i];
  if (wanting >= limit) /* a burst, which the plain scan cuts short */
    return myr_admission_take(admission, due, count, limit, rows);
  for (size_t i = 0; i * scan.stretch < count; i++) {
    memmove(rows + admitted, rows + i * scan.stretch, scan.admitted[i] * sizeof *rows);
    admitted += scan.admitted[i];
    admission->worst_lateness = myr_max_u32(admission->worst_lateness, scan.lateness[i]);
  }
  admission->scanned = count;
  admission->cursor = scan.admission.cursor ? scan.admission.cursor : count;
  return admitted;
}

myr_time myr_time_jitter(myr_time interval, uint32_t random) {
  myr_time fifth = interval / 5;
  return interval - fifth + (myr_time)(((uint64_t)fifth * 2 + 1) * random >> 32);
}
