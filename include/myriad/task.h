/* Tasks: what a brain's leaves do. The game describes each once, in a table that all members share.
 *
 * Every start is matched by exactly one finish or cancel, and a cancel comes before the start of
 * what replaces it. Only restoring or loading a world steps outside this: see snapshot.h. */
#ifndef MYRIAD_TASK_H
#define MYRIAD_TASK_H

#include "myriad/brain.h"

#ifdef __cplusplus
extern "C" {
#endif

enum {
  MYR_MAX_ARGUMENTS = 16,
  MYR_MAX_POINT_ARGUMENTS = 4,
  MYR_MAX_TASK_MEMORY = 4096 /* bytes */
};

/* What a body can do. A task is refused at binding unless the host has all that it needs. Bits 0
 * to 15 are the library's, and bits 16 to 31 are the game's. */
enum {
  MYR_CAPABILITY_ACTOR = 1,
  MYR_CAPABILITY_FIELDS = 2,  /* every body in a world has it; a need for it reserves the fields */
  MYR_CAPABILITY_PERCHES = 4, /* given by a population's `takes_perches` or `flies` */
  MYR_CAPABILITY_FLIGHT = 8,  /* given by `flies` */
  MYR_CAPABILITY_POINTS = 16  /* the game may pick points for it: see points.h */
};

typedef enum myr_argument_type {
  MYR_ARGUMENT_NUMBER, /* a number, a boolean or an expression; always finite */
  MYR_ARGUMENT_AMOUNT, /* the same, and never negative */
  MYR_ARGUMENT_POINT,  /* coordinates, or the name of a point or subject */
  MYR_ARGUMENT_TEXT
} myr_argument_type;

typedef struct myr_argument_spec {
  const char *name;
  myr_argument_type type;
  bool required;
  float number;               /* the default of a number or an amount */
  const char *text;           /* the default text, or the default point's name; may be NULL */
  const char *const *choices; /* if not NULL, the texts allowed, ended by NULL */
} myr_argument_spec;

/* The value of a point argument. */
typedef struct myr_place {
  myr_vec3 position;
  bool known;          /* false for an unset fact, no target, or a subject that is gone */
  myr_subject subject; /* who is there, or nobody for a fixed point */
} myr_place;

/* One argument for a whole batch, evaluated afresh for every call. */
typedef struct myr_argument {
  const float *numbers;    /* one a member, for a number or an amount */
  const myr_place *places; /* one a member, for a point */
  const char *text;
  uint32_t choice; /* the index of `text` among the choices */
} myr_argument;

/* Members that run the same node. Arrays have `count` entries, and last only for the call. */
typedef struct myr_task_batch {
  uint32_t count;
  const uint32_t *rows;          /* where each member is in the columns */
  const float *dt;               /* seconds since it was last stepped; 0 when it has just started */
  myr_result *results;           /* MYR_RUNNING on entry; set it in start or step to finish */
  void *const *memory;           /* its `memory_size` bytes, zeroed before start */
  const myr_argument *arguments; /* in the order of the definition; NULL in cancel */
  void *const *columns;          /* the game's columns, in the order declared, indexed by row */
  void *context;                 /* from the definition */
  void *host;                    /* from myr_minds; in a world, see myr_task_members */
  uint64_t purpose;              /* a hash of the node's path, for random values */
  uint32_t track;                /* see myr_program_track_count */
} myr_task_batch;

typedef void myr_task_fn(const myr_task_batch *batch);

/* All zeros is the default of every field but `size` and `name`, so a table can be written out:
 *   {.size = sizeof(myr_task_def), .name = "zap", .step = zap} */
typedef struct myr_task_def {
  uint32_t size;
  const char *name;
  myr_task_fn *start, *step, *cancel; /* any may be NULL */
  void *context;
  const myr_argument_spec *arguments;
  uint32_t argument_count;
  uint32_t memory_size; /* plain bytes that each member keeps while the task runs */
  uint32_t needs;       /* capabilities */
  /* A population acts on many threads when every task in its brain says this. Its callbacks then
   * write only their members' rows, through the batch, and call only the myr_task_ functions and
   * those that take a const world. Any other call on the world may be refused, even on one thread,
   * with MYR_BUSY, NULL or 0 and no message. */
  bool thread_safe;
} myr_task_def;

MYR_API void myr_task_def_init(myr_task_def *def, size_t size);

#ifdef __cplusplus
}
#endif
#endif
