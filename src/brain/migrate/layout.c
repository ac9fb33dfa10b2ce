/* The keys of a program's nodes, states, transitions, parameters and facts. */
#include "brain/layout.h"

#include "base/hash.h"
#include "brain/plan/planner.h"

#include <stdio.h>
#include <string.h>

enum { KIND_BITS = 3 }; /* a table slot is the index, then the kind, plus one */

static uint64_t key_of_number(uint64_t key, uint64_t number) {
  char text[24];
  snprintf(text, sizeof text, "%llx", (unsigned long long)number);
  return myr_key(key, text);
}

/* A node whose bytes have changed shape is another node. */
static myr_layout_entry node_entry(const myr_bound_node *node) {
  uint32_t shape = node->planner ? node->planner->named_steps : node->task.memory_size;
  uint64_t key = key_of_number(
      node->key, shape * 2ULL + (node->kind == MYR_NODE_UTILITY && node->is_per_target));
  key = key_of_number(key, node->kind); /* a declared task may hide a built-in type */
  const myr_planner *planner = node->planner;
  uint64_t methods = planner ? planner->shape ^ (planner->max_steps - planner->named_steps) : 0;
  return (myr_layout_entry){key, key, node->offset, node->kind, methods, node->timer, node->place};
}

static void key_tree(const myr_program *program, myr_layout_entry *nodes,
                     myr_layout_entry *states) {
  for (uint32_t i = 0; i < program->node_count; i++)
    nodes[i] = node_entry(&program->nodes[i]);
  for (uint32_t i = 0; i < program->state_count; i++) {
    const myr_bound_state *state = &program->states[i];
    states[i] =
        (myr_layout_entry){.key = state->key, .loose_key = state->key, .offset = state->child};
  }
}

static myr_layout_entry transition_entry(const myr_transition_info *info,
                                         const myr_layout_entry *states) {
  uint64_t ends =
      key_of_number(states[info->to].key, info->from == MYR_NONE ? 0 : states[info->from].key);
  return (myr_layout_entry){
      myr_key(key_of_number(ends, info->on), info->when ? info->when : ""), ends, 0, 0, 0, 0, 0};
}

static myr_layout_entry name_entry(const char *name, uint32_t type) {
  uint64_t key = key_of_number(myr_key(MYR_FIRST_KEY, name), type);
  return (myr_layout_entry){key, key, 0, type, 0, 0, 0};
}

/* The slot that holds the key, or else the empty one where it would go. */
static uint32_t *slot_of(const myr_program *program, myr_entry_kind kind, uint64_t key) {
  for (uint32_t at = (uint32_t)myr_mix(key, kind);; at++) {
    uint32_t *slot = &program->key_table[at & program->key_mask];
    if (!*slot)
      return slot;
    if (((*slot - 1) & ((1 << KIND_BITS) - 1)) != (uint32_t)kind)
      continue;
    const myr_layout_entry *entry = &program->entries[kind][(*slot - 1) >> KIND_BITS];
    if (entry->key == key || entry->loose_key == key)
      return slot;
  }
}

static void fill_table(myr_program *program, const myr_layout *layout) {
  for (uint32_t kind = 0; kind < MYR_ENTRY_KINDS; kind++)
    for (uint32_t i = 0; i < layout->counts[kind] * 2; i++) {
      const myr_layout_entry *entry = &layout->entries[kind][i / 2];
      uint32_t *slot =
          slot_of(program, (myr_entry_kind)kind, i % 2 ? entry->loose_key : entry->key);
      *slot = *slot ? *slot : (i / 2 << KIND_BITS | kind) + 1;
    }
}

void myr_index_program(myr_program *program) {
  myr_layout layout = myr_layout_of(program);
  myr_layout_entry *entries[MYR_ENTRY_KINDS];
  uint32_t keys = program->transition_count; /* which have two each */
  for (uint32_t kind = 0; kind < MYR_ENTRY_KINDS; kind++) {
    layout.entries[kind] = program->entries[kind] = entries[kind] =
        MYR_TAKE(&program->arena, myr_layout_entry, layout.counts[kind]);
    keys += layout.counts[kind];
  }
  program->key_mask = myr_power_of_two(keys * 2) - 1;
  program->key_table = MYR_TAKE(&program->arena, uint32_t, program->key_mask + 1);
  if (program->arena.failed)
    return;
  key_tree(program, entries[MYR_ENTRY_NODE], entries[MYR_ENTRY_STATE]);
  for (uint32_t i = 0; i < program->transition_count; i++)
    entries[MYR_ENTRY_TRANSITION][i] =
        transition_entry(&program->transitions[i].info, entries[MYR_ENTRY_STATE]);
  for (uint32_t i = 0; i < program->parameter_count; i++)
    entries[MYR_ENTRY_PARAMETER][i] = name_entry(program->parameters[i].name, 0);
  for (uint32_t i = 0; i < layout.counts[MYR_ENTRY_FACT]; i++)
    entries[MYR_ENTRY_FACT][i] = name_entry(program->facts[i].name, program->facts[i].type);
  fill_table(program, &layout);
}

myr_layout myr_layout_of(const myr_program *program) {
  myr_layout layout = {.mind = program->mind,
                       .counts = {program->node_count, program->state_count,
                                  program->transition_count, program->parameter_count}};
  memcpy((void *)layout.entries, program->entries, sizeof layout.entries);
  uint32_t *declared = &layout.counts[MYR_ENTRY_FACT];
  while (*declared < program->fact_count && program->facts[*declared].origin == MYR_FROM_BRAIN)
    ++*declared;
  return layout;
}

bool myr_layouts_equal(const myr_layout *a, const myr_layout *b) {
  bool equal = memcmp(&a->mind, &b->mind, sizeof a->mind) == 0 &&
               memcmp(a->counts, b->counts, sizeof a->counts) == 0;
  for (uint32_t kind = 0; kind < MYR_ENTRY_KINDS; kind++)
    for (uint32_t i = 0; equal && i < a->counts[kind]; i++)
      equal = a->entries[kind][i].key == b->entries[kind][i].key &&
              a->entries[kind][i].offset == b->entries[kind][i].offset &&
              a->entries[kind][i].timer == b->entries[kind][i].timer;
  return equal;
}

bool myr_layout_is_sound(const myr_layout *layout) {
  const myr_mind_offsets *m = &layout->mind;
  uint64_t size = m->state_size;
  return m->version - 1 < MYR_MIND_VERSION && layout->counts[MYR_ENTRY_NODE] &&
         size >= myr_head_size(layout) && m->track_count - 1 < MYR_MAX_TRACKS &&
         m->tracks_offset + (uint64_t)(m->track_count - 1) * sizeof(myr_track) <= size &&
         m->parameter_capacity <= MYR_MAX_PARAMETER_CAPACITY &&
         m->older_records < MYR_MAX_HISTORY_CAPACITY &&
         (uint64_t)m->task_memory_offset + (uint64_t)m->task_memory_size * m->track_count <= size &&
         m->locals_offset + (uint64_t)m->parameter_capacity * sizeof(myr_local_slot) <= size &&
         m->history_offset + (uint64_t)m->older_records * sizeof(myr_stored_record) <= size;
}

uint32_t myr_migrate_index(const myr_layout *from, const myr_program *program, myr_entry_kind kind,
                           uint32_t index) {
  if (index >= from->counts[kind])
    return MYR_NONE;
  const myr_layout_entry *entry = &from->entries[kind][index];
  /* Transitions can be twins, of which the table holds only the first. */
  if (kind == MYR_ENTRY_TRANSITION && index < program->transition_count &&
      program->entries[kind][index].key == entry->key)
    return index;
  uint32_t slot = *slot_of(program, kind, entry->key);
  slot = slot ? slot : *slot_of(program, kind, entry->loose_key);
  return slot ? (slot - 1) >> KIND_BITS : MYR_NONE;
}
