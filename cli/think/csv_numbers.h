/* Numbers as spreadsheets write them, with a decimal point or a decimal comma. */
#ifndef MYRIAD_CLI_THINK_CSV_NUMBERS_H
#define MYRIAD_CLI_THINK_CSV_NUMBERS_H

#include "cli/think/csv.h"

/* How a table has used one mark. In 1,250 or 1.250 it might also group thousands. */
typedef struct csv_mark_use {
  bool is_decimal;
  csv_cell first_doubt; /* empty if there is none */
} csv_mark_use;

/* Start it as zeros. */
typedef struct csv_marks {
  csv_mark_use point, comma;
} csv_marks;

/* Takes a sign, an exponent and a percent sign too. A number that is too large gives infinity. */
bool csv_read_number(const csv_reader *reader, csv_cell cell, csv_marks *marks, double *number);

/* After the last cell: fails if the rest of the table leaves the meaning of a number open. */
myr_status csv_check_marks(const csv_reader *reader, const csv_marks *marks, myr_error *error);

#endif
