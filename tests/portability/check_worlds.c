/* Continues the worlds that save_worlds wrote, with the core and the samples' rules alone. Each
 * must give its golden hash, and end in the very save that it ended in there. */
#include "baking.h"
#include "failures.h"
#include "files.h"
#include "wrong_mode.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void equip(void *context, myr_population_def *def) {
  const myr_game *game = context;
  def->tasks = game->tasks;
  def->task_count = game->task_count;
  def->columns = game->columns;
  def->column_count = game->column_count;
  if (game->adjust)
    game->adjust(def);
}

static myr_world *open_sample(const char *worlds, const char *name, myr_world_def def, script *s) {
  if (strcmp(name, "failures") == 0) {
    *s = failures_script;
    return make_failures(worlds, &def);
  }
  contents cues = read_file(worlds, name, "script"), save = read_file(worlds, name, "start");
  if (cues.size != sizeof *s)
    give_up(name, "its script has the wrong size");
  memcpy(s, cues.data, sizeof *s);
  const myr_game *game = game_of(s);
  def.context = (void *)game;
  myr_world *world;
  myr_error error;
  require_ok(
      myr_world_create_from_save(&def, game ? equip : NULL, save.data, save.size, &world, &error),
      &error);
  require_ok(myr_world_set_game(world, game), myr_world_error(world));
  free(cues.data);
  free(save.data);
  return world;
}

static bool ends_as_saved(const char *worlds, const char *name, myr_world *world) {
  contents ours = save_of(world), theirs = read_file(worlds, name, "end");
  size_t size = ours.size < theirs.size ? ours.size : theirs.size;
  bool is_equal = ours.size == theirs.size && memcmp(ours.data, theirs.data, size) == 0;
  if (!is_equal) {
    write_file(worlds, name, "different", ours);
    fprintf(stderr, "%s: its save, %s/%s.different, is not %s.end\n", name, worlds, name, name);
  }
  free(ours.data);
  free(theirs.data);
  return is_equal;
}

static bool is_golden(const char *name, uint64_t hash, uint64_t golden) {
  if (hash != golden)
    fprintf(stderr, "%s: the hash is %016" PRIx64 ", and should be %016" PRIx64 "\n", name, hash,
            golden);
  return hash == golden;
}

static bool check_sample(const char *worlds, const char *name, const myr_world_def *def,
                         uint64_t golden, uint64_t *history) {
  static script s;
  if (strcmp(name, "baking") == 0) {
    *history = hash_of_baking();
    return is_golden(name, *history, golden);
  }
  myr_world *world = open_sample(worlds, name, *def, &s);
  for (uint32_t tick = 0; tick < s.ticks; tick++) {
    play_tick(world, &s, tick);
    *history = add_to_history(*history, world);
  }
  if (myr_world_stats(world)->simd != def->simd)
    give_up(name, "it ran on another instruction set than the one asked for");
  bool is_right = is_golden(name, *history, golden);
  is_right &= ends_as_saved(worlds, name, world);
  myr_world_destroy(world);
  return is_right;
}

static myr_simd simd_called(const char *name) {
  for (int simd = MYR_SIMD_SCALAR; myr_simd_name((myr_simd)simd); simd++)
    if (strcmp(myr_simd_name((myr_simd)simd), name) == 0)
      return (myr_simd)simd;
  give_up(name, "there is no such instruction set");
}

/* Its workers may inherit the wrong mode. */
static myr_pool *start_pool(const char *threads) {
  myr_pool *pool;
  myr_error error;
  enter_wrong_mode();
  myr_status status = myr_pool_create((uint32_t)strtoul(threads, NULL, 10), NULL, &pool, &error);
  leave_wrong_mode();
  require_ok(status, &error);
  return pool;
}

int main(int argc, char **argv) {
  if (argc != 5)
    give_up("Usage", "check_worlds GOLDEN WORLDS SIMD THREADS");
  myr_pool *pool = start_pool(argv[4]);
  myr_world_def def;
  myr_world_def_init(&def, sizeof def);
  def.tag = WORLD_TAG;
  def.simd = simd_called(argv[3]);
  def.jobs = myr_pool_jobs(pool);

  FILE *goldens = fopen(argv[1], "r");
  char name[32], golden[32];
  uint64_t all = 0;
  bool is_right = true;
  while (goldens && fscanf(goldens, "%31s %31s", name, golden) == 2) {
    uint64_t history = 0;
    is_right &= check_sample(argv[2], name, &def, strtoull(golden, NULL, 16), &history);
    all = fold(all, history);
  }
  if (!all)
    give_up(argv[1], "it holds no hashes");
  fclose(goldens);
  myr_pool_destroy(pool);
  printf("%016" PRIx64 "\n", all);
  return !is_right;
}
