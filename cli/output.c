/* Writing files without losing older ones, and writing names without letting them act. */
#include "cli/cli.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool open_output(output *out, const char *path) {
  *out = (output){.path = path};
  struct stat status;
  if (lstat(path, &status) == 0 ? S_ISREG(status.st_mode) : *path != 0) {
    size_t size = strlen(path) + 32;
    out->temporary = malloc(size);
    if (out->temporary)
      snprintf(out->temporary, size, "%s.%ld.part", path, (long)getpid());
  }
  out->file = out->temporary ? fopen(out->temporary, "wbx") : fopen(path, "wb");
  if (out->file)
    return true;
  complain("cannot write '%s': %s", path, strerror(errno));
  free(out->temporary);
  *out = (output){0};
  return false;
}

bool close_output(output *out, bool keep) {
  if (!out->file)
    return true;
  bool written = !ferror(out->file);
  written &= fclose(out->file) == 0;
  if (written && keep && out->temporary)
    written = rename(out->temporary, out->path) == 0;
  if (!written)
    complain("cannot write '%s': %s", out->path, strerror(errno));
  if (out->temporary && !(written && keep))
    remove(out->temporary);
  free(out->temporary);
  *out = (output){0};
  return written;
}

bool is_same_file(const char *a, const char *b) {
  struct stat first, second;
  if (!a || !b)
    return false;
  if (stat(a, &first) != 0 || stat(b, &second) != 0)
    return strcmp(a, b) == 0;
  return S_ISREG(first.st_mode) && first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

static bool is_control(char c) {
  return (unsigned char)c < 0x20 || c == 0x7f;
}

void print_json_text(FILE *file, const char *text) {
  fputc('"', file);
  for (; *text; text++)
    if (is_control(*text))
      fprintf(file, "\\u%04x", (unsigned)*text);
    else
      fprintf(file, "%s%c", *text == '"' || *text == '\\' ? "\\" : "", *text);
  fputc('"', file);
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
  for (; *text; text++)
    fputc(is_control(*text) ? '?' : *text, file);
}
