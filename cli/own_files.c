/* The files that come with the command. They are found from where it is, so that an installation
 * can be moved, or reached through a link. */
#include "cli/cli.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#if defined(__APPLE__)
#include <mach-o/dyld.h>
#endif

static bool find_own_folder(char folder[PATH_MAX]) {
#if defined(__APPLE__)
  char program[PATH_MAX];
  if (_NSGetExecutablePath(program, &(uint32_t){sizeof program}) != 0)
    return false;
#else
  const char *program = "/proc/self/exe";
#endif
  char *last_slash = realpath(program, folder) ? strrchr(folder, '/') : NULL;
  if (last_slash)
    *last_slash = '\0';
  return last_slash != NULL;
}

/* Each place is relative to the command's folder. */
static const char *find_in(const char *built, const char *installed, const char *name) {
  static char found[PATH_MAX];
  char folder[PATH_MAX], path[2 * PATH_MAX];
  const char *places[] = {built, installed};
  if (!find_own_folder(folder))
    return NULL;
  for (size_t i = 0; i < COUNT_OF(places); i++) {
    snprintf(path, sizeof path, "%s/%s/%s", folder, places[i], name);
    if (realpath(path, found))
      return found;
  }
  return NULL;
}

const char *find_own_file(const char *name) {
  const char *path = find_in(MYRIAD_BUILT_FILES, MYRIAD_DATA, name);
  char folder[PATH_MAX];
  if (!path && find_own_folder(folder))
    complain("cannot find %s in %s/%s; the command must stay with the rest of its installation, "
             "so link to it in place of copying it",
             name, folder, MYRIAD_DATA);
  else if (!path)
    complain("cannot find %s, as the system does not say where this command is", name);
  return path;
}

const char *find_own_module(const char *name) {
  return find_in(".", MYRIAD_MODULES, name);
}
