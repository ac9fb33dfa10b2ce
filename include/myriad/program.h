/* Programs: a brain bound to a host's facts and tasks, and run over the caller's own arrays.
 *
 * A program is immutable, and any number of threads may run it on different rows. A member's whole
 * mind is myr_program_state_size plain bytes, which start as zeros and may be copied at will.
 * Populations do all of this for you; use this header to run brains without a world. */
#ifndef MYRIAD_PROGRAM_H
#define MYRIAD_PROGRAM_H

#include "myriad/task.h"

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
typedef struct myr_fact_def {
  const char *name;
  myr_fact_type type;
} myr_fact_def;

enum { MYR_MAX_PARAMETER_CAPACITY = 256, MYR_MAX_HISTORY_CAPACITY = 256 };

typedef struct myr_program_def {
  uint32_t size;
  myr_allocator allocator;
  const myr_task_def *tasks; /* the game's; `idle` and `wait` need no entry */
  uint32_t task_count;
  const myr_task_def *host_tasks; /* a framework's own: the game's and declared names hide them */
  uint32_t host_task_count;
  const myr_fact_def *host_facts;
  uint32_t host_fact_count;
  uint32_t capabilities;
  uint32_t parameter_capacity; /* how many parameters a member can override locally; default 0 */
  uint32_t history_capacity;   /* records kept; the latest always is; default 0 */
  /* For checking tools: */
  bool allow_missing_tasks;  /* a declared task with no entry does nothing */
  bool allow_missing_points; /* a point's unknown name becomes a fact from MYR_FROM_NOWHERE */
} myr_program_def;

MYR_API void myr_program_def_init(myr_program_def *def, size_t size);

/* Validates the brain and resolves its names. The program keeps nothing of `brain` or `def`. */
MYR_API myr_status myr_program_bind(const myr_brain *brain, const myr_program_def *def,
                                    myr_program **program, myr_error *error);
MYR_API void myr_program_destroy(myr_program *program);

/* Bytes a member. An array of states must be aligned to 8 bytes. */
MYR_API uint32_t myr_program_state_size(const myr_program *program);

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

MYR_API const char *myr_program_node_name(const myr_program *program, uint32_t node);

/* Labels sort members into a few groups, for counts and colours: the outermost machine's states,
 * or else the tasks. */
MYR_API const char *myr_program_label(const myr_program *program, uint32_t label);

/* ---- One member's state ---- */

/* Before its first decision a member has the label that it will start with. */
MYR_API uint32_t myr_mind_label(const myr_program *program, const void *state);

typedef struct myr_running_task {
  uint32_t node;
  myr_result result; /* a finished task stays here until the brain moves on */
} myr_running_task;

/* Writes up to `capacity` of the tasks that the last decision chose, and returns how many. */
MYR_API uint32_t myr_mind_tasks(const myr_program *program, const void *state,
                                myr_running_task *tasks, uint32_t capacity);

typedef struct myr_record {
  myr_time time;
  uint32_t transition;
} myr_record;

/* Writes up to `capacity` records, the newest first, and returns how many. */
MYR_API uint32_t myr_mind_history(const myr_program *program, const void *state,
                                  myr_record *records, uint32_t capacity);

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

typedef enum myr_trace_kind {
  MYR_TRACE_READ,   /* `name` was `value` */
  MYR_TRACE_PASSED, /* `transition` did not hold, given the reads just before */
  MYR_TRACE_FIRED   /* `transition` held, given the reads just before */
} myr_trace_kind;

typedef struct myr_trace_step {
  myr_trace_kind kind;
  uint32_t transition;
  const char *name;
  float value;
} myr_trace_step;

enum { MYR_TRACE_STEPS = 128 };

/* What one member's latest decision looked at. Zero it and set `row`. */
typedef struct myr_trace {
  uint32_t row;
  uint32_t decisions; /* how many have been traced */
  myr_time time;
  uint32_t fired;   /* the transition taken, or MYR_NONE */
  uint32_t count;   /* of steps */
  uint32_t dropped; /* the oldest steps, where there were too many */
  myr_trace_step steps[MYR_TRACE_STEPS];
} myr_trace;

/* Says in one line why the decision went as it did. Returns the length needed, as snprintf does. */
MYR_API size_t myr_trace_describe(const myr_program *program, const myr_trace *trace, char *text,
                                  size_t capacity);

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
  void (*task_ended)(void *host, const uint32_t *rows, uint32_t count);
  myr_trace *trace; /* or NULL; tracing changes no result */
  myr_simd simd;
} myr_minds;

MYR_API void myr_minds_init(myr_minds *minds, size_t size);

/* What happened to one member in a call. */
typedef struct myr_report {
  uint32_t row;
  uint32_t transition; /* or MYR_NONE */
  uint32_t finished;   /* the node of a task that finished, or MYR_NONE */
  myr_result result;
} myr_report;

/* The members to run, and where to report. */
typedef struct myr_rows {
  const uint32_t *rows; /* distinct rows; NULL means first, first + 1, ... */
  uint32_t first, count;
  myr_report *reports;   /* NULL, or room for `count`: one for each member with news */
  uint32_t report_count; /* written by the call */
} myr_rows;

/* Makes one decision for each member. It reads facts, writes only their states and calls no task.
 * `wait` runs by the clock `now`. */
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

/* Puts a member into a state, entering it afresh. Its task changes when it next acts. */
MYR_API myr_status myr_program_force(const myr_program *program, const myr_minds *minds,
                                     uint32_t row, uint32_t state, myr_time now, myr_error *error);

#ifdef __cplusplus
}
#endif
#endif
