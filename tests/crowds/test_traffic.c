/* The traffic map against a plain model, and fields read in batches against single readings. */
#include "route/flow.h"
#include "support.h"

enum { WIDTH = 100, DEPTH = 70, BODIES = 3000 };

typedef struct crowd {
  myr_arena arena;
  myr_terrain *terrain;
  myr_traffic_map map;
  float x[BODIES], y[BODIES], z[BODIES], radius[BODIES];
  float want_x[BODIES], want_z[BODIES], vx[BODIES], vz[BODIES];
  uint8_t touches[BODIES];
} crowd;

static crowd *make_crowd(uint64_t seed, float widest) {
  crowd *c = calloc(1, sizeof *c);
  c->arena = myr_arena_make(NULL);
  c->terrain = varied_ground(WIDTH, DEPTH, 1);
  myr_traffic_reserve(&c->map, c->terrain, &c->arena);
  myr_traffic_size_blocks(&c->map, 0.3F);
  for (uint32_t place = 0; place < myr_flow_place_count(c->terrain); place++)
    myr_traffic_keep(&c->map, place);
  for (int i = 0; i < BODIES; i++) {
    float made = random_between(&seed, 0, 1);
    c->x[i] = random_between(&seed, 8, WIDTH - 8);
    c->z[i] = random_between(&seed, 8, DEPTH - 8);
    c->radius[i] = i % 100 ? 0.4F : widest;
    c->want_x[i] = i % 7 ? random_between(&seed, -2, 2) : 0;
    c->want_z[i] = i % 7 ? random_between(&seed, 0.5F, 2) : 0;
    c->vx[i] = c->want_x[i] * made;
    c->vz[i] = c->want_z[i] * made;
  }
  return c;
}

static void free_crowd(crowd *c) {
  myr_arena_free(&c->arena);
  myr_terrain_destroy(c->terrain);
  free(c);
}

static void take_census(crowd *c, uint32_t slice) {
  for (uint32_t first = 0; first < BODIES; first += slice)
    myr_traffic_count(&c->map, &(myr_traffic_bodies){first, myr_min_u32(first + slice, BODIES),
                                                     c->x, c->y, c->z, c->radius, c->want_x,
                                                     c->want_z, c->vx, c->vz, c->touches});
  myr_traffic_finish_census(&c->map, NULL);
}

TEST(a_block_holds_its_share_of_each_body_near_it) {
  crowd *c = make_crowd(1, 0.4F);
  take_census(c, BODIES);
  for (int z = 0; z < DEPTH; z += 2)
    for (int x = 0; x < WIDTH; x += 2) {
      double cover = 0, held = 0, flow_x = 0, flow_z = 0, rounding = 0.01;
      for (int i = 0; i < BODIES; i++) {
        /* Cells are counted from 1, so the block of cell x has its middle at x metres. */
        double share = fmaxf(1 - fabsf(c->x[i] - x) / 2, 0) * fmaxf(1 - fabsf(c->z[i] - z) / 2, 0);
        double part = share * pow(0.4 * 1.77 / 2, 2) * MYR_TRAFFIC_FULL / 4;
        double speed = hypotf(c->want_x[i], c->want_z[i]);
        cover += part;
        held += part * (speed > 0 ? 1 - c->vz[i] / c->want_z[i] : 1);
        flow_x += speed > 0 ? part * c->want_x[i] / speed : 0;
        flow_z += speed > 0 ? part * c->want_z[i] / speed : 0;
        rounding += share > 0;
      }
      const myr_traffic_block *block = myr_traffic_at(&c->map, (myr_cell){x, z});
      assert_near(block->cover, cover, rounding);
      assert_near(block->held, held, rounding);
      assert_near(block->flow_x, flow_x, rounding);
      assert_near(block->flow_z, flow_z, rounding);
    }
  free_crowd(c);
}

TEST(a_census_in_slices_gives_the_same_map) {
  crowd *whole = make_crowd(2, 3), *sliced = make_crowd(2, 3);
  for (uint32_t round = 0; round < 3; round++) {
    take_census(whole, BODIES);
    take_census(sliced, 1 + round * 100);
  }
  assert_memory_equal(whole->map.blocks, sliced->map.blocks,
                      whole->map.tile_count * myr_tile_blocks(&whole->map) *
                          sizeof *whole->map.blocks);
  free_crowd(whole);
  free_crowd(sliced);
}

TEST(a_heap_of_bodies_fills_a_block_and_does_not_overflow_it) {
  crowd *c = make_crowd(3, 3);
  for (int i = 0; i < BODIES; i++) {
    c->x[i] = c->z[i] = 20;
    c->want_x[i] = c->vx[i] = -1;
    c->want_z[i] = c->vz[i] = 0;
  }
  for (int round = 0; round < 8; round++)
    take_census(c, BODIES);
  const myr_traffic_block *block = myr_traffic_at(&c->map, (myr_cell){20, 20});
  assert_true(block->cover > MYR_TRAFFIC_FULL * 4);
  assert_int_equal(block->flow_x, -block->cover);
  assert_int_equal(block->flow_z, 0);
  assert_int_equal(block->held, 0);
  free_crowd(c);
}

TEST(a_batch_reads_what_single_readings_do_at_any_point_of_a_pass) {
  static float way_x[BODIES], way_z[BODIES];
  uint64_t seed = 4;
  uint32_t on_their_way = 0;
  for (int round = 0; round < 4; round++) {
    crowd *c = make_crowd(round, 3);
    myr_flow *flow;
    myr_flow_def def = {sizeof def, {0}, c->terrain, round < 2 ? 0.4F : 0.9F, round % 2, 1};
    assert_ok(myr_terrain_add_body(c->terrain, def.radius, NULL));
    assert_ok(myr_flow_create(&def, &flow, NULL));
    assert_ok(myr_flow_set_goals(flow, &(myr_flow_goal){{40, 30, 42, 30}, 1}, 1, MYR_NONE, NULL));
    take_census(c, BODIES);
    flow->store->traffic = &c->map;
    flow->state.heeds_crowds = true;
    for (int slice = 0; slice < 60; slice++) {
      float x = random_between(&seed, 0, WIDTH), z = random_between(&seed, 0, DEPTH);
      if (slice % 4 == 0 && slice < 30)
        paint(c->terrain, next_random(&seed) % MATERIALS, x, z, x + 6, z + 2);
      if (myr_flow_is_current(flow) && slice % 3 == 0)
        myr_flow_refresh(flow);
      myr_flow_advance(flow, &(uint32_t){next_random(&seed) % 6000});
      myr_flow_directions(flow, c->x, c->z, BODIES, way_x, way_z);
      for (int i = 0; i < BODIES; i++) {
        myr_vec2 way = myr_flow_read(flow, at(c->x[i], c->z[i]), def.radius).direction;
        assert_true(way.x == way_x[i] && way.z == way_z[i]);
        on_their_way += way.x != 0;
      }
    }
    myr_flow_destroy(flow);
    free_crowd(c);
  }
  assert_true(on_their_way > 4 * 60 * BODIES / 2);
}

RUN_TESTS(T(a_block_holds_its_share_of_each_body_near_it), T(a_census_in_slices_gives_the_same_map),
          T(a_heap_of_bodies_fills_a_block_and_does_not_overflow_it),
          T(a_batch_reads_what_single_readings_do_at_any_point_of_a_pass))
