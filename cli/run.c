#include "cli/run.h"

#include "base/text.h"

#include <string.h>
#include <strings.h>

typedef struct run_options {
  myr_scene_def scene;
  myr_world_def world;
  uint64_t ticks, threads, dump_every;
  const char *picture, *dump;
  bool json, dump_actors;
} run_options;

enum { TICKS = 256, SEED, THREADS, SIMD, MAP, COUNT, JSON, PICTURE, DUMP, DUMP_EVERY, DUMP_ACTORS };

static bool parse_simd(const char *text, myr_simd *simd) {
  myr_suggestion suggestion = myr_suggestion_make(text);
  for (*simd = MYR_SIMD_AUTO; myr_simd_name(*simd); *simd = (myr_simd)(*simd + 1)) {
    if (myr_simd_available(*simd))
      myr_suggestion_offer(&suggestion, myr_simd_name(*simd));
    if (strcmp(myr_simd_name(*simd), text) != 0)
      continue;
    if (!myr_simd_available(*simd))
      complain("--simd %s cannot run on this CPU", text);
    return myr_simd_available(*simd);
  }
  complain("--simd cannot be '%s'%s", text, myr_suggestion_hint(&suggestion));
  return false;
}

static bool take_option(int option, run_options *o) {
  uint64_t count;
  switch (option) {
  case TICKS: return parse_whole("--ticks", optarg, 0, UINT32_MAX, &o->ticks);
  case THREADS: return parse_whole("--threads", optarg, 1, 256, &o->threads);
  case DUMP_EVERY: return parse_whole("--dump-every", optarg, 1, UINT32_MAX, &o->dump_every);
  case SIMD: return parse_simd(optarg, &o->world.simd);
  case SEED:
    return o->scene.has_seed = parse_whole("--seed", optarg, 0, UINT64_MAX, &o->scene.seed);
  case COUNT:
    o->scene.has_count = parse_whole("--count", optarg, 0, MYR_MAX_CAPACITY, &count);
    o->scene.count = (uint32_t)count;
    return o->scene.has_count;
  case MAP: o->scene.map_path = optarg; return true;
  case PICTURE: o->picture = optarg; return true;
  case DUMP: o->dump = optarg; return true;
  case DUMP_ACTORS: o->dump_actors = true; return true;
  case JSON: o->json = true; return true;
  default: return false;
  }
}

static bool parse_options(int argc, char **argv, run_options *o) {
  static const struct option options[] = {{"ticks", 1, NULL, TICKS},
                                          {"seed", 1, NULL, SEED},
                                          {"threads", 1, NULL, THREADS},
                                          {"simd", 1, NULL, SIMD},
                                          {"map", 1, NULL, MAP},
                                          {"count", 1, NULL, COUNT},
                                          {"json", 0, NULL, JSON},
                                          {"picture", 1, NULL, PICTURE},
                                          {"dump", 1, NULL, DUMP},
                                          {"dump-every", 1, NULL, DUMP_EVERY},
                                          {"dump-actors", 0, NULL, DUMP_ACTORS},
                                          {0}};
  *o = (run_options){.ticks = 600, .threads = 1};
  myr_scene_def_init(&o->scene, sizeof o->scene);
  myr_world_def_init(&o->world, sizeof o->world);
  for (int option; (option = next_option(argc, argv, ":", options)) != NO_MORE_OPTIONS;)
    if (!take_option(option, o))
      return false;
  const char *name = only_argument(argc, argv, "a scene file or a sample's name");
  o->scene.path = name ? find_scene(name) : NULL;
  if (!o->scene.path)
    return false;
  if ((o->dump_every || o->dump_actors) && !o->dump)
    return !complain("--dump-every and --dump-actors need --dump");
  if (o->dump_every > o->ticks)
    fputs("myriad: note: --dump-every is above --ticks, so the dump will have no rows\n", stderr);
  const char *ending = o->picture ? strrchr(o->picture, '.') : NULL;
  if (ending && !strchr(ending, '/') && strcasecmp(ending, ".png") != 0)
    return !complain("--picture writes a PNG, so its name cannot end in '%s'", ending);
  const char *files[] = {o->picture, o->dump, o->scene.path, o->scene.map_path};
  for (size_t written = 0; written < 2; written++)
    for (size_t other = written + 1; other < COUNT_OF(files); other++)
      if (is_same_file(files[written], files[other]))
        return !complain("'%s' is given twice, and would be overwritten", files[written]);
  o->dump_every += !o->dump_every;
  return true;
}

static int run_ticks(const run_options *o, myr_scene *scene, FILE *dump, timings *ticks) {
  myr_error error;
  myr_status status = MYR_OK;
  progress bar = start_progress("ticks", o->ticks);
  if (dump)
    write_dump_header(dump);
  for (uint64_t tick = 1; tick <= o->ticks && status == MYR_OK && !(dump && ferror(dump)); tick++) {
    double started = wall_seconds();
    status = myr_scene_step(scene, &error);
    add_timing(ticks, wall_seconds() - started);
    if (dump && tick % o->dump_every == 0)
      write_dump(dump, myr_scene_world(scene), tick, o->dump_actors);
    show_progress(&bar, tick);
  }
  end_progress(&bar);
  return status == MYR_OK ? EXIT_DONE : report_error(&error);
}

/* The files are opened first, so that a bad path costs no run. */
static int run_scene(const run_options *o, myr_scene *scene) {
  static timings ticks;
  output dump = {0}, picture = {0};
  myr_world *world = myr_scene_world(scene);
  bool done = (!o->dump || open_output(&dump, o->dump)) &&
              (!o->picture || open_output(&picture, o->picture)) &&
              run_ticks(o, scene, dump.file, &ticks) == EXIT_DONE;
  done &= close_output(&dump, done);
  done = done && (!picture.file || write_picture(picture.file, world));
  done &= close_output(&picture, done);
  if (!done)
    return EXIT_BAD_INPUT;
  (o->json ? print_json_report : print_text_report)(world, &ticks, (uint32_t)o->threads);
  if (o->picture && !o->json)
    printf("\nPicture written to %s\n", o->picture);
  return EXIT_DONE;
}

static int run(int argc, char **argv) {
  run_options o;
  myr_error error;
  myr_pool *pool;
  myr_scene *scene;
  if (!parse_options(argc, argv, &o))
    return EXIT_BAD_INPUT;
  if (myr_pool_create((uint32_t)o.threads, NULL, &pool, &error) != MYR_OK)
    return report_error(&error);
  o.world.jobs = myr_pool_jobs(pool);
  o.world.clock = cpu_seconds;
  o.scene.world = &o.world;
  int status = myr_scene_open(&o.scene, &scene, &error) == MYR_OK ? run_scene(&o, scene)
                                                                  : report_error(&error);
  myr_scene_destroy(scene);
  myr_pool_destroy(pool);
  return status;
}

const command run_command = {
    "run", "Run a scene, and report what happened and what it cost",
    "Usage: myriad run SCENE [OPTIONS]\n\n"
    "Runs a scene file, or the sample 'crowd', and reports states, work, time and memory.\n\n"
    "  --ticks N        ticks to run (default 600)\n"
    "  --seed S         replaces the scene's seed\n"
    "  --threads N      threads to use (default 1)\n"
    "  --simd NAME      auto, scalar, sse2, avx2 or neon (default auto)\n"
    "  --map FILE       replaces the scene's map; places that are walls there move to open ground\n"
    "  --count N        the first population's size for the whole run\n"
    "  --json           print the report as one JSON object\n"
    "  --picture F.png  draw the last tick\n"
    "  --dump F.csv     write every member's position, velocity and state\n"
    "  --dump-every K   dump after every Kth tick only (default 1)\n"
    "  --dump-actors    dump the actors too\n\n"
    "Threads and instruction sets never change the result, or its hash.\n\n"
    "Examples:\n"
    "  myriad run crowd --ticks 1800 --picture crowd.png\n"
    "  myriad run town.scene.json --count 5000 --threads 2 --json\n",
    run};
