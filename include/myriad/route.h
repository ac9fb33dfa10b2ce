/* Shortest paths on a terrain, searched in slices.
 *
 * A path is the cheapest 8-way one on the grid, by the costs of its materials, that cuts no corner
 * and fits the body. It is then pulled straight. */
#ifndef MYRIAD_ROUTE_H
#define MYRIAD_ROUTE_H

#include "myriad/terrain.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Holds one search at a time. */
typedef struct myr_pathfinder myr_pathfinder;

typedef struct myr_pathfinder_def {
  uint32_t size;
  myr_allocator allocator;
  /* Jump points that one search may hold, at about 50 bytes each; default 65,536. One for each cell
   * is always enough. */
  uint32_t node_capacity;
} myr_pathfinder_def;

MYR_API void myr_pathfinder_def_init(myr_pathfinder_def *def, size_t size);
MYR_API myr_status myr_pathfinder_create(const myr_pathfinder_def *def, myr_pathfinder **finder,
                                         myr_error *error);
MYR_API void myr_pathfinder_destroy(myr_pathfinder *finder);

typedef struct myr_path_query {
  uint32_t size;
  myr_vec3 from, to;
  float radius;     /* of the body; see myr_terrain_add_body */
  float within;     /* if `to` cannot be reached, somewhere this near to it will do */
  float max_length; /* times cost: a dearer path counts as unreachable; by default there is no limit
                     */
  uint32_t keys;    /* that the body holds, for links and doors */
  uint32_t unused;  /* makes its size a multiple of 8, so that it can grow */
} myr_path_query;

MYR_API void myr_path_query_init(myr_path_query *query, size_t size);

/* Drops any search under way and sets up a new one. Gives MYR_PENDING, or MYR_UNREACHABLE where
 * the two ends are not connected, which takes no search to know. */
MYR_API myr_status myr_pathfinder_begin(myr_pathfinder *finder, const myr_terrain *terrain,
                                        const myr_path_query *query, myr_error *error);

/* Expands at most `*budget` nodes, and subtracts those that it did. Gives MYR_PENDING, MYR_OK,
 * MYR_UNREACHABLE, or MYR_PARTIAL where the nodes ran out: the path is then the first part of a way
 * to the goal, and a search from its end gives the next. How a search is sliced never changes its
 * path. If the terrain is edited meanwhile, the path may be longer than the shortest, or cross the
 * edit. */
MYR_API myr_status myr_pathfinder_advance(myr_pathfinder *finder, const myr_terrain *terrain,
                                          uint32_t *budget);

/* The found path's length in metres along the grid, before it is pulled straight. */
MYR_API double myr_pathfinder_grid_length(const myr_pathfinder *finder);

/* Writes the corners after `from`, ending with `to`. Gives MYR_PARTIAL if they stop short of that,
 * and the search's own status, with no points, if it has found no path. */
MYR_API myr_status myr_pathfinder_points(const myr_pathfinder *finder, const myr_terrain *terrain,
                                         myr_vec3 *points, uint32_t capacity, uint32_t *count);
/* The same, and for each point, the link that leads to it from the one before, or MYR_NONE. */
MYR_API myr_status myr_pathfinder_points_and_links(const myr_pathfinder *finder,
                                                   const myr_terrain *terrain, myr_vec3 *points,
                                                   uint32_t *links, uint32_t capacity,
                                                   uint32_t *count);

#ifdef __cplusplus
}
#endif
#endif
