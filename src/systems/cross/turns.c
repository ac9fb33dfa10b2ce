/* Whose turn it is at each link, and moving those who are under way. */
#include "systems/cross/cross.h"
#include "systems/crowd/crowd.h"
#include "systems/hold/hold.h"

#include <string.h>

/* Crossings' worth of waiting by which those at the far end must lead, to turn a link round. Each
 * turn empties it, so this keeps the turns few. */
#define TURN_AFTER 3.0F
#define PUSH_AFTER 10.0F /* seconds */

/* NULL unless it can use it now. */
static const myr_gangway *gangway_of(const myr_walkers *w, uint32_t row, myr_ground ground,
                                     uint32_t keys) {
  const myr_terrain *terrain = ground.terrain;
  return myr_gangway_for(terrain, myr_clearance_for(terrain, w->radius[row]),
                         w->crossings[row].passage - 1U, keys);
}

/* One who is under way finishes, whatever has become of the passage. */
myr_vec3 myr_far_end_of(const myr_walkers *w, uint32_t row) {
  const myr_terrain *terrain = w->ground.terrain;
  const myr_gangway *way = gangway_of(w, row, w->ground, UINT32_MAX);
  myr_vec3 end =
      way ? myr_anchor_centre(terrain, myr_clearance_for(terrain, w->radius[row]), way->to)
          : myr_passage_of(w, row)->to;
  return myr_raised(myr_flat(end),
                    myr_ground_has_floors(w->ground) ? end.y : myr_waypoint(w, row).y);
}

/* A crossing goes up first and then across, or across first and then down, which keeps a climber
 * outside the wall. */
static float crossing_length(myr_vec3 from, myr_vec3 to) {
  return myr_distance(myr_flat(from), myr_flat(to)) + fabsf(to.y - from.y);
}

static myr_vec3 point_between(myr_vec3 from, myr_vec3 to, float share) {
  myr_vec3 bend =
      to.y > from.y ? myr_raised(myr_flat(from), to.y) : myr_raised(myr_flat(to), from.y);
  float first = myr_distance3(from, bend), second = myr_distance3(bend, to),
        along = (first + second) * share;
  return along < first ? myr_mix3(from, bend, along / first)
                       : myr_mix3(bend, to, (along - first) / myr_max(second, 1e-9F));
}

/* NULL if the member crosses at its own speed. */
static const myr_link_def *timed_link_of(const myr_walkers *w, uint32_t row) {
  const myr_link_def *link = myr_terrain_link(w->ground.terrain, myr_passage_of(w, row)->link);
  return link && (link->seconds != MYR_AT_OWN_SPEED || link->teleports) ? link : NULL;
}

/* How fast its crossing's clock runs. At its own speed the clock counts seconds at 1 m/s, so that
 * a change of speed leaves the member where it is. */
static float pace_of(const myr_walkers *w, uint32_t row) {
  return timed_link_of(w, row) ? 1 : w->speed[row];
}

/* By that clock. */
static float duration_of(const myr_walkers *w, uint32_t row) {
  const myr_link_def *link = timed_link_of(w, row);
  return link ? myr_max(link->seconds, 0)
              : crossing_length(myr_waypoint(w, row), myr_far_end_of(w, row));
}

static float seconds_to_cross(const myr_walkers *w, uint32_t row) {
  return duration_of(w, row) / myr_max(pace_of(w, row), MYR_STILL_SPEED);
}

float myr_crossing_progress(const myr_population *p, uint32_t row) {
  const myr_walkers *w = myr_walkers_of(p);
  return myr_is_crossing(w, row)
             ? myr_min(w->crossings[row].seconds / myr_max(duration_of(w, row), 1e-9F), 1)
             : 0;
}

void myr_leave_passage(myr_population *p, uint32_t row) {
  const myr_walkers *w = myr_walkers_of(p);
  myr_add_event(p, MYR_EVENT_LINK_LEFT, row, w->crossings[row].passage - 1U, MYR_RUNNING);
  w->crossings[row] = (myr_crossing){0};
  myr_walk_stand(w, row, (myr_walk_status)w->status[row]);
  myr_walk_displace(w, row, true);
}

/* The crowd has just moved it, and that is overruled. The game moves its own members. */
static void carry(myr_population *p, uint32_t row, float dt) {
  const myr_walkers *w = myr_walkers_of(p);
  bool teleports = myr_passage_of(w, row)->teleports;
  myr_vec3 from = myr_waypoint(w, row), to = myr_far_end_of(w, row);
  myr_vec3 before = point_between(from, to, teleports ? 0 : myr_crossing_progress(p, row));
  w->crossings[row].seconds += dt * pace_of(w, row);
  float progress = myr_crossing_progress(p, row);
  myr_vec3 at = progress == 1 ? to : point_between(from, to, teleports ? 0 : progress);
  if (progress == 1)
    myr_ground_find_open(w->ground, p->radius[row], &at);
  myr_contacts_of(p)->touches[row] = 0;
  if (!p->def.host_moves) {
    p->x[row] = at.x;
    p->y[row] = at.y;
    p->z[row] = at.z;
    p->vx[row] = teleports ? 0 : myr_clamp((at.x - before.x) / dt, -MYR_MAX_SPEED, MYR_MAX_SPEED);
    p->vz[row] = teleports ? 0 : myr_clamp((at.z - before.z) / dt, -MYR_MAX_SPEED, MYR_MAX_SPEED);
  }
  if (progress == 1)
    myr_leave_passage(p, row);
}

static void start_crossing(myr_population *p, uint32_t row) {
  const myr_walkers *w = myr_walkers_of(p);
  uint16_t passage = w->crossings[row].passage;
  myr_walk_stand(w, row, MYR_WALK_MOVING);
  w->crossings[row] = (myr_crossing){passage, true, 0};
  w->courses[row] = (myr_course){0};
  myr_drop_ticket(p, row);
  w->request[row] = MYR_NO_REQUEST;
  myr_vec3 way = myr_sub3(myr_far_end_of(w, row), myr_position(p, row));
  way = myr_unit3((myr_vec3){way.x, 0, way.z}, (myr_vec3){w->facing_x[row], 0, w->facing_z[row]});
  w->facing_x[row] = way.x;
  w->facing_z[row] = way.z;
  myr_add_event(p, MYR_EVENT_LINK_ENTERED, row, passage - 1U, MYR_RUNNING);
}

static void count_crosser(const myr_population *p, uint32_t row) {
  bool runs_back;
  myr_link_traffic *traffic =
      myr_traffic_on(p->world, myr_walkers_of(p)->crossings[row].passage - 1U, &runs_back);
  if (!traffic)
    return;
  traffic->least_progress =
      myr_min(traffic->on_it++ ? traffic->least_progress : 1, myr_crossing_progress(p, row));
  traffic->runs_back = runs_back;
}

/* One who needs no turn goes as soon as it is at the start. */
static void approach(myr_population *p, uint32_t row) {
  const myr_walkers *w = myr_walkers_of(p);
  bool runs_back;
  if (!gangway_of(w, row, w->foreseen, myr_keys_of(w, row)))
    myr_walk_displace(w, row, true);
  else if (!myr_traffic_on(p->world, w->crossings[row].passage - 1U, &runs_back) &&
           myr_is_at_start(w, row) && gangway_of(w, row, w->ground, myr_keys_of(w, row)))
    start_crossing(p, row);
}

/* One who is held back may push once a later comer, by a whole crossing, stands at the start. So
 * may one whom those who come off the link keep away from it. */
static void make_way(const myr_link_traffic *traffic, float dt) {
  for (uint32_t end = 0; end < 2; end++) {
    myr_passage_waiter first = traffic->first[end], held = traffic->held_back[end];
    if (first.population ? held.seconds - first.seconds >
                               seconds_to_cross(myr_walkers_of(first.population), first.row)
                         : traffic->on_it && held.seconds > PUSH_AFTER)
      myr_push_through(held.population, held.row, dt);
  }
}

/* One gets on at a time, when the last has left it room. */
static void admit(const myr_link_traffic *traffic, uint32_t capacity) {
  bool runs_back =
      traffic->on_it ? traffic->runs_back : traffic->first[1].seconds > traffic->first[0].seconds;
  myr_passage_waiter next = traffic->first[runs_back];
  if (!next.population || traffic->on_it >= capacity)
    return;
  float lead = traffic->first[!runs_back].seconds - next.seconds;
  if (!traffic->on_it ||
      (traffic->least_progress * (float)capacity >= 1 &&
       lead <= seconds_to_cross(myr_walkers_of(next.population), next.row) * TURN_AFTER))
    start_crossing(next.population, next.row);
}

static void tend_crossers(myr_population *p, float dt) {
  const myr_crossing *crossings = myr_walkers_of(p)->crossings;
  for (uint32_t row = 0; crossings && row < myr_live(p); row++) {
    if (!crossings[row].passage)
      continue;
    if (!p->state.paused && crossings[row].is_under_way)
      carry(p, row, dt);
    else if (!p->state.paused && !myr_holds_ground(p, row))
      approach(p, row);
    if (crossings[row].is_under_way)
      count_crosser(p, row);
  }
}

void myr_move_crossers(myr_world *world) {
  myr_link_traffic *traffic = myr_link_use_of(world)->links;
  if (!traffic || !world->dt)
    return;
  const myr_links *links = myr_links_of(world->terrain);
  memset(traffic, 0, links->link_count * sizeof *traffic);
  for (uint32_t i = 0; i < world->population_count; i++)
    tend_crossers(world->populations[i], myr_seconds(world->dt));
  for (uint32_t i = 0; i < world->population_count; i++)
    if (myr_crossers_of(world->populations[i])->tickets && !world->populations[i]->state.paused)
      myr_tend_queues(world->populations[i], myr_seconds(world->dt));
  for (uint32_t i = 0; i < links->link_count; i++) {
    make_way(&traffic[i], myr_seconds(world->dt));
    admit(&traffic[i], links->links[i].capacity);
  }
}
