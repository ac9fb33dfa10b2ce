/* What is large, and so reserved only once a brain is bound that uses it. */
#include "world/world.h"

uint32_t myr_needs_of(const myr_population *p, const myr_program *program) {
  uint32_t needs =
      (p->def.task_count ? MYR_NEEDS_ROUTES : 0U) | (p->host.may_use_flows ? MYR_NEEDS_FLOWS : 0U);
  for (const myr_bound_node *node = program->nodes; node < program->nodes + program->node_count;
       node++)
    needs |= myr_patrol_needs(node) | myr_move_to_needs(node) | myr_steer_needs(node) |
             myr_dig_needs(node) | myr_perch_needs(node, p->def.flies);
  /* With no terrain, the host's routes stand in for fields. */
  return needs | (needs & MYR_NEEDS_FLOWS && !p->world->terrain ? MYR_NEEDS_ROUTES : 0U);
}

myr_status myr_reserve_flows(myr_world *world, myr_error *error) {
  return world->terrain
             ? myr_flow_pool_reserve(&world->flows, world->terrain, world->def.field_capacity,
                                     &world->def.allocator, error)
             : MYR_OK;
}

/* The populations take turns with one. */
static myr_status reserve_steerer(myr_world *world, uint32_t capacity, bool flies,
                                  myr_error *error) {
  if (world->steerer) {
    if (world->steerer->def.capacity >= capacity && world->steerer->def.flies >= flies)
      return MYR_OK;
    capacity = myr_max_u32(capacity, world->steerer->def.capacity);
    flies |= world->steerer->def.flies;
  }
  myr_steerer_def def = {sizeof def, world->def.allocator, capacity,
                         flies,      world->def.simd,      world->def.jobs};
  myr_steerer *larger;

  MYR_TRY(myr_steerer_create(&def, &larger, error));
  myr_steerer_destroy(world->steerer);
  world->steerer = larger;
  return MYR_OK;
}

myr_status myr_reserve_needs(myr_population *p, uint32_t needs, myr_error *error) {
  if (needs & MYR_NEEDS_ROUTES && !myr_route_pool_reserve(&p->host.walkers.pool, &p->arena))
    return myr_fail_memory(error, "a population's routes");
  if (needs & MYR_NEEDS_NEIGHBOURS)
    MYR_TRY(reserve_steerer(p->world, p->def.capacity, p->def.flies, error));
  return needs & MYR_NEEDS_FLOWS ? myr_reserve_flows(p->world, error) : MYR_OK;
}
