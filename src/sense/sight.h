/* The inside of a sight.
 *
 * A look that cannot cast its own rays queues them, in batches, in a ring. Batches are settled in
 * the order in which they were queued, so a look can wait for a budget or for the host. */
#ifndef MYR_SENSE_SIGHT_H
#define MYR_SENSE_SIGHT_H

#include "base/arena.h"
#include "sense/look.h"

enum { MYR_LARGEST_BATCH = 64 };

typedef enum myr_verdict { MYR_RAY_UNANSWERED, MYR_RAY_CLEAR, MYR_RAY_BLOCKED } myr_verdict;

enum {
  MYR_RAY_OF_LONG_LOOK = 1,
  MYR_RAY_TARGET_GONE = 2,
  MYR_RAY_TO_HELD = 4 /* the first of its batch; the others are in order of distance */
};

typedef struct myr_queued_ray {
  myr_sighting target;
  uint64_t observer;
  myr_vec3 from;
  uint32_t row;
  myr_time taken;
  float distance;
  uint8_t verdict;
  uint8_t before, after; /* rays of the same batch */
  uint8_t flags;
  uint32_t refusals; /* how often the host has been asked for it in vain */
} myr_queued_ray;

/* A look with more targets in range than its first batch has rays for: see long_look.c. */
typedef struct myr_long_look {
  myr_viewpoint from; /* its observer is 0 once it is over */
  myr_sighting held;  /* its id is 0 unless the held target was seen; its time is the look's */
  uint64_t last_id;   /* with `last_part`, how far the round has got; 0 at its start */
  uint32_t last_part;
  uint32_t row;
  float radius; /* of the round */
  uint8_t found_count;
  uint8_t is_round_over; /* once the batch that is under way has been settled */
  uint8_t is_last_round;
  uint8_t must_repeat;   /* the round, since a target that it found has gone */
  uint32_t failed_tries; /* to finish it in one go */
  uint32_t padding;
} myr_long_look;

/* What one has found, as it is saved. */
typedef struct myr_kept_find {
  uint64_t id;
  myr_vec3 position;
  float distance;
} myr_kept_find;

typedef struct myr_sight_state {
  myr_admission admission;
  uint32_t oldest, untaken, end; /* tickets, counting up for ever */
  /* Long looks, counted likewise. Those before `first_waiting` are paused or over, and the others
   * each have a batch in the ring, in the same order. */
  uint32_t first_look, first_waiting, end_look;
} myr_sight_state;

struct myr_sight {
  myr_arena arena;
  myr_sight_def def;
  myr_optics optics;
  myr_time interval, lifetime, timeout, patience;
  uint32_t ring_mask, look_mask;
  myr_queued_ray *ring;
  myr_long_look *looks;
  myr_kept_find *finds; /* `memory_capacity` for each long look */
  uint64_t *busy;       /* a hash set of those who had a long look open when the tick began */
  bool any_busy;
  /* As the tick began: the oldest unanswered ray, and the ticket after the newest answered one. */
  uint32_t first_open, answered_end;
  uint32_t next_lost; /* how far this tick's search for lost rays has got */
  myr_sight_state state;
};

static inline myr_queued_ray *myr_ray_at(const myr_sight *sight, uint32_t ticket) {
  return &sight->ring[ticket & sight->ring_mask];
}

static inline myr_long_look *myr_long_look_at(const myr_sight *sight, uint32_t number) {
  return &sight->looks[number & sight->look_mask];
}

static inline myr_kept_find *myr_finds_of(const myr_sight *sight, const myr_long_look *look) {
  return sight->finds + (size_t)(look - sight->looks) * sight->def.memory_capacity;
}

/* A first batch always fits, with its ray to a held target. */
static inline uint32_t myr_ring_capacity(const myr_sight *sight) {
  return myr_max_u32(sight->def.ray_capacity, sight->def.candidates + 1);
}

static inline uint32_t myr_ring_room(const myr_sight *sight) {
  return myr_ring_capacity(sight) - (sight->state.end - sight->state.oldest);
}

static inline myr_optics myr_optics_of(const myr_sight *sight, const myr_watchers *watch,
                                       uint64_t observer) {
  myr_optics optics = sight->optics;
  if (watch->sees)
    optics.categories = watch->sees(watch->observers->context, observer);
  return optics;
}

/* What a look has come to. */
typedef struct myr_look_result {
  uint64_t observer;
  uint32_t row, count;
  myr_time time;
  myr_sighting held; /* its id is 0 unless a ray of its own found the held target */
  myr_find visible[MYR_MAX_MEMORY];
} myr_look_result;

/* sight.c */
/* With no status to give, a wrong size or a missing column counts as having no observers. */
myr_observers myr_read_observers(const myr_observers *given);

/* rays.c */
void myr_start_search_for_lost_rays(myr_sight *sight);
/* `model` has all that the batch's rays have in common. */
void myr_queue_batch(myr_sight *sight, myr_queued_ray model, const myr_find *targets,
                     uint32_t count);

/* long_look.c */
void myr_open_long_look(myr_sight *sight, const myr_viewpoint *from, uint32_t row, float radius);
/* Adds what a batch has seen to the first waiting look. True if that is then over, and `result` is
 * the whole of it. */
bool myr_settle_long_look(myr_sight *sight, myr_look_result *result);
void myr_skip_finished_looks(myr_sight *sight);
void myr_list_busy(myr_sight *sight);
bool myr_is_busy(const myr_sight *sight, uint64_t observer);

/* memory.c */
/* Brings `held` into line with what the observer has picked. True if it has changed. */
bool myr_follow_pick(const myr_sight *sight, const myr_watchers *watch, uint32_t row);
/* Writes a look into its observer's memory, wherever that observer's row is by now. */
void myr_commit_look(const myr_sight *sight, const myr_watchers *watch,
                     const myr_look_result *result);

#endif
