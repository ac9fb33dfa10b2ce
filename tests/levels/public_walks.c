/* Members walk the public levels: the listed pairs, and a soak with crowds and edits. */
#include "cli/bake/mesh.h"
#include "floor_watch.h"
#include "mesh_builder.h"
#include "recast_oracle.h"

typedef struct public_level {
  const char *name;
  float cell_size, step_height;
  bool is_navmesh;
  double longest; /* times the listed lengths, in all */
} public_level;

static const public_level levels[] = {{"nav_test", 0.2F, 0.9F, false, 1.05},
                                      {"dungeon", 0.2F, 0.9F, false, 1.05},
                                      {"undulating", 0.2F, 0.9F, false, 1.05},
                                      {"iron_harvest", 0.125F, 0.9F, true, 1.03}};

static myr_level *bake_public(const public_level *which, const char *ending) {
  myr_bake_def def;
  myr_level *level;
  myr_bake_def_init(&def, sizeof def);
  def.cell_size = which->cell_size;
  def.step_height = which->step_height;
  def.is_navmesh = which->is_navmesh;
  assert_ok(bake_mesh_file(NULL, level_data_path(which->name, ending), &def, NULL, &level, NULL));
  return level;
}

enum { MOST_PAIRS = 2000 };

typedef struct pairs {
  uint32_t count;
  myr_placement ends[MOST_PAIRS];
  double lengths[MOST_PAIRS]; /* negative if it is unreachable */
} pairs;

static void read_pairs(const char *name, pairs *all) {
  FILE *file = fopen(level_data_path(name, ".pairs.csv"), "r");
  char line[256];
  assert_non_null(fgets(line, sizeof line, file));
  for (all->count = 0; fgets(line, sizeof line, file); all->count++) {
    float n[6];
    char *at = line;
    for (int i = 0; i < 6; i++, at++)
      n[i] = strtof(at, &at);
    all->ends[all->count] = (myr_placement){
        .position = {n[0], n[1], n[2]}, .goal = {n[3], n[4], n[5]}, .has_goal = true};
    all->lengths[all->count] = *at == 'u' ? -1 : strtod(at, NULL);
  }
  fclose(file);
}

/* Sends a member along each pair. Gives the metres that those who arrived walked, over the listed.
 */
static double walk_pairs(const char *name, myr_level *level, const pairs *given, const char *route,
                         float radius, float within) {
  static pairs all;
  char brain[400];
  all = *given;
  myr_world *world = make_world(world_def(), level_ground(level));
  myr_population_def def = swarm_def(all.count);
  def.radius.low = def.radius.high = radius;
  def.placements = all.ends;
  def.placement_count = all.count;
  def.avoidance = MYR_AVOID_NONE;
  def.speed.low = def.speed.high = 5;
  snprintf(brain, sizeof brain,
           "{`root`: {`type`: `machine`, `states`: {`going`: {`do`: {`type`: `move_to`, `route`: "
           "`%s`, `within`: %g}, "
           "`transitions`: [{`on`: `succeeded`, `to`: `arrived`}, {`on`: `failed`, `to`: "
           "`failed`}]}, `arrived`: {}, `failed`: {}}}}",
           route, within);
  myr_population_id swarm = add_swarm(world, def, brain);
  run_ticks(world, 1);
  floor_watch watch = watch_floors(world, swarm);
  for (uint32_t tick = 0;
       tick < 60 * 200 && (tick % 60 || count_in_state(world, swarm, "going") || !tick); tick++) {
    run_ticks(world, 1);
    check_floors(&watch);
  }
  uint32_t right = 0;
  double walked = 0, listed = 0;
  for (uint32_t slot = 0; slot < all.count; slot++) {
    myr_member_info info = inspect(world, member(world, swarm, slot));
    bool has_arrived =
        info.walk == MYR_WALK_ARRIVED && fabsf(info.position.y - all.ends[slot].goal.y) <
                                             myr_terrain_cell_size(myr_world_terrain(world)) * 5;
    bool is_right = all.lengths[slot] < 0 ? info.walk == MYR_WALK_UNREACHABLE : has_arrived;
    if (!is_right && slot - right < 5)
      print_message("%s, pair %u: %s at (%g, %g, %g)\n", name, slot + 1,
                    myr_walk_status_name(info.walk), info.position.x, info.position.y,
                    info.position.z);
    right += is_right;
    walked += is_right && has_arrived ? watch.walked[slot] : 0;
    listed += is_right && has_arrived ? all.lengths[slot] : 0;
  }
  print_message("%s by %s: %u of %u as listed, walking %.4f times the listed lengths\n", name,
                route, right, all.count, walked / listed);
  assert_int_equal(right, all.count);

  stop_watching(&watch);
  myr_world_destroy(world);
  return walked / listed;
}

TEST(members_walk_the_listed_pairs) {
  static pairs all;
  for (size_t i = 0; i < COUNT_OF(levels) * 2; i++) {
    const public_level *which = &levels[i / 2];
    read_pairs(which->name, &all);
    if (i % 2 && !getenv("MYRIAD_THOROUGH")) /* thousands of fields are slow, and show no more */
      all.count = all.count < 400 ? all.count : 400;
    assert_between(walk_pairs(which->name, bake_public(which, ".obj"), &all,
                              i % 2 ? "field" : "path", 0.3F, 0.05F),
                   0.9, which->longest);
  }
}

/* The glTF levels were made for small bodies. */
static myr_level *bake_for_small_bodies(const char *name, mesh *m, myr_bake_def *def) {
  myr_bake_def_init(def, sizeof *def);
  def->cell_size = 0.1F;
  def->body_height = 0.5F;
  def->step_height = 0.3F;
  assert_ok(read_mesh(level_data_path(name, ".glb"), NULL, m, NULL));
  lend_mesh(m, def);
  return bake_level(*def);
}

static const char *const gltf_levels[] = {"tower-big", "bridges"};

TEST(members_reach_every_polygon_that_detour_does) {
#ifdef HAS_RECAST
  static navmesh_polygon polygons[MOST_PAIRS];
  static pairs all;
  for (size_t i = 0; i < COUNT_OF(gltf_levels) * 2; i++) {
    mesh m;
    myr_bake_def def;
    myr_level *level = bake_for_small_bodies(gltf_levels[i / 2], &m, &def);
    all.count = make_recast_navmesh(&def, 0.2F, polygons, MOST_PAIRS);
    assert_true(all.count > 30);
    for (uint32_t k = 0; k < all.count; k++) {
      const float *from = polygons[polygons[k].island - 1].middle, *to = polygons[k].middle;
      all.ends[k] = (myr_placement){
          .position = {from[0], from[1], from[2]}, .goal = {to[0], to[1], to[2]}, .has_goal = true};
      all.lengths[k] = ground_distance(all.ends[k].position, all.ends[k].goal);
    }
    walk_pairs(gltf_levels[i / 2], level, &all, i % 2 ? "field" : "path", 0.15F, 0.2F);
    free_mesh(&m);
  }
#else
  skip();
#endif
}

static myr_vec3 place_of_any(myr_world *world, myr_population_id swarm, uint64_t *seed) {
  return inspect(world, member(world, swarm, next_random(seed) % live(world, swarm))).position;
}

/* Returns whether it may bury somebody, who is then moved at once. */
static bool meddle(myr_world *world, myr_population_id swarm, uint64_t *seed, uint32_t tick) {
  static const myr_material materials[] = {MYR_WALL, MYR_GROUND, DIRT, MUD, MYR_GROUND};
  myr_vec3 at = place_of_any(world, swarm, seed);
  for (uint32_t i = 0; i < 4; i++)
    assert_ok(myr_member_push(
        world, member(world, swarm, next_random(seed) % live(world, swarm)),
        (myr_vec3){random_between(seed, -40, 40), 0, random_between(seed, -40, 40)}));
  for (uint32_t slot = tick / 100 % 3; tick % 100 == 0 && slot < live(world, swarm); slot += 3)
    assert_ok(myr_member_set_goal(world, member(world, swarm, slot), &at));
  if (tick % 25)
    return false;
  myr_material material = materials[next_random(seed) % COUNT_OF(materials)];
  assert_ok(myr_world_fill_box(
      world, (myr_vec3){at.x, at.y - 1, at.z},
      (myr_vec3){at.x + random_between(seed, 0, 2), at.y + 1, at.z + random_between(seed, 0, 2)},
      material));
  return material == MYR_WALL || material == DIRT;
}

static void soak(myr_level *level, uint32_t count, float size, uint64_t seed) {
  static const char *const brain =
      "{`root`: {`type`: `machine`, `states`: {"
      "`field`: {`do`: {`type`: `move_to`, `route`: `field`}, `transitions`: [{`on`: `succeeded`, "
      "`to`: `patrol`}, {`on`: `failed`, `to`: `direct`}]}, "
      "`patrol`: {`do`: {`type`: `patrol`}, `transitions`: [{`when`: `state_time > 2`, `to`: "
      "`field`}]}, "
      "`direct`: {`do`: {`type`: `move_to`, `route`: `direct`}, `transitions`: [{`when`: "
      "`state_time > 2`, `to`: `patrol`}]}}}}";
  myr_world *world = make_world(world_def(), level_ground(level));
  myr_population_def def = swarm_def(count);
  def.radius = (myr_trait){.low = size / 3, .high = size};
  def.speed = (myr_trait){.low = 2, .high = 12};
  def.avoidance = seed % 2 ? MYR_AVOID_ANTICIPATE : MYR_AVOID_CONTACT;
  def.dig_rate = seed % 3 ? 0 : 20;
  myr_population_id swarm = add_swarm(world, def, brain);
  run_ticks(world, 1);
  floor_watch watch = watch_floors(world, swarm);
  uint32_t ticks = getenv("MYRIAD_THOROUGH") ? 18000 : SEEDS(900);
  for (uint32_t tick = 0; tick < ticks; tick++) {
    if (meddle(world, swarm, &seed, tick))
      forget_floors(&watch);
    assert_ok(myr_world_step(world, tick % 7 ? DT : 0.1));
    check_floors(&watch);
  }
  double walked = 0;
  for (uint32_t slot = 0; slot < count; slot++)
    walked += watch.walked[slot];
  assert_between(walked / count / (ticks * DT), 0.5, 20); /* m/s */
  stop_watching(&watch);
  myr_world_destroy(world);
}

TEST(nobody_leaves_the_floors_in_a_soak) {
  for (size_t i = 0; i < COUNT_OF(levels); i++)
    soak(bake_public(&levels[i], ".obj"), 1500, 0.45F, i);
  for (size_t i = 0; i < COUNT_OF(gltf_levels); i++) {
    mesh m;
    myr_bake_def def;
    soak(bake_for_small_bodies(gltf_levels[i], &m, &def), 200, 0.15F, i + 4);
    free_mesh(&m);
  }
}

RUN_TESTS(T(members_walk_the_listed_pairs), T(members_reach_every_polygon_that_detour_does),
          T(nobody_leaves_the_floors_in_a_soak))
