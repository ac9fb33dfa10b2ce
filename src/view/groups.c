#include "view/groups.h"

#include "systems/group/group.h"

void myr_view_place_groups(myr_world *world) {
  myr_apply_spare_commands(world, MYR_UNLIMITED);
}

bool myr_view_group_corner(const myr_world *world, uint32_t group, uint32_t nth, myr_vec3 *corner) {
  const myr_group *g = &myr_grouping_of(world)->groups[group];
  float along = 0;
  for (uint32_t i = 1; g->status == MYR_GROUP_MARCHING && i < g->corner_count; i++) {
    along += myr_distance(myr_flat(g->corners[i - 1]), myr_flat(g->corners[i]));
    *corner = g->corners[i];
    if (along > g->front - g->extent.middle && !nth--)
      return true;
  }
  return false;
}

bool myr_view_next_slot(const myr_world *world, uint32_t group, myr_slot_cursor *cursor,
                        myr_vec3 *slot) {
  for (; cursor->population < world->population_count; cursor->population++, cursor->row = 0)
    for (const myr_population *p = world->populations[cursor->population];
         cursor->row < myr_live(p);) {
      uint32_t row = cursor->row++;
      if (myr_group_number(p, row) != group || !(myr_memberships_of(p)[row].flags & MYR_HAS_SLOT))
        continue;
      *slot = myr_slot_position(myr_own_group(p, row), &myr_memberships_of(p)[row]);
      return true;
    }
  return false;
}
