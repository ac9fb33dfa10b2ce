/* The points that members hold, and those that one would choose among. */
#ifndef MYR_VIEW_POINTS_H
#define MYR_VIEW_POINTS_H

#include "myriad/points.h"
#include "view/crowds.h"

/* Whether any of the world's members can hold a point. */
MYR_PRIVATE_API bool myr_view_has_points(const myr_world *world);

/* Adds a myr_square for each point that the member could pick now, by the `pick_point` that it is
 * running or that gave it its point. A value is the point's share of the best score. A very wide
 * search is shown only round its centre. Returns their width, or 0 if it has no such node. */
MYR_PRIVATE_API float myr_view_candidates(const myr_world *world, myr_subject member,
                                          const myr_square_query *query, myr_buffer *out);

#endif
