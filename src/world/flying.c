/* Moving and posing flyers on every tick. Each touches only its own row. */
#include "base/jobs.h"
#include "world/flight.h"

enum { CHUNK = 1024, SWEEP_TIMEOUT = MYR_TIME_UNITS_PER_SECOND };

/* Seconds: */
#define BOUNDS_TIME 1.0F /* in which it may at most close its gap to a bound */
#define WALL_TIME 0.5F   /* likewise to an obstacle */
#define FORESIGHT 0.12F  /* it sweeps again this long before it would leave its corridor */
#define SOONEST_SWEEP 0.06F
#define LATEST_SWEEP 0.35F
/* Shares a second: */
#define RESPONSE 4.0F
#define TURNING 9.0F
/* Others: */
#define MOST_FORCE 16.0F /* m/s a second */
#define WALL_ROOM 0.3F   /* metres */
#define LEGS_OUT 10.0F   /* radii from the perch */

typedef struct pass {
  const myr_population *p;
  const myr_perchers *all;
  float dt, per_second;
  bool is_open;
} pass;

/* What a flyer is to be like at the end of the tick. */
typedef struct move {
  myr_vec3 position;
  myr_attitude attitude;
  float effort;
} move;

void myr_start_flyer(const myr_population *p, uint32_t row) {
  const myr_perchers *all = &p->host.perchers;
  const myr_walkers *w = &p->host.walkers;
  myr_vec3 forward = {w->facing_x[row], 0, w->facing_z[row]};
  all->poses[row] = (myr_pose){{forward, {0, 1, 0}}, myr_unit(myr_mix(0, p->host.ids[row])), 1, 0};
  all->flyers[row].velocity = myr_scale3(forward, 0.001F);
  myr_void_corridor(p, row, 0);
}

/* With no steer task: it lines up for its perch, flies on while it waits for one, or hovers. */
static myr_vec3 fly_unsteered(const pass *s, uint32_t row, myr_vec3 velocity) {
  const myr_perchers *all = s->all;
  myr_vec3 forward = all->poses[row].attitude.forward, desire = {0};
  uint32_t phase = all->phases[row];
  float speed = s->p->speed[row], response = RESPONSE;
  if (phase == MYR_PERCH_HEADING) {
    myr_vec3 offset =
        myr_sub3(myr_stance_on(&all->perches->perches[all->held[row]], s->p->radius[row]),
                 myr_position(s->p, row));
    myr_vec3 way = myr_with_length3(offset, 1);
    if (myr_dot3(way, forward) < 0) /* it wheels round, and does not stop and go back */
      way = myr_unit3(myr_across3(way, forward), myr_any_across3(forward));
    desire = myr_scale3(way, myr_min(speed, sqrtf(MYR_BRAKING * myr_length3(offset))));
  } else if (phase != MYR_PERCH_ROAMING) {
    desire = myr_with_length3(
        (myr_vec3){forward.x, phase == MYR_PERCH_LEAVING ? 0.6F : 0, forward.z}, speed);
  } else {
    response /= 2;
  }
  myr_vec3 force = myr_capped3(myr_scale3(myr_sub3(desire, velocity), response), MOST_FORCE);
  return myr_along3(velocity, force, myr_min(s->dt, 1 / RESPONSE));
}

static myr_vec3 keep_in_bounds(const pass *s, myr_vec3 position, myr_vec3 velocity, float speed) {
  static const myr_vec3 inward[] = {{1, 0, 0},  {0, 1, 0},  {0, 0, 1},
                                    {-1, 0, 0}, {0, -1, 0}, {0, 0, -1}};
  const myr_population_def *def = &s->p->def;
  myr_vec3 ahead = myr_along3(position, velocity, BOUNDS_TIME);
  if (myr_is_at_most3(def->flight_low, ahead) && myr_is_at_most3(ahead, def->flight_high))
    return velocity;
  for (uint32_t i = 0; i < MYR_COUNT_OF(inward); i++) {
    float gap = myr_dot3(myr_sub3(position, i < 3 ? def->flight_low : def->flight_high), inward[i]);
    float least = myr_min(-gap / BOUNDS_TIME, speed * 0.4F);
    if (myr_dot3(velocity, inward[i]) < least)
      velocity = myr_turn_from_plane(velocity, inward[i], least, s->dt);
  }
  return velocity;
}

/* The narrowest corridor has no slack, so it would be no use unless the flyer waited at its start.
 */
static myr_vec3 go_by_corridor(const pass *s, uint32_t row, myr_vec3 from, myr_vec3 velocity) {
  myr_corridor *c = &s->all->flyers[row].corridor;
  uint8_t *need = &s->all->sweep_needs[row];
  myr_vec3 to = myr_along3(from, velocity, s->dt);
  c->age = myr_min(c->age + s->dt, LATEST_SWEEP);
  bool has_room = myr_is_in_corridor(c, myr_along3(to, velocity, FORESIGHT));
  bool is_held = !has_room && !myr_is_in_corridor(c, to);
  if (*need != MYR_NO_SWEEP && is_held)
    s->all->own[row].flags |= MYR_WAS_HELD;
  if (*need == MYR_NO_SWEEP && c->age >= (has_room ? LATEST_SWEEP : SOONEST_SWEEP))
    *need = MYR_SWEEP_WANTED;
  if (*need == MYR_SWEEP_ASKED && c->narrowness == MYR_NARROWEST)
    return from;
  return is_held ? myr_keep_in_corridor(c, to) : to;
}

static move fly_free(const pass *s, uint32_t row) {
  const myr_population *p = s->p;
  myr_flyer *flyer = &s->all->flyers[row];
  const myr_corridor *c = &flyer->corridor;
  myr_vec3 from = myr_position(p, row), velocity = flyer->velocity;
  if (!(s->all->own[row].flags & MYR_WAS_STEERED))
    velocity = fly_unsteered(s, row, velocity);
  float top = myr_max(p->speed[row], myr_length3(velocity));
  if (s->all->phases[row] != MYR_PERCH_HEADING)
    velocity = keep_in_bounds(s, from, velocity, p->speed[row]);
  if (myr_dot3(c->wall_normal, c->wall_normal) > 0)
    velocity = myr_turn_from_plane(
        velocity, c->wall_normal,
        myr_min(WALL_ROOM + c->wall_offset - myr_dot3(c->wall_normal, from), 1) / WALL_TIME, s->dt);
  float speed = myr_length3(velocity), per_speed = 1 / myr_max(speed, 1e-9F);
  myr_vec3 forward =
      speed > 0.1F ? myr_scale3(velocity, per_speed)
                   : (myr_vec3){p->host.walkers.facing_x[row], 0, p->host.walkers.facing_z[row]};
  flyer->velocity = velocity =
      myr_scale3(velocity, speed < 1e-6F ? 0 : myr_min(top * per_speed, 1));
  myr_vec3 turn = {myr_clamp((velocity.x - p->vx[row]) * s->per_second, -MOST_FORCE, MOST_FORCE), 0,
                   myr_clamp((velocity.z - p->vz[row]) * s->per_second, -MOST_FORCE, MOST_FORCE)};
  float slowness = 1 - speed / myr_max(top, 1e-6F);
  return (move){s->is_open ? myr_along3(from, velocity, s->dt)
                           : go_by_corridor(s, row, from, velocity),
                myr_bank(forward, turn), myr_clamp(0.4F + forward.y * 2 + slowness, 0, 1)};
}

/* Until a stretch is swept, it flies only what its corridor covers. One that is near sweeps the
 * rest again, twice, since the host's obstacles and the perch may have moved. */
static move fly_approach(const pass *s, uint32_t row) {
  const myr_perchers *all = s->all;
  myr_approach *approach = &all->approaches[row];
  myr_percher *own = &all->own[row];
  const myr_corridor *c = &all->flyers[row].corridor;
  myr_vec3 from = myr_position(s->p, row);
  float flown = approach->flown, speed = approach->speed;
  move m;
  bool touches = myr_fly_approach(approach, s->p->speed[row], s->dt, &m.position, &m.attitude);
  uint32_t stretch = myr_stretch_at(approach, approach->flown);
  if (stretch >= own->cleared &&
      !(myr_is_in_corridor(c, from) && myr_is_in_corridor(c, m.position))) {
    approach->flown = flown;
    approach->speed = speed;
    own->flags |= MYR_WAS_HELD;
    return (move){from, all->poses[row].attitude, 1};
  }
  if ((stretch == 2 || stretch == 4) && flown <= approach->ends[stretch - 1] && !s->is_open &&
      s->p->tiers[row] == MYR_TIER_NEAR && own->cleared == MYR_APPROACH_STRETCHES) {
    own->cleared = (uint8_t)(stretch + 1);
    all->sweep_needs[row] = MYR_SWEEP_WANTED;
  }
  own->flags |= touches ? MYR_TOUCHED_DOWN : 0;
  all->flyers[row].velocity =
      myr_capped3(myr_scale3(myr_sub3(m.position, from), s->per_second), MYR_MAX_SPEED);
  m.effort = myr_clamp(0.2F + m.attitude.forward.y * 2, 0, 1);
  return m;
}

static myr_attitude turn_towards(myr_attitude now, myr_attitude wanted, float share) {
  myr_vec3 aim = wanted.forward;
  if (myr_dot3(now.forward, aim) < -0.5F) /* it turns round, and not over */
    aim = myr_cross3(now.forward, now.up);
  myr_vec3 forward = myr_unit3(myr_mix3(now.forward, aim, share), aim);
  myr_vec3 up = myr_across3(myr_mix3(now.up, wanted.up, share), forward);
  return (myr_attitude){forward, myr_dot3(up, up) > 1e-4F ? myr_with_length3(up, 1)
                                                          : myr_any_across3(forward)};
}

static void place(const pass *s, uint32_t row, myr_vec3 to) {
  const myr_population *p = s->p;
  float *const positions[] = {p->x, p->y, p->z}, *const velocities[] = {p->vx, s->all->vy, p->vz};
  const float wanted[] = {to.x, to.y, to.z};
  for (uint32_t axis = 0; axis < 3; axis++) {
    float at = myr_clamp(wanted[axis], -MYR_MAX_COORDINATE, MYR_MAX_COORDINATE);
    velocities[axis][row] = (at - positions[axis][row]) * s->per_second;
    positions[axis][row] = at;
  }
}

/* Wings beat from 3 times a second in a glide to 9 at full effort. */
static void pose(const pass *s, uint32_t row, const move *m) {
  const myr_population *p = s->p;
  const myr_perchers *all = s->all;
  myr_pose *own = &all->poses[row];
  float share = myr_min(TURNING * s->dt, 1), beat = own->wing_beat + (3 + 6 * own->effort) * s->dt;
  own->attitude = turn_towards(own->attitude, m->attitude, share);
  own->effort += (m->effort - own->effort) * share;
  own->wing_beat = beat - (float)(int32_t)beat;
  myr_vec3 forward = own->attitude.forward;
  float level = myr_length(forward.x, forward.z);
  if (level > 0.01F) {
    p->host.walkers.facing_x[row] = forward.x / level;
    p->host.walkers.facing_z[row] = forward.z / level;
  }
}

static void pose_legs(const pass *s, uint32_t row) {
  const myr_perchers *all = s->all;
  const myr_perch *perch =
      all->phases[row] >= MYR_PERCH_LANDING && s->p->tiers[row] == MYR_TIER_NEAR
          ? &all->perches->perches[all->held[row]]
          : NULL;
  float radius = s->p->radius[row];
  all->poses[row].has_legs =
      perch && myr_distance3(myr_position(s->p, row), perch->position) < LEGS_OUT * radius;
  if (all->poses[row].has_legs)
    myr_pose_legs(myr_position(s->p, row), radius, all->poses[row].attitude, perch,
                  &all->legs[(size_t)row * 2]);
}

/* Once it has folded its wings and turned, it costs nothing more until its perch moves. */
static void rest(const pass *s, uint32_t row) {
  const myr_population *p = s->p;
  const myr_perchers *all = s->all;
  myr_pose *own = &all->poses[row];
  move m = {myr_stance_on(&all->perches->perches[all->held[row]], p->radius[row]),
            {myr_facing_of(all->perches, all->held[row]), {0, 1, 0}},
            0};
  bool has_moved = myr_distance3_squared(m.position, myr_position(p, row)) > 0;
  bool has_settled =
      own->effort == 0 && myr_distance3_squared(own->attitude.forward, m.attitude.forward) == 0;
  place(s, row, m.position);
  if (!has_settled)
    pose(s, row, &m);
  if (!has_settled && own->effort < 0.01F &&
      myr_dot3(own->attitude.forward, m.attitude.forward) > 0.9999F)
    *own = (myr_pose){m.attitude, 0, 0, own->has_legs};
  if (has_moved || !has_settled || own->has_legs != (p->tiers[row] == MYR_TIER_NEAR))
    pose_legs(s, row);
}

static void fly_range(void *data, uint32_t begin, uint32_t end) {
  const pass *s = data;
  const myr_perchers *all = s->all;
  for (uint32_t row = begin; row < end; row++) {
    if (all->phases[row] == MYR_PERCH_RESTING) {
      rest(s, row);
      continue;
    }
    if (all->sweep_needs[row] == MYR_SWEEP_ASKED &&
        s->p->state.now - all->open_sweeps[row].time >= SWEEP_TIMEOUT)
      all->sweep_needs[row] = MYR_SWEEP_WANTED;
    move m = all->phases[row] == MYR_PERCH_LANDING ? fly_approach(s, row) : fly_free(s, row);
    place(s, row, m.position);
    pose(s, row, &m);
    pose_legs(s, row);
  }
}

void myr_fly(myr_population *p) {
  float dt = myr_seconds(p->world->dt);
  pass s = {p, &p->host.perchers, dt, 1 / dt, myr_has_open_sky(p->world)};
  for (uint32_t row = 0; p->state.paused && row < myr_live(p); row++)
    s.all->vy[row] = 0;
  if (!p->state.paused)
    myr_parallel_for(&p->world->def.jobs, myr_live(p), CHUNK, fly_range, &s);
}
