/* The game's own costs, in fields and on paths. */
#include "viaduct.h"

#include "systems/walk/walk.h"

enum { SIDE = 70, ZONES = 6, RED = 4, BLUE = 8 };

static myr_cost_zone zone_over(float x0, float z0, float x1, float z1, float cost) {
  return (myr_cost_zone){{x0, 0, z0}, {x1, 0, z1}, cost, MYR_ALL_CATEGORIES};
}

static void set_zone(myr_world *world, uint32_t number, myr_cost_zone zone) {
  assert_ok(myr_world_set_cost_zone(world, number, &zone));
}

static myr_population_def lone_walker(const char *name, const myr_placement *placement) {
  myr_population_def def = swarm_def(1);
  def.name = name;
  def.placements = placement;
  def.placement_count = 1;
  def.speed = (myr_trait){.low = 5, .high = 5};
  return def;
}

typedef struct model {
  myr_cost_zone zones[ZONES];
  double cost[SIDE][SIDE], distance[SIDE][SIDE];
  bool is_done[SIDE][SIDE];
} model;

static double model_cost(const model *m, const myr_terrain *terrain, int x, int z) {
  myr_vec3 p = at(x + 0.5F, z + 0.5F);
  double cost = terrain->materials[terrain->shown[myr_cell_index(terrain, x + 1, z + 1)]].cost;
  for (const myr_cost_zone *zone = m->zones; zone < m->zones + ZONES; zone++)
    if (zone->categories & RED && zone->low.x < x + 1 && zone->high.x > x && zone->low.z < z + 1 &&
        zone->high.z > z)
      cost += zone->cost;
  return is_solid_at(terrain, p) ? INFINITY : fmin(cost, MYR_MAX_COST);
}

static double settled(const model *m, int x, int z) {
  return x >= 0 && z >= 0 && x < SIDE && z < SIDE && m->is_done[x][z] ? m->distance[x][z]
                                                                      : INFINITY;
}

static void offer(model *m, int x, int z) {
  if (x < 0 || z < 0 || x >= SIDE || z >= SIDE || m->is_done[x][z] || isinf(m->cost[x][z]))
    return;
  double a = fmin(settled(m, x - 1, z), settled(m, x + 1, z)),
         b = fmin(settled(m, x, z - 1), settled(m, x, z + 1)), cost = m->cost[x][z];
  m->distance[x][z] =
      fmin(m->distance[x][z], fabs(a - b) >= cost
                                  ? fmin(a, b) + cost
                                  : (a + b + sqrt(2 * cost * cost - (a - b) * (a - b))) / 2);
}

/* Dijkstra's algorithm from the cell (2, 2), with the update that allows any angle. */
static void solve_model(model *m, const myr_terrain *terrain) {
  for (int i = 0; i < SIDE * SIDE; i++) {
    m->cost[i / SIDE][i % SIDE] = model_cost(m, terrain, i / SIDE, i % SIDE);
    m->distance[i / SIDE][i % SIDE] = i == 2 * SIDE + 2 ? 0 : INFINITY;
    m->is_done[i / SIDE][i % SIDE] = false;
  }
  for (;;) {
    int x = -1, z = -1;
    double least = INFINITY;
    for (int i = 0; i < SIDE; i++)
      for (int k = 0; k < SIDE; k++)
        if (!m->is_done[i][k] && m->distance[i][k] < least)
          least = m->distance[x = i][z = k];
    if (x < 0)
      return;
    m->is_done[x][z] = true;
    for (int side = 0; side < 4; side++)
      offer(m, x + myr_step_to(side).x, z + myr_step_to(side).z);
  }
}

static void change_something(myr_world *world, model *m, uint64_t *seed) {
  const uint32_t masks[] = {MYR_ALL_CATEGORIES, MYR_ALL_CATEGORIES, RED, BLUE, 0};
  const myr_material materials[] = {0, 1, MUD};
  uint32_t number = next_random(seed) % ZONES;
  float x = next_random(seed) % (SIDE * 4) * 0.25F - 4,
        z = next_random(seed) % (SIDE * 4) * 0.25F - 4;
  float width = next_random(seed) % 160 * 0.25F + 0.25F, depth = next_random(seed) % 40 + 0.5F;
  if (next_random(seed) % 5 == 0 && x > 6 && x < SIDE - 15 && z > 0) {
    assert_ok(myr_world_fill(world, (myr_area){x, z, x + 3, z + 9}, materials[number % 3]));
    return;
  }
  myr_cost_zone *zone = &m->zones[number];
  *zone = zone_over(x, z, x + width, z + depth, random_between(seed, 0, number ? 5 : 100));
  zone->categories = masks[next_random(seed) % COUNT_OF(masks)];
  assert_ok(myr_world_set_cost_zone(world, number, zone->categories ? zone : NULL));
}

TEST(fields_agree_with_dijkstra_while_zones_come_move_and_go) {
  static model m;
  for (uint64_t run = 0; run < SEEDS(12); run++) {
    uint64_t seed = run;
    myr_world *world = make_world(world_def(), varied_ground(SIDE, SIDE, 1));
    myr_placement far = {at(SIDE - 2, SIDE - 2), at(2.5F, 2.5F), true};
    myr_population_def def = lone_walker("red", &far);
    def.speed = (myr_trait){0};
    def.category = RED;
    def.avoidance = run % 2 ? MYR_AVOID_NONE : MYR_AVOID_CONTACT;
    add_swarm(world, def, go_by_field);
    memset(&m, 0, sizeof m);
    for (uint32_t round = 0; round < 4; round++) {
      assert_ok(myr_world_set_budget(world, MYR_WORK_FIELD_CELLS, 50 + next_random(&seed) % 900));
      for (uint32_t i = 0; i < 8; i++) { /* so they fall in every phase of a pass */
        change_something(world, &m, &seed);
        run_ticks(world, next_random(&seed) % 5);
      }
      assert_ok(myr_world_set_budget(world, MYR_WORK_FIELD_CELLS, MYR_AUTOMATIC));
      run_ticks(world, 30);
      const myr_flow *flow = myr_flow_of(myr_walkers_of(world->populations[0]), 0);
      assert_true(flow && myr_flow_is_current(flow));
      solve_model(&m, world->terrain);
      for (int i = 0; i < SIDE * SIDE; i++) {
        double wanted = m.distance[i / SIDE][i % SIDE];
        uint32_t found =
            flow->store->distance[myr_flow_cell(flow, (myr_cell){i / SIDE + 1, i % SIDE + 1})];
        if (isinf(wanted))
          assert_true(found >= MYR_FLOW_STALE);
        else
          assert_near((double)found / MYR_FLOW_UNIT, wanted, wanted * 0.01);
      }
    }
    myr_world_destroy(world);
  }
}

/* What the members of a population did until all had arrived. */
typedef struct walk_log {
  float longest, deepest; /* metres walked by any one, and into the zone */
} walk_log;

static float depth_in(myr_cost_zone zone, myr_vec3 p) {
  return fminf(fminf(p.x - zone.low.x, zone.high.x - p.x),
               fminf(p.z - zone.low.z, zone.high.z - p.z));
}

static walk_log watch_walk(myr_world *world, myr_population_id id, myr_cost_zone zone) {
  static float walked[512];
  walk_log log = {0, 0};
  memset(walked, 0, sizeof walked);
  run_ticks(world, 1);
  const myr_population *p = world->slots[id.index].population;
  for (uint32_t tick = 0; count_in_state(world, id, "arrived") < live(world, id); tick++) {
    assert_true(tick < 60 * 200 && !count_in_state(world, id, "failed"));
    run_ticks(world, 1);
    for (uint32_t row = 0; row < myr_live(p); row++) {
      log.longest = fmaxf(log.longest, walked[row] += hypotf(p->vx[row], p->vz[row]) * DT);
      log.deepest = fmaxf(log.deepest, depth_in(zone, myr_position(p, row)));
    }
  }
  return log;
}

static void assert_goes_round(myr_world *world, myr_population_id id, myr_cost_zone zone,
                              float shortest) {
  walk_log log = watch_walk(world, id, zone);
  assert_between(log.deepest, 0, 0.5);
  assert_between(log.longest, shortest - 2, shortest * 1.06);
  myr_world_destroy(world);
}

TEST(a_lone_walker_with_a_clear_line_goes_round_on_a_map_of_any_size) {
  const uint32_t sides[] = {100, 600, 2400};
  for (uint32_t mode = 0; mode < 12; mode++) {
    uint32_t side = sides[mode / 4];
    float c = side * 0.5F, half = side == 100 ? 10 : 70;
    myr_cost_zone zone = zone_over(c - 5, c - half, c + 5, c + half, 50);
    myr_world *world = make_world(world_def(), open_ground(side, side, 1));
    myr_placement across = {at(c - 35, c), at(c + 35, c), true};
    myr_population_def def = lone_walker("swarm", &across);
    def.avoidance = mode & 1 ? MYR_AVOID_NONE : def.avoidance;
    myr_population_id id = add_swarm(world, def, mode & 2 ? go_by_field : go_to_goal);
    set_zone(world, 7, zone);
    assert_goes_round(world, id, zone, hypotf(30, half) * 2 + 10);
  }
}

static myr_world *crossing_world(const char *brain, float from, myr_population_id *id) {
  myr_world *world = make_world(world_def(), open_ground(100, 100, 1));
  myr_placement across = {at(50 - from, 50), at(50 + from, 50), true};
  myr_population_def def = lone_walker("swarm", &across);
  def.avoidance = MYR_AVOID_NONE;
  *id = add_swarm(world, def, brain);
  return world;
}

TEST(a_zone_that_appears_is_heeded_even_near_the_end_and_one_that_goes_is_forgotten) {
  const myr_cost_zone small = zone_over(50, 46, 52, 54, 20), large = zone_over(45, 10, 55, 90, 20);
  for (uint32_t by_field = 0; by_field < 2; by_field++) {
    myr_population_id id;
    myr_world *world = crossing_world(by_field ? go_by_field : go_to_goal, 5, &id);
    run_ticks(world, 12);
    set_zone(world, 0, small);
    walk_log log = watch_walk(world, id, small);
    assert_true(log.deepest < 0.5 && log.longest < 14);
    myr_world_destroy(world);

    world = crossing_world(by_field ? go_by_field : go_to_goal, 30, &id);
    set_zone(world, 0, large);
    run_ticks(world, 60);
    myr_vec3 turned = inspect(world, member(world, id, 0)).position;
    assert_between(fabsf(turned.z - 50), 2, 5);
    assert_ok(myr_world_set_cost_zone(world, 0, NULL));
    assert_near(watch_walk(world, id, large).longest, ground_distance(turned, at(80, 50)), 1);
    myr_world_destroy(world);
  }
}

TEST(a_zone_is_crossed_where_that_is_cheaper_or_the_goal_is_in_it) {
  const myr_cost_zone zones[] = {zone_over(48, 10, 52, 90, 1), zone_over(48, 0, 52, 100, 100),
                                 zone_over(60, 0, 100, 100, 9)};
  for (uint32_t i = 0; i < COUNT_OF(zones); i++) {
    myr_population_id id;
    myr_world *world = crossing_world(go_to_goal, 30, &id);
    set_zone(world, 0, zones[i]);
    assert_near(watch_walk(world, id, zones[i]).longest, 59.5, 1);
    myr_world_destroy(world);
  }
}

TEST(a_zone_for_one_side_parts_those_who_shared_a_field) {
  myr_cost_zone zone = zone_over(45, 40, 55, 60, 20);
  zone.categories = RED;
  for (uint32_t mode = 0; mode < 4; mode++) {
    myr_world *world = make_world(world_def(), open_ground(100, 100, 1));
    myr_placement across = {at(15, 50), at(85, 50), true};
    myr_population_id ids[2];
    for (uint32_t i = 0; i < 2; i++) {
      myr_population_def def = lone_walker(i ? "blue" : "red", &across);
      def.category = i ? BLUE : RED;
      def.avoidance = MYR_AVOID_NONE;
      ids[i] = add_swarm(world, def, mode & 2 ? go_by_field : go_to_goal);
    }
    run_ticks(world, 30);
    assert_int_equal(myr_routing_of(world)->flows.state.top, mode / 2);
    set_zone(world, 0, zone);
    assert_near(watch_walk(world, ids[mode & 1], zone).deepest, mode & 1 ? 5 : 0, 0.5);
    myr_world_destroy(world);
  }
}

/* Far more goals than there are fields, and walls that make most of them search. */
static myr_world *world_of_many_goals(uint64_t seed, uint32_t side, myr_population_id *id) {
  static myr_placement placements[400];
  float c = side * 0.5F;
  myr_terrain *terrain = open_ground(side, side, 1);
  myr_world_def settings = world_def();
  settings.field_capacity = seed % 2 ? 2 : MYR_AUTOMATIC;
  add_wall(terrain, c + 12, c - 6, c + 13, c + 6);
  for (uint32_t i = 0; i < COUNT_OF(placements); i++) {
    float x = random_between(&seed, 7, 12), z = random_between(&seed, -15, 15);
    float to_x = random_between(&seed, 15, 45), to_z = random_between(&seed, -45, 45);
    placements[i] = (myr_placement){at(c - x, c + z), at(c + to_x, c + to_z), true};
  }
  myr_world *world = make_world(settings, terrain);
  myr_population_def def = lone_walker("swarm", placements);
  def.count = def.capacity = def.placement_count = COUNT_OF(placements);
  def.avoidance = MYR_AVOID_NONE;
  def.route_points = seed % 3 ? def.route_points : 2;
  *id = add_swarm(world, def, go_to_goal);
  return world;
}

TEST(hundreds_with_goals_of_their_own_all_go_round) {
  for (uint64_t seed = 0; seed < SEEDS(4); seed++) {
    myr_population_id id;
    uint32_t side = seed < 2 ? 100 : 1400;
    float c = side * 0.5F;
    myr_world *world = world_of_many_goals(seed, side, &id);
    myr_cost_zone zone = zone_over(c - 5, c - 20, c + 5, c + 20, 50);
    set_zone(world, 0, zone);
    set_zone(world, 1, zone_over(1, 1, 2, 2, 1));
    walk_log log = watch_walk(world, id, zone);
    assert_between(log.deepest, 0, 0.75);
    assert_between(log.longest, 60, 115);
    myr_world_destroy(world);
  }
}

/* Pillars, marshes and zones anywhere, few fields, and bodies of several widths. */
static myr_world *random_world(uint64_t *seed, uint32_t side, myr_population_id *id) {
  static myr_placement placements[40];
  myr_terrain *terrain = varied_ground(side, side, 1);
  myr_world_def settings = world_def();
  settings.field_capacity = 1 + next_random(seed) % 20;
  for (int32_t i = 0; i < 49; i++) {
    int32_t x = 14 + i % 7 * 10, z = 14 + i / 7 * 10;
    uint32_t width = 1 + next_random(seed) % 6, depth = 1 + next_random(seed) % 6;
    paint(terrain, next_random(seed) % 3 ? 1 : MUD, x, z, x + width, z + depth);
  }
  for (uint32_t i = 0; i < COUNT_OF(placements); i++)
    placements[i] = (myr_placement){at(5, 5 + i * 2), at(92, 5 + i * 7 % 40 * 2), true};
  myr_world *world = make_world(settings, terrain);
  myr_population_def def = lone_walker("swarm", placements);
  def.count = def.capacity = def.placement_count = COUNT_OF(placements);
  def.radius = (myr_trait){.low = 0.2F, .high = 0.8F};
  def.avoidance = next_random(seed) % 3;
  def.route_points = 2 + next_random(seed) % 8;
  *id = add_swarm(world, def, go_to_goal);
  return world;
}

TEST(everybody_arrives_among_random_walls_and_changing_zones) {
  for (uint64_t run = 32; run < 32 + SEEDS(8); run++) {
    uint64_t seed = run;
    myr_population_id id;
    myr_world *world = random_world(&seed, run % 4 ? 100 : 1200, &id);
    for (uint32_t tick = 0; count_in_state(world, id, "arrived") < 40; tick++) {
      float x = random_between(&seed, 0, 90), z = random_between(&seed, 0, 90);
      if (tick < 8 || (tick < 1200 && tick % 40 == 0))
        set_zone(world, next_random(&seed) % 8, zone_over(x, z, x + 12, z + 25, tick % 7 * 4));
      run_ticks(world, 1);
      if (tick == 60 * 120 || count_in_state(world, id, "failed"))
        fail_msg("run %u, tick %u: some have failed, or are late", (uint32_t)run, tick);
    }
    myr_world_destroy(world);
  }
}

TEST(a_crowd_goes_round_a_zone_that_never_stops_moving) {
  const myr_cost_zone core = zone_over(46, 42, 54, 58, 0);
  for (uint32_t by_field = 0; by_field < 2; by_field++) {
    myr_world *world = make_world(world_def(), open_ground(100, 100, 1));
    myr_population_def def = swarm_def(300);
    def.spawn = (myr_area){10, 35, 30, 65};
    def.goal = at(85, 50);
    def.has_goal = true;
    def.speed = (myr_trait){.low = 3, .high = 4};
    myr_population_id id = add_swarm(world, def, by_field ? go_by_field : go_to_goal);
    const myr_population *p = world->populations[0];
    for (uint32_t tick = 0; count_in_state(world, id, "arrived") < 300; tick++) {
      float sway = fabsf(tick % 120 / 30.0F - 2) - 1;
      set_zone(world, 0, zone_over(44, 39 + sway, 56, 61 + sway, 30));
      run_ticks(world, 1);
      assert_true(tick < 60 * 60);
      for (uint32_t row = 0; row < myr_live(p); row++)
        assert_true(depth_in(core, myr_position(p, row)) < 0);
    }
    myr_world_destroy(world);
  }
}

TEST(only_the_first_zone_allocates_and_a_failure_changes_nothing) {
  const myr_cost_zone zone = zone_over(1, 1, 2, 2, 1);
  for (size_t failing = 1;; failing++) {
    counter count = {0};
    myr_world_def def = world_def();
    def.allocator = counting_allocator(&count);
    def.field_capacity = 2;
    myr_world *world = make_world(def, open_ground(100, 100, 1));
    uint64_t hash = myr_world_hash(world);
    count.fail_at = count.calls + failing;
    myr_status status = myr_world_set_cost_zone(world, 0, &zone);
    count.fail_at = 0;
    assert_true(status == MYR_OK ? failing > 1
                                 : status == MYR_OUT_OF_MEMORY && myr_world_hash(world) == hash);
    set_zone(world, 0, zone);
    size_t calls = count.calls;
    set_zone(world, 255, zone);
    run_ticks(world, 2);
    assert_int_equal(count.calls, calls);
    myr_world_destroy(world);
    assert_all_released(&count);
    if (status == MYR_OK)
      return;
  }
}

TEST(a_walker_does_not_wait_for_fields_that_others_keep) {
  myr_world_def settings = world_def();
  settings.field_capacity = 1;
  myr_world *world = make_world(settings, open_ground(100, 100, 1));
  myr_placement apart = {at(5, 5), at(90, 5), true}, across = {at(20, 50), at(80, 50), true};
  myr_population_def keeper = lone_walker("keeper", &apart);
  keeper.speed = (myr_trait){0};
  add_swarm(world, keeper, go_by_field);
  run_ticks(world, 30);
  myr_population_id id = add_swarm(world, lone_walker("swarm", &across), go_to_goal);
  set_zone(world, 0, zone_over(45, 40, 55, 60, 20));
  assert_near(watch_walk(world, id, (myr_cost_zone){0}).longest, 59.5, 1);
  myr_world_destroy(world);
}

static uint64_t hash_after_moving_zones(myr_world *world) {
  for (uint32_t tick = 0; tick < 60; tick++) {
    set_zone(world, tick % 2, zone_over(45, 30 + tick * 0.2F, 55, 70, 20));
    run_ticks(world, 1);
  }
  return myr_world_hash(world);
}

TEST(snapshots_and_saves_hold_zones_and_those_that_are_queued) {
  for (uint32_t ticks = 0; ticks < 40; ticks = ticks * 3 + 1) {
    myr_population_id id;
    myr_snapshot *before, *during;
    myr_world *world = world_of_many_goals(1, 100, &id), *other = world_of_many_goals(1, 100, &id);
    run_ticks(world, 2);
    uint64_t plain = myr_world_hash(world);
    assert_ok(myr_snapshot_create(world, &before));
    assert_ok(myr_snapshot_take(before));
    set_zone(world, 9, zone_over(45, 30, 55, 70, 20));
    run_ticks(world, ticks);
    assert_ok(myr_snapshot_create(world, &during));
    assert_ok(myr_snapshot_take(during));
    saved_game save = save_game(world);
    uint64_t later = hash_after_moving_zones(world);
    assert_ok(myr_snapshot_restore(during));
    assert_int_equal(hash_after_moving_zones(world), later);
    assert_ok(myr_snapshot_restore(before));
    assert_int_equal(myr_world_hash(world), plain);
    run_ticks(other, 2);
    assert_int_equal(hash_after_moving_zones(world), hash_after_moving_zones(other));
    myr_world_destroy(other);
    other = world_of_many_goals(1, 100, &id);
    assert_ok(myr_world_load(other, save.bytes, save.size, MYR_LOAD_EXACT));
    assert_int_equal(hash_after_moving_zones(other), later);
    assert_int_equal(other->stats.allocations_while_stepping, 0);
    free(save.bytes);
    myr_snapshot_destroy(before);
    myr_snapshot_destroy(during);
    myr_world_destroy(world);
    myr_world_destroy(other);
  }
}

TEST(a_zone_keeps_to_its_own_floor_and_outlasts_a_change_of_level) {
  for (uint32_t mode = 0; mode < 4; mode++) {
    myr_cost_zone zone = {{16, mode & 1 ? 3 : -1, -1}, {20, mode & 1 ? 5 : 1, 10}, 50, ~0U};
    myr_world *world =
        make_world(world_def(), ground_with((myr_terrain_def){.level = bake_viaduct(BRIDGE)}));
    myr_placement under = {at(12, 4), at(24, 4), true};
    myr_population_id id =
        add_swarm(world, lone_walker("swarm", &under), mode & 2 ? go_by_field : go_to_goal);
    set_zone(world, 0, zone);
    run_ticks(world, 2);
    set_viaduct(world, BRIDGE | ANNEX);
    assert_near(watch_walk(world, id, zone).deepest, mode & 1 ? 2 : 0, 0.3);
    myr_world_destroy(world);
  }
}

static void assert_refuses(myr_world *world, uint32_t number, myr_cost_zone zone,
                           const char *cause) {
  uint64_t hash = myr_world_hash(world);
  assert_int_equal(myr_world_set_cost_zone(world, number, &zone), MYR_INVALID);
  assert_contains(myr_world_error(world)->message, cause);
  assert_int_equal(myr_world_hash(world), hash);
}

TEST(bad_zones_are_named) {
  myr_world *world = make_world(world_def(), open_ground(9, 9, 1));
  assert_refuses(world, 256, zone_over(0, 0, 1, 1, 1), "cost_zone_capacity of 256");
  assert_refuses(world, 0, zone_over(2, 0, 1, 1, 1), "low corner must not be past");
  assert_refuses(world, 0, zone_over(0, 0, NAN, 1, 1), "high corner");
  assert_refuses(world, 0, zone_over(0, 0, 1, 1, -1), "a cost zone's cost");
  assert_refuses(world, 0, zone_over(0, 0, 1, 1, NAN), "a cost zone's cost");
  assert_refuses(world, 0, (myr_cost_zone){.cost = 1}, "no categories");
  myr_world_destroy(world);
  world = make_world(world_def(), NULL);
  assert_refuses(world, 0, zone_over(0, 0, 1, 1, 1), "needs a terrain");
  myr_world_destroy(world);
}

RUN_TESTS(T(fields_agree_with_dijkstra_while_zones_come_move_and_go),
          T(a_lone_walker_with_a_clear_line_goes_round_on_a_map_of_any_size),
          T(a_zone_that_appears_is_heeded_even_near_the_end_and_one_that_goes_is_forgotten),
          T(a_zone_is_crossed_where_that_is_cheaper_or_the_goal_is_in_it),
          T(a_zone_for_one_side_parts_those_who_shared_a_field),
          T(hundreds_with_goals_of_their_own_all_go_round),
          T(everybody_arrives_among_random_walls_and_changing_zones),
          T(a_crowd_goes_round_a_zone_that_never_stops_moving),
          T(only_the_first_zone_allocates_and_a_failure_changes_nothing),
          T(a_walker_does_not_wait_for_fields_that_others_keep),
          T(snapshots_and_saves_hold_zones_and_those_that_are_queued),
          T(a_zone_keeps_to_its_own_floor_and_outlasts_a_change_of_level), T(bad_zones_are_named))
