/* A brain's nodes, each with its keys as they were written. A program keeps no text of those, so
 * the brain's document is walked in step with it. */
#include "brain/brain.h"
#include "inspect/inspector.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

typedef struct node_writer {
  myr_json_writer *json;
  const myr_program *program;
} node_writer;

/* Keys whose values are nodes or transitions, or that the page has by other means. */
static bool is_shown_elsewhere(const myr_bound_node *node, const char *key) {
  static const char *const keys[] = {"type",  "name",    "$schema", "description", "when",
                                     "do",    "states",  "any",     "children",    "options",
                                     "goals", "actions", "network", "methods",     "weights"};
  enum { KEYS_OF_EVERY_NODE = 4 };
  for (uint32_t i = 0; i < (myr_is_task(node) ? KEYS_OF_EVERY_NODE : MYR_COUNT_OF(keys)); i++)
    if (strcmp(keys[i], key) == 0)
      return true;
  return false;
}

/* In the definition that holds the node, and then in those round that. */
static const myr_json *find_subtree(const myr_json *node) {
  const myr_json *use = myr_json_get(node, "use");
  for (const myr_json *in = node; use && in; in = in->parent) {
    const myr_json *found = myr_json_get(myr_json_get(in, "subtrees"), use->text);
    if (myr_json_get(found, "root"))
      return found;
  }
  return NULL;
}

/* The entry that a node's first child was compiled from. The rest are its siblings. */
static const myr_json *first_entry(const myr_bound_node *node, const myr_json *written) {
  static const char *const lists[] = {"states", "children", "options",
                                      "goals",  "network",  "methods"};
  if (node->kind == MYR_NODE_SUBTREE)
    return myr_json_get(find_subtree(written), "root");
  for (uint32_t i = 0; i < MYR_COUNT_OF(lists); i++)
    if (myr_json_get(written, lists[i]))
      return myr_json_get(written, lists[i])->first;
  return myr_json_get(written, "do");
}

void myr_put_node_key(myr_json_writer *json, const char *key, uint64_t node_key) {
  char text[17];
  snprintf(text, sizeof text, "%" PRIx64, node_key);
  myr_put_text(json, key, node_key ? text : NULL);
}

/* `written` is NULL for the `idle` that replaces a missing `do`. */
static void put_node(const node_writer *w, uint32_t index, const myr_json *written,
                     const myr_json *weight) {
  const myr_bound_node *node = &w->program->nodes[index];
  myr_put_object(w->json, NULL);
  myr_put_text(w->json, "name", node->info.name);
  myr_put_text(w->json, "type", node->info.type);
  myr_put_node_key(w->json, "key", node->key);
  myr_put_text(w->json, "when", node->info.when);
  myr_put_flag(w->json, "is_task", myr_is_task(node));
  myr_put_index(w->json, "parent", node->info.parent);
  myr_put_index(w->json, "end", node->info.end);
  myr_put_index(w->json, "state", node->state);
  myr_put_index(w->json, "start", node->kind == MYR_NODE_MACHINE ? node->start : MYR_NONE);
  myr_put_object(w->json, "written");
  MYR_JSON_EACH(value, written) {
    if (!is_shown_elsewhere(node, value->key))
      myr_put_json(w->json, value->key, value);
  }
  myr_end_object(w->json);
  if (weight)
    myr_put_json(w->json, "draw_weight", weight);
  myr_end_object(w->json);
}

static void put_branch(const node_writer *w, uint32_t index, const myr_json *written,
                       const myr_json *weight) {
  const myr_bound_node *node = &w->program->nodes[index];
  put_node(w, index, written, weight);
  if (node->info.end == index + 1)
    return;
  const myr_json *entry = first_entry(node, written), *weights = myr_json_get(written, "weights");
  const myr_json *actions = myr_json_get(written, "actions");
  weight = weights ? weights->first : NULL;
  MYR_EACH_CHILD(child, w->program, index) {
    entry = entry || !actions ? entry : actions->first; /* they follow the goals */
    put_branch(w, child, node->kind == MYR_NODE_MACHINE ? myr_json_get(entry, "do") : entry,
               weight);
    /* What follows a `do` is the keeper of a lease, which nobody wrote. */
    entry = entry && entry != myr_json_get(written, "do") ? entry->next : NULL;
    weight = weight ? weight->next : NULL;
  }
}

void myr_put_nodes(myr_json_writer *json, const myr_population_view *p) {
  myr_arena scratch = myr_arena_make(NULL);
  myr_json *document = NULL;
  if (myr_uncook(&scratch, &(myr_source){.name = p->brain->name}, p->brain->cooked,
                 p->brain->cooked_size, &document, NULL) == MYR_OK) {
    myr_put_list(json, "nodes");
    put_branch(&(node_writer){json, p->program}, MYR_ROOT_NODE, myr_json_get(document, "root"),
               NULL);
    myr_end_list(json);
  } else {
    json->out->failed = true;
  }
  myr_arena_free(&scratch);
}
