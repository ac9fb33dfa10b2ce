/* One mind on its way from one program to another. */
#ifndef MYR_BRAIN_CARRIER_H
#define MYR_BRAIN_CARRIER_H

#include "brain/executor.h"
#include "brain/layout.h"

typedef struct myr_carrier {
  const myr_layout *from;
  const char *old; /* may hold any bytes, at any alignment */
  myr_decision decision;
} myr_carrier;

static inline bool myr_read_old(const myr_carrier *c, uint64_t offset, void *out, size_t size) {
  bool is_inside = offset + size <= c->from->mind.state_size;
  if (is_inside)
    memcpy(out, c->old + offset, size);
  return is_inside;
}

/* carry_nodes.c. Needs the tracks carried already. False if the node must be entered afresh. */
bool myr_migrate_node(myr_carrier *c, uint32_t old_node, uint32_t node);

#endif
