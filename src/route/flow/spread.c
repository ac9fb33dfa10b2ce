/* Solving a field's distances. Each follows from its four neighbours' by the update of Sethian's
 * fast marching method (1996), in whole numbers. That has just one solution, so the order of work
 * can be rough, and a repair gives what a rebuild would. */
#include "base/jobs.h"
#include "route/flow.h"

enum {
  LEVEL_BITS = 7,
  /* A correction waits for the next bucket, which keeps the wave in an order that is quick. But it
   * then trails behind for ever, and in a forest there are ever more. So they catch up when they
   * are more than one cell in so many: */
  CORRECTION_SHARE = 4,
  MOST_TRAILING = 4096,
  TILES_A_UNIT = 4,
  FURTHEST = 0x7fff0000 /* the wave stops here, short of overflow */
};
_Static_assert(MYR_MAX_COST *MYR_FLOW_UNIT < (MYR_FLOW_RING - 1) << LEVEL_BITS,
               "no step may wrap round the ring");

uint32_t myr_flow_rise(uint32_t step, uint32_t gap) {
  return gap >= step ? step
                     : (uint32_t)((gap + sqrt(2.0 * step * step - (double)gap * gap)) * 0.5 + 0.5);
}

/* The distance of a cell, from the nearest of its neighbours on each axis. One of those must be
 * sound. */
static MYR_FORCE_INLINE uint32_t combine(const myr_flow *flow, uint32_t a, uint32_t b,
                                         uint32_t step) {
  uint32_t low = myr_min_u32(a, b), gap = myr_max_u32(a, b) - low;
  return low + (step == MYR_FLOW_UNIT ? flow->plain_rise[myr_min_u32(gap, MYR_FLOW_UNIT)]
                                      : myr_flow_rise(step, gap));
}

static MYR_FORCE_INLINE uint32_t with_zones(const myr_flow *flow, size_t cell, uint32_t step) {
  return step + (flow->store->state.has_zone_tolls ? flow->store->zone_toll[cell] : 0U);
}

static MYR_FORCE_INLINE uint32_t with_toll(const myr_flow *flow, size_t cell, uint32_t step) {
  return myr_min_u32(step +
                         myr_toll_cost(flow->store->toll[cell]) * (MYR_FLOW_UNIT / MYR_TOLL_UNIT),
                     MYR_MAX_COST * MYR_FLOW_UNIT);
}

/* The passages that might start or end at a cell. */
static myr_passage_list passages_at(const myr_flow *flow, uint32_t cell) {
  if (!flow->terrain->links || !flow->store->edges[cell / MYR_FLOW_AREA].has_passages ||
      !myr_is_gangway_end(flow->clearance, myr_flow_anchor(flow, cell)))
    return (myr_passage_list){0};
  return myr_passages_near(flow->terrain,
                           myr_column_of(flow->terrain, myr_flow_anchor(flow, cell)));
}

/* A gangway between two of the field's cells. Both are in the tile of wall if it cannot be used. */
typedef struct hop {
  uint32_t from, to, cost;
} hop;

static hop hop_of(const myr_flow *flow, uint32_t passage) {
  const myr_gangway *way =
      myr_gangway_for(flow->terrain, flow->clearance, passage, flow->state.keys);
  return way ? (hop){myr_flow_cell(flow, way->from), myr_flow_cell(flow, way->to),
                     myr_flow_cost_of(way)}
             : (hop){0};
}

static uint32_t solve_by_passages(const myr_flow *flow, uint32_t cell) {
  myr_passage_list near = passages_at(flow, cell);
  uint32_t least = MYR_FLOW_WALL;
  for (const uint16_t *passage = near.first; passage != near.end; passage++) {
    hop h = hop_of(flow, *passage);
    if (h.from == cell && flow->store->distance[h.to] < FURTHEST - h.cost)
      least = myr_min_u32(least, flow->store->distance[h.to] + h.cost);
  }
  return least;
}

/* MYR_FLOW_WALL if it is not passed, or has no sound neighbour. */
static uint32_t solve_cell(const myr_flow *flow, uint32_t cell) {
  const uint32_t *at = flow->store->distance, step = flow->steps[flow->store->kind[cell]];
  uint32_t across = myr_min_u32(at[myr_flow_beside(flow, cell, MYR_WEST)],
                                at[myr_flow_beside(flow, cell, MYR_EAST)]),
           down = myr_min_u32(at[myr_flow_beside(flow, cell, MYR_NORTH)],
                              at[myr_flow_beside(flow, cell, MYR_SOUTH)]);
  uint32_t on_foot =
      myr_min_u32(across, down) < FURTHEST
          ? combine(flow, across, down, with_toll(flow, cell, with_zones(flow, cell, step)))
          : MYR_FLOW_WALL;
  return step ? myr_min_u32(on_foot, solve_by_passages(flow, cell)) : MYR_FLOW_WALL;
}

void myr_flow_list(myr_flow *flow, uint32_t cell) {
  myr_flow_state *state = &flow->state;
  *(state->listed == MYR_FLOW_END ? &state->listed : &flow->store->next[state->last_listed]) = cell;
  flow->store->next[cell] = MYR_FLOW_END;
  state->last_listed = cell;
}

static void begin_pass(myr_flow *flow) {
  myr_flow_state *state = &flow->state;
  state->phase = MYR_FLOW_SCAN;
  state->is_restarting = state->has_new_goals;
  state->is_refreshing = false;
  state->has_new_goals = state->has_new_tiles = state->level = 0;
  state->cursor = state->first_tile;
  state->layout = flow->terrain->layout;
}

void myr_flow_refresh(myr_flow *flow) {
  begin_pass(flow);
  flow->state.is_restarting = flow->state.is_refreshing = true;
}

/* Each phase does up to `allowed` units of work, and returns how many it did. */
static uint32_t scan(myr_flow *flow, uint32_t allowed) {
  myr_flow_state *state = &flow->state;
  const myr_terrain *terrain = flow->terrain;
  uint32_t done = 0;
  /* What is read from here on is of another layout, which might later be undone. */
  if (state->layout != terrain->layout)
    state->layout = myr_mix(state->layout, state->cursor);
  for (; state->cursor && done < allowed;
       state->cursor = flow->store->tiles[state->cursor].following)
    done += myr_flow_scan_tile(flow, state->cursor) + (state->cursor % TILES_A_UNIT == 0);
  if (!state->cursor) {
    state->phase = state->is_restarting ? MYR_FLOW_SEED : MYR_FLOW_RAISE;
    state->cursor = state->listed;
    state->far_level = UINT32_MAX;
  }
  return done;
}

static void raise_cell(myr_flow *flow, uint32_t cell) {
  uint32_t *distance = &flow->store->distance[cell];
  if (*distance - 1 >= MYR_FLOW_STALE - 1 || flow->store->next[cell] ||
      solve_cell(flow, cell) <= *distance)
    return;
  *distance |= MYR_FLOW_STALE;
  myr_flow_list(flow, cell);
}

static uint32_t raise_dependents(myr_flow *flow, uint32_t allowed) {
  myr_flow_state *state = &flow->state;
  uint32_t done = 0;
  for (; state->cursor != MYR_FLOW_END && done < allowed;
       state->cursor = flow->store->next[state->cursor], done++) {
    myr_passage_list near = passages_at(flow, state->cursor);
    for (uint32_t side = 0; side < 4; side++)
      raise_cell(flow, myr_flow_beside(flow, state->cursor, side));
    for (const uint16_t *passage = near.first; passage != near.end; passage++)
      if (hop_of(flow, *passage).to == state->cursor)
        raise_cell(flow, hop_of(flow, *passage).from);
  }
  state->phase = state->cursor == MYR_FLOW_END ? MYR_FLOW_SEED : MYR_FLOW_RAISE;
  return done;
}

static void queue_cell(myr_flow *flow, uint32_t cell, uint32_t level) {
  myr_flow_state *state = &flow->state;
  bool is_far = level - state->level >= MYR_FLOW_RING;
  uint32_t *list = is_far ? &state->far : &state->ring[level % MYR_FLOW_RING];
  state->far_level = is_far ? myr_min_u32(state->far_level, level) : state->far_level;
  flow->store->next[cell] = *list;
  *list = cell;
}

/* It writes no distance, or each would make the next of the list seem to have a sound neighbour. */
static uint32_t seed(myr_flow *flow, uint32_t allowed) {
  myr_flow_state *state = &flow->state;
  uint32_t done = 0;
  for (; state->listed != MYR_FLOW_END && done < allowed; done++) {
    uint32_t cell = state->listed,
             distance = myr_min_u32(flow->store->distance[cell], solve_cell(flow, cell));
    uint32_t level = myr_max_u32(distance >> LEVEL_BITS, state->level);
    state->listed = flow->store->next[cell];
    flow->store->next[cell] = 0;
    if (!(distance & MYR_FLOW_STALE))
      queue_cell(flow, cell, level);
  }
  state->phase = state->listed == MYR_FLOW_END ? MYR_FLOW_LOWER : MYR_FLOW_SEED;
  return done;
}

/* Such a cell is solved from all its neighbours when its turn comes, so it takes no offers. */
static MYR_FORCE_INLINE bool is_seeded(uint32_t distance, uint32_t next) {
  return next && distance >= FURTHEST;
}

/* Offers a cell the distance by `own`, which is beside it, and by `across`, the nearer of its two
 * neighbours on the other axis. A cell that is lowered again stays in its bucket, which is at most
 * a little late. */
static MYR_FORCE_INLINE void relax(myr_flow *restrict flow, uint32_t *restrict distance,
                                   uint32_t *restrict next, size_t cell, uint32_t own,
                                   uint32_t across) {
  uint32_t offered = combine(
      flow, own, across,
      with_toll(flow, cell,
                flow->is_plain ? MYR_FLOW_UNIT
                               : with_zones(flow, cell, flow->steps[flow->store->kind[cell]])));
  if (offered >= distance[cell] || is_seeded(distance[cell], next[cell]))
    return;
  distance[cell] = offered;
  if (next[cell])
    return;
  myr_flow_state *state = &flow->state;
  uint32_t *list =
      &state->ring[myr_max_u32(offered >> LEVEL_BITS, state->level + !state->is_catching_up) %
                   MYR_FLOW_RING];
  state->trailing += offered >> LEVEL_BITS <= state->level ? CORRECTION_SHARE : 0;
  next[cell] = *list;
  *list = (uint32_t)cell;
}

static MYR_FORCE_INLINE bool may_be_lowered(uint32_t distance, uint32_t own) {
  return distance + 1 > own + 1; /* a wall's wraps round to 0 */
}

/* For a cell that is not on its tile's edge. */
static MYR_FORCE_INLINE void relax_within_tile(myr_flow *restrict flow, uint32_t *restrict distance,
                                               uint32_t *restrict next, size_t cell, uint32_t own) {
  const uint32_t *at = distance + cell, *north = at - MYR_FLOW_SIDE, *south = at + MYR_FLOW_SIDE;
  if (may_be_lowered(at[-1], own))
    relax(flow, distance, next, cell - 1, own, myr_min_u32(north[-1], south[-1]));
  if (may_be_lowered(at[1], own))
    relax(flow, distance, next, cell + 1, own, myr_min_u32(north[1], south[1]));
  if (may_be_lowered(*north, own))
    relax(flow, distance, next, cell - MYR_FLOW_SIDE, own, myr_min_u32(north[-1], north[1]));
  if (may_be_lowered(*south, own))
    relax(flow, distance, next, cell + MYR_FLOW_SIDE, own, myr_min_u32(south[-1], south[1]));
}

static MYR_FORCE_INLINE uint32_t neighbour(const myr_flow *flow, uint32_t cell, uint32_t side,
                                           bool has_seams) {
  return has_seams ? myr_flow_beside(flow, cell, side)
                   : myr_flow_step(flow->store->edges, cell, side);
}

static MYR_FORCE_INLINE void relax_side(myr_flow *flow, uint32_t from, uint32_t own, uint32_t side,
                                        bool has_seams) {
  uint32_t *distance = flow->store->distance, cell = neighbour(flow, from, side, has_seams);
  if (may_be_lowered(distance[cell], own))
    relax(flow, distance, flow->store->next, cell, own,
          myr_min_u32(distance[neighbour(flow, cell, side ^ 2, has_seams)],
                      distance[neighbour(flow, cell, side ^ 3, has_seams)]));
}

static void relax_over_edges(myr_flow *flow, uint32_t cell, uint32_t own) {
  relax_side(flow, cell, own, MYR_WEST, false);
  relax_side(flow, cell, own, MYR_EAST, false);
  relax_side(flow, cell, own, MYR_NORTH, false);
  relax_side(flow, cell, own, MYR_SOUTH, false);
}

static MYR_NEVER_INLINE void relax_over_seams(myr_flow *flow, uint32_t cell, uint32_t own) {
  for (uint32_t side = 0; side < 4; side++)
    relax_side(flow, cell, own, side, true);
}

static MYR_NEVER_INLINE void relax_over_passages(myr_flow *flow, uint32_t cell, uint32_t own) {
  const myr_flow_store *store = flow->store;
  myr_passage_list near = passages_at(flow, cell);
  for (const uint16_t *passage = near.first; passage != near.end; passage++) {
    hop h = hop_of(flow, *passage);
    if (h.to != cell || own >= FURTHEST - h.cost || store->distance[h.from] <= own + h.cost ||
        store->distance[h.from] == MYR_FLOW_WALL ||
        is_seeded(store->distance[h.from], store->next[h.from]))
      continue;
    store->distance[h.from] = own + h.cost;
    if (!store->next[h.from])
      queue_cell(flow, h.from, myr_max_u32((own + h.cost) >> LEVEL_BITS, flow->state.level + 1));
  }
}

static uint32_t spread_from_bucket(myr_flow *flow, uint32_t allowed) {
  uint32_t *distance = flow->store->distance, *next = flow->store->next;
  const myr_flow_edges *edges =
      flow->terrain->floors || flow->terrain->links ? flow->store->edges : NULL;
  uint32_t *bucket = &flow->state.ring[flow->state.level % MYR_FLOW_RING];
  size_t cell = *bucket;
  *bucket = MYR_FLOW_END;
  uint32_t left = allowed;
  for (; cell != MYR_FLOW_END && left; left--) {
    uint32_t following = next[cell], own = distance[cell];
    next[cell] = 0;
    if (own >= FURTHEST)
      distance[cell] = own = myr_min_u32(own, solve_cell(flow, (uint32_t)cell));
    if (own < FURTHEST && edges && edges[cell / MYR_FLOW_AREA].has_passages)
      relax_over_passages(flow, (uint32_t)cell, own);
    if (own < FURTHEST && edges && edges[cell / MYR_FLOW_AREA].has_seams)
      relax_over_seams(flow, (uint32_t)cell, own);
    else if (own < FURTHEST &&
             ((cell + 1) % MYR_FLOW_SIDE >= 2) & ((cell / MYR_FLOW_SIDE + 1) % MYR_FLOW_SIDE >= 2))
      relax_within_tile(flow, distance, next, cell, own);
    else if (own < FURTHEST)
      relax_over_edges(flow, (uint32_t)cell, own);
    cell = following;
  }
  while (cell != MYR_FLOW_END && *bucket != MYR_FLOW_END)
    bucket = &next[*bucket];
  *bucket = cell == MYR_FLOW_END ? *bucket : (uint32_t)cell;
  return allowed - left;
}

static uint32_t lower(myr_flow *flow, uint32_t allowed) {
  myr_flow_state *state = &flow->state;
  uint32_t done = 0, empty = 0;
  while (done < allowed && empty < MYR_FLOW_RING && state->level + empty < state->far_level) {
    if (state->ring[(state->level + empty) % MYR_FLOW_RING] == MYR_FLOW_END) {
      empty++;
      continue;
    }
    state->level += empty;
    state->is_catching_up = empty ? state->trailing > MOST_TRAILING : state->is_catching_up;
    empty = 0;
    uint32_t cells = spread_from_bucket(flow, allowed - done);
    state->trailing =
        state->is_catching_up ? 0 : state->trailing - myr_min_u32(cells, state->trailing);
    done += cells;
  }
  if (done == allowed)
    return done;
  state->phase = state->far == MYR_FLOW_END ? MYR_FLOW_IDLE : MYR_FLOW_SEED;
  state->passes += state->phase == MYR_FLOW_IDLE;
  state->level = state->far_level;
  state->listed = state->far;
  state->far = MYR_FLOW_END;
  state->far_level = UINT32_MAX;
  return done;
}

myr_status myr_flow_advance(myr_flow *flow, uint32_t *budget) {
  static uint32_t (*const phases[])(myr_flow *, uint32_t) = {[MYR_FLOW_SCAN] = scan,
                                                             [MYR_FLOW_RAISE] = raise_dependents,
                                                             [MYR_FLOW_SEED] = seed,
                                                             [MYR_FLOW_LOWER] = lower};
  uint64_t mode = myr_float_mode_enter();
  if (*budget && !myr_flow_is_current(flow)) { /* a gangway that changes has it built afresh */
    uint64_t gangways = myr_gangways_digest(flow->terrain, flow->clearance, flow->state.keys);
    flow->state.has_new_goals |= gangways != flow->state.gangways;
    flow->state.gangways = gangways;
  }
  while (*budget && !myr_flow_is_current(flow)) {
    if (flow->state.phase == MYR_FLOW_IDLE)
      begin_pass(flow);
    *budget -= myr_min_u32(phases[flow->state.phase](flow, *budget), *budget);
  }
  myr_float_mode_leave(mode);
  return myr_flow_is_current(flow) ? MYR_OK : MYR_PENDING;
}
