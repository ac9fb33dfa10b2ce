/* Contacts between bodies: one relaxation of the overlaps a step, over cell-sorted columns. */
#include "base/hash.h"
#include "base/jobs.h"
#include "base/simd.h"
#include "crowd/crowd.h"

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

enum { HIT_CAPACITY = 128, GAPS = 32 };

typedef struct outcome {
  float vx[MYR_MAX_LANES], vz[MYR_MAX_LANES], other[MYR_MAX_LANES];
  uint32_t noticing, touching, stacked, met_pack;
} outcome;

static MYR_FORCE_INLINE void write_back(const myr_crowd_pass *pass, myr_span group,
                                        const outcome *out) {
  const myr_crowd *crowd = pass->crowd;
  uint32_t lanes = out->noticing & ((1U << (group.end - group.first)) - 1);
  for (; lanes; lanes &= lanes - 1) {
    uint32_t lane = myr_lowest_bit(lanes), id = crowd->ids[group.first + lane];
    const myr_bodies *bodies = myr_group_of(pass, id);
    uint32_t row = myr_row_of_body(id);
    uint32_t touches = out->touching >> lane & 1;
    if (!bodies->touches) /* only a frozen group may lack them */
      continue;
    bodies->touches[row] =
        (uint8_t)(touches * MYR_TOUCHES_BODY | (out->met_pack >> lane & 1) * MYR_TOUCHES_PACK |
                  (bodies->frozen ? 0 : MYR_VELOCITY_SET));
    if (bodies->other && touches)
      bodies->other[row] = crowd->ids[(uint32_t)out->other[lane]];
    if (bodies->frozen)
      continue;
    bodies->vx[row] = out->vx[lane];
    bodies->vz[row] = out->vz[lane];
    if (out->stacked >> lane & 1) { /* on one spot there is no direction to push in */
      myr_vec2 scatter = myr_in_disc(myr_mix(id, group.first + lane));
      float speed = bodies->radius[row] * LONGEST_PUSH / pass->dt;
      bodies->vx[row] += scatter.x * speed;
      bodies->vz[row] += scatter.z * speed;
    }
  }
}

/* Among bodies that touch, the next are likely to need their wishes too. */
static MYR_FORCE_INLINE void hint_wishes(const myr_crowd_pass *pass, uint32_t first, uint32_t end) {
  for (uint32_t i = first; i < end; i++) {
    const myr_bodies *b = myr_group_of(pass, pass->crowd->ids[i]);
    uint32_t row = myr_row_of_body(pass->crowd->ids[i]);
    MYR_HINT(b->want_x + row);
    MYR_HINT(b->want_z + row);
    MYR_HINT(b->frozen ? NULL : b->vx + row);
    MYR_HINT(b->frozen ? NULL : b->vz + row);
    MYR_HINT(b->pack ? b->pack + row : NULL);
  }
}

/* For a body at rest. */
static MYR_FORCE_INLINE float pack_of(const myr_crowd_pass *pass, uint32_t sorted) {
  uint32_t id = pass->crowd->ids[sorted];
  return myr_group_of(pass, id)->pack[myr_row_of_body(id)];
}

/* Reads the velocities of some lanes, or writes them. */
static MYR_FORCE_INLINE void exchange_velocities(const myr_crowd_pass *pass, myr_span group,
                                                 uint32_t lanes, outcome *out, bool writes) {
  for (; lanes; lanes &= lanes - 1) {
    uint32_t lane = myr_lowest_bit(lanes), id = pass->crowd->ids[group.first + lane];
    float *vx = &myr_group_of(pass, id)->vx[myr_row_of_body(id)],
          *vz = &myr_group_of(pass, id)->vz[myr_row_of_body(id)];
    *(writes ? vx : &out->vx[lane]) = writes ? out->vx[lane] : *vx;
    *(writes ? vz : &out->vz[lane]) = writes ? out->vz[lane] : *vz;
  }
}

#define SIMD_KERNEL_FILE "crowd/relations_kernel.h"
#include "base/simd_each.h"
#define SIMD_KERNEL_FILE "crowd/contacts_kernel.h"
#include "base/simd_each.h"

void myr_resolve_contacts(myr_crowd_pass *pass) {
  myr_parallel_for_beside(pass->side, &pass->crowd->def.jobs, pass->index.count, MYR_CROWD_CHUNK,
                          SIMD_CHOOSE(pass->crowd->def.simd, resolve_range), pass);
}
