/* Hurting enemies. */
#include "samples/siege/rules.h"

enum { MOST_HURT = 48 }; /* of each kind, by one shell */
#define BURN_RATE 30.0F  /* health a second, on ground whose danger is 1 */
#define BURST_SECONDS 0.25F

void siege_show_burst(myr_world *world, myr_vec3 from, myr_vec3 to, float radius, uint32_t colour) {
  siege_state *state = state_of(world);
  state->next_burst = (state->next_burst + 1) % SIEGE_BURSTS;
  state->bursts[state->next_burst] = (siege_burst){from, to, radius, BURST_SECONDS, colour};
}

/* With the command queue full, the victim lives until the next blow. */
static void hurt(const myr_members *enemies, uint32_t row, float damage) {
  float *health = health_of(enemies, row);
  if (*health > damage) {
    *health -= damage;
  } else if (*health > 0 &&
             myr_member_retire(enemies->world, myr_members_subject(enemies, row)) == MYR_OK) {
    *health = 0;
    state_of(enemies->world)->kills++;
  }
}

static uint32_t find(const myr_members *enemies, myr_area_query query, myr_found *found,
                     uint32_t capacity) {
  uint32_t count = 0;
  query.size = sizeof query;
  query.categories = MYR_ALL_CATEGORIES;
  if (enemies) {
    query.population = enemies->population;
    myr_world_find_near(enemies->world, &query, found, capacity, &count, NULL);
  }
  return count;
}

void siege_shell(myr_world *world, myr_vec3 from, myr_vec3 to, weapon gun) {
  for (const enemy_kind *kind = siege_enemies; kind < siege_enemies + ENEMY_KINDS; kind++) {
    const myr_members *enemies = members_called(world, kind->name);
    myr_found found[MOST_HURT];
    myr_area_query query = {.centre = to, .radius = gun.splash, .nearest_first = true};
    for (uint32_t i = find(enemies, query, found, MOST_HURT); i--;)
      hurt(enemies, found[i].row, gun.damage);
  }
  if (gun.blast > 0)
    myr_world_blast(world, (myr_blast){to, gun.splash * 2, gun.blast, MYR_CATEGORY_MEMBER});
  siege_show_burst(world, from, to, gun.splash, FRIENDLY_FIRE);
}

bool siege_fire_at_nearest(myr_world *world, myr_vec3 from, weapon gun, bool needs_sight) {
  myr_area_query query = {
      .centre = from, .radius = gun.range, .needs_sight = needs_sight, .nearest_first = true};
  myr_vec3 to = from;
  bool is_found = false;
  for (const enemy_kind *kind = siege_enemies; kind < siege_enemies + ENEMY_KINDS; kind++) {
    const myr_members *enemies = members_called(world, kind->name);
    myr_found nearest;
    if (!find(enemies, query, &nearest, 1))
      continue;
    to = position_of(enemies, nearest.row);
    query.radius = nearest.distance;
    is_found = true;
  }
  if (is_found)
    siege_shell(world, from, to, gun);
  return is_found;
}

/* Each member has its turn once in TURNS ticks, and takes that many ticks' worth. */
void siege_burn(myr_world *world, float dt) {
  enum { TURNS = 16 };
  const myr_terrain *terrain = myr_world_terrain(world);
  uint32_t turn = (uint32_t)(myr_world_tick_count(world) % TURNS);
  for (const enemy_kind *kind = siege_enemies; kind < siege_enemies + ENEMY_KINDS; kind++) {
    const myr_members *enemies = members_called(world, kind->name);
    uint32_t count = enemies ? enemies->count : 0;
    for (uint32_t row = count * turn / TURNS; row < count * (turn + 1) / TURNS; row++) {
      float danger =
          myr_terrain_material(terrain, myr_terrain_at(terrain, position_of(enemies, row)))->danger;
      if (danger > 0) /* cubed, so that a bog is only unpleasant */
        hurt(enemies, row, danger * danger * danger * BURN_RATE * dt * TURNS);
    }
  }
}
