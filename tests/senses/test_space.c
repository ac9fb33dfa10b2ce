/* The spatial hash against brute force. */
#include "support.h"

#include "space/spatial_hash.h"

enum { SHAPES = 200 };

static float distance_between(const myr_shape *a, const myr_shape *b) {
  float x = fmaxf(fabsf(a->centre.x - b->centre.x) - (a->half_size.x + b->half_size.x), 0);
  float y = fmaxf(fabsf(a->centre.y - b->centre.y) - (a->half_size.y + b->half_size.y), 0);
  float z = fmaxf(fabsf(a->centre.z - b->centre.z) - (a->half_size.z + b->half_size.z), 0);
  return fmaxf(sqrtf(x * x + y * y + z * z) - (a->radius + b->radius), 0);
}

/* Whole coordinates put many exactly on cell edges, and at exactly the same distance. */
static myr_vec3 random_point(uint64_t *seed) {
  myr_vec3 p = {random_between(seed, -20, 20), random_between(seed, -4, 4),
                random_between(seed, -20, 20)};
  return next_random(seed) % 2 ? p : (myr_vec3){roundf(p.x), roundf(p.y), roundf(p.z)};
}

static myr_spatial_hash *random_hash(uint64_t *seed, myr_shape *shapes, uint32_t count) {
  myr_spatial_hash *hash;
  myr_spatial_hash_def def = {
      sizeof def, {0}, SHAPES, 1 + next_random(seed) % 12, 1 + next_random(seed) % 4};
  for (uint32_t i = 0; i < count; i++) {
    shapes[i] =
        (myr_shape){.centre = random_point(seed), .category = i % 50 ? 1U << i % 2 : 1U << 31};
    shapes[i].radius = i % 3 ? 0 : random_between(seed, 0, i % 33 ? 2 : 30);
    shapes[i].half_size.x = i % 4 ? 0 : random_between(seed, 0, 5);
  }
  assert_ok(myr_spatial_hash_create(&def, &hash, NULL));
  assert_ok(myr_spatial_hash_build(hash, shapes, count, NULL));
  return hash;
}

static void check_point_queries(const myr_spatial_hash *hash, const myr_shape *shapes,
                                uint32_t count, myr_shape probe, float radius,
                                uint32_t categories) {
  uint32_t found[SHAPES], times[SHAPES] = {0};
  myr_neighbour nearest[5];
  uint32_t total = myr_spatial_hash_within(hash, probe.centre, radius, categories, found, SHAPES);
  uint32_t kept = myr_spatial_hash_nearest(hash, probe.centre, radius, categories, nearest, 5);
  for (uint32_t i = 0; i < total; i++)
    times[found[i]]++;
  for (uint32_t i = 0; i < count; i++)
    assert_int_equal(times[i], (shapes[i].category & categories) &&
                                   distance_between(&probe, &shapes[i]) <= radius);
  assert_int_equal(kept, total < 5 ? total : 5);
  for (uint32_t k = 0; k < kept; k++) {
    uint32_t best = 0;
    for (uint32_t i = 1; i < count; i++)
      if (times[i] && (!times[best] || distance_between(&probe, &shapes[i]) <
                                           distance_between(&probe, &shapes[best])))
        best = i;
    assert_int_equal(nearest[k].index, best);
    times[best] = 0;
  }
}

TEST(radius_and_nearest_equal_brute_force) {
  myr_shape shapes[SHAPES];
  const float radii[] = {0, 1, 3, 7.5F, 50, INFINITY};
  for (uint64_t round = 0, seed = 1; round < 60; round++) {
    uint32_t count = next_random(&seed) % (SHAPES + 1);
    myr_spatial_hash *hash = random_hash(&seed, shapes, count);
    for (int i = 0; i < 30; i++)
      check_point_queries(hash, shapes, count, (myr_shape){.centre = random_point(&seed)},
                          radii[i % 6], i % 4 ? MYR_ALL_CATEGORIES : 2);
    myr_spatial_hash_destroy(hash);
  }
}

TEST(each_pair_comes_once_and_nothing_pairs_with_itself) {
  static myr_pair pairs[SHAPES * SHAPES];
  static uint8_t times[SHAPES][SHAPES];
  myr_shape shapes[SHAPES];
  for (uint64_t round = 0, seed = 2; round < 30; round++) {
    float reach = (float)(round % 3);
    myr_spatial_hash *hash = random_hash(&seed, shapes, SHAPES);
    uint64_t total =
        myr_spatial_hash_pairs(hash, reach, MYR_ALL_CATEGORIES, pairs, SHAPES * SHAPES);
    assert_int_equal(myr_spatial_hash_pairs(hash, reach, MYR_ALL_CATEGORIES, NULL, 0), total);
    memset(times, 0, sizeof times);
    for (uint64_t i = 0; i < total; i++)
      times[pairs[i].first][pairs[i].second]++;
    for (uint32_t a = 0; a < SHAPES; a++)
      for (uint32_t b = 0; b < SHAPES; b++)
        assert_int_equal(times[a][b], a < b && distance_between(&shapes[a], &shapes[b]) <= reach);
    myr_spatial_hash_destroy(hash);
  }
}

TEST(mirrored_cells_do_not_collide_systematically) {
  uint32_t collisions = 0;
  for (int32_t x = 1; x <= 64; x++)
    for (int32_t y = 1; y <= 64; y++) {
      uint32_t bucket = myr_hash_cell((myr_cell3){x, y, 0}) & 1023;
      collisions += bucket == (myr_hash_cell((myr_cell3){-x, -y, 0}) & 1023);
      collisions += x != y && bucket == (myr_hash_cell((myr_cell3){y, x, 0}) & 1023);
    }
  assert_between(collisions, 0, 24); /* chance gives 8 */
  assert_int_not_equal(myr_hash_cell((myr_cell3){1, 1, 0}), myr_hash_cell((myr_cell3){-1, -1, 0}));
}

TEST(bad_shapes_are_refused_and_the_old_ones_stay) {
  myr_shape shapes[SHAPES];
  uint64_t seed = 9;
  myr_spatial_hash *hash = random_hash(&seed, shapes, 20);
  shapes[3].centre.y = NAN;
  assert_int_equal(myr_spatial_hash_build(hash, shapes, 20, NULL), MYR_INVALID);
  assert_int_equal(myr_spatial_hash_build(hash, shapes, SHAPES + 1, NULL), MYR_FULL);
  assert_int_equal(myr_spatial_hash_within(hash, at(0, 0), 100, MYR_ALL_CATEGORIES, NULL, 0), 20);
  assert_int_equal(myr_spatial_hash_within(hash, at(NAN, 0), 100, MYR_ALL_CATEGORIES, NULL, 0), 0);
  myr_spatial_hash_destroy(hash);
}

RUN_TESTS(T(radius_and_nearest_equal_brute_force),
          T(each_pair_comes_once_and_nothing_pairs_with_itself),
          T(mirrored_cells_do_not_collide_systematically),
          T(bad_shapes_are_refused_and_the_old_ones_stay))
