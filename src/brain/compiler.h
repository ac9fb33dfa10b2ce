/* Turning a brain's document into a program. */
#ifndef MYR_BRAIN_COMPILER_H
#define MYR_BRAIN_COMPILER_H

#include "base/reader.h"
#include "brain/compile/keys.h"
#include "brain/program.h"

/* The limits that docs/limits.md lists. */
enum {
  MYR_MAX_NODES = 65534, /* with transitions, since a record may be either */
  MYR_MAX_NODE_DEPTH = 256,
  MYR_MAX_RANDOM_CHILDREN = 64,
  MYR_MAX_CURVE_POINTS = 64,
  MYR_MAX_WARNINGS = 100,
  MYR_MAX_NAMES = 4096, /* of each kind: facts, parameters, conditions, tasks */
  MYR_MAX_STATE_PATH = 1024,
  MYR_MAX_EXPRESSION_NESTING = 64,
  MYR_MAX_INSTRUCTIONS = 1000000
};

typedef struct myr_named_condition {
  uint32_t code;
  uint32_t clock;   /* the one it was compiled for; 0 if not yet */
  bool reads_clock; /* if not, it serves every machine */
  bool compiling;
} myr_named_condition;

/* Stands for the offset of the root's clock, until the state is laid out. */
enum { MYR_ROOT_CLOCK = 1 };

/* One use of a subtree, whose names hide the brain's. */
typedef struct myr_frame {
  const struct myr_frame *caller;
  const myr_json *definition, *parameters, *conditions;
  const myr_json *given;      /* the node's "parameters" */
  myr_bound_argument *values; /* of those, in the caller's terms */
  myr_named_condition *named;
  uint32_t node; /* the subtree node, plus one */
} myr_frame;

typedef struct myr_compiler {
  myr_reader reader;
  myr_program *program;
  const myr_program_def *def;
  myr_host_names host;
  bool host_unknown; /* validating at load: any undeclared name may be the host's */
  myr_arena scratch; /* the program's arrays grow here, and are copied when complete */
  const myr_json *document, *parameters, *conditions;
  myr_json *facts, *tasks; /* those that the brain and its subtrees declare, always as objects */
  myr_json *host_facts;    /* name to index, for those in use */
  myr_json *task_types, *path_counts, *cooldowns, *ready_calls; /* for myr_entry_for */
  myr_json spare_entry;
  myr_named_condition *named;
  bool *is_fact_used;     /* by the declared fact */
  const myr_frame *frame; /* NULL outside subtrees */
  uint32_t code_capacity, node_capacity, state_capacity, transition_capacity, fact_capacity;
  uint32_t call_capacity;
  uint32_t *code_table, code_table_size; /* finds an equal instruction */
  uint32_t emitted;
  size_t values_written_out, text_written_out; /* each use of a subtree or a default adds again */
  uint32_t timer_bytes;
  uint32_t groups; /* of transitions */
  bool has_targets;
  uint32_t clock_reads; /* how often state_time has been compiled */
} myr_compiler;

/* Where in the brain a node is being compiled. */
typedef struct myr_scope {
  uint32_t parent, depth;
  uint32_t place;  /* among its siblings */
  uint32_t offset; /* the first free byte of the state */
  uint32_t track;  /* the first free one */
  uint32_t clock;  /* the byte offset of the time that state_time counts from */
  uint32_t state;  /* the enclosing one, or MYR_NONE */
  uint32_t watch;  /* true whenever the nodes above could leave this one */
  bool is_recorded;
  uint64_t key, purpose;
} myr_scope;

/* A node, as its parent needs to know it. */
typedef struct myr_compiled {
  uint32_t node;
  uint32_t bytes_end, tracks_end; /* of all that it and its descendants use */
  /* Where one of these expressions is true, entering it gives that result and writes nothing. */
  uint32_t fails, succeeds;
} myr_compiled;

/* Compiles the rest of a node that has just been opened, and whose keys are known to be its form's.
 * `scope` is now for its children. */
typedef myr_status myr_compile_fn(myr_compiler *c, const myr_json *json, myr_scope scope,
                                  myr_compiled *out);

/* The array moves as nodes are added, so the result must not be kept. */
static inline myr_bound_node *myr_compiled_node(const myr_compiler *c, const myr_compiled *node) {
  return &c->program->nodes[node->node];
}

#define myr_compiler_out_of_memory(c) myr_fail_memory((c)->reader.error, "a program")

/* code.c. Folds constants. When memory runs out it gives MYR_CODE_FALSE and the arena records it.
 */
uint32_t myr_emit(myr_compiler *c, myr_opcode op, uint32_t a, uint32_t b);
uint32_t myr_emit_constant(myr_compiler *c, float value);
bool myr_code_is_within_limits(const myr_compiler *c, uint32_t code);
/* `a || b`, or MYR_CODE_TRUE where that is too large for a batch. */
uint32_t myr_emit_watch(myr_compiler *c, uint32_t a, uint32_t b);

/* `a && b` or `a || b`, or MYR_CODE_FALSE where that is too large for a batch. */
uint32_t myr_emit_sure(myr_compiler *c, myr_opcode op, uint32_t a, uint32_t b);
/* Like those two, it is good only as a truth value. */
uint32_t myr_emit_not(myr_compiler *c, uint32_t code);

/* expression.c. `value` is a number, a boolean, or an expression in a string. */
myr_status myr_compile_expression(myr_compiler *c, const myr_json *value, uint32_t clock,
                                  uint32_t *code);

/* The same for an object's key that names a number. */
myr_status myr_compile_key(myr_compiler *c, const myr_json *entry, uint32_t clock, uint32_t *code);

/* bind_values.c. Each leaves its result alone where the value is NULL. */
myr_status myr_compile_amount(myr_compiler *c, const myr_json *value, uint32_t clock,
                              uint32_t *code);
myr_status myr_compile_when(myr_compiler *c, const myr_json *json, uint32_t clock,
                            const myr_compiled *node);
/* Counts a string towards the limit on all the text that is compiled. */
myr_status myr_count_text(myr_compiler *c, const myr_json *value);
myr_status myr_read_constant(myr_compiler *c, const myr_json *value, float *out);
/* An expression as it was written, in the program's memory. */
const char *myr_text_of(myr_compiler *c, const myr_json *expression);
/* The entry for `name` in a table that is an object, added with the number 0 if it is new. Running
 * out of memory gives a spare entry, and is left in the arena. */
myr_json *myr_entry_for(myr_compiler *c, myr_json *table, const char *name);

/* keys.c. `json` is the object that has the key. A missing key is an error if it is required, gives
 * its default if it has one, and otherwise leaves the result alone. */
/* Writes the names of the form's keys, and gives their count. */
uint32_t myr_list_keys(const myr_form *form, const char **names);
/* Checks that `json` is an object with none but the form's keys. */
myr_status myr_expect_form(const myr_compiler *c, const myr_json *json, const myr_form *form);
/* Sets `value` to NULL where the key is missing. */
myr_status myr_find_value(const myr_compiler *c, const myr_json *json, const myr_key_def *key,
                          const myr_json **value);
/* For a number or an amount. */
myr_status myr_compile_number(myr_compiler *c, const myr_json *json, const myr_key_def *key,
                              uint32_t clock, uint32_t *code);
myr_status myr_read_flag(const myr_compiler *c, const myr_json *json, const myr_key_def *key,
                         bool *flag);
myr_status myr_read_choice_key(const myr_compiler *c, const myr_json *json, const myr_key_def *key,
                               uint32_t *index);
myr_status myr_read_limit(myr_compiler *c, const myr_json *json, const myr_key_def *key,
                          uint32_t *out);
/* Requires a list or an object of from 1 to the key's `most` entries. */
myr_status myr_require_entries(const myr_compiler *c, const myr_json *json, const myr_key_def *key,
                               const myr_json **entries);

/* names.c */
myr_status myr_declare_names(myr_compiler *c, const myr_json *document);
myr_fact_type myr_type_of_fact(const myr_json *initial);
/* The slot of a host's number or point, added on first use; MYR_NONE if the host has none. */
uint32_t myr_use_host_fact(myr_compiler *c, const char *name, bool is_point);
bool myr_is_host_point(const myr_compiler *c, const char *name);
/* Adds a fact, or gives NULL when out of memory. */
myr_fact_info *myr_add_fact(myr_compiler *c, const char *name, myr_fact_type type,
                            myr_fact_origin origin);
/* Resolves a point's name. Errors point at `where`. */
myr_status myr_resolve_point(myr_compiler *c, const myr_json *where, const char *name,
                             uint32_t *fact);
void myr_offer_names(const myr_compiler *c, bool points, myr_suggestion *suggestion);

/* bind_drift.c. For a declared fact that is an object. */
myr_status myr_compile_drift(myr_compiler *c, const myr_json *entry, float *initial);

/* bind_node.c */
/* Adds a node, and makes `scope` its children's. */
myr_status myr_open_node(myr_compiler *c, const myr_json *json, const char *type, const char *name,
                         myr_node_kind kind, myr_scope *scope, myr_compiled *out);
/* The same for an entry such as an option, which may have a "name". */
myr_status myr_open_entry(myr_compiler *c, const myr_json *json, const char *type,
                          myr_node_kind kind, myr_scope *scope, myr_compiled *out);
/* Also adds what the node uses to its parent's, if that is given. */
void myr_close_node(myr_compiler *c, const myr_compiled *node, myr_compiled *parent);
void myr_take_bytes(myr_compiler *c, myr_scope *scope, myr_compiled *out, size_t size,
                    uint32_t alignment);
myr_status myr_take_track(const myr_compiler *c, const myr_json *json, myr_compiled *out);
void myr_take_timer(myr_compiler *c, const myr_compiled *node, size_t size);
/* `parent` is NULL for the root. */
myr_status myr_compile_node(myr_compiler *c, const myr_json *json, myr_scope scope,
                            myr_compiled *parent, myr_compiled *out);
/* Compiles the "do" that a decorator must have. */
myr_status myr_compile_child(myr_compiler *c, const myr_json *json, myr_scope scope,
                             myr_compiled *parent, myr_compiled *out);
/* Compiles the "do" of `json`, which is `idle` if there is none. */
myr_status myr_compile_action(myr_compiler *c, const myr_json *json, myr_scope scope,
                              myr_compiled *parent, myr_compiled *out);
void myr_offer_node_types(myr_suggestion *suggestion);

/* bind_scoring.c. The "when", "weight" and "considerations" of an option or a goal. */
extern const myr_key_def myr_applies_key, myr_weight_key, myr_considerations_key;
myr_status myr_compile_scoring(myr_compiler *c, const myr_json *json, uint32_t clock,
                               const myr_compiled *node);

/* bind_calls.c: the functions that take names. */
/* A call as it was written. */
typedef struct myr_written_call {
  const char *function; /* "ready", or one of the host's */
  uint32_t count;
  char arguments[2][MYR_MAX_NAME + 1]; /* a name, or as much of a number's text as fits */
  uint32_t number;                     /* expression */
} myr_written_call;

myr_status myr_compile_call(myr_compiler *c, const myr_json *where, const myr_written_call *call,
                            uint32_t *code);
/* The letters of the function that takes `count` arguments, or else of the first by that name.
 * NULL if there is none. */
const char *myr_call_takes(const myr_compiler *c, const char *name, uint32_t count);
/* Lets `ready` find a node that has a timer. */
void myr_name_cooldown(myr_compiler *c, const myr_compiled *node);
/* Once timers have their places. */
myr_status myr_link_ready_calls(myr_compiler *c);

/* warnings.c */
void myr_warn(myr_compiler *c, const myr_json *where, const char *format, ...) MYR_PRINTF(3, 4);
void myr_warn_of_unused_facts(myr_compiler *c);
void myr_warn_of_unreachable_states(myr_compiler *c, const myr_json *states, uint32_t first_state,
                                    uint32_t start);

/* labels.c. Lists the task types and the labels of a complete program. */
void myr_list_labels(myr_compiler *c);

/* bind_arguments.c and task_table.c */
myr_status myr_bind_point(myr_compiler *c, const myr_json *value, uint32_t clock,
                          myr_bound_argument *bound);
myr_status myr_bind_arguments(myr_compiler *c, const myr_json *json, const myr_task_def *task,
                              uint32_t clock, bool may_have_child, myr_bound_argument **bound);
myr_status myr_check_against_declaration(myr_compiler *c, const myr_json *json,
                                         const myr_json *declared, uint32_t clock);
/* Whether the game or the brain has claimed the name, which then hides a built-in one. */
bool myr_is_game_task(const myr_compiler *c, const char *name);
myr_task_def myr_task_at(const myr_task_def *tasks, uint32_t index);
/* Gives its index, or MYR_NONE. */
uint32_t myr_find_task(const myr_task_def *tasks, uint32_t count, const char *name,
                       myr_task_def *task);
myr_status myr_check_task_table(const myr_task_def *tasks, uint32_t count, myr_error *error);

#endif
