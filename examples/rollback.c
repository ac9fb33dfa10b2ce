/* Rolling back for an input that came late, and saving a game. */
#include "myriad.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char brain_text[] =
    "{\"root\": {\"type\": \"machine\", \"states\": {"
    "  \"graze\": {\"do\": {\"type\": \"patrol\"}, \"transitions\": [{\"when\": \"noise_heard\", "
    "\"to\": \"bolt\"}]},"
    "  \"bolt\": {\"do\": {\"type\": \"flee\", \"from\": \"noise\"}}}}}";

static myr_world *make_herd(void) {
  myr_world *world;
  myr_brain *brain;
  myr_world_def world_def;
  myr_population_def def;
  myr_world_def_init(&world_def, sizeof world_def);
  myr_population_def_init(&def, sizeof def);
  if (myr_world_create(&world_def, &world, NULL) != MYR_OK ||
      myr_brain_load(brain_text, strlen(brain_text), "deer", NULL, &brain, NULL) != MYR_OK)
    exit(1);
  def.name = "deer";
  def.brain = brain;
  def.count = 500;
  if (myr_world_add_population(world, &def, NULL) != MYR_OK)
    exit(1);
  myr_brain_destroy(brain);
  return world;
}

/* A shot is fired in tick 63, if this machine knows of it yet. */
static void run_until(myr_world *world, uint64_t tick, bool knows_of_shot) {
  while (myr_world_tick_count(world) < tick) {
    if (knows_of_shot && myr_world_tick_count(world) == 62)
      myr_world_post_noise(world, (myr_noise){{0, 0, 0}, 3, MYR_ALL_CATEGORIES});
    myr_world_step(world, 1.0 / 60);
  }
}

int main(void) {
  myr_world *shooter = make_herd(), *peer = make_herd(), *later = make_herd();
  myr_snapshot *agreed;
  run_until(shooter, 68, true);

  run_until(peer, 60, false);
  if (myr_snapshot_create(peer, &agreed) != MYR_OK) /* and myr_snapshot_take from then on */
    return 1;
  run_until(peer, 68, false);
  myr_snapshot_restore(agreed); /* word of the shot has come */
  run_until(peer, 68, true);

  size_t size;
  myr_world_save(peer, NULL, 0, &size);
  void *bytes = malloc(size);
  bool loaded = myr_world_save(peer, bytes, size, &size) == MYR_OK &&
                myr_world_load(later, bytes, size, MYR_LOAD_EXACT) == MYR_OK;
  bool agree = loaded && myr_world_hash(peer) == myr_world_hash(shooter) &&
               myr_world_hash(later) == myr_world_hash(shooter);
  printf("The three worlds %s, and the save has %zu bytes\n", agree ? "agree" : "differ", size);
  free(bytes);
  myr_snapshot_destroy(agreed);
  myr_world_destroy(later);
  myr_world_destroy(peer);
  myr_world_destroy(shooter);
  return !agree;
}
