/* A scene file, which may use "part" and the folder's brains and maps. */
#include "mutate.h"
#include "worlds.h"

#include "scene/files.h"

static void run(const uint8_t *bytes, size_t size) {
  myr_error error = {0};
  myr_file_kind kind;
  file_path path = write_with_part("input", bytes, size);
  myr_scene *scene = open_scene(path.text, small_world_def(), &error);
  if (!scene) {
    accepted(myr_file_kind_of(path.text, &kind, &error), &error);
    return;
  }
  run_scene(scene, 8);
  check_saving(myr_scene_world(scene));
  myr_scene_destroy(scene);
}

static void make_seeds(void) {
  add_file_seeds("*.scene.json");
}

const fuzz_target target = {.make_seeds = make_seeds, .run = run, .mutate = mutate_text};
