/* A trace that is being put into words. */
#ifndef MYR_BRAIN_EXPLANATION_H
#define MYR_BRAIN_EXPLANATION_H

#include "base/text.h"
#include "brain/program.h"

#include <string.h>

/* Says who a target is, from the low half of its id. */
typedef struct myr_target_namer {
  void (*add_name)(const void *context, uint32_t id, myr_text *text); /* may be NULL */
  const void *context;
} myr_target_namer;

/* describe.c. myr_trace_describe, for a host that knows its targets. */
size_t myr_trace_describe_naming(const myr_program *program, const myr_trace *trace,
                                 myr_target_namer namer, char *text, size_t capacity);

typedef struct myr_explanation {
  myr_text text;
  const myr_program *program;
  const myr_trace *trace;
  uint32_t clauses;
  myr_target_namer namer;
} myr_explanation;

/* Adds the words for a step that is about a node of one kind. False leaves the step to the common
 * wording, which covers tests, scores, results and notes. */
typedef bool myr_explain_fn(myr_explanation *e, const myr_trace_step *step);

static inline const char *myr_name_in(const myr_explanation *e, uint32_t node) {
  return e->program->nodes[node].info.name;
}

static inline bool myr_has_own_name(const myr_node_info *info) {
  return strcmp(info->name, info->type) != 0;
}

#endif
