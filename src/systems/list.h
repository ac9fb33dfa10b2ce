/* Every system, in the order in which they work within a stage and add their columns. */
#ifndef MYR_SYSTEMS_LIST_H
#define MYR_SYSTEMS_LIST_H

#include "members/world.h"

/* clang-format off */
#define MYR_SYSTEMS(X) \
  X(body)              \
  X(think)             \
  X(hear)              \
  X(sight)             \
  X(ask)               \
  X(fact)              \
  X(add)               \
  X(influence)         \
  X(walk)              \
  X(zone)              \
  X(pick)              \
  X(steer)             \
  X(group)             \
  X(yield)             \
  X(motion)            \
  X(hold)              \
  X(crowd)             \
  X(cross)             \
  X(dig)               \
  X(obstacle)          \
  X(perch)             \
  X(place)             \
  X(fly)               \
  X(follow)            \
  X(tell)              \
  X(surround)          \
  X(sort)              \
  X(lifecycle)
/* clang-format on */

/* MYR_SYSTEM_walk and so on, which index the `system_states` of worlds, populations and bindings.
 */
#define MYR_NUMBER_SYSTEM(name) MYR_SYSTEM_##name,
enum { MYR_SYSTEMS(MYR_NUMBER_SYSTEM) MYR_SYSTEM_COUNT };

#define MYR_DECLARE_SYSTEM(name) MYR_PRIVATE_DATA const myr_system myr_##name##_system;
MYR_SYSTEMS(MYR_DECLARE_SYSTEM)

/* Ended by NULL. */
extern const myr_system *const myr_systems[MYR_SYSTEM_COUNT + 1];

#endif
