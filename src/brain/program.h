/* The bound program, and the layout of a member's state. */
#ifndef MYR_BRAIN_PROGRAM_H
#define MYR_BRAIN_PROGRAM_H

#include "base/arena.h"
#include "base/error.h"
#include "base/maths.h"
#include "myriad/program.h"

/* Expressions are three-address code: an instruction names its operands by index. Equal
 * instructions are stored once, so a batch evaluates what several guards share only once. */
typedef enum myr_opcode {
  MYR_OP_CONSTANT,
  MYR_OP_FACT,      /* a: the fact */
  MYR_OP_PARAMETER, /* a: the parameter */
  MYR_OP_AGE,       /* seconds since the time at byte a of the state */
  MYR_OP_ADD,
  MYR_OP_SUBTRACT,
  MYR_OP_MULTIPLY,
  MYR_OP_DIVIDE,
  MYR_OP_MIN,
  MYR_OP_MAX,
  MYR_OP_LESS, /* this and those below give 0 or 1 */
  MYR_OP_AT_MOST,
  MYR_OP_EQUAL,
  MYR_OP_AND,
  MYR_OP_OR,
  MYR_OP_NOT,
  MYR_OP_DUE /* whether the time at byte a of the state has come */
} myr_opcode;

typedef struct myr_instruction {
  myr_opcode op;
  uint32_t a, b;
  float constant;
  uint32_t cost;        /* instructions that evaluating it for one member may run */
  uint16_t height;      /* how deep evaluation recurses */
  uint16_t temporaries; /* columns that evaluating it for a batch needs */
} myr_instruction;

/* Every program's first two instructions. */
enum { MYR_CODE_FALSE, MYR_CODE_TRUE };
enum { MYR_MAX_TEMPORARIES = 12 };

typedef enum myr_node_kind {
  MYR_NODE_MACHINE,
  MYR_NODE_TASK,
  MYR_NODE_IDLE,
  MYR_NODE_WAIT
} myr_node_kind;

struct myr_bound_item;

typedef struct myr_bound_argument {
  myr_argument_type type;
  uint32_t code[3]; /* a number's expression, or a literal point's three */
  uint32_t fact;    /* a named point, or MYR_NONE */
  bool literal;     /* a point given by coordinates */
  uint32_t choice;
  const char *text;
  struct myr_bound_item *items; /* of a list, whose `choice` has a bit for each kind among them */
  uint32_t item_count;
} myr_bound_argument;

/* A built-in task may take a list of things that have a type and arguments of their own. Its
 * definition's context is then a myr_list_def. */
enum { MYR_ITEM_ARGUMENTS = 3 };

typedef struct myr_bound_item {
  uint32_t kind;
  myr_bound_argument arguments[MYR_ITEM_ARGUMENTS];
} myr_bound_item;

typedef struct myr_item_def {
  const char *type;
  myr_argument_def arguments[MYR_ITEM_ARGUMENTS]; /* one with no name is not this kind's */
  uint32_t sets; /* a bit for each of the task's own arguments that is written in the item, and only
                    there */
  uint32_t excludes; /* a bit for each kind that cannot come before it */
} myr_item_def;

typedef struct myr_list_def {
  const myr_item_def *kinds;
  uint32_t kind_count, most_items;
  /* Gives NULL, or what is wrong with the task's arguments, and sets `key` to the one at fault. */
  const char *(*complain)(const myr_program *program, const myr_bound_argument *arguments,
                          const char **key);
} myr_list_def;

/* As its choices, marks a task's first argument as the list. No caller can have its address. */
extern const char *const myr_list_marker[];

typedef struct myr_bound_node {
  myr_node_kind kind;
  const char *name, *type;
  uint64_t purpose; /* a hash of its path */
  uint32_t offset;  /* of its own bytes in a member's state */
  uint32_t clock;   /* the offset of the time that its state_time counts from; 0 if never read */
  /* A machine: */
  uint32_t start;
  /* A task: */
  uint8_t watch;     /* see myr_program.watches */
  myr_task_def task; /* with no pointer into the caller's table but the callbacks and context */
  myr_bound_argument *arguments;
} myr_bound_node;

typedef struct myr_bound_state {
  myr_state_info info;
  uint32_t machine, child;                     /* nodes */
  uint32_t first_transition, transition_count; /* copies of the machine's `any` come first */
  uint32_t forced;                             /* the transition that records forcing this state */
  bool is_final; /* it has no transitions of its own, so its result is the machine's */
} myr_bound_state;

typedef struct myr_bound_transition {
  myr_transition_info info;
  uint32_t guard;
  bool is_any; /* a copy of one of its machine's `any` */
} myr_bound_transition;

enum { MYR_ROOT_NODE = 0, MYR_MAX_WATCHES = 64, MYR_ALWAYS_AWAKE = 0 };

/* Saves hold minds as their bytes. So this rises, and carry.c learns the old form, whenever
 * myr_mind, a record, a local slot or a kind of node changes its bytes. */
enum { MYR_MIND_VERSION = 1 };

/* Where things are in a member's state: myr_mind, the nodes' bytes, then these. */
typedef struct myr_mind_offsets {
  uint32_t version;
  uint32_t task_memory_offset, task_memory_size;
  uint32_t locals_offset, parameter_capacity;
  uint32_t history_offset, older_records; /* the latest record is in myr_mind */
  uint32_t state_size;
} myr_mind_offsets;

typedef enum myr_entry_kind {
  MYR_ENTRY_NODE,
  MYR_ENTRY_STATE,
  MYR_ENTRY_TRANSITION,
  MYR_ENTRY_PARAMETER,
  MYR_ENTRY_FACT,
  MYR_ENTRY_KINDS
} myr_entry_kind;

/* What an index of a program stands for. Plain data, with no padding. */
typedef struct myr_layout_entry {
  uint64_t key;       /* the myr_key of its path, the same in every brain that has it */
  uint64_t loose_key; /* for a transition: its two ends alone */
  uint32_t offset;    /* of a node's bytes; for a state, the node that it runs */
  uint32_t kind;      /* of a node, or a fact's type */
} myr_layout_entry;

/* All that is needed to read a program's minds once the program is gone. Saves keep it. */
typedef struct myr_layout {
  myr_mind_offsets mind;
  const myr_layout_entry *entries[MYR_ENTRY_KINDS];
  uint32_t counts[MYR_ENTRY_KINDS];
} myr_layout;

struct myr_program {
  myr_arena arena;
  myr_instruction *code;
  myr_bound_node *nodes;
  myr_bound_state *states;
  myr_bound_transition *transitions;
  myr_fact_info *facts;
  myr_parameter_info *parameters;
  uint32_t code_count, node_count, state_count, transition_count, fact_count, parameter_count;
  uint32_t label_count;
  /* While a task runs, a decision can change something only if the task's watch is true. Watches
   * are evaluated for whole batches, and the members that they rule out are skipped. */
  uint32_t watches[MYR_MAX_WATCHES], watch_count;
  bool thread_safe; /* every task is */
  myr_mind_offsets mind;
  const myr_layout_entry *entries[MYR_ENTRY_KINDS];
  uint32_t *key_table, key_mask; /* finds an entry by its key */
};

typedef enum myr_phase {
  MYR_PHASE_CHOSEN, /* by a decision, and not yet started */
  MYR_PHASE_RUNNING,
  MYR_PHASE_SUCCEEDED,
  MYR_PHASE_FAILED
} myr_phase;

/* The start of every state. Indices are stored plus one, so that zeros are a fresh mind. */
typedef struct myr_mind {
  myr_time record_time;
  uint16_t record;  /* the latest transition */
  uint16_t chosen;  /* the task that the brain wants */
  uint16_t started; /* the task that is owed a finish or a cancel */
  uint8_t phase;    /* of the chosen task */
  uint8_t watch;
} myr_mind;

typedef struct myr_machine_state {
  myr_time entered;
  uint32_t current;
} myr_machine_state;

typedef struct myr_local_slot {
  uint32_t parameter; /* plus one; 0 is free */
  float value;
} myr_local_slot;

/* Ages stop here, 8.3 hours, so that a wrapping clock cannot turn an old state young. */
#define MYR_OLDEST_SECONDS 30000.0F

static inline myr_mind *myr_mind_at(const myr_program *program, const myr_minds *minds,
                                    uint32_t row) {
  return (myr_mind *)((char *)minds->states + (size_t)row * program->mind.state_size);
}

static inline void *myr_mind_bytes(const myr_mind *mind, uint32_t offset) {
  return (char *)mind + offset;
}

static inline myr_result myr_phase_result(uint8_t phase) {
  return phase <= MYR_PHASE_RUNNING ? MYR_RUNNING : (myr_result)(phase - MYR_PHASE_RUNNING);
}

static inline void myr_mind_finish(myr_mind *mind, myr_result result) {
  mind->phase = result == MYR_SUCCEEDED ? MYR_PHASE_SUCCEEDED : MYR_PHASE_FAILED;
  mind->watch = MYR_ALWAYS_AWAKE;
}

static inline uint32_t myr_row_at(const myr_rows *rows, uint32_t index) {
  return rows->rows ? rows->rows[index] : rows->first + index;
}

/* arguments.c. One argument's values for some members. */
void myr_evaluate_numbers(const myr_program *program, const myr_minds *minds,
                          const myr_bound_argument *bound, const uint32_t *rows, uint32_t count,
                          myr_time now, float *numbers);
void myr_evaluate_places(const myr_program *program, const myr_minds *minds,
                         const myr_bound_argument *bound, const uint32_t *rows, uint32_t count,
                         myr_time now, myr_place *places);

/* Copies the caller's `given` into `minds`, with the instruction set resolved. */
myr_status myr_minds_read(myr_minds *minds, const myr_minds *given, myr_error *error);

#endif
