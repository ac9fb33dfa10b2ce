/* The bound program. */
#ifndef MYR_BRAIN_PROGRAM_H
#define MYR_BRAIN_PROGRAM_H

#include "base/arena.h"
#include "base/error.h"
#include "base/maths.h"
#include "brain/mind.h"
#include "brain/nodes/kinds.h"

/* Expressions are three-address code: an instruction names its operands by index. Equal
 * instructions are stored once, so a batch evaluates what several guards share only once. */
typedef enum myr_opcode {
  MYR_OP_CONSTANT,
  MYR_OP_FACT,      /* a: the fact */
  MYR_OP_PARAMETER, /* a: the parameter */
  MYR_OP_AGE,       /* seconds since the moment at byte a of the state */
  MYR_OP_READY,     /* whether the timer at byte a is off */
  MYR_OP_RESTED,    /* the same for the timer of node a, in a watch */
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
  MYR_OP_DUE /* whether the moment at byte a of the state has come */
} myr_opcode;

typedef struct myr_instruction {
  myr_opcode op;
  uint32_t a, b;
  float constant;
  uint32_t cost;        /* instructions that evaluating it for one member may run */
  uint16_t height;      /* how deep evaluation recurses */
  uint16_t temporaries; /* columns that evaluating it for a batch needs */
  bool is_predicted;    /* some primitive `sets` it */
  uint8_t reads;        /* of the mind, which a decision may change as it goes */
} myr_instruction;

enum { MYR_READS_CLOCK = 1, MYR_READS_TIMER = 2 };

/* Every program's first two instructions. */
enum { MYR_CODE_FALSE, MYR_CODE_TRUE };
enum { MYR_MAX_TEMPORARIES = 12, MYR_MAX_EXPRESSION_HEIGHT = 512, MYR_MAX_EXPRESSION_COST = 8192 };

static inline bool myr_suits_a_block(const myr_instruction *instruction) {
  enum { TALLEST = 64 }; /* a block uses more stack for each level than one member does */
  return instruction->cost <= MYR_MAX_EXPRESSION_COST && instruction->height <= TALLEST &&
         instruction->temporaries <= MYR_MAX_TEMPORARIES;
}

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
  myr_argument_spec arguments[MYR_ITEM_ARGUMENTS]; /* one with no name is not this kind's */
  uint32_t sets; /* a bit for each of the task's own arguments that is written in the item, and only
                    there */
  uint32_t excludes; /* a bit for each kind that cannot come before it */
  const char *help;
} myr_item_def;

typedef struct myr_list_def {
  const myr_item_def *kinds;
  uint32_t kind_count, most_items;
  /* Gives NULL, or what is wrong with the task's arguments, and sets `key` to the one at fault. */
  const char *(*complain)(const myr_program *program, const myr_bound_argument *arguments,
                          const char **key);
} myr_list_def;

/* One line on a built-in task, and one on each of its arguments, for the schema. */
typedef struct myr_argument_help {
  const char *text;
  uint32_t least, most; /* unless `most` is 0, it must be a whole number in this range */
} myr_argument_help;

typedef struct myr_task_help {
  const char *text;
  myr_argument_help arguments[MYR_MAX_ARGUMENTS];
} myr_task_help;

/* As its choices, marks a task's first argument as the list. No caller can have its address. */
extern const char *const myr_list_marker[];
/* Likewise, these mark a text that names a declared fact: any, or one that is no number. Its
 * `choice` is then the fact, or MYR_NONE. */
extern const char *const myr_fact_marker[], *const myr_point_fact_marker[];
/* This marks an object of values by the names of declared facts. Each becomes an item, whose `kind`
 * is the fact and whose first argument is the value. Its `choice` is the node. */
extern const char *const myr_assignments_marker[];
/* The same for numbers by names that the brain need not declare. Each value's `text` is its name.
 */
extern const char *const myr_amounts_marker[];
enum { MYR_MAX_ASSIGNMENTS = 32 };
/* And this marks a task's "when" and "considerations". They are compiled into its node as an
 * option's are, for its system to score things by. */
extern const char *const myr_scoring_marker[];

/* This marks a point that may instead be a name which only its task knows. Its `text` is then what
 * was written, and it is unknown unless that names a point too. */
extern const char *const myr_name_or_point_marker[];
/* For a number argument that takes any string as a name, in its `text`, and is then true. */
extern const char *const myr_name_or_flag_marker[];

typedef enum myr_mode {
  MYR_RESUME,
  MYR_ENTER,
  MYR_ENTER_QUIETLY /* a transition has just led here, so machines take no further one */
} myr_mode;

/* A node's turn in a decision. run/executor.h has the rules. */
struct myr_decision;
typedef myr_result myr_run_fn(struct myr_decision *d, uint32_t node, myr_mode mode);

/* Nodes are in preorder: the first child follows its parent, and each child's `info.end` is the
 * next. A field that holds an expression is an index into the program's code. */
typedef struct myr_bound_node {
  myr_node_kind kind;
  uint32_t offset;            /* of its own bytes in a member's state */
  myr_run_fn *run;            /* its descriptor's, copied here to save two loads a turn */
  void *settings;             /* what only its kind reads, in a struct that the kind defines */
  uint8_t track, track_count; /* those that its tasks run on */
  uint8_t watch;              /* of a task: see myr_program.watches */
  bool is_per_target;         /* an option, or a utility that has such an option */
  bool takes_cohorts;         /* see run/cohort.h */
  bool is_recorded;           /* a task that something other than a machine chooses */
  uint32_t when;              /* expression */
  uint32_t weight;            /* expression: for an option, a goal or a child of `random` */
  uint32_t timer;             /* the offset of bytes that outlast its run, or 0 */
  uint32_t timer_seconds;     /* expression */

  uint32_t turn;      /* the offset of its locals: see run/room.h */
  uint32_t start;     /* of a machine: its first state */
  uint32_t bytes_end; /* of its own and its descendants' */
  uint32_t place;     /* among its siblings */
  uint32_t step;      /* among its planner's actions or primitives */
  uint32_t state;     /* the innermost that it is in, or MYR_NONE */
  uint32_t label;     /* of a task */
  uint32_t host_task; /* of a task: its index in the definition's `host_tasks`, or MYR_NONE */
  uint32_t part_count;
  uint32_t source_offset;                /* where it is written, for the errors of a host */
  const struct myr_consideration *parts; /* of the score of an option or a goal */
  const struct myr_planner *planner;
  myr_node_info info;
  uint64_t key;      /* the myr_key of its path */
  uint64_t purpose;  /* a hash of its path, for random values */
  myr_task_def task; /* with no pointer into the caller's table but the callbacks and context */
  myr_bound_argument *arguments;
} myr_bound_node;

#define MYR_EACH_CHILD(child, program, node)                                                       \
  for (uint32_t(child) = (node) + 1; (child) < (program)->nodes[node].info.end;                    \
       (child) = (program)->nodes[child].info.end)

static inline bool myr_is_task(const myr_bound_node *node) {
  return node->info.task != MYR_NONE;
}

typedef struct myr_bound_state {
  myr_state_info info;
  uint32_t machine, child;                     /* nodes */
  uint32_t first_transition, transition_count; /* copies of the machine's `any` come first */
  uint32_t first_on_result; /* the first of them that needs one, or else `forced` */
  uint32_t forced;          /* the transition that records forcing this state */
  uint64_t key;
  bool rest_need_result; /* all from `first_on_result` on do */
  bool is_final;         /* it has no transitions of its own, so its result is the machine's */
} myr_bound_state;

typedef struct myr_bound_transition {
  myr_transition_info info;
  uint32_t guard, weight; /* expressions */
  uint32_t group;         /* the same for the targets of one `one_of`, and otherwise 0 */
  bool is_any;            /* a copy of one of its machine's `any` */
} myr_bound_transition;

enum { MYR_ROOT_NODE = 0 };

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
  uint64_t key;          /* the myr_key of its path, the same in every brain that has it */
  uint64_t loose_key;    /* for a transition: its two ends alone */
  uint32_t offset;       /* of a node's bytes; for a state, the node that it runs */
  uint32_t kind;         /* of a node, or a fact's type */
  uint64_t shape;        /* of a planner: a hash of any methods, xor the steps that it holds beyond
                            `named_steps` */
  uint32_t timer, place; /* of a node */
} myr_layout_entry;

/* Gives the id that a member has now, for one that it had. */
typedef struct myr_id_map {
  uint64_t (*translate)(const void *context, uint64_t id); /* NULL if none has changed */
  const void *context;
} myr_id_map;

/* All that is needed to read a program's minds once the program is gone. Saves keep it. */
typedef struct myr_layout {
  myr_mind_offsets mind;
  const myr_layout_entry *entries[MYR_ENTRY_KINDS];
  uint32_t counts[MYR_ENTRY_KINDS];
  myr_id_map ids; /* for those that the minds hold; it is not saved */
} myr_layout;

/* What a call of a host's function has beside its points. */
typedef struct myr_call {
  const char *word; /* a name that only the host understands, or NULL */
  uint32_t number;  /* expression */
  uint32_t source_offset;
} myr_call;

/* The letters that say what a host's function takes, one for each argument. It has at most one word
 * and one number. */
enum { MYR_TAKES_POINT = 'p', MYR_TAKES_WORD = 'w', MYR_TAKES_NUMBER = 'n' };
/* The host's function that `SUBJECT.NAME` calls, with a point and a word. */
#define MYR_DOT "."

/* A declared number that a world changes as time passes, and keeps within bounds. */
typedef struct myr_drift {
  uint32_t fact;
  uint32_t per_second; /* expression */
  float low, high;
} myr_drift;

struct myr_program {
  myr_arena arena;
  myr_instruction *code;
  myr_bound_node *nodes;
  myr_bound_state *states;
  myr_bound_transition *transitions;
  myr_fact_info *facts;
  myr_call *calls; /* by fact */
  myr_drift *drifts;
  uint32_t drift_count;
  myr_parameter_info *parameters;
  uint32_t code_count, node_count, state_count, transition_count, fact_count, parameter_count;
  const char **labels, **tasks, **warnings;
  const char **ready_calls; /* as written, by a MYR_OP_READY's b */
  uint32_t *timed;          /* the nodes that have a timer */
  uint32_t label_count, task_count, warning_count, timed_count;
  uint32_t idle_label;
  /* While a task runs, a decision can change something only if the task's watch is true. Watches
   * are evaluated for whole batches, and the members that they rule out are skipped. */
  uint32_t watches[MYR_MAX_WATCHES], watch_count;
  bool thread_safe; /* every task is */
  bool has_planner;
  uint32_t turns_size, search_size;  /* bytes: see run/room.h */
  struct myr_workspaces *workspaces; /* or NULL */
  myr_mind_offsets mind;
  const myr_layout_entry *entries[MYR_ENTRY_KINDS];
  uint32_t *key_table, key_mask; /* finds an entry by its key */
};

/* The value within that declared number's range, if it has one. */
static inline float myr_bound_fact(const myr_program *program, uint32_t fact, float value) {
  for (uint32_t i = 0; i < program->drift_count; i++)
    if (program->drifts[i].fact == fact)
      return myr_clamp(value, program->drifts[i].low, program->drifts[i].high);
  return value;
}

static inline myr_mind *myr_mind_at(const myr_program *program, const myr_minds *minds,
                                    uint32_t row) {
  return (myr_mind *)((char *)minds->states + (size_t)row * program->mind.state_size);
}

static inline myr_track *myr_track_at(const myr_program *program, const myr_mind *mind,
                                      uint32_t track) {
  return myr_mind_bytes(mind, myr_track_offset(&program->mind, track));
}

/* The offset of the timer that a MYR_OP_READY or a MYR_OP_RESTED reads. */
static inline uint32_t myr_timer_read_by(const myr_program *program, const myr_instruction *in) {
  return in->op == MYR_OP_READY ? in->a : program->nodes[in->a].timer;
}

static inline bool myr_trace_has_change(const myr_trace *trace) {
  return trace->fired != MYR_NONE || trace->started != MYR_NONE;
}

/* What a world tells the compiler beyond a myr_program_def. Any of it may be NULL. */
typedef struct myr_host_names {
  const char *const *takes; /* the letters for each host fact; with none, a function takes points */
  /* What a name that is no point stands for, as a clause that follows it; or NULL. */
  const char *(*explain)(const void *context, const char *name);
  const void *context;
} myr_host_names;

/* compile/bind.c */
myr_status myr_program_bind_taking(const myr_brain *brain, const myr_program_def *def,
                                   myr_host_names host, myr_program **program, myr_error *error);

/* queries.c. An empty record gives MYR_NONE twice. */
MYR_PRIVATE_API myr_record myr_read_record(const myr_program *program, myr_stored_record stored);

/* activity.c. When the member entered the state, or NULL if it is not in it. */
MYR_PRIVATE_API const myr_moment *myr_entered_state(const myr_program *program,
                                                    const myr_mind *mind, uint32_t state);
/* Whether the node runs, given that its parent does or it has none. */
bool myr_is_run_by_parent(const myr_program *program, const myr_mind *mind, uint32_t node);

/* laps.c. Makes the lap that `now` is in the mind's present one. */
void myr_follow_clock(const myr_program *program, myr_mind *mind, myr_time now);

static inline uint32_t myr_row_at(const myr_rows *rows, uint32_t index) {
  return rows->rows ? rows->rows[index] : rows->first + index;
}

/* An operator's operands, the cheaper first. A walk that recurses into that one, and loops into the
 * other, goes no deeper than the logarithm of the cost. */
static inline void myr_order_operands(const myr_instruction *code, uint32_t at, uint32_t *cheaper,
                                      uint32_t *dearer) {
  uint32_t a = code[at].a, b = code[at].b;
  *cheaper = code[a].cost < code[b].cost ? a : b;
  *dearer = code[a].cost < code[b].cost ? b : a;
}

/* arguments.c */
/* Whether an expression has the same value for every member. */
bool myr_is_shared(const myr_program *program, const myr_minds *minds, uint32_t code);
/* One argument's values for some members. */
void myr_evaluate_numbers(const myr_program *program, const myr_minds *minds,
                          const myr_bound_argument *bound, const uint32_t *rows, uint32_t count,
                          myr_time now, float *numbers);
void myr_evaluate_places(const myr_program *program, const myr_minds *minds,
                         const myr_bound_argument *bound, const uint32_t *rows, uint32_t count,
                         myr_time now, myr_place *places);

/* Copies the caller's `given` into `minds`, with the instruction set resolved. */
myr_status myr_minds_read(myr_minds *minds, const myr_minds *given, myr_error *error);

#endif
