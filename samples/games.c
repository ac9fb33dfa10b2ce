#include "samples/games.h"

#include "samples/arena/arena.h"
#include "samples/siege/siege.h"

const myr_game *const sample_games[] = {&arena_game, &siege_game, NULL};
