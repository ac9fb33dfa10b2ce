#include "cli/think/fact_table.h"

#include "base/text.h"
#include "cli/think/csv_numbers.h"
#include "scene/files.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum { MAX_FILE_SIZE = 64 << 20, MAX_SHOWN = 80, MAX_UNKNOWN = 256 };

/* Up to here a double holds every unit of myr_time. */
#define MAX_SECONDS 1e11

typedef enum column_kind { UNNAMED, TIME, FINISH, INPUT, UNKNOWN } column_kind;

typedef struct column {
  column_kind kind;
  uint32_t input; /* MYR_NONE if it sets none */
  csv_cell name;
  size_t values, remarks; /* how many cells of each sort an unknown one has */
} column;

typedef struct table_reader {
  myr_arena arena;
  csv_reader csv;
  csv_marks marks;
  const table_input *inputs;
  uint32_t input_count;
  column *columns;
  uint32_t column_count, column_capacity, unknown_count;
  fact_table *table;
  myr_error *error;
} table_reader;

#define fail_at_cell(r, cell, ...)                                                                 \
  myr_fail_at((r)->csv.source, (cell).offset, (r)->error, __VA_ARGS__)

/* For a message, so a long one is cut between characters. */
static const char *shown(table_reader *r, csv_cell cell) {
  const char *text = r->csv.source->text + cell.offset;
  size_t length = cell.length < MAX_SHOWN ? cell.length : MAX_SHOWN;
  while (length < cell.length && myr_is_utf8_tail(text[length]))
    length++;
  const char *copy = myr_arena_text(&r->arena, text, length);
  return copy ? copy : "";
}

/* Spreadsheets capitalise what is typed, so case matters only between names that differ by it. */
static uint32_t find_input(const table_reader *r, csv_cell cell) {
  uint32_t found = MYR_NONE, matches = 0;
  for (uint32_t i = 0; i < r->input_count; i++) {
    if (!csv_cell_is(&r->csv, cell, r->inputs[i].name))
      continue;
    if (memcmp(r->inputs[i].name, r->csv.source->text + cell.offset, cell.length) == 0)
      return i;
    found = i;
    matches++;
  }
  return matches == 1 ? found : MYR_NONE;
}

static myr_suggestion suggest_column(table_reader *r, csv_cell cell) {
  myr_suggestion suggestion = myr_suggestion_make(shown(r, cell));
  myr_suggestion_offer(&suggestion, "time");
  myr_suggestion_offer(&suggestion, "finish");
  for (uint32_t i = 0; i < r->input_count; i++)
    if (r->inputs[i].is_number)
      myr_suggestion_offer(&suggestion, r->inputs[i].name);
  return suggestion;
}

static myr_status fail_for_unknown_column(table_reader *r, csv_cell cell) {
  myr_suggestion suggestion = suggest_column(r, cell);
  return fail_at_cell(r, cell, "unknown column '%s': it is no fact or parameter of the brain%s",
                      suggestion.wrong, myr_suggestion_hint(&suggestion));
}

/* Skipping a misspelt fact would change the result, so a column of values is never skipped. */
static bool holds_remarks(table_reader *r, const column *c) {
  myr_suggestion suggestion = suggest_column(r, c->name);
  return myr_suggestion_is_close(&suggestion) ? c->remarks && !c->values : c->remarks >= c->values;
}

static myr_status skip_remarks(table_reader *r) {
  for (const column *c = r->columns; c < r->columns + r->column_count; c++) {
    if (c->kind != UNKNOWN)
      continue;
    if (!holds_remarks(r, c))
      return fail_for_unknown_column(r, c->name);
    const char *name = shown(r, c->name);
    myr_buffer_add(&r->table->skipped, name, strlen(name) + 1);
  }
  return r->table->skipped.failed ? myr_fail_memory(r->error, "the table") : MYR_OK;
}

static bool has_column(const table_reader *r, column wanted) {
  for (uint32_t i = 0; i < r->column_count; i++)
    if (r->columns[i].kind == wanted.kind &&
        (wanted.kind != INPUT || r->columns[i].input == wanted.input))
      return true;
  return false;
}

static myr_status add_column(table_reader *r, csv_cell cell) {
  uint32_t input = cell.length ? find_input(r, cell) : MYR_NONE;
  column added = {.kind = !cell.length                           ? UNNAMED
                          : csv_cell_is(&r->csv, cell, "time")   ? TIME
                          : csv_cell_is(&r->csv, cell, "finish") ? FINISH
                          : input != MYR_NONE                    ? INPUT
                                                                 : UNKNOWN,
                  .input = input,
                  .name = cell};
  if (added.kind == UNKNOWN && (!r->csv.has_key || ++r->unknown_count > MAX_UNKNOWN))
    return fail_for_unknown_column(r, cell);
  if (added.kind != UNNAMED && added.kind != UNKNOWN && has_column(r, added))
    return fail_at_cell(r, cell, "the column '%s' is repeated", shown(r, cell));
  r->columns =
      myr_arena_grow(&r->arena, r->columns, r->column_count, &r->column_capacity, sizeof added);
  if (!r->columns)
    return myr_fail_memory(r->error, "the table's columns");
  r->columns[r->column_count++] = added;
  return MYR_OK;
}

static myr_status read_header(table_reader *r) {
  size_t start = r->csv.at;
  bool is_blank = true;
  while (is_blank && csv_has_row(&r->csv)) {
    start = r->csv.at;
    r->column_count = 0;
    for (csv_cell cell = {0}; !cell.ends_row; is_blank &= !cell.length) {
      MYR_TRY(csv_read_cell(&r->csv, &cell, r->error));
      MYR_TRY(add_column(r, cell));
    }
  }
  if (has_column(r, (column){.kind = TIME}))
    return MYR_OK;
  return myr_fail_at(r->csv.source, is_blank ? 0 : start, r->error,
                     "%sthe header needs a 'time' column, in seconds",
                     is_blank ? "the table is empty: " : "");
}

static myr_status read_time(table_reader *r, csv_cell cell, table_row *row) {
  double time;
  if (!csv_read_number(&r->csv, cell, &r->marks, &time))
    return fail_at_cell(r, cell, "the time must be a number of seconds, not '%s'", shown(r, cell));
  if (fabs(time) > MAX_SECONDS)
    return fail_at_cell(r, cell, "the time must be within %g seconds of 0", MAX_SECONDS);
  if (r->table->rows.size && time < row->time)
    return fail_at_cell(r, cell, "the time goes backwards, from %.15g to %.15g", row->time, time);
  row->time = time == 0 ? 0 : time; /* never -0 */
  return MYR_OK;
}

static myr_status read_finish(table_reader *r, csv_cell cell, table_row *row) {
  row->finish = csv_cell_is(&r->csv, cell, "succeeded") ? MYR_SUCCEEDED
                : csv_cell_is(&r->csv, cell, "failed")  ? MYR_FAILED
                                                        : MYR_RUNNING;
  if (row->finish != MYR_RUNNING)
    return MYR_OK;
  return fail_at_cell(r, cell, "'finish' must be 'succeeded', 'failed' or empty, not '%s'",
                      shown(r, cell));
}

static myr_status read_value(table_reader *r, csv_cell cell, uint32_t input, table_row *row) {
  if (input == MYR_NONE || !r->inputs[input].is_number)
    return MYR_OK;
  const char *name = r->inputs[input].name;
  double value = csv_cell_is(&r->csv, cell, "true");
  if (value == 0 && !csv_cell_is(&r->csv, cell, "false") &&
      !csv_read_number(&r->csv, cell, &r->marks, &value))
    return fail_at_cell(r, cell, "'%s' must be a number, TRUE or FALSE, not '%s'", name,
                        shown(r, cell));
  if (fabs(value) > FLT_MAX)
    return fail_at_cell(r, cell, "'%s' is too large: the most is %.2g", name, (double)FLT_MAX);
  myr_buffer_add(&r->table->changes, &(table_change){input, (float)value}, sizeof(table_change));
  row->end_change++;
  return MYR_OK;
}

static bool is_value(const table_reader *r, csv_cell cell) {
  static const char *const words[] = {"true", "false", "succeeded", "failed"};
  for (uint32_t i = 0; i < MYR_COUNT_OF(words); i++)
    if (csv_cell_is(&r->csv, cell, words[i]))
      return true;
  return csv_read_number(&r->csv, cell, &(csv_marks){0}, &(double){0});
}

static myr_status read_cell(table_reader *r, csv_cell cell, column at, table_row *row) {
  if (at.kind == UNNAMED)
    return fail_at_cell(r, cell, "'%s' is in a column that has no name%s", shown(r, cell),
                        r->csv.separator == ',' ? "; a decimal comma needs quotes here" : "");
  if (at.kind == FINISH)
    return read_finish(r, cell, row);
  if (at.kind == TIME) /* which also sets a fact of that name */
    MYR_TRY(read_time(r, cell, row));
  return read_value(r, cell, at.input, row);
}

static myr_status read_rows(table_reader *r) {
  table_row row = {0};
  while (csv_has_row(&r->csv)) {
    row = (table_row){row.time, MYR_RUNNING, row.end_change, row.end_change};
    bool is_blank = true;
    csv_cell cell = {0};
    for (size_t index = 0; !cell.ends_row; index++) {
      MYR_TRY(csv_read_cell(&r->csv, &cell, r->error));
      column beyond = {.kind = UNNAMED};
      column *at = index < r->column_count ? &r->columns[index] : &beyond;
      if (cell.length && at->kind == UNKNOWN) {
        ++*(is_value(r, cell) ? &at->values : &at->remarks);
      } else if (cell.length) {
        MYR_TRY(read_cell(r, cell, *at, &row));
        is_blank = false;
      }
    }
    if (!is_blank)
      myr_buffer_add(&r->table->rows, &row, sizeof row);
  }
  if (r->table->rows.failed || r->table->changes.failed)
    return myr_fail_memory(r->error, "the table");
  return csv_check_marks(&r->csv, &r->marks, r->error);
}

static myr_status read_file(table_reader *r, const char *path, myr_source *source) {
  MYR_TRY(myr_read_text_file(&r->arena, path, MAX_FILE_SIZE, source, r->error));
  r->csv = csv_open(source, "time");
  MYR_TRY(read_header(r));
  MYR_TRY(read_rows(r));
  return skip_remarks(r);
}

myr_status read_fact_table(const char *path, const table_input *inputs, uint32_t input_count,
                           fact_table *table, myr_error *error) {
  *table = (fact_table){myr_buffer_make(NULL), myr_buffer_make(NULL), myr_buffer_make(NULL)};
  myr_source source;
  table_reader reader = {.arena = myr_arena_make(NULL),
                         .inputs = inputs,
                         .input_count = input_count,
                         .table = table,
                         .error = error};
  myr_status status = read_file(&reader, path, &source);
  myr_arena_free(&reader.arena);
  return status;
}

void free_fact_table(fact_table *table) {
  myr_buffer_free(&table->rows);
  myr_buffer_free(&table->changes);
  myr_buffer_free(&table->skipped);
}

const table_row *fact_table_row(const fact_table *table, size_t row) {
  const table_row *rows = (const void *)table->rows.bytes;
  return row < table->rows.size / sizeof *rows ? &rows[row] : NULL;
}

void apply_table_row(const fact_table *table, const table_row *row, float *values) {
  const table_change *changes = (const void *)table->changes.bytes;
  for (size_t i = row->first_change; i < row->end_change; i++)
    values[changes[i].input] = changes[i].value;
}
