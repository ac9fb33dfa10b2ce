/* Reading the cells of a table that a spreadsheet saved. */
#ifndef MYRIAD_CLI_THINK_CSV_H
#define MYRIAD_CLI_THINK_CSV_H

#include "base/source.h"

typedef struct csv_reader {
  const myr_source *source;
  size_t at;
  char separator;
  bool has_key; /* see csv_open */
} csv_reader;

/* Part of the source, without its quotes and the spaces round it. */
typedef struct csv_cell {
  size_t offset, length;
  bool ends_row;
} csv_cell;

/* Starts at the header: the first row with a cell that reads `key`, which also shows what the
 * separator is. Rows above it are titles. With no such row, starts at the top. */
csv_reader csv_open(const myr_source *source, const char *key);

bool csv_has_row(const csv_reader *reader);
myr_status csv_read_cell(csv_reader *reader, csv_cell *cell, myr_error *error);

/* Ignores case. */
bool csv_cell_is(const csv_reader *reader, csv_cell cell, const char *word);

#endif
