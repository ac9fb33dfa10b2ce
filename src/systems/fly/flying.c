/* Moving and posing flyers on every tick. Each touches only its own row. */
#include "base/dither.h"
#include "flight/attitudes.h"
#include "systems/fly/fly.h"

enum { FLYER_CHUNK = 1024, HINT_AHEAD = 12, SWEEP_TIMEOUT = MYR_TIME_UNITS_PER_SECOND };

/* Seconds: */
#define BOUNDS_TIME 1.0F /* in which it may at most close its gap to a bound */
#define LAST_TIME 0.2F   /* and the time that no steering or swerving can shorten */
#define WALL_TIME 0.5F   /* likewise to an obstacle */
#define FORESIGHT 0.12F  /* it sweeps again this long before it would leave its corridor */
#define SOONEST_SWEEP 0.06F
#define LATEST_SWEEP 0.35F
/* Shares a second: */
#define RESPONSE 4.0F
#define TURNING 9.0F
/* Others: */
#define MOST_FORCE 16.0F   /* m/s a second */
#define STEEPEST_BANK 1.5F /* its tangent */
#define WALL_ROOM 0.3F     /* metres */
#define LEGS_OUT 10.0F     /* radii from the perch */

typedef struct flight_pass {
  const myr_population *p;
  const myr_flyers *all;
  float dt, per_second, dither;
  float fine_reach; /* squared metres from zero, for each squared m/s: see fly_free */
  bool is_open;
} flight_pass;

/* What a flyer is to be like at the end of the tick. */
typedef struct move {
  myr_vec3 position, velocity;
  myr_vec3 aim, lift; /* see myr_attitudes */
  float effort;       /* when level; climbing adds to it */
} move;

/* Those who have moved, and have yet to be posed. */
typedef struct posing {
  uint32_t count, rows[MYR_ATTITUDE_BLOCK];
  float efforts[MYR_ATTITUDE_BLOCK];
  myr_attitudes attitudes;
} posing;

void myr_start_flyer(myr_population *p, uint32_t row, const myr_placement *placement) {
  (void)placement;
  const myr_flyers *all = myr_flyers_of(p);
  const myr_walkers *w = myr_walkers_of(p);
  myr_vec3 forward = {w->facing_x[row], 0, w->facing_z[row]};
  all->poses[row] = (myr_pose){{forward, {0, 1, 0}}, myr_unit(myr_mix(0, p->ids[row])), 1, 0};
  all->velocities[row] = myr_scale3(forward, 0.001F);
  myr_void_corridor(p, row, 0);
}

/* With no steer task: it lines up for its perch, flies on while it waits for one, or hovers. */
static myr_vec3 fly_unsteered(const flight_pass *s, uint32_t row, myr_vec3 velocity) {
  const myr_flyers *all = s->all;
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
  velocity = myr_along3(velocity, force, myr_min(s->dt, 1 / RESPONSE));
  float least = myr_vanishing_speed(s->dt);
  return myr_dot3(velocity, velocity) > least * least ? velocity : (myr_vec3){0};
}

static myr_vec3 turn_from_bounds(const flight_pass *s, myr_vec3 position, myr_vec3 velocity,
                                 float speed) {
  static const myr_vec3 inward[] = {{1, 0, 0},  {0, 1, 0},  {0, 0, 1},
                                    {-1, 0, 0}, {0, -1, 0}, {0, 0, -1}};
  const myr_population_def *def = &s->p->def;

  for (uint32_t i = 0; i < MYR_COUNT_OF(inward); i++) {
    float gap = myr_dot3(myr_sub3(position, i < 3 ? def->flight_low : def->flight_high), inward[i]);
    float least = myr_min(-gap / BOUNDS_TIME, speed * 0.4F);
    if (myr_dot3(velocity, inward[i]) < least)
      velocity = myr_turn_from_plane(velocity, inward[i], least, s->dt);
  }
  return velocity;
}

/* In a corner, or at great speed, turning is not enough. One that is outside is left to turn. */
static float brake_for_bounds(const flight_pass *s, float at, float rate, float low, float high) {
  float per_second = myr_min(1 / LAST_TIME, s->per_second);
  if (at < low - WALL_ROOM || at > high + WALL_ROOM)
    return rate;
  return myr_clamp(rate, myr_min(low - at, 0) * per_second, myr_max(high - at, 0) * per_second);
}

static MYR_NEVER_INLINE void dither_step(const flight_pass *s, uint32_t row, myr_vec3 *to) {
  myr_vec3 from = myr_position(s->p, row), step = myr_scale3(s->all->velocities[row], s->dt);
  *to = (myr_vec3){myr_advance(from.x, step.x, s->dither), myr_advance(from.y, step.y, s->dither),
                   myr_advance(from.z, step.z, s->dither)};
}

static myr_vec3 velocity_between(const flight_pass *s, myr_vec3 from, myr_vec3 to) {
  return myr_scale3(myr_sub3(to, from), s->per_second);
}

/* Whether floats there are too far apart for one step to tell a velocity to 1 cm/s. */
static bool is_coarse(const flight_pass *s, myr_vec3 at) {
  return myr_max(myr_max(fabsf(at.x), fabsf(at.y)), fabsf(at.z)) * FLT_EPSILON > 0.01F * s->dt;
}

/* Cuts a move short where it must. The narrowest corridor has no slack, so it would be no use
 * unless the flyer waited at its start. */
static MYR_FORCE_INLINE void go_by_corridor(const flight_pass *s, uint32_t row, myr_vec3 from,
                                            move *m) {
  myr_corridor *c = &s->all->corridors[row];
  uint8_t *need = &s->all->sweep_needs[row];
  myr_vec3 to = m->position, velocity = m->velocity;
  c->age = myr_min(c->age + s->dt, LATEST_SWEEP);
  bool has_room = myr_is_in_corridor(c, myr_along3(to, velocity, FORESIGHT));
  bool is_held = !has_room && !myr_is_in_corridor(c, to);
  if (*need != MYR_NO_SWEEP && is_held)
    s->all->own[row].flags |= MYR_WAS_HELD;
  if (*need == MYR_NO_SWEEP && c->age >= (has_room ? LATEST_SWEEP : SOONEST_SWEEP))
    *need = MYR_SWEEP_WANTED;
  bool waits = *need == MYR_SWEEP_ASKED && c->narrowness == MYR_NARROWEST;
  if (!waits && !is_held)
    return;
  m->position = waits ? from : myr_keep_in_corridor(c, to);
  m->velocity = myr_capped3(velocity_between(s, from, m->position), myr_length3(velocity));
}

/* Turning from things never speeds it up beyond its top speed. */
static myr_vec3 keep_clear(const flight_pass *s, uint32_t row, myr_vec3 from, myr_vec3 velocity) {
  const myr_population_def *def = &s->p->def;
  const myr_corridor *c = &s->all->corridors[row];
  myr_vec3 ahead = myr_along3(from, velocity, BOUNDS_TIME);
  bool nears_bound =
      s->all->phases[row] != MYR_PERCH_HEADING &&
      !(myr_is_at_most3(def->flight_low, ahead) && myr_is_at_most3(ahead, def->flight_high));
  bool nears_wall = myr_dot3(c->wall_normal, c->wall_normal) > 0;
  if (!nears_bound && !nears_wall)
    return velocity;
  float top = myr_max(s->p->speed[row], myr_length3(velocity));
  float room = myr_dot3(c->wall_normal, from) - c->wall_offset;
  if (nears_bound)
    velocity = turn_from_bounds(s, from, velocity, s->p->speed[row]);
  if (nears_wall)
    velocity = myr_turn_from_plane(velocity, c->wall_normal,
                                   myr_min(WALL_ROOM - room, 1) / WALL_TIME, s->dt);
  if (nears_bound) {
    myr_vec3 low = def->flight_low, high = def->flight_high;
    velocity = (myr_vec3){brake_for_bounds(s, from.x, velocity.x, low.x, high.x),
                          brake_for_bounds(s, from.y, velocity.y, low.y, high.y),
                          brake_for_bounds(s, from.z, velocity.z, low.z, high.z)};
  }
  return myr_capped3(velocity, top);
}

static move fly_free(const flight_pass *s, uint32_t row) {
  const myr_population *p = s->p;
  myr_vec3 from = myr_position(p, row), velocity = s->all->velocities[row];
  if (!(s->all->own[row].flags & MYR_WAS_STEERED))
    velocity = fly_unsteered(s, row, velocity);
  s->all->velocities[row] = velocity = keep_clear(s, row, from, velocity);
  float per_weight = s->per_second * (1 / MYR_GRAVITY);
  myr_vec3 lift = {
      myr_clamp((velocity.x - p->vx[row]) * per_weight, -STEEPEST_BANK, STEEPEST_BANK), 1,
      myr_clamp((velocity.z - p->vz[row]) * per_weight, -STEEPEST_BANK, STEEPEST_BANK)};
  float pace = myr_dot3(velocity, velocity) / myr_max(p->speed[row] * p->speed[row], 1e-6F);
  myr_vec3 to = myr_along3(from, velocity, s->dt), dithered;
  /* Plain rounding serves where it is right to a thousandth of the step, as it nearly always is. */
  if (myr_dot3(from, from) > myr_dot3(velocity, velocity) * s->fine_reach) {
    dither_step(s, row, &dithered);
    to = dithered;
  }
  move m = {to, velocity, velocity, lift, 1 - 0.6F * pace}; /* slow flight is hard work */
  if (!s->is_open)
    go_by_corridor(s, row, from, &m);
  return m;
}

/* Until a stretch is swept, it flies only what its corridor covers. One that is near sweeps the
 * rest again, twice, since the host's obstacles and the perch may have moved. */
static move fly_approach(const flight_pass *s, uint32_t row) {
  const myr_flyers *all = s->all;
  myr_approach *approach = &all->approaches[row];
  myr_percher *own = &all->own[row];
  const myr_corridor *c = &all->corridors[row];
  myr_vec3 from = myr_position(s->p, row);
  float flown = approach->flown, speed = approach->speed;
  myr_vec3 to;
  myr_attitude attitude;
  bool touches = myr_fly_approach(approach, s->p->speed[row], s->dt, s->dither, &to, &attitude);
  uint32_t stretch = myr_stretch_at(approach, approach->flown);
  if (stretch >= own->cleared && !(myr_is_in_corridor(c, from) && myr_is_in_corridor(c, to))) {
    /* It goes just into the next stretch, so that it never needs two sweeps in one tick. */
    bool may_advance = myr_stretch_at(approach, flown) < own->cleared;
    approach->flown = may_advance ? approach->ends[own->cleared - 1] + 0.001F : flown;
    approach->speed = speed;
    own->flags |= MYR_WAS_HELD;
    to = may_advance ? myr_approach_point(approach, approach->flown) : from;
    return (move){to, myr_capped3(velocity_between(s, from, to), speed), .lift = {0, 1, 0}, 1};
  }
  if ((stretch == 2 || stretch == 4) && flown <= approach->ends[stretch - 1] && !s->is_open &&
      s->p->members.tiers[row] == MYR_TIER_NEAR && own->cleared == MYR_APPROACH_STRETCHES) {
    own->cleared = (uint8_t)(stretch + 1);
    all->sweep_needs[row] = MYR_SWEEP_WANTED;
  }
  own->flags |= touches ? MYR_TOUCHED_DOWN : 0;
  all->velocities[row] = myr_capped3(is_coarse(s, to) ? myr_approach_velocity(approach)
                                                      : velocity_between(s, from, to),
                                     MYR_MAX_SPEED);
  return (move){to, all->velocities[row], attitude.forward, attitude.up, 0.2F};
}

static MYR_FORCE_INLINE void place_on_axis(float *at, float *velocity, float wanted, float rate) {
  *at = myr_clamp(wanted, -MYR_MAX_COORDINATE, MYR_MAX_COORDINATE);
  *velocity = fabsf(wanted) <= MYR_MAX_COORDINATE ? rate : 0;
}

static MYR_FORCE_INLINE void place_flyer(const flight_pass *s, uint32_t row, move m) {
  place_on_axis(&s->p->x[row], &s->p->vx[row], m.position.x, m.velocity.x);
  place_on_axis(&s->p->y[row], &s->all->vy[row], m.position.y, m.velocity.y);
  place_on_axis(&s->p->z[row], &s->p->vz[row], m.position.z, m.velocity.z);
}

static void pose_legs(const flight_pass *s, uint32_t row) {
  const myr_flyers *all = s->all;
  const myr_perch *perch =
      s->p->members.tiers[row] == MYR_TIER_NEAR ? &all->perches->perches[all->held[row]] : NULL;
  float radius = s->p->radius[row];
  all->poses[row].has_legs =
      perch && myr_distance3_squared(myr_position(s->p, row), perch->position) <
                   LEGS_OUT * LEGS_OUT * radius * radius;
  if (all->poses[row].has_legs)
    myr_pose_legs(myr_position(s->p, row), radius, all->poses[row].attitude, perch,
                  &all->legs[(size_t)row * 2]);
}

static void put_vector(float (*columns)[MYR_ATTITUDE_BLOCK], uint32_t i, myr_vec3 vector) {
  columns[0][i] = vector.x;
  columns[1][i] = vector.y;
  columns[2][i] = vector.z;
}

static myr_vec3 get(float (*columns)[MYR_ATTITUDE_BLOCK], uint32_t i) {
  return (myr_vec3){columns[0][i], columns[1][i], columns[2][i]};
}

/* Wings beat from 3 times a second in a glide to 9 at full effort. */
static void pose_all(const flight_pass *s, posing *waiting) {
  const myr_walkers *w = myr_walkers_of(s->p);
  myr_attitudes *a = &waiting->attitudes;
  float share = myr_min(TURNING * s->dt, 1);
  myr_turn_attitudes(a, waiting->count, share, s->p->world->def.simd);
  for (uint32_t i = 0; i < waiting->count; i++) {
    uint32_t row = waiting->rows[i];
    myr_pose *own = &s->all->poses[row];
    float beat = own->wing_beat + (3 + 6 * own->effort) * s->dt;
    float effort = myr_clamp(waiting->efforts[i] + a->forward[1][i] * 2, 0, 1);
    effort = own->effort + (effort - own->effort) * share;
    *own = (myr_pose){{get(a->forward, i), get(a->up, i)},
                      beat - (float)(int32_t)beat,
                      effort > 0.01F ? effort : 0,
                      false};
    w->facing_x[row] = a->facing[0][i];
    w->facing_z[row] = a->facing[2][i];
    if (s->all->phases[row] >= MYR_PERCH_LANDING)
      pose_legs(s, row);
  }
  waiting->count = 0;
}

static MYR_FORCE_INLINE void make_move(const flight_pass *s, uint32_t row, move m,
                                       posing *waiting) {
  const myr_walkers *w = myr_walkers_of(s->p);
  myr_attitudes *a = &waiting->attitudes;
  uint32_t i = waiting->count++;
  place_flyer(s, row, m);
  waiting->rows[i] = row;
  waiting->efforts[i] = m.effort;
  put_vector(a->forward, i, s->all->poses[row].attitude.forward);
  put_vector(a->up, i, s->all->poses[row].attitude.up);
  put_vector(a->facing, i, (myr_vec3){w->facing_x[row], 0, w->facing_z[row]});
  put_vector(a->aim, i, m.aim);
  put_vector(a->lift, i, m.lift);
}

static int stillness_of(const myr_population *p, uint32_t row) {
  return MYR_IS_STILL | (p->members.tiers[row] == MYR_TIER_NEAR) * MYR_STILL_AND_NEAR;
}

/* Once it has folded its wings and turned, it costs nothing more until its perch is changed. */
static void rest(const flight_pass *s, uint32_t row, posing *waiting) {
  const myr_population *p = s->p;
  const myr_flyers *all = s->all;
  myr_pose *own = &all->poses[row];
  myr_vec3 stance = myr_stance_on(&all->perches->perches[all->held[row]], p->radius[row]);
  move m = {stance,
            velocity_between(s, myr_position(p, row), stance),
            myr_facing_of(all->perches, all->held[row]),
            {0, 1, 0},
            -2};
  if (own->effort > 0 || myr_dot3(own->attitude.forward, m.aim) < 0.9999F ||
      myr_distance3_squared(m.position, myr_position(p, row)) > 0) {
    make_move(s, row, m, waiting);
    return;
  }
  place_flyer(s, row, m);
  *own = (myr_pose){{m.aim, m.lift}, 0, 0, false};
  pose_legs(s, row);
  all->own[row].flags =
      (uint8_t)((all->own[row].flags & ~MYR_STILL_AND_NEAR) | stillness_of(p, row));
}

static void fly_all_free(const flight_pass *s, const uint32_t *rows, uint32_t count,
                         posing *waiting) {
  for (uint32_t i = 0; i < count; i++) {
    uint32_t ahead = rows[myr_min_u32(i + HINT_AHEAD, count - 1)];
    MYR_HINT(&s->all->corridors[ahead]);
    MYR_HINT(&s->all->corridors[ahead].narrowness);
    MYR_HINT(&s->all->poses[ahead].effort);
    make_move(s, rows[i], fly_free(s, rows[i]), waiting);
    if (waiting->count == MYR_ATTITUDE_BLOCK)
      pose_all(s, waiting);
  }
}

static void land_or_rest_all(const flight_pass *s, const uint32_t *rows, uint32_t count,
                             posing *waiting) {
  for (uint32_t i = 0; i < count; i++) {
    uint32_t ahead = rows[myr_min_u32(i + HINT_AHEAD / 2, count - 1)];
    MYR_HINT(&s->all->perches->perches[s->all->held[ahead]]);
    MYR_HINT(&s->all->approaches[ahead]);
    MYR_HINT(&s->all->approaches[ahead].speed);
    MYR_HINT(&s->all->poses[ahead].effort);
    MYR_HINT(&s->all->legs[(size_t)ahead * 2].foot);
    if (s->all->phases[rows[i]] == MYR_PERCH_LANDING)
      make_move(s, rows[i], fly_approach(s, rows[i]), waiting);
    else
      rest(s, rows[i], waiting);
    if (waiting->count == MYR_ATTITUDE_BLOCK)
      pose_all(s, waiting);
  }
}

/* The rows are first listed by what they are doing, since a branch on that cannot be foreseen. */
static void fly_range(void *data, uint32_t begin, uint32_t end) {
  const flight_pass *s = data;
  const myr_flyers all = *s->all;
  posing waiting = {0};
  uint32_t free_rows[FLYER_CHUNK], other_rows[FLYER_CHUNK], free_count = 0, other_count = 0;
  for (uint32_t row = begin; row < end; row++) {
    bool is_free = (all.phases[row] != MYR_PERCH_LANDING) & (all.phases[row] != MYR_PERCH_RESTING);
    bool is_still =
        (all.own[row].flags & (MYR_IS_STILL | MYR_STILL_AND_NEAR)) == stillness_of(s->p, row);
    free_rows[free_count] = other_rows[other_count] = row;
    free_count += is_free;
    other_count += !is_free & !is_still;
    if (all.sweep_needs[row] == MYR_SWEEP_ASKED &&
        s->p->state.now - all.open_sweeps[row].time >= SWEEP_TIMEOUT)
      all.sweep_needs[row] = MYR_SWEEP_WANTED;
  }
  fly_all_free(s, free_rows, free_count, &waiting);
  land_or_rest_all(s, other_rows, other_count, &waiting);
  pose_all(s, &waiting);
}

void myr_fly(myr_population *p) {
  float dt = myr_seconds(p->world->dt);
  float reach = dt * 0.002F / FLT_EPSILON;
  flight_pass s = {p,
                   myr_flyers_of(p),
                   dt,
                   1 / dt,
                   myr_dither(p->world->state.tick),
                   reach * reach,
                   myr_has_open_sky(p->world)};
  for (uint32_t row = 0; p->state.paused && row < myr_live(p); row++)
    s.all->vy[row] = 0;
  if (!p->state.paused)
    myr_parallel_for(&p->world->def.jobs, myr_live(p), FLYER_CHUNK, fly_range, &s);
}
