/* Searching a tree of points, and counting in it. */
#include "space/point_tree.h"

/* From place MYR_FAN - n on, child n has infinity and all the others 0. */
static const float strike_out[MYR_FAN * 2] = {[MYR_FAN] = INFINITY};

/* A node or a leaf that a search is in. */
typedef struct open_node {
  float squares[MYR_FAN]; /* of each child's distance, or infinity once it is done with */
  const float (*low)[MYR_FAN], (*high)[MYR_FAN];
  uint32_t shadows_seen;
} open_node;

static MYR_FORCE_INLINE void offer_child(const uint64_t *ids, const myr_tree_leaf *leaf,
                                         uint32_t child, myr_outward_search *search) {
  myr_vec3 at = myr_child_point(leaf->at, child);
  float distance = sqrtf(myr_distance3_squared(search->centre, at));
  if (distance <= search->reach)
    search->offer(search, &(myr_find){ids[leaf->index[child]], at, distance, 0});
}

#define SIMD_KERNEL_FILE "space/point_search_kernel.h"
#include "base/simd_each.h"

void myr_point_tree_search(const myr_point_tree *tree, myr_outward_search *search) {
  for (uint32_t left = tree->categories & search->categories; left; left &= left - 1) {
    const myr_tree_root *root = &tree->roots[myr_lowest_bit(left)];
    if (myr_squared_to_box(root->bounds, search->centre) <= myr_squared_reach(search->reach))
      SIMD_CHOOSE(tree->simd, search_root)(root, myr_leaf_near(tree, root, search->centre), search);
  }
}

uint32_t myr_point_tree_count(const myr_point_tree *tree, myr_vec3 centre, float limit) {
  uint32_t count = 0;
  for (uint32_t left = tree->categories; left; left &= left - 1) {
    const myr_tree_root *root = &tree->roots[myr_lowest_bit(left)];
    count += SIMD_CHOOSE(tree->simd, count_under)(root, root->height, 0, &centre, limit);
  }
  return count;
}
