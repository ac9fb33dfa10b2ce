#include "cli/run/run.h"

#include "base/text.h"
#include "cli/setup.h"
#include "view/journal.h"

#include <float.h>
#include <string.h>

typedef struct run_options {
  setup setup;
  uint64_t ticks, dump_every;
  const char *picture, *dump, *save, *record;
  float picture_height; /* FLT_MAX if none was given */
  bool json, dump_actors;
} run_options;

enum {
  TICKS = FIRST_OWN_OPTION,
  JSON,
  PICTURE,
  PICTURE_HEIGHT,
  DUMP,
  DUMP_EVERY,
  DUMP_ACTORS,
  SAVE,
  RECORD
};

static bool take_option(int option, run_options *o) {
  switch (option) {
  case TICKS: return parse_whole("--ticks", optarg, 0, UINT32_MAX, &o->ticks);
  case DUMP_EVERY: return parse_whole("--dump-every", optarg, 1, UINT32_MAX, &o->dump_every);
  case PICTURE: o->picture = optarg; return true;
  case PICTURE_HEIGHT:
    return parse_amount("--picture-height", optarg, -1e6, 1e6, &o->picture_height);
  case DUMP: o->dump = optarg; return true;
  case SAVE: o->save = optarg; return true;
  case RECORD: o->record = optarg; return true;
  case DUMP_ACTORS: o->dump_actors = true; return true;
  case JSON: o->json = true; return true;
  default: return take_setup_option(option, &o->setup);
  }
}

/* A save may replace the one that it was loaded from. */
static bool check_files(const run_options *o) {
  enum { WRITTEN = 4 };
  const char *files[] = {
      o->picture,   o->dump, o->record, o->save, o->setup.scene.path, o->setup.scene.map_path,
      o->setup.load};
  for (size_t written = 0; written < WRITTEN; written++)
    for (size_t other = written + 1; other < COUNT_OF(files) - (written == WRITTEN - 1); other++)
      if (is_same_file(files[written], files[other]))
        return !complain("'%s' is given twice, and would be overwritten", files[written]);
  return true;
}

static bool parse_options(int argc, char **argv, run_options *o) {
  static const struct option options[] = {SCENE_OPTIONS,
                                          {"ticks", 1, NULL, TICKS},
                                          {"json", 0, NULL, JSON},
                                          {"picture", 1, NULL, PICTURE},
                                          {"picture-height", 1, NULL, PICTURE_HEIGHT},
                                          {"dump", 1, NULL, DUMP},
                                          {"dump-every", 1, NULL, DUMP_EVERY},
                                          {"dump-actors", 0, NULL, DUMP_ACTORS},
                                          {"save", 1, NULL, SAVE},
                                          {"record", 1, NULL, RECORD},
                                          {0}};
  *o = (run_options){.ticks = 600, .picture_height = FLT_MAX};
  init_setup(&o->setup);
  for (int option; (option = next_option(argc, argv, ":", options)) != NO_MORE_OPTIONS;)
    if (!take_option(option, o))
      return false;
  const char *name = only_argument(argc, argv, "a scene file or a sample's name");
  o->setup.scene.path = name ? find_scene(name) : NULL;
  if (!o->setup.scene.path)
    return false;
  if ((o->dump_every || o->dump_actors) && !o->dump)
    return !complain("--dump-every and --dump-actors need --dump");
  if (o->picture_height < FLT_MAX && !o->picture)
    return !complain("--picture-height needs --picture");
  if (o->dump_every > o->ticks && !o->setup.load)
    fputs("myriad: note: --dump-every is above --ticks, so the dump will have no rows\n", stderr);
  const char *ending = o->picture ? strrchr(o->picture, '.') : NULL;
  if (ending && !strchr(ending, '/') && !myr_equal_in_any_case(ending, ".png"))
    return !complain("--picture writes a PNG, so its name cannot end in '%s'", ending);
  o->dump_every += !o->dump_every;
  return check_files(o);
}

static bool run_ticks(const run_options *o, myr_scene *scene, FILE *dump, myr_timings *ticks) {
  myr_error error;
  myr_recorder *recorder = NULL;
  myr_recorder_def recording;
  myr_world *world = myr_scene_world(scene);
  myr_recorder_def_init(&recording, sizeof recording);
  recording.path = o->record;
  myr_status status = o->record ? myr_recorder_open(world, &recording, &recorder, &error) : MYR_OK;
  progress bar = start_progress("ticks", o->ticks);
  if (dump)
    write_dump_header(dump, world);
  for (uint64_t done = 1; done <= o->ticks && status == MYR_OK && !(dump && ferror(dump)); done++) {
    double started = myr_wall_seconds();
    status = myr_scene_step(scene, &error);
    myr_add_timing(ticks, myr_wall_seconds() - started);
    if (dump && myr_world_tick_count(world) % o->dump_every == 0)
      write_dump(dump, world, myr_world_tick_count(world), o->dump_actors);
    if (recorder && status == MYR_OK)
      status = myr_recorder_status(recorder, &error);
    if (was_interrupted())
      status = myr_fail(&error, MYR_ENDED, "interrupted after tick %llu",
                        (unsigned long long)myr_world_tick_count(world));
    show_progress(&bar, done);
  }
  end_progress(&bar);
  myr_status finished = myr_recorder_close(recorder, status == MYR_OK ? &error : NULL);
  return (status == MYR_OK && finished == MYR_OK) || !report_error(&error);
}

static bool write_save(FILE *file, myr_world *world) {
  myr_error error;
  myr_buffer buffer = myr_buffer_make(NULL);
  if (myr_view_save(world, &buffer, &error) != MYR_OK)
    return !report_error(&error);
  print_buffer(file, &buffer);
  return true;
}

static void print_report(const run_options *o, myr_world *world, const myr_timings *ticks) {
  if (o->json) {
    myr_buffer buffer = myr_buffer_make(NULL);
    myr_write_report(&buffer, world, ticks, (uint32_t)o->setup.threads);
    print_buffer(stdout, &buffer);
    return;
  }
  print_text_report(world, ticks, (uint32_t)o->setup.threads);
  const char *files[][2] = {{"Picture", o->picture}, {"Save", o->save}, {"Recording", o->record}};
  for (size_t i = 0, printed = 0; i < COUNT_OF(files); i++)
    if (files[i][1])
      printf("%s%s written to %s\n", printed++ ? "" : "\n", files[i][0], files[i][1]);
}

/* The files are opened first, so that a bad path costs no run. */
static int run_scene(const run_options *o, myr_scene *scene) {
  static myr_timings ticks;
  myr_output dump = {0}, picture = {0}, save = {0};
  myr_world *world = myr_scene_world(scene);
  catch_interrupts();
  bool done = (!o->dump || open_output(&dump, o->dump)) &&
              (!o->picture || open_output(&picture, o->picture)) &&
              (!o->save || open_output(&save, o->save)) && run_ticks(o, scene, dump.file, &ticks);
  done &= close_output(&dump, done);
  done = done && (!save.file || write_save(save.file, world));
  done &= close_output(&save, done);
  done = done && (!picture.file || write_picture(picture.file, world, o->picture_height));
  done &= close_output(&picture, done);
  if (done)
    print_report(o, world, &ticks);
  return done ? EXIT_DONE : EXIT_BAD_INPUT;
}

static int run(int argc, char **argv) {
  run_options o;
  myr_error error;
  myr_scene *scene;
  if (!parse_options(argc, argv, &o) || !start_threads(&o.setup))
    return EXIT_BAD_INPUT;
  int status =
      open_scene(&o.setup, &scene, &error) == MYR_OK ? run_scene(&o, scene) : report_error(&error);
  myr_scene_destroy(scene);
  stop_threads(&o.setup);
  return status;
}

const command run_command = {
    "run", "Run a scene, and report what happened and what it cost",
    "Usage: myriad run SCENE [OPTIONS]\n\n"
    "Runs a scene file, or a sample such as 'crowd', and reports states, work, time and memory.\n\n"
    "  --ticks N        ticks to run (default 600); with --load, this many more\n" SCENE_HELP
    "  --save F         write a saved game of the last tick\n"
    "  --record F       write a recording, for 'myriad replay', 'why' and 'play'\n"
    "  --json           print the report as one JSON object\n"
    "  --picture F.png  draw the last tick\n"
    "  --picture-height METRES\n"
    "                   on a level, leave out the floors above that height\n"
    "  --dump F.csv     write every member's position, velocity and state\n"
    "  --dump-every K   dump after every Kth tick only (default 1)\n"
    "  --dump-actors    dump the actors too\n\n"
    "Threads and instruction sets never change the result, or its hash.\n\n"
    "Examples:\n"
    "  myriad run crowd --ticks 1800 --picture crowd.png\n"
    "  myriad run town.scene.json --count 5000 --threads 2 --json\n"
    "  myriad run crowd --ticks 100 --save crowd.save && myriad run crowd --load crowd.save\n",
    run};
