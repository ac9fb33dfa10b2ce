/* Limits on acceleration and turning, and the heading and gait of every member. */
#include "floor_watch.h"
#include "sky.h"

#define PI 3.14159265358979
#define STRIDE 1.5 /* metres, for the usual radius */

typedef struct walker {
  myr_world *world;
  myr_population_id id;
  const myr_members *m;
} walker;

static myr_population_def limited(float speed, float acceleration, float turn_rate) {
  myr_population_def def = swarm_def(1);
  def.speed = (myr_trait){.low = speed, .high = speed};
  def.acceleration = acceleration;
  def.turn_rate = turn_rate;
  return def;
}

static walker set_out(myr_terrain *terrain, myr_population_def def, const char *brain,
                      myr_vec3 from, float facing, myr_vec3 to) {
  walker w = {make_world(world_def(), terrain)};
  def.placements = &(myr_placement){from, to, true, true, facing};
  def.placement_count = 1;
  w.id = add_swarm(w.world, def, brain);
  w.m = myr_population_members(w.world, w.id);
  return w;
}

static myr_subject subject_of(walker w) {
  return member(w.world, w.id, 0);
}

static double turn_between(double from, double to) {
  return remainder(to - from, 2 * PI);
}

static double wanted_speed(walker w) {
  return hypotf(w.m->want_x[0], w.m->want_z[0]);
}

/* A wall along x = 15, with a door 1 m wide. */
static myr_terrain *two_rooms(void) {
  myr_terrain *terrain = open_ground(60, 40, 0.5F);
  add_wall(terrain, 15, 0, 15.5F, 10);
  add_wall(terrain, 15, 11, 15.5F, 20);
  return terrain;
}

/* Holds every tick to the limits, and gives the seconds until it has arrived and stopped. */
static double time_walk(walker w, myr_population_def def, double rate, double most_seconds) {
  double x = 0, z = 0, heading = NAN, dt = 1 / rate;
  for (int tick = 1; tick < most_seconds * rate; tick++) {
    assert_ok(myr_world_step(w.world, dt));
    double now_x = w.m->want_x[0], now_z = w.m->want_z[0];
    if (def.acceleration > 0)
      assert_between(hypot(now_x - x, now_z - z), 0, def.acceleration * dt * 1.001 + 1e-5);
    if (def.turn_rate > 0 && hypot(x, z) > 0.001 && hypot(now_x, now_z) > 0.001)
      assert_near(turn_between(atan2(z, x), atan2(now_z, now_x)), 0, def.turn_rate * dt + 1e-4);
    if (tick > 1)
      assert_near(turn_between(heading, w.m->heading[0]), 0,
                  (def.turn_rate > 0 ? def.turn_rate : 3 * PI) * dt + 1e-5);
    x = now_x, z = now_z, heading = w.m->heading[0];
    assert_int_equal(count_in_state(w.world, w.id, "failed"), 0);
    if (inspect(w.world, subject_of(w)).walk == MYR_WALK_ARRIVED && x == 0 && z == 0)
      return tick * dt;
  }
  fail_msg("it is still at (%g, %g)", w.m->x[0], w.m->z[0]);
  return 0;
}

TEST(a_walker_speeds_up_and_brakes_to_stop_at_its_goal) {
  myr_population_def def = limited(4, 1, 0);
  walker w = set_out(open_ground(50, 10, 1), def, go_to_goal, at(2, 5), 0, at(42, 5));
  /* 4 s over the first 8 m, 5 s over the last 10 m, and 22 m at full speed. */
  assert_near(time_walk(w, def, 60, 30), 14.5, 0.3);
  assert_between(w.m->x[0], 41.8, 42);
  myr_world_destroy(w.world);
}

TEST(any_limited_walker_gets_through_a_door_and_stops_at_its_goal) {
  for (int trial = 0; trial < SEEDS(180); trial++) {
    uint64_t seed = trial;
    float speed = random_between(&seed, 0.7F, 7),
          acceleration = expf(random_between(&seed, -1.5F, 3)),
          turn_rate = expf(random_between(&seed, -1.2F, 2.2F));
    myr_population_def def =
        limited(speed, trial % 3 == 1 ? 0 : acceleration, trial % 3 == 2 ? 0 : turn_rate);
    def.avoidance = trial % 5 ? MYR_AVOID_CONTACT : MYR_AVOID_ANTICIPATE;
    myr_vec3 from = at(random_between(&seed, 8, 14.6F), random_between(&seed, 1, 19));
    myr_vec3 to = at(random_between(&seed, 16, 20), random_between(&seed, 1, 19));
    walker w = set_out(two_rooms(), def, trial % 2 ? go_by_field : go_to_goal, from,
                       random_between(&seed, -3, 3), to);
    double way = ground_distance(from, at(15, 10.5F)) + ground_distance(at(15, 10.5F), to) + 1;
    /* As if it stopped and turned about at the start and at each side of the door. */
    double most = way / speed + 2 + (def.acceleration > 0 ? 4 * sqrt(way / acceleration) : 0) +
                  (def.turn_rate > 0 ? 3 * PI / turn_rate : 0);
    time_walk(w, def, (double[]){10, 30, 60, 144}[next_random(&seed) % 4], most);
    assert_between(ground_distance(at(w.m->x[0], w.m->z[0]), to), 0, 0.21);
    myr_world_destroy(w.world);
  }
}

TEST(a_limited_walk_takes_as_long_at_any_tick_rate) {
  const double rates[] = {60, 10, 30, 240};
  for (int by_field = 0; by_field < 2; by_field++) {
    double usual = 0;
    for (size_t i = 0; i < COUNT_OF(rates); i++) {
      myr_population_def def = limited(3, 2, 2);
      def.think_interval = 0;
      walker w =
          set_out(two_rooms(), def, by_field ? go_by_field : go_to_goal, at(5, 3), 3, at(19, 2));
      double seconds = time_walk(w, def, rates[i], 30);
      usual = i ? usual : seconds;
      assert_near(seconds, usual, usual * 0.05);
      myr_world_destroy(w.world);
    }
  }
}

TEST(one_that_turns_on_the_spot_for_long_is_not_stuck) {
  myr_population_def def = limited(1.4F, 0, 0.1F);
  walker w = set_out(open_ground(20, 20, 1), def, go_to_goal, at(10, 10), 3, at(12, 10));
  char why[100];
  run_ticks(w.world, 600);
  assert_near(w.m->x[0], 10, 0);
  assert_near(w.m->heading[0], 2, 0.03);
  myr_member_explain_stillness(w.world, subject_of(w), why, sizeof why);
  assert_contains(why, "turning on the spot");
  time_walk(w, def, 60, 35);
  myr_world_destroy(w.world);
}

TEST(a_limited_walker_that_a_wall_stops_is_stuck) {
  walker w = set_out(two_rooms(), limited(1.4F, 1, 1),
                     "{`root`: {`type`: `move_to`, `point`: `goal`, `route`: `direct`}}", at(13, 3),
                     2, at(16, 3));
  int tick = 0;
  do
    run_ticks(w.world, 1);
  while (++tick < 1200 && inspect(w.world, subject_of(w)).walk != MYR_WALK_STUCK);
  assert_between(tick, 7 * 60, 11 * 60);
  myr_world_destroy(w.world);
}

TEST(a_limited_walker_catches_a_slower_quarry) {
  myr_world *world = make_world(world_def(), open_ground(100, 10, 1));
  myr_subject hare = add_marker(world, "hare", at(10, 5));
  myr_population_def def = limited(4, 1, 3);
  def.spawn = (myr_area){2, 4, 3, 6};
  myr_population_id hound =
      add_swarm(world, def, "{`root`: {`type`: `move_to`, `point`: `hare`, `within`: 0.7}}");
  float gap = 100;
  for (int tick = 0; tick < 15 * 60; tick++) {
    float x = 10 + 2.5F * (float)tick / 60;
    assert_ok(myr_member_teleport(world, hare, at(x, 5)));
    run_ticks(world, 1);
    gap = fminf(gap, ground_distance(inspect(world, member(world, hound, 0)).position, at(x, 5)));
  }
  assert_between(gap, 0, 0.8);
  myr_world_destroy(world);
}

TEST(a_limited_walker_arrives_by_steering_too) {
  for (int facing = 0; facing < 4; facing++) {
    myr_population_def def = limited(3, 2, 2);
    walker w = set_out(NULL, def,
                       "{`root`: {`type`: `machine`, `states`: {`going`: {`do`: {`type`: `steer`, "
                       "`behaviours`: [{`type`: `arrive`}]}, "
                       "`transitions`: [{`on`: `succeeded`, `to`: `arrived`}]}, `arrived`: {}}}}",
                       at(0, 0), (float)facing, at(8, 0));
    run_ticks(w.world, 15 * 60);
    assert_int_equal(count_in_state(w.world, w.id, "arrived"), 1);
    assert_between(ground_distance(at(w.m->x[0], w.m->z[0]), at(8, 0)), 0, 1);
    myr_world_destroy(w.world);
  }
}

TEST(a_push_is_not_limited_and_is_not_walking) {
  walker free = set_out(NULL, limited(1.4F, 0, 0), stand_idle, at(0, 0), 1, at(0, 0));
  walker slow = set_out(NULL, limited(1.4F, 0.1F, 0.1F), stand_idle, at(0, 0), 1, at(0, 0));
  const walker both[] = {free, slow};
  for (size_t i = 0; i < COUNT_OF(both); i++) {
    run_ticks(both[i].world, 1);
    float gait = both[i].m->gait[0];
    assert_ok(myr_member_push(both[i].world, subject_of(both[i]), at(-8, 0)));
    run_ticks(both[i].world, 120);
    assert_near(both[i].m->x[0], -2, 0.02);
    assert_near(both[i].m->heading[0], 1, 1e-4);
    assert_near(both[i].m->gait[0], gait, 0);
    myr_world_destroy(both[i].world);
  }
}

TEST(a_heading_turns_to_where_it_is_told_to_face) {
  uint64_t seed = 1;
  walker w = set_out(NULL, limited(1.4F, 0, 0), stand_idle, at(0, 0), 0, at(0, 0));
  run_ticks(w.world, 1);
  assert_near(w.m->heading[0], 0, 0);
  for (int i = 0; i < 100; i++) {
    float angle = i < 8 ? (float)((i + 1) * PI) : random_between(&seed, -9, 9);
    assert_ok(myr_member_face(w.world, subject_of(w), angle));
    for (int tick = 0; tick < 80; tick++) {
      double before = w.m->heading[0];
      run_ticks(w.world, 1);
      assert_near(turn_between(before, w.m->heading[0]), 0, 3 * PI * DT + 1e-5);
      assert_between(fabs(turn_between(w.m->heading[0], angle)), 0,
                     fabs(turn_between(before, angle)) + 1e-4);
      assert_near(w.m->heading[0], 0, (float)PI);
    }
    assert_near(turn_between(inspect(w.world, subject_of(w)).heading, angle), 0, 3e-4);
  }
  myr_world_destroy(w.world);
}

TEST(an_actor_starts_out_as_it_was_told_to_face) {
  myr_world *world = make_world(world_def(), NULL);
  run_ticks(world, 5);
  myr_subject actor = add_marker(world, "guard", at(0, 0));
  assert_ok(myr_member_face(world, actor, 2));
  run_ticks(world, 1);
  assert_near(inspect(world, actor).heading, 2, 1e-4);
  assert_ok(myr_member_face(world, actor, 0));
  run_ticks(world, 1);
  assert_between(inspect(world, actor).heading, 2 - 3 * PI * DT, 1.9);
  myr_world_destroy(world);
}

TEST(a_heading_follows_travel_along_a_wall_and_the_wish_against_one) {
  const char *direct = "{`root`: {`type`: `move_to`, `point`: `goal`, `route`: `direct`}}";
  walker w = set_out(two_rooms(), limited(1.4F, 0, 0), direct, at(14.69F, 1), 0, at(17.5F, 9));
  run_ticks(w.world, 45);
  assert_near(atan2f(w.m->facing_z[0], w.m->facing_x[0]), 1.2, 0.03);
  assert_near(w.m->heading[0], PI / 2, 0.08);
  myr_world_destroy(w.world);

  w = set_out(two_rooms(), limited(1.4F, 0, 0), direct, at(14.69F, 3), 3, at(20, 3));
  run_ticks(w.world, 60);
  float gait = w.m->gait[0];
  run_ticks(w.world, 180);
  assert_near(w.m->heading[0], 0, 0.25);
  assert_near(w.m->gait[0], gait, 0);
  myr_world_destroy(w.world);
}

static double cycles_between(double from, double to) {
  return to - from + (to < from);
}

TEST(a_gait_goes_round_once_in_five_radii_at_any_tick_rate) {
  for (int i = 0; i < 12; i++) {
    myr_population_def def = limited(2, i % 2 ? 1 : 0, 0);
    float radius = def.radius.low = def.radius.high = i < 6 ? 0.2F : 0.9F;
    double dt = 1 / (double[]){10, 60, 240}[i % 3], cycles = 0;
    myr_terrain *terrain = varied_ground(30, 10, 1);
    paint(terrain, MUD, 10, 0, 14, 10);
    walker w = set_out(terrain, def, go_to_goal, at(2, 5), 0, at(22, 5));
    assert_ok(myr_world_step(w.world, dt));
    double distance = 0;
    for (int tick = 0; tick < 18 / dt; tick++) {
      double before = w.m->gait[0];
      myr_vec3 was = at(w.m->x[0], w.m->z[0]);
      assert_ok(myr_world_step(w.world, dt));
      cycles += cycles_between(before, w.m->gait[0]);
      distance += ground_distance(was, at(w.m->x[0], w.m->z[0]));
    }
    assert_near(w.m->x[0], 22, 0.21);
    assert_near(cycles * radius * 5, distance, 0.005);
    myr_world_destroy(w.world);
  }
}

TEST(a_member_that_the_host_moves_is_animated_too) {
  myr_population_def def = limited(1.5F, 0, 0);
  def.host_moves = true;
  walker w = set_out(NULL, def, go_to_goal, at(0, 0), 0, at(0, 50));
  double cycles = 0;
  run_ticks(w.world, 1);
  for (int tick = 0; tick < 240; tick++) {
    myr_vec3 to = at(w.m->x[0] + w.m->want_x[0] / 60, w.m->z[0] + w.m->want_z[0] / 60);
    double before = w.m->gait[0];
    assert_ok(myr_population_set_positions(w.world, w.id, &to, 1));
    run_ticks(w.world, 1);
    cycles += cycles_between(before, w.m->gait[0]);
  }
  assert_near(cycles, w.m->z[0] / STRIDE, 0.02);
  assert_between(cycles, 3.5, 4.01);
  assert_near(w.m->heading[0], PI / 2, 1e-3);
  myr_world_destroy(w.world);
}

TEST(a_gait_goes_on_over_a_link) {
  myr_link_def jump;
  myr_link_def_init(&jump, sizeof jump);
  jump.kind = "jump";
  jump.from = at(8.5F, 5.5F);
  jump.to = at(12.5F, 5.5F);
  jump.seconds = 2;
  myr_terrain *terrain = ground_with(
      (myr_terrain_def){.width = 20, .depth = 10, .cell_size = 1, .links = &jump, .link_count = 1});
  add_wall(terrain, 10, 0, 11, 10);
  walker w = set_out(terrain, limited(2, 2, 2), go_to_goal, at(2.5F, 5.5F), 0, at(18.5F, 5.5F));
  double cycles = 0;
  run_ticks(w.world, 1);
  for (int tick = 0; tick < 15 * 60; tick++) {
    double before = w.m->gait[0];
    run_ticks(w.world, 1);
    cycles += cycles_between(before, w.m->gait[0]);
  }
  assert_int_equal(count_in_state(w.world, w.id, "arrived"), 1);
  assert_near(cycles * STRIDE, w.m->x[0] - 2.5, 0.1);
  myr_world_destroy(w.world);
}

enum { CROWD = 200, HEADING = 0, FACING, VELOCITY, WAYS };

static walker crowd_at_door(myr_world_def world, myr_population_def def, const char *brain) {
  walker w = {make_world(world, two_rooms())};
  def.count = def.capacity = CROWD;
  def.spawn = (myr_area){3, 3, 14, 18};
  def.goal = at(25, 10.5F);
  def.has_goal = true;
  w.id = add_swarm(w.world, def, brain);
  w.m = myr_population_members(w.world, w.id);
  return w;
}

/* Of those before the door, for each member and second. A flicker is a turn of over half a degree
 * in a tick that follows one the other way. */
typedef struct crush {
  double turned[WAYS], flickers[WAYS], off_facing;
  double walked, jostled,
      gained; /* metres: by its gait, from tick to tick, from second to second */
} crush;

typedef struct track {
  double angle[WAYS], turn[WAYS], gait;
  myr_vec3 second_ago;
} track;

static void follow_member(const myr_members *m, uint32_t row, int tick, track *t, crush *sum) {
  const double now[WAYS] = {m->heading[row], atan2f(m->facing_z[row], m->facing_x[row]),
                            atan2f(m->vz[row], m->vx[row])};
  for (int way = 0; way < WAYS; way++) {
    double turn = turn_between(t->angle[way], now[way]);
    sum->turned[way] += fabs(turn);
    sum->flickers[way] += turn * t->turn[way] < 0 && fabs(turn) > PI / 360;
    t->angle[way] = now[way];
    t->turn[way] = turn != 0 ? turn : t->turn[way];
  }
  sum->off_facing += fabs(turn_between(now[HEADING], now[FACING])) * DT;
  sum->walked += cycles_between(t->gait, m->gait[row]) * STRIDE;
  sum->jostled += hypotf(m->vx[row], m->vz[row]) * DT;
  t->gait = m->gait[row];
  if (tick % 60 == 0) {
    sum->gained += ground_distance(t->second_ago, at(m->x[row], m->z[row]));
    t->second_ago = at(m->x[row], m->z[row]);
  }
}

static crush watch_crush(walker w) {
  static track tracks[CROWD];
  crush sum = {0}, ignored = {0};
  double seconds = 0;
  for (int tick = 1; tick <= 30 * 60; tick++) {
    run_ticks(w.world, 1);
    for (uint32_t row = 0; row < w.m->count; row++) {
      bool counts = tick > 10 * 60 && w.m->x[row] < 15;
      follow_member(w.m, row, tick, &tracks[row], counts ? &sum : &ignored);
      seconds += counts * DT;
    }
  }
  assert_between(seconds, 20 * CROWD / 2.0, 20 * CROWD);
  for (int way = 0; way < WAYS; way++)
    sum.turned[way] /= seconds, sum.flickers[way] /= seconds;
  sum.off_facing /= seconds, sum.walked /= seconds, sum.jostled /= seconds, sum.gained /= seconds;
  return sum;
}

TEST(headings_and_gaits_are_steady_in_a_crowd_that_presses_on_a_door) {
  for (int mode = 0; mode < 4; mode++) {
    myr_population_def def = limited(1.4F, 0, 0);
    def.avoidance = mode / 2 ? MYR_AVOID_ANTICIPATE : MYR_AVOID_CONTACT;
    walker w = crowd_at_door(world_def(), def, mode % 2 ? go_by_field : go_to_goal);
    crush c = watch_crush(w);
    print_message("%s, %s: heading, facing and velocity turn %.1f, %.1f and %.0f degrees a second, "
                  "and flicker %.3f, %.3f and %.1f times; gait %.2f m/s for %.2f gained of %.2f\n",
                  mode / 2 ? "anticipate" : "contact", mode % 2 ? "field" : "path",
                  c.turned[HEADING] * 180 / PI, c.turned[FACING] * 180 / PI,
                  c.turned[VELOCITY] * 180 / PI, c.flickers[HEADING], c.flickers[FACING],
                  c.flickers[VELOCITY], c.walked, c.gained, c.jostled);
    assert_between(c.flickers[HEADING], 0, fmin(c.flickers[FACING], c.flickers[VELOCITY]) / 10);
    assert_between(c.turned[HEADING], 0, fmin(c.turned[FACING] / 3, c.turned[VELOCITY] / 20));
    assert_between(c.off_facing, 0, 0.3);
    assert_near(c.walked, c.gained, c.gained * 0.3);
    myr_world_destroy(w.world);
  }
}

TEST(a_limited_crowd_gets_through_a_door_and_comes_to_rest) {
  for (int mode = 0; mode < 4; mode++) {
    myr_population_def def = limited(1.4F, 2, 3);
    def.avoidance = mode / 2 ? MYR_AVOID_ANTICIPATE : MYR_AVOID_CONTACT;
    walker w = crowd_at_door(world_def(), def, mode % 2 ? go_by_field : go_to_goal);
    int seconds = 0;
    for (; seconds < 300 && count_in_state(w.world, w.id, "arrived") < CROWD; seconds++)
      run_ticks(w.world, 60);
    assert_int_equal(count_in_state(w.world, w.id, "arrived"), CROWD);
    run_ticks(w.world, 300);
    float headings[CROWD];
    memcpy(headings, w.m->heading, sizeof headings);
    run_ticks(w.world, 120);
    for (uint32_t row = 0; row < CROWD; row++)
      assert_near(turn_between(headings[row], w.m->heading[row]), 0, 1e-4);
    myr_world_destroy(w.world);
  }
}

TEST(members_start_at_all_phases_and_hold_still_while_jostled) {
  myr_world *world = make_world(world_def(), NULL);
  myr_population_def def = swarm_def(CROWD);
  def.spawn = (myr_area){0, 0, 4, 4};
  const myr_members *m = myr_population_members(world, add_swarm(world, def, stand_idle));
  float headings[CROWD], gaits[CROWD];
  int quarters[4] = {0};
  run_ticks(world, 1);
  assert_int_equal(m->count, CROWD);
  memcpy(headings, m->heading, sizeof headings);
  memcpy(gaits, m->gait, sizeof gaits);
  run_ticks(world, 120);
  int moved = 0;
  for (uint32_t row = 0; row < CROWD; row++) {
    quarters[(int)(gaits[row] * 4)]++;
    moved += fmaxf(fabsf(m->x[row] - 2), fabsf(m->z[row] - 2)) > 2;
    assert_near(turn_between(headings[row], atan2f(m->facing_z[row], m->facing_x[row])), 0, 3e-5);
  }
  assert_between(moved, CROWD / 3.0, CROWD);
  assert_memory_equal(headings, m->heading, sizeof headings);
  assert_memory_equal(gaits, m->gait, sizeof gaits);
  for (int i = 0; i < 4; i++)
    assert_between(quarters[i], 30, 70);
  myr_world_destroy(world);
}

TEST(a_flyer_heads_as_its_pose) {
  myr_population_def def = flyer_def(11);
  sky s = make_sky(sky_def(), def, land_and_stay);
  for (uint32_t i = 0; i < 4; i++)
    set_perch(s.world, i, -10, 3, (float)i * 4);
  double turned = 0;
  for (int tick = 0; tick < 900; tick++) {
    run_ticks(s.world, 1);
    for (uint32_t row = 0; row < s.m->count; row++) {
      myr_vec3 forward = s.m->poses[row].attitude.forward;
      assert_near(turn_between(s.m->heading[row], atan2f(forward.z, forward.x)), 0, 0.02);
      turned = fmax(turned, fabsf(s.m->heading[row]));
    }
  }
  assert_between(turned, 2, 4);
  myr_world_destroy(s.world);
}

TEST(every_width_gives_the_same_bits) {
  uint64_t hashes[2];
  for (int i = 0; i < 2; i++) {
    myr_world_def world = world_def();
    world.simd = i ? MYR_SIMD_AUTO : MYR_SIMD_SCALAR;
    walker w = crowd_at_door(world, limited(2, 3, 4), go_by_field);
    run_ticks(w.world, 400);
    hashes[i] = myr_world_hash(w.world);
    myr_world_destroy(w.world);
  }
  assert_true(hashes[0] == hashes[1]);
}

static walker walk_east(float acceleration) {
  return set_out(open_ground(60, 10, 1), limited(2, acceleration, 0), go_to_goal, at(2, 5), 0,
                 at(55, 5));
}

TEST(a_patched_save_takes_the_new_limits_in_mid_stride) {
  for (int had = 0; had < 2; had++) {
    walker then = walk_east(had ? 1 : 0), now = walk_east(had ? 0 : 1);
    run_ticks(then.world, 240);
    saved_game saved = save_game(then.world);
    assert_int_not_equal(myr_world_load(now.world, saved.bytes, saved.size, MYR_LOAD_EXACT),
                         MYR_OK);
    assert_ok(myr_world_load(now.world, saved.bytes, saved.size, MYR_LOAD_UPDATED));
    assert_near(now.m->gait[0], then.m->gait[0], 0);
    run_ticks(now.world, 1);
    assert_near(wanted_speed(now), 2, 1e-4);
    assert_ok(myr_member_set_speed(now.world, subject_of(now), 0));
    run_ticks(now.world, 60);
    assert_near(wanted_speed(now), had ? 0 : 1, 1e-3);
    free(saved.bytes);
    myr_world_destroy(then.world);
    myr_world_destroy(now.world);
  }
}

TEST(bad_limits_are_refused) {
  myr_world *world = make_world(world_def(), NULL);
  const float limits[][2] = {{-1, 0}, {0, NAN}, {1, 0}};
  const char *causes[] = {"acceleration", "turn_rate", "for walkers"};
  for (size_t i = 0; i < COUNT_OF(limits); i++) {
    myr_population_def def = limited(1, limits[i][0], limits[i][1]);
    def.flies = i == 2;
    myr_population_id id;
    assert_int_equal(myr_world_add_population(world, &def, &id), MYR_INVALID);
    assert_contains(myr_world_error(world)->message, causes[i]);
  }
  myr_world_destroy(world);
}

RUN_TESTS(T(a_limited_walker_arrives_by_steering_too), T(a_gait_goes_on_over_a_link),
          T(a_walker_speeds_up_and_brakes_to_stop_at_its_goal),
          T(any_limited_walker_gets_through_a_door_and_stops_at_its_goal),
          T(a_limited_walk_takes_as_long_at_any_tick_rate),
          T(one_that_turns_on_the_spot_for_long_is_not_stuck),
          T(a_limited_walker_that_a_wall_stops_is_stuck),
          T(a_limited_walker_catches_a_slower_quarry), T(a_push_is_not_limited_and_is_not_walking),
          T(a_heading_turns_to_where_it_is_told_to_face),
          T(an_actor_starts_out_as_it_was_told_to_face),
          T(a_heading_follows_travel_along_a_wall_and_the_wish_against_one),
          T(a_gait_goes_round_once_in_five_radii_at_any_tick_rate),
          T(a_member_that_the_host_moves_is_animated_too),
          T(headings_and_gaits_are_steady_in_a_crowd_that_presses_on_a_door),
          T(a_limited_crowd_gets_through_a_door_and_comes_to_rest),
          T(members_start_at_all_phases_and_hold_still_while_jostled), T(a_flyer_heads_as_its_pose),
          T(every_width_gives_the_same_bits), T(a_patched_save_takes_the_new_limits_in_mid_stride),
          T(bad_limits_are_refused))
