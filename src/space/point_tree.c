/* Building a tree of points.
 *
 * One counting sort puts a category's points into cells, in the order of a Hilbert curve. A cell
 * that gets many is sorted again within its own bounds, so clumps and outliers do not spoil the
 * tree. Each step is a job for each part of each category. */
#include "space/point_tree.h"
#include "base/jobs.h"
#include "base/simd.h"
#include "base/vec3.h"

#include <string.h>

enum {
  ROOTS = 32,
  POINTS_A_CELL = 4,
  CROWDED_CELL = 48,
  MOST_RESORTS = 6,
  POINTS_A_PART = 4096,
  MOST_PARTS = 8,                      /* each has its own count for every cell */
  COUNTS_A_POINT = MOST_PARTS * 5 / 8, /* a grid has under 5 cells for 8 points */
  KEY_BATCH = 128
};

static const myr_box no_box = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};

/* The curve goes from (0, 0) to the far end of the u axis, so squares join up along that. */
static uint16_t place_on_curve(uint32_t u, uint32_t v) {
  uint32_t place = 0;
  for (uint32_t half = MYR_CURVE_SIDE / 2; half; half /= 2) {
    bool is_right = u & half, is_upper = v & half;
    place = place * 4 + (is_right ? 3U - is_upper : is_upper);
    if (!is_upper) {
      uint32_t flip = is_right ? UINT32_MAX : 0, old_u = u;
      u = v ^ flip;
      v = old_u ^ flip;
    }
  }
  return (uint16_t)place;
}

myr_point_tree *myr_point_tree_create(const myr_allocator *allocator, uint32_t capacity,
                                      myr_simd simd) {
  myr_point_tree *tree = MYR_NEW(allocator, myr_point_tree);
  if (!tree)
    return NULL;
  myr_arena *arena = &tree->arena;
  size_t full = capacity / MYR_FAN;
  tree->capacity = capacity;
  tree->simd = simd;
  tree->roots = MYR_TAKE(arena, myr_tree_root, ROOTS);
  tree->ids = MYR_TAKE(arena, uint64_t, capacity);
  /* Each root may end with a leaf that is not full, and with such a node on every level. */
  tree->leaves = MYR_TAKE(arena, myr_tree_leaf, full + myr_min_u32(capacity, ROOTS));
  tree->nodes =
      MYR_TAKE(arena, myr_tree_node,
               full / (MYR_FAN - 1) + 1 + myr_min_u32(capacity / MYR_FAN, ROOTS * MYR_TREE_LEVELS));
  tree->x = MYR_TAKE(arena, float, capacity);
  tree->y = MYR_TAKE(arena, float, capacity);
  tree->z = MYR_TAKE(arena, float, capacity);
  tree->order = MYR_TAKE(arena, uint32_t, capacity);
  tree->keys = MYR_TAKE(arena, uint32_t, capacity);
  tree->counts = MYR_TAKE(arena, uint32_t, (size_t)capacity * COUNTS_A_POINT);
  tree->starts = MYR_TAKE(arena, uint32_t, capacity);
  tree->curve = MYR_TAKE(arena, uint16_t, (size_t)MYR_CURVE_SIDE * MYR_CURVE_SIDE);
  if (arena->failed) {
    myr_point_tree_destroy(tree);
    return NULL;
  }
  for (uint32_t cell = 0; cell < MYR_CURVE_SIDE * MYR_CURVE_SIDE; cell++)
    tree->curve[cell] = place_on_curve(cell % MYR_CURVE_SIDE, cell / MYR_CURVE_SIDE);
  return tree;
}

void myr_point_tree_destroy(myr_point_tree *tree) {
  if (tree)
    myr_arena_free(&tree->arena);
}

void myr_point_tree_clear(myr_point_tree *tree) {
  tree->count = tree->categories = tree->growing.count = 0;
}

static void copy_points(const myr_point_tree *tree, uint32_t to, myr_point_columns from,
                        size_t count) {
  memcpy(tree->ids + to, from.ids, count * sizeof *from.ids);
  memcpy(tree->x + to, from.x, count * sizeof *from.x);
  memcpy(tree->y + to, from.y, count * sizeof *from.y);
  memcpy(tree->z + to, from.z, count * sizeof *from.z);
}

/* A category that is added in one go is read from where it is. */
void myr_point_tree_add(myr_point_tree *tree, const uint64_t *ids, const float *x, const float *y,
                        const float *z, uint32_t count) {
  myr_tree_root *root = &tree->growing;
  if (!root->count) {
    root->source = (myr_point_columns){ids, x, y, z};
    root->first = tree->count;
  } else {
    uint32_t first = root->first;
    if (root->source.x != tree->x + first)
      copy_points(tree, first, root->source, root->count);
    copy_points(tree, tree->count, (myr_point_columns){ids, x, y, z}, count);
    root->source =
        (myr_point_columns){tree->ids + first, tree->x + first, tree->y + first, tree->z + first};
  }
  root->count += count;
  tree->count += count;
}

void myr_point_tree_plant(myr_point_tree *tree, uint32_t category) {
  if (!tree->growing.count)
    return;
  tree->roots[myr_lowest_bit(category)] = tree->growing;
  tree->categories |= category;
  tree->growing.count = 0;
}

/* ---- Keys ---- */

/* For more points than a leaf holds. */
static myr_curve_grid fit_curve_grid(myr_area area, uint32_t points) {
  float width = myr_max(area.x1 - area.x0, 1e-6F), depth = myr_max(area.z1 - area.z0, 1e-6F);
  float length = myr_max(width, depth), breadth = myr_min(width, depth);
  float cells = (float)points / POINTS_A_CELL;
  float down = myr_max(sqrtf(cells * breadth / length), 1), across = cells / down;
  uint32_t bits = myr_min_u32(myr_highest_bit((uint32_t)down), MYR_CURVE_BITS);
  uint32_t rows = (uint32_t)(down / (float)(1U << bits) + 0.5F),
           columns = (uint32_t)(across / (float)(1U << bits) + 0.5F);
  const float inside = 0.999F; /* so that the far edge is in the last cell */
  return (myr_curve_grid){depth > width,
                          depth > width ? area.z0 : area.x0,
                          depth > width ? area.x0 : area.z0,
                          (float)(columns << bits) * inside / length,
                          (float)(rows << bits) * inside / breadth,
                          bits,
                          columns,
                          rows * columns << bits * 2};
}

/* The square's first key, and the cell's entry in the curve. It has no lookup, so it can be
 * vectorised. */
static MYR_FORCE_INLINE uint32_t locate_on_grid(const myr_curve_grid *g, float u, float v,
                                                uint32_t *entry) {
  uint32_t bits = g->side_bits, spread = MYR_CURVE_BITS - bits;
  uint32_t along = (uint32_t)(int32_t)((u - g->low_u) * g->scale_u);
  uint32_t down = (uint32_t)(int32_t)((v - g->low_v) * g->scale_v), row = down >> bits;
  along = row & 1 ? (g->squares_across << bits) - 1 - along : along;
  *entry = (down << spread) % MYR_CURVE_SIDE * MYR_CURVE_SIDE + (along << spread) % MYR_CURVE_SIDE;
  return (row * g->squares_across + (along >> bits)) << bits * 2;
}

static uint32_t key_in_square(const myr_point_tree *tree, const myr_curve_grid *g, uint32_t entry) {
  return (uint32_t)tree->curve[entry] >> (MYR_CURVE_BITS - g->side_bits) * 2;
}

static MYR_FORCE_INLINE uint32_t key_of_point(const myr_point_tree *tree, const myr_curve_grid *g,
                                              myr_vec3 at) {
  uint32_t entry,
      square = locate_on_grid(g, g->u_is_z ? at.z : at.x, g->u_is_z ? at.x : at.z, &entry);
  return square + key_in_square(tree, g, entry);
}

uint32_t myr_leaf_near(const myr_point_tree *tree, const myr_tree_root *root, myr_vec3 place) {
  if (!root->height)
    return 0;
  place = myr_most3(root->bounds.low, myr_least3(place, root->bounds.high));
  const uint32_t *cell = tree->starts + root->first + key_of_point(tree, &root->grid, place);
  return myr_min_u32((cell[0] + cell[1]) / 2, root->count - 1) / MYR_FAN;
}

/* ---- Sorting ---- */

typedef struct root_sort {
  myr_tree_root *root;
  uint32_t first_job, parts;
  uint32_t *counts; /* by part and cell: its points, and then those of the earlier parts too */
  uint32_t *starts; /* by cell */
  bool is_crowded;
} root_sort;

typedef struct tree_build {
  const myr_point_tree *tree;
  root_sort sorts[ROOTS];
  uint32_t count, jobs;
  void (*step)(const myr_point_tree *tree, const root_sort *sort, uint32_t part);
} tree_build;

/* Where a part's share of so many things begins. */
static uint32_t part_start(const root_sort *sort, uint32_t part, uint32_t total) {
  return (uint32_t)((uint64_t)total * part / sort->parts);
}

static void count_part(const myr_point_tree *tree, const root_sort *sort, uint32_t part) {
  const myr_tree_root *root = sort->root;
  const myr_curve_grid g = sort->root->grid;
  const float *u = g.u_is_z ? root->source.z : root->source.x,
              *v = g.u_is_z ? root->source.x : root->source.z;
  uint32_t *counts = sort->counts + (size_t)part * g.cells, *keys = tree->keys + root->first;
  uint32_t end = part_start(sort, part + 1, root->count), squares[KEY_BATCH], entries[KEY_BATCH];
  memset(counts, 0, g.cells * sizeof *counts);
  for (size_t first = part_start(sort, part, root->count); first < end; first += KEY_BATCH) {
    size_t count = myr_min_u32(end - (uint32_t)first, KEY_BATCH);
    for (size_t i = 0; i < count; i++)
      squares[i] = locate_on_grid(&g, u[first + i], v[first + i], &entries[i]);
    for (size_t i = 0; i < count; i++) {
      uint32_t key = squares[i] + key_in_square(tree, &g, entries[i]);
      keys[first + i] = key;
      counts[key]++;
    }
  }
}

static void sum_counts(root_sort *sort) {
  uint32_t *counts = sort->counts, *starts = sort->starts, total = 0, most = 0;
  size_t cells = sort->root->grid.cells;
  for (uint32_t part = 1; part < sort->parts; part++, counts += cells)
    for (size_t cell = 0; cell < cells; cell++)
      counts[cells + cell] += counts[cell];
  for (size_t cell = 0; cell < cells; cell++) {
    uint32_t here = counts[cell];
    starts[cell] = total;
    total += here;
    most = myr_max_u32(most, here);
  }
  starts[cells] = total;
  sort->is_crowded = most > CROWDED_CELL;
}

static void place_part(const myr_point_tree *tree, const root_sort *sort, uint32_t part) {
  const myr_tree_root *root = sort->root;
  const uint32_t *keys = tree->keys + root->first, *starts = sort->starts;
  uint32_t *ends = sort->counts + (size_t)part * sort->root->grid.cells;
  uint32_t first = part_start(sort, part, root->count),
           end = part_start(sort, part + 1, root->count);
  uint32_t *order = tree->order + root->first;
  for (size_t cell = 0, cells = sort->root->grid.cells; cell < cells; cell++)
    ends[cell] += starts[cell];
  for (uint32_t i = end; i-- > first;)
    order[--ends[keys[i]]] = i;
}

static MYR_FORCE_INLINE myr_vec3 source_point(const myr_point_columns *source, uint32_t index) {
  return (myr_vec3){source->x[index], source->y[index], source->z[index]};
}

/* It uses only the run's own stretch of each array. The leaves, still empty, hold a copy. */
static void sort_again(const myr_point_tree *tree, const myr_point_columns *source, uint32_t first,
                       uint32_t count, uint32_t depth) {
  uint32_t *order = tree->order + first, *keys = tree->keys + first, *starts = tree->counts + first;
  char *copy = (char *)tree->leaves + first * sizeof *order;
  myr_box box = no_box;
  for (uint32_t i = 0; i < count; i++)
    box = myr_box_union(box,
                        (myr_box){source_point(source, order[i]), source_point(source, order[i])});
  const myr_curve_grid g =
      fit_curve_grid((myr_area){box.low.x, box.low.z, box.high.x, box.high.z}, count);
  memcpy(copy, order, count * sizeof *order);
  memset(starts, 0, g.cells * sizeof *starts);
  for (uint32_t i = 0; i < count; i++) {
    keys[i] = key_of_point(tree, &g, source_point(source, order[i]));
    starts[keys[i]]++;
  }
  uint32_t most = starts[0];
  for (uint32_t cell = 1; cell < g.cells; cell++) {
    most = myr_max_u32(most, starts[cell]);
    starts[cell] += starts[cell - 1];
  }
  for (uint32_t i = count; i--;)
    memcpy(&order[--starts[keys[i]]], copy + i * sizeof *order, sizeof *order);
  if (most <= CROWDED_CELL || most == count || depth == MOST_RESORTS)
    return;
  for (uint32_t begin = 0, end; begin < count; begin = end) {
    uint32_t key = key_of_point(tree, &g, source_point(source, order[begin]));
    for (end = begin + 1;
         end < count && key_of_point(tree, &g, source_point(source, order[end])) == key;)
      end++;
    if (end - begin > CROWDED_CELL)
      sort_again(tree, source, first + begin, end - begin, depth + 1);
  }
}

/* A cell belongs to the part that has its first point. */
static void sort_crowded_cells(const myr_point_tree *tree, const root_sort *sort, uint32_t part) {
  const uint32_t *starts = sort->starts, count = sort->root->count;
  uint32_t first = part_start(sort, part, count), end = part_start(sort, part + 1, count);
  for (uint32_t cell = 0; sort->is_crowded && starts[cell] < end; cell++)
    if (starts[cell] >= first && starts[cell + 1] - starts[cell] > CROWDED_CELL)
      sort_again(tree, &sort->root->source, sort->root->first + starts[cell],
                 starts[cell + 1] - starts[cell], 1);
}

/* ---- Leaves and boxes ---- */

static uint32_t groups_of(uint32_t count) {
  return (count + MYR_FAN - 1) / MYR_FAN;
}

static void set_child(myr_tree_node *node, uint32_t child, myr_box box) {
  node->low[0][child] = box.low.x, node->low[1][child] = box.low.y, node->low[2][child] = box.low.z;
  node->high[0][child] = box.high.x, node->high[1][child] = box.high.y,
  node->high[2][child] = box.high.z;
}

static MYR_FORCE_INLINE myr_box fill_leaf(myr_tree_leaf *leaf, myr_point_columns source,
                                          const uint32_t *order, uint32_t count) {
  myr_box box = no_box;
  for (size_t i = 0; i < count; i++) {
    myr_vec3 at = source_point(&source, order[i]);
    leaf->at[0][i] = at.x, leaf->at[1][i] = at.y, leaf->at[2][i] = at.z;
    leaf->index[i] = order[i];
    box = myr_box_union(box, (myr_box){at, at});
  }
  for (size_t i = count; i < MYR_FAN; i++)
    leaf->at[0][i] = leaf->at[1][i] = leaf->at[2][i] = INFINITY;
  return box;
}

static myr_box box_round_node(const myr_tree_node *node) {
  myr_box box = no_box;
  for (size_t i = 0; i < MYR_FAN; i++)
    box = myr_box_union(box,
                        (myr_box){myr_child_point(node->low, i), myr_child_point(node->high, i)});
  return box;
}

/* Fills whole nodes of the lowest level with their leaves, and gives their boxes to the next. */
static void pack_part(const myr_point_tree *tree, const root_sort *sort, uint32_t part) {
  const myr_tree_root *root = sort->root;
  uint32_t leaves = groups_of(root->count), nodes = groups_of(leaves);
  for (uint32_t number = part_start(sort, part, nodes); number < part_start(sort, part + 1, nodes);
       number++) {
    myr_tree_node *node = &root->levels[0][number];
    for (uint32_t leaf = number * MYR_FAN; leaf < (number + 1) * MYR_FAN; leaf++) {
      uint32_t first = leaf * MYR_FAN;
      set_child(node, leaf % MYR_FAN,
                leaf < leaves ? fill_leaf(&root->leaves[leaf], root->source,
                                          tree->order + root->first + first,
                                          myr_min_u32(root->count - first, MYR_FAN))
                              : no_box);
    }
    if (root->height > 1)
      set_child(&root->levels[1][number / MYR_FAN], number % MYR_FAN, box_round_node(node));
  }
}

static void pack_upper_levels(myr_tree_root *root) {
  uint32_t children = groups_of(groups_of(root->count));
  for (uint32_t level = 1; level < root->height; level++, children = groups_of(children))
    for (uint32_t child = level == 1 ? children : 0; child < groups_of(children) * MYR_FAN; child++)
      set_child(&root->levels[level][child / MYR_FAN], child % MYR_FAN,
                child < children ? box_round_node(&root->levels[level - 1][child]) : no_box);
  root->bounds = box_round_node(root->levels[root->height - 1]);
}

static void pack_lone_leaf(myr_tree_root *root) {
  static const uint32_t order[MYR_FAN] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  root->bounds = fill_leaf(root->leaves, root->source, order, root->count);
}

/* ---- The whole ---- */

static void add_sort(tree_build *build, myr_tree_root *root) {
  const myr_point_tree *tree = build->tree;
  myr_area area;
  myr_find_bounds(tree->simd, root->source.x, root->count, &area.x0, &area.x1);
  myr_find_bounds(tree->simd, root->source.z, root->count, &area.z0, &area.z1);
  uint32_t parts = myr_min_u32(myr_power_of_two(root->count / (POINTS_A_PART * 2) + 1), MOST_PARTS);
  root->grid = fit_curve_grid(area, root->count);
  build->sorts[build->count++] = (root_sort){root,
                                             build->jobs,
                                             parts,
                                             tree->counts + (size_t)root->first * COUNTS_A_POINT,
                                             tree->starts + root->first,
                                             false};
  build->jobs += parts;
}

/* Shares out the leaves and the nodes, and lists the roots that have more than one leaf. */
static void plan_build(tree_build *build) {
  const myr_point_tree *tree = build->tree;
  myr_tree_leaf *leaves = tree->leaves;
  myr_tree_node *nodes = tree->nodes;
  for (uint32_t left = tree->categories; left; left &= left - 1) {
    myr_tree_root *root = &tree->roots[myr_lowest_bit(left)];
    root->leaves = leaves;
    root->height = 0;
    leaves += groups_of(root->count);
    for (uint32_t below = groups_of(root->count); below > 1; below = groups_of(below)) {
      root->levels[root->height++] = nodes;
      nodes += groups_of(below);
    }
    if (root->height)
      add_sort(build, root);
  }
}

static void run_build_jobs(void *data, uint32_t begin, uint32_t end) {
  const tree_build *build = data;
  const root_sort *sort = build->sorts;
  for (uint32_t job = begin; job < end; job++) {
    while (job >= sort->first_job + sort->parts)
      sort++;
    build->step(build->tree, sort, job - sort->first_job);
  }
}

static void run_build_step(tree_build *build, const myr_jobs *jobs,
                           void (*step)(const myr_point_tree *, const root_sort *, uint32_t)) {
  build->step = step;
  myr_parallel_for(build->tree->count > POINTS_A_PART ? jobs : NULL, build->jobs, 1, run_build_jobs,
                   build);
}

void myr_point_tree_build(myr_point_tree *tree, const myr_jobs *jobs) {
  tree_build build; /* large, so only its head is set */
  bool is_crowded = false;
  build.tree = tree;
  build.count = build.jobs = 0;
  plan_build(&build);
  run_build_step(&build, jobs, count_part);
  for (uint32_t i = 0; i < build.count; i++) {
    sum_counts(&build.sorts[i]);
    is_crowded |= build.sorts[i].is_crowded;
  }
  run_build_step(&build, jobs, place_part);
  if (is_crowded)
    run_build_step(&build, jobs, sort_crowded_cells);
  run_build_step(&build, jobs, pack_part);
  for (uint32_t left = tree->categories; left; left &= left - 1) {
    myr_tree_root *root = &tree->roots[myr_lowest_bit(left)];
    if (root->height)
      pack_upper_levels(root);
    else
      pack_lone_leaf(root);
  }
}

myr_box myr_point_tree_bounds(const myr_point_tree *tree, uint32_t categories) {
  myr_box box = no_box;
  for (uint32_t left = tree->categories & categories; left; left &= left - 1)
    box = myr_box_union(box, tree->roots[myr_lowest_bit(left)].bounds);
  return box;
}
