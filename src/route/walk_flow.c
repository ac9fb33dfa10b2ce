/* Choosing the field that a walker follows. A goal that moves is followed by a succession of
 * fields: those near it ask for a new one, and all move over as it reaches them. */
#include "route/walkers.h"

#define STRAIGHT_CELLS 12.0F /* nearer than this, a clear line is taken instead */
#define STRIDE 0.4F          /* cells walked between two readings of the field */
#define FAIR_DRIFT 0.2F /* of the distance: how far off a field's goal may be, and still serve */

myr_flow_key myr_walk_flow_key(const myr_walkers *w, uint32_t row) {
  const myr_trip *trip = &w->trips[row];
  bool to_material = w->guide[row] & MYR_GUIDE_TO_MATERIAL;
  return (myr_flow_key){trip->destination, to_material ? 0 : trip->within,
                        myr_clearance_for(w->foreseen.terrain, w->radius[row])->span,
                        (w->guide[row] & MYR_GUIDE_DIGS) != 0,
                        to_material
                            ? (uint32_t)myr_clamp(trip->destination.x, 0,
                                                  (float)w->foreseen.terrain->material_count - 1)
                            : MYR_NONE};
}

static bool is_near_the_end(const myr_walkers *w, uint32_t row) {
  return myr_distance(myr_walker_at(w, row), w->trips[row].destination) <=
         w->foreseen.terrain->cell_size * STRAIGHT_CELLS;
}

static float metres_to_go(const myr_walkers *w, uint32_t row, myr_flow_reading reading) {
  myr_vec2 at = myr_walker_at(w, row);
  if (reading.verdict == MYR_FLOW_AT_GOAL)
    return w->guide[row] & MYR_GUIDE_TO_MATERIAL ? 0 : myr_distance(at, w->trips[row].destination);
  myr_vec2 middle =
      myr_anchor_centre(w->foreseen.terrain, myr_flow_of(w, row)->clearance, reading.anchor);
  return (float)reading.distance / MYR_FLOW_UNIT * w->foreseen.terrain->cell_size -
         (at.x - middle.x) * reading.direction.x - (at.z - middle.z) * reading.direction.z;
}

/* One that crosses most of a cell in a tick reads the field along the whole of that step. */
static void aim_far(const myr_walkers *w, uint32_t row, myr_flow_reading reading, float step) {
  enum { MOST_READINGS = 64 };
  myr_vec2 at = myr_walker_at(w, row), end = at;
  float stride = w->foreseen.terrain->cell_size * STRIDE;
  for (uint32_t i = 0;
       i < MOST_READINGS && reading.verdict == MYR_FLOW_ON_THE_WAY && myr_distance(at, end) < step;
       i++) {
    end = (myr_vec2){end.x + reading.direction.x * stride, end.z + reading.direction.z * stride};
    if (i && !myr_can_walk(w->foreseen.terrain, at, end, w->radius[row] / 2))
      break;
    w->way_x[row] = end.x;
    w->way_z[row] = end.z;
    reading = myr_flow_read(myr_flow_of(w, row), end, w->radius[row]);
  }
  w->near[row] = MYR_MAX_COORDINATE; /* so that it reads again on every tick */
}

/* At a field's goal, one that is going to a point takes the straight line to it. */
static void aim(const myr_walkers *w, uint32_t row, myr_flow_reading reading) {
  float cell = w->foreseen.terrain->cell_size;
  bool goes_straight =
      reading.verdict == MYR_FLOW_AT_GOAL && !(w->guide[row] & MYR_GUIDE_TO_MATERIAL);
  w->way_x[row] =
      goes_straight ? w->trips[row].destination.x : w->x[row] + reading.direction.x * cell;
  w->way_z[row] =
      goes_straight ? w->trips[row].destination.z : w->z[row] + reading.direction.z * cell;
  w->near[row] = goes_straight ? w->trips[row].within : cell * (1 - STRIDE);
  float step = myr_seconds(*w->tick_length) * myr_top_speed(w, row);
  if (!goes_straight && step > w->near[row])
    aim_far(w, row, reading, step);
}

void myr_walk_along_flow(const myr_walkers *w, uint32_t row) {
  myr_vec2 at = myr_walker_at(w, row);
  myr_flow_reading reading = myr_flow_read(myr_flow_of(w, row), at, w->radius[row]);
  if (reading.verdict == MYR_FLOW_AT_GOAL &&
      (w->guide[row] & MYR_GUIDE_TO_MATERIAL ||
       myr_distance(at, w->trips[row].destination) <= w->trips[row].within))
    myr_walk_end(w, row, MYR_WALK_ARRIVED);
  else
    aim(w, row, reading);
}

float myr_walk_flow_distance(const myr_walkers *w, uint32_t row, bool *may_do_better) {
  myr_flow_reading reading =
      myr_flow_read(myr_flow_of(w, row), myr_walker_at(w, row), w->radius[row]);
  myr_vec2 goal = w->flows->state.keys[(w->guide[row] & MYR_GUIDE_SLOT) - 1].destination,
           own = w->trips[row].destination;
  aim(w, row, reading);
  *may_do_better = reading.verdict == MYR_FLOW_UNREACHED || goal.x != own.x || goal.z != own.z ||
                   is_near_the_end(w, row);
  return reading.verdict == MYR_FLOW_UNREACHED ? w->trips[row].best : metres_to_go(w, row, reading);
}

typedef struct choice {
  uint32_t fitting, usable; /* slots, or MYR_NONE: one that serves this trip, and one that has
                               reached the walker */
  float fitting_drift, usable_drift;
  myr_flow_reading reading; /* from the usable one */
} choice;

static void consider_field(const myr_walkers *w, uint32_t row, myr_flow_key key, uint32_t slot,
                           choice *c) {
  const myr_flow_key *own = &w->flows->state.keys[slot];
  const myr_flow *flow = w->flows->flows[slot];
  if (own->span != key.span || own->digs != key.digs || own->material != key.material)
    return;
  myr_vec2 at = myr_walker_at(w, row);
  float drift = myr_distance(own->destination, key.destination) + fabsf(own->within - key.within);
  myr_flow_reading reading = myr_flow_read(flow, at, w->radius[row]);
  bool has_reached = reading.verdict != MYR_FLOW_UNREACHED;
  bool fits =
      drift == 0 ||
      (drift < c->fitting_drift && drift <= myr_distance(at, key.destination) * FAIR_DRIFT &&
       (has_reached || !flow->state.passes) &&
       myr_line_is_clear(w->foreseen.terrain, own->destination, key.destination, 0));
  if (fits) {
    c->fitting = slot;
    c->fitting_drift = drift;
  }
  if (has_reached && drift < c->usable_drift &&
      (fits || (myr_flow_of(w, row) && w->status[row] == MYR_WALK_MOVING))) {
    c->usable = slot;
    c->usable_drift = drift;
    c->reading = reading;
  }
}

static void hold(const myr_walkers *w, uint32_t row, uint32_t slot) {
  w->guide[row] = (uint8_t)((w->guide[row] & ~(uint32_t)MYR_GUIDE_SLOT) | (slot + 1));
}

/* Two passes make sure that one has begun since it asked. */
static void wait_for(const myr_walkers *w, uint32_t row, uint32_t slot, bool is_its_own) {
  const myr_flow *flow = myr_flow_in(w->flows, slot);
  myr_trip *trip = &w->trips[row];
  if (flow && (flow != myr_flow_of(w, row) || w->status[row] != MYR_WALK_WAITING))
    trip->checked = (uint8_t)flow->state.passes;
  hold(w, row, slot);
  if (flow && is_its_own &&
      (myr_flow_is_current(flow) || (uint8_t)(flow->state.passes - trip->checked) >= 2))
    myr_walk_end(w, row, MYR_WALK_UNREACHABLE);
  else
    myr_walk_stand(w, row, MYR_WALK_WAITING);
}

void myr_walk_by_flow(const myr_walkers *w, uint32_t row) {
  myr_trip *trip = &w->trips[row];
  trip->flags &= (uint8_t)~MYR_TRIP_ROUTED;
  w->request[row] = MYR_NO_REQUEST;
  if (is_near_the_end(w, row) && myr_is_best_way(w->foreseen.terrain, myr_walker_at(w, row),
                                                 trip->destination, w->radius[row])) {
    trip->checked = (uint8_t)w->foreseen.terrain->edits;
    myr_walk_head_for(w, row, trip->destination);
    return;
  }
  myr_journey journey = myr_walk_journey(w, row);
  if (!(w->guide[row] & (MYR_GUIDE_DIGS | MYR_GUIDE_TO_MATERIAL)) &&
      !myr_ground_may_connect(w->foreseen, &journey)) {
    myr_walk_end(w, row, MYR_WALK_UNREACHABLE);
    return;
  }
  myr_flow_key key = myr_walk_flow_key(w, row);
  choice c = {
      .fitting = MYR_NONE, .usable = MYR_NONE, .fitting_drift = FLT_MAX, .usable_drift = FLT_MAX};
  for (uint32_t slots = w->flows->state.in_use; slots; slots &= slots - 1)
    consider_field(w, row, key, myr_lowest_bit(slots), &c);
  w->request[row] = c.fitting == MYR_NONE ? MYR_FLOW_WANTED : MYR_NO_REQUEST;
  if (c.usable == MYR_NONE) {
    wait_for(w, row, c.fitting, c.fitting_drift == 0);
    return;
  }
  bool goes_on =
      w->status[row] == MYR_WALK_MOVING && myr_flow_of(w, row) == w->flows->flows[c.usable];
  w->status[row] = MYR_WALK_MOVING;
  trip->checked = (uint8_t)w->foreseen.terrain->edits;
  w->queues[row] = true;
  hold(w, row, c.usable);
  aim(w, row, c.reading);
  trip->best = goes_on ? trip->best : metres_to_go(w, row, c.reading);
}

uint32_t myr_flows_held(const myr_walkers *w, uint32_t count) {
  uint32_t held = 0;
  for (uint32_t row = 0; row < count; row++)
    held |= 1U << (w->guide[row] & MYR_GUIDE_SLOT);
  return held >> 1;
}

bool myr_walk_means_to_dig(const myr_walkers *w, uint32_t row, float reach) {
  if (!(w->guide[row] & MYR_GUIDE_DIGS) || !myr_flow_of(w, row))
    return false;
  myr_vec2 at = myr_walker_at(w, row), way = myr_walk_direction(w, row);
  float stride = w->foreseen.terrain->cell_size;
  for (int32_t i = 1, count = myr_min_i32(myr_ceil((reach + w->radius[row]) / stride), 16);
       i <= count; i++) {
    const myr_material_def *ahead =
        myr_material_under(w->foreseen.terrain, (myr_vec2){at.x + way.x * stride * (float)i,
                                                           at.z + way.z * stride * (float)i});
    if (ahead->solid)
      return ahead->hit_points > 0;
  }
  return false;
}
