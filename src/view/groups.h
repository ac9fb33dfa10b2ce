/* Groups, with their lanes. */
#ifndef MYR_VIEW_GROUPS_H
#define MYR_VIEW_GROUPS_H

#include "myriad/group.h"
#include "view/population.h"

/* Applies a scene's commands to its groups at once, so that they are there from the start. */
MYR_PRIVATE_API void myr_view_place_groups(myr_world *world);

#endif
