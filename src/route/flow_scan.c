/* Finding which of a field's cells an edit or a new goal has changed, a tile at a time. */
#include "route/flow.h"

#include <string.h>

/* Of work, since looking at a cell is that much quicker than solving it. */
enum { CELLS_A_UNIT = 16 };

/* A tile's anchors, and those up and left of it whose squares reach into it. */
enum { WIDEST_SCAN = MYR_TILE + MYR_MAX_BODY_CELLS };

enum { IF_PASSED = 1, EVEN_IF_BLOCKED };

typedef struct patch {
  myr_cell_range range;
  bool has_goals;
  uint8_t goal[WIDEST_SCAN][WIDEST_SCAN]; /* only if it has any */
} patch;

static void mark_goal(patch *p, int32_t x, int32_t z, uint8_t when) {
  if (!p->has_goals)
    memset(p->goal, 0, (size_t)(p->range.z1 - p->range.z0 + 1) * WIDEST_SCAN);
  p->has_goals = true;
  p->goal[z - p->range.z0][x - p->range.x0] = when;
}

static myr_cell_range common(myr_cell_range a, myr_cell_range b) {
  return (myr_cell_range){myr_max_i32(a.x0, b.x0), myr_max_i32(a.z0, b.z0), myr_min_i32(a.x1, b.x1),
                          myr_min_i32(a.z1, b.z1)};
}

static void mark_area(const myr_flow *flow, const myr_flow_goal *goal, patch *p) {
  const myr_terrain *terrain = flow->terrain;
  float back = (float)(flow->state.span - 1) * terrain->cell_size / 2, reach = goal->within;
  myr_area a = goal->area;
  myr_cell_range near = common(
      p->range, myr_cells_under(terrain, (myr_area){a.x0 - back - reach, a.z0 - back - reach,
                                                    a.x1 - back + reach, a.z1 - back + reach}));
  if (near.x0 > near.x1 || near.z0 > near.z1)
    return;
  myr_cell_range under =
      myr_cells_under(terrain, (myr_area){a.x0 - back, a.z0 - back, a.x1 - back, a.z1 - back});
  for (int32_t z = near.z0; z <= near.z1; z++)
    for (int32_t x = near.x0; x <= near.x1; x++) {
      myr_vec2 at = myr_anchor_centre(terrain, flow->clearance, (myr_cell){x, z});
      bool is_under = x >= under.x0 && x <= under.x1 && z >= under.z0 && z <= under.z1;
      if (is_under || myr_length(at.x - myr_clamp(at.x, a.x0, a.x1),
                                 at.z - myr_clamp(at.z, a.z0, a.z1)) <= reach)
        mark_goal(p, x, z, IF_PASSED);
    }
}

/* An open material must be under the body's middle. A solid one need only be in its square. */
static void mark_material(const myr_flow *flow, patch *p) {
  const myr_terrain *terrain = flow->terrain;
  bool is_solid = terrain->materials[flow->state.material].solid;
  int32_t span = (int32_t)flow->state.span, first = is_solid ? 0 : span / 2,
          last = is_solid ? span - 1 : first;
  myr_cell_range cells = common((myr_cell_range){p->range.x0 + first, p->range.z0 + first,
                                                 p->range.x1 + last, p->range.z1 + last},
                                (myr_cell_range){1, 1, terrain->width, terrain->depth});
  for (int32_t z = cells.z0; z <= cells.z1; z++)
    for (int32_t x = cells.x0; x <= cells.x1; x++) {
      if (terrain->cells[myr_cell_index(terrain, x, z)] != flow->state.material)
        continue;
      myr_cell_range holding =
          common(p->range, (myr_cell_range){x - last, z - last, x - first, z - first});
      for (int32_t line = holding.z0; line <= holding.z1; line++)
        for (int32_t at = holding.x0; at <= holding.x1; at++)
          mark_goal(p, at, line, is_solid ? EVEN_IF_BLOCKED : IF_PASSED);
    }
}

/* Orders materials by how they hinder a digger. The low byte is the material. */
static uint32_t hindrance(const myr_flow *flow, uint8_t material) {
  return !flow->steps[material]                     ? UINT32_MAX
         : flow->terrain->materials[material].solid ? flow->steps[material] << 8 | material
                                                    : 0;
}

/* The dearest solid in each body's square, from the dearest in each of its columns. */
static void find_dearest(const myr_flow *flow, myr_cell_range range, int32_t z, uint8_t *kinds) {
  _Static_assert(MYR_FLOW_BLOCKED == (uint8_t)UINT32_MAX, "the worst hindrance is blocked");
  const myr_terrain *terrain = flow->terrain;
  int32_t span = (int32_t)flow->state.span, count = range.x1 - range.x0 + 1;
  uint32_t columns[WIDEST_SCAN + MYR_MAX_BODY_CELLS] = {0};
  for (int32_t i = 0; i < count + span - 1; i++) {
    columns[i] = myr_is_inside(terrain, range.x0 + i, z + span - 1) ? 0 : UINT32_MAX;
    for (int32_t down = 0; down < span && columns[i] != UINT32_MAX; down++)
      columns[i] = myr_max_u32(
          columns[i],
          hindrance(flow, terrain->cells[myr_cell_index(terrain, range.x0 + i, z + down)]));
  }
  for (int32_t i = 0; i < count; i++) {
    uint32_t dearest = 0;
    for (int32_t across = 0; across < span; across++)
      dearest = myr_max_u32(dearest, columns[i + across]);
    kinds[i] = dearest ? (uint8_t)dearest : kinds[i];
  }
}

/* A wide body in the open feels the cell under its middle. */
static void find_kinds(const myr_flow *flow, myr_cell_range range, int32_t z, uint8_t *kinds) {
  const myr_terrain *terrain = flow->terrain;
  const uint8_t *cells = terrain->cells + myr_cell_index(terrain, range.x0, z);
  int32_t count = range.x1 - range.x0 + 1, half = (int32_t)flow->state.span / 2;
  bool is_all_open = true;
  if (!half) {
    for (int32_t i = 0; i < count; i++)
      kinds[i] = flow->steps[cells[i]] ? cells[i] : MYR_FLOW_BLOCKED;
    return;
  }
  for (int32_t i = 0; i < count; i++) {
    bool is_open = myr_bit(flow->clearance->open[0], range.x0 + i, z);
    kinds[i] = is_open ? cells[half * terrain->width + i + half] : MYR_FLOW_BLOCKED;
    is_all_open &= is_open;
  }
  if (flow->state.digs && !is_all_open)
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

/* For a whole tile with no goal, whose cells are as they were in the last pass. */
static void forget_tile(uint32_t *restrict distance, const uint8_t *restrict kind, size_t pitch) {
  for (size_t z = 0; z < MYR_TILE; z++)
    for (size_t x = 0; x < MYR_TILE; x++)
      distance[z * pitch + x] |=
          kind[z * pitch + x] == MYR_FLOW_BLOCKED ? MYR_FLOW_WALL : MYR_FLOW_STALE;
}

static void scan_line(myr_flow *flow, const patch *p, int32_t z) {
  uint8_t kinds[WIDEST_SCAN] = {0};
  uint32_t first = (uint32_t)z * flow->pitch + (uint32_t)p->range.x0,
           count = (uint32_t)(p->range.x1 - p->range.x0 + 1);
  find_kinds(flow, p->range, z, kinds);
  if (flow->state.is_restarting)
    forget_line(flow->distance + first, flow->kind + first, kinds, count);
  for (uint32_t i = 0; i < count && (p->has_goals || !flow->state.is_restarting); i++) {
    uint32_t *distance = &flow->distance[first + i];
    bool is_goal = p->has_goals && p->goal[z - p->range.z0][i] >=
                                       (kinds[i] == MYR_FLOW_BLOCKED ? EVEN_IF_BLOCKED : IF_PASSED);
    if (is_goal == (*distance == 0) && kinds[i] == flow->kind[first + i])
      continue;
    flow->kind[first + i] = kinds[i];
    *distance = is_goal ? 0 : forgotten(*distance, kinds[i]);
    if (!flow->next[first + i])
      myr_flow_list(flow, first + i);
  }
}

/* A wide body's squares reach into other tiles. One that has an edit not yet scanned must be
 * scanned even if that is undone. */
static void mark_tiles_read(myr_flow *flow, myr_cell_range anchors) {
  const myr_terrain *terrain = flow->terrain;
  int32_t back = (int32_t)flow->state.span - 1;
  for (int32_t z = (anchors.z0 - 1) / MYR_TILE;
       z * MYR_TILE < myr_min_i32(anchors.z1 + back, terrain->depth); z++)
    for (int32_t x = (anchors.x0 - 1) / MYR_TILE;
         x * MYR_TILE < myr_min_i32(anchors.x1 + back, terrain->width); x++) {
      uint32_t tile = (uint32_t)z * terrain->tiles_across + (uint32_t)x;
      if (flow->tiles[tile] != terrain->tiles[tile])
        flow->tiles[tile] = UINT64_MAX;
    }
}

uint32_t myr_flow_scan_tile(myr_flow *flow, uint32_t tile) {
  const myr_terrain *terrain = flow->terrain;
  const myr_flow_state *state = &flow->state;
  int32_t x = (int32_t)(tile % terrain->tiles_across) * MYR_TILE + 1,
          z = (int32_t)(tile / terrain->tiles_across) * MYR_TILE + 1;
  int32_t back = (int32_t)state->span - 1;
  patch p; /* large, so only its head is set */
  p.range = common((myr_cell_range){x - back, z - back, x + MYR_TILE - 1, z + MYR_TILE - 1},
                   (myr_cell_range){1, 1, terrain->width, terrain->depth});
  p.has_goals = false;
  for (uint32_t i = 0; i < state->goal_count; i++)
    mark_area(flow, &flow->goals[i], &p);
  if (state->material != MYR_NONE)
    mark_material(flow, &p);
  size_t first = (size_t)z * flow->pitch + (size_t)x;
  if (state->is_restarting && state->passes && !back && !p.has_goals &&
      flow->tiles[tile] == terrain->tiles[tile] &&
      myr_is_inside(terrain, x + MYR_TILE - 1, z + MYR_TILE - 1))
    forget_tile(flow->distance + first, flow->kind + first, flow->pitch);
  else
    for (z = p.range.z0; z <= p.range.z1; z++)
      scan_line(flow, &p, z);
  flow->tiles[tile] = terrain->tiles[tile];
  if (back)
    mark_tiles_read(flow, p.range);
  return (uint32_t)((MYR_TILE + back) * (MYR_TILE + back) * (state->digs ? back + 1 : 1)) /
         CELLS_A_UNIT;
}
