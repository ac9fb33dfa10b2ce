/* Whole ticks of members who work together. */
#include "bench/together/together.h"

#include <math.h>

enum { ROUNDS = 5, ROUND_TICKS = 256 };

static const char *titled(const char *title, const char *what) {
  static char name[96];
  snprintf(name, sizeof name, "%s: %s", title, what);
  return name;
}

void time_together(bench_run *run, const char *title, myr_world *world, uint32_t members,
                   together_step *step, void *context) {
  double y = INFINITY, mean_y = 0, best = INFINITY, mean = 0;
  bool is_whole = true;
  for (int round = 0; round < ROUNDS; round++) {
    double start = myr_cpu_seconds(NULL), now = INFINITY;
    for (int tick = 0; tick < ROUND_TICKS; tick++)
      is_whole &= step(world, context);
    double each = (myr_cpu_seconds(NULL) - start) / ROUND_TICKS / members;
    measure_yardstick(&now);
    y = fmin(y, now);
    mean_y += now / ROUNDS;
    best = fmin(best, each);
    mean += each / ROUNDS;
  }
  const myr_stats *stats = myr_world_stats(world);
  report_check(run, titled(title, "none was late"),
               is_whole && stats->worst_decision_lateness == 0);
  report_check(run, titled(title, "nothing was allocated"), !stats->allocations_while_stepping);
  report_figure(run, titled(title, "Y"), y * 1e9, "ns each");
  report_in_y(run, titled(title, "a tick"), best, y, 8);
  report_ratio(run, titled(title, "the same, as means of all rounds"), mean / mean_y, false, 8);
}

static void run_together(bench_run *run) {
  run_groups(run);
  run_places(run);
}

const benchmark together_benchmark = {
    "together",
    "20,000 members in 200 groups of five shapes march among walls with gates, and get new orders\n"
    "as they arrive, while some die. Then 100,000 queue for 10,000 tills and benches, among "
    "walls.\n"
    "CPU time of whole ticks in five rounds of 256, by turns with Y.",
    run_together};
