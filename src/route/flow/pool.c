#include "route/flow_pool.h"

#include "schedule/share.h"

enum {
  USUAL_TILES = (48 << 20) / MYR_FLOW_TILE_BYTES,
  MOST_TILES = (160 << 20) / MYR_FLOW_TILE_BYTES,
  /* That there is room for, on a large map and on a small one: */
  LEAST_WHOLE_FIELDS = 4,
  MOST_WHOLE_FIELDS = 32,
  DIRECTORY_BYTES = 8 << 20,
  IDLE_COUNTS_KEPT = 75,
  IDLE_COUNTS_BUILT = 8 /* a new field has no followers until it reaches them */
};

uint32_t myr_usual_flow_capacity(const myr_terrain *terrain) {
  return myr_min_u32(DIRECTORY_BYTES / (uint32_t)sizeof(uint32_t) / myr_flow_place_count(terrain),
                     MYR_MAX_FLOWS);
}

uint32_t myr_usual_flow_budget(const myr_terrain *terrain) {
  enum { TICKS = 24, LEAST = 16384, MOST = 196608, FOR_CORRIDORS = 49152 };
  uint32_t cells = !terrain          ? 0
                   : terrain->floors ? terrain->floors->cell_count
                                     : (uint32_t)myr_cell_count(terrain);
  return cells / MYR_FLOW_AREA > MOST_TILES ? FOR_CORRIDORS
                                            : myr_min_u32(myr_max_u32(cells / TICKS, LEAST), MOST);
}

myr_status myr_flow_pool_reserve(myr_flow_pool *pool, const myr_terrain *terrain, uint32_t capacity,
                                 const myr_allocator *allocator, myr_error *error) {
  if (pool->capacity)
    return MYR_OK;
  myr_arena arena = myr_arena_make(allocator);
  uint32_t whole = myr_flow_whole_count(terrain);
  uint32_t tiles =
      whole > MOST_TILES
          ? USUAL_TILES
          : myr_min_u32(myr_max_u32(USUAL_TILES, whole * LEAST_WHOLE_FIELDS), MOST_TILES);
  myr_flow_store_reserve(
      &pool->store, myr_min_u32(tiles, whole * myr_min_u32(capacity, MOST_WHOLE_FIELDS)), &arena);
  myr_traffic_reserve(&pool->traffic, terrain, &arena);
  pool->slots = MYR_TAKE(&arena, myr_flow_slot, capacity);
  pool->flows = MYR_TAKE(&arena, myr_flow, capacity);
  for (uint32_t slot = 0; !arena.failed && slot < capacity; slot++) {
    myr_flow_reserve(&pool->flows[slot], terrain, &pool->store, 2, &arena);
    pool->flows[slot].number = slot;
  }
  if (arena.failed) {
    myr_arena_free(&arena);
    memset(pool, 0, sizeof *pool);
    return myr_fail_memory(error, "flow fields");
  }
  pool->arena = arena;
  pool->store.traffic = &pool->traffic;
  pool->capacity = capacity;
  pool->whole_count = whole;
  return MYR_OK;
}

myr_status myr_flow_pool_reserve_zones(myr_flow_pool *pool, myr_error *error) {
  myr_flow_store *store = &pool->store;
  if (!store->zone_toll)
    store->zone_toll = MYR_TAKE(&pool->arena, uint16_t, (size_t)store->capacity * MYR_FLOW_AREA);
  pool->arena.failed = false; /* its owner lives on, and may ask again */
  return store->zone_toll ? MYR_OK : myr_fail_memory(error, "cost zones");
}

void myr_flow_pool_free(myr_flow_pool *pool) {
  myr_arena_free(&pool->arena);
}

static bool is_wanted(const myr_flow_pool *pool, uint32_t slot) {
  return myr_flow_in(pool, slot) &&
         pool->slots[slot].idle_count <= (pool->flows[slot].state.passes ? 0U : IDLE_COUNTS_BUILT);
}

uint32_t myr_flow_pool_building(const myr_flow_pool *pool) {
  uint32_t count = 0;
  for (uint32_t slot = 0; slot < pool->state.top; slot++)
    count += is_wanted(pool, slot) && !pool->flows[slot].state.passes;
  return count;
}

/* These are the ends that myr_find_ends would allow a path. */
static void set_goals(myr_flow *flow, myr_flow_key key, float radius) {
  const myr_terrain *terrain = flow->terrain;
  myr_vec3 to = key.destination;
  myr_flow_goal goals[2] = {{{to.x, to.z, to.x, to.z}, key.within}};
  uint32_t count = key.material == MYR_NONE;
  myr_cell anchor;
  if (count && !key.is_loose && myr_anchor_under(terrain, flow->clearance, to, &anchor)) {
    myr_vec3 beside = myr_anchor_centre(terrain, flow->clearance, anchor);
    goals[count++] = (myr_flow_goal){{beside.x, beside.z, beside.x, beside.z}, 0};
  } else {
    goals[0].within =
        myr_min(key.within + myr_leeway(terrain, key.span, radius) * terrain->cell_size,
                MYR_MAX_COORDINATE);
  }
  myr_flow_set_goals(flow, goals, count, key.material, NULL);
  flow->state.has_new_goals |=
      flow->state.goal_height != to.y || flow->state.is_loose != key.is_loose;
  flow->state.goal_height = to.y;
  flow->state.is_loose = key.is_loose;
}

static void close_field(myr_flow_pool *pool, uint32_t slot) {
  myr_flow_release_tiles(&pool->flows[slot]);
  pool->slots[slot] = (myr_flow_slot){0};
  pool->in_use[slot + 1] = NULL;
  while (pool->state.top && !pool->slots[pool->state.top - 1].is_in_use)
    pool->state.top--;
  if (!pool->state.top) /* it is no part of the state while there is no field */
    myr_traffic_clear(&pool->traffic);
}

bool myr_flow_pool_evict(myr_flow_pool *pool, const bool *held) {
  uint32_t chosen = MYR_NONE;
  for (uint32_t slot = 0; slot < pool->state.top; slot++)
    if (myr_flow_in(pool, slot) && !held[slot + 1] &&
        (chosen == MYR_NONE || pool->slots[slot].idle_count > pool->slots[chosen].idle_count))
      chosen = slot;
  if (chosen != MYR_NONE)
    close_field(pool, chosen);
  return chosen != MYR_NONE;
}

uint32_t myr_flow_pool_open(myr_flow_pool *pool, myr_flow_key key, float radius) {
  uint32_t slot = 0;
  while (slot < pool->capacity && myr_flow_in(pool, slot))
    slot++;
  if (slot == pool->capacity)
    return MYR_NONE;
  pool->state.top = myr_max_u32(pool->state.top, slot + 1);
  pool->slots[slot] = (myr_flow_slot){.key = key, .is_in_use = true};
  pool->in_use[slot + 1] = &pool->flows[slot];
  myr_flow_reset(&pool->flows[slot], key.span, key.digs, key.keys);
  pool->flows[slot].state.heeds_crowds = key.heeds_crowds;
  pool->flows[slot].audience = key.audience;
  set_goals(&pool->flows[slot], key, radius);
  return slot;
}

void myr_flow_pool_retarget(myr_flow_pool *pool, uint32_t slot, myr_flow_key key, float radius) {
  pool->slots[slot].key = key;
  pool->flows[slot].audience = key.audience;
  set_goals(&pool->flows[slot], key, radius);
}

static void add_to_corridor(void *flow, myr_cell_range cells) {
  myr_flow_cover(flow, cells);
}

myr_way_listener myr_corridor_listener(myr_flow_pool *pool, uint32_t slot) {
  return myr_flow_in(pool, slot) ? (myr_way_listener){add_to_corridor, &pool->flows[slot]}
                                 : (myr_way_listener){0};
}

void myr_flow_pool_note_zone(myr_flow_pool *pool, const myr_zone *zone) {
  for (myr_flow_slot *own = pool->slots; own && own < pool->slots + pool->state.top; own++)
    own->has_new_zones |= own->is_in_use && myr_zone_applies(zone, own->key.audience);
}

void myr_flow_pool_age(myr_flow_pool *pool, const bool *held) {
  for (uint32_t slot = 0; slot < pool->state.top; slot++) {
    uint32_t *count = &pool->slots[slot].idle_count;
    *count = myr_flow_in(pool, slot) && !held[slot + 1] ? *count + 1 : 0;
    if (*count > IDLE_COUNTS_KEPT)
      close_field(pool, slot);
  }
}

typedef struct backlog {
  uint32_t count;
  myr_flow *flows[MYR_MAX_FLOWS];
} backlog;

static uint32_t serve_field(void *context, uint32_t claimant, uint32_t allowance) {
  uint32_t left = allowance;
  myr_flow_advance(((backlog *)context)->flows[claimant], &left);
  return allowance - left;
}

static uint32_t serve_backlog(myr_flow_pool *pool, backlog *b, uint32_t budget) {
  return b->count ? myr_share(budget, b->count, &pool->state.turn, serve_field, b) : 0;
}

static void refresh_if_due(myr_flow_slot *own, myr_flow *flow, myr_time dt) {
  const myr_time period = MYR_TIME_UNITS_PER_SECOND / 2;
  own->toll_age = myr_min_u32(own->toll_age, period) + dt;
  if (own->toll_age < period || !myr_flow_is_current(flow))
    return;
  own->toll_age = 0;
  myr_flow_widen_at_jams(flow);
  if (myr_flow_is_current(flow) && myr_flow_meets_traffic(flow))
    myr_flow_refresh(flow);
}

/* A change waits for the pass that is under way, so that zones which never stop moving still leave
 * room for the crowd's tolls between two repairs. */
static void take_in_zones(myr_flow_slot *own, myr_flow *flow) {
  bool repairs = own->has_new_zones && flow->state.phase == MYR_FLOW_IDLE;
  if (!flow->state.is_whole && (repairs || own->zoned_tiles != flow->state.tile_count)) {
    myr_flow_widen_at_zones(flow);
    own->zoned_tiles = flow->state.tile_count;
  }
  flow->state.has_new_tiles |= repairs; /* which has every tile looked at */
  own->has_new_zones &= !repairs;
}

uint32_t myr_flow_pool_advance(myr_flow_pool *pool, uint32_t budget, uint32_t for_tolls,
                               myr_time dt) {
  enum { LONGEST = 60 * MYR_TIME_UNITS_PER_SECOND };
  backlog needed, refreshing;
  needed.count = refreshing.count = 0;
  for (uint32_t slot = 0; slot < pool->state.top; slot++) {
    myr_flow_slot *own = &pool->slots[slot];
    myr_flow *flow = &pool->flows[slot];
    bool has_work = is_wanted(pool, slot) && (!myr_flow_is_ready(flow) || own->has_new_zones);
    own->unready = has_work ? myr_min_u32(own->unready, LONGEST) + dt : 0;
    if (!is_wanted(pool, slot))
      continue;
    refresh_if_due(own, flow, dt);
    if (myr_flow_heeds_zones(flow))
      take_in_zones(own, flow);
    backlog *b = has_work ? &needed : &refreshing;
    if (!myr_flow_is_current(flow))
      b->flows[b->count++] = flow;
  }
  uint32_t done = serve_backlog(pool, &needed, budget);
  return done + serve_backlog(pool, &refreshing, myr_min_u32(budget - done, for_tolls));
}

void myr_flow_pool_visit(const myr_flow_pool *pool, myr_visitor *visitor) {
  static const myr_field slot_fields[] = {MYR_PLACE(myr_flow_slot, key.destination),
                                          MYR_PLACE(myr_flow_slot, key.within),
                                          MYR_BYTES(myr_flow_slot, key.span),
                                          MYR_BYTES(myr_flow_slot, key.digs),
                                          MYR_BYTES(myr_flow_slot, key.keys),
                                          MYR_BYTES(myr_flow_slot, key.is_loose),
                                          MYR_BYTES(myr_flow_slot, key.material),
                                          MYR_WHOLE(myr_flow_slot, is_in_use, 1),
                                          MYR_BYTES(myr_flow_slot, idle_count),
                                          MYR_BYTES(myr_flow_slot, corridors),
                                          MYR_BYTES(myr_flow_slot, unready),
                                          MYR_BYTES(myr_flow_slot, toll_age),
                                          MYR_WHOLE(myr_flow_slot, key.heeds_crowds, 1),
                                          MYR_BYTES(myr_flow_slot, key.audience),
                                          MYR_WHOLE(myr_flow_slot, has_new_zones, 1),
                                          MYR_BYTES(myr_flow_slot, zoned_tiles),
                                          {0}};
  MYR_VISIT(visitor, "field_top", MYR_PART_SEARCH, myr_any_bytes, &pool->state.top);
  MYR_VISIT(visitor, "field_turn", MYR_PART_SEARCH, myr_any_bytes, &pool->state.turn);
  if (!pool->capacity || !(pool->state.top || visitor->includes_idle))
    return;
  MYR_VISIT_ARRAY(visitor, "field_slots", MYR_PART_SEARCH, slot_fields, pool->slots,
                  pool->state.top, pool->capacity);
  myr_flow_store_visit(&pool->store, visitor);
  myr_traffic_visit(&pool->traffic, visitor);
  for (uint32_t slot = 0; slot < pool->capacity; slot++)
    if (visitor->includes_idle || (slot < pool->state.top && pool->slots[slot].is_in_use))
      myr_flow_visit(&pool->flows[slot], visitor);
}

/* What lies past `top` may be left from a future that was rolled back. */
void myr_flow_pool_settle(myr_flow_pool *pool) {
  if (!pool->state.top) {
    pool->store.state = (myr_flow_store_state){.used = 1};
    pool->traffic.tile_count = pool->traffic.shift = pool->traffic.counted_for = 0;
  }
  if (pool->capacity)
    myr_traffic_settle(&pool->traffic);
  for (uint32_t slot = 0; slot < pool->capacity; slot++) {
    if (slot >= pool->state.top)
      pool->slots[slot] = (myr_flow_slot){0};
    pool->in_use[slot + 1] = pool->slots[slot].is_in_use ? &pool->flows[slot] : NULL;
    pool->flows[slot].audience = pool->slots[slot].key.audience;
    if (pool->slots[slot].is_in_use)
      myr_flow_settle(&pool->flows[slot]);
  }
}

bool myr_flow_pool_is_sound(const myr_flow_pool *pool) {
  if (!pool->state.top || pool->state.top > pool->capacity)
    return !pool->state.top;
  uint32_t held = 0;
  for (uint32_t slot = 0; slot < pool->state.top; slot++)
    held += pool->slots[slot].is_in_use
                ? myr_min_u32(pool->flows[slot].state.tile_count, pool->store.capacity)
                : 0;
  bool sound = myr_flow_store_is_sound(&pool->store, pool->flows->terrain, held) &&
               myr_traffic_is_sound(&pool->traffic);
  for (uint32_t slot = 0; sound && slot < pool->state.top; slot++)
    sound = !pool->slots[slot].is_in_use ||
            (myr_flow_is_sound(&pool->flows[slot]) &&
             pool->slots[slot].key.span == pool->flows[slot].state.span &&
             pool->slots[slot].key.material == pool->flows[slot].state.material);
  return sound;
}
