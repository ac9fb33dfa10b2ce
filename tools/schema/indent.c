/* Laying JSON out in lines, so that a change to a generated file makes a small diff. */
#include "schema.h"

enum { WIDTH = 100 };

/* The comma or bracket that ends the entry at `text`, or the end of the text. */
static const char *end_of_entry(const char *text) {
  bool is_quoted = false;
  for (int depth = 0; *text; text++) {
    if (is_quoted && *text == '\\')
      text++;
    else if (*text == '"')
      is_quoted = !is_quoted;
    else if (!is_quoted && strchr("[{", *text))
      depth++;
    else if (!is_quoted && strchr(",]}", *text) && !depth)
      break;
    else if (!is_quoted && strchr("]}", *text))
      depth--;
  }
  return text;
}

/* An entry is a value, with its key if it has one. Gives its end. */
static const char *print_entry(FILE *file, const char *text, int indent) {
  const char *end = end_of_entry(text);
  if (indent + (end - text) < WIDTH || !strchr("]}", end[-1])) {
    fprintf(file, "%*s%.*s", indent, "", (int)(end - text), text);
    return end;
  }
  const char *at = strpbrk(text, "[{"); /* no key in a schema has a bracket */
  fprintf(file, "%*s%.*s", indent, "", (int)(at + 1 - text), text);
  while (at < end - 1) {
    fputs(*at == ',' ? ",\n" : "\n", file);
    at = print_entry(file, at + 1 + (at[1] == ' '), indent + 2);
  }
  fprintf(file, "\n%*s%c", indent, "", end[-1]);
  return end;
}

void print_indented(FILE *file, const char *json) {
  print_entry(file, json, 0);
  fputc('\n', file);
}
