/* Walks in a patched game. Where the patch could make a route or a field wrong, the walker keeps
 * its destination and finds its way afresh. */
#include "systems/walk/walk.h"

static bool spoils_all_ways(const myr_patch *patch) {
  const myr_world_def *then = &patch->old->def, *now = &patch->model->def;
  return patch->ground_differs || then->field_capacity != now->field_capacity ||
         (myr_zones_of(patch->old)->state.top && !now->cost_zone_capacity) ||
         then->route_node_capacity != now->route_node_capacity;
}

static bool spoils_ways_of(const myr_population *p, const myr_population *next) {
  const myr_walkers *then = myr_walkers_of(p), *now = myr_walkers_of(next);
  myr_radii old_radii = myr_radii_of(&p->def), radii = myr_radii_of(&next->def);
  myr_trait old_radius = myr_trait_bounds(&p->def.radius),
            radius = myr_trait_bounds(&next->def.radius);
  return then->pool.points_each != now->pool.points_each || then->pool.used > now->pool.capacity ||
         then->digs != now->digs || p->def.ignores_unforeseen != next->def.ignores_unforeseen ||
         p->def.flies != next->def.flies || p->def.keys != next->def.keys ||
         p->def.category != next->def.category || old_radius.low != radius.low ||
         old_radius.high != radius.high || old_radii.least != radii.least ||
         old_radii.most != radii.most;
}

void myr_patch_routing(myr_patch *patch) {
  if (!spoils_all_ways(patch))
    return;
  myr_forget_searches(myr_routing_of(patch->old));
  myr_routing_of(patch->old)->loan = (myr_search_loan){0};
  myr_routing_of(patch->old)->flows.state = (myr_flow_pool_state){0};
}

static void renumber_material(const myr_walkers *w, uint32_t row, const myr_patch *patch) {
  float *number = &w->trips[row].destination.x;
  myr_material material = patch->materials[(uint32_t)myr_clamp(*number, 0, MYR_MAX_MATERIALS - 1)];
  if (material == MYR_NONE)
    myr_walk_stop(w, row);
  *number = material == MYR_NONE ? 0 : (float)material;
}

void myr_patch_walkers(myr_population *p, const myr_population *next, myr_patch *patch) {
  myr_walkers *w = myr_walkers_of(p);
  if (!spoils_all_ways(patch) && !spoils_ways_of(p, next))
    return;
  if (myr_population_of(p->world, myr_routing_of(p->world)->turn.searcher) == p)
    myr_routing_of(p->world)->turn = (myr_search_turn){0};
  for (uint32_t row = 0; row < myr_live(p); row++) {
    if (w->guide[row] & MYR_GUIDE_TO_MATERIAL)
      renumber_material(w, row, patch);
    if (p->def.flies != next->def.flies)
      myr_walk_stop(w, row);
    if (w->status[row] == MYR_WALK_MOVING)
      myr_walk_stand(w, row, MYR_WALK_WAITING);
    w->guide[row] &= (uint8_t) ~(myr_walkers_of(next)->digs ? 0 : MYR_GUIDE_DIGS);
    w->courses[row] = (myr_course){0};
    w->request[row] = MYR_NO_REQUEST;
    w->trips[row].flags &= (uint8_t)~MYR_TRIP_ROUTED;
    w->trips[row].route = 0;
  }
  w->pool.used = w->pool.free_count = 0;
}

void myr_resume_walks(myr_world *world, myr_patch *patch) {
  (void)patch;
  for (uint32_t i = 0; i < world->population_count; i++) {
    const myr_population *p = world->populations[i];
    const myr_walkers *w = myr_walkers_of(p);
    for (uint32_t row = 0; row < myr_live(p); row++)
      if (w->status[row] == MYR_WALK_WAITING && !w->request[row] && !myr_flow_of(w, row))
        myr_walk_displace(w, row, true);
  }
}
