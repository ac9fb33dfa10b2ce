/* The built-in tasks that need a body. They are ordinary entries of a task table. */
#ifndef MYR_TASKS_TASKS_H
#define MYR_TASKS_TASKS_H

#include "brain/program.h"
#include "flight/perchers.h"
#include "route/walkers.h"

/* Bits of a member's flags. */
enum {
  MYR_HEARD_NOISE = 1,    /* in its latest decision */
  MYR_ASKS_TO_RETIRE = 2, /* set by its task, and taken up when acting is over */
  MYR_RETIRING = 4,
  MYR_SHRINKS_SIZE = 8, /* its retirement has been taken off the requested size */
  MYR_ASKS_TO_RESPAWN = 16,
  /* The top three count back from the last track to the one whose task moves the member. */
  MYR_MOVER_SHIFT = 5
};

/* A declared fact's values, by row. */
typedef struct myr_fact_column {
  void *data;
  myr_fact_type type;
  uint32_t stride;
} myr_fact_column;

/* What a task's batch has as its host, in a world. */
typedef struct myr_task_host {
  myr_members members;
  myr_walkers walkers;
  myr_perchers perchers;
  uint64_t *ids;
  uint8_t *flags;
  struct myr_steered
      *steered; /* the running brain's, set before acting; NULL if it does not steer */
  /* Likewise the running brain's: */
  const myr_fact_column *facts;
  float *blows; /* hit points for the wall ahead, which are dealt and zeroed when acting is over */
  uint64_t *leaders; /* ids; NULL where the population has no leader_range */
  float feeler, dig_rate;
  uint64_t seed, tick;
  bool has_tracks;    /* the running brain has more than one; set before acting */
  bool may_use_flows; /* some task of the game's needs MYR_CAPABILITY_FIELDS */
  /* If not NULL, told of each walk that a task asks for. */
  void (*note_walk)(const struct myr_task_host *host, uint32_t index, const myr_walk *walk);
} myr_task_host;

static inline uint64_t myr_task_bits(const myr_task_batch *batch, uint32_t index, uint32_t draw) {
  const myr_task_host *host = batch->host;
  return myr_random(host->seed, host->ids[batch->rows[index]], host->tick, batch->purpose + draw);
}

static inline myr_feeling myr_feel_ahead(const myr_task_host *host, uint32_t row) {
  const myr_walkers *w = &host->walkers;
  return myr_ground_feel(w->ground, myr_walker_at(w, row),
                         (myr_vec2){w->facing_x[row], w->facing_z[row]}, w->radius[row],
                         host->feeler);
}

static inline uint32_t myr_mover_track(const myr_task_host *host, uint32_t row) {
  return MYR_MAX_TRACKS - 1 - (uint32_t)(host->flags[row] >> MYR_MOVER_SHIFT);
}

static inline void myr_set_mover_track(const myr_task_host *host, uint32_t row, uint32_t track) {
  host->flags[row] = (uint8_t)((host->flags[row] & ((1U << MYR_MOVER_SHIFT) - 1)) |
                               (MYR_MAX_TRACKS - 1 - track) << MYR_MOVER_SHIFT);
}

bool myr_claim_body(const myr_task_host *host, uint32_t row, uint32_t track);

/* Of parallel tasks that move, the first has the body until it ends, and the others wait. */
static inline bool myr_may_move(const myr_task_batch *batch, uint32_t index) {
  const myr_task_host *host = batch->host;
  return !host->has_tracks || myr_claim_body(host, batch->rows[index], batch->track);
}

/* Gives MYR_FAILED, and leaves the reason in the walk's status. */
myr_result myr_fail_for_no_point(const myr_task_batch *batch, uint32_t index);

/* For myr_minds.task_ended. */
void myr_stop_walkers(void *host, uint32_t track, const uint32_t *rows, uint32_t count);

/* Those after `within` may be NULL. */
typedef struct myr_walk_arguments {
  uint32_t flags;
  const myr_argument *point, *within, *pack, *material, *dig;
} myr_walk_arguments;

/* Sets the batch's results. */
void myr_step_walks(const myr_task_batch *batch, myr_walk_arguments arguments);

/* What a world reserves only for the brains that use it. */
enum {
  MYR_NEEDS_ROUTES = 1,
  MYR_NEEDS_FLOWS = 2,
  MYR_NEEDS_STEERING = 4,
  MYR_NEEDS_NEIGHBOURS = 8,
  MYR_NEEDS_BLOWS = 16
};

/* Each gives 0 for a node that is not its task. */
uint32_t myr_dig_needs(const myr_bound_node *node);
uint32_t myr_patrol_needs(const myr_bound_node *node);
uint32_t myr_perch_needs(const myr_bound_node *node, bool flies);
uint32_t myr_move_to_needs(const myr_bound_node *node);

/* For the definitions that depend on a map's materials. Without a map those are NULL, and any name
 * passes. */
typedef struct myr_task_storage {
  myr_argument_spec arguments[MYR_MAX_ARGUMENTS];
} myr_task_storage;

myr_task_def myr_patrol_task(void);
myr_task_def myr_move_to_task(myr_task_storage *storage, const char *const *materials);
myr_task_def myr_flee_task(void);
myr_task_def myr_retire_task(void);
myr_task_def myr_perch_task(void);
myr_task_def myr_leave_perch_task(void);
myr_task_def myr_raise_alarm_task(void);
myr_task_def myr_dig_task(void);
myr_task_def myr_remember_task(void);
myr_task_def myr_follow_leader_task(void);

#endif
