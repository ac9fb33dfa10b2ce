/* Asking about the bodies round one, a body at a time. It is for the few that the contacts alone
 * cannot deal with. The answers are of where the last step found them, and last until the next. */
#ifndef MYR_CROWD_NEARBY_H
#define MYR_CROWD_NEARBY_H

#include "base/vec2.h"
#include "crowd/crowd.h"

typedef struct myr_body {
  const myr_bodies *group;
  uint32_t group_number, row;
  myr_vec2 at;
  float radius;
} myr_body;

static inline myr_body myr_body_in(const myr_crowd_pass *pass, uint32_t group, uint32_t row) {
  const myr_bodies *b = myr_group_at(pass, group);
  return (myr_body){b, group, row, {b->x[row], b->z[row]}, b->radius[row]};
}

static inline myr_vec2 myr_wish_of(const myr_body *body) {
  return (myr_vec2){body->group->want_x[body->row], body->group->want_z[body->row]};
}

static inline bool myr_is_standing(const myr_body *body) {
  return myr_length2(myr_wish_of(body)) < 0.05F;
}

static inline float myr_height_of(const myr_body *body) {
  return myr_heights_of(body->group) ? body->group->y[body->row] : 0;
}

#define MYR_FIRM_SHARE 0.7F /* of the moving, from which the other is not worth shoving */

/* relations.c. How much of the moving `own` does when the two meet, from 0 to 1. */
float myr_share_of_way(const myr_body *own, const myr_body *other);

/* nearby.c. Calls `visit` for each body that `own` could meet and whose edge is within `reach` of
 * `at`, until that returns false. Returns whether it never did. */
typedef bool myr_body_visitor(void *context, const myr_body *other);
bool myr_visit_bodies(const myr_crowd_pass *pass, const myr_body *own, myr_vec3 at, float reach,
                      myr_body_visitor *visit, void *context);

/* The share of `step` after which it is `nearest` to a point that is `apart` from its start. */
static inline float myr_share_until(myr_vec2 apart, myr_vec2 step, float nearest) {
  float closing = myr_dot2(apart, step), outside = myr_dot2(apart, apart) - nearest * nearest;
  float margin = closing * closing - myr_dot2(step, step) * outside;
  return closing > 0 && margin > 0 ? myr_max(outside, 0) / (closing + sqrtf(margin)) : 1;
}

/* holding.c. The first comes before the bodies move, and the second after. */
void myr_stop_held_bodies(const myr_crowd_pass *pass);
void myr_keep_out_of_held_bodies(const myr_crowd_pass *pass);
/* How much of a step a body can take before a held one stops it. */
float myr_share_before_held(const myr_crowd_pass *pass, myr_body body, myr_vec2 step);

/* sweeps.c. Stops each body short of any that its step would take it through. */
void myr_sweep_fast_bodies(const myr_crowd_pass *pass);

/* skirt.c */
typedef struct myr_skirt_query {
  myr_body body;
  myr_vec2 target;
  float within;    /* of the target; whatever is that near it is not in the way */
  bool skirts_all; /* every standing body, and not only those that it cannot shove */
  float own_pack;  /* the tag of those whom it means to join, or 0 */
  bool goes_on;    /* it is part of the way round, and must not take a hollow for the way past */
} myr_skirt_query;

typedef enum myr_skirt { MYR_SKIRT_NOT_NEEDED, MYR_SKIRT_FOUND, MYR_SKIRT_NONE } myr_skirt;

enum { MYR_EDGE_PLACES = 128 };

typedef struct myr_skirt_way {
  myr_vec3 corner;
  uint32_t edge_count;
  myr_vec3 edge[MYR_EDGE_PLACES];   /* some of the places where it would touch the bodies */
  myr_vec2 inward[MYR_EDGE_PLACES]; /* from each, towards them */
} myr_skirt_way;

/* Finds the first corner of the shorter way round the standing bodies between a body and its
 * target. It adds the places that it tried to `*work`. */
myr_skirt myr_find_skirt(const myr_crowd_pass *pass, const myr_skirt_query *query,
                         myr_skirt_way *way, uint32_t *work);

#endif
