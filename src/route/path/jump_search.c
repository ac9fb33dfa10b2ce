/* Jump point search, after Harabor and Grastien, "Improving Jump Point Search" (ICAPS 2014): lines
 * are scanned a word at a time, and the points passed on a diagonal never enter the open list.
 * Jumps stop where costs differ, and from there the search goes a cell at a time. They also stop at
 * a seam, which it steps over, and at the end of a passage. A search that heeds cost zones cannot
 * jump at all. */
#include "route/pathfinder.h"

/* Longer diagonals are split, which bounds the work of one expansion on open ground. */
enum { LONGEST_DIAGONAL = 64 };
/* Of work. */
enum {
  STRAIGHT_CELLS_A_STEP = 256,
  STEPS_TO_SLIDE = 4,
  STEPS_ON_UNEVEN_GROUND = 12,
  STEPS_FOR_ZONES = 8
};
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
    myr_offer_node(j->finder, cell, (myr_cell){dx, dz}, j->parent, cost, estimate);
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

static MYR_FORCE_INLINE bool can_go_diagonally(const uint64_t *row, const uint64_t *next_row,
                                               int32_t x, int32_t dx) {
  int32_t to = x + dx;
  return (row[to >> 6] & next_row[to >> 6]) >> (to & 63) & next_row[x >> 6] >> (x & 63) & 1;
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
  uint32_t cells = (uint32_t)((stop - at) * step);
  j->finder->steps += 1 + cells / STRAIGHT_CELLS_A_STEP;
  if (myr_bit(j->clearance->open[axis], stop, line))
    reach(j, axis ? (myr_cell){line, stop} : (myr_cell){stop, line}, axis ? 0 : step,
          axis ? step : 0, cost + (uint64_t)cells * MYR_STRAIGHT);
}

/* 1 if a straight jump that enters the cell `at` of a line would stop at an anchor, and 0 if at a
 * wall. It has no branch to mispredict. `line` is the number of the line's first word. */
static MYR_FORCE_INLINE uint64_t leads_on(const myr_clearance *c, int axis, size_t line, int32_t at,
                                          int32_t step) {
  size_t word = line + (size_t)(at >> 6);
  uint64_t stops = c->stops[axis][step < 0].words[word], open = c->open[axis].words[word];
  uint64_t beyond = c->leads_beyond[axis][step < 0][word];
  if (step < 0) {
    stops <<= ~at & 63;
    open <<= ~at & 63;
    return ((stops & open) | beyond) > (stops & ~open);
  }
  stops >>= at & 63;
  open >>= at & 63;
  return ((stops & (0 - stops) & open) != 0) | ((stops == 0) & beyond);
}

/* The step on which a diagonal's estimate passes the horizon. The octile distance is the greatest
 * of some linear functions, and three of those rise. */
static MYR_FORCE_INLINE int64_t steps_to_horizon(const jumper *j, myr_cell at, int32_t dx,
                                                 int32_t dz, uint64_t cost) {
  const int64_t straight = MYR_STRAIGHT, extra = MYR_DIAGONAL - MYR_STRAIGHT;
  int32_t across = (j->aim.x - at.x) * dx, down = (j->aim.z - at.z) * dz;
  int64_t near = myr_min_i32(across, down), far = myr_max_i32(across, down);
  int64_t slack = (int64_t)j->horizon - (int64_t)cost;
  int64_t steps = (slack - straight * far + extra * near) / (extra * 2),
          past_near = (slack - extra * far + straight * near) / (straight * 2),
          past_both = (slack + extra * far + straight * near) / ((straight + extra) * 2),
          by_teleport = (slack - (int64_t)j->by_teleport) / MYR_DIAGONAL;
  steps = past_near < steps ? past_near : steps;
  steps = past_both < steps ? past_both : steps;
  steps = by_teleport > steps ? by_teleport : steps;
  return steps > 0 ? steps + 1 : 1;
}

/* A bit for that step, if a diagonal has it. */
static uint64_t bit_for_step(int32_t step, int32_t passed) {
  return (uint64_t)(step >= 1 && step <= passed) << ((step - 1) & 63);
}

/* It first notes from which cells a straight jump would find anything, as few do. */
static MYR_FORCE_INLINE void slide_diagonally(const jumper *j, myr_cell from, int32_t dx,
                                              int32_t dz, uint64_t cost) {
  const myr_clearance *c = j->clearance;
  const uint64_t *open = c->open[0].words;
  const size_t down = (size_t)c->open[0].stride * (size_t)dz,
               across = (size_t)c->open[1].stride * (size_t)dx;
  size_t row = (size_t)from.z * c->open[0].stride, column = (size_t)from.x * c->open[1].stride;
  if (!can_go_diagonally(open + row, open + (row + down), from.x, dx))
    return;
  myr_cell at = from, to_goal = {(j->goal.x - at.x) * dx, (j->goal.z - at.z) * dz};
  int64_t last = steps_to_horizon(j, at, dx, dz, cost);
  last = last < LONGEST_DIAGONAL ? last : LONGEST_DIAGONAL;
  last = to_goal.x == to_goal.z && to_goal.x > 0 && to_goal.x < last ? to_goal.x : last;
  uint64_t rows = 0, columns = 0;
  int32_t passed = 0;
  bool is_queued;
  do {
    at = (myr_cell){at.x + dx, at.z + dz};
    is_queued = passed + 1 == last || is_uneven(j, at);
    if (is_queued)
      break;
    rows |= leads_on(c, 0, row += down, at.x + dx, dx) << passed;
    columns |= leads_on(c, 1, column += across, at.z + dz, dz) << passed++;
  } while (can_go_diagonally(open + row, open + (row + down), at.x, dx));
  j->finder->steps += STEPS_TO_SLIDE + (uint32_t)passed;
  for (rows |= bit_for_step(to_goal.z, passed); rows; rows &= rows - 1) {
    int32_t n = (int32_t)myr_lowest_bit(rows) + 1;
    jump_straight(j, 0, (myr_cell){from.x + dx * n, from.z + dz * n}, dx,
                  cost + (uint64_t)n * MYR_DIAGONAL);
  }
  for (columns |= bit_for_step(to_goal.x, passed); columns; columns &= columns - 1) {
    int32_t n = (int32_t)myr_lowest_bit(columns) + 1;
    jump_straight(j, 1, (myr_cell){from.x + dx * n, from.z + dz * n}, dz,
                  cost + (uint64_t)n * MYR_DIAGONAL);
  }
  if (is_queued)
    reach(j, at, dx, dz, cost + (uint64_t)(passed + 1) * MYR_DIAGONAL);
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
static void reach_through_zones(const jumper *j, myr_cell from, myr_cell to, myr_cell way,
                                uint64_t cost) {
  myr_vec3 start = myr_point_of(j->terrain, from, myr_anchor_middle(j->clearance->span)),
           end = myr_point_of(j->terrain, to, myr_anchor_middle(j->clearance->span));
  float cells = myr_search_zone_cost(j->finder, j->terrain, start, myr_flat(end)) *
                j->terrain->cells_per_metre;
  uint64_t left = least_left(j, to, aim_from(j, to));
  j->finder->steps += STEPS_FOR_ZONES + j->finder->zones->state.top / 2;
  cost += (uint32_t)(myr_min(cells, MYR_MAX_COST) * MYR_STRAIGHT);
  if (cost + left <= j->max_cost)
    myr_offer_node(j->finder, to, way, j->parent, cost, cost + left + left / 4);
}

/* A step costs the mean of its two ends. */
static MYR_FORCE_INLINE uint32_t cost_of_step(const jumper *j, float own, myr_cell to,
                                              bool is_diagonal) {
  float mean = (own + myr_material_of(j->terrain, to.x, to.z)->cost) * 0.5F;
  return (uint32_t)(mean * (float)(is_diagonal ? MYR_DIAGONAL : MYR_STRAIGHT));
}

/* `open` has a bit for each of the nine cells round `at`, row by row. */
static MYR_FORCE_INLINE void step_if_open(const jumper *j, myr_jump_point from, float own,
                                          uint32_t open, int32_t dx, int32_t dz) {
  uint32_t needed = 1U << (4 + dx) | 1U << (4 + dz * 3) | 1U << (4 + dx + dz * 3);
  myr_cell to = {from.x + dx, from.z + dz};
  if ((open & needed) == needed && (dx != -from.dx || dz != -from.dz))
    reach(j, to, dx, dz, from.cost + cost_of_step(j, own, to, dx && dz));
}

/* As step_all_round, for an open anchor with no seam, guide or zone to heed. */
static void step_within_chart(const jumper *j, myr_jump_point from) {
  float own = myr_material_of(j->terrain, from.x, from.z)->cost;
  uint32_t open = 0;
  for (int32_t row = 0; row < 3; row++)
    open |= (uint32_t)(myr_bits_from(j->clearance->open[0], from.x - 1, from.z + row - 1) >>
                           ((from.x - 1) & 7) &
                       7)
            << row * 3;
  step_if_open(j, from, own, open, -1, -1);
  step_if_open(j, from, own, open, 0, -1);
  step_if_open(j, from, own, open, 1, -1);
  step_if_open(j, from, own, open, -1, 0);
  step_if_open(j, from, own, open, 1, 0);
  step_if_open(j, from, own, open, -1, 1);
  step_if_open(j, from, own, open, 0, 1);
  step_if_open(j, from, own, open, 1, 1);
}

/* Whether any step from it might cross a seam. */
static bool is_beside_seam(const jumper *j, myr_cell at) {
  uint64_t seams = 0;
  for (int32_t z = at.z - 1; j->terrain->floors && z <= at.z + 1; z++)
    seams |= myr_bits_from(j->terrain->floors->on_seam, at.x - 1, z);
  return seams >> ((at.x - 1) & 7) & 7;
}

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
    uint64_t total = cost + cost_of_step(j, own, to, dx && dz);
    if (j->finder->zones)
      reach_through_zones(j, at, to, (myr_cell){dx, dz}, total);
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
  bool is_simple = !must_step && j->terrain->has_costs && !is_beside_seam(j, at) &&
                   myr_bit(j->clearance->open[0], at.x, at.z);
  j->finder->steps += is_simple ? 0 : STEPS_ON_UNEVEN_GROUND;
  if (is_simple)
    step_within_chart(j, node);
  else if (must_step || j->terrain->has_costs || (!node.dx && !node.dz))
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
  search->guide_count = search->stops_short = search->seeks_guide = 0;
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

/* A call ends when it has used up either. */
typedef struct search_budget {
  uint32_t nodes;
  int64_t work;
} search_budget;

static bool has_budget(const search_budget *budget) {
  return budget->nodes && budget->work > 0;
}

static void pay_for_expansion(myr_pathfinder *finder, search_budget *budget) {
  budget->nodes--;
  budget->work -= 1 + (finder->steps + MYR_STEPS_A_NODE / 2) / MYR_STEPS_A_NODE;
  finder->steps = 0;
}

static myr_status go_on_guided(myr_pathfinder *finder, const myr_terrain *terrain,
                               const myr_clearance *clearance) {
  if (restart(finder, terrain, clearance) != MYR_PENDING) /* an edit may have moved its ends */
    return MYR_UNREACHABLE;
  finder->search.seeks_guide = true;
  myr_begin_guide(finder, terrain, clearance);
  return MYR_PENDING;
}

static myr_status seek_guide_within(myr_pathfinder *finder, const myr_terrain *terrain,
                                    const myr_clearance *clearance, search_budget *budget) {
  myr_search *search = &finder->search;
  while (search->seeks_guide && has_budget(budget)) {
    search->seeks_guide = myr_seek_guide(finder, terrain, clearance);
    pay_for_expansion(finder, budget);
  }
  if (search->seeks_guide)
    return MYR_PENDING;
  if (!search->guide_count && search->terrain_edits != terrain->edits)
    return go_on_guided(finder, terrain, clearance);
  if (!search->guide_count)
    return search->out_of_room ? MYR_FULL : MYR_UNREACHABLE;
  search->goal = search->guide[search->guide_count - 1];
  return begin_at_start(finder, terrain, clearance);
}

static myr_status search_within(myr_pathfinder *finder, const myr_terrain *terrain,
                                const myr_clearance *clearance, search_budget *budget) {
  myr_search *search = &finder->search;
  jumper j = jumper_for(finder, terrain, clearance);
  uint64_t first_estimate = least_left(&j, search->start, aim_from(&j, search->start));
  while (has_budget(budget) && (j.parent = myr_take_node(finder)) != MYR_NONE) {
    const myr_jump_point *node = &finder->nodes[j.parent];
    if (node->x == j.goal.x && node->z == j.goal.z) {
      pay_for_expansion(finder, budget);
      search->end = j.parent;
      return keep_path(finder, terrain, search->stops_short ? MYR_PARTIAL : MYR_OK);
    }
    j.aim = aim_from(&j, (myr_cell){node->x, node->z});
    if (myr_octile((myr_cell){node->x, node->z}, j.aim) < left_to_go(&j, search->end))
      search->end = j.parent;
    j.horizon = horizon_of(&j, node, first_estimate);
    expand_jump_point(&j, *node);
    pay_for_expansion(finder, budget);
    if (search->out_of_room && finder->is_part)
      return MYR_FULL;
    if (search->out_of_room && can_be_guided(finder))
      return go_on_guided(finder, terrain, clearance);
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

static myr_status advance_within(myr_pathfinder *finder, const myr_terrain *terrain,
                                 search_budget *budget) {
  myr_search *search = &finder->search;
  const myr_clearance *clearance = myr_clearance_of_span(terrain, search->span);
  if (search->status == MYR_PENDING && (!clearance || !myr_search_fits(finder, terrain)))
    return MYR_INVALID;
  finder->steps = 0;
  while (search->status == MYR_PENDING && has_budget(budget))
    search->status = search->seeks_guide ? seek_guide_within(finder, terrain, clearance, budget)
                                         : search_within(finder, terrain, clearance, budget);
  return (myr_status)search->status;
}

myr_status myr_pathfinder_advance(myr_pathfinder *finder, const myr_terrain *terrain,
                                  uint32_t *budget) {
  search_budget left = {*budget, INT64_MAX};
  myr_status status = advance_within(finder, terrain, &left);
  *budget = left.nodes;
  return status;
}

uint32_t myr_work_on_search(myr_pathfinder *finder, const myr_terrain *terrain,
                            uint32_t allowance) {
  const int64_t allowed = myr_min_u32(allowance, INT32_MAX);
  search_budget left = {UINT32_MAX, allowed};
  finder->search.status = advance_within(finder, terrain, &left);
  return (uint32_t)(allowed - left.work);
}
