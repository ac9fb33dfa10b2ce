/* Fields, finished or not, for hashes, snapshots and saves. */
#include "base/text.h"
#include "route/flow.h"

#define STATE(member) MYR_BYTES(myr_flow_state, member)
#define UP_TO(member, most) MYR_WHOLE(myr_flow_state, member, most)

void myr_flow_visit(const myr_flow *flow, myr_visitor *visitor) {
  static const myr_field state[] = {STATE(layout),
                                    STATE(span),
                                    UP_TO(digs, 1),
                                    STATE(keys),
                                    STATE(gangways),
                                    STATE(material),
                                    STATE(goal_count),
                                    MYR_FIELD(myr_flow_state, goal_height, MYR_FIELD_HEIGHT, 0, 0),
                                    UP_TO(is_loose, 1),
                                    STATE(first_tile),
                                    STATE(tile_count),
                                    UP_TO(is_whole, 1),
                                    UP_TO(has_new_goals, 1),
                                    UP_TO(has_new_tiles, 1),
                                    UP_TO(is_restarting, 1),
                                    UP_TO(phase, MYR_FLOW_LOWER),
                                    STATE(passes),
                                    STATE(cursor),
                                    STATE(listed),
                                    STATE(last_listed),
                                    STATE(level),
                                    STATE(far),
                                    STATE(far_level),
                                    STATE(trailing),
                                    UP_TO(is_catching_up, 1),
                                    UP_TO(heeds_crowds, 1),
                                    UP_TO(is_refreshing, 1),
                                    STATE(whole_since),
                                    STATE(ring),
                                    {0}};
  static const myr_field goal[] = {
      MYR_PLACE(myr_flow_goal, area), MYR_PLACE(myr_flow_goal, within), {0}};
  char name[32];
  myr_text text = myr_text_make(name, sizeof name);
  myr_text_add(&text, "field%u", flow->number);
  MYR_VISIT(visitor, name, MYR_PART_SEARCH, state, &flow->state);
  myr_text_add(&text, "_goals");
  MYR_VISIT_ARRAY(visitor, name, MYR_PART_SEARCH, goal, flow->goals, flow->state.goal_count,
                  flow->goal_capacity);
}

void myr_flow_store_visit(const myr_flow_store *store, myr_visitor *visitor) {
  static const myr_field state[] = {MYR_BYTES(myr_flow_store_state, used),
                                    MYR_BYTES(myr_flow_store_state, first_free),
                                    MYR_BYTES(myr_flow_store_state, free_count),
                                    MYR_WHOLE(myr_flow_store_state, has_zone_tolls, 1),
                                    {0}};
  static const myr_field tile[] = {MYR_BYTES(myr_flow_tile, digest),
                                   MYR_BYTES(myr_flow_tile, place),
                                   MYR_BYTES(myr_flow_tile, following),
                                   MYR_BYTES(myr_flow_tile, owner),
                                   MYR_WHOLE(myr_flow_tile, is_new, 1),
                                   MYR_BYTES(myr_flow_tile, highest_toll),
                                   {0}};
  const myr_part part = MYR_PART_SEARCH;
  MYR_VISIT(visitor, "field_store", part, state, &store->state);
  /* The first tile never changes. A count that is too large must not wrap. */
  uint32_t tiles = myr_min_u32(store->state.used - 1, store->capacity), room = store->capacity - 1;
  MYR_VISIT_ARRAY(visitor, "field_tiles", part, tile, store->tiles + 1, tiles, room);
  tiles *= MYR_FLOW_AREA;
  room *= MYR_FLOW_AREA;
  MYR_VISIT_ARRAY(visitor, "field_distances", part, myr_any_bytes, store->distance + MYR_FLOW_AREA,
                  tiles, room);
  MYR_VISIT_ARRAY(visitor, "field_lists", part, myr_any_bytes, store->next + MYR_FLOW_AREA, tiles,
                  room);
  MYR_VISIT_ARRAY(visitor, "field_kinds", part, myr_any_bytes, store->kind + MYR_FLOW_AREA, tiles,
                  room);
  MYR_VISIT_ARRAY(visitor, "field_tolls", part, myr_any_bytes, store->toll + MYR_FLOW_AREA, tiles,
                  room);
  if (store->zone_toll && (store->state.has_zone_tolls || visitor->includes_idle))
    MYR_VISIT_ARRAY(visitor, "field_zone_tolls", part, myr_any_bytes,
                    store->zone_toll + MYR_FLOW_AREA, tiles, room);
}

/* Whether a list has just `count` tiles, all of one owner. Lists of different owners share none. */
static bool tiles_are_sound(const myr_flow_store *store, uint32_t tile, uint32_t count,
                            uint32_t owner) {
  for (; tile && count && tile < store->state.used && store->tiles[tile].owner == owner; count--)
    tile = store->tiles[tile].following;
  return !tile && !count;
}

bool myr_flow_store_is_sound(const myr_flow_store *store, const myr_terrain *terrain,
                             uint32_t held) {
  const myr_flow_store_state *state = &store->state;
  bool sound = state->used && state->used <= store->capacity && state->free_count < state->used &&
               state->free_count + held + 1 == state->used &&
               (store->zone_toll || !state->has_zone_tolls) &&
               tiles_are_sound(store, state->first_free, state->free_count, 0);
  for (uint32_t tile = 1; sound && tile < state->used; tile++)
    sound = store->tiles[tile].place < myr_flow_place_count(terrain);
  return sound;
}

static bool is_inner(const myr_flow *flow, uint32_t cell) {
  if (cell / MYR_FLOW_AREA >= flow->store->state.used)
    return false;
  const myr_flow_tile *tile = &flow->store->tiles[cell / MYR_FLOW_AREA];
  return tile->owner == flow->number + 1 &&
         myr_is_inside(
             flow->terrain,
             (int32_t)(tile->place % flow->tiles_across * MYR_FLOW_SIDE + cell % MYR_FLOW_SIDE),
             (int32_t)(tile->place / flow->tiles_across * MYR_FLOW_SIDE +
                       cell / MYR_FLOW_SIDE % MYR_FLOW_SIDE));
}

/* Takes its length from `*linked`. Lists that shared cells would share their last one, which `ends`
 * would show. */
static bool list_is_sound(const myr_flow *flow, uint32_t cell, uint32_t *linked, uint32_t *ends,
                          uint32_t count) {
  for (ends[count] = 0; cell != MYR_FLOW_END; cell = flow->store->next[cell]) {
    if (!is_inner(flow, cell) || !(*linked)--)
      return false;
    ends[count] = cell;
  }
  for (uint32_t i = 0; ends[count] && i < count; i++)
    if (ends[i] == ends[count])
      return false;
  return true;
}

static bool lists_are_sound(const myr_flow *flow, uint32_t linked) {
  const myr_flow_state *state = &flow->state;
  uint32_t ends[MYR_FLOW_RING + 2], cell = state->listed;
  if (!list_is_sound(flow, state->listed, &linked, ends, 0) ||
      (ends[0] && (state->phase == MYR_FLOW_IDLE || state->phase == MYR_FLOW_LOWER ||
                   (state->phase != MYR_FLOW_SEED && ends[0] != state->last_listed))))
    return false;
  while (state->phase == MYR_FLOW_RAISE && cell != state->cursor && cell != MYR_FLOW_END)
    cell = flow->store->next[cell];
  bool sound = (state->phase != MYR_FLOW_RAISE || cell == state->cursor) &&
               list_is_sound(flow, state->far, &linked, ends, 1);
  for (uint32_t i = 0; sound && i < MYR_FLOW_RING; i++)
    sound = list_is_sound(flow, state->ring[i], &linked, ends, i + 2);
  return sound && !linked;
}

bool myr_flow_is_sound(const myr_flow *flow) {
  const myr_flow_state *state = &flow->state;
  const myr_flow_store *store = flow->store;
  uint32_t linked = 0;
  bool has_cursor = state->phase != MYR_FLOW_SCAN || !state->cursor;
  if (state->tile_count >= store->state.used ||
      !tiles_are_sound(store, state->first_tile, state->tile_count, flow->number + 1))
    return false;
  for (uint32_t tile = state->first_tile; tile; tile = store->tiles[tile].following) {
    has_cursor |= tile == state->cursor;
    for (uint32_t cell = tile * MYR_FLOW_AREA; cell < (tile + 1) * MYR_FLOW_AREA; cell++) {
      linked += store->next[cell] != 0;
      if ((store->kind[cell] != MYR_FLOW_BLOCKED || store->distance[cell] != MYR_FLOW_WALL) &&
          !is_inner(flow, cell))
        return false;
    }
  }
  return has_cursor && myr_clearance_of_span(flow->terrain, state->span) &&
         (state->material == MYR_NONE || state->material < flow->terrain->material_count) &&
         lists_are_sound(flow, linked);
}
