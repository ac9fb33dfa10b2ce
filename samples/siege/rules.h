/* What the siege's rules share. */
#ifndef SAMPLES_SIEGE_RULES_H
#define SAMPLES_SIEGE_RULES_H

#include "samples/siege/siege.h"

#include <math.h>

#define CORE_HEALTH 10000.0F
#define PLAYER_HEALTH 800.0F
#define MONSTER_HEALTH 400.0F
#define FRIENDLY_FIRE 0xffe08affU
#define HOSTILE_FIRE 0xff5e6bffU

/* Everybody has the first, and monsters the second too. */
enum { HEALTH_COLUMN, FLANK_COLUMN };

typedef struct enemy_kind {
  const char *name;
  float health;
  uint32_t each_wave; /* wave n brings n times this many */
} enemy_kind;

enum { ENEMY_KINDS = 3, MONSTERS = 2 };
extern const enemy_kind siege_enemies[ENEMY_KINDS];

static inline siege_state *state_of(myr_world *world) {
  return myr_world_game_state(world);
}

/* NULL if the scene has none by that name. */
static inline const myr_members *members_called(myr_world *world, const char *name) {
  return myr_population_members(world, myr_world_find_population(world, name));
}

static inline myr_vec3 position_of(const myr_members *members, uint32_t row) {
  return (myr_vec3){members->x[row], 0, members->z[row]};
}

static inline float *health_of(const myr_members *members, uint32_t row) {
  return (float *)members->columns[HEALTH_COLUMN] + row;
}

static inline float distance_between(myr_vec3 a, myr_vec3 b) {
  return sqrtf((a.x - b.x) * (a.x - b.x) + (a.z - b.z) * (a.z - b.z));
}

static inline myr_area square_round(myr_vec3 middle, float half) {
  return (myr_area){middle.x - half, middle.z - half, middle.x + half, middle.z + half};
}

static inline myr_material material_called(myr_world *world, const char *name) {
  return myr_terrain_find_material(myr_world_terrain(world), name);
}

/* combat.c */
typedef struct weapon {
  float range, splash; /* metres */
  float damage;
  float blast; /* m/s, at which it throws those whom it hits; may be 0 */
} weapon;

void siege_show_burst(myr_world *world, myr_vec3 from, myr_vec3 to, float radius, uint32_t colour);
/* Hurts every enemy near `to`. */
void siege_shell(myr_world *world, myr_vec3 from, myr_vec3 to, weapon gun);
/* Shells the nearest enemy in range. False if there is none. */
bool siege_fire_at_nearest(myr_world *world, myr_vec3 from, weapon gun, bool needs_sight);
/* Hurts the enemies that stand on dangerous ground. */
void siege_burn(myr_world *world, float dt);

/* works.c: what the player builds. */
void siege_find_turrets(myr_world *world);
void siege_build(myr_world *world, siege_control control, myr_vec3 point);
void siege_run_works(myr_world *world, float dt);

/* tasks.c */
enum { SIEGE_TASKS = 5 };
extern const myr_task_def siege_tasks[SIEGE_TASKS];

/* show.c */
void siege_draw(myr_world *world, myr_graphic_fn *emit, void *sink);
void siege_figures(myr_world *world, myr_figure_fn *emit, void *sink);

#endif
