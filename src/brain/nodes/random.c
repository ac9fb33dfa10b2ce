/* The `random` node. */
#include "brain/nodes/node.h"

static const myr_key_def random_children_key = {.name = "children",
                                                .type = MYR_KEY_NODE,
                                                .shape = MYR_LIST,
                                                .is_required = true,
                                                .least = 1,
                                                .most = MYR_MAX_RANDOM_CHILDREN,
                                                .help = "Any nodes."};
static const myr_key_def weights_key = {.name = "weights",
                                        .type = MYR_KEY_AMOUNT,
                                        .shape = MYR_LIST,
                                        .least = 1,
                                        .most = MYR_MAX_RANDOM_CHILDREN,
                                        .help = "One for each child. Default 1 each."};

static myr_status compile_random(myr_compiler *c, const myr_json *json, myr_scope scope,
                                 myr_compiled *out) {
  const myr_json *children, *weights = myr_json_get(json, weights_key.name);
  MYR_TRY(myr_require_entries(c, json, &random_children_key, &children));
  MYR_TRY(myr_expect(&c->reader, weights, MYR_JSON_ARRAY));
  if (weights && weights->count != children->count)
    return myr_reject(&c->reader, weights, "there are %u weights for %u children", weights->count,
                      children->count);
  myr_take_bytes(c, &scope, out, sizeof(uint16_t), sizeof(uint16_t));
  const myr_json *weight = weights ? weights->first : NULL;
  MYR_JSON_EACH(entry, children) {
    myr_compiled child;
    scope.place = entry->index;
    MYR_TRY(myr_compile_node(c, entry, scope, out, &child));
    MYR_TRY(myr_compile_amount(c, weight, scope.clock, &myr_compiled_node(c, &child)->weight));
    weight = weight ? weight->next : NULL;
  }
  return MYR_OK;
}

/* 0 if no child that is left has any weight. */
static MYR_NEVER_INLINE uint32_t draw_child(myr_decision *d, uint32_t node, uint64_t tried) {
  uint32_t drawn = 0;
  float total = 0;
  MYR_EACH_CHILD(child, d->thinker.program, node) {
    const myr_bound_node *rival = myr_node_of(d, child);
    float weight = myr_clamp(myr_value(d, rival->weight), 0, MYR_VERY_LARGE);
    if (tried >> rival->place & 1 || weight == 0)
      continue;
    total += weight;
    drawn = myr_draw_for(d, myr_node_of(d, node)) * total <= weight ? child : drawn;
  }
  return drawn;
}

static myr_result run_random(myr_decision *d, uint32_t node, myr_mode mode) {
  uint16_t *running = myr_own_bytes(d, myr_node_of(d, node));
  if (mode == MYR_RESUME)
    return myr_run(d, MYR_RECALL(d, *running), mode);
  if (myr_must_be_alone(d))
    return MYR_RUNNING;
  uint64_t tried = 0;
  for (uint32_t child; (child = draw_child(d, node, tried));
       tried |= 1ULL << myr_node_of(d, child)->place) {
    myr_result result = myr_run(d, child, mode);
    *running = (uint16_t)child;
    if (result != MYR_FAILED)
      return result;
  }
  return MYR_FAILED;
}

const myr_node_def myr_random_node = {
    .form = {.type = "random",
             .help = "Runs one child, drawn by weight.",
             .keys = {&random_children_key, &weights_key}},
    .family = MYR_FAMILY_COMPOSITE,
    .takes_cohorts = true,
    .compile = compile_random,
    .run = run_random,
    .runs_child = myr_runs_stored_child,
    .migrate = myr_migrate_stored_child,
};
