#include "base/text.h"
#include "cli/cli.h"
#include "cli/think/dry_run.h"

#include <string.h>

/* The cells of a printed row: the time, each list, and the reason. */
enum { TIME_CELL, FIRST_LIST, REASON_CELL = FIRST_LIST + OUTCOME_LISTS, CELLS };
enum { WIDEST_PADDING = 40 }; /* characters; a longer cell pushes only its own row along */
enum { TIME_DIGITS = 15 };    /* as many as a double keeps of what a table gives */

static const char *const headings[CELLS] = {"time",      "active", "started",
                                            "cancelled", "plan",   "reason"};

static const char *name_of(const dry_run *r, uint32_t node) {
  return myr_program_node(r->program, node)->name;
}

/* Writes one cell over `text`, and returns it; or NULL when out of memory. */
static const char *word_cell(const dry_run *r, const outcome *result, int cell, myr_buffer *text) {
  text->size = 0;
  if (cell == TIME_CELL) {
    char time[32];
    snprintf(time, sizeof time, "%.*g", TIME_DIGITS, r->time);
    myr_buffer_add_text(text, time);
  } else if (cell == REASON_CELL) {
    size_t size = myr_trace_describe(r->program, r->minds.trace, NULL, 0) + 1;
    char *room = myr_buffer_extend(text, size);
    myr_trace_describe(r->program, r->minds.trace, room, room ? size : 0);
  } else {
    const node_list *list = &result->lists[cell - FIRST_LIST];
    for (uint32_t i = 0; i < list->count; i++) {
      myr_buffer_add_text(text, i ? ", " : "");
      myr_buffer_add_text(text, name_of(r, list->nodes[i]));
    }
    myr_buffer_add_text(text, list->count ? "" : "-");
  }
  myr_buffer_add(text, "", 1);
  return text->failed ? NULL : text->bytes;
}

static void print_json_row(const dry_run *r, const outcome *result, double time,
                           const char *reason) {
  myr_buffer line = myr_buffer_make(NULL);
  myr_json_writer *json = &(myr_json_writer){.out = &line, .layout = MYR_JSON_ONE_LINE};
  myr_put_object(json, NULL);
  myr_put_digits(json, headings[TIME_CELL], time, TIME_DIGITS);
  for (int k = 0; k < OUTCOME_LISTS; k++) {
    myr_put_list(json, headings[FIRST_LIST + k]);
    for (uint32_t n = 0; n < result->lists[k].count; n++)
      myr_put_text(json, NULL, name_of(r, result->lists[k].nodes[n]));
    myr_end_list(json);
  }
  myr_put_text(json, headings[REASON_CELL], reason);
  myr_end_object(json);
  print_buffer(stdout, &line);
}

static bool print_json_rows(dry_run *r, const fact_table *table, myr_buffer *text) {
  const table_row *row;
  restart_dry_run(r);
  for (size_t i = 0; (row = fact_table_row(table, i)); i++) {
    outcome result = decide_row(r, table, row);
    const char *reason = word_cell(r, &result, REASON_CELL, text);
    if (!reason)
      return false;
    print_json_row(r, &result, row->time, reason);
  }
  return true;
}

static int count_characters(const char *text) {
  int count = 0;
  for (; *text; text++)
    count += !myr_is_utf8_tail(*text);
  return count;
}

/* A run is the same every time, so one that prints nothing can size the columns. The plan's has no
 * width, and is left out, if there never is one. */
static bool measure_columns(dry_run *r, const fact_table *table, myr_buffer *text, int *widths) {
  const table_row *row;
  bool has_plan = false;
  for (int cell = 0; cell < CELLS; cell++)
    widths[cell] = count_characters(headings[cell]);
  restart_dry_run(r);
  for (size_t i = 0; (row = fact_table_row(table, i)); i++) {
    outcome result = decide_row(r, table, row);
    has_plan |= result.lists[PLAN].count > 0;
    for (int cell = 0; cell < REASON_CELL; cell++) {
      const char *words = word_cell(r, &result, cell, text);
      if (!words)
        return false;
      int width = count_characters(words);
      if (width > widths[cell] && width <= WIDEST_PADDING)
        widths[cell] = width;
    }
  }
  if (!has_plan)
    widths[FIRST_LIST + PLAN] = 0;
  return true;
}

static void print_cell(const char *words, int cell, const int *widths) {
  if (!widths[cell])
    return;
  print_plain_text(stdout, words);
  int padding = widths[cell] - count_characters(words);
  if (cell == REASON_CELL)
    putchar('\n');
  else
    printf("%*s  ", padding > 0 ? padding : 0, "");
}

static bool print_plain_rows(dry_run *r, const fact_table *table, myr_buffer *text) {
  const table_row *row;
  int widths[CELLS];
  if (!measure_columns(r, table, text, widths))
    return false;
  for (int cell = 0; cell < CELLS; cell++)
    print_cell(headings[cell], cell, widths);
  restart_dry_run(r);
  for (size_t i = 0; (row = fact_table_row(table, i)); i++) {
    outcome result = decide_row(r, table, row);
    for (int cell = 0; cell < CELLS; cell++) {
      const char *words = word_cell(r, &result, cell, text);
      if (!words)
        return false;
      print_cell(words, cell, widths);
    }
  }
  return true;
}

static void note_skipped_columns(const fact_table *table) {
  for (size_t at = 0; at < table->skipped.size; at += strlen(table->skipped.bytes + at) + 1) {
    fputs("myriad: note: the column '", stderr);
    print_plain_text(stderr, table->skipped.bytes + at);
    fputs("' is no fact or parameter of the brain, and is skipped as remarks\n", stderr);
  }
}

static int think_through(dry_run *r, const char *path, bool json) {
  myr_error error;
  fact_table table;
  myr_buffer text = myr_buffer_make(NULL);
  int status = EXIT_DONE;
  if (read_fact_table(path, r->inputs, r->input_count, &table, &error) != MYR_OK) {
    status = report_error(&error);
  } else {
    note_skipped_columns(&table);
    if (!(json ? print_json_rows : print_plain_rows)(r, &table, &text))
      status = complain("out of memory for the output");
  }
  myr_buffer_free(&text);
  free_fact_table(&table);
  return status;
}

static int think(int argc, char **argv) {
  enum { JSON = 256, SEED };
  static const struct option options[] = {{"json", 0, NULL, JSON}, {"seed", 1, NULL, SEED}, {0}};
  bool json = false;
  uint64_t seed = 1;
  for (int option; (option = next_option(argc, argv, ":", options)) != NO_MORE_OPTIONS;)
    if (option == JSON)
      json = true;
    else if (option != SEED || !parse_whole("--seed", optarg, 0, UINT64_MAX, &seed))
      return EXIT_BAD_INPUT;
  if (argc - optind < 2)
    return complain("'think' needs a brain and a table of facts; see 'myriad think --help'");
  if (argc - optind > 2)
    return complain("unexpected argument '%s': 'think' takes just a brain and a table of facts",
                    argv[optind + 2]);
  myr_error error;
  dry_run r;
  int status = open_dry_run(argv[optind], seed, &r, &error) == MYR_OK
                   ? think_through(&r, argv[optind + 1], json)
                   : report_error(&error);
  close_dry_run(&r);
  return status;
}

const command think_command = {
    "think", "Test a brain against a table of facts",
    "Usage: myriad think BRAIN FACTS.csv [--json] [--seed S]\n\n"
    "Runs a brain with no world, one decision a row, and prints the tasks that are active,\n"
    "started and cancelled, the plan, and the reason.\n\n"
    "The table has a 'time' column in seconds, and a column for each fact or parameter that it\n"
    "sets. An empty cell keeps the last value. 'wait' runs by that clock. Every other task keeps\n"
    "running until a 'finish' column says 'succeeded' or 'failed', which ends the first running\n"
    "task before that row's decision. Commas, semicolons or tabs separate the cells.\n\n"
    "  --json    print one JSON object a row\n"
    "  --seed S  the seed of random choices (default 1)\n\n"
    "Example:\n"
    "  myriad think guard.brain.json facts.csv\n\n"
    "  time,health,target_seen,finish\n"
    "  0,1,FALSE,\n"
    "  1,,TRUE,\n"
    "  2.5,0.2,,failed\n",
    think};
