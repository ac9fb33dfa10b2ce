/* Small worlds of flyers. */
#ifndef TESTS_SKY_H
#define TESTS_SKY_H

#include "air.h"

typedef struct sky {
  myr_world *world;
  myr_population_id birds;
  const myr_members *m;
} sky;

/* A machine of land, rest, leave, gone and failed. */
extern const char *const land_and_stay;

myr_world_def sky_def(void);
/* They start in a row along z, 10 m up, facing +x. */
myr_population_def flyer_def(uint32_t count);
void set_perch(myr_world *world, uint32_t number, float x, float y, float z);
sky make_sky(myr_world_def def, myr_population_def flyers, const char *brain);
/* One bird, and a perch 20 m ahead of it. */
sky one_bird(myr_world_def def);
myr_member_info first(const sky *s);
void run_until(const sky *s, myr_perch_phase phase);

#endif
