/* Paths that heed the game's cost zones. A walker's search knows only materials, so one whose path
 * crosses a zone joins a field. When fields run short, those who have one nearly to themselves keep
 * its way as a route and give it up, so any number of goals works. */
#include "systems/walk/walk.h"

enum {
  WAYS_A_TICK = 2048,
  TRACES_A_TICK = 16,
  MOST_BUILDING = 8,
  FEW_FIELDS = 4,        /* in use, up to which one on a middling map is whole */
  FIELDS_IN_PLENTY = 16, /* in use, up to which walkers keep theirs */
  FEW_HOLDERS = 16,
  TILES_FOR_A_DETOUR = 128
};

#define WAITING_SECONDS 0.5F /* of walking short of a zone, at which one with no field stops */

/* Fields are by slot plus one. They are counted when that is first needed in a tick. */
typedef struct lending {
  bool is_counted;
  bool held[MYR_MAX_FLOWS + 1];
  bool is_kept[MYR_MAX_FLOWS + 1]; /* by somebody who cannot give it up */
  uint32_t holders[MYR_MAX_FLOWS + 1];
  uint32_t in_use, building;
  uint32_t smallest_loan; /* the fewest holders of one that is not kept, or MYR_NONE */
  uint32_t called_in;     /* those with up to so many holders are to be given up */
  uint32_t looks_left, traces_left, woken;
} lending;

static myr_flow_pool *lender_of(const myr_world *world) {
  return &myr_routing_of(world)->flows;
}

static void count_holders_in(const myr_population *p, lending *l) {
  const myr_walkers *w = myr_walkers_of(p);
  for (uint32_t row = 0, live = myr_live(p); row < live; row++) {
    l->holders[w->courses[row].field]++;
    l->is_kept[w->courses[row].field] |= !(w->guide[row] & MYR_GUIDE_JOINED) || p->state.paused;
  }
}

static lending *count_loans(const myr_world *world, lending *l) {
  const myr_flow_pool *pool = lender_of(world);
  if (l->is_counted)
    return l;
  l->is_counted = true;
  for (uint32_t i = 0; i < world->population_count; i++)
    count_holders_in(world->populations[i], l);
  l->is_kept[myr_routing_of(world)->turn.field] = true;
  for (uint32_t field = 1; field <= pool->state.top; field++) {
    l->held[field] = pool->in_use[field] && (l->holders[field] || l->is_kept[field]);
    l->in_use += l->held[field];
    l->building += l->held[field] && !pool->flows[field - 1].state.passes;
    if (l->held[field] && !l->is_kept[field])
      l->smallest_loan = myr_min_u32(l->smallest_loan, l->holders[field]);
  }
  return l;
}

/* Frees idle fields, until there is a slot and the store has room. */
static bool can_open(const myr_world *world, lending *l) {
  myr_flow_pool *pool = lender_of(world);
  uint32_t tiles = myr_min_u32(pool->whole_count, TILES_FOR_A_DETOUR);
  bool has_room = count_loans(world, l)->in_use + l->woken < pool->capacity;
  while (has_room && myr_flow_store_room(&pool->store) < tiles)
    has_room = myr_flow_pool_evict(pool, l->held);
  if (!has_room || l->in_use >= FIELDS_IN_PLENTY)
    l->called_in = myr_max_u32(FEW_HOLDERS, has_room ? l->called_in : l->smallest_loan);
  return has_room && l->building + l->woken < MOST_BUILDING;
}

static uint32_t open_detour(const myr_population *p, uint32_t row, lending *l) {
  myr_flow_pool *pool = lender_of(p->world);
  myr_flow_key key = myr_walk_flow_key(myr_walkers_of(p), row);
  if (!can_open(p->world, l))
    return MYR_NONE;
  uint32_t slot = myr_flow_pool_open(pool, key, p->radius[row]);
  if (slot == MYR_NONE && myr_flow_pool_evict(pool, l->held))
    slot = myr_flow_pool_open(pool, key, p->radius[row]);
  if (slot == MYR_NONE)
    return slot;
  /* The way round may be by quite another street, which no corridor would hold. */
  if ((pool->whole_count <= MYR_SMALL_MAP ||
       (pool->whole_count <= MYR_MIDDLING_MAP && l->in_use < FEW_FIELDS)) &&
      myr_flow_store_room(&pool->store) >= pool->whole_count)
    myr_flow_cover_all(&pool->flows[slot]);
  l->building++;
  return slot;
}

static bool borrow_field(const myr_population *p, uint32_t row, lending *l) {
  const myr_walkers *w = myr_walkers_of(p);
  uint32_t slot = myr_fitting_field(w, row);
  slot = slot == MYR_NONE ? open_detour(p, row, l) : slot;
  if (slot == MYR_NONE)
    return false;
  l->in_use += !count_loans(p->world, l)->held[slot + 1];
  l->held[slot + 1] = true;
  l->holders[slot + 1]++;
  if (!l->is_kept[slot + 1])
    l->smallest_loan = myr_min_u32(l->smallest_loan, l->holders[slot + 1]);
  myr_walk_join_field(w, row, &lender_of(p->world)->flows[slot]);
  w->courses[row].flags =
      (uint8_t)((w->courses[row].flags & ~MYR_COURSE_ZONES) | MYR_COURSE_DETOURS);
  return true;
}

static bool is_about_to_enter(const myr_walkers *w, uint32_t row) {
  float seconds = myr_max(WAITING_SECONDS, myr_seconds(*w->tick_length) * 2);
  return myr_walk_meets_zone(w, row, w->radius[row] + w->speed[row] * seconds);
}

/* With no field coming free, it would wait for ever. */
static bool is_worth_waiting(const lending *l) {
  return l->smallest_loan != MYR_NONE || l->building || l->woken;
}

static void look_at_path(const myr_population *p, uint32_t row, lending *l) {
  const myr_walkers *w = myr_walkers_of(p);
  uint8_t *flags = &w->courses[row].flags;
  if (!myr_walk_meets_zone(w, row, FLT_MAX))
    *flags |= MYR_COURSE_ZONES_SEEN;
  else if (borrow_field(p, row, l))
    myr_walk_leave_path(w, row);
  else if (!(*flags & MYR_COURSE_DETOURS) && is_worth_waiting(l) && is_about_to_enter(w, row))
    myr_walk_stand(w, row, MYR_WALK_WAITING);
}

/* For one that has joined a field, which has yet to reach it. Returns whether that may still. */
static bool await_field(const myr_walkers *w, uint32_t row) {
  myr_walk_leave_path(w, row);
  const myr_flow *flow = w->flows->in_use[w->courses[row].field];
  if (!(w->courses[row].flags & MYR_COURSE_BY_PATH))
    return false;
  bool is_new = flow && !flow->state.passes;
  if (is_new && w->status[row] == MYR_WALK_MOVING && is_about_to_enter(w, row)) {
    myr_walk_stand(w, row, MYR_WALK_WAITING);
  } else if (!is_new && w->status[row] == MYR_WALK_WAITING) {
    myr_walk_find_way(w, row, false);
    return true;
  }
  return flow && !myr_flow_is_ready(flow);
}

static bool awaits_field(const myr_walkers *w, uint32_t row) {
  return w->guide[row] & MYR_GUIDE_JOINED && w->courses[row].flags & MYR_COURSE_BY_PATH;
}

/* A field holds the zones already, but one that has left it for the last leg must go back. */
static void look_at_field(const myr_walkers *w, uint32_t row) {
  myr_course *course = &w->courses[row];
  if (awaits_field(w, row) && await_field(w, row))
    return;
  if (!course->field && !(course->flags & MYR_COURSE_BY_PATH) && myr_walk_is_on_last_leg(w, row) &&
      myr_walk_meets_zone(w, row, FLT_MAX))
    myr_walk_find_way(w, row, true);
  course->flags |= w->guide[row] ? MYR_COURSE_ZONES_SEEN : 0;
}

static void wake_walker(const myr_population *p, uint32_t row, lending *l) {
  const myr_walkers *w = myr_walkers_of(p);
  if (!can_open(p->world, l) && is_worth_waiting(l))
    return;
  myr_walk_find_way(w, row, false);
  if (w->status[row] == MYR_WALK_MOVING)
    look_at_path(p, row, l);
  else
    l->woken++; /* it needs a search first, and a field after that */
}

static bool needs_look(const myr_walkers *w, uint32_t row) {
  return !(w->courses[row].flags & (MYR_COURSE_ZONES_SEEN | MYR_COURSE_SKIRTS)) &&
         (w->status[row] == MYR_WALK_MOVING ||
          (w->status[row] == MYR_WALK_WAITING && (!w->guide[row] || awaits_field(w, row)))) &&
         !w->request[row] && !myr_is_crossing(w, row) &&
         !(w->trips[row].flags & (MYR_WALK_FLAG_CASUAL | MYR_WALK_FLAG_DIRECT));
}

/* It starts from a random row, so that nobody is always behind the same others. */
static void look_at_ways(const myr_population *p, lending *l) {
  const myr_walkers *w = myr_walkers_of(p);
  uint32_t live = p->state.paused || p->def.flies ? 0 : myr_live(p),
           row = myr_pick(myr_draw(p->world, 0, MYR_DRAW_TURN), live);
  for (uint32_t i = 0; i < live && l->looks_left; i++, row = row + 1 < live ? row + 1 : 0) {
    if (!needs_look(w, row) || (w->ground.has_host_routes && !w->guide[row]))
      continue;
    l->looks_left--;
    if (w->guide[row])
      look_at_field(w, row);
    else if (w->status[row] == MYR_WALK_WAITING)
      wake_walker(p, row, l);
    else
      look_at_path(p, row, l);
  }
}

static void call_in_loans(myr_population *p, lending *l) {
  myr_walkers *w = myr_walkers_of(p);
  for (uint32_t row = 0, live = myr_live(p); row < live && l->traces_left; row++) {
    const myr_flow *flow = w->guide[row] & MYR_GUIDE_JOINED ? myr_flow_of(w, row) : NULL;
    if (flow && !l->is_kept[flow->number + 1] && l->holders[flow->number + 1] <= l->called_in &&
        flow->state.passes && w->status[row] == MYR_WALK_MOVING && !myr_is_crossing(w, row) &&
        myr_route_reserve(&w->pool, &w->trips[row], myr_route_limit(p)))
      l->traces_left -= myr_walk_keep_detour(w, row);
  }
}

static void forget_looks(const myr_world *world) {
  for (uint32_t i = 0; i < world->population_count; i++) {
    myr_course *courses = myr_walkers_of(world->populations[i])->courses;
    for (uint32_t row = 0, live = myr_live(world->populations[i]); row < live; row++)
      courses[row].flags &= (uint8_t)~MYR_COURSE_ZONES_SEEN;
  }
}

void myr_heed_zones(myr_world *world) {
  myr_zones *zones = myr_zones_of(world);
  if (!zones->state.top || !world->terrain)
    return;
  /* Zones that move on every tick would otherwise have every way looked at as often. */
  if (zones->state.has_changed && myr_is_census_due(world)) {
    zones->state.has_changed = false;
    forget_looks(world);
  }
  lending l = {.smallest_loan = MYR_NONE, .looks_left = WAYS_A_TICK, .traces_left = TRACES_A_TICK};
  for (uint32_t i = 0; i < world->population_count; i++)
    look_at_ways(world->populations[(i + world->state.tick) % world->population_count], &l);
  for (uint32_t i = 0; l.called_in && i < world->population_count; i++)
    call_in_loans(world->populations[i], &l);
}

/* Those on a field that is no longer for them find another. */
void myr_single_out(const myr_world *world, uint32_t categories) {
  for (uint32_t i = 0; i < world->population_count; i++) {
    const myr_population *p = world->populations[i];
    for (uint32_t row = 0; row < myr_live(p); row++)
      if (MYR_OWN(p, row, category) & categories && myr_walkers_of(p)->courses[row].field)
        myr_walk_displace(myr_walkers_of(p), row, true);
  }
}
