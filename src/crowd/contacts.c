/* Contacts between bodies: one relaxation of the overlaps a step, over cell-sorted columns. */
#include "base/hash.h"
#include "base/jobs.h"
#include "base/simd.h"
#include "crowd/crowd.h"

/* As shares of the sum of two radii: */
#define RESTING_DISTANCE 0.995F /* no push from here out, so that a pack comes fully to rest */
#define BRAKING_BAND 0.1F       /* a body this far inside the contact reach stops pressing */

#define HARDEST_BRAKE 3.0F /* enough to stop a body that wedges itself between two others */
#define FULL_PUSHES                                                                                \
  2.0F /* that add up along one line, well short of making a row of bodies swing */
#define LONGEST_PUSH 0.5F      /* in radii, a step */
#define LONGEST_SIDESTEP 0.12F /* in radii, a step; more would swing between two neighbours */
#define DEAD_AHEAD 0.6F /* the tangent of the angle within which an obstacle counts as that */
#define KEEP_RIGHT 1.0F /* as a share of the speed */
#define TINY 1e-9F

enum { HIT_CAPACITY = 128, LONGEST_RUN = 256 };

typedef struct span {
  uint32_t first, end;
} span;

/* Walks the buckets round a group: three lines of them, each of which may wrap round the table. */
typedef struct candidates {
  uint32_t line_start, width; /* buckets */
  uint32_t lines_left, done;
  span pending;
} candidates;

static MYR_FORCE_INLINE uint32_t bucket_at(const myr_crowd_pass *pass, uint32_t sorted) {
  return myr_bucket_of(pass->grid, pass->crowd->x[sorted], pass->crowd->z[sorted]);
}

/* Shortens a group until its three lines do not overlap, or a candidate would be met twice. */
static MYR_FORCE_INLINE span next_group(const myr_crowd_pass *pass, span group,
                                        candidates *window) {
  uint32_t first = bucket_at(pass, group.first), width;
  while ((width = bucket_at(pass, group.end - 1) - first + 3) > pass->grid.pitch)
    group.end--;
  *window = (candidates){first - 1 - pass->grid.pitch, width, 3, 0, {0, 0}};
  return group;
}

static MYR_FORCE_INLINE bool next_run(const myr_crowd_pass *pass, candidates *window, span *run) {
  if (window->pending.first == window->pending.end) {
    if (!window->lines_left)
      return false;
    const uint32_t *start = pass->crowd->start;
    uint32_t bucket = (window->line_start + window->done) & pass->grid.mask;
    uint32_t buckets = myr_min_u32(window->width - window->done, pass->grid.mask + 1 - bucket);
    window->pending = (span){start[bucket], start[bucket + buckets]};
    if (window->pending.end - window->pending.first > pass->cap) { /* a cell may be over the cap */
      buckets = 1;
      window->pending.end = myr_min_u32(start[bucket + 1], start[bucket] + pass->cap);
    }
    window->done += buckets;
    if (window->done == window->width)
      *window = (candidates){window->line_start + pass->grid.pitch, window->width,
                             window->lines_left - 1, 0, window->pending};
  }
  *run = (span){window->pending.first,
                myr_min_u32(window->pending.end, window->pending.first + LONGEST_RUN)};
  window->pending.first = run->end;
  return true;
}

typedef struct outcome {
  float vx[MYR_MAX_LANES], vz[MYR_MAX_LANES], other[MYR_MAX_LANES];
  uint32_t noticing, touching, stacked, met_pack;
} outcome;

/* Averaging with the last step cancels the to and fro that a packed crowd would fall into. */
static float steady(float before, float now) {
  float mean = ((fabsf(before) <= MYR_MAX_COORDINATE ? before : 0) + now) * 0.5F;
  return fabsf(mean) < 1e-6F ? 0 : mean;
}

static void write_back(const myr_crowd_pass *pass, span group, const outcome *out) {
  const myr_crowd *crowd = pass->crowd;
  uint32_t lanes = out->noticing & ((1U << (group.end - group.first)) - 1);
  for (; lanes; lanes &= lanes - 1) {
    uint32_t lane = myr_lowest_bit(lanes), id = crowd->ids[group.first + lane];
    const myr_bodies *bodies = myr_group_of(pass, id);
    uint32_t row = myr_row_of_body(id);
    bool touches = out->touching >> lane & 1;
    if (!bodies->touches) /* only a frozen group may lack them */
      continue;
    if (touches) {
      bodies->touches[row] = MYR_TOUCHES_BODY | (out->met_pack >> lane & 1 ? MYR_TOUCHES_PACK : 0);
      if (bodies->other)
        bodies->other[row] = crowd->ids[(int32_t)out->other[lane]];
    }
    if (bodies->frozen)
      continue;
    bodies->touches[row] |= MYR_VELOCITY_SET;
    bodies->vx[row] = touches ? steady(bodies->vx[row], out->vx[lane]) : out->vx[lane];
    bodies->vz[row] = touches ? steady(bodies->vz[row], out->vz[lane]) : out->vz[lane];
    if (out->stacked >> lane & 1) { /* on one spot there is no direction to push in */
      myr_vec2 scatter = myr_in_disc(myr_mix(id, group.first + lane));
      float speed = bodies->radius[row] * LONGEST_PUSH / pass->dt;
      bodies->vx[row] += scatter.x * speed;
      bodies->vz[row] += scatter.z * speed;
    }
  }
}

#define SIMD_KERNEL_FILE "crowd/contacts_kernel.h"
#include "base/simd_each.h"

void myr_resolve_contacts(myr_crowd_pass *pass) {
  myr_parallel_for(&pass->crowd->def.jobs, pass->count, MYR_CROWD_CHUNK,
                   SIMD_CHOOSE(pass->crowd->def.simd, resolve_range), pass);
}
