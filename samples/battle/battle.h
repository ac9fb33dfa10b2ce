/* The battle: two armies in formation. You command the blue one. */
#ifndef SAMPLES_BATTLE_H
#define SAMPLES_BATTLE_H

#include "myriad/myriad.h"

extern const myr_game battle_game;

/* In the order of the game's `controls`. */
typedef enum battle_control {
  BATTLE_ATTACK,
  BATTLE_MARCH,
  BATTLE_HOLD,
  BATTLE_BLOCK,
  BATTLE_LINE,
  BATTLE_WEDGE,
  BATTLE_RING
} battle_control;

enum { BATTLE_BLUE, BATTLE_RED, BATTLE_SIDES };
enum { BATTLE_GROUPS = 256 };

/* Each member's column "unit". */
typedef struct battle_unit {
  myr_vec3 struck; /* where its latest blow or arrow landed */
  float struck_at; /* seconds */
  uint32_t is_selected;
} battle_unit;

/* What a company is doing. */
typedef struct battle_orders {
  myr_vec3 goal;
  uint32_t stance;
  uint32_t is_players; /* the player has given it that goal, so its general gives it no other */
  uint32_t calm;       /* plans since an enemy was near */
} battle_orders;

/* The game state. */
typedef struct battle_state {
  uint32_t has_deployed;
  uint32_t fallen[BATTLE_SIDES];
  uint32_t shape;       /* that the player last chose */
  float since_planning; /* seconds */
  battle_orders orders[BATTLE_GROUPS];
} battle_state;

#endif
