/* What every system shares of a world: its clock, its ground, its populations and its budgets. */
#ifndef MYR_MEMBERS_WORLD_H
#define MYR_MEMBERS_WORLD_H

#include "base/jobs.h"
#include "base/side_trace.h"
#include "ground/storage.h"
#include "members/system.h"
#include "myriad/arrays.h"
#include "myriad/commands.h"
#include "myriad/game.h"
#include "schedule/share.h"

/* A place for a population. Generations carry on from one tenant to the next. */
typedef struct myr_population_slot {
  myr_population *population;
  uint32_t generation, first_member_generation;
} myr_population_slot;

/* Everything about a world but its arrays. Plain data, with no padding. */
typedef struct myr_world_state {
  uint64_t tick;
  uint64_t elapsed; /* time units */
  double carried;   /* the part of a time unit that earlier steps left over */
  myr_time now;
  uint32_t binding_serial;
  uint32_t command_count;
  uint32_t turns[MYR_WORK_SLOTS];
  uint32_t unused;                     /* so that it has no padding */
  uint32_t usual_work[MYR_WORK_SLOTS]; /* in recent ticks: see world/budgets.c */
} myr_world_state;

/* How far the tick under way has come. */
typedef struct myr_tick_progress {
  myr_stage next_stage;
  double given_dt;                    /* as the host gave it */
  uint32_t spent[MYR_WORK_SLOTS];     /* of each budget */
  uint32_t automatic[MYR_WORK_SLOTS]; /* what a system has made of MYR_AUTOMATIC, or 0 */
  myr_side_job side_job;              /* this stage's `alongside` work, until somebody takes it */
} myr_tick_progress;

/* Tracing, which changes no result. */
typedef struct myr_watch {
  myr_subject subject;
  myr_trace trace, last_change;
  char failure[96];     /* what the systems had to say of a failed task, at that change */
  char results[2][512]; /* what the tasks that ended had to say, in each of the two traces */
  uint32_t side_trace_count;
  myr_side_trace *side_traces; /* the tool's, lent for one tick */
  myr_observer *observer;      /* likewise, or NULL */
} myr_watch;

/* An unoptimised build would make a whole empty trace on the stack to assign it. */
static inline void myr_clear_traces(myr_watch *watch) {
  memset(&watch->trace, 0, sizeof watch->trace);
  memset(&watch->last_change, 0, sizeof watch->last_change);
}

/* Bytes that the systems take turns with. `think` holds them from the end of the sense stage to the
 * end of the act stage, and `crowd` from the end of the steer stage to the end of the tick. Outside
 * those spans, any hook may use them until it returns. */
typedef struct myr_scratch {
  myr_arena arena;
  void *bytes;
  size_t size;
} myr_scratch;

/* A terrain that the world has left for another level, with what was its `ground_arena`. */
typedef struct myr_former_ground {
  myr_arena arena;
  myr_terrain terrain;
  bool is_held;
} myr_former_ground;

enum { MYR_RETIRED_WORDS = 64 };

struct myr_world {
  myr_arena arena;
  myr_allocator host_allocator;
  myr_world_def def; /* its allocator counts, and passes on to the host's */
  uint32_t tag;      /* in every id of this world, and in no hash */
  myr_world_state state;
  myr_time dt;
  myr_tick_progress tick;
  bool in_callback, in_parallel;
  bool has_automatic_fields; /* its definition left `field_capacity` to Myriad */
  myr_stats stats;
  myr_error error;
  uint32_t epoch;    /* see myr_world_epoch */
  long has_failed;   /* whichever thread sets it writes `failure` */
  myr_error failure; /* see myr_world_fail */

  myr_terrain *terrain; /* NULL on the open plane */
  myr_ground ground;
  myr_arena ground_arena; /* for what is sized to the terrain, and goes when the level changes */
  myr_former_ground former_ground; /* kept while the last tick's events name its cells */
  myr_first_map first_map;

  const myr_system *const *systems; /* ended by NULL */
  void *system_states[MYR_MAX_SYSTEMS];
  const myr_command_kind *command_kinds[MYR_COMMAND_TYPES];
  struct myr_stage_plan *plans; /* by stage: see world/tick.c */
  myr_scratch scratch;

  myr_population_slot *slots;
  uint32_t slot_count, slot_capacity;
  myr_population **populations; /* those that exist, in order of index */
  uint32_t population_count;
  /* Since sight last forgot those who are gone: */
  uint32_t departed,
      retired; /* the categories that have lost a member in any other way, and by retiring */
  uint64_t retired_slots[MYR_RETIRED_WORDS]; /* a bit for each that retired, wrapping round */

  uint32_t spare_members;      /* see myr_room_for */
  uint32_t population_changes; /* counts populations added and destroyed */

  myr_game game; /* its name is NULL for none */
  void *game_state;
  myr_arena queue_arena;
  myr_command *commands;
  uint32_t queue_capacity;
  uint32_t spare_commands;   /* how many in the queue have `has_spare_room` */
  uint32_t array_commands;   /* how many are myr_is_in_array */
  uint32_t array_room;       /* the part of `queue_capacity` that is kept for those */
  uint32_t commands_in_hand; /* the first so many are being applied, and must stay where they are */
  myr_event_list events;
  myr_watch watch;
  myr_omission_list omissions; /* of the latest load */

  myr_listener *listeners;
  myr_listener *dependents; /* these hear only that the world is destroyed */
  myr_replayer *replayer;
  bool is_headless;  /* none of its callbacks is called */
  bool game_has_run; /* in this stage, while journaled */
};

/* Runs the statement that follows for each system that has this hook. */
#define MYR_EACH_HOOK(system, world, hook)                                                         \
  for (const myr_system *const *each_ = (world)->systems, *(system); ((system) = *each_); each_++) \
    if ((system)->hook)

/* The same, for those that serve a population. */
#define MYR_EACH_HOOK_OF(system, p, hook)                                                          \
  for (const myr_system *const *each_ = (p)->world->systems, *(system); ((system) = *each_);       \
       each_++)                                                                                    \
    if ((system)->hook && (p)->system_states[each_ - (p)->world->systems])

/* NULL if there is none. The index may come from a file or a page, so it is any number. */
static inline myr_population *myr_population_at(const myr_world *world, double index) {
  return index >= 0 && index < world->slot_count ? world->slots[(uint32_t)index].population : NULL;
}

static inline myr_ground myr_ground_under(const myr_population *p, uint32_t row) {
  return myr_ground_at(p->world->ground, p->y[row]);
}

/* A walker's goal is on the floor that is nearest to it. It may be unset. */
static inline myr_vec3 myr_goal_for(const myr_population *p, myr_vec3 point) {
  point.y =
      p->def.flies || isnan(point.x) ? point.y : myr_ground_nearest_height(p->world->ground, point);
  return point;
}

static inline const myr_terrain *myr_terrain_of_events(const myr_world *world) {
  return world->former_ground.is_held ? &world->former_ground.terrain : world->terrain;
}

static inline bool myr_is_journaled(const myr_world *world) {
  return world->listeners || world->replayer;
}

static inline bool myr_is_mid_tick(const myr_world *world) {
  return world->tick.next_stage != MYR_STAGE_COMMANDS || world->in_callback;
}

static inline uint32_t myr_budget_cap(const myr_world *world, myr_work work) {
  uint32_t cap = world->def.budgets[work];
  return cap == MYR_AUTOMATIC && world->tick.automatic[work] ? world->tick.automatic[work] : cap;
}

/* How many in the queue count against `command_capacity`. */
static inline uint32_t myr_capped_commands(const myr_world *world) {
  return world->state.command_count - world->spare_commands - world->array_commands;
}

/* The part of the queue that commands with `has_spare_room` may not take. */
static inline uint32_t myr_kept_queue_room(const myr_world *world) {
  return myr_max_u32(myr_capped_commands(world), world->def.command_capacity) + world->array_room;
}

/* What is left of a budget in this tick. */
static inline uint32_t myr_budget_left(const myr_world *world, myr_work work) {
  uint32_t cap = myr_budget_cap(world, work);
  return cap - myr_min_u32(world->tick.spent[work], cap);
}

/* For a system that has a loop to run it beside. */
static inline myr_side_job myr_take_side_job(myr_world *world) {
  myr_side_job job = world->tick.side_job;
  world->tick.side_job.run = NULL;
  return job;
}

/* How much of something that the populations share to reserve, where they need so much and each
 * member takes `each`. The spare part keeps it from being made again for every population. */
static inline size_t myr_room_for(const myr_world *world, size_t needed, size_t each) {
  return needed + world->spare_members * each;
}

/* Whether what is reserved can stay. */
static inline bool myr_room_suits(const myr_world *world, size_t room, size_t needed, size_t each) {
  return needed <= room && room <= myr_room_for(world, needed, each * 2);
}

/* A binding may outlast the seed that it was made under, since a load can change that. */
static inline myr_minds myr_minds_of(const myr_population *p, const myr_binding *binding) {
  myr_minds minds = binding->minds;
  minds.seed = p->world->def.seed;
  return minds;
}

/* shared.c */
/* Room that lasts as long as the world. NULL when out of memory, and it may be asked again. */
void *myr_world_take(myr_world *world, size_t count, size_t item_size);
/* Shares out what is left of a budget among the populations, and returns what they spent. `serve`
 * gets the world, and a place in its list of populations. */
uint32_t myr_share_budget(myr_world *world, myr_work work, myr_serve_fn *serve);
/* `what` is a few words such as "a world cannot be saved". */
myr_status myr_refuse_mid_tick(myr_world *world, const char *what);

/* ids.c. Those that give a status explain a failure in the world's error. */
myr_subject myr_subject_of(const myr_world *world, uint64_t id);
uint64_t myr_id_of(myr_subject subject);
myr_population *myr_population_of(const myr_world *world, uint64_t id);
/* The row, MYR_SLOT_PENDING, or MYR_SLOT_FREE for an id that is stale. */
uint32_t myr_row_of(const myr_world *world, uint64_t id);
/* The same for any subject, even another world's. */
uint32_t myr_row_of_subject(const myr_world *world, myr_subject subject);
/* For a name in a brain. `verb` is what the brain does with that population. */
myr_status myr_reject_population(const myr_world *world, const char *verb, const char *name,
                                 myr_error *error);
myr_status myr_refuse_in_parallel(const myr_world *world);
myr_status myr_get_population(myr_world *world, myr_population_id id, myr_population **population);
myr_status myr_get_member(myr_world *world, myr_subject subject, myr_population **population,
                          uint32_t *row);

/* points.c. For a command that may give a member a goal or a home of its own. */
myr_status myr_reserve_for_points(myr_world *world, const myr_command *command);

/* task_calls.c. Reports a call of myr_world_fail in the world's error, once. */
myr_status myr_take_failure(myr_world *world);

/* events.c */
/* Makes room for an event from each of so many commands of arrays. */
myr_status myr_reserve_array_events(myr_world *world, uint32_t count, myr_error *error);
void myr_free_former_ground(myr_former_ground *former);

/* row_bounds.c */
/* Calls `visit` for each member of those categories whose centre is in the area, by row. */
typedef void myr_row_visitor(void *context, myr_population *p, uint32_t row);
void myr_visit_area(myr_population *p, myr_area area, uint32_t categories, myr_row_visitor *visit,
                    void *context);
/* Likewise, with those who have no category too. */
void myr_visit_all_in_area(myr_population *p, myr_area area, myr_row_visitor *visit, void *context);

/* area_query.c */
/* Takes in the centres of all its members whose edges are within `radius`. */
myr_area myr_area_round(const myr_population *p, myr_vec3 centre, float radius);
/* To a member's centre, as myr_area_query measures it. */
float myr_distance_to_member(const myr_population *p, uint32_t row, myr_vec3 point);

/* listeners.c */

void myr_add_listener(myr_listener **list, myr_listener *listener);
void myr_remove_listener(myr_listener **list, const myr_listener *listener);
/* Empties the list, telling each that the world is being destroyed. */
void myr_dismiss_listeners(myr_listener **list);
void myr_notify(const myr_world *world, myr_input input);
/* Called wherever the game's code has run in a tick, or would have. */
void myr_hand_over(myr_world *world, myr_handover handover);

/* What random values are drawn for. */
enum {
  MYR_DRAW_POSITION = 1,
  MYR_DRAW_FACING,
  MYR_DRAW_RADIUS,
  MYR_DRAW_SPEED,
  MYR_DRAW_SIGHT,
  MYR_DRAW_HEARING,
  MYR_DRAW_DUE,
  MYR_DRAW_TURN,
  MYR_DRAW_GAIT,
  MYR_DRAW_WAVE
};

static inline uint64_t myr_draw(const myr_world *world, uint64_t id, uint64_t purpose) {
  return myr_random(world->def.seed, id, world->state.tick, purpose);
}

#endif
