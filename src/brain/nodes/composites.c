/* The `sequence`, `selector`, `parallel` and `random` nodes. */
#include "brain/run/executor.h"

myr_result myr_run_in_order(myr_decision *d, uint32_t node, myr_mode mode) {
  const myr_bound_node *list = myr_node_of(d, node);
  uint16_t *running = myr_own_bytes(d, list);
  myr_result goes_on = list->kind == MYR_NODE_SEQUENCE ? MYR_SUCCEEDED : MYR_FAILED;
  uint32_t resumed = mode == MYR_RESUME ? *running : 0;
  for (uint32_t child = resumed && !list->is_reactive ? resumed : node + 1; child < list->info.end;
       child = myr_node_of(d, child)->info.end) {
    myr_result result = myr_run(d, child, child == resumed ? MYR_RESUME : myr_afresh(mode));
    if (result == MYR_RUNNING)
      *running = (uint16_t)child;
    if (result != goes_on)
      return result;
  }
  return goes_on;
}

/* Every child has its turn before the outcome is judged, and failure is judged first. */
myr_result myr_run_parallel(myr_decision *d, uint32_t node, myr_mode mode) {
  const myr_bound_node *parallel = myr_node_of(d, node);
  uint8_t *result = myr_own_bytes(d, parallel);
  bool some[MYR_FAILED + 1] = {false};
  MYR_EACH_CHILD(child, d->thinker.program, node) {
    if (mode != MYR_RESUME || *result == MYR_NOT_ENTERED)
      *result = (uint8_t)myr_run(d, child, myr_afresh(mode));
    else if (*result == MYR_RUNNING)
      *result = (uint8_t)myr_run(d, child, MYR_RESUME);
    some[*result++] = true;
  }
  bool has_failed = some[MYR_FAILED] && !parallel->bears_all;
  if (some[MYR_RUNNING] && !has_failed && !(some[MYR_SUCCEEDED] && parallel->needs_one))
    return MYR_RUNNING;
  myr_abandon(d, parallel);
  return has_failed || (some[MYR_FAILED] && !some[MYR_SUCCEEDED]) ? MYR_FAILED : MYR_SUCCEEDED;
}

/* 0 if no child that is left has any weight. */
static uint32_t draw_child(myr_decision *d, uint32_t node, uint64_t tried) {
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

myr_result myr_run_random(myr_decision *d, uint32_t node, myr_mode mode) {
  uint16_t *running = myr_own_bytes(d, myr_node_of(d, node));
  if (mode == MYR_RESUME)
    return myr_run(d, *running, mode);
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
