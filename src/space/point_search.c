/* Searching a tree of points, and counting in it. */
#include "space/point_tree.h"

#include <string.h>

/* A key is a squared distance's bits, which rise with it, with a child's number as the lowest. */
static MYR_FORCE_INLINE uint32_t last_key_within(float reach) {
  float squared = myr_squared_reach(reach);
  uint32_t bits;
  memcpy(&bits, &squared, sizeof bits);
  return bits | (MYR_FAN - 1);
}

static MYR_FORCE_INLINE void make_child_keys(const float squares[MYR_FAN], uint32_t keys[MYR_FAN]) {
  memcpy(keys, squares, MYR_FAN * sizeof *keys);
  for (uint32_t i = 0; i < MYR_FAN; i++)
    keys[i] = (keys[i] & ~(MYR_FAN - 1U)) | i;
}

/* The least key from `least` up. With none it is above any key, since the others wrap round. */
static MYR_FORCE_INLINE uint64_t next_child_key(const uint32_t keys[MYR_FAN], uint32_t least) {
  uint32_t step = UINT32_MAX;
  for (size_t i = 0; i < MYR_FAN; i++)
    step = myr_min_u32(step, keys[i] - least);
  return (uint64_t)least + step;
}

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
    SIMD_CHOOSE(tree->simd, search_root)(tree->ids + root->first, root, search);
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
