/* Where the crowd is, which way it is going and how far it is held up, averaged over the last few
 * seconds. Fields take their tolls from this, after Treuille, Cooper and Popović, "Continuum
 * Crowds" (2006). It is kept in square blocks a few bodies wide, and only in those of a field's
 * tiles where bodies have lately touched. */
#ifndef MYR_ROUTE_TRAFFIC_H
#define MYR_ROUTE_TRAFFIC_H

#include "ground/ground.h"

enum {
  MYR_TRAFFIC_SIDE = 32,   /* of a tile, in cells */
  MYR_TRAFFIC_FULL = 4096, /* the `cover` of a block whose area the bodies in it add up to */
  MYR_TOLL_STEEP = 224,    /* a crowd's greatest; each above it is as much as eight plain cells */
  MYR_TOLL_UNIT = 16       /* the toll that doubles the cost of plain ground */
};

#define MYR_CENSUS_SECONDS 0.25F

/* Each is a sum over the bodies, of the ground that they cover... */
typedef struct myr_traffic_block {
  int16_t cover;
  int16_t held;           /* times the share of their speed that they have lost */
  int16_t flow_x, flow_z; /* times the way that they want to go */
  uint16_t plugged;       /* no sum, but the censuses for which parts of it are all but shut */
  uint16_t plugs;         /* a bit for each such part, of four by four */
} myr_traffic_block;

/* Plain data, with no padding. */
typedef struct myr_traffic_tile {
  uint32_t place; /* as a field numbers it */
  uint32_t calm;  /* censuses since anybody in it touched another */
  uint32_t has_plugs;
} myr_traffic_tile;

typedef struct myr_traffic_map {
  const myr_terrain *terrain;
  uint32_t tile_count;
  uint32_t shift;       /* a block is 2 to this power cells wide */
  myr_time counted_for; /* how much of its period the census under way has had */
  bool has_plugs;       /* in any tile */
  uint32_t tile_room, block_room;
  myr_traffic_tile *tiles;
  myr_traffic_block *blocks;
  /* For each block, what the census under way has counted: its four sums, in 16 bits each. The
   * flows have the cover added, so that none is negative and one addition serves all four. */
  uint64_t *tallies;
  uint32_t *tile_at, tiles_across; /* by place: its number plus one, or 0 */
} myr_traffic_map;

/* Some bodies as the last tick left them. */
typedef struct myr_traffic_bodies {
  uint32_t begin, end; /* rows */
  const float *x, *y, *z, *radius, *want_x, *want_z, *vx, *vz;
  const uint8_t *touches;
  bool stand_firm;           /* those who are standing give no way */
  const uint8_t *held;       /* NULL, or not zero for any others who do not */
  const int32_t *priorities; /* NULL, or nor do those whose priority is above the lowest */
  int32_t lowest_priority;
  const uint32_t *layers; /* NULL, or zero for those who are in nobody's way */
} myr_traffic_bodies;

/* Running out of memory is left in the arena. */
void myr_traffic_reserve(myr_traffic_map *traffic, const myr_terrain *terrain, myr_arena *arena);
void myr_traffic_clear(myr_traffic_map *traffic);

/* census.c. A census counts the bodies, which may take several ticks, and then blends its tallies
 * into the blocks. */
void myr_traffic_count(myr_traffic_map *traffic, const myr_traffic_bodies *bodies);
void myr_traffic_finish_census(myr_traffic_map *traffic, const myr_jobs *jobs);

/* If it is empty, this sizes its blocks for bodies of that radius. */
void myr_traffic_size_blocks(myr_traffic_map *traffic, float radius);
/* Gives it a tile there if it has room, and starts that tile's calm again. */
void myr_traffic_keep(myr_traffic_map *traffic, uint32_t place);
void myr_traffic_drop(myr_traffic_map *traffic, uint32_t tile);
/* Once a census. */
void myr_traffic_age_plugs(myr_traffic_map *traffic);

/* A part of a block is 2 to this power cells wide. */
static inline uint32_t myr_part_bits(const myr_traffic_map *traffic) {
  return myr_max_u32(traffic->shift, 2) - 2;
}

/* Of the part that a cell is in. */
static inline uint16_t myr_plug_bit(const myr_traffic_map *traffic, uint32_t x, uint32_t z) {
  return (
      uint16_t)(1U << ((x >> myr_part_bits(traffic)) % 4 + (z >> myr_part_bits(traffic)) % 4 * 4));
}

/* Notes that a body at `at` could not go on that way, for others who give no way. That holds for
 * two minutes, or until they have gone. */
void myr_traffic_plug(myr_traffic_map *traffic, myr_vec3 at, myr_vec2 way, float radius);

bool myr_is_plugged_along(const myr_traffic_map *traffic, myr_vec3 from, myr_vec2 to);

static inline uint32_t myr_tile_blocks(const myr_traffic_map *traffic) {
  return (uint32_t)(MYR_TRAFFIC_SIDE * MYR_TRAFFIC_SIDE) >> traffic->shift % 8 * 2;
}

/* Row by row; NULL if it has none there. */
static inline myr_traffic_block *myr_traffic_in(const myr_traffic_map *traffic, uint32_t place) {
  uint32_t tile = traffic->tile_at[place];
  return tile ? traffic->blocks + (size_t)(tile - 1) * myr_tile_blocks(traffic) : NULL;
}

/* These two take any cell of the terrain or its border. */
static inline uint32_t myr_traffic_place(const myr_traffic_map *traffic, myr_cell cell) {
  return (uint32_t)cell.z / MYR_TRAFFIC_SIDE * traffic->tiles_across +
         (uint32_t)cell.x / MYR_TRAFFIC_SIDE;
}

/* Of the block that holds a cell of that tile. */
static MYR_FORCE_INLINE size_t myr_traffic_index(const myr_traffic_map *traffic, size_t tile,
                                                 myr_cell cell) {
  uint32_t x = (uint32_t)cell.x % MYR_TRAFFIC_SIDE >> traffic->shift,
           z = (uint32_t)cell.z % MYR_TRAFFIC_SIDE >> traffic->shift;
  size_t across = MYR_TRAFFIC_SIDE >> traffic->shift;
  return (tile * across + z) * across + x;
}

/* NULL where it is not kept. */
static MYR_FORCE_INLINE myr_traffic_block *myr_traffic_at(const myr_traffic_map *traffic,
                                                          myr_cell cell) {
  size_t tile = traffic->tile_at[myr_traffic_place(traffic, cell)];
  return tile ? traffic->blocks + myr_traffic_index(traffic, tile - 1, cell) : NULL;
}

/* What a toll adds to the cost of a cell, in MYR_TOLL_UNITs. */
static inline uint32_t myr_toll_cost(uint32_t toll) {
  return toll + (myr_max_u32(toll, MYR_TOLL_STEEP) - MYR_TOLL_STEEP) * (MYR_TOLL_UNIT * 8 - 1);
}

/* A wall is taken to be as crowded as the block itself, so that it draws nobody. */
static MYR_FORCE_INLINE int32_t myr_cover_beside(const myr_traffic_map *traffic,
                                                 const myr_traffic_block *here, myr_cell cell,
                                                 int32_t dx, int32_t dz) {
  myr_cell beside = {cell.x + dx * (1 << traffic->shift), cell.z + dz * (1 << traffic->shift)};
  if (!myr_is_open_cell(traffic->terrain, beside.x, beside.z))
    return here->cover;
  const myr_traffic_block *b = ((beside.x ^ cell.x) | (beside.z ^ cell.z)) < MYR_TRAFFIC_SIDE
                                   ? here + dx + dz * (MYR_TRAFFIC_SIDE >> traffic->shift)
                                   : myr_traffic_at(traffic, beside);
  return (b ? b : here)->cover;
}

/* How much less the cover is one block on than one block back, along each axis. */
static MYR_FORCE_INLINE myr_vec2 myr_crowd_thinning(const myr_traffic_map *traffic, myr_cell cell) {
  const myr_traffic_block *here = myr_traffic_at(traffic, cell);
  if (!here)
    return (myr_vec2){0, 0};
  return (myr_vec2){(float)(myr_cover_beside(traffic, here, cell, -1, 0) -
                            myr_cover_beside(traffic, here, cell, 1, 0)),
                    (float)(myr_cover_beside(traffic, here, cell, 0, -1) -
                            myr_cover_beside(traffic, here, cell, 0, 1))};
}

/* Starts to fetch what that reads. */
static MYR_FORCE_INLINE void myr_traffic_hint(const myr_traffic_map *traffic, myr_cell cell) {
  const myr_traffic_block *here = myr_traffic_at(traffic, cell);
  if (!here)
    return;
  uint32_t own = (uint32_t)(here - traffic->blocks), line = MYR_TRAFFIC_SIDE >> traffic->shift;
  MYR_HINT(traffic->blocks + (myr_max_u32(own, line) - line));
  MYR_HINT(here);
  MYR_HINT(traffic->blocks + myr_min_u32(own + line, traffic->block_room));
}

/* Turns a way a little towards the side where the crowd is thinner. All who read one field would
 * otherwise pile into whichever lane was last the cheapest. */
static MYR_FORCE_INLINE myr_vec2 myr_ease_off_crowd(myr_vec2 way, myr_vec2 thinning) {
  const float gain = 1.5F / MYR_TRAFFIC_FULL, most = 0.6F; /* tangents of the turn */
  float right = myr_clamp((thinning.z * way.x - thinning.x * way.z) * gain, -most, most);
  float scale = 1 / myr_length(1, right);
  return (myr_vec2){(way.x - way.z * right) * scale, (way.z + way.x * right) * scale};
}

void myr_traffic_visit(const myr_traffic_map *traffic, myr_visitor *visitor);
void myr_traffic_settle(myr_traffic_map *traffic);
bool myr_traffic_is_sound(const myr_traffic_map *traffic);

#endif
