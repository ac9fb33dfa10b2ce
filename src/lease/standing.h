/* Where members stand at a place: its users, the line of those who are next, and the rest of its
 * queue. It is all worked out from the ground when it is needed, so it holds on any floor and after
 * any edit. */
#ifndef MYR_LEASE_STANDING_H
#define MYR_LEASE_STANDING_H

#include "base/vec2.h"
#include "ground/ground.h"

enum { MYR_MOST_RIVALS = 8, MYR_LONGEST_LINE = 64 };

/* A place, for bodies up to some radius. */
typedef struct myr_stand {
  myr_ground ground;
  myr_vec3 centre; /* on open ground */
  myr_vec2 facing; /* or zero */
  float radius;
  uint32_t capacity;
  /* The nearest other places. A line keeps to the ground that is nearer to its own. */
  uint32_t rival_count;
  myr_vec3 rivals[MYR_MOST_RIVALS];
} myr_stand;

/* From one centre to the next, in a line or among users. */
static inline float myr_standing_pitch(float radius) {
  return radius * 3;
}

/* Of the ground that so many users would cover in the open. */
float myr_users_extent(float radius, uint32_t capacity);
myr_vec3 myr_user_spot(const myr_stand *stand, uint32_t nth);
/* Writes up to `most` spots, from the head on, and returns how many there was room for. A line only
 * leads further from its place, so it never shuts in those who leave. */
uint32_t myr_lay_line(const myr_stand *stand, uint32_t most, myr_vec3 *spots);
/* For one at `from` who has no spot in the line: somewhere close by that is clear of doors and
 * about `away` metres from the place, or more. */
myr_vec3 myr_waiting_spot(const myr_stand *stand, myr_vec3 from, float away, uint64_t random);

#endif
