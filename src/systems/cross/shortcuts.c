/* Having those on a path plan again, when a way opens that may be much shorter. They walk on
 * meanwhile, and their searches wait for the budget like any others. */
#include "systems/cross/cross.h"

#define WORTH_A_SEARCH 0.9F /* the new way might be under this share of the old */

/* Past the list's room, the last one grows: that costs searches, and misses nobody. */
void myr_note_opening(myr_world *world, myr_box one_end, myr_box other_end) {
  myr_link_use *traffic = myr_link_use_of(world);
  myr_opening *last = &traffic->openings[MYR_COUNT_OF(traffic->openings) - 1];
  if (traffic->opening_count < MYR_COUNT_OF(traffic->openings))
    traffic->openings[traffic->opening_count++] = (myr_opening){{one_end, other_end}};
  else
    *last = (myr_opening){
        {myr_box_union(last->ends[0], one_end), myr_box_union(last->ends[1], other_end)}};
}

static float distance_to_box(myr_vec2 point, myr_box box) {
  return myr_distance(point, (myr_vec2){myr_clamp(point.x, box.low.x, box.high.x),
                                        myr_clamp(point.z, box.low.z, box.high.z)});
}

/* No way by any of the openings is shorter. */
static float least_by_openings(const myr_world *world, myr_vec2 from, myr_vec2 to) {
  const myr_link_use *traffic = myr_link_use_of(world);
  const myr_links *links = myr_links_of(world->terrain);
  float there = FLT_MAX, onwards = FLT_MAX;
  for (uint32_t i = 0; i < traffic->opening_count * 2; i++) {
    there = myr_min(there, distance_to_box(from, traffic->openings[i / 2].ends[i % 2]));
    onwards = myr_min(onwards, distance_to_box(to, traffic->openings[i / 2].ends[i % 2]));
  }
  return links && links->has_teleports ? 0 : myr_max(there + onwards, myr_distance(from, to));
}

/* FLT_MAX if it knows only a part of its way. */
static float metres_left(const myr_walkers *w, uint32_t row) {
  const myr_trip *trip = &w->trips[row];
  myr_vec2 end = myr_flat(myr_waypoint(w, row));
  float metres = myr_distance(myr_walker_at(w, row), end);
  myr_route route =
      trip->flags & MYR_TRIP_ROUTED ? w->pool.routes[trip->route - 1] : (myr_route){0};
  for (uint32_t i = route.next; i < route.count; i++) {
    myr_vec2 corner = myr_flat(myr_route_corner(w, row, i));
    metres += myr_distance(end, corner);
    end = corner;
  }
  return myr_heads_for_passage(w, row) || myr_distance(end, trip->destination) > trip->within
             ? FLT_MAX
             : metres;
}

static bool is_on_own_way(const myr_walkers *w, uint32_t row) {
  return w->status[row] == MYR_WALK_MOVING && !w->request[row] && !myr_flow_of(w, row) &&
         !myr_is_crossing(w, row) &&
         !(w->trips[row].flags & (MYR_WALK_FLAG_DIRECT | MYR_WALK_FLAG_CASUAL));
}

/* A field that is not whole knows only the ways that paths have shown it, so a few of its followers
 * look for new ones. `asked` counts them, by its slot. */
static void offer_corridor(const myr_population *p, uint32_t row, uint8_t *asked) {
  enum { MOST_ASKED = 4 };
  const myr_walkers *w = myr_walkers_of(p);
  const myr_flow *flow = myr_flow_of(w, row);
  if (!flow || flow->state.is_whole || asked[flow->number] == MOST_ASKED || w->request[row] ||
      w->status[row] != MYR_WALK_MOVING || w->guide[row] & (MYR_GUIDE_DIGS | MYR_GUIDE_TO_MATERIAL))
    return;
  float left = (float)myr_flow_read(flow, myr_position(p, row), p->radius[row]).distance /
               MYR_FLOW_UNIT * myr_ground_grain(w->ground);
  if (least_by_openings(p->world, myr_walker_at(w, row), w->trips[row].destination) >=
      left * WORTH_A_SEARCH)
    return;
  asked[flow->number]++;
  myr_walk_ask_for_path(w, row);
  w->courses[row].flags |= MYR_COURSE_LAYS_CORRIDOR;
}

static void offer_shortcuts(const myr_population *p) {
  uint8_t asked[MYR_MAX_FLOWS] = {0};
  const myr_walkers *w = myr_walkers_of(p);
  for (uint32_t row = 0; row < myr_live(p); row++) {
    const myr_trip *trip = &w->trips[row];
    offer_corridor(p, row, asked);
    if (!is_on_own_way(w, row) ||
        least_by_openings(p->world, myr_walker_at(w, row), trip->destination) >=
            metres_left(w, row) * WORTH_A_SEARCH)
      continue;
    bool is_on_path =
        !(w->guide[row] & MYR_GUIDE_BY_FLOW) || w->courses[row].flags & MYR_COURSE_BY_PATH;
    if (is_on_path && (trip->flags & MYR_TRIP_ROUTED || myr_heads_for_passage(w, row)))
      w->request[row] = MYR_ROUTE_WANTED;
    else if (is_on_path)
      myr_walk_find_way(w, row, true); /* its straight line may still be the best */
  }
}

void myr_take_shortcuts(myr_world *world) {
  myr_link_use *traffic = myr_link_use_of(world);
  if (!traffic->opening_count)
    return;
  for (uint32_t i = 0; !world->ground.has_host_routes && i < world->population_count; i++)
    offer_shortcuts(world->populations[i]);
  traffic->opening_count = 0;
}
