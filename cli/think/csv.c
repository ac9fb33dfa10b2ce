#include "cli/think/csv.h"

#include "base/text.h"

#include <string.h>

static const char no_break_space[] = "\xc2\xa0";

/* The bytes of the space that `text` starts with, or 0. */
static size_t space_at(const csv_reader *reader, const char *text) {
  if (*text == ' ' || (*text == '\t' && reader->separator != '\t'))
    return 1;
  return strncmp(text, no_break_space, 2) == 0 ? 2 : 0;
}

static size_t skip_spaces(const csv_reader *reader, size_t at) {
  for (size_t size; (size = space_at(reader, reader->source->text + at));)
    at += size;
  return at;
}

static csv_cell trim(const csv_reader *reader, size_t from, size_t to) {
  const char *text = reader->source->text;
  from = skip_spaces(reader, from);
  size_t end = from;
  for (size_t at = from; at < to;) {
    size_t space = space_at(reader, text + at);
    at += space ? space : 1;
    end = space ? end : at;
  }
  return (csv_cell){from, end - from, false};
}

/* A doubled quote stands for one. No name or value holds a quote, so it is left doubled. */
static const char *closing_quote(const char *opening) {
  const char *quote = strchr(opening + 1, '"');
  while (quote && quote[1] == '"')
    quote = strchr(quote + 2, '"');
  return quote;
}

myr_status csv_read_cell(csv_reader *reader, csv_cell *cell, myr_error *error) {
  const char *text = reader->source->text, stops[] = {reader->separator, '\n', 0};
  size_t start = skip_spaces(reader, reader->at), end;
  if (text[start] == '"') {
    const char *quote = closing_quote(text + start);
    end = quote ? skip_spaces(reader, (size_t)(quote - text) + 1) : start;
    if (!quote || !strchr(stops, text[end]))
      return myr_fail_at(reader->source, start, error,
                         "this quote is not closed at the end of its cell");
    *cell = trim(reader, start + 1, (size_t)(quote - text));
  } else {
    end = start + strcspn(text + start, stops);
    *cell = trim(reader, start, end);
  }
  cell->ends_row = text[end] != reader->separator;
  reader->at = end + (text[end] != 0);
  return MYR_OK;
}

bool csv_has_row(const csv_reader *reader) {
  return reader->at < reader->source->length;
}

bool csv_cell_is(const csv_reader *reader, csv_cell cell, const char *word) {
  return cell.length == strlen(word) &&
         myr_starts_in_any_case(reader->source->text + cell.offset, word);
}

static size_t next_line(const char *text, size_t at) {
  at += strcspn(text + at, "\n");
  return at + (text[at] != 0);
}

/* How many cells the next row has, or 0 if `key` is not among them. Quotes could carry each line's
 * row on to the end of the file, so only the cells that start on this line count. */
static size_t cells_beside(csv_reader reader, const char *key) {
  size_t count = 0, end = next_line(reader.source->text, reader.at);
  bool has_key = false;
  for (csv_cell cell = {0}; !cell.ends_row && reader.at <= end; count++) {
    if (csv_read_cell(&reader, &cell, NULL) != MYR_OK)
      return has_key ? count + 1 : 0;
    has_key |= csv_cell_is(&reader, cell, key);
  }
  return has_key ? count : 0;
}

/* Excel's way to name the separator: a first line of `sep=;`, which may come in quotes. */
static char named_separator(const char *text) {
  text += *text == '"';
  if (!myr_starts_in_any_case(text, "sep=") || strchr("\"\n", text[4]))
    return 0;
  return text[4];
}

csv_reader csv_open(const myr_source *source, const char *key) {
  const char *text = source->text, named[] = {named_separator(text), 0};
  /* The first wins a tie, so that in a lone column a comma is a decimal mark. */
  const char *separators = *named ? named : ";,\t";
  size_t top = *named ? next_line(text, 0) : 0, most = 0;
  const char *first_met = strpbrk(text + top, separators);
  csv_reader best = {source, top, *(first_met ? first_met : separators), false};
  for (size_t line = top; !most && text[line]; line = next_line(text, line))
    for (const char *separator = separators; *separator; separator++) {
      csv_reader reader = {source, line, *separator, true};
      size_t count = cells_beside(reader, key);
      if (count > most) {
        most = count;
        best = reader;
      }
    }
  return best;
}
