/* Brains: loading them from JSON or a cooked file, building them in C, and cooking them.
 *
 * All three routes give the same immutable document, so they behave alike. Names that a brain does
 * not declare are resolved when it is bound (program.h) or given to a population (population.h).
 * The format is described in docs/brains.md. */
#ifndef MYRIAD_BRAIN_H
#define MYRIAD_BRAIN_H

#include "myriad/base.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct myr_brain myr_brain;

typedef struct myr_brain_def {
  uint32_t size;
  myr_allocator allocator;
  /* Supplies the files that `subtree` nodes name; with NULL, such a node is an error. `path` is the
   * node's, joined to the folder in the name of the file that holds it. The bytes must last until
   * the next call, or the load's end. The brain keeps every file, and so does its cooked form. */
  myr_status (*read_file)(void *context, const char *path, const void **bytes, size_t *size,
                          myr_error *error);
  void *context;
} myr_brain_def;

MYR_API void myr_brain_def_init(myr_brain_def *def, size_t size);

/* Reads JSON or a cooked brain, whichever `bytes` holds, and checks all that can be checked
 * without a host. `name` labels errors. `def` may be NULL, for the defaults. */
MYR_API myr_status myr_brain_load(const void *bytes, size_t size, const char *name,
                                  const myr_brain_def *def, myr_brain **brain, myr_error *error);
/* Populations and programs keep nothing of a brain, so it may go as soon as they are made. */
MYR_API void myr_brain_destroy(myr_brain *brain);

/* Returns the size of the cooked form, and writes it if `capacity` is at least that. */
MYR_API size_t myr_brain_cook(const myr_brain *brain, void *bytes, size_t capacity);

/* How a task ended, or that it has not. */
typedef enum myr_result { MYR_RUNNING, MYR_SUCCEEDED, MYR_FAILED } myr_result;

/* A builder remembers its first error, which myr_builder_finish reports, so the calls between
 * need no checks. They also accept the NULL that myr_builder_create gives when out of memory. */
typedef struct myr_builder myr_builder;

/* A node of one builder. Zero is none. */
typedef struct myr_node {
  uint32_t id;
} myr_node;

MYR_API myr_builder *myr_builder_create(const myr_allocator *allocator);
MYR_API void myr_builder_destroy(myr_builder *builder);

MYR_API void myr_builder_parameter(myr_builder *builder, const char *name, double value);
/* A number, or a boolean as 0 or 1. */
MYR_API void myr_builder_fact(myr_builder *builder, const char *name, double initial);
MYR_API void myr_builder_point_fact(myr_builder *builder, const char *name, myr_vec3 initial);
/* `actor` names the initial subject, or is NULL for nobody. */
MYR_API void myr_builder_subject_fact(myr_builder *builder, const char *name, const char *actor);
MYR_API void myr_builder_condition(myr_builder *builder, const char *name, const char *expression);

/* Declares a task that the game supplies. Keys set on the result are its arguments' defaults. */
MYR_API myr_node myr_builder_declare_task(myr_builder *builder, const char *name);

/* Declares a subtree. Set "root" on the result, and any other key that a brain has. */
MYR_API myr_node myr_builder_declare_subtree(myr_builder *builder, const char *name);

/* `type` is that of a node, a steering behaviour or a curve. */
MYR_API myr_node myr_builder_node(myr_builder *builder, const char *type);
/* What has keys and no type: an option, a consideration, a goal, its "want", and so on. */
MYR_API myr_node myr_builder_object(myr_builder *builder);

/* Each sets one key of a node, as a brain file would. Text is an expression, a name or a choice,
 * and a boolean is the number 0 or 1. */
MYR_API void myr_builder_set_number(myr_builder *builder, myr_node node, const char *key,
                                    double value);
MYR_API void myr_builder_set_text(myr_builder *builder, myr_node node, const char *key,
                                  const char *text);
MYR_API void myr_builder_set_point(myr_builder *builder, myr_node node, const char *key,
                                   myr_vec3 point);
MYR_API void myr_builder_set_node(myr_builder *builder, myr_node node, const char *key,
                                  myr_node value);

/* Each adds to the list under `key`: a node to "children", a number to "range", a name to "steps"
 * or a pair to a curve's "points", say. */
MYR_API void myr_builder_append(myr_builder *builder, myr_node node, const char *key,
                                myr_node item);
MYR_API void myr_builder_append_number(myr_builder *builder, myr_node node, const char *key,
                                       double value);
MYR_API void myr_builder_append_text(myr_builder *builder, myr_node node, const char *key,
                                     const char *text);
MYR_API void myr_builder_append_pair(myr_builder *builder, myr_node node, const char *key, double x,
                                     double y);

/* Adds a state that runs `action`. A node can be used once. The first state is the start, unless
 * the machine's "start" is set. */
MYR_API void myr_builder_state(myr_builder *builder, myr_node machine, const char *name,
                               myr_node action);

/* Adds a transition from a state already added, or from any state if `from` is NULL. It needs the
 * guard `when` unless that is NULL, and the task's result `on` unless that is MYR_RUNNING. Where
 * `to` is NULL, append the targets to the result's "one_of". */
MYR_API myr_node myr_builder_transition(myr_builder *builder, myr_node machine, const char *from,
                                        const char *to, const char *when, myr_result on);

/* Makes the brain, once. The builder must still be destroyed. */
MYR_API myr_status myr_builder_finish(myr_builder *builder, myr_node root, myr_brain **brain,
                                      myr_error *error);

#ifdef __cplusplus
}
#endif
#endif
