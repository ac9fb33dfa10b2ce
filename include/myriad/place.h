/* Places that members use in turn, such as tills, beds and benches. A brain's `use` node goes to
 * one, queues for it and holds it.
 *
 * The caller numbers the places, from 0 to the world's `place_capacity`. A scene's come first. */
#ifndef MYRIAD_PLACE_H
#define MYRIAD_PLACE_H

#include "myriad/world.h"

#ifdef __cplusplus
extern "C" {
#endif

enum {
  MYR_MAX_PLACE_TEXT = 63, /* bytes in a kind or a name */
  MYR_MAX_PLACE_USERS = 1024,
  MYR_MAX_PLACE_CAPACITY = 1 << 20
};

typedef struct myr_place_def {
  uint32_t size;
  uint32_t capacity; /* how many use it at once; default 1 */
  const char *kind;  /* such as "till" */
  const char *name;  /* for a brain's `at`, which takes the best of those that share it; or NULL */
  myr_vec3 position; /* where its user stands, or the nearest open ground if that is in a wall */
  float facing;      /* users turn this way, and the queue forms behind them */
  myr_subject owner; /* nobody else may use it while this member lives; by default nobody */
  bool has_facing;
  uint8_t unused[7];
} myr_place_def;

MYR_API void myr_place_def_init(myr_place_def *def, size_t size);

/* Adds places, or changes those that have these numbers. With NULL `numbers` they are 0, 1, 2 and
 * so on. One that keeps its kind keeps its users and its queue, who follow it if it has moved.
 * Both calls take effect at once, allocate nothing, and are not allowed during a tick. */
MYR_API myr_status myr_world_set_places(myr_world *world, const uint32_t *numbers,
                                        const myr_place_def *places, uint32_t count);
/* Those who used them or waited for them choose again. */
MYR_API myr_status myr_world_remove_places(myr_world *world, const uint32_t *numbers,
                                           uint32_t count);

/* False if there is none. Its texts last until that place is changed, or the world restored. */
MYR_API bool myr_world_place(const myr_world *world, uint32_t number, myr_place_def *place,
                             size_t size);
/* The lowest number that has this name, or MYR_NONE. */
MYR_API uint32_t myr_world_find_place(const myr_world *world, const char *name);
/* One more than the highest number that has a place. */
MYR_API uint32_t myr_world_place_count(const myr_world *world);

typedef struct myr_place_load {
  uint32_t coming, queued, called, users; /* members, in each myr_use_phase */
} myr_place_load;

/* Writes those of `count` places from `first` on. It is zeros where there is none. */
MYR_API void myr_world_place_loads(const myr_world *world, uint32_t first, uint32_t count,
                                   myr_place_load *loads);

typedef enum myr_use_phase {
  MYR_USE_NONE,
  MYR_USE_CHOOSING,
  MYR_USE_COMING, /* it is walking to a place, and holds nothing yet */
  MYR_USE_QUEUED,
  MYR_USE_CALLED, /* its turn has come, and it is stepping up */
  MYR_USE_USING
} myr_use_phase;

typedef struct myr_use_info {
  uint32_t size;
  myr_use_phase phase;
  uint32_t place; /* or MYR_NONE */
  uint32_t ahead; /* how many are before it in the queue */
  myr_vec3 spot;  /* where it is to stand, once it has chosen a place */
  uint32_t unused;
} myr_use_info;

/* Gives MYR_PENDING for a member that is still waiting to spawn. */
MYR_API myr_status myr_member_use(myr_world *world, myr_subject subject, myr_use_info *info,
                                  size_t size);

#ifdef __cplusplus
}
#endif
#endif
