/* The world keeps nothing of how a member was steered, so that is worked out again. */
#include "view/steering.h"

#include "base/jobs.h"
#include "systems/steer/steer.h"

#include <string.h>

/* The force is not capped yet, so it still tells what velocity it leads to. */
static void view_context(void *data, const myr_steer_block *block, uint32_t i,
                         const myr_context_map *context) {
  myr_steering_view *view = data;
  view->context = *context;
  view->wanted = myr_add3(myr_block_vector(block->velocity, i),
                          myr_scale3(myr_block_vector(block->force, i), block->smoothing[i]));
}

static myr_vec3 first_force(const myr_steer_block *block) {
  return myr_block_vector(block->force, 0);
}

static myr_vec3 force_alone(myr_steer_block *block, uint32_t behaviour) {
  memset(block->force, 0, sizeof block->force);
  myr_add_force(block, &block->behaviours[behaviour]);
  return first_force(block);
}

static void view_block(myr_steer_block *block, const myr_bound_node *node,
                       myr_steering_view *view) {
  *view = (myr_steering_view){.behaviour_count = block->behaviour_count,
                              .headings = block->steering.headings};
  for (uint32_t k = 0; k < block->behaviour_count; k++)
    view->behaviours[k] = (myr_behaviour_view){
        myr_behaviour_name(node->arguments[MYR_STEER_LIST].items[k].kind),
        block->behaviours[k].weight[0], view->headings ? (myr_vec3){0} : force_alone(block, k)};
  myr_steer_agents(block, view_context, view);
  view->force = first_force(block);
  view->max_force = block->max_force[0];
}

bool myr_view_steering(const myr_population_view *p, uint32_t row, myr_steering_view *view) {
  myr_steer_block block;
  const myr_bound_node *node;
  uint64_t mode = myr_float_mode_enter();
  bool is_steering =
      myr_block_of_member(myr_population_at(p->world, p->id.index), row, &block, &node);
  if (is_steering)
    view_block(&block, node, view);
  myr_float_mode_leave(mode);
  return is_steering;
}
