/* How many of a population's members are in each node, and have each label. */
#include "inspect/inspector.h"

/* For a member with no task: where it will start, or else the state that it waits in. */
static uint32_t resting_node(const myr_program *program, const myr_mind *mind) {
  uint32_t node = MYR_ROOT_NODE;
  while (!myr_has_decided(mind) && program->nodes[node].kind == MYR_NODE_MACHINE)
    node = program->states[program->nodes[node].start].child;
  for (uint32_t state = program->state_count; myr_has_decided(mind) && state--;)
    if (myr_entered_state(program, mind, state))
      return program->states[state].child;
  return node;
}

/* Counts it at its tasks alone, for their ancestors to sum. Where the paths to two tasks meet, one
 * is taken off, so that it counts once from there up. */
static void count_member(const myr_program *program, const myr_mind *mind, int64_t *counts) {
  uint32_t last = MYR_NONE;
  for (uint32_t i = 0; i < program->mind.track_count; i++) {
    uint32_t task = myr_track_at(program, mind, i)->chosen - 1U, fork = task;
    if (task >= program->node_count)
      continue;
    while (last != MYR_NONE && (last < fork || last >= program->nodes[fork].info.end))
      fork = program->nodes[fork].info.parent;
    counts[task]++;
    counts[fork] -= last != MYR_NONE;
    last = task;
  }
  if (last == MYR_NONE)
    counts[resting_node(program, mind)]++;
}

static void put_list(myr_json_writer *json, const char *key, const int64_t *counts, uint32_t size) {
  myr_put_list(json, key);
  for (uint32_t i = 0; i < size; i++)
    myr_put_whole(json, NULL, (uint64_t)counts[i]);
  myr_end_list(json);
}

void myr_put_counts(myr_json_writer *json, const myr_population_view *p) {
  const myr_program *program = p->program;
  myr_arena scratch = myr_arena_make(NULL);
  int64_t *nodes = MYR_TAKE(&scratch, int64_t, program->node_count + program->label_count);
  if (nodes) {
    int64_t *labels = nodes + program->node_count;
    for (uint32_t row = 0; row < p->live; row++) {
      count_member(program, myr_view_mind(p, row), nodes);
      labels[myr_view_label(p, row)]++;
    }
    for (uint32_t node = program->node_count; --node;)
      nodes[program->nodes[node].info.parent] += nodes[node];
    put_list(json, "node_counts", nodes, program->node_count);
    put_list(json, "label_counts", labels, program->label_count);
  }
  json->out->failed |= !nodes;
  myr_arena_free(&scratch);
}
