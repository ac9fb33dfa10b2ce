/* Places. Tools read them through myriad/place.h. */
#ifndef MYR_VIEW_PLACES_H
#define MYR_VIEW_PLACES_H

#include "base/compiler.h"
#include "myriad/place.h"

/* As myr_world_set_places, for one that a patched scene may replace. */
MYR_PRIVATE_API myr_status myr_view_put_scene_place(myr_world *world, uint32_t number,
                                                    const myr_place_def *place);
MYR_PRIVATE_API bool myr_view_has_ground_for_place(const myr_world *world, myr_vec3 position);

#endif
