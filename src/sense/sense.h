/* What the world needs of the senses beyond their public calls. */
#ifndef MYR_SENSE_SENSE_H
#define MYR_SENSE_SENSE_H

#include "base/state_array.h"
#include "ground/ground.h"
#include "myriad/schedule.h"
#include "myriad/sense.h"
#include "space/point_tree.h"

/* For a struct with a member `admission`. */
#define MYR_ADMISSION_FIELDS(type)                                                                 \
  MYR_BYTES(type, admission.cursor), MYR_BYTES(type, admission.scanned),                           \
      MYR_BYTES(type, admission.now), MYR_BYTES(type, admission.dt),                               \
      MYR_BYTES(type, admission.worst_lateness)

/* ---- Sight ---- */

/* What can be seen. One of the two is NULL. */
typedef struct myr_target_index {
  const myr_point_tree *tree;
  const myr_spatial_hash *hash;
} myr_target_index;

/* Observers whose columns are known to be there, and what they look at. */
typedef struct myr_watchers {
  const myr_observers *observers;
  myr_target_index targets;
  /* By row, or NULL: the target that each observer has picked. It is watched and remembered beside
   * the nearest ones. The two calls take the observers' context, and may be made on any thread. */
  myr_sighting *held;
  uint64_t (*picked)(void *context, uint32_t row);
  bool (*locate)(void *context, uint64_t id, myr_vec3 *position);
  /* Both are NULL unless these can change: what an observer sees, and what a target is. */
  uint32_t (*sees)(void *context, uint64_t observer);
  uint32_t (*category)(void *context, uint64_t target);
} myr_watchers;

/* Lets up to `max_steps` observers that are due take whole looks, with as many rays as those need,
 * and returns how many did. The targets must be a tree. `rows` is scratch, with room for one more
 * than all the observers. */
uint32_t myr_sight_look_at_once(myr_sight *sight, const myr_watchers *watch, myr_ground ground,
                                const myr_jobs *jobs, uint32_t max_steps, uint32_t *rows,
                                uint32_t *rays);

/* The same under a cap on rays, and it sets `*rays`. It stops, leaving those who are still due to
 * myr_sight_start_looks, once rays are short or some look has needed many. It does nothing while
 * earlier looks wait. */
uint32_t myr_sight_look_within(myr_sight *sight, const myr_watchers *watch, myr_ground ground,
                               const myr_jobs *jobs, uint32_t max_steps, uint32_t max_rays,
                               uint32_t *rows, uint32_t *rays);

/* The first two together are myr_sight_look, and the others are as their public namesakes. Given a
 * `ground`, the first may also cast up to `max_waiting` rays on it, and returns how many it did. */
uint32_t myr_sight_resume_looks(myr_sight *sight, const myr_watchers *watch,
                                const myr_ground *ground, uint32_t max_waiting);
uint32_t myr_sight_start_looks(myr_sight *sight, const myr_watchers *watch, uint32_t max_steps,
                               uint32_t max_waiting);
uint32_t myr_sight_cast_on(myr_sight *sight, myr_ground ground, uint32_t max_rays);
void myr_sight_remember_looks(myr_sight *sight, const myr_watchers *watch);

/* Whether a point is in an observer's range and field of view. Walls are left to the caller. */
bool myr_sight_covers(const myr_sight *sight, myr_vec3 eye, myr_vec2 facing, float range,
                      myr_vec3 point);

/* The targets that may have gone: a set of bits, which ids wrap round. With no `words`, any may. */
typedef struct myr_suspects {
  const uint64_t *words;
  uint32_t word_mask;
} myr_suspects;

/* Drops the targets that `locate` no longer finds, or that their observers can no longer see, from
 * memories and from the looks under way. */
void myr_sight_forget_gone(myr_sight *sight, const myr_watchers *watch, myr_suspects suspects,
                           const myr_jobs *jobs);

const myr_admission *myr_sight_admission(const myr_sight *sight);
/* Goes through the rays that were taken and not answered. `*nth` starts at 0. */
bool myr_sight_next_open_ray(const myr_sight *sight, uint32_t *nth, myr_sight_ray *ray);
void myr_sight_visit(const myr_sight *sight, myr_visitor *visitor);
/* Forgets the looks that are under way. Their observers look again when they are next due. */
void myr_sight_abandon_looks(myr_sight *sight);
/* Whether rays that came from a file make up whole looks. */
bool myr_sight_is_sound(const myr_sight *sight);

/* NULL if the memory does not hold that target. */
static inline const myr_sighting *myr_find_sighting(const myr_sighting *memory, uint32_t capacity,
                                                    uint64_t id) {
  for (uint32_t i = 0; i < capacity && memory[i].id; i++)
    if (memory[i].id == id)
      return &memory[i];
  return NULL;
}

/* ---- Hearing ---- */

/* Told of the loudest of the noises that one delivery brings to a row, on any thread. */
typedef void myr_heard_fn(void *context, uint32_t row, const myr_heard *heard);

typedef struct myr_courier {
  const myr_jobs *jobs; /* may be NULL, as `tell` may */
  myr_heard_fn *tell;
  void *context;
  bool tells_all; /* even of a noise that is quieter than the one that the row already keeps */
  /* NULL, or whether a row takes a noise that reaches it. With `tells_all` too, the hearers need no
   * `loudest`. */
  bool (*accepts)(void *context, uint32_t row, const myr_heard *heard);
  /* For hearers with no `loudest`: by row, the loudness that a noise must reach; `tell` raises it.
   * They then need no `cursors` either. All have the newest `unread` noises to hear, except that a
   * loudness of -n misses the first n of those. */
  const float *loudness;
  uint32_t unread;
} myr_courier;

/* As myr_inbox_deliver, for hearers whose columns are known to be there. */
void myr_inbox_deliver_by(myr_inbox *inbox, const myr_hearers *hearers, myr_courier courier);
/* Drops all but the newest `count` noises. */
void myr_inbox_trim(myr_inbox *inbox, uint32_t count);
/* Drops them all, and numbers the next from 0 again. */
void myr_inbox_empty(myr_inbox *inbox);
/* As myr_inbox_post, for a noise that has been checked. Nothing expires. */
void myr_inbox_add(myr_inbox *inbox, myr_heard heard);

myr_status myr_check_noise(myr_noise noise, myr_error *error);
/* The unexpired noises, from 0 for the newest; NULL past the last. */
MYR_PRIVATE_API const myr_heard *myr_inbox_noise(const myr_inbox *inbox, uint32_t nth);
void myr_inbox_visit(const myr_inbox *inbox, myr_visitor *visitor);

#endif
