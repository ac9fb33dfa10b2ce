#include "cli/think/csv_numbers.h"

#include "base/text.h"

#include <string.h>

static const char digits[] = "0123456789", typeset_minus[] = "\xe2\x88\x92";

static void note_mark(csv_mark_use *use, const char *number, csv_cell cell) {
  size_t before = strspn(number, digits);
  const char *after = number + before + 1;
  bool may_group =
      before >= 1 && before <= 3 && *number != '0' && strspn(after, digits) == 3 && !after[3];
  if (!may_group)
    use->is_decimal = true;
  else if (!use->first_doubt.length)
    use->first_doubt = cell;
}

bool csv_read_number(const csv_reader *reader, csv_cell cell, csv_marks *marks, double *number) {
  char copy[400] = {0}; /* room for any double written out in full */
  if (cell.length >= sizeof copy)
    return false;
  memcpy(copy, reader->source->text + cell.offset, cell.length);
  size_t minus = *copy == '-' ? 1 : strncmp(copy, typeset_minus, 3) == 0 ? 3 : 0;
  char *text = copy + (*copy == '+' ? 1 : minus), *mark = text + strspn(text, digits);
  csv_mark_use *use = *mark == ',' ? &marks->comma : *mark == '.' ? &marks->point : NULL;
  if (use)
    *mark = '.';
  size_t length = myr_parse_number(text, number);
  const char *rest = text + length;
  bool is_percent = !strcmp(rest, "%") || !strcmp(rest, " %") || !strcmp(rest, "\xc2\xa0%");
  if (!length || (*rest && !is_percent))
    return false;
  if (use)
    note_mark(use, text, cell);
  *number /= (minus ? -1 : 1) * (is_percent ? 100 : 1);
  return true;
}

static myr_status check_mark(const csv_reader *reader, const csv_mark_use *use, bool is_expected,
                             myr_error *error) {
  csv_cell cell = use->first_doubt;
  if (!cell.length || use->is_decimal || is_expected)
    return MYR_OK;
  return myr_fail_at(reader->source, cell.offset, error,
                     "'%.*s' could be thousands or a fraction; write thousands with no mark, or "
                     "add a 0 to the fraction",
                     (int)cell.length, reader->source->text + cell.offset);
}

myr_status csv_check_marks(const csv_reader *reader, const csv_marks *marks, myr_error *error) {
  MYR_TRY(check_mark(reader, &marks->comma, reader->separator == ';' && !marks->point.is_decimal,
                     error));
  return check_mark(reader, &marks->point,
                    !marks->comma.is_decimal && !marks->comma.first_doubt.length, error);
}
