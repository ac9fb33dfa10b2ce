/* What the fuzz targets share. Each fuzz_NAME.c defines `target`, and harness.c runs it. */
#ifndef FUZZ_HARNESS_H
#define FUZZ_HARNESS_H

#include "base/buffer.h"
#include "base/compiler.h"
#include "myriad/scene.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* An input that is being changed in place. */
typedef struct draft {
  uint8_t *bytes;
  size_t size, capacity;
} draft;

typedef struct fuzz_target {
  void (*prepare)(void); /* may be NULL */
  void (*make_seeds)(void);
  void (*run)(const uint8_t *bytes, size_t size);
  /* Knows the format. It takes turns with libFuzzer's own mutations, and may be NULL. */
  void (*mutate)(draft *input);
} fuzz_target;

extern const fuzz_target target;

/* ---- harness.c ---- */

_Noreturn void report_fault(const char *what, const char *detail);
#define REQUIRE(condition) ((condition) ? (void)0 : report_fault("this does not hold", #condition))
void require_ok(myr_status status, const myr_error *error);
/* Whether `status` is MYR_OK. Any other must come with its cause. */
bool accepted(myr_status status, const myr_error *error);

void add_seed(const void *bytes, size_t size);
void add_text_seed(const char *text);
/* Adds the folder's files whose names match a shell pattern. */
void add_file_seeds(const char *pattern);

/* ---- folder.c: a temporary folder with the samples' brains and the files of seeds/ ---- */

typedef struct file_path {
  char text[1024];
} file_path;

void make_folder(void);
/* Puts those files back as they were. */
void fill_folder(void);
file_path in_folder(const char *name);
void write_path(const char *path, const void *bytes, size_t size);
/* The caller frees the buffer. */
myr_buffer read_path(const char *path);
void each_path(const char *pattern, void (*visit)(const char *path));
/* Writes the file `name`. What follows a form feed goes to "part", for the first file to name. */
file_path write_with_part(const char *name, const uint8_t *bytes, size_t size);

/* ---- memory.c ---- */

/* Refuses to pass a few megabytes in all, so no input makes a world that is slow for its size. */
extern const myr_allocator bounded;
size_t bytes_in_use(void);

#endif
