#include "systems/surround/surround.h"

#include "brain/nodes/kinds.h"

#define ROUND_SECONDS 0.1F /* at most, between two looks at one quarry's spots */
#define RING_SECONDS 0.25F
#define PATIENCE 1.5F /* seconds in which a holder must come nearer */

enum { SORTED_A_TICK = 512 };

/* Of a population. Room is kept from the first brain that surrounds, since a snapshot may bring
 * that one back. */
typedef struct sorting_share {
  bool has_room;
} sorting_share;

static sorting_share *sorting_share_of(const myr_population *p) {
  return p->system_states[MYR_SYSTEM_surround];
}

static myr_status reserve_sorting(myr_population *p, myr_error *error) {
  const myr_world *world = p->world;
  myr_surrounding *all = myr_surrounding_of(world);
  uint32_t needed = 0;
  for (uint32_t i = 0; i < world->population_count; i++) {
    const myr_population *other = world->populations[i];
    needed += other == p || sorting_share_of(other)->has_room ? other->def.capacity : 0;
  }
  if (needed > all->capacity) {
    myr_surrounding larger = {myr_arena_make(&world->def.allocator), .capacity = needed};
    larger.waiters = MYR_TAKE(&larger.arena, myr_waiter, needed);
    if (!larger.waiters)
      return myr_fail_memory(error, "a brain that surrounds");
    myr_arena_free(&all->arena);
    *all = larger;
  }
  sorting_share_of(p)->has_room = true;
  return MYR_OK;
}

static void destroy_surrounding(myr_world *world) {
  myr_arena_free(&myr_surrounding_of(world)->arena);
}

static void *add_brain_column(const myr_population *p, myr_binding *b, const char *name,
                              uint32_t stride, const myr_field *fields) {
  myr_column column = {.name = name,
                       .type = MYR_COLUMN_BYTES,
                       .stride = stride,
                       .part = MYR_PART_WALKS,
                       .fields = fields};
  return myr_add_column(&b->arena, &b->table, column, p->def.capacity);
}

myr_status myr_bind_surround(myr_population *p, myr_binding *b, const myr_bound_node *node,
                             myr_error *error) {
  static const myr_field fields[] = {MYR_ID(myr_surrounder, quarry),
                                     MYR_PLACE(myr_surrounder, place),
                                     MYR_FLOATS(myr_surrounder, gap, 0, 1000),
                                     MYR_FINITE(myr_surrounder, turn),
                                     MYR_BYTES(myr_surrounder, since),
                                     MYR_BYTES(myr_surrounder, leased),
                                     MYR_BYTES(myr_surrounder, lapses),
                                     MYR_WHOLE(myr_surrounder, has_arrived, 1),
                                     MYR_WHOLE(myr_surrounder, slots, MYR_MAX_SPOTS),
                                     MYR_WHOLE(myr_surrounder, stance, MYR_STANCE_NEXT),
                                     {0}};
  static const myr_field states[] = {{"", 0, 0, MYR_FIELD_WHOLE, 0, MYR_LEASE_DEPARTING}, {0}};
  if (b->system_states[MYR_SYSTEM_surround])
    return MYR_OK;
  myr_surrounders *all = MYR_TAKE(&b->arena, myr_surrounders, 1);
  if (all) {
    all->task = node->host_task;
    all->own = add_brain_column(p, b, "surrounder", sizeof *all->own, fields);
    all->leases = (myr_leases){p->def.capacity, myr_time_from_seconds(PATIENCE), NULL, NULL};
    all->leases.states = add_brain_column(p, b, "spot_state", 1, states);
    all->leases.tenancies =
        add_brain_column(p, b, "spot_lease", sizeof(myr_tenancy), myr_tenancy_fields);
  }
  if (b->arena.failed)
    return myr_fail_memory(error, "a brain that surrounds");
  b->system_states[MYR_SYSTEM_surround] = all;
  return reserve_sorting(p, error);
}

/* A paused member would keep its spot for ever. Returns how many of them are surrounding. */
static uint32_t tend_spots(const myr_population *p) {
  const myr_surrounders *all = myr_surrounders_of(p);
  uint32_t count = 0;
  for (uint32_t row = 0; all && row < myr_live(p); row++) {
    count += all->own[row].quarry && !p->state.paused;
    if (all->leases.states[row] == MYR_LEASE_FREE)
      continue;
    myr_attacker a = myr_attacker_in(p, row);
    if (p->state.paused)
      myr_end_lease(a.leases, row, false);
    else
      myr_tend_spot(&a);
  }
  return count;
}

/* Whether the tick is one in `period` for this quarry. */
static bool is_due_for(const myr_world *world, uint64_t quarry, uint32_t period) {
  return ((uint32_t)world->state.tick + myr_slot_of(quarry)) % period == 0;
}

static uint32_t list_attackers(const myr_population *p, uint32_t period, myr_waiter *list) {
  const myr_surrounders *all = p->state.paused ? NULL : myr_surrounders_of(p);
  uint32_t count = 0;
  for (uint32_t row = 0; all && row < myr_live(p); row++) {
    const myr_surrounder *own = &all->own[row];
    if (!own->quarry || !is_due_for(p->world, own->quarry, period))
      continue;
    myr_time waited = myr_min_u32(p->world->state.now - own->since, UINT32_MAX - 2) + 1;
    list[count++] = (myr_waiter){own->quarry, p->ids[row],
                                 all->leases.states[row] != MYR_LEASE_FREE ? UINT32_MAX
                                 : own->stance == MYR_STANCE_COMING        ? 0
                                                                           : waited,
                                 MYR_NONE};
  }
  return count;
}

/* Returns the work that it took. */
static uint32_t serve_quarry(myr_world *world, const myr_waiter *queue, uint32_t length,
                             uint32_t ring_period) {
  myr_quarry_round r = {world, .queue = queue, .length = length};
  if (!myr_find_quarry(world, queue->queue, &r.quarry))
    return 0;
  for (uint32_t i = 0; i < length; i++) {
    myr_attacker a = myr_attacker_of(world, &queue[i]);
    r.first_ring += myr_first_ring_of(&a, &r.quarry) / (float)length;
    r.usual_radius += a.radius / (float)length;
  }
  myr_share_spots(&r);
  if (r.has_changed || is_due_for(world, queue->queue, ring_period))
    myr_arrange_rings(&r);
  return r.work;
}

/* Perches and places share the budget, so this takes half. It starts at a random quarry, and
 * finishes the one that it has begun. */
static void serve_quarries(myr_world *world, uint32_t count, uint32_t ring_period) {
  const myr_waiter *list = myr_surrounding_of(world)->waiters;
  uint64_t random = myr_draw(world, 1, MYR_DRAW_TURN);
  uint32_t left = myr_budget_left(world, MYR_WORK_SLOT_SCANS), first = myr_pick(random, count);
  left = left / 2 + (uint32_t)(left & random & 1);
  while (first && list[first - 1].queue == list[first].queue)
    first--;
  for (uint32_t done = 0, length; done < count && left; done += length) {
    uint32_t at = (first + done) % count;
    length = myr_queue_length(list + at, count - at);
    uint32_t work = myr_min_u32(serve_quarry(world, list + at, length, ring_period), left);
    world->tick.spent[MYR_WORK_SLOT_SCANS] += work;
    left -= work;
  }
}

static uint32_t ticks_in(const myr_world *world, float seconds) {
  return (uint32_t)myr_clamp(seconds / myr_max(myr_seconds(world->dt), 1e-6F) + 0.01F, 1, 64);
}

static void run_surrounding(myr_world *world) {
  const myr_surrounding *all = myr_surrounding_of(world);
  uint32_t total = 0, count = 0;
  for (uint32_t i = 0; all->capacity && i < world->population_count; i++)
    total += tend_spots(world->populations[i]);
  if (!total)
    return;
  uint32_t period = myr_min_u32(total / SORTED_A_TICK + 1, ticks_in(world, ROUND_SECONDS));
  for (uint32_t i = 0; i < world->population_count; i++)
    count += list_attackers(world->populations[i], period, all->waiters + count);
  myr_sort_waiters(all->waiters, count);
  serve_quarries(world, count, myr_max_u32(ticks_in(world, RING_SECONDS) / period, 1) * period);
}

static void drop_lost_keepers(const myr_population *p, const myr_layout *from, const char *minds,
                              const myr_program *program) {
  for (uint32_t row = 0; myr_surrounders_of(p) && row < myr_live(p); row++)
    if (!program || !myr_keeper_survives(from, minds + (size_t)row * from->mind.state_size, program,
                                         MYR_NODE_SURROUND)) {
      myr_attacker a = myr_attacker_in(p, row);
      myr_leave_quarry(&a);
    }
}

static const myr_builtin_fact surround_facts[] = {
    {{"has_spot", MYR_FACT_NUMBER, 0}, .number = myr_read_has_spot}, {.spec = {0}}};

const myr_system myr_surround_system = {.tasks = {&myr_surround_task},
                                        .facts = surround_facts,
                                        .stages = {[MYR_STAGE_INDEX] = {.end = run_surrounding}},
                                        .world_size = sizeof(myr_surrounding),
                                        .destroy = destroy_surrounding,
                                        .population_size = sizeof(sorting_share),
                                        .migrate = drop_lost_keepers,
                                        .claim_of = myr_quarry_id,
                                        .explain_stillness = myr_explain_surrounding};
