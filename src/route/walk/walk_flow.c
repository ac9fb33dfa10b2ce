/* Choosing the field that a walker follows. A goal that moves is followed by a succession of
 * fields: those near it ask for a new one, and all move over as it reaches them. */
#include "base/vec2.h"
#include "route/walkers.h"

#define STRAIGHT_CELLS 12.0F /* nearer than this, a clear line is taken instead */
#define PACK_CELLS 2.0F      /* likewise, where the field is needed to lead round a pack */
#define STRIDE 0.4F          /* cells walked between two readings of the field */
#define OPEN_STRIDE 0.8F     /* likewise, on a straight way with no wall near and no body met */
#define SLIGHT_BEND 0.005F   /* of a way that counts as straight: 6 degrees */
#define MOST_DEBT 4.0F       /* radii that turning to and fro can take from its progress */
#define FAIR_DRIFT 0.2F /* of the distance: how far off a field's goal may be, and still serve */

myr_flow_key myr_walk_flow_key(const myr_walkers *w, uint32_t row) {
  const myr_trip *trip = &w->trips[row];
  const myr_terrain *terrain = w->foreseen.terrain;
  bool to_material = w->guide[row] & MYR_GUIDE_TO_MATERIAL;
  return (myr_flow_key){
      myr_raised(trip->destination, terrain->floors ? myr_trip_end(w, row).y : 0),
      to_material ? 0 : trip->within,
      myr_clearance_for(terrain, w->radius[row])->span,
      (w->guide[row] & MYR_GUIDE_DIGS) != 0,
      myr_keys_of(w, row),
      (w->courses[row].flags & MYR_COURSE_LOOSE) != 0,
      w->touches_others,
      myr_zone_audience(w->zones, myr_walker_category(w, row)),
      to_material ? (uint32_t)myr_clamp(trip->destination.x, 0, (float)terrain->material_count - 1)
                  : MYR_NONE};
}

bool myr_flow_covers(const myr_flow *flow, myr_vec3 position) {
  return flow->state.is_whole ||
         myr_flow_cell(flow, myr_cell_at(flow->terrain, position)) >= MYR_FLOW_AREA;
}

bool myr_walk_is_near_the_end(const myr_walkers *w, uint32_t row) {
  float distance = myr_distance(myr_walker_at(w, row), w->trips[row].destination);
  float cell = myr_max(w->foreseen.terrain->cell_size, w->radius[row] * 2);
  if (!(distance <= cell * STRAIGHT_CELLS))
    return false;
  bool goes_round_pack = w->courses[row].flags & MYR_COURSE_CROWDED && w->pack[row] > 0;
  return (!goes_round_pack || distance <= cell * PACK_CELLS) &&
         myr_walk_zone_cost(w, row, myr_walker_position(w, row), w->trips[row].destination) == 0 &&
         !(w->met[row] & MYR_MET_STANDING) &&
         !(w->flows->traffic.has_plugs &&
           myr_is_plugged_along(&w->flows->traffic, myr_walker_position(w, row),
                                w->trips[row].destination));
}

static myr_flow_reading read_own_field(const myr_walkers *w, uint32_t row) {
  return myr_flow_read(myr_flow_of(w, row), myr_walker_position(w, row), w->radius[row]);
}

/* One that crosses most of a cell in a tick reads the field along the whole of that step. */
static void aim_far(const myr_walkers *w, uint32_t row, myr_flow_reading reading, float step) {
  enum { MOST_READINGS = 64 };
  const myr_terrain *terrain = w->foreseen.terrain;
  myr_vec3 end = myr_walker_position(w, row);
  myr_vec2 at = myr_flat(end);
  float stride = terrain->cell_size * STRIDE;
  for (uint32_t i = 0; i < MOST_READINGS && reading.verdict == MYR_FLOW_ON_THE_WAY &&
                       myr_distance(at, myr_flat(end)) < step;
       i++) {
    end = (myr_vec3){end.x + reading.direction.x * stride,
                     terrain->floors ? myr_cell_height(terrain, reading.anchor) : 0,
                     end.z + reading.direction.z * stride};
    if (i && !myr_ground_can_walk(myr_walker_ground(w, row), at, myr_flat(end), w->radius[row] / 2))
      break;
    w->way_x[row] = end.x;
    w->way_z[row] = end.z;
    reading = myr_flow_read(myr_flow_of(w, row), end, w->radius[row]);
  }
  w->near[row] = MYR_MAX_COORDINATE; /* so that it reads again on every tick */
}

static void head_for_passage(const myr_walkers *w, uint32_t row, uint32_t passage) {
  const myr_clearance *clearance = myr_flow_of(w, row)->clearance;
  w->request[row] = MYR_NO_REQUEST;
  myr_plan_crossing(w, row, passage);
  myr_walk_head_for(
      w, row,
      myr_anchor_centre(w->foreseen.terrain, clearance, clearance->gangways.of[passage].from));
}

static MYR_FORCE_INLINE bool is_fast(const myr_walkers *w, uint32_t row) {
  float dt = myr_seconds(*w->tick_length), near = w->foreseen.terrain->cell_size * (1 - STRIDE);
  return dt * w->speed[row] * w->ground.terrain->top_speed > near &&
         dt * myr_top_speed(w, row) > near;
}

/* Of a walker that is about to go a new way. */
typedef struct change_of_way {
  float bend; /* 1 less the cosine of its angle */
  float lead; /* by which it is then ahead of its best */
} change_of_way;

/* Moving the waypoint on takes nothing from its progress, but turning to and fro among others does.
 */
static MYR_FORCE_INLINE change_of_way change_to(const myr_walkers *w, uint32_t row, myr_vec2 way,
                                                bool is_among_others) {
  myr_vec2 had_way = {w->way_x[row] - w->x[row], w->way_z[row] - w->z[row]};
  float had_left = myr_length2(had_way), lead = w->trips[row].best - had_left;
  float bend = 1 - myr_dot2(had_way, way) / myr_max(had_left, 1e-9F);
  return (change_of_way){bend,
                         myr_max(lead - myr_truth(is_among_others) * bend * w->radius[row] * 2,
                                 myr_min(lead, w->radius[row] * -MOST_DEBT))};
}

static MYR_FORCE_INLINE void aim_along(const myr_walkers *w, uint32_t row, myr_vec2 way,
                                       float stride) {
  float cell = w->foreseen.terrain->cell_size, ahead = cell * (1 - STRIDE + stride);
  w->way_x[row] = w->x[row] + way.x * ahead;
  w->way_z[row] = w->z[row] + way.z * ahead;
  w->near[row] = cell * (1 - STRIDE);
}

/* At a field's goal, one that is going to a point takes the straight line to it. At a passage, it
 * lets the field go. */
static void aim(const myr_walkers *w, uint32_t row, const myr_flow_reading *reading) {
  if (reading->verdict == MYR_FLOW_CROSS) {
    head_for_passage(w, row, reading->passage);
    return;
  }
  bool goes_straight =
      reading->verdict == MYR_FLOW_AT_GOAL && !(w->guide[row] & MYR_GUIDE_TO_MATERIAL);
  float lead = change_to(w, row, reading->direction, !goes_straight && w->met[row]).lead;
  if (goes_straight) {
    w->way_x[row] = w->trips[row].destination.x;
    w->way_z[row] = w->trips[row].destination.z;
    w->near[row] = w->trips[row].within;
  } else {
    aim_along(w, row, reading->direction, STRIDE);
    if (is_fast(w, row))
      aim_far(w, row, *reading, myr_seconds(*w->tick_length) * myr_top_speed(w, row));
  }
  w->trips[row].best = myr_distance_to_waypoint(w, row) + lead;
}

static MYR_NEVER_INLINE void read_and_aim(const myr_walkers *w, uint32_t row) {
  myr_flow_reading reading = read_own_field(w, row);
  if (reading.verdict == MYR_FLOW_AT_GOAL &&
      (w->guide[row] & MYR_GUIDE_TO_MATERIAL || myr_walk_has_arrived(w, row)))
    myr_walk_end(w, row, MYR_WALK_ARRIVED);
  else
    aim(w, row, &reading);
}

void myr_walk_along_flows(const myr_walkers *w, const uint32_t *rows, uint32_t count) {
  myr_flow_readers r;
  for (const uint32_t *end = rows + count; rows < end; rows += r.count) {
    r.count = myr_min_u32((uint32_t)(end - rows), MYR_FLOW_BATCH);
    for (uint32_t i = 0; i < r.count; i++) {
      uint32_t row = rows[i];
      r.flows[i] = myr_flow_of(w, row);
      r.positions[i] = (myr_vec3){w->x[row], w->ground.terrain->floors ? w->y[row] : 0, w->z[row]};
      MYR_HINT(&w->trips[row].best);
      MYR_HINT(&w->radius[row]);
      MYR_HINT(&w->speed[row]);
    }
    myr_flow_read_in_the_open(&r);
    for (uint32_t i = 0; i < r.count; i++) {
      uint32_t row = rows[i];
      myr_vec2 way = {r.way_x[i], r.way_z[i]};
      if (myr_dot2(way, way) == 0 || is_fast(w, row)) {
        read_and_aim(w, row);
        continue;
      }
      change_of_way c = change_to(w, row, way, w->met[row]);
      aim_along(w, row, way, !w->met[row] && c.bend < SLIGHT_BEND ? OPEN_STRIDE : STRIDE);
      w->trips[row].best = myr_distance_to_waypoint(w, row) + c.lead;
    }
  }
}

/* One that is getting on reads its field as it goes. */
bool myr_walk_review_flow(const myr_walkers *w, uint32_t row) {
  myr_vec3 goal = w->flows->slots[w->courses[row].field - 1].key.destination,
           own = myr_trip_end(w, row);
  bool is_unreached = false;
  if (w->trips[row].stalled > 0) {
    myr_flow_reading reading = read_own_field(w, row);
    is_unreached = reading.verdict == MYR_FLOW_UNREACHED;
    aim(w, row, &reading);
  }
  return is_unreached || goal.x != own.x || goal.z != own.z ||
         (myr_ground_has_floors(w->ground) && goal.y != own.y) || myr_walk_is_near_the_end(w, row);
}

typedef struct choice {
  uint32_t fitting, usable; /* slots, or MYR_NONE: one that serves this trip, and one that has
                               reached the walker */
  float fitting_drift, usable_drift;
  float followed_drift;     /* of the field that it is moving on; negative if there is none */
  myr_flow_reading reading; /* from the usable one */
  bool usable_fits;
} choice;

/* How far a field's goal is from the one that is wanted; FLT_MAX if it is of another kind. */
static float drift_between(const myr_flow_key *own, const myr_flow_key *wanted) {
  if (own->span != wanted->span || own->digs != wanted->digs || own->keys != wanted->keys ||
      own->material != wanted->material || own->is_loose != wanted->is_loose ||
      own->heeds_crowds != wanted->heeds_crowds || own->audience != wanted->audience)
    return FLT_MAX;
  return myr_distance3(own->destination, wanted->destination) + fabsf(own->within - wanted->within);
}

static void consider_field(const myr_walkers *w, uint32_t row, const myr_flow_key *key,
                           uint32_t slot, choice *c) {
  const myr_flow_key *own = &w->flows->slots[slot].key;
  const myr_flow *flow = &w->flows->flows[slot];
  float drift = drift_between(own, key);
  bool may_fit =
      drift == 0 ||
      (drift < c->fitting_drift &&
       drift <= myr_distance(myr_walker_at(w, row), myr_flat(key->destination)) * FAIR_DRIFT);
  if (!may_fit && drift > c->followed_drift)
    return;
  myr_flow_reading reading = myr_flow_read(flow, myr_walker_position(w, row), w->radius[row]);
  bool has_reached = reading.verdict != MYR_FLOW_UNREACHED;
  bool fits =
      drift == 0 || (may_fit && (has_reached || !flow->state.passes || !flow->state.is_whole) &&
                     myr_line_is_clear(w->foreseen.terrain, own->destination, key->destination, 0));
  if (fits) {
    c->fitting = slot;
    c->fitting_drift = drift;
  }
  if (has_reached && drift < c->usable_drift && (fits || drift <= c->followed_drift)) {
    c->usable = slot;
    c->usable_drift = drift;
    c->reading = reading;
    c->usable_fits = fits;
  }
}

static choice choose_field(const myr_walkers *w, uint32_t row) {
  myr_flow_key key = myr_walk_flow_key(w, row);
  choice c = {MYR_NONE, MYR_NONE, FLT_MAX, FLT_MAX, .followed_drift = -1};
  if (myr_flow_of(w, row) && w->status[row] == MYR_WALK_MOVING)
    c.followed_drift = myr_min(drift_between(&w->flows->slots[w->courses[row].field - 1].key, &key),
                               MYR_MAX_PLACE);
  for (uint32_t slot = 0; slot < w->flows->state.top; slot++)
    if (myr_flow_in(w->flows, slot))
      consider_field(w, row, &key, slot, &c);
  return c;
}

static void follow_field(const myr_walkers *w, uint32_t row, const choice *c) {
  myr_trip *trip = &w->trips[row];
  bool goes_on =
      w->status[row] == MYR_WALK_MOVING && myr_flow_of(w, row) == &w->flows->flows[c->usable];
  w->courses[row] = (myr_course){(uint8_t)(c->usable + 1),
                                 (uint8_t)(w->courses[row].flags & ~MYR_COURSE_BY_PATH)};
  w->status[row] = MYR_WALK_MOVING;
  w->queues[row] = true;
  trip->flags &= (uint8_t)~MYR_TRIP_ROUTED;
  trip->checked = myr_walk_version(w);
  trip->best = goes_on ? trip->best : myr_distance_to_waypoint(w, row);
  myr_plan_crossing(w, row, MYR_NONE);
  aim(w, row, &c->reading);
}

/* Two passes make sure that one has begun since it asked, and since the field had all its ground.
 * Returns whether the field has failed it.
 */
static bool wait_for(const myr_walkers *w, uint32_t row, uint32_t slot) {
  const myr_flow *flow = myr_flow_in(w->flows, slot);
  myr_trip *trip = &w->trips[row];
  if (flow && (flow != myr_flow_of(w, row) || w->status[row] != MYR_WALK_WAITING))
    trip->checked = (uint8_t)flow->state.passes;
  w->courses[row].field = (uint8_t)(slot + 1);
  myr_walk_stand(w, row, MYR_WALK_WAITING);
  return flow && (myr_flow_is_ready(flow) || ((uint8_t)(flow->state.passes - trip->checked) >= 2 &&
                                              flow->state.passes - flow->state.whole_since >= 2));
}

static void go_without(const myr_walkers *w, uint32_t row, const choice *c) {
  const myr_flow *flow = myr_flow_in(w->flows, c->fitting);
  bool has_failed = wait_for(w, row, c->fitting);
  if (!flow || (has_failed && !flow->state.is_whole) || myr_flow_is_late(w->flows, c->fitting))
    w->request[row] = MYR_FLOW_WANTED;
  if (!flow || !has_failed || !flow->state.is_whole || c->fitting_drift > 0)
    return;
  /* Only a field can tell that a digger's point is out of reach. Somewhere near it may not be. */
  if ((w->guide[row] & MYR_GUIDE_BITS) != (MYR_GUIDE_BY_FLOW | MYR_GUIDE_DIGS) ||
      w->courses[row].flags & MYR_COURSE_LOOSE)
    myr_walk_end(w, row, MYR_WALK_UNREACHABLE);
  else if (myr_walk_heed_way(w, row, MYR_WAY_NEAR))
    w->request[row] = MYR_FLOW_WANTED;
}

uint32_t myr_walk_by_flow(const myr_walkers *w, uint32_t row) {
  myr_journey journey = myr_walk_journey(w, row);
  myr_plan_crossing(w, row, MYR_NONE);
  w->trips[row].flags &= (uint8_t)~MYR_TRIP_ROUTED;
  w->request[row] = MYR_NO_REQUEST;
  if (w->courses[row].flags & MYR_COURSE_BY_PATH)
    w->courses[row] = (myr_course){0, (uint8_t)(w->courses[row].flags & ~MYR_COURSE_BY_PATH)};
  if (myr_walk_is_near_the_end(w, row) && myr_is_best_way(w->foreseen.terrain, &journey)) {
    w->trips[row].checked = myr_walk_version(w);
    myr_walk_head_for(w, row, journey.to);
    return MYR_NONE;
  }
  if (!(w->guide[row] & (MYR_GUIDE_DIGS | MYR_GUIDE_TO_MATERIAL)) &&
      !myr_walk_heed_way(w, row, myr_ground_connection(w->foreseen, &journey)))
    return MYR_NONE;
  choice c = choose_field(w, row);
  if (w->guide[row] & MYR_GUIDE_JOINED && !c.usable_fits) { /* it goes back to paths */
    w->guide[row] = 0;
    w->courses[row] = (myr_course){0};
    myr_walk_find_way(w, row, true);
    return MYR_NONE;
  }
  if (c.usable == MYR_NONE)
    go_without(w, row, &c);
  else
    follow_field(w, row, &c);
  if (w->status[row] > MYR_WALK_WAITING || myr_heads_for_passage(w, row))
    return MYR_NONE;
  if (c.fitting == MYR_NONE ||
      (!c.usable_fits && !myr_flow_covers(&w->flows->flows[c.fitting], journey.from)))
    w->request[row] = MYR_FLOW_WANTED;
  return c.fitting;
}

uint32_t myr_fitting_field(const myr_walkers *w, uint32_t row) {
  return choose_field(w, row).fitting;
}

void myr_walk_join_field(const myr_walkers *w, uint32_t row, myr_flow *flow) {
  const myr_trip *trip = &w->trips[row];
  w->guide[row] = MYR_GUIDE_BY_FLOW | MYR_GUIDE_JOINED;
  w->courses[row] =
      (myr_course){(uint8_t)(flow->number + 1), w->courses[row].flags | MYR_COURSE_BY_PATH};
  if (myr_flow_covers(flow, myr_walker_position(w, row)))
    return;
  myr_vec2 from = myr_flat(myr_waypoint(w, row));
  myr_flow_cover_line(flow, myr_walker_at(w, row), from);
  myr_route route =
      trip->flags & MYR_TRIP_ROUTED ? w->pool.routes[trip->route - 1] : (myr_route){0};
  for (uint32_t i = route.next; i <= route.count; i++) {
    myr_vec2 to = i < route.count ? myr_flat(myr_route_corner(w, row, i)) : trip->destination;
    myr_flow_cover_line(flow, from, to);
    from = to;
  }
}

void myr_walk_ask_for_path(const myr_walkers *w, uint32_t row) {
  w->courses[row].flags |= MYR_COURSE_BY_PATH;
  w->request[row] = MYR_ROUTE_WANTED;
  w->trips[row].order++;
  myr_walk_stand(w, row, MYR_WALK_WAITING);
}

void myr_walk_leave_path(const myr_walkers *w, uint32_t row) {
  if (!w->courses[row].field ||
      (myr_walk_is_near_the_end(w, row) && !(w->courses[row].flags & MYR_COURSE_DETOURS)) ||
      w->courses[row].flags & (MYR_COURSE_SKIRTS | MYR_COURSE_LAYS_CORRIDOR) ||
      (myr_heads_for_passage(w, row) && !(w->trips[row].flags & MYR_TRIP_ROUTED)))
    return;
  choice c = choose_field(w, row);
  if (c.usable == MYR_NONE)
    return;
  w->request[row] = MYR_NO_REQUEST;
  follow_field(w, row, &c);
}

bool myr_walk_means_to_dig(const myr_walkers *w, uint32_t row, float reach) {
  if (!(w->guide[row] & MYR_GUIDE_DIGS) || !myr_flow_of(w, row))
    return false;
  myr_vec2 at = myr_walker_at(w, row), way = myr_walk_direction(w, row);
  float stride = w->foreseen.terrain->cell_size;
  for (int32_t i = 1, count = myr_min_i32(myr_ceil((reach + w->radius[row]) / stride), 16);
       i <= count; i++) {
    const myr_material_def *ahead = myr_ground_material(
        myr_walker_ground(w, row),
        (myr_vec2){at.x + way.x * stride * (float)i, at.z + way.z * stride * (float)i});
    if (ahead->solid)
      return ahead->hit_points > 0;
  }
  return false;
}
