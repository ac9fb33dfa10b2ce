/* Rounds: setting them up, judging them, and the controls that meddle with them. */
#include "samples/arena/duel.h"

#include <stdio.h>

#define READY_SECONDS 0.5F
#define OVER_SECONDS 1.5F

static void enter(arena_state *state, arena_phase phase) {
  state->phase = phase;
  state->phase_seconds = 0;
}

/* A hero decides only while it fights, so its last reason stays to be read. */
static void let_fight(const duel *d, bool fights) {
  const fighter *hero = &d->fighters[ARENA_HERO];
  myr_population_pause(d->world, myr_member_population(d->world, hero->subject), !fights);
  for (arena_side side = ARENA_HERO; side < ARENA_SIDES; side++) {
    *factor_of(&d->fighters[side], FIGHTING) = fights ? 1 : 0;
    *factor_of(&d->fighters[side], AIM) = 0;
  }
}

static void place_enemy(const duel *d, myr_vec3 place) {
  const fighter *enemy = &d->fighters[ARENA_ENEMY];
  myr_vec3 open;
  if (myr_terrain_nearest_open(myr_world_terrain(d->world), in_ring(d, place), enemy->radius, 2,
                               &open, NULL) == MYR_OK)
    myr_member_teleport(d->world, enemy->subject, open);
}

static void set_up(const duel *d) {
  const fighter *hero = &d->fighters[ARENA_HERO];
  *d->bout = (arena_bout){.water = SPRING_WATER};
  *factor_of(hero, HEALTH) = 1;
  *factor_of(hero, CHARGES) =
      (float)(int)arena_roll(d, ARENA_HERO, ROLL_CHARGES, 1, FULL_STAFF + 1);
  *factor_of(&d->fighters[ARENA_ENEMY], HEALTH) = arena_roll(d, ARENA_ENEMY, ROLL_VIGOUR, 0.7F, 1);
  place_enemy(d, (myr_vec3){arena_roll(d, ARENA_ENEMY, ROLL_START, 1, RING_WIDTH - 1), 0, 2.5F});
}

/* Both falling at once is a draw, as is running out of time. */
static void judge(const duel *d, float dt) {
  bool lost = *factor_of(&d->fighters[ARENA_HERO], HEALTH) <= 0;
  bool won = *factor_of(&d->fighters[ARENA_ENEMY], HEALTH) <= 0;
  d->bout->seconds = d->state->phase_seconds;
  *factor_of(&d->fighters[ARENA_HERO], FIGHTING) = 1; /* even if a tool has just respawned it */
  arena_sense(d);
  if (!won && !lost && d->bout->seconds + dt / 2 < TIME_LIMIT)
    return;
  d->bout->outcome = won == lost ? ARENA_DRAWN : won ? ARENA_WON : ARENA_LOST;
  let_fight(d, false);
}

static void score(arena_state *state) {
  for (uint32_t ring = 0; ring < ARENA_RINGS; ring++) {
    const arena_bout *bout = &state->bouts[ring];
    arena_score *total = &state->scores[ring];
    total->wins += bout->outcome == ARENA_WON;
    total->losses += bout->outcome == ARENA_LOST;
    total->draws += bout->outcome == ARENA_DRAWN;
    total->switches += bout->switches;
    total->seconds += bout->seconds;
  }
  state->scored_rounds++;
}

/* Heroes are spawned anew, so that no mind carries anything over. */
static void begin_next_round(const duel *duels) {
  for (const duel *d = duels; d < duels + ARENA_RINGS; d++) {
    let_fight(d, false);
    myr_member_respawn(d->world, d->fighters[ARENA_HERO].subject);
  }
  duels->state->round++;
  enter(duels->state, ARENA_SETTING_UP);
}

static bool find_duels(myr_world *world, duel *duels) {
  for (uint32_t ring = 0; ring < ARENA_RINGS; ring++)
    if (!arena_find_duel(world, ring, &duels[ring]))
      return false;
  return true;
}

static void run_fights(const duel *duels, float dt) {
  bool any_goes_on = false;
  for (const duel *d = duels; d < duels + ARENA_RINGS; d++) {
    if (d->bout->outcome == ARENA_UNDECIDED)
      judge(d, dt);
    any_goes_on |= d->bout->outcome == ARENA_UNDECIDED;
  }
  if (any_goes_on)
    return;
  score(duels->state);
  enter(duels->state, ARENA_OVER);
}

/* With a fighter missing, as when a tool has retired it, the round stands still. */
static void tick(myr_world *world, float dt) {
  arena_state *state = myr_world_game_state(world);
  duel duels[ARENA_RINGS];
  if (!find_duels(world, duels))
    return;
  state->phase_seconds += dt;
  for (uint32_t ring = 0; ring < ARENA_RINGS; ring++)
    for (arena_side side = ARENA_HERO; side < ARENA_SIDES; side++)
      state->bouts[ring].shots[side].age += dt;
  if (state->phase == ARENA_SETTING_UP) {
    for (uint32_t ring = 0; ring < ARENA_RINGS; ring++)
      set_up(&duels[ring]);
    enter(state, ARENA_READY);
  } else if (state->phase == ARENA_READY && state->phase_seconds >= READY_SECONDS) {
    for (uint32_t ring = 0; ring < ARENA_RINGS; ring++) {
      arena_sense(&duels[ring]);
      let_fight(&duels[ring], true);
    }
    enter(state, ARENA_FIGHTING);
  } else if (state->phase == ARENA_FIGHTING) {
    run_fights(duels, dt);
  } else if (state->phase_seconds >= OVER_SECONDS) {
    begin_next_round(duels);
  }
}

static myr_status require(myr_world *world, const char *name, uint32_t size, myr_error *error) {
  myr_population_info info;
  if (myr_population_inspect(world, myr_world_find_population(world, name), &info, sizeof info) ==
          MYR_OK &&
      !info.is_actor && info.requested == size)
    return MYR_OK;
  snprintf(error->message, sizeof error->message, "the arena needs a population '%s' of exactly %u",
           name, size);
  return error->status = MYR_INVALID;
}

static myr_status start(myr_world *world, myr_error *error) {
  const myr_terrain *terrain = myr_world_terrain(world);
  const uint32_t width = ARENA_RINGS * RING_PITCH + 1, depth = RING_DEPTH + 2;
  if (myr_terrain_width(terrain) != width || myr_terrain_depth(terrain) != depth ||
      myr_terrain_cell_size(terrain) != 1) {
    snprintf(error->message, sizeof error->message,
             "the arena needs a map of %u by %u cells of 1 m", width, depth);
    return error->status = MYR_INVALID;
  }
  for (uint32_t ring = 0; ring < ARENA_RINGS; ring++) {
    if (require(world, arena_brains[ring], 1, error) != MYR_OK)
      return error->status;
    myr_population_pause(world, myr_world_find_population(world, arena_brains[ring]), true);
  }
  arena_survey(world);
  return require(world, arena_enemies, ARENA_RINGS, error);
}

enum { NEXT_ROUND, WOUND, DRAIN, PLACE_ENEMY, CONTROL_COUNT };

static const myr_control controls[CONTROL_COUNT] = {
    [NEXT_ROUND] = {"Next round", "Starts the next round. One that is under way is not scored.",
                    false},
    [WOUND] = {"Wound", "Halves every hero's health.", false},
    [DRAIN] = {"Drain", "Empties every hero's staff.", false},
    [PLACE_ENEMY] = {"Place enemy", "Click in any ring to put the enemy there in all five.", true}};

static void control(myr_world *world, uint32_t index, myr_vec3 point) {
  duel duels[ARENA_RINGS];
  if (!find_duels(world, duels))
    return;
  if (index == NEXT_ROUND && duels->state->phase != ARENA_SETTING_UP)
    begin_next_round(duels);
  const duel *clicked = duels;
  while (clicked + 1 < duels + ARENA_RINGS && point.x >= clicked[1].corner.x)
    clicked++;
  myr_vec3 place = shifted(point, -clicked->corner.x, -clicked->corner.z);
  bool is_inside = place.x > 0 && place.x < RING_WIDTH && place.z > 0 && place.z < RING_DEPTH;
  for (const duel *d = duels; d < duels + ARENA_RINGS; d++) {
    if (d->bout->outcome != ARENA_UNDECIDED)
      continue;
    if (index == WOUND)
      *factor_of(&d->fighters[ARENA_HERO], HEALTH) /= 2;
    if (index == DRAIN)
      *factor_of(&d->fighters[ARENA_HERO], CHARGES) = 0;
    if (index == PLACE_ENEMY && is_inside)
      place_enemy(d, place);
  }
}

const myr_game arena_game = {.size = sizeof arena_game,
                             .name = "arena",
                             .tasks = arena_tasks,
                             .task_count = ACTION_COUNT,
                             .columns = arena_columns,
                             .column_count = FACTOR_COUNT,
                             .state_size = sizeof(arena_state),
                             .start = start,
                             .tick = tick,
                             .draw = arena_draw,
                             .figures = arena_figures,
                             .captions = arena_captions,
                             .controls = controls,
                             .control_count = CONTROL_COUNT,
                             .control = control};
