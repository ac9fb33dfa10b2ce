/* For a build with MYR_LIBC_ONLY. It records the shared scene to standard output, after checking
 * that what this build lacks is refused in words. */
#include "myriad/recording.h"
#include "myriad/scene.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static myr_error error;

static void expect(bool holds) {
  if (holds)
    return;
  fprintf(stderr, "Not as expected. The last error was: %s\n", error.message);
  exit(1);
}

static myr_status read_tiled(void *context, const char *path, const void **bytes, size_t *size,
                             myr_error *cause) {
  (void)context;
  (void)cause;
  *bytes = strstr(path, ".tmx") ? "<map/>" : "{\"map\": {\"file\": \"a.tmx\"}}";
  *size = strlen(*bytes);
  return MYR_OK;
}

static bool write_out(void *file, const void *bytes, size_t size) {
  return fwrite(bytes, 1, size, file) == size;
}

int main(void) {
  myr_scene *scene;
  myr_replay *replay;
  myr_scene_def tiled = {.size = sizeof tiled, .path = "a.scene.json", .read_file = read_tiled};
  expect(myr_scene_open(&tiled, &scene, &error) == MYR_INVALID &&
         strstr(error.message, "cannot read Tiled maps"));
  expect(myr_replay_open("a.rec", NULL, &replay, &error) == MYR_INVALID &&
         strstr(error.message, "cannot play them"));

  myr_scene_def def = {
      .size = sizeof def, .path = "bindings/scene/crowd.scene.json", .allow_missing_tasks = true};
  myr_recorder_def recording = {
      .size = sizeof recording, .keyframe_interval = 20, .write = write_out, .context = stdout};
  myr_recorder *recorder;
  expect(myr_scene_open(&def, &scene, &error) == MYR_OK);
  expect(myr_recorder_open(myr_scene_world(scene), &recording, &recorder, &error) == MYR_OK);
  for (int tick = 0; tick < 50; tick++)
    expect(myr_scene_step(scene, &error) == MYR_OK);
  expect(myr_recorder_close(recorder, &error) == MYR_OK);
  myr_scene_destroy(scene);
  return 0;
}
