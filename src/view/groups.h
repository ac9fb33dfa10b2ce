/* Groups, with their routes and slots. */
#ifndef MYR_VIEW_GROUPS_H
#define MYR_VIEW_GROUPS_H

#include "myriad/group.h"
#include "view/population.h"

/* Applies a scene's commands to its groups at once, so that they are there from the start. */
MYR_PRIVATE_API void myr_view_place_groups(myr_world *world);

/* The corners that a marching group has ahead of it. False past the last. */
MYR_PRIVATE_API bool myr_view_group_corner(const myr_world *world, uint32_t group, uint32_t nth,
                                           myr_vec3 *corner);

/* Start it as zeros. */
typedef struct myr_slot_cursor {
  uint32_t population, row;
} myr_slot_cursor;

/* False past the last of a group's slots. */
MYR_PRIVATE_API bool myr_view_next_slot(const myr_world *world, uint32_t group,
                                        myr_slot_cursor *cursor, myr_vec3 *slot);

#endif
