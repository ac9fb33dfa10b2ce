/* Large maps and many goals: nothing is called unreachable that is not, and nobody waits long. */
#include "support.h"

typedef struct flat_map {
  uint32_t width, depth;
  uint8_t *cells;
} flat_map;

static myr_terrain *terrain_of(flat_map map) {
  myr_terrain_def def;
  myr_terrain *terrain;
  myr_terrain_def_init(&def, sizeof def);
  def.width = map.width;
  def.depth = map.depth;
  def.cells = map.cells;
  assert_ok(myr_terrain_create(&def, &terrain, NULL));
  return terrain;
}

static flat_map forest(uint64_t *seed, uint32_t width, uint32_t depth, uint32_t percent) {
  flat_map map = {width, depth, calloc(width, depth)};
  for (size_t i = 0; i < (size_t)width * depth; i++)
    map.cells[i] = next_random(seed) % 100 < percent;
  return map;
}

static void fill_map(flat_map map, uint32_t x0, uint32_t z0, uint32_t x1, uint32_t z1,
                     uint8_t material) {
  for (uint32_t z = z0; z < z1; z++)
    memset(map.cells + (size_t)z * map.width + x0, material, x1 - x0);
}

/* Marks the cells that can be reached from one. */
static uint8_t *flood(flat_map map, uint32_t start) {
  size_t count = (size_t)map.width * map.depth, waiting = !map.cells[start];
  uint8_t *reached = calloc(count, 1);
  uint32_t *open = malloc(count * sizeof *open);
  reached[open[0] = start] = waiting;
  while (waiting) {
    uint32_t cell = open[--waiting], x = cell % map.width;
    const uint32_t beside[] = {x ? cell - 1 : cell, x + 1 < map.width ? cell + 1 : cell,
                               cell - map.width, cell + map.width};
    for (int i = 0; i < 4; i++)
      if (beside[i] < count && !map.cells[beside[i]] && !reached[beside[i]])
        reached[open[waiting++] = beside[i]] = true;
  }
  free(open);
  return reached;
}

static myr_vec3 middle_of(flat_map map, uint32_t cell) {
  uint32_t row = cell / map.width;
  return at(cell % map.width + 0.5F, row + 0.5F);
}

/* Follows partial paths to the end, as a member would, and checks each leg. */
static bool gets_there(myr_pathfinder *finder, const myr_terrain *terrain, myr_vec3 from,
                       myr_vec3 to) {
  static myr_vec3 points[4096];
  myr_status status = MYR_PARTIAL;
  for (int searches = 0; status == MYR_PARTIAL; searches++) {
    myr_path_query query = {sizeof query, from, to, 0.3F, 0, 1e30F};
    uint32_t count;
    assert_true(searches < 2000);
    myr_pathfinder_begin(finder, terrain, &query, NULL);
    myr_pathfinder_advance(finder, terrain, &(uint32_t){MYR_UNLIMITED});
    status = myr_pathfinder_points(finder, terrain, points, COUNT_OF(points), &count);
    assert_true(status == MYR_OK || status == MYR_PARTIAL ||
                (status == MYR_UNREACHABLE && !searches));
    for (uint32_t i = 0; i < count; from = points[i++])
      assert_true(myr_terrain_is_clear(terrain, from, points[i], 0.25F));
  }
  return status == MYR_OK && ground_distance(from, to) == 0;
}

static void edit_at_random(uint64_t *seed, flat_map map, myr_terrain *terrain) {
  bool is_long = next_random(seed) % 2, runs_along_x = next_random(seed) % 2;
  uint32_t x0 = is_long && runs_along_x ? 0 : next_random(seed) % map.width,
           z0 = is_long && !runs_along_x ? 0 : next_random(seed) % map.depth;
  uint32_t x1 = runs_along_x ? map.width - next_random(seed) % 3 : x0 + 1,
           z1 = runs_along_x ? z0 + 1 : map.depth - next_random(seed) % 3;
  uint8_t material = next_random(seed) % 4 != 0;
  if (x1 <= x0 || z1 <= z0)
    return;
  fill_map(map, x0, z0, x1, z1, material);
  paint(terrain, material, x0, z0, x1, z1);
}

TEST(reachable_is_what_a_flood_fill_says) {
  static const uint32_t sides[] = {2048, 70, 700, 200, 1100, 129, 400, 64};
  uint32_t verdicts[2] = {0};
  for (uint64_t round = 0, seed = 11; round < SEEDS(COUNT_OF(sides)); round++) {
    flat_map map = forest(&seed, sides[round], sides[round] - round, 12 + next_random(&seed) % 26);
    myr_terrain *terrain = terrain_of(map);
    myr_pathfinder *finder;
    assert_ok(myr_pathfinder_create(&(myr_pathfinder_def){sizeof(myr_pathfinder_def), {0}, 65536},
                                    &finder, NULL));
    for (int edits = 0; edits < 3; edits++) {
      uint32_t cells = map.width * map.depth, start = next_random(&seed) % cells;
      for (edit_at_random(&seed, map, terrain); map.cells[start];)
        start = next_random(&seed) % cells;
      uint8_t *reached = flood(map, start);
      for (uint32_t k = 0; k < (map.width > 1000 ? 2 : 10); k++) {
        uint32_t goal = next_random(&seed) % cells;
        assert_int_equal(gets_there(finder, terrain, middle_of(map, start), middle_of(map, goal)),
                         reached[goal]);
        verdicts[reached[goal]]++;
      }
      free(reached);
    }
    myr_pathfinder_destroy(finder);
    myr_terrain_destroy(terrain);
    free(map.cells);
  }
  assert_true(verdicts[0] > 5 && verdicts[1] > 5);
}

static myr_population_id add_travellers(myr_world *world, const myr_placement *placements,
                                        uint32_t count, float speed, const char *brain) {
  myr_population_def def = swarm_def(count);
  def.placements = placements;
  def.placement_count = count;
  def.speed.low = def.speed.high = speed;
  return add_swarm(world, def, brain);
}

static void run_until_all_arrive(myr_world *world, myr_population_id swarm, uint32_t most_seconds) {
  for (uint32_t second = 0; count_in_state(world, swarm, "arrived") < live(world, swarm) || !second;
       second++) {
    assert_true(second < most_seconds);
    run_ticks(world, 60);
    assert_int_equal(count_in_state(world, swarm, "failed"), 0);
  }
}

TEST(a_long_way_round_a_forest_is_found_by_path_and_by_field) {
  const char *const brains[] = {go_to_goal, go_by_field};
  for (uint64_t k = 0, seed = 5; k < 2; k++) {
    flat_map map = forest(&seed, 1200, 768, 20);
    fill_map(map, 360, 10, 420, 40, MYR_GROUND);
    fill_map(map, 384, 0, 386, 750, MYR_WALL);
    myr_world *world = make_world(world_def(), terrain_of(map));
    myr_placement one = {
        .position = at(366.5F, 23.5F), .goal = at(400.5F, 23.5F), .has_goal = true};
    run_until_all_arrive(world, add_travellers(world, &one, 1, 12, brains[k]), 200);
    myr_world_destroy(world);
    free(map.cells);
  }
}

static uint32_t count_standing(myr_world *world, myr_population_id swarm,
                               const myr_placement *starts) {
  uint32_t count = 0;
  for (uint32_t slot = 0; slot < live(world, swarm); slot++)
    count += ground_distance(inspect(world, member(world, swarm, slot)).position,
                             starts[slot].position) < 0.2F;
  return count;
}

/* Squads start apart, in a town of square blocks. */
static void check_many_goals(uint32_t side, uint32_t goals, uint32_t each,
                             uint32_t seconds_to_arrive) {
  flat_map map = {side, side, calloc(side, side)};
  for (uint32_t z = 0; z + 32 <= side; z += 32)
    for (uint32_t x = 0; x + 32 <= side; x += 32)
      fill_map(map, x + 12, z + 12, x + 30, z + 30, MYR_WALL);
  myr_placement *starts = calloc(goals * each, sizeof *starts);
  for (uint32_t i = 0, across = side / 32, blocks = across * across; i < goals * each; i++) {
    uint32_t squad = i / each, from = squad * 37 % blocks, to = (squad * 91 + 53) % blocks,
             from_row = from / across, to_row = to / across, lap = squad / blocks;
    starts[i] =
        (myr_placement){.position = at(from % across * 32 + 1 + i % each, from_row * 32 + 1 + lap),
                        .goal = at(to % across * 32 + 6.5F, to_row * 32 + 14.5F + lap * 3),
                        .has_goal = true};
  }
  myr_world *world = make_world(world_def(), terrain_of(map));
  myr_population_id swarm = add_travellers(world, starts, goals * each, 10, go_by_field);
  run_ticks(world, 120);
  assert_int_equal(count_standing(world, swarm, starts), 0);
  if (seconds_to_arrive)
    run_until_all_arrive(world, swarm, seconds_to_arrive);
  myr_world_destroy(world);
  free(starts);
  free(map.cells);
}

TEST(any_number_of_goals_has_everybody_under_way_in_two_seconds) {
  check_many_goals(2048, 3, 10, 0);
  check_many_goals(512, 100, 10, 130);
  check_many_goals(512, 1200, 1, 130);
  check_many_goals(2048, 300, 5, 0);
}

TEST(nobody_arrives_through_a_wall) {
  static const char *const routes[] = {"path", "field"};
  for (uint32_t k = 0; k < 4; k++) {
    char brain[512];
    myr_terrain *terrain = open_ground(24, 20, 1);
    add_wall(terrain, 10, 0, 11, 16);
    myr_world *world = make_world(world_def(), terrain);
    myr_population_def def = swarm_def(30);
    def.spawn = (myr_area){5, 1, 10, 9};
    def.goal = at(k < 2 ? 11.4F : 10.5F, 8); /* the second is in the wall, so either side will do */
    def.has_goal = true;
    snprintf(brain, sizeof brain,
             "{`root`: {`type`: `machine`, `states`: {`going`: {`do`: {`type`: `move_to`, `route`: "
             "`%s`, `within`: 2}, "
             "`transitions`: [{`on`: `succeeded`, `to`: `arrived`}, {`on`: `failed`, `to`: "
             "`failed`}]}, `arrived`: {}, `failed`: {}}}}",
             routes[k % 2]);
    myr_population_id swarm = add_swarm(world, def, brain);
    run_until_all_arrive(world, swarm, 60);
    for (uint32_t slot = 0; slot < 30; slot++)
      assert_int_equal(inspect(world, member(world, swarm, slot)).position.x > 11, k < 2);
    myr_world_destroy(world);
  }
}

TEST(each_body_takes_every_gap_that_it_fits) {
  myr_terrain *terrain = open_ground(200, 300, 0.1F);
  add_wall(terrain, 10, 0, 10.5F, 14);
  add_wall(terrain, 10, 14.8F, 10.5F, 30);
  myr_world *world = make_world(world_def(), terrain);
  myr_population_def def = swarm_def(60);
  def.spawn = (myr_area){2, 10, 8, 20};
  def.radius = (myr_trait){.low = 0.1F, .high = 1};
  def.avoidance = MYR_AVOID_NONE;
  def.goal = at(15, 15);
  def.has_goal = true;
  myr_population_id swarm = add_swarm(world, def, go_to_goal);
  run_ticks(world, 900);
  const myr_members *m = myr_population_members(world, swarm);
  for (uint32_t row = 0; row < m->count; row++)
    assert_string_equal(inspect(world, myr_members_subject(m, row)).state,
                        m->radius[row] <= 0.4F ? "arrived" : "failed");
  myr_world_destroy(world);
}

static uint64_t field_cells_for_a_walk(uint32_t side) {
  myr_terrain *terrain = open_ground(side, side, 1);
  add_wall(terrain, 200, 50, 201, 250);
  myr_world *world = make_world(world_def(), terrain);
  myr_placement one = {.position = at(100, 150), .goal = at(300, 150), .has_goal = true};
  myr_population_id swarm = add_travellers(world, &one, 1, 10, go_by_field);
  run_until_all_arrive(world, swarm, 32);

  uint64_t cells = myr_world_stats(world)->total_work[MYR_WORK_FIELD_CELLS];
  myr_world_destroy(world);
  return cells;
}

TEST(a_field_costs_by_the_ground_walked_and_not_by_the_map) {
  uint64_t cells = field_cells_for_a_walk(2048);
  assert_between(cells, 1000, 60000);
  assert_between(field_cells_for_a_walk(4096), 1000, cells * 1.1);
}

TEST(diggers_and_seekers_of_a_material_manage_on_a_large_map) {
  const char *const brains[] = {go_by_field, go_to_exit};
  for (uint32_t k = 0; k < 2; k++) {
    myr_terrain *terrain = varied_ground(2048, 2048, 1);
    paint(terrain, k ? MYR_WALL : DIRT, 1000, k ? 900 : 0, 1002, k ? 1100 : 2048);
    paint(terrain, EXIT, 1040, 1000, 1044, 1004);
    myr_world *world = make_world(world_def(), terrain);
    myr_population_def def = swarm_def(20);
    def.spawn = (myr_area){960, 995, 970, 1005};
    def.goal = at(1030, 1000);
    def.has_goal = true;
    def.dig_rate = k ? 0 : 20;
    def.speed.low = def.speed.high = 8;
    run_until_all_arrive(world, add_swarm(world, def, brains[k]), 45);
    myr_world_destroy(world);
  }
}

RUN_TESTS(T(reachable_is_what_a_flood_fill_says),
          T(a_long_way_round_a_forest_is_found_by_path_and_by_field),
          T(any_number_of_goals_has_everybody_under_way_in_two_seconds),
          T(nobody_arrives_through_a_wall), T(each_body_takes_every_gap_that_it_fits),
          T(a_field_costs_by_the_ground_walked_and_not_by_the_map),
          T(diggers_and_seekers_of_a_material_manage_on_a_large_map))
