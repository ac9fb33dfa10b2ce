/* A tree of boxes over points, for searches that go outwards from a place and stop early. It has no
 * cell size, so a search costs about the same at any density and range. It is quick enough to build
 * that it is built afresh whenever the points have moved.
 *
 * It is a packed Hilbert R-tree (Kamel and Faloutsos, "On Packing R-trees", 1993). Child i of node
 * n is number 16 n + i in the level below, and a search measures all 16 at once. */
#ifndef MYR_SPACE_POINT_TREE_H
#define MYR_SPACE_POINT_TREE_H

#include "base/arena.h"
#include "base/vec3.h"
#include "space/shadows.h"

enum { MYR_FAN_BITS = 4, MYR_FAN = 1 << MYR_FAN_BITS, MYR_TREE_LEVELS = 7 };
enum { MYR_CURVE_BITS = 5, MYR_CURVE_SIDE = 1 << MYR_CURVE_BITS };

/* In both, the arrays are by axis and then by child. A child that is not there is infinitely far.
 */
typedef struct myr_tree_leaf {
  float at[3][MYR_FAN];
  uint32_t index[MYR_FAN]; /* in its root's source */
} myr_tree_leaf;

typedef struct myr_tree_node {
  float low[3][MYR_FAN], high[3][MYR_FAN];
} myr_tree_node;

static inline myr_vec3 myr_child_point(const float by_axis[3][MYR_FAN], size_t child) {
  return (myr_vec3){by_axis[0][child], by_axis[1][child], by_axis[2][child]};
}

typedef struct myr_point_columns {
  const uint64_t *ids;
  const float *x, *y, *z;
} myr_point_columns;

/* Squares of cells in rows along the longer axis, u. Every other row runs backwards. */
typedef struct myr_curve_grid {
  bool u_is_z;
  float low_u, low_v, scale_u, scale_v;
  uint32_t side_bits, squares_across, cells;
} myr_curve_grid;

/* The points of one category. */
typedef struct myr_tree_root {
  myr_point_columns source;
  uint32_t first, count; /* in the tree's arrays */
  uint32_t height;       /* its levels of nodes */
  myr_tree_leaf *leaves;
  myr_tree_node *levels[MYR_TREE_LEVELS]; /* from the one above the leaves */
  myr_box bounds;
  myr_curve_grid grid; /* by which it was sorted, if it has nodes */
} myr_tree_root;

typedef struct myr_point_tree {
  myr_arena arena;
  myr_simd simd;
  uint32_t capacity, count;
  uint32_t categories;   /* those that have a root */
  myr_tree_root *roots;  /* by the category's bit */
  myr_tree_root growing; /* what has been added since the last planting */
  myr_tree_leaf *leaves;
  myr_tree_node *nodes;
  /* The source of each category that was added by several calls: */
  uint64_t *ids;
  float *x, *y, *z;
  uint32_t *order, *keys, *counts; /* scratch for building */
  uint32_t *starts; /* from a root's `first` on, how many of its points come before each cell */
  uint16_t *curve;  /* how far along a Hilbert curve each cell of a square is */
} myr_point_tree;

/* NULL when out of memory. `simd` must have been resolved. */
myr_point_tree *myr_point_tree_create(const myr_allocator *allocator, uint32_t capacity,
                                      myr_simd simd);
void myr_point_tree_destroy(myr_point_tree *tree);

/* To build: clear, then for each category add its points and plant them, and then build. The
 * positions must last until that is done, and the ids for as long as the tree is searched. */
void myr_point_tree_clear(myr_point_tree *tree);
void myr_point_tree_add(myr_point_tree *tree, const uint64_t *ids, const float *x, const float *y,
                        const float *z, uint32_t count);
/* Gives the points added since the last call a category, which is one bit. */
void myr_point_tree_plant(myr_point_tree *tree, uint32_t category);
/* `jobs` may be NULL. The tree does not depend on them. */
void myr_point_tree_build(myr_point_tree *tree, const myr_jobs *jobs);

/* The box round the points of those categories. With none, it is infinitely far from everything. */
myr_box myr_point_tree_bounds(const myr_point_tree *tree, uint32_t categories);

/* A leaf whose points are likely to be near that place. */
uint32_t myr_leaf_near(const myr_point_tree *tree, const myr_tree_root *root, myr_vec3 place);

static inline float myr_squared_to_box(myr_box box, myr_vec3 from) {
  return myr_distance3_squared(from, myr_most3(box.low, myr_least3(from, box.high)));
}

/* A little over, so that it passes every square whose root rounds to within the reach. */
static inline float myr_squared_reach(float reach) {
  return reach * reach * 1.000001F + FLT_MIN;
}

/* Something that a search has come upon. */
typedef struct myr_find {
  uint64_t id;
  myr_vec3 position;
  float distance;
  uint32_t part; /* tells apart shapes that share an id; 0 for a point */
} myr_find;

typedef struct myr_outward_search {
  myr_vec3 centre;
  float reach; /* `offer` may lower it, and nothing further off is offered after that */
  uint32_t categories;
  void (*offer)(struct myr_outward_search *search, const myr_find *find);
  /* NULL, or what need not be offered, as seen from the centre. `offer` may add to them. */
  const myr_shadows *shadows;
} myr_outward_search;

/* Offers each point within reach once, in roughly the order of distance. Any number of threads may
 * search at once. */
void myr_point_tree_search(const myr_point_tree *tree, myr_outward_search *search);

/* How many points are at a squared distance of at most `limit`. A box that lies wholly within that
 * is not opened, so the cost grows with the rim of the ball. */
uint32_t myr_point_tree_count(const myr_point_tree *tree, myr_vec3 centre, float limit);

#endif
