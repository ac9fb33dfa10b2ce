/* The arena: five brains fight the same duel, side by side in five rings of one world. */
#ifndef SAMPLES_ARENA_H
#define SAMPLES_ARENA_H

#include "myriad/myriad.h"

enum { ARENA_RINGS = 5, ARENA_MAX_SPOTS = 64 };

extern const myr_game arena_game;
/* The populations, of one member each, from the left. */
extern const char *const arena_brains[ARENA_RINGS];

typedef enum arena_phase {
  ARENA_SETTING_UP, /* waits for the fighters to spawn */
  ARENA_READY,
  ARENA_FIGHTING,
  ARENA_OVER
} arena_phase;

typedef enum arena_outcome { ARENA_UNDECIDED, ARENA_WON, ARENA_LOST, ARENA_DRAWN } arena_outcome;
typedef enum arena_side { ARENA_HERO, ARENA_ENEMY, ARENA_SIDES } arena_side;
typedef enum arena_shot_end { ARENA_HIT, ARENA_MISSED, ARENA_BLOCKED } arena_shot_end;

typedef struct arena_shots {
  uint32_t fired;
  /* The latest: */
  uint32_t end; /* an arena_shot_end */
  float age;    /* seconds */
  myr_vec3 from, to;
} arena_shots;

/* The fight in one ring. */
typedef struct arena_bout {
  uint32_t outcome;          /* an arena_outcome */
  uint32_t action, switches; /* the hero's latest, from 1, and how often it has changed */
  float seconds;
  float water; /* the health that the spring can still give */
  arena_shots shots[ARENA_SIDES];
} arena_bout;

typedef struct arena_score {
  uint32_t wins, losses, draws, switches;
  double seconds;
} arena_score;

/* The game state. A round is one fight in every ring, and is scored when all five have ended. */
typedef struct arena_state {
  arena_score scores[ARENA_RINGS];
  arena_bout bouts[ARENA_RINGS];
  uint32_t round, scored_rounds;
  uint32_t phase; /* an arena_phase */
  float phase_seconds;
  uint32_t spot_count;
  myr_vec3 spots[ARENA_MAX_SPOTS]; /* beside cover, from a ring's corner */
} arena_state;

#endif
