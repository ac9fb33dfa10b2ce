/* The one interface between the ground and all that walks on it. Behind it is the grid, or the open
 * plane where there is no terrain, and either may leave routes to the host. Everything here is in
 * metres: only ground/, route/ and digging know what a cell is. */
#ifndef MYR_GROUND_GROUND_H
#define MYR_GROUND_GROUND_H

#include "ground/terrain.h"

/* A point that is given over the ground, as a myr_vec2, is on the floor that is at `height`. */
typedef struct myr_ground {
  const myr_terrain *terrain; /* NULL for the open plane */
  float height;
  bool has_host_routes;
} myr_ground;

/* For a kernel's public call, which takes a terrain or NULL. */
static inline myr_ground myr_ground_of(const myr_terrain *terrain) {
  return (myr_ground){terrain, 0, false};
}

/* The ground as a body at this height has it. */
static inline myr_ground myr_ground_at(myr_ground ground, float height) {
  ground.height = height;
  return ground;
}

/* The same ground without its unforeseen materials. */
myr_ground myr_ground_foreseen(myr_ground ground);

/* ---- What it is like ---- */

static inline bool myr_ground_has_walls(myr_ground ground) {
  return ground.terrain != NULL;
}

static inline bool myr_ground_has_floors(myr_ground ground) {
  return ground.terrain && ground.terrain->floors;
}

/* Whether heights tell places apart, as on a level or the host's navmesh. */
static inline bool myr_ground_has_heights(myr_ground ground) {
  return ground.has_host_routes || myr_ground_has_floors(ground);
}

/* Bodies whose heights matter, and differ by more metres than this, are on different floors. */
static inline float myr_ground_given_storey(myr_ground ground) {
  return myr_ground_has_floors(ground) ? ground.terrain->storey : MYR_USUAL_STOREY;
}

/* The same for any bodies. */
static inline float myr_ground_storey(myr_ground ground) {
  return myr_ground_has_heights(ground) ? myr_ground_given_storey(ground) : FLT_MAX;
}

/* Over the ground, where it is flat; otherwise through the air. */
static inline float myr_ground_distance(myr_ground ground, myr_vec3 a, myr_vec3 b) {
  return myr_ground_has_heights(ground) ? myr_distance3(a, b)
                                        : myr_distance(myr_flat(a), myr_flat(b));
}

/* Whether some way may not be straight. */
static inline bool myr_ground_has_routes(myr_ground ground) {
  return ground.terrain || ground.has_host_routes;
}

static inline bool myr_ground_has_danger(myr_ground ground) {
  return ground.terrain && ground.terrain->has_danger;
}

static inline bool myr_ground_can_break(myr_ground ground) {
  return ground.terrain && ground.terrain->damage;
}

/* The width of the smallest thing on it, so samples that far apart miss nothing; 0 on the plane. */
static inline float myr_ground_grain(myr_ground ground) {
  return ground.terrain ? ground.terrain->cell_size : 0;
}

/* How many grains there are in some metres. */
static inline float myr_ground_grains_in(myr_ground ground, float metres) {
  return ground.terrain ? metres * ground.terrain->cells_per_metre : 0;
}

/* It rises with every edit. */
static inline uint32_t myr_ground_version(myr_ground ground) {
  return ground.terrain ? ground.terrain->edits : 0;
}

/* Ended by NULL; NULL on the plane. */
const char *const *myr_ground_material_names(myr_ground ground);
uint32_t myr_ground_material_count(myr_ground ground);

/* ---- What is at a point ---- */

extern const myr_material_def myr_plane_material;

/* Off the map it is a wall. */
static inline const myr_material_def *myr_ground_material(myr_ground ground, myr_vec2 at) {
  return ground.terrain ? myr_material_under(ground.terrain, myr_raised(at, ground.height))
                        : &myr_plane_material;
}

static inline bool myr_ground_is_open(myr_ground ground, myr_vec2 at) {
  return !ground.terrain || myr_is_open(ground.terrain, myr_raised(at, ground.height));
}

/* Of the floor that is nearest to a point. Without a level it is the point's own. */
static inline float myr_ground_nearest_height(myr_ground ground, myr_vec3 point) {
  return myr_ground_has_floors(ground) ? myr_nearest_height(ground.terrain, point) : point.y;
}

/* Of the floor under a body that has moved by less than a storey; its own if there is none. */
static inline float myr_ground_height(myr_ground ground, myr_vec2 at) {
  myr_cell cell = myr_ground_has_floors(ground)
                      ? myr_cell_at(ground.terrain, myr_raised(at, ground.height))
                      : (myr_cell){0, 0};
  return cell.x ? myr_height_at(ground.terrain, cell, at) : ground.height;
}

/* The share of its top speed that a body has there. */
static inline float myr_ground_speed(myr_ground ground, myr_vec2 at) {
  return ground.terrain && ground.terrain->has_speeds
             ? myr_material_under(ground.terrain, myr_raised(at, ground.height))->speed
             : 1;
}

/* False only if nothing within `reach` along either axis is dangerous. */
static inline bool myr_ground_may_be_dangerous(myr_ground ground, myr_vec2 at, float reach) {
  return myr_ground_has_danger(ground) && myr_may_be_near_hazard(ground.terrain, at, reach);
}

/* Whether a door, open or shut, or an end of a link is within `reach` on that floor. */
bool myr_ground_has_entrance_near(myr_ground ground, myr_vec3 at, float reach);

/* ---- Lines ---- */

/* Between two bodies that stand at those points. */
static inline bool myr_ground_can_see(myr_ground ground, myr_vec3 from, myr_vec3 to) {
  return !ground.terrain || myr_can_see(ground.terrain, from, to);
}

/* What a ball in the air meets first: a level's solids, or else what `hit` says. */
static inline myr_sweep_hit myr_ground_sweep(myr_ground ground, myr_sweep sweep,
                                             myr_sweep_hit hit) {
  myr_sweep_hit own =
      myr_ground_has_floors(ground) ? myr_level_sweep(ground.terrain->floors->level, sweep) : hit;
  return own.fraction < hit.fraction ? own : hit;
}

/* What to give myr_ground_can_see for a point in the air: the floor under it, if that is within a
 * storey. */
myr_vec3 myr_ground_viewpoint(myr_ground ground, myr_vec3 point);

/* Whether a circle can slide there along the ground, whichever floor it ends on. */
static inline bool myr_ground_is_clear(myr_ground ground, myr_vec2 from, myr_vec2 to,
                                       float radius) {
  return !ground.terrain ||
         myr_walk_line(ground.terrain, myr_cell_at(ground.terrain, myr_raised(from, ground.height)),
                       from, to, radius)
             .x;
}

/* The same, but that a body which rests against a wall still counts as clear of it. */
static inline bool myr_ground_can_walk(myr_ground ground, myr_vec2 from, myr_vec2 to,
                                       float radius) {
  return !ground.terrain ||
         myr_ground_is_clear(ground, from, to, myr_walking_radius(ground.terrain, radius));
}

/* The same again, and it must end on the floor that `to` is on. */
static inline bool myr_ground_can_walk_to(myr_ground ground, myr_vec3 from, myr_vec3 to,
                                          float radius) {
  return !ground.terrain || myr_can_walk(ground.terrain, from, to, radius);
}

/* Where a body would be after going straight to `to`. Where it cannot, that has its own height. */
myr_vec3 myr_ground_end_of_line(myr_ground ground, myr_vec3 from, myr_vec2 to);

/* The height at `to` of the floor that `from` is on: the one that a line leads to, or else the one
 * that is within a storey. If there is none it is from.y, where nothing is open. */
float myr_ground_floor_near(myr_ground ground, myr_vec3 from, myr_vec2 to);

typedef struct myr_feeling {
  const myr_material_def *wall; /* the first that is solid, or NULL */
  myr_vec3 middle;              /* of that block of wall, which may be off the map */
  float danger;                 /* the greatest before it */
} myr_feeling;

/* Feels along three lines, from the middle of the body and from either side, to `length` beyond its
 * front. `facing` is a unit vector. */
myr_feeling myr_ground_feel(myr_ground ground, myr_vec2 at, myr_vec2 facing, float radius,
                            float length);

/* ---- Ways ---- */

typedef enum myr_way {
  MYR_WAY_STRAIGHT, /* no route could do better */
  MYR_WAY_ROUTED,   /* it takes a search, or a request to the host */
  MYR_WAY_NEAR,     /* likewise, and it can only lead to somewhere `within` of the point */
  MYR_WAY_NONE
} myr_way;

/* What can be told of a journey without a search. */
myr_way myr_ground_way(myr_ground ground, const myr_journey *journey);
/* The same, without looking for a straight one. */
myr_way myr_ground_connection(myr_ground ground, const myr_journey *journey);

/* ---- Placing bodies ---- */

/* Any from `least` to `most`, or only the choices if there are some. */
typedef struct myr_radii {
  float least, most;
  const float *choices;
  uint32_t choice_count;
} myr_radii;

/* Prepares routes for such bodies, and checks that one of `spawn_radius` fits in `spawn`, unless
 * that is NULL. A failure changes no route. `terrain` may be NULL. */
myr_status myr_ground_admit(myr_terrain *terrain, myr_radii radii, float spawn_radius,
                            const myr_box *spawn, myr_error *error);
bool myr_ground_admits(myr_ground ground, float radius);

static inline myr_vec2 myr_point_in(myr_area area, uint64_t random) {
  return (myr_vec2){area.x0 + (area.x1 - area.x0) * myr_unit(random),
                    area.z0 + (area.z1 - area.z0) * myr_second_unit(random)};
}

/* False, and the area is left as it was, if the two do not meet. */
static inline bool myr_narrow_to(myr_area *area, myr_area bounds) {
  myr_area both = {myr_max(area->x0, bounds.x0), myr_max(area->z0, bounds.z0),
                   myr_min(area->x1, bounds.x1), myr_min(area->z1, bounds.z1)};
  if (both.x0 > both.x1 || both.z0 > both.z1)
    return false;
  *area = both;
  return true;
}

/* Draws one point in the box, and tells whether the body fits there. */
bool myr_ground_try_point(myr_ground ground, myr_box box, float radius, uint64_t random,
                          myr_vec3 *point);
/* False if the box has no room for the body. */
bool myr_ground_random_point(myr_ground ground, myr_box box, float radius, uint64_t random,
                             myr_vec3 *point);
/* Whether a body may be asked to stand there. A level's edges are rounded to cells, so there a
 * floor close by will do. */
bool myr_ground_has_place_at(myr_ground ground, myr_vec3 position);
/* Puts a position on the nearest floor, and moves one that is in a wall to open ground nearby.
 * False if there is none. */
bool myr_ground_find_open(myr_ground ground, float radius, myr_vec3 *position);

/* Points that are evenly spread, about a body's radius apart. They include the middles of the
 * places where it fits, unless those are closer together than that. */
typedef struct myr_lattice {
  myr_vec2 origin;
  float spacing;
  myr_area bounds;
} myr_lattice;

myr_lattice myr_ground_lattice(myr_ground ground, float radius);
/* Gives the heights of up to `capacity` floors at a point, open or not, and returns how many.
 * Without a level there is one, at the ground's own height. */
uint32_t myr_ground_floors_at(myr_ground ground, myr_vec2 at, float *heights, uint32_t capacity);

/* A shape that covers each cell in which a standing body would touch it. */
typedef struct myr_blocker {
  myr_box bounds;
  bool (*meets)(const void *shape, myr_sweep sweep);
  const void *shape; /* NULL for none */
} myr_blocker;

/* Puts one in place of another, after myr_reserve_covers. It leaves the regions stale. */
void myr_replace_blocker(myr_terrain *terrain, myr_blocker old, myr_blocker blocker, bool is_edit);

/* ---- Moving bodies, a batch at a time ---- */

enum { MYR_GROUND_BATCH = 512 };

/* Columns of at most MYR_GROUND_BATCH bodies. */
typedef struct myr_ground_batch {
  uint32_t count;
  const float *x, *z, *radius;
  const float *y; /* only a level needs it */
} myr_ground_batch;

/* Each body's `speeds` on the ground where it is. Returns either those or `scratch`, which it fills
 * up to a whole vector. */
const float *myr_ground_speeds(myr_ground ground, myr_ground_batch bodies, const float *speeds,
                               float *restrict scratch);
typedef struct myr_ground_lists {
  uint32_t near_wall_count;
  uint16_t near_walls[MYR_GROUND_BATCH]; /* the places in the batch of those who might touch one */
  myr_band bands[MYR_GROUND_BATCH];      /* of all, on a level */
} myr_ground_lists;

void myr_ground_list_bodies(myr_ground ground, myr_simd simd, myr_ground_batch bodies,
                            const float *vx, const float *vz, float dt, myr_ground_lists *lists);
/* On a level, sets the heights of those who were not near a wall, once they have moved. */
void myr_ground_follow_floors(myr_ground ground, myr_ground_batch bodies, myr_ground_lists *lists,
                              float *y);

/* Changes `*move` to what the walls allow from `at`, and returns whether one was in the way. The
 * centre never enters or crosses a wall, and one that starts in a wall stays where it is. A move is
 * given and not a position, since it may be finer than floats are at `at`. The ground's height
 * becomes that of the floor where it ends. */
bool myr_ground_slide(myr_ground *ground, myr_vec2 at, myr_vec2 *move, float radius);

#endif
