#include "route/traffic.h"

#include "base/vec2.h"
#include "myriad/crowd.h"
#include "route/flow.h"

#define LEAST_BLOCK 5.0F /* radii; finer blocks show single files, which everybody then dodges */
#define GAIN 0.25F       /* the share of a block that comes from the latest census */
#define FIRM_WEIGHT 8.0F /* one that gives no way is like so many who are held up */

#define FREE_COVER 0.25F /* a crowd that is no denser costs nothing to walk with */
#define DENSITY_COST 1.5F
#define DELAY_COST 4.0F
#define OPPOSING_COST 4.0F
#define SAME_WAY 0.7F /* the cosine within which a crowd's way is no hindrance */

/* The tangent by which a walker turns, for each unit by which the cover differs on its two sides:
 */
#define EASING 1.5F
#define MOST_EASING 0.6F

enum {
  MOST_BLOCKS = 1 << 19,
  MOST_BUSY_TILES = 1 << 14,
  CALM_CENSUSES = 24, /* after which a tile is let go */
  PLUGGED_CENSUSES = 480,
  LASTING_DELAY = MYR_TRAFFIC_FULL / 4, /* of a block, for which its tile is kept */
  FULLEST = 20000                       /* of a block's sums, short of overflow */
};

void myr_traffic_reserve(myr_traffic_map *traffic, const myr_terrain *terrain, myr_arena *arena) {
  uint32_t places = myr_flow_place_count(terrain), tiles = myr_min_u32(places, MOST_BUSY_TILES);
  *traffic = (myr_traffic_map){terrain, .tile_room = tiles,
                               .block_room = myr_min_u32(tiles * MYR_FLOW_AREA, MOST_BLOCKS),
                               .tiles_across = myr_flow_places_across(terrain)};
  traffic->tiles = MYR_TAKE(arena, myr_traffic_tile, tiles);
  traffic->blocks = MYR_TAKE(arena, myr_traffic_block, traffic->block_room);
  traffic->tile_at = MYR_TAKE(arena, uint32_t, places);
}

static uint32_t most_tiles(const myr_traffic_map *traffic) {
  return myr_min_u32(traffic->tile_room, traffic->block_room / myr_tile_blocks(traffic));
}

/* A block must not be wider than the tiles that a level's charts are laid on. */
static void size_blocks(myr_traffic_map *traffic, float radius) {
  traffic->shift = 0;
  while (traffic->shift < MYR_TILE_BITS &&
         traffic->terrain->cell_size * (float)(1U << traffic->shift) <
             radius * LEAST_BLOCK * 0.999F)
    traffic->shift++;
}

void myr_traffic_clear(myr_traffic_map *traffic) {
  while (traffic->tile_count)
    traffic->tile_at[traffic->tiles[--traffic->tile_count].place] = 0;
  traffic->shift = 0;
}

static void drop_tile(myr_traffic_map *traffic, uint32_t tile) {
  uint32_t last = --traffic->tile_count, gone = traffic->tiles[tile].place;
  memmove(traffic->blocks + (size_t)tile * myr_tile_blocks(traffic),
          traffic->blocks + (size_t)last * myr_tile_blocks(traffic),
          myr_tile_blocks(traffic) * sizeof *traffic->blocks);
  traffic->tiles[tile] = traffic->tiles[last];
  traffic->tile_at[traffic->tiles[tile].place] = tile + 1;
  traffic->tile_at[gone] = 0;
}

static int16_t faded(int16_t sum, float kept) {
  return (int16_t)(int32_t)((float)sum * kept);
}

/* Those at rest need not touch, and forgetting them would send others back to them. */
static bool has_standing_crowd(myr_traffic_map *traffic, uint32_t tile) {
  const myr_traffic_block *b = traffic->blocks + (size_t)tile * myr_tile_blocks(traffic);
  bool has_any = false;
  for (uint32_t i = 0; i < myr_tile_blocks(traffic); i++)
    has_any |= b[i].held >= LASTING_DELAY || b[i].plugged;
  traffic->tiles[tile].calm = has_any ? 0 : traffic->tiles[tile].calm;
  return has_any;
}

/* Only one who gives no way is held up by more than the ground that it covers. */
static bool has_firm_body_near(const myr_traffic_map *traffic, myr_cell cell) {
  for (int32_t i = 0; i < 9; i++) {
    myr_cell near = {cell.x + (i % 3 - 1) * (1 << traffic->shift),
                     cell.z + (i / 3 - 1) * (1 << traffic->shift)};
    const myr_traffic_block *b =
        myr_is_inside(traffic->terrain, near.x, near.z) ? myr_traffic_at(traffic, near) : NULL;
    if (b && b->held > b->cover + MYR_TRAFFIC_FULL / 64)
      return true;
  }
  return false;
}

static void age_plugs(const myr_traffic_map *traffic, uint32_t tile) {
  uint32_t across = MYR_TRAFFIC_SIDE >> traffic->shift, place = traffic->tiles[tile].place;
  myr_traffic_block *b = traffic->blocks + (size_t)tile * myr_tile_blocks(traffic);
  for (uint32_t i = 0; i < across * across; i++)
    if (b[i].plugged) {
      myr_cell cell = {(int32_t)(place % traffic->tiles_across * MYR_TRAFFIC_SIDE +
                                 (i % across << traffic->shift)),
                       (int32_t)(place / traffic->tiles_across * MYR_TRAFFIC_SIDE +
                                 (i / across << traffic->shift))};
      b[i].plugged = has_firm_body_near(traffic, cell) ? (uint16_t)(b[i].plugged - 1) : 0;
      b[i].plugs = b[i].plugged ? b[i].plugs : 0;
    }
}

void myr_traffic_fade(myr_traffic_map *traffic, float radius) {
  for (uint32_t tile = traffic->tile_count; tile--;)
    if (++traffic->tiles[tile].calm > CALM_CENSUSES && !has_standing_crowd(traffic, tile))
      drop_tile(traffic, tile);
  if (!traffic->tile_count)
    size_blocks(traffic, radius);
  for (uint32_t tile = 0; tile < traffic->tile_count; tile++)
    age_plugs(traffic, tile);
  myr_traffic_block *b = traffic->blocks;
  float kept = 1 - GAIN;
  for (size_t i = 0, count = (size_t)traffic->tile_count * myr_tile_blocks(traffic); i < count; i++)
    b[i] = (myr_traffic_block){
        faded(b[i].cover, kept),  faded(b[i].held, kept), faded(b[i].flow_x, kept),
        faded(b[i].flow_z, kept), b[i].plugged,           b[i].plugs};
}

static void keep_tile(myr_traffic_map *traffic, uint32_t place) {
  if (!traffic->tile_at[place] && traffic->tile_count < most_tiles(traffic)) {
    traffic->tile_at[place] = ++traffic->tile_count;
    memset(myr_traffic_in(traffic, place), 0, myr_tile_blocks(traffic) * sizeof *traffic->blocks);
  }
  if (traffic->tile_at[place])
    traffic->tiles[traffic->tile_at[place] - 1] = (myr_traffic_tile){place, 0};
}

/* Parts are finer than blocks, so that the body's own stays open and its cheapest way is back. */
void myr_traffic_plug(myr_traffic_map *traffic, myr_vec3 at, myr_vec2 way, float radius) {
  const myr_terrain *terrain = traffic->terrain;
  myr_cell own = myr_cell_at(terrain, at);
  uint32_t bits = myr_part_bits(traffic);
  float part = terrain->cell_size * (float)(1U << bits);
  for (int32_t i = 0; own.x && traffic->tile_count && i < 9; i++) {
    int32_t depth = i / 3, side = i % 3 - 1;
    myr_vec2 point = myr_along2(myr_along2(myr_flat(at), way, radius * 2 + part * (float)depth / 2),
                                myr_right_of(way), radius * (float)side);
    myr_cell cell = myr_shifted(myr_column_at(terrain, point), myr_shift_of(terrain, own));
    myr_vec2 off = {(float)((cell.x >> bits) - (own.x >> bits)),
                    (float)((cell.z >> bits) - (own.z >> bits))};
    if (!myr_is_inside(terrain, cell.x, cell.z) || myr_dot2(off, way) < 0.7F)
      continue;
    keep_tile(traffic, myr_traffic_place(traffic, cell));
    myr_traffic_block *b = myr_traffic_at(traffic, cell);
    if (b) {
      b->plugged = PLUGGED_CENSUSES;
      b->plugs |= myr_plug_bit(traffic, (uint32_t)cell.x, (uint32_t)cell.z);
    }
  }
}

bool myr_is_plugged_along(const myr_traffic_map *traffic, myr_vec3 from, myr_vec2 to) {
  enum { MOST_PLACES = 32 };
  float cells = myr_distance(myr_flat(from), to) * traffic->terrain->cells_per_metre;
  uint32_t places = (uint32_t)myr_min(cells * 2 / (float)(1U << traffic->shift) + 1, MOST_PLACES);
  for (uint32_t i = 0; i < places; i++) {
    myr_vec3 at = myr_mix3(from, myr_raised(to, from.y), (float)i / (float)places);
    const myr_traffic_block *b = myr_traffic_at(traffic, myr_cell_at(traffic->terrain, at));
    if (b && b->plugged)
      return true;
  }
  return false;
}

/* What one body adds, in the order of a block's sums. */
typedef struct load {
  float cover, held, flow_x, flow_z;
} load;

static MYR_FORCE_INLINE void add_share(myr_traffic_block *b, load l, float share) {
  if (!b || b->cover > FULLEST || b->held > FULLEST)
    return;
  *b = (myr_traffic_block){(int16_t)(b->cover + (int32_t)(l.cover * share)),
                           (int16_t)(b->held + (int32_t)(l.held * share)),
                           (int16_t)(b->flow_x + (int32_t)(l.flow_x * share)),
                           (int16_t)(b->flow_z + (int32_t)(l.flow_z * share)),
                           b->plugged,
                           b->plugs};
}

/* Shares it among the four blocks round a point, which is in cells. */
static MYR_FORCE_INLINE void spread_load(const myr_traffic_map *traffic, myr_vec2 at, load l) {
  int32_t side = 1 << traffic->shift;
  float per_cell = 1 / (float)side;
  float x = myr_max(at.x * per_cell - 0.5F, 0), z = myr_max(at.z * per_cell - 0.5F, 0);
  myr_cell first = {(int32_t)x, (int32_t)z};
  float east = x - (float)first.x, south = z - (float)first.z;
  myr_cell corner = {first.x * side, first.z * side};
  if (corner.x % MYR_FLOW_SIDE + side < MYR_FLOW_SIDE &&
      corner.z % MYR_FLOW_SIDE + side < MYR_FLOW_SIDE && corner.x <= traffic->terrain->width &&
      corner.z <= traffic->terrain->depth) { /* as usual, all are in one tile */
    myr_traffic_block *b = myr_traffic_at(traffic, corner);
    for (int32_t i = 0; b && i < 4; i++)
      add_share(b + i % 2 + i / 2 * (MYR_FLOW_SIDE >> traffic->shift), l,
                (i % 2 ? east : 1 - east) * (i / 2 ? south : 1 - south));
    return;
  }
  for (int32_t i = 0; i < 4; i++) {
    myr_cell cell = {(first.x + i % 2) * side, (first.z + i / 2) * side};
    if (cell.x <= traffic->terrain->width && cell.z <= traffic->terrain->depth)
      add_share(myr_traffic_at(traffic, cell), l,
                (i % 2 ? east : 1 - east) * (i / 2 ? south : 1 - south));
  }
}

/* A body that is wider than a block is counted as several points. */
static void add_body(const myr_traffic_map *traffic, myr_vec2 at, float radius, load l) {
  enum { MOST_ACROSS = 8 };
  float width = radius * 1.77F / (float)(1U << traffic->shift); /* of a square as large */
  int32_t across = myr_min_i32((int32_t)width + 1, MOST_ACROSS);
  float each = width / (float)across, area = myr_min(each * each, 1) * GAIN * MYR_TRAFFIC_FULL;
  float step = radius * 1.77F / (float)across, back = step * (float)(across - 1) / 2;
  l = (load){area, area * l.held, area * l.flow_x, area * l.flow_z};
  for (int32_t z = 0; z < across; z++)
    for (int32_t x = 0; x < across; x++)
      spread_load(traffic, (myr_vec2){at.x - back + step * (float)x, at.z - back + step * (float)z},
                  l);
}

static bool stands_firm(const myr_traffic_bodies *b, uint32_t row) {
  return b->stand_firm || (b->held && b->held[row]) ||
         (b->priorities && b->priorities[row] > b->lowest_priority);
}

static load load_of(const myr_traffic_bodies *b, uint32_t row) {
  float x = b->want_x[row], z = b->want_z[row], speed = myr_length(x, z);
  if (speed < 0.01F)
    return (load){1, stands_firm(b, row) ? FIRM_WEIGHT : 1, 0, 0};
  float per_speed = 1 / speed, made = (b->vx[row] * x + b->vz[row] * z) * per_speed * per_speed;
  return (load){1, 1 - myr_clamp(made, 0, 1), x * per_speed, z * per_speed};
}

void myr_traffic_count(myr_traffic_map *traffic, const myr_traffic_bodies *b) {
  const myr_terrain *terrain = traffic->terrain;
  for (uint32_t row = 0; row < b->count; row++) {
    if (b->layers && !b->layers[row])
      continue;
    myr_vec3 position = {b->x[row], b->y[row], b->z[row]};
    myr_cell cell = myr_cell_at(terrain, position);
    uint32_t place = myr_traffic_place(traffic, cell);
    if (cell.x && b->touches[row] & MYR_TOUCHES_BODY)
      keep_tile(traffic, place);
    if (!cell.x || !traffic->tile_at[place])
      continue;
    myr_vec2 at = myr_to_grid(terrain, myr_flat(position));
    myr_shift shift = myr_shift_of(terrain, cell);
    add_body(traffic, (myr_vec2){at.x + (float)shift.x, at.z + (float)shift.z},
             b->radius[row] * terrain->cells_per_metre, load_of(b, row));
  }
}

float myr_crowd_cost(myr_traffic_block block, myr_vec2 way) {
  float cover = block.cover, along = (float)block.flow_x * way.x + (float)block.flow_z * way.z;
  return (DENSITY_COST * myr_max(cover - FREE_COVER * MYR_TRAFFIC_FULL, 0) +
          DELAY_COST * (float)block.held + OPPOSING_COST * myr_max(cover * SAME_WAY - along, 0)) /
         MYR_TRAFFIC_FULL;
}

/* A wall is taken to be as crowded as the block itself, so that it draws nobody. */
static MYR_FORCE_INLINE int32_t cover_beside(const myr_traffic_map *traffic,
                                             const myr_traffic_block *here, myr_cell cell,
                                             int32_t dx, int32_t dz) {
  myr_cell beside = {cell.x + dx * (1 << traffic->shift), cell.z + dz * (1 << traffic->shift)};
  if (!myr_is_open_cell(traffic->terrain, beside.x, beside.z))
    return here->cover;
  const myr_traffic_block *b = ((beside.x ^ cell.x) | (beside.z ^ cell.z)) < MYR_FLOW_SIDE
                                   ? here + dx + dz * (MYR_FLOW_SIDE >> traffic->shift)
                                   : myr_traffic_at(traffic, beside);
  return (b ? b : here)->cover;
}

myr_vec2 myr_ease_off_crowd(const myr_traffic_map *traffic, myr_cell cell, myr_vec2 way) {
  const myr_traffic_block *here = myr_traffic_at(traffic, cell);
  if (!here)
    return way;
  float x = (float)(cover_beside(traffic, here, cell, -1, 0) -
                    cover_beside(traffic, here, cell, 1, 0)),
        z = (float)(cover_beside(traffic, here, cell, 0, -1) -
                    cover_beside(traffic, here, cell, 0, 1));
  float right =
      myr_clamp((z * way.x - x * way.z) * (EASING / MYR_TRAFFIC_FULL), -MOST_EASING, MOST_EASING);
  float scale = 1 / myr_length(1, right);
  return (myr_vec2){(way.x - way.z * right) * scale, (way.z + way.x * right) * scale};
}

void myr_traffic_visit(const myr_traffic_map *traffic, myr_visitor *visitor) {

  static const myr_field shift[] = {{"", 0, 0, MYR_FIELD_WHOLE, 0, MYR_TILE_BITS}, {0}};
  static const myr_field tile[] = {
      MYR_BYTES(myr_traffic_tile, place), MYR_BYTES(myr_traffic_tile, calm), {0}};
  MYR_VISIT(visitor, "traffic_count", MYR_PART_SEARCH, myr_any_bytes, &traffic->tile_count);
  MYR_VISIT(visitor, "traffic_shift", MYR_PART_SEARCH, shift, &traffic->shift);
  uint32_t tiles = myr_min_u32(traffic->tile_count, traffic->tile_room + 1);
  MYR_VISIT_ARRAY(visitor, "traffic_tiles", MYR_PART_SEARCH, tile, traffic->tiles, tiles,
                  traffic->tile_room);
  MYR_VISIT_ARRAY(visitor, "traffic_blocks", MYR_PART_SEARCH, myr_any_bytes, traffic->blocks,
                  tiles * myr_tile_blocks(traffic), traffic->block_room);
}

void myr_traffic_settle(myr_traffic_map *traffic) {
  memset(traffic->tile_at, 0, myr_flow_place_count(traffic->terrain) * sizeof *traffic->tile_at);
  for (uint32_t tile = 0; tile < traffic->tile_count; tile++)
    traffic->tile_at[traffic->tiles[tile].place] = tile + 1;
}

bool myr_traffic_is_sound(const myr_traffic_map *traffic) {
  bool sound = traffic->tile_count <= most_tiles(traffic);
  for (uint32_t tile = 0; sound && tile < traffic->tile_count; tile++)
    sound = traffic->tiles[tile].place < myr_flow_place_count(traffic->terrain);
  for (uint32_t tile = 0; sound && tile < traffic->tile_count; tile++)
    for (uint32_t other = 0; other < tile; other++)
      sound &= traffic->tiles[other].place != traffic->tiles[tile].place;
  return sound;
}
