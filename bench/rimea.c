/* Checks 1, 6 and 9 of the RiMEA guideline for evacuation models. */
#include "base/error.h"
#include "bench/bench.h"

#include <stdio.h>

enum { EXIT = 2, PAINTS = 8 };

typedef struct floor_plan {
  uint32_t width, depth; /* in cells of 0.5 m */
  uint32_t walkers;
  myr_area spawn;
  struct {
    myr_area area;
    myr_material material;
  } paints[PAINTS]; /* those left out paint ground in a corner */
} floor_plan;

static myr_status make_floor(const floor_plan *plan, myr_world **world, myr_error *error) {
  myr_material_def materials[EXIT + 1];
  for (uint32_t i = 0; i <= EXIT; i++) {
    myr_material_def_init(&materials[i], sizeof *materials);
    materials[i].name = (const char *[]){"ground", "wall", "exit"}[i];
    materials[i].solid = i == MYR_WALL;
  }
  myr_terrain *terrain;
  MYR_TRY(
      myr_terrain_create(&(myr_terrain_def){sizeof(myr_terrain_def), .width = plan->width,
                                            plan->depth, 0.5F, .materials = materials, EXIT + 1},
                         &terrain, error));
  for (uint32_t i = 0; i < PAINTS; i++)
    myr_terrain_fill(terrain, plan->paints[i].area, plan->paints[i].material, NULL);
  myr_world_def def;
  myr_world_def_init(&def, sizeof def);
  def.terrain = terrain;
  myr_status status = myr_world_create(&def, world, error);
  myr_terrain_destroy(terrain);
  return status;
}

static myr_status add_walkers(myr_world *world, const floor_plan *plan, myr_avoidance avoidance,
                              myr_population_id *walkers, myr_error *error) {
  static const char text[] =
      "{\"root\": {\"type\": \"machine\", \"states\": {"
      "\"go\": {\"do\": {\"type\": \"move_to\", \"material\": \"exit\", \"pack\": false},"
      " \"transitions\": [{\"on\": \"succeeded\", \"to\": \"gone\"}]},"
      "\"gone\": {\"do\": {\"type\": \"retire\"}}}}}";
  myr_population_def def;
  myr_brain *brain;
  myr_population_def_init(&def, sizeof def);
  MYR_TRY(myr_brain_load(text, sizeof text - 1, "leave", NULL, &brain, error));
  def.name = "walkers";
  def.brain = brain;
  def.count = plan->walkers;
  def.spawn = plan->spawn;
  def.radius = (myr_trait){.low = 0.2F, .high = 0.2F};
  def.speed = (myr_trait){.low = 1.33F, .high = 1.33F};
  def.avoidance = avoidance;
  myr_status status = myr_world_add_population(world, &def, walkers);
  *error = *myr_world_error(world);
  myr_brain_destroy(brain);
  return status;
}

/* Returns the seconds until the last has left. Clears `is_sound` if one stays, or enters a wall. */
static double evacuate(bench_run *run, const floor_plan *plan, myr_avoidance avoidance,
                       bool *is_sound) {
  myr_world *world = NULL;
  myr_population_id walkers = {0};
  myr_error error;
  double seconds = 0;
  if (bench_ok(run, make_floor(plan, &world, &error), &error) &&
      bench_ok(run, add_walkers(world, plan, avoidance, &walkers, &error), &error)) {
    const myr_members *m = myr_population_members(world, walkers);
    do {
      myr_world_step(world, 1.0 / 30);
      for (uint32_t row = 0; row < m->count; row++) {
        myr_vec3 at = {m->x[row], 0, m->z[row]};
        *is_sound &= myr_terrain_is_clear(myr_world_terrain(world), at, at, m->radius[row] * 0.96F);
      }
      seconds = myr_world_seconds(world);
    } while (m->count && seconds < 900);
    *is_sound &= !m->count;
  }
  myr_world_destroy(world);
  return seconds;
}

static void report_between(bench_run *run, const char *title, const char *what, double value,
                           double low, double high) {
  char name[96];
  snprintf(name, sizeof name, "%s: %s", title, what);
  report_ratio(run, name, value, true, low);
  report_ratio(run, name, value, false, high);
}

static void run_checks(bench_run *run, const char *title, myr_avoidance avoidance) {
  static const floor_plan corridor = {84, 4, 1, {1, 1, 1, 1}, {{{41, 0, 42, 2}, EXIT}}};
  static const floor_plan corner = {
      24, 24, 20, {0, 0, 6, 2}, {{{0, 2, 10, 12}, MYR_WALL}, {{10, 11.5F, 12, 12}, EXIT}}};
  floor_plan room = {60,
                     52,
                     1000,
                     {0, 3, 30, 23},
                     {{{0, 2.5F, 30, 3}, MYR_WALL},
                      {{0, 23, 30, 23.5F}, MYR_WALL},
                      {{0, 0, 30, 1}, EXIT},
                      {{0, 25, 30, 26}, EXIT},
                      {{7, 2.5F, 8, 3}, MYR_GROUND},
                      {{22, 2.5F, 23, 3}, MYR_GROUND},
                      {{7, 23, 8, 23.5F}, MYR_GROUND},
                      {{22, 23, 23, 23.5F}, MYR_GROUND}}};
  char name[96];
  bool is_sound = true;
  report_between(run, title, "the corridor, against 1 s",
                 evacuate(run, &corridor, avoidance, &is_sound), 26, 34);
  snprintf(name, sizeof name, "%s: the corner", title);
  report_figure(run, name, evacuate(run, &corner, avoidance, &is_sound), "s");
  double by_four = evacuate(run, &room, avoidance, &is_sound);
  snprintf(name, sizeof name, "%s: the room by four exits", title);
  report_figure(run, name, by_four, "s");
  room.paints[PAINTS - 2].material = room.paints[PAINTS - 1].material = MYR_WALL;
  report_between(run, title, "by two, against that",
                 evacuate(run, &room, avoidance, &is_sound) / by_four, 1.6, 2.4);
  snprintf(name, sizeof name, "%s: all left, and none entered a wall", title);
  report_check(run, name, is_sound);
}

static void run_rimea(bench_run *run) {
  run_checks(run, "contact", MYR_AVOID_CONTACT);
  run_checks(run, "anticipate", MYR_AVOID_ANTICIPATE);
}

const benchmark rimea_benchmark = {
    "rimea",
    "Walkers of radius 0.2 m at 1.33 m/s: one covers a 40 m corridor, 20 round a corner 2 m wide, "
    "and\n"
    "1,000 leave a room of 30 by 20 m by exits 1 m wide. Times are simulated seconds.",
    run_rimea};
