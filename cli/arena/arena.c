#include "samples/arena/arena.h"
#include "base/error.h"
#include "cli/arena/cost.h"
#include "cli/setup.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

typedef struct contest {
  setup setup;
  uint64_t fights;
  bool json;
  myr_scene *scene;
  decision_log logs[ARENA_RINGS];
} contest;

typedef struct standing {
  double seconds, switches; /* the mean of a fight */
  double decision_ns;
  uint32_t brain_bytes;
} standing;

static bool parse_options(int argc, char **argv, contest *c) {
  enum { FIGHTS = FIRST_OWN_OPTION, JSON };
  static const struct option options[] = {ENGINE_OPTIONS,
                                          {"seed", 1, NULL, SEED},
                                          {"fights", 1, NULL, FIGHTS},
                                          {"json", 0, NULL, JSON},
                                          {0}};
  for (int option; (option = next_option(argc, argv, ":", options)) != NO_MORE_OPTIONS;) {
    c->json |= option == JSON;
    if (option == FIGHTS ? !parse_whole("--fights", optarg, 1, 1000000, &c->fights)
                         : option != JSON && !take_setup_option(option, &c->setup))
      return false;
  }
  const char *name = optind == argc ? arena_game.name : only_argument(argc, argv, "a scene file");
  c->setup.scene.path = name ? find_scene(name) : NULL;
  return c->setup.scene.path != NULL;
}

static myr_status open_contest(contest *c, myr_error *error) {
  MYR_TRY(open_scene(&c->setup, &c->scene, error));
  myr_world *world = myr_scene_world(c->scene);
  const myr_game *game = myr_world_game(world);
  if (!game || strcmp(game->name, arena_game.name) != 0)
    return myr_fail(error, MYR_INVALID, "%s: this scene's game is not 'arena'",
                    c->setup.scene.path);
  for (uint32_t ring = 0; ring < ARENA_RINGS; ring++)
    if (!open_decision_log(&c->logs[ring], world, arena_brains[ring]))
      return c->logs[ring].program ? myr_fail_memory(error, "the arena")
                                   : myr_fail(error, MYR_INVALID, "%s: '%s' needs a brain",
                                              c->setup.scene.path, arena_brains[ring]);
  return MYR_OK;
}

/* A round stands still while a fighter is missing, and here nobody would ever bring it back. */
static myr_status fight(contest *c, myr_error *error) {
  myr_world *world = myr_scene_world(c->scene);
  const arena_state *state = myr_world_game_state(world);
  const double longest_round = 600, dt = 1 / myr_scene_tick_rate(c->scene); /* seconds */
  progress bar = start_progress("fights", c->fights);
  myr_status status = MYR_OK;
  for (uint32_t done = 0; done < c->fights && status == MYR_OK; show_progress(&bar, ++done)) {
    double deadline = myr_world_seconds(world) + longest_round;
    while (state->scored_rounds == done && status == MYR_OK) {
      for (uint32_t ring = 0; ring < ARENA_RINGS; ring++)
        if (state->phase == ARENA_FIGHTING && state->bouts[ring].outcome == ARENA_UNDECIDED)
          log_decision(&c->logs[ring], world, dt);
      status =
          myr_world_seconds(world) < deadline
              ? myr_scene_step(c->scene, error)
              : myr_fail(error, MYR_INVALID, "%s: fight %u cannot end, as a fighter is missing",
                         c->setup.scene.path, done + 1);
    }
  }
  end_progress(&bar);
  return status;
}

static standing standing_of(contest *c, const arena_score *score, uint32_t ring) {
  return (standing){score->seconds / (double)c->fights, score->switches / (double)c->fights,
                    time_decisions(&c->logs[ring]), myr_program_state_size(c->logs[ring].program)};
}

static void print_json(contest *c, myr_world *world) {
  const arena_state *state = myr_world_game_state(world);
  myr_buffer buffer = myr_buffer_make(NULL);
  myr_json_writer *json = &(myr_json_writer){.out = &buffer};
  myr_put_object(json, NULL);
  myr_put_whole(json, "fights", c->fights);
  myr_put_whole(json, "seed", myr_world_seed(world));
  myr_put_list(json, "brains");
  for (uint32_t ring = 0; ring < ARENA_RINGS; ring++) {
    const arena_score *score = &state->scores[ring];
    standing s = standing_of(c, score, ring);
    myr_put_object(json, NULL);
    myr_put_text(json, "name", arena_brains[ring]);
    myr_put_whole(json, "wins", score->wins);
    myr_put_whole(json, "losses", score->losses);
    myr_put_whole(json, "draws", score->draws);
    myr_put_number(json, "mean_seconds", round(s.seconds * 100) / 100);
    myr_put_number(json, "mean_switches", round(s.switches * 100) / 100);
    myr_put_whole(json, "brain_bytes", s.brain_bytes);
    myr_put_number(json, "decision_ns", round(s.decision_ns * 10) / 10);
    myr_end_object(json);
  }
  myr_end_list(json);
  myr_end_object(json);
  print_buffer(stdout, &buffer);
}

static void print_table(contest *c, myr_world *world) {
  const arena_state *state = myr_world_game_state(world);
  printf("%" PRIu64 " fight%s each, with the seed %" PRIu64 "\n\n", c->fights,
         c->fights == 1 ? "" : "s", myr_world_seed(world));
  printf("%-8s %7s %7s %7s %7s %8s %9s %6s %14s\n", "Brain", "Wins", "Losses", "Draws", "Won",
         "Seconds", "Switches", "Bytes", "ns a decision");
  for (uint32_t ring = 0; ring < ARENA_RINGS; ring++) {
    const arena_score *score = &state->scores[ring];
    standing s = standing_of(c, score, ring);
    printf("%-8s %7u %7u %7u %6.1f%% %8.1f %9.1f %6u ", arena_brains[ring], score->wins,
           score->losses, score->draws, 100.0 * score->wins / (double)c->fights, s.seconds,
           s.switches, s.brain_bytes);
    if (isnan(s.decision_ns))
      printf("%14s\n", "not measured");
    else
      printf("%14.0f\n", s.decision_ns);
  }
  puts("\nSeconds and switches of action are the mean of a fight.");
}

static int arena(int argc, char **argv) {
  static contest c = {.fights = 40};
  myr_error error;
  init_setup(&c.setup);
  c.setup.world.clock = NULL; /* timing the stages would take longer than running them */
  if (!parse_options(argc, argv, &c) || !start_threads(&c.setup))
    return EXIT_BAD_INPUT;
  bool done = open_contest(&c, &error) == MYR_OK && fight(&c, &error) == MYR_OK;
  if (done)
    (c.json ? print_json : print_table)(&c, myr_scene_world(c.scene));
  for (uint32_t ring = 0; ring < ARENA_RINGS; ring++)
    close_decision_log(&c.logs[ring]);
  myr_scene_destroy(c.scene);
  stop_threads(&c.setup);
  return done ? EXIT_DONE : report_error(&error);
}

const command arena_command = {
    "arena", "Compare five kinds of brain in the same duels",
    "Usage: myriad arena [SCENE] [OPTIONS]\n\n"
    "Has utility, a tree, GOAP, an HTN and a hybrid fight the same duels with the same luck, and\n"
    "prints their scores. All but the cost of a decision is the same on every machine. To enter\n"
    "brains of your own, make a copy with 'myriad new DIR --from arena', and give its scene "
    "file.\n\n"
    "  --fights N       fights for each brain (default 40)\n"
    "  --seed S         replaces the scene's seed\n"
    "  --json           print the scores as one JSON object\n" ENGINE_HELP "\nExamples:\n"
    "  myriad arena --fights 1000 --seed 2\n"
    "  myriad play arena\n",
    arena};
