#include "cli/setup.h"

#if MYRIAD_HAS_INSPECTOR
#include "myriad/inspect.h"
#include "replay/recording.h"
#include "samples/games.h"

#include <fcntl.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { MOST_SCENES = 16 };

typedef struct player {
  setup setup;
  const char *name; /* as given */
  const char *scenes[MOST_SCENES];
  myr_inspector_def def;
  bool opens_browser;
  myr_scene *scene;
  myr_replay *replay;
} player;

static bool parse_options(int argc, char **argv, player *p) {
  enum { PORT = FIRST_OWN_OPTION, NO_OPEN, PAUSED };
  static const struct option options[] = {SCENE_OPTIONS,
                                          {"port", 1, NULL, PORT},
                                          {"no-open", 0, NULL, NO_OPEN},
                                          {"paused", 0, NULL, PAUSED},
                                          {0}};
  uint64_t port = 0;
  for (int option; (option = next_option(argc, argv, ":", options)) != NO_MORE_OPTIONS;) {
    p->opens_browser &= option != NO_OPEN;
    p->def.paused |= option == PAUSED;
    if (option == PORT ? !parse_whole("--port", optarg, 0, 65535, &port)
                       : option < PORT && !take_setup_option(option, &p->setup))
      return false;
  }
  p->def.port = (uint32_t)port;
  p->name = optind == argc
                ? sample_names[0]
                : only_argument(argc, argv, "a scene file, a sample's name or a recording");
  return p->name && find_scene(p->name);
}

/* The options that change a scene hold only for the one that they were given with. */
static myr_status open_by_name(void *context, const char *name, uint32_t count, myr_world **world,
                               myr_error *error) {
  player *p = context;
  setup s = p->setup;
  myr_scene *scene;
  if (name != p->name)
    myr_scene_def_init(&s.scene, sizeof s.scene);
  s.load = name == p->name && count == MYR_NONE ? s.load : NULL;
  s.scene.path = find_scene(name);
  if (!s.scene.path)
    return myr_fail(error, MYR_INVALID, "the sample '%s' is not installed", name);
  s.scene.has_count |= count != MYR_NONE;
  s.scene.count = count == MYR_NONE ? s.scene.count : count;
  MYR_TRY(open_scene(&s, &scene, error));
  myr_scene_destroy(p->scene);
  myr_replay_destroy(p->replay);
  p->scene = scene;
  p->replay = NULL;
  *world = myr_scene_world(scene);
  return MYR_OK;
}

static myr_status open_first(player *p, myr_error *error) {
  const setup *s = &p->setup;
  bool is_recording = myr_is_recording(p->name);
  size_t count = 0;
  if (!is_recording)
    p->scenes[count++] = p->name;
  for (const char *const *sample = sample_names; *sample && count + 1 < MOST_SCENES; sample++)
    if (strcmp(*sample, p->name) != 0)
      p->scenes[count++] = *sample;
  p->def.scenes = p->scenes;
  p->def.open_scene = open_by_name;
  p->def.context = p;
  p->def.games = sample_games;
  p->def.title = p->name;
  p->def.threads = (uint32_t)s->threads;
  if (!is_recording)
    return open_by_name(p, p->name, MYR_NONE, &p->def.world, error);
  if (s->load || s->scene.has_seed || s->scene.has_count || s->scene.map_path)
    return myr_fail(error, MYR_INVALID,
                    "myriad: --seed, --map, --count and --load cannot change a recording");
  MYR_TRY(myr_replay_open(p->name, &s->world, &p->replay, error));
  p->def.replay = p->replay;
  return MYR_OK;
}

/* No shell sees the address. If there is no browser, the printed line will do. */
static void open_browser(const char *url) {
  extern char **environ;
#if defined(__APPLE__)
  char *arguments[] = {"open", (char *)url, NULL};
#else
  char *arguments[] = {"xdg-open", (char *)url, NULL};
  if (!getenv("DISPLAY") && !getenv("WAYLAND_DISPLAY"))
    return;
#endif
  pid_t child;
  posix_spawn_file_actions_t quiet;
  posix_spawn_file_actions_init(&quiet);
  posix_spawn_file_actions_addopen(&quiet, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
  posix_spawn_file_actions_adddup2(&quiet, STDOUT_FILENO, STDERR_FILENO);
  posix_spawnp(&child, arguments[0], &quiet, NULL, arguments, environ);
  posix_spawn_file_actions_destroy(&quiet);
}

/* A scene that cannot keep up runs slower, and never falls further and further behind. */
static int run_until_interrupted(const player *p, myr_inspector *inspector) {
  const double most_lag = 0.1; /* seconds */
  myr_error error;
  for (double lag = 0, before = myr_wall_seconds(); !was_interrupted();) {
    bool runs = myr_inspector_poll(inspector);
    double now = myr_wall_seconds(), speed = myr_inspector_speed(inspector);
    lag += (now - before) * speed;
    lag = !runs ? 0 : lag < most_lag * speed ? lag : most_lag * speed;
    before = now;
    if (!runs || lag < 0) {
      nanosleep(&(struct timespec){0, 2000000}, NULL);
      continue;
    }
    lag -= 1 / myr_scene_tick_rate(p->scene);
    if (myr_scene_step(p->scene, &error) != MYR_OK)
      return report_error(&error);
  }
  return EXIT_DONE;
}

static int serve(player *p) {
  myr_error error;
  myr_inspector *inspector;
  if (open_first(p, &error) != MYR_OK)
    return report_error(&error);
  if (myr_inspector_create(&p->def, &inspector, &error) != MYR_OK)
    return complain("%s", error.message);
  catch_interrupts();
  puts(myr_inspector_url(inspector));
  fflush(stdout);
  fputs("The inspector is at the address above. Press Ctrl+C to stop.\n", stderr);
  if (p->opens_browser)
    open_browser(myr_inspector_url(inspector));
  int status = run_until_interrupted(p, inspector);
  myr_inspector_destroy(inspector);
  return status;
}

static int play(int argc, char **argv) {
  player p = {.opens_browser = true};
  init_setup(&p.setup);
  myr_inspector_def_init(&p.def, sizeof p.def);
  if (!parse_options(argc, argv, &p) || !start_threads(&p.setup))
    return EXIT_BAD_INPUT;
  int status = serve(&p);
  myr_scene_destroy(p.scene);
  myr_replay_destroy(p.replay);
  stop_threads(&p.setup);
  return status;
}
#else
static int play(int argc, char **argv) {
  (void)argc, (void)argv;
  return complain("this build has no inspector: install civetweb and npm, and configure with "
                  "-DMYRIAD_INSPECT=ON");
}
#endif

const command play_command = {
    "play", "Open a scene or a recording in the inspector",
    "Usage: myriad play [SCENE or RECORDING] [OPTIONS]\n\n"
    "Runs a scene (by default the sample 'crowd') or plays a recording, prints the inspector's\n"
    "address, and opens it in your browser. Press ? there for the keys.\n\n"
    "  --port N         the port on 127.0.0.1 (default 0, which picks a free one)\n"
    "  --no-open        only print the address\n"
    "  --paused         start paused\n" SCENE_HELP "\nExamples:\n"
    "  myriad play crowd\n"
    "  myriad play bug.rec --paused\n",
    play};
