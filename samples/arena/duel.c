/* What fighters know: where they are, their factors, and their luck. */
#include "samples/arena/duel.h"

#include <math.h>

const char *const arena_brains[ARENA_RINGS] = {"utility", "tree", "goap", "htn", "hybrid"};
const char arena_enemies[] = "enemies";

const weapon arena_weapons[ARENA_SIDES] = {[ARENA_HERO] = {7, 0.7F, 0.6F, 0.6F, 0.06F, 0.1F},
                                           [ARENA_ENEMY] = {8, 0.5F, 0.5F, 1.1F, 0.17F, 0.33F}};

const myr_column_spec arena_columns[FACTOR_COUNT] = {
    [HEALTH] = {.name = "health"},
    [CHARGES] = {.name = "charges"},
    [AIM] = {.name = "aim"},
    [FIGHTING] = {.name = "fighting"},
    [ENEMY_HEALTH] = {.name = "enemy_health"},
    [ENEMY_DISTANCE] = {.name = "enemy_distance"},
    [ENEMY_IN_RANGE] = {.name = "enemy_in_range"},
    [ENEMY_AIMING] = {.name = "enemy_aiming"},
    [COVER_DISTANCE] = {.name = "cover_distance"},
    [SPRING_DISTANCE] = {.name = "spring_distance"},
    [SHRINE_DISTANCE] = {.name = "shrine_distance"},
    [WATER] = {.name = "water"}};

myr_vec3 arena_corner(const myr_world *world, uint32_t ring) {
  const myr_terrain *terrain = myr_world_terrain(world); /* a recording may have none */
  myr_area map = terrain ? myr_terrain_bounds(terrain) : (myr_area){0};
  return (myr_vec3){map.x0 + (float)(1 + ring * RING_PITCH), 0, map.z0 + 1};
}

static bool find_fighter(myr_world *world, const char *name, uint32_t slot, fighter *f) {
  myr_population_id population = myr_world_find_population(world, name);
  f->subject = myr_population_subject(world, population, slot);
  f->row = myr_member_row(world, f->subject);
  if (f->row == MYR_NONE)
    return false;
  const myr_members *members = myr_population_members(world, population);
  f->at = (myr_vec3){members->x[f->row], 0, members->z[f->row]};
  f->radius = members->radius[f->row];
  myr_vec3 velocity = {members->vx[f->row], 0, members->vz[f->row]};
  f->is_running = arena_distance(velocity, (myr_vec3){0}) > RUNNING_SPEED;
  f->columns = members->columns;
  return true;
}

bool arena_find_duel(myr_world *world, uint32_t ring, duel *d) {
  d->world = world;
  d->state = myr_world_game_state(world);
  d->bout = &d->state->bouts[ring];
  d->corner = arena_corner(world, ring);
  return find_fighter(world, arena_brains[ring], 0, &d->fighters[ARENA_HERO]) &&
         find_fighter(world, arena_enemies, ring, &d->fighters[ARENA_ENEMY]);
}

float arena_distance(myr_vec3 a, myr_vec3 b) {
  float x = a.x - b.x, z = a.z - b.z;
  return sqrtf(x * x + z * z);
}

bool arena_in_sight(const duel *d) {
  return myr_terrain_is_clear(myr_world_terrain(d->world), d->fighters[ARENA_HERO].at,
                              d->fighters[ARENA_ENEMY].at, 0);
}

/* The finaliser of SplitMix64. */
static uint64_t mix(uint64_t hash, uint64_t value) {
  hash += value + 0x9e3779b97f4a7c15U;
  hash = (hash ^ hash >> 30) * 0xbf58476d1ce4e5b9U;
  hash = (hash ^ hash >> 27) * 0x94d049bb133111ebU;
  return hash ^ hash >> 31;
}

float arena_roll(const duel *d, arena_side side, roll purpose, float low, float high) {
  uint64_t hash = mix(mix(0, myr_world_seed(d->world)), d->state->round);
  hash = mix(mix(mix(hash, side), d->bout->shots[side].fired), purpose);
  return low + (high - low) * ((float)(hash >> 40) / (1 << 24));
}

static bool is_cover(const myr_terrain *terrain, int32_t column, int32_t row) {
  return column >= 1 && column <= RING_WIDTH && row >= 1 && row <= RING_DEPTH &&
         myr_terrain_material(terrain, myr_terrain_cell(terrain, column, row))->solid;
}

void arena_survey(myr_world *world) {
  const myr_terrain *t = myr_world_terrain(world);
  arena_state *state = myr_world_game_state(world);
  for (int32_t row = 1; row <= RING_DEPTH; row++)
    for (int32_t column = 1; column <= RING_WIDTH; column++)
      if (state->spot_count < ARENA_MAX_SPOTS && !is_cover(t, column, row) &&
          (is_cover(t, column - 1, row) || is_cover(t, column + 1, row) ||
           is_cover(t, column, row - 1) || is_cover(t, column, row + 1)))
        state->spots[state->spot_count++] = (myr_vec3){(float)column - 0.5F, 0, (float)row - 0.5F};
}

float arena_find_cover(const duel *d, arena_side side, myr_vec3 *cover) {
  const myr_terrain *terrain = myr_world_terrain(d->world);
  myr_vec3 from = d->fighters[side].at, threat = d->fighters[other_side(side)].at;
  float nearest = NO_COVER;
  *cover = from;
  if (!arena_in_sight(d))
    return 0;
  for (uint32_t i = 0; i < d->state->spot_count && i < ARENA_MAX_SPOTS; i++) {
    myr_vec3 spot = in_ring(d, d->state->spots[i]);
    float distance = arena_distance(from, spot);
    if (distance < nearest && distance <= COVER_REACH &&
        !myr_terrain_is_clear(terrain, spot, threat, 0)) {
      nearest = distance;
      *cover = spot;
    }
  }
  return nearest;
}

void arena_sense(const duel *d) {
  const fighter *hero = &d->fighters[ARENA_HERO];
  float distance = arena_distance(hero->at, d->fighters[ARENA_ENEMY].at);
  bool in_sight = arena_in_sight(d);
  for (arena_side side = ARENA_HERO; side < ARENA_SIDES; side++) {
    const fighter *own = &d->fighters[side], *other = &d->fighters[other_side(side)];
    *factor_of(own, ENEMY_HEALTH) = *factor_of(other, HEALTH);
    *factor_of(own, ENEMY_DISTANCE) = distance;
    *factor_of(own, ENEMY_IN_RANGE) = in_sight && distance <= arena_weapons[side].range ? 1 : 0;
    *factor_of(own, ENEMY_AIMING) = *factor_of(other, AIM) > 0 ? 1 : 0;
  }
  myr_vec3 cover;
  *factor_of(hero, COVER_DISTANCE) = arena_find_cover(d, ARENA_HERO, &cover);
  *factor_of(hero, SPRING_DISTANCE) = arena_distance(hero->at, in_ring(d, SPRING_PLACE));
  *factor_of(hero, SHRINE_DISTANCE) = arena_distance(hero->at, in_ring(d, SHRINE_PLACE));
  *factor_of(hero, WATER) = d->bout->water;
}
