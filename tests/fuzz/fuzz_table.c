/* A table of facts, which is then run as `myriad think` does. */
#include "mutate.h"

#include "cli/think/dry_run.h"

enum { MOST_ROWS = 40 };

static dry_run mind;

static void prepare(void) {
  myr_error error = {0};
  require_ok(open_dry_run(in_folder("thinker.brain.json").text, 1, &mind, &error), &error);
}

static void run(const uint8_t *bytes, size_t size) {
  file_path path = in_folder("input");
  fact_table table;
  const table_row *row;
  myr_error error = {0};
  char reason[200];
  write_path(path.text, bytes, size);
  restart_dry_run(&mind);
  if (accepted(read_fact_table(path.text, mind.inputs, mind.input_count, &table, &error), &error))
    for (size_t i = 0; i < MOST_ROWS && (row = fact_table_row(&table, i)); i++) {
      REQUIRE(!i || row->time >= fact_table_row(&table, i - 1)->time);
      decide_row(&mind, &table, row);
      myr_trace_describe(mind.program, mind.minds.trace, reason, sizeof reason);
    }
  free_fact_table(&table);
}

static void make_seeds(void) {
  add_text_seed("time,health,target_seen,finish\n0,1,FALSE,\n1,,TRUE,\n2.5,0.2,,failed\n"
                "9,1,,succeeded\n");
  add_text_seed("sep=;\r\nA title\r\n\"Time\";armed;hidden;boldness;home\r\n-1;1;0;1,250;x\r\n"
                "1e3;\" 50 %\";\xe2\x88\x92"
                "1,5\r\n");
  add_text_seed("time\ttarget_distance\tnoise_heard\n0\t3\t1\n\n4\t1.250\t0\n");
}

static void mutate(draft *input) {
  (one_in(2) ? mutate_number : mutate_text)(input);
}

const fuzz_target target = {
    .prepare = prepare, .make_seeds = make_seeds, .run = run, .mutate = mutate};
