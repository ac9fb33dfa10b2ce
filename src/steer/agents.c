/* Steering and moving the agents in a caller's own arrays. */
#include "base/dither.h"
#include "base/jobs.h"
#include "steer/steer.h"

#include <string.h>

enum { AGENT_CHUNK = 2048 };

typedef struct agent_pass {
  myr_steerer *steerer;
  myr_steering steering;
  myr_agents agents;
  myr_behaviour behaviours[MYR_MAX_BEHAVIOURS];
  float reach; /* of the neighbours; negative if nothing heeds them */
  float low[MYR_AXES], high[MYR_AXES];
} agent_pass;

static myr_status read_agents(const myr_agents *given, myr_agents *a, myr_error *error) {
  myr_agents_init(a, sizeof *a);
  MYR_TRY(myr_sized_read(a, sizeof *a, given, "myr_agents", error));
  if (a->count && (!a->x || !a->z || !a->vx || !a->vz || !a->force_x || !a->force_z ||
                   !a->y != !a->vy || !a->y != !a->force_y))
    return myr_fail(error, MYR_INVALID,
                    "the agents lack a column: those for y must be all there, or all NULL");
  MYR_TRY(myr_check_range(a->radius, 0, 1000, "the agents' radius", error));
  return myr_check_range(a->speed, 0, MYR_MAX_STEER_SPEED, "the agents' speed", error);
}

static myr_status check_agent_columns(agent_pass *p, myr_error *error) {
  static const char *const names[] = {"x", "y or height", "z", "vx", "vy", "vz", "speed", "radius"};
  const myr_agents *a = &p->agents;
  const float *const columns[] = {
      a->x, a->y ? a->y : a->heights, a->z, a->vx, a->vy, a->vz, a->speeds, a->radii};
  if (a->count > p->steerer->def.capacity)
    return myr_fail(error, MYR_FULL, "%u agents are more than the capacity of %u", a->count,
                    p->steerer->def.capacity);
  if ((a->y || a->heights) && !p->steerer->def.flies)
    return myr_fail(error, MYR_INVALID,
                    "the agents have a y or heights, and the steerer was not defined with 'flies'");
  for (uint32_t i = 0; a->count && i < MYR_COUNT_OF(columns); i++) {
    float most = i < MYR_AXES ? MYR_MAX_COORDINATE : MYR_MAX_STEER_SPEED,
          least = i < MYR_AXES * 2 ? -most : 0, low = 0, high = 0;
    if (columns[i] && (!myr_find_bounds(p->steerer->def.simd, columns[i], a->count, &low, &high) ||
                       low < least || high > most))
      return myr_fail(error, MYR_INVALID, "every agent's %s must be a number from %g to %g",
                      names[i], (double)least, (double)most);
    if (i < MYR_AXES) {
      p->low[i] = low;
      p->high[i] = high;
    }
  }
  return MYR_OK;
}

static myr_status check_behaviour(const myr_behaviour *b, myr_error *error) {
  MYR_TRY(myr_check_range(b->type, 0, MYR_STEER_TYPES - 1, "a behaviour's type", error));
  MYR_TRY(myr_check_range(b->weight, 0, MYR_MAX_WEIGHT, "a behaviour's weight", error));
  MYR_TRY(myr_check_range(b->range, 0, MYR_MAX_COORDINATE, "a behaviour's range", error));
  bool is_finite = myr_is_position(b->point) && myr_is_position(b->velocity);
  if (b->type == MYR_STEER_FOLLOW_PATH && (!b->path || !b->path_count))
    return myr_fail(error, MYR_INVALID, "a path to follow needs at least one point");
  for (uint32_t i = 0; b->type == MYR_STEER_FOLLOW_PATH && i < b->path_count; i++)
    is_finite &= myr_is_position(b->path[i]);
  return is_finite ? MYR_OK
                   : myr_fail(error, MYR_INVALID,
                              "a behaviour's point, velocity and path must be finite");
}

static myr_status read_steering(const myr_steering *given, agent_pass *p, myr_error *error) {
  myr_steering *s = &p->steering;
  myr_steering_init(s, sizeof *s);
  MYR_TRY(myr_sized_read(s, sizeof *s, given, "myr_steering", error));
  MYR_TRY(myr_check_range(s->behaviour_count, 0, s->behaviours ? MYR_MAX_BEHAVIOURS : 0,
                          "behaviour_count", error));
  MYR_TRY(myr_check_range(s->max_force, 0, INFINITY, "max_force", error));
  MYR_TRY(myr_check_range(s->look_ahead, 0.001F, 1000, "look_ahead", error));
  MYR_TRY(myr_check_range(s->smoothing, 0.001F, 1000, "smoothing", error));
  MYR_TRY(myr_check_range(s->seconds, 0, 1e15, "seconds", error));
  if (s->headings)
    MYR_TRY(myr_check_range(s->headings, MYR_MIN_HEADINGS, MYR_MAX_HEADINGS, "headings", error));
  if (!(s->low.x <= s->high.x && s->low.y <= s->high.y && s->low.z <= s->high.z))
    return myr_fail(error, MYR_INVALID, "the bounds' low must be nowhere above their high");
  for (uint32_t i = 0, listed = 0; s->behaviours && i < s->behaviour_count; i++) {
    myr_behaviour *b = &p->behaviours[i];
    myr_behaviour_init(b, sizeof *b, MYR_STEER_SEEK);
    MYR_TRY(myr_sized_read(b, sizeof *b,
                           (const char *)s->behaviours + (size_t)i * s->behaviours->size,
                           "myr_behaviour", error));
    MYR_TRY(check_behaviour(b, error));
    if (myr_heeds_neighbours(b->type) && listed >> b->type & 1)
      return myr_fail(error, MYR_INVALID,
                      "separate, align and cohere can each be listed only once");
    listed |= 1U << b->type;
    p->reach = myr_heeds_neighbours(b->type) ? myr_max(p->reach, b->range) : p->reach;
  }
  return MYR_OK;
}

static void fill(float *values, float value) {
  for (uint32_t i = 0; i < MYR_STEER_BLOCK + MYR_MAX_LANES; i++)
    values[i] = value;
}

static void take_vectors(const myr_steer_block *block, myr_vec3 shared, const myr_vec3 *each,
                         myr_vec3 *out, float *weight) {
  for (uint32_t i = 0; i < block->count; i++) {
    out[i] = each ? each[block->rows[i]] : shared;
    out[i].y = block->flies ? out[i].y : 0;
    if (myr_is_position(out[i]))
      continue;
    out[i] = (myr_vec3){0}; /* a weight of 0 would not cancel a NaN */
    weight[i] = 0;
  }
}

static void take_behaviour(const myr_steer_block *block, const myr_behaviour *from,
                           myr_block_behaviour *to) {
  if (from->weights || from->points || from->velocities)
    for (uint32_t i = 0; i < block->count; i++) {
      float weight = from->weights ? from->weights[block->rows[i]] : from->weight;
      to->weight[i] = isfinite(weight) ? myr_clamp(weight, 0, MYR_MAX_WEIGHT) : 0;
    }
  if (myr_has_point(from->type))
    take_vectors(block, from->point, from->points, to->point, to->weight);
  if (myr_has_velocity(from->type))
    take_vectors(block, from->velocity, from->velocities, to->velocity, to->weight);
}

static void take_agents(const agent_pass *p, uint32_t first, myr_steer_block *block) {
  const myr_agents *a = &p->agents;
  const float *const positions[] = {a->x, a->y, a->z}, *const velocities[] = {a->vx, a->vy, a->vz};
  const myr_steerer *sorted = block->neighbours;
  for (uint32_t i = 0; i < block->count; i++) {
    block->sorted[i] = first + i;
    block->rows[i] = sorted ? sorted->rows[first + i] : first + i;
  }
  for (uint32_t axis = 0; axis < MYR_AXES; axis++) {
    if (!positions[axis] || !velocities[axis])
      continue;
    memcpy(block->position[axis], (sorted ? sorted->position[axis] : positions[axis]) + first,
           block->count * sizeof(float));
    memcpy(block->velocity[axis], (sorted ? sorted->velocity[axis] : velocities[axis]) + first,
           block->count * sizeof(float));
  }
  for (uint32_t i = 0; block->storey > 0 && i < block->count; i++)
    block->height[i] = a->heights[block->rows[i]];
  for (uint32_t i = 0; a->speeds && i < block->count; i++)
    block->speed[i] = a->speeds[block->rows[i]];
  for (uint32_t i = 0; a->radii && i < block->count; i++)
    block->radius[i] = a->radii[block->rows[i]];
  for (uint32_t k = 0; k < block->behaviour_count; k++)
    take_behaviour(block, &p->behaviours[k], &block->behaviours[k]);
}

static void keep_context(void *data, const myr_steer_block *block, uint32_t i,
                         const myr_context_map *context) {
  myr_context_map *contexts = data;
  if (contexts)
    contexts[block->rows[i]] = *context;
}

static void steer_agents(void *data, uint32_t begin, uint32_t end) {
  const agent_pass *p = data;
  const myr_agents *a = &p->agents;
  float *const forces[] = {a->force_x, a->force_y, a->force_z};
  myr_steer_block block = {p->steering, p->reach < 0 ? NULL : p->steerer, a->y != NULL,
                           .behaviour_count = p->steering.behaviour_count, .ids = a->ids};
  if (a->heights && !a->y)
    block.storey = myr_ground_given_storey(myr_block_ground(&block, 0));
  fill(block.speed, a->speed);
  fill(block.radius, a->radius);
  fill(block.max_force, myr_min(p->steering.max_force, MYR_VERY_LARGE));
  fill(block.look_ahead, p->steering.look_ahead);
  fill(block.smoothing, p->steering.smoothing);
  for (uint32_t k = 0; k < block.behaviour_count; k++) {
    block.behaviours[k].type = p->behaviours[k].type;
    block.behaviours[k].path = &p->behaviours[k];
    fill(block.behaviours[k].weight, p->behaviours[k].weight);
    fill(block.behaviours[k].range, p->behaviours[k].range);
  }
  uint32_t most = myr_share_vectors(&block);
  for (uint32_t first = begin; first < end; first += block.count) {
    block.count = myr_min_u32(end - first, most);
    take_agents(p, first, &block);
    myr_steer_agents(&block, keep_context, a->contexts);
    for (uint32_t axis = 0; axis < MYR_AXES; axis++)
      for (uint32_t i = 0; forces[axis] && i < block.count; i++)
        forces[axis][block.rows[i]] = block.force[axis][i];
  }
}

myr_status myr_steerer_run(myr_steerer *steerer, const myr_steering *steering,
                           const myr_agents *agents, myr_error *error) {
  agent_pass p = {.steerer = steerer, .reach = -1};
  MYR_TRY(read_steering(steering, &p, error));
  MYR_TRY(read_agents(agents, &p.agents, error));
  MYR_TRY(check_agent_columns(&p, error));
  uint64_t mode = myr_float_mode_enter();

  if (p.reach >= 0)
    myr_sort_agents(steerer, &p.agents, p.reach,
                    (myr_area){p.low[MYR_X], p.low[MYR_Z], p.high[MYR_X], p.high[MYR_Z]});
  myr_parallel_for(&steerer->def.jobs, p.agents.count, AGENT_CHUNK, steer_agents, &p);
  myr_float_mode_leave(mode);
  return MYR_OK;
}

static void accelerate(float *restrict velocity, const float *restrict force,
                       float *restrict squared, size_t count, float dt) {
  for (size_t i = 0; i < count; i++) {
    velocity[i] += force[i] * dt;
    squared[i] += velocity[i] * velocity[i];
  }
}

static float share_allowed(float top_speed, float squared_speed) {
  return myr_min(top_speed / myr_max(sqrtf(squared_speed), 1e-9F), 1);
}

static void advance(float *restrict at, float *restrict velocity, const float *restrict share,
                    size_t count, float dt, float dither) {
  for (size_t i = 0; i < count; i++) {
    velocity[i] *= share[i];
    at[i] = myr_advance_coordinate(at[i], velocity[i] * dt, dither);
  }
}

myr_status myr_agents_move(const myr_agents *agents, float dt, myr_error *error) {
  enum { MOVE_BLOCK = 256 };
  myr_agents a;
  MYR_TRY(read_agents(agents, &a, error));
  MYR_TRY(myr_check_range(dt, 0, 10, "dt", error));
  float *const positions[] = {a.x, a.y, a.z}, *const velocities[] = {a.vx, a.vy, a.vz},
               *const forces[] = {a.force_x, a.force_y, a.force_z};
  const float *const all[] = {a.x,  a.y,       a.z,       a.vx,      a.vy,
                              a.vz, a.force_x, a.force_y, a.force_z, a.speeds};
  myr_simd simd = MYR_SIMD_AUTO;
  MYR_TRY(myr_simd_resolve(&simd, error));
  for (uint32_t i = 0; a.count && i < MYR_COUNT_OF(all); i++) {
    float low = 0, high = 0;
    if (all[i] && (!myr_find_bounds(simd, all[i], a.count, &low, &high) ||
                   myr_max(-low, high) > MYR_VERY_LARGE * 2))
      return myr_fail(
          error, MYR_INVALID,
          "every agent's position, velocity, force and speed must be a number within %g of zero",
          (double)MYR_VERY_LARGE * 2);
  }
  uint64_t mode = myr_float_mode_enter();
  for (uint32_t first = 0, stride = a.y ? 1 : 2; first < a.count; first += MOVE_BLOCK) {
    uint32_t count = myr_min_u32(a.count - first, MOVE_BLOCK);
    float share[MOVE_BLOCK] = {0}; /* at first, each speed squared */
    for (uint32_t axis = 0; axis < MYR_AXES; axis += stride)
      accelerate(velocities[axis] + first, forces[axis] + first, share, count, dt);
    if (a.speeds)
      for (size_t i = 0; i < count; i++)
        share[i] = share_allowed(a.speeds[first + i], share[i]);
    else
      for (size_t i = 0; i < count; i++)
        share[i] = share_allowed(a.speed, share[i]);
    for (uint32_t axis = 0; axis < MYR_AXES; axis += stride)
      advance(positions[axis] + first, velocities[axis] + first, share, count, dt,
              myr_dither(a.tick));
  }
  myr_float_mode_leave(mode);
  return MYR_OK;
}
