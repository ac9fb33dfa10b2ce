#include "files.h"

#include <stdio.h>
#include <stdlib.h>

_Noreturn void give_up(const char *what, const char *why) {
  fprintf(stderr, "%s: %s\n", what, why);
  exit(1);
}

void require_ok(myr_status status, const myr_error *error) {
  if (status != MYR_OK)
    give_up(myr_status_name(status), error->message);
}

static FILE *open_file(const char *folder, const char *name, const char *suffix, const char *mode) {
  char path[4096];
  snprintf(path, sizeof path, "%s/%s.%s", folder, name, suffix);
  FILE *stream = fopen(path, mode);
  if (!stream)
    give_up(path, "cannot be opened");
  return stream;
}

contents read_file(const char *folder, const char *name, const char *suffix) {
  FILE *stream = open_file(folder, name, suffix, "rb");
  long size = fseek(stream, 0, SEEK_END) == 0 ? ftell(stream) : -1;
  contents file = {size > 0 ? malloc((size_t)size) : NULL, (size_t)size};
  if (!file.data || fseek(stream, 0, SEEK_SET) != 0 || fread(file.data, file.size, 1, stream) != 1)
    give_up(name, "cannot be read");
  fclose(stream);
  return file;
}

void write_file(const char *folder, const char *name, const char *suffix, contents file) {
  FILE *stream = open_file(folder, name, suffix, "wb");
  if (fwrite(file.data, file.size, 1, stream) != 1 || fclose(stream) != 0)
    give_up(name, "cannot be written");
}

contents save_of(myr_world *world) {
  contents save = {0};
  myr_world_save(world, NULL, 0, &save.size);
  save.data = malloc(save.size);
  require_ok(myr_world_save(world, save.data, save.size, &save.size), myr_world_error(world));
  return save;
}
