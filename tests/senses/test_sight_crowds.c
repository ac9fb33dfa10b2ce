/* Thousands who look at one another, against brute force. */
#include "support.h"

enum { SIDE = 96, WATCHERS = 2500, FOES = 700, MEMORY = 2, RANGE = 25, FOE = 16 };

typedef struct battle {
  myr_world *world;
  myr_population_id watchers, foes;
} battle;

static void run_backwards(void *context, myr_job_fn *job, void *data, uint32_t count) {
  while (count--)
    job(data, count);
}

/* Nobody moves. The foes keep to one side, so that many watchers have none in range. */
static battle open_battle(myr_world_def world, uint64_t seed, uint32_t walls) {
  myr_terrain *terrain = open_ground(SIDE, SIDE, 1);
  for (uint32_t i = 0; i < walls; i++) {
    float x = random_between(&seed, 0, SIDE), z = random_between(&seed, 0, SIDE);
    add_wall(terrain, x, z, x + (i % 2 ? 1 : 3), z + (i % 2 ? 3 : 1));
  }
  battle b = {make_world(world, terrain)};
  myr_population_def def = swarm_def(WATCHERS);
  def.avoidance = MYR_AVOID_NONE;
  def.sees = FOE;
  def.sight.low = def.sight.high = RANGE;
  def.memory_capacity = MEMORY;
  b.watchers = add_swarm(b.world, def, stand_idle);
  def.name = "foes";
  def.count = FOES;
  def.category = FOE;
  def.sees = 0;
  def.spawn = (myr_area){0, 0, SIDE / 2.0F, SIDE};
  b.foes = add_swarm(b.world, def, stand_idle);
  return b;
}

static myr_vec3 position_of(const myr_members *m, uint32_t row) {
  return (myr_vec3){m->x[row], m->y[row], m->z[row]};
}

static void check_watcher(battle b, uint32_t row) {
  const myr_members *watchers = myr_population_members(b.world, b.watchers),
                    *foes = myr_population_members(b.world, b.foes);
  myr_vec3 eye = position_of(watchers, row);
  myr_memory memory[MEMORY];
  uint32_t count = myr_member_memory(b.world, myr_members_subject(watchers, row), memory, MEMORY),
           visible = 0;
  float furthest = count == MEMORY ? ground_distance(eye, memory[MEMORY - 1].position) : RANGE;
  for (uint32_t i = 0; i < count; i++)
    assert_true(memory[i].visible &&
                myr_terrain_is_clear(myr_world_terrain(b.world), eye, memory[i].position, 0));
  for (uint32_t foe = 0; foe < foes->count; foe++)
    visible += ground_distance(eye, position_of(foes, foe)) <= furthest &&
               myr_terrain_is_clear(myr_world_terrain(b.world), eye, position_of(foes, foe), 0);
  assert_int_equal(visible, count);
}

TEST(a_crowd_sees_exactly_under_any_cap_on_rays_and_in_any_order_of_jobs) {
  static const uint32_t caps[] = {MYR_UNLIMITED, 50000, 3000};
  for (uint32_t round = 0; round < COUNT_OF(caps) * 2; round++) {
    uint64_t results[2][2];
    for (int pass = 0; pass < 2; pass++) {
      myr_world_def def = world_def();
      def.budgets[MYR_WORK_RAYS] = caps[round / 2];
      def.jobs.run = pass ? run_backwards : NULL;
      battle b = open_battle(def, round + 1, round % 2 ? 900 : 40);
      run_ticks(b.world, 45);
      const myr_stats *stats = myr_world_stats(b.world);
      assert_true(stats->peak_work[MYR_WORK_RAYS] <= caps[round / 2]);
      for (uint32_t row = pass; row < WATCHERS; row += 6)
        check_watcher(b, row);
      results[pass][0] = myr_world_hash(b.world);
      results[pass][1] = stats->total_work[MYR_WORK_RAYS];
      myr_world_destroy(b.world);
    }
    assert_memory_equal(results[0], results[1], sizeof results[0]);
  }
}

TEST(those_who_retire_leave_every_memory_in_that_tick) {
  uint64_t seed = 1;
  battle b = open_battle(world_def(), seed, 0);
  const myr_members *watchers = myr_population_members(b.world, b.watchers);
  uint32_t remembered = 0;
  run_ticks(b.world, 30);
  for (int tick = 0; tick < 20; tick++) {
    for (int i = 0; i < tick; i++)
      assert_ok(myr_member_retire(b.world,
                                  myr_members_subject(myr_population_members(b.world, b.foes),
                                                      next_random(&seed) % live(b.world, b.foes))));
    run_ticks(b.world, 1);
    for (uint32_t row = 0; row < WATCHERS; row++) {
      myr_memory memory[MEMORY];
      for (uint32_t i =
               myr_member_memory(b.world, myr_members_subject(watchers, row), memory, MEMORY);
           i--; remembered++)
        assert_int_not_equal(myr_member_row(b.world, memory[i].subject), MYR_NONE);
    }
  }
  assert_true(remembered > WATCHERS * 20);
  myr_world_destroy(b.world);
}

RUN_TESTS(T(a_crowd_sees_exactly_under_any_cap_on_rays_and_in_any_order_of_jobs),
          T(those_who_retire_leave_every_memory_in_that_tick))
