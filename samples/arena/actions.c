/* What fighters can do. Every brain has these tasks, and none takes an argument. */
#include "samples/arena/duel.h"

/* One fighter's turn at a task. */
typedef struct turn {
  const myr_task_batch *batch;
  uint32_t index;
  duel duel;
  arena_side side;
  const fighter *own, *other;
  float dt;
  float *seconds; /* the task's memory */
} turn;

static float smaller(float a, float b) {
  return a < b ? a : b;
}

static myr_result walk_to(const turn *t, myr_vec3 place, float within) {
  return myr_task_walk(t->batch, t->index, &(myr_walk){.to = place, .within = within});
}

static bool is_at(const turn *t, myr_vec3 place) {
  return arena_distance(t->own->at, in_ring(&t->duel, place)) <= PLACE_RADIUS;
}

/* Until the other is in range and in sight. */
static myr_result approach(const turn *t) {
  return *factor_of(t->own, ENEMY_IN_RANGE) != 0 ? MYR_SUCCEEDED : walk_to(t, t->other->at, 1);
}

/* Keeps close to the other, for ever. */
static myr_result chase(const turn *t) {
  return walk_to(t, t->other->at, 2) == MYR_FAILED ? MYR_FAILED : MYR_RUNNING;
}

/* The last point of a line that is short of every wall. */
static myr_vec3 end_at_wall(const myr_terrain *terrain, myr_vec3 from, myr_vec3 to) {
  myr_vec3 clear = from;
  for (int halving = 0; halving < 8; halving++) {
    myr_vec3 middle = {(clear.x + to.x) / 2, 0, (clear.z + to.z) / 2};
    *(myr_terrain_is_clear(terrain, from, middle, 0) ? &clear : &to) = middle;
  }
  return clear;
}

static void fire(const turn *t) {
  const duel *d = &t->duel;
  const weapon *w = &arena_weapons[t->side];
  arena_shots *shots = &d->bout->shots[t->side];
  float reach = arena_distance(t->own->at, t->other->at) / w->range;
  float chance = (1 - (1 - w->far_chance) * reach) * (t->other->is_running ? RUNNING_CHANCE : 1);
  bool is_true = arena_roll(d, t->side, ROLL_HIT, 0, 1) < chance;
  shots->end = !arena_in_sight(d) ? ARENA_BLOCKED : is_true ? ARENA_HIT : ARENA_MISSED;
  shots->age = 0;
  shots->from = t->own->at;
  shots->to = shots->end == ARENA_BLOCKED
                  ? end_at_wall(myr_world_terrain(d->world), t->own->at, t->other->at)
                  : t->other->at;
  float *health = factor_of(t->other, HEALTH);
  if (shots->end == ARENA_HIT)
    *health -=
        smaller(*health, arena_roll(d, t->side, ROLL_DAMAGE, w->least_damage, w->most_damage));
  shots->fired++;
}

/* Stands and aims. Once begun, the shot goes off wherever the other has got to. Only heroes' staffs
 * run out. */
static myr_result zap(const turn *t) {
  const weapon *w = &arena_weapons[t->side];
  float *charges = factor_of(t->own, CHARGES), *aim = factor_of(t->own, AIM);
  float cost = t->side == ARENA_HERO ? 1 : 0;
  if (*charges < cost || (t->dt == 0 && *factor_of(t->own, ENEMY_IN_RANGE) == 0)) {
    *aim = 0;
    return MYR_FAILED;
  }
  *t->seconds += t->dt;
  *aim = *t->seconds / arena_roll(&t->duel, t->side, ROLL_AIM, w->quickest, w->slowest);
  if (*aim < 1)
    return MYR_RUNNING;
  *aim = 0;
  *charges -= cost;
  fire(t);
  return MYR_SUCCEEDED;
}

static void lower_weapons(const myr_task_batch *batch) {
  for (uint32_t i = 0; i < batch->count; i++)
    ((float *)batch->columns[AIM])[batch->rows[i]] = 0;
}

/* Gets out of sight, and stays there while the other aims. */
static myr_result hide(const turn *t) {
  myr_vec3 cover;
  float distance = arena_find_cover(&t->duel, t->side, &cover);
  if (distance == NO_COVER || walk_to(t, cover, 0.1F) == MYR_FAILED)
    return MYR_FAILED;
  return distance == 0 && *factor_of(t->own, ENEMY_AIMING) == 0 ? MYR_SUCCEEDED : MYR_RUNNING;
}

static myr_result go_to_spring(const turn *t) {
  return walk_to(t, in_ring(&t->duel, SPRING_PLACE), PLACE_RADIUS * 0.7F);
}

static myr_result go_to_shrine(const turn *t) {
  return walk_to(t, in_ring(&t->duel, SHRINE_PLACE), PLACE_RADIUS * 0.7F);
}

/* Until it is well, or the spring is dry. */
static myr_result drink(const turn *t) {
  float *health = factor_of(t->own, HEALTH), *water = &t->duel.bout->water;
  if (!is_at(t, SPRING_PLACE) || *water <= 0 || *health <= 0)
    return MYR_FAILED;
  float sip = smaller(DRINK_RATE * t->dt, *water);
  *water -= sip;
  *health = smaller(*health + sip, 1);
  return *health == 1 || *water <= 0 ? MYR_SUCCEEDED : MYR_RUNNING;
}

/* Fills the staff at the end, and gives nothing if it is broken off. */
static myr_result recharge(const turn *t) {
  if (!is_at(t, SHRINE_PLACE))
    return MYR_FAILED;
  *t->seconds += t->dt;
  if (*t->seconds < RECHARGE_SECONDS)
    return MYR_RUNNING;
  *factor_of(t->own, CHARGES) = FULL_STAFF;
  return MYR_SUCCEEDED;
}

/* False for a member that is in no fight. */
static bool begin_turn(const myr_task_batch *batch, uint32_t index, turn *t) {
  const myr_members *members = myr_task_members(batch);
  myr_subject subject = myr_members_subject(members, batch->rows[index]);
  uint32_t ring = 0;
  while (ring < ARENA_RINGS &&
         myr_world_find_population(members->world, arena_brains[ring]).index != subject.population)
    ring++;
  *t =
      (turn){.batch = batch, .index = index, .side = ring < ARENA_RINGS ? ARENA_HERO : ARENA_ENEMY};
  ring = t->side == ARENA_HERO ? ring : subject.slot;
  t->own = &t->duel.fighters[t->side];
  t->other = &t->duel.fighters[other_side(t->side)];
  t->dt = batch->dt[index];
  t->seconds = batch->memory[index];
  return ring < ARENA_RINGS && arena_find_duel(members->world, ring, &t->duel) &&
         myr_subject_equal(t->own->subject, subject) && *factor_of(t->own, FIGHTING) != 0;
}

static void take_turns(const myr_task_batch *batch, action chosen,
                       myr_result (*act)(const turn *)) {
  for (uint32_t i = 0; i < batch->count; i++) {
    turn t;
    batch->results[i] = begin_turn(batch, i, &t) ? act(&t) : MYR_FAILED;
    if (t.side != ARENA_HERO || batch->results[i] != MYR_RUNNING)
      continue;
    arena_bout *bout = t.duel.bout;
    bout->switches += bout->action && bout->action != chosen + 1;
    bout->action = chosen + 1;
  }
}

#define STEP(act, chosen)                                                                          \
  static void step_##act(const myr_task_batch *batch) {                                            \
    take_turns(batch, chosen, act);                                                                \
  }
STEP(approach, APPROACH)
STEP(chase, CHASE)
STEP(zap, ZAP)
STEP(hide, HIDE)
STEP(go_to_spring, GO_TO_SPRING)
STEP(drink, DRINK)
STEP(go_to_shrine, GO_TO_SHRINE)
STEP(recharge, RECHARGE)

#define TASK(act)                                                                                  \
  .size = sizeof(myr_task_def), .name = #act, .step = step_##act, .memory_size = sizeof(float)

const myr_task_def arena_tasks[ACTION_COUNT] = {[APPROACH] = {TASK(approach)},
                                                [CHASE] = {TASK(chase)},
                                                [ZAP] = {TASK(zap), .cancel = lower_weapons},
                                                [HIDE] = {TASK(hide)},
                                                [GO_TO_SPRING] = {TASK(go_to_spring)},
                                                [DRINK] = {TASK(drink)},
                                                [GO_TO_SHRINE] = {TASK(go_to_shrine)},
                                                [RECHARGE] = {TASK(recharge)}};
