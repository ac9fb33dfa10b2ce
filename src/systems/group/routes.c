/* A group's route. It first finds one for its widest member. If that is too tight for the
 * formation, it looks for a wider one that is worth the detour. It borrows the walkers' pathfinder,
 * and spends their budgets. */
#include "systems/group/group.h"
#include "systems/zone/zone.h"

/* Times the tight route's length, before the time that filing through takes. */
#define DETOUR 1.25F
#define STUB 1.5F   /* cells: a leg that is shorter only joins an end of the route to the grid */
#define NUDGE 0.25F /* of the way that is left, by which a goal may move with no new search */
#define GOAL_REACH 8.0F /* metres from a goal that cannot be reached, at which a route may end */

/* The widths that routes are prepared for, in metres, from the widest. */
static const float lane_widths[] = {12, 6, 3};

static float radius_for_width(myr_ground ground, uint32_t nth) {
  return myr_min(lane_widths[nth], myr_ground_grain(ground) * MYR_MAX_BODY_CELLS) / 2;
}

myr_status myr_admit_group_widths(myr_world *world, myr_error *error) {
  bool has_searches = world->def.group_capacity && world->terrain && !world->def.request_routes;
  for (uint32_t i = 0; has_searches && i < MYR_COUNT_OF(lane_widths); i++)
    MYR_TRY(myr_terrain_add_body(world->terrain, radius_for_width(world->ground, i), error));
  return MYR_OK;
}

static bool find_room(myr_ground ground, myr_vec3 point, float radius, float reach,
                      myr_vec3 *found) {
  *found = point;
  return myr_ground_can_walk_to(ground, point, point, radius) ||
         myr_terrain_nearest_open(ground.terrain, point, radius, reach, found, NULL) == MYR_OK;
}

myr_vec3 myr_open_place_for(const myr_group_parts *g, myr_vec3 point) {
  myr_ground ground = g->world->ground;
  myr_vec3 found;
  point.y = myr_ground_has_heights(ground) ? myr_ground_nearest_height(ground, point) : 0;
  bool is_found = find_room(ground, point, g->state->radius,
                            g->state->radius * 2 + myr_ground_grain(ground), &found);
  return is_found && myr_ground_can_walk_to(ground, point, found, 0) ? found : point;
}

static void set_corner_count(myr_group *g, uint32_t count) {
  g->corner_count = count;
  g->length = 0;
  for (uint32_t i = 1; i < count; i++)
    g->length += myr_distance(myr_flat(g->corners[i - 1]), myr_flat(g->corners[i]));
}

static uint32_t borrower_of(const myr_group_parts *g) {
  return (uint32_t)(g->state - myr_grouping_of(g->world)->groups) + 1;
}

void myr_plan_group_route(const myr_group_parts *g, myr_vec3 from) {
  myr_group *s = g->state;
  myr_search_loan *loan = &myr_routing_of(g->world)->loan;
  loan->borrower = loan->borrower == borrower_of(g) ? 0 : loan->borrower;
  s->status = MYR_GROUP_PLANNING;
  s->attempt = s->goes_on = s->heeds_zones = 0;
  s->corners[0] = myr_open_place_for(g, from);
  s->ground_version = myr_ground_version(g->world->ground);
  set_corner_count(s, 1);
  if (myr_ground_has_walls(g->world->ground))
    return;
  s->corners[1] = myr_open_place_for(g, s->goal);
  set_corner_count(s, 2);
  myr_take_route(g);
}

bool myr_is_group_route_open(const myr_group_parts *g) {
  const myr_group *s = g->state;
  float end = 0, tail = s->front - s->extent.middle;
  for (uint32_t i = 1; i < s->corner_count; i++) {
    float start = end;
    end += myr_distance(myr_flat(s->corners[i - 1]), myr_flat(s->corners[i]));
    if (end > tail &&
        !myr_ground_can_walk_to(g->world->ground, start < tail ? s->position : s->corners[i - 1],
                                s->corners[i], s->radius))
      return false;
  }
  return true;
}

float myr_group_toll(const myr_group_parts *g, myr_vec3 from, myr_vec2 to) {
  const myr_zones *zones = myr_zones_of(g->world);
  return zones->state.top
             ? myr_zone_cost_along(zones, g->world->ground, g->state->categories, from, to)
             : 0;
}

static float toll_through(const myr_group_parts *g, myr_vec3 from, const myr_vec3 *corners,
                          uint32_t count) {
  float toll = 0;
  for (uint32_t i = 0; i < count; i++)
    toll += myr_group_toll(g, i ? corners[i - 1] : from, myr_flat(corners[i]));
  return toll;
}

static float route_toll(const myr_group_parts *g) {
  return toll_through(g, g->state->corners[0], g->state->corners + 1, g->state->corner_count - 1);
}

/* From its front, since a new route would not save the ranks that are already in a zone. */
bool myr_review_group_toll(const myr_group_parts *g) {
  myr_group *s = g->state;
  uint32_t next = 1, cursor = 0;
  for (float end = 0; next < s->corner_count; next++) {
    end += myr_distance(myr_flat(s->corners[next - 1]), myr_flat(s->corners[next]));
    if (end > s->front)
      break;
  }
  float toll = toll_through(g, myr_lane_at(g, s->front, &cursor).position, s->corners + next,
                            s->corner_count - next);
  s->toll = myr_min(s->toll, toll);
  return toll > s->toll * DETOUR + MYR_SLIGHT_TOLL * 2;
}

static myr_vec3 point_on_leg(const myr_group_parts *g, myr_vec3 from, myr_vec3 to, float share) {
  return myr_ground_end_of_line(myr_ground_at(g->world->ground, from.y), from,
                                myr_flat(myr_mix3(from, to, share)));
}

static bool may_bend(const myr_group_parts *g, myr_vec3 pivot, myr_vec3 end, myr_vec3 goal) {
  myr_journey way = {pivot, goal, g->state->radius, 0, g->state->keys};
  return myr_distance3(end, goal) <= myr_distance3(pivot, end) * NUDGE &&
         myr_ground_way(g->world->ground, &way) == MYR_WAY_STRAIGHT;
}

/* A new route would form the ranks afresh, which breaks up a column that is filing through a door.
 * The bend is well ahead, so that no slot moves and the next few orders can use it too. */
bool myr_bend_group_route(const myr_group_parts *g) {
  myr_group *s = g->state;
  uint32_t last = s->corner_count - 1;
  if (!last || s->goes_on || last + 1 == MYR_GROUP_CORNERS)
    return false;
  myr_vec3 start = s->corners[last - 1], end = s->corners[last];
  myr_vec3 goal = myr_open_place_for(g, s->goal);
  float leg = myr_distance(myr_flat(start), myr_flat(end));
  float ahead = s->length - s->front - s->pitch * 2, left = leg <= ahead ? leg : ahead / 2;
  if (left <= 0)
    return false;
  myr_vec3 pivot = point_on_leg(g, start, end, 1 - left / leg);
  if (!may_bend(g, pivot, end, goal))
    return false;
  myr_cut_lane(g, s->length - left);
  if (myr_distance3(end, goal) > 0 && leg - left > 0.01F)
    s->corners[last++] = pivot;
  s->corners[last] = goal;
  set_corner_count(s, last + 1);
  return true;
}

static bool route_has_room(const myr_group_parts *g, float radius) {
  const myr_group *s = g->state;
  for (uint32_t i = 1; i < s->corner_count; i++)
    if (!myr_ground_can_walk_to(g->world->ground, s->corners[i - 1], s->corners[i], radius))
      return false;
  return true;
}

/* False if this attempt is not worth making. Either end may have to be moved out into the open. */
static bool widen_query(const myr_group_parts *g, myr_path_query *query) {
  const myr_group *s = g->state;
  myr_ground ground = g->world->ground;
  float radius = radius_for_width(ground, s->attempt - 1);
  float needed = s->full_extent.half_width + s->radius;
  float narrower =
      s->attempt < MYR_COUNT_OF(lane_widths) ? radius_for_width(ground, s->attempt) : 0;
  myr_vec3 start = s->corners[0], end = s->corners[s->corner_count - 1];
  query->radius = radius;
  query->within = 0;
  query->max_length = (s->length + route_toll(g)) * DETOUR + myr_depth_in_files(s, 2);
  return needed > myr_max(narrower, radius / 2) && radius > s->radius && !s->goes_on &&
         myr_ground_admits(ground, radius) && !route_has_room(g, myr_min(radius, needed)) &&
         find_room(ground, start, radius, radius * 2, &query->from) &&
         find_room(ground, end, radius, radius * 2, &query->to) &&
         myr_ground_can_walk_to(ground, start, query->from, s->radius) &&
         myr_ground_can_walk_to(ground, query->to, end, s->radius);
}

/* False once it has no more searches to make. */
static bool begin_group_search(const myr_group_parts *g) {
  myr_group *s = g->state;
  myr_routing *routing = myr_routing_of(g->world);
  myr_path_query query = {.size = sizeof query,
                          .from = s->corners[0],
                          .to = myr_open_place_for(g, s->goal),
                          .radius = s->radius,
                          .within = GOAL_REACH + s->full_extent.half_width,
                          .max_length = FLT_MAX,
                          .keys = s->keys};
  while (s->attempt && s->attempt <= MYR_COUNT_OF(lane_widths) && !widen_query(g, &query))
    s->attempt++;
  if (s->attempt > MYR_COUNT_OF(lane_widths))
    return false;
  routing->pathfinder->listener = (myr_way_listener){0};
  if (myr_pathfinder_begin(routing->pathfinder, g->world->terrain, &query, NULL) == MYR_INVALID)
    routing->pathfinder->search.status = MYR_UNREACHABLE;
  routing->loan.borrower = borrower_of(g);
  g->world->tick.spent[MYR_WORK_ROUTES]++;
  return true;
}

static void add_corner(myr_group *g, myr_vec3 corner) {
  if (myr_distance(myr_flat(corner), myr_flat(g->corners[g->corner_count - 1])) > 0.01F)
    g->corners[g->corner_count++] = corner;
}

static void drop_corner(myr_group *g, uint32_t index) {
  for (g->corner_count--; index < g->corner_count; index++)
    g->corners[index] = g->corners[index + 1];
}

/* The lane goes straight on from each end of the route, so a stub that points back would fold the
 * formation up. Its corner moves half way down the next leg, or else the route ends there. */
static void remove_stub(const myr_group_parts *g, uint32_t end, uint32_t next, uint32_t third) {
  myr_group *s = g->state;
  myr_ground ground = g->world->ground;
  float stub = myr_ground_grain(ground) * STUB;
  if (s->corner_count < 3 || myr_distance3(s->corners[end], s->corners[next]) >= stub)
    return;
  myr_vec3 corner = point_on_leg(g, s->corners[third], s->corners[next], 0.5F);
  if (myr_distance3(corner, s->corners[end]) >= stub &&
      myr_ground_can_walk_to(ground, corner, s->corners[end], s->radius))
    s->corners[next] = corner;
  else
    drop_corner(s, end);
}

static void finish_route(const myr_group_parts *g) {
  myr_group *s = g->state;
  remove_stub(g, 0, 1, 2);
  if (!s->goes_on)
    remove_stub(g, s->corner_count - 1, s->corner_count - 2, s->corner_count - 3);
  set_corner_count(s, s->corner_count);
  s->toll = route_toll(g);
  myr_take_route(g);
}

/* Two corners are left for a wide route's way from the start, and to the end. */
static uint32_t read_corners(const myr_group_parts *g, myr_vec3 *corners, uint32_t *count) {
  myr_path_part part = myr_read_path_to_passage(myr_routing_of(g->world)->pathfinder,
                                                g->world->terrain, corners, MYR_GROUP_CORNERS - 3);
  myr_charge_search(g->world, part.work);
  *count = part.count;
  return part.passage;
}

static void keep_tight_route(const myr_group_parts *g, myr_status status) {
  myr_group *s = g->state;
  myr_vec3 corners[MYR_GROUP_CORNERS];
  uint32_t count, passage = read_corners(g, corners, &count);
  for (uint32_t i = 0; i < count; i++)
    add_corner(s, corners[i]);
  /* A goal that is in a wall ends the path all the same. */
  if (s->corner_count > 1 && passage == MYR_NONE &&
      !myr_ground_can_walk_to(g->world->ground, s->corners[s->corner_count - 2],
                              s->corners[s->corner_count - 1], 0))
    s->corner_count--;
  set_corner_count(s, s->corner_count);
  s->goes_on = passage != MYR_NONE || status == MYR_PARTIAL || count == MYR_GROUP_CORNERS - 3;
  s->resume = passage == MYR_NONE ? s->corners[s->corner_count - 1]
                                  : myr_links_of(g->world->terrain)->passages[passage].to;
  s->attempt++;
}

static void keep_wide_route(const myr_group_parts *g, myr_status status) {
  myr_group *s = g->state;
  myr_vec3 corners[MYR_GROUP_CORNERS], end = s->corners[s->corner_count - 1];
  uint32_t count;
  s->attempt++;
  if (status != MYR_OK || read_corners(g, corners, &count) != MYR_NONE || !count ||
      count == MYR_GROUP_CORNERS - 3)
    return;
  s->corner_count = 1;
  if (!myr_ground_can_walk_to(g->world->ground, s->corners[0], corners[0], s->radius))
    add_corner(s, myr_routing_of(g->world)->pathfinder->search.journey.from);
  for (uint32_t i = 0; i + 1 < count; i++)
    add_corner(s, corners[i]);
  if (!myr_ground_can_walk_to(g->world->ground, s->corners[s->corner_count - 1], end, s->radius))
    add_corner(s, corners[count - 1]);
  add_corner(s, end);
  set_corner_count(s, s->corner_count);
  s->attempt = MYR_COUNT_OF(lane_widths) + 1;
}

/* Most routes cross no zone, and a search that ignores them is far quicker. */
static bool must_heed_zones(const myr_group_parts *g) {
  myr_vec3 corners[MYR_GROUP_CORNERS];
  uint32_t count;
  if (g->state->heeds_zones || !myr_zones_of(g->world)->state.top)
    return false;
  read_corners(g, corners, &count);
  return toll_through(g, g->state->corners[0], corners, count) > MYR_SLIGHT_TOLL;
}

/* False if the budget has run out. */
static bool advance_group_search(const myr_group_parts *g) {
  myr_routing *routing = myr_routing_of(g->world);
  routing->pathfinder->listener = (myr_way_listener){0};
  myr_charge_search(g->world, myr_work_on_search(routing->pathfinder, g->world->terrain,
                                                 myr_budget_left(g->world, MYR_WORK_ROUTE_NODES)));
  myr_status status = (myr_status)routing->pathfinder->search.status;
  if (status == MYR_PENDING)
    return false;
  routing->loan.borrower = 0;
  if (must_heed_zones(g)) {
    g->state->heeds_zones = true;
  } else if (g->state->attempt) {
    keep_wide_route(g, status);
  } else if (status == MYR_OK || status == MYR_PARTIAL) {
    keep_tight_route(g, status);
  } else {
    myr_stand_at(g, g->state->corners[0], g->state->heading);
    g->state->status = MYR_GROUP_BLOCKED;
  }
  return true;
}

/* The walkers' own searches must find the pathfinder heeding none. */
static bool advance_with_zones(const myr_group_parts *g) {
  myr_pathfinder *finder = myr_routing_of(g->world)->pathfinder;
  finder->zones = g->state->heeds_zones ? myr_zones_of(g->world) : NULL;
  finder->category = g->state->categories;
  bool has_ended = advance_group_search(g);
  finder->zones = NULL;
  return has_ended;
}

static bool wants_search(const myr_group *g) {
  return g->status == MYR_GROUP_PLANNING && !(g->changes & MYR_NEW_ORDER) && g->slot_count &&
         g->corner_count;
}

/* False if it has to wait. */
static bool search_for_group(const myr_group_parts *g) {
  const myr_routing *routing = myr_routing_of(g->world);
  while (wants_search(g->state)) {
    if (!routing->loan.borrower &&
        (!myr_is_pathfinder_free(routing) || !myr_budget_left(g->world, MYR_WORK_ROUTES)))
      return false;
    if (!routing->loan.borrower && !begin_group_search(g))
      finish_route(g);
    else if (!advance_with_zones(g))
      return false;
  }
  return true;
}

/* Once each group has had a turn, the walkers have a tick's. */
void myr_search_for_groups(myr_world *world) {
  myr_grouping *all = myr_grouping_of(world);
  myr_search_loan *loan = &myr_routing_of(world)->loan;
  for (; myr_routing_of(world)->pathfinder && all->search_turn < all->top; all->search_turn++) {
    myr_group_parts g = myr_parts_of_group(world, all->search_turn);
    loan->borrower =
        loan->borrower == borrower_of(&g) && wants_search(g.state) ? loan->borrower : 0;
    loan->is_wanted = !search_for_group(&g);
    if (loan->is_wanted)
      return;
  }
  *loan = (myr_search_loan){0};
  all->search_turn = 0;
}
