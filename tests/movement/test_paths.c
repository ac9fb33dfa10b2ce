/* Paths and sight lines, held to plain reference versions. */
#include "support.h"

enum { WIDTH = 70, DEPTH = 40, CELLS = WIDTH * DEPTH };

static myr_terrain *random_map(uint64_t *seed) {
  myr_terrain *terrain = open_ground(WIDTH, DEPTH, 1);
  assert_ok(myr_terrain_add_body(terrain, 0.9F, NULL)); /* before the edits, which must repair it */
  for (uint32_t edits = next_random(seed) % 300; edits; edits--) {
    float x = next_random(seed) % WIDTH, z = next_random(seed) % DEPTH, size = edits % 9 ? 2 : 14;
    myr_area area = {x, z, x + random_between(seed, 0, size), z + random_between(seed, 0, 2)};
    assert_ok(myr_terrain_fill(terrain, area, edits % 5 ? MYR_WALL : MYR_GROUND, NULL));
  }
  assert_ok(myr_terrain_add_body(terrain, 1.5F, NULL));
  return terrain;
}

static bool fits(const myr_terrain *terrain, int span, int x, int z) {
  for (int i = 0; i < span * span; i++)
    if (myr_terrain_cell(terrain, x + i % span, z + i / span) == MYR_WALL)
      return false;
  return true;
}

static void relax_from(const myr_terrain *terrain, int span, int start, double *distance) {
  static int queue[CELLS];
  static bool queued[CELLS];
  for (int i = 0; i < CELLS; i++)
    distance[i] = i == start ? 0 : INFINITY;
  queue[0] = start;
  for (int head = 0, tail = 1; head != tail; head++) {
    int cell = queue[head % CELLS], x = cell % WIDTH, z = cell / WIDTH;
    queued[cell] = false;
    for (int i = 0; i < 9; i++) {
      int dx = i % 3 - 1, dz = i / 3 - 1, next = cell + dz * WIDTH + dx;
      if (!fits(terrain, span, x + dx, z + dz) || !fits(terrain, span, x + dx, z) ||
          !fits(terrain, span, x, z + dz) || distance[cell] + hypot(dx, dz) > distance[next] - 1e-9)
        continue;
      distance[next] = distance[cell] + hypot(dx, dz);
      if (!queued[next])
        queue[tail++ % CELLS] = next;
      queued[next] = true;
    }
  }
}

static myr_pathfinder *make_finder(uint32_t nodes) {
  myr_pathfinder *finder;
  assert_ok(myr_pathfinder_create(&(myr_pathfinder_def){sizeof(myr_pathfinder_def), {0}, nodes},
                                  &finder, NULL));
  return finder;
}

static myr_path_query query_between(myr_vec3 from, myr_vec3 to, float radius) {
  myr_path_query query;
  myr_path_query_init(&query, sizeof query);
  query.from = from;
  query.to = to;
  query.radius = radius;
  return query;
}

static myr_status search(myr_pathfinder *finder, const myr_terrain *terrain, myr_path_query query,
                         uint32_t slice) {
  myr_status status = myr_pathfinder_begin(finder, terrain, &query, NULL);
  while (status == MYR_PENDING) {
    uint32_t budget = slice;
    status = myr_pathfinder_advance(finder, terrain, &budget);
    assert_true(status != MYR_PENDING || budget == 0);
  }
  return status;
}

static void check_path(myr_pathfinder *finder, const myr_terrain *terrain, myr_path_query query,
                       double shortest) {
  myr_vec3 whole[256], sliced[256];
  uint32_t count, sliced_count;
  if (isinf(shortest)) {
    assert_int_equal(myr_pathfinder_begin(finder, terrain, &query, NULL), MYR_UNREACHABLE);
    return;
  }
  assert_ok(search(finder, terrain, query, MYR_UNLIMITED));
  assert_near(myr_pathfinder_grid_length(finder), shortest, 1e-6);
  assert_ok(myr_pathfinder_points(finder, terrain, whole, 256, &count));
  double length = 0;
  for (uint32_t i = 0; i < count; i++) {
    myr_vec3 from = i ? whole[i - 1] : query.from;
    assert_true(myr_terrain_is_clear(terrain, from, whole[i], query.radius * 0.93F));
    length += ground_distance(from, whole[i]);
  }
  assert_between(length, 0, shortest + 1e-3);
  assert_near(ground_distance(whole[count - 1], query.to), 0, 0);
  assert_ok(search(finder, terrain, query, 1));
  assert_ok(myr_pathfinder_points(finder, terrain, sliced, 256, &sliced_count));
  assert_int_equal(sliced_count, count);
  assert_memory_equal(sliced, whole, count * sizeof *whole);
}

TEST(paths_are_shortest_clear_and_the_same_when_sliced) {
  static double distance[CELLS];
  const float radii[] = {0.4F, 0.9F, 1.5F};
  myr_pathfinder *finder = make_finder(CELLS);
  uint32_t reachable = 0, sealed = 0;
  for (uint64_t round = 0, seed = 3; round < 90; round++) {
    myr_terrain *terrain = random_map(&seed);
    int span = 1 + (int)(round % 3), start = (int)(next_random(&seed) % CELLS);
    relax_from(terrain, span, start, distance);
    for (int i = 0; i < 40; i++) {
      int goal = (int)(next_random(&seed) % CELLS);
      int x0 = start % WIDTH, z0 = start / WIDTH, x1 = goal % WIDTH, z1 = goal / WIDTH;
      float half = (float)span / 2;
      if (!fits(terrain, span, x0, z0) || !fits(terrain, span, x1, z1))
        continue;
      check_path(finder, terrain,
                 query_between(at(x0 + half, z0 + half), at(x1 + half, z1 + half), radii[span - 1]),
                 distance[goal]);
      *(isinf(distance[goal]) ? &sealed : &reachable) += 1;
    }
    myr_terrain_destroy(terrain);
  }
  assert_true(reachable > 500 && sealed > 20);
  myr_pathfinder_destroy(finder);
}

static float nearest_wall_along(const myr_terrain *terrain, myr_vec3 a, myr_vec3 b) {
  float nearest = INFINITY;
  for (int step = 0; step <= 400; step++) {
    float x = a.x + (b.x - a.x) * step / 400, z = a.z + (b.z - a.z) * step / 400;
    for (int row = (int)floorf(z) - 2; row <= (int)z + 2; row++)
      for (int column = (int)floorf(x) - 2; column <= (int)x + 2; column++)
        if (myr_terrain_cell(terrain, column, row) == MYR_WALL)
          nearest = fminf(nearest, fmaxf(fabsf(x - column - 0.5F), fabsf(z - row - 0.5F)) < 0.47F
                                       ? -1
                                       : hypotf(fmaxf(fabsf(x - column - 0.5F) - 0.5F, 0),
                                                fmaxf(fabsf(z - row - 0.5F) - 0.5F, 0)));
  }
  return nearest;
}

TEST(lines_agree_with_sampling) {
  uint32_t clear = 0, blocked = 0;
  for (uint64_t round = 0, seed = 5; round < 10; round++) {
    myr_terrain *terrain = random_map(&seed);
    for (int i = 0; i < 150; i++) {
      myr_vec3 a = at(random_between(&seed, 0, WIDTH), random_between(&seed, 0, DEPTH));
      myr_vec3 b = at(i % 7 ? a.x + random_between(&seed, -6, 6) : a.x,
                      i % 5 ? a.z + random_between(&seed, -6, 6) : a.z);
      float radius = i % 2 ? random_between(&seed, 0, 1.2F) : 0,
            nearest = nearest_wall_along(terrain, a, b);
      if (fabsf(nearest - radius) < 0.02F)
        continue;
      assert_int_equal(myr_terrain_is_clear(terrain, a, b, radius), nearest > radius);
      *(nearest > radius ? &clear : &blocked) += 1;
    }
    myr_terrain_destroy(terrain);
  }
  assert_true(clear > 200 && blocked > 200);
}

/* Long lines are first tried in fixed point, which short ones hardly show. */
TEST(a_long_line_is_clear_if_all_its_pieces_are) {
  enum { SIDE = 1500, PIECES = 200 };
  myr_terrain *terrain = open_ground(SIDE, SIDE, 1);
  uint32_t verdicts[2] = {0};
  uint64_t seed = 8;
  for (int i = 0; i < 1500; i++) {
    float x = next_random(&seed) % SIDE, z = next_random(&seed) % SIDE;
    add_wall(terrain, x, z, x + 1, z + 1);
  }
  for (int i = 0; i < 1000; i++) {
    myr_vec3 a = at(random_between(&seed, 2, SIDE - 2), random_between(&seed, 60, SIDE - 60));
    myr_vec3 b =
        at(random_between(&seed, 2, SIDE - 2),
           i % 2 ? random_between(&seed, 2, SIDE - 2) : a.z + random_between(&seed, -50, 50));
    float radius = random_between(&seed, 0.05F, 1.2F);
    bool is_clear[2] = {true, true}; /* for a body that is a little thinner, and a little wider */
    for (int k = 0; k < PIECES * 2; k++) {
      float from = (float)(k >> 1) / PIECES, to = from + 1.0F / PIECES;
      is_clear[k % 2] &= myr_terrain_is_clear(
          terrain, at(a.x + (b.x - a.x) * from, a.z + (b.z - a.z) * from),
          at(a.x + (b.x - a.x) * to, a.z + (b.z - a.z) * to), radius + (k % 2 ? 0.002F : -0.002F));
    }
    if (is_clear[0] == is_clear[1])
      assert_int_equal(myr_terrain_is_clear(terrain, a, b, radius), is_clear[0]);
    verdicts[is_clear[0]]++;
  }
  assert_true(verdicts[0] > 200 && verdicts[1] > 200);
  myr_terrain_destroy(terrain);
}

TEST(sight_does_not_pass_between_walls_that_meet_at_a_corner) {
  myr_terrain *terrain = open_ground(4, 4, 1);
  add_wall(terrain, 1, 2, 2, 3);
  add_wall(terrain, 2, 1, 3, 2);
  assert_false(myr_terrain_is_clear(terrain, at(1.5F, 1.5F), at(2.5F, 2.5F), 0));
  assert_true(myr_terrain_is_clear(terrain, at(0, 0), at(3.9F, 0), 0)); /* along the map's edge */
  myr_terrain_destroy(terrain);
}

TEST(limits_give_ordinary_results_and_bad_queries_errors) {
  myr_terrain *terrain = open_ground(400, 300, 1);
  for (int i = 0; i < 20; i++)
    add_wall(terrain, 10 + i * 4, i % 2 ? 2 : 0, 11 + i * 4, i % 2 ? 300 : 298);
  myr_pathfinder *finder = make_finder(8), *large = make_finder(4096);
  myr_path_query query = query_between(at(1, 1), at(399, 299), 0.3F);
  myr_vec3 points[3];
  myr_error error;
  uint32_t count;
  assert_int_equal(search(finder, terrain, query, 100), MYR_PARTIAL);
  assert_ok(search(large, terrain, query, 100));
  assert_int_equal(myr_pathfinder_points(large, terrain, points, 3, &count), MYR_PARTIAL);
  assert_int_equal(count, 3);
  query.max_length = 1000;
  assert_int_equal(search(large, terrain, query, 100), MYR_UNREACHABLE);
  query.radius = 2;
  assert_int_equal(myr_pathfinder_begin(finder, terrain, &query, &error), MYR_INVALID);
  assert_contains(error.message, "myr_terrain_add_body");
  query = query_between(at(1, 1), at(NAN, 1), 0.3F);
  assert_int_equal(myr_pathfinder_begin(finder, terrain, &query, &error), MYR_INVALID);
  assert_contains(error.message, "finite");
  myr_pathfinder_destroy(finder);
  myr_pathfinder_destroy(large);
  myr_terrain_destroy(terrain);
}

RUN_TESTS(T(paths_are_shortest_clear_and_the_same_when_sliced), T(lines_agree_with_sampling),
          T(a_long_line_is_clear_if_all_its_pieces_are),
          T(sight_does_not_pass_between_walls_that_meet_at_a_corner),
          T(limits_give_ordinary_results_and_bad_queries_errors))
