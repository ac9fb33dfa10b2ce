#include "bench/crowds/streets.h"

#include "base/error.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SETTLING_SECONDS 6

#define GAP(south, north)                                                                          \
  60, 40, {                                                                                        \
    {29, 0, 31, south}, {                                                                          \
      29, north, 31, 40                                                                            \
    }                                                                                              \
  }
#define ONE_WAY                                                                                    \
  {                                                                                                \
    { 200, {3, 10, 18, 30}, 54, 20 }                                                               \
  }
#define TWO_WAY                                                                                    \
  {                                                                                                \
    {100, {3, 10, 18, 30}, 54, 20}, {                                                              \
      100, {42, 10, 57, 30}, 6, 20                                                                 \
    }                                                                                              \
  }

/* clang-format off */
const street streets[] = {
    {"a corner", 150, 100, 110, {{0, 30, 70, 110}}, {{2000, {2, 2, 50, 28}, 85, 95}}},
    {"three doors", 105, 80, 60,
     {{39, 0, 41, 17}, {39, 19, 41, 29}, {39, 31, 41, 41}, {39, 43, 41, 60}},
     {{1000, {3, 15, 30, 45}, 68, 30}}},
    {"a crossroads", 150, 100, 100,
     {{0, 0, 44, 44}, {56, 0, 100, 44}, {0, 56, 44, 100}, {56, 56, 100, 100}},
     {{300, {2, 44, 26, 56}, 97, 50}, {300, {74, 44, 98, 56}, 3, 50},
      {300, {44, 2, 56, 26}, 50, 97}, {300, {44, 74, 56, 98}, 50, 3}}},
    {"a street, one way", 125, 140, 10, .crowds = {{800, {2, 0, 62, 10}, 136, 5}}},
    {"a street, two ways", 135, 140, 10,
     .crowds = {{400, {2, 0, 32, 10}, 136, 5}, {400, {108, 0, 138, 10}, 4, 5}}},
    {"4 m, one way", 50, GAP(18, 22), ONE_WAY},
    {"4 m, two ways", 70, GAP(18, 22), TWO_WAY},
    {"2 m, one way", 70, GAP(19, 21), ONE_WAY},
    {"2 m, two ways", 100, GAP(19, 21), TWO_WAY},
    {"1 m, one way", 140, GAP(20, 21), ONE_WAY},
    {"1 m, two ways", 210, GAP(20, 21), TWO_WAY},
    {0}};
/* clang-format on */

street_setting usual_street_setting(void) {
  street_setting setting = {.tick_rate = 30, .cell_size = 1, .radius = 0.3F, .speed = 1.4F};
  myr_world_def_init(&setting.world, sizeof setting.world);
  return setting;
}

static const myr_members *nth_crowd(myr_world *world, uint32_t nth) {
  return myr_population_members(world, myr_world_population(world, nth));
}

static uint32_t count_crowds(myr_world *world) {
  uint32_t count = 0;
  while (nth_crowd(world, count))
    count++;
  return count;
}

static myr_status add_street_crowd(myr_world *world, const street_crowd *crowd,
                                   const street_setting *setting, myr_error *error) {
  char text[200], name[16];
  snprintf(text, sizeof text,
           "{\"root\": {\"type\": \"sequence\", \"children\": [{\"type\": \"move_to\", \"route\": "
           "\"%s\", \"within\": 6, \"pack\": false}, {\"type\": \"retire\"}]}}",
           setting->by_path ? "path" : "field");
  snprintf(name, sizeof name, "crowd%u", count_crowds(world));
  myr_brain *brain;
  MYR_TRY(myr_brain_load(text, strlen(text), "leave", NULL, &brain, error));
  myr_population_def def;
  myr_population_def_init(&def, sizeof def);
  def.name = name;
  def.brain = brain;
  def.count = crowd->count;
  def.spawn = crowd->spawn;
  def.goal = (myr_vec3){crowd->goal_x, 0, crowd->goal_z};
  def.has_goal = true;
  def.radius = (myr_trait){.low = setting->radius, .high = setting->radius};
  def.speed = (myr_trait){.low = setting->speed, .high = setting->speed};
  def.avoidance = setting->anticipates ? MYR_AVOID_ANTICIPATE : MYR_AVOID_CONTACT;
  myr_status status = myr_world_add_population(world, &def, NULL);
  *error = *myr_world_error(world);
  myr_brain_destroy(brain);
  return status;
}

myr_status make_street(const street *plan, const street_setting *setting, myr_world **world,
                       myr_error *error) {
  myr_terrain *terrain;
  *world = NULL;
  MYR_TRY(myr_terrain_create(
      &(myr_terrain_def){sizeof(myr_terrain_def),
                         .width = (uint32_t)lroundf((float)plan->width / setting->cell_size),
                         (uint32_t)lroundf((float)plan->depth / setting->cell_size),
                         setting->cell_size},
      &terrain, error));
  for (const myr_area *wall = plan->walls; wall < plan->walls + STREET_WALLS && wall->x1 > 0;
       wall++)
    myr_terrain_fill(terrain, *wall, MYR_WALL, NULL);
  myr_world_def def = setting->world;
  def.terrain = terrain;
  myr_status status = myr_world_create(&def, world, error);
  myr_terrain_destroy(terrain);
  for (uint32_t i = 0; status == MYR_OK && i < STREET_CROWDS && plan->crowds[i].count; i++)
    status = add_street_crowd(*world, &plan->crowds[i], setting, error);
  return status;
}

static uint32_t count_everybody(myr_world *world) {
  uint32_t count = 0;
  for (uint32_t i = 0; i < count_crowds(world); i++)
    count += nth_crowd(world, i)->count;
  return count;
}

typedef struct disc {
  float x, z, radius;
} disc;

static int from_west_to_east(const void *a, const void *b) {
  float gap = ((const disc *)a)->x - ((const disc *)b)->x;
  return (gap > 0) - (gap < 0);
}

float deepest_overlap(myr_world *world) {
  disc *discs = malloc((count_everybody(world) + 1) * sizeof *discs), *end = discs;
  float widest = 0, deepest = 0;
  if (!discs)
    return NAN;
  for (uint32_t i = 0; i < count_crowds(world); i++) {
    const myr_members *m = nth_crowd(world, i);
    for (uint32_t row = 0; row < m->count; row++) {
      *end++ = (disc){m->x[row], m->z[row], m->radius[row]};
      widest = fmaxf(widest, m->radius[row] * 2);
    }
  }
  qsort(discs, (size_t)(end - discs), sizeof *discs, from_west_to_east);
  for (const disc *a = discs; a < end; a++)
    for (const disc *b = a + 1; b < end && b->x - a->x < widest; b++)
      if (fabsf(a->z - b->z) < widest)
        deepest = fmaxf(deepest, (a->radius + b->radius - hypotf(a->x - b->x, a->z - b->z)) /
                                     fminf(a->radius, b->radius));
  free(discs);
  return deepest;
}

myr_status walk_street(const street *plan, const street_setting *setting, street_result *result,
                       myr_error *error) {
  myr_world *world;
  myr_status status = make_street(plan, setting, &world, error);
  *result = (street_result){0};
  for (uint32_t tick = 1; status == MYR_OK && result->seconds < plan->limit * 2 &&
                          (tick == 1 || count_everybody(world));
       tick++) {
    status = myr_world_step(world, 1.0 / setting->tick_rate);
    result->seconds = (float)tick / (float)setting->tick_rate;
    if (result->seconds > SETTLING_SECONDS && tick % (setting->tick_rate / 2) == 0)
      result->overlap = fmaxf(result->overlap, deepest_overlap(world));
  }
  result->hash = status == MYR_OK ? myr_world_hash(world) : 0;
  myr_world_destroy(world);
  return status;
}

static uint32_t count_west_of(myr_world *world, float x) {
  const myr_members *m = nth_crowd(world, 0);
  uint32_t count = 0;
  for (uint32_t row = 0; row < m->count; row++)
    count += m->x[row] < x;
  return count;
}

myr_status measure_gap_flow(float width, const street_setting *setting, float *flow,
                            myr_error *error) {
  enum { MOST_SECONDS = 600 };
  /* The crowd grows with the gap, or a wide one would pass it all before a queue had formed. */
  const uint32_t people = (uint32_t)lroundf(width * 160), fifth = people / 5;
  float back = 20 - (float)people / 3 / 24; /* three to a square metre */
  street plan = {.width = 34,
                 30,
                 {{20, 0, 21, 13}, {20, 13 + width, 21, 30}},
                 {{people, {back, 3, 20, 27}, 33, 15}}};
  myr_world *world;
  myr_status status = make_street(&plan, setting, &world, error);
  uint32_t ticks = 0;
  for (uint32_t left = people;
       status == MYR_OK && left > fifth && myr_world_seconds(world) < MOST_SECONDS;) {
    status = myr_world_step(world, 1.0 / setting->tick_rate);
    left = count_west_of(world, 21);
    ticks += left <= people - fifth;
  }
  *flow = (float)((people - fifth * 2) * setting->tick_rate) / (float)ticks;
  myr_world_destroy(world);
  return status;
}
