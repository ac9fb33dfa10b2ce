/* The inside of a flow field. Its cells are the anchors of one clearance, with a border round them.
 */
#ifndef MYR_ROUTE_FLOW_H
#define MYR_ROUTE_FLOW_H

#include "ground/terrain.h"
#include "myriad/flow.h"

enum {
  MYR_FLOW_UNIT = 128, /* the distance across one cell of cost 1 */
  MYR_FLOW_RING = 256, /* buckets, which between them span the dearest step */
  MYR_FLOW_BLOCKED = MYR_MAX_MATERIALS,
  MYR_FLOW_END = 1 /* of a list; this cell is in the border */
};

/* A distance with this bit no longer holds. It compares as very far, and can still be followed. */
#define MYR_FLOW_STALE 0x80000000U
#define MYR_FLOW_NEVER (UINT32_MAX - 1) /* the wave has not been here */
#define MYR_FLOW_WALL UINT32_MAX

/* One pass brings the field up to date with the terrain as the scan found it. */
typedef enum myr_flow_phase {
  MYR_FLOW_IDLE,
  MYR_FLOW_SCAN,  /* listing the cells that have changed */
  MYR_FLOW_RAISE, /* adding to that list all whose distances rested on them */
  MYR_FLOW_SEED,  /* queueing those of the list that are beside a sound distance */
  MYR_FLOW_LOWER  /* spreading distances out, nearest first */
} myr_flow_phase;

/* Everything about a field but its arrays. Plain data, with no padding. */
typedef struct myr_flow_state {
  uint64_t layout; /* the terrain's, when the latest scan began */
  uint32_t span, digs, material, goal_count;
  uint32_t has_new_goals, is_restarting;
  uint32_t phase, passes;
  uint32_t cursor; /* the next tile to scan, or cell to raise */
  uint32_t listed, last_listed;
  uint32_t level, far,
      far_level; /* the bucket being emptied; the list beyond the ring, and its least */
  uint32_t ring[MYR_FLOW_RING];
} myr_flow_state;

struct myr_flow {
  myr_arena arena;
  const myr_terrain *terrain;
  myr_flow_state state;
  float radius; /* for the public calls */
  uint32_t pitch, cell_count, goal_capacity;
  myr_flow_goal *goals;
  uint64_t *tiles; /* the terrain's, as last scanned */
  uint32_t *distance;
  uint32_t *next; /* in the one list that the cell is in, or 0 */
  uint8_t *kind;  /* the material whose cost it has, or MYR_FLOW_BLOCKED */
  /* These follow from the state: */
  const myr_clearance *clearance;
  uint32_t steps[MYR_FLOW_BLOCKED + 1]; /* by kind: the distance across; 0 if it is not passed */
  bool is_plain;                        /* every cell that is passed costs 1 */
  uint8_t plain_rise[MYR_FLOW_UNIT + 1];
};

static inline bool myr_flow_is_current(const myr_flow *flow) {
  return flow->state.phase == MYR_FLOW_IDLE && !flow->state.has_new_goals &&
         flow->state.layout == flow->terrain->layout;
}

/* flow.c */
/* Empties it, for bodies of a width that the terrain has. */
void myr_flow_reset(myr_flow *flow, uint32_t span, bool digs);
/* Works out again what follows from the state. */
void myr_flow_settle(myr_flow *flow);

/* flow_scan.c. Returns the work done. */
uint32_t myr_flow_scan_tile(myr_flow *flow, uint32_t tile);

/* flow_spread.c */
/* How much further a cell is than the nearer of two neighbours at right angles, `gap` apart. */
uint32_t myr_flow_rise(uint32_t step, uint32_t gap);
/* Adds a cell that is in no list to the end of `listed`. */
void myr_flow_list(myr_flow *flow, uint32_t cell);

/* flow_read.c */
typedef enum myr_flow_verdict {
  MYR_FLOW_UNREACHED,
  MYR_FLOW_ON_THE_WAY,
  MYR_FLOW_AT_GOAL,
  MYR_FLOW_DIG
} myr_flow_verdict;

typedef struct myr_flow_reading {
  myr_flow_verdict verdict;
  myr_vec2 direction;
  uint32_t distance;
  myr_cell anchor; /* the body's own; for MYR_FLOW_DIG, the one to be cleared */
} myr_flow_reading;

myr_flow_reading myr_flow_read(const myr_flow *flow, myr_vec2 position, float radius);

static MYR_FORCE_INLINE void myr_flow_hint(const myr_flow *flow, myr_vec2 position) {
  myr_vec2 grid = myr_to_grid(flow->terrain, position);
  size_t x = (size_t)(int32_t)myr_clamp(grid.x, 1, (float)flow->terrain->width),
         z = (size_t)(int32_t)myr_clamp(grid.z, 1, (float)flow->terrain->depth);
  for (size_t line = z - 1; line <= z + 1; line++) {
    MYR_HINT(&flow->distance[line * flow->pitch + x]);
    MYR_HINT(myr_bits_line(flow->clearance->open[0], (int32_t)line) + x / 64);
  }
}

/* flow_state.c */
void myr_flow_visit(const myr_flow *flow, uint32_t number, myr_visitor *visitor);
/* Whether a field that came from a file can safely go on. */
bool myr_flow_is_sound(const myr_flow *flow);

#endif
