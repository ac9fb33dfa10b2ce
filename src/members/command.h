/* A command as it waits in the queue, and how one is put there. */
#ifndef MYR_MEMBERS_COMMAND_H
#define MYR_MEMBERS_COMMAND_H

#include "members/population.h"

/* Saves and recordings store these numbers, so a new one goes at the end. */
typedef enum myr_command_type {
  MYR_COMMAND_NOISE,
  MYR_COMMAND_FILL,
  MYR_COMMAND_RESIZE,
  MYR_COMMAND_PAUSE,
  MYR_COMMAND_ENABLE,
  MYR_COMMAND_SHARED_PARAMETER,
  MYR_COMMAND_BRAIN,
  MYR_COMMAND_SPAWN,
  MYR_COMMAND_RETIRE,
  MYR_COMMAND_RESPAWN,
  MYR_COMMAND_TELEPORT,
  MYR_COMMAND_PUSH,
  MYR_COMMAND_GOAL,
  MYR_COMMAND_FACE,
  MYR_COMMAND_SPEED,
  MYR_COMMAND_SENSES,
  MYR_COMMAND_FACT,
  MYR_COMMAND_PARAMETER,
  MYR_COMMAND_FORCE,
  MYR_COMMAND_DAMAGE,
  MYR_COMMAND_FOCUS,
  MYR_COMMAND_OBSTACLE,
  MYR_COMMAND_PERCH,
  MYR_COMMAND_DOOR,
  MYR_COMMAND_LINK,
  MYR_COMMAND_KEYS,
  MYR_COMMAND_COST_ZONE,
  MYR_COMMAND_TELL,
  MYR_COMMAND_TELL_MEMBER,
  MYR_COMMAND_BODY,
  MYR_COMMAND_BLAST,
  MYR_COMMAND_WAVE,
  MYR_COMMAND_INFLUENCE,
  MYR_COMMAND_POINT,
  MYR_COMMAND_GROUP_SHAPE,
  MYR_COMMAND_GROUP_OFFSET,
  MYR_COMMAND_GROUP_ORDER,
  MYR_COMMAND_GROUP_NAME,
  MYR_COMMAND_GROUP_JOIN,
  MYR_COMMAND_GROUP_RECRUIT,
  MYR_COMMAND_GROUP_DISBAND,
  MYR_COMMAND_TELL_GROUP,
  MYR_COMMAND_TYPES
} myr_command_type;

/* Plain data with no padding and no world tag, so it can be hashed and recorded. */
typedef struct myr_command {
  uint64_t id; /* of the member; for a population, its index and generation with slot 0 */
  /* Its type says which of these it has. Recordings hold a command's bytes, so they share theirs.
   */
  union {
    uint64_t subject;    /* the id that a subject fact is set to */
    uint64_t is_counted; /* a spawn has been added to the population's requested size */
    float more_values[2];
  };
  uint32_t type;
  uint32_t serial; /* of the binding that `index` refers to; 0 if it refers to none, and MYR_NONE if
                      that is gone */
  uint32_t index;  /* a fact, parameter, state, count, flag, material or set of categories */
  float value;
  myr_vec3 point, second_point;
} myr_command;

/* In a spawn's `index`, if it has a placement. */
enum { MYR_IS_PLACED = 1 };

/* Marks a command of an array that was given between ticks, in a field that its type has to spare:
 * a fact's `second_point.x` is this, and the others have it as a bit of their `index`. */
enum { MYR_IN_ARRAY = 2 };

static inline bool myr_is_in_array(const myr_command *c) {
  bool can_be = c->type == MYR_COMMAND_SPAWN || c->type == MYR_COMMAND_RETIRE ||
                c->type == MYR_COMMAND_PUSH || c->type == MYR_COMMAND_GOAL;
  return c->type == MYR_COMMAND_FACT ? c->second_point.x == MYR_IN_ARRAY
                                     : can_be && c->index & MYR_IN_ARRAY;
}

static inline myr_area myr_area_of(const myr_command *c) {
  return (myr_area){c->point.x, c->point.z, c->second_point.x, c->second_point.z};
}

/* A command with whom it is for. Its scope says which of those are set. */
typedef struct myr_order {
  myr_world *world;
  myr_population *population;
  uint32_t row;
  myr_command command;
  bool cannot_wait; /* see myr_apply_spare_commands */
} myr_order;

/* How many commands that have `has_spare_room` can be queued during a tick. */
uint32_t myr_spare_command_room(const myr_world *world);
/* Makes room for a queue of `count`, of any kinds. It never shrinks, so every snapshot fits. */
myr_status myr_reserve_queue(myr_world *world, uint32_t count, myr_error *error);
/* Likewise for `count` commands of arrays, and their events, beside all the others. */
myr_status myr_reserve_array_room(myr_world *world, uint32_t count, myr_error *error);
/* Applies the first `most` that have `has_spare_room` now, and takes them out of the queue. */
void myr_apply_spare_commands(myr_world *world, uint32_t most);
/* After anything but myr_enqueue has added or removed some of those, or some of an array. */
void myr_count_spare_commands(myr_world *world);

myr_status myr_require_queue_room(myr_world *world);
myr_status myr_require_queue_room_for(myr_world *world, uint32_t count);
/* After this has succeeded, only a kind's own `reserve` can make myr_enqueue fail. */
myr_status myr_make_room_for(myr_world *world, const myr_command *command);
myr_status myr_enqueue(myr_world *world, myr_command command);
/* Checks the nth item of an array, and fills in its order. It changes nothing else. */
typedef myr_status myr_order_maker(void *context, uint32_t nth, myr_order *o);
/* Queues all of them or none. With `subjects`, each order is first addressed to its member. */
myr_status myr_enqueue_array(myr_world *world, myr_command_type type, const myr_subject *subjects,
                             uint32_t count, myr_order_maker *make, void *context);
/* Refuses NULL, unless `count` is 0. */
myr_status myr_require_array(myr_world *world, const void *array, uint32_t count, const char *what);
/* Puts an item's index before the cause that is in the world's error, and gives `status` back. */
myr_status myr_blame_item(myr_world *world, uint32_t nth, myr_status status);
myr_status myr_enqueue_for_population(myr_world *world, myr_population_id id, myr_command command);
/* A NULL `point` is stored as unset. `what` names it in an error. */
myr_status myr_enqueue_point(myr_world *world, myr_command command, const myr_vec3 *point,
                             const char *what);
/* For an item of an array, where an x of NaN stands for NULL. */
myr_status myr_give_point(myr_order *o, myr_vec3 point, const char *what);
/* Starts an order for a member, who may still be waiting to spawn. */
myr_status myr_address(myr_world *world, myr_subject subject, myr_command_type type, myr_order *o);

static inline bool myr_is_position_or_unset(myr_vec3 point) {
  return isnan(point.x) || myr_is_position(point);
}

#endif
