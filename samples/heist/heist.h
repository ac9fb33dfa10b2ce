/* The rules of the heist. All that the guards decide is in their brain. */
#ifndef SAMPLES_HEIST_HEIST_H
#define SAMPLES_HEIST_HEIST_H

#include "myriad/game.h"

typedef enum heist_control { HEIST_MOVE, HEIST_SHOOT, HEIST_THROW } heist_control;

/* All of it is in the world's game state. */
typedef struct heist_state {
  uint32_t wounds, has_keys, has_gold; /* of this attempt */
  uint32_t escapes, arrests;
  float seconds_to_reload;
} heist_state;

extern const myr_game heist_game;

#endif
