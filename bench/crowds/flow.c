/* How crowds flow, and what that costs. */
#include "bench/bench.h"
#include "bench/crowds/streets.h"

#include <math.h>
#include <stdio.h>

#define DEEPEST_ALLOWED 0.3 /* radii */

static void report_street(bench_run *run, const street *plan) {
  char name[96];
  float overlap = 0;
  for (uint32_t mode = 0; mode < 4; mode++) {
    street_setting setting = usual_street_setting();
    street_result result;
    myr_error error;
    setting.by_path = mode % 2;
    setting.anticipates = mode / 2;
    if (!bench_ok(run, walk_street(plan, &setting, &result, &error), &error))
      return;
    snprintf(name, sizeof name, "%s, by %s%s, against 1 s", plan->name,
             setting.by_path ? "path" : "field", setting.anticipates ? ", anticipating" : "");
    report_ratio(run, name, result.seconds, false, plan->limit);
    overlap = fmaxf(overlap, result.overlap);
  }
  snprintf(name, sizeof name, "%s: the deepest overlap, against a radius", plan->name);
  report_ratio(run, name, overlap, false, DEEPEST_ALLOWED);
}

static void report_tick_rates(bench_run *run, const street *plan) {
  static const uint32_t rates[] = {10, 30, 60, 240};
  float least = INFINITY, most = 0;
  char name[96];
  for (size_t i = 0; i < COUNT_OF(rates); i++) {
    street_setting setting = usual_street_setting();
    street_result result;
    myr_error error;
    setting.tick_rate = rates[i];
    if (!bench_ok(run, walk_street(plan, &setting, &result, &error), &error))
      return;
    least = fminf(least, result.seconds);
    most = fmaxf(most, result.seconds);
  }
  snprintf(name, sizeof name, "%s: the slowest tick rate over the quickest", plan->name);
  report_ratio(run, name, most / least, false, 1.15);
}

/* People's flows are from the Hermes experiments (Forschungszentrum Jülich,
 * doi:10.34735/ped.2009.6). */
static void report_gap_flows(bench_run *run, float radius, float speed) {
  static const struct {
    float width, people;
  } gaps[] = {{2.4F, 6.1F}, {3, 7.2F}, {3.6F, 9}, {4.4F, 10.9F}, {5, 13.8F}};
  street_setting setting = usual_street_setting();
  setting.cell_size = 0.2F;
  setting.radius = radius;
  setting.speed = speed;
  for (size_t i = 0; i < COUNT_OF(gaps); i++) {
    char name[96];
    float flow;
    myr_error error;
    if (!bench_ok(run, measure_gap_flow(gaps[i].width, &setting, &flow, &error), &error))
      return;
    snprintf(name, sizeof name, "radius %.2f m, a gap of %.1f m (people: %.1f)", (double)radius,
             (double)gaps[i].width, (double)gaps[i].people);
    report_figure(run, name, flow, "a second");
  }
}

static void run_flow(bench_run *run) {
  for (const street *plan = streets; plan->name; plan++)
    report_street(run, plan);
  for (const street *plan = streets; plan->name; plan++)
    if (plan->crowds[0].count <= 200)
      report_tick_rates(run, plan);
  report_gap_flows(run, 0.2F, 1.34F);
  report_gap_flows(run, 0.28F, 1.34F);
}

const benchmark flow_benchmark = {
    "flow",
    "Crowds walk through streets and gaps at 30 Hz. The figure is "
    "the simulated time until the last has\n"
    "left, and overlaps count from 6 s on. The gaps are also walked "
    "at 10, 60 and 240 Hz. Flows are of\n"
    "160 for each metre of the gap, at 1.34 m/s, from the first fifth to the last.",
    run_flow};
