/* Solving a field's distances. Each follows from its four neighbours' by the update of Sethian's
 * fast marching method (1996), in whole numbers. That has just one solution, so the order of work
 * can be rough, and a repair gives what a rebuild would. */
#include "base/jobs.h"
#include "route/flow.h"

enum {
  LEVEL_BITS = 7,
  /* A correction waits for the next bucket, which keeps the wave in an order that is quick. But it
   * then trails behind for ever, and in a forest there are ever more. So they catch up when they
   * are more than one cell in so many, which leaves an order that is about 40% slower: */
  CORRECTION_SHARE = 8,
  MOST_TRAILING = 1024,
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
static MYR_FORCE_INLINE myr_passage_list passages_at(const myr_flow *flow, uint32_t cell) {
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

/* The four cells round one, by side. */
static MYR_FORCE_INLINE void find_beside(const myr_flow *flow, uint32_t cell, uint32_t beside[4]) {
  const myr_flow_edges *edges = flow->store->edges;
  if (edges[cell / MYR_FLOW_AREA].has_seams) {
    for (uint32_t side = 0; side < 4; side++)
      beside[side] = myr_flow_beside(flow, cell, side);
    return;
  }
  bool is_inner = (((cell + 1) & (MYR_FLOW_SIDE - 2)) != 0) &
                  (((cell / MYR_FLOW_SIDE + 1) & (MYR_FLOW_SIDE - 2)) != 0);
  beside[MYR_WEST] = is_inner ? cell - 1 : myr_flow_step(edges, cell, MYR_WEST);
  beside[MYR_EAST] = is_inner ? cell + 1 : myr_flow_step(edges, cell, MYR_EAST);
  beside[MYR_NORTH] = is_inner ? cell - MYR_FLOW_SIDE : myr_flow_step(edges, cell, MYR_NORTH);
  beside[MYR_SOUTH] = is_inner ? cell + MYR_FLOW_SIDE : myr_flow_step(edges, cell, MYR_SOUTH);
}

/* MYR_FLOW_WALL if it is not passed, or has no sound neighbour. */
static MYR_FORCE_INLINE uint32_t solve_cell(const myr_flow *flow, uint32_t cell) {
  const uint32_t *at = flow->store->distance;
  uint32_t step = flow->steps[flow->store->kind[cell]], beside[4];
  if (!step)
    return MYR_FLOW_WALL;
  find_beside(flow, cell, beside);
  uint32_t across = myr_min_u32(at[beside[MYR_WEST]], at[beside[MYR_EAST]]),
           down = myr_min_u32(at[beside[MYR_NORTH]], at[beside[MYR_SOUTH]]);
  if (!flow->is_plain || flow->state.heeds_crowds)
    step = with_toll(flow, cell, with_zones(flow, cell, step));
  uint32_t on_foot =
      myr_min_u32(across, down) < FURTHEST ? combine(flow, across, down, step) : MYR_FLOW_WALL;
  return flow->terrain->links ? myr_min_u32(on_foot, solve_by_passages(flow, cell)) : on_foot;
}

static MYR_NEVER_INLINE uint32_t solve_seed(const myr_flow *flow, uint32_t cell) {
  return myr_min_u32(flow->store->distance[cell], solve_cell(flow, cell));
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

static void raise_if_unsupported(myr_flow *flow, uint32_t cell) {
  if (solve_cell(flow, cell) <= flow->store->distance[cell])
    return;
  flow->store->distance[cell] |= MYR_FLOW_STALE;
  myr_flow_list(flow, cell);
}

static MYR_FORCE_INLINE void raise_cell(myr_flow *flow, uint32_t cell) {
  if (flow->store->distance[cell] - 1 < MYR_FLOW_STALE - 1 && !flow->store->next[cell])
    raise_if_unsupported(flow, cell);
}

static uint32_t raise_dependents(myr_flow *flow, uint32_t allowed) {
  myr_flow_state *state = &flow->state;
  uint32_t done = 0;
  for (; state->cursor != MYR_FLOW_END && done < allowed;
       state->cursor = flow->store->next[state->cursor], done++) {
    myr_passage_list near = passages_at(flow, state->cursor);
    uint32_t beside[4];
    find_beside(flow, state->cursor, beside);
    for (uint32_t side = 0; side < 4; side++)
      raise_cell(flow, beside[side]);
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
    uint32_t cell = state->listed, distance = solve_seed(flow, cell);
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

/* What the wave reads for every cell, copied so that it can stay in registers. */
typedef struct wave {
  myr_flow *flow;
  uint32_t *distance, *next;
  const uint8_t *toll, *kind;
  uint32_t level, first_level; /* the bucket being emptied, and the first that takes a cell */
  uint32_t corrections;        /* cells that it has had to queue again */
} wave;

/* There is a copy of the wave's loop for each. */
typedef enum wave_costs { ALL_PLAIN, ONLY_TOLLS, ANY_COSTS } wave_costs;

static MYR_FORCE_INLINE uint32_t step_across(const wave *w, size_t cell, wave_costs costs) {
  uint32_t step =
      costs == ANY_COSTS ? with_zones(w->flow, cell, w->flow->steps[w->kind[cell]]) : MYR_FLOW_UNIT;
  return costs == ALL_PLAIN || (!w->toll[cell] && step == MYR_FLOW_UNIT)
             ? step
             : with_toll(w->flow, cell, step);
}

/* Offers a cell the distance by `own`, which is beside it, and by `across`, the nearer of its two
 * neighbours on the other axis. A cell that is lowered again stays in its bucket, which is at most
 * a little late. */
static MYR_FORCE_INLINE void relax(wave *w, size_t cell, uint32_t own, uint32_t across,
                                   wave_costs costs) {
  uint32_t offered = combine(w->flow, own, across, step_across(w, cell, costs)),
           old = w->distance[cell];
  if (w->next[cell]) {
    w->distance[cell] = is_seeded(old, w->next[cell]) ? old : myr_min_u32(offered, old);
    return;
  }
  if (offered >= old)
    return;
  uint32_t level = offered >> LEVEL_BITS;
  uint32_t *list = &w->flow->state.ring[myr_max_u32(level, w->first_level) % MYR_FLOW_RING];
  w->corrections += (level <= w->level) & (old < FURTHEST);
  w->distance[cell] = offered;
  w->next[cell] = *list;
  *list = (uint32_t)cell;
}

static MYR_FORCE_INLINE bool may_be_lowered(uint32_t distance, uint32_t own) {
  return distance + 1 > own + 1; /* a wall's wraps round to 0 */
}

/* `to` leads to each neighbour, by side. At most one is in another tile, so two add up to a
 * diagonal. */
static MYR_FORCE_INLINE void relax_round(wave *w, size_t cell, uint32_t own, const ptrdiff_t to[4],
                                         wave_costs costs) {
  const uint32_t *at = w->distance + cell;
  const ptrdiff_t west = to[MYR_WEST], east = to[MYR_EAST], north = to[MYR_NORTH],
                  south = to[MYR_SOUTH];
  if (may_be_lowered(at[west], own))
    relax(w, cell + (size_t)west, own, myr_min_u32(at[west + north], at[west + south]), costs);
  if (may_be_lowered(at[east], own))
    relax(w, cell + (size_t)east, own, myr_min_u32(at[east + north], at[east + south]), costs);
  if (may_be_lowered(at[north], own))
    relax(w, cell + (size_t)north, own, myr_min_u32(at[north + west], at[north + east]), costs);
  if (may_be_lowered(at[south], own))
    relax(w, cell + (size_t)south, own, myr_min_u32(at[south + west], at[south + east]), costs);
}

/* For a cell at a tile's corner, or near a seam. */
static MYR_NEVER_INLINE uint32_t relax_anywhere(wave w, uint32_t from, uint32_t own) {
  for (uint32_t side = 0; side < 4; side++) {
    uint32_t cell = myr_flow_beside(w.flow, from, side);
    if (may_be_lowered(w.distance[cell], own))
      relax(&w, cell, own,
            myr_min_u32(w.distance[myr_flow_beside(w.flow, cell, side ^ 2)],
                        w.distance[myr_flow_beside(w.flow, cell, side ^ 3)]),
            ANY_COSTS);
  }
  return w.corrections;
}

static MYR_FORCE_INLINE void relax_neighbours(wave *w, const myr_flow_edges *edges, size_t cell,
                                              uint32_t own, bool has_seams, wave_costs costs) {
  static const ptrdiff_t within[] = {-1, 1, -MYR_FLOW_SIDE, MYR_FLOW_SIDE};
  size_t x = cell % MYR_FLOW_SIDE, z = cell / MYR_FLOW_SIDE % MYR_FLOW_SIDE;
  bool is_inner_x = x - 1 < MYR_FLOW_SIDE - 2, is_inner_z = z - 1 < MYR_FLOW_SIDE - 2;
  if (!has_seams & is_inner_x & is_inner_z) {
    relax_round(w, cell, own, within, costs);
  } else if (!has_seams && (is_inner_x | is_inner_z)) {
    const ptrdiff_t to[] = {x ? -1 : edges->steps[MYR_WEST],
                            x < MYR_FLOW_SIDE - 1 ? 1 : edges->steps[MYR_EAST],
                            z ? -MYR_FLOW_SIDE : edges->steps[MYR_NORTH],
                            z < MYR_FLOW_SIDE - 1 ? MYR_FLOW_SIDE : edges->steps[MYR_SOUTH]};
    relax_round(w, cell, own, to, costs);
  } else {
    w->corrections = relax_anywhere(*w, (uint32_t)cell, own);
  }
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

static MYR_FORCE_INLINE uint32_t spread_with(myr_flow *flow, uint32_t allowed, wave_costs costs) {
  myr_flow_state *state = &flow->state;
  const myr_flow_store *store = flow->store;
  const myr_flow_edges *all_edges = store->edges;
  const bool is_flat = !flow->terrain->floors && !flow->terrain->links;
  uint32_t *next = store->next, *bucket = &state->ring[state->level % MYR_FLOW_RING],
           left = allowed;
  wave w = {flow,
            store->distance,
            next,
            store->toll,
            store->kind,
            state->level,
            state->level + !state->is_catching_up,
            0};
  size_t cell = *bucket;
  *bucket = MYR_FLOW_END;
  for (; cell != MYR_FLOW_END && left; left--) {
    const myr_flow_edges *edges = &all_edges[cell / MYR_FLOW_AREA];
    uint32_t following = next[cell], own = w.distance[cell];
    next[cell] = 0;
    if (own >= FURTHEST)
      w.distance[cell] = own = solve_seed(flow, (uint32_t)cell);
    if (own < FURTHEST && !is_flat && edges->has_passages)
      relax_over_passages(flow, (uint32_t)cell, own);
    if (own < FURTHEST)
      relax_neighbours(&w, edges, cell, own, !is_flat && edges->has_seams, costs);
    cell = following;
  }
  state->trailing += w.corrections * CORRECTION_SHARE;
  while (cell != MYR_FLOW_END && *bucket != MYR_FLOW_END)
    bucket = &next[*bucket];
  *bucket = cell == MYR_FLOW_END ? *bucket : (uint32_t)cell;
  return allowed - left;
}

static uint32_t spread_from_bucket(myr_flow *flow, uint32_t allowed) {
  if (!flow->is_plain)
    return spread_with(flow, allowed, ANY_COSTS);
  return flow->state.heeds_crowds ? spread_with(flow, allowed, ONLY_TOLLS)
                                  : spread_with(flow, allowed, ALL_PLAIN);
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
