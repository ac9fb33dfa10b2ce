/* Samples, by name. */
#include "base/text.h"
#include "cli/cli.h"

#include <string.h>
#include <sys/stat.h>

const char *const sample_names[] = {"crowd", "horde", "arena",  "siege",  "birds",
                                    "keep",  "heist", "market", "battle", NULL};

static bool is_listed(const char *name) {
  for (const char *const *sample = sample_names; *sample; sample++)
    if (strcmp(*sample, name) == 0)
      return true;
  return false;
}

bool is_sample(const char *name, const char *otherwise) {
  if (is_listed(name))
    return true;
  myr_suggestion suggestion = myr_suggestion_make(name);
  for (const char *const *sample = sample_names; *sample; sample++)
    myr_suggestion_offer(&suggestion, *sample);
  return !complain("'%s' is %s%s", name, otherwise, myr_suggestion_hint(&suggestion));
}

const char *find_scene(const char *name) {
  struct stat status;
  bool exists = stat(name, &status) == 0;
  if (exists && S_ISDIR(status.st_mode) && !is_listed(name)) {
    complain("'%s' is a folder: give one of its files, such as %s/NAME.scene.json", name, name);
    return NULL;
  }
  if (strpbrk(name, "/\\.") || (exists && S_ISREG(status.st_mode)))
    return name;
  if (!is_sample(name, "neither a file nor a sample"))
    return NULL;
  char file[64];
  snprintf(file, sizeof file, "samples/%s/%s.scene.json", name, name);
  return find_own_file(file);
}
