/* Picking points to stand on, as a brain's `pick_point` does. Nobody else can pick a point that a
 * member holds. It is freed when its holder picks again, leaves it or ends. */
#ifndef MYRIAD_POINTS_H
#define MYRIAD_POINTS_H

#include "myriad/world.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct myr_point_query {
  uint32_t size;
  float radius; /* metres from `around`; default 10 */
  float climb;  /* metres above or below it; by default there is no limit */
  uint32_t threat_count;
  const myr_vec3
      *threats; /* from all of which the whole body must be hidden; not with request_rays */
  const myr_vec3 *around; /* one for each member; NULL is where each stands */
  /* The highest wins, and of equals the nearest to `around`, or on foot if that is NULL. A score
   * that is not above 0 rules the point out. NULL gives every point 1. It may make only the calls
   * that take a const world. */
  float (*score)(void *context, myr_subject member, myr_vec3 candidate);
  void *context;
  /* In place of `score`, for languages whose callbacks cannot take a struct by value. */
  float (*score_by_pointer)(void *context, const myr_subject *member, const myr_vec3 *candidate);
} myr_point_query;

MYR_API void myr_point_query_init(myr_point_query *query, size_t size);

/* Gives each member in turn the best free point that it can reach, in place of any that it holds.
 * Where there is none, the place is not `known`. It answers at once, outside any budget, and queues
 * one command for each member. It is not allowed during a tick.
 *
 * Their brains must have a `pick_point`, or else their populations MYR_CAPABILITY_POINTS. */
MYR_API myr_status myr_world_pick_points(myr_world *world, const myr_point_query *query,
                                         const myr_subject *members, uint32_t count,
                                         myr_place *points);
MYR_API myr_status myr_world_release_points(myr_world *world, const myr_subject *members,
                                            uint32_t count);

/* As the latest tick had it. It is not `known` if the member holds none, or is not alive. */
MYR_API myr_place myr_member_picked_point(const myr_world *world, myr_subject member);

#ifdef __cplusplus
}
#endif
#endif
