/* The search for partners against brute force, and the crowd's work on threads against one. */
#include "base/hash.h"
#include "crowd/pairs.h"
#include "support.h"

enum { MOST = 20000, GROUPS = 3 };

typedef struct scene {
  float x[MOST], y[MOST], z[MOST], radius[MOST], want_x[MOST], want_z[MOST], vx[MOST], vz[MOST];
  uint8_t touches[MOST];
} scene;

typedef struct layout {
  uint32_t count;
  float width, depth, widest;
  float giant; /* the radius of the last group, which has two bodies */
  bool has_floors;
  uint32_t idlers; /* so many stand still for each that moves */
} layout;

static scene s;

static void scatter(layout l, uint64_t seed, myr_bodies *groups) {
  float offset = random_between(&seed, -2000, 2000);
  for (uint32_t i = 0; i < l.count; i++) {
    s.x[i] = offset + random_between(&seed, 0, l.width);
    s.y[i] = l.has_floors ? random_between(&seed, 0, 4) : 0;
    s.z[i] = random_between(&seed, -l.depth, 0);
    s.radius[i] = i + 2 >= l.count && l.giant ? l.giant : random_between(&seed, 0.3F, l.widest);
    float *speeds[] = {s.want_x, s.want_z, s.vx, s.vz};
    for (size_t k = 0; k < COUNT_OF(speeds); k++)
      speeds[k][i] = i % (l.idlers + 1) ? 0 : random_between(&seed, -1.4F, 1.4F);
  }
  const uint32_t firsts[GROUPS + 1] = {0, l.count / 3, l.count - 2, l.count};
  for (uint32_t g = 0, i = 0; g < GROUPS; i = firsts[++g])
    groups[g] =
        (myr_bodies){sizeof *groups, firsts[g + 1] - i,   s.x + i,     s.z + i,     s.radius + i,
                     s.want_x + i,   s.want_z + i,        NULL,        s.vx + i,    s.vz + i,
                     s.touches + i,  .anticipates = true, .layers = 1, .y = s.y + i};
}

static myr_crowd *make_crowd(myr_simd simd, myr_jobs jobs) {
  myr_crowd_def def;
  myr_crowd *crowd;
  myr_crowd_def_init(&def, sizeof def);
  def.capacity = MOST;
  def.anticipates = true;
  def.simd = simd;
  def.jobs = jobs;
  assert_ok(myr_crowd_create(&def, &crowd, NULL));
  return crowd;
}

/* How near the two are, as a share of `gap` plus `radii` times both radii. */
static double nearness(const myr_crowd_pass *pass, uint32_t i, uint32_t j, double radii,
                       double gap) {
  const myr_crowd *c = pass->crowd;
  double dx = c->x[i] - c->x[j], dz = c->z[i] - c->z[j];
  if (pass->storey > 0 && fabsf(c->y[i] - c->y[j]) > pass->storey)
    return INFINITY;
  return sqrt(dx * dx + dz * dz) / (radii * (c->radius[i] + c->radius[j]) + gap);
}

static double share_of_reach(const myr_pairs *pairs, uint32_t i, uint32_t j) {
  const myr_crowd_pass *pass = pairs->pass;
  return pairs->pairing == MYR_PAIR_CONTACTS ? nearness(pass, i, j, MYR_CONTACT_REACH, 0)
                                             : fmin(nearness(pass, i, j, 1, MYR_USUAL_LOOK_AHEAD),
                                                    nearness(pass, i, j, MYR_LEAST_REACH, 0));
}

/* By trying some times, for two that are closing. */
static bool will_hit(const myr_crowd *c, uint32_t i, uint32_t j) {
  float dx = c->x[j] - c->x[i], dz = c->z[j] - c->z[i];
  float du = c->vx[i] * (1 - MYR_INTENT) + c->want_x[i] * MYR_INTENT - c->vx[j],
        dv = c->vz[i] * (1 - MYR_INTENT) + c->want_z[i] * MYR_INTENT - c->vz[j];
  for (int step = 0; dx * du + dz * dv > 1e-3F && step < 20; step++) {
    float seconds = MYR_USUAL_HORIZON * (float)step / 20;
    if (hypotf(dx - du * seconds, dz - dv * seconds) < (c->radius[i] + c->radius[j]) * MYR_COMFORT)
      return true;
  }
  return false;
}

typedef struct findings {
  uint64_t hash; /* of each body's partners, in their order */
  uint32_t needed, overflows;
} findings;

/* `partners` has a mark for each that body i was given. */
static void check_body(const myr_pairs *pairs, uint32_t i, const bool *partners, findings *found) {
  const myr_crowd_pass *pass = pairs->pass;
  bool seeks_threats = pairs->pairing == MYR_PAIR_THREATS;
  uint32_t throng = 0;
  for (uint32_t j = 0; seeks_threats && j < pass->index.count; j++)
    throng += nearness(pass, i, j, MYR_THRONG_REACH, 0) < 1.001;
  for (uint32_t j = 0; j < pass->index.count; j++) {
    double share = i == j ? INFINITY : share_of_reach(pairs, i, j);
    bool is_needed =
        share < 0.999 && (!seeks_threats || (throng < MYR_THRONG && will_hit(pass->crowd, i, j)));
    found->needed += is_needed;
    if (partners[j] ? share > 1.01 : is_needed)
      fail_msg("%u is %g of the reach from %u", j, share, i);
  }
}

static void check_batch(myr_pairs *pairs, bool is_checked, bool *is_paired, findings *found) {
  static bool partners[MOST];
  found->overflows += pairs->overflows;
  for (uint32_t nth = 0; nth < pairs->count; nth++) {
    myr_paired one;
    myr_fill_lanes(pairs, nth, 1, &one);
    uint64_t hash = one.own[0];
    memset(partners, 0, pairs->pass->index.count);
    do
      for (uint32_t k = one.ends[0] - one.counts[0]; k < one.ends[0]; k++) {
        assert_false(partners[pairs->partners[k]]);
        partners[pairs->partners[k]] = true;
        hash = myr_mix(hash, pairs->partners[k]);
      }
    while (myr_has_more_partners(pairs, 1, &one));
    assert_false(is_paired[pairs->places[nth]]);
    is_paired[pairs->places[nth]] = true;
    found->hash += hash;
    if (is_checked && (one.own[0] % 16 == 0 || one.own[0] >= pairs->pass->index.in_cells))
      check_body(pairs, one.own[0], partners, found);
  }
}

static findings pair_all(const myr_bodies *groups, myr_simd simd, myr_pairing pairing) {
  static const bool nobody[MOST];
  static myr_pairs pairs;
  findings found = {0};
  bool is_checked = simd == MYR_SIMD_SCALAR, seeks_threats = pairing == MYR_PAIR_THREATS;
  myr_crowd_pass pass = {make_crowd(simd, (myr_jobs){0}), groups, GROUPS, .dt = 0.02F};
  assert_ok(myr_survey_bodies(&pass, NULL));
  float growth = seeks_threats ? MYR_LEAST_REACH : MYR_CONTACT_REACH;
  myr_sort_bodies(&pass, pass.cell_radius * 2 * growth + (seeks_threats ? MYR_USUAL_LOOK_AHEAD : 0),
                  growth, MOST, true);
  for (myr_span block = {0}; block.first < pass.index.count; block.first = block.end) {
    bool is_paired[MYR_PAIR_BLOCK] = {0};
    block.end = myr_min_u32(block.first + MYR_PAIR_BLOCK, pass.index.count);
    myr_begin_pairs(&pairs, &pass, pairing, block);
    while (myr_find_pairs(&pairs))
      check_batch(&pairs, is_checked, is_paired, &found);
    for (uint32_t i = block.first; is_checked && i < block.end; i += 16)
      if (!is_paired[i - block.first])
        check_body(&pairs, i, nobody, &found);
  }
  myr_crowd_destroy(pass.crowd);
  return found;
}

static findings check_layout(layout l, uint64_t seed, myr_pairing pairing) {
  myr_bodies groups[GROUPS];
  scatter(l, seed, groups);
  findings first = pair_all(groups, MYR_SIMD_SCALAR, pairing);
  assert_true(first.needed > 0);
  for (myr_simd simd = MYR_SIMD_SSE2; myr_simd_name(simd); simd++)
    if (myr_simd_available(simd))
      assert_int_equal(pair_all(groups, simd, pairing).hash, first.hash);
  return first;
}

TEST(partners_equal_brute_force_at_every_width) {
  const layout layouts[] = {{1500, 90, 90, 0.3F},
                            {1500, 40, 40, 0.3F},
                            {1000, 3, 600, 0.3F},
                            {1000, 600, 3, 0.3F},
                            {1500, 80, 80, 0.9F},
                            {1500, 70, 70, 0.3F, 6},
                            {1500, 40, 40, 0.3F, 0, true},
                            {1500, 60, 60, 0.5F, 3, true},
                            {4000, 100, 100, 0.3F, .idlers = 30}};
  for (size_t i = 0; i < COUNT_OF(layouts); i++) {
    check_layout(layouts[i], i + 1, MYR_PAIR_CONTACTS);
    check_layout(layouts[i], i + 1, MYR_PAIR_THREATS);
  }
}

TEST(a_heap_and_a_giant_lose_no_partner) {
  check_layout((layout){1500, 2, 2, 0.3F}, 1, MYR_PAIR_CONTACTS);
  assert_int_equal(check_layout((layout){3000, 50, 50, 0.3F, 80}, 2, MYR_PAIR_CONTACTS).overflows,
                   2);
}

TEST(a_large_crowd_steps_alike_on_any_threads) {
  static scene alone;
  myr_bodies groups[GROUPS];
  for (uint32_t threads = 1; threads <= 3; threads += 2) {
    myr_pool *pool;
    assert_ok(myr_pool_create(threads, NULL, &pool, NULL));
    myr_crowd *crowd = make_crowd(MYR_SIMD_AUTO, myr_pool_jobs(pool));
    scatter((layout){MOST, 150, 150, 0.4F, 5}, 3, groups);
    for (int step = 0; step < 2; step++) {
      assert_ok(myr_crowd_anticipate(crowd, groups, GROUPS, NULL, 0.04F, NULL));
      assert_ok(myr_crowd_step(crowd, groups, GROUPS, NULL, 0.04F, NULL));
    }
    if (threads == 1)
      alone = s;
    else
      assert_memory_equal(&s, &alone, sizeof s);
    s.want_z[MOST - 9] = NAN;
    assert_int_equal(myr_crowd_step(crowd, groups, GROUPS, NULL, 0.04F, NULL), MYR_INVALID);
    myr_crowd_destroy(crowd);
    myr_pool_destroy(pool);
  }
}

/* Nobody who is left off the list may be near a wall, and few who are not may be on it. */
TEST(bodies_near_walls_are_listed) {
  enum { COUNT = 500 };
  uint64_t seed = 5;
  myr_terrain *terrain = open_ground(300, 300, 0.25F);
  for (int i = 0; i < 60; i++) {
    float x = random_between(&seed, 0, 74), z = random_between(&seed, 0, 74);
    add_wall(terrain, x, z, x + 1, z + 0.5F);
  }
  for (int round = 0; round < 8; round++) {
    for (int i = 0; i < COUNT; i++) {
      s.x[i] = random_between(&seed, -1, 76);
      s.z[i] = random_between(&seed, -1, 76);
      s.radius[i] = random_between(&seed, 0.05F, round % 2 ? 4 : 0.4F);
      s.vx[i] = random_between(&seed, -3, 3);
      s.vz[i] = random_between(&seed, -3, 3);
    }
    myr_ground_lists lists;
    myr_simd simd = round < 4 ? MYR_SIMD_SCALAR : MYR_SIMD_AUTO;
    assert_ok(myr_simd_resolve(&simd, NULL));
    myr_ground_list_bodies(myr_ground_of(terrain), simd,
                           (myr_ground_batch){COUNT, s.x, s.z, s.radius}, s.vx, s.vz, 0.1F, &lists);
    for (uint32_t i = 0, next = 0; i < COUNT; i++) {
      myr_vec3 from = at(s.x[i], s.z[i]), to = at(s.x[i] + s.vx[i] / 10, s.z[i] + s.vz[i] / 10);
      bool is_listed = next < lists.near_wall_count && lists.near_walls[next] == i;
      next += is_listed;
      if (is_listed)
        assert_false(myr_terrain_is_clear(terrain, from, from, (s.radius[i] + 0.31F) * 1.42F));
      else
        assert_true(myr_terrain_is_clear(terrain, from, to, s.radius[i]));
    }
  }
  myr_terrain_destroy(terrain);
}

RUN_TESTS(T(partners_equal_brute_force_at_every_width), T(a_heap_and_a_giant_lose_no_partner),
          T(a_large_crowd_steps_alike_on_any_threads), T(bodies_near_walls_are_listed))
