/* The inside of a flow field. Its cells are the anchors of one clearance. It holds them in square
 * tiles, and only in those that it has been given: the rest of the map is a wall to it. */
#ifndef MYR_ROUTE_FLOW_H
#define MYR_ROUTE_FLOW_H

#include "ground/passages.h"
#include "myriad/flow.h"
#include "route/traffic.h"
#include "route/zones.h"

enum {
  MYR_FLOW_UNIT = 128, /* the distance across one cell of cost 1 */
  MYR_FLOW_RING = 256, /* buckets, which between them span the dearest step */
  MYR_FLOW_BLOCKED = MYR_MAX_MATERIALS,
  MYR_FLOW_END = 1, /* of a list; this cell is in the tile that is all wall */
  MYR_FLOW_BITS = 5,
  MYR_FLOW_SIDE = 1 << MYR_FLOW_BITS, /* of a tile */
  MYR_FLOW_AREA = MYR_FLOW_SIDE * MYR_FLOW_SIDE,
  MYR_FLOW_TILE_BYTES = MYR_FLOW_AREA * 10
};

_Static_assert((int)MYR_FLOW_SIDE == MYR_TRAFFIC_SIDE, "the two share their tiles' places");

/* A distance with this bit no longer holds. It compares as very far, and can still be followed. */
#define MYR_FLOW_STALE 0x80000000U
#define MYR_FLOW_NEVER (UINT32_MAX - 1) /* the wave has not been here */
#define MYR_FLOW_WALL UINT32_MAX

/* Opposite sides differ in their lowest bit. */
typedef enum myr_side { MYR_WEST, MYR_EAST, MYR_NORTH, MYR_SOUTH } myr_side;

static inline myr_cell myr_step_to(uint32_t side) {
  int32_t way = (int32_t)(side & 1) * 2 - 1;
  return side < MYR_NORTH ? (myr_cell){way, 0} : (myr_cell){0, way};
}

/* Plain data, with no padding. */
typedef struct myr_flow_tile {
  uint64_t digest;    /* of the terrain that it depends on, as last scanned */
  uint32_t place;     /* its number among the map's tiles */
  uint32_t following; /* in its field's list, or in the list of free ones; 0 at the end */
  uint32_t owner;     /* its field's number plus one, or 0 */
  uint16_t is_new;    /* it has yet to be scanned */
  uint16_t highest_toll;
} myr_flow_tile;

/* What follows from a tile's place. */
typedef struct myr_flow_edges {
  int32_t steps[4]; /* by side: from a cell on that edge to the one beyond it */
  myr_cell corner;
  bool has_seams, has_passages;
} myr_flow_edges;

/* Plain data, with no padding. */
typedef struct myr_flow_store_state {
  uint32_t used; /* tiles from here up have never been handed out */
  uint32_t first_free, free_count;
  uint32_t has_zone_tolls; /* until it has, `zone_toll` is no part of the state */
} myr_flow_store_state;

/* The tiles that some fields share. Cell c is in tile c / MYR_FLOW_AREA, and tile 0 is all wall. */
typedef struct myr_flow_store {
  myr_flow_store_state state;
  uint32_t capacity;
  myr_flow_tile *tiles;
  myr_flow_edges *edges;
  uint32_t *distance;
  uint32_t *next;      /* in the one list that the cell is in, or 0 */
  uint8_t *kind;       /* the material whose cost it has, or MYR_FLOW_BLOCKED */
  uint8_t *toll;       /* on top of that, in MYR_TOLL_UNITs */
  uint16_t *zone_toll; /* and on top of both, in MYR_FLOW_UNITs; NULL until a zone is set */
  /* These are NULL outside a world: */
  const myr_traffic_map *traffic;
  const myr_zones *zones;
} myr_flow_store;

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
  uint64_t layout;   /* the terrain's, when the latest scan began */
  uint64_t gangways; /* the digest of those that its distances rest on */
  uint32_t span, digs, keys, material, goal_count;
  float goal_height; /* NaN if its goals are on every floor */
  uint32_t is_loose; /* a goal's `within` reaches through walls */
  uint32_t first_tile, tile_count;
  uint32_t is_whole; /* it has every tile of the map */
  uint32_t has_new_goals, has_new_tiles, is_restarting;
  uint32_t phase, passes;
  uint32_t cursor; /* the next tile to scan, or cell to raise */
  uint32_t listed, last_listed;
  uint32_t level, far,
      far_level; /* the bucket being emptied; the list beyond the ring, and its least */

  uint32_t trailing, is_catching_up; /* see flow/spread.c */
  uint32_t heeds_crowds;
  uint32_t is_refreshing; /* this pass was begun only to take new tolls */
  uint32_t whole_since;   /* its count of passes when it became whole */
  uint32_t ring[MYR_FLOW_RING];
} myr_flow_state;

_Static_assert(sizeof(myr_flow_state) ==
                   offsetof(myr_flow_state, ring) + MYR_FLOW_RING * sizeof(uint32_t),
               "it has no padding");

struct myr_flow {
  myr_arena arena; /* empty unless it stands alone */
  const myr_terrain *terrain;
  myr_flow_store *store;
  uint32_t number; /* among those that share the store */
  myr_flow_state state;
  float radius; /* for the public calls */
  uint32_t goal_capacity;
  myr_flow_goal *goals;
  /* These follow from the state: */
  uint32_t *tile_at, tiles_across; /* by place: its tile in the store, or 0 */
  const myr_clearance *clearance;
  uint32_t audience;                    /* see myr_zone_audience */
  uint32_t steps[MYR_FLOW_BLOCKED + 1]; /* by kind: the distance across; 0 if it is not passed */
  bool is_plain;                        /* every cell that is passed costs 1 */
  uint8_t plain_rise[MYR_FLOW_UNIT + 1];
};

/* Whether it has taken in every edit, goal and tile. It may be busy with new tolls. */
static inline bool myr_flow_is_ready(const myr_flow *flow) {
  return (flow->state.phase == MYR_FLOW_IDLE || flow->state.is_refreshing) &&
         !flow->state.has_new_goals && !flow->state.has_new_tiles &&
         flow->state.layout == flow->terrain->layout;
}

static inline bool myr_flow_is_current(const myr_flow *flow) {
  return flow->state.phase == MYR_FLOW_IDLE && myr_flow_is_ready(flow);
}

/* The next two take any cell of the terrain or its border. */
static inline uint32_t myr_flow_place_of(const myr_flow *flow, myr_cell cell) {
  return (uint32_t)(cell.z >> MYR_FLOW_BITS) * flow->tiles_across +
         (uint32_t)(cell.x >> MYR_FLOW_BITS);
}

static inline uint32_t myr_flow_cell(const myr_flow *flow, myr_cell cell) {
  return flow->tile_at[myr_flow_place_of(flow, cell)] * MYR_FLOW_AREA +
         (uint32_t)((cell.z & (MYR_FLOW_SIDE - 1)) * MYR_FLOW_SIDE +
                    (cell.x & (MYR_FLOW_SIDE - 1)));
}

static inline myr_cell myr_flow_anchor(const myr_flow *flow, uint32_t cell) {
  myr_cell corner = flow->store->edges[cell / MYR_FLOW_AREA].corner;
  return (myr_cell){corner.x + (int32_t)(cell % MYR_FLOW_SIDE),
                    corner.z + (int32_t)(cell / MYR_FLOW_SIDE % MYR_FLOW_SIDE)};
}

/* For a cell of the terrain whose tile has no seams. */
static MYR_FORCE_INLINE uint32_t myr_flow_step(const myr_flow_edges *edges, uint32_t cell,
                                               uint32_t side) {
  uint32_t along = (side < MYR_NORTH ? cell : cell / MYR_FLOW_SIDE) % MYR_FLOW_SIDE;
  int32_t within = (side < MYR_NORTH ? 1 : MYR_FLOW_SIDE) * (side & 1 ? 1 : -1);
  return cell + (uint32_t)(along == (side & 1 ? MYR_FLOW_SIDE - 1 : 0)
                               ? edges[cell / MYR_FLOW_AREA].steps[side]
                               : within);
}

/* For any cell of the terrain. */
static MYR_FORCE_INLINE uint32_t myr_flow_beside(const myr_flow *flow, uint32_t cell,
                                                 uint32_t side) {
  if (!flow->store->edges[cell / MYR_FLOW_AREA].has_seams)
    return myr_flow_step(flow->store->edges, cell, side);
  myr_cell step = myr_step_to(side);
  return myr_flow_cell(flow,
                       myr_next_cell(flow->terrain, myr_flow_anchor(flow, cell), step.x, step.z));
}

/* tiles.c */
uint32_t myr_flow_places_across(const myr_terrain *terrain);
/* How many places for a tile the map has, and how many of those have any floor. */
uint32_t myr_flow_place_count(const myr_terrain *terrain);
uint32_t myr_flow_whole_count(const myr_terrain *terrain);
/* Room for `tiles`, beside the one of wall. Running out of memory is left in the arena. */
void myr_flow_store_reserve(myr_flow_store *store, uint32_t tiles, myr_arena *arena);
static inline uint32_t myr_flow_store_room(const myr_flow_store *store) {
  return store->capacity - store->state.used + store->state.free_count;
}
/* Gives it the tiles that hold these cells. False if the store has run out. */
bool myr_flow_cover(myr_flow *flow, myr_cell_range cells);

/* Those of every floor along a straight line. */
void myr_flow_cover_line(myr_flow *flow, myr_vec2 from, myr_vec2 to);
/* The store must have room. */
void myr_flow_cover_all(myr_flow *flow);
/* Adds the tiles next to those that it has. */
void myr_flow_widen(myr_flow *flow);
void myr_flow_release_tiles(myr_flow *flow);
/* Works out `tile_at` and the edges again, after its tiles have been overwritten. */
void myr_flow_find_tiles(myr_flow *flow);

/* flow.c */
/* Sets up one that has no tile. Running out of memory is left in the arena. */
void myr_flow_reserve(myr_flow *flow, const myr_terrain *terrain, myr_flow_store *store,
                      uint32_t goal_capacity, myr_arena *arena);
/* Empties one that has no tile, for bodies of a width that the terrain has. */
void myr_flow_reset(myr_flow *flow, uint32_t span, bool digs, uint32_t keys);
/* Works out again what follows from the state. */
void myr_flow_settle(myr_flow *flow);

/* scan.c. Returns the work done, which is 0 for a tile that has not changed. */
uint32_t myr_flow_scan_tile(myr_flow *flow, uint32_t tile);

/* tolls.c */
/* Moves a tile's tolls towards what the crowd now costs. Its distances must then be forgotten.
 * Returns how many it worked out. */
uint32_t myr_flow_set_tolls(myr_flow *flow, uint32_t tile);
/* Adds the tiles round those where the crowd is thick, so that it can lead round them. */
void myr_flow_widen_at_jams(myr_flow *flow);
/* Whether solving it afresh might change its tolls. */
bool myr_flow_meets_traffic(const myr_flow *flow);

/* zone_tolls.c */
static inline bool myr_flow_heeds_zones(const myr_flow *flow) {
  return flow->store->zone_toll && flow->store->zones->state.top;
}
/* Of the zones over a tile; 0 if there are none. */
uint64_t myr_flow_zone_digest(const myr_flow *flow, uint32_t tile);
/* With `repairs`, it forgets the distances of the cells whose tolls change, and lists those. */
void myr_flow_set_zone_tolls(myr_flow *flow, uint32_t tile, bool repairs);
/* Adds the tiles round each zone that it meets, so that it can lead round them. */
void myr_flow_widen_at_zones(myr_flow *flow);

/* spread.c */
/* Begins to solve one that is current again, with new tolls. It can be followed meanwhile. */
void myr_flow_refresh(myr_flow *flow);
/* How much further a cell is than the nearer of two neighbours at right angles, `gap` apart. */
uint32_t myr_flow_rise(uint32_t step, uint32_t gap);
static inline uint32_t myr_flow_cost_of(const myr_gangway *way) {
  return (uint32_t)myr_min(way->cost * MYR_FLOW_UNIT, 0x1p26f);
}
/* Adds a cell that is in no list to the end of `listed`. */
void myr_flow_list(myr_flow *flow, uint32_t cell);

/* read.c */
typedef enum myr_flow_verdict {
  MYR_FLOW_UNREACHED,
  MYR_FLOW_ON_THE_WAY,
  MYR_FLOW_AT_GOAL,
  MYR_FLOW_DIG,
  MYR_FLOW_CROSS /* it is at the start of a passage, or nearly */
} myr_flow_verdict;

typedef struct myr_flow_reading {
  myr_flow_verdict verdict;
  myr_vec2 direction;
  uint32_t distance;
  myr_cell anchor;  /* the body's own; for MYR_FLOW_DIG, the one to be cleared */
  uint32_t passage; /* for MYR_FLOW_CROSS */
} myr_flow_reading;

myr_flow_reading myr_flow_read(const myr_flow *flow, myr_vec3 position, float radius);

enum { MYR_FLOW_BATCH = 128 };

typedef struct myr_flow_readers {
  uint32_t count;
  const myr_flow *flows[MYR_FLOW_BATCH];
  myr_vec3 positions[MYR_FLOW_BATCH];
  float way_x[MYR_FLOW_BATCH], way_z[MYR_FLOW_BATCH];
} myr_flow_readers;

/* Gives the way that myr_flow_read would to those who are on the way with no wall, passage or goal
 * near, as most are, and zero to the others. */
void myr_flow_read_in_the_open(myr_flow_readers *readers);

/* state.c */
void myr_flow_visit(const myr_flow *flow, myr_visitor *visitor);
void myr_flow_store_visit(const myr_flow_store *store, myr_visitor *visitor);
/* Whether those that came from a file can safely go on. The store is checked first, and the fields'
 * tiles must add up to `held`. */
bool myr_flow_store_is_sound(const myr_flow_store *store, const myr_terrain *terrain,
                             uint32_t held);
bool myr_flow_is_sound(const myr_flow *flow);

#endif
