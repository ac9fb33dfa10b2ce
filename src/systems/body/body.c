/* What every member has: a place, a home, a goal and its traits. */
#include "systems/body/body.h"

#include "systems/walk/walk.h"

static float distance_to_point(const myr_population *p, uint32_t row, myr_vec3 to) {
  if (isnan(to.x))
    return MYR_VERY_LARGE;
  return p->def.flies ? myr_distance3(myr_position(p, row), to)
                      : myr_ground_distance(p->world->ground, myr_position(p, row), to);
}

float myr_distance_to(const myr_population *p, uint32_t row, const myr_place *place) {
  if (!place->known)
    return MYR_VERY_LARGE;
  return place->subject.generation ? myr_distance3(myr_position(p, row), place->position)
                                   : distance_to_point(p, row, myr_goal_for(p, place->position));
}

static float read_has_goal(const myr_population *p, uint32_t row) {
  return myr_truth(!isnan(myr_goal_of(p, row).x));
}

static void read_goal_distance(const myr_population *p, const uint32_t *rows, uint32_t count,
                               void *out) {
  for (uint32_t i = 0; i < count; i++)
    ((float *)out)[i] = distance_to_point(p, rows[i], myr_goal_of(p, rows[i]));
}

static float read_home_distance(const myr_population *p, uint32_t row) {
  return distance_to_point(p, row, myr_home_of(p, row));
}

static float read_danger(const myr_population *p, uint32_t row) {
  return myr_ground_material(myr_ground_under(p, row), myr_flat(myr_position(p, row)))->danger;
}

static float read_trapped(const myr_population *p, uint32_t row) {
  return myr_truth(!p->def.flies && !myr_is_crossing(myr_walkers_of(p), row) &&
                   !myr_ground_is_open(myr_ground_under(p, row), myr_flat(myr_position(p, row))));
}

static float read_distance(const myr_population *p, uint32_t row, const myr_place *a,
                           const myr_place *b) {
  (void)b;
  return myr_distance_to(p, row, a);
}

static float read_known(const myr_population *p, uint32_t row, const myr_place *a,
                        const myr_place *b) {
  (void)p, (void)row, (void)b;
  return myr_truth(a->known);
}

static float read_same(const myr_population *p, uint32_t row, const myr_place *a,
                       const myr_place *b) {
  (void)p, (void)row;
  return myr_truth(a->known && b->known && myr_subject_equal(a->subject, b->subject) &&
                   (a->subject.generation || myr_distance3_squared(a->position, b->position) == 0));
}

static void read_goal(const myr_population *p, const uint32_t *rows, uint32_t count, void *out) {
  myr_place *places = out;
  for (uint32_t i = 0; i < count; i++) {
    places[i].position = myr_goal_of(p, rows[i]);
    places[i].known = !isnan(places[i].position.x);
  }
}

static void read_home(const myr_population *p, const uint32_t *rows, uint32_t count, void *out) {
  myr_place *places = out;
  for (uint32_t i = 0; i < count; i++) {
    places[i].position = myr_home_of(p, rows[i]);
    places[i].known = true;
  }
}

static const myr_builtin_fact body_facts[] = {
    {{"has_goal", MYR_FACT_NUMBER, 0}, .number = read_has_goal},
    {{"goal_distance", MYR_FACT_NUMBER, 0}, .batch = read_goal_distance, .usual = MYR_VERY_LARGE},
    {{"home_distance", MYR_FACT_NUMBER, 0}, .number = read_home_distance},
    {{"danger", MYR_FACT_NUMBER, 0}, .number = read_danger},
    {{"trapped", MYR_FACT_NUMBER, 0}, .number = read_trapped},
    {{"distance", MYR_FACT_NUMBER, 1}, .of_points = read_distance, .usual = MYR_VERY_LARGE},
    {{"known", MYR_FACT_NUMBER, 1}, .of_points = read_known},
    {{"same", MYR_FACT_NUMBER, 2}, .of_points = read_same},
    {{"goal", MYR_FACT_POINT, 0}, .batch = read_goal, .is_reserved = true},
    {{"home", MYR_FACT_POINT, 0}, .batch = read_home, .is_reserved = true},
    {.spec = {0}}};

const myr_system myr_body_system = {.tasks = {&myr_set_body_task},
                                    .facts = body_facts,
                                    .stages = {[MYR_STAGE_ACT] = {.end = myr_apply_body_errands}},
                                    .commands = myr_body_commands,
                                    .add = myr_add_own_bodies,
                                    .find_flaw = myr_find_own_body_flaw,
                                    .patch = myr_patch_traits,
                                    .adapt = myr_free_buried_by_patch};
