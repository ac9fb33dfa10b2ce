/* Serves waiting walkers in turn, from the pathfinder or from the host. */
#include "systems/sort/sort.h"
#include "systems/walk/walk.h"

#include <string.h>

enum { ROUTE_BATCH = 64, NODES_A_REQUEST = 7 };

/* The automatic budgets. A node is about a tenth of a microsecond's work. */
enum {
  NODES_A_MEMBER = 40, /* a second */
  LEAST_NODES = 4096,  /* a tick */
  HURRIED_NODES = 32768,
  LEAST_REQUESTS = 64 /* to the host, a tick */
};

/* Seconds of backlog after which searches hurry. They speed up during the last one. */
#define PATIENCE_A_MEMBER (1 / 1400.0F) /* beyond a small game */
#define SMALL_GAME 2000.0F
#define MOST_PATIENCE 5.5F
#define HOST_SECONDS 3.0F /* in which everybody can ask the host */

/* The walker then holds a route from the pool, unless it walks by a field and there is none to
 * spare. Each tick looks at each row at most once. */
uint32_t myr_next_route_request(myr_population *p) {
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

uint32_t myr_asker_row(const myr_world *world, uint64_t id, uint32_t order) {
  uint32_t row = myr_row_of(world, id);
  if (row >= MYR_SLOT_PENDING)
    return MYR_NONE;
  const myr_walkers *w = myr_walkers_of(myr_population_of(world, id));
  return w->request[row] && w->request[row] != MYR_FLOW_WANTED && w->trips[row].order == order
             ? row
             : MYR_NONE;
}

void myr_charge_search(myr_world *world, uint32_t work) {
  uint32_t *owed = &myr_routing_of(world)->queue.state.owed;
  uint32_t paid = myr_min_u32(work, myr_budget_left(world, MYR_WORK_ROUTE_NODES));
  world->tick.spent[MYR_WORK_ROUTE_NODES] += paid;
  *owed += myr_min_u32(work - paid, UINT32_MAX - *owed);
}

/* A crowd that all asks at once adds about as much again to each tick, for a few seconds. If that
 * is not enough, as in a maze, the pace rises. A small game has time to spare, so it hurries from
 * the start. */
static uint32_t usual_route_nodes(uint32_t members, myr_time dt, myr_time backlog) {
  float steady = myr_max((float)members * NODES_A_MEMBER * myr_seconds(dt), LEAST_NODES);
  float patience = myr_min(((float)members - SMALL_GAME) * PATIENCE_A_MEMBER, MOST_PATIENCE);
  float hurried = HURRIED_NODES * myr_min(myr_seconds(backlog) + 1 - patience, 1);
  return (uint32_t)myr_min(myr_max(steady, hurried), 1e9F);
}

static void set_automatic_budgets(myr_world *world) {
  uint32_t members = 0;
  for (uint32_t i = 0; i < world->population_count; i++)
    members += world->populations[i]->def.flies ? 0 : myr_live(world->populations[i]);
  world->tick.automatic[MYR_WORK_ROUTE_NODES] =
      usual_route_nodes(members, world->dt, myr_routing_of(world)->queue.state.backlog);
  if (world->def.request_routes)
    world->tick.automatic[MYR_WORK_ROUTES] = (uint32_t)myr_clamp(
        (float)members * myr_seconds(world->dt) / HOST_SECONDS, LEAST_REQUESTS, 1e9F);
}

static uint32_t count_requests(const myr_world *world) {
  uint32_t count = 0;
  for (uint32_t i = 0; i < world->population_count; i++) {
    const myr_walkers *w = myr_walkers_of(world->populations[i]);
    const uint8_t *at = w->request,
                  *end = at + (w->pool.room ? myr_live(world->populations[i]) : 0);
    for (at = at < end ? memchr(at, MYR_ROUTE_WANTED, (size_t)(end - at)) : NULL; at && at < end;
         at++)
      count += *at == MYR_ROUTE_WANTED;
  }
  return count;
}

/* Each new request has already cost this tick the choice of a goal, and the test of a straight
 * line. Those cannot wait, so searches make room for them. */
static uint32_t charge_for_new_requests(myr_world *world, uint32_t before) {
  uint32_t now = count_requests(world), left = myr_budget_left(world, MYR_WORK_ROUTE_NODES);
  myr_charge_search(world,
                    myr_min_u32((now - myr_min_u32(before, now)) * NODES_A_REQUEST, left / 8 * 7));
  return now;
}

/* A backlog is forgotten at once, or a crowd that asked in bursts would get bursts of work. */
static void search_routes(myr_world *world) {
  enum { LONGEST = 60 * MYR_TIME_UNITS_PER_SECOND };
  myr_routing *routing = myr_routing_of(world);
  myr_search_queue_state *state = &routing->queue.state;
  uint32_t owed = state->owed;
  state->owed = 0;
  myr_charge_search(world, owed);
  state->unserved = charge_for_new_requests(world, state->unserved);
  myr_search_for_walkers(world);
  state->unserved = state->unserved ? count_requests(world) : 0;
  bool is_behind = state->count || state->owed || !myr_budget_left(world, MYR_WORK_ROUTE_NODES) ||
                   routing->loan.is_wanted || !myr_is_pathfinder_free(routing);
  state->backlog = is_behind ? myr_min_u32(state->backlog, LONGEST) + world->dt : 0;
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
                    (row = myr_next_route_request(p)) != MYR_NONE;) {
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
  set_automatic_budgets(world);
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
  if (myr_asker_row(world, myr_id_of(route->subject), route->ticket) == MYR_NONE)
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
