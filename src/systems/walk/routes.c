/* Serves waiting walkers in turn, from the pathfinder or from the host. */
#include "systems/sort/sort.h"
#include "systems/walk/walk.h"

#include <string.h>

enum { ROUTE_BATCH = 64, MOST_POINTS = 256 };

/* The next walker that wants a route, which then holds one from the pool, unless it walks by a
 * field and there is none to spare. Each tick looks at each row at most once. */
static uint32_t next_request(myr_population *p) {
  myr_walkers *w = myr_walkers_of(p);
  while (!p->state.paused && myr_walking_of(p)->routes_scanned < myr_live(p)) {
    uint32_t first =
        myr_walking_of(p)->route_cursor < myr_live(p) ? myr_walking_of(p)->route_cursor : 0;
    uint32_t length = myr_live(p) - myr_max_u32(first, myr_walking_of(p)->routes_scanned);
    const uint8_t *found = memchr(w->request + first, MYR_ROUTE_WANTED, length);
    uint32_t end = found ? (uint32_t)(found - w->request) + 1 : first + length;
    /* With the pool empty the cursor stays on the first in line, which the next free route is for.
     */
    if (found && !myr_route_reserve(&w->pool, &w->trips[end - 1], myr_route_limit(p)) &&
        !(w->guide[end - 1] & MYR_GUIDE_BY_FLOW)) {
      myr_walking_of(p)->route_cursor = end - 1;
      p->world->stats.route_pool_waits++;
      myr_walking_of(p)->routes_scanned = myr_live(p);
      break;
    }
    myr_walking_of(p)->routes_scanned += end - first;
    myr_walking_of(p)->route_cursor = end;
    if (found) {
      w->request[end - 1] = MYR_ROUTE_ASKED;
      return end - 1;
    }
  }
  return MYR_NONE;
}

/* The row of a walker that still wants the answer to this order, or MYR_NONE. */
static uint32_t asker_row(const myr_world *world, uint64_t id, uint32_t order) {
  uint32_t row = myr_row_of(world, id);
  if (row >= MYR_SLOT_PENDING)
    return MYR_NONE;
  const myr_walkers *w = myr_walkers_of(myr_population_of(world, id));
  return w->request[row] && w->request[row] != MYR_FLOW_WANTED && w->trips[row].order == order
             ? row
             : MYR_NONE;
}

/* Returns whether the pathfinder is free again. */
static bool advance_search(myr_world *world) {
  myr_pathfinder *finder = myr_routing_of(world)->pathfinder;
  myr_search_turn *turn = &myr_routing_of(world)->turn;
  uint32_t row = turn->searcher ? asker_row(world, turn->searcher, turn->order) : MYR_NONE;
  if (row != MYR_NONE) {
    uint32_t allowed = myr_budget_left(world, MYR_WORK_ROUTE_NODES), left = allowed, count;
    const myr_walkers *w = myr_walkers_of(myr_population_of(world, turn->searcher));
    finder->listener = myr_corridor_listener(&myr_routing_of(world)->flows, turn->field - 1);
    myr_status status = myr_pathfinder_advance(finder, w->foreseen.terrain, &left);
    world->tick.spent[MYR_WORK_ROUTE_NODES] += allowed - left;
    if (status == MYR_PENDING)
      return false;
    if (finder->listener.hear)
      myr_trace_path(finder, w->foreseen.terrain, finder->listener);
    myr_vec3 points[MOST_POINTS];
    uint32_t passage =
        myr_read_path_to_passage(finder, w->foreseen.terrain, points, w->pool.points_each, &count);
    myr_walk_deliver(w, row, points, count, passage);
  }
  *turn = (myr_search_turn){0};
  return true;
}

/* Returns whether it needed one. */
static bool begin_search(myr_population *p, uint32_t row) {
  myr_routing *routing = myr_routing_of(p->world);
  const myr_walkers *w = myr_walkers_of(p);
  uint32_t field = 0;
  if (w->guide[row] & MYR_GUIDE_BY_FLOW && !myr_still_needs_path(p, row, &field))
    return false;
  myr_path_query query = {.size = sizeof query,
                          .from = myr_position(p, row),
                          .to = myr_trip_end(w, row),
                          .radius = p->radius[row],
                          .within = w->trips[row].within,
                          .max_length = myr_walk_longest_route(w, row),
                          .keys = myr_keys_of(w, row)};
  myr_pathfinder_begin(routing->pathfinder, w->foreseen.terrain, &query, NULL);
  routing->turn = (myr_search_turn){p->ids[row], w->trips[row].order, field};
  return true;
}

/* Populations take turns, a search each, since any search may use up the tick's nodes. */
static void search_routes(myr_world *world) {
  uint32_t *turn = &world->state.turns[MYR_WORK_ROUTES], count = world->population_count;
  for (uint32_t idle = 0; advance_search(world) && idle < count;) {
    if (myr_routing_of(world)->loan.is_wanted || !myr_budget_left(world, MYR_WORK_ROUTES) ||
        !myr_budget_left(world, MYR_WORK_ROUTE_NODES))
      return;
    myr_population *p = world->populations[*turn % count];
    *turn = *turn % count + 1;
    uint32_t row = next_request(p);
    idle = row == MYR_NONE ? idle + 1 : 0;
    if (row != MYR_NONE)
      world->tick.spent[MYR_WORK_ROUTES] += begin_search(p, row);
  }
}

static myr_route_request route_request_of(const myr_population *p, uint32_t row) {
  const myr_trip *trip = &myr_walkers_of(p)->trips[row];
  return (myr_route_request){
      myr_position(p, row), myr_trip_end(myr_walkers_of(p), row),  p->radius[row],
      trip->within,         myr_subject_of(p->world, p->ids[row]), trip->order};
}

static uint32_t ask_host_for_routes(void *context, uint32_t claimant, uint32_t allowance) {
  myr_world *world = context;
  myr_population *p = world->populations[claimant];
  myr_route_request requests[ROUTE_BATCH];
  uint32_t asked = 0;
  for (uint32_t count = ROUTE_BATCH, row; count == ROUTE_BATCH; asked += count) {
    for (count = 0; count < myr_min_u32(allowance - asked, ROUTE_BATCH) &&
                    (row = next_request(p)) != MYR_NONE;) {
      if (myr_walkers_of(p)->status[row] == MYR_WALK_WAITING)
        myr_walkers_of(p)->trips[row].best = 0;
      requests[count++] = route_request_of(p, row);
    }
    if (count && !world->is_headless)
      world->def.request_routes(world->def.context, world, requests, count);
    if (count)
      myr_hand_over(world, (myr_handover){0});
  }
  return asked;
}

void myr_serve_routes(myr_world *world) {
  if (world->def.request_routes)
    myr_share_budget(world, MYR_WORK_ROUTES, ask_host_for_routes);
  else if (myr_routing_of(world)->pathfinder)
    search_routes(world);
  for (uint32_t i = 0; i < world->population_count; i++) {
    myr_population *p = world->populations[i];
    myr_fence_cursor(p, myr_walking_of(p)->route_cursor,
                     myr_walkers_of(p)->pool.capacity ? myr_walking_of(p)->routes_scanned
                                                      : myr_live(p));
    myr_walking_of(p)->routes_scanned = 0;
  }
}

myr_status myr_world_answer_route(myr_world *world, const myr_route_request *route,
                                  const myr_vec3 *points, uint32_t count) {
  myr_population *p;
  uint32_t row;
  MYR_TRY(myr_get_member(world, route->subject, &p, &row));
  if (count && !points)
    return myr_fail(&world->error, MYR_INVALID, "the route's points are NULL");
  for (uint32_t i = 0; i < count; i++)
    MYR_TRY(myr_check_position(points[i], "a route's point", &world->error));
  if (asker_row(world, myr_id_of(route->subject), route->ticket) == MYR_NONE)
    return myr_fail(&world->error, MYR_STALE, "the member no longer wants this route");
  myr_walk_deliver(myr_walkers_of(p), row, points, count, MYR_NONE);
  myr_notify(world, (myr_input){MYR_INPUT_ROUTE, route->ticket, myr_id_of(route->subject), points,
                                count * sizeof *points});
  return MYR_OK;
}

void myr_repeat_routes(const myr_population *p) {
  myr_world *world = p->world;
  for (uint32_t row = 0; world->def.request_routes && row < myr_live(p); row++)
    if (myr_walkers_of(p)->request[row] == MYR_ROUTE_ASKED) {
      myr_route_request request = route_request_of(p, row);
      world->def.request_routes(world->def.context, world, &request, 1);
    }
}
