/* Sight and hearing, over the caller's own arrays. Populations do all of this for you. */
#ifndef MYRIAD_SENSE_H
#define MYRIAD_SENSE_H

#include "myriad/space.h"
#include "myriad/terrain.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Sight. Each tick: build a spatial hash of the targets, then begin, look, take the rays and
 * answer them, and remember. Rays may be answered on a later tick.
 *
 * A look finds the nearest visible targets, as many as a memory holds, however many hidden ones are
 * nearer. One whose first rays do not settle it goes on in later calls of myr_sight_look. To finish
 * every look within its tick, repeat look, cast and remember until no ray is cast. ---- */

/* The looks under way for one group of observers. Give each group with its own budget its own. */
typedef struct myr_sight myr_sight;

enum {
  MYR_MAX_MEMORY = 32,
  MYR_MAX_EXAMINED = 512 /* unused: a look examines as many targets as it must */
};

typedef struct myr_sight_def {
  uint32_t size;
  myr_allocator allocator;
  uint32_t categories;      /* of the targets to look for; default all */
  float field_of_view;      /* the whole angle, on the ground plane; default a full circle */
  uint32_t candidates;      /* rays that a look starts with; default 8, at most 32 */
  uint32_t memory_capacity; /* sightings for each observer; default 4, at most 32 */
  float memory_seconds;     /* how long a sighting is kept; default 10 */
  float interval;           /* between one observer's looks; default 0.2 s */
  uint32_t ray_capacity;    /* rays waiting or unanswered; default 1,024 */
  float ray_timeout;        /* see myr_sight_take_rays; default 1 s */
} myr_sight_def;

MYR_API void myr_sight_def_init(myr_sight_def *def, size_t size);
MYR_API myr_status myr_sight_create(const myr_sight_def *def, myr_sight **sight, myr_error *error);
MYR_API void myr_sight_destroy(myr_sight *sight);

/* One entry of a memory. Visible targets come first, the nearest first and of equals the lowest id;
 * then the others, the most recent first; then the empty entries, whose id is 0. */
typedef struct myr_sighting {
  uint64_t id;
  myr_vec3 position; /* where it was seen */
  myr_time time;     /* when; it is still visible if this equals the observer's `looked` */
} myr_sighting;

/* Columns, by row. Ids, of observers and of targets, are never 0. */
typedef struct myr_observers {
  uint32_t size;
  uint32_t count;
  const uint64_t *ids; /* an observer does not see the target with its own id */
  const float *x, *y, *z;
  const float *facing_x, *facing_z; /* a unit vector; NULL sees all round */
  const float *range;
  myr_time *due;        /* when it should look next; each look sets it */
  myr_time *looked;     /* when its latest finished look was taken */
  myr_sighting *memory; /* `memory_capacity` for each row, zeroed at first */
  /* Finds an observer whose row has changed since it looked, or gives MYR_NONE. If NULL, that look
   * is dropped. */
  uint32_t (*find_row)(void *context, uint64_t id);
  void *context;
} myr_observers;

MYR_API void myr_observers_init(myr_observers *observers, size_t size);

/* Starts a tick of `dt` seconds that ends at `now`. */
MYR_API void myr_sight_begin(myr_sight *sight, myr_time now, double dt);

/* Goes on with the unfinished looks. Then lets up to `max_steps` observers that are due start one,
 * in turn, and returns how many did. It pauses once `max_waiting` rays are waiting to be taken, so
 * pass the tick's ray budget. */
MYR_API uint32_t myr_sight_look(myr_sight *sight, const myr_observers *observers,
                                const myr_spatial_hash *targets, uint32_t max_steps,
                                uint32_t max_waiting);

typedef struct myr_sight_ray {
  myr_vec3 from, to;
  uint64_t observer, target; /* ids; neither needs a collider */
  uint32_t ticket;
} myr_sight_ray;

/* Hands out up to `capacity` waiting rays, the oldest first, and returns how many.
 *
 * An unanswered ray is handed out again, with the same ticket: after `ray_timeout` if a later ray
 * has been answered, and otherwise after ten times that. If you pass over one ray ten times while
 * answering others, you are taken to mean that it is blocked. */
MYR_API uint32_t myr_sight_take_rays(myr_sight *sight, myr_sight_ray *rays, uint32_t capacity);

/* Gives MYR_STALE for a ticket that was answered already, or is no longer needed. */
MYR_API myr_status myr_sight_answer(myr_sight *sight, uint32_t ticket, bool clear);

/* Answers up to `max_rays` waiting rays from `terrain`, and returns how many it cast. A look stops
 * casting once it has seen enough to fill the memory. With no terrain, all are clear. */
MYR_API uint32_t myr_sight_cast(myr_sight *sight, const myr_terrain *terrain, uint32_t max_rays);

/* Writes the looks whose rays are all answered into their observers' memories. */
MYR_API void myr_sight_remember(myr_sight *sight, const myr_observers *observers);

/* Always 0, since no look is cut short. */
MYR_API uint64_t myr_sight_crowded_looks(const myr_sight *sight);

/* ---- Hearing. A noise is posted once, to an inbox. Deliver the inbox to all your listeners in
 * each tick that has noises, and before it overflows, and none of them misses any. A lone listener
 * can instead read it with myr_inbox_listen. ---- */

typedef struct myr_inbox myr_inbox;

typedef struct myr_inbox_def {
  uint32_t size;
  myr_allocator allocator;
  uint32_t capacity; /* default 64; when full, a new noise replaces the oldest */
  float lifetime;    /* default 2 s */
} myr_inbox_def;

MYR_API void myr_inbox_def_init(myr_inbox_def *def, size_t size);
MYR_API myr_status myr_inbox_create(const myr_inbox_def *def, myr_inbox **inbox, myr_error *error);
MYR_API void myr_inbox_destroy(myr_inbox *inbox);

typedef struct myr_noise {
  myr_vec3 position;
  float loudness;      /* multiplies each listener's range; 1 is usual */
  uint32_t categories; /* heard by those who listen for any of these bits */
} myr_noise;

MYR_API myr_status myr_inbox_post(myr_inbox *inbox, myr_noise noise, myr_time now,
                                  myr_error *error);

/* Drops the noises that are too old at `now`. Call it once a tick, before anyone listens. */
MYR_API void myr_inbox_expire(myr_inbox *inbox, myr_time now);

/* What a new listener's cursor starts at, so that it hears nothing from before. */
MYR_API uint32_t myr_inbox_sequence(const myr_inbox *inbox);

/* How many noises were replaced before they had expired. */
MYR_API uint64_t myr_inbox_overwrites(const myr_inbox *inbox);

typedef struct myr_heard {
  myr_noise noise;
  myr_time time;
} myr_heard;

/* The loudest noise since `*cursor` that is within `range` times its loudness of the listener, and
 * of equals the newest; or NULL. It moves the cursor past every noise, so none is heard twice. The
 * result lasts until the next post. */
MYR_API const myr_heard *myr_inbox_listen(const myr_inbox *inbox, uint32_t *cursor,
                                          myr_vec3 position, float range, uint32_t categories);

/* Columns, by row. */
typedef struct myr_hearers {
  uint32_t size;
  uint32_t count;
  const float *x, *y, *z;
  const float *range;
  uint32_t *cursors; /* each starts at myr_inbox_sequence */
  /* The loudest noise that each has been delivered, and of equals the newest. A loudness of 0 means
   * none: zero the entry at first, and again when its listener has dealt with it. */
  myr_heard *loudest;
  uint32_t categories; /* of the noises that they listen for; default all */
} myr_hearers;

MYR_API void myr_hearers_init(myr_hearers *hearers, size_t size);

/* Listens for every row, and keeps the result in `loudest` unless that holds a louder noise. Its
 * cost grows with the sum of the noises and the rows, and not with their product. With a wrong size
 * or a missing column it does nothing. */
MYR_API void myr_inbox_deliver(myr_inbox *inbox, const myr_hearers *hearers);

#ifdef __cplusplus
}
#endif
#endif
