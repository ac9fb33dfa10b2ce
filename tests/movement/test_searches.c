/* Searches for a crowd: budgets, threads and loads change when a route comes, but not the route. */
#include "support.h"

#include "systems/walk/walk.h"

static myr_terrain *woods(uint64_t *seed, uint32_t side, uint32_t trees) {
  uint8_t *cells = calloc(side, side);
  myr_terrain_def def;
  myr_terrain *terrain;
  while (trees--)
    cells[next_random(seed) % (side * side)] = MYR_WALL;
  myr_terrain_def_init(&def, sizeof def);
  def.width = def.depth = side;
  def.cells = cells;
  assert_ok(myr_terrain_create(&def, &terrain, NULL));
  free(cells);
  return terrain;
}

static myr_vec3 open_point(uint64_t *seed, const myr_terrain *terrain) {
  for (;;) {
    myr_vec3 point = at(next_random(seed) % terrain->width + 0.5F, 0);
    point.z = next_random(seed) % terrain->depth + 0.5F;
    if (!is_solid_at(terrain, point))
      return point;
  }
}

/* Each has a goal of its own. They stand still, so each searches once. */
static myr_world *make_askers(myr_world_def def, uint64_t seed, uint32_t side, uint32_t trees,
                              uint32_t count) {
  myr_world *world = make_world(def, woods(&seed, side, trees));
  myr_placement *starts = calloc(count, sizeof *starts);
  for (uint32_t i = 0; i < count; i++) {
    starts[i] = (myr_placement){.position = open_point(&seed, world->terrain), .has_goal = true};
    starts[i].goal = open_point(&seed, world->terrain);
  }
  myr_population_def swarm = swarm_def(count);
  swarm.placements = starts;
  swarm.placement_count = count;
  swarm.speed.low = swarm.speed.high = 0;
  swarm.avoidance = MYR_AVOID_NONE;
  add_swarm(world, swarm, go_to_goal);
  free(starts);
  return world;
}

static uint32_t count_waiting(const myr_world *world) {
  const myr_population *p = world->populations[0];
  uint32_t count = 0;
  for (uint32_t row = 0; row < myr_live(p); row++)
    count += myr_walkers_of(p)->request[row] || myr_walkers_of(p)->status[row] == MYR_WALK_NONE;
  return count;
}

/* Returns how many needed more nodes than a worker has. */
static uint32_t check_against_lone_searches(const myr_world *world) {
  const myr_walkers *w = myr_walkers_of(world->populations[0]);
  const myr_routing *routing = myr_routing_of(world);
  myr_pathfinder *finder;
  uint32_t long_ones = 0;
  assert_ok(myr_pathfinder_create(
      &(myr_pathfinder_def){sizeof(myr_pathfinder_def), {0}, routing->pathfinder->node_capacity},
      &finder, NULL));
  for (uint32_t row = 0; row < myr_live(world->populations[0]); row++) {
    myr_journey j = myr_walk_journey(w, row);
    myr_vec3 points[256];
    uint32_t count;
    if (myr_pathfinder_begin(
            finder, world->terrain,
            &(myr_path_query){sizeof(myr_path_query), j.from, j.to, j.radius, j.within, FLT_MAX},
            NULL) != MYR_PENDING) {
      assert_int_equal(w->status[row], MYR_WALK_UNREACHABLE);
      continue;
    }
    myr_pathfinder_advance(finder, world->terrain, &(uint32_t){MYR_UNLIMITED});
    myr_pathfinder_points(finder, world->terrain, points, w->pool.points_each, &count);
    long_ones += finder->search.node_count > routing->queue.finders->node_capacity;
    assert_true(count == 1 || w->trips[row].route);
    for (uint32_t i = 0; count > 1 && i < count; i++)
      assert_near(ground_distance(myr_route_corner(w, row, i), points[i]), 0, 0);
  }
  myr_pathfinder_destroy(finder);
  return long_ones;
}

TEST(a_route_is_the_same_under_any_budget_and_on_any_threads) {
  static const uint32_t budgets[] = {MYR_AUTOMATIC, 1500, MYR_UNLIMITED, 200};
  myr_pool *pool;
  uint32_t long_ones = 0, shared_ticks = 0;
  assert_ok(myr_pool_create(3, NULL, &pool, NULL));
  for (uint32_t round = 0; round < COUNT_OF(budgets); round++) {
    myr_world_def def = world_def();
    def.budgets[MYR_WORK_ROUTE_NODES] = budgets[round];
    myr_world *alone = make_askers(def, round, 176, 5500, 100);
    def.jobs = myr_pool_jobs(pool);
    myr_world *threaded = make_askers(def, round, 176, 5500, 100);
    for (uint32_t tick = 0; !tick || count_waiting(alone); tick++) {
      assert_true(tick < 2000);
      run_ticks(alone, 1);
      run_ticks(threaded, 1);
      assert_int_equal(myr_world_hash(alone), myr_world_hash(threaded));
      shared_ticks += myr_routing_of(alone)->queue.workers[1].done != 0;
    }
    assert_in_range(myr_world_stats(alone)->peak_work[MYR_WORK_ROUTE_NODES], 1, budgets[round]);
    long_ones += check_against_lone_searches(alone);
    myr_world_destroy(alone);
    myr_world_destroy(threaded);
  }
  assert_in_range(long_ones, 10, 300);
  assert_in_range(shared_ticks, 10, 2000);
  myr_pool_destroy(pool);
}

/* `other` is loaded afresh before every tick. Returns on how many `has_case` held. */
static uint32_t run_beside_loads(myr_world *world, myr_world *other, uint32_t ticks,
                                 bool (*has_case)(const myr_routing *)) {
  uint32_t cases = 0;
  for (uint64_t tick = 0, seed = 7; tick < ticks; tick++) {
    saved_game saved = save_game(world);
    assert_ok(myr_world_load(other, saved.bytes, saved.size, MYR_LOAD_EXACT));
    free(saved.bytes);
    cases += has_case(myr_routing_of(world));
    myr_vec3 tree = open_point(&seed, world->terrain);
    for (int i = 0; i < 2; i++) {
      if (tick % 5 == 4)
        assert_ok(myr_world_fill(i ? other : world, (myr_area){tree.x, tree.z, tree.x, tree.z},
                                 MYR_WALL));
      run_ticks(i ? other : world, 1);
    }
    assert_int_equal(myr_world_hash(other), myr_world_hash(world));
  }
  return cases;
}

static bool has_busy_worker(const myr_routing *routing) {
  return routing->queue.workers[0].done && !routing->queue.workers[0].needs_whole;
}

static bool seeks_guide(const myr_routing *routing) {
  return routing->turn.searcher && routing->pathfinder->search.seeks_guide;
}

TEST(workers_go_on_the_same_after_a_load_and_an_edit) {
  myr_world_def def = world_def();
  def.budgets[MYR_WORK_ROUTE_NODES] = 2000;
  myr_world *world = make_askers(def, 1, 128, 1000, 300),
            *other = make_askers(def, 1, 128, 1000, 300);
  assert_in_range(run_beside_loads(world, other, 40, has_busy_worker), 5, 40);
  run_ticks(world, 120);
  assert_int_equal(count_waiting(world), 0);
  myr_world_destroy(world);
  myr_world_destroy(other);
}

static myr_world *make_lost_asker(void) {
  uint64_t seed = 2;
  myr_world_def def = world_def();
  def.route_node_capacity = 1;
  def.budgets[MYR_WORK_ROUTE_NODES] = 500;
  myr_terrain *terrain = woods(&seed, 448, 40000);
  paint(terrain, MYR_GROUND, 210, 0, 240, 20);
  add_wall(terrain, 224, 0, 225, 440);
  myr_world *world = make_world(def, terrain);
  myr_placement one = {.position = at(215.5F, 9.5F), .goal = at(235.5F, 9.5F), .has_goal = true};
  myr_population_def swarm = swarm_def(1);
  swarm.placements = &one;
  swarm.placement_count = 1;
  add_swarm(world, swarm, go_to_goal);
  return world;
}

TEST(a_coarse_guide_is_found_in_slices_that_can_be_saved) {
  myr_world *world = make_lost_asker(), *other = make_lost_asker();
  for (uint32_t tick = 0; !seeks_guide(myr_routing_of(world)); tick++) {
    assert_true(tick < 1000);
    run_ticks(world, 1);
    assert_ok(myr_world_set_budget(
        world, MYR_WORK_ROUTE_NODES,
        myr_routing_of(world)->pathfinder->search.node_count > 19500 ? 40 : 500));
  }
  assert_ok(myr_world_set_budget(world, MYR_WORK_ROUTE_NODES, 40));
  assert_true(run_beside_loads(world, other, 6, seeks_guide) > 2);
  assert_ok(myr_world_set_budget(world, MYR_WORK_ROUTE_NODES, MYR_UNLIMITED));
  run_ticks(world, 1);
  assert_int_equal(myr_walkers_of(world->populations[0])->status[0], MYR_WALK_MOVING);
  myr_world_destroy(world);
  myr_world_destroy(other);
}

TEST(a_small_games_request_is_answered_in_its_own_tick) {
  uint32_t most_work = 0;
  for (uint64_t seed = 0; seed < 6; seed++) {
    myr_world *world = make_askers(world_def(), seed, 256, 16000, 1);
    for (uint32_t tick = 0; tick < 20; tick++) {
      run_ticks(world, 1);
      assert_int_equal(myr_walkers_of(world->populations[0])->request[0], MYR_NO_REQUEST);
    }
    most_work = myr_max_u32(most_work, myr_world_stats(world)->peak_work[MYR_WORK_ROUTE_NODES]);
    myr_world_destroy(world);
  }
  assert_in_range(most_work, 4097, 32768); /* which is all that a larger game may be given */
}

TEST(a_crowd_that_asks_at_once_is_served_at_an_even_pace) {
  myr_world *world = make_askers(world_def(), 3, 128, 150, 10000);
  uint32_t ticks = 0;
  for (; !ticks || count_waiting(world); ticks++) {
    assert_true(ticks < 5 * 60);
    run_ticks(world, 1);
  }
  const myr_stats *stats = myr_world_stats(world);
  assert_true(ticks > 30);
  assert_between(stats->peak_work[MYR_WORK_ROUTE_NODES], 1,
                 1.1 * stats->total_work[MYR_WORK_ROUTE_NODES] / ticks);
  myr_world_destroy(world);
}

static void check_leads(const myr_clearance *c, int axis, int32_t line, int32_t length) {
  const uint64_t *open = myr_bits_line(c->open[axis], line);
  for (int32_t word = 1; word <= (length + 1) / 64; word++) {
    size_t index = (size_t)line * c->open[axis].stride + word;
    int32_t on = myr_next_set(myr_bits_line(c->stops[axis][0], line), word * 64),
            back = myr_previous_set(myr_bits_line(c->stops[axis][1], line), word * 64 - 1);
    assert_int_equal(c->leads_beyond[axis][0][index - 1], open[on / 64] >> on % 64 & 1);
    assert_int_equal(c->leads_beyond[axis][1][index], open[back / 64] >> back % 64 & 1);
  }
}

TEST(what_lies_beyond_each_word_is_kept_up_to_date) {
  enum { SIDE = 330 };
  myr_terrain *terrain = varied_ground(SIDE, SIDE, 1);
  for (uint64_t edit = 0, seed = 9; edit < 200; edit++) {
    float x = next_random(&seed) % SIDE, z = next_random(&seed) % SIDE, size = edit % 4 ? 1 : 90;
    paint(terrain, edit % 4 ? 1 + edit % 2 : MYR_GROUND, x, z, x + size, z + size);
    for (int32_t line = 2; line < SIDE * 2 + 2; line++)
      check_leads(terrain->clearances, line % 2, line / 2, SIDE);
  }
  myr_terrain_destroy(terrain);
}

TEST(a_patrol_finds_the_small_yard_that_it_is_shut_in) {
  myr_terrain *terrain = open_ground(512, 512, 1);
  add_wall(terrain, 200, 200, 220, 220);
  paint(terrain, MYR_GROUND, 205, 205, 213, 213);
  myr_world *world = make_world(world_def(), terrain);
  myr_population_def def = swarm_def(20);
  def.spawn = (myr_area){206, 206, 212, 212};
  def.avoidance = MYR_AVOID_NONE;
  myr_population_id swarm = add_swarm(world, def, "{`root`: {`type`: `patrol`, `radius`: 900}}");
  run_ticks(world, 60);
  for (uint32_t slot = 0; slot < 20; slot++) {
    myr_member_info info = inspect(world, member(world, swarm, slot));
    assert_true(ground_distance(info.position, info.home) > 0);
  }
  myr_world_destroy(world);
}

RUN_TESTS(T(a_route_is_the_same_under_any_budget_and_on_any_threads),
          T(workers_go_on_the_same_after_a_load_and_an_edit),
          T(a_coarse_guide_is_found_in_slices_that_can_be_saved),
          T(a_small_games_request_is_answered_in_its_own_tick),
          T(a_crowd_that_asks_at_once_is_served_at_an_even_pace),
          T(what_lies_beyond_each_word_is_kept_up_to_date),
          T(a_patrol_finds_the_small_yard_that_it_is_shut_in))
