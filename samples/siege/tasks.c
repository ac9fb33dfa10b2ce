/* The deeds that the siege's brains can ask for. Each is done at once; brains add the waiting. */
#include "samples/siege/rules.h"

#define SMASH_SPEED 10.0F /* m/s, at which it throws the player */

static const weapon rifle = {.range = 12, .splash = 0.8F, .damage = 8};

/* Hurts the core or the player if that is within `reach` of its body, and walls within `smash`. */
static void strike(const myr_task_batch *batch) {
  enum { AT, DAMAGE, REACH, SMASH };
  const myr_members *self = myr_task_members(batch);
  myr_world *world = self->world;
  for (uint32_t i = 0; i < batch->count; i++) {
    const myr_place *at = &batch->arguments[AT].places[i];
    const myr_members *victims =
        myr_population_members(world, myr_member_population(world, at->subject));
    uint32_t row = batch->rows[i], victim = myr_member_row(world, at->subject);
    float damage = batch->arguments[DAMAGE].numbers[i], smash = batch->arguments[SMASH].numbers[i];
    myr_vec3 from = position_of(self, row);
    bool hits =
        victims && victim != MYR_NONE &&
        distance_between(from, position_of(victims, victim)) <=
            batch->arguments[REACH].numbers[i] + self->radius[row] + victims->radius[victim];
    if (hits)
      *health_of(victims, victim) -= damage;
    if (smash > 0) {
      myr_world_damage(world, square_round(from, smash), damage);
      myr_world_blast(world, (myr_blast){from, smash, SMASH_SPEED, MYR_CATEGORY_ACTOR});
    }
    if (smash > 0 || (hits && damage >= 1))
      siege_show_burst(world, from, smash > 0 ? from : at->position, smash, HOSTILE_FIRE);
    batch->results[i] = hits || smash > 0 ? MYR_SUCCEEDED : MYR_FAILED;
  }
}

/* A unit vector, or zero. */
static myr_vec3 way_to(myr_vec3 from, myr_vec3 to) {
  float distance = distance_between(from, to);
  return distance > 0 ? (myr_vec3){(to.x - from.x) / distance, 0, (to.z - from.z) / distance}
                      : (myr_vec3){0};
}

static void leap(const myr_task_batch *batch) {
  enum { AT, METRES };
  const myr_members *self = myr_task_members(batch);
  for (uint32_t i = 0; i < batch->count; i++) {
    const myr_place *at = &batch->arguments[AT].places[i];
    myr_vec3 way = way_to(position_of(self, batch->rows[i]), at->position);
    float speed = batch->arguments[METRES].numbers[i] * 4; /* see myr_member_push */
    bool leaps =
        at->known && myr_member_push(self->world, myr_members_subject(self, batch->rows[i]),
                                     (myr_vec3){way.x * speed, 0, way.z * speed}) == MYR_OK;
    batch->results[i] = leaps ? MYR_SUCCEEDED : MYR_FAILED;
  }
}

/* Sets `flank` to a point a quarter turn round `at`, on a side picked at random. Only monsters
 * have that column. */
static void pick_flank(const myr_task_batch *batch) {
  enum { AT, METRES };
  const myr_members *self = myr_task_members(batch);
  myr_vec3 *flanks = self == members_called(self->world, siege_enemies[MONSTERS].name)
                         ? batch->columns[FLANK_COLUMN]
                         : NULL;
  for (uint32_t i = 0; i < batch->count; i++) {
    const myr_place *at = &batch->arguments[AT].places[i];
    myr_vec3 way = way_to(position_of(self, batch->rows[i]), at->position);
    float side =
        batch->arguments[METRES].numbers[i] * (myr_task_random(batch, i, 0) < 0.5F ? -1.0F : 1.0F);
    batch->results[i] = at->known && flanks ? MYR_SUCCEEDED : MYR_FAILED;
    if (at->known && flanks)
      flanks[batch->rows[i]] =
          (myr_vec3){at->position.x - way.z * side, 0, at->position.z + way.x * side};
  }
}

static void recover(const myr_task_batch *batch) {
  for (uint32_t i = 0; i < batch->count; i++) {
    float *health = health_of(myr_task_members(batch), batch->rows[i]);
    float more = *health + batch->arguments[0].numbers[i] * batch->dt[i];
    *health = *health > 0 && more < MONSTER_HEALTH ? more : *health;
  }
}

static void fire(const myr_task_batch *batch) {
  const myr_members *self = myr_task_members(batch);
  for (uint32_t i = 0; i < batch->count; i++)
    batch->results[i] =
        siege_fire_at_nearest(self->world, position_of(self, batch->rows[i]), rifle, true)
            ? MYR_SUCCEEDED
            : MYR_FAILED;
}

static const myr_argument_spec strike_arguments[] = {
    {.name = "at", .type = MYR_ARGUMENT_POINT, .required = true},
    {.name = "damage", .type = MYR_ARGUMENT_AMOUNT, .number = 1},
    {.name = "reach", .type = MYR_ARGUMENT_AMOUNT, .number = 1},
    {.name = "smash", .type = MYR_ARGUMENT_AMOUNT}};
static const myr_argument_spec move_arguments[] = {
    {.name = "at", .type = MYR_ARGUMENT_POINT, .required = true},
    {.name = "metres", .type = MYR_ARGUMENT_AMOUNT, .number = 4}};
static const myr_argument_spec rate = {.name = "rate", .type = MYR_ARGUMENT_AMOUNT, .number = 20};

#define TASK(function) .size = sizeof(myr_task_def), .name = #function, .step = (function)

const myr_task_def siege_tasks[SIEGE_TASKS] = {
    {TASK(strike), .arguments = strike_arguments, .argument_count = 4},
    {TASK(leap), .arguments = move_arguments, .argument_count = 2},
    {TASK(pick_flank), .arguments = move_arguments, .argument_count = 2},
    {TASK(recover), .arguments = &rate, .argument_count = 1},
    {TASK(fire)}};
