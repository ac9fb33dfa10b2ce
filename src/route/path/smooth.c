/* Reading a found path: its length on the grid, and its corners once it is pulled straight. */
#include "route/pathfinder.h"

static bool has_path(const myr_pathfinder *finder) {
  return finder->search.status == MYR_OK || finder->search.status == MYR_PARTIAL;
}

static myr_cell cell_of_node(const myr_jump_point *node) {
  return (myr_cell){node->x, node->z};
}

static bool ends_passage(const myr_jump_point *next) {
  return !next->dx && !next->dz;
}

/* The columns from one node to the next. */
static myr_cell leg_between(const myr_terrain *terrain, const myr_jump_point *at,
                            const myr_jump_point *next) {
  myr_cell from = myr_column_of(terrain, cell_of_node(at)),
           to = myr_column_of(terrain, cell_of_node(next));
  return (myr_cell){to.x - from.x, to.z - from.z};
}

/* After so many steps of a leg, which is in one chart if it has more than one. */
static myr_cell cell_along(const myr_jump_point *at, myr_cell leg, int32_t steps) {
  int32_t x = myr_min_i32(steps, abs(leg.x)), z = myr_min_i32(steps, abs(leg.z));
  return (myr_cell){at->x + (leg.x < 0 ? -x : x), at->z + (leg.z < 0 ? -z : z)};
}

void myr_measure_path(myr_pathfinder *finder, const myr_terrain *terrain) {
  int32_t straight = 0, diagonal = 0;
  for (const myr_jump_point *at = finder->nodes; at->link != MYR_NONE;
       at = &finder->nodes[at->link]) {
    myr_cell leg = leg_between(terrain, at, &finder->nodes[at->link]);
    diagonal += myr_min_i32(abs(leg.x), abs(leg.z));
    straight += abs(abs(leg.x) - abs(leg.z));
  }
  finder->grid_length = straight + diagonal * 1.4142135623730951;
}

double myr_pathfinder_grid_length(const myr_pathfinder *finder) {
  return has_path(finder) ? finder->grid_length * finder->search.cell_size : 0;
}

void myr_trace_path(const myr_pathfinder *finder, const myr_terrain *terrain,
                    myr_way_listener listener) {
  enum { STRIDE = 8 };
  for (const myr_jump_point *at = finder->nodes; has_path(finder); at = &finder->nodes[at->link]) {
    myr_cell leg = at->link == MYR_NONE || ends_passage(&finder->nodes[at->link])
                       ? (myr_cell){0, 0}
                       : leg_between(terrain, at, &finder->nodes[at->link]);
    for (int32_t steps = 0; steps <= myr_max_i32(abs(leg.x), abs(leg.z)); steps += STRIDE)
      listener.hear(listener.context, myr_range_round(cell_along(at, leg, steps), STRIDE));
    if (at->link == MYR_NONE)
      break;
  }
}

typedef struct string_puller {
  const myr_terrain *terrain;
  const myr_pathfinder *finder;
  const myr_search *search;
  myr_vec3 corner;   /* the last one written */
  myr_vec3 furthest; /* the last point known to be in a straight line from it */
  float cost;        /* from the corner to there */
  myr_vec3 *points;
  uint32_t *links; /* may be NULL */
  uint32_t capacity, count;
  bool overflowed;
  uint32_t steps; /* of work */
} string_puller;

static void write_corner(string_puller *p) {
  if (p->count && myr_distance3_squared(p->corner, p->furthest) == 0)
    return;
  p->overflowed |= p->count == p->capacity;
  if (!p->overflowed && p->links)
    p->links[p->count] = MYR_NONE;
  if (!p->overflowed)
    p->points[p->count++] = myr_raised(
        myr_flat(p->furthest), p->terrain->floors ? p->furthest.y : p->search->journey.to.y);
  p->corner = p->furthest;
}

static bool has_costs(const string_puller *p) {
  return p->terrain->has_costs || p->finder->zones;
}

static float cost_of_line(const string_puller *p, myr_vec3 from, myr_vec3 to) {
  return myr_line_cost(p->terrain, from, myr_flat(to)) +
         myr_search_zone_cost(p->finder, p->terrain, from, myr_flat(to));
}

static uint32_t steps_of_line(const string_puller *p, myr_vec3 to) {
  enum { STEPS_A_LINE = 16 };
  float cells =
      (fabsf(to.x - p->corner.x) + fabsf(to.z - p->corner.z)) * p->terrain->cells_per_metre;
  float each = has_costs(p) ? 1.5F : p->terrain->floors ? 0.5F : 0.2F;
  return STEPS_A_LINE + (uint32_t)(myr_min(cells, MYR_MAX_TERRAIN_SIDE) * each);
}

/* A straight line must not cost more than the way that it replaces. */
static void pull_to(string_puller *p, myr_vec3 point) {
  const myr_terrain *terrain = p->terrain;
  point.y = terrain->floors ? point.y : p->corner.y;
  bool has_moved = p->furthest.x != p->corner.x || p->furthest.z != p->corner.z;
  bool is_straight =
      !has_moved || myr_can_walk(terrain, p->corner, point, p->search->journey.radius);
  p->steps += steps_of_line(p, point);
  if (has_costs(p)) {
    float leg = cost_of_line(p, p->furthest, point),
          whole = is_straight ? cost_of_line(p, p->corner, point) : 0;
    is_straight &= !has_moved || whole <= (p->cost + leg) * 1.0001F;
    p->cost = is_straight ? whole : leg;
  }
  if (!is_straight)
    write_corner(p);
  p->furthest = point;
}

static void pull_to_anchor(string_puller *p, myr_cell anchor) {
  pull_to(p, myr_point_of(p->terrain, anchor, myr_anchor_middle(p->search->span)));
}

/* The cheapest between two anchors. MYR_NONE if an edit has taken it away since. */
static uint32_t passage_between(const string_puller *p, myr_cell from, myr_cell to) {
  const myr_clearance *clearance = myr_clearance_of_span(p->terrain, p->search->span);
  uint32_t best = MYR_NONE;
  if (!clearance || !myr_is_gangway_end(clearance, from))
    return best;
  myr_passage_list near = myr_passages_near(p->terrain, myr_column_of(p->terrain, from));
  for (const uint16_t *passage = near.first; passage < near.end; passage++) {
    const myr_gangway *way =
        myr_gangway_for(p->terrain, clearance, *passage, p->search->journey.keys);
    if (way && way->from.x == from.x && way->from.z == from.z && way->to.x == to.x &&
        way->to.z == to.z && (best == MYR_NONE || way->cost < clearance->gangways.of[best].cost))
      best = *passage;
  }
  return best;
}

/* Whether the search paused there only to put off a diagonal or to step over a seam, and went
 * straight on. Such a node is at no wall's corner. */
static bool is_passed_straight(const string_puller *p, const myr_pathfinder *finder,
                               const myr_jump_point *node) {
  if (node->link == MYR_NONE || has_costs(p) || ends_passage(&finder->nodes[node->link]))
    return false;
  myr_cell leg = leg_between(p->terrain, node, &finder->nodes[node->link]);
  return (leg.x > 0) - (leg.x < 0) == node->dx && (leg.z > 0) - (leg.z < 0) == node->dz &&
         ((node->dx && node->dz) || myr_is_on_seam(p->terrain, cell_of_node(node)));
}

/* Pulls as far as the end of the path, or the start of a passage. Returns the node that it got to.
 */
static const myr_jump_point *pull_from(string_puller *p, const myr_pathfinder *finder,
                                       const myr_jump_point *at) {
  if (at == finder->nodes && p->search->status == MYR_OK && !finder->zones &&
      myr_is_best_way(p->terrain, &p->search->journey)) {
    p->furthest = p->search->journey.to;
    write_corner(p);
    return &finder->nodes[p->search->end];
  }
  while (at->link != MYR_NONE && !ends_passage(&finder->nodes[at->link]) && !p->overflowed) {
    const myr_jump_point *next = &finder->nodes[at->link];
    myr_cell leg = leg_between(p->terrain, at, next);
    int32_t diagonal = myr_min_i32(abs(leg.x), abs(leg.z));
    if (diagonal && abs(leg.x) != abs(leg.z))
      pull_to_anchor(p, cell_along(at, leg, diagonal));
    if (!is_passed_straight(p, finder, next))
      pull_to_anchor(p, cell_of_node(next));
    at = next;
  }
  if (at->link == MYR_NONE && finder->search.status == MYR_OK)
    pull_to(p, finder->search.journey.to);
  write_corner(p);
  return at;
}

static string_puller begin_pulling(const myr_pathfinder *finder, const myr_terrain *terrain,
                                   myr_vec3 *points, uint32_t capacity) {
  const myr_search *search = &finder->search;
  string_puller p = {terrain,
                     finder,
                     search,
                     search->journey.from,
                     search->journey.from,
                     .points = points,
                     .capacity = capacity};
  pull_to_anchor(&p, cell_of_node(finder->nodes));
  return p;
}

myr_path_part myr_read_path_to_passage(const myr_pathfinder *finder, const myr_terrain *terrain,
                                       myr_vec3 *points, uint32_t capacity) {
  if (!has_path(finder))
    return (myr_path_part){.passage = MYR_NONE};
  string_puller p = begin_pulling(finder, terrain, points, capacity);
  const myr_jump_point *at = pull_from(&p, finder, finder->nodes);
  uint32_t passage =
      at->link == MYR_NONE || p.overflowed
          ? MYR_NONE
          : passage_between(&p, cell_of_node(at), cell_of_node(&finder->nodes[at->link]));
  return (myr_path_part){p.count, passage, p.steps / MYR_STEPS_A_NODE};
}

myr_status myr_pathfinder_points_and_links(const myr_pathfinder *finder, const myr_terrain *terrain,
                                           myr_vec3 *points, uint32_t *links, uint32_t capacity,
                                           uint32_t *count) {
  *count = 0;
  if (!has_path(finder))
    return (myr_status)finder->search.status;
  if (!myr_search_fits(finder, terrain))
    return MYR_INVALID;
  string_puller p = begin_pulling(finder, terrain, points, capacity);
  p.links = links;
  for (const myr_jump_point *at = finder->nodes;
       (at = pull_from(&p, finder, at))->link != MYR_NONE && !p.overflowed;) {
    uint32_t passage =
        passage_between(&p, cell_of_node(at), cell_of_node(&finder->nodes[at->link]));
    at = &finder->nodes[at->link];
    p.furthest = myr_point_of(terrain, cell_of_node(at), myr_anchor_middle(p.search->span));
    p.cost = 0;
    write_corner(&p);
    if (links && !p.overflowed && passage != MYR_NONE)
      links[p.count - 1] = terrain->links->passages[passage].link;
  }
  *count = p.count;
  return p.overflowed ? MYR_PARTIAL : (myr_status)finder->search.status;
}

myr_status myr_pathfinder_points(const myr_pathfinder *finder, const myr_terrain *terrain,
                                 myr_vec3 *points, uint32_t capacity, uint32_t *count) {
  return myr_pathfinder_points_and_links(finder, terrain, points, NULL, capacity, count);
}
