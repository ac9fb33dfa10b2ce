/* Members on their way somewhere: taking orders, following routes, and noticing that they have
 * arrived or are stuck. Every call touches only its own row, except those on the pool. */
#ifndef MYR_ROUTE_WALKERS_H
#define MYR_ROUTE_WALKERS_H

#include "ground/ground.h"
#include "myriad/members.h"
#include "route/flow_pool.h"

typedef struct myr_trip {
  myr_vec2 destination;
  float within;
  float best;      /* the nearest that it has come to its waypoint */
  float stalled;   /* seconds since that last improved */
  uint32_t route;  /* in the pool, plus one; 0 is none */
  uint16_t order;  /* counts orders, so that a late answer to an old one is ignored */
  uint8_t flags;   /* MYR_WALK_ bits, and those below */
  uint8_t checked; /* the ground's version when the way was last seen to be clear; while it
                      waits on a field, that field's count of passes */
} myr_trip;

enum {
  MYR_TRIP_DETOUR = 8, /* two bits count its tries at going round a pack */
  MYR_TRIP_DETOURS = 24,
  MYR_TRIP_ADVANCED = 32, /* it has passed a corner or set off since its last review */
  MYR_TRIP_ACTIVE = 64,
  MYR_TRIP_ROUTED = 128 /* it is following the route that it holds */
};

typedef enum myr_request {
  MYR_NO_REQUEST,
  MYR_ROUTE_WANTED,
  MYR_ROUTE_ASKED,
  MYR_FLOW_WANTED
} myr_request;

/* Bits of `guide`, which is the kind of walk that was ordered. The others mean nothing. */
enum {
  MYR_GUIDE_JOINED = 16, /* it was sent by a path, and took a field to get by a crowd */
  MYR_GUIDE_BY_FLOW = 32,
  MYR_GUIDE_DIGS = 64,
  MYR_GUIDE_TO_MATERIAL = 128, /* its destination is (the material, MYR_NOWHERE) */
  MYR_GUIDE_BITS = MYR_GUIDE_JOINED | MYR_GUIDE_BY_FLOW | MYR_GUIDE_DIGS | MYR_GUIDE_TO_MATERIAL
};

/* How it is getting there. */
typedef struct myr_course {
  uint8_t field; /* the slot of the one that it holds, plus one; it holds none on a straight leg */
  uint8_t flags;
} myr_course;

enum {
  MYR_COURSE_BY_PATH = 1,        /* until its field is ready, or since it has none */
  MYR_COURSE_LOOSE = 2,          /* its point cannot be reached, so `within` counts through walls */
  MYR_COURSE_CROWDED = 4,        /* others have been in its way */
  MYR_COURSE_SKIRTS = 8,         /* its waypoint is on a way round standing bodies */
  MYR_COURSE_HAS_SKIRTED = 16,   /* it has just reached such a one, and may need another */
  MYR_COURSE_LAYS_CORRIDOR = 32, /* its path is to be added to its field, though that holds it */
  MYR_COURSE_ZONES_SEEN = 64,    /* its way has been held against the cost zones */
  MYR_COURSE_DETOURS = 128,      /* it crossed one, so it took a field, or has kept a field's way */
  MYR_COURSE_ZONES = MYR_COURSE_ZONES_SEEN | MYR_COURSE_DETOURS
};

/* Its use of a link, or of a door by its key. Plain data, with no padding. */
typedef struct myr_crossing {
  uint16_t passage;      /* plus one, at whose start its way ends; or 0 */
  uint16_t is_under_way; /* then its waypoint is where it set off from */
  float seconds; /* that it has been under way; at its own speed, those that 1 m/s would take */
} myr_crossing;

#define MYR_PUSH_SECONDS 0.25F /* a push fades with this time constant */

/* Without progress, after which a walker is said to be held up. */
#define MYR_STALL_SECONDS 1.0F

/* Beyond any position, so that nobody is ever within reach of it. */
#define MYR_NOWHERE MYR_MAX_PLACE

/* Bits of `met`, which lasts from one review to the next. */
enum {
  MYR_MET_BODY = 1,
  MYR_MET_PACK = 2,
  MYR_MET_STANDING = 4, /* some who are going nowhere left it no way past */
  MYR_MET_TURN = 8      /* it had to wait at a narrow gap, or make way there */
};

typedef struct myr_route {
  uint16_t count, next;
} myr_route;

typedef struct myr_route_pool {
  uint32_t capacity, points_each;
  uint32_t room; /* how many the arrays hold, which is none until a brain needs them */
  uint32_t used; /* routes from here up have never been handed out */
  uint32_t free_count, *free_list; /* of those below, plus one */
  myr_route *routes;
  myr_vec2 *points;
  bool has_heights;
  float *rises; /* with those: of each point, above its walker's destination */
} myr_route_pool;

/* Float columns are padded for whole vectors. */
typedef struct myr_walkers {
  myr_ground ground, foreseen; /* as it is, and as they plan on it */
  const myr_flow_pool *flows;
  const myr_zones *zones;
  uint32_t category;
  uint32_t *const *own_category; /* leads to NULL, or to one for each row in place of that */
  const myr_time *tick_length;
  bool digs, touches_others;
  const float *x, *y, *z, *radius, *speed;
  float *way_x, *way_z; /* the waypoint; for one at rest, where it stopped */
  /* These two are NULL unless the ground has heights. NaN stands for the walker's own height. */
  float *way_y, *destination_y;
  float *near; /* how near the waypoint needs attention; negative when standing */
  float *pack; /* see myr_bodies */
  float *want_x, *want_z, *facing_x, *facing_z;
  float *shove_x, *shove_z; /* what is left of the game's pushes */
  myr_trip *trips;
  myr_course *courses;
  myr_crossing *crossings; /* NULL if the ground has no passages */
  uint32_t *keys;          /* NULL if nothing on it asks for any */
  uint8_t *status, *request, *met, *guide;
  uint8_t *queues; /* see myr_bodies */
  myr_route_pool pool;
  const uint32_t *pack_sizes; /* see myr_count_packs */
} myr_walkers;

static inline myr_vec2 myr_walker_at(const myr_walkers *w, uint32_t row) {
  return (myr_vec2){w->x[row], w->z[row]};
}

static inline myr_vec3 myr_walker_position(const myr_walkers *w, uint32_t row) {
  return (myr_vec3){w->x[row], w->y[row], w->z[row]};
}

static inline float myr_height_in(const myr_walkers *w, const float *column, uint32_t row) {
  return column && !isnan(column[row]) ? column[row] : w->y[row];
}

static inline myr_vec3 myr_waypoint(const myr_walkers *w, uint32_t row) {
  return (myr_vec3){w->way_x[row], myr_height_in(w, w->way_y, row), w->way_z[row]};
}

static inline float myr_distance_to_waypoint(const myr_walkers *w, uint32_t row) {
  return myr_length(w->way_x[row] - w->x[row], w->way_z[row] - w->z[row]);
}

static inline myr_vec3 myr_trip_end(const myr_walkers *w, uint32_t row) {
  return myr_raised(w->trips[row].destination, myr_height_in(w, w->destination_y, row));
}

/* One that is going to a material has no one point, and gives where it is. */
static inline myr_vec3 myr_walker_destination(const myr_walkers *w, uint32_t row) {
  return w->guide[row] & MYR_GUIDE_TO_MATERIAL ? myr_walker_position(w, row) : myr_trip_end(w, row);
}

/* Of the route that it holds. */
static inline myr_vec3 myr_route_corner(const myr_walkers *w, uint32_t row, uint32_t nth) {
  size_t point = (size_t)(w->trips[row].route - 1) * w->pool.points_each + nth;
  return myr_raised(w->pool.points[point],
                    myr_trip_end(w, row).y + (w->pool.rises ? w->pool.rises[point] : 0));
}

/* The ground that it plans on, as it has it at its own height. */
static inline myr_ground myr_walker_ground(const myr_walkers *w, uint32_t row) {
  return myr_ground_at(w->foreseen, w->y[row]);
}

static inline bool myr_is_on_floor_of(const myr_walkers *w, uint32_t row, myr_vec3 point) {
  return fabsf(point.y - w->y[row]) <= myr_ground_storey(w->ground);
}

static inline uint32_t myr_keys_of(const myr_walkers *w, uint32_t row) {
  return w->keys ? w->keys[row] & myr_keys_asked_for(w->ground.terrain) : 0;
}

static inline bool myr_is_crossing(const myr_walkers *w, uint32_t row) {
  return w->crossings && w->crossings[row].is_under_way;
}

/* Whether its way ends at the start of a passage. */
static inline bool myr_heads_for_passage(const myr_walkers *w, uint32_t row) {
  return w->crossings && w->crossings[row].passage;
}

/* `passage` may be MYR_NONE. One who is under way finishes first. */
static inline void myr_plan_crossing(const myr_walkers *w, uint32_t row, uint32_t passage) {
  if (w->crossings && !w->crossings[row].is_under_way)
    w->crossings[row] = (myr_crossing){(uint16_t)(passage + 1), false, 0};
}

/* As the game is told it. One that is held up is stored as moving. */
static inline myr_walk_status myr_reported_walk(const myr_walkers *w, uint32_t row) {
  return w->status[row] == MYR_WALK_MOVING && w->trips[row].stalled >= MYR_STALL_SECONDS &&
                 !myr_is_crossing(w, row)
             ? MYR_WALK_HELD_UP
             : (myr_walk_status)w->status[row];
}

/* On the ground where it is. */
static inline float myr_top_speed(const myr_walkers *w, uint32_t row) {
  return w->speed[row] *
         myr_ground_speed(myr_ground_at(w->ground, w->y[row]), myr_walker_at(w, row));
}

/* The field that it follows or stands waiting for, or NULL. */
static inline const myr_flow *myr_flow_of(const myr_walkers *w, uint32_t row) {
  return w->courses[row].flags & MYR_COURSE_BY_PATH ? NULL
                                                    : w->flows->in_use[w->courses[row].field];
}

static inline uint32_t myr_walker_category(const myr_walkers *w, uint32_t row) {
  return *w->own_category ? (*w->own_category)[row] : w->category;
}

/* What cost zones add to a straight line, in metres. */
static inline float myr_walk_zone_cost(const myr_walkers *w, uint32_t row, myr_vec3 from,
                                       myr_vec2 to) {
  return w->zones->state.top
             ? myr_zone_cost_along(w->zones, w->foreseen, myr_walker_category(w, row), from, to)
             : 0;
}

/* Those who are served in one tick lie far apart, so a large population waits on memory. */
static MYR_FORCE_INLINE void myr_walker_prefetch(const myr_walkers *w, uint32_t row) {
  MYR_PREFETCH(&w->trips[row]);
  MYR_PREFETCH(&w->trips[row].flags);
  MYR_PREFETCH(&w->way_x[row]);
  MYR_PREFETCH(&w->way_z[row]);
}

/* The second wait, once the trip has come. */
static MYR_FORCE_INLINE void myr_route_prefetch(const myr_walkers *w, uint32_t row) {
  uint32_t route = w->trips[row].route;
  if (!route)
    return;
  MYR_PREFETCH(&w->pool.routes[route - 1]);
  MYR_PREFETCH(&w->pool.points[(size_t)(route - 1) * w->pool.points_each]);
}

/* walk.c. See myr_task_walk. `dt` is the time since the last call. */
myr_result myr_walk_step(const myr_walkers *w, uint32_t row, const myr_walk *walk, float dt);
void myr_walk_stop(const myr_walkers *w, uint32_t row);
/* After the game has moved it: it leaves its pack, and finds its way afresh if it must. */
void myr_walk_displace(const myr_walkers *w, uint32_t row, bool replan);
void myr_walk_near_waypoint(const myr_walkers *w, uint32_t row, bool may_look_ahead);
/* Whether no wall or floor keeps it from arriving at a point that is on its destination's floor. */
bool myr_walk_nothing_parts(const myr_walkers *w, uint32_t row, myr_vec2 point);
/* The longest route that the walker would take. */
float myr_walk_longest_route(const myr_walkers *w, uint32_t row);
/* Answers its request. No points means unreachable. One that holds no route takes the first only.
 * `passage` is the one that starts at the last, or MYR_NONE. */
void myr_walk_deliver(const myr_walkers *w, uint32_t row, const myr_vec3 *points, uint32_t count,
                      uint32_t passage);

/* The steps that the files here share. One that stands keeps its field, and one that heads for a
 * point lets it go, unless it is on a path meanwhile. */
bool myr_walk_has_arrived(const myr_walkers *w, uint32_t row);
/* Goes straight where it can, which costs no search. While a route is wanted, a walker that
 * `keeps_going` follows its old one. */
void myr_walk_find_way(const myr_walkers *w, uint32_t row, bool keeps_going);
/* False if that has ended its walk. */
bool myr_walk_heed_way(const myr_walkers *w, uint32_t row, myr_way way);
void myr_walk_head_for(const myr_walkers *w, uint32_t row, myr_vec3 point);
/* Sets how near its waypoint needs attention. */
void myr_walk_on(const myr_walkers *w, uint32_t row);
void myr_walk_pass_corner(const myr_walkers *w, uint32_t row);
/* The one after its waypoint. False if there is none. */
bool myr_walk_next_corner(const myr_walkers *w, uint32_t row, myr_vec3 *corner);
bool myr_walk_can_skip_to(const myr_walkers *w, uint32_t row, myr_vec3 next);
bool myr_walk_is_on_last_leg(const myr_walkers *w, uint32_t row);
void myr_walk_stand(const myr_walkers *w, uint32_t row, myr_walk_status status);
void myr_walk_end(const myr_walkers *w, uint32_t row, myr_walk_status status);
myr_journey myr_walk_journey(const myr_walkers *w, uint32_t row);

static inline uint8_t myr_walk_version(const myr_walkers *w) {
  return (uint8_t)myr_ground_version(w->foreseen);
}

/* review.c. Notices that a walker is held up, or that its way has changed. */
void myr_walk_review(const myr_walkers *w, uint32_t row, float dt);
/* No body is in its way any more. The time that they cost it does not count against a wall. */
void myr_walk_come_free(const myr_walkers *w, uint32_t row);

/* walk_flow.c */
myr_flow_key myr_walk_flow_key(const myr_walkers *w, uint32_t row);
/* Takes the best field that there is. It asks for one if none fits, or if the one that does is not
 * going to reach it soon. Returns the slot of the one that fits, or MYR_NONE. */
uint32_t myr_walk_by_flow(const myr_walkers *w, uint32_t row);

/* Whether it would take a clear line rather than a field. */
bool myr_walk_is_near_the_end(const myr_walkers *w, uint32_t row);
/* The slot of the field that best serves its trip, or MYR_NONE. */
uint32_t myr_fitting_field(const myr_walkers *w, uint32_t row);
/* Has one on a path change over to a field once that reaches it, and gives the field its ground. */
void myr_walk_join_field(const myr_walkers *w, uint32_t row, myr_flow *flow);
/* Has one that walks by a field ask for a path of its own meanwhile. */
void myr_walk_ask_for_path(const myr_walkers *w, uint32_t row);
/* Moves one that is on such a path over to a field, if that has reached it. */
void myr_walk_leave_path(const myr_walkers *w, uint32_t row);
/* Whether the field holds the ground where the walker is. */
bool myr_flow_covers(const myr_flow *flow, myr_vec3 position);
/* These two are for those who are moving on fields. Both put a waypoint a cell further on, so that
 * it needs no attention for some ticks. The first notices arrivals. The second says whether
 * another way is worth looking for. */
void myr_walk_along_flows(const myr_walkers *w, const uint32_t *rows, uint32_t count);
bool myr_walk_review_flow(const myr_walkers *w, uint32_t row);
/* Whether its field leads straight at a wall that it can dig, within `reach` of its front. */
bool myr_walk_means_to_dig(const myr_walkers *w, uint32_t row, float reach);

/* detour.c. Both are for one that is moving. */
/* Whether its path is in a cost zone anywhere in the next `reach` metres. */
bool myr_walk_meets_zone(const myr_walkers *w, uint32_t row, float reach);
/* Has one that joined a field let it go, and keep its way in the route that it holds. False if
 * that way ends where it is. */
bool myr_walk_keep_detour(const myr_walkers *w, uint32_t row);

/* ahead.c. All are for one that is moving. */
/* The point that it is making for in the short run, and how near it must get. */
myr_vec2 myr_walk_target(const myr_walkers *w, uint32_t row, float *within);
/* Sends it to a corner, from which it finds its way again. */
void myr_walk_skirt(const myr_walkers *w, uint32_t row, myr_vec3 corner);
/* Follows a walker's way ahead of it. Start with `passed` at 0. */
typedef struct myr_way_reader {
  const myr_walkers *walkers;
  uint32_t row, passed; /* the last counts corners */
} myr_way_reader;

/* The way on from a place that is a little further than the last, or zero at the end. */
myr_vec2 myr_read_way(void *reader, myr_vec3 at);
/* Whether it is at a corner after which it goes that way. */
bool myr_walk_leads_along(const myr_walkers *w, uint32_t row, myr_vec2 way);
/* Whether its way goes in at an opening nearby. */
bool myr_walk_leads_into(const myr_walkers *w, uint32_t row, myr_vec3 mouth, myr_vec2 inward,
                         float width);

/* packs.c. Destinations share MYR_PACK_SIZES counts, which can only make a pack seem larger. */
enum { MYR_PACK_SIZES = 256 };
float myr_pack_tag(const myr_walkers *w, myr_vec3 destination);
/* Adds to `sizes` those who rest at a destination, or jostle on the last leg to it. */
void myr_count_packs(const myr_walkers *w, uint32_t count, uint32_t *sizes);
/* Has those who gave way after truly arriving want to go back, unless they are `touching` anything
 * or within `slack` radii. */
void myr_return_to_rest(const myr_walkers *w, uint32_t begin, uint32_t end, const uint8_t *touching,
                        float slack, float dt);
/* For a walker held up by its pack further out than a round pack would reach: a point part of the
 * way round. False if it is near enough, or walls are in the way. */
bool myr_way_round_pack(const myr_walkers *w, uint32_t row, myr_vec2 *point, bool *is_far);

/* Whether a wall or a doorway is between a walker and the middle of its pack. */
bool myr_is_shut_out(const myr_walkers *w, uint32_t row);
/* Whether a walker that keeps `spacing` metres from others has stalled as near as its pack allows.
 */
bool myr_is_held_at_pack(const myr_walkers *w, uint32_t row, float spacing);

/* route_pool.c */
/* Makes its arrays hold at least so many, up to its capacity. */
bool myr_route_pool_reserve(myr_route_pool *pool, uint32_t room, myr_arena *arena);
/* Makes sure that the trip holds a route. False if `most` are in use, which it must have room for.
 */
bool myr_route_reserve(myr_route_pool *pool, myr_trip *trip, uint32_t most);
void myr_route_release(myr_route_pool *pool, myr_trip *trip);
void myr_route_pool_visit(const myr_route_pool *pool, myr_visitor *visitor);
/* Whether each route that came from a file is free or has one holder. `seen` is a zeroed byte for
 * each. */
bool myr_routes_are_sound(const myr_walkers *w, uint32_t count, uint8_t *seen);
extern const myr_field myr_trip_fields[];

/* follow.c. The way that it is going now, or zero. */
myr_vec2 myr_walk_direction(const myr_walkers *w, uint32_t row);
/* Raises or lowers each towards its waypoint by the share of the way that it has just come. That is
 * all that is known of the heights of a host's navmesh. */
void myr_walkers_climb(const myr_walkers *w, uint32_t count, float *y, const float *vx,
                       const float *vz, float dt);
typedef struct myr_following {
  const myr_walkers *walkers;
  float dt;
  uint32_t tick;
  const uint8_t *touching; /* NULL, or see myr_return_to_rest */
  float rest_slack;
} myr_following;

/* Sets the wanted velocity of rows 0 to count - 1. */
void myr_walkers_steer(myr_following how, uint32_t count, myr_simd simd, const myr_jobs *jobs);

#endif
