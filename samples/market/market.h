/* The market: citizens with needs, homes, work and shops. */
#ifndef SAMPLES_MARKET_MARKET_H
#define SAMPLES_MARKET_MARKET_H

#include "myriad/game.h"

extern const myr_game market_game;

#endif
