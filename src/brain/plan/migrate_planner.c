/* Migrating a running plan. It goes on only if its goal and all its remaining steps are still
 * there. */
#include "brain/plan/planner.h"

bool myr_migrate_planner(myr_migration *m, uint32_t old_node, uint32_t node) {
  const myr_layout_entry *old = myr_old_entry(m, old_node);
  uint32_t offset = old->offset;
  const myr_decision *d = &m->decision;
  const myr_planner *planner = myr_node_of(d, node)->planner;
  myr_plan_state *own = myr_own_bytes(d, myr_node_of(d, node));
  uint16_t *steps = (uint16_t *)(own + 1);
  uint64_t more_steps = old->shape ^ planner->shape;
  bool has_same_methods = more_steps < MYR_MAX_PLAN_STEPS;
  uint32_t held = planner->named_steps + (has_same_methods ? (uint32_t)more_steps : 0);
  size_t size = sizeof *own + held * sizeof *steps;
  if (!myr_read_old(m, offset, own, sizeof *own) || own->length > planner->max_steps ||
      !myr_read_old(m, offset + sizeof *own, steps,
                    myr_max_u32(own->length, myr_min_u32(held, planner->max_steps)) *
                        sizeof *steps))
    return false;
  if (!own->length) {
    *own = (myr_plan_state){0};
    return true;
  }
  bool is_stale = !has_same_methods || own->choice_count > planner->choice_capacity;
  own->choice_count = is_stale ? MYR_STALE_CHOICES : own->choice_count;
  own->goal = planner->needs ? myr_child_now(m, own->goal, node) : 0;
  if (own->at >= own->length ||
      (planner->needs && myr_node_of(d, own->goal)->kind != MYR_NODE_GOAL) ||
      !myr_read_old(m, offset + size, steps + planner->max_steps, is_stale ? 0 : own->choice_count))
    return false;
  uint32_t old_step = steps[own->at];
  for (uint32_t i = own->at; i < own->length; i++) {
    steps[i] = myr_child_now(m, steps[i], node);
    if (myr_node_of(d, steps[i])->kind != MYR_NODE_STEP)
      return false;
  }
  return myr_migrate_node(m, old_step, steps[own->at]);
}
