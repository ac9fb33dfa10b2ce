/* A seeded game that uses a world at random, with stale ids and bad values. All that it remembers
 * is in the world's game state, so it goes back in time with the world. */
#ifndef TESTS_SESSION_H
#define TESTS_SESSION_H

#include "support.h"

enum { SIDE = 32, KEPT = 64, POPULATIONS = 3, LATE = 8 };

typedef struct game_state {
  uint64_t seed;
  int64_t running, alive, trapped; /* tasks, by callbacks; members, by events */
  myr_population_id populations[POPULATIONS];
  myr_subject subjects[KEPT];
  uint32_t late_count;
  myr_ray_request late_rays[LATE];
} game_state;

typedef struct session {
  myr_world *world;
  game_state *game;
  myr_brain *brains[3];
  myr_world_def def;
  myr_task_def task;
} session;

/* Odd seeds have no budgets, and every third has the host's rays and routes. */
void begin_session(session *s, uint64_t seed, myr_simd simd);
/* Gives some commands, runs a tick, and checks what must always be true. */
void play_tick(session *s);
/* For myr_world_create_from_save. */
void give_task(void *context, myr_population_def *def);
void replace_population(session *s, uint32_t index);
void end_session(session *s);

#endif
