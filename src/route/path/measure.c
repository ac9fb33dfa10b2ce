/* How far it is to walk somewhere, for choosing between destinations. */
#include "ground/ground.h"
#include "route/pathfinder.h"

enum { MEASURING_NODES = 1000, MEASURING_CAPACITY = 16384 };

#define LIKELY_EXCESS 1.25F /* of an unfinished search's path over the least that it could be */

myr_status myr_create_measurer(const myr_allocator *allocator, myr_pathfinder **finder,
                               myr_error *error) {
  myr_pathfinder_def def = {sizeof def, *allocator, MEASURING_CAPACITY};
  return myr_pathfinder_create(&def, finder, error);
}

float myr_measure_way(myr_pathfinder *finder, const myr_terrain *terrain, const myr_journey *j,
                      uint32_t *nodes) {
  myr_path_query query = {sizeof query, j->from, j->to, j->radius, j->within, INFINITY, j->keys, 0};
  uint32_t left = MEASURING_NODES;
  myr_status status = myr_pathfinder_begin(finder, terrain, &query, NULL);
  if (status == MYR_PENDING)
    status = myr_pathfinder_advance(finder, terrain, &left);
  *nodes = MEASURING_NODES - left;
  if (status == MYR_OK)
    return (float)myr_pathfinder_grid_length(finder);
  if (status == MYR_UNREACHABLE || status == MYR_INVALID)
    return FLT_MAX;
  float straight = myr_ground_distance(myr_ground_of(terrain), j->from, j->to);
  return myr_max(myr_least_path_length(finder), straight) * LIKELY_EXCESS;
}
