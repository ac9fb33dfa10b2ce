#ifndef MYR_ROUTE_PATHFINDER_H
#define MYR_ROUTE_PATHFINDER_H

#include "ground/terrain.h"
#include "myriad/route.h"

/* A heap entry is the estimate and then the node, so one comparison orders both. */
enum { MYR_NODE_BITS = 24, MYR_NODE_MASK = (1 << MYR_NODE_BITS) - 1 };
enum { MYR_FIRST_TABLE_SIZE = 256, MYR_HEAP_PER_NODE = 2 };

/* A jump point. The way from its parent runs diagonally first, and then straight. */
typedef struct myr_jump_point {
  uint64_t cost;
  int16_t x, z;
  uint32_t link;  /* its parent; along a found path, its successor */
  int16_t dx, dz; /* the direction of arrival */
  uint32_t closed;
} myr_jump_point;

/* Everything about a search but its arrays. Plain data, with no padding. */
typedef struct myr_search {
  uint64_t max_cost;
  myr_journey journey;
  myr_cell start, goal;
  float height, cell_size;
  int32_t status;
  uint32_t node_count, heap_count, table_mask;
  uint32_t end;           /* the node nearest to the goal so far */
  uint32_t terrain_edits; /* when the search began */
  uint16_t out_of_room, restarts;
  uint32_t span;
} myr_search;

struct myr_pathfinder {
  myr_arena arena;
  uint32_t node_capacity;
  myr_jump_point *nodes;
  uint64_t *heap;
  uint32_t *table; /* cell to node plus one; it grows within its reserve, so short searches stay in
                      cache */
  myr_search search;
  int32_t width,
      depth; /* of the terrain that it last began a search on; 0 if it has only loaded one */
};

/* Whether the cells of its search lie on this terrain. */
static inline bool myr_search_fits(const myr_pathfinder *finder, const myr_terrain *terrain) {
  return !finder->width || (finder->width == terrain->width && finder->depth == terrain->depth);
}

/* Rebuilds the table, after the search and its nodes have been overwritten. */
void myr_pathfinder_reindex(myr_pathfinder *finder);

/* search_state.c */
/* No search needs more nodes than the map has cells. */
static inline uint32_t myr_useful_node_capacity(const myr_terrain *terrain, uint32_t wanted) {
  return myr_min_u32(wanted, (uint32_t)myr_cell_count(terrain));
}

void myr_pathfinder_visit(const myr_pathfinder *finder, myr_visitor *visitor);
/* Whether a search that came from a file can safely go on. */
bool myr_search_is_sound(const myr_pathfinder *finder, const myr_terrain *terrain);

#endif
