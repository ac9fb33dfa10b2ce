/* How much a network can ask of a member and of a search. A member's bytes come before its steps',
 * so this is found from the document, before any of that is checked. */
#include "brain/plan/planner.h"

#define ENDLESS 1e9F

typedef enum visit { UNVISITED, BEING_MEASURED, MEASURED } visit;

/* The most that one entry can come to. Recursion makes all of them endless. */
typedef struct extent {
  float steps, compounds, choices, cursor_bits;
  float plans, nodes; /* if all are tried */
  visit visit;
} extent;

typedef struct measuring {
  const myr_json *entries;
  extent *extents;

} measuring;

static extent measure_entry(measuring *m, const myr_json *entry, uint32_t depth);

static extent measure_method(measuring *m, const myr_json *method, uint32_t depth) {
  extent sum = {.plans = 1, .nodes = 1};
  MYR_JSON_EACH(step, myr_json_get(method, "steps")) {
    const myr_json *entry = step->text ? myr_json_get(m->entries, step->text) : NULL;
    extent part = entry ? measure_entry(m, entry, depth + 1) : (extent){.plans = 1};
    sum.steps += part.steps;
    sum.compounds += part.compounds;
    sum.choices += part.choices;
    sum.cursor_bits += part.cursor_bits;
    sum.nodes = myr_min(sum.nodes + sum.plans * part.nodes, ENDLESS);
    sum.plans = myr_min(sum.plans * part.plans, ENDLESS);
  }
  return sum;
}

static uint32_t bits_of_choice(const myr_json *entry) {
  const myr_json *methods = myr_json_get(entry, "methods");
  return myr_bits_to_choose(methods ? myr_min_u32(methods->count, MYR_MAX_METHODS) : 1);
}

static uint32_t cursor_size_of(const myr_json *entries, extent most) {
  uint32_t widest = 0;
  MYR_JSON_EACH(entry, entries) {
    widest = myr_max_u32(widest, bits_of_choice(entry));
  }
  uint32_t bits = (uint32_t)myr_min(most.cursor_bits, (float)(MYR_MAX_HTN_DEPTH * widest));
  return (bits + 15) / 16 * 2; /* timers lie at even offsets */
}

static float greater(float a, float b) {
  return myr_min(myr_max(a, b), ENDLESS);
}

static extent measure_entry(measuring *m, const myr_json *entry, uint32_t depth) {
  extent *own = &m->extents[entry->index];
  const myr_json *methods = myr_json_get(entry, "methods");
  if (own->visit == BEING_MEASURED || depth > MYR_MAX_HTN_DEPTH)
    return (extent){ENDLESS, ENDLESS, ENDLESS, ENDLESS, ENDLESS, ENDLESS, MEASURED};
  if (own->visit == MEASURED)
    return *own;
  uint32_t bits = bits_of_choice(entry);
  own->steps = own->plans = own->nodes = myr_truth(!methods);
  own->visit = BEING_MEASURED;
  MYR_JSON_EACH(method, methods) {
    extent one = measure_method(m, method, depth);
    own->steps = greater(own->steps, one.steps);
    own->compounds = greater(own->compounds, one.compounds + 1);
    own->choices = greater(own->choices, one.choices + myr_truth(bits));
    own->cursor_bits = greater(own->cursor_bits, one.cursor_bits + (float)bits);
    own->plans = myr_min(own->plans + one.plans, ENDLESS);
    own->nodes = myr_min(own->nodes + one.nodes, ENDLESS);
  }
  own->visit = MEASURED;
  return *own;
}

static void warn_of_extent(myr_compiler *c, const myr_json *start, const myr_planner *planner,
                           extent most) {
  if (most.steps < ENDLESS && most.steps > (float)planner->max_steps)
    myr_warn(c, start, "'%s' can take %.0f steps, and a plan of more than %u is passed over",
             start->key, (double)most.steps, planner->max_steps);
  if (most.compounds < ENDLESS && most.compounds > MYR_MAX_HTN_DEPTH)
    myr_warn(c, start, "'%s' can take %.0f compounds, and a plan of more than %d is passed over",
             start->key, (double)most.compounds, MYR_MAX_HTN_DEPTH);
}

myr_status myr_measure_network(myr_compiler *c, const myr_json *start, myr_planner *planner) {
  measuring m = {start->parent, MYR_TAKE(&c->scratch, extent, start->parent->count)};
  if (!m.extents)
    return myr_compiler_out_of_memory(c);
  extent most = measure_entry(&m, start, 0);
  bool recurses = most.compounds == ENDLESS;
  /* A search that cannot go on could not afford a longer recursion. */
  if (planner->max_length == MYR_LONGEST_PLAN && !(recurses && planner->has_own_nodes))
    planner->max_steps = (uint32_t)myr_clamp(most.steps, MYR_USUAL_PLAN_STEPS, MYR_MAX_PLAN_STEPS);
  if (recurses && planner->max_steps != planner->named_steps)
    planner->narrow_depth = planner->max_depth ? planner->max_depth : MYR_USUAL_HTN_DEPTH;
  if (!planner->max_depth)
    planner->max_depth =
        recurses ? myr_max_u32(MYR_USUAL_HTN_DEPTH, planner->max_steps * 2) : MYR_MAX_HTN_DEPTH;
  planner->choice_capacity =
      (uint32_t)myr_min(most.choices, (float)myr_min_u32(planner->max_steps * 2, MYR_MAX_CHOICES));
  planner->cursor_size = cursor_size_of(m.entries, most);
  planner->goes_on = !planner->has_own_nodes && most.nodes > (float)planner->max_nodes;
  warn_of_extent(c, start, planner, most);
  MYR_JSON_EACH(entry, m.entries) {
    if (m.extents[entry->index].visit == UNVISITED)
      myr_warn(c, entry, "'%s' is unreachable: no method leads to it from '%s'", entry->key,
               start->key);
  }
  return MYR_OK;
}
