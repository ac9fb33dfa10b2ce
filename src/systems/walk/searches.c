/* Searching for walkers' routes, within the tick's budget.
 *
 * Most searches need few nodes, so the pathfinder's memory is divided among workers, which run on
 * all threads with equal shares of the budget. A search that outgrows its worker begins again with
 * the whole pathfinder, once the others have ended. Either way it finds the same path.
 *
 * A worker's nodes are only a cache. Its state is its query and the work done, and after a load it
 * does that work again. */
#include "systems/walk/walk.h"

#include <string.h>

enum {
  MOST_POINTS = 256,
  WORK_OF_A_START = 4, /* nodes, for finding a search's ends */
  WORKER_SHARE = 512,  /* of a tick's budget, for which one more worker is used */
  LEAST_SHARE = 32,    /* that is worth a further round */
  FIRST_DEPTH = 2      /* requests a worker, in a tick's first round; it doubles with each */
};

static myr_search_queue *queue_of(const myr_world *world) {
  return &myr_routing_of(world)->queue;
}

typedef struct asker {
  myr_population *p;
  uint32_t row;
} asker;

static bool still_asks(const myr_world *world, uint64_t id, uint32_t order) {
  uint32_t row = id ? myr_asker_row(world, id, order) : MYR_NONE;
  return row != MYR_NONE &&
         myr_walkers_of(myr_population_of(world, id))->request[row] == MYR_ROUTE_ASKED;
}

/* It must still ask. */
static asker asker_of(const myr_world *world, uint64_t id) {
  return (asker){myr_population_of(world, id), myr_row_of(world, id)};
}

static const myr_terrain *terrain_for(asker a) {
  return myr_walkers_of(a.p)->foreseen.terrain;
}

static void begin_query(myr_pathfinder *finder, asker a, myr_journey j, float max_length) {
  myr_path_query query = {sizeof query, j.from, j.to, j.radius, j.within, max_length, j.keys, 0};
  if (myr_pathfinder_begin(finder, terrain_for(a), &query, NULL) == MYR_INVALID)
    finder->search.status = MYR_UNREACHABLE;
}

/* Returns the work of pulling the path straight. It writes only the asker's own row and route. */
static uint32_t deliver_path(const myr_pathfinder *finder, asker a) {
  const myr_walkers *w = myr_walkers_of(a.p);
  myr_vec3 points[MOST_POINTS];
  myr_path_part part =
      myr_read_path_to_passage(finder, terrain_for(a), points, w->pool.points_each);
  myr_walk_deliver(w, a.row, points, part.count, part.passage);
  return part.work;
}

/* ---- The queue ---- */

static void close_gaps(myr_search_queue *q) {
  uint32_t kept = 0;
  for (uint32_t i = 0; i < q->state.count; i++)
    if (q->waiting[i].searcher)
      q->waiting[kept++] = q->waiting[i];
  q->state.count = kept;
}

/* Work that was done before an edit could not be done again after a load. */
static void drop_stale_searches(const myr_world *world) {
  myr_search_queue *q = queue_of(world);
  for (uint32_t i = 0; i < q->state.count; i++)
    if (!still_asks(world, q->waiting[i].searcher, q->waiting[i].order))
      q->waiting[i].searcher = 0;
  close_gaps(q);
  for (myr_search_worker *own = q->workers; own < q->workers + MYR_SEARCH_WORKERS; own++) {
    if (!still_asks(world, own->request.searcher, own->request.order))
      *own = (myr_search_worker){0};
    else if (own->ground !=
             myr_search_ground_digest(terrain_for(asker_of(world, own->request.searcher))))
      own->needs_whole = true;
  }
}

/* Such a search may add to the field, and whether it is needed depends on those before it. */
static bool is_for_field(const myr_world *world, myr_search_request request) {
  asker a = asker_of(world, request.searcher);
  return myr_walkers_of(a.p)->courses[a.row].field != 0;
}

/* Populations take turns, a request each. */
static void fill_queue(myr_world *world, uint32_t length) {
  myr_search_queue *q = queue_of(world);
  uint32_t *turn = &world->state.turns[MYR_WORK_ROUTES], count = world->population_count;
  for (uint32_t idle = 0; idle < count && q->state.count < length;) {
    if (q->state.count && is_for_field(world, q->waiting[q->state.count - 1]))
      return;
    myr_population *p = world->populations[*turn % count];
    *turn = *turn % count + 1;
    uint32_t row = myr_next_route_request(p);
    idle = row == MYR_NONE ? idle + 1 : 0;
    if (row != MYR_NONE)
      q->waiting[q->state.count++] =
          (myr_search_request){p->ids[row], myr_walkers_of(p)->trips[row].order, 0};
  }
}

/* How many at its head the workers may take. */
static uint32_t count_ready(const myr_world *world) {
  const myr_search_queue *q = queue_of(world);
  uint32_t ready = 0, most = myr_min_u32(q->state.count, myr_budget_left(world, MYR_WORK_ROUTES));
  while (ready < most && !is_for_field(world, q->waiting[ready]))
    ready++;
  return ready;
}

/* ---- The workers ---- */

typedef struct search_round {
  const myr_world *world;
  uint32_t ready, share, count;
  uint32_t workers[MYR_SEARCH_WORKERS], spent[MYR_SEARCH_WORKERS];
} search_round;

static bool is_working(const myr_search_worker *own) {
  return own->request.searcher && !own->needs_whole;
}

bool myr_is_pathfinder_free(const myr_routing *routing) {
  bool is_free = !routing->turn.searcher;
  for (uint32_t i = 0; i < MYR_SEARCH_WORKERS; i++)
    is_free &= !is_working(&routing->queue.workers[i]);
  return is_free;
}

static void take_request(const myr_world *world, uint32_t worker, myr_search_request *request) {
  asker a = asker_of(world, request->searcher);
  const myr_walkers *w = myr_walkers_of(a.p);
  queue_of(world)->workers[worker] = (myr_search_worker){
      *request, myr_search_ground_digest(terrain_for(a)), myr_walk_journey(w, a.row),
      .max_length = myr_walk_longest_route(w, a.row)};
  queue_of(world)->is_cached[worker] = false;
  request->searcher = 0;
}

/* Returns the work done. */
static uint32_t advance_worker(const myr_world *world, uint32_t worker, uint32_t allowance) {
  myr_search_queue *q = queue_of(world);
  myr_search_worker *own = &q->workers[worker];
  myr_pathfinder *finder = &q->finders[worker];
  asker a = asker_of(world, own->request.searcher);
  if (!q->is_cached[worker]) {
    begin_query(finder, a, own->journey, own->max_length);
    myr_work_on_search(finder, terrain_for(a), own->done);
    q->is_cached[worker] = true;
  }
  uint32_t work = myr_work_on_search(finder, terrain_for(a), allowance);
  own->done += work;
  own->needs_whole = finder->search.status == MYR_FULL;
  if (own->needs_whole || finder->search.status == MYR_PENDING)
    return work;
  *own = (myr_search_worker){0};
  return work + deliver_path(finder, a);
}

static void run_worker(void *data, uint32_t index, uint32_t end) {
  (void)end;
  search_round *r = data;
  myr_search_queue *q = queue_of(r->world);
  uint32_t worker = r->workers[index], spent = 0;
  for (uint32_t next = index; spent < r->share && !q->workers[worker].needs_whole;) {
    if (q->workers[worker].request.searcher) {
      spent += advance_worker(r->world, worker, r->share - spent);
    } else if (next < r->ready) {
      take_request(r->world, worker, &q->waiting[next]);
      next += r->count;
      spent += WORK_OF_A_START;
    } else {
      break;
    }
  }
  r->spent[index] = spent;
}

/* The idle come first, so that the head of the queue waits behind no other search. */
static void run_workers(myr_world *world, uint32_t usable, uint32_t ready) {
  enum { MOST_SHARE = 1 << 24 }; /* so that no sum overflows */
  myr_search_queue *q = queue_of(world);
  search_round r = {world, .ready = ready};
  for (uint32_t i = 0; i < usable && r.count < ready; i++)
    if (!q->workers[i].request.searcher)
      r.workers[r.count++] = i;
  for (uint32_t i = 0; i < MYR_SEARCH_WORKERS; i++)
    if (is_working(&q->workers[i]))
      r.workers[r.count++] = i;
  uint32_t left = myr_budget_left(world, MYR_WORK_ROUTE_NODES), waited = q->state.count;
  r.share = myr_min_u32(left / myr_max_u32(r.count, 1) + 1, MOST_SHARE);
  myr_parallel_for(&world->def.jobs, r.count, 1, run_worker, &r);
  close_gaps(q);
  world->tick.spent[MYR_WORK_ROUTES] += waited - q->state.count;
  for (uint32_t i = 0; i < r.count; i++)
    myr_charge_search(world, r.spent[i]);
}

/* ---- The whole pathfinder ---- */

static void begin_whole_search(myr_world *world, myr_search_request request, uint32_t field) {
  myr_routing *routing = myr_routing_of(world);
  asker a = asker_of(world, request.searcher);
  const myr_walkers *w = myr_walkers_of(a.p);
  begin_query(routing->pathfinder, a, myr_walk_journey(w, a.row), myr_walk_longest_route(w, a.row));
  routing->turn = (myr_search_turn){request.searcher, request.order, field};
}

static void begin_first_in_queue(myr_world *world) {
  myr_search_queue *q = queue_of(world);
  myr_search_request request = q->waiting[0];
  asker a = asker_of(world, request.searcher);
  uint32_t field = 0;
  q->waiting[0].searcher = 0;
  close_gaps(q);
  myr_charge_search(world, WORK_OF_A_START);
  if (is_for_field(world, request) && !myr_still_needs_path(a.p, a.row, &field))
    return;
  world->tick.spent[MYR_WORK_ROUTES]++;
  begin_whole_search(world, request, field);
}

/* Returns whether the pathfinder is free again. */
static bool advance_whole_search(myr_world *world) {
  myr_routing *routing = myr_routing_of(world);
  myr_pathfinder *finder = routing->pathfinder;
  if (still_asks(world, routing->turn.searcher, routing->turn.order)) {
    asker a = asker_of(world, routing->turn.searcher);
    finder->listener = myr_corridor_listener(&routing->flows, routing->turn.field - 1);
    myr_charge_search(world, myr_work_on_search(finder, terrain_for(a),
                                                myr_budget_left(world, MYR_WORK_ROUTE_NODES)));
    if (finder->search.status == MYR_PENDING)
      return false;
    if (finder->listener.hear)
      myr_trace_path(finder, terrain_for(a), finder->listener);
    myr_charge_search(world, deliver_path(finder, a));
    routing->queue.state.was_long =
        finder->search.guide_count ||
        finder->search.node_count > routing->queue.finders->node_capacity;
  }
  routing->turn = (myr_search_turn){0};
  return true;
}

/* ---- A tick ---- */

static myr_search_worker *find_outgrown(myr_search_queue *q) {
  for (uint32_t i = 0; i < MYR_SEARCH_WORKERS; i++)
    if (q->workers[i].needs_whole)
      return &q->workers[i];
  return NULL;
}

/* After a long search the next is likely to be long too, and a worker would only waste its time. */
static uint32_t count_usable(const myr_world *world) {
  const myr_search_queue *q = queue_of(world);
  return q->state.was_long ? 0
                           : myr_min_u32(myr_budget_cap(world, MYR_WORK_ROUTE_NODES) / WORKER_SHARE,
                                         q->finder_count);
}

/* Runs a round of the workers, or begins a whole search. False if it can do neither. */
static bool take_next_step(myr_world *world, uint32_t *depth) {
  myr_routing *routing = myr_routing_of(world);
  myr_search_queue *q = &routing->queue;
  myr_search_worker *outgrown = find_outgrown(q);
  uint32_t usable = count_usable(world), routes = myr_budget_left(world, MYR_WORK_ROUTES);
  bool may_begin = !routing->loan.is_wanted && !outgrown && routes;
  if (may_begin)
    fill_queue(world, usable < 2 ? 1
                                 : myr_min_u32(myr_min_u32(usable * *depth, routes),
                                               MYR_MOST_QUEUED_SEARCHES));
  uint32_t ready = may_begin && usable >= 2 ? count_ready(world) : 0;
  if (ready > 1 || !myr_is_pathfinder_free(routing)) {
    run_workers(world, usable, ready);
    *depth = myr_min_u32(*depth * 2, MYR_MOST_QUEUED_SEARCHES);
    return myr_budget_left(world, MYR_WORK_ROUTE_NODES) >= usable * LEAST_SHARE;
  }
  if (outgrown && !routing->loan.is_wanted) {
    begin_whole_search(world, outgrown->request, 0);
    *outgrown = (myr_search_worker){0};
    return true;
  }
  if (!may_begin || !q->state.count)
    return false;
  begin_first_in_queue(world);
  return true;
}

void myr_search_for_walkers(myr_world *world) {
  const myr_routing *routing = myr_routing_of(world);
  uint32_t depth = FIRST_DEPTH;
  drop_stale_searches(world);
  while (advance_whole_search(world) && !routing->loan.borrower &&
         myr_budget_left(world, MYR_WORK_ROUTE_NODES) && take_next_step(world, &depth)) {
  }
}

/* ---- State ---- */

static uint32_t list_searchers(const myr_routing *routing, uint64_t *ids) {
  const myr_search_queue *q = &routing->queue;
  uint32_t count = 0;
  for (uint32_t i = 0; i < q->state.count; i++)
    count += (ids[count] = q->waiting[i].searcher) != 0;
  for (uint32_t i = 0; i < MYR_SEARCH_WORKERS; i++)
    count += (ids[count] = q->workers[i].request.searcher) != 0;
  return count + ((ids[count] = routing->turn.searcher) != 0);
}

enum { MOST_SEARCHERS = MYR_MOST_QUEUED_SEARCHES + MYR_SEARCH_WORKERS + 1 };

static bool is_among(const uint64_t *ids, uint32_t count, uint64_t id) {
  while (count && ids[count - 1] != id)
    count--;
  return count != 0;
}

void myr_visit_searches(const myr_search_queue *q, myr_visitor *visitor) {
  static const myr_field state[] = {
      MYR_WHOLE(myr_search_queue_state, count, MYR_MOST_QUEUED_SEARCHES),
      MYR_WHOLE(myr_search_queue_state, was_long, 1),
      MYR_BYTES(myr_search_queue_state, owed),
      MYR_BYTES(myr_search_queue_state, unserved),
      MYR_BYTES(myr_search_queue_state, backlog),
      {0}};
  static const myr_field request[] = {MYR_ID(myr_search_request, searcher),
                                      MYR_BYTES(myr_search_request, order),
                                      MYR_BYTES(myr_search_request, unused),
                                      {0}};
  static const myr_field worker[] = {
      MYR_ID(myr_search_worker, request.searcher),  MYR_BYTES(myr_search_worker, request.order),
      MYR_BYTES(myr_search_worker, request.unused), MYR_BYTES(myr_search_worker, ground),
      MYR_BYTES(myr_search_worker, journey), /* a search checks it */
      MYR_BYTES(myr_search_worker, max_length),     MYR_BYTES(myr_search_worker, done),
      MYR_WHOLE(myr_search_worker, needs_whole, 1), {0}};
  MYR_VISIT(visitor, "search_queue", MYR_PART_SEARCH, state, &q->state);
  MYR_VISIT_ARRAY(visitor, "search_requests", MYR_PART_SEARCH, request, q->waiting, q->state.count,
                  MYR_MOST_QUEUED_SEARCHES);
  MYR_VISIT_ARRAY(visitor, "search_workers", MYR_PART_SEARCH, worker, q->workers, q->finder_count,
                  q->finder_count);
}

/* Whoever has no search asks again, since a save may have lost it. */
void myr_settle_searches(const myr_world *world) {
  uint64_t ids[MOST_SEARCHERS];
  uint32_t count = list_searchers(myr_routing_of(world), ids);
  memset(queue_of(world)->is_cached, 0, sizeof queue_of(world)->is_cached);
  for (uint32_t i = 0; i < world->population_count; i++) {
    const myr_population *p = world->populations[i];
    uint8_t *first = myr_walkers_of(p)->request, *end = first + myr_live(p);
    for (uint8_t *at = first; (at = memchr(at, MYR_ROUTE_ASKED, (size_t)(end - at))); at++)
      *at = is_among(ids, count, p->ids[at - first]) ? MYR_ROUTE_ASKED : MYR_ROUTE_WANTED;
  }
}

/* Two threads must never answer one walker. */
bool myr_searches_are_sound(const myr_routing *routing) {
  uint64_t ids[MOST_SEARCHERS];
  uint32_t count = list_searchers(routing, ids);
  while (count && !is_among(ids, count - 1, ids[count - 1]))
    count--;
  return !count;
}

void myr_forget_searches(myr_routing *routing) {
  routing->turn = (myr_search_turn){0};
  routing->queue.state.count = 0;
  memset(routing->queue.workers, 0, sizeof routing->queue.workers);
}
