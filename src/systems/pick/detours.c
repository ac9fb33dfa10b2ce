/* How much longer than the straight line the walk to a candidate is. */
#include "route/pathfinder.h"
#include "systems/cross/cross.h"
#include "systems/pick/pick.h"
#include "systems/walk/walk.h"

enum { MOST_DETOUR_CORNERS = 16, WORK_OF_A_SEARCH = 4 /* candidates, besides one for each node */ };

myr_vec3 myr_start_of_walk(const myr_population *p, uint32_t row) {
  const myr_walkers *w = myr_walkers_of(p);
  return myr_is_crossing(w, row) ? myr_far_end_of(w, row) : myr_position(p, row);
}

/* A path on the grid is too coarse to tell neighbouring candidates apart. */
static float pulled_length(const myr_pathfinder *finder, myr_ground ground, myr_vec3 from,
                           float otherwise) {
  myr_vec3 corners[MOST_DETOUR_CORNERS];
  uint32_t count;
  if (myr_pathfinder_points(finder, ground.terrain, corners, MOST_DETOUR_CORNERS, &count) != MYR_OK)
    return otherwise;
  float length = 0;
  for (uint32_t i = 0; i < count; from = corners[i++])
    length += myr_ground_distance(ground, from, corners[i]);
  return length;
}

float myr_measure_detour(myr_point_search *s, const myr_point_judge *judge) {
  const myr_population *p = judge->population;
  const myr_walkers *w = myr_walkers_of(p);
  myr_pathfinder *finder = myr_picking_of(p->world)->finder;
  myr_journey way = {s->from, judge->candidate, p->radius[judge->row], 0,
                     myr_keys_of(w, judge->row)};
  if (!finder || myr_ground_can_walk_to(w->foreseen, way.from, way.to, way.radius))
    return 0;
  uint32_t nodes;
  float walk = myr_measure_way(finder, w->foreseen.terrain, &way, &nodes);
  s->owed += WORK_OF_A_SEARCH + nodes;
  if (walk == FLT_MAX) /* it can be reached from where the member is by now */
    return 0;
  s->measured = way.to;
  s->walk = pulled_length(finder, w->foreseen, way.from, walk);
  return myr_max(s->walk - myr_ground_distance(w->foreseen, way.from, way.to), 0);
}

/* By the triangle inequality. A pulled path may be a little longer than the shortest. */
float myr_least_detour(const myr_point_search *s, const myr_point_judge *judge) {
  myr_ground ground = myr_walkers_of(judge->population)->foreseen;
  float least = s->walk * 0.95F - myr_ground_distance(ground, s->measured, judge->candidate) -
                myr_ground_distance(ground, s->from, judge->candidate);
  return least > 0 && myr_ground_can_walk_to(ground, judge->candidate, s->measured,
                                             judge->population->radius[judge->row])
             ? least
             : 0;
}
