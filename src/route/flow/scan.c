/* Finding which of a field's cells an edit or a new goal has changed, a tile at a time. */
#include "route/flow.h"

/* Of work, since looking at a cell is that much quicker than solving it. */
enum { CELLS_A_UNIT = 16, TOLLS_A_UNIT = 8 };

enum { IF_PASSED = 1, EVEN_IF_BLOCKED };

typedef struct patch {
  myr_cell corner;
  myr_cell_range range; /* the tile's cells that are on the terrain */
  bool has_goals;
  uint8_t goal[MYR_FLOW_SIDE][MYR_FLOW_SIDE]; /* only if it has any */
} patch;

static void mark_goal(patch *p, myr_cell anchor, uint8_t when) {
  if (!p->has_goals)
    memset(p->goal, 0, sizeof p->goal);
  p->has_goals = true;
  p->goal[anchor.z - p->corner.z][anchor.x - p->corner.x] = when;
}

static myr_cell_range columns_near(const myr_flow *flow, myr_area a, float reach) {
  float back = (myr_anchor_middle(flow->state.span) - 0.5F) * flow->terrain->cell_size;
  return myr_columns_under(flow->terrain, (myr_area){a.x0 - back - reach, a.z0 - back - reach,
                                                     a.x1 - back + reach, a.z1 - back + reach});
}

/* Near enough counts only along a clear line, unless the goal is in a wall or cannot be reached. */
static bool is_in_goal(const myr_flow *flow, const myr_flow_goal *goal, myr_cell anchor,
                       bool is_under) {
  const myr_terrain *terrain = flow->terrain;
  myr_vec3 at = myr_anchor_centre(terrain, flow->clearance, anchor);
  myr_vec3 to = {myr_clamp(at.x, goal->area.x0, goal->area.x1),
                 terrain->floors && !isnan(flow->state.goal_height) ? flow->state.goal_height
                                                                    : at.y,
                 myr_clamp(at.z, goal->area.z0, goal->area.z1)};
  if (is_under && fabsf(to.y - at.y) <= terrain->storey)
    return true;
  if (myr_distance(myr_flat(at), myr_flat(to)) > goal->within)
    return false;
  if (flow->state.is_loose || !myr_is_open(terrain, to))
    return fabsf(to.y - at.y) <= myr_max(goal->within, terrain->storey);
  return myr_line_is_clear(terrain, at, to, 0);
}

/* A tile may hold parts of several charts, each on whole tiles of the terrain's own. */
static myr_cell_range quarter_of(const patch *p, uint32_t quarter) {
  int32_t x = p->corner.x + (int32_t)(quarter % 2) * MYR_TILE,
          z = p->corner.z + (int32_t)(quarter / 2) * MYR_TILE;
  _Static_assert(MYR_FLOW_SIDE == MYR_TILE * 2, "a field's tile is four of the terrain's");
  return myr_common_range(p->range, (myr_cell_range){x, z, x + MYR_TILE - 1, z + MYR_TILE - 1});
}

static myr_cell_range goal_cells_in(const myr_flow *flow, myr_cell_range quarter,
                                    myr_cell_range columns) {
  if (myr_is_empty_range(quarter))
    return quarter;
  myr_shift s = myr_shift_of(flow->terrain, (myr_cell){quarter.x0, quarter.z0});
  return myr_common_range(quarter, (myr_cell_range){columns.x0 + s.x, columns.z0 + s.z,
                                                    columns.x1 + s.x, columns.z1 + s.z});
}

static void mark_area(const myr_flow *flow, const myr_flow_goal *goal, patch *p) {
  myr_cell_range near = columns_near(flow, goal->area, goal->within),
                 under = columns_near(flow, goal->area, 0);
  for (uint32_t quarter = 0; quarter < 4; quarter++) {
    myr_cell_range r = goal_cells_in(flow, quarter_of(p, quarter), near);
    for (myr_cell at = {r.x0, r.z0}; at.z <= r.z1; at.z++)
      for (at.x = r.x0; at.x <= r.x1; at.x++) {
        myr_cell_range column = myr_range_round(myr_column_of(flow->terrain, at), 0);
        if (myr_is_floor(flow->terrain, at) &&
            is_in_goal(flow, goal, at, !myr_is_empty_range(myr_common_range(column, under))))
          mark_goal(p, at, IF_PASSED);
      }
  }
}

/* An open material must be under the body's middle. A solid one need only be in its square. */
static void mark_material(const myr_flow *flow, patch *p) {
  const myr_terrain *terrain = flow->terrain;
  bool is_solid = terrain->materials[flow->state.material].solid;
  int32_t back = is_solid ? (int32_t)flow->state.span / 2 : 0,
          on = is_solid ? ((int32_t)flow->state.span - 1) / 2 : 0;
  myr_cell_range cells = myr_common_range(
      (myr_cell_range){p->range.x0 - back, p->range.z0 - back, p->range.x1 + on, p->range.z1 + on},
      (myr_cell_range){1, 1, terrain->width, terrain->depth});
  for (int32_t z = cells.z0; z <= cells.z1; z++)
    for (int32_t x = cells.x0; x <= cells.x1; x++) {
      if (terrain->shown[myr_cell_index(terrain, x, z)] != flow->state.material ||
          !myr_is_floor(terrain, (myr_cell){x, z}))
        continue;
      myr_cell_range holding =
          myr_common_range(p->range, (myr_cell_range){x - on, z - on, x + back, z + back});
      for (myr_cell at = {holding.x0, holding.z0}; at.z <= holding.z1; at.z++)
        for (at.x = holding.x0; at.x <= holding.x1; at.x++)
          mark_goal(p, at, is_solid ? EVEN_IF_BLOCKED : IF_PASSED);
    }
}

/* Orders materials by how they hinder a digger. The low byte is the material. */
static uint32_t hindrance(const myr_flow *flow, myr_cell cell) {
  const myr_terrain *terrain = flow->terrain;
  uint8_t material =
      cell.x ? terrain->shown[myr_cell_index(terrain, cell.x, cell.z)] : MYR_FLOW_BLOCKED;
  return !flow->steps[material]               ? UINT32_MAX
         : terrain->materials[material].solid ? flow->steps[material] << 8 | material
                                              : 0;
}

static uint32_t dearest_in_column(const myr_flow *flow, int32_t x, int32_t z) {
  int32_t span = (int32_t)flow->state.span;
  uint32_t dearest = 0;
  for (int32_t line = z - span / 2; line <= z + (span - 1) / 2 && dearest != UINT32_MAX; line++)
    dearest = myr_max_u32(dearest, hindrance(flow, myr_is_inside(flow->terrain, x, line)
                                                       ? (myr_cell){x, line}
                                                       : (myr_cell){0, 0}));
  return dearest;
}

static uint32_t dearest_over_seams(const myr_flow *flow, myr_cell anchor) {
  int32_t span = (int32_t)flow->state.span;
  uint32_t dearest = 0;
  for (int32_t i = 0; i < span * span && dearest != UINT32_MAX; i++)
    dearest = myr_max_u32(
        dearest, hindrance(flow, myr_cell_across(flow->terrain, anchor, i % span - span / 2,
                                                 i / span - span / 2)));
  return dearest;
}

/* The dearest solid in each blocked body's square, from the dearest in each of its columns. */
static void find_dearest(const myr_flow *flow, myr_cell_range range, int32_t z, uint8_t *kinds) {
  _Static_assert(MYR_FLOW_BLOCKED == (uint8_t)UINT32_MAX, "the worst hindrance is blocked");
  int32_t span = (int32_t)flow->state.span, count = range.x1 - range.x0 + 1;
  bool has_seams = myr_has_seam_in(
      flow->terrain, myr_grown_range((myr_cell_range){range.x0, z, range.x1, z}, span / 2));
  uint32_t columns[MYR_FLOW_SIDE + MYR_MAX_BODY_CELLS] = {0};
  for (int32_t i = 0; !has_seams && i < count + span - 1; i++)
    columns[i] = dearest_in_column(flow, range.x0 + i - span / 2, z);
  for (int32_t i = 0; i < count; i++) {
    if (kinds[i] != MYR_FLOW_BLOCKED)
      continue;
    uint32_t dearest = has_seams ? dearest_over_seams(flow, (myr_cell){range.x0 + i, z}) : 0;
    for (int32_t across = 0; across < span; across++)
      dearest = myr_max_u32(dearest, columns[i + across]);
    kinds[i] = dearest ? (uint8_t)dearest : kinds[i];
  }
}

/* A wide body in the open feels the cell under its middle. */
static void find_kinds(const myr_flow *flow, myr_cell_range range, int32_t z, uint8_t *kinds) {
  const myr_terrain *terrain = flow->terrain;
  const uint8_t *cells = terrain->shown + myr_cell_index(terrain, range.x0, z);
  int32_t count = range.x1 - range.x0 + 1;
  if (flow->state.span == 1) {
    for (int32_t i = 0; i < count; i++)
      kinds[i] = flow->steps[cells[i]] ? cells[i] : MYR_FLOW_BLOCKED;
    return;
  }
  uint64_t all = (1ULL << count) - 1,
           open = myr_bits_from(flow->clearance->open[0], range.x0, z) >> (range.x0 & 7) & all;
  for (int32_t i = 0; i < count; i++)
    kinds[i] = open >> i & 1 ? cells[i] : MYR_FLOW_BLOCKED;
  if (flow->state.digs && open != all)
    find_dearest(flow, range, z, kinds);
}

static uint32_t forgotten(uint32_t distance, uint8_t kind) {
  return kind == MYR_FLOW_BLOCKED ? MYR_FLOW_WALL
                                  : myr_min_u32(distance | MYR_FLOW_STALE, MYR_FLOW_NEVER);
}

static void forget_line(uint32_t *restrict distance, uint8_t *restrict kind,
                        const uint8_t *restrict fresh, size_t count) {
  for (size_t i = 0; i < count; i++) {
    kind[i] = fresh[i];
    distance[i] = forgotten(distance[i], fresh[i]);
  }
}

/* For a tile with no goal, whose cells are as they were in the last pass. */
static void forget_tile(uint32_t *restrict distance, const uint8_t *restrict kind) {
  for (size_t i = 0; i < MYR_FLOW_AREA; i++)
    distance[i] |= kind[i] == MYR_FLOW_BLOCKED ? MYR_FLOW_WALL : MYR_FLOW_STALE;
}

/* What the last pass could not reach must not be followed during this one. */
static void forget_unreached(uint32_t *distance) {
  for (size_t i = 0; i < MYR_FLOW_AREA; i++)
    distance[i] = distance[i] & MYR_FLOW_STALE ? distance[i] | MYR_FLOW_NEVER : distance[i];
}

/* For a line that has no goal now. */
static bool is_line_as_it_was(const uint32_t *distance, const uint8_t *kind, const uint8_t *fresh,
                              size_t count) {
  uint32_t had_goal = 0;
  for (size_t i = 0; i < count; i++)
    had_goal |= distance[i] == 0;
  return !had_goal && memcmp(kind, fresh, count) == 0;
}

static void scan_line(myr_flow *flow, const patch *p, int32_t z, bool forgets) {
  const myr_flow_store *store = flow->store;
  uint8_t kinds[MYR_FLOW_SIDE] = {0};
  uint32_t first = myr_flow_cell(flow, (myr_cell){p->range.x0, z}),
           count = (uint32_t)(p->range.x1 - p->range.x0 + 1);
  const uint8_t *goals = &p->goal[z - p->corner.z][p->range.x0 - p->corner.x];
  find_kinds(flow, p->range, z, kinds);
  if (forgets)
    forget_line(store->distance + first, store->kind + first, kinds, count);
  if (!p->has_goals &&
      (forgets || is_line_as_it_was(store->distance + first, store->kind + first, kinds, count)))
    return;
  for (uint32_t i = 0; i < count; i++) {
    uint32_t *distance = &store->distance[first + i];
    bool is_goal =
        p->has_goals && goals[i] >= (kinds[i] == MYR_FLOW_BLOCKED ? EVEN_IF_BLOCKED : IF_PASSED);
    if (is_goal == (*distance == 0) && kinds[i] == store->kind[first + i])
      continue;
    store->kind[first + i] = kinds[i];
    *distance = is_goal ? 0 : forgotten(*distance, kinds[i]);
    if (!store->next[first + i])
      myr_flow_list(flow, first + i);
  }
}

/* The wave enters a new tile from those that were there before. */
static void list_ways_in(myr_flow *flow, uint32_t tile) {
  const myr_flow_store *store = flow->store;
  bool has_more = store->edges[tile].has_seams || store->edges[tile].has_passages;
  for (uint32_t i = 0, cell = tile * MYR_FLOW_AREA; i < MYR_FLOW_AREA; i++, cell++) {
    bool is_on_edge = (i + 1) % MYR_FLOW_SIDE < 2 || (i / MYR_FLOW_SIDE + 1) % MYR_FLOW_SIDE < 2;
    if ((is_on_edge || has_more) && store->distance[cell] != MYR_FLOW_WALL && !store->next[cell] &&
        (is_on_edge || myr_is_on_seam(flow->terrain, myr_flow_anchor(flow, cell)) ||
         myr_is_gangway_end(flow->clearance, myr_flow_anchor(flow, cell))))
      myr_flow_list(flow, cell);
  }
}

static uint64_t digest_of_cells(const myr_terrain *terrain, myr_cell_range cells) {
  enum { MOST_TILES = 256 };
  myr_cell_range r =
      myr_common_range(cells, (myr_cell_range){1, 1, terrain->width, terrain->depth});
  r = (myr_cell_range){r.x0 / MYR_TILE, r.z0 / MYR_TILE, r.x1 / MYR_TILE, r.z1 / MYR_TILE};
  if ((r.x1 - r.x0 + 1) * (r.z1 - r.z0 + 1) > MOST_TILES)
    return terrain->layout;
  uint64_t digest = 0;
  for (int32_t z = r.z0; z <= r.z1; z++)
    for (int32_t x = r.x0; x <= r.x1; x++)
      digest ^= terrain->tiles[(uint32_t)z * terrain->tiles_across + (uint32_t)x];
  return digest;
}

/* Of all the cells that its anchors' squares and its lines to the goals can touch. */
static uint64_t digest_of_patch(const myr_flow *flow, const patch *p) {
  const myr_terrain *terrain = flow->terrain;
  myr_cell_range read = myr_grown_range(p->range, (int32_t)flow->state.span / 2);
  if (flow->state.span > 1 && myr_has_seam_in(terrain, read))
    return terrain->layout;
  uint64_t digest = digest_of_cells(terrain, read);
  for (const myr_flow_goal *goal = flow->goals; goal < flow->goals + flow->state.goal_count;
       goal++) {
    if (goal->within == 0)
      continue;
    myr_cell_range near = columns_near(flow, goal->area, goal->within);
    for (uint32_t quarter = 0; quarter < 4; quarter++)
      if (!myr_is_empty_range(goal_cells_in(flow, quarter_of(p, quarter), near))) {
        digest =
            myr_mix(digest, terrain->floors ? terrain->layout
                                            : digest_of_cells(terrain, myr_grown_range(near, 1)));
        break;
      }
  }
  return digest;
}

uint32_t myr_flow_scan_tile(myr_flow *flow, uint32_t tile) {
  const myr_flow_state *state = &flow->state;
  myr_flow_tile *own = &flow->store->tiles[tile];
  patch p; /* large, so only its head is set */
  p.corner = flow->store->edges[tile].corner;
  p.range =
      myr_common_range((myr_cell_range){p.corner.x, p.corner.z, p.corner.x + MYR_FLOW_SIDE - 1,
                                        p.corner.z + MYR_FLOW_SIDE - 1},
                       (myr_cell_range){1, 1, flow->terrain->width, flow->terrain->depth});
  p.has_goals = false;
  uint64_t digest = digest_of_patch(flow, &p) ^
                    (myr_flow_heeds_zones(flow) ? myr_flow_zone_digest(flow, tile) : 0);
  bool is_same = !own->is_new && own->digest == digest;
  if (myr_is_empty_range(p.range) || (is_same && !state->is_restarting))
    return 0;
  if (state->is_refreshing)
    forget_unreached(flow->store->distance + (size_t)tile * MYR_FLOW_AREA);
  uint32_t tolled = state->is_refreshing || own->is_new ? myr_flow_set_tolls(flow, tile) : 0;
  if (!is_same && myr_flow_heeds_zones(flow))
    myr_flow_set_zone_tolls(flow, tile, !state->is_restarting && !own->is_new);
  for (uint32_t i = 0; i < state->goal_count; i++)
    mark_area(flow, &flow->goals[i], &p);
  if (state->material != MYR_NONE)
    mark_material(flow, &p);
  if (is_same && !p.has_goals)
    forget_tile(flow->store->distance + (size_t)tile * MYR_FLOW_AREA,
                flow->store->kind + (size_t)tile * MYR_FLOW_AREA);
  else
    for (int32_t z = p.range.z0; z <= p.range.z1; z++)
      scan_line(flow, &p, z, state->is_restarting || own->is_new);
  if (own->is_new && !state->is_restarting)
    list_ways_in(flow, tile);
  own->digest = digest;
  own->is_new = false;
  return MYR_FLOW_AREA * (state->digs ? state->span : 1) / CELLS_A_UNIT + tolled / TOLLS_A_UNIT;
}
