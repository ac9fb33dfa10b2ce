/* The order of those who wait for a link that has a capacity.
 *
 * A press is no queue: it feeds the link from behind, and squeezes those at its sides further out.
 * So each who comes near takes a ticket, which outlasts its changes of route, and the one who has
 * been passed over for longest pushes through to the start. */
#include "systems/cross/cross.h"

#include "systems/hold/hold.h"
#include "systems/yield/yield.h"

/* Metres from the start, within which a ticket is taken, and kept. */
#define QUEUE_REACH 8.0F
#define KEEPING_REACH 32.0F
enum { TICKS_BETWEEN_RENEWALS = 16 };

myr_link_traffic *myr_traffic_on(const myr_world *world, uint32_t number, bool *runs_back) {
  const myr_passage *passage = &myr_links_of(world->terrain)->passages[number];
  const myr_link_def *link = myr_terrain_link(world->terrain, passage->link);
  *runs_back = number && passage[-1].link == passage->link;
  return link && link->capacity != MYR_UNLIMITED ? &myr_link_use_of(world)->links[passage->link]
                                                 : NULL;
}

bool myr_is_at_start(const myr_walkers *w, uint32_t row) {
  myr_vec3 start = myr_waypoint(w, row);
  return myr_heads_for_passage(w, row) && !(w->trips[row].flags & MYR_TRIP_ROUTED) &&
         myr_distance(myr_walker_at(w, row), myr_flat(start)) <=
             w->radius[row] * 2 + myr_ground_grain(w->ground) / 2 &&
         myr_ground_can_walk_to(w->ground, myr_walker_position(w, row), start, 0);
}

/* The passage that its way leads over next, or MYR_NONE if that is not known. */
static uint32_t passage_ahead(const myr_walkers *w, uint32_t row) {
  if (myr_heads_for_passage(w, row))
    return myr_is_crossing(w, row) ? MYR_NONE : w->crossings[row].passage - 1U;
  const myr_flow *flow = w->status[row] == MYR_WALK_MOVING ? myr_flow_of(w, row) : NULL;
  if (!flow || !myr_is_near_passage(w->ground.terrain, myr_walker_at(w, row)))
    return MYR_NONE;
  /* A field names a passage from three radii away. */
  myr_flow_reading reading = myr_flow_read(flow, myr_walker_position(w, row), QUEUE_REACH / 3);
  return reading.verdict == MYR_FLOW_CROSS ? reading.passage : MYR_NONE;
}

/* False unless the passage has a queue, and the member is within reach and could use it. */
static bool find_start(const myr_population *p, uint32_t row, uint32_t passage, float reach,
                       myr_vec3 *start) {
  const myr_walkers *w = myr_walkers_of(p);
  const myr_terrain *terrain = w->ground.terrain;
  bool runs_back;
  if (passage == MYR_NONE || !myr_traffic_on(p->world, passage, &runs_back))
    return false;
  const myr_clearance *clearance = myr_clearance_for(terrain, w->radius[row]);
  const myr_gangway *way = myr_gangway_for(terrain, clearance, passage, myr_keys_of(w, row));
  if (!way)
    return false;
  *start = myr_anchor_centre(terrain, clearance, way->from);
  return myr_distance(myr_walker_at(w, row), myr_flat(*start)) <=
         reach + w->radius[row] * 3 + myr_ground_grain(w->ground);
}

/* Returns whether it now has one that is in force. One who is planning, or has been squeezed aside,
 * keeps its place. */
static bool renew_ticket(const myr_population *p, uint32_t row, myr_vec3 *start) {
  const myr_walkers *w = myr_walkers_of(p);
  myr_ticket *ticket = &myr_crossers_of(p)->tickets[row];
  uint32_t passage = passage_ahead(w, row);
  if (find_start(p, row, passage, QUEUE_REACH, start) &&
      (myr_is_at_start(w, row) ||
       myr_ground_can_walk_to(w->ground, myr_walker_position(w, row), *start, w->radius[row]))) {
    *ticket = (myr_ticket){(uint16_t)(passage + 1), false,
                           ticket->passage == passage + 1 ? ticket->seconds : 0};
    return true;
  }
  bool is_walking = w->status[row] == MYR_WALK_MOVING || w->status[row] == MYR_WALK_WAITING;
  *ticket = is_walking && find_start(p, row, ticket->passage - 1U, KEEPING_REACH, start)
                ? (myr_ticket){ticket->passage, true, ticket->seconds}
                : (myr_ticket){0};
  return false;
}

static void count_waiter(myr_population *p, uint32_t row, float dt) {
  const myr_walkers *w = myr_walkers_of(p);
  myr_ticket *ticket = &myr_crossers_of(p)->tickets[row];
  bool runs_back,
      is_ready = ticket->passage == w->crossings[row].passage && myr_is_at_start(w, row);
  myr_link_traffic *traffic = myr_traffic_on(p->world, ticket->passage - 1U, &runs_back);
  myr_passage_waiter *oldest =
      is_ready ? &traffic->first[runs_back] : &traffic->held_back[runs_back];
  ticket->seconds += dt;
  if (ticket->is_suspended)
    return;
  if (ticket->seconds > oldest->seconds &&
      (is_ready || (myr_heeds_walls(&p->def) && w->speed[row] > 0)))
    *oldest = (myr_passage_waiter){p, row, ticket->seconds};
  if (is_ready || traffic->on_it)
    w->trips[row].flags |= MYR_TRIP_ADVANCED; /* it is not stuck */
}

void myr_tend_queues(myr_population *p, float dt) {
  const myr_walkers *w = myr_walkers_of(p);
  const myr_ticket *tickets = myr_crossers_of(p)->tickets;
  const uint32_t tick = (uint32_t)p->world->state.tick;
  myr_vec3 start;
  for (uint32_t row = 0, live = myr_live(p); row < live; row++) {
    if ((row + tick) % TICKS_BETWEEN_RENEWALS == 0 ||
        (w->crossings[row].passage && myr_is_at_start(w, row)))
      renew_ticket(p, row, &start);
    if (tickets[row].passage && !myr_holds_ground(p, row))
      count_waiter(p, row, dt);
  }
}

static bool meets_held_body(const myr_population *p, uint32_t row, myr_vec2 move) {
  const myr_crowd_pass *pass = &myr_crowding_of(p->world)->crowd->last_pass;
  uint32_t group = 0;
  while (p->world->populations[group] != p)
    group++;
  return myr_can_yield(p) && myr_has_contacts(p) &&
         myr_share_before_held(pass, myr_body_in(pass, group, row), move) < 1;
}

/* The crowd has just moved it, and that is overruled. Walls and held bodies still stop it. */
void myr_push_through(myr_population *p, uint32_t row, float dt) {
  const myr_walkers *w = myr_walkers_of(p);
  myr_vec3 start;
  if (!renew_ticket(p, row, &start))
    return;
  myr_ground ground = myr_ground_at(w->ground, p->y[row]);
  myr_vec2 at = myr_walker_at(w, row);
  float speed = myr_top_speed(w, row);
  float share = speed / myr_max(myr_distance(at, myr_flat(start)), myr_max(speed * dt, 1e-6F));
  myr_vec2 move = {((start.x - at.x) * share - p->vx[row]) * dt,
                   ((start.z - at.z) * share - p->vz[row]) * dt};
  myr_ground_slide(&ground, at, &move, p->radius[row]);
  myr_vec2 end = {at.x + move.x, at.z + move.z};
  if (!myr_ground_is_open(ground, end) || meets_held_body(p, row, move))
    return;
  p->x[row] = end.x;
  p->y[row] = myr_ground_height(ground, end);
  p->z[row] = end.z;
  p->vx[row] = myr_clamp(p->vx[row] + move.x / dt, -MYR_MAX_SPEED, MYR_MAX_SPEED);
  p->vz[row] = myr_clamp(p->vz[row] + move.z / dt, -MYR_MAX_SPEED, MYR_MAX_SPEED);
  if (myr_flow_of(w, row) && w->status[row] == MYR_WALK_MOVING)
    myr_walk_along_flows(w, &row, 1);
}
