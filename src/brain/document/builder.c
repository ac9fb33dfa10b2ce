/* The C builder writes the same document as a brain file holds, and loads it by cooking it. */
#include "base/maths.h"
#include "brain/brain.h"

#include <string.h>

struct myr_builder {
  myr_arena arena;
  myr_json *document;
  myr_json **nodes;
  uint32_t node_count, node_capacity;
  myr_error error; /* the first one */
};

static bool is_healthy(const myr_builder *b) {
  return b && !b->arena.failed && b->error.status == MYR_OK;
}

#define REFUSE(b, ...) (myr_error_set(&(b)->error, MYR_INVALID, __VA_ARGS__), NULL)

/* The helpers pass NULL along once anything has failed. */
static myr_json *make(myr_builder *b, myr_json_type type) {
  return is_healthy(b) ? myr_json_new(&b->arena, type) : NULL;
}

static const char *keep_text(myr_builder *b, const char *text) {
  if (!text)
    return REFUSE(b, "the builder was given NULL for a name or a text");
  if (!myr_utf8_is_valid((const unsigned char *)text, strlen(text)))
    return REFUSE(b, "the builder was given text that is not UTF-8");
  return myr_arena_string(&b->arena, text);
}

static myr_json *make_text(myr_builder *b, const char *text) {
  myr_json *value = make(b, MYR_JSON_STRING);
  if (value)
    value->text = keep_text(b, text);
  return value;
}

static myr_json *make_number(myr_builder *b, double number) {
  myr_json *value = make(b, MYR_JSON_NUMBER);
  if (value && !(fabs(number) <= FLT_MAX))
    return REFUSE(b, "the builder was given %g where a finite number is needed", number);
  if (value)
    value->number = number;
  return value;
}

static myr_json *push_item(myr_builder *b, myr_json *container, myr_json *value) {
  if (!is_healthy(b) || !container || !value)
    return NULL;
  return myr_json_append(&b->arena, container, value) ? value : NULL;
}

static myr_json *make_point(myr_builder *b, myr_vec3 point) {
  myr_json *list = make(b, MYR_JSON_ARRAY);
  push_item(b, list, make_number(b, point.x));
  push_item(b, list, make_number(b, point.y));
  push_item(b, list, make_number(b, point.z));
  return list;
}

/* Gives `value` if it can go into the container, and otherwise NULL. */
static myr_json *nestable(myr_builder *b, const myr_json *container, myr_json *value) {
  if (!is_healthy(b) || !container || !value)
    return NULL;
  if (value->parent)
    return REFUSE(b, "a node was used twice, first under '%.200s'; make one for each place",
                  value->key ? value->key : value->parent->key);
  for (const myr_json *above = container; above; above = above->parent)
    if (above == value)
      return REFUSE(b, "a node cannot be put inside itself");
  return value;
}

static myr_json *put_key(myr_builder *b, myr_json *object, const char *key, myr_json *value) {
  if (!nestable(b, object, value))
    return NULL;
  value->key = keep_text(b, key);
  if (value->key && myr_json_get(object, key))
    return REFUSE(b, "'%.200s' was given to the builder twice", key);
  return push_item(b, object, value);
}

/* The child at `key`, made if it is missing. */
static myr_json *section(myr_builder *b, myr_json *object, const char *key, myr_json_type type) {
  myr_json *found = key ? myr_json_get(object, key) : NULL;
  if (found && found->type != type && is_healthy(b))
    return REFUSE(b, "'%s' was already set to a plain value", key);
  return found ? found : put_key(b, object, key, make(b, type));
}

static myr_json *declare(myr_builder *b, const char *list, const char *name, myr_json *value) {
  return value ? put_key(b, section(b, b->document, list, MYR_JSON_OBJECT), name, value) : NULL;
}

static myr_node remember(myr_builder *b, myr_json *value) {
  if (!value)
    return (myr_node){0};
  b->nodes =
      myr_arena_grow(&b->arena, b->nodes, b->node_count, &b->node_capacity, sizeof(myr_json *));
  if (!b->nodes)
    return (myr_node){0};
  b->nodes[b->node_count++] = value;
  return (myr_node){b->node_count};
}

static myr_json *recall(myr_builder *b, myr_node node) {
  if (!is_healthy(b))
    return NULL;
  if (node.id == 0 || node.id > b->node_count)
    return REFUSE(b, "node %u was not made by this builder", node.id);
  return b->nodes[node.id - 1];
}

myr_builder *myr_builder_create(const myr_allocator *allocator) {
  myr_builder *builder = MYR_NEW(allocator, myr_builder);
  if (builder)
    builder->document = make(builder, MYR_JSON_OBJECT);
  return builder;
}

void myr_builder_destroy(myr_builder *builder) {
  if (builder)
    myr_arena_free(&builder->arena);
}

void myr_builder_parameter(myr_builder *builder, const char *name, double value) {
  declare(builder, "parameters", name, make_number(builder, value));
}

void myr_builder_fact(myr_builder *builder, const char *name, double initial) {
  declare(builder, "facts", name, make_number(builder, initial));
}

void myr_builder_point_fact(myr_builder *builder, const char *name, myr_vec3 initial) {
  declare(builder, "facts", name, make_point(builder, initial));
}

void myr_builder_subject_fact(myr_builder *builder, const char *name, const char *actor) {
  declare(builder, "facts", name, actor ? make_text(builder, actor) : make(builder, MYR_JSON_NULL));
}

void myr_builder_condition(myr_builder *builder, const char *name, const char *expression) {
  declare(builder, "conditions", name, make_text(builder, expression));
}

myr_node myr_builder_declare_task(myr_builder *builder, const char *name) {
  return remember(builder, declare(builder, "tasks", name, make(builder, MYR_JSON_OBJECT)));
}

myr_node myr_builder_declare_subtree(myr_builder *builder, const char *name) {
  return remember(builder, declare(builder, "subtrees", name, make(builder, MYR_JSON_OBJECT)));
}

myr_node myr_builder_object(myr_builder *builder) {
  return remember(builder, make(builder, MYR_JSON_OBJECT));
}

myr_node myr_builder_node(myr_builder *builder, const char *type) {
  myr_json *node = make(builder, MYR_JSON_OBJECT);
  put_key(builder, node, "type", make_text(builder, type));
  return remember(builder, node);
}

void myr_builder_set_number(myr_builder *builder, myr_node node, const char *key, double value) {
  put_key(builder, recall(builder, node), key, make_number(builder, value));
}

void myr_builder_set_text(myr_builder *builder, myr_node node, const char *key, const char *text) {
  put_key(builder, recall(builder, node), key, make_text(builder, text));
}

void myr_builder_set_point(myr_builder *builder, myr_node node, const char *key, myr_vec3 point) {
  put_key(builder, recall(builder, node), key, make_point(builder, point));
}

void myr_builder_set_node(myr_builder *builder, myr_node node, const char *key, myr_node value) {
  myr_json *object =
      recall(builder, node); /* first, so that the first error is the same anywhere */
  put_key(builder, object, key, recall(builder, value));
}

static myr_json *append(myr_builder *b, myr_node node, const char *key, myr_json *item) {
  myr_json *list = section(b, recall(b, node), key, MYR_JSON_ARRAY);
  return push_item(b, list, nestable(b, list, item));
}

void myr_builder_append(myr_builder *builder, myr_node node, const char *key, myr_node item) {
  append(builder, node, key, recall(builder, item));
}

void myr_builder_append_number(myr_builder *builder, myr_node node, const char *key, double value) {
  append(builder, node, key, make_number(builder, value));
}

void myr_builder_append_text(myr_builder *builder, myr_node node, const char *key,
                             const char *text) {
  append(builder, node, key, make_text(builder, text));
}

void myr_builder_append_pair(myr_builder *builder, myr_node node, const char *key, double x,
                             double y) {
  myr_json *pair = append(builder, node, key, make(builder, MYR_JSON_ARRAY));
  push_item(builder, pair, make_number(builder, x));
  push_item(builder, pair, make_number(builder, y));
}

void myr_builder_state(myr_builder *builder, myr_node machine, const char *name, myr_node action) {
  myr_json *states = section(builder, recall(builder, machine), "states", MYR_JSON_OBJECT);
  myr_json *state = put_key(builder, states, name, make(builder, MYR_JSON_OBJECT));
  put_key(builder, state, "do", recall(builder, action));
}

static myr_json *transitions_from(myr_builder *b, myr_json *machine, const char *from) {
  if (!machine || !from)
    return section(b, machine, "any", MYR_JSON_ARRAY);
  myr_json *state = myr_json_get(myr_json_get(machine, "states"), from);
  if (!state)
    return REFUSE(b, "a transition leaves '%.200s', which is not yet a state of the machine", from);
  return section(b, state, "transitions", MYR_JSON_ARRAY);
}

myr_node myr_builder_transition(myr_builder *builder, myr_node machine, const char *from,
                                const char *to, const char *when, myr_result on) {
  myr_json *list = transitions_from(builder, recall(builder, machine), from);
  myr_json *transition = push_item(builder, list, make(builder, MYR_JSON_OBJECT));
  if (when)
    put_key(builder, transition, "when", make_text(builder, when));
  if (on != MYR_RUNNING)
    put_key(builder, transition, "on",
            make_text(builder, on == MYR_FAILED ? "failed" : "succeeded"));
  if (to)
    put_key(builder, transition, "to", make_text(builder, to));
  return remember(builder, transition);
}

static bool is_too_deep(const myr_json *value, uint32_t depth) {
  MYR_JSON_EACH(child, value) {
    if (depth >= MYR_JSON_MAX_DEPTH - 1 || is_too_deep(child, depth + 1))
      return true;
  }
  return false;
}

myr_status myr_builder_finish(myr_builder *builder, myr_node root, myr_brain **brain,
                              myr_error *error) {
  *brain = NULL;
  if (builder)
    put_key(builder, builder->document, "root", recall(builder, root));
  if (!builder || builder->arena.failed)
    return myr_fail_memory(error, "a brain");
  if (builder->error.status != MYR_OK)
    return myr_fail(error, MYR_INVALID, "%s", builder->error.message);
  if (is_too_deep(builder->document, 0))
    return myr_fail(error, MYR_INVALID, "the brain is nested deeper than the limit of %d levels",
                    MYR_JSON_MAX_DEPTH);
  size_t size = myr_cook(builder->document, NULL, 0);
  void *bytes = myr_arena_take(&builder->arena, size, 1);
  if (!bytes)
    return myr_fail_memory(error, "a brain");
  myr_cook(builder->document, bytes, size);
  return myr_load_whole_brain(bytes, size, "built brain", &builder->arena.allocator, brain, error);
}
