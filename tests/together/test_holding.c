/* Members that hold their ground, and lines of them. */
#include "viaduct.h"

static const char *const hold = "{`root`: {`type`: `hold`}}";
static const char *const charge =
    "{`root`: {`type`: `repeat`, `do`: {`type`: `succeed`, `do`: {`type`: `move_to`, `route`: "
    "`direct`, `pack`: false}}}}";

enum { MOST_IN_LINE = 64 };

typedef struct line {
  myr_population_id id;
  uint32_t count;
  myr_placement places[MOST_IN_LINE];
} line;

/* Along z, with equal gaps of at most `gap` between the bodies and at both ends. */
static void form_line(myr_world *world, line *l, myr_vec3 from, float length, float radius,
                      float gap, myr_avoidance avoidance) {
  l->count = (uint32_t)ceilf((length - gap) / (radius * 2 + gap));
  float spare = fmaxf(length - l->count * radius * 2, 0) / (l->count + 1);
  float pitch = (length - (spare + radius) * 2) / fmaxf(l->count - 1, 1);
  for (uint32_t i = 0; i < l->count; i++)
    l->places[i] = (myr_placement){{from.x, from.y, from.z + spare + radius + pitch * i}};
  myr_population_def def = swarm_def(l->count);
  def.name = "line";
  def.placements = l->places;
  def.placement_count = l->count;
  def.radius = (myr_trait){radius, radius};
  def.avoidance = avoidance;
  def.think_interval = 0;
  l->id = add_swarm(world, def, hold);
}

static void assert_line_stands(myr_world *world, const line *l) {
  for (uint32_t i = 0; i < l->count; i++)
    assert_between(
        ground_distance(inspect(world, member(world, l->id, i)).position, l->places[i].position), 0,
        0.01);
}

static float furthest_x(myr_world *world, myr_population_id id) {
  const myr_members *m = myr_population_members(world, id);
  float furthest = -INFINITY;
  for (uint32_t row = 0; row < m->count; row++)
    furthest = fmaxf(furthest, m->x[row]);
  return furthest;
}

static void press_on_line(uint64_t seed) {
  const float rates[] = {5, 10, 30, 60, 144};
  float radius = random_between(&seed, 0.05F, 0.7F), rate = rates[next_random(&seed) % 5];
  myr_world *world = make_world(world_def(), open_ground(30, 6, 1));
  line l;
  form_line(world, &l, at(10, 0), 6, random_between(&seed, 0.15F, 0.6F),
            radius * random_between(&seed, 0, 1.7F), MYR_AVOID_CONTACT + next_random(&seed) % 2);
  myr_population_def def = swarm_def(80);
  def.spawn = (myr_area){next_random(&seed) % 2 ? 1 : 7.9F, 2, 8, 4};
  def.radius = (myr_trait){radius, radius * 1.5F};
  def.speed = (myr_trait){1, next_random(&seed) % 2 ? 4 : 30};
  def.avoidance = MYR_AVOID_CONTACT + next_random(&seed) % 2;
  def.priority = 5;
  def.mass = 5000;
  def.goal = at(28, 3);
  def.has_goal = true;
  myr_population_id mob = add_swarm(world, def, charge);
  float nearest = 0;
  for (uint32_t tick = 0; tick < rate * 4; tick++) {
    if (tick > 2)
      assert_ok(myr_member_push(world,
                                member(world, tick % 4 ? mob : l.id, tick % 4 ? tick % 80 : 0),
                                at(60, random_between(&seed, -9, 9))));
    assert_ok(myr_world_step(world, 1 / rate));
    nearest = fmaxf(nearest, furthest_x(world, mob));
  }
  assert_between(nearest, 8.6, 10);
  assert_line_stands(world, &l);
  myr_world_destroy(world);
}

TEST(nobody_gets_through_a_line_at_any_size_speed_or_tick_rate) {
  for (uint64_t seed = 1; seed <= SEEDS(16); seed++)
    press_on_line(seed);
}

TEST(a_line_on_a_bridge_stops_those_on_it_and_not_those_below) {
  myr_world *world = make_world(world_def(), level_ground(bake_viaduct(BRIDGE)));
  line l;
  form_line(world, &l, (myr_vec3){18, 4, 2.3F}, 3.4F, 0.3F, 0.1F, MYR_AVOID_CONTACT);
  myr_population_id mobs[2];
  for (uint32_t floor = 0; floor < 2; floor++) {
    myr_population_def def = swarm_def(12);
    def.name = floor ? "above" : "below";
    def.spawn = (myr_area){11, 2.5F, 15, 5.5F};
    def.spawn_low = floor * 4 - 1.0F;
    def.spawn_high = floor * 4 + 1.0F;
    def.goal = (myr_vec3){24, floor * 4, 4};
    def.has_goal = true;
    mobs[floor] = add_swarm(world, def, charge);
  }
  run_ticks(world, 600);
  assert_between(furthest_x(world, mobs[0]), 22, 26);
  assert_between(furthest_x(world, mobs[1]), 17, 18);
  assert_line_stands(world, &l);
  myr_world_destroy(world);
}

TEST(a_walker_goes_round_a_line_that_has_an_end) {
  myr_world *world = make_world(world_def(), open_ground(30, 20, 1));
  line l;
  form_line(world, &l, at(15, 5), 10, 0.3F, 0.05F, MYR_AVOID_ANTICIPATE);
  myr_population_def def = swarm_def(1);
  def.placements = &(myr_placement){at(10, 10), at(20, 10), true};
  def.placement_count = 1;
  myr_population_id walker = add_swarm(world, def, go_to_goal);
  run_ticks(world, 60 * 16);
  assert_int_equal(count_in_state(world, walker, "arrived"), 1);
  assert_line_stands(world, &l);
  myr_world_destroy(world);
}

static float moved_by_push(myr_world *world, myr_subject subject) {
  myr_vec3 from = inspect(world, subject).position;
  assert_ok(myr_member_push(world, subject, at(4, 0)));
  run_ticks(world, 90);
  return ground_distance(from, inspect(world, subject).position);
}

TEST(a_hold_says_so_outlasts_a_rollback_and_ends_with_its_task) {
  myr_world *world = make_world(world_def(), NULL);
  myr_population_id id = add_swarm(world, swarm_def(1), hold);
  run_ticks(world, 30);
  myr_subject guard = member(world, id, 0);
  char why[100];
  myr_member_explain_stillness(world, guard, why, sizeof why);
  assert_string_equal(why, "it is holding its ground");
  myr_snapshot *holding;
  assert_ok(myr_snapshot_create(world, &holding));
  myr_brain *brain = load_brain(
      "{`root`: {`type`: `sequence`, `children`: [{`type`: `idle`}, {`type`: `hold`}]}}");
  assert_ok(myr_population_set_brain(world, id, brain));
  run_ticks(world, 30);
  assert_near(moved_by_push(world, guard), 1, 0.1);
  assert_ok(myr_snapshot_restore(holding));
  assert_true(moved_by_push(world, guard) == 0);
  myr_brain_destroy(brain);
  myr_snapshot_destroy(holding);
  myr_world_destroy(world);
}

RUN_TESTS(T(nobody_gets_through_a_line_at_any_size_speed_or_tick_rate),
          T(a_line_on_a_bridge_stops_those_on_it_and_not_those_below),
          T(a_walker_goes_round_a_line_that_has_an_end),
          T(a_hold_says_so_outlasts_a_rollback_and_ends_with_its_task))
