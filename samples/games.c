#include "samples/games.h"

#include "samples/arena/arena.h"
#include "samples/battle/battle.h"
#include "samples/heist/heist.h"
#include "samples/market/market.h"
#include "samples/siege/siege.h"

const myr_game *const sample_games[] = {&arena_game, &battle_game, &heist_game,
                                        &siege_game, &market_game, NULL};
