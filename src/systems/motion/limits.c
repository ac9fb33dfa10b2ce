/* Holding the wanted velocity to a population's acceleration and turn rate. A walker that cannot
 * stop or turn at once has to slow down in time, or it would overshoot and circle. */
#include "base/jobs.h"
#include "base/vec2.h"
#include "systems/motion/motion.h"

#define NO_LIMIT 1e9F
#define FURTHEST_LOOK 100.0F /* metres */
#define CREEP 1e-7F          /* m/s, below which a velocity has no direction */
#define BRAKING 0.8F         /* the share of its acceleration that it counts on; the rest steers */
#define SWING 0.5F           /* radii by which it may run wide in a turn */
#define ALIGNED 0.95F        /* the cosine of the angle off its way at which it sets off */

typedef struct limits {
  const myr_population *p;
  const myr_walkers *w;
  const myr_motion *m;
  float dt, acceleration, turn_rate;
  myr_vec2 turn; /* the cosine and sine of the most that it turns in a tick */
} limits;

/* From which it can slow to `final` within `distance`, in whole ticks. */
static float speed_to_slow_from(const limits *l, float final, float distance) {
  float braking = l->acceleration * BRAKING, half_step = braking * l->dt / 2;
  float least = final + half_step;
  return sqrtf(least * least + 2 * braking * myr_max(distance, 0)) - half_step;
}

/* At which it can take an arc of that radius. */
static float speed_on_arc(const limits *l, float radius) {
  return myr_min(l->turn_rate * radius, sqrtf(l->acceleration * radius));
}

/* The widest arc for a turn by the angle with that cosine. */
static float arc_for_turn(const limits *l, uint32_t row, float cosine) {
  return l->w->radius[row] * SWING / myr_max(1 - cosine, 1e-6F);
}

static float speed_for_corner(const limits *l, uint32_t row, myr_vec2 way) {
  myr_vec3 next;
  if (!myr_walk_next_corner(l->w, row, &next))
    return NO_LIMIT;
  myr_vec2 onward = myr_unit2(myr_sub2(myr_flat(next), myr_flat(myr_waypoint(l->w, row))));
  return speed_to_slow_from(l, speed_on_arc(l, arc_for_turn(l, row, myr_dot2(way, onward))),
                            myr_distance_to_waypoint(l->w, row));
}

/* A field has no corners, so it is read at the place where the walker could stop. */
static float speed_for_field(const limits *l, uint32_t row) {
  const myr_walkers *w = l->w;
  myr_vec2 bearing = l->m->bearing[row];
  float speed = myr_min(myr_length2(l->m->drive[row]), myr_length(l->p->vx[row], l->p->vz[row]));
  float reach =
      myr_min(speed * speed / (2 * l->acceleration * BRAKING) + speed * l->dt, FURTHEST_LOOK);
  if (reach < w->radius[row] / 4)
    return NO_LIMIT;
  myr_vec3 stop = myr_ground_end_of_line(w->foreseen, myr_walker_position(w, row),
                                         myr_along2(myr_walker_at(w, row), bearing, reach));
  myr_flow_reading there = myr_flow_read(myr_flow_of(w, row), stop, w->radius[row]);
  if (there.verdict == MYR_FLOW_AT_GOAL && w->guide[row] & MYR_GUIDE_TO_MATERIAL)
    return speed_on_arc(l, arc_for_turn(l, row, -1));
  return there.verdict == MYR_FLOW_ON_THE_WAY
             ? speed_on_arc(l, arc_for_turn(l, row, myr_dot2(bearing, there.direction)))
             : NO_LIMIT;
}

/* It aims to stop just inside `within`. A point that moves is run down at full speed, and the walk
 * shows that by wanting attention only nearer than `within`. */
static float speed_for_destination(const limits *l, uint32_t row) {
  const myr_walkers *w = l->w;
  const myr_trip *trip = &w->trips[row];
  if (w->near[row] < trip->within && myr_walk_is_on_last_leg(w, row))
    return NO_LIMIT;
  float left = myr_distance(myr_walker_at(w, row), trip->destination) - trip->within;
  if (left < 0 && !myr_walk_is_on_last_leg(w, row)) /* a wall or a floor is between */
    return NO_LIMIT;
  return speed_to_slow_from(l, 0,
                            myr_max(left, 0) + myr_min(trip->within / 2, w->radius[row] * 0.05F));
}

/* The most at which it can brake for what lies that way. */
static float speed_to_brake_from(const limits *l, uint32_t row, myr_vec2 way) {
  const myr_walkers *w = l->w;
  if (l->acceleration == NO_LIMIT)
    return NO_LIMIT;
  if (w->near[row] >= 0)
    return myr_min(speed_for_destination(l, row),
                   myr_flow_of(w, row) ? speed_for_field(l, row) : speed_for_corner(l, row, way));
  bool returns_to_rest =
      w->pack[row] < 0 &&
      myr_dot2(way, myr_unit2(myr_sub2(myr_flat(myr_waypoint(w, row)), myr_walker_at(w, row)))) >
          0.999F;
  return returns_to_rest ? speed_to_slow_from(l, 0, myr_distance_to_waypoint(w, row)) : NO_LIMIT;
}

/* It stops for a sharp turn, and then turns on the spot. In any other, its arc must be tighter than
 * the one that leads through its waypoint. */
static float speed_for_turn(const limits *l, uint32_t row, myr_vec2 way) {
  myr_vec2 bearing = l->m->bearing[row];
  float cosine = myr_dot2(bearing, way), sine = fabsf(myr_dot2(myr_right_of(bearing), way));
  if (l->turn_rate == NO_LIMIT || cosine >= myr_max(l->turn.x, ALIGNED))
    return NO_LIMIT;
  if (cosine < (myr_is_stopped(l->m, row) ? ALIGNED : 0))
    return 0;
  float arc = arc_for_turn(l, row, cosine);
  if (l->w->near[row] >= 0)
    arc = myr_min(arc, myr_distance_to_waypoint(l->w, row) / myr_max(sine * 3, 1e-6F));
  return l->turn_rate * arc;
}

static myr_vec2 turn_towards(const limits *l, myr_vec2 bearing, myr_vec2 way) {
  myr_vec2 right = myr_right_of(bearing);
  float sine = myr_dot2(right, way);
  bool is_within = l->turn.x > 0 ? myr_dot2(bearing, way) > 0 && fabsf(sine) <= l->turn.z
                                 : myr_dot2(bearing, way) >= l->turn.x;
  if (is_within || l->turn_rate == NO_LIMIT)
    return way;
  return myr_unit2(
      myr_along2(myr_scale2(bearing, l->turn.x), right, sine < 0 ? -l->turn.z : l->turn.z));
}

static myr_vec2 accelerate_towards(const limits *l, myr_vec2 drive, myr_vec2 target) {
  myr_vec2 change = myr_sub2(target, drive);
  float size = myr_length2(change), most = l->acceleration * l->dt;
  return size <= most ? target : myr_along2(drive, change, most / size);
}

/* Time that its own limits cost it does not count towards being stuck. Among other bodies only a
 * turn on the spot is excused, or a jostled walker would never notice that it is held up. */
static void excuse_delay(const limits *l, uint32_t row, myr_vec2 way, float wished, float allowed) {
  const myr_walkers *w = l->w;
  myr_vec2 drive = l->m->drive[row], velocity = {l->p->vx[row], l->p->vz[row]};
  bool is_slow = myr_dot2(drive, way) < allowed / 2;
  bool is_braking = allowed < wished && myr_dot2(velocity, way) > allowed / 2;
  if (w->near[row] >= 0 && (w->met[row] ? myr_is_stopped(l->m, row) : is_slow || is_braking))
    w->trips[row].flags |= MYR_TRIP_ADVANCED;
}

static void pursue_wish(const limits *l, uint32_t row, myr_vec2 way, float wished) {
  myr_vec2 *drive = &l->m->drive[row], *bearing = &l->m->bearing[row];
  float allowed = myr_min(wished, speed_to_brake_from(l, row, way));
  myr_vec2 next =
      accelerate_towards(l, *drive, myr_scale2(way, myr_min(allowed, speed_for_turn(l, row, way))));
  bool moves = myr_length2(next) > CREEP;
  *bearing = turn_towards(l, *bearing, moves ? myr_unit2(next) : way);
  *drive = myr_scale2(*bearing, moves ? myr_max(myr_dot2(next, *bearing), 0) : 0);
  excuse_delay(l, row, way, wished, allowed);
}

/* Once it has stopped, it will set off the way that it is seen to head. */
static void come_to_rest(const limits *l, uint32_t row) {
  myr_vec2 *drive = &l->m->drive[row];
  *drive = accelerate_towards(l, *drive, (myr_vec2){0, 0});
  if (l->turn_rate != NO_LIMIT && myr_is_stopped(l->m, row))
    l->m->bearing[row] = myr_direction(l->m->heading[row]);
}

/* A link or a door carries it, and it leaves at the speed with which it came. */
static void be_carried(const limits *l, uint32_t row) {
  l->m->bearing[row] = myr_facing_in(l->w, row);
  l->m->drive[row] = myr_scale2(myr_unit2(l->m->bearing[row]),
                                myr_min(myr_length2(l->m->drive[row]), MYR_MAX_SPEED));
}

static void limit_range(void *data, uint32_t begin, uint32_t end) {
  const limits *l = data;
  const myr_walkers *w = l->w;
  for (uint32_t row = begin; row < end; row++) {
    if (myr_is_crossing(w, row)) {
      be_carried(l, row);
      continue;
    }
    myr_vec2 wish = myr_own_wish(w, row);
    float wished = myr_length2(wish);
    if (wished > CREEP)
      pursue_wish(l, row, myr_scale2(wish, 1 / wished), myr_min(wished, MYR_MAX_SPEED));
    else
      come_to_rest(l, row);
    w->want_x[row] = l->m->drive[row].x + w->shove_x[row];
    w->want_z[row] = l->m->drive[row].z + w->shove_z[row];
  }
}

void myr_limit_wishes(myr_world *world) {
  for (uint32_t i = 0; i < world->population_count; i++) {
    const myr_population *p = world->populations[i];
    if (!myr_has_limits(&p->def) || p->state.paused)
      continue;
    limits l = {.p = p,
                .w = myr_walkers_of(p),
                .m = myr_motion_of(p),
                .dt = myr_seconds(world->dt),
                .acceleration = p->def.acceleration > 0 ? p->def.acceleration : NO_LIMIT,
                .turn_rate = p->def.turn_rate > 0 ? p->def.turn_rate : NO_LIMIT};
    l.turn = myr_direction(myr_min(l.turn_rate * l.dt, MYR_PI));
    myr_parallel_for(&world->def.jobs, myr_live(p), MYR_MOTION_CHUNK, limit_range, &l);
  }
}
