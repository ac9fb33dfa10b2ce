/* The birds sample: its promises over ten minutes, and the same bits however it is run. */
#include "air.h"
#include "myriad/recording.h"

#include <fenv.h>

enum { BIRDS = 300 };

static myr_scene *open_birds(myr_world_def world, uint64_t seed, uint32_t count) {
  myr_scene_def def;
  myr_scene *scene;
  myr_error error;
  myr_scene_def_init(&def, sizeof def);
  def.path = SAMPLES "/birds/birds.scene.json";
  def.world = &world;
  def.has_seed = def.has_count = true;
  def.seed = seed;
  def.count = count;
  if (myr_scene_open(&def, &scene, &error) != MYR_OK)
    fail_msg("%s", error.message);
  return scene;
}

static const myr_members *birds_of(myr_world *world) {
  return myr_population_members(world, myr_world_find_population(world, "birds"));
}

static uint32_t count_in_phase(const myr_members *m, myr_perch_phase phase) {
  uint32_t count = 0;
  for (uint32_t row = 0; row < m->count; row++)
    count += m->perch_phases[row] == phase;
  return count;
}

/* What is known of a bird from the tick before. No row moves, as none retires. */
typedef struct track {
  myr_vec3 position;
  uint8_t phase;
  double room; /* metres that it can still fly before it could touch anything */
} track;

/* A bird is measured again only when it has flown far enough to matter, and then every 5 cm. */
static void check_way(const myr_obstacles *obstacles, track *t, myr_vec3 to, float radius) {
  float length = myr_distance3(t->position, to);
  for (float done = 0; done + t->room < length;) {
    done += t->room;
    double clearance = clearance_at(obstacles, myr_mix3(t->position, to, done / length));
    assert_between(clearance, radius * 0.85, INFINITY);
    t->room = fmax(clearance - radius, 0.05);
    if (done + t->room >= length)
      t->room += done;
  }
  t->room -= length;
}

static void check_birds(myr_world *world, track *tracks) {
  const myr_members *m = birds_of(world);
  for (uint32_t row = 0; row < m->count; row++) {
    track *t = &tracks[row];
    myr_vec3 now = {m->x[row], m->y[row], m->z[row]};
    if (myr_world_tick_count(world) > 1 && m->tiers[row] == MYR_TIER_NEAR)
      check_way(myr_world_obstacles(world), t, now, m->radius[row]);
    else
      t->room = 0;
    if (m->perch_phases[row] == MYR_PERCH_RESTING && t->phase != MYR_PERCH_RESTING)
      assert_between(myr_distance3(t->position, now) * 60, 0, 0.25);
    if (m->perches[row] != MYR_NONE &&
        !myr_subject_equal(myr_members_subject(m, row),
                           myr_world_perch_holder(world, m->perches[row])))
      fail_msg("a bird has a perch that is another's");
    t->position = now;
    t->phase = m->perch_phases[row];
  }
}

TEST(ten_minutes_of_landings_keep_every_rule) {
  const char *seed = getenv("MYRIAD_TEST_SEED"); /* to try others by hand */
  myr_scene *scene = open_birds(world_def(), seed ? strtoull(seed, NULL, 10) : 7, BIRDS);
  myr_world *world = myr_scene_world(scene);
  static track tracks[BIRDS];
  for (uint32_t tick = 0; tick < 600 * 60; tick++) {
    run_scene(scene, 1);
    check_birds(world, tracks);
    if (tick % 30 == 0)
      assert_int_equal(check_exclusion(myr_world_perches(world)),
                       BIRDS - count_in_phase(birds_of(world), MYR_PERCH_ROAMING) -
                           count_in_phase(birds_of(world), MYR_PERCH_SEARCHING));
  }
  const myr_stats *stats = myr_world_stats(world);
  assert_int_equal(myr_perches_capacity(myr_world_perches(world)), 600);
  assert_between(stats->landings, 200, INFINITY);
  assert_between(stats->peak_perched, 30, BIRDS);
  assert_int_equal(stats->peak_work[MYR_WORK_SWEEPS], 64);
  assert_int_equal(stats->peak_work[MYR_WORK_SLOT_SCANS], 16);
  assert_int_equal(stats->allocations_while_stepping, 0);
  myr_scene_destroy(scene);
}

/* Sways a wire, takes perches away and replaces birds, so that every kind of command is in play. */
static void meddle(myr_scene *scene, uint32_t ticks) {
  myr_world *world = myr_scene_world(scene);
  while (ticks--) {
    uint32_t tick = (uint32_t)myr_world_tick_count(world),
             last = myr_obstacles_capacity(myr_world_obstacles(world)) - 1;
    myr_obstacle wire = *myr_obstacles_get(myr_world_obstacles(world), last);
    myr_perch perch = perch_at(50 + tick % 20, 0, 30 + tick % 7);
    wire.position.y = 6 + (float)(tick % 40) / 32;
    assert_ok(myr_world_set_obstacle(world, last, &wire));
    assert_ok(myr_world_set_perch(world, tick * 7 % 100, tick % 3 ? &perch : NULL));
    if (tick % 10 == 5)
      assert_ok(myr_member_respawn(world, member(world, birds_of(world)->population, tick % 50)));
    run_scene(scene, 1);
  }
}

enum { FIRST_LANDINGS = 860 }; /* ticks */

TEST(snapshots_saves_and_replays_hold_in_the_middle_of_landings) {
  myr_scene *scene = open_birds(world_def(), 3, BIRDS), *other = open_birds(world_def(), 3, BIRDS);
  myr_world *world = myr_scene_world(scene);
  myr_recorder_def def = {sizeof def, "test_birds.rec", 100};
  myr_recorder *recorder;
  myr_snapshot *snapshot;
  myr_replay *replay;
  myr_status status;
  meddle(scene, FIRST_LANDINGS);
  assert_true(count_in_phase(birds_of(world), MYR_PERCH_LANDING) >= 10);
  assert_ok(myr_snapshot_create(world, &snapshot));
  saved_game saved = save_game(world);
  assert_ok(myr_recorder_open(world, &def, &recorder, NULL));
  meddle(scene, 300);
  assert_ok(myr_recorder_close(recorder, NULL));
  uint64_t hash = myr_world_hash(world);

  assert_ok(myr_snapshot_restore(snapshot));
  meddle(scene, 300);
  assert_int_equal(myr_world_hash(world), hash);

  assert_ok(myr_world_load(myr_scene_world(other), saved.bytes, saved.size, MYR_LOAD_EXACT));
  meddle(other, 300);
  assert_int_equal(myr_world_hash(myr_scene_world(other)), hash);

  assert_ok(myr_replay_open(def.path, NULL, &replay, NULL));
  while ((status = myr_replay_step(replay, NULL)) == MYR_OK)
    ;
  assert_int_equal(status, MYR_ENDED);
  assert_int_equal(myr_world_hash(myr_replay_world(replay)), hash);
  myr_replay_destroy(replay);
  remove(def.path);
  free(saved.bytes);
  myr_snapshot_destroy(snapshot);
  myr_scene_destroy(other);
  myr_scene_destroy(scene);
}

/* More birds than one job takes, and eager to land. */
static uint64_t hash_with(myr_simd simd, uint32_t threads, int rounding) {
  myr_pool *pool;
  myr_world_def def = world_def();
  assert_ok(myr_pool_create(threads, NULL, &pool, NULL));
  def.simd = simd;
  def.jobs = myr_pool_jobs(pool);
  myr_scene *scene = open_birds(def, 5, 1200);
  myr_world *world = myr_scene_world(scene);
  assert_ok(myr_population_set_parameter(world, birds_of(world)->population, "roam_seconds", 0));
  fesetround(rounding);
  meddle(scene, 330);
  assert_ok(myr_world_post_noise(world, (myr_noise){{80, 9, 60}, 1, 1}));
  meddle(scene, 30);
  fesetround(FE_TONEAREST);
  uint64_t hash = myr_world_hash(world);
  assert_true(myr_world_stats(world)->landings > 0);
  myr_scene_destroy(scene);
  myr_pool_destroy(pool);
  return hash;
}

TEST(hashes_agree_across_widths_threads_and_rounding_modes) {
  uint64_t hash = hash_with(MYR_SIMD_SCALAR, 1, FE_TONEAREST);
  for (myr_simd simd = MYR_SIMD_SSE2; myr_simd_name(simd); simd++)
    if (myr_simd_available(simd))
      assert_int_equal(hash_with(simd, simd, simd % 2 ? FE_TONEAREST : FE_TOWARDZERO), hash);
}

RUN_TESTS(T(ten_minutes_of_landings_keep_every_rule),
          T(snapshots_saves_and_replays_hold_in_the_middle_of_landings),
          T(hashes_agree_across_widths_threads_and_rounding_modes))
