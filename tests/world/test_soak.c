/* A million ticks of spawning, digging and reloading. At ten a second that is 27.8 hours, so the
 * clocks wrap on the way. */
#include "support.h"

enum { TICKS = 1000000, RATE = 10, ROUND = 1000 /* ticks, after which all of it repeats */ };
enum { MOST_DIGGERS = 4, SIDE = 8 };

/* Each branch of the bell's brain rings by another kind of timer. */
enum { BY_WAIT, BY_TIMEOUT, BY_COOLDOWN, BY_STATE_TIME, BY_LONG_WAIT, TIMERS };
/* Ticks. Where a timer starts after the ring, it is at the next decision, a tick later. */
static const uint64_t periods[TIMERS] = {70 + 1, 113 + 1, 310 + 1, 530, 290000 + 1};

static const char *const bell_brain =
    "{`tasks`: {`ring`: {`timer`: 0}}, `root`: {`type`: `parallel`, `children`: ["
    "{`type`: `repeat`, `do`: {`type`: `sequence`, `children`: ["
    "  {`type`: `ring`, `timer`: 0}, {`type`: `wait`, `seconds`: 7}]}},"
    "{`type`: `repeat`, `do`: {`type`: `sequence`, `children`: [{`type`: `ring`, `timer`: 1},"
    "  {`type`: `succeed`, `do`: {`type`: `timeout`, `seconds`: 11.3, `do`: {`type`: `idle`}}}]}},"
    "{`type`: `repeat`, `do`: {`type`: `succeed`, `do`:"
    "  {`type`: `cooldown`, `seconds`: 31, `do`: {`type`: `ring`, `timer`: 2}}}},"
    "{`type`: `machine`, `states`: {`only`: {`do`: {`type`: `ring`, `timer`: 3},"
    "  `transitions`: [{`when`: `state_time >= 53`, `to`: `only`}]}}},"
    "{`type`: `repeat`, `do`: {`type`: `sequence`, `children`: ["
    "  {`type`: `ring`, `timer`: 4}, {`type`: `wait`, `seconds`: 29000}]}}]}}";

/* They differ in size, and in the states that a reload can keep. */
static const char *const digger_brains[] = {
    "{`root`: {`type`: `machine`, `states`: {"
    "`out`: {`do`: {`type`: `move_to`, `material`: `exit`},"
    "  `transitions`: [{`on`: `succeeded`, `to`: `done`}]},"
    "`done`: {`do`: {`type`: `retire`, `respawn`: true}}}}}",
    "{`facts`: {`trips`: 0}, `root`: {`type`: `machine`, `states`: {"
    "`out`: {`do`: {`type`: `move_to`, `material`: `exit`},"
    "  `transitions`: [{`on`: `succeeded`, `to`: `back`}]},"
    "`back`: {`do`: {`type`: `move_to`, `point`: `home`},"
    "  `transitions`: [{`on`: `succeeded`, `to`: `out`}, {`on`: `failed`, `to`: `out`}]}}}}"};

typedef struct belfry {
  uint64_t tick, last[TIMERS], rings[TIMERS];
} belfry;

static void ring(const myr_task_batch *batch) {
  belfry *b = batch->context;
  int timer = (int)batch->arguments[0].numbers[0];
  if (b->rings[timer]++ && b->tick - b->last[timer] != periods[timer])
    fail_msg("at tick %llu, timer %d took %llu ticks", (unsigned long long)b->tick, timer,
             (unsigned long long)(b->tick - b->last[timer]));
  b->last[timer] = b->tick;
  batch->results[0] = MYR_SUCCEEDED;
}

static myr_population_id add_bell(myr_world *world, belfry *b) {
  myr_argument_spec timer = {"timer", MYR_ARGUMENT_NUMBER};
  myr_task_def task = {sizeof task, "ring", .start = ring, .context = b, &timer, 1};
  myr_population_def def = swarm_def(1);
  def.name = "bell";
  def.think_interval = 0;
  def.sees = 0;
  def.spawn = (myr_area){0, SIDE - 1, 1, SIDE};
  def.tasks = &task;
  def.task_count = 1;
  return add_swarm(world, def, bell_brain);
}

static myr_population_id add_diggers(myr_world *world) {
  myr_population_def def = swarm_def(MOST_DIGGERS);
  def.spawn = (myr_area){0, 0, 3, SIDE};
  def.dig_rate = 5;
  def.sees = 0;
  return add_swarm(world, def, digger_brains[0]);
}

/* From text, as an editor's reload is. */
static void reload(myr_world *world, myr_population_id population, const char *source,
                   myr_allocator allocator) {
  myr_brain_def def = {sizeof def, allocator};
  myr_brain *brain;
  const char *text = json(source);
  assert_ok(myr_brain_load(text, strlen(text), "soak", &def, &brain, NULL));
  assert_ok(myr_population_set_brain(world, population, brain));
  myr_brain_destroy(brain);
}

TEST(memory_stays_flat_and_timers_exact) {
  const uint64_t ticks = IS_SANITIZED ? TICKS / 20 : TICKS;
  counter memory = {0};
  myr_world_def def = world_def();
  def.allocator = counting_allocator(&memory);
  myr_terrain *terrain = varied_ground(SIDE, SIDE, 1);
  paint(terrain, EXIT, SIDE - 1, 0, SIDE, SIDE);
  myr_world *world = make_world(def, terrain);
  belfry b = {0};
  myr_population_id bell = add_bell(world, &b), diggers = add_diggers(world);
  uint64_t seed = 1, spawned = 0, broken = 0, settled_bytes = 0;

  for (; b.tick < ticks; b.tick++) {
    if (b.tick % 200 == 0) {
      assert_ok(myr_world_fill(world, (myr_area){4, 0, 5, SIDE}, DIRT));
      assert_ok(myr_population_resize(world, diggers, 1 + next_random(&seed) % MOST_DIGGERS));
    }
    if (b.tick % (ROUND / 2) == 1) {
      reload(world, diggers, digger_brains[b.tick / (ROUND / 2) % 2], def.allocator);
      reload(world, bell, bell_brain, def.allocator);
    }
    if (b.tick % ROUND == 0 && b.tick <= (uint64_t)2 * ROUND)
      settled_bytes = memory.live_bytes;
    else if (b.tick % ROUND == 0)
      assert_int_equal(memory.live_bytes, settled_bytes);
    size_t calls = memory.calls;
    assert_ok(myr_world_step(world, 1.0 / RATE));
    assert_int_equal(memory.calls, calls);
    spawned += count_events(world, MYR_EVENT_SPAWNED);
    broken += count_events(world, MYR_EVENT_CELL_BROKEN);
  }

  print_message("%llu spawned, %llu cells dug, in %llu bytes\n", (unsigned long long)spawned,
                (unsigned long long)broken, (unsigned long long)settled_bytes);
  assert_true(spawned > ticks / 200 && broken > ticks / 400);
  assert_true(myr_world_seconds(world) == (double)ticks / RATE);
  for (int timer = 0; timer < TIMERS; timer++)
    assert_int_equal(b.rings[timer], (ticks - 1) / periods[timer] + 1);
  myr_world_destroy(world);
  assert_all_released(&memory);
}

RUN_TESTS(T(memory_stays_flat_and_timers_exact))
