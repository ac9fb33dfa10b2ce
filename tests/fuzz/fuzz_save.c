/* A saved game, in each way of loading one, and then snapshots of what has loaded. */
#include "mutate.h"
#include "worlds.h"

#include "save/save.h"
#include "scene/output.h"
#include "view/journal.h"

static void run_and_roll_back(myr_world *world) {
  myr_snapshot *snapshot;
  uint64_t hash = myr_world_hash(world);
  bool has_snapshot = accepted(myr_snapshot_create(world, &snapshot), myr_world_error(world));
  run_world(world, 3);
  change_level(world);
  run_world(world, 2);
  if (!has_snapshot)
    return;
  myr_status status = myr_snapshot_restore(snapshot);
  REQUIRE(status == MYR_OK ? myr_world_hash(world) == hash : status == MYR_OUT_OF_MEMORY);
  run_world(world, 1);
  myr_snapshot_destroy(snapshot);
}

static void load_into(myr_scene *scene, const char *save, size_t size, myr_load_mode mode) {
  myr_world *world = myr_scene_world(scene);
  uint64_t hash = myr_world_hash(world);
  if (accepted(myr_world_load(world, save, size, mode), myr_world_error(world)))
    run_scene(scene, 3);
  else
    REQUIRE(myr_world_hash(world) == hash);
  myr_scene_destroy(scene);
}

/* Opening a scene takes longer than all the rest, so the checksum picks a few inputs for that. */
static void run(const uint8_t *bytes, size_t size) {
  myr_save_header header = {0};
  myr_world_def def = small_world_def();
  myr_world *world;
  myr_error error = {0};
  char *save = malloc(size + !size);
  REQUIRE(save);
  memcpy(save, bytes, size);
  seal_save(save, size);
  memcpy(&header, save, size < sizeof header ? 0 : sizeof header);
  if (header.checksum % 12 <= MYR_LOAD_UPDATED)
    load_into(header.checksum / 12 % 3 ? open_seed_scene("yard.scene.json", small_world_def(), 0)
                                       : open_level_scene(small_world_def(), 0),
              save, size, (myr_load_mode)(header.checksum % 12));
  myr_status status = myr_open_headless_world(&def, save, size, NULL, &world, &error);
  free(save);
  if (accepted(status, &error))
    run_and_roll_back(world);
  myr_world_destroy(world);
}

/* With commands waiting. */
static void add_save_seed(myr_scene *scene) {
  myr_buffer save = myr_buffer_make(NULL);
  myr_error error = {0};
  give_commands(myr_scene_world(scene));
  require_ok(myr_view_save(myr_scene_world(scene), &save, &error), &error);
  unseal_save(save.bytes, save.size);
  add_seed(save.bytes, save.size);
  myr_buffer_free(&save);
  myr_scene_destroy(scene);
}

static void make_seeds(void) {
  static const char *const lone[] = {"birds.scene.json", "diggers.scene.json",
                                     "together.scene.json"};
  static const uint32_t ticks[] = {3, 22, 65};
  for (uint32_t i = 0; i < MYR_COUNT_OF(ticks); i++) {
    add_save_seed(open_seed_scene("yard.scene.json",
                                  i == 1 ? hosted_world_def() : small_world_def(), ticks[i]));
    for (uint32_t k = 0; k < MYR_COUNT_OF(lone); k++)
      add_save_seed(open_seed_scene(lone[k], small_world_def(), ticks[i]));
    myr_scene *scene = open_level_scene(small_world_def(), ticks[i]);
    if (i == 1)
      change_level(myr_scene_world(scene));
    add_save_seed(scene);
  }
}

static void mutate(draft *input) {
  mutate_save(input, (byte_span){0, input->size});
}

const fuzz_target target = {.make_seeds = make_seeds, .run = run, .mutate = mutate};
