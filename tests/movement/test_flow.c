/* Flow fields, with no world. */
#include "support.h"

enum { WIDTH = 90, DEPTH = 50 };

static myr_flow *make_flow(const myr_terrain *terrain, float radius, bool digs) {
  myr_flow_def def = {sizeof def, {0}, terrain, radius, digs, 4};
  myr_flow *flow;
  assert_ok(myr_flow_create(&def, &flow, NULL));
  return flow;
}

static void finish(myr_flow *flow) {
  assert_ok(myr_flow_advance(flow, &(uint32_t){MYR_UNLIMITED}));
}

static myr_flow *flow_to(const myr_terrain *terrain, float radius, bool digs, myr_vec3 goal) {
  myr_flow *flow = make_flow(terrain, radius, digs);
  assert_ok(myr_flow_set_goals(flow, &(myr_flow_goal){{goal.x, goal.z, goal.x, goal.z}, 0}, 1,
                               MYR_NONE, NULL));
  finish(flow);
  return flow;
}

static myr_flow_sample sample_at(const myr_flow *flow, float x, float z) {
  myr_flow_sample sample;
  assert_ok(myr_flow_at(flow, at(x, z), &sample));
  return sample;
}

static void assert_same(const myr_flow *a, const myr_flow *b) {
  for (int z = 0; z < DEPTH; z++)
    for (int x = 0; x < WIDTH; x++) {
      myr_flow_sample first, second;
      assert_int_equal(myr_flow_at(a, at(x + 0.3F, z + 0.6F), &first),
                       myr_flow_at(b, at(x + 0.3F, z + 0.6F), &second));
      assert_true(first.distance == second.distance && first.direction.x == second.direction.x &&
                  first.direction.z == second.direction.z);
    }
}

TEST(in_the_open_it_points_at_the_goal_from_any_angle) {
  myr_terrain *terrain = open_ground(121, 121, 0.5F);
  myr_flow *flow = flow_to(terrain, 0.2F, false, at(30.25F, 30.25F));
  for (int degrees = 0; degrees < 360; degrees++) {
    float x = cosf(degrees / 57.29578F), z = sinf(degrees / 57.29578F);
    myr_flow_sample sample = sample_at(flow, 30.25F + x * 25, 30.25F + z * 25);
    assert_between(-sample.direction.x * x - sample.direction.z * z, cosf(4 / 57.29578F), 1.0001);
    assert_near(sample.distance, 25.3, 0.8);
  }
  myr_flow_destroy(flow);
  myr_terrain_destroy(terrain);
}

TEST(any_edits_and_goals_in_any_slices_end_as_a_rebuild_would) {
  uint64_t seed = 3;
  for (int round = 0; round < 12; round++) {
    float radius = 0.4F + round % 3 * 0.5F;
    myr_terrain *terrain = varied_ground(WIDTH, DEPTH, 1);
    assert_ok(myr_terrain_add_body(terrain, radius, NULL));
    myr_flow *flow = make_flow(terrain, radius, round % 2);
    myr_flow_goal goals[2] = {0};
    myr_material material = MYR_NONE;
    for (int edit = 0; edit < 200; edit++) {
      float x = random_between(&seed, -3, WIDTH), z = random_between(&seed, -3, DEPTH),
            length = edit % 9 ? 2 : 30;
      myr_material painted = next_random(&seed) % MATERIALS;
      paint(terrain, painted, x, z, x + (edit % 2 && painted != EXIT ? length : 1),
            z + (edit % 2 || painted == EXIT ? 1 : length));
      if (edit % 37 == 0) {
        goals[edit % 2] = (myr_flow_goal){{x, z, x + edit % 5, z}, edit % 3};
        material = (myr_material[]){MYR_NONE, MYR_NONE, EXIT, ROCK}[next_random(&seed) % 4];
        assert_ok(myr_flow_set_goals(flow, goals, 2, material, NULL));
      }
      uint32_t budget = next_random(&seed) % (edit % 4 ? 100 : 3000);
      assert_true(myr_flow_advance(flow, &budget) == MYR_OK || !budget);
      if (edit % 25 != 24)
        continue;
      myr_flow *fresh = make_flow(terrain, radius, round % 2);
      assert_ok(myr_flow_set_goals(fresh, goals, 2, material, NULL));
      finish(fresh);
      finish(flow);
      assert_same(flow, fresh);
      myr_flow_destroy(fresh);
    }
    myr_flow_destroy(flow);
    myr_terrain_destroy(terrain);
  }
}

TEST(a_long_maze_is_repaired_at_both_ends_at_once) {
  myr_terrain *terrain = varied_ground(WIDTH, DEPTH, 1);
  for (int z = 1; z < DEPTH; z += 2)
    add_wall(terrain, z % 4 == 1 ? 0 : 1, z, z % 4 == 1 ? WIDTH - 1 : WIDTH, z + 1);
  myr_flow *flow = flow_to(terrain, 0.3F, false, at(0.5F, 0.5F));
  assert_near(sample_at(flow, 0.5F, 48.5F).distance, 24 * 91, 1);
  paint(terrain, MYR_GROUND, 80, 1, 81, 2);
  paint(terrain, MYR_GROUND, 40, 45, 41, 46);
  paint(terrain, MUD, 20, 20, 30, 21);
  finish(flow);
  myr_flow *fresh = flow_to(terrain, 0.3F, false, at(0.5F, 0.5F));
  assert_same(flow, fresh);
  myr_flow_destroy(fresh);
  myr_flow_destroy(flow);
  myr_terrain_destroy(terrain);
}

TEST(pending_differs_from_unreachable_and_old_directions_serve_meanwhile) {
  myr_terrain *terrain = open_ground(WIDTH, DEPTH, 1);
  myr_flow *flow = make_flow(terrain, 0.3F, false);
  myr_flow_sample sample;
  add_wall(terrain, 80, 0, 81, DEPTH);
  assert_ok(myr_flow_set_goals(flow, &(myr_flow_goal){{5, 25, 5, 25}, 0}, 1, MYR_NONE, NULL));
  assert_int_equal(myr_flow_advance(flow, &(uint32_t){1000}), MYR_PENDING);
  assert_true(sample_at(flow, 10, 25.5F).direction.x == -1 &&
              myr_flow_at(flow, at(70, 25), &sample) == MYR_PENDING);
  finish(flow);
  assert_int_equal(myr_flow_at(flow, at(85, 25), &sample), MYR_UNREACHABLE);
  for (int tick = 0; tick < 300; tick++) { /* a goal that never rests */
    assert_ok(myr_flow_set_goals(flow,
                                 &(myr_flow_goal){{5, 25 + tick * 0.08F, 5, 25 + tick * 0.08F}, 0},
                                 1, MYR_NONE, NULL));
    myr_flow_advance(flow, &(uint32_t){300});
    assert_true(sample_at(flow, 70, 25).direction.x < -0.8F);
  }
  assert_near(sample_at(flow, 70, 25).direction.z, 0.32, 0.06);
  myr_flow_destroy(flow);
  myr_terrain_destroy(terrain);
}

TEST(it_digs_only_where_that_is_cheaper_and_takes_no_gap_too_small) {
  myr_terrain *terrain = varied_ground(WIDTH, DEPTH, 1);
  paint(terrain, DIRT, 40, 0, 41, DEPTH);
  paint(terrain, MYR_GROUND, 40, 5, 41, 6);
  paint(terrain, MYR_GROUND, 40, 47, 41, 49);
  assert_ok(myr_terrain_add_body(terrain, 0.9F, NULL));
  myr_flow *digger = flow_to(terrain, 0.3F, true, at(45, 20.5F)),
           *small = flow_to(terrain, 0.3F, false, at(45, 20.5F)),
           *large = flow_to(terrain, 0.9F, false, at(45, 20.5F));
  assert_true(sample_at(digger, 39.5F, 20.5F).must_dig && !sample_at(digger, 39.5F, 6.5F).must_dig);
  assert_true(sample_at(small, 38, 20).direction.z < -0.9F &&
              sample_at(large, 38, 20).direction.z > 0.9F);
  myr_flow_destroy(digger);
  myr_flow_destroy(small);
  myr_flow_destroy(large);
  myr_terrain_destroy(terrain);
}

TEST(bad_input_is_refused) {
  myr_terrain *terrain = open_ground(9, 9, 1);
  myr_flow *flow = flow_to(terrain, 0, false, at(1, 1)), *other;
  myr_flow_goal goals[5] = {{{NAN, 0, 1, 1}}, {.within = -1}};
  myr_flow_sample sample;
  myr_error error;
  float direction[2][3];
  assert_int_equal(myr_flow_set_goals(flow, goals, 1, MYR_NONE, &error), MYR_INVALID);
  assert_contains(error.message, "finite");
  assert_int_equal(myr_flow_set_goals(flow, goals + 1, 1, MYR_NONE, NULL), MYR_INVALID);
  assert_int_equal(myr_flow_set_goals(flow, goals, 5, MYR_NONE, NULL), MYR_INVALID);
  assert_int_equal(myr_flow_set_goals(flow, NULL, 0, 2, NULL), MYR_INVALID);
  assert_int_equal(myr_flow_at(flow, at(NAN, 0), &sample), MYR_INVALID);
  myr_flow_directions(flow, (float[]){NAN, 1e30F, 7.5F}, (float[]){1, -INFINITY, 1.5F}, 3,
                      direction[0], direction[1]);
  assert_true(direction[0][0] == 0 && direction[0][1] == 0 && direction[0][2] == -1);
  assert_int_equal(
      myr_flow_create(&(myr_flow_def){sizeof(myr_flow_def), {0}, terrain, 2}, &other, &error),
      MYR_INVALID);
  assert_contains(error.message, "myr_terrain_add_body");
  myr_flow_destroy(flow);
  myr_terrain_destroy(terrain);
}

TEST(an_edit_that_is_undone_between_slices_leaves_no_trace_for_a_wide_body) {
  for (int round = 0; round < 120; round++) {
    myr_terrain *terrain = varied_ground(WIDTH, DEPTH, 1);
    paint(terrain, ROCK, 16, 0, 17, 14);
    paint(terrain, MYR_WALL, 16, 18, 17, DEPTH);
    assert_ok(myr_terrain_add_body(terrain, 1, NULL));
    myr_flow *flow = flow_to(terrain, 1, round % 2, at(5, 5));
    assert_ok(myr_flow_set_goals(flow, &(myr_flow_goal){{6, 6, 6, 6}, 0}, 1, MYR_NONE, NULL));
    for (int slice = 0; slice < 12; slice++) {
      if (slice == round / 2 % 10 || slice == round / 2 % 10 + 1 + round / 20)
        paint(terrain, slice == round / 2 % 10 ? MYR_WALL : MYR_GROUND, 16, 14, 17, 18);
      myr_flow_advance(flow, &(uint32_t){1});
    }
    paint(terrain, MYR_GROUND, 16, 14, 17, 18);
    finish(flow);
    myr_flow *rebuilt = flow_to(terrain, 1, round % 2, at(6, 6));
    assert_same(flow, rebuilt);
    myr_flow_destroy(rebuilt);
    myr_flow_destroy(flow);
    myr_terrain_destroy(terrain);
  }
}

RUN_TESTS(T(an_edit_that_is_undone_between_slices_leaves_no_trace_for_a_wide_body),
          T(in_the_open_it_points_at_the_goal_from_any_angle),
          T(any_edits_and_goals_in_any_slices_end_as_a_rebuild_would),
          T(a_long_maze_is_repaired_at_both_ends_at_once),
          T(pending_differs_from_unreachable_and_old_directions_serve_meanwhile),
          T(it_digs_only_where_that_is_cheaper_and_takes_no_gap_too_small), T(bad_input_is_refused))
