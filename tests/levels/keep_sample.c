/* The keep sample, with a smaller horde: every way in is used, and only by those who may. */
#include "cli/bake/mesh.h"
#include "support.h"

enum { LADDERS = 8, RUNGS = 4, GATE_OPENS = 40 * 60, HORDE = 300, SENTRIES = 60 };

typedef struct storm {
  uint32_t on_ladder[LADDERS], most_on_ladder[LADDERS];
  uint32_t on_bridge, under_bridge, in_postern, at_top; /* members times looks */
} storm;

static bool is_in(myr_vec3 p, float x0, float z0, float x1, float z1) {
  return p.x > x0 && p.x < x1 && p.z > z0 && p.z < z1;
}

static void watch_member(myr_world *world, myr_subject subject, const char *name, storm *s) {
  const myr_terrain *terrain = myr_world_terrain(world);
  myr_member_info info = inspect(world, subject);
  myr_vec3 p = info.position;
  float height;
  if (info.link != MYR_NONE) {
    s->on_ladder[info.link]++;
  } else if (info.door != MYR_NONE) {
    assert_string_equal(name, "sentries");
    assert_int_equal(info.door, myr_terrain_find_door(terrain, "postern"));
    s->in_postern++;
  } else {
    assert_true(myr_terrain_height(terrain, p, &height) && !is_solid_at(terrain, p));
    assert_near(p.y, height, 0.05);
  }
  if (myr_world_tick_count(world) <= GATE_OPENS && strcmp(name, "sentries") != 0)
    assert_false(p.y < 1 && is_in(p, 50, 20, 150, 120));
  s->on_bridge += is_in(p, 92, 80, 108, 92) && p.y > 5 && strstr(name, "climbers");
  s->under_bridge += is_in(p, 92, 80, 108, 92) && p.y < 1;
  s->at_top += p.y > 11 && strcmp(name, "horde") == 0;
}

static void watch_storm(myr_world *world, storm *s) {
  static const char *const names[] = {"horde", "west_climbers", "east_climbers", "sentries"};
  memset(s->on_ladder, 0, sizeof s->on_ladder);
  for (size_t i = 0; i < COUNT_OF(names); i++) {
    myr_population_id id = myr_world_find_population(world, names[i]);
    const myr_members *m = myr_population_members(world, id);
    assert_int_equal(count_in_state(world, id, "gave_up"), 0);
    for (uint32_t row = 0; row < m->count; row++)
      watch_member(world, myr_members_subject(m, row), names[i], s);
  }
  for (uint32_t i = 0; i < LADDERS; i++)
    if (s->on_ladder[i] > s->most_on_ladder[i])
      s->most_on_ladder[i] = s->on_ladder[i];
}

TEST(it_is_stormed_by_ladders_and_then_through_the_gate) {
  myr_scene_def def = {.size = sizeof def,
                       .path = SAMPLES "/keep/keep.scene.json",
                       .has_count = true,
                       .count = HORDE,
                       .bake_file = bake_mesh_file};
  myr_scene *scene;
  storm s = {0};
  assert_ok(myr_scene_open(&def, &scene, NULL));
  myr_world *world = myr_scene_world(scene);
  while (myr_world_seconds(world) < 110) {
    run_scene(scene, 10);
    watch_storm(world, &s);
  }
  for (uint32_t i = 0; i < LADDERS; i++)
    assert_in_range(s.most_on_ladder[i], 2, RUNGS);
  assert_true(s.on_bridge);
  assert_true(s.under_bridge);
  assert_true(s.in_postern);
  assert_true(s.at_top);
  assert_int_equal(
      count_in_state(world, myr_world_find_population(world, "sentries"), "last_stand"), SENTRIES);
  myr_scene_destroy(scene);
}

RUN_TESTS(T(it_is_stormed_by_ladders_and_then_through_the_gate))
