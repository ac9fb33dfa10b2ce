/* Handing tiles out to fields, and taking them back. */
#include "route/flow.h"

#include <stdlib.h>

uint32_t myr_flow_places_across(const myr_terrain *terrain) {
  return (uint32_t)(terrain->width + 1) / MYR_FLOW_SIDE + 1;
}

uint32_t myr_flow_place_count(const myr_terrain *terrain) {
  return myr_flow_places_across(terrain) * ((uint32_t)(terrain->depth + 1) / MYR_FLOW_SIDE + 1);
}

static myr_cell_range cells_of_place(const myr_terrain *terrain, uint32_t place) {
  int32_t x = (int32_t)(place % myr_flow_places_across(terrain)) * MYR_FLOW_SIDE,
          z = (int32_t)(place / myr_flow_places_across(terrain)) * MYR_FLOW_SIDE;
  return (myr_cell_range){x, z, x + MYR_FLOW_SIDE - 1, z + MYR_FLOW_SIDE - 1};
}

static bool place_has_floor(const myr_terrain *terrain, uint32_t place) {
  myr_cell_range r = myr_common_range(cells_of_place(terrain, place),
                                      (myr_cell_range){1, 1, terrain->width, terrain->depth});
  const myr_floors *floors = terrain->floors;
  bool has_any = !floors && !myr_is_empty_range(r);
  for (int32_t z = r.z0 / MYR_TILE; floors && !myr_is_empty_range(r) && z <= r.z1 / MYR_TILE; z++)
    for (int32_t x = r.x0 / MYR_TILE; x <= r.x1 / MYR_TILE; x++)
      has_any |= floors->tile_has_floor[(uint32_t)z * floors->tiles_across + (uint32_t)x];
  return has_any;
}

uint32_t myr_flow_whole_count(const myr_terrain *terrain) {
  uint32_t count = 0;
  for (uint32_t place = 0; place < myr_flow_place_count(terrain); place++)
    count += place_has_floor(terrain, place);
  return count;
}

static void wall_up_tile(const myr_flow_store *store, size_t tile) {
  memset(store->distance + tile * MYR_FLOW_AREA, 0xff, MYR_FLOW_AREA * sizeof *store->distance);
  memset(store->next + tile * MYR_FLOW_AREA, 0, MYR_FLOW_AREA * sizeof *store->next);
  memset(store->kind + tile * MYR_FLOW_AREA, MYR_FLOW_BLOCKED, MYR_FLOW_AREA);
  memset(store->toll + tile * MYR_FLOW_AREA, 0, MYR_FLOW_AREA);
  if (store->state.has_zone_tolls)
    memset(store->zone_toll + tile * MYR_FLOW_AREA, 0, MYR_FLOW_AREA * sizeof *store->zone_toll);
}

void myr_flow_store_reserve(myr_flow_store *store, uint32_t tiles, myr_arena *arena) {
  size_t count = (size_t)tiles + 1, cells = count * MYR_FLOW_AREA;
  *store = (myr_flow_store){.state.used = 1, .capacity = tiles + 1};
  store->tiles = MYR_TAKE(arena, myr_flow_tile, count);
  store->edges = MYR_TAKE(arena, myr_flow_edges, count);
  store->distance = MYR_TAKE(arena, uint32_t, cells + MYR_FLOW_SIDE); /* for a hint past the end */
  store->next = MYR_TAKE(arena, uint32_t, cells);
  store->kind = MYR_TAKE(arena, uint8_t, cells);
  store->toll = MYR_TAKE(arena, uint8_t, cells);
  if (!arena->failed)
    wall_up_tile(store, 0);
}

/* MYR_NONE past the map's edge. */
static uint32_t place_beside(const myr_flow *flow, uint32_t place, uint32_t side) {
  uint32_t across = flow->tiles_across, x = place % across;
  const uint32_t beside[] = {x ? place - 1 : MYR_NONE, x + 1 < across ? place + 1 : MYR_NONE,
                             place - across, place + across};
  return beside[side] < myr_flow_place_count(flow->terrain) ? beside[side] : MYR_NONE;
}

static void join_edge(const myr_flow *flow, uint32_t tile, uint32_t side, uint32_t beyond) {
  int32_t wrap = (MYR_FLOW_SIDE - 1) * (side < MYR_NORTH ? 1 : MYR_FLOW_SIDE);
  flow->store->edges[tile].steps[side] =
      ((int32_t)beyond - (int32_t)tile) * MYR_FLOW_AREA + (side & 1 ? -wrap : wrap);
}

static void place_tile(const myr_flow *flow, uint32_t tile) {
  uint32_t place = flow->store->tiles[tile].place;
  myr_cell_range cells = cells_of_place(flow->terrain, place);
  flow->tile_at[place] = tile;
  flow->store->edges[tile].corner = (myr_cell){cells.x0, cells.z0};
  /* With those of the cells round it, whose neighbours the wave also looks at. */
  flow->store->edges[tile].has_seams = myr_has_seam_in(flow->terrain, myr_grown_range(cells, 1));
  flow->store->edges[tile].has_passages = myr_has_passage_near(flow->terrain, cells);
  for (uint32_t side = 0; side < 4; side++) {
    uint32_t next = place_beside(flow, place, side),
             beyond = next == MYR_NONE ? 0 : flow->tile_at[next];
    join_edge(flow, tile, side, beyond);
    if (beyond)
      join_edge(flow, beyond, side ^ 1, tile);
  }
}

void myr_flow_find_tiles(myr_flow *flow) {
  memset(flow->tile_at, 0, myr_flow_place_count(flow->terrain) * sizeof *flow->tile_at);
  for (uint32_t tile = flow->state.first_tile; tile; tile = flow->store->tiles[tile].following)
    place_tile(flow, tile);
}

static bool add_tile(myr_flow *flow, uint32_t place) {
  myr_flow_store *store = flow->store;
  if (flow->tile_at[place] || !place_has_floor(flow->terrain, place))
    return true;
  if (!myr_flow_store_room(store))
    return false;
  uint32_t tile = store->state.free_count ? store->state.first_free : store->state.used++;
  if (store->state.free_count) {
    store->state.first_free = store->tiles[tile].following;
    store->state.free_count--;
  }
  store->tiles[tile] =
      (myr_flow_tile){0, place, flow->state.first_tile, flow->number + 1, .is_new = true};
  flow->state.first_tile = tile;
  flow->state.tile_count++;
  flow->state.has_new_tiles = true;
  wall_up_tile(store, tile);
  place_tile(flow, tile);
  return true;
}

bool myr_flow_cover(myr_flow *flow, myr_cell_range cells) {
  myr_cell_range r =
      myr_common_range(cells, (myr_cell_range){1, 1, flow->terrain->width, flow->terrain->depth});
  for (int32_t z = r.z0 / MYR_FLOW_SIDE; !myr_is_empty_range(r) && z <= r.z1 / MYR_FLOW_SIDE; z++)
    for (int32_t x = r.x0 / MYR_FLOW_SIDE; x <= r.x1 / MYR_FLOW_SIDE; x++)
      if (!add_tile(flow, (uint32_t)z * flow->tiles_across + (uint32_t)x))
        return false;
  return true;
}

void myr_flow_cover_line(myr_flow *flow, myr_vec2 from, myr_vec2 to) {
  const myr_terrain *terrain = flow->terrain;
  myr_cell a = myr_column_at(terrain, from), b = myr_column_at(terrain, to);
  b = (myr_cell){myr_min_i32(myr_max_i32(b.x, 1), terrain->columns),
                 myr_min_i32(myr_max_i32(b.z, 1), terrain->rows)};
  int32_t steps = myr_max_i32(abs(b.x - a.x), abs(b.z - a.z)) / MYR_TILE + 1;
  for (int32_t i = 0; i <= steps && myr_has_column(terrain, a); i++) {
    myr_cell at = {a.x + (b.x - a.x) * i / steps, a.z + (b.z - a.z) * i / steps};
    for (uint32_t chart = 0; chart < myr_chart_count(terrain); chart++)
      myr_flow_cover(flow, myr_range_in_chart(terrain, chart, myr_range_round(at, MYR_TILE)));
  }
}

void myr_flow_cover_all(myr_flow *flow) {
  for (uint32_t place = myr_flow_place_count(flow->terrain); place--;)
    add_tile(flow, place);
  flow->state.is_whole = true;
  flow->state.whole_since = flow->state.passes;
}

static void widen_over(myr_flow *flow, myr_cell a, myr_cell b) {
  if (!flow->tile_at[myr_flow_place_of(flow, a)] && !flow->tile_at[myr_flow_place_of(flow, b)])
    return;
  add_tile(flow, myr_flow_place_of(flow, a));
  add_tile(flow, myr_flow_place_of(flow, b));
}

/* New tiles go to the head of the list, so this loop does not meet them. */
void myr_flow_widen(myr_flow *flow) {
  const myr_floors *floors = flow->terrain->floors;
  for (uint32_t tile = flow->state.first_tile; tile; tile = flow->store->tiles[tile].following)
    myr_flow_cover(
        flow, myr_grown_range(cells_of_place(flow->terrain, flow->store->tiles[tile].place), 1));
  for (uint32_t i = 0; floors && i < floors->seam_count; i++)
    widen_over(flow, floors->seams[i].from, floors->seams[i].to);
  for (uint32_t i = 0; i < myr_passage_count(flow->terrain); i++) {
    const myr_gangway *way = myr_gangway_for(flow->terrain, flow->clearance, i, flow->state.keys);
    if (way)
      widen_over(flow, way->from, way->to);
  }
}

void myr_flow_release_tiles(myr_flow *flow) {
  myr_flow_store *store = flow->store;
  while (flow->state.first_tile) {
    uint32_t tile = flow->state.first_tile;
    flow->state.first_tile = store->tiles[tile].following;
    store->tiles[tile] = (myr_flow_tile){.following = store->state.first_free};
    store->state.first_free = tile;
    store->state.free_count++;
  }
  flow->state.tile_count = 0;
  if (store->state.free_count == store->state.used - 1) /* so that saves do not keep them */
    store->state = (myr_flow_store_state){.used = 1};
}
