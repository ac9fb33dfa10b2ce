/* The steer task only sets off and looks for its end. Its forces are worked out on every tick, in
 * the steer stage, from the node's arguments. */
#ifndef MYR_SYSTEMS_STEER_STEER_H
#define MYR_SYSTEMS_STEER_STEER_H

#include "steer/steer.h"
#include "systems/walk/walk.h"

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

/* Only a brain that steers has one. */
typedef struct myr_steering_brain {
  myr_steered *steered;
  uint32_t task; /* the `host_task` of its steer nodes */
  bool heeds_neighbours;
} myr_steering_brain;

typedef struct myr_steer_pass {
  myr_population *p;
  const myr_steerer *neighbours; /* or NULL */
  myr_steered *steered;
  float dt;
} myr_steer_pass;

/* How a body that does not walk takes part. */
typedef struct myr_steered_body {
  /* Fills in the block's positions, velocities, speeds and radii. */
  void (*take)(const myr_population *p, myr_steer_block *block);
  void (*accelerate)(const myr_steer_pass *s, const myr_steer_block *block);
  /* Starts fetching the rows `order[places[i]]`. */
  void (*hint)(const myr_population *p, const uint32_t *order, const uint32_t *places,
               uint32_t count);
  myr_vec3 (*velocity)(const myr_population *p, uint32_t row); /* as steered */
} myr_steered_body;

typedef struct myr_steerers {
  const myr_steered_body *body; /* NULL for walkers */
  uint16_t *movers; /* with a `body`, room for the task that moves each row, within a tick */
  const myr_steerer *neighbours; /* as this tick's steering sorted them, or NULL */
} myr_steerers;

/* The populations take turns with one index of neighbours. */
typedef struct myr_neighbourhood {
  myr_steerer *steerer;
} myr_neighbourhood;

static inline myr_neighbourhood *myr_neighbourhood_of(const myr_world *world) {
  return world->system_states[MYR_SYSTEM_steer];
}

static inline myr_steerers *myr_steerers_of(const myr_population *p) {
  return p->system_states[MYR_SYSTEM_steer];
}

/* These two give NULL unless its brain steers. */
static inline const myr_steering_brain *myr_steering_brain_of(const myr_population *p) {
  return p->binding ? p->binding->system_states[MYR_SYSTEM_steer] : NULL;
}

static inline myr_steered *myr_steered_of(const myr_population *p) {
  return myr_steering_brain_of(p) ? myr_steering_brain_of(p)->steered : NULL;
}

/* task.c */
extern const myr_builtin_task myr_steer_task;
const char *myr_behaviour_name(uint32_t kind);

/* steer.c */
/* Gives the brain its column, and with `heeds_neighbours`, the world its index. */
myr_status myr_reserve_steering(myr_population *p, myr_binding *b, uint32_t task,
                                bool heeds_neighbours, myr_error *error);

/* blocks.c */

/* Turns the wishes of the members that run a steer task into what its behaviours ask for. */
void myr_steer_members(myr_population *p);

/* Fills a block with one member, as that would. False if it is not steering. It changes no result.
 */
bool myr_block_of_member(myr_population *p, uint32_t row, myr_steer_block *block,
                         const myr_bound_node **node);

#endif
