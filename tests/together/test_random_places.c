/* Seeded games with retirements, reloads, edits, rollbacks and patches. No place ever has more
 * holders than its capacity, no lease leaks, and nobody in a queue starves. */
#include "places_rig.h"
#include "systems/place/place.h"

enum { SIDE = 24, PLACES = 6, MEMBERS = 20, GROUPS = 2 };
#define TICK (1.0 / 15)

static const char *const brains[] = {
    ROOT(USE("`place`: `till`", 1)),
    ROOT("{`type`: `use`, `place`: `till`, `do`: {`type`: `wait`, `name`: `other`, `seconds`: 2}}"),
    ROOT("{`type`: `timeout`, `seconds`: 5, `do`: " USE("`place`: `bed`, `own`: true", 3) "}"),
    ROOT("{`type`: `parallel`, `succeed`: `one`, `children`: [{`type`: `wait`, `seconds`: 7}, " USE(
        "`at`: `main`", 1) "]}"),
    ROOT("{`type`: `sequence`, `children`: [" USE(
        "`place`: `till`", 0.5) ", "
                                "{`type`: `use`, `at`: `home`, `do`: {`type`: `retire`}}]}"),
    ROOT("{`type`: `idle`}")};
enum { IDLE_BRAIN = COUNT_OF(brains) - 1 };

typedef struct game {
  uint64_t seed;
  myr_world *world;
  myr_world_def def;
  myr_snapshot *snapshot;
  bool is_using[GROUPS][MEMBERS]; /* as the events have told it */
} game;

static uint32_t below(game *g, uint32_t limit) {
  return next_random(&g->seed) % limit;
}

static myr_vec3 any_point(game *g) {
  float x = random_between(&g->seed, 1, SIDE - 1);
  return at(x, random_between(&g->seed, 1, SIDE - 1));
}

static myr_population_id group(const game *g, uint32_t index) {
  return myr_world_find_population(g->world, index ? "b" : "a");
}

static void set_brain(const game *g, uint32_t index, uint32_t which) {
  myr_brain *brain = load_brain(brains[which]);
  assert_ok(myr_population_set_brain(g->world, group(g, index), brain));
  myr_brain_destroy(brain);
}

static void open_world(game *g) {
  g->def.place_capacity = PLACES + below(g, 6);
  g->world = make_world(g->def, open_ground(SIDE, SIDE, 1));
  for (uint32_t i = 0, first = below(g, GROUPS); i < GROUPS; i++) {
    myr_population_def def = swarm_def(MEMBERS - below(g, 8));
    def.name = (i + first) % GROUPS ? "b" : "a";
    def.radius = (myr_trait){.low = 0.2F, .high = 0.25F + 0.1F * (float)i};
    add_swarm(g->world, def, brains[below(g, IDLE_BRAIN)]);
  }
  assert_ok(myr_snapshot_create(g->world, &g->snapshot));
}

static void close_world(const game *g) {
  myr_snapshot_destroy(g->snapshot);
  myr_world_destroy(g->world);
}

/* A jump in time has no events. */
static void learn_users(game *g) {
  memset(g->is_using, 0, sizeof g->is_using);
  for (uint32_t i = 0; i < GROUPS; i++) {
    const myr_members *m = myr_population_members(g->world, myr_world_population(g->world, i));
    for (uint32_t row = 0; row < m->count; row++) {
      myr_subject who = myr_members_subject(m, row);
      g->is_using[who.population][who.slot] = use_of(g->world, who).phase == MYR_USE_USING;
    }
  }
}

static void check_events(game *g) {
  myr_event event;
  for (uint32_t i = 0; myr_world_event(g->world, i, &event, sizeof event); i++) {
    bool *is_using = &g->is_using[event.subject.population][event.subject.slot];
    if (event.type != MYR_EVENT_USE_BEGAN && event.type != MYR_EVENT_USE_ENDED)
      continue;
    assert_int_equal(*is_using, event.type == MYR_EVENT_USE_ENDED);
    *is_using = !*is_using;
  }
  game told = *g;
  learn_users(g);
  assert_memory_equal(told.is_using, g->is_using, sizeof g->is_using);
}

static void check_leases(const game *g) {
  myr_place_load counted[PLACES] = {{0}};
  uint32_t holders = 0;
  for (uint32_t i = 0; i < GROUPS; i++) {
    const myr_members *m = myr_population_members(g->world, group(g, i));
    for (uint32_t row = 0; row < m->count; row++) {
      myr_use_info use = use_of(g->world, myr_members_subject(m, row));
      if (use.phase >= MYR_USE_COMING)
        ++*myr_load_in(&counted[use.place], use.phase);
      holders += use.phase >= MYR_USE_CALLED;
    }
  }
  for (uint32_t number = 0; number < PLACES; number++) {
    myr_place_def def = {0};
    myr_place_load load = load_of(g->world, number);
    myr_world_place(g->world, number, &def, sizeof def);
    assert_memory_equal(&load, &counted[number], sizeof load);
    assert_true(load.called + load.users <= def.capacity);
  }
  const myr_leases *leases = &myr_places_of(g->world)->leases;
  for (uint32_t slot = 0; slot < leases->capacity; slot++)
    holders -= myr_is_held(leases, slot);
  assert_int_equal(holders, 0);
}

static void play(game *g, uint32_t ticks) {
  while (ticks--) {
    assert_ok(myr_world_step(g->world, TICK));
    check_events(g);
    check_leases(g);
  }
}

static void edit_a_place(game *g, myr_subject somebody) {
  uint32_t number = below(g, PLACES);
  myr_place_def def = place_at(below(g, 3) ? "till" : "bed", any_point(g));
  if (below(g, 3) == 0 && myr_world_place(g->world, number, &def, sizeof def))
    def.position.x += 0.5F;
  def.capacity = 1 + below(g, 3);
  def.name = below(g, 3) ? NULL : "main";
  def.owner = below(g, 8) ? (myr_subject){0} : somebody;
  myr_status status = below(g, 5) ? myr_world_set_places(g->world, &number, &def, 1)
                                  : myr_world_remove_places(g->world, &number, 1);
  assert_true(status == MYR_OK || status == MYR_FULL);
}

/* Running the same ticks again gives the same world, whatever the caches held. */
static void roll_back(game *g) {
  assert_ok(myr_snapshot_take(g->snapshot));
  play(g, 12);
  uint64_t hash = myr_world_hash(g->world);
  edit_a_place(g, (myr_subject){0});
  assert_ok(myr_snapshot_restore(g->snapshot));
  learn_users(g);
  play(g, 12);
  assert_true(myr_world_hash(g->world) == hash);
}

static void save_and_load(game *g, bool is_patched) {
  saved_game saved = save_game(g->world);
  uint64_t hash = myr_world_hash(g->world);
  if (is_patched) {
    close_world(g);
    open_world(g);
  }
  if (myr_world_load(g->world, saved.bytes, saved.size,
                     is_patched ? MYR_LOAD_UPDATED : MYR_LOAD_SAVED_BRAINS) != MYR_OK)
    fail_msg("%s", myr_world_error(g->world)->message);
  assert_true(is_patched || myr_world_hash(g->world) == hash);
  free(saved.bytes);
  myr_snapshot_destroy(g->snapshot);
  assert_ok(myr_snapshot_create(g->world, &g->snapshot));
  learn_users(g);
}

static void meddle(game *g) {
  uint32_t index = below(g, GROUPS);
  myr_subject somebody = member(g->world, group(g, index), below(g, MEMBERS));
  myr_vec3 point = any_point(g);
  switch (below(g, 16)) {
  case 0: myr_member_retire(g->world, somebody); break;
  case 1: myr_member_respawn(g->world, somebody); break;
  case 2: myr_member_teleport(g->world, somebody, point); break;
  case 3: assert_ok(myr_population_resize(g->world, group(g, index), 6 + below(g, 7))); break;
  case 4: assert_ok(myr_population_pause(g->world, group(g, index), below(g, 4) == 0)); break;
  case 5: set_brain(g, index, below(g, COUNT_OF(brains))); break;
  case 6: roll_back(g); break;
  case 7: save_and_load(g, below(g, 2)); break;
  case 8:
    assert_ok(myr_world_fill(g->world, (myr_area){point.x, point.z, point.x + 1, point.z + 4},
                             below(g, 2)));
    break;
  default: edit_a_place(g, somebody);
  }
}

/* With all of them after the same tills, each is served within a few rounds. */
static void serve_everybody(game *g) {
  bool was_served[GROUPS][MEMBERS] = {{false}};
  uint32_t left = 0;
  assert_ok(myr_world_fill(g->world, (myr_area){0, 0, SIDE, SIDE}, 0));
  assert_ok(myr_world_remove_places(g->world, (uint32_t[]){2, 3, 4, 5}, PLACES - 2));
  put_place(g->world, 0, place_at("till", at(8, 8)));
  put_place(g->world, 1, place_at("till", at(16, 15)));
  for (uint32_t i = 0; i < GROUPS; i++) {
    assert_ok(myr_population_pause(g->world, group(g, i), false));
    set_brain(g, i, 0);
  }
  play(g, 30);
  left = live(g->world, group(g, 0)) + live(g->world, group(g, 1));
  for (uint32_t ticks = (uint32_t)((20 + left * 4) / TICK); left && ticks; ticks--) {
    play(g, 1);
    for (uint32_t i = 0; i < GROUPS * MEMBERS; i++) {
      left -= g->is_using[i / MEMBERS][i % MEMBERS] && !was_served[i / MEMBERS][i % MEMBERS];
      was_served[i / MEMBERS][i % MEMBERS] |= g->is_using[i / MEMBERS][i % MEMBERS];
    }
  }
  assert_int_equal(left, 0);
}

TEST(leases_hold_whatever_the_game_does) {
  for (uint64_t seed = 1; seed <= SEEDS(24); seed++) {
    game g = {.seed = seed, .def = world_def()};
    g.def.seed = seed;
    g.def.budgets[MYR_WORK_SLOT_SCANS] = seed % 2 ? MYR_UNLIMITED : 1;
    g.def.budgets[MYR_WORK_DECISIONS] = seed % 3 ? MYR_UNLIMITED : 5;
    open_world(&g);
    for (uint32_t round = 0; round < 120; round++) {
      meddle(&g);
      play(&g, below(&g, 12));
    }
    serve_everybody(&g);
    set_brain(&g, 0, IDLE_BRAIN);
    assert_ok(myr_population_resize(g.world, group(&g, 1), 0));
    play(&g, 1);
    assert_memory_equal(((myr_place_load[]){load_of(g.world, 0), load_of(g.world, 1)}),
                        (myr_place_load[2]){{0}}, sizeof(myr_place_load[2]));
    assert_int_equal(myr_world_stats(g.world)->allocations_while_stepping, 0);
    close_world(&g);
  }
}

static uint64_t hash_of_a_town(myr_jobs jobs) {
  myr_world_def def = world_def();
  def.jobs = jobs;
  def.place_capacity = 400;
  myr_world *world = make_world(def, open_ground(120, 120, 1));
  for (uint32_t i = 0; i < 400; i++)
    put_place(world, i, place_at("till", at(3.0F + i % 20 * 6, 3 + floorf(i / 20.0F) * 6)));
  myr_population_def town = swarm_def(2500);
  town.think_interval = 0;
  add_swarm(world, town, brains[0]);
  for (uint32_t tick = 0; tick < 80; tick++)
    assert_ok(myr_world_step(world, TICK));
  uint64_t hash = myr_world_hash(world);
  myr_world_destroy(world);
  return hash;
}

TEST(threads_change_nothing) {
  myr_pool *pool;
  assert_ok(myr_pool_create(3, NULL, &pool, NULL));
  assert_true(hash_of_a_town(myr_pool_jobs(pool)) == hash_of_a_town((myr_jobs){0}));
  myr_pool_destroy(pool);
}

RUN_TESTS(T(leases_hold_whatever_the_game_does), T(threads_change_nothing))
