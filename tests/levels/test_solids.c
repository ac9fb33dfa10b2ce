/* A level's solids, and rays and spheres against them, beside brute force. */
#include "base/vec3.h"
#include "level/level.h"
#include "mesh_builder.h"

static built_mesh m;

typedef struct yard {
  myr_level *level;
  myr_vec3 middle;
  double (*boxes)[2][3]; /* of each solid */
  uint32_t count;
  uint64_t random;
} yard;

static yard make_yard(uint64_t seed) {
  yard y = {.middle = seed % 3 ? (myr_vec3){0} : (myr_vec3){5000, 7, -5000}, .random = seed};
  m.count = 0;
  add_yard(&m, &y.random, y.middle);
  myr_bake_def def = bake_def_of(&m);
  def.cell_size = seed % 2 ? 0.5F : 0.35F;
  const myr_level *level = y.level = bake_level(def);
  y.count = level->first_solid[myr_level_column_count(level)];
  y.boxes = calloc(y.count, sizeof *y.boxes);
  for (uint32_t column = 0; column < myr_level_column_count(level); column++)
    for (uint32_t i = level->first_solid[column]; i < level->first_solid[column + 1]; i++)
      for (uint32_t k = 0; k < 2; k++) {
        uint32_t x = column % level->width + k, z = column / level->width + k;
        y.boxes[i][k][0] = level->origin.x + (double)x * level->cell_size;
        y.boxes[i][k][1] = level->lowest + (double)level->height_unit *
                                               (k ? level->solids[i].high : level->solids[i].low);
        y.boxes[i][k][2] = level->origin.z + (double)z * level->cell_size;
      }
  return y;
}

static void free_yard(yard *y) {
  myr_level_destroy(y->level);
  free(y->boxes);
}

/* Some are short, and some run along an axis or start outside. */
static myr_sweep random_way(yard *y) {
  myr_vec3 ends[2];
  for (int i = 0; i < 2; i++) {
    ends[i].x = y->middle.x + random_between(&y->random, -15, 15);
    ends[i].y = y->middle.y + random_between(&y->random, -0.5F, 7);
    ends[i].z = y->middle.z + random_between(&y->random, -15, 15);
  }
  uint32_t kind = next_random(&y->random) >> 8;
  ends[1] = kind % 3 ? ends[1] : myr_mix3(ends[0], ends[1], 0.1F);
  ends[1].x = kind / 3 % 5 ? ends[1].x : ends[0].x;
  ends[1].y = kind / 15 % 5 ? ends[1].y : ends[0].y;
  ends[1].z = kind / 75 % 5 ? ends[1].z : ends[0].z;
  return (myr_sweep){ends[0], ends[1], 0};
}

/* With each solid grown by `margin`. */
static bool meets_any(const yard *y, myr_sweep way, double margin) {
  const double from[] = {way.from.x, way.from.y, way.from.z}, to[] = {way.to.x, way.to.y, way.to.z};
  for (uint32_t i = 0; i < y->count; i++) {
    double enters = 0, leaves = 1;
    for (int k = 0; k < 3 && enters < leaves; k++) {
      double a = (y->boxes[i][0][k] - margin - from[k]) / (to[k] - from[k]),
             b = (y->boxes[i][1][k] + margin - from[k]) / (to[k] - from[k]);
      enters = fmax(enters, fmin(a, b));
      leaves = fmin(leaves, fmax(a, b));
    }
    if (enters < leaves)
      return true;
  }
  return false;
}

TEST(every_point_of_a_triangle_is_solid) {
  for (uint64_t seed = 1; seed <= SEEDS(6); seed++) {
    yard y = make_yard(seed);
    for (uint32_t i = 0; i < m.count * 3; i += 3) {
      myr_vec3 p = myr_mix3(m.corners[i], m.corners[i + 1], random_between(&y.random, 0, 1));
      p = myr_mix3(p, m.corners[i + 2], random_between(&y.random, 0, 1));
      assert_true(meets_any(&y, (myr_sweep){p, p, 0}, 0.004));
    }
    free_yard(&y);
  }
}

TEST(a_line_is_blocked_exactly_by_the_solids) {
  uint32_t clear = 0, all = 0;
  for (uint64_t seed = 1; seed <= SEEDS(8); seed++) {
    yard y = make_yard(seed);
    for (int i = 0; i < 600; i++, all++) {
      myr_sweep way = random_way(&y);
      bool is_clear = myr_level_line_is_clear(y.level, way.from, way.to);
      assert_true(meets_any(&y, way, is_clear ? -1e-9 : 1e-9) != is_clear);
      clear += is_clear;
    }
    free_yard(&y);
  }
  assert_between(clear, all * 0.2, all * 0.9);
}

TEST(a_slope_in_large_cells_blocks_only_the_lines_that_enter_it) {
  for (uint64_t seed = 1; seed <= SEEDS(40); seed++) {
    uint64_t s = seed;
    float cell = (float)(1 + seed % 10), side = 12 * cell, dx = random_between(&s, -0.7F, 0.7F),
          dz = random_between(&s, -0.7F, 0.7F);
    m.count = 0;
    add_sheet(&m, at(0, 0), (myr_vec3){0, side * dz, side}, (myr_vec3){side, side * dx, 0});
    myr_bake_def def = bake_def_of(&m);
    def.cell_size = cell;
    myr_level *level = bake_level(def);
    for (int i = 0; i < 50; i++) {
      myr_vec3 eyes[2];
      for (int k = 0; k < 2; k++) {
        eyes[k].x = random_between(&s, cell, side - cell);
        eyes[k].z = random_between(&s, cell, side - cell);
        eyes[k].y = eyes[k].x * dx + eyes[k].z * dz + 1.5F;
      }
      assert_true(myr_level_line_is_clear(level, eyes[0], eyes[1]));
      eyes[1].y -= 2;
      assert_false(myr_level_line_is_clear(level, eyes[0], eyes[1]));
      assert_false(myr_level_line_is_clear(level, eyes[1], eyes[0]));
    }
    myr_level_destroy(level);
  }
}

TEST(no_line_slips_between_the_cells_of_a_thin_wall) {
  m.count = 0;
  add_floor(&m, -8, -8, 8, 8, 0);
  add_sheet(&m, at(-8, -8), at(16, 16), (myr_vec3){0, 3, 0});
  myr_level *level = bake_level(bake_def_of(&m));
  for (int i = -16; i <= 16; i++) {
    myr_vec3 a = {0.25F * i + 2, 1, 0.25F * i - 2}, b = {a.z, 1, a.x};
    assert_false(myr_level_line_is_clear(level, a, b));
    assert_false(myr_level_line_is_clear(level, b, a));
  }
  assert_true(myr_level_line_is_clear(level, at(2, -2), at(7, 1))); /* along the floor */
  myr_level_destroy(level);
}

static double distance_from_solids(const yard *y, myr_sweep way, double share) {
  const double p[] = {way.from.x + ((double)way.to.x - way.from.x) * share,
                      way.from.y + ((double)way.to.y - way.from.y) * share,
                      way.from.z + ((double)way.to.z - way.from.z) * share};
  double least = INFINITY;
  for (uint32_t i = 0; i < y->count; i++) {
    double sum = 0;
    for (int k = 0; k < 3; k++) {
      double below = y->boxes[i][0][k] - p[k], above = p[k] - y->boxes[i][1][k];
      sum += below > 0 ? below * below : above > 0 ? above * above : 0;
    }
    least = sum < least ? sum : least;
  }
  return sqrt(least);
}

static void check_hit(const yard *y, myr_sweep way, myr_sweep_hit hit) {
  double length = myr_distance3(way.from, way.to) + 1e-9;
  /* Never late: steps that no solid can lie within cover all the way to the hit. */
  for (double share = 0; share < hit.fraction;) {
    double gap = distance_from_solids(y, way, share) - way.radius;
    assert_true(gap > -1e-4);
    share += fmax(gap, 0.01) / length;
  }
  if (hit.fraction == 1)
    return;
  double distance = distance_from_solids(y, way, hit.fraction);
  assert_true(distance <= way.radius + 0.0011);
  assert_near(myr_length3(hit.normal), 1, 1e-4);
  assert_true(hit.fraction == 0 || (distance > way.radius - 1e-4 &&
                                    myr_dot3(hit.normal, myr_sub3(way.to, way.from)) < 0));
}

TEST(a_sphere_stops_at_its_first_contact) {
  uint32_t hits = 0, all = 0;
  for (uint64_t seed = 1; seed <= SEEDS(6); seed++) {
    yard y = make_yard(seed);
    for (int i = 0; i < 150; i++, all++) {
      myr_sweep way = random_way(&y);
      way.radius = i % 10 ? random_between(&y.random, 0.02F, 0.6F) : (float)(i % 20) / 5;
      myr_sweep_hit hit = myr_level_sweep(y.level, way);
      check_hit(&y, way, hit);
      assert_true(hit.fraction < 1 || myr_level_line_is_clear(y.level, way.from, way.to));
      hits += hit.fraction > 0 && hit.fraction < 1;
    }
    free_yard(&y);
  }
  assert_between(hits, all * 0.1, all * 0.8);
}

RUN_TESTS(T(every_point_of_a_triangle_is_solid), T(a_line_is_blocked_exactly_by_the_solids),
          T(a_slope_in_large_cells_blocks_only_the_lines_that_enter_it),
          T(no_line_slips_between_the_cells_of_a_thin_wall), T(a_sphere_stops_at_its_first_contact))
