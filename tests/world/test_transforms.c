/* Instance transforms, against what the members' own columns say. */
#include "support.h"

enum { COUNT = 9000, STEP = 20 /* floats */ };

static float matrices[COUNT * STEP], rows[COUNT * 12], quaternions[COUNT * 7];

static void assert_same_point(myr_vec3 a, myr_vec3 b) {
  assert_near(a.x, b.x, 2e-5);
  assert_near(a.y, b.y, 2e-5);
  assert_near(a.z, b.z, 2e-5);
}

static myr_vec3 cross(myr_vec3 a, myr_vec3 b) {
  return (myr_vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static myr_vec3 rotated(const float *q, myr_vec3 v) {
  myr_vec3 axis = {q[0], q[1], q[2]}, t = cross(axis, v), u = cross(axis, t);
  return (myr_vec3){v.x + 2 * (q[3] * t.x + u.x), v.y + 2 * (q[3] * t.y + u.y),
                    v.z + 2 * (q[3] * t.z + u.z)};
}

static void check_row(const myr_members *m, const myr_transform_def *def, uint32_t row) {
  const float *matrix = matrices + row * STEP, *q = quaternions + row * 7, back = def->lag * DT;
  myr_attitude wanted =
      m->poses ? m->poses[row].attitude
               : (myr_attitude){at(cosf(m->heading[row]), sinf(m->heading[row])), {0, 1, 0}};
  assert_same_point(rotated(q + 3, at(cosf(def->model_heading), sinf(def->model_heading))),
                    wanted.forward);
  assert_same_point(rotated(q + 3, (myr_vec3){0, 1, 0}), wanted.up);
  assert_same_point((myr_vec3){q[0], q[1], q[2]},
                    (myr_vec3){m->x[row] - m->vx[row] * back,
                               m->y[row] - (m->vy ? m->vy[row] : 0) * back,
                               m->z[row] - m->vz[row] * back});
  const myr_vec3 axes[] = {
      {2 * m->radius[row], 0, 0}, {0, 3 * m->radius[row], 0}, {0, 0, 4 * m->radius[row]}};
  for (uint32_t i = 0; i < 4; i++) {
    const float *column = matrix + i * 4;
    assert_same_point((myr_vec3){column[0], column[1], column[2]},
                      i < 3 ? rotated(q + 3, axes[i]) : (myr_vec3){q[0], q[1], q[2]});
    assert_true(column[3] == (i == 3) && matrix[16 + i] == 0);
    for (uint32_t k = 0; k < 3; k++)
      assert_true(rows[row * 12 + k * 4 + i] == column[k]);
  }
}

static void check_population(bool flies) {
  myr_pool *pool;
  assert_ok(myr_pool_create(2, NULL, &pool, NULL));
  myr_world_def world = world_def();
  world.jobs = myr_pool_jobs(pool);
  myr_world *w = make_world(world, NULL);
  myr_population_def swarm = swarm_def(flies ? 500 : COUNT);
  swarm.flies = flies;
  swarm.radius = (myr_trait){0.2F, 0.4F};
  myr_population_id id =
      add_swarm(w, swarm, "{`root`: {`type`: `steer`, `behaviours`: [{`type`: `wander`}]}}");
  run_ticks(w, 20);
  float *const buffers[] = {matrices, rows, quaternions};
  myr_transform_def def = {sizeof def, .scale = {2, 3, 4}, .scales_by_radius = true};
  for (int turn = 0; turn < 3; turn++) {
    uint32_t count;
    def.model_heading = turn * 2.0F - 1.5F;
    def.lag = turn * 0.5F;
    for (def.layout = 0; def.layout < 3; def.layout++) {
      def.stride = def.layout ? MYR_AUTOMATIC : STEP * sizeof(float);
      assert_ok(myr_population_transforms(w, id, &def, buffers[def.layout], COUNT, &count));
      assert_int_equal(count, swarm.count);
    }
    for (uint32_t row = 0; row < count; row++)
      check_row(myr_population_members(w, id), &def, row);
  }
  myr_world_destroy(w);
  myr_pool_destroy(pool);
}

TEST(walkers_turn_to_their_headings) {
  check_population(false);
}

TEST(flyers_take_their_attitudes) {
  check_population(true);
}

TEST(a_short_buffer_is_filled_and_no_more) {
  myr_world *w = make_world(world_def(), NULL);
  myr_population_id id = add_swarm(w, swarm_def(3), stand_idle);
  float buffer[33] = {0};
  uint32_t count;
  run_ticks(w, 1);
  assert_int_equal(myr_population_transforms(w, id, NULL, buffer, 2, &count), MYR_PARTIAL);
  assert_true(count == 2 && buffer[31] == 1 && buffer[32] == 0);
  myr_transform_def def = {sizeof def, .stride = 48};
  assert_int_equal(myr_population_transforms(w, id, &def, buffer, 2, &count), MYR_INVALID);
  assert_contains(myr_world_error(w)->message, "stride");
  myr_world_destroy(w);
}

RUN_TESTS(T(walkers_turn_to_their_headings), T(flyers_take_their_attitudes),
          T(a_short_buffer_is_filled_and_no_more))
