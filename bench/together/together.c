/* Whole ticks of members who work together. */
#include "bench/together/together.h"

void time_together(bench_run *run, const char *title, myr_world *world, uint32_t members,
                   bench_step *step, void *context) {
  tick_times t = time_beside_y(world, members, step, context);
  const myr_stats *stats = myr_world_stats(world);
  report_check(run, row_name(title, "none was late"),
               t.is_whole && stats->worst_decision_lateness == 0);
  report_check(run, row_name(title, "nothing was allocated"), !stats->allocations_while_stepping);
  report_figure(run, row_name(title, "Y"), t.y * 1e9, "ns each");
  report_in_y(run, row_name(title, "a tick"), t.best, t.y, 8);
  report_ratio(run, row_name(title, "the same, as means of all rounds"), t.mean / t.mean_y, false,
               8);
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
