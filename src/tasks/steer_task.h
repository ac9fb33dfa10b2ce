/* The steer task only sets off and looks for its end. Its forces are worked out on every tick, by
 * the world's steer stage, which reads the node's arguments. */
#ifndef MYR_TASKS_STEER_TASK_H
#define MYR_TASKS_STEER_TASK_H

#include "steer/steer.h"
#include "tasks/tasks.h"

enum {
  MYR_STEER_LIST,
  MYR_STEER_MODE,
  MYR_STEER_HEADINGS,
  MYR_STEER_MAX_FORCE,
  MYR_STEER_LOOK_AHEAD,
  MYR_STEER_SMOOTHING,
  /* Written in a behaviour: */
  MYR_STEER_DESTINATION,
  MYR_STEER_WITHIN,
  MYR_STEER_MATERIAL,
  MYR_STEER_DIG,
  MYR_STEER_PACK
};

/* An item's arguments. Its kind is its myr_behaviour_type, but that follow_field has the place of
 * MYR_STEER_MATCH. */
enum { MYR_ITEM_WEIGHT, MYR_ITEM_RANGE, MYR_ITEM_POINT };
enum { MYR_WALKING_KINDS = 1 << MYR_STEER_FOLLOW_PATH | 1 << MYR_STEER_MATCH };

/* Bits of myr_steered.flags. */
enum { MYR_COLLISION_AHEAD = 1, MYR_HAS_BEST_TARGET = 2, MYR_HAS_ARRIVED = 4 };

/* A column of the populations whose brains steer. Plain data, with no padding. */
typedef struct myr_steered {
  myr_vec2 velocity, best_target;
  float spacing; /* the range at which it separates */
  uint32_t flags;
} myr_steered;

bool myr_is_steer_node(const myr_bound_node *node);
const char *myr_behaviour_name(uint32_t kind);
uint32_t myr_steer_needs(const myr_bound_node *node);
myr_task_def myr_steer_task(myr_task_storage *storage, const char *const *materials);

#endif
