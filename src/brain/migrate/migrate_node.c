/* Migrating a mind's running nodes, from the root down. Each index is checked against the new
 * program before it is stored. A node whose running child is gone cannot go on either, up to the
 * nearest machine or parallel, which starts that child afresh. */
#include "brain/nodes/node.h"

uint16_t myr_child_now(const myr_migration *m, uint32_t old_node, uint32_t parent) {
  const myr_program *program = m->decision.thinker.program;
  uint32_t node = myr_migrate_index(m->from, program, MYR_ENTRY_NODE, old_node);
  return node != MYR_NONE && program->nodes[node].info.parent == parent ? (uint16_t)node : 0;
}

bool myr_migrate_child(myr_migration *m, uint32_t old_child, uint32_t parent, uint16_t *stored) {
  *stored = myr_child_now(m, old_child, parent);
  return *stored && myr_migrate_node(m, old_child, *stored);
}

bool myr_copy_own_bytes(myr_migration *m, uint32_t old_node, uint32_t node, size_t size) {
  void *own = myr_own_bytes(&m->decision, myr_node_of(&m->decision, node));
  return myr_read_old(m, myr_old_entry(m, old_node)->offset, own, size);
}

bool myr_migrate_end(myr_migration *m, uint32_t old_node, uint32_t node) {
  myr_time end;
  if (m->from->mind.version > 1)
    return myr_copy_own_bytes(m, old_node, node, sizeof(myr_moment));
  if (!myr_read_old(m, myr_old_entry(m, old_node)->offset, &end, sizeof end))
    return false;
  myr_set_moment(myr_own_bytes(&m->decision, myr_node_of(&m->decision, node)), myr_old_end(m, end),
                 0);
  return true;
}

bool myr_migrate_only_child(myr_migration *m, uint32_t old_node, uint32_t node) {
  return myr_migrate_node(m, old_node + 1, node + 1);
}

bool myr_migrate_node(myr_migration *m, uint32_t old_node, uint32_t node) {
  if (myr_migrate_index(m->from, m->decision.thinker.program, MYR_ENTRY_NODE, old_node) != node)
    return false;
  myr_migrate_fn *migrate = myr_def_of(myr_node_of(&m->decision, node))->migrate;
  return (migrate ? migrate : myr_migrate_only_child)(m, old_node, node);
}
