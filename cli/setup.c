#include "cli/setup.h"

#include "base/text.h"
#include "cli/bake/mesh.h"
#include "samples/games.h"
#include "scene/scene.h"
#include "view/population.h"

#include <signal.h>
#include <string.h>

void init_setup(setup *s) {
  *s = (setup){.threads = 1};
  myr_scene_def_init(&s->scene, sizeof s->scene);
  myr_world_def_init(&s->world, sizeof s->world);
  s->world.clock = myr_cpu_seconds;
}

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

static bool parse_load_mode(const char *text, myr_load_mode *mode) {
  static const char *const names[] = {"exact", "saved-brains", "updated"};
  myr_suggestion suggestion = myr_suggestion_make(text);
  for (size_t i = 0; i < COUNT_OF(names); i++) {
    *mode = (myr_load_mode)i;
    if (strcmp(names[i], text) == 0)
      return true;
    myr_suggestion_offer(&suggestion, names[i]);
  }
  return !complain("--load-mode cannot be '%s'%s", text, myr_suggestion_hint(&suggestion));
}

bool take_setup_option(int option, setup *s) {
  uint64_t count;
  switch (option) {
  case THREADS: return parse_whole("--threads", optarg, 1, 256, &s->threads);
  case SIMD: return parse_simd(optarg, &s->world.simd);
  case SEED:
    return s->scene.has_seed = parse_whole("--seed", optarg, 0, UINT64_MAX, &s->scene.seed);
  case COUNT:
    s->scene.has_count = parse_whole("--count", optarg, 0, MYR_MAX_CAPACITY, &count);
    s->scene.count = (uint32_t)count;
    return s->scene.has_count;
  case MAP: s->scene.map_path = optarg; return true;
  case ALLOW_MISSING_TASKS: return s->scene.allow_missing_tasks = true;
  case LOAD: s->load = optarg; return true;
  case LOAD_MODE: return parse_load_mode(optarg, &s->load_mode);
  default: return false;
  }
}

bool start_threads(setup *s) {
  myr_error error;
  if (s->load_mode != MYR_LOAD_EXACT && !s->load)
    return !complain("--load-mode needs --load");
  if (myr_pool_create((uint32_t)s->threads, NULL, &s->pool, &error) != MYR_OK)
    return !report_error(&error);
  s->world.jobs = myr_pool_jobs(s->pool);
  return true;
}

void stop_threads(setup *s) {
  myr_pool_destroy(s->pool);
  s->pool = NULL;
}

/* A game that was saved with the same --count goes on as it was. One that was saved with none has
 * the scene's own count, which its events may have changed since. */
static myr_status apply_count(myr_scene *scene, uint32_t count, myr_error *error) {
  myr_world *world = myr_scene_world(scene);
  myr_population_view p;
  for (uint32_t nth = 0; myr_view_population(world, nth, &p); nth++) {
    if (p.is_actor)
      continue;
    bool is_same = p.saved_count == count && !(scene->has_own_count && scene->ignores_resizes);
    myr_status status = is_same ? MYR_OK : myr_population_resize(world, p.id, count);
    return status == MYR_OK ? MYR_OK
                            : myr_fail(error, status, "%s", myr_world_error(world)->message);
  }
  return MYR_OK;
}

static void print_omissions(const myr_world *world) {
  myr_omission omission;
  for (uint32_t i = 0; myr_world_omission(world, i, &omission, sizeof omission); i++)
    fprintf(stderr, "myriad: note: the load left out %s\n", omission.text);
}

myr_status open_scene(const setup *s, myr_scene **scene, myr_error *error) {
  myr_scene_def def = s->scene;
  def.world = &s->world;
  def.games = sample_games;
  def.bake_file = bake_mesh_file;
  myr_status status = myr_scene_open(&def, scene, error);
  if (status != MYR_OK && strstr(error->message, "has not registered it"))
    fputs("myriad: note: to run a scene without your game's tasks, add --allow-missing-tasks\n",
          stderr);
  MYR_TRY(status);
  myr_world *world = myr_scene_world(*scene);
  status = s->load ? myr_world_load_file(world, s->load, s->load_mode, error) : MYR_OK;
  if (status != MYR_OK && s->load_mode == MYR_LOAD_EXACT &&
      strstr(error->message, "of another world"))
    fputs(
        "myriad: note: to load a save after editing the scene, its map or a brain, try --load-mode "
        "updated\n",
        stderr);
  if (status == MYR_OK && s->load && def.has_seed && myr_world_seed(world) != def.seed)
    status = myr_fail(error, MYR_INVALID,
                      "%s: this was saved with the seed %llu, which --seed cannot change", s->load,
                      (unsigned long long)myr_world_seed(world));
  if (status == MYR_OK && s->load && def.has_count)
    status = apply_count(*scene, def.count, error);
  if (status == MYR_OK)
    print_omissions(world);
  if (status != MYR_OK) {
    myr_scene_destroy(*scene);
    *scene = NULL;
  }
  return status;
}

static volatile sig_atomic_t is_interrupted;

static void interrupt(int signal_number) {
  (void)signal_number;
  is_interrupted = true;
}

void catch_interrupts(void) {
  signal(SIGINT, interrupt);
  signal(SIGTERM, interrupt);
}

bool was_interrupted(void) {
  return is_interrupted;
}
