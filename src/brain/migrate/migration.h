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

/* migrate_node.c. Needs the tracks migrated already. False if the node must be entered afresh. */
bool myr_migrate_node(myr_migration *m, uint32_t old_node, uint32_t node);

#endif
