/* A listener hears everything that reaches a world from outside, and a replayer plays the game's
 * part from what a listener heard. Recordings and the inspector's timeline are made of these two.
 */
#ifndef MYR_BASE_INPUTS_H
#define MYR_BASE_INPUTS_H

#include "base/compiler.h"
#include "myriad/world.h"

/* A brain as it was given, for saves and the inspector. */
typedef struct myr_brain_copy {
  const char *name;
  const char *text; /* NULL if it was cooked or built */
  const void *cooked;
  size_t cooked_size;
  const void *whole; /* the text if that needs no other file, and otherwise the cooked form */
  size_t whole_size;
  bool is_file; /* the name is its path */
} myr_brain_copy;

/* Recordings store these numbers. */
typedef enum myr_input_type {
  MYR_INPUT_COMMAND,  /* data: a myr_command */
  MYR_INPUT_BRAIN,    /* index: the population; data: a myr_brain_copy */
  MYR_INPUT_BUDGET,   /* index: the work; id: its cap */
  MYR_INPUT_PLACES,   /* index: the population; data: positions */
  MYR_INPUT_RAY,      /* index: the population; id: twice the ticket, plus one if clear */
  MYR_INPUT_ROUTE,    /* index: the ticket; id: the member; data: points */
  MYR_INPUT_WALK,     /* index: along the task's batch; data: a myr_walk, or nothing */
  MYR_INPUT_RUN,      /* stages are about to run. index: the first; id: the last; data: dt */
  MYR_INPUT_HANDOVER, /* the game's code has just run. data: a myr_handover */
  MYR_INPUT_TICKED,
  MYR_INPUT_JUMPED, /* by no tick. index: whether populations or their ids may have changed */
  MYR_INPUT_DESTROYED,
  MYR_INPUT_SWEEP, /* index: the ticket; id: the member; data: a myr_sweep_hit, up to `obstacle` */
  MYR_INPUT_PLACE_EDIT /* index: its number; data: a myr_place_record */
} myr_input_type;

#define MYR_SWEEP_INPUT_SIZE offsetof(myr_sweep_hit, obstacle)

typedef struct myr_input {
  myr_input_type type;
  uint32_t index;
  uint64_t id;
  const void *data;
  size_t size;
} myr_input;

/* What the game may have written that the world will read before the next handover. */
typedef struct myr_handover {
  bool everything;            /* all columns, and the game state */
  const myr_members *members; /* or else these rows of their columns; may be NULL */
  const uint32_t *rows;
  uint32_t row_count;
  const myr_task_batch *batch; /* or NULL: its results and memory */
  uint32_t memory_size;
} myr_handover;

typedef struct myr_listener {
  void (*hear)(struct myr_listener *listener, const myr_input *input);
  struct myr_listener *next;
} myr_listener;

typedef struct myr_replayer {
  void (*play)(struct myr_replayer *replayer, const myr_handover *handover);
} myr_replayer;

#endif
