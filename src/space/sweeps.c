/* Sweeping a sphere, by conservative advancement (Mirtich, 1996). Along a line, the distance from a
 * convex shape is convex, so Newton's method closes on the first contact and never passes it. */
#include "base/error.h"
#include "base/jobs.h"
#include "space/obstacles.h"

enum { MOST_STEPS = 32 };
#define TOUCHING 0.001F /* metres */

static const myr_vec3 up = {0, 1, 0};

typedef struct surface {
  float distance; /* negative inside */
  myr_vec3 normal;
} surface;

static surface surface_from_core(myr_vec3 offset, float radius) {
  float distance = myr_length3(offset);
  return (surface){distance - radius, distance > 1e-9F ? myr_scale3(offset, 1 / distance) : up};
}

/* From inside, the nearest face. */
static surface surface_of_box(const myr_solid *solid, myr_vec3 offset) {
  const myr_obstacle *box = &solid->source.shape;
  const float halves[] = {box->extent.x, box->extent.y, box->extent.z};
  myr_vec3 outside = {0};
  surface face = {-FLT_MAX, up};
  for (uint32_t axis = 0; axis < 3; axis++) {
    float along = myr_dot3(offset, solid->axes[axis]), beyond = fabsf(along) - halves[axis];
    myr_vec3 normal = myr_scale3(solid->axes[axis], along < 0 ? -1.0F : 1.0F);
    outside = myr_along3(outside, normal, myr_max(beyond, 0));
    face = beyond > face.distance ? (surface){beyond, normal} : face;
  }
  return face.distance > 1e-6F ? surface_from_core(outside, box->radius)
                               : (surface){face.distance - box->radius, face.normal};
}

/* `offset` is from its position, which keeps the precision far from the origin. */
static surface surface_of(const myr_solid *solid, myr_vec3 offset) {
  const myr_obstacle *shape = &solid->source.shape;
  switch (shape->type) {
  case MYR_OBSTACLE_SPHERE: return surface_from_core(offset, shape->radius);
  case MYR_OBSTACLE_CAPSULE:
    return surface_from_core(
        myr_sub3(offset, myr_nearest_on_line(offset, myr_scale3(shape->extent, -1), shape->extent)),
        shape->radius);
  case MYR_OBSTACLE_BOX: return surface_of_box(solid, offset);
  default: return (surface){offset.y, up};
  }
}

typedef struct sweeping {
  const myr_obstacles *obstacles;
  myr_sweep sweep;
  /* The first contact so far. One that it starts in has the depth as a negative fraction, so the
   * deepest wins; then the lowest number, so the index's order cannot matter. */
  myr_sweep_hit hit;
  const myr_spatial_hash *index; /* that is being probed */
} sweeping;

static void try_solid(sweeping *s, const myr_solid *solid, uint32_t number) {
  myr_vec3 start = myr_sub3(s->sweep.from, solid->source.shape.position),
           way = myr_sub3(s->sweep.to, s->sweep.from);
  float fraction = 0;
  surface near;
  for (uint32_t step = 0;; step++) {
    near = surface_of(solid, myr_along3(start, way, fraction));
    float gap = near.distance - s->sweep.radius, closing = -myr_dot3(near.normal, way);
    if (!step && gap < 0) {
      fraction = gap;
      break;
    }
    if (closing <= 0 || gap >= closing * (1 - fraction))
      return;
    if (gap <= TOUCHING || step == MOST_STEPS)
      break;
    fraction += (gap - TOUCHING / 2) / closing;
  }
  if (fraction < s->hit.fraction || (fraction == s->hit.fraction && number < s->hit.obstacle))
    s->hit = (myr_sweep_hit){fraction, near.normal, number};
}

bool myr_sweep_meets(const myr_solid *solid, myr_sweep sweep) {
  sweeping s = {NULL, sweep, {.fraction = 1, .obstacle = MYR_NONE}, NULL};
  try_solid(&s, solid, 0);
  return s.hit.fraction < 1;
}

static void try_indexed(void *context, uint32_t index, float distance) {
  (void)distance;
  sweeping *s = context;
  uint32_t number = (uint32_t)s->index->shapes[index].id;
  const myr_obstacle_place *place = &s->obstacles->solids[number].source;
  if (place->is_present)
    try_solid(s, &s->obstacles->solids[number], number);
}

myr_sweep_hit myr_sweep_obstacles(const myr_obstacles *obstacles, myr_sweep sweep) {
  sweeping s = {obstacles, sweep, {.fraction = 1, .obstacle = MYR_NONE}, obstacles->index};
  myr_vec3 half = myr_scale3(myr_sub3(sweep.to, sweep.from), 0.5F);
  myr_shape bounds = {myr_add3(sweep.from, half), myr_abs3(half), sweep.radius, 1, 0};
  if (obstacles->ground != MYR_NONE)
    try_solid(&s, &obstacles->solids[obstacles->ground], obstacles->ground);
  myr_spatial_hash_probe(s.index, &(myr_probe){bounds, 0, 1, try_indexed, &s});
  s.index = obstacles->strays; /* one that is in both is tried twice, to the same effect */
  if (obstacles->stray_count)
    myr_spatial_hash_probe(s.index, &(myr_probe){bounds, 0, 1, try_indexed, &s});
  s.hit.fraction = myr_max(s.hit.fraction, 0);
  return s.hit;
}

myr_status myr_obstacles_sweep(myr_obstacles *obstacles, const myr_sweep *sweeps, uint32_t count,
                               myr_sweep_hit *hits, myr_error *error) {
  for (uint32_t i = 0; i < count; i++)
    if (!myr_is_position(sweeps[i].from) || !myr_is_position(sweeps[i].to) ||
        !(sweeps[i].radius >= 0 && sweeps[i].radius <= MYR_MAX_COORDINATE))
      return myr_fail(error, MYR_INVALID,
                      "sweep %u is not finite, too far out or of negative radius", i);
  uint64_t mode = myr_float_mode_enter();
  myr_index_obstacles(obstacles);
  for (uint32_t i = 0; i < count; i++)
    hits[i] = myr_sweep_obstacles(obstacles, sweeps[i]);
  myr_float_mode_leave(mode);
  return MYR_OK;
}
