/* The table that `myriad think` reads: a time, a task's result and some new values in each row. */
#ifndef MYRIAD_CLI_THINK_FACT_TABLE_H
#define MYRIAD_CLI_THINK_FACT_TABLE_H

#include "base/buffer.h"
#include "myriad/brain.h"

/* Something that a column may name. */
typedef struct table_input {
  const char *name;
  bool is_number; /* otherwise a point or a subject, whose cells are passed over */
  float initial;
} table_input;

typedef struct table_change {
  uint32_t input;
  float value;
} table_change;

typedef struct table_row {
  double time;                     /* seconds; never less than the row above */
  myr_result finish;               /* MYR_RUNNING for an empty cell */
  size_t first_change, end_change; /* its cells that are not empty */
} table_row;

typedef struct fact_table {
  myr_buffer rows, changes; /* of table_row and table_change */
  myr_buffer skipped;       /* the names of the columns of remarks, each with its NUL */
} fact_table;

/* Free the table whatever the result. */
myr_status read_fact_table(const char *path, const table_input *inputs, uint32_t input_count,
                           fact_table *table, myr_error *error);
void free_fact_table(fact_table *table);

/* NULL past the last. */
const table_row *fact_table_row(const fact_table *table, size_t row);

/* Writes the row's cells over `values`, which has one for each input. */
void apply_table_row(const fact_table *table, const table_row *row, float *values);

#endif
