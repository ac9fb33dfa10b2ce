/* The world keeps no way that a walker turned down, so the shortest is searched for again. */
#include "view/detours.h"

#include "base/jobs.h"
#include "systems/yield/yield.h"
#include "view/crowds.h"
#include "view/floors.h"

/* A field and a path round corners differently, so a detour is at least both of these. One that
 * saves no tolls is at least twice that. */
#define LEAST_METRES 2.0F
#define LEAST_SHARE 0.03F

#define TURNING_BACK (-0.9F) /* the cosine between two steps */

enum { MOST_FIELD_STEPS = 8192, MOST_BLIND_STEPS = 8, MOST_PATH_CORNERS = 256, MOST_HALVINGS = 7 };

/* A way as far as it has been measured. */
typedef struct measured_way {
  const myr_flow *flow;
  myr_vec3 at;
  float length;
  myr_tolls tolls;
} measured_way;

static void walk_to(measured_way *measured, myr_ground ground, myr_vec3 to) {
  myr_vec3 from = measured->at;
  float length = myr_ground_distance(ground, from, to), height = from.y;
  uint32_t steps = (uint32_t)(myr_ground_grains_in(ground, length) * 2) + 1;
  for (uint32_t i = 0; i < steps; i++) {
    myr_vec3 at = myr_mix3(from, to, ((float)i + 0.5F) / (float)steps);
    at.y = height = myr_ground_nearest_height(ground, myr_raised(myr_flat(at), height));
    myr_tolls here = myr_tolls_under(measured->flow, at);
    measured->tolls.crowd += here.crowd * length / (float)steps;
    measured->tolls.zones += here.zones * length / (float)steps;
  }
  measured->length += length;
  measured->at = to;
}

/* No toll is paid on a link, and a teleporter has no length. `link` is MYR_NONE for a door. */
static void cross_to(measured_way *measured, uint32_t link, myr_vec3 to) {
  if (link == MYR_NONE || !myr_terrain_link(measured->flow->terrain, link)->teleports)
    measured->length += myr_distance3(measured->at, to);
  measured->at = to;
}

static void take_passage(measured_way *measured, myr_ground ground, uint32_t passage) {
  const myr_flow *flow = measured->flow;
  const myr_gangway *gangway = &flow->clearance->gangways.of[passage];
  walk_to(measured, ground, myr_anchor_centre(flow->terrain, flow->clearance, gangway->from));
  cross_to(measured, myr_links_of(flow->terrain)->passages[passage].link,
           myr_anchor_centre(flow->terrain, flow->clearance, gangway->to));
}

/* Where a last leg comes within reach of the destination. */
static myr_vec3 short_of(const myr_trip *trip, myr_vec3 from, myr_vec3 end) {
  float spare = trip->within - myr_distance(myr_flat(end), trip->destination),
        leg = myr_distance(myr_flat(from), myr_flat(end));
  return spare <= 0 ? end : spare < leg ? myr_mix3(end, from, spare / leg) : from;
}

/* It keeps straight on for a few steps where the field gives no direction, as inside a wall that is
 * to be dug. False if that does not lead to the goal, as may be so during a repair. */
static bool walk_down_field(measured_way *measured, myr_ground ground, float radius) {
  float step = myr_ground_grain(ground) / 2;
  myr_vec2 heading = {0, 0};
  for (uint32_t i = 0, blind = 0; i < MOST_FIELD_STEPS && blind < MOST_BLIND_STEPS; i++) {
    myr_flow_reading reading = myr_flow_read(measured->flow, measured->at, radius);
    /* While a field takes new tolls, its goal may be known only by its distance. */
    if (reading.verdict != MYR_FLOW_UNREACHED && !reading.distance)
      return true;
    if (reading.verdict == MYR_FLOW_CROSS) {
      take_passage(measured, ground, reading.passage);
      heading = (myr_vec2){0, 0};
      continue;
    }
    if (myr_dot2(heading, reading.direction) < TURNING_BACK)
      return false;
    blind = myr_length2(reading.direction) > 0 ? 0 : blind + 1;
    heading = blind ? heading : reading.direction;
    myr_vec3 to = myr_raised(myr_along2(myr_flat(measured->at), heading, step), measured->at.y);
    to.y = myr_ground_nearest_height(ground, to);
    walk_to(measured, ground, to);
  }
  return false;
}

/* A field may be shared by those whose destinations are a little way from its goal. */
static bool measure_field(const myr_walkers *w, uint32_t row, measured_way *measured) {
  if (!walk_down_field(measured, w->foreseen, w->radius[row]))
    return false;
  if (!(w->guide[row] & MYR_GUIDE_TO_MATERIAL))
    walk_to(measured, w->foreseen, short_of(&w->trips[row], measured->at, myr_trip_end(w, row)));
  return true;
}

/* FLT_MAX if a body cannot go that way. */
static float cost_by(const myr_terrain *terrain, float radius, myr_vec3 from, myr_vec3 corner,
                     myr_vec3 to) {
  return myr_can_walk(terrain, from, corner, radius) && myr_can_walk(terrain, corner, to, radius)
             ? myr_line_cost(terrain, from, myr_flat(corner)) +
                   myr_line_cost(terrain, corner, myr_flat(to))
             : FLT_MAX;
}

/* A path's corners lie on its way over the grid, which can leave it some per cent too long. This
 * slides one back along each of its legs, for as long as that is cheaper. */
static myr_vec3 tightened(myr_ground ground, float radius, myr_vec3 from, myr_vec3 corner,
                          myr_vec3 to) {
  float least = cost_by(ground.terrain, radius, from, corner, to);
  for (uint32_t leg = 0; leg < 2; leg++)
    for (uint32_t halvings = 0; halvings < MOST_HALVINGS; halvings++) {
      myr_vec3 tried = myr_mix3(corner, leg ? to : from, 1 / (float)(2U << halvings));
      tried.y = myr_ground_nearest_height(ground, tried);
      float cost = cost_by(ground.terrain, radius, from, tried, to);
      corner = cost < least ? tried : corner;
      least = myr_min(least, cost);
    }
  return corner;
}

static bool measure_path(myr_pathfinder *finder, const myr_walkers *w, uint32_t row, myr_vec3 to,
                         measured_way *measured) {
  const myr_terrain *terrain = measured->flow->terrain;
  myr_path_query query;
  myr_path_query_init(&query, sizeof query);
  query.from = measured->at;
  query.to = to;
  query.radius = w->radius[row];
  query.within = w->trips[row].within;
  query.keys = myr_keys_of(w, row);
  myr_vec3 points[MOST_PATH_CORNERS];
  uint32_t links[MOST_PATH_CORNERS], count, budget = finder->node_capacity;
  if (myr_pathfinder_begin(finder, terrain, &query, NULL) != MYR_PENDING ||
      myr_pathfinder_advance(finder, terrain, &budget) != MYR_OK ||
      myr_pathfinder_points_and_links(finder, terrain, points, links, MOST_PATH_CORNERS, &count) !=
          MYR_OK)
    return false;
  for (uint32_t round = 0; round < 2; round++)
    for (uint32_t i = 0; i + 1 < count; i++)
      if (links[i] == MYR_NONE && links[i + 1] == MYR_NONE)
        points[i] = tightened(w->foreseen, query.radius, i ? points[i - 1] : query.from, points[i],
                              points[i + 1]);
  for (uint32_t i = 0; i < count; i++)
    if (links[i] != MYR_NONE)
      cross_to(measured, links[i], points[i]);
    else
      walk_to(measured, w->foreseen,
              i + 1 < count ? points[i] : short_of(&w->trips[row], measured->at, points[i]));
  return true;
}

static bool has_tolls(const myr_flow *flow) {
  for (uint32_t tile = flow->state.first_tile; tile; tile = flow->store->tiles[tile].following)
    if (flow->store->tiles[tile].highest_toll)
      return true;
  return myr_flow_heeds_zones(flow);
}

/* NULL if neither saves a metre, or if the other takes that back. */
static const char *what_is_avoided(myr_tolls saved) {
  if (saved.crowd + saved.zones < 1)
    return NULL;
  if (saved.crowd >= 1 && saved.zones >= 1)
    return "the crowd and the game's cost zones";
  return saved.crowd > saved.zones ? "the crowd" : "the game's cost zones";
}

/* One that is going to a material is compared with a path to where its field leads. */
static void explain_detour(const myr_population *p, uint32_t row, myr_pathfinder *finder,
                           myr_text *text) {
  const myr_walkers *w = myr_walkers_of(p);
  measured_way own = {.flow = myr_flow_of(w, row), .at = myr_walker_position(w, row)}, best = own;
  if (!has_tolls(own.flow) || !measure_field(w, row, &own) ||
      !measure_path(finder, w, row,
                    w->guide[row] & MYR_GUIDE_TO_MATERIAL ? own.at : myr_trip_end(w, row), &best))
    return;
  float further = own.length - best.length;
  myr_tolls saved = {best.tolls.crowd - own.tolls.crowd, best.tolls.zones - own.tolls.zones};
  const char *cause = what_is_avoided(saved);
  if (further < myr_max(LEAST_METRES, best.length * LEAST_SHARE) * (cause ? 1.0F : 2.0F))
    return;
  /* With costly ground or links, the path that is found need not be the shortest, and it never
   * digs. */
  bool is_shortest = own.flow->is_plain && !myr_passage_count(own.flow->terrain);
  myr_text_add(text, "%sIt is going %.0f m further than %s", text->length ? " " : "",
               (double)further, is_shortest ? "the shortest way" : "the cheapest path");
  if (cause)
    myr_text_add(text, ", where %s would cost about %.0f m more", cause,
                 (double)(myr_max(saved.crowd, 0) + myr_max(saved.zones, 0)));
  myr_text_add(text, ".");
}

/* The walker's flag does not say which gap held it, so that is taken to be the nearest. */
static const char *turn_taken(const myr_world *world, myr_vec3 at) {
  const char *taken = NULL;
  float nearest = FLT_MAX;
  myr_turn_view turn;
  myr_gap_place place;
  for (uint32_t i = 0; myr_view_turn(world, i, &turn); i++) {
    const myr_gap *gap = &myr_yielding_of(world)->turns[i].gap;
    if (myr_is_in_gap(gap, at, myr_ground_storey(world->ground), &place))
      return "It is making way in a narrow gap, for those whose turn it is.";
    for (uint32_t mouth = 0; mouth < 2; mouth++) {
      float distance = myr_ground_distance(world->ground, at, myr_mouth_point(gap, mouth));
      if (distance >= nearest)
        continue;
      nearest = distance;
      taken = !turn.mouths[mouth].must_wait ? NULL
              : turn.is_clearing ? "It is waiting its turn at a narrow gap, which is clearing."
                                 : "It is waiting its turn at a narrow gap, while the other side "
                                   "comes through.";
    }
  }
  return taken;
}

void myr_view_explain_way(const myr_population_view *view, uint32_t row, myr_pathfinder *finder,
                          myr_text *text) {
  const myr_population *p = myr_population_at(view->world, view->id.index);
  const myr_walkers *w = myr_walkers_of(p);
  if (w->status[row] != MYR_WALK_MOVING || myr_is_crossing(w, row))
    return;
  uint64_t mode = myr_float_mode_enter();
  const char *turn = w->met[row] & MYR_MET_TURN ? turn_taken(p->world, myr_position(p, row)) : NULL;
  if (turn)
    myr_text_add(text, "%s", turn);
  else if (w->courses[row].flags & MYR_COURSE_SKIRTS)
    myr_text_add(text, "It is going round bodies that are standing in its way.");
  else if (w->courses[row].flags & MYR_COURSE_DETOURS)
    myr_text_add(text, "Its own path crossed a cost zone, so it asked a field for the way.");
  else if (w->guide[row] & MYR_GUIDE_JOINED && myr_flow_of(w, row))
    myr_text_add(text, "It met a crowd, and left its own path for a field.");
  if (myr_flow_of(w, row))
    explain_detour(p, row, finder, text);
  myr_float_mode_leave(mode);
}
