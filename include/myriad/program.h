/* Programs: a brain bound to a host's facts and tasks, and run over the caller's own arrays.
 *
 * A program never changes, and any number of threads may run it on different rows. A member's whole
 * mind is myr_program_state_size plain bytes, which start as zeros and may be copied at will.
 * Populations do all of this for you; use this header to run brains without a world. */
#ifndef MYRIAD_PROGRAM_H
#define MYRIAD_PROGRAM_H

#include "myriad/task.h"
#include "myriad/trace.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct myr_program myr_program;

typedef enum myr_fact_type {
  MYR_FACT_NUMBER, /* float; a boolean is 0 or 1 */
  MYR_FACT_POINT,  /* myr_vec3; unset where x is NaN */
  MYR_FACT_SUBJECT /* myr_subject */
} myr_fact_type;

/* A fact that brains may read without declaring it. */
typedef struct myr_fact_spec {
  const char *name;
  myr_fact_type type;
  /* If 1 or 2, the fact is a number that brains call with that many points: `distance(home)`. */
  uint32_t point_count;
} myr_fact_spec;

enum { MYR_MAX_PARAMETER_CAPACITY = 256, MYR_MAX_HISTORY_CAPACITY = 256 };
enum { MYR_MAX_PROGRAM_THREADS = 1024 };

typedef struct myr_program_def {
  uint32_t size;
  myr_allocator allocator;
  const myr_task_def *tasks; /* the game's; `idle` and `wait` need no entry */
  uint32_t task_count;
  const myr_task_def *host_tasks; /* a framework's own: the game's and declared names hide them */
  uint32_t host_task_count;
  const myr_fact_spec *host_facts;
  uint32_t host_fact_count;
  uint32_t capabilities;
  uint32_t parameter_capacity; /* how many parameters a member can override locally; default 0 */
  uint32_t history_capacity;   /* records kept; the latest always is; default 0 */
  /* For checking tools: */
  bool allow_missing_tasks;  /* a declared task with no entry does nothing */
  bool allow_missing_points; /* a point's unknown name becomes a fact from MYR_FROM_NOWHERE */
  bool list_warnings;        /* see myr_program_warning */
  /* How many calls may decide at once, or 0 if that is not known, which allows for 16. A brain that
   * plans, or is very deep, reserves memory for each; a further call waits for one to return. */
  uint64_t thread_count;
} myr_program_def;

MYR_API void myr_program_def_init(myr_program_def *def, size_t size);

/* Validates the brain and resolves its names. The program keeps nothing of `brain` or `def`. */
MYR_API myr_status myr_program_bind(const myr_brain *brain, const myr_program_def *def,
                                    myr_program **program, myr_error *error);
MYR_API void myr_program_destroy(myr_program *program);

/* Bytes a member. An array of states must be aligned to 8 bytes. */
MYR_API uint32_t myr_program_state_size(const myr_program *program);

enum { MYR_MAX_TRACKS = 8, MYR_MAX_PLAN_STEPS = 64, MYR_MAX_TARGETS = 32 };

/* The most tasks that a member runs at once, which is 1 without `parallel`. Each has a track, and
 * an earlier child's is the lower. */
MYR_API uint32_t myr_program_track_count(const myr_program *program);

/* ---- What a program contains. Text lasts as long as the program. Each list gives NULL past its
 * end, and each `find` gives MYR_NONE for a name that is not there. ---- */

typedef enum myr_fact_origin { MYR_FROM_BRAIN, MYR_FROM_HOST, MYR_FROM_NOWHERE } myr_fact_origin;

typedef struct myr_fact_info {
  const char *name;
  myr_fact_type type;
  myr_fact_origin origin;
  uint32_t host_index; /* in `host_facts`, for MYR_FROM_HOST */
  float initial_number;
  myr_vec3 initial_point;
  const char *initial_actor; /* or NULL */
  uint32_t points[2];        /* the facts that it is called with; its name is then the whole call */
} myr_fact_info;

/* The declared facts in their order, then those of the host that the brain reads. */
MYR_API const myr_fact_info *myr_program_fact(const myr_program *program, uint32_t fact);
MYR_API uint32_t myr_program_find_fact(const myr_program *program, const char *name);

typedef struct myr_parameter_info {
  const char *name;
  float value; /* the default */
} myr_parameter_info;

MYR_API const myr_parameter_info *myr_program_parameter(const myr_program *program,
                                                        uint32_t parameter);
MYR_API uint32_t myr_program_find_parameter(const myr_program *program, const char *name);

typedef struct myr_state_info {
  const char *name;
  const char *path; /* "outer/inner" */
  uint32_t parent;  /* the state whose machine this is in, or MYR_NONE */
} myr_state_info;

/* The outermost machine's states come first, in their order. */
MYR_API const myr_state_info *myr_program_state(const myr_program *program, uint32_t state);
/* `path` is "outer" or "outer/inner". */
MYR_API uint32_t myr_program_find_state(const myr_program *program, const char *path);

typedef struct myr_transition_info {
  uint32_t from, to; /* states; `from` is MYR_NONE where the game forced the state */
  const char *when;  /* the guard as written, or NULL */
  myr_result on;     /* MYR_RUNNING if it needs no result */
} myr_transition_info;

MYR_API const myr_transition_info *myr_program_transition(const myr_program *program,
                                                          uint32_t transition);

/* Options, goals, actions, compounds, methods and primitives are nodes too, of those types. */
typedef struct myr_node_info {
  const char *name, *type;
  const char *when; /* as written, or NULL */
  uint32_t parent;  /* MYR_NONE for the root, which is node 0 */
  uint32_t end;     /* its descendants are the nodes after it and before this one */
  uint32_t task;    /* for myr_program_task, or MYR_NONE if it is no task */
} myr_node_info;

MYR_API const myr_node_info *myr_program_node(const myr_program *program, uint32_t node);

/* The types of task that the brain uses, each once. */
MYR_API const char *myr_program_task(const myr_program *program, uint32_t task);
MYR_API uint32_t myr_program_find_task(const myr_program *program, const char *type);

/* Labels sort members into a few groups, for counts and colours: the outermost machine's states,
 * or else the tasks' names, and "idle" for a member with neither. */
MYR_API const char *myr_program_label(const myr_program *program, uint32_t label);

/* What is allowed but probably not meant, worded like an error. Empty without `list_warnings`. */
MYR_API const char *myr_program_warning(const myr_program *program, uint32_t warning);

/* ---- One member's state ---- */

/* Before its first decision a member has its root machine's start, or its root task's name. */
MYR_API uint32_t myr_mind_label(const myr_program *program, const void *state);

typedef struct myr_running_task {
  uint32_t node, task, track;
  myr_result result; /* a finished task stays here until the brain moves on */
  bool is_new;       /* chosen since the member last acted */
} myr_running_task;

/* Writes up to `capacity` of the tasks that the last decision chose, and returns how many. */
MYR_API uint32_t myr_mind_tasks(const myr_program *program, const void *state,
                                myr_running_task *tasks, uint32_t capacity);

/* Ends the task on `track`, as its own callback could have. For a host whose systems do the work.
 * Gives false, and changes nothing, if none runs there or `result` is MYR_RUNNING. */
MYR_API bool myr_mind_finish_task(const myr_program *program, void *state, uint32_t track,
                                  myr_result result);

/* Whether the last decision left the member in this node. */
MYR_API bool myr_mind_is_in(const myr_program *program, const void *state, uint32_t node);

typedef struct myr_plan {
  uint32_t planner, goal; /* nodes; `goal` is MYR_NONE for an htn */
  uint32_t count;
  uint32_t steps[MYR_MAX_PLAN_STEPS]; /* the actions or primitives left, the running one first */
} myr_plan;

/* The plan of the first planner, from node `from` on, that the member is in. False if none is. */
MYR_API bool myr_mind_plan(const myr_program *program, const void *state, uint32_t from,
                           myr_plan *plan);

/* The target that a `for_each_target` option is being scored or run for, or else 0. A host's
 * `read` asks this, so that its facts about "the target" are about that one. */
MYR_API uint64_t myr_mind_target(const myr_program *program, const void *state);

/* A change of mind: a transition, or else a task that some other kind of node started. */
typedef struct myr_record {
  myr_time time;
  uint32_t transition, node; /* one of them is MYR_NONE */
} myr_record;

/* Writes up to `capacity` records, the newest first, and returns how many. */
MYR_API uint32_t myr_mind_history(const myr_program *program, const void *state,
                                  myr_record *records, uint32_t capacity);

/* The seconds from the `index`th of those to `now`, however often the clock has wrapped. NaN if
 * there is no such record. */
MYR_API double myr_mind_record_age(const myr_program *program, const void *state, uint32_t index,
                                   myr_time now);

/* A mind follows the wrapping clock by itself while it decides at least once in 18 hours. After a
 * longer gap, call this first with the `seconds` since it last decided, was forced or caught up.
 * They need only be right to within an hour. */
MYR_API void myr_mind_catch_up(const myr_program *program, void *state, myr_time now,
                               double seconds);

/* Overrides a parameter in one of the member's local slots. NaN frees the slot. Fails if all
 * `parameter_capacity` slots are taken. */
MYR_API myr_status myr_mind_set_parameter(const myr_program *program, void *state,
                                          uint32_t parameter, float value, myr_error *error);

/* ---- Running ---- */

/* Where one fact comes from. With `data` and `read` both NULL it keeps its initial value. */
typedef struct myr_fact_source {
  const void *data; /* row r's value is at data + r * stride, typed as myr_fact_type says */
  size_t stride;    /* bytes; 0 gives every member the same value */
  /* Used where `data` is NULL. Writes `count` floats for a number, and otherwise myr_places. It
   * may be called for more rows, and more often, than a decision needs. */
  void (*read)(void *context, uint32_t fact, const uint32_t *rows, uint32_t count, void *out);
  void *context;
} myr_fact_source;

/* The caller's arrays. A parameter's value is the first that is set of: the member's local slot,
 * its entry in `overrides` (NaN is unset), `parameters`, and the brain's default. */
typedef struct myr_minds {
  uint32_t size;
  void *states;                  /* row r is at r * myr_program_state_size */
  const myr_fact_source *facts;  /* one for each myr_program_fact, or NULL */
  const float *parameters;       /* one for each myr_program_parameter, or NULL */
  const float *const *overrides; /* for each parameter a column or NULL; or NULL */
  void *const *columns;          /* passed to tasks */
  void *host;                    /* passed to tasks */
  /* If not NULL, told of members whose task has just finished or been cancelled. */
  void (*task_ended)(void *host, uint32_t track, const uint32_t *rows, uint32_t count);
  myr_trace *trace; /* or NULL; tracing changes no result */
  myr_simd simd;
  /* A random choice depends on these, the time and the node. With no `ids`, the row stands in. */
  uint64_t seed;
  const uint64_t *ids;
  /* For `for_each_target`: writes up to MYR_MAX_TARGETS ids, none of them 0, and gives how many. */
  uint32_t (*list_targets)(void *host, uint32_t row, uint64_t *targets);
} myr_minds;

MYR_API void myr_minds_init(myr_minds *minds, size_t size);

/* What happened on one track of one member, in a call. */
typedef struct myr_report {
  uint32_t row;
  uint32_t transition; /* or MYR_NONE */
  uint32_t finished;   /* the node of a task that finished, or MYR_NONE */
  myr_result result;
} myr_report;

/* Search nodes that planners share. Set `cap` and zero the rest; calls add to those. A planner that
 * finds too little left waits for its next decision. Each thread needs its own. */
typedef struct myr_plan_budget {
  uint32_t cap;    /* or MYR_UNLIMITED */
  uint32_t used;   /* nodes */
  uint32_t waits;  /* searches put off */
  uint32_t misses; /* searches that gave no answer with all that their node, or `cap`, allows */
} myr_plan_budget;

/* The members to run, and where to report. */
typedef struct myr_rows {
  const uint32_t *rows; /* distinct rows; NULL means first, first + 1, ... */
  uint32_t first, count;
  myr_report *reports;          /* NULL, or room for `count` times myr_program_track_count */
  uint32_t report_count;        /* written by the call */
  myr_plan_budget *plan_budget; /* or NULL, for no limit but each planner's own */
} myr_rows;

/* Makes one decision for each member. It reads facts, writes only their states and calls no task.
 * Timers run by the clock `now`, which must not go backwards, and may last for years. */
MYR_API myr_status myr_program_decide(const myr_program *program, const myr_minds *minds,
                                      myr_rows *rows, myr_time now, myr_error *error);

/* Cancels what the last decision abandoned, starts what it chose, and steps what runs. `dt` has the
 * seconds since each member last acted, in the order of `rows`; what is not a positive, finite
 * number counts as 0. */
MYR_API myr_status myr_program_act(const myr_program *program, const myr_minds *minds,
                                   myr_rows *rows, const float *dt, myr_time now, myr_error *error);

/* Cancels the members' tasks and zeroes their states. Call it before a member goes away. */
MYR_API myr_status myr_program_reset(const myr_program *program, const myr_minds *minds,
                                     myr_rows *rows, myr_error *error);

/* Writes those of `rows` that are running a task of this type to `found`, which has room for all
 * of them, and returns how many. */
MYR_API uint32_t myr_program_members_doing(const myr_program *program, const void *states,
                                           const myr_rows *rows, uint32_t task, uint32_t *found);

/* Puts a member into a state, entering it afresh. Its task changes when it next acts. A machine
 * inside another kind of node must be running, or the result is MYR_STALE. */
MYR_API myr_status myr_program_force(const myr_program *program, const myr_minds *minds,
                                     uint32_t row, uint32_t state, myr_time now, myr_error *error);

#ifdef __cplusplus
}
#endif
#endif
