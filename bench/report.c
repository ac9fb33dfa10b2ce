#include "bench/bench.h"

void run_benchmark(bench_run *run, const benchmark *which) {
  if (run->json) {
    printf("%s\n  {\"name\": \"%s\", \"method\": ", run->benchmarks ? "," : "{\"benchmarks\": [",
           which->name);
    print_json_text(stdout, which->method);
    fputs(", \"results\": [", stdout);
  } else {
    printf("%s== %s ==\n%s\n\n", run->benchmarks ? "\n" : "", which->name, which->method);
  }
  fflush(stdout);
  run->benchmarks++;
  run->rows = 0;
  which->run(run);
  if (run->json)
    fputs("\n  ]}", stdout);
}

void finish_benchmarks(const bench_run *run) {
  if (run->json)
    puts("\n]}");
}

static void start_row(bench_run *run, const char *name) {
  if (run->json) {
    printf("%s\n    {\"name\": ", run->rows++ ? "," : "");
    print_json_text(stdout, name);
  } else {
    printf("  %-52s", name);
  }
}

void report_figure(bench_run *run, const char *name, double value, const char *unit) {
  start_row(run, name);
  if (run->json)
    printf(", \"value\": %.6g, \"unit\": \"%s\"}", value, unit);
  else
    printf(" %10.*f %s\n",
           value >= 100 || value == (int)value ? 0
           : value >= 1                        ? 2
                                               : 4,
           value, unit);
  fflush(stdout);
}

void report_ratio(bench_run *run, const char *name, double value, bool at_least, double target) {
  bool is_met = at_least ? value >= target : value <= target;
  start_row(run, name);
  if (run->json)
    printf(", \"value\": %.6g, \"unit\": \"times\", \"%s\": %g, \"met\": %s}", value,
           at_least ? "at_least" : "at_most", target, is_met ? "true" : "false");
  else
    printf(" %10.*f times (target: at %s %g, %s)\n", value < 2 ? 3 : 2, value,
           at_least ? "least" : "most", target, is_met ? "met" : "missed");
}

void report_check(bench_run *run, const char *name, bool passed) {
  start_row(run, name);
  if (run->json)
    printf(", \"passed\": %s}", passed ? "true" : "false");
  else
    printf(" %10s\n", passed ? "yes" : "NO");
  if (!passed)
    run->status = EXIT_CHECK_FAILED;
}

void report_skipped(bench_run *run, const char *name, const char *reason) {
  start_row(run, name);
  fputs(run->json ? ", \"skipped\": " : "    skipped: ", stdout);
  (run->json ? print_json_text : print_plain_text)(stdout, reason);
  putchar(run->json ? '}' : '\n');
}

bool bench_ok(bench_run *run, myr_status status, const myr_error *error) {
  if (status == MYR_OK)
    return true;
  report_error(error);
  report_check(run, "the benchmark could be set up", false);
  return false;
}
