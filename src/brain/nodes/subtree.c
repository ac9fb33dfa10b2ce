/* The `subtree` node: each use is compiled anew, with its own names in scope. */
#include "brain/nodes/node.h"

static const myr_key_def file_key = {.name = "file",
                                     .type = MYR_KEY_TEXT,
                                     .least = 1,
                                     .help = "A JSON or cooked brain, relative to this file."};
static const myr_key_def use_key = {
    .name = "use", .type = MYR_KEY_TEXT, .help = "A name under subtrees."};
static const myr_key_def given_key = {
    .name = "parameters",
    .type = MYR_KEY_NUMBER_OR_POINT,
    .shape = MYR_BY_NAME,
    .help = "Values for its parameters, or in place of its facts, in the caller's terms."};

/* The definition whose "subtrees" hold this one, or NULL for the brain's own document. */
static const myr_json *written_inside(const myr_json *definition) {
  return definition->parent ? definition->parent->parent : NULL;
}

/* A name is looked for in the subtree that uses it, and then in those that it is written inside. */
static myr_status find_definition(myr_compiler *c, const myr_json *use, const myr_json **found) {
  const myr_json *user = c->frame ? c->frame->definition : c->document;
  MYR_TRY(myr_expect(&c->reader, use, MYR_JSON_STRING));
  for (const myr_json *in = user; in; in = written_inside(in))
    if ((*found = myr_json_get(myr_json_get(in, "subtrees"), use->text)))
      return MYR_OK;
  myr_suggestion suggestion = myr_suggestion_make(use->text);
  for (const myr_json *in = user; in; in = written_inside(in))
    MYR_JSON_EACH(entry, myr_json_get(in, "subtrees")) {
      myr_suggestion_offer(&suggestion, entry->key);
    }
  return myr_reject(&c->reader, use, "there is no '%.255s' under \"subtrees\"%s", use->text,
                    myr_suggestion_hint(&suggestion));
}

static size_t count_values(const myr_json *value) {
  size_t count = value != NULL;
  MYR_JSON_EACH(child, value) {
    count += count_values(child);
  }
  return count;
}

/* Subtrees that each use the next one twice multiply whatever the last holds, so the limit on nodes
 * alone would let a small file take minutes. */
static myr_status count_use(myr_compiler *c, const myr_json *use, const myr_frame *frame) {
  c->values_written_out +=
      count_values(myr_json_get(frame->definition, "root")) + count_values(frame->conditions);
  if (c->values_written_out <= MYR_JSON_MAX_VALUES)
    return MYR_OK;
  return myr_reject(&c->reader, use,
                    "written out for each use, the brain's subtrees pass the limit of %d values",
                    MYR_JSON_MAX_VALUES);
}

static myr_status bind_given(myr_compiler *c, const myr_frame *frame, const myr_json *given,
                             uint32_t clock) {
  const myr_json *facts = myr_json_get(frame->definition, "facts");
  const myr_json *fact = myr_json_get(facts, given->key);
  myr_bound_argument *value = &frame->values[given->index];
  *value = (myr_bound_argument){.type = MYR_ARGUMENT_NUMBER, .fact = MYR_NONE, .text = ""};
  if (fact && myr_type_of_fact(fact) != MYR_FACT_NUMBER) {
    value->type = MYR_ARGUMENT_POINT;
    return myr_bind_point(c, given, clock, value);
  }
  if (fact || myr_json_get(frame->parameters, given->key))
    return myr_compile_expression(c, given, clock, &value->code[0]);
  myr_suggestion suggestion = myr_suggestion_make(given->key);
  MYR_JSON_EACH(entry, frame->parameters) {
    myr_suggestion_offer(&suggestion, entry->key);
  }
  MYR_JSON_EACH(entry, facts) {
    myr_suggestion_offer(&suggestion, entry->key);
  }
  return myr_reject_key(&c->reader, given, "the subtree has no parameter or fact '%.255s'%s",
                        given->key, myr_suggestion_hint(&suggestion));
}

static myr_status open_frame(myr_compiler *c, const myr_json *json, uint32_t clock,
                             myr_frame *frame) {
  const myr_json *use = myr_json_get(json, use_key.name), *file = myr_json_get(json, file_key.name);
  if (file && !use) /* loading turns each "file" that it can read into a "use" */
    return myr_reject(&c->reader, file,
                      "'file' must be a path, and the brain must be loaded by "
                      "myr_brain_load_file, or with a myr_brain_def that has read_file");
  if (!use || file)
    return myr_reject(&c->reader, json, "a subtree needs either 'file' or 'use'");
  MYR_TRY(find_definition(c, use, &frame->definition));
  for (const myr_frame *outer = c->frame; outer; outer = outer->caller)
    if (outer->definition == frame->definition)
      return myr_reject(&c->reader, use, "the subtree '%.255s' contains itself", use->text);
  frame->parameters = myr_json_get(frame->definition, "parameters");
  frame->conditions = myr_json_get(frame->definition, "conditions");
  frame->given = myr_json_get(json, given_key.name);
  MYR_TRY(count_use(c, use, frame));
  MYR_TRY(myr_expect(&c->reader, frame->given, MYR_JSON_OBJECT));
  frame->values = MYR_TAKE(&c->scratch, myr_bound_argument, frame->given ? frame->given->count : 0);
  frame->named =
      MYR_TAKE(&c->scratch, myr_named_condition, frame->conditions ? frame->conditions->count : 0);
  if (c->scratch.failed)
    return myr_compiler_out_of_memory(c);
  MYR_JSON_EACH(given, frame->given) {
    MYR_TRY(bind_given(c, frame, given, clock));
  }
  return MYR_OK;
}

static myr_status compile_subtree(myr_compiler *c, const myr_json *json, myr_scope scope,
                                  myr_compiled *out) {
  myr_frame frame = {.caller = c->frame, .node = out->node + 1};
  myr_compiled root;
  MYR_TRY(open_frame(c, json, scope.clock, &frame));
  c->frame = &frame;
  myr_status status =
      myr_compile_node(c, myr_json_get(frame.definition, "root"), scope, out, &root);
  c->frame = frame.caller;
  MYR_TRY(status);
  out->fails = root.fails;
  out->succeeds = root.succeeds;
  return MYR_OK;
}

const myr_node_def myr_subtree_node = {
    .form = {.type = "subtree",
             .help = "Runs another brain, with its own state.",
             .keys = {&file_key, &use_key, &given_key},
             .exactly_one_of = {"file", "use"}},
    .family = MYR_FAMILY_SUBTREE,
    .compile = compile_subtree,
};
