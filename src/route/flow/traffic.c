#include "route/traffic.h"

#include "base/vec2.h"
#include "route/flow.h"

#define LEAST_BLOCK 5.0F /* radii; finer blocks show single files, which everybody then dodges */

enum { MOST_BLOCKS = 1 << 19, MOST_BUSY_TILES = 1 << 14, PLUGGED_CENSUSES = 480 };

void myr_traffic_reserve(myr_traffic_map *traffic, const myr_terrain *terrain, myr_arena *arena) {
  uint32_t places = myr_flow_place_count(terrain), tiles = myr_min_u32(places, MOST_BUSY_TILES);
  *traffic = (myr_traffic_map){terrain, .tile_room = tiles,
                               .block_room = myr_min_u32(tiles * MYR_FLOW_AREA, MOST_BLOCKS),
                               .tiles_across = myr_flow_places_across(terrain)};
  traffic->tiles = MYR_TAKE(arena, myr_traffic_tile, tiles);
  traffic->blocks = MYR_TAKE(arena, myr_traffic_block, traffic->block_room);
  traffic->tallies = MYR_TAKE(arena, uint64_t, traffic->block_room);
  traffic->tile_at = MYR_TAKE(arena, uint32_t, places);
}

static uint32_t most_tiles(const myr_traffic_map *traffic) {
  return myr_min_u32(traffic->tile_room, traffic->block_room / myr_tile_blocks(traffic));
}

/* A block must not be wider than the tiles that a level's charts are laid on. */
void myr_traffic_size_blocks(myr_traffic_map *traffic, float radius) {
  if (traffic->tile_count)
    return;
  traffic->shift = 0;
  while (traffic->shift < MYR_TILE_BITS &&
         traffic->terrain->cell_size * (float)(1U << traffic->shift) <
             radius * LEAST_BLOCK * 0.999F)
    traffic->shift++;
}

void myr_traffic_clear(myr_traffic_map *traffic) {
  while (traffic->tile_count)
    traffic->tile_at[traffic->tiles[--traffic->tile_count].place] = 0;
  traffic->shift = traffic->counted_for = 0;
  traffic->has_plugs = false;
}

void myr_traffic_drop(myr_traffic_map *traffic, uint32_t tile) {
  uint32_t last = --traffic->tile_count, gone = traffic->tiles[tile].place;
  size_t each = myr_tile_blocks(traffic);
  memmove(traffic->blocks + tile * each, traffic->blocks + last * each,
          each * sizeof *traffic->blocks);
  memmove(traffic->tallies + tile * each, traffic->tallies + last * each,
          each * sizeof *traffic->tallies);
  traffic->tiles[tile] = traffic->tiles[last];
  traffic->tile_at[traffic->tiles[tile].place] = tile + 1;
  traffic->tile_at[gone] = 0;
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
  traffic->tiles[tile].has_plugs = false;
  for (uint32_t i = 0; i < across * across; i++)
    if (b[i].plugged) {
      myr_cell cell = {(int32_t)(place % traffic->tiles_across * MYR_TRAFFIC_SIDE +
                                 (i % across << traffic->shift)),
                       (int32_t)(place / traffic->tiles_across * MYR_TRAFFIC_SIDE +
                                 (i / across << traffic->shift))};
      b[i].plugged = has_firm_body_near(traffic, cell) ? (uint16_t)(b[i].plugged - 1) : 0;
      b[i].plugs = b[i].plugged ? b[i].plugs : 0;
      traffic->tiles[tile].has_plugs |= b[i].plugged != 0;
    }
}

void myr_traffic_age_plugs(myr_traffic_map *traffic) {
  traffic->has_plugs = false;
  for (uint32_t tile = 0; tile < traffic->tile_count; tile++) {
    if (traffic->tiles[tile].has_plugs)
      age_plugs(traffic, tile);
    traffic->has_plugs |= traffic->tiles[tile].has_plugs != 0;
  }
}

void myr_traffic_keep(myr_traffic_map *traffic, uint32_t place) {
  if (!traffic->tile_at[place] && traffic->tile_count < most_tiles(traffic)) {
    size_t each = myr_tile_blocks(traffic), tile = traffic->tile_count++;
    traffic->tile_at[place] = traffic->tile_count;
    traffic->tiles[tile] = (myr_traffic_tile){.place = place};
    memset(traffic->blocks + tile * each, 0, each * sizeof *traffic->blocks);
    memset(traffic->tallies + tile * each, 0, each * sizeof *traffic->tallies);
  }
  if (traffic->tile_at[place])
    traffic->tiles[traffic->tile_at[place] - 1].calm = 0;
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
    uint32_t place = myr_traffic_place(traffic, cell);
    myr_traffic_keep(traffic, place);
    if (traffic->tile_at[place]) {
      myr_traffic_block *b =
          traffic->blocks + myr_traffic_index(traffic, traffic->tile_at[place] - 1, cell);
      traffic->tiles[traffic->tile_at[place] - 1].has_plugs = traffic->has_plugs = true;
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

void myr_traffic_visit(const myr_traffic_map *traffic, myr_visitor *visitor) {
  static const myr_field shift[] = {{"", 0, 0, MYR_FIELD_WHOLE, 0, MYR_TILE_BITS}, {0}};
  static const myr_field tile[] = {MYR_BYTES(myr_traffic_tile, place),
                                   MYR_BYTES(myr_traffic_tile, calm),
                                   MYR_BYTES(myr_traffic_tile, has_plugs),
                                   {0}};
  MYR_VISIT(visitor, "traffic_count", MYR_PART_SEARCH, myr_any_bytes, &traffic->tile_count);
  MYR_VISIT(visitor, "traffic_shift", MYR_PART_SEARCH, shift, &traffic->shift);
  MYR_VISIT(visitor, "traffic_counted_for", MYR_PART_SEARCH, myr_any_bytes, &traffic->counted_for);
  uint32_t tiles = myr_min_u32(traffic->tile_count, traffic->tile_room + 1);
  MYR_VISIT_ARRAY(visitor, "traffic_tiles", MYR_PART_SEARCH, tile, traffic->tiles, tiles,
                  traffic->tile_room);
  MYR_VISIT_ARRAY(visitor, "traffic_blocks", MYR_PART_SEARCH, myr_any_bytes, traffic->blocks,
                  tiles * myr_tile_blocks(traffic), traffic->block_room);
  MYR_VISIT_ARRAY(visitor, "traffic_tallies", MYR_PART_SEARCH, myr_any_bytes, traffic->tallies,
                  tiles * myr_tile_blocks(traffic), traffic->block_room);
}

void myr_traffic_settle(myr_traffic_map *traffic) {
  memset(traffic->tile_at, 0, myr_flow_place_count(traffic->terrain) * sizeof *traffic->tile_at);
  traffic->has_plugs = false;
  for (uint32_t tile = 0; tile < traffic->tile_count; tile++) {
    traffic->tile_at[traffic->tiles[tile].place] = tile + 1;
    traffic->has_plugs |= traffic->tiles[tile].has_plugs != 0;
  }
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
