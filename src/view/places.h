/* Places. Tools read them through myriad/place.h. */
#ifndef MYR_VIEW_PLACES_H
#define MYR_VIEW_PLACES_H

#include "base/compiler.h"
#include "myriad/place.h"

/* As myr_world_set_places, for one that a patched scene may replace. */
MYR_PRIVATE_API myr_status myr_view_put_scene_place(myr_world *world, uint32_t number,
                                                    const myr_place_def *place);
MYR_PRIVATE_API bool myr_view_has_ground_for_place(const myr_world *world, myr_vec3 position);

/* It starts as zeros. */
typedef struct myr_spot_cursor {
  uint32_t population, row;
} myr_spot_cursor;

/* Goes through the spots of all who are in a queue. False past the last. */
MYR_PRIVATE_API bool myr_view_next_queue_spot(const myr_world *world, myr_spot_cursor *cursor,
                                              myr_vec3 *spot);

#endif
