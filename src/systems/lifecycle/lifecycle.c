#include "systems/lifecycle/lifecycle.h"

#include "systems/think/think.h"

/* Plain data, with no padding. */
typedef struct lifecycle_turns {
  uint32_t retire_cursor, spawned_last;
} lifecycle_turns;

static lifecycle_turns *lifecycle_turns_of(const myr_population *p) {
  return p->system_states[MYR_SYSTEM_lifecycle];
}

static void visit_lifecycle_turns(const myr_population *p, myr_visitor *visitor) {
  static const myr_field fields[] = {
      MYR_BYTES(lifecycle_turns, retire_cursor), MYR_WHOLE(lifecycle_turns, spawned_last, 1), {0}};
  MYR_VISIT(visitor, "population", MYR_PART_SCHEDULE, fields, lifecycle_turns_of(p));
}

/* Of a retire and a respawn for the same member, the later one decides. */
void myr_mark_retiring(myr_population *p, uint32_t row, bool keep_size) {
  uint8_t flags = p->flags[row];
  uint32_t *requested = &p->state.requested;
  p->state.retiring += !(flags & MYR_RETIRING);
  *requested += (flags & MYR_SHRINKS_SIZE) && *requested < p->def.capacity;
  bool shrinks = !keep_size && *requested;
  *requested -= shrinks;
  flags &= (uint8_t) ~(MYR_ASKS_TO_RETIRE | MYR_ASKS_TO_RESPAWN | MYR_SHRINKS_SIZE);
  p->flags[row] = (uint8_t)(flags | MYR_RETIRING | (shrinks ? MYR_SHRINKS_SIZE : 0));
}

static void retire(myr_population *p, uint32_t row) {
  myr_cancel_tasks(p, &row, 1);
  myr_add_event(p, MYR_EVENT_RETIRED, row, MYR_NONE, MYR_RUNNING);
  myr_remove_member(p, row);
}

static uint32_t next_marked_row(myr_population *p) {
  uint32_t *row = &lifecycle_turns_of(p)->retire_cursor;
  while (*row >= myr_live(p) || !(p->flags[*row] & MYR_RETIRING))
    *row = *row + 1 < myr_live(p) ? *row + 1 : 0;
  return *row;
}

/* Those who follow it lie all over the columns, so one of them is fetched meanwhile. */
static uint32_t highest_live_row(const myr_population *p) {
  enum { FETCHED_AHEAD = 2 };
  uint32_t slot = p->state.slot_top - 1;
  while (p->row_of[slot] >= MYR_SLOT_PENDING)
    slot--;
  if (slot >= FETCHED_AHEAD && p->row_of[slot - FETCHED_AHEAD] < MYR_SLOT_PENDING)
    myr_prefetch_row(p, p->row_of[slot - FETCHED_AHEAD]);
  return p->row_of[slot];
}

static bool spawn_next(myr_population *p) {
  uint32_t slot = myr_take_slot(p);
  if (myr_spawn(p, slot, NULL))
    return true;
  myr_put_slot_back(p, slot);
  return false;
}

/* Spawns and retirements take turns, so respawning many keeps the size, and growing never keeps a
 * retired member alive. */
static uint32_t serve_lifecycle(void *context, uint32_t claimant, uint32_t allowance) {
  myr_population *p = ((myr_world *)context)->populations[claimant];
  const myr_population_state *state = &p->state;
  lifecycle_turns *turns = lifecycle_turns_of(p);
  uint32_t size = state->disabled ? 0 : state->requested, done = 0;
  for (bool has_ground = true; done < allowance; done++) {
    bool spawns = myr_live(p) < size && state->free_count && has_ground &&
                  !(state->retiring && turns->spawned_last);
    turns->spawned_last = spawns && spawn_next(p);
    has_ground &= !spawns || turns->spawned_last;
    if (turns->spawned_last)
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

/* A new member's first decision counts from before its population's clock moves on. */
static void run_lifecycle(myr_world *world) {
  myr_share_budget(world, MYR_WORK_LIFECYCLE, serve_lifecycle);
  myr_spawn_waves(world);
  for (uint32_t i = 0; i < world->population_count; i++) {
    myr_population *p = world->populations[i];
    p->state.now += p->state.paused ? 0 : world->dt;
  }
}

/* It keeps running, so that the member stays in this state until the lifecycle budget takes it. */
static void start_retire(const myr_task_batch *batch) {
  const myr_population *p = batch->host;
  for (uint32_t i = 0; i < batch->count; i++)
    p->flags[batch->rows[i]] |=
        batch->arguments[0].numbers[i] != 0 ? MYR_ASKS_TO_RESPAWN : MYR_ASKS_TO_RETIRE;
}

static void mark_requests_to_retire(const myr_population *p, const uint32_t *rows, uint32_t count,
                                    bool *marks) {
  for (uint32_t i = 0; i < count; i++)
    marks[i] |= (p->flags[rows[i]] & (MYR_ASKS_TO_RETIRE | MYR_ASKS_TO_RESPAWN)) != 0;
}

/* The counts are shared, so the task could not do this on its own thread. */
static void mark_those_who_asked(myr_population *p) {
  const myr_thinkers *thinkers = myr_thinkers_of(p);
  const uint8_t *flags = p->flags;
  for (const uint32_t *row = thinkers->admitted, *end = row + thinkers->admitted_count; row < end;
       row++)
    if (flags[*row] & (MYR_ASKS_TO_RETIRE | MYR_ASKS_TO_RESPAWN))
      myr_mark_retiring(p, *row, flags[*row] & MYR_ASKS_TO_RESPAWN);
}

static const myr_argument_spec retire_argument = {.name = "respawn", .type = MYR_ARGUMENT_NUMBER};

static const myr_builtin_task retire_task = {
    .def = {.name = "retire",
            .start = start_retire,
            .arguments = &retire_argument,
            .argument_count = 1,
            .thread_safe = true},
    .help = {"Takes the member out of the world.",
             {{.text = "Whether a new member is to take its place."}}}};

const myr_system myr_lifecycle_system = {
    .tasks = {&retire_task},
    .commands = myr_lifecycle_commands,
    .stages = {[MYR_STAGE_COMMANDS] = {.end = run_lifecycle},
               [MYR_STAGE_ACT] = {.each = mark_those_who_asked,
                                  .mark_orders = mark_requests_to_retire}},
    .population_size = sizeof(lifecycle_turns),
    .visit = visit_lifecycle_turns};
