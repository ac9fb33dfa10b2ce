#ifndef MYR_CROWD_CROWD_H
#define MYR_CROWD_CROWD_H

#include "base/arena.h"
#include "base/jobs.h"
#include "base/simd.h"
#include "ground/ground.h"
#include "myriad/crowd.h"
#include "space/cell_scan.h"

/* In `touches`, from resolving contacts until moving. */
enum { MYR_VELOCITY_SET = 128 };

enum { MYR_BODY_ROW_BITS = 22, MYR_CROWD_CHUNK = 2048 };

/* Rows that give a sum or a bound are cut into at most so many parts, each with its own. */
enum { MYR_CROWD_PARTS = 32 };

static inline uint32_t myr_part_size(uint32_t rows) {
  return myr_max_u32(rows / MYR_CROWD_PARTS + 1, MYR_CROWD_CHUNK * 4);
}

/* As shares of the sum of two radii: where bodies count as touching, and how near one will walk. */
#define MYR_CONTACT_REACH 1.05F
#define MYR_CLOSEST_APPROACH 0.92F
/* Seconds in which a body may use up half of the room ahead of it. If that were always one step,
 * crowds would flow more freely at higher tick rates. */
#define MYR_HEADWAY (1.0F / 60)

/* The share of one's own speed at which another must want to go one's way, to be queued behind. */
#define MYR_SAME_WAY 0.3F

#define MYR_MAX_MASS 1e12F /* kg */

#define MYR_USUAL_LOOK_AHEAD 2.4F
#define MYR_USUAL_HORIZON 2.0F

/* How often the bodies of a group look ahead. Between looks they keep their course. */
typedef struct myr_look_rates {
  const uint8_t *tiers;   /* NULL if all look on every tick, */
  const uint8_t *touched; /* as do those for whom this is not zero */
  uint8_t ticks[3];       /* from look to look in each tier: a power of two */
} myr_look_rates;

/* One step's work. */
typedef struct myr_crowd_pass {
  myr_crowd *crowd;
  const myr_bodies *groups;
  uint32_t group_count;
  myr_ground ground;
  float dt;
  float smallest_radius, largest_radius;
  float cell_radius; /* the largest but for giants */
  myr_area bounds;
  float extent, fastest;
  float closing; /* metres by which two bodies can close in on each other in this step */
  float lowest, highest;
  float storey;       /* see myr_ground_storey; 0 if all are on one floor */
  bool anticipates;   /* some group does */
  bool is_mixed;      /* not all bodies meet as equals */
  bool has_odd_cells; /* nor do all those in cells */
  bool varies;        /* in some group, they differ from row to row */
  myr_sorted_points index;
  myr_side_job side;
  const myr_look_rates *rates; /* NULL, or one for each group */
} myr_crowd_pass;

struct myr_crowd {
  myr_arena arena;
  myr_crowd_def def;
  uint32_t excess;
  uint64_t tick;
  float dither; /* of the step that is being taken: see base/dither.h */
  uint32_t *start;
  /* In cell order. An id is the group times MYR_MAX_GROUP_BODIES, plus the row. */
  uint32_t *ids;
  float *x, *z;
  float *y;                                /* NULL if it has no room for heights */
  float *radius;                           /* negative for a body at rest in a pack */
  float *vx, *vz, *pack, *want_x, *want_z; /* only for anticipating */
  float largest[MYR_MAX_BODY_GROUPS];      /* radius; 0 for a group that meets nobody */
  bool is_odd[MYR_MAX_BODY_GROUPS]; /* false for the groups whose bodies all meet as equals */
  myr_crowd_pass last_pass;         /* for crowd/nearby.h */
};

static inline const myr_bodies *myr_group_of(const myr_crowd_pass *pass, uint32_t id) {
  return (const myr_bodies *)((const char *)pass->groups +
                              (size_t)(id >> MYR_BODY_ROW_BITS) * pass->groups->size);
}

static inline const myr_bodies *myr_group_at(const myr_crowd_pass *pass, uint32_t number) {
  return myr_group_of(pass, number << MYR_BODY_ROW_BITS);
}

/* Groups are used in place, and the caller's may end before this field. */
static inline float *myr_heights_of(const myr_bodies *bodies) {
  return bodies->size > offsetof(myr_bodies, y) ? bodies->y : NULL;
}

static inline const uint8_t *myr_held_of(const myr_bodies *bodies) {
  return bodies->size > offsetof(myr_bodies, y) ? bodies->held : NULL;
}

static inline bool myr_is_held_body(const myr_bodies *bodies, uint32_t row) {
  return myr_held_of(bodies) && bodies->held[row];
}

static inline bool myr_bodies_vary(const myr_bodies *b) {
  return b->size > offsetof(myr_bodies, y) &&
         (b->held || b->own_priority || b->own_mass || b->own_layers);
}

static inline uint32_t myr_layers_in(const myr_bodies *b, uint32_t row) {
  return b->size > offsetof(myr_bodies, y) && b->own_layers ? b->own_layers[row] : b->layers;
}

static inline uint32_t myr_first_of_group(uint32_t id) {
  return id & ~(MYR_MAX_GROUP_BODIES - 1U);
}

static inline uint32_t myr_row_of_body(uint32_t id) {
  return id & (MYR_MAX_GROUP_BODIES - 1);
}

static inline bool myr_body_queues(const myr_bodies *bodies, uint32_t id) {
  return bodies->queues && bodies->queues[myr_row_of_body(id)];
}

enum { MYR_CROWD_SCRATCH = 3 * sizeof(float) };

/* A world lends its crowd the room for sorted positions, which holds nothing between calls. */
myr_status myr_crowd_create_without_room(const myr_crowd_def *def, bool has_heights,
                                         myr_crowd **crowd, myr_error *error);
size_t myr_crowd_room_size(uint32_t bodies);
void myr_crowd_use_room(myr_crowd *crowd, void *room, uint32_t bodies);

myr_status myr_crowd_anticipate_on(myr_crowd *crowd, const myr_bodies *groups,
                                   const myr_look_rates *rates, uint32_t group_count,
                                   myr_ground ground, float dt, myr_error *error);
/* A myr_crowd_step that does `side` beside its contacts. That may read the ground. */
myr_status myr_crowd_step_beside(myr_side_job side, myr_crowd *crowd, const myr_bodies *groups,
                                 uint32_t group_count, myr_ground ground, float dt,
                                 myr_error *error);

/* survey.c */
/* Checks the groups, and fills in the pass but for its index and `closing`. */
myr_status myr_survey_bodies(myr_crowd_pass *pass, myr_error *error);

/* sorting.c. `reach` is between two bodies that are not giants, and grows by at most `growth` times
 * any further radius. `cap` is for bodies of one size. Returns how many are beyond it. */
uint32_t myr_sort_bodies(myr_crowd_pass *pass, float reach, float growth, uint32_t cap,
                         bool with_velocities);

/* relations.c */
#define MYR_NEVER_MEETS (-1.0F)
#define MYR_GIVES_BY_RADIUS (-2.0F)
#define MYR_USUAL_MASS (70 / 0.3F) /* kg for each metre of radius */

/* For pairs of sorted bodies: the share of the giving way that falls to `own`, from 0 to 1, or one
 * of the first two above. */
void myr_share_ways(const myr_crowd_pass *pass, const uint32_t *own, const uint32_t *others,
                    uint32_t count, float *shares);

/* anticipate.c */
myr_status myr_check_anticipation(float look_ahead, float horizon, myr_error *error);
/* For those who think `slowdown` times less often than the nearest. */
uint8_t myr_ticks_between_looks(float slowdown, float dt);
void myr_anticipate(myr_crowd_pass *pass);

/* Changes the velocity of each sorted body that touches another. */
void myr_resolve_contacts(myr_crowd_pass *pass);

/* Moves some rows of one group by their velocities, as far as the walls allow. */
void myr_move_bodies(const myr_crowd_pass *pass, const myr_bodies *bodies, uint32_t begin,
                     uint32_t end);

#endif
