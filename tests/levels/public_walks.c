/* Members walk the public levels: the listed pairs, and a soak with crowds and edits. */
#include "cli/bake/mesh.h"
#include "floor_watch.h"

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

static void walk_pairs(const public_level *which, const char *route) {
  static pairs all;
  char brain[400];
  read_pairs(which->name, &all);
  myr_world *world = make_world(world_def(), level_ground(bake_public(which, ".obj")));
  myr_population_def def = swarm_def(all.count);
  def.placements = all.ends;
  def.placement_count = all.count;
  def.avoidance = MYR_AVOID_NONE;
  def.speed.low = def.speed.high = 5;
  snprintf(brain, sizeof brain,
           "{`root`: {`type`: `machine`, `states`: {`going`: {`do`: {`type`: `move_to`, `route`: "
           "`%s`, `within`: 0.05}, "
           "`transitions`: [{`on`: `succeeded`, `to`: `arrived`}, {`on`: `failed`, `to`: "
           "`failed`}]}, `arrived`: {}, `failed`: {}}}}",
           route);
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
        info.walk == MYR_WALK_ARRIVED && fabsf(info.position.y - all.ends[slot].goal.y) < 1;
    bool is_right = all.lengths[slot] < 0 ? info.walk == MYR_WALK_UNREACHABLE : has_arrived;
    if (!is_right)
      print_message("%s, pair %u: %s at (%g, %g, %g)\n", which->name, slot + 1,
                    myr_walk_status_name(info.walk), info.position.x, info.position.y,
                    info.position.z);
    right += is_right;
    walked += is_right && has_arrived ? watch.walked[slot] : 0;
    listed += is_right && has_arrived ? all.lengths[slot] : 0;
  }
  print_message("%s by %s: %u of %u as listed, walking %.4f times the listed lengths\n",
                which->name, route, right, all.count, walked / listed);
  assert_true(right * 100 >= all.count * 99);
  assert_between(walked / listed, 0.9, which->longest);
  stop_watching(&watch);
  myr_world_destroy(world);
}

TEST(members_walk_the_pairs_by_path) {
  for (size_t i = 0; i < COUNT_OF(levels); i++)
    walk_pairs(&levels[i], "path");
}

TEST(members_walk_the_pairs_by_field) {
  for (size_t i = 0; i < COUNT_OF(levels); i++)
    walk_pairs(&levels[i], "field");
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

static void soak(myr_level *level, uint64_t seed) {
  static const char *const brain =
      "{`root`: {`type`: `machine`, `states`: {"
      "`field`: {`do`: {`type`: `move_to`, `route`: `field`}, `transitions`: [{`on`: `succeeded`, "
      "`to`: `patrol`}, {`on`: `failed`, `to`: `direct`}]}, "
      "`patrol`: {`do`: {`type`: `patrol`}, `transitions`: [{`when`: `state_time > 2`, `to`: "
      "`field`}]}, "
      "`direct`: {`do`: {`type`: `move_to`, `route`: `direct`}, `transitions`: [{`when`: "
      "`state_time > 2`, `to`: `patrol`}]}}}}";
  myr_world *world = make_world(world_def(), level_ground(level));
  myr_population_def def = swarm_def(1500);
  def.radius = (myr_trait){.low = 0.15F, .high = 0.45F};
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
  for (uint32_t slot = 0; slot < 1500; slot++)
    walked += watch.walked[slot];
  print_message("soak %g\n", walked / 1500 / (ticks * DT));
  stop_watching(&watch);
  myr_world_destroy(world);
}

TEST(nobody_leaves_the_floors_in_a_soak) {
  for (size_t i = 0; i < COUNT_OF(levels); i++)
    soak(bake_public(&levels[i], ".obj"), i);
  soak(bake_public(&(public_level){"tower-big", 0.1F, 0.4F}, ".glb"), 4);
  soak(bake_public(&(public_level){"bridges", 0.1F, 0.4F}, ".glb"), 5);
}

RUN_TESTS(T(members_walk_the_pairs_by_path), T(members_walk_the_pairs_by_field),
          T(nobody_leaves_the_floors_in_a_soak))
