/* Jump point search, after Harabor and Grastien, "Improving Jump Point Search" (ICAPS 2014): lines
 * are scanned a word at a time, and the points passed on a diagonal never enter the open list.
 * Jumps stop where costs differ or a floor goes on in another chart, and from there the search goes
 * a cell at a time. */
#include "route/pathfinder.h"

/* Longer diagonals are split, which bounds the work of one expansion on open ground. */
enum { LONGEST_DIAGONAL = 128 };
#define NO_LIMIT                                                                                   \
  (15ULL << 36) /* the greatest cost, which leaves a heap entry room for its node                  \
                 */

typedef struct jumper {
  myr_pathfinder *finder;
  const myr_terrain *terrain;
  const myr_clearance *clearance;
  myr_cell goal;
  myr_cell aim; /* where the goal's column is, in the chart of the node that is being expanded */
  uint32_t parent;
  uint64_t max_cost, by_teleport;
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
    if (cost + least_left(j, at, j->aim) > j->max_cost)
      return;
    if (steps == LONGEST_DIAGONAL || (at.x == j->goal.x && at.z == j->goal.z) || is_uneven(j, at)) {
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
static myr_cell anchor_beside(const jumper *j, myr_cell at, int32_t dx, int32_t dz) {
  myr_cell to = at.x ? myr_next_cell(j->terrain, at, dx, dz) : at;
  return myr_bit(j->clearance->open[0], to.x, to.z) ? to : (myr_cell){0, 0};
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
    if (dx && dz) { /* both ways round the corner must lead to it */
      myr_cell other = anchor_beside(j, down[dz + 1], dx, 0);
      to = anchor_beside(j, to, 0, dz);
      to.x = to.x == other.x && to.z == other.z ? to.x : 0;
    }
    if (i == 4 || !to.x || !is_guided_to(j, to))
      continue;
    float mean = (own + myr_material_of(j->terrain, to.x, to.z)->cost) * 0.5F;
    reach_towards(j, aim_from(j, to), to, dx, dz,
                  cost + (uint32_t)(mean * (float)(dx && dz ? MYR_DIAGONAL : MYR_STRAIGHT)));
  }
}

static void take_passages(const jumper *j, myr_cell at, uint64_t cost) {
  myr_passage_list near = myr_passages_near(j->terrain, myr_column_of(j->terrain, at));
  for (const uint16_t *passage = near.first; passage < near.end; passage++) {
    const myr_gangway *way =
        myr_gangway_for(j->terrain, j->clearance, *passage, j->finder->search.journey.keys);
    if (way && way->from.x == at.x && way->from.z == at.z && is_guided_to(j, way->to))
      reach_towards(j, aim_from(j, way->to), way->to, 0, 0,
                    cost + (uint64_t)(way->cost * MYR_STRAIGHT));
  }
}

static void expand_jump_point(const jumper *j, myr_jump_point node) {
  myr_bits open = j->clearance->open[0];
  myr_cell at = {node.x, node.z};
  int32_t dx = node.dx, dz = node.dz;
  if (is_uneven(j, at) || j->finder->search.guide_count) {
    step_all_round(j, at, node.cost);
    if (myr_is_gangway_end(j->clearance, at))
      take_passages(j, at, node.cost);
    return;
  }
  if (!dx && !dz) {
    for (int32_t i = 0; i < 9; i++)
      jump(j, at, i % 3 - 1, i / 3 - 1, node.cost);
    return;
  }
  jump(j, at, dx, 0, node.cost);
  jump(j, at, 0, dz, node.cost);
  if (dx && dz) {
    jump(j, at, dx, dz, node.cost);
    return;
  }
  for (int32_t side = -1; side <= 1; side += 2) {
    int32_t sx = dx ? 0 : side, sz = dx ? side : 0;
    if (myr_bit(open, at.x + sx, at.z + sz) && !myr_bit(open, at.x + sx - dx, at.z + sz - dz)) {
      jump(j, at, sx, sz, node.cost);
      jump(j, at, dx + sx, dz + sz, node.cost);
    }
  }
}

static myr_status begin_at_start(myr_pathfinder *finder, const myr_terrain *terrain,
                                 const myr_clearance *clearance) {
  myr_search *search = &finder->search;
  float by_teleport = myr_least_by_teleport(
      terrain, clearance, myr_column_of(terrain, search->goal), search->journey.keys);
  search->by_teleport =
      (uint64_t)myr_min(by_teleport, (float)NO_LIMIT / MYR_STRAIGHT) * MYR_STRAIGHT;
  jumper j = {finder,
              terrain,
              clearance,
              search->goal,
              .parent = MYR_NONE,
              search->max_cost,
              search->by_teleport};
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
  jumper j = {finder,       terrain, clearance,        search->goal,
              search->goal, 0,       search->max_cost, search->by_teleport};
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
