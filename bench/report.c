#include "bench/bench.h"

enum { FIGURE_DIGITS = 6 };

/* Each row is shown as soon as it is measured. */
static void print_so_far(bench_run *run) {
  if (run->json)
    print_buffer(stdout, &run->unprinted);
  fflush(stdout);
}

static void start_json(bench_run *run) {
  run->unprinted = myr_buffer_make(NULL);
  run->writer = (myr_json_writer){.out = &run->unprinted, .layout = MYR_JSON_INDENTED};
  myr_put_object(&run->writer, NULL);
  myr_put_list(&run->writer, "benchmarks");
}

static void end_list_and_object(bench_run *run) {
  if (!run->json)
    return;
  myr_end_list(&run->writer);
  myr_end_object(&run->writer);
  print_so_far(run);
}

void run_benchmark(bench_run *run, const benchmark *which) {
  if (run->json) {
    if (!run->benchmarks)
      start_json(run);
    myr_put_object(&run->writer, NULL);
    myr_put_text(&run->writer, "name", which->name);
    myr_put_text(&run->writer, "method", which->method);
    myr_put_list(&run->writer, "results");
  } else {
    printf("%s== %s ==\n%s\n\n", run->benchmarks ? "\n" : "", which->name, which->method);
  }
  print_so_far(run);
  run->benchmarks++;
  which->run(run);
  end_list_and_object(run);
}

void finish_benchmarks(bench_run *run) {
  end_list_and_object(run);
}

static void start_row(bench_run *run, const char *name) {
  if (run->json) {
    myr_put_object(&run->writer, NULL);
    myr_put_text(&run->writer, "name", name);
  } else {
    printf("  %-52s", name);
  }
}

static void end_row(bench_run *run) {
  if (run->json)
    myr_end_object(&run->writer);
  else
    putchar('\n');
  print_so_far(run);
}

static void put_figure(bench_run *run, double value, const char *unit) {
  myr_put_digits(&run->writer, "value", value, FIGURE_DIGITS);
  myr_put_text(&run->writer, "unit", unit);
}

void report_figure(bench_run *run, const char *name, double value, const char *unit) {
  start_row(run, name);
  if (run->json)
    put_figure(run, value, unit);
  else
    printf(" %10.*f %s", value >= 100 || value == (int)value ? 0 : value >= 1 ? 2 : 4, value, unit);
  end_row(run);
}

void report_ratio(bench_run *run, const char *name, double value, bool at_least, double target) {
  bool is_met = at_least ? value >= target : value <= target;
  start_row(run, name);
  if (run->json) {
    put_figure(run, value, "times");
    myr_put_digits(&run->writer, at_least ? "at_least" : "at_most", target, FIGURE_DIGITS);
    myr_put_flag(&run->writer, "met", is_met);
  } else {
    printf(" %10.*f times (target: at %s %g, %s)", value < 2 ? 3 : 2, value,
           at_least ? "least" : "most", target, is_met ? "met" : "missed");
  }
  end_row(run);
}

void report_check(bench_run *run, const char *name, bool passed) {
  start_row(run, name);
  if (run->json)
    myr_put_flag(&run->writer, "passed", passed);
  else
    printf(" %10s", passed ? "yes" : "NO");
  end_row(run);
  if (!passed)
    run->status = EXIT_CHECK_FAILED;
}

void report_skipped(bench_run *run, const char *name, const char *reason) {
  start_row(run, name);
  if (run->json) {
    myr_put_text(&run->writer, "skipped", reason);
  } else {
    fputs("    skipped: ", stdout);
    print_plain_text(stdout, reason);
  }
  end_row(run);
}

bool bench_ok(bench_run *run, myr_status status, const myr_error *error) {
  if (status == MYR_OK)
    return true;
  report_error(error);
  report_check(run, "the benchmark could be set up", false);
  return false;
}
