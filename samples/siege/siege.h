/* The siege: three kinds of enemy attack a base, and the game ends when its core falls. */
#ifndef SAMPLES_SIEGE_H
#define SAMPLES_SIEGE_H

#include "myriad/myriad.h"

extern const myr_game siege_game;

/* In the order of the game's `controls`. */
typedef enum siege_control {
  SIEGE_MOVE,
  SIEGE_SHOOT,
  SIEGE_DIG,
  SIEGE_WALL,
  SIEGE_GATE,
  SIEGE_TURRET,
  SIEGE_NAPALM,
  SIEGE_WAVE
} siege_control;

enum { SIEGE_TURRETS = 64, SIEGE_FIRES = 32, SIEGE_OPEN_GATES = 32, SIEGE_BURSTS = 48 };

/* The middle of a cell, and seconds until something happens to it. */
typedef struct siege_site {
  float x, z, seconds;
} siege_site;

/* A shot or a blow, kept only to be drawn. */
typedef struct siege_burst {
  myr_vec3 from, to;
  float radius, seconds_left;
  uint32_t colour;
} siege_burst;

/* The game state. */
typedef struct siege_state {
  uint32_t waves, kills, walls_destroyed, deaths;
  uint32_t has_fallen;
  uint32_t turret_count, fire_count, open_gate_count, next_burst;
  siege_site turrets[SIEGE_TURRETS], fires[SIEGE_FIRES], open_gates[SIEGE_OPEN_GATES];
  siege_burst bursts[SIEGE_BURSTS];
} siege_state;

#endif
