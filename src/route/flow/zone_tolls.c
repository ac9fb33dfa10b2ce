/* What the game's zones add to the cost of a field's cells. They are a layer of tolls beside the
 * crowd's. Unlike those they are exact, and a change to them is repaired like an edit. */
#include "base/hash.h"
#include "route/flow.h"

enum { FEW_TILES = 256 }; /* up to which a corridor spreads from one zone to the next at once */

/* Goes through the parts of zones that lie over a tile. A tile may hold parts of several charts,
 * each on whole tiles of the terrain's own, so it goes a quarter at a time. */
typedef struct zone_cursor {
  const myr_flow *flow;
  myr_cell corner;
  uint32_t next_quarter;
  myr_cell_range quarter;
  myr_shift shift;
  myr_box near;
  const myr_zone *zone, *next_zone;
  myr_cell_range cells;
  const myr_influence *layer; /* the zone's, or NULL */
  uint64_t influence;         /* its digest over the quarter */
} zone_cursor;

static zone_cursor overlaps_of(const myr_flow *flow, uint32_t tile) {
  const myr_zones *zones = flow->store->zones;
  return (zone_cursor){flow, flow->store->edges[tile].corner,
                       .next_zone = zones->of + zones->state.top};
}

static void enter_quarter(zone_cursor *o) {
  const myr_terrain *terrain = o->flow->terrain;
  int32_t x = o->corner.x + (int32_t)(o->next_quarter % 2) * MYR_TILE,
          z = o->corner.z + (int32_t)(o->next_quarter / 2) * MYR_TILE;
  o->next_quarter++;
  o->quarter = myr_common_range((myr_cell_range){x, z, x + MYR_TILE - 1, z + MYR_TILE - 1},
                                (myr_cell_range){1, 1, terrain->width, terrain->depth});
  if (myr_is_empty_range(o->quarter))
    return;
  myr_cell first = {o->quarter.x0, o->quarter.z0};
  myr_vec2 low = myr_place_in_cell(terrain, first, -1),
           high = myr_place_in_cell(terrain, first, MYR_TILE + 1);
  o->shift = myr_shift_of(terrain, first);
  o->near = myr_box_over((myr_area){low.x, low.z, high.x, high.z});
  o->next_zone = o->flow->store->zones->of;
}

static bool next_overlap(zone_cursor *o) {
  const myr_zones *zones = o->flow->store->zones;
  for (;;) {
    while (o->next_zone == zones->of + zones->state.top) {
      if (o->next_quarter == 4)
        return false;
      enter_quarter(o);
    }
    o->zone = o->next_zone++;
    if (!myr_zone_applies(o->zone, o->flow->audience) || !myr_boxes_meet(o->zone->box, o->near))
      continue;
    myr_cell_range c = myr_columns_under(o->flow->terrain, myr_box_area(o->zone->box));
    o->cells = myr_common_range(o->quarter, (myr_cell_range){c.x0 + o->shift.x, c.z0 + o->shift.z,
                                                             c.x1 + o->shift.x, c.z1 + o->shift.z});
    o->layer = myr_zone_layer(zones, o->zone);
    o->influence = o->layer ? myr_influence_digest(o->layer, myr_box_area(o->near)) : 0;
    if (!myr_is_empty_range(o->cells) && (!o->layer || o->influence))
      return true;
  }
}

static uint32_t toll_for(float cost) {
  return (uint32_t)(myr_min(cost, MYR_MAX_COST) * MYR_FLOW_UNIT + 0.5F);
}

static uint32_t toll_in(const zone_cursor *o, myr_cell cell) {
  const myr_terrain *terrain = o->flow->terrain;
  return toll_for(o->zone->cost * (o->layer ? myr_influence_at(o->layer, myr_ground_of(terrain),
                                                               myr_cell_centre(terrain, cell))
                                            : 1));
}

uint64_t myr_flow_zone_digest(const myr_flow *flow, uint32_t tile) {
  uint64_t digest = 0;
  for (zone_cursor o = overlaps_of(flow, tile); next_overlap(&o);) {
    const float heights[] = {o.zone->box.low.y, o.zone->box.high.y};
    uint32_t parts[7] = {(uint32_t)o.cells.x0, (uint32_t)o.cells.z0, (uint32_t)o.cells.x1,
                         (uint32_t)o.cells.z1, toll_for(o.zone->cost)};
    digest += o.influence;
    if (flow->terrain->floors)
      memcpy(parts + 5, heights, sizeof heights);
    for (uint32_t i = 0; i < MYR_COUNT_OF(parts); i++)
      digest = myr_mix(digest + 1, parts[i]);
  }
  return digest;
}

static bool add_up_zones(const myr_flow *flow, uint32_t tile, uint16_t *tolls) {
  bool has_any = false;
  for (zone_cursor o = overlaps_of(flow, tile); next_overlap(&o); has_any = true)
    for (myr_cell at = {0, o.cells.z0}; at.z <= o.cells.z1; at.z++)
      for (at.x = o.cells.x0; at.x <= o.cells.x1; at.x++) {
        uint16_t *toll = &tolls[(at.z - o.corner.z) * MYR_FLOW_SIDE + at.x - o.corner.x];
        if (myr_is_between(flow->terrain, at, o.zone->box.low.y, o.zone->box.high.y))
          *toll = (uint16_t)myr_min_u32(*toll + toll_in(&o, at), MYR_MAX_COST * MYR_FLOW_UNIT);
      }
  return has_any;
}

void myr_flow_set_zone_tolls(myr_flow *flow, uint32_t tile, bool repairs) {
  myr_flow_store *store = flow->store;
  uint16_t tolls[MYR_FLOW_AREA] = {0};
  if (!add_up_zones(flow, tile, tolls) && !store->state.has_zone_tolls)
    return;
  if (!store->state.has_zone_tolls)
    memset(store->zone_toll, 0, store->state.used * sizeof tolls);
  store->state.has_zone_tolls = true;
  flow->is_plain = false;
  for (uint32_t i = 0, cell = tile * MYR_FLOW_AREA; i < MYR_FLOW_AREA; i++, cell++) {
    uint32_t *distance = &store->distance[cell];
    bool is_wrong =
        repairs && store->zone_toll[cell] != tolls[i] && *distance && *distance != MYR_FLOW_WALL;
    store->zone_toll[cell] = tolls[i];
    *distance |= is_wrong ? MYR_FLOW_STALE : 0;
    if (is_wrong && !store->next[cell])
      myr_flow_list(flow, cell);
  }
}

/* A corridor must leave room in the store for others. */
static void cover_columns(myr_flow *flow, myr_cell_range columns) {
  for (uint32_t chart = 0; chart < myr_chart_count(flow->terrain); chart++)
    if (myr_flow_store_room(flow->store) > flow->store->capacity / 8)
      myr_flow_cover(flow, myr_range_in_chart(flow->terrain, chart, columns));
}

/* The margin lets a way begin to turn aside in good time. Of a vast zone it takes only the rim. */
static void cover_round(myr_flow *flow, const myr_zone *zone) {
  myr_cell_range r = myr_columns_under(flow->terrain, myr_box_area(zone->box));
  int32_t side = myr_max_i32(r.x1 - r.x0, r.z1 - r.z0);
  if (side <= MYR_FLOW_SIDE * 8) {
    cover_columns(flow, myr_grown_range(r, myr_max_i32(side / 2, MYR_FLOW_SIDE)));
    return;
  }
  const myr_cell_range rim[] = {{r.x0, r.z0, r.x1, r.z0},
                                {r.x0, r.z1, r.x1, r.z1},
                                {r.x0, r.z0, r.x0, r.z1},
                                {r.x1, r.z0, r.x1, r.z1}};
  for (uint32_t i = 0; i < MYR_COUNT_OF(rim); i++)
    cover_columns(flow, myr_grown_range(rim[i], MYR_FLOW_SIDE));
}

/* Influence has no edge of its own, so the corridor grows for as long as it meets any. */
static void cover_round_influence(myr_flow *flow, const zone_cursor *o) {
  cover_columns(flow,
                myr_grown_range(myr_columns_under(flow->terrain, myr_box_area(o->near)), MYR_TILE));
}

void myr_flow_widen_at_zones(myr_flow *flow) {
  const myr_zones *zones = flow->store->zones;
  uint8_t is_met[MYR_MAX_COST_ZONES] = {0};
  /* New tiles go to the head of the list, so each round looks only at those of the one before. */
  for (uint32_t seen = 0; flow->state.first_tile != seen;) {
    uint32_t first = flow->state.first_tile;
    for (uint32_t tile = first; tile != seen; tile = flow->store->tiles[tile].following)
      for (zone_cursor o = overlaps_of(flow, tile); next_overlap(&o);)
        if (o.layer) {
          cover_round_influence(flow, &o);
        } else if (!is_met[o.zone - zones->of]) {
          is_met[o.zone - zones->of] = true;
          cover_round(flow, o.zone);
        }
    seen = flow->state.tile_count < FEW_TILES ? first : flow->state.first_tile;
  }
}
