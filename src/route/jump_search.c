/* Jump point search, after Harabor and Grastien, "Improving Jump Point Search" (ICAPS 2014): lines
 * are scanned a word at a time, and the points passed on a diagonal never enter the open list.
 * Jumps stop where costs differ, and from there the search goes a cell at a time. */
#include "route/pathfinder.h"

#include <stdlib.h>
#include <string.h>

/* 8119 / 5741 is the square root of 2 to one part in 100 million, and whole costs tie exactly. */
enum { STRAIGHT = 5741, DIAGONAL = 8119 };
/* Longer diagonals are split, which bounds the work of one expansion on open ground. */
enum { LONGEST_DIAGONAL = 128 };

typedef struct jumper {
  myr_pathfinder *finder;
  const myr_terrain *terrain;
  const myr_clearance *clearance;
  myr_cell goal;
  uint32_t parent;
  uint64_t max_cost;
} jumper;

void myr_pathfinder_def_init(myr_pathfinder_def *def, size_t size) {
  myr_sized_write(def, size, &(myr_pathfinder_def){.node_capacity = 65536}, sizeof *def);
}

void myr_path_query_init(myr_path_query *query, size_t size) {
  myr_sized_write(query, size, &(myr_path_query){.max_length = FLT_MAX}, sizeof *query);
}

myr_status myr_pathfinder_create(const myr_pathfinder_def *def, myr_pathfinder **finder,
                                 myr_error *error) {
  *finder = NULL;
  myr_pathfinder_def full;
  myr_pathfinder_def_init(&full, sizeof full);
  MYR_TRY(myr_sized_read(&full, sizeof full, def, "myr_pathfinder_def", error));
  uint32_t capacity = full.node_capacity;
  MYR_TRY(myr_check_range(capacity, 1, MYR_NODE_MASK, "node_capacity", error));
  myr_pathfinder *made = MYR_NEW(&full.allocator, myr_pathfinder);
  if (made) {
    made->node_capacity = capacity;
    made->search.status = MYR_UNREACHABLE;
    made->nodes = MYR_TAKE(&made->arena, myr_jump_point, capacity);
    made->heap = MYR_TAKE(&made->arena, uint64_t, (size_t)capacity * MYR_HEAP_PER_NODE + 1);
    made->table = MYR_TAKE(&made->arena, uint32_t,
                           myr_max_u32(myr_power_of_two(capacity * 2), MYR_FIRST_TABLE_SIZE));
  }
  if (!made || made->arena.failed) {
    myr_pathfinder_destroy(made);
    return myr_fail_memory(error, "a pathfinder");
  }
  *finder = made;
  return MYR_OK;
}

void myr_pathfinder_destroy(myr_pathfinder *finder) {
  if (finder)
    myr_arena_free(&finder->arena);
}

static void heap_rise(uint64_t *heap, uint32_t at, uint64_t entry) {
  for (; at && heap[(at - 1) / 2] > entry; at = (at - 1) / 2)
    heap[at] = heap[(at - 1) / 2];
  heap[at] = entry;
}

/* The hole sinks to the bottom with no unpredictable branch, and the last entry rises from there.
 */
static uint64_t heap_pop(myr_pathfinder *finder) {
  uint64_t *heap = finder->heap, top = heap[0];
  uint32_t count = --finder->search.heap_count, at = 0;
  uint64_t last = heap[count];
  heap[count] = UINT64_MAX;
  for (uint32_t child = 1; child < count; at = child, child = child * 2 + 1) {
    child += heap[child + 1] < heap[child];
    heap[at] = heap[child];
  }
  heap_rise(heap, at, last);
  return top;
}

static uint32_t *table_entry(const myr_pathfinder *finder, int32_t x, int32_t z) {
  uint32_t at =
      (uint32_t)((uint64_t)((uint32_t)z << 16 | (uint32_t)x) * 0x9e3779b97f4a7c15ULL >> 38);
  for (;; at++) {
    uint32_t *entry = &finder->table[at & finder->search.table_mask];
    if (!*entry || (finder->nodes[*entry - 1].x == x && finder->nodes[*entry - 1].z == z))
      return entry;
  }
}

static void resize_table(myr_pathfinder *finder, uint32_t size) {
  finder->search.table_mask = size - 1;
  memset(finder->table, 0, size * sizeof *finder->table);
  for (uint32_t i = 0; i < finder->search.node_count; i++)
    *table_entry(finder, finder->nodes[i].x, finder->nodes[i].z) = i + 1;
}

static uint64_t octile(int32_t dx, int32_t dz) {
  uint32_t a = (uint32_t)abs(dx), b = (uint32_t)abs(dz);
  return (uint64_t)myr_max_u32(a, b) * STRAIGHT +
         (uint64_t)myr_min_u32(a, b) * (DIAGONAL - STRAIGHT);
}

static void reach(const jumper *j, myr_cell cell, int32_t dx, int32_t dz, uint64_t cost) {
  myr_pathfinder *finder = j->finder;
  myr_search *search = &finder->search;
  uint64_t estimate = cost + octile(j->goal.x - cell.x, j->goal.z - cell.z);
  uint32_t *entry = table_entry(finder, cell.x, cell.z);
  if (estimate > search->max_cost ||
      (*entry && (finder->nodes[*entry - 1].cost <= cost || finder->nodes[*entry - 1].closed)))
    return;
  if ((!*entry && search->node_count == finder->node_capacity) ||
      search->heap_count == finder->node_capacity * MYR_HEAP_PER_NODE) {
    search->out_of_room = true;
    return;
  }
  if (!*entry)
    *entry = ++search->node_count;
  uint32_t node = *entry - 1;
  finder->nodes[node] = (myr_jump_point){
      cost, (int16_t)cell.x, (int16_t)cell.z, j->parent, (int16_t)dx, (int16_t)dz, 0};
  /* Of equal estimates the newest goes first, as it is likely to be further along. */
  heap_rise(finder->heap, search->heap_count++, estimate << MYR_NODE_BITS | (MYR_NODE_MASK - node));
  if (search->node_count * 2 > search->table_mask + 1)
    resize_table(finder, myr_min_u32((search->table_mask + 1) * 4,
                                     myr_power_of_two(finder->node_capacity * 2)));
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
          axis ? step : 0, cost + (uint64_t)((stop - at) * step) * STRAIGHT);
}

static MYR_FORCE_INLINE void slide_diagonally(const jumper *j, myr_cell at, int32_t dx, int32_t dz,
                                              uint64_t cost) {
  myr_bits open = j->clearance->open[0];
  for (int steps = 1; myr_bit(open, at.x + dx, at.z) && myr_bit(open, at.x, at.z + dz) &&
                      myr_bit(open, at.x + dx, at.z + dz);
       steps++) {
    at = (myr_cell){at.x + dx, at.z + dz};
    cost += DIAGONAL;
    if (cost + octile(j->goal.x - at.x, j->goal.z - at.z) > j->max_cost)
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

/* A step costs the mean of its two ends. */
static void step_all_round(const jumper *j, myr_cell at, uint64_t cost) {
  myr_bits open = j->clearance->open[0];
  float own =
      myr_bit(open, at.x, at.z) ? myr_anchor_cost(j->terrain, j->clearance->span, at.x, at.z) : 1;
  for (int32_t i = 0; i < 9; i++) {
    int32_t dx = i % 3 - 1, dz = i / 3 - 1;
    myr_cell to = {at.x + dx, at.z + dz};
    if (i == 4 || !myr_bit(open, to.x, to.z) || !myr_bit(open, to.x, at.z) ||
        !myr_bit(open, at.x, to.z))
      continue;
    float mean = (own + myr_anchor_cost(j->terrain, j->clearance->span, to.x, to.z)) * 0.5F;
    reach(j, to, dx, dz, cost + (uint32_t)(mean * (float)(dx && dz ? DIAGONAL : STRAIGHT)));
  }
}

static void expand_jump_point(const jumper *j, myr_jump_point node) {
  myr_bits open = j->clearance->open[0];
  myr_cell at = {node.x, node.z};
  int32_t dx = node.dx, dz = node.dz;
  if (is_uneven(j, at)) {
    step_all_round(j, at, node.cost);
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

static myr_status restart(myr_pathfinder *finder, const myr_terrain *terrain,
                          const myr_clearance *clearance) {
  myr_search *search = &finder->search;
  search->node_count = search->heap_count = search->end = search->out_of_room = 0;
  search->terrain_edits = terrain->edits;
  if (!myr_find_ends(terrain, clearance, &search->journey, &search->start, &search->goal))
    return MYR_UNREACHABLE;
  resize_table(finder, MYR_FIRST_TABLE_SIZE);
  reach(&(jumper){finder, terrain, clearance, search->goal, MYR_NONE, search->max_cost},
        search->start, 0, 0, 0);
  return MYR_PENDING;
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
  finder->search = (myr_search){
      .max_cost = (uint64_t)myr_min(full.max_length * terrain->cells_per_metre * STRAIGHT, 1e12F),
      .journey = {myr_flat(full.from), myr_flat(full.to), full.radius, full.within},
      .height = full.to.y,
      .cell_size = terrain->cell_size,
      .span = clearance->span};
  finder->width = terrain->width;
  finder->depth = terrain->depth;
  finder->search.status = restart(finder, terrain, clearance);
  return (myr_status)finder->search.status;
}

/* Turns the parent links of the path round, so that it can be read from its start, node 0. */
static myr_status keep_path(myr_pathfinder *finder, myr_status status) {
  for (uint32_t node = finder->search.end, successor = MYR_NONE; node != MYR_NONE;) {
    uint32_t parent = finder->nodes[node].link;
    finder->nodes[node].link = successor;
    successor = node;
    node = parent;
  }
  return status;
}

static uint64_t left_to_go(const myr_pathfinder *finder, uint32_t node) {
  myr_cell goal = finder->search.goal;
  return octile(goal.x - finder->nodes[node].x, goal.z - finder->nodes[node].z);
}

static myr_status search_within(myr_pathfinder *finder, const myr_terrain *terrain,
                                const myr_clearance *clearance, uint32_t *budget) {
  myr_search *search = &finder->search;
  jumper j = {finder, terrain, clearance, search->goal, 0, search->max_cost};
  while (search->heap_count && *budget) {
    j.parent = MYR_NODE_MASK - (uint32_t)(heap_pop(finder) & MYR_NODE_MASK);
    myr_jump_point *node = &finder->nodes[j.parent];
    if (node->closed)
      continue;
    node->closed = true;
    --*budget;
    if (left_to_go(finder, j.parent) < left_to_go(finder, search->end))
      search->end = j.parent;
    if (node->x == j.goal.x && node->z == j.goal.z)
      return keep_path(finder, MYR_OK);
    expand_jump_point(&j, *node);
  }
  if (search->heap_count)
    return MYR_PENDING;
  /* The dead ends may since have opened. Only once, or steady digging would never let it end. */
  if (search->terrain_edits != terrain->edits && !search->restarts++)
    return restart(finder, terrain, clearance);
  return search->out_of_room && search->end ? keep_path(finder, MYR_PARTIAL) : MYR_UNREACHABLE;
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

void myr_pathfinder_reindex(myr_pathfinder *finder) {
  resize_table(finder, finder->search.table_mask + 1);
}
