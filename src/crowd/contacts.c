/* Contacts between bodies: one relaxation of the overlaps a step, over cell-sorted columns. */
#include "base/hash.h"
#include "base/jobs.h"
#include "base/simd.h"
#include "crowd/pairs.h"

/* As shares of the sum of two radii: */
#define RESTING_DISTANCE 0.995F /* no push from here out, so that a pack comes fully to rest */
#define BRAKING_BAND 0.05F      /* a body this far inside the contact reach stops pressing */

#define KEPT_DISTANCE 0.95F     /* one that anticipates slides along others here, */
#define LEAST_DISTANCE 0.935F   /* and is stopped outright here, */
#define SQUEEZED_DISTANCE 0.93F /* so only a shove brings it this near */

#define HARDEST_BRAKE 3.0F /* enough to stop a body that wedges itself between two others */
#define FULL_PUSHES 2.0F   /* that add up along one line, short of making a row of bodies swing */
#define LONGEST_PUSH 0.5F  /* in radii, a step */
#define LONGEST_SIDESTEP 0.12F /* in radii, a step; more would swing between two neighbours */
#define MOST_STEADYING 0.08F   /* in radii, a step */
#define DEAD_AHEAD 0.6F     /* the tangent of the angle within which an obstacle counts as that */
#define KEEP_RIGHT 1.0F     /* as a share of the speed */
#define SHOVING_SHARE 0.36F /* one that gives less of the way shoves, even if it anticipates */
#define TINY 1e-9F

/* Bodies go through each part of the work so many at a time, so that the divisions of one vector
 * overlap with those of the next. */
enum { TOUCHERS = 64 };

typedef struct touchers {
  uint32_t count;
  uint32_t ids[TOUCHERS];
  float want_x[TOUCHERS], want_z[TOUCHERS], pack[TOUCHERS], queues[TOUCHERS];
  float vx[TOUCHERS], vz[TOUCHERS]; /* in the last step, and then in this one */
  float others[TOUCHERS];           /* sorted: the body that each touches most */
  float touches[TOUCHERS];          /* as myr_bodies has them; 0 for one that notices nobody */
} touchers;

/* From `from` on in the batch, up to a whole vector. */
static void fetch_touchers(const myr_pairs *pairs, uint32_t from, touchers *restrict t) {
  const myr_crowd_pass *pass = pairs->pass;
  const uint32_t *ids = pass->crowd->ids + pairs->block.first;
  const uint8_t *places = pairs->places + from;
  t->count = myr_min_u32(pairs->count - from, TOUCHERS);
  for (size_t i = 0, count = (t->count + MYR_MAX_LANES - 1) & ~(MYR_MAX_LANES - 1U); i < count;) {
    uint32_t first = myr_first_of_group(ids[places[i]]);
    const myr_bodies *b = myr_group_of(pass, first);
    const float *want_x = b->want_x, *want_z = b->want_z, *pack = b->pack;
    const float *vx = b->frozen ? want_x : b->vx, *vz = b->frozen ? want_z : b->vz;
    const uint8_t *queues = b->queues;
    for (uint32_t row; i < count && (row = ids[places[i]] - first) < MYR_MAX_GROUP_BODIES; i++) {
      t->ids[i] = first + row;
      t->want_x[i] = want_x[row];
      t->want_z[i] = want_z[row];
      t->vx[i] = vx[row];
      t->vz[i] = vz[row];
      t->pack[i] = pack ? pack[row] : 0;
      t->queues[i] = queues ? (float)queues[row] : 0;
    }
  }
}

/* On one spot there is no direction to push in. */
static void scatter_body(const myr_crowd_pass *pass, uint32_t sorted, float *vx, float *vz) {
  myr_vec2 scatter = myr_in_disc(myr_mix(pass->crowd->ids[sorted], sorted));
  float speed = fabsf(pass->crowd->radius[sorted]) * LONGEST_PUSH / pass->dt;
  *vx += scatter.x * speed;
  *vz += scatter.z * speed;
}

static void store_touchers(const myr_crowd_pass *pass, const touchers *t) {
  for (size_t i = 0, count = t->count; i < count;) {
    uint32_t first = myr_first_of_group(t->ids[i]);
    const myr_bodies *b = myr_group_of(pass, first);
    float *vx = b->frozen ? NULL : b->vx, *vz = b->vz;
    uint8_t *touches = b->touches, kept = b->frozen ? (uint8_t)~MYR_VELOCITY_SET : UINT8_MAX;
    uint32_t *other = b->other;
    for (uint32_t row; i < count && (row = t->ids[i] - first) < MYR_MAX_GROUP_BODIES; i++) {
      uint8_t bits = (uint8_t)(int32_t)t->touches[i];
      if (!touches || !bits) /* only a frozen group may lack them */
        continue;
      touches[row] = bits & kept;
      if (other && bits & MYR_TOUCHES_BODY)
        other[row] = pass->crowd->ids[(int32_t)t->others[i]];
      if (vx) {
        vx[row] = t->vx[i];
        vz[row] = t->vz[i];
      }
    }
  }
}

/* For a body at rest. */
static MYR_FORCE_INLINE float pack_of(const myr_crowd_pass *pass, uint32_t sorted) {
  uint32_t id = pass->crowd->ids[sorted];
  return myr_group_of(pass, id)->pack[myr_row_of_body(id)];
}

#define SIMD_KERNEL_FILE "crowd/relations_kernel.h"
#include "base/simd_each.h"
#define SIMD_KERNEL_FILE "crowd/contacts_kernel.h"
#include "base/simd_each.h"

static void resolve_batch(myr_pairs *pairs) {
  touchers t = {0};
  for (uint32_t from = 0; from < pairs->count; from += TOUCHERS) {
    fetch_touchers(pairs, from, &t);
    SIMD_CHOOSE(pairs->pass->crowd->def.simd, resolve_touchers)(pairs, from, &t);
    store_touchers(pairs->pass, &t);
  }
}

static void resolve_range(void *data, uint32_t begin, uint32_t end) {
  const myr_crowd_pass *pass = data;
  myr_pairs pairs;
  for (uint32_t first = begin; first < end; first += MYR_PAIR_BLOCK) {
    myr_begin_pairs(&pairs, pass, MYR_PAIR_CONTACTS,
                    (myr_span){first, myr_min_u32(first + MYR_PAIR_BLOCK, end)});
    while (myr_find_pairs(&pairs))
      resolve_batch(&pairs);
  }
}

void myr_resolve_contacts(myr_crowd_pass *pass) {
  myr_parallel_for_beside(pass->side, &pass->crowd->def.jobs, pass->index.count, MYR_CROWD_CHUNK,
                          resolve_range, pass);
}
