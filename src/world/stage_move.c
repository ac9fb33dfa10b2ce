/* The steer and collide stages. */
#include "crowd/crowd.h"
#include "world/flight.h"

#include <string.h>

enum { TICKS_BETWEEN_COUNTS = 8 };

static void count_packs(myr_world *world) {
  memset(world->state.pack_sizes, 0, sizeof world->state.pack_sizes);
  for (uint32_t i = 0; i < world->population_count; i++)
    if (!world->populations[i]->def.flies)
      myr_count_packs(&world->populations[i]->host.walkers, myr_live(world->populations[i]),
                      world->state.pack_sizes);
}

static myr_bodies bodies_of(const myr_population *p) {
  const myr_walkers *w = &p->host.walkers;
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
                      .touches = p->touches,
                      .other = p->touched_body,
                      .queues = w->queues,
                      .ghosts = p->def.avoidance == MYR_AVOID_NONE,
                      .frozen = p->state.paused || p->def.host_moves,
                      .anticipates = p->def.avoidance == MYR_AVOID_ANTICIPATE && !p->state.paused,
                      .priority = p->def.priority,
                      .mass = p->def.mass,
                      .layers = p->def.layers};
}

/* Returns whether any of them anticipates. */
static bool list_bodies(myr_world *world) {
  bool anticipates = false;
  for (uint32_t i = 0; i < world->population_count; i++) {
    world->bodies[i] = bodies_of(world->populations[i]);
    anticipates |= world->bodies[i].anticipates;
  }
  return anticipates;
}

/* One who waits its turn without touching anybody is queueing all the same, and not stuck. */
static void note_heeding(myr_population *p) {
  uint8_t *restrict met = p->host.walkers.met;
  const uint8_t *restrict touches = p->touches;
  for (size_t row = 0, live = myr_live(p); row < live; row++)
    met[row] |= touches[row] & MYR_HEEDS_BODY ? MYR_MET_BODY : 0;
}

void myr_stage_steer(myr_world *world) {
  if (world->state.tick % TICKS_BETWEEN_COUNTS == 0)
    count_packs(world);
  for (uint32_t i = 0; i < world->population_count; i++) {
    myr_population *p = world->populations[i];
    myr_walkers *w = &p->host.walkers;
    if (!p->state.paused) {
      if (!p->def.flies)
        myr_walkers_steer(w, myr_live(p), myr_seconds(world->dt), (uint32_t)world->state.tick,
                          world->def.simd, &world->def.jobs);
      if (p->def.avoidance == MYR_AVOID_ANTICIPATE)
        myr_return_to_rest(w, myr_live(p), p->touched, myr_seconds(world->dt));
      myr_steer_members(p);
      continue;
    }
    float *stilled[] = {w->want_x, w->want_z, p->vx, p->vz};
    for (uint32_t k = 0; k < MYR_COUNT_OF(stilled); k++)
      memset(stilled[k], 0, myr_live(p) * sizeof(float));
  }
  if (!list_bodies(world) ||
      myr_crowd_anticipate(world->crowd, world->bodies, world->population_count, world->terrain,
                           myr_seconds(world->dt), &world->error) != MYR_OK)
    return;
  world->stats.crowded_bodies += myr_crowd_excess(world->crowd);
  for (uint32_t i = 0; i < world->population_count; i++)
    if (world->bodies[i].anticipates)
      note_heeding(world->populations[i]);
}

static void report_bump(myr_population *p, uint32_t row, uint32_t begun) {
  if (begun & MYR_TOUCHES_WALL)
    myr_add_event(p, MYR_EVENT_BUMPED_WALL, row, MYR_NONE, MYR_RUNNING);
  if (begun & MYR_TOUCHES_BODY) {
    uint32_t body = p->touched_body[row];
    const myr_population *other = p->world->populations[body >> MYR_BODY_ROW_BITS];
    myr_add_event(p, MYR_EVENT_BUMPED_BODY, row, (uint32_t)other->host.ids[myr_row_of_body(body)],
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
  for (uint32_t first = 0, live = myr_live(p); first < live; first += 8) {
    uint64_t now, before, met;
    memcpy(&now, p->touches + first, 8);
    memcpy(&before, p->touched + first, 8);
    memcpy(&met, p->host.walkers.met + first, 8);
    now &= ~0ULL >> (64 - 8 * myr_min_u32(live - first, 8));
    met |= now >> 1 & (MYR_MET_BODY | MYR_MET_PACK) * each;
    memcpy(p->touched + first, &now, 8);
    memcpy(p->host.walkers.met + first, &met, 8);
    for (uint64_t begun = now & ~before & reported, row = first; begun; begun >>= 8, row++)
      report_bump(p, (uint32_t)row, begun & 0xff);
  }
}

/* Returns whether it sorted. */
static bool keep_near_cell_order(myr_population *p, uint32_t group) {
  if (p->def.avoidance == MYR_AVOID_NONE || !myr_is_due_for_sorting(p))
    return false;
  myr_cell_order order = myr_crowd_cell_order(p->world->crowd, group, myr_live(p));
  myr_put_rows_in_order(p, order.rows, order.scratch, MYR_CROWD_SCRATCH);
  return true;
}

void myr_stage_collide(myr_world *world) {
  uint32_t count = world->population_count;
  list_bodies(world);
  /* It can fail only if the game has written to a column that is not its to write. */
  if (!count ||
      myr_crowd_step_beside((myr_side_job){myr_build_flows, world}, world->crowd, world->bodies,
                            count, world->ground, myr_seconds(world->dt), &world->error) != MYR_OK)
    return;
  world->stats.crowded_bodies += myr_crowd_excess(world->crowd);
  for (uint32_t i = 0; i < count; i++)
    if (!world->populations[i]->state.paused && !world->populations[i]->def.flies) {
      note_touches(world->populations[i]);
      myr_dig(world->populations[i]);
    }
  myr_finish_edits(world);
  myr_move_perchers(world);
  for (uint32_t i = 0; i < count; i++)
    if (!world->bodies[i].frozen && keep_near_cell_order(world->populations[i], i))
      break;
}
