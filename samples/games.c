#include "samples/games.h"

#include "samples/arena/arena.h"

const myr_game *const sample_games[] = {&arena_game, NULL};
