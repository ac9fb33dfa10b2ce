/* The tree of points against brute force, for many shapes of crowd. */
#include "base/simd.h"
#include "space/point_tree.h"
#include "support.h"

enum { MOST = 12000, QUERIES = 12 };
static uint64_t ids[MOST];
static float xs[MOST], ys[MOST], zs[MOST];
static uint32_t categories[MOST];

typedef enum shape { SQUARE, STRIP, LINE, CLUMPS, OUTLIER, ONE_SPOT, TOWER, SHAPES } shape;

static myr_vec3 draw_point(uint64_t *seed, shape kind, uint32_t nth) {
  myr_vec3 p = {random_between(seed, -50, 50), random_between(seed, 0, 3),
                random_between(seed, -50, 50)};
  float scale = powf(0.03F, (float)(next_random(seed) % 4));
  switch (kind) {
  case STRIP: return (myr_vec3){p.x / 30, 0, p.z * 9};
  case LINE: return (myr_vec3){p.x, 0, 999000};
  case CLUMPS: return (myr_vec3){p.x * scale, 0, p.z * scale};
  case OUTLIER: return nth ? p : (myr_vec3){-1e6F, 0, 1e6F};
  case ONE_SPOT: return nth % 50 ? (myr_vec3){7, 0, 7} : p;
  case TOWER: return (myr_vec3){1, p.x, 1};
  default: return p;
  }
}

static myr_vec3 point(uint32_t i) {
  return (myr_vec3){xs[i], ys[i], zs[i]};
}

/* Each category is added in one piece or in several. */
static void grow(myr_point_tree *tree, uint64_t *seed, uint32_t count, uint32_t kinds,
                 const myr_jobs *jobs) {
  myr_point_tree_clear(tree);
  for (uint32_t kind = 0, first = 0; kind < kinds; kind++) {
    uint32_t end = kind + 1 == kinds
                       ? count
                       : first + next_random(seed) % ((count - first) * 2 / (kinds - kind + 1) + 1);
    while (first < end) {
      uint32_t piece = next_random(seed) % 2 ? end - first : next_random(seed) % (end - first + 1);
      myr_point_tree_add(tree, ids + first, xs + first, ys + first, zs + first, piece);
      for (; piece; piece--)
        categories[first++] = 1U << kind;
    }
    myr_point_tree_plant(tree, 1U << kind);
  }
  myr_point_tree_build(tree, jobs);
}

typedef struct tally {
  myr_outward_search search;
  bool narrows;
  uint8_t offers[MOST];
  uint64_t order; /* a digest of the ids as they came */
} tally;

static void note(myr_outward_search *search, const myr_find *find) {
  tally *t = (tally *)search;
  myr_vec3 position = point((uint32_t)find->id - 1);
  assert_memory_equal(&find->position, &position, sizeof position);
  t->offers[find->id - 1]++;
  t->order = t->order * 31 + find->id;
  search->reach = t->narrows ? find->distance : search->reach;
}

static uint64_t check_query(const myr_point_tree *tree, uint64_t *seed, uint32_t count) {
  myr_vec3 centre = point(next_random(seed) % count);
  centre.x += next_random(seed) % 2 ? random_between(seed, -20, 20) : 0;
  float reach = sqrtf(myr_distance3_squared(centre, point(next_random(seed) % count))),
        nearest = reach;
  uint32_t wanted = next_random(seed) % 2 ? next_random(seed) : MYR_ALL_CATEGORIES, within = 0;
  tally all = {{centre, reach, wanted, note}}, first = {{centre, reach, wanted, note}, true};
  myr_point_tree_search(tree, &all.search);
  myr_point_tree_search(tree, &first.search);
  for (uint32_t i = 0; i < count; i++) {
    float squared = myr_distance3_squared(centre, point(i));
    bool is_wanted = sqrtf(squared) <= reach && categories[i] & wanted;
    assert_int_equal(all.offers[i], is_wanted);
    nearest = is_wanted ? fminf(nearest, sqrtf(squared)) : nearest;
    within += squared <= reach * reach;
  }
  assert_true(first.search.reach == nearest);
  assert_int_equal(myr_point_tree_count(tree, centre, reach * reach), within);
  return all.order + first.order;
}

static void run_backwards(void *context, myr_job_fn *job, void *data, uint32_t count) {
  while (count--)
    job(data, count);
}

TEST(searches_and_counts_equal_brute_force_in_one_order_for_any_lanes_and_jobs) {
  static const uint32_t counts[] = {1, 16, 17, 256, 257, 560, 4097, MOST};
  for (uint64_t round = 0; round < COUNT_OF(counts) * SHAPES; round++) {
    uint32_t count = counts[round / SHAPES], kinds = round % 3 == 0 ? 1 : round % 3 == 1 ? 3 : 32;
    uint64_t seed = round + 1, orders[2] = {0};
    for (uint32_t i = 0; i < count; i++) {
      myr_vec3 p = draw_point(&seed, round % SHAPES, i);
      ids[i] = i + 1, xs[i] = p.x, ys[i] = p.y, zs[i] = p.z;
    }
    for (int pass = 0; pass < 2; pass++) {
      uint64_t own = seed;
      myr_simd simd = pass ? MYR_SIMD_AUTO : MYR_SIMD_SCALAR;
      assert_ok(myr_simd_resolve(&simd, NULL));
      myr_point_tree *tree = myr_point_tree_create(NULL, count, simd);
      grow(tree, &own, count, kinds, pass ? &(myr_jobs){.run = run_backwards} : NULL);
      for (int i = 0; i < QUERIES; i++)
        orders[pass] = orders[pass] * 31 + check_query(tree, &own, count);
      myr_point_tree_destroy(tree);
    }
    assert_int_equal(orders[0], orders[1]);
  }
}

TEST(clumps_and_outliers_leave_the_leaves_apart) {
  myr_point_tree *tree = myr_point_tree_create(NULL, MOST, MYR_SIMD_SCALAR);
  for (shape kind = SQUARE; kind <= OUTLIER; kind++) {
    uint64_t seed = 5;
    uint32_t holding = 0, tries = 200;
    for (uint32_t i = 0; i < MOST; i++) {
      myr_vec3 p = draw_point(&seed, kind, i);
      ids[i] = i + 1, xs[i] = p.x, ys[i] = 0, zs[i] = p.z;
    }
    grow(tree, &seed, MOST, 1, NULL);
    for (uint32_t i = 1; i <= tries; i++)
      for (uint32_t leaf = 0; leaf < MOST / MYR_FAN; leaf++) {
        const myr_tree_node *node = &tree->roots[0].levels[0][leaf / MYR_FAN];
        myr_box box = {myr_child_point(node->low, leaf % MYR_FAN),
                       myr_child_point(node->high, leaf % MYR_FAN)};
        holding += myr_squared_to_box(box, point(i)) == 0;
      }
    assert_between((double)holding / tries, 1, 4);
  }
  myr_point_tree_destroy(tree);
}

RUN_TESTS(T(searches_and_counts_equal_brute_force_in_one_order_for_any_lanes_and_jobs),
          T(clumps_and_outliers_leave_the_leaves_apart))
