#include "samples/games.h"

const myr_game *const sample_games[] = {NULL};
