/* Spawning and retiring members, within the lifecycle budget. */
#include "schedule/share.h"
#include "world/flight.h"

/* The slot freed last is taken first, so a respawned member gets its old one. */
uint32_t myr_take_slot(myr_population *p) {
  uint32_t slot = p->free_slots[--p->state.free_count];
  p->row_of[slot] = MYR_SLOT_PENDING;
  p->state.slot_top = myr_max_u32(p->state.slot_top, slot + 1);
  return slot;
}

void myr_free_slot(myr_population *p, uint32_t slot) {
  p->generation[slot] = myr_max_u32(p->generation[slot] + 1, 1);
  p->row_of[slot] = MYR_SLOT_FREE;
  p->free_slots[p->state.free_count++] = slot;
  while (p->state.slot_top && p->row_of[p->state.slot_top - 1] == MYR_SLOT_FREE)
    p->state.slot_top--;
}

static float draw_trait(const myr_world *world, uint64_t id, uint64_t purpose,
                        const myr_trait *trait) {
  uint64_t random = myr_draw(world, id, purpose);
  if (trait->choice_count)
    return trait->choices[myr_pick(random, trait->choice_count)];
  return myr_min(trait->low + (trait->high - trait->low) * myr_unit(random), trait->high);
}

void myr_schedule_first_decision(myr_population *p, uint32_t row) {
  myr_time interval = myr_time_from_seconds(p->def.think_interval);
  uint64_t random = myr_draw(p->world, p->host.ids[row], MYR_DRAW_DUE);
  p->served[row] = p->state.now;
  p->due[row] = p->state.now + 1 + myr_pick(random, interval);
  p->heard_sequence[row] = myr_inbox_sequence(p->world->inbox);
  if (p->sight)
    p->observers.due[row] = p->due[row];
}

void myr_face(myr_population *p, uint32_t row, float angle) {
  myr_vec2 facing = myr_direction(angle);
  p->host.walkers.facing_x[row] = facing.x;
  p->host.walkers.facing_z[row] = facing.z;
}

static void start_body(myr_population *p, uint32_t row, myr_vec3 position) {
  const myr_world *world = p->world;
  const myr_walkers *w = &p->host.walkers;
  uint64_t id = p->host.ids[row];
  myr_vec2 facing = myr_in_disc(myr_draw(world, id, MYR_DRAW_FACING));
  float length = myr_length(facing.x, facing.z);
  p->home[row] = position;
  p->x[row] = w->way_x[row] = position.x;
  p->y[row] = position.y;
  p->z[row] = w->way_z[row] = position.z;
  w->facing_x[row] = facing.x / length;
  w->facing_z[row] = facing.z / length;
  w->near[row] = -1;
  p->speed[row] = draw_trait(world, id, MYR_DRAW_SPEED, &p->def.speed);
  p->sight_range[row] = draw_trait(world, id, MYR_DRAW_SIGHT, &p->def.sight);
  p->hearing[row] = draw_trait(world, id, MYR_DRAW_HEARING, &p->def.hearing);
  p->noise[row] = myr_unset_point();
  if (p->sight)
    p->observers.looked[row] = p->state.now;
}

static bool find_position(const myr_population *p, uint64_t id, const myr_placement *placement,
                          float radius, myr_vec3 *position) {
  myr_ground ground = p->world->ground;
  if (placement) {
    *position = placement->position;
    return !myr_heeds_walls(&p->def) || myr_ground_find_open(ground, radius, position);
  }
  myr_vec2 point = {0, 0};
  uint64_t random = myr_draw(p->world, id, MYR_DRAW_POSITION);
  if (p->def.flies)
    return myr_find_place_in_the_air(p, radius, random, position);
  bool found = myr_ground_random_point(ground, p->def.spawn, radius, random, &point);
  *position = (myr_vec3){point.x, 0, point.z};
  return found;
}

bool myr_spawn(myr_population *p, uint32_t slot, const myr_placement *placement) {
  const myr_population_def *def = &p->def;
  uint64_t id = myr_make_id(p->host.members.population.index, slot, p->generation[slot]);
  float radius = draw_trait(p->world, id, MYR_DRAW_RADIUS, &def->radius);
  if (!placement && slot < def->placement_count)
    placement = &def->placements[slot];
  myr_vec3 position;
  if (!find_position(p, id, placement, radius, &position)) {
    p->world->stats.blocked_spawns++;
    return false;
  }
  uint32_t row = p->host.members.count++;
  myr_clear_row(p, row);
  p->host.ids[row] = id;
  p->row_of[slot] = row;
  p->radius[row] = radius;
  p->goal[row] = placement && placement->has_goal ? placement->goal
                 : def->has_goal                  ? def->goal
                                                  : myr_unset_point();
  start_body(p, row, position);
  if (placement && placement->has_facing)
    myr_face(p, row, placement->facing);
  if (def->flies)
    myr_start_flyer(p, row);
  myr_schedule_first_decision(p, row);
  myr_binding_start_row(p->binding, row);
  p->state.spawns_unsorted++;
  myr_add_event(p, MYR_EVENT_SPAWNED, row, MYR_NONE, MYR_RUNNING);
  return true;
}

/* Of a retire and a respawn for the same member, the later one decides. */
void myr_mark_retiring(myr_population *p, uint32_t row, bool keep_size) {
  uint8_t flags = p->host.flags[row];
  uint32_t *requested = &p->state.requested;
  p->state.retiring += !(flags & MYR_RETIRING);
  *requested += (flags & MYR_SHRINKS_SIZE) && *requested < p->def.capacity;
  bool shrinks = !keep_size && *requested;
  *requested -= shrinks;
  flags &= (uint8_t) ~(MYR_ASKS_TO_RETIRE | MYR_ASKS_TO_RESPAWN | MYR_SHRINKS_SIZE);
  p->host.flags[row] = (uint8_t)(flags | MYR_RETIRING | (shrinks ? MYR_SHRINKS_SIZE : 0));
}

static void retire(myr_population *p, uint32_t row) {
  myr_cancel_tasks(p, &row, 1);
  myr_add_event(p, MYR_EVENT_RETIRED, row, MYR_NONE, MYR_RUNNING);
  if (p->host.perchers.phases)
    myr_drop_perch(p, row);
  myr_route_release(&p->host.walkers.pool, &p->host.walkers.trips[row]);
  p->state.retiring -= (p->host.flags[row] & MYR_RETIRING) != 0;
  uint32_t slot = myr_slot_of(p->host.ids[row]);
  myr_move_row(p, --p->host.members.count, row);
  myr_free_slot(p, slot);
}

static uint32_t next_marked_row(myr_population *p) {
  uint32_t *row = &p->state.retire_cursor;
  while (*row >= myr_live(p) || !(p->host.flags[*row] & MYR_RETIRING))
    *row = *row + 1 < myr_live(p) ? *row + 1 : 0;
  return *row;
}

static uint32_t highest_live_row(const myr_population *p) {
  uint32_t slot = p->state.slot_top - 1;
  while (p->row_of[slot] >= MYR_SLOT_PENDING)
    slot--;
  return p->row_of[slot];
}

static bool spawn_next(myr_population *p) {
  uint32_t top = p->state.slot_top, slot = myr_take_slot(p);
  if (myr_spawn(p, slot, NULL))
    return true;
  p->row_of[slot] = MYR_SLOT_FREE; /* nobody saw its id, so the generation need not change */
  p->state.free_count++;
  p->state.slot_top = top;
  return false;
}

/* Spawns and retirements take turns, so respawning many keeps the size, and growing never keeps a
 * retired member alive. */
static uint32_t serve_lifecycle(void *context, uint32_t claimant, uint32_t allowance) {
  myr_population *p = ((myr_world *)context)->populations[claimant];
  myr_population_state *state = &p->state;
  uint32_t size = state->disabled ? 0 : state->requested, done = 0;
  for (bool has_ground = true; done < allowance; done++) {
    bool spawns = myr_live(p) < size && state->free_count && has_ground &&
                  !(state->retiring && state->spawned_last);
    state->spawned_last = spawns && spawn_next(p);
    has_ground &= !spawns || state->spawned_last;
    if (state->spawned_last)
      continue;
    if (state->retiring)
      retire(p, next_marked_row(p));
    else if (myr_live(p) > size)
      retire(p, highest_live_row(p));
    else
      break;
  }
  return done;
}

void myr_run_lifecycle(myr_world *world) {
  world->stats.work[MYR_WORK_LIFECYCLE] +=
      myr_share(myr_budget_left(world, MYR_WORK_LIFECYCLE), world->population_count,
                &world->state.turns[MYR_WORK_LIFECYCLE], serve_lifecycle, world);
}
