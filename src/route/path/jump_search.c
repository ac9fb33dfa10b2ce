/* Jump point search, after Harabor and Grastien, "Improving Jump Point Search" (ICAPS 2014): lines
 * are scanned a word at a time, and the points passed on a diagonal never enter the open list.
 * Jumps stop where costs differ, and from there the search goes a cell at a time. They also stop at
 * a seam, which it steps over, and at the end of a passage. A search that heeds cost zones cannot
 * jump at all. */
#include "route/pathfinder.h"

/* Longer diagonals are split, which bounds the work of one expansion on open ground. */
enum { LONGEST_DIAGONAL = 128 };
/* The greatest cost, which leaves a heap entry room for its node. */
#define NO_LIMIT (15ULL << 36)

typedef struct jumper {
  myr_pathfinder *finder;
  const myr_terrain *terrain;
  const myr_clearance *clearance;
  myr_cell goal;
  myr_cell aim; /* where the goal's column is, in the chart of the node that is being expanded */
  uint32_t parent;
  uint64_t max_cost, by_teleport;
  uint64_t horizon; /* a diagonal whose estimate passes this is queued, and may never be needed */
} jumper;

static uint64_t least_left(const jumper *j, myr_cell cell, myr_cell aim) {
  uint64_t straight = myr_octile(cell, aim);
  return straight < j->by_teleport ? straight : j->by_teleport;
}

/* `aim` is in the same chart as `cell`. */
static void reach_towards(const jumper *j, myr_cell aim, myr_cell cell, int32_t dx, int32_t dz,
                          uint64_t cost) {
  uint64_t estimate = cost + least_left(j, cell, aim);
  if (estimate <= j->max_cost)
    myr_offer_node(j->finder,
                   (myr_jump_point){cost, (int16_t)cell.x, (int16_t)cell.z, j->parent, (int16_t)dx,
                                    (int16_t)dz, 0},
                   estimate);
}

static void reach(const jumper *j, myr_cell cell, int32_t dx, int32_t dz, uint64_t cost) {
  reach_towards(j, j->aim, cell, dx, dz, cost);
}

static myr_cell aim_from(const jumper *j, myr_cell cell) {
  return myr_shifted(myr_column_of(j->terrain, j->goal), myr_shift_of(j->terrain, cell));
}

static bool is_uneven(const jumper *j, myr_cell cell) {
  return j->clearance->uneven[0].words && myr_bit(j->clearance->uneven[0], cell.x, cell.z);
}

/* Along x for axis 0, and along z for axis 1. */
static MYR_FORCE_INLINE void jump_straight(const jumper *j, int axis, myr_cell from, int32_t step,
                                           uint64_t cost) {
  int32_t at = axis ? from.z : from.x, line = axis ? from.x : from.z;
  int32_t goal_at = axis ? j->goal.z : j->goal.x, goal_line = axis ? j->goal.x : j->goal.z;
  const uint64_t *stops = myr_bits_line(j->clearance->stops[axis][step < 0], line);
  int32_t stop = step > 0 ? myr_next_set(stops, at + 1) : myr_previous_set(stops, at - 1);
  if (line == goal_line && (goal_at - at) * step > 0 && (stop - goal_at) * step > 0)
    stop = goal_at;
  if (myr_bit(j->clearance->open[axis], stop, line))
    reach(j, axis ? (myr_cell){line, stop} : (myr_cell){stop, line}, axis ? 0 : step,
          axis ? step : 0, cost + (uint64_t)((stop - at) * step) * MYR_STRAIGHT);
}

static MYR_FORCE_INLINE void slide_diagonally(const jumper *j, myr_cell at, int32_t dx, int32_t dz,
                                              uint64_t cost) {
  myr_bits open = j->clearance->open[0];
  for (int steps = 1; myr_bit(open, at.x + dx, at.z) && myr_bit(open, at.x, at.z + dz) &&
                      myr_bit(open, at.x + dx, at.z + dz);
       steps++) {
    at = (myr_cell){at.x + dx, at.z + dz};
    cost += MYR_DIAGONAL;
    if (cost + least_left(j, at, j->aim) > j->horizon || steps == LONGEST_DIAGONAL ||
        (at.x == j->goal.x && at.z == j->goal.z) || is_uneven(j, at)) {
      reach(j, at, dx, dz, cost);
      return;
    }
    jump_straight(j, 0, at, dx, cost);
    jump_straight(j, 1, at, dz, cost);
  }
}

/* One copy of the loop for each direction. */
static void jump_diagonally(const jumper *j, myr_cell from, int32_t dx, int32_t dz, uint64_t cost) {
  if (dx > 0 && dz > 0)
    slide_diagonally(j, from, 1, 1, cost);
  else if (dx > 0)
    slide_diagonally(j, from, 1, -1, cost);
  else if (dz > 0)
    slide_diagonally(j, from, -1, 1, cost);
  else
    slide_diagonally(j, from, -1, -1, cost);
}

static void jump(const jumper *j, myr_cell from, int32_t dx, int32_t dz, uint64_t cost) {
  if (dx && dz)
    jump_diagonally(j, from, dx, dz, cost);
  else if (dx)
    jump_straight(j, 0, from, dx, cost);
  else if (dz)
    jump_straight(j, 1, from, dz, cost);
}

static bool is_guided_to(const jumper *j, myr_cell anchor) {
  const myr_search *search = &j->finder->search;
  for (const myr_cell *guide = search->guide; guide < search->guide + search->guide_count; guide++)
    if (myr_chunk_of(j->clearance, *guide) == myr_chunk_of(j->clearance, anchor) &&
        myr_bit(j->clearance->open[0], guide->x, guide->z) &&
        myr_part_of(j->clearance, *guide) == myr_part_of(j->clearance, anchor))
      return true;
  return !search->guide_count;
}

/* None unless it is open. */
static MYR_FORCE_INLINE myr_cell anchor_beside(const jumper *j, myr_cell at, int32_t dx,
                                               int32_t dz) {
  myr_cell to = at.x ? myr_next_cell(j->terrain, at, dx, dz) : at;
  return myr_bit(j->clearance->open[0], to.x, to.z) ? to : (myr_cell){0, 0};
}

static bool is_same_cell(myr_cell a, myr_cell b) {
  return a.x == b.x && a.z == b.z;
}

/* From the two anchors that are beside its start. Both ways round the corner must lead to it. */
static MYR_FORCE_INLINE myr_cell anchor_between(const jumper *j, myr_cell across, myr_cell down,
                                                int32_t dx, int32_t dz) {
  myr_cell to = anchor_beside(j, across, 0, dz);
  return is_same_cell(to, anchor_beside(j, down, dx, 0)) ? to : (myr_cell){0, 0};
}

/* One step if that is over a seam, and otherwise a jump. `to` is the first anchor, or none. */
static MYR_FORCE_INLINE void start_jump(const jumper *j, myr_cell at, myr_cell to, int32_t dx,
                                        int32_t dz, uint64_t cost) {
  myr_bits open = j->clearance->open[0];
  if (!to.x)
    return;
  if (is_same_cell(to, (myr_cell){at.x + dx, at.z + dz}) &&
      (!dx || !dz || (myr_bit(open, to.x, at.z) && myr_bit(open, at.x, to.z))))
    jump(j, at, dx, dz, cost);
  else
    reach_towards(j, aim_from(j, to), to, dx, dz, cost + (dx && dz ? MYR_DIAGONAL : MYR_STRAIGHT));
}

/* The natural and forced neighbours, as expand_in_chart has them, but seen across seams. */
static void expand_over_seams(const jumper *j, myr_cell at, int32_t dx, int32_t dz, uint64_t cost) {
  myr_cell across = dx ? anchor_beside(j, at, dx, 0) : (myr_cell){0, 0},
           down = dz ? anchor_beside(j, at, 0, dz) : (myr_cell){0, 0};
  start_jump(j, at, across, dx, 0, cost);
  start_jump(j, at, down, 0, dz, cost);
  if (dx && dz) {
    start_jump(j, at, anchor_between(j, across, down, dx, dz), dx, dz, cost);
    return;
  }
  myr_cell behind = anchor_beside(j, at, -dx, -dz);
  for (int32_t side = -1; side <= 1; side += 2) {
    int32_t sx = dx ? 0 : side, sz = dx ? side : 0;
    myr_cell aside = anchor_beside(j, at, sx, sz);
    if (is_same_cell(aside, anchor_beside(j, anchor_beside(j, behind, sx, sz), dx, dz)))
      continue;
    start_jump(j, at, aside, sx, sz, cost);
    start_jump(j, at, anchor_between(j, dx ? across : aside, dx ? aside : down, dx + sx, dz + sz),
               dx + sx, dz + sz, cost);
  }
}

/* The estimate is a quarter too high, or it would try every cell of the open ground on the way. */
static void reach_through_zones(const jumper *j, myr_cell from, myr_jump_point node) {
  myr_cell to = {node.x, node.z};
  myr_vec3 start = myr_point_of(j->terrain, from, myr_anchor_middle(j->clearance->span)),
           end = myr_point_of(j->terrain, to, myr_anchor_middle(j->clearance->span));
  float cells = myr_search_zone_cost(j->finder, j->terrain, start, myr_flat(end)) *
                j->terrain->cells_per_metre;
  uint64_t left = least_left(j, to, aim_from(j, to));
  node.cost += (uint32_t)(myr_min(cells, MYR_MAX_COST) * MYR_STRAIGHT);
  if (node.cost + left <= j->max_cost)
    myr_offer_node(j->finder, node, node.cost + left + left / 4);
}

/* A step costs the mean of its two ends. */
static void step_all_round(const jumper *j, myr_cell at, uint64_t cost) {
  float own = myr_bit(j->clearance->open[0], at.x, at.z)
                  ? myr_material_of(j->terrain, at.x, at.z)->cost
                  : 1;
  const myr_cell across[] = {anchor_beside(j, at, -1, 0), at, anchor_beside(j, at, 1, 0)};
  const myr_cell down[] = {anchor_beside(j, at, 0, -1), at, anchor_beside(j, at, 0, 1)};
  for (int32_t i = 0; i < 9; i++) {
    int32_t dx = i % 3 - 1, dz = i / 3 - 1;
    myr_cell to = dx ? across[dx + 1] : down[dz + 1];
    if (dx && dz)
      to = anchor_between(j, to, down[dz + 1], dx, dz);
    if (i == 4 || !to.x || !is_guided_to(j, to))
      continue;
    float mean = (own + myr_material_of(j->terrain, to.x, to.z)->cost) * 0.5F;
    uint64_t total = cost + (uint32_t)(mean * (float)(dx && dz ? MYR_DIAGONAL : MYR_STRAIGHT));
    if (j->finder->zones)
      reach_through_zones(j, at,
                          (myr_jump_point){total, (int16_t)to.x, (int16_t)to.z, j->parent,
                                           (int16_t)dx, (int16_t)dz, 0});
    else
      reach_towards(j, aim_from(j, to), to, dx, dz, total);
  }
}

static void take_passages(const jumper *j, myr_cell at, uint64_t cost) {
  myr_passage_list near = myr_passages_near(j->terrain, myr_column_of(j->terrain, at));
  for (const uint16_t *passage = near.first; passage < near.end; passage++) {
    const myr_gangway *way =
        myr_gangway_for(j->terrain, j->clearance, *passage, j->finder->search.journey.keys);
    if (way && is_same_cell(way->from, at) && is_guided_to(j, way->to))
      reach_towards(j, aim_from(j, way->to), way->to, 0, 0,
                    cost + (uint64_t)(way->cost * MYR_STRAIGHT));
  }
}

static void expand_in_chart(const jumper *j, myr_cell at, int32_t dx, int32_t dz, uint64_t cost) {
  myr_bits open = j->clearance->open[0];
  if (!dx && !dz) {
    for (int32_t i = 0; i < 9; i++)
      jump(j, at, i % 3 - 1, i / 3 - 1, cost);
    return;
  }
  if (dx)
    jump_straight(j, 0, at, dx, cost);
  if (dz)
    jump_straight(j, 1, at, dz, cost);
  if (dx && dz) {
    jump_diagonally(j, at, dx, dz, cost);
    return;
  }
  for (int32_t side = -1; side <= 1; side += 2) {
    int32_t sx = dx ? 0 : side, sz = dx ? side : 0;
    if (myr_bit(open, at.x + sx, at.z + sz) && !myr_bit(open, at.x + sx - dx, at.z + sz - dz)) {
      jump(j, at, sx, sz, cost);
      jump_diagonally(j, at, dx + sx, dz + sz, cost);
    }
  }
}

static void expand_jump_point(const jumper *j, myr_jump_point node) {
  myr_cell at = {node.x, node.z};
  bool must_step = j->finder->search.guide_count || j->finder->zones;
  if (!must_step && !is_uneven(j, at)) {
    expand_in_chart(j, at, node.dx, node.dz, node.cost);
    return;
  }
  if (must_step || j->terrain->has_costs || (!node.dx && !node.dz))
    step_all_round(j, at, node.cost);
  else
    expand_over_seams(j, at, node.dx, node.dz, node.cost);
  if (myr_is_gangway_end(j->clearance, at))
    take_passages(j, at, node.cost);
}

static jumper jumper_for(myr_pathfinder *finder, const myr_terrain *terrain,
                         const myr_clearance *clearance) {
  const myr_search *search = &finder->search;
  return (jumper){finder,
                  terrain,
                  clearance,
                  search->goal,
                  .parent = MYR_NONE,
                  .max_cost = search->max_cost,
                  .by_teleport = search->by_teleport};
}

/* It recedes as fast again as the estimates rise, so a long detour splits few diagonals. */
static uint64_t horizon_of(const jumper *j, const myr_jump_point *node, uint64_t first_estimate) {
  uint64_t estimate = node->cost + least_left(j, (myr_cell){node->x, node->z}, j->aim);
  uint64_t risen = estimate > first_estimate ? estimate - first_estimate : 0;
  uint64_t horizon = estimate + risen + MYR_DIAGONAL * 2;
  return horizon < j->max_cost ? horizon : j->max_cost;
}

static myr_status begin_at_start(myr_pathfinder *finder, const myr_terrain *terrain,
                                 const myr_clearance *clearance) {
  myr_search *search = &finder->search;
  float by_teleport = myr_least_by_teleport(
      terrain, clearance, myr_column_of(terrain, search->goal), search->journey.keys);
  search->by_teleport =
      (uint64_t)myr_min(by_teleport, (float)NO_LIMIT / MYR_STRAIGHT) * MYR_STRAIGHT;
  jumper j = jumper_for(finder, terrain, clearance);
  myr_clear_nodes(finder);
  reach_towards(&j, aim_from(&j, search->start), search->start, 0, 0, 0);
  return MYR_PENDING;
}

static myr_status restart(myr_pathfinder *finder, const myr_terrain *terrain,
                          const myr_clearance *clearance) {
  myr_search *search = &finder->search;
  search->guide_count = search->stops_short = 0;
  search->terrain_edits = terrain->edits;
  myr_ends ends =
      myr_find_ends(terrain, clearance, &search->journey, &search->start, &search->goal);

  return ends == MYR_ENDS_APART ? MYR_UNREACHABLE : begin_at_start(finder, terrain, clearance);
}

myr_status myr_pathfinder_begin(myr_pathfinder *finder, const myr_terrain *terrain,
                                const myr_path_query *query, myr_error *error) {
  myr_path_query full;
  const myr_clearance *clearance;
  myr_path_query_init(&full, sizeof full);
  MYR_TRY(myr_sized_read(&full, sizeof full, query, "myr_path_query", error));
  if (!myr_is_position(full.from) || !myr_is_position(full.to))
    return myr_fail(error, MYR_INVALID, "a path's ends must be finite, and within %.0f m of zero",
                    (double)MYR_MAX_COORDINATE);
  MYR_TRY(myr_check_range(full.within, 0, INFINITY, "within", error));
  MYR_TRY(myr_check_range(full.max_length, 0, INFINITY, "max_length", error));
  MYR_TRY(myr_require_clearance(terrain, full.radius, &clearance, error));
  if (terrain->floors) {
    full.from.y = myr_nearest_height(terrain, full.from);
    full.to.y = myr_nearest_height(terrain, full.to);
  }
  finder->search =
      (myr_search){.max_cost = (uint64_t)myr_min(
                       full.max_length * terrain->cells_per_metre * MYR_STRAIGHT, (float)NO_LIMIT),
                   .journey = {full.from, full.to, full.radius, full.within, full.keys},
                   .cell_size = terrain->cell_size,
                   .span = clearance->span};
  finder->width = terrain->width;
  finder->depth = terrain->depth;
  finder->search.status = restart(finder, terrain, clearance);
  return (myr_status)finder->search.status;
}

/* Turns the parent links of the path round, so that it can be read from its start, node 0. */
static myr_status keep_path(myr_pathfinder *finder, const myr_terrain *terrain, myr_status status) {
  for (uint32_t node = finder->search.end, successor = MYR_NONE; node != MYR_NONE;) {
    uint32_t parent = finder->nodes[node].link;
    finder->nodes[node].link = successor;
    successor = node;
    node = parent;
  }
  myr_measure_path(finder, terrain);
  return status;
}

static uint64_t left_to_go(const jumper *j, uint32_t node) {
  myr_cell at = {j->finder->nodes[node].x, j->finder->nodes[node].z};
  return myr_octile(at, aim_from(j, at));
}

static bool can_be_guided(const myr_pathfinder *finder) {
  return !finder->search.guide_count && finder->node_capacity >= MYR_NODES_A_GUIDE * 2;
}

static myr_status go_on_guided(myr_pathfinder *finder, const myr_terrain *terrain,
                               const myr_clearance *clearance, uint32_t *budget) {
  myr_search *search = &finder->search;
  if (restart(finder, terrain, clearance) != MYR_PENDING) /* an edit may have moved its ends */
    return MYR_UNREACHABLE;
  *budget -= myr_min_u32(myr_find_guide(finder, terrain, clearance), *budget);
  if (!search->guide_count)
    return search->out_of_room ? MYR_FULL : MYR_UNREACHABLE;
  search->goal = search->guide[search->guide_count - 1];
  return begin_at_start(finder, terrain, clearance);
}

static myr_status search_within(myr_pathfinder *finder, const myr_terrain *terrain,
                                const myr_clearance *clearance, uint32_t *budget) {
  myr_search *search = &finder->search;
  jumper j = jumper_for(finder, terrain, clearance);
  uint64_t first_estimate = least_left(&j, search->start, aim_from(&j, search->start));
  for (; *budget && (j.parent = myr_take_node(finder)) != MYR_NONE;) {
    const myr_jump_point *node = &finder->nodes[j.parent];
    --*budget;
    if (node->x == j.goal.x && node->z == j.goal.z) {
      search->end = j.parent;
      return keep_path(finder, terrain, search->stops_short ? MYR_PARTIAL : MYR_OK);
    }
    j.aim = aim_from(&j, (myr_cell){node->x, node->z});
    if (myr_octile((myr_cell){node->x, node->z}, j.aim) < left_to_go(&j, search->end))
      search->end = j.parent;
    j.horizon = horizon_of(&j, node, first_estimate);
    expand_jump_point(&j, *node);
    if (search->out_of_room && can_be_guided(finder))
      return go_on_guided(finder, terrain, clearance, budget);
  }
  if (search->heap_count)
    return MYR_PENDING;
  /* The dead ends may since have opened. One with a limit tries only once more, or steady digging
   * would never let it end. */
  if (search->terrain_edits != terrain->edits &&
      (!search->restarts || search->max_cost >= NO_LIMIT)) {
    search->restarts = 1;
    return restart(finder, terrain, clearance);
  }
  return search->out_of_room && search->end ? keep_path(finder, terrain, MYR_PARTIAL)
                                            : MYR_UNREACHABLE;
}

myr_status myr_pathfinder_advance(myr_pathfinder *finder, const myr_terrain *terrain,
                                  uint32_t *budget) {
  myr_search *search = &finder->search;
  const myr_clearance *clearance = myr_clearance_of_span(terrain, search->span);
  if (search->status == MYR_PENDING && (!clearance || !myr_search_fits(finder, terrain)))
    return MYR_INVALID;
  while (search->status == MYR_PENDING && *budget)
    search->status = search_within(finder, terrain, clearance, budget);
  return (myr_status)search->status;
}
