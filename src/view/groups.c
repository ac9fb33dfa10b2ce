#include "view/groups.h"

#include "systems/group/group.h"

void myr_view_place_groups(myr_world *world) {
  myr_apply_spare_commands(world, MYR_UNLIMITED);
}
