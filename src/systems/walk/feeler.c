/* The facts about what is just ahead of a walker. */
#include "systems/walk/walk.h"

static float read_wall_ahead(const myr_population *p, uint32_t row) {
  return myr_truth(myr_feel_ahead(p, row).wall != NULL);
}

static float read_surprise_ahead(const myr_population *p, uint32_t row) {
  const myr_material_def *wall = myr_feel_ahead(p, row).wall;
  return myr_truth(wall && wall->unforeseen);
}

static float read_danger_ahead(const myr_population *p, uint32_t row) {
  return myr_feel_ahead(p, row).danger;
}

static myr_place read_obstacle(const myr_population *p, uint32_t row) {
  myr_feeling ahead = myr_feel_ahead(p, row);
  return ahead.wall ? (myr_place){.position = ahead.middle, .known = true} : (myr_place){0};
}

const myr_builtin_fact myr_feeler_facts[] = {
    {{"wall_ahead", MYR_FACT_NUMBER, 0}, .number = read_wall_ahead},
    {{"surprise_ahead", MYR_FACT_NUMBER, 0}, .number = read_surprise_ahead},
    {{"danger_ahead", MYR_FACT_NUMBER, 0}, .number = read_danger_ahead},
    {{"obstacle", MYR_FACT_POINT, 0}, .place = read_obstacle},
    {.spec = {0}}};
