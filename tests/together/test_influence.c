/* Influence layers: their values against a plain sum, and the routes that read them. */
#include "viaduct.h"

enum { RED = 4, BLUE = 8, PASS = 16 /* ticks, after which a change has been taken in */ };

static myr_influence_def layer_def(const char *name, uint32_t from, float radius, float fade) {
  myr_influence_def def;
  myr_influence_def_init(&def, sizeof def);
  def.name = name;
  def.from = from;
  def.radius = radius;
  def.fade_seconds = fade;
  return def;
}

static myr_world *world_with(myr_world_def def, const myr_influence_def *layers, uint32_t count,
                             myr_terrain *terrain) {
  def.influence = layers;
  def.influence_count = count;
  return make_world(def, terrain);
}

static myr_population_id add_sources(myr_world *world, const char *name, uint32_t category,
                                     uint32_t count, myr_area area) {
  myr_population_def def = swarm_def(count);
  def.name = name;
  def.category = category;
  def.spawn = area;
  def.avoidance = MYR_AVOID_NONE;
  return add_swarm(world, def, NULL);
}

static myr_population_id add_lone(myr_world *world, const char *name, uint32_t category,
                                  myr_placement placement, const char *brain) {
  myr_population_def def = swarm_def(1);
  def.name = name;
  def.category = category;
  def.placements = &placement;
  def.placement_count = 1;
  def.speed.low = def.speed.high = 5;
  return add_swarm(world, def, brain);
}

static float value_at(const myr_world *world, uint32_t layer, myr_vec3 point) {
  float value = NAN;
  assert_ok(myr_world_sample_influence(world, layer, &point, 1, &value, NULL));
  return value;
}

static double kernel(double distance, double radius) {
  return pow(fmax(1 - distance * distance / (radius * radius), 0), 2);
}

TEST(values_match_a_plain_sum_under_any_budget) {
  for (uint64_t round = 1; round <= SEEDS(12); round++) {
    uint64_t seed = round;
    float radius = random_between(&seed, 2, 20), corner = round % 3 ? 0 : -30;
    myr_influence_def layer = layer_def("red", RED, radius, 0);
    myr_world_def def = world_def();
    def.seed = round;
    def.budgets[MYR_WORK_INFLUENCE] = round % 2 ? 97 : MYR_UNLIMITED;
    myr_world *world = world_with(def, &layer, 1, corner ? NULL : open_ground(60, 60, 1));
    myr_area area = {corner + 1, corner + 1, corner + 59, corner + 59};
    myr_population_id red = add_sources(world, "red", RED, 1 + next_random(&seed) % 150, area);
    add_sources(world, "blue", BLUE, 50, area);
    run_ticks(world, 400);
    assert_true(myr_world_stats(world)->peak_work[MYR_WORK_INFLUENCE] <=
                def.budgets[MYR_WORK_INFLUENCE]);
    const myr_members *m = myr_population_members(world, red);
    for (int i = 0; i < 300; i++) {
      float x = corner + random_between(&seed, 0, 60);
      myr_vec3 point = at(x, corner + random_between(&seed, 0, 60));
      double sum = 0, near = 0;
      for (uint32_t row = 0; row < m->count; row++) {
        float distance = ground_distance(point, at(m->x[row], m->z[row]));
        sum += kernel(distance, radius);
        near += distance < radius * 1.36F;
      }
      assert_near(value_at(world, 0, point), sum, sum * 0.04 + sqrt(near) * 0.06);
    }
    myr_world_destroy(world);
  }
}

TEST(a_value_fades_once_its_source_has_gone) {
  myr_influence_def layer = layer_def("seen", RED, 4, 4);
  myr_world *world = world_with(world_def(), &layer, 1, open_ground(40, 40, 1));
  myr_population_id red = add_lone(world, "red", RED, (myr_placement){at(10, 10)}, NULL);
  run_ticks(world, 600);
  assert_near(value_at(world, 0, at(10, 10)), 1, 0.01);
  assert_ok(myr_member_teleport(world, member(world, red, 0), at(30, 30)));
  run_ticks(world, 120);
  assert_near(value_at(world, 0, at(10, 10)), 0.5, 0.07);
  assert_near(value_at(world, 0, at(30, 30)), 1, 0.01);
  run_ticks(world, 120 + PASS);
  assert_true(value_at(world, 0, at(10, 10)) == 0);
  myr_world_destroy(world);
}

TEST(the_games_sources_add_up_and_fade) {
  enum { MANY = 20000 };
  static myr_vec3 points[MANY];
  myr_influence_def layer = layer_def("deaths", 0, 4, 10);
  myr_world *world = world_with(world_def(), &layer, 1, NULL);
  for (int i = 0; i < MANY; i++)
    points[i] = at(-500, 7);
  assert_ok(myr_world_add_influence(world, 0, points, NULL, MANY));
  assert_ok(
      myr_world_add_influence(world, 0, (myr_vec3[]){at(0, 0), at(0, 0)}, (float[]){2, 3}, 2));
  run_ticks(world, 1);
  assert_near(value_at(world, 0, at(-500, 7)), MANY, 1);
  assert_near(value_at(world, 0, at(0, 0)), 5, 0.01);
  run_ticks(world, 300);
  assert_near(value_at(world, 0, at(0, 0)), 2.5, 0.15);
  uint64_t hash = myr_world_hash(world);
  assert_int_equal(myr_world_add_influence(world, 0, points, (float[]){1, -1}, 2), MYR_INVALID);
  assert_contains(myr_world_error(world)->message, "strength");
  assert_int_equal(myr_world_hash(world), hash);
  myr_world_destroy(world);
}

TEST(a_full_layer_grows_coarse_and_loses_no_source) {
  myr_influence_def layer = layer_def("red", RED, 3, 0);
  layer.capacity = 1000;
  myr_world *world = world_with(world_def(), &layer, 1, NULL);
  myr_population_id red = add_sources(world, "red", RED, 200, (myr_area){-300, -300, 300, 300});
  run_ticks(world, 60);
  const myr_members *m = myr_population_members(world, red);
  for (uint32_t row = 0; row < m->count; row++)
    assert_true(value_at(world, 0, at(m->x[row], m->z[row])) > 0.5F);
  assert_true(value_at(world, 0, at(900, 900)) == 0);
  assert_ok(myr_population_resize(world, red, 1));
  run_ticks(world, 180);
  assert_true(value_at(world, 0, at(m->x[0] + 4.5F, m->z[0])) == 0);
  myr_world_destroy(world);
}

TEST(it_stays_on_its_floor_and_follows_a_ramp) {
  const myr_influence_def layers[] = {layer_def("red", RED, 8, 0), layer_def("blue", BLUE, 8, 0)};
  myr_world *world = world_with(world_def(), layers, 2, level_ground(bake_viaduct(BRIDGE)));
  add_lone(world, "on_bridge", RED, (myr_placement){{20, 4, 4}}, NULL);
  add_lone(world, "under_bridge", BLUE, (myr_placement){{20, 0, 4}}, NULL);
  add_lone(world, "on_ramp", BLUE, (myr_placement){{4, 2, 13}}, NULL);
  run_ticks(world, PASS);
  for (int x = 16; x < 25; x++) {
    assert_near(value_at(world, 0, (myr_vec3){x, 4, 3.3F}), kernel(hypot(x - 20, 0.7), 8), 0.07);
    assert_near(value_at(world, 1, (myr_vec3){x, 0, 3.3F}), kernel(hypot(x - 20, 0.7), 8), 0.07);
    assert_true(value_at(world, 0, (myr_vec3){x, 0, 3.3F}) == 0);
    assert_true(value_at(world, 1, (myr_vec3){x, 4, 3.3F}) == 0);
  }
  for (int z = 7; z < 20; z++) {
    myr_vec3 point = {4, fminf(fmaxf((18 - z) * 0.4F, 0), 4), z};
    assert_near(value_at(world, 1, point), kernel(z - 13, 8), 0.07);
  }
  myr_world_destroy(world);
}

TEST(a_member_that_changes_sides_feeds_its_new_layer) {
  const myr_influence_def layers[] = {layer_def("red", RED, 8, 0), layer_def("blue", BLUE, 8, 0)};
  myr_world *world = world_with(world_def(), layers, 2, NULL);
  myr_population_def def = swarm_def(1);
  def.category = RED;
  def.changes_bodies = true;
  def.spawn = (myr_area){0, 0, 0, 0};
  myr_population_id id = add_swarm(world, def, NULL);
  run_ticks(world, PASS);
  myr_subject turncoat = member(world, id, 0);
  myr_vec3 place = inspect(world, turncoat).position;
  assert_true(value_at(world, 0, place) > 0.9F && value_at(world, 1, place) == 0);
  myr_member_body body = {.size = sizeof body, .category = BLUE};
  assert_ok(myr_members_set_body(world, &turncoat, 1, MYR_BODY_CATEGORY, &body));
  run_ticks(world, PASS);
  assert_true(value_at(world, 0, place) == 0 && value_at(world, 1, place) > 0.9F);
  myr_world_destroy(world);
}

TEST(a_brain_reads_a_layer_by_its_name) {
  myr_influence_def layer = layer_def("danger", RED, 8, 0);
  myr_world *world = world_with(world_def(), &layer, 1, NULL);
  add_lone(world, "red", RED, (myr_placement){at(0, 0)}, NULL);
  const char *brain = "{`root`: {`type`: `machine`, `states`: {`calm`: {`transitions`: [{`when`: "
                      "`influence(danger, self) > 0.5`, `to`: `afraid`}]}, `afraid`: {}}}}";
  myr_population_id near = add_lone(world, "near", BLUE, (myr_placement){at(3, 0)}, brain);
  myr_population_id far = add_lone(world, "far", BLUE, (myr_placement){at(6, 0)}, brain);
  run_ticks(world, 60);
  assert_int_equal(count_in_state(world, near, "afraid"), 1);
  assert_int_equal(count_in_state(world, far, "calm"), 1);
  myr_brain *wrong =
      load_brain("{`root`: {`type`: `condition`, `when`: `influence(dangr, self) > 0`}}");
  assert_int_equal(myr_population_set_brain(world, near, wrong), MYR_INVALID);
  assert_contains(myr_world_error(world)->message, "did you mean 'danger'");
  myr_brain_destroy(wrong);
  myr_world_destroy(world);
}

/* The nearest that a walker comes to a source which stands in the middle of its way. */
static float closest_pass(uint32_t side, const char *brain, uint32_t heeders, bool source_leaves) {
  myr_influence_def layer = layer_def("danger", RED, 10, 0);
  myr_world *world = world_with(world_def(), &layer, 1, open_ground(side, side, 1));
  myr_vec3 middle = at(side / 2.0F, side / 2.0F);
  myr_population_id red = add_lone(world, "red", RED, (myr_placement){middle}, NULL);
  myr_population_id blue = add_lone(
      world, "blue", BLUE,
      (myr_placement){at(middle.x - 28, middle.z + 1), at(middle.x + 28, middle.z + 1), true},
      brain);
  myr_cost_zone all = {at(0, 0), at(side, side), 20, heeders};
  assert_ok(myr_world_set_influence_cost(world, 0, 0, &all));
  float closest = INFINITY;
  for (int tick = 0; tick < 1200; tick++) {
    if (tick == 20 && source_leaves)
      assert_ok(myr_member_retire(world, member(world, red, 0)));
    run_ticks(world, 1);
    closest =
        fminf(closest, ground_distance(inspect(world, member(world, blue, 0)).position, middle));
  }
  assert_int_equal(count_in_state(world, blue, "arrived"), 1);
  myr_world_destroy(world);
  return closest;
}

TEST(routes_go_round_a_layer_that_they_pay_for) {
  for (uint32_t side = 64; side <= 1280; side *= 20) {
    assert_between(closest_pass(side, go_to_goal, BLUE, false), 8, 14);
    assert_between(closest_pass(side, go_by_field, BLUE, false), 8, 14);
  }
  assert_between(closest_pass(64, go_to_goal, RED, false), 0, 2);
  assert_between(closest_pass(64, go_by_field, BLUE, true), 0, 3);
}

static myr_world *marching_world(const myr_influence_def *layers, uint32_t count) {
  myr_world_def def = world_def();
  def.budgets[MYR_WORK_INFLUENCE] = 150;
  myr_world *world = world_with(def, layers, count, level_ground(bake_viaduct(BRIDGE)));
  myr_population_def red = climbers("red", 12);
  red.category = RED;
  add_swarm(world, red, go_by_field);
  return world;
}

TEST(a_save_goes_on_alike_and_a_patch_finds_layers_by_name) {
  const myr_influence_def layers[] = {layer_def("red", RED, 5, 3), layer_def("old", RED, 4, 0),
                                      layer_def("new", 0, 4, 0), layer_def("red", RED, 5, 3)};
  myr_world *world = marching_world(layers, 2), *copy, *patched = marching_world(layers + 2, 2);
  myr_cost_zone all = {{-1, -1, -1}, {37, 5, 21}, 0.5F, RED};
  assert_ok(myr_world_set_influence_cost(world, 0, 0, &all));
  assert_ok(myr_world_set_influence_cost(world, 1, 1, &all));
  run_ticks(world, 77);
  assert_ok(myr_world_add_influence(world, 0, &(myr_vec3){30, 0, 18}, &(float){9}, 1));
  saved_game saved = save_game(world);
  myr_world_def def = world_def();
  assert_ok(myr_world_create_from_save(&def, NULL, saved.bytes, saved.size, &copy, NULL));
  assert_int_equal(myr_world_load(patched, saved.bytes, saved.size, MYR_LOAD_EXACT), MYR_INVALID);
  assert_contains(myr_world_error(patched)->message, "influence layer 0 is 'red'");
  assert_ok(myr_world_load(patched, saved.bytes, saved.size, MYR_LOAD_UPDATED));
  assert_true(value_at(world, 0, at(10, 16)) > 1);
  assert_true(value_at(patched, 1, at(10, 16)) == value_at(world, 0, at(10, 16)));
  assert_true(myr_world_cost_zone(patched, 0, &all) && !myr_world_cost_zone(patched, 1, &all));
  run_ticks(patched, 40);
  assert_true(value_at(patched, 1, at(30, 18)) > 5 && value_at(patched, 0, at(30, 18)) == 0);
  run_ticks(world, 100);
  run_ticks(copy, 100);
  assert_int_equal(myr_world_hash(copy), myr_world_hash(world));
  free(saved.bytes);
  myr_world_destroy(world);
  myr_world_destroy(copy);
  myr_world_destroy(patched);
}

RUN_TESTS(T(values_match_a_plain_sum_under_any_budget), T(a_value_fades_once_its_source_has_gone),
          T(the_games_sources_add_up_and_fade), T(a_full_layer_grows_coarse_and_loses_no_source),
          T(it_stays_on_its_floor_and_follows_a_ramp),
          T(a_member_that_changes_sides_feeds_its_new_layer), T(a_brain_reads_a_layer_by_its_name),
          T(routes_go_round_a_layer_that_they_pay_for),
          T(a_save_goes_on_alike_and_a_patch_finds_layers_by_name))
