#include "cli/setup.h"

#include "replay/recording.h"

#include <inttypes.h>

static const char *const endings[] = {"complete", "cut short", "damaged"};

static int describe(myr_replay *replay, const myr_replay_info *info) {
  myr_error error;
  bool is_sound = myr_recording_check(&replay->recording, &error) == MYR_OK;
  printf("Ticks %" PRIu64 " to %" PRIu64 ", with %u keyframe%s. Recorded by Myriad ",
         info->first_tick, info->last_tick, info->keyframes, info->keyframes == 1 ? "" : "s");
  print_plain_text(stdout, info->release);
  printf("; %s.\n", endings[is_sound ? info->end : MYR_RECORDING_DAMAGED]);
  myr_world *world = myr_replay_world(replay);
  myr_population_info population;
  for (uint32_t i = 0; myr_population_inspect(world, myr_world_population(world, i), &population,
                                              sizeof population) == MYR_OK;
       i++) {
    printf("  %-11s", population.is_actor ? "actor" : "population");
    print_plain_text(stdout, population.name);
    putchar('\n');
  }
  return is_sound ? EXIT_DONE : report_error(&error);
}

static myr_status play_all(myr_replay *replay, const myr_replay_info *info, myr_error *error) {
  progress bar = start_progress("ticks", info->last_tick - info->first_tick);
  myr_status status;
  while ((status = myr_replay_step(replay, error)) == MYR_OK)
    show_progress(&bar, myr_world_tick_count(myr_replay_world(replay)) - info->first_tick);
  end_progress(&bar);
  return status;
}

static int verify(myr_replay *replay, const myr_replay_info *info, const char *path) {
  myr_error error;
  if (info->keyframes_only)
    return complain("'%s' was recorded by Myriad %s, which simulates differently, so this one "
                    "cannot repeat its ticks; "
                    "'myriad play' shows its keyframes",
                    path, info->release);
  myr_status status = play_all(replay, info, &error);
  if (status == MYR_DIVERGED) {
    print_plain_text(stdout, path);
    fputs(": ", stdout);
    print_plain_text(stdout, error.message);
    putchar('\n');
    return EXIT_CHECK_FAILED;
  }
  if (status != MYR_ENDED)
    return report_error(&error);
  if (info->end == MYR_RECORDING_DAMAGED)
    return complain("'%s' is damaged after tick %" PRIu64 "; up to there it matches", path,
                    info->last_tick);
  if (info->end == MYR_RECORDING_CUT_SHORT)
    fprintf(stderr, "myriad: note: the recording was cut short after tick %" PRIu64 "\n",
            info->last_tick);
  printf("Ticks %" PRIu64 " to %" PRIu64 " match the recording. Hash %016" PRIx64 "\n",
         info->first_tick, info->last_tick, myr_world_hash(myr_replay_world(replay)));
  return EXIT_DONE;
}

static int replay_file(int argc, char **argv) {
  enum { VERIFY = FIRST_OWN_OPTION };
  static const struct option options[] = {ENGINE_OPTIONS, {"verify", 0, NULL, VERIFY}, {0}};
  setup s;
  bool verifies = false;
  init_setup(&s);
  for (int option; (option = next_option(argc, argv, ":", options)) != NO_MORE_OPTIONS;
       verifies |= option == VERIFY)
    if (option != VERIFY && !take_setup_option(option, &s))
      return EXIT_BAD_INPUT;
  const char *path = only_argument(argc, argv, "a recording");
  if (!path || !start_threads(&s))
    return EXIT_BAD_INPUT;
  myr_error error;
  myr_replay *replay;
  myr_replay_info info;
  int status =
      myr_replay_open(path, &s.world, &replay, &error) == MYR_OK ? EXIT_DONE : report_error(&error);
  if (replay)
    myr_replay_inspect(replay, &info, sizeof info);
  if (replay && verifies)
    status = verify(replay, &info, path);
  else if (replay)
    status = describe(replay, &info);
  myr_replay_destroy(replay);
  stop_threads(&s);
  return status;
}

const command replay_command = {
    "replay", "Describe a recording, or run it again and check every tick",
    "Usage: myriad replay RECORDING [--verify] [OPTIONS]\n\n"
    "Says what a recording holds. It needs no other file, and none of the game's code.\n\n"
    "  --verify         run it again, and compare each tick's hash. If one differs, name that "
    "tick\n"
    "                   and the parts of the state, and exit with status 1.\n" ENGINE_HELP
    "\nExample:\n"
    "  myriad run crowd --record crowd.rec && myriad replay crowd.rec --verify --simd scalar\n",
    replay_file};
