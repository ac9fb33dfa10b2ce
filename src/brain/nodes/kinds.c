/* The table of descriptors, and behaviour that several kinds share. */
#include "brain/nodes/node.h"

#define ADDRESS_OF_DEF(NAME, name) &MYR_KIND_DEF(NAME, name)
const myr_node_def *const myr_node_defs[MYR_NODE_KIND_COUNT] = {MYR_NODE_KINDS(ADDRESS_OF_DEF)};

myr_result myr_run_only_child(myr_decision *d, uint32_t node, myr_mode mode) {
  return myr_run(d, node + 1, mode);
}

bool myr_runs_stored_child(const myr_program *program, const void *own, uint32_t child) {
  (void)program;
  return *(const uint16_t *)own == child;
}

bool myr_migrate_stored_child(myr_migration *m, uint32_t old_node, uint32_t node) {
  uint16_t running;
  return myr_read_old(m, myr_old_entry(m, old_node)->offset, &running, sizeof running) &&
         myr_migrate_child(m, running, node,
                           myr_own_bytes(&m->decision, myr_node_of(&m->decision, node)));
}

bool myr_explain_by_child(myr_explanation *e, const myr_trace_step *step) {
  if (step->kind != MYR_TRACE_NOTE || myr_has_own_name(&e->program->nodes[step->node].info))
    return false;
  myr_text_add(&e->text, "%s %s", myr_name_in(e, step->node + 1), step->text);
  return true;
}
