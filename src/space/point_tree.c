/* Points are put in Morton order by one counting sort, and each run is split where its keys first
 * differ. A run that shares one
 * key is sorted again within its own bounds, so clumps and outliers do not spoil the tree. */
#include "space/point_tree.h"

#include <string.h>

enum {
  LARGEST_LEAF = 16,
  SMALLEST_LEAF = 4,               /* which bounds the number of nodes */
  EVEN_DEPTH = MYR_TREE_DEPTH - 26 /* runs are halved from here on, which bounds the depth */
};

myr_point_tree *myr_point_tree_create(const myr_allocator *allocator, uint32_t capacity) {
  myr_point_tree *tree = MYR_NEW(allocator, myr_point_tree);
  if (!tree)
    return NULL;
  tree->capacity = capacity;
  tree->ids = MYR_TAKE(&tree->arena, uint64_t, capacity);
  tree->points = MYR_TAKE(&tree->arena, myr_tree_point, capacity);
  tree->unsorted = MYR_TAKE(&tree->arena, myr_tree_point, capacity);
  tree->keys = MYR_TAKE(&tree->arena, uint32_t, capacity);
  tree->unsorted_keys = MYR_TAKE(&tree->arena, uint32_t, capacity);
  tree->starts = MYR_TAKE(&tree->arena, uint32_t, (size_t)capacity * 4 + 1);
  tree->nodes = MYR_TAKE(&tree->arena, myr_tree_node, (size_t)capacity / SMALLEST_LEAF * 2);
  if (!tree->arena.failed)
    return tree;
  myr_point_tree_destroy(tree);
  return NULL;
}

void myr_point_tree_destroy(myr_point_tree *tree) {
  if (tree)
    myr_arena_free(&tree->arena);
}

void myr_point_tree_clear(myr_point_tree *tree) {
  tree->count = tree->node_count = tree->planted = tree->categories = 0;
}

void myr_point_tree_add(myr_point_tree *tree, const uint64_t *ids, const float *x, const float *y,
                        const float *z, uint32_t count) {
  uint32_t first = tree->count;
  myr_tree_point *points = tree->points + first;
  for (uint32_t i = 0; i < count; i++)
    points[i] = (myr_tree_point){{x[i], y[i], z[i]}, first + i};
  if (count)
    memcpy(tree->ids + first, ids, count * sizeof *ids);
  tree->count += count;
}

static void widen_node(myr_tree_node *node, myr_vec3 low, myr_vec3 high) {
  node->low = (myr_vec3){myr_min(node->low.x, low.x), myr_min(node->low.y, low.y),
                         myr_min(node->low.z, low.z)};
  node->high = (myr_vec3){myr_max(node->high.x, high.x), myr_max(node->high.y, high.y),
                          myr_max(node->high.z, high.z)};
}

static myr_tree_node leaf_of(const myr_point_tree *tree, uint32_t first, uint32_t count) {
  const myr_tree_point *points = tree->points + first;
  myr_tree_node leaf = {points->position, points->position, first, count};
  for (uint32_t i = 1; i < count; i++)
    widen_node(&leaf, points[i].position, points[i].position);
  return leaf;
}

/* Moves each of the low 16 bits to twice its place. */
static uint32_t spread_bits(uint32_t bits) {
  bits = (bits | bits << 8) & 0x00ff00ffU;
  bits = (bits | bits << 4) & 0x0f0f0f0fU;
  bits = (bits | bits << 2) & 0x33333333U;
  return (bits | bits << 1) & 0x55555555U;
}

/* Returns the number of keys, which is from one to four times the number of points. */
static uint32_t make_keys(myr_point_tree *tree, uint32_t first, uint32_t count) {
  myr_tree_node box = leaf_of(tree, first, count);
  uint32_t side = 2U << myr_highest_bit(count) / 2, *keys = tree->unsorted_keys;
  float width = myr_max(myr_max(box.high.x - box.low.x, box.high.z - box.low.z), 1e-6F);
  float scale = ((float)side - 0.5F) / width;
  const myr_tree_point *points = tree->points + first;
  for (size_t i = 0; i < count; i++)
    keys[i] = spread_bits((uint32_t)(int32_t)((points[i].position.x - box.low.x) * scale)) |
              spread_bits((uint32_t)(int32_t)((points[i].position.z - box.low.z) * scale)) << 1;
  return side * side;
}

static void sort_run(myr_point_tree *tree, uint32_t first, uint32_t count) {
  uint32_t key_count = make_keys(tree, first, count), *starts = tree->starts;
  const uint32_t *keys = tree->unsorted_keys;
  memcpy(tree->unsorted, tree->points + first, count * sizeof *tree->points);
  memset(starts, 0, key_count * sizeof *starts);
  for (uint32_t i = 0; i < count; i++)
    starts[keys[i]]++;
  for (uint32_t key = 0, next = first; key < key_count; key++) {
    uint32_t here = starts[key];
    starts[key] = next;
    next += here;
  }
  for (uint32_t i = 0; i < count; i++) {
    uint32_t key = keys[i], at = starts[key]++;
    tree->points[at] = tree->unsorted[i];
    tree->keys[at] = key;
  }
}

/* How many of a sorted run go to the first child. */
static uint32_t find_split(const uint32_t *keys, uint32_t count) {
  if (keys[0] == keys[count - 1])
    return count / 2;
  uint32_t bit = 1U << myr_highest_bit(keys[0] ^ keys[count - 1]), last_clear = 0;
  for (uint32_t span = count; span > 1; span -= span / 2)
    last_clear += keys[last_clear + span / 2] & bit ? 0 : span / 2;
  return myr_min_u32(myr_max_u32(last_clear + 1, SMALLEST_LEAF), count - SMALLEST_LEAF);
}

static myr_tree_node build_node(myr_point_tree *tree, uint32_t first, uint32_t count,
                                uint32_t depth) {
  if (count <= LARGEST_LEAF)
    return leaf_of(tree, first, count);
  if (!depth || tree->keys[first] == tree->keys[first + count - 1])
    sort_run(tree, first, count);
  uint32_t split = depth < EVEN_DEPTH ? find_split(tree->keys + first, count) : count / 2;
  myr_tree_node *children = tree->nodes + tree->node_count;
  tree->node_count += 2;
  children[0] = build_node(tree, first, split, depth + 1);
  children[1] = build_node(tree, first + split, count - split, depth + 1);
  myr_tree_node node = {children->low, children->high, (uint32_t)(children - tree->nodes), 0};
  widen_node(&node, children[1].low, children[1].high);
  return node;
}

void myr_point_tree_plant(myr_point_tree *tree, uint32_t category) {
  if (tree->planted == tree->count)
    return;
  tree->roots[myr_lowest_bit(category)] =
      build_node(tree, tree->planted, tree->count - tree->planted, 0);
  tree->categories |= category;
  tree->planted = tree->count;
}

/* ---- Searching ---- */

static float squared_to_node(const myr_tree_node *node, myr_vec3 from) {
  return myr_distance3_squared(from, (myr_vec3){myr_clamp(from.x, node->low.x, node->high.x),
                                                myr_clamp(from.y, node->low.y, node->high.y),
                                                myr_clamp(from.z, node->low.z, node->high.z)});
}

/* A little over, so that it passes every square whose root rounds to within the reach. */
static float squared_reach(const myr_outward_search *search) {
  return search->reach * search->reach * 1.000001F + FLT_MIN;
}

static void search_leaf(const myr_point_tree *tree, const myr_tree_node *leaf,
                        myr_outward_search *search) {
  const myr_vec3 centre = search->centre;
  float limit = squared_reach(search);
  for (const myr_tree_point *point = tree->points + leaf->first, *end = point + leaf->count;
       point < end; point++) {
    float squared = myr_distance3_squared(centre, point->position);
    if (squared > limit || sqrtf(squared) > search->reach)
      continue;
    search->offer(search, &(myr_find){tree->ids[point->index], point->position, sqrtf(squared), 0});
    limit = squared_reach(search);
  }
}

typedef struct pending_node {
  const myr_tree_node *node;
  float squared; /* its distance */
} pending_node;

static void search_root(const myr_point_tree *tree, const myr_tree_node *root,
                        myr_outward_search *search) {
  const myr_vec3 centre = search->centre;
  pending_node stack[MYR_TREE_DEPTH], at = {root, squared_to_node(root, centre)};
  float limit = squared_reach(search);
  for (uint32_t depth = 0;;) {
    bool is_wanted = at.squared <= limit &&
                     !(search->rules_out && search->rules_out(search, at.node->low, at.node->high));
    if (is_wanted && !at.node->count) {
      const myr_tree_node *pair = tree->nodes + at.node->first;
      float first = squared_to_node(pair, centre), second = squared_to_node(pair + 1, centre);
      stack[depth] = (pending_node){pair + (second >= first), myr_max(first, second)};
      depth += stack[depth].squared <= limit;
      at = (pending_node){pair + (second < first), myr_min(first, second)};
      continue;
    }
    if (is_wanted) {
      search_leaf(tree, at.node, search);
      limit = squared_reach(search);
    }
    if (!depth)
      return;
    at = stack[--depth];
  }
}

void myr_point_tree_search(const myr_point_tree *tree, myr_outward_search *search) {
  for (uint32_t left = tree->categories & search->categories; left; left &= left - 1)
    search_root(tree, &tree->roots[myr_lowest_bit(left)], search);
}

/* ---- Counting ---- */

static float squared_to_far_corner(const myr_tree_node *node, myr_vec3 from) {
  myr_vec3 low = node->low, high = node->high;
  return myr_distance3_squared(from, (myr_vec3){from.x - low.x > high.x - from.x ? low.x : high.x,
                                                from.y - low.y > high.y - from.y ? low.y : high.y,
                                                from.z - low.z > high.z - from.z ? low.z : high.z});
}

/* Its points are one run, from its first leaf to its last. */
static uint32_t points_under(const myr_point_tree *tree, const myr_tree_node *node) {
  const myr_tree_node *first = node, *last = node;
  while (!first->count)
    first = &tree->nodes[first->first];
  while (!last->count)
    last = &tree->nodes[last->first + 1];
  return last->first + last->count - first->first;
}

uint32_t myr_point_tree_count(const myr_point_tree *tree, myr_vec3 centre, float limit) {
  const myr_tree_node *stack[MYR_TREE_DEPTH + MYR_COUNT_OF(tree->roots)];
  uint32_t depth = 0, count = 0;
  for (uint32_t left = tree->categories; left; left &= left - 1)
    stack[depth++] = &tree->roots[myr_lowest_bit(left)];
  while (depth) {
    const myr_tree_node *node = stack[--depth];
    if (squared_to_node(node, centre) > limit)
      continue;
    if (squared_to_far_corner(node, centre) <= limit) {
      count += points_under(tree, node);
    } else if (node->count) {
      for (uint32_t i = node->first; i < node->first + node->count; i++)
        count += myr_distance3_squared(centre, tree->points[i].position) <= limit;
    } else {
      stack[depth++] = &tree->nodes[node->first];
      stack[depth++] = &tree->nodes[node->first + 1];
    }
  }
  return count;
}
