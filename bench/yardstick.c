/* The loop has one range, fixed weights and a bounded square, keeps its rows in cell order, and
 * checks nothing. */
#include "bench/yardstick.h"

#include "base/hash.h"
#include "base/simd.h"

#include <math.h>
#include <string.h>

/* Cells are a metre deep and a quarter wide, with a margin of a metre all round. */
enum { QUARTERS = 4, LINES = 164, PITCH = LINES * QUARTERS, PADDED = FLOCK_SIZE + MYR_MAX_LANES };
enum { X, Z, VX, VZ, COLUMNS };

typedef struct flock {
  float now[COLUMNS][PADDED], sorted[COLUMNS][PADDED];
  uint32_t cells[FLOCK_SIZE], start[LINES * PITCH + 2];
} flock;

void scatter_flock(float *const columns[4]) {
  for (uint32_t column = 0; column < COLUMNS; column++)
    for (uint32_t i = 0; i < FLOCK_SIZE; i++) {
      float unit = myr_unit(myr_random(1, i, 0, column));
      columns[column][i] = column < VX ? unit * FLOCK_SIDE : unit - 0.5F;
    }
}

static void sort(flock *f) {
  memset(f->start, 0, sizeof f->start);
  for (size_t i = 0; i < FLOCK_SIZE; i++)
    f->cells[i] = (uint32_t)(((int32_t)f->now[Z][i] + 1) * PITCH +
                             (int32_t)(f->now[X][i] * QUARTERS) + QUARTERS);
  for (size_t i = 0; i < FLOCK_SIZE; i++)
    f->start[f->cells[i] + 2]++;
  for (uint32_t cell = 2, total = 0; cell < COUNT_OF(f->start); cell++)
    f->start[cell] = total += f->start[cell];
  for (size_t i = 0; i < FLOCK_SIZE; i++) {
    uint32_t place = f->start[f->cells[i] + 1]++;
    for (size_t column = 0; column < COLUMNS; column++)
      f->sorted[column][place] = f->now[column][i];
  }
}

#define SIMD_KERNEL_FILE "bench/yardstick_kernel.h"
#include "base/simd_each.h"

void measure_yardstick(double *y) {
  static flock f;
  myr_simd simd = MYR_SIMD_AUTO;
  myr_simd_resolve(&simd, NULL);
  scatter_flock((float *const[]){f.now[X], f.now[Z], f.now[VX], f.now[VZ]});
  for (int step = 0; step < FLOCK_STEPS; step++) {
    double start = myr_cpu_seconds(NULL);
    sort(&f);
    SIMD_CHOOSE(simd, step_flock)(&f);
    *y = fmin(*y, (myr_cpu_seconds(NULL) - start) / FLOCK_SIZE);
  }
}

void report_in_y(bench_run *run, const char *name, double seconds, double y, double target) {
  char against[128];
  snprintf(against, sizeof against, "%s, against Y", name);
  report_figure(run, name, seconds * 1e9, "ns each");
  report_ratio(run, against, seconds / y, false, target);
}

tick_times time_beside_y(myr_world *world, uint32_t members, bench_step *step, void *context) {
  enum { ROUNDS = 5, ROUND_TICKS = 256 };
  tick_times t = {.best = INFINITY, .y = INFINITY, .is_whole = true};
  for (int round = 0; round < ROUNDS; round++) {
    double start = myr_cpu_seconds(NULL), now = INFINITY;
    for (int tick = 0; tick < ROUND_TICKS; tick++)
      t.is_whole &= step(world, context);
    double each = (myr_cpu_seconds(NULL) - start) / ROUND_TICKS / members;
    measure_yardstick(&now);
    t.y = fmin(t.y, now);
    t.mean_y += now / ROUNDS;
    t.best = fmin(t.best, each);
    t.mean += each / ROUNDS;
  }
  return t;
}
