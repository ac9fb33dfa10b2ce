/* Crowds that walk through streets and doors, and leave the world at their goals. The benchmark and
 * the tests share them. All times are simulated. */
#ifndef MYRIAD_BENCH_CROWDS_STREETS_H
#define MYRIAD_BENCH_CROWDS_STREETS_H

#include "myriad.h"

enum { STREET_WALLS = 4, STREET_CROWDS = 4 };

typedef struct street_crowd {
  uint32_t count;
  myr_area spawn;
  float goal_x, goal_z;
} street_crowd;

typedef struct street {
  const char *name;
  float limit;           /* seconds, for the last to leave */
  uint32_t width, depth; /* metres */
  myr_area walls[STREET_WALLS];
  street_crowd crowds[STREET_CROWDS];
} street;

/* Ended by one with no name. */
extern const street streets[];

typedef struct street_setting {
  bool by_path, anticipates;
  uint32_t tick_rate;
  float cell_size, radius, speed;
  myr_world_def world;
} street_setting;

/* By field and with contacts, at 30 Hz, for the default body on cells of 1 m. */
street_setting usual_street_setting(void);

/* The caller destroys the world, even after a failure. */
myr_status make_street(const street *plan, const street_setting *setting, myr_world **world,
                       myr_error *error);

typedef struct street_result {
  float seconds; /* until the last has left; it stops at twice the limit */
  float overlap; /* the deepest, in radii, once those who spawned on each other have parted */
  uint64_t hash;
} street_result;

myr_status walk_street(const street *plan, const street_setting *setting, street_result *result,
                       myr_error *error);

/* People a second through a gap so many metres wide, from the first fifth of a crowd to the last.
 */
myr_status measure_gap_flow(float width, const street_setting *setting, float *flow,
                            myr_error *error);

/* Between any two members of the world, in radii of the smaller. NaN if memory runs out. */
float deepest_overlap(myr_world *world);

#endif
