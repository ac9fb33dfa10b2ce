/* Following a leader: the nearest swarm-mate ahead. */
#ifndef MYR_SYSTEMS_FOLLOW_FOLLOW_H
#define MYR_SYSTEMS_FOLLOW_FOLLOW_H

#include "systems/walk/walk.h"

typedef struct myr_followers {
  uint64_t *leaders;                                     /* ids, or 0 */
  uint32_t *buckets, *bucket_starts, *by_bucket, *spare; /* within a tick, for finding them */
} myr_followers;

/* NULL where the population has no leader_range. */
static inline myr_followers *myr_followers_of(const myr_population *p) {
  return p->system_states[MYR_SYSTEM_follow];
}

/* MYR_NONE if it has none, or that one is gone. */
uint32_t myr_leader_row(const myr_population *p, uint32_t row);

/* task.c */
void myr_copy_leaders(myr_world *world);
extern const myr_builtin_task myr_follow_leader_task;

#endif
