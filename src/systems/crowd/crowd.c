#include "systems/crowd/crowd.h"

#include "systems/hold/hold.h"
#include "systems/think/think.h"
#include "systems/walk/walk.h"

#include <string.h>

static myr_status fit_groups(myr_world *world, myr_error *error) {
  myr_crowding *all = myr_crowding_of(world);
  if (world->slot_capacity <= all->group_capacity)
    return MYR_OK;
  myr_bodies *groups = myr_world_take(world, world->slot_capacity, sizeof *groups);
  myr_look_rates *rates = myr_world_take(world, world->slot_capacity, sizeof *rates);
  if (!groups || !rates)
    return myr_fail_memory(error, "a population");
  all->groups = groups;
  all->rates = rates;
  all->group_capacity = world->slot_capacity;
  return MYR_OK;
}

static myr_status fit_crowd(myr_world *world, myr_error *error) {
  myr_crowding *all = myr_crowding_of(world);
  uint32_t bodies = 0, has = all->crowd ? all->crowd->def.capacity : 0;
  bool anticipates = false;
  for (uint32_t i = 0; i < world->population_count; i++) {
    const myr_population_def *def = &world->populations[i]->def;
    bodies += def->avoidance == MYR_AVOID_NONE ? 0 : def->capacity;
    anticipates |= def->avoidance == MYR_AVOID_ANTICIPATE;
  }
  all->body_capacity = bodies;
  MYR_TRY(fit_groups(world, error));
  if (all->crowd && myr_room_suits(world, has, bodies, 1) &&
      anticipates == all->crowd->def.anticipates)
    return MYR_OK;
  myr_crowd_def def = {sizeof def,
                       world->def.allocator,
                       (uint32_t)myr_room_for(world, bodies, 1),
                       world->def.simd,
                       world->def.jobs,
                       anticipates,
                       world->def.look_ahead,
                       world->def.horizon};
  myr_crowd *crowd;
  MYR_TRY(
      myr_crowd_create_without_room(&def, myr_ground_has_heights(world->ground), &crowd, error));
  myr_crowd_destroy(all->crowd);
  all->crowd = crowd;
  return MYR_OK;
}

static void destroy_crowd(myr_world *world) {
  myr_crowd_destroy(myr_crowding_of(world)->crowd);
}

static size_t size_sorted_bodies(const myr_world *world) {
  return myr_crowd_room_size(myr_crowding_of(world)->body_capacity);
}

static myr_status check_bodies(const myr_population_def *def, myr_error *error) {
  MYR_TRY(
      myr_check_range(def->avoidance, MYR_AVOID_NONE, MYR_AVOID_ANTICIPATE, "avoidance", error));
  return myr_check_range(def->mass, 0, 1e12, "mass", error);
}

static myr_status add_contacts(myr_population *p, myr_error *error) {
  myr_contacts *contacts = myr_contacts_of(p);
  (void)error;
  contacts->touches = MYR_TAKE(&p->arena, uint8_t, p->def.capacity + MYR_MAX_LANES);
  if (p->def.events & MYR_EVENT_BUMPED_BODY)
    contacts->touched_body = MYR_TAKE(&p->arena, uint32_t, p->def.capacity);
  myr_expect_events(p, &p->arena, &p->sheets, (myr_event_shape){MYR_EVENT_BUMPED_WALL, 0, 0});
  myr_expect_events(p, &p->arena, &p->sheets,
                    (myr_event_shape){MYR_EVENT_BUMPED_BODY, UINT32_MAX, 0});
  return MYR_OK;
}

static myr_bodies bodies_of(const myr_population *p) {
  const myr_walkers *w = myr_walkers_of(p);
  return (myr_bodies){.size = sizeof(myr_bodies),
                      .count = p->def.flies ? 0 : myr_live(p),
                      .x = p->x,
                      .z = p->z,
                      .radius = p->radius,
                      .want_x = w->want_x,
                      .want_z = w->want_z,
                      .pack = w->pack,
                      .vx = p->vx,
                      .vz = p->vz,
                      .touches = myr_contacts_of(p)->touches,
                      .other = myr_contacts_of(p)->touched_body,
                      .queues = w->queues,
                      .ghosts = p->def.avoidance == MYR_AVOID_NONE,
                      .frozen = p->state.paused || p->def.host_moves,
                      .anticipates = p->def.avoidance == MYR_AVOID_ANTICIPATE && !p->state.paused,
                      .priority = p->def.priority,
                      .mass = p->def.mass,
                      .layers = p->def.layers,
                      .y = myr_ground_has_heights(p->world->ground) ? p->y : NULL,
                      .held = myr_holders_of(p)->has_any ? myr_held_column(p) : NULL,
                      .own_priority = p->own.priority,
                      .own_mass = p->own.mass,
                      .own_layers = p->own.layers};
}

/* Returns whether any of them anticipates. */
static bool prepare_crowd(myr_world *world) {
  const myr_crowding *all = myr_crowding_of(world);
  bool anticipates = false;
  for (uint32_t i = 0; i < world->population_count; i++) {
    all->groups[i] = bodies_of(world->populations[i]);
    anticipates |= all->groups[i].anticipates;
  }
  myr_crowd_use_room(all->crowd, world->scratch.bytes, all->body_capacity);
  myr_crowd_set_tick(all->crowd, world->state.tick);
  return anticipates;
}

/* One who waits its turn without touching anybody is queueing all the same, and not stuck. */
static void note_heeding(myr_population *p) {
  uint8_t *restrict met = myr_walkers_of(p)->met;
  const uint8_t *restrict touches = myr_contacts_of(p)->touches;
  for (size_t row = 0, live = myr_live(p); row < live; row++)
    met[row] |= touches[row] & MYR_HEEDS_BODY ? MYR_MET_BODY : 0;
}

/* The game may move its own bodies in any way, so their velocities are no course to keep. */
static myr_look_rates look_rates_of(const myr_population *p) {
  float dt = myr_seconds(p->world->dt);
  return (myr_look_rates){myr_thinking_of(p->world)->foci.in_use && !p->def.host_moves
                              ? myr_thinkers_of(p)->tiers
                              : NULL,
                          p->touched,
                          {1, myr_ticks_between_looks(p->def.mid_slowdown, dt),
                           myr_ticks_between_looks(p->def.far_slowdown, dt)}};
}

static void anticipate_bodies(myr_world *world) {
  const myr_crowding *all = myr_crowding_of(world);
  if (!world->population_count || !all->crowd->def.anticipates || !prepare_crowd(world))
    return;
  for (uint32_t i = 0; i < world->population_count; i++)
    all->rates[i] = look_rates_of(world->populations[i]);
  if (myr_crowd_anticipate_on(all->crowd, all->groups, all->rates, world->population_count,
                              world->ground, myr_seconds(world->dt), &world->error) != MYR_OK)
    return;
  world->stats.crowded_bodies += myr_crowd_excess(all->crowd);
  for (uint32_t i = 0; i < world->population_count; i++)
    if (all->groups[i].anticipates)
      note_heeding(world->populations[i]);
}

/* It can fail only if the game has written to a column that is not its to write. */
static void step_bodies(myr_world *world) {
  myr_crowding *all = myr_crowding_of(world);
  all->has_stepped = false;
  if (!world->population_count)
    return;
  prepare_crowd(world);
  all->has_stepped = myr_crowd_step_beside(myr_take_side_job(world), all->crowd, all->groups,
                                           world->population_count, world->ground,
                                           myr_seconds(world->dt), &world->error) == MYR_OK;
  world->stats.crowded_bodies += all->has_stepped ? myr_crowd_excess(all->crowd) : 0;
}

static void report_bump(myr_population *p, uint32_t row, uint32_t begun) {
  if (begun & MYR_TOUCHES_WALL)
    myr_add_event(p, MYR_EVENT_BUMPED_WALL, row, MYR_NONE, MYR_RUNNING);
  if (begun & MYR_TOUCHES_BODY) {
    uint32_t body = myr_contacts_of(p)->touched_body[row];
    const myr_population *other = p->world->populations[body >> MYR_BODY_ROW_BITS];
    myr_add_event(p, MYR_EVENT_BUMPED_BODY, row, (uint32_t)other->ids[myr_row_of_body(body)],
                  MYR_RUNNING);
  }
}

/* Eight rows at a time. The columns are padded, and the rows past the end are masked out. */
static void note_touches(myr_population *p) {
  _Static_assert(MYR_TOUCHES_BODY >> 1 == MYR_MET_BODY && MYR_TOUCHES_PACK >> 1 == MYR_MET_PACK,
                 "touches become meetings by a shift");
  const uint64_t each = 0x0101010101010101ULL;
  uint64_t reported = (p->def.events & MYR_EVENT_BUMPED_WALL ? MYR_TOUCHES_WALL * each : 0) |
                      (p->def.events & MYR_EVENT_BUMPED_BODY ? MYR_TOUCHES_BODY * each : 0);
  const uint8_t *touches = myr_contacts_of(p)->touches;
  uint8_t *touched = p->touched, *meetings = myr_walkers_of(p)->met;
  for (uint32_t first = 0, live = myr_has_contacts(p) ? myr_live(p) : 0; first < live; first += 8) {
    uint64_t now, before, met;
    memcpy(&now, touches + first, 8);
    memcpy(&before, touched + first, 8);
    memcpy(&met, meetings + first, 8);
    now &= ~0ULL >> (64 - 8 * myr_min_u32(live - first, 8));
    met |= now >> 1 & (MYR_MET_BODY | MYR_MET_PACK) * each;
    memcpy(touched + first, &now, 8);
    memcpy(meetings + first, &met, 8);
    for (uint64_t begun = now & ~before & reported, row = first; begun; begun >>= 8, row++)
      report_bump(p, (uint32_t)row, begun & 0xff);
  }
}

/* Nobody retires between a bump and the next tick. */
static void describe_bump(const myr_world *world, const myr_stored_event *stored,
                          myr_event *event) {
  const myr_population *other = myr_population_of(world, stored->detail);
  if (other)
    event->other =
        myr_population_subject(world, other->members.population, myr_slot_of(stored->detail));
}

static float read_bumped(const myr_population *p, uint32_t row) {
  return myr_truth(p->touched[row] & MYR_TOUCHES_WALL);
}

static const myr_builtin_fact crowd_facts[] = {
    {{"bumped", MYR_FACT_NUMBER, 0}, .number = read_bumped}, {.spec = {0}}};
static const myr_event_kind crowd_events[] = {{MYR_EVENT_BUMPED_BODY, describe_bump}, {0}};

const myr_system myr_crowd_system = {
    .facts = crowd_facts,
    .events = crowd_events,
    .stages = {[MYR_STAGE_STEER] = {.end = anticipate_bodies},
               [MYR_STAGE_COLLIDE] = {.begin = step_bodies, .each = note_touches}},
    .world_size = sizeof(myr_crowding),
    .destroy = destroy_crowd,
    .fit = fit_crowd,
    .scratch_size = size_sorted_bodies,
    .check = check_bodies,
    .population_size = sizeof(myr_contacts),
    .add = add_contacts};
