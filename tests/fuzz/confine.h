/* Included ahead of all tested code that uses files. An input can name any path, and with these
 * only the run's own folder exists. */
#ifndef FUZZ_CONFINE_H
#define FUZZ_CONFINE_H

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

/* `path` if it is a file's name directly in the folder, and otherwise "", which no call finds. */
const char *confined(const char *path);

#ifndef CONFINE_NOTHING
#define fopen(path, mode) fopen(confined(path), mode)
#define stat(path, status) stat(confined(path), status)
#define realpath(path, resolved) realpath(confined(path), resolved)
#endif

#endif
