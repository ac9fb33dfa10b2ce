/* The terrain as a whole, and the places on it where a body may be put. */
#ifndef MYR_VIEW_GROUND_H
#define MYR_VIEW_GROUND_H

#include "base/compiler.h"
#include "base/vec3.h"
#include "myriad/population.h"

/* Changes with any cell's material. It has 53 bits, which a JSON number holds exactly. */
MYR_PRIVATE_API uint64_t myr_view_terrain_revision(const myr_terrain *terrain);
/* For a world that has one. The copy outlives it, and may be prepared for other bodies. */
MYR_PRIVATE_API myr_status myr_view_copy_terrain(const myr_world *world, myr_terrain **copy,
                                                 myr_error *error);
/* By myr_material, and then NULL. */
MYR_PRIVATE_API const char *const *myr_view_material_names(const myr_terrain *terrain);

/* Whether a member of this definition could spawn there. */
MYR_PRIVATE_API myr_status myr_view_check_placement(const myr_population_def *def,
                                                    const myr_terrain *terrain,
                                                    const myr_placement *placement,
                                                    myr_error *error);
MYR_PRIVATE_API bool myr_view_has_open_ground(const myr_terrain *terrain, myr_box box);

/* For telling a user of a link or a box that can never do anything. `end` is 0 for its `from`. */
MYR_PRIVATE_API bool myr_view_link_end_has_floor(const myr_terrain *terrain, uint32_t link,
                                                 uint32_t end);
MYR_PRIVATE_API bool myr_view_has_floor(const myr_terrain *terrain, myr_box box);

MYR_PRIVATE_API float myr_view_body_height(const myr_level *level);
/* The square metres of floor that were baked with that material. */
MYR_PRIVATE_API float myr_view_material_area(const myr_level *level, myr_material material);

/* At the height of the floor that it means. */
MYR_PRIVATE_API myr_vec3 myr_view_on_floor(const myr_terrain *terrain, myr_vec3 point);

/* Where the terrain has not been prepared for `radius`, these two look for any open cell. */
/* An open place that `random` chooses, or the terrain's corner if there is none. */
MYR_PRIVATE_API myr_vec3 myr_view_random_place(const myr_terrain *terrain, float radius,
                                               uint64_t random);
/* The position itself if it is open, and otherwise the nearest open place, however far. */
MYR_PRIVATE_API myr_vec3 myr_view_nearest_place(const myr_terrain *terrain, float radius,
                                                myr_vec3 position);

/* Where a world would move a body that an edit had buried at `position`. The terrain may be NULL.
 */
MYR_PRIVATE_API myr_vec3 myr_view_out_of_walls(const myr_terrain *terrain, float radius,
                                               myr_vec3 position);

#endif
