/* Avoiding collisions ahead of time, by forces that grow as the time to each collision shrinks:
 * after Guy and Karamouzas, "Guide to Anticipatory Collision Avoidance" (Game AI Pro 2, chapter
 * 19). */
#include "base/jobs.h"
#include "crowd/crowd.h"

/* Times the two radii: */
#define COMFORT 1.2F     /* how near is taken for a collision */
#define LEAST_REACH 4.0F /* a large body takes longer to get round, so is heeded from further */

#define THRONG_REACH 3.0F
/* With so many that near, itself among them, it leaves all to the contacts. */
#define THRONG 14.0F

#define INTENT 0.8F        /* how far a body judges by its wish, and not by its velocity */
#define SOONEST 0.25F      /* seconds added to the time to a collision, so no force is endless */
#define HEED_RESTING 0.25F /* they will give way, so a row of them is not taken for a wall */
#define STRENGTH 1.3F
#define USUAL_SWERVE 0.75F /* metres; the force grows in proportion for a wider one */
#define KEEP_RIGHT 0.7F    /* the force's turn, which makes a knot a roundabout */
#define WALKING_PACE 1.4F  /* m/s; a faster body reacts faster in proportion */
#define HARDEST 10.0F      /* m/s a second, at that pace */
#define RESOLVE 9.0F       /* a second: how quickly it goes back to its wish */
#define SIDESTEP 0.5F      /* m/s: the fastest that one with no wish gets out of the way */
#define WALL_SECONDS 0.4F  /* for which a swerve must be clear of walls */

enum { MOST_IN_A_CELL = 64, MOST_PUT_OFF = 256 };

typedef struct wishes {
  float x[MYR_MAX_LANES], z[MYR_MAX_LANES];
  uint32_t heeding; /* a bit for each lane that a force acts on */
} wishes;

typedef struct manners {
  uint32_t anticipating; /* a bit for each lane */
  float queues[MYR_MAX_LANES], is_frozen[MYR_MAX_LANES];
} manners;

static MYR_FORCE_INLINE manners fetch_manners(const myr_crowd_pass *pass, myr_span group) {
  manners out = {0};
  for (uint32_t lane = 0; lane < group.end - group.first; lane++) {
    uint32_t id = pass->crowd->ids[group.first + lane];
    const myr_bodies *bodies = myr_group_of(pass, id);
    out.anticipating |=
        (uint32_t)(bodies->anticipates && !myr_is_held_body(bodies, myr_row_of_body(id))) << lane;
    out.queues[lane] = myr_truth(myr_body_queues(bodies, id));
    out.is_frozen[lane] = myr_truth(bodies->frozen);
  }
  return out;
}

/* Where a wall leaves no room to swerve, it keeps to its course and only slows. */
static myr_vec2 mind_walls(const myr_crowd_pass *pass, uint32_t sorted, float height, myr_vec2 wish,
                           myr_vec2 changed) {
  myr_vec2 at = {pass->crowd->x[sorted], pass->crowd->z[sorted]};
  myr_vec2 ahead = {at.x + changed.x * WALL_SECONDS, at.z + changed.z * WALL_SECONDS};
  if (myr_ground_can_walk(myr_ground_at(pass->ground, height), at, ahead,
                          fabsf(pass->crowd->radius[sorted])))
    return changed;
  float share = myr_clamp((wish.x * changed.x + wish.z * changed.z) /
                              (wish.x * wish.x + wish.z * wish.z + 1e-9F),
                          0, 1);
  return (myr_vec2){wish.x * share, wish.z * share};
}

static MYR_FORCE_INLINE void store_wishes(const myr_crowd_pass *pass, myr_span group,
                                          uint32_t lanes, const wishes *changed) {
  for (; lanes; lanes &= lanes - 1) {
    uint32_t lane = myr_lowest_bit(lanes), id = pass->crowd->ids[group.first + lane],
             row = myr_row_of_body(id);
    const myr_bodies *bodies = myr_group_of(pass, id);
    myr_vec2 wish = {changed->x[lane], changed->z[lane]};
    if (myr_ground_has_walls(pass->ground))
      wish = mind_walls(pass, group.first + lane, myr_heights_of(bodies) ? bodies->y[row] : 0,
                        (myr_vec2){bodies->want_x[row], bodies->want_z[row]}, wish);
    if (bodies->touches)
      bodies->touches[row] = (uint8_t)((changed->heeding >> lane & 1) * MYR_HEEDS_BODY);
    bodies->want_x[row] = myr_clamp(wish.x, -MYR_MAX_COORDINATE, MYR_MAX_COORDINATE);
    bodies->want_z[row] = myr_clamp(wish.z, -MYR_MAX_COORDINATE, MYR_MAX_COORDINATE);
  }
}

#define SIMD_KERNEL_FILE "crowd/relations_kernel.h"
#include "base/simd_each.h"
#define SIMD_KERNEL_FILE "crowd/anticipate_kernel.h"
#include "base/simd_each.h"

myr_status myr_check_anticipation(float look_ahead, float horizon, myr_error *error) {
  MYR_TRY(myr_check_range(look_ahead, 0, 1000, "look_ahead", error));
  return myr_check_range(horizon, 0, 100, "horizon", error);
}

void myr_anticipate(myr_crowd_pass *pass) {
  pass->crowd->excess = myr_sort_bodies(pass,
                                        myr_max(pass->crowd->def.look_ahead + pass->cell_radius * 2,
                                                pass->cell_radius * 2 * LEAST_REACH),
                                        LEAST_REACH, MOST_IN_A_CELL, true);
  myr_parallel_for(&pass->crowd->def.jobs, pass->index.count, MYR_CROWD_CHUNK / 2,
                   SIMD_CHOOSE(pass->crowd->def.simd, anticipate_range), pass);
}
