/* The population benchmark's world: a grid of houses that grows with the crowd. */
#ifndef MYRIAD_BENCH_TOWN_H
#define MYRIAD_BENCH_TOWN_H

#include "myriad/myriad.h"

typedef struct town {
  myr_world *world;
  myr_population_id crowd;
  myr_subject player;
  float side; /* metres */
} town;

/* Destroy `world` whatever the status. */
myr_status make_town(uint32_t members, town *out, myr_error *error);

#endif
