/* Turning a brain's document into a program. */
#ifndef MYR_BRAIN_COMPILER_H
#define MYR_BRAIN_COMPILER_H

#include "base/reader.h"
#include "brain/program.h"

/* The limits that docs/limits.md lists. */
enum {
  MYR_MAX_NODES = 65534,
  MYR_MAX_TRANSITIONS = 65534,
  MYR_MAX_NAMES = 4096, /* of each kind: facts, parameters, conditions, tasks */
  MYR_MAX_STATE_PATH = 1024,
  MYR_MAX_EXPRESSION_NESTING = 64,
  MYR_MAX_EXPRESSION_HEIGHT = 512,
  MYR_MAX_EXPRESSION_COST = 8192,
  MYR_MAX_INSTRUCTIONS = 1000000
};

typedef struct myr_named_condition {
  uint32_t code;
  uint32_t clock;   /* the one it was compiled for; 0 if not yet */
  bool reads_clock; /* if not, it serves every machine */
  bool compiling;
} myr_named_condition;

typedef struct myr_compiler {
  myr_reader reader;
  myr_program *program;
  const myr_program_def *def;
  bool host_unknown; /* validating at load: any undeclared name may be the host's */
  myr_arena scratch; /* the program's arrays grow here, and are copied when complete */
  const myr_json *parameters, *facts, *conditions;
  myr_json *tasks;      /* the declared ones, always as an object */
  myr_json *host_facts; /* name to index, for those in use */
  myr_named_condition *named;
  uint32_t code_capacity, node_capacity, state_capacity, transition_capacity, fact_capacity;
  uint32_t *code_table, code_table_size; /* finds an equal instruction */
  uint32_t emitted;
  uint32_t node_bytes_end;
  uint32_t clock_reads; /* how often state_time has been compiled */
} myr_compiler;

/* Where in the brain a node is being compiled. */
typedef struct myr_scope {
  uint32_t offset; /* the first free byte of the state */
  uint32_t clock;  /* the byte offset of the time that state_time counts from */
  uint32_t state;  /* the enclosing one, or MYR_NONE */
  uint32_t watch;  /* true whenever an enclosing machine could leave this node */
  uint64_t purpose;
} myr_scope;

#define myr_compiler_out_of_memory(c) myr_fail_memory((c)->reader.error, "a program")

/* code.c. Folds constants. When memory runs out it gives MYR_CODE_FALSE and the arena records it.
 */
uint32_t myr_emit(myr_compiler *c, myr_opcode op, uint32_t a, uint32_t b);
uint32_t myr_emit_constant(myr_compiler *c, float value);
bool myr_code_is_within_limits(const myr_compiler *c, uint32_t code);
/* `a || b`, or MYR_CODE_TRUE where that is too large for a batch. */
uint32_t myr_emit_watch(myr_compiler *c, uint32_t a, uint32_t b);

/* expression.c. `value` is a number, a boolean, or an expression in a string. */
myr_status myr_compile_expression(myr_compiler *c, const myr_json *value, uint32_t clock,
                                  uint32_t *code);

/* names.c */
myr_status myr_declare_names(myr_compiler *c, const myr_json *document);
/* The slot of a host's number or point, added on first use; MYR_NONE if the host has none. */
uint32_t myr_use_host_fact(myr_compiler *c, const char *name, bool is_point);
/* Resolves a point's name. Errors point at `where`. */
myr_status myr_resolve_point(myr_compiler *c, const myr_json *where, const char *name,
                             uint32_t *fact);
void myr_offer_names(const myr_compiler *c, bool points, myr_suggestion *suggestion);

/* bind.c, and one file for each kind of node. */
myr_status myr_compile_node(myr_compiler *c, const myr_json *json, myr_scope scope, uint32_t *node);
myr_status myr_compile_machine(myr_compiler *c, const myr_json *json, myr_scope scope,
                               uint32_t node);
myr_status myr_bind_arguments(myr_compiler *c, const myr_json *json, const myr_task_def *task,
                              uint32_t clock, myr_bound_argument **bound);
myr_status myr_check_against_declaration(myr_compiler *c, const myr_json *json,
                                         const myr_json *declared, uint32_t clock);
myr_status myr_compile_task(myr_compiler *c, const myr_json *json, myr_scope scope, uint32_t node);
/* Whether the game or the brain has claimed the name, which then hides a built-in one. */
bool myr_is_game_task(const myr_compiler *c, const char *name);
myr_task_def myr_task_at(const myr_task_def *tasks, uint32_t index);
myr_status myr_check_task_table(const myr_task_def *tasks, uint32_t count, myr_error *error);

#endif
