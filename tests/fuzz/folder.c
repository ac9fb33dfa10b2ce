#include "harness.h"

#define CONFINE_NOTHING /* the harness reads the samples */
#include "confine.h"

#include <glob.h>
#include <unistd.h>

static char folder[512];

file_path in_folder(const char *name) {
  file_path path;
  snprintf(path.text, sizeof path.text, "%s/%s", folder, name);
  return path;
}

const char *confined(const char *path) {
  size_t length = strlen(folder);
  if (strncmp(path, folder, length) != 0 || path[length] != '/')
    return "";
  const char *name = path + length + 1;
  return strchr(name, '/') || strcmp(name, "..") == 0 ? "" : path;
}

/* Some file systems flush a file that is truncated and written again, but not a new one. */
void write_path(const char *path, const void *bytes, size_t size) {
  remove(path);
  FILE *file = fopen(path, "wb");
  if (!file || (size && fwrite(bytes, size, 1, file) != 1) || fclose(file) != 0)
    report_fault("the harness cannot write", path);
}

myr_buffer read_path(const char *path) {
  myr_buffer bytes = myr_buffer_make(NULL);
  char piece[4096];
  FILE *file = fopen(path, "rb");
  if (!file)
    report_fault("the harness cannot read", path);
  for (size_t size; (size = fread(piece, 1, sizeof piece, file));)
    myr_buffer_add(&bytes, piece, size);
  fclose(file);
  return bytes;
}

void each_path(const char *pattern, void (*visit)(const char *path)) {
  glob_t found;
  if (glob(pattern, 0, NULL, &found) != 0)
    report_fault("the harness finds no", pattern);
  for (size_t i = 0; i < found.gl_pathc; i++)
    visit(found.gl_pathv[i]);
  globfree(&found);
}

file_path write_with_part(const char *name, const uint8_t *bytes, size_t size) {
  const uint8_t *feed = memchr(bytes, '\f', size);
  size_t first = feed ? (size_t)(feed - bytes) : size;
  file_path path = in_folder(name);
  write_path(path.text, bytes, first);
  if (feed)
    write_path(in_folder("part").text, feed + 1, size - first - 1);
  else
    remove(in_folder("part").text);
  return path;
}

static void copy_in(const char *path) {
  myr_buffer file = read_path(path);
  write_path(in_folder(strrchr(path, '/') + 1).text, file.bytes, file.size);
  myr_buffer_free(&file);
}

void fill_folder(void) {
  each_path(SAMPLES "/*/*.brain.json", copy_in);
  each_path(SAMPLES "/arena/*.map", copy_in);
  each_path(SAMPLES "/arena/*.scene.json", copy_in);
  each_path(SAMPLES "/../tests/fuzz/seeds/*", copy_in);
}

static void remove_file(const char *path) {
  remove(path);
}

static void remove_folder(void) {
  each_path(in_folder("*").text, remove_file);
  rmdir(folder);
}

/* A build that has lost confine.h must not run. */
static void check_confinement(void) {
  myr_brain *brain;
  REQUIRE(myr_brain_load_file(SAMPLES "/crowd/crowd.brain.json", NULL, &brain, NULL) != MYR_OK);
}

void make_folder(void) {
  const char *parent = getenv("TMPDIR");
  snprintf(folder, sizeof folder, "%s/myriad-fuzz-XXXXXX", parent ? parent : "/tmp");
  if (!mkdtemp(folder))
    report_fault("the harness cannot make", folder);
  atexit(remove_folder);
  fill_folder();
  check_confinement();
}
