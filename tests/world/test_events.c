/* No event is lost: they are compared with what really happened, and with a list that has room. */
#include "support.h"

enum { MOST_EVENTS = 1 << 16 };

static void step_without_allocating(myr_world *world, double dt) {
  assert_ok(myr_world_step(world, dt));
  assert_int_equal(myr_world_stats(world)->allocations_while_stepping, 0);
}

TEST(a_hundred_thousand_state_changes_fit_in_one_frame) {
  enum { COUNT = 100000 };
  myr_world *world = make_world(world_def(), NULL);
  myr_population_def def = swarm_def(COUNT);
  def.avoidance = MYR_AVOID_NONE;
  def.think_interval = 0.05F;
  def.sees = 0;
  myr_population_id all =
      add_swarm(world, def,
                "{`parameters`: {`go`: 0}, `root`: {`type`: `machine`, `states`: {"
                "`a`: {`transitions`: [{`when`: `go`, `to`: `b`}]}, `b`: {}}}}");
  step_without_allocating(world, 0.1);
  assert_int_equal(count_events(world, MYR_EVENT_SPAWNED), COUNT);
  assert_ok(myr_population_set_parameter(world, all, "go", 1));
  step_without_allocating(world, 0.1);
  static bool seen[COUNT];
  uint32_t count = 0;
  for (myr_event e; myr_world_event(world, count, &e, sizeof e); count++) {
    assert_string_equal(e.name, "b");
    assert_true(myr_subject_equal(e.subject, member(world, all, e.subject.slot)));
    assert_false(seen[e.subject.slot]);
    seen[e.subject.slot] = true;
  }
  assert_int_equal(count, COUNT);

  myr_event before, after; /* they outlast their population */
  assert_true(myr_world_event(world, COUNT - 1, &before, sizeof before));
  assert_ok(myr_world_remove_population(world, all));
  assert_int_equal(count_events(world, MYR_EVENT_STATE_CHANGED), COUNT);
  assert_true(myr_world_event(world, COUNT - 1, &after, sizeof after));
  assert_true(myr_subject_equal(before.subject, after.subject));
  myr_world_destroy(world);
}

TEST(a_whole_map_breaks_twice_and_later_edits_keep_their_order) {
  enum { SIDE = 512 };
  static uint8_t breaks[SIDE][SIDE];
  myr_terrain *terrain = varied_ground(SIDE, SIDE, 1);
  paint(terrain, ROCK, 0, 0, SIDE, SIDE);
  myr_world *world = make_world(world_def(), terrain);
  for (int i = 0; i < 2; i++)
    assert_ok(myr_world_damage(world, (myr_area){0, 0, SIDE, SIDE}, 100));
  assert_ok(myr_world_fill(world, (myr_area){0, 0, 1, 1}, DIRT));
  for (int tick = 0; tick < 2; tick++) {
    step_without_allocating(world, DT);
    uint32_t count = 0;
    for (myr_event e; myr_world_event(world, count, &e, sizeof e); count++) {
      assert_int_equal(e.material, tick ? DIRT : ROCK);
      assert_int_equal(breaks[(int)e.position.z][(int)e.position.x]++, tick);
    }
    assert_int_equal(count, SIDE * SIDE);
  }
  assert_int_equal(myr_terrain_at(myr_world_terrain(world), at(0.5F, 0.5F)), DIRT);
  assert_false(is_solid_at(myr_world_terrain(world), at(SIDE - 1, SIDE - 1)));
  myr_world_destroy(world);
}

TEST(every_cell_that_a_throng_digs_at_once_names_its_digger) {
  enum { SIDE = 100, COUNT = SIDE * SIDE };
  static myr_placement places[COUNT];
  myr_terrain *terrain = varied_ground(SIDE * 4, SIDE, 1);
  for (int x = 0; x < SIDE; x++)
    paint(terrain, DIRT, x * 4 + 1, 0, x * 4 + 2, SIDE);
  for (int i = 0, z = 0; z < SIDE; z++)
    for (int x = 0; x < SIDE; x++)
      places[i++] = (myr_placement){at(x * 4 + 0.6F, z + 0.5F), .has_facing = true};
  myr_world *world = make_world(world_def(), terrain);
  myr_population_def def = swarm_def(COUNT);
  def.placements = places;
  def.placement_count = COUNT;
  def.dig_rate = 1e6F;
  def.think_interval = 0;
  add_swarm(world, def, "{`root`: {`type`: `dig`}}");
  uint32_t broken = 0;
  for (int tick = 0; tick < 4; tick++) {
    step_without_allocating(world, DT);
    myr_event e;
    for (uint32_t i = 0; myr_world_event(world, i, &e, sizeof e); i++)
      if (e.type == MYR_EVENT_CELL_BROKEN) {
        assert_near(ground_distance(e.position, places[e.subject.slot].position), 0.9, 0.01);
        broken++;
      }
  }
  assert_int_equal(broken, COUNT);
  myr_world_destroy(world);
}

/* ---- A random game, in which everything happens at once ---- */

enum { SLOTS = 150, KINDS = 3 };

typedef struct game {
  myr_world *world;
  myr_population_id kinds[KINDS];
  uint32_t finished; /* times that its task has ended */
  uint32_t count;
  myr_event events[MOST_EVENTS];
} game;

static void end_at_once(const myr_task_batch *batch) {
  for (uint32_t i = 0; i < batch->count; i++)
    batch->results[i] = batch->rows[i] % 2 ? MYR_SUCCEEDED : MYR_FAILED;
  ((game *)batch->context)->finished += batch->count;
}

#define FLIPPER(task)                                                                              \
  "{`type`: `machine`, `states`: {`a`: {`do`: " task ", `transitions`: [{`on`: `succeeded`, "      \
  "`to`: `b`}, {`on`: `failed`, `to`: `b`}]}, `b`: {`do`: {`type`: `quick`}, `transitions`: ["     \
  "{`when`: `state_time > 0`, `to`: `a`}]}}}"
#define TWO FLIPPER("{`type`: `quick`}") "," FLIPPER("{`type`: `wait`, `seconds`: 0.01}")

static void open_game(game *g, uint64_t seed, uint32_t event_capacity) {
  static const char *const names[] = {"busy", "walkers", "plain"};
  static const char *const brains[] = {
      "{`root`: {`type`: `parallel`, `children`: [" TWO "," TWO "," TWO "," TWO "]}}",
      "{`root`: {`type`: `machine`, `states`: {`a`: {`do`: {`type`: `move_to`, `route`: `direct`},"
      "`transitions`: [{`when`: `state_time > 0.5`, `to`: `b`}]}, `b`: {`do`: {`type`: `dig`},"
      "`transitions`: [{`when`: `state_time > 0.2`, `to`: `a`}]}}}}",
      "{`root`: " FLIPPER("{`type`: `quick`}") "}"};
  myr_world_def wdef = world_def();
  wdef.seed = seed;
  wdef.tag = 7;
  wdef.event_capacity = event_capacity;
  wdef.budgets[MYR_WORK_LIFECYCLE] = seed % 2 ? 40 : MYR_UNLIMITED;
  g->world = make_world(wdef, varied_ground(24, 24, 1));
  myr_task_def quick = {.size = sizeof quick, .name = "quick", .step = end_at_once, .context = g};
  for (int i = 0; i < KINDS; i++) {
    myr_population_def def = swarm_def(SLOTS - 20);
    def.name = names[i];
    def.capacity = SLOTS;
    def.events = ~0U;
    def.think_interval = 0.03F * i;
    def.tasks = &quick;
    def.task_count = 1;
    def.dig_rate = 100;
    def.speed = (myr_trait){.low = 2, .high = 9};
    def.goal = at(-50, 12);
    def.has_goal = true;
    g->kinds[i] = add_swarm(g->world, def, brains[i]);
  }
}

/* Some of these are refused, as when a slot is empty, and that is the same in each game. */
static void meddle(const game *g, uint64_t seed) {
  float x = random_between(&seed, 0, 20), z = random_between(&seed, 0, 20);
  uint32_t edit = next_random(&seed) % 12;
  myr_area all = {0, 0, 24, 24};
  if (edit < 2) /* the first buries everybody */
    myr_world_fill(g->world, edit ? (myr_area){x, z, x + 4, z + 4} : all, DIRT);
  else if (edit < 7)
    myr_world_damage(g->world, edit < 5 ? all : (myr_area){x, 0, x + 9, 24}, 20);
  for (uint32_t n = next_random(&seed) % 90; n; n--) {
    myr_population_id kind = g->kinds[next_random(&seed) % KINDS];
    myr_subject who = member(g->world, kind, next_random(&seed) % SLOTS);
    uint32_t what = next_random(&seed) % 40;
    if (what < 20)
      myr_member_respawn(g->world, who);
    else if (what < 30)
      myr_member_force_state(g->world, who, what % 2 ? "a" : "b");
    else if (what < 38 && myr_population_spawn(g->world, kind, NULL, &who) == MYR_OK && what % 2)
      myr_member_retire(g->world, who);
    else if (what == 39)
      myr_population_resize(g->world, kind, next_random(&seed) % SLOTS);
  }
}

static int compare_events(const void *left, const void *right) {
  const myr_event *a = left, *b = right;
  const double keys[][2] = {{a->type, b->type},
                            {a->subject.population, b->subject.population},
                            {a->subject.slot, b->subject.slot},
                            {a->subject.generation, b->subject.generation},
                            {a->other.population, b->other.population},
                            {a->other.slot, b->other.slot},
                            {a->transition, b->transition},
                            {a->result, b->result},
                            {a->position.x, b->position.x},
                            {a->position.z, b->position.z},
                            {a->material, b->material}};
  for (size_t i = 0; i < COUNT_OF(keys); i++)
    if (keys[i][0] != keys[i][1])
      return keys[i][0] < keys[i][1] ? -1 : 1;
  return strcmp(a->name, b->name);
}

/* What a game knows if it goes by events alone. */
typedef struct mirror {
  uint32_t generations[KINDS][SLOTS]; /* 0 for nobody */
  char states[KINDS][SLOTS];
  uint32_t finished, types;
} mirror;

static void follow_event(mirror *m, const myr_event *e) {
  uint32_t *generation = &m->generations[e->subject.population][e->subject.slot];
  char *state = &m->states[e->subject.population][e->subject.slot];
  m->types |= e->type;
  if (e->type == MYR_EVENT_CELL_BROKEN && !e->subject.generation)
    return;
  assert_int_equal(*generation, e->type == MYR_EVENT_SPAWNED ? 0 : e->subject.generation);
  *generation = e->type == MYR_EVENT_RETIRED ? 0 : e->subject.generation;
  if (e->type == MYR_EVENT_SPAWNED || e->type == MYR_EVENT_STATE_CHANGED)
    *state = e->type == MYR_EVENT_SPAWNED ? 'a' : e->name[0];
  m->finished += e->type == MYR_EVENT_TASK_FINISHED && strcmp(e->name, "quick") == 0;
}

static void check_mirror(const mirror *m, const game *g) {
  assert_int_equal(m->finished, g->finished);
  for (int i = 0; i < KINDS; i++) {
    const myr_members *members = myr_population_members(g->world, g->kinds[i]);
    uint32_t known = 0;
    for (uint32_t slot = 0; slot < SLOTS; slot++)
      known += m->generations[i][slot] != 0;
    assert_int_equal(known, members->count);
    for (uint32_t row = 0; row < members->count; row++) {
      myr_subject who = myr_members_subject(members, row);
      const char *state = inspect(g->world, who).state;
      assert_int_equal(m->generations[i][who.slot], who.generation);
      assert_true(i == 0 || !*state || *state == m->states[i][who.slot]);
    }
  }
}

static void play_tick(game *g, mirror *m, uint64_t seed) {
  meddle(g, seed);
  step_without_allocating(g->world, seed % 3 ? DT : 0.1);
  for (g->count = 0; myr_world_event(g->world, g->count, &g->events[g->count], sizeof(myr_event));)
    follow_event(m, &g->events[g->count++]);
  check_mirror(m, g);
  qsort(g->events, g->count, sizeof(myr_event), compare_events);
}

TEST(events_tell_all_that_happened_however_little_room_the_list_has) {
  static game roomy, tight;
  uint32_t types = 0;
  for (uint64_t seed = 1; seed <= SEEDS(8); seed++) {
    uint64_t random = seed;
    mirror mirrors[2] = {0};
    roomy.finished = tight.finished = 0;
    open_game(&roomy, seed, MOST_EVENTS);
    open_game(&tight, seed, seed % 4 < 2 ? 0 : next_random(&random) % 2000);
    for (int tick = 0; tick < 60; tick++) {
      uint64_t draw = next_random(&random);
      play_tick(&roomy, &mirrors[0], draw);
      play_tick(&tight, &mirrors[1], draw);
      assert_int_equal(tight.count, roomy.count);
      for (uint32_t i = 0; i < roomy.count; i++)
        assert_int_equal(compare_events(&roomy.events[i], &tight.events[i]), 0);
    }
    assert_int_equal(myr_world_hash(roomy.world), myr_world_hash(tight.world));
    types |= mirrors[1].types;
    myr_world_destroy(roomy.world);
    myr_world_destroy(tight.world);
  }
  assert_int_equal(types, MYR_EVENT_CELL_BROKEN * 2 - 1);
}

RUN_TESTS(T(a_hundred_thousand_state_changes_fit_in_one_frame),
          T(a_whole_map_breaks_twice_and_later_edits_keep_their_order),
          T(every_cell_that_a_throng_digs_at_once_names_its_digger),
          T(events_tell_all_that_happened_however_little_room_the_list_has))
