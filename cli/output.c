/* Writing files without losing older ones, and writing names without letting them act. */
#include "base/text.h"
#include "cli/cli.h"

#include <string.h>
#include <sys/stat.h>

bool open_output(myr_output *out, const char *path) {
  myr_error error;
  return myr_output_open(out, path, NULL, &error) == MYR_OK || !report_error(&error);
}

bool close_output(myr_output *out, bool keep) {
  myr_error error;
  return myr_output_close(out, keep, &error) == MYR_OK || !report_error(&error);
}

bool write_output(const char *path, const void *bytes, size_t size) {
  myr_output out;
  if (!open_output(&out, path))
    return false;
  fwrite(bytes, 1, size, out.file);
  return close_output(&out, true);
}

bool is_same_file(const char *a, const char *b) {
  struct stat first, second;
  if (!a || !b)
    return false;
  if (stat(a, &first) != 0 || stat(b, &second) != 0)
    return strcmp(a, b) == 0;
  return S_ISREG(first.st_mode) && first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

void print_buffer(FILE *file, myr_buffer *buffer) {
  if (buffer->failed)
    complain("out of memory for the output");
  else
    fwrite(buffer->bytes, 1, buffer->size, file);
  myr_buffer_free(buffer);
}

/* A spreadsheet would run a cell that starts like a formula, so that gets an apostrophe. */
void print_csv_text(FILE *file, const char *text) {
  bool is_formula = *text && strchr("=+-@\t\r", *text);
  if (!is_formula && !strpbrk(text, ",;\"\r\n")) {
    fputs(text, file);
    return;
  }
  fputs(is_formula ? "\"'" : "\"", file);
  for (; *text; text++)
    fprintf(file, "%s%c", *text == '"' ? "\"" : "", *text);
  fputc('"', file);
}

void print_plain_text(FILE *file, const char *text) {
  while (*text) {
    size_t control = myr_control_size(text);
    fputc(control ? '?' : *text, file);
    text += control ? control : 1;
  }
}
