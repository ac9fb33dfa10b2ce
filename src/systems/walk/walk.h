/* Walking: the tasks that go somewhere, and the routes and fields that they need. */
#ifndef MYR_SYSTEMS_WALK_WALK_H
#define MYR_SYSTEMS_WALK_WALK_H

#include "members/task_calls.h"
#include "route/pathfinder.h"
#include "route/walkers.h"
#include "systems/list.h"
#include "systems/zone/zone.h"

/* Plain data, with no padding. */
typedef struct myr_search_turn {
  uint64_t searcher; /* the id whose route is being searched for, or 0 */
  uint32_t order;    /* of its trip */
  uint32_t field;    /* the slot, plus one, of the field that the way is to be added to; or 0 */
} myr_search_turn;

/* The pathfinder, lent for a search that is no walker's. Plain data, with no padding. */
typedef struct myr_search_loan {
  uint32_t is_wanted; /* no walker's search begins meanwhile */
  uint32_t borrower;  /* a number of the borrower's own, or 0 while it is not lent */
} myr_search_loan;

enum { MYR_SEARCH_WORKERS = 16, MYR_MOST_QUEUED_SEARCHES = 256 };

/* Plain data, with no padding. */
typedef struct myr_search_request {
  uint64_t searcher; /* or 0 */
  uint32_t order, unused;
} myr_search_request;

/* Plain data, with no padding. */
typedef struct myr_search_worker {
  myr_search_request request;
  uint64_t ground; /* a digest of it, when the search began */
  myr_journey journey;
  float max_length;
  uint32_t done;        /* work, in nodes */
  uint32_t needs_whole; /* it waits for the whole pathfinder */
} myr_search_worker;

/* Plain data, with no padding. */
typedef struct myr_search_queue_state {
  uint32_t count;
  uint32_t was_long; /* the last search with the whole pathfinder would have outgrown a worker */
  uint32_t owed;     /* work that no budget has been charged for yet */
  uint32_t unserved; /* requests that had not joined the queue when the last tick ended */
  myr_time backlog;  /* for which searches have been waiting for the budget */
} myr_search_queue_state;

/* Walkers whose turn for a search has come. See searches.c. */
typedef struct myr_search_queue {
  myr_search_queue_state state;
  myr_search_request waiting[MYR_MOST_QUEUED_SEARCHES];
  myr_search_worker workers[MYR_SEARCH_WORKERS];
  /* These are no part of the state: */
  uint32_t finder_count;
  myr_pathfinder finders[MYR_SEARCH_WORKERS];
  bool is_cached[MYR_SEARCH_WORKERS];
} myr_search_queue;

typedef struct myr_routing {
  myr_pathfinder *pathfinder; /* NULL where there is no terrain, or the host finds the routes */
  myr_search_turn turn;
  myr_search_loan loan;
  myr_search_queue queue;
  myr_flow_pool flows;
  uint32_t pack_sizes[MYR_PACK_SIZES];
} myr_routing;

typedef struct myr_walking {
  myr_walkers walkers;
  bool may_use_flows;      /* some task of the game's needs MYR_CAPABILITY_FIELDS */
  uint32_t route_cursor;   /* the row whose turn it is for a route */
  uint32_t routes_scanned; /* rows, in this tick */
} myr_walking;

static inline myr_routing *myr_routing_of(const myr_world *world) {
  return world->system_states[MYR_SYSTEM_walk];
}

static inline myr_walking *myr_walking_of(const myr_population *p) {
  return p->system_states[MYR_SYSTEM_walk];
}

static inline myr_walkers *myr_walkers_of(const myr_population *p) {
  return &myr_walking_of(p)->walkers;
}

static inline myr_feeling myr_feel_ahead(const myr_population *p, uint32_t row) {
  const myr_walkers *w = myr_walkers_of(p);
  return myr_ground_feel(myr_ground_at(w->ground, w->y[row]), myr_walker_at(w, row),
                         (myr_vec2){w->facing_x[row], w->facing_z[row]}, w->radius[row],
                         p->def.feeler);
}

/* ---- task_walk.c: for any task that moves a body ---- */

static inline uint32_t myr_mover_track(const myr_population *p, uint32_t row) {
  return MYR_MAX_TRACKS - 1 - (uint32_t)(p->flags[row] >> MYR_MOVER_SHIFT);
}

static inline void myr_set_mover_track(const myr_population *p, uint32_t row, uint32_t track) {
  p->flags[row] = (uint8_t)((p->flags[row] & ((1U << MYR_MOVER_SHIFT) - 1)) |
                            (MYR_MAX_TRACKS - 1 - track) << MYR_MOVER_SHIFT);
}

bool myr_claim_body(const myr_population *p, uint32_t row, uint32_t track);

/* Of parallel tasks that move, the first has the body until it ends, and the others wait. */
static inline bool myr_may_move(const myr_task_batch *batch, uint32_t index) {
  const myr_population *p = batch->host;
  return !p->binding->has_tracks || myr_claim_body(p, batch->rows[index], batch->track);
}

/* Gives MYR_FAILED, and leaves the reason in the walk's status. */
myr_result myr_fail_for_no_point(const myr_task_batch *batch, uint32_t index);

/* For myr_minds.task_ended. */
void myr_stop_walkers(void *host, uint32_t track, const uint32_t *rows, uint32_t count);

/* The descriptor's `migrate`. */
void myr_migrate_movers(const myr_population *p, const myr_layout *from, const char *minds,
                        const myr_program *program);

/* For a task's `bind`. The first fails for flyers, and the next two reserve what they name. */
myr_status myr_require_walkers(const myr_population *p, const char *task, myr_error *error);
myr_status myr_reserve_routes(myr_population *p, myr_binding *b, myr_error *error);
/* Enough for the few who need one at a time. */
myr_status myr_reserve_spare_routes(myr_population *p, myr_binding *b, myr_error *error);
myr_status myr_reserve_flows(myr_population *p, myr_binding *b, myr_error *error);
/* The `bind` of a task that goes straight where Myriad knows the ground, and otherwise asks the
 * host, as these flags make it. */
myr_status myr_bind_for_short_walks(myr_population *p, myr_binding *b, const myr_bound_node *node,
                                    myr_error *error);
static inline uint32_t myr_short_walk_flags(const myr_walkers *w) {
  return w->ground.has_host_routes ? MYR_WALK_FLAG_CASUAL : MYR_WALK_FLAG_DIRECT;
}
/* The `bind` of a walking task that needs nothing reserved. */
myr_status myr_bind_for_walkers(myr_population *p, myr_binding *b, const myr_bound_node *node,
                                myr_error *error);

/* ---- move_to.c ---- */

/* Those after `within` may be NULL. */
typedef struct myr_walk_arguments {
  uint32_t flags;
  const myr_argument *point, *within, *pack, *material, *dig;
} myr_walk_arguments;

/* All that walking by paths needs. */
myr_status myr_reserve_paths(myr_population *p, myr_binding *b, myr_error *error);
/* Sets the batch's results. */
void myr_step_walks(const myr_task_batch *batch, myr_walk_arguments arguments);

/* ---- The system's own ---- */

extern const myr_builtin_task myr_patrol_task, myr_move_to_task, myr_flee_task;
extern const myr_builtin_fact myr_feeler_facts[];

/* routes.c */
void myr_serve_routes(myr_world *world);
void myr_repeat_routes(const myr_population *p);
/* The row of the next walker that wants a route, or MYR_NONE. */
uint32_t myr_next_route_request(myr_population *p);
/* The row of a walker that still wants the answer to this order, or MYR_NONE. */
uint32_t myr_asker_row(const myr_world *world, uint64_t id, uint32_t order);
/* What the tick's `route_nodes` cannot pay is owed by the next. */
void myr_charge_search(myr_world *world, uint32_t work);

/* searches.c */
void myr_search_for_walkers(myr_world *world);
/* Whether no walker's search is using its memory. */
bool myr_is_pathfinder_free(const myr_routing *routing);
void myr_visit_searches(const myr_search_queue *queue, myr_visitor *visitor);
void myr_settle_searches(const myr_world *world);
bool myr_searches_are_sound(const myr_routing *routing);
void myr_forget_searches(myr_routing *routing);

/* flows.c */
/* In tiles, the maps on which every field is whole, and those on which the first few are. */
enum { MYR_SMALL_MAP = 64, MYR_MIDDLING_MAP = 1200 };
void myr_serve_flows(myr_world *world);
void myr_build_flows(myr_world *world);
/* Whether to search now for one that has asked for a path in place of a field. If so, `*field` is
 * the slot, plus one, of the field that lacks its way, or 0. */
bool myr_still_needs_path(myr_population *p, uint32_t row, uint32_t *field);

/* detours.c */
void myr_heed_zones(myr_world *world);
/* After a zone has singled out these categories for the first time. */
void myr_single_out(const myr_world *world, uint32_t categories);

/* traffic.c */
bool myr_is_census_due(const myr_world *world);
/* Counts this tick's share of the census. It reads nothing that deciding writes. */
void myr_count_traffic(myr_world *world);
void myr_heed_crowds(myr_world *world);
/* Of the populations that have bodies on the ground. */
int32_t myr_lowest_priority(const myr_world *world);
/* Whether those of its members who have that priority give no way to some others. */
static inline bool myr_stands_firm(const myr_population *p, int32_t priority, int32_t lowest) {
  return p->def.host_moves || p->state.paused || priority > lowest;
}

/* patching.c */
void myr_patch_routing(myr_patch *patch);
void myr_patch_walkers(myr_population *p, const myr_population *next, myr_patch *patch);
void myr_resume_walks(myr_world *world, myr_patch *patch);

/* state.c */
/* How many routes its brain may have in use at once. */
uint32_t myr_route_limit(const myr_population *p);
/* The fields, and their layer of tolls for cost zones. The world must have a terrain. */
myr_status myr_reserve_zone_tolls(myr_world *world, myr_error *error);
myr_status myr_create_routing(myr_world *world, myr_error *error);
myr_status myr_remake_routing(myr_world *world, const void *former, myr_error *error);
void myr_show_walkers_the_ground(myr_world *world);
void myr_discard_routing(void *state);
void myr_destroy_routing(myr_world *world);
myr_status myr_add_walkers(myr_population *p, myr_error *error);
void myr_visit_routing(const myr_world *world, myr_visitor *visitor);
void myr_visit_routes(const myr_population *p, myr_visitor *visitor);
void myr_settle_routing(myr_world *world);
myr_status myr_prepare_routing(myr_world *world, myr_visitor *save, myr_error *error);
const char *myr_find_walker_flaw(const myr_population *p, uint8_t *seen);
const char *myr_find_routing_flaw(const myr_world *world);

#endif
