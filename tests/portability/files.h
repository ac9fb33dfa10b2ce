/* Files and saves for the two programs here. Any failure ends the program. */
#ifndef PORTABILITY_FILES_H
#define PORTABILITY_FILES_H

#include "myriad/myriad.h"

/* The caller frees `data`. */
typedef struct contents {
  char *data;
  size_t size;
} contents;

_Noreturn void give_up(const char *what, const char *why);
void require_ok(myr_status status, const myr_error *error);

/* The path is FOLDER/NAME.SUFFIX. */
contents read_file(const char *folder, const char *name, const char *suffix);
void write_file(const char *folder, const char *name, const char *suffix, contents file);

contents save_of(myr_world *world);

#endif
