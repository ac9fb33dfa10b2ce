/* A tree of boxes over points, for searches that go outwards from a place and stop early. It has no
 * cell size, so a search costs about the same at any density and range. It is quick enough to build
 * that it is built afresh whenever the points have moved. */
#ifndef MYR_SPACE_POINT_TREE_H
#define MYR_SPACE_POINT_TREE_H

#include "base/arena.h"
#include "base/maths.h"

enum { MYR_TREE_DEPTH = 64 };

typedef struct myr_tree_point {
  myr_vec3 position;
  uint32_t index; /* into `ids` */
} myr_tree_point;

typedef struct myr_tree_node {
  myr_vec3 low, high;
  uint32_t first,
      count; /* of its points; with a count of 0, `first` is the first of two children */
} myr_tree_node;

typedef struct myr_point_tree {
  myr_arena arena;
  uint32_t capacity, count, node_count;
  uint32_t planted;    /* the points before this are under some root */
  uint32_t categories; /* those that have a root */
  uint64_t *ids;
  myr_tree_point *points, *unsorted;
  uint32_t *keys, *unsorted_keys, *starts;
  myr_tree_node *nodes, roots[32];
} myr_point_tree;

/* NULL when out of memory. */
myr_point_tree *myr_point_tree_create(const myr_allocator *allocator, uint32_t capacity);
void myr_point_tree_destroy(myr_point_tree *tree);

/* To build: clear, and then for each category add its points and plant them. */
void myr_point_tree_clear(myr_point_tree *tree);
void myr_point_tree_add(myr_point_tree *tree, const uint64_t *ids, const float *x, const float *y,
                        const float *z, uint32_t count);
/* Gives the points added since the last call a category, which is one bit. */
void myr_point_tree_plant(myr_point_tree *tree, uint32_t category);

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
  /* May be NULL. True only if nothing in the box is wanted. */
  bool (*rules_out)(const struct myr_outward_search *search, myr_vec3 low, myr_vec3 high);
} myr_outward_search;

/* Offers each point within reach once, in roughly the order of distance. Any number of threads may
 * search at once. */
void myr_point_tree_search(const myr_point_tree *tree, myr_outward_search *search);

/* How many points are at a squared distance of at most `limit`. A box that lies wholly within that
 * is not opened, so the cost grows with the rim of the ball. */
uint32_t myr_point_tree_count(const myr_point_tree *tree, myr_vec3 centre, float limit);

#endif
