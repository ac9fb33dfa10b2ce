/* Rows are kept in order of place, and area queries rely on boxes round them. */
#include "members/world.h"
#include "support.h"

enum { CROWD = 5000, SIDE = 160 };

static const char *const roam =
    "{`root`: {`type`: `repeat`, `do`: {`type`: `patrol`, `radius`: 40}}}";

static myr_vec3 anywhere(uint64_t *seed) {
  float x = random_between(seed, 1, SIDE - 1);
  return at(x, random_between(seed, 1, SIDE - 1));
}

/* `all` is in order of row. An insertion sort is stable, as the query must be. */
static void check_nearest_first(myr_world *world, myr_area_query query, myr_found *all,
                                uint32_t count) {
  myr_found nearest[40];
  uint32_t written;
  for (uint32_t i = 1, at; i < count; i++) {
    myr_found moved = all[i];
    for (at = i; at && moved.distance < all[at - 1].distance; at--)
      all[at] = all[at - 1];
    all[at] = moved;
  }
  query.nearest_first = true;
  assert_int_equal(myr_world_find_near(world, &query, nearest, COUNT_OF(nearest), &written, NULL),
                   count > COUNT_OF(nearest) ? MYR_PARTIAL : MYR_OK);
  assert_int_equal(written, myr_min_u32(count, COUNT_OF(nearest)));
  assert_memory_equal(nearest, all, written * sizeof *all);
}

/* Both queries must give what a scan of every row does, and in the same order. */
static uint32_t check_queries_at(myr_world *world, myr_vec3 centre, float radius) {
  static myr_found near[CROWD * 2], boxed[CROWD * 2];
  myr_area_query query = {sizeof query, centre, radius, .categories = MYR_ALL_CATEGORIES};
  myr_vec3 low = {centre.x - radius, -1000, centre.z - radius},
           high = {centre.x + radius, 1000, centre.z + radius};
  uint32_t near_count, boxed_count, near_seen = 0, boxed_seen = 0;
  assert_ok(myr_world_find_near(world, &query, near, COUNT_OF(near), &near_count, NULL));
  assert_ok(myr_world_find_in_box(world, low, high, MYR_ALL_CATEGORIES, boxed, COUNT_OF(boxed),
                                  &boxed_count, NULL));
  for (uint32_t i = 0; i < world->population_count; i++) {
    const myr_population *p = world->populations[i];
    for (uint32_t row = 0; row < myr_live(p); row++) {
      if (myr_distance_to_member(p, row, centre) <= radius + p->radius[row])
        assert_int_equal(myr_id_of(near[near_seen++].subject), p->ids[row]);
      if (p->x[row] >= low.x && p->x[row] <= high.x && p->z[row] >= low.z && p->z[row] <= high.z)
        assert_int_equal(myr_id_of(boxed[boxed_seen++].subject), p->ids[row]);
    }
  }
  assert_int_equal(near_count, near_seen);
  assert_int_equal(boxed_count, boxed_seen);
  check_nearest_first(world, query, near, near_count);
  return near_count;
}

static myr_subject anybody(myr_world *world, myr_population_id id, uint64_t *seed) {
  return myr_members_subject(myr_population_members(world, id),
                             next_random(seed) % live(world, id));
}

static void place_carried(myr_world *world, myr_population_id carried, uint64_t *seed) {
  myr_vec3 places[200];
  for (size_t i = 0; i < COUNT_OF(places); i++)
    places[i] = anywhere(seed);
  assert_ok(myr_population_set_positions(world, carried, places, live(world, carried)));
}

/* It looks where members have just been put, after each stage of the tick. */
static void stir_and_check(myr_world *world, myr_population_id id, uint64_t *seed) {
  const myr_members *m = myr_population_members(world, id);
  myr_vec3 to = anywhere(seed), born = anywhere(seed), wall = anywhere(seed);
  myr_vec3 last = at(m->x[m->count - 1], m->z[m->count - 1]);
  myr_area walled = {wall.x, wall.z, wall.x + 4, wall.z + 4};
  assert_ok(myr_member_teleport(world, anybody(world, id, seed), to));
  assert_ok(myr_member_retire(world, anybody(world, id, seed)));
  if (next_random(seed) % 2)
    assert_ok(myr_population_spawn(world, id, &(myr_placement){.position = born}, NULL));
  assert_ok(myr_world_fill(world, walled, MYR_WALL));
  for (myr_stage stage = MYR_STAGE_COMMANDS; stage <= MYR_STAGE_PUBLISH; stage++) {
    assert_ok(myr_world_run_stage(world, stage, DT));
    if (stage == MYR_STAGE_COMMANDS)
      for (int i = 0; i < 4; i++)
        check_queries_at(world, (myr_vec3[]){to, born, wall, last}[i], 1);
    if (stage == MYR_STAGE_COLLIDE || stage == next_random(seed) % MYR_STAGE_PUBLISH)
      check_queries_at(world, anywhere(seed), random_between(seed, 0, 20));
  }
  assert_ok(myr_world_fill(world, walled, 0));
}

TEST(area_queries_find_what_a_scan_does_whatever_has_moved) {
  uint64_t seed = 11;
  myr_world *world = make_world(world_def(), open_ground(SIDE, SIDE, 1));
  myr_population_def def = swarm_def(CROWD);
  def.capacity = CROWD + 200;
  myr_population_id id = add_swarm(world, def, roam);
  def = swarm_def(200);
  def.name = "carried";
  def.host_moves = true;
  myr_population_id carried = add_swarm(world, def, stand_idle);
  myr_snapshot *earlier;
  run_ticks(world, 70);
  assert_ok(myr_snapshot_create(world, &earlier));
  saved_game save = save_game(world);
  uint32_t found = 0;
  for (int tick = 0; tick < SEEDS(120); tick++) {
    stir_and_check(world, id, &seed);
    if (tick % 3 == 0)
      place_carried(world, carried, &seed);
    if (tick % 40 == 9)
      assert_ok(myr_snapshot_restore(earlier));
    if (tick % 40 == 29)
      assert_ok(myr_world_load(world, save.bytes, save.size, MYR_LOAD_EXACT));
    for (int i = 0; i < 4; i++)
      found += check_queries_at(world, anywhere(&seed), random_between(&seed, 0, 12));
  }
  assert_true(found > 1000);
  free(save.bytes);
  myr_snapshot_destroy(earlier);
  myr_world_destroy(world);
}

static double mean_step_between_rows(const myr_members *m) {
  double total = 0;
  for (uint32_t row = 1; row < m->count; row++)
    total += ground_distance(at(m->x[row], m->z[row]), at(m->x[row - 1], m->z[row - 1]));
  return total / m->count;
}

TEST(rows_come_into_order_a_few_at_a_time_and_keep_their_members) {
  static myr_subject before[CROWD];
  static myr_vec3 places[CROWD];
  myr_world *world = make_world(world_def(), open_ground(SIDE, SIDE, 1));
  myr_population_def def = swarm_def(CROWD);
  def.avoidance = MYR_AVOID_NONE;
  myr_population_id id = add_swarm(world, def, stand_idle);
  const myr_members *m = myr_population_members(world, id);
  run_ticks(world, 1);
  assert_true(mean_step_between_rows(m) > SIDE / 3.0);
  for (int tick = 0; tick < 70; tick++) {
    uint32_t moved = 0;
    for (uint32_t row = 0; row < CROWD; row++) {
      before[row] = myr_members_subject(m, row);
      places[row] = at(m->x[row], m->z[row]);
    }
    run_ticks(world, 1);
    for (uint32_t row = 0; row < CROWD; row++) {
      uint32_t now = myr_member_row(world, before[row]);
      moved += now != row;
      assert_true(m->x[now] == places[row].x && m->z[now] == places[row].z);
    }
    assert_between(moved, 0, CROWD / 30.0);
  }
  assert_between(mean_step_between_rows(m), 0, 6); /* 2.6 m along a band, and as much back */
  myr_world_destroy(world);
}

RUN_TESTS(T(area_queries_find_what_a_scan_does_whatever_has_moved),
          T(rows_come_into_order_a_few_at_a_time_and_keep_their_members))
