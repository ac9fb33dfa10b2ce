/* A group's route. It first finds one for its widest member. If that is too tight for the
 * formation, it looks for a wider one that is worth the detour. It borrows the walkers' pathfinder,
 * and spends their budgets. */
#include "systems/group/group.h"

#define DETOUR                                                                                     \
  1.25F /* times the tight route's length, before the time that filing through takes               \
         */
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
  s->attempt = s->goes_on = 0;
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
  query->max_length = s->length * DETOUR + myr_depth_in_files(s, 2);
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

/* Two corners are left for a wide route's way from the start, and to the end. */
static uint32_t read_corners(const myr_group_parts *g, myr_vec3 *corners, uint32_t *count) {
  return myr_read_path_to_passage(myr_routing_of(g->world)->pathfinder, g->world->terrain, corners,
                                  MYR_GROUP_CORNERS - 3, count);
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

/* False if the budget has run out. */
static bool advance_group_search(const myr_group_parts *g) {
  myr_routing *routing = myr_routing_of(g->world);
  uint32_t allowed = myr_budget_left(g->world, MYR_WORK_ROUTE_NODES), left = allowed;
  routing->pathfinder->listener = (myr_way_listener){0};
  myr_status status = myr_pathfinder_advance(routing->pathfinder, g->world->terrain, &left);
  g->world->tick.spent[MYR_WORK_ROUTE_NODES] += allowed - left;
  if (status == MYR_PENDING)
    return false;
  routing->loan.borrower = 0;
  if (g->state->attempt) {
    keep_wide_route(g, status);
  } else if (status == MYR_OK || status == MYR_PARTIAL) {
    keep_tight_route(g, status);
  } else {
    myr_stand_at(g, g->state->corners[0], g->state->heading);
    g->state->status = MYR_GROUP_BLOCKED;
  }
  return true;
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
        (routing->turn.searcher || !myr_budget_left(g->world, MYR_WORK_ROUTES)))
      return false;
    if (!routing->loan.borrower && !begin_group_search(g))
      myr_take_route(g);
    else if (!advance_group_search(g))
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
