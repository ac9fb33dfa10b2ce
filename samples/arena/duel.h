/* The rules of one duel, which are the same in every ring. */
#ifndef SAMPLES_ARENA_DUEL_H
#define SAMPLES_ARENA_DUEL_H

#include "samples/arena/arena.h"

/* Metres. The map has the rings in a row, with a wall of 1 m round each. */
enum { RING_WIDTH = 12, RING_DEPTH = 20, RING_PITCH = RING_WIDTH + 1 };
#define SPRING_PLACE ((myr_vec3){1.5F, 0, 10.5F}) /* from a ring's corner */
#define SHRINE_PLACE ((myr_vec3){10.5F, 0, 9.5F})
#define PLACE_RADIUS 1.0F /* inside which each can be used */
#define COVER_REACH 3.0F  /* beyond which cover is not looked for */
#define NO_COVER 99.0F    /* `cover_distance` with none in reach */

enum { FULL_STAFF = 5, TIME_LIMIT = 60 /* seconds */ };
#define SPRING_WATER 1.2F /* health, for each fight */
#define DRINK_RATE 0.7F   /* health a second */
#define RECHARGE_SECONDS 1.2F

#define RUNNING_SPEED 2.5F  /* metres a second, above which a fighter is harder to hit */
#define RUNNING_CHANCE 0.3F /* multiplies the chance of a hit then */

typedef struct weapon {
  float range; /* metres; the chance of a hit falls from 1 to `far_chance` there */
  float far_chance;
  float quickest, slowest;         /* seconds to aim */
  float least_damage, most_damage; /* of a full health of 1 */
} weapon;

extern const weapon arena_weapons[ARENA_SIDES];

/* The columns. A brain that declares a fact of the same name reads it, and so all get the same. */
typedef enum factor {
  HEALTH,
  CHARGES,
  AIM, /* from 0 to 1, where the shot goes off */
  FIGHTING,
  ENEMY_HEALTH,
  ENEMY_DISTANCE,
  ENEMY_IN_RANGE, /* and in sight */
  ENEMY_AIMING,
  COVER_DISTANCE,
  SPRING_DISTANCE,
  SHRINE_DISTANCE,
  WATER,
  FACTOR_COUNT
} factor;

extern const myr_column_spec arena_columns[FACTOR_COUNT];

/* These two last until the next step. */
typedef struct fighter {
  myr_subject subject;
  myr_vec3 at;
  float radius;
  bool is_running;
  void *const *columns;
  uint32_t row;
} fighter;

typedef struct duel {
  myr_world *world;
  arena_state *state;
  arena_bout *bout;
  myr_vec3 corner;
  fighter fighters[ARENA_SIDES];
} duel;

static inline float *factor_of(const fighter *f, factor which) {
  return &((float *)f->columns[which])[f->row];
}

static inline arena_side other_side(arena_side side) {
  return side == ARENA_HERO ? ARENA_ENEMY : ARENA_HERO;
}

static inline myr_vec3 shifted(myr_vec3 point, float x, float z) {
  return (myr_vec3){point.x + x, 0, point.z + z};
}

static inline myr_vec3 in_ring(const duel *d, myr_vec3 place) {
  return shifted(d->corner, place.x, place.z);
}

/* ---- duel.c ---- */

extern const char arena_enemies[]; /* the population, whose slots are the rings */

myr_vec3 arena_corner(const myr_world *world, uint32_t ring);
/* False if either fighter is missing; the rest is filled in even then. */
bool arena_find_duel(myr_world *world, uint32_t ring, duel *d);
float arena_distance(myr_vec3 a, myr_vec3 b);
bool arena_in_sight(const duel *d);

typedef enum roll { ROLL_START, ROLL_CHARGES, ROLL_VIGOUR, ROLL_AIM, ROLL_HIT, ROLL_DAMAGE } roll;

/* From `low` to `high`. It depends on the seed, the round, the side and how many shots that side
 * has fired, and not on the ring: so every brain has the same luck. */
float arena_roll(const duel *d, arena_side side, roll purpose, float low, float high);

/* Lists the spots beside the first ring's walls. */
void arena_survey(myr_world *world);
/* The distance to the nearest place that the other side cannot see, or NO_COVER. */
float arena_find_cover(const duel *d, arena_side side, myr_vec3 *cover);
/* Brings both fighters' factors up to date. */
void arena_sense(const duel *d);

/* ---- actions.c ---- */

typedef enum action {
  APPROACH,
  CHASE,
  ZAP,
  HIDE,
  GO_TO_SPRING,
  DRINK,
  GO_TO_SHRINE,
  RECHARGE,
  ACTION_COUNT
} action;

extern const myr_task_def arena_tasks[ACTION_COUNT];

/* ---- show.c ---- */

void arena_draw(myr_world *world, myr_graphic_fn *emit, void *sink);
void arena_figures(myr_world *world, myr_figure_fn *emit, void *sink);
void arena_captions(myr_world *world, myr_caption_fn *emit, void *sink);

#endif
