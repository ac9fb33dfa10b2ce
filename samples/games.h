/* The rules of every sample that has any, for myr_scene_def.games. */
#ifndef SAMPLES_GAMES_H
#define SAMPLES_GAMES_H

#include "myriad/game.h"

extern const myr_game *const sample_games[]; /* ended by NULL */

#endif
