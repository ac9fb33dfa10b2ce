/* The world owns the storage and runs the stages of a tick in order.
 *
 * A call on a world that fails leaves it as it was, and myr_world_error says why. Use a world from
 * one thread at a time. Its callbacks run on that thread, except for thread-safe tasks. */
#ifndef MYRIAD_WORLD_H
#define MYRIAD_WORLD_H

#include "myriad/members.h"
#include "myriad/sense.h"

#ifdef __cplusplus
extern "C" {
#endif

/* What budgets count, each tick. */
typedef enum myr_work {
  MYR_WORK_DECISIONS,
  MYR_WORK_PERCEPTION, /* one observer's look round */
  MYR_WORK_RAYS,
  MYR_WORK_ROUTES,      /* searches started, or requests to the host */
  MYR_WORK_ROUTE_NODES, /* nodes expanded, and other work on paths by the time that it takes */
  MYR_WORK_LIFECYCLE,   /* spawns plus retirements */
  MYR_WORK_FIELD_CELLS,
  MYR_WORK_PLAN_NODES, /* with a cap on these, populations that plan think on one thread */
  MYR_WORK_SWEEPS,
  MYR_WORK_SLOT_SCANS, /* perches scored, and choices of a place */
  MYR_WORK_INFLUENCE,  /* members gathered and nodes written, for influence layers */
  MYR_WORK_POINTS      /* candidates tried by `pick_point` */
} myr_work;

typedef enum myr_stage {
  MYR_STAGE_COMMANDS,
  MYR_STAGE_INDEX,
  MYR_STAGE_SENSE,
  MYR_STAGE_THINK,
  MYR_STAGE_ACT,
  MYR_STAGE_ROUTE,
  MYR_STAGE_STEER,
  MYR_STAGE_COLLIDE,
  MYR_STAGE_PUBLISH /* always the last */
} myr_stage;

/* Arrays indexed by myr_work or myr_stage have room for more than there are. */
enum { MYR_WORK_SLOTS = 16, MYR_STAGE_SLOTS = 16, MYR_MAX_POPULATIONS = 1024 };

/* For a budget or a capacity that the world is to choose. */
#define MYR_AUTOMATIC (MYR_UNLIMITED - 1)

/* "decisions", "think" and so on; NULL past the last. */
MYR_API const char *myr_work_name(myr_work work);
MYR_API const char *myr_stage_name(myr_stage stage);

/* Is anything between these two points? Neither subject needs a collider. */
typedef struct myr_ray_request {
  myr_vec3 from, to;
  myr_subject observer, target;
  uint32_t ticket;
} myr_ray_request;

typedef struct myr_route_request {
  myr_vec3 from, to;
  float radius, within;
  myr_subject subject;
  uint32_t ticket;
} myr_route_request;

typedef struct myr_sweep_request {
  myr_sweep sweep;
  myr_subject subject;
  uint32_t ticket;
} myr_sweep_request;

typedef struct myr_world_def {
  uint32_t size;
  myr_allocator allocator;
  myr_jobs jobs;
  myr_simd simd;
  uint64_t seed; /* default 1 */
  /* Marks this world's ids, so that other worlds refuse them. With none (0), the world's address
   * supplies one: that differs among worlds alive at once, but also from run to run. Give your own
   * if ids outlive their world, or if tasks or MYR_COLUMN_BYTES keep them where they are hashed. */
  uint32_t tag;
  const myr_terrain *terrain; /* copied; NULL is an endless plane */

  /* Caps a tick, by myr_work. The default is MYR_AUTOMATIC, but 8,192 for points, and MYR_UNLIMITED
   * for rays, plan nodes and influence. An automatic lifecycle budget paces waves alone. */
  uint32_t budgets[MYR_WORK_SLOTS];
  float max_dt;              /* a longer step is clamped to this; default 0.1 s */
  float noise_lifetime;      /* for which the inspector shows a noise; default 2 s */
  float look_ahead, horizon; /* for MYR_AVOID_ANTICIPATE: see myr_crowd_def */
  float perch_cell_size;     /* see myr_perches_def; default 3 m */

  uint32_t command_capacity; /* default 4,096; noises and arrays (arrays.h) do not count */
  /* Events a tick that are listed one by one; default 32,768. Further ones are packed, and come in
   * a looser order: see myr_world_event. None is lost. */
  uint32_t event_capacity;
  uint32_t inbox_capacity;      /* noises that the inspector shows; default 64 */
  uint32_t route_node_capacity; /* see myr_pathfinder_def; default 65,536 */
  /* Flow fields in use at once, from 1 to 255. They are reserved when a brain first needs them. The
   * default, MYR_AUTOMATIC, is 255, or fewer on a vast map. Whoever finds none free walks a path.
   */
  uint32_t field_capacity;
  uint32_t obstacle_capacity, perch_capacity; /* see flight.h; default 0 */
  uint32_t game_state_size; /* bytes; see myr_world_game_state; default 0, and at most 256 MiB */

  /* The host's own physics and navigation, in place of the terrain's and the obstacles'. Each may
   * be NULL. It answers each request with myr_world_answer_ray, _route or _sweep, inside the call
   * or on a later tick. The array lasts only for the call. */
  void (*request_rays)(void *context, myr_world *world, const myr_ray_request *rays,
                       uint32_t count);
  void (*request_routes)(void *context, myr_world *world, const myr_route_request *routes,
                         uint32_t count);
  void (*request_sweeps)(void *context, myr_world *world, const myr_sweep_request *sweeps,
                         uint32_t count);
  double (*clock)(void *context); /* seconds, to time the stages; no result depends on it */
  void *context;                  /* for those four, and for myr_world_context */

  /* On a flat map, obstacles are walls to walkers too. On a level they always are. */
  bool obstacles_block_walkers;
  uint8_t unused[7];
  uint32_t cost_zone_capacity; /* see myr_world_set_cost_zone; default 256, and at most 4,096 */
  uint32_t group_capacity;     /* see group.h; default 0, and at most 4,096 */

  const struct myr_influence_def *influence; /* the layers, which are copied: see influence.h */
  uint32_t influence_count;
  uint32_t place_capacity; /* the most that the capacities of places add up to; default 0 */
} myr_world_def;

MYR_API void myr_world_def_init(myr_world_def *def, size_t size);
MYR_API myr_status myr_world_create(const myr_world_def *def, myr_world **world, myr_error *error);
/* Cancels every running task, and frees everything. Not for use in a callback. */
MYR_API void myr_world_destroy(myr_world *world);

/* Why the latest call that failed did so. */
MYR_API const myr_error *myr_world_error(const myr_world *world);

/* Runs one tick, and allocates nothing. A dt of 0 does nothing; a negative or non-finite one is an
 * error. */
MYR_API myr_status myr_world_step(myr_world *world, double dt);

/* Runs one stage, for hosts that schedule them as systems. They must come in order, all with the
 * same dt. */
MYR_API myr_status myr_world_run_stage(myr_world *world, myr_stage stage, double dt);

/* For a callback that cannot go on, as when its language has thrown an exception. The step or the
 * stage still runs to its end, so the world stays whole, and then gives MYR_GAME_FAILED with the
 * first such message as its error. Outside a step, it is the next that does. Any thread may call it
 * during a step. */
MYR_API void myr_world_fail(myr_world *world, const char *message);

/* Takes effect from the next stage that uses it. */
MYR_API myr_status myr_world_set_budget(myr_world *world, myr_work work, uint32_t cap);

MYR_API uint32_t myr_world_budget(const myr_world *world, myr_work work);

/* The definition's `context`, by which a game's callbacks can reach its own data. */
MYR_API void *myr_world_context(const myr_world *world);

/* The world's own copy, or NULL. */
MYR_API const myr_terrain *myr_world_terrain(const myr_world *world);

/* Gives a world that was made on a level a copy of another, such as myr_level_rebake makes. Every
 * id stays good. Edits and damage are kept where a floor still is, members whose floor has gone are
 * put on the nearest, and all find their ways again. It allocates, so it is not allowed during a
 * tick. A failure changes nothing. Ask the terrain again for its level, materials, links and doors
 * after this, and after a restore or a load that changes the level. */
MYR_API myr_status myr_world_set_level(myr_world *world, const myr_level *level);

/* A block of `game_state_size` bytes that is the game's to write, and starts as zeros; or NULL. It
 * is hashed, saved and rolled back with the world, so keep padding and pointers out of it. */
MYR_API void *myr_world_game_state(myr_world *world);

/* The ticks run and the seconds simulated. Unlike the statistics, these go back with a restore. */
MYR_API uint64_t myr_world_tick_count(const myr_world *world);
MYR_API double myr_world_seconds(const myr_world *world);

/* The definition's, or that of the save last loaded. */
MYR_API uint64_t myr_world_seed(const myr_world *world);

/* Covers all the state that ticks and commands change, but not brains or definitions. It is the
 * same for every instruction set and number of threads, within one release. */
MYR_API uint64_t myr_world_hash(const myr_world *world);

/* ---- The host's answers. MYR_STALE means that nobody needs the answer any more. ---- */

MYR_API myr_status myr_world_answer_ray(myr_world *world, const myr_ray_request *ray, bool clear);

/* `points` are the corners after `from`, up to the end. None means unreachable. If they stop short,
 * or are more than the population's `route_points`, the rest is asked for later. */
MYR_API myr_status myr_world_answer_route(myr_world *world, const myr_route_request *route,
                                          const myr_vec3 *points, uint32_t count);

/* A sweep that starts in something must give a fraction of 0. `hit.obstacle` is not used. One that
 * is unanswered for a second is asked again. */
MYR_API myr_status myr_world_answer_sweep(myr_world *world, const myr_sweep_request *request,
                                          myr_sweep_hit hit);

/* ---- Events ---- */

/* Each is a bit, so that a population can choose which it reports. */
typedef enum myr_event_type {
  MYR_EVENT_SPAWNED = 1,
  MYR_EVENT_RETIRED = 2,
  MYR_EVENT_STATE_CHANGED = 4,
  MYR_EVENT_TASK_FINISHED = 8,
  MYR_EVENT_BUMPED_WALL = 16, /* on first touching, not while it lasts */
  MYR_EVENT_BUMPED_BODY = 32,
  MYR_EVENT_TRAPPED = 64,      /* an edit has buried it, and there is no way out */
  MYR_EVENT_CELL_BROKEN = 128, /* by the subject's digging, or else by the game; always reported */
  /* It has started or finished crossing a link, or passing a shut door by its key: */
  MYR_EVENT_LINK_ENTERED = 256,
  MYR_EVENT_LINK_LEFT = 512,
  /* It has a place, or has it no longer for whatever reason: */
  MYR_EVENT_USE_BEGAN = 1024,
  MYR_EVENT_USE_ENDED = 2048
} myr_event_type;

typedef struct myr_event {
  uint32_t size;
  myr_event_type type;
  myr_subject subject;
  myr_subject other;     /* the body bumped */
  const char *name;      /* the path of the state entered, the task finished, the link's kind or the
                            door's name; otherwise "" */
  uint32_t transition;   /* for myr_program_transition; otherwise MYR_NONE */
  myr_result result;     /* of the task */
  myr_vec3 position;     /* the middle of the cell broken, or where the crossing ends */
  myr_material material; /* what that cell was */
  uint32_t link, door;   /* that is crossed; otherwise MYR_NONE */
  uint32_t
      place; /* that is used, with its kind as `name`, and its `position`; otherwise MYR_NONE */
} myr_event;

/* Reads the last tick's events, in the order in which they happened, and gives false past the last.
 * Beyond `event_capacity`, those of one stage are in order of population, type and slot. `size` is
 * sizeof *event. They last until the next step, even one of no time. */
MYR_API bool myr_world_event(const myr_world *world, uint32_t index, myr_event *event, size_t size);

/* ---- Statistics, since the world was made or they were last reset ---- */

typedef struct myr_stats {
  uint64_t ticks;
  myr_simd simd;           /* in use */
  uint64_t reserved_bytes; /* now, populations and terrain included */
  uint64_t allocations_while_stepping;
  double stage_seconds[MYR_STAGE_SLOTS]; /* by the host's clock, added up */

  /* By myr_work: */
  uint32_t work[MYR_WORK_SLOTS]; /* in the last tick */
  uint32_t peak_work[MYR_WORK_SLOTS];
  uint64_t total_work[MYR_WORK_SLOTS];

  /* What the budgets have cost, in seconds: */
  float worst_decision_lateness; /* after the first tick at which it was due */
  float worst_observation_age;   /* of a member's latest look, when it decided */
  float worst_noise_delay;       /* from a noise to the decision that received it */

  /* Where a capacity or a cap was met: */
  uint64_t inbox_overwrites; /* always 0 */
  uint64_t route_pool_waits; /* ticks on which a population's requests waited for a free route */
  uint64_t field_pool_waits; /* likewise for a free field */
  uint64_t plan_waits, plan_misses; /* see myr_plan_budget */
  uint64_t crowded_bodies;          /* see MYR_BODIES_PER_CELL; added up over the ticks */
  uint64_t crowded_looks;           /* always 0 */
  uint64_t blocked_spawns;          /* ticks on which a spawn found no open ground, and waited */
  uint64_t held_flyers;             /* those who lacked a sweep to fly on; added up likewise */
  uint64_t events_dropped;          /* always 0 */
  uint64_t commands_dropped;        /* their subject or brain was gone when their turn came */

  uint64_t noises_heard;
  uint64_t landings;          /* and seats taken */
  uint64_t perch_failures[8]; /* by myr_perch_failure */
  uint64_t perch_claims;      /* searches that reserved a perch */
  double perch_wait_seconds;  /* from the start of each of those to its claim, added up */
  float worst_perch_wait;
  uint32_t perched, peak_perched;
} myr_stats;

/* Kept up to date for as long as the world lasts. */
MYR_API const myr_stats *myr_world_stats(const myr_world *world);
MYR_API void myr_world_reset_stats(myr_world *world);

#ifdef __cplusplus
}
#endif
#endif
