#include "bench/bench.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <unistd.h>

const char *row_name(const char *title, const char *what) {
  static char name[128];
  snprintf(name, sizeof name, "%s: %s", title, what);
  return name;
}

const char *find_public_map(bench_run *run, const char *name) {
  static char path[4096];
  snprintf(path, sizeof path, "%s/movingai/%s.map", run->data ? run->data : "../shared/data", name);
  if (run->data || access(path, R_OK) == 0)
    return path;
  report_skipped(run, name, "the map is not part of Myriad: give its folder with --data");
  return NULL;
}

void *find_in_peer(const char *name) {
#ifdef MYRIAD_DETOUR_PEER
  const char *path = find_own_module(MYRIAD_DETOUR_PEER);
  void *module = path ? dlopen(path, RTLD_NOW) : NULL;
  return module ? dlsym(module, name) : NULL;
#else
  (void)name;
  return NULL;
#endif
}

static int compare(const void *left, const void *right) {
  double a = *(const double *)left, b = *(const double *)right;
  return (a > b) - (a < b);
}

void keep_quickest(double *quickest, const double *times, size_t count) {
  for (size_t i = 0; i < count; i++)
    quickest[i] = quickest[i] > 0 && quickest[i] < times[i] ? quickest[i] : times[i];
}

double median_of(double *values, size_t count) {
  qsort(values, count, sizeof *values, compare);
  return values[count / 2];
}
