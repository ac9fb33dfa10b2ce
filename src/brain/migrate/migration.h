/* One mind on its way from one program to another. */
#ifndef MYR_BRAIN_MIGRATION_H
#define MYR_BRAIN_MIGRATION_H

#include "brain/layout.h"
#include "brain/run/executor.h"

typedef struct myr_migration {
  const myr_layout *from;
  const char *old; /* may hold any bytes, at any alignment */
  myr_decision decision;
} myr_migration;

static inline bool myr_read_old(const myr_migration *m, uint64_t offset, void *out, size_t size) {
  bool is_inside = offset + size <= m->from->mind.state_size;
  if (is_inside)
    memcpy(out, m->old + offset, size);
  return is_inside;
}

/* For every id that is copied from the old mind. */
static inline void myr_migrate_id(const myr_migration *m, void *place) {
  const myr_id_map *map = &m->from->ids;
  uint64_t id;
  memcpy(&id, place, sizeof id);
  id = map->translate ? map->translate(map->context, id) : id;
  memcpy(place, &id, sizeof id);
}

static inline const myr_layout_entry *myr_old_entry(const myr_migration *m, uint32_t old_node) {
  return &m->from->entries[MYR_ENTRY_NODE][old_node];
}

/* A bare time of version 1: one that has passed, or the end of a timer. */
static inline myr_instant myr_old_past(const myr_migration *m, myr_time time) {
  return m->decision.now - (myr_time)(m->decision.thinker.now - time);
}
static inline myr_instant myr_old_end(const myr_migration *m, myr_time time) {
  myr_time now = m->decision.thinker.now;
  return myr_time_reached(now, time) ? m->decision.now : m->decision.now + (myr_time)(time - now);
}

/* Writes the bytes of a running node, and of those running below it, from what `old_node` had. The
 * tracks are migrated already. False if the node must be entered afresh. */
typedef bool myr_migrate_fn(myr_migration *m, uint32_t old_node, uint32_t node);

/* migrate_node.c */
myr_migrate_fn myr_migrate_node, myr_migrate_only_child;
/* Copies the bytes of a node that keeps the moment at which it ends. */
myr_migrate_fn myr_migrate_end;
/* Copies the node's first `size` bytes as they are. */
bool myr_copy_own_bytes(myr_migration *m, uint32_t old_node, uint32_t node, size_t size);
/* The old node's index now, or 0 unless it is a child of `parent`. */
uint16_t myr_child_now(const myr_migration *m, uint32_t old_node, uint32_t parent);
/* Also sets `*stored` to the child's index now. */
bool myr_migrate_child(myr_migration *m, uint32_t old_child, uint32_t parent, uint16_t *stored);

#endif
