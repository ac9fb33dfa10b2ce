/* Where a member is walking to, and by which way. */
#ifndef MYR_VIEW_ROUTES_H
#define MYR_VIEW_ROUTES_H

#include "base/buffer.h"
#include "myriad/commands.h"
#include "view/population.h"

typedef struct myr_walk_view {
  myr_vec3 destination; /* x is NaN if it has none, or is making for a material */
  uint32_t field;       /* the slot of the flow field that it follows, or MYR_NONE */
} myr_walk_view;

MYR_PRIVATE_API myr_walk_view myr_view_walk(const myr_population_view *p, uint32_t row);

/* Adds the corners ahead of a moving member, each a myr_vec3, and returns how many. A field is
 * followed for at most `cells`. */
MYR_PRIVATE_API uint32_t myr_view_way_ahead(const myr_population_view *p, uint32_t row,
                                            uint32_t cells, myr_buffer *out);

/* Sets a scene's zone at once, with no command. `layer` is an influence layer, or MYR_NONE. */
MYR_PRIVATE_API myr_status myr_view_place_cost_zone(myr_world *world, uint32_t number,
                                                    uint32_t layer, const myr_cost_zone *zone,
                                                    myr_error *error);

#endif
