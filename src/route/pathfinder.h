#ifndef MYR_ROUTE_PATHFINDER_H
#define MYR_ROUTE_PATHFINDER_H

#include "ground/passages.h"
#include "myriad/route.h"
#include "route/zones.h"

#include <stdlib.h>

/* A heap entry is the estimate and then the node, so one comparison orders both. */
enum { MYR_NODE_BITS = 24, MYR_NODE_MASK = (1 << MYR_NODE_BITS) - 1 };
enum { MYR_FIRST_TABLE_SIZE = 256, MYR_HEAP_PER_NODE = 2 };

/* A jump point. The way from its parent runs diagonally first, and then straight. */
typedef struct myr_jump_point {
  uint64_t cost;
  int16_t x, z;
  uint32_t link;  /* its parent; along a found path, its successor */
  int16_t dx, dz; /* the direction of arrival; zeros at the start, and at the end of a passage */
  uint32_t closed;
} myr_jump_point;

enum { MYR_LONGEST_GUIDE = 6, MYR_NODES_A_GUIDE = 10240 };

/* Everything about a search but its arrays. Plain data, with no padding. */
typedef struct myr_search {
  uint64_t max_cost;
  uint64_t by_teleport; /* no estimate of what is left may be higher */
  myr_journey journey;
  myr_cell start, goal;
  float cell_size;
  int32_t status;
  uint32_t node_count, heap_count, table_mask;
  uint32_t end;           /* the node nearest to the goal so far */
  uint32_t terrain_edits; /* when the search began */
  uint16_t out_of_room, restarts;
  uint32_t span;
  /* Once the nodes have run out, the search keeps to the parts that hold these anchors, and its
   * goal is the last of them. See path/coarse.c. */
  uint32_t guide_count;
  uint16_t stops_short;
  uint16_t seeks_guide; /* meanwhile its nodes are parts */
  myr_cell guide[MYR_LONGEST_GUIDE];

} myr_search;

_Static_assert(sizeof(myr_search) ==
                   offsetof(myr_search, stops_short) + 4 + sizeof(myr_cell) * MYR_LONGEST_GUIDE,
               "it has no padding");

/* Told of cells that a way runs through. */
typedef struct myr_way_listener {
  void (*hear)(void *context, myr_cell_range cells);
  void *context;
} myr_way_listener;

struct myr_pathfinder {
  myr_arena arena;
  uint32_t node_capacity;
  myr_jump_point *nodes;
  uint64_t *heap;
  uint32_t *table; /* cell to node plus one; it grows within its reserve, so short searches stay in
                      cache */
  myr_search search;
  myr_way_listener listener; /* of each coarse way that it finds; `hear` may be NULL */
  const myr_zones *zones;    /* NULL, or those that it adds to the materials' costs */
  uint32_t category;         /* for which it does */
  bool is_part;              /* of another's memory; it gives MYR_FULL when its nodes run out */
  uint32_t steps;            /* of the expansion under way */
  double grid_length;        /* in cells, of the path found */
  int32_t width,
      depth; /* of the terrain that it last began a search on; 0 if it has only loaded one */
};

/* Whether the cells of its search lie on this terrain. */
static inline bool myr_search_fits(const myr_pathfinder *finder, const myr_terrain *terrain) {
  return !finder->width || (finder->width == terrain->width && finder->depth == terrain->depth);
}

/* Of all that a search depends on besides its query. */
static inline uint64_t myr_search_ground_digest(const myr_terrain *terrain) {
  return myr_mix(myr_mix(terrain->layout, terrain->spans), terrain->edits);
}

/* 8119 / 5741 is the square root of 2 to one part in 100 million, and whole costs tie exactly. */
enum { MYR_STRAIGHT = 5741, MYR_DIAGONAL = 8119 };

/* Work is counted in nodes. A step is the time that a jump takes to pass one cell diagonally. */
enum { MYR_STEPS_A_NODE = 20 };

/* Between two columns. */
static inline uint64_t myr_octile(myr_cell from, myr_cell to) {
  uint32_t a = (uint32_t)abs(to.x - from.x), b = (uint32_t)abs(to.z - from.z);
  return (uint64_t)myr_max_u32(a, b) * MYR_STRAIGHT +
         (uint64_t)myr_min_u32(a, b) * (MYR_DIAGONAL - MYR_STRAIGHT);
}

/* In metres: no path that the search has yet to find is shorter. */
static inline float myr_least_path_length(const myr_pathfinder *finder) {
  uint64_t estimate = finder->search.heap_count ? finder->heap[0] >> MYR_NODE_BITS : 0;
  return (float)estimate / MYR_STRAIGHT * finder->search.cell_size;
}

/* What the zones that it heeds add to a straight line, in metres of plain ground. */
static inline float myr_search_zone_cost(const myr_pathfinder *finder, const myr_terrain *terrain,
                                         myr_vec3 from, myr_vec2 to) {
  return finder->zones ? myr_zone_cost_along(finder->zones, myr_ground_of(terrain),
                                             finder->category, from, to)
                       : 0;
}

/* jump_search.c. Goes on until it has done `allowance` of work, and returns what it did, which may
 * be one expansion more. Unlike myr_pathfinder_advance, it counts the cells that jumps pass. */
uint32_t myr_work_on_search(myr_pathfinder *finder, const myr_terrain *terrain, uint32_t allowance);

/* nodes.c */
/* Makes up to `most` small pathfinders in its memory, and returns how many. They can search at the
 * same time, while it does not. */
uint32_t myr_divide_pathfinder(const myr_pathfinder *whole, myr_pathfinder *parts, uint32_t most);
void myr_clear_nodes(myr_pathfinder *finder);
/* Keeps a node and queues it, unless its cell has been reached as cheaply. `way` is its dx and dz.
 */
void myr_offer_node(myr_pathfinder *finder, myr_cell at, myr_cell way, uint32_t parent,
                    uint64_t cost, uint64_t estimate);
/* Closes the queued node with the least estimate. MYR_NONE if there is none. */
uint32_t myr_take_node(myr_pathfinder *finder);
/* Rebuilds the table, after the search and its nodes have been overwritten. */
void myr_pathfinder_reindex(myr_pathfinder *finder);

/* coarse.c */
void myr_begin_guide(myr_pathfinder *finder, const myr_terrain *terrain,
                     const myr_clearance *clearance);
/* Expands one part. False once it has set the search's guide, or has found no way. */
bool myr_seek_guide(myr_pathfinder *finder, const myr_terrain *terrain,
                    const myr_clearance *clearance);
/* Enough for that never to run out, and at least `wanted`; but no search needs more than the map
 * has cells. */
uint32_t myr_useful_node_capacity(const myr_terrain *terrain, uint32_t wanted);

/* measure.c */
/* A pathfinder for the next call. It holds nothing between calls, so it is never saved. */
myr_status myr_create_measurer(const myr_allocator *allocator, myr_pathfinder **finder,
                               myr_error *error);
/* Metres along the grid, or FLT_MAX if there is no way. A search that would be long is cut short,
 * and gives an estimate. `nodes` gets how many it expanded. */
float myr_measure_way(myr_pathfinder *finder, const myr_terrain *terrain, const myr_journey *j,
                      uint32_t *nodes);

/* smooth.c */
void myr_measure_path(myr_pathfinder *finder, const myr_terrain *terrain);
typedef struct myr_path_part {
  uint32_t count;   /* of points */
  uint32_t passage; /* at whose start they end, or MYR_NONE */
  uint32_t work;    /* that it took to pull them straight */
} myr_path_part;
/* As myr_pathfinder_points, but it stops at the start of the first passage. */
myr_path_part myr_read_path_to_passage(const myr_pathfinder *finder, const myr_terrain *terrain,
                                       myr_vec3 *points, uint32_t capacity);
/* Tells of the cells along the path that was found. */
void myr_trace_path(const myr_pathfinder *finder, const myr_terrain *terrain,
                    myr_way_listener listener);

/* search_state.c */

void myr_pathfinder_visit(const myr_pathfinder *finder, myr_visitor *visitor);
/* Whether a search that came from a file can safely go on. */
bool myr_search_is_sound(const myr_pathfinder *finder, const myr_terrain *terrain);

#endif
