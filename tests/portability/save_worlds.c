/* Runs a stretch of each sample from its scene file, and prints the lines of golden.txt. For
 * check_worlds it writes the stretch's script, and the saves that it starts and ends in. */
#include "baking.h"
#include "castle.h"
#include "failures.h"
#include "files.h"
#include "samples/games.h"
#include "script_writer.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* What must happen in a stretch, or it would not stand for its sample. */
enum {
  CUES = 1,
  SIGHT = 2,
  HEARING = 4,
  PATHS = 8,
  FIELDS = 16,
  DIGGING = 32,
  PLANNING = 64,
  LANDING = 128,
  FIGHTING = 256,
  LINKS = 512,
  KEYS = 1024,
  GATES = 2048,
  PLACES = 4096,
  POINTS = 8192,
  INFLUENCE = 16384
};

typedef struct stretch {
  const char *name, *scene;
  uint32_t first_tick, ticks; /* multiples of the history's interval */
  uint32_t must_show;
} stretch;

static const stretch stretches[] = {
    {"crowd", "samples/crowd/crowd", 660, 180, CUES | SIGHT | HEARING | PATHS},
    {"horde", "samples/horde/horde", 480, 180, CUES | SIGHT | HEARING | FIELDS | DIGGING},
    {"arena", "samples/arena/arena", 0, 1200, PATHS | PLANNING | FIGHTING},
    {"siege", "samples/siege/siege", 2220, 240, CUES | SIGHT | FIELDS | FIGHTING},
    {"onslaught", "samples/siege/onslaught", 480, 240, CUES | PATHS | FIELDS | DIGGING | FIGHTING},
    {"birds", "samples/birds/birds", 2160, 480, CUES | HEARING | LANDING},
    {"keep", "samples/keep/keep", 3180, 300, CUES | HEARING | FIELDS | LINKS | KEYS | GATES},
    {"battle", "samples/battle/battle", 240, 240, SIGHT | PATHS},
    {"market", "samples/market/market", 1200, 300, PATHS | PLACES},
    {"heist", "samples/heist/heist", 480, 600, CUES | SIGHT | HEARING | POINTS | INFLUENCE},
    {"citizens", "samples/speed/citizens", 360, 120, CUES | SIGHT},
    {"armies", "samples/speed/armies", 180, 60, SIGHT | FIELDS},
    {"travellers", "samples/speed/travellers", 0, 60, 0},
    {"plaza", "plaza", 0, 360, CUES | SIGHT | PATHS | LANDING}};

static void add_if_fought(void *sum, const myr_figure *figure) {
  if (strcmp(figure->name, "kills") == 0 || strcmp(figure->name, "fights") == 0)
    *(double *)sum += figure->value;
}

static double fights_so_far(myr_world *world) {
  const myr_game *game = myr_world_game(world);
  double sum = 0;
  if (game)
    game->figures(world, add_if_fought, &sum);
  return sum;
}

static bool somebody_dug_through(const myr_world *world) {
  myr_event event;
  for (uint32_t i = 0; myr_world_event(world, i, &event, sizeof event); i++)
    if (event.type == MYR_EVENT_CELL_BROKEN && event.subject.generation)
      return true;
  return false;
}

static uint32_t crossings_in(myr_world *world) {
  uint32_t shown = 0;
  myr_population_id id;
  myr_member_info info;
  for (uint32_t nth = 0; (id = myr_world_population(world, nth)).generation; nth++) {
    const myr_members *members = myr_population_members(world, id);
    for (uint32_t row = 0; row < members->count; row++) {
      require_ok(myr_member_inspect(world, myr_members_subject(members, row), &info, sizeof info),
                 myr_world_error(world));
      shown |= (info.link != MYR_NONE ? LINKS : 0U) | (info.door != MYR_NONE ? KEYS : 0U);
    }
  }
  return shown;
}

static uint32_t shown_by(const myr_stats *stats) {
  return (stats->total_work[MYR_WORK_RAYS] ? SIGHT : 0U) | (stats->noises_heard ? HEARING : 0U) |
         (stats->total_work[MYR_WORK_ROUTE_NODES] ? PATHS : 0U) |
         (stats->total_work[MYR_WORK_FIELD_CELLS] ? FIELDS : 0U) |
         (stats->total_work[MYR_WORK_PLAN_NODES] ? PLANNING : 0U) |
         (stats->total_work[MYR_WORK_SLOT_SCANS] ? PLACES : 0U) |
         (stats->total_work[MYR_WORK_POINTS] ? POINTS : 0U) |
         (stats->total_work[MYR_WORK_INFLUENCE] ? INFLUENCE : 0U) |
         (stats->landings ? LANDING : 0U);
}

static void write_save(const char *worlds, const char *name, const char *suffix, myr_world *world) {
  contents save = save_of(world);
  write_file(worlds, name, suffix, save);
  free(save.data);
}

static myr_scene *open_at_start(const char *worlds, const stretch *s, const myr_world_def *world) {
  char path[4096];
  snprintf(path, sizeof path, "%s/%s.scene.json", worlds, s->scene);
  myr_scene_def def;
  myr_scene_def_init(&def, sizeof def);
  def.path = path;
  def.world = world;
  def.games = sample_games;
  def.bake_file = bake_castle;
  myr_scene *scene;
  myr_error error;
  require_ok(myr_scene_open(&def, &scene, &error), &error);
  for (uint32_t tick = 0; tick < s->first_tick; tick++)
    require_ok(myr_scene_step(scene, &error), &error);
  myr_world_reset_stats(myr_scene_world(scene));
  return scene;
}

static uint64_t save_stretch(const char *worlds, const stretch *s, const myr_world_def *def) {
  static script cues;
  myr_scene *scene = open_at_start(worlds, s, def);
  myr_world *world = myr_scene_world(scene);
  double earlier_fights = fights_so_far(world);
  uint64_t history = 0;
  uint32_t shown = 0;
  write_save(worlds, s->name, "start", world);
  begin_script(scene, &cues);
  while (cues.ticks < s->ticks) {
    add_tick_to_script(scene);
    history = add_to_history(history, world);
    shown |= somebody_dug_through(world) ? DIGGING : 0U;
    shown |= s->must_show & (LINKS | KEYS) ? crossings_in(world) : 0U;
  }
  for (uint32_t i = 0; i < cues.cue_count; i++)
    shown |= cues.cues[i].type == CUE_DOOR ? GATES : 0U;
  shown |= shown_by(myr_world_stats(world)) | (cues.cue_count ? CUES : 0U) |
           (fights_so_far(world) > earlier_fights ? FIGHTING : 0U);
  if (s->must_show & ~shown) {
    fprintf(stderr, "Bits of must_show that are missing: %" PRIu32 "\n", s->must_show & ~shown);
    give_up(s->name, "choose another stretch of it in " __FILE__);
  }
  write_file(worlds, s->name, "script", (contents){(char *)&cues, sizeof cues});
  write_save(worlds, s->name, "end", world);
  myr_scene_destroy(scene);
  return history;
}

static uint64_t save_failures(const char *worlds, const myr_world_def *def) {
  myr_world *world = make_failures(worlds, def);
  uint64_t history = 0;
  for (uint32_t tick = 0; tick < failures_script.ticks; tick++) {
    play_tick(world, &failures_script, tick);
    history = add_to_history(history, world);
  }
  write_save(worlds, "failures", "end", world);
  myr_world_destroy(world);
  return history;
}

int main(int argc, char **argv) {
  if (argc != 2)
    give_up("Usage", "save_worlds WORLDS");
  myr_world_def def;
  myr_world_def_init(&def, sizeof def);
  def.tag = WORLD_TAG;
  for (const stretch *s = stretches; s < stretches + sizeof stretches / sizeof *stretches; s++)
    printf("%s %016" PRIx64 "\n", s->name, save_stretch(argv[1], s, &def));
  printf("failures %016" PRIx64 "\n", save_failures(argv[1], &def));
  printf("baking %016" PRIx64 "\n", hash_of_baking());
  return 0;
}
