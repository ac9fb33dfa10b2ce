/* Picking points: against brute force, and as leases. */
#include "viaduct.h"

#include "ground/ground.h"

enum { SIDE = 32 };

#define NEAREST "`considerations`: [{`input`: `distance(candidate)`, `range`: [100, 0]}]"
#define PICK(keys) "{`type`: `pick_point`, `as`: `spot`, " keys "}"
#define COVER(radius) PICK("`radius`: " #radius ", `when`: `hidden(candidate, player)`, " NEAREST)
/* It ends in "picked", "there" or "none". */
#define PICKING(pick, then)                                                                        \
  "{`facts`: {`spot`: [0, 0]}, `root`: {`type`: `machine`, `states`: {`picking`: {`do`: " pick     \
  ", `transitions`: [{`on`: `succeeded`, `to`: `" then "`}, {`on`: `failed`, `to`: `none`}]},"     \
  "`going`: {`do`: {`type`: `move_to`, `point`: `spot`}, `transitions`: [{`on`: `succeeded`, "     \
  "`to`: `there`}]}, `leaving`: {`do`: {`type`: `move_to`, `point`: `home`}},"                     \
  "`there`: {`do`: {`type`: `hold`}}, `picked`: {}, `none`: {}}}}"

static myr_subject add_picker(myr_world *world, const char *name, myr_vec3 position, float radius,
                              const char *brain) {
  myr_population_def def = swarm_def(1);
  def.name = name;
  def.placements = &(myr_placement){position};
  def.placement_count = 1;
  def.radius.low = def.radius.high = radius;
  def.speed.low = def.speed.high = 4;
  myr_population_id id = add_swarm(world, def, brain);
  run_ticks(world, 1);
  return member(world, id, 0);
}

static const char *run_until_out_of(myr_world *world, myr_subject who, const char *state) {
  for (int tick = 0; tick < 20000; tick++) {
    run_ticks(world, 1);
    if (tick > 20 && strcmp(inspect(world, who).state, state) != 0)
      break;
  }
  return inspect(world, who).state;
}

static bool is_body_hidden(const myr_world *world, myr_vec3 eye, myr_vec3 point, float radius) {
  myr_ground ground = myr_ground_of(myr_world_terrain(world));
  for (int i = 0; i <= 64; i++) {
    float reach = i < 64 ? radius : 0;
    myr_vec3 edge = {point.x + reach * cosf(i * 0.0982F), point.y,
                     point.z + reach * sinf(i * 0.0982F)};
    if (myr_ground_can_see(ground, eye, edge))
      return false;
  }
  return true;
}

static myr_terrain *pillared_ground(uint64_t *seed, uint32_t pillars) {
  myr_terrain *terrain = open_ground(SIDE, SIDE, 1);
  for (uint32_t i = 0; i < pillars; i++) {
    float x = 5 + next_random(seed) % 22, z = 5 + next_random(seed) % 22;
    add_wall(terrain, x, z, x + 1 + next_random(seed) % 3, z + 1);
  }
  add_wall(terrain, 29, 0, 30, SIDE); /* what lies beyond is hidden, and out of reach */
  return terrain;
}

static float walk_between(const myr_world *world, myr_pathfinder *finder, myr_vec3 from,
                          myr_vec3 to) {
  const myr_terrain *terrain = myr_world_terrain(world);
  myr_vec3 corners[32];
  uint32_t count, budget = UINT32_MAX;
  if (myr_ground_can_walk_to(myr_ground_of(terrain), from, to, 0.3F))
    return ground_distance(from, to);
  myr_pathfinder_begin(finder, terrain,
                       &(myr_path_query){sizeof(myr_path_query), from, to, 0.3F, 0, INFINITY},
                       NULL);
  assert_ok(myr_pathfinder_advance(finder, terrain, &budget));
  assert_ok(myr_pathfinder_points(finder, terrain, corners, COUNT_OF(corners), &count));
  float length = 0;
  for (uint32_t i = 0; i < count; from = corners[i++])
    length += ground_distance(from, corners[i]);
  return length;
}

/* The walk to any cover with a little room to spare, on the lattice that a picker is sure to try.
 */
static float nearest_cover(const myr_world *world, myr_pathfinder *finder, myr_vec3 from,
                           myr_vec3 eye, float within) {
  myr_ground ground = myr_ground_of(myr_world_terrain(world));
  float nearest = INFINITY;
  for (int i = 0; i < SIDE * SIDE * 4; i++) {
    myr_vec3 point = at(i % (SIDE * 2) * 0.5F, (int)(i / (SIDE * 2)) * 0.5F);
    float distance = ground_distance(from, point);
    if (distance < fminf(nearest, within) && point.x < 29 &&
        myr_ground_is_clear(ground, myr_flat(point), myr_flat(point), 0.3F) &&
        is_body_hidden(world, eye, point, 0.37F) &&
        myr_ground_connection(ground, &(myr_journey){from, point, 0.3F}) == MYR_WAY_ROUTED)
      nearest = fminf(nearest, walk_between(world, finder, from, point));
  }
  return nearest;
}

TEST(it_finds_the_best_cover_under_any_budget) {
  uint32_t found = 0, failed = 0;
  myr_pathfinder *finder;
  assert_ok(myr_pathfinder_create(
      &(myr_pathfinder_def){sizeof(myr_pathfinder_def), .node_capacity = 2048}, &finder, NULL));
  for (uint64_t round = 1; round <= SEEDS(40); round++) {
    uint64_t seed = round;
    myr_world_def def = world_def();
    def.budgets[MYR_WORK_POINTS] = round % 2 ? 41 : MYR_UNLIMITED;
    myr_world *world = make_world(def, pillared_ground(&seed, round % 5));
    myr_vec3 eye = at(random_between(&seed, 1, 28), 2), from = at(27.8F, 1 + round * 7 % 30);
    from = is_solid_at(myr_world_terrain(world), from) ? at(27.8F, 30) : from;
    add_marker(world, "player", eye);
    myr_subject who = add_picker(world, "p", from, 0.3F, PICKING(COVER(20), "going"));
    from = inspect(world, who).position;
    float nearest = nearest_cover(world, finder, from, eye, 20);
    if (strcmp(run_until_out_of(world, who, "picking"), "none") == 0) {
      assert_true(isinf(nearest));
      failed++;
    } else {
      myr_place point = myr_member_picked_point(world, who);
      assert_between(ground_distance(from, point.position), 0, 20.01);
      assert_between(walk_between(world, finder, from, point.position), 0, nearest + 0.01F);
      assert_string_equal(run_until_out_of(world, who, "going"), "there");
      run_ticks(world, 30);
      assert_true(is_body_hidden(world, eye, inspect(world, who).position, 0.3F));
      found++;
    }
    assert_true(myr_world_stats(world)->peak_work[MYR_WORK_POINTS] <= def.budgets[MYR_WORK_POINTS]);
    myr_world_destroy(world);
  }
  assert_true(found > failed && failed > 0);
  myr_pathfinder_destroy(finder);
}

/* The member is at the middle of a long wall, which hides all that is behind it. On its own side
 * there may be a pillar, 6 m away. */
TEST(cover_that_is_a_short_walk_away_beats_what_is_just_behind_a_wall) {
  static const char *const brains[] = {
      PICKING(PICK("`radius`: 9, `when`: `hidden(candidate, player)`, `considerations`: "
                   "[{`input`: `distance(candidate)`, `range`: [10, 0]}]"),
              "picked"),
      PICKING(PICK("`radius`: 9, `when`: `hidden(candidate, player)`"), "picked")};
  for (uint32_t round = 0; round < 8; round++) {
    bool has_pillar = round & 2;
    myr_terrain *terrain = open_ground(SIDE, SIDE, 1);
    add_wall(terrain, 20, 0, 21, 30);
    if (has_pillar)
      add_wall(terrain, 14, 8, 16, 11);
    myr_world_def def = world_def();
    def.budgets[MYR_WORK_POINTS] = round & 4 ? 7 : MYR_UNLIMITED;
    myr_world *world = make_world(def, terrain);
    add_marker(world, "player", at(2, 12));
    myr_subject who = add_picker(world, "a", at(19.5F, 15), 0.3F, brains[round & 1]);
    assert_string_equal(run_until_out_of(world, who, "picking"), "picked");
    myr_vec3 point = myr_member_picked_point(world, who).position;
    assert_between(point.x, has_pillar ? 16 : 21, has_pillar ? 20 : 24);
    if (has_pillar || round & 1)
      assert_between(point.z, has_pillar ? 7 : 22, has_pillar ? 11 : 24);
    assert_true(myr_world_stats(world)->peak_work[MYR_WORK_POINTS] <= def.budgets[MYR_WORK_POINTS]);
    myr_world_destroy(world);
  }
}

TEST(one_nook_in_a_large_yard_hides_one_body) {
  myr_terrain *terrain = open_ground(90, 90, 1);
  add_wall(terrain, 88, 40, 89, 41);
  myr_world *world = make_world(world_def(), terrain);
  add_marker(world, "player", at(2, 40.5F));
  myr_subject first = add_picker(world, "a", at(40, 60), 0.4F, PICKING(COVER(60), "going"));
  assert_string_equal(run_until_out_of(world, first, "picking"), "going");
  myr_subject second = add_picker(world, "b", at(80, 60), 0.4F, PICKING(COVER(60), "going"));
  assert_string_equal(run_until_out_of(world, second, "picking"), "none");
  assert_string_equal(run_until_out_of(world, first, "going"), "there");
  assert_true(is_body_hidden(world, at(2, 40.5F), inspect(world, first).position, 0.4F));
  assert_ok(myr_member_force_state(world, first, "leaving"));
  run_ticks(world, 90);
  assert_false(myr_member_picked_point(world, first).known);
  assert_ok(myr_member_force_state(world, second, "picking"));
  assert_string_equal(run_until_out_of(world, second, "picking"), "going");
  myr_world_destroy(world);
}

TEST(those_who_hold_their_cover_leave_a_way_in_for_the_rest) {
  for (uint64_t seed = 1; seed <= SEEDS(4); seed++) {
    myr_terrain *terrain = open_ground(SIDE, SIDE, 1);
    add_wall(terrain, 16, 12, 17, 20);
    myr_world_def world_with_seed = world_def();
    world_with_seed.seed = seed;
    myr_world *world = make_world(world_with_seed, terrain);
    add_marker(world, "player", at(2, 16));
    myr_population_def def = swarm_def(30);
    def.spawn = (myr_area){8, 8, 15, 24};
    myr_population_id id = add_swarm(world, def, PICKING(COVER(25), "going"));
    run_ticks(world, 1800);
    assert_int_equal(count_in_state(world, id, "there"), 30);
    myr_world_destroy(world);
  }
}

TEST(a_late_answer_is_still_cover_from_one_who_has_moved) {
  myr_terrain *terrain = open_ground(SIDE, SIDE, 1);
  add_wall(terrain, 15, 15, 17, 17);
  myr_world_def def = world_def();
  def.budgets[MYR_WORK_POINTS] = 20;
  myr_world *world = make_world(def, terrain);
  myr_subject player = add_marker(world, "player", at(2, 16));
  myr_subject who = add_picker(world, "a", at(16, 19), 0.3F, PICKING(COVER(8), "picked"));
  run_ticks(world, 35);
  assert_string_equal(inspect(world, who).state, "picking");
  assert_ok(myr_member_teleport(world, player, at(30, 16)));
  assert_string_equal(run_until_out_of(world, who, "picking"), "picked");
  assert_true(
      is_body_hidden(world, at(30, 16), myr_member_picked_point(world, who).position, 0.3F));
  myr_world_destroy(world);
}

/* A game whose walls are all its own. It answers each ray `delay` ticks late, and loses every
 * `loses`th. */
typedef struct physics {
  myr_terrain *walls;
  uint32_t delay, loses, asked, count;
  myr_ray_request rays[4096];
} physics;

static void answer_rays(physics *host, myr_world *world) {
  for (const myr_ray_request *ray = host->rays; ray < host->rays + host->count; ray++)
    myr_world_answer_ray(world, ray, myr_terrain_is_clear(host->walls, ray->from, ray->to, 0));
  host->count = 0;
}

static void take_rays(void *context, myr_world *world, const myr_ray_request *rays,
                      uint32_t count) {
  physics *host = context;
  for (uint32_t i = 0; i < count; i++)
    if (++host->asked % host->loses)
      host->rays[host->count++] = rays[i];
  if (!host->delay)
    answer_rays(host, world);
}

static myr_vec3 pick_with_physics(physics *host, myr_world *world, myr_subject who) {
  for (int tick = 0; tick < 9000 && (tick < 20 || !strcmp(inspect(world, who).state, "picking"));
       tick++) {
    run_ticks(world, 1);
    if (host->delay && tick % 7 == 3) { /* the rays in flight are lost with the old game */
      saved_game saved = save_game(world);
      host->count = 0;
      assert_ok(myr_world_load(world, saved.bytes, saved.size, MYR_LOAD_EXACT));
      assert_ok(myr_world_repeat_requests(world));
      free(saved.bytes);
    }
    if (host->delay && tick % host->delay == 0)
      answer_rays(host, world);
  }
  assert_string_equal(inspect(world, who).state, "picked");
  return myr_member_picked_point(world, who).position;
}

TEST(cover_is_from_the_games_own_rays_however_late_they_are) {
  static physics host;
  myr_vec3 first = {0};
  for (uint32_t round = 0; round < 8; round++) {
    host = (physics){open_ground(SIDE, SIDE, 1), round % 2 * 3, round & 2 ? 97 : UINT32_MAX};
    add_wall(host.walls, 14, 18, 15, 21);
    myr_terrain *map = open_ground(SIDE, SIDE, 1);
    add_wall(map, 14, 13, 15, 16); /* a fence, which hides nobody */
    myr_world_def def = world_def();
    def.request_rays = take_rays;
    def.context = &host;
    def.budgets[MYR_WORK_RAYS] = round & 4 ? 20 : MYR_UNLIMITED;
    def.budgets[MYR_WORK_POINTS] = round & 4 ? 90 : MYR_UNLIMITED;
    myr_world *world = make_world(def, map);
    add_marker(world, "player", at(2, 16));
    myr_subject who = add_picker(world, "a", at(16, 15), 0.3F, PICKING(COVER(6), "picked"));
    myr_vec3 point = pick_with_physics(&host, world, who);
    first = round ? first : point;
    assert_memory_equal(&point, &first, sizeof point);
    assert_between(point.z, 18.5, 19.5);
    assert_false(myr_terrain_is_clear(host.walls, at(2, 16), at(point.x, point.z - 0.3F), 0));
    assert_true(myr_world_stats(world)->peak_work[MYR_WORK_RAYS] <= def.budgets[MYR_WORK_RAYS]);
    myr_world_destroy(world);
    myr_terrain_destroy(host.walls);
  }
}

TEST(what_cannot_wait_for_the_games_own_rays_is_refused) {
  static physics host = {.delay = 1, .loses = 1};
  myr_world_def def = world_def();
  def.request_rays = take_rays;
  def.context = &host;
  myr_world *world = make_world(def, NULL);
  add_marker(world, "player", at(2, 16));
  myr_subject who = add_picker(world, "a", at(16, 15), 0.3F, PICKING(COVER(6), "picked"));
  myr_brain *brain = load_brain("{`root`: {`type`: `condition`, `when`: `hidden(self, player)`}}");
  assert_int_equal(myr_population_set_brain(world, myr_member_population(world, who), brain),
                   MYR_INVALID);
  assert_contains(myr_world_error(world)->message, "use sees()");
  myr_point_query query = {sizeof query, .threat_count = 1, .threats = &(myr_vec3){0}};
  assert_int_equal(myr_world_pick_points(world, &query, &who, 1, &(myr_place){0}), MYR_INVALID);
  assert_contains(myr_world_error(world)->message, "cast those rays in its `score`");
  myr_brain_destroy(brain);
  myr_world_destroy(world);
}

TEST(it_picks_on_any_floor_that_it_can_reach) {
  myr_world *world = make_world(world_def(), level_ground(bake_viaduct(0)));
  add_marker(world, "player", (myr_vec3){28, 4, 4}); /* on the block that has no ramp */
#define TOWARDS_PLAYER(keys)                                                                       \
  PICKING(PICK("`radius`: 30, " keys "`when`: `!hidden(candidate, player)`, `considerations`: "    \
               "[{`input`: `distance(candidate, above)`, `range`: [200, 0]}]"),                    \
          "going")
  add_marker(world, "above", (myr_vec3){22, 90, 4});
  myr_subject high = add_picker(world, "a", at(14, 15), 0.3F, TOWARDS_PLAYER(""));
  myr_subject low = add_picker(world, "b", at(15, 15), 0.3F, TOWARDS_PLAYER("`climb`: 1, "));
  run_ticks(world, 900);
  assert_string_equal(inspect(world, high).state, "there");
  assert_string_equal(inspect(world, low).state, "there");
  assert_near(inspect(world, high).position.y, 4, 0.1);
  assert_between(inspect(world, high).position.x, 9, 10);
  assert_near(inspect(world, low).position.y, 0, 0.1);
  myr_world_destroy(world);
}

/* From the west: a room, a wall with a slow link over it, a room that ends in fire, a locked door,
 * and a room. */
TEST(it_reaches_by_its_own_keys_and_from_the_end_of_its_link) {
  myr_terrain *model = varied_ground(1, 1, 1), *terrain;
  myr_material_def materials[MATERIALS];
  for (uint32_t i = 0; i < MATERIALS; i++)
    materials[i] = *myr_terrain_material(model, i);
  myr_link_def link;
  myr_door_def door = {sizeof door, .name = "gate", .low = at(20, 0), .high = at(21, 6), .keys = 1};
  myr_link_def_init(&link, sizeof link);
  link.from = at(8, 3);
  link.to = at(13, 3);
  link.seconds = 5;
  myr_terrain_def map = {sizeof map,
                         .width = 30,
                         .depth = 6,
                         .cell_size = 1,
                         .materials = materials,
                         .material_count = MATERIALS,
                         .links = &link,
                         .link_count = 1,
                         .doors = &door,
                         .door_count = 1};
  assert_ok(myr_terrain_create(&map, &terrain, NULL));
  add_wall(terrain, 9, 0, 12, 6);
  paint(terrain, FIRE, 18, 0, 20, 6);
  myr_world *world = make_world(world_def(), terrain);
  add_marker(world, "east", at(40, 3));
  myr_subject who = add_picker(world, "a", at(7, 3), 0.3F,
                               PICKING(PICK("`radius`: 30, `considerations`: [{`input`: "
                                            "`distance(candidate, east)`, `range`: [50, 0]}]"),
                                       "going"));
  run_ticks(world, 180);
  assert_int_equal(inspect(world, who).link, 0);
  assert_near(myr_member_picked_point(world, who).position.x, 17.5, 0.01);
  assert_ok(myr_member_set_keys(world, who, 1));
  assert_ok(myr_member_force_state(world, who, "picking"));
  run_ticks(world, 30);
  assert_int_equal(inspect(world, who).link, 0);
  assert_near(myr_member_picked_point(world, who).position.x, 29.5, 0.01);
  myr_terrain_destroy(model);
  myr_world_destroy(world);
}

TEST(a_search_of_any_radius_ends_on_the_open_plane) {
  myr_world *world = make_world(world_def(), NULL);
  myr_subject who = add_picker(world, "a", at(3, 3), 0.3F,
                               PICKING(PICK("`radius`: `target_distance`"), "picked"));
  assert_string_equal(run_until_out_of(world, who, "picking"), "picked");
  assert_true(myr_world_seconds(world) < 1);
  myr_world_destroy(world);
}

static uint32_t check_leases(myr_world *world, const myr_population_id *populations) {
  static myr_vec3 points[1400];
  static float radii[1400];
  uint32_t count = 0;
  for (int i = 0; i < 2; i++) {
    const myr_members *m = myr_population_members(world, populations[i]);
    for (uint32_t row = 0; row < m->count; row++) {
      myr_place held = myr_member_picked_point(world, myr_members_subject(m, row));
      for (uint32_t k = 0; held.known && k < count; k++)
        assert_true(ground_distance(points[k], held.position) >= radii[k] + m->radius[row]);
      points[count] = held.position;
      radii[count] = m->radius[row];
      count += held.known;
    }
  }
  return count;
}

static void add_two_kinds(myr_world *world, uint32_t count, const char *brain,
                          myr_population_id *ids) {
  for (int i = 0; i < 2; i++) {
    myr_population_def def = swarm_def(count);
    def.name = i ? "large" : "small";
    def.radius = (myr_trait){.low = 0.2F, .high = i ? 0.45F : 0.3F};
    def.spawn = (myr_area){1, 1, 28, 31};
    def.think_interval = 0;
    ids[i] = add_swarm(world, def, brain);
  }
}

TEST(all_who_pick_at_once_differ_on_any_thread_count) {
  uint64_t hashes[2];
  for (int run = 0; run < 2; run++) {
    myr_pool *pool;
    myr_population_id ids[2];
    myr_world_def def = world_def();
    assert_ok(myr_pool_create(1 + run * 2, NULL, &pool, NULL));
    def.jobs = myr_pool_jobs(pool);
    def.budgets[MYR_WORK_POINTS] = MYR_UNLIMITED;
    myr_world *world = make_world(def, NULL);
    add_two_kinds(world, 600, PICKING(PICK("`radius`: 2, " NEAREST), "picked"), ids);
    run_ticks(world, 1);
    assert_true(check_leases(world, ids) > 600);
    run_ticks(world, 3);
    hashes[run] = myr_world_hash(world);
    assert_int_equal(myr_world_stats(world)->allocations_while_stepping, 0);
    myr_world_destroy(world);
    myr_pool_destroy(pool);
  }
  assert_int_equal(hashes[0], hashes[1]);
}

#define RESTLESS(first)                                                                            \
  "{`facts`: {`spot`: [0, 0]}, `root`: {`type`: `sequence`, `children`: [" first COVER(            \
      4) ", {`type`: `move_to`, `point`: `spot`}, {`type`: `wait`, `seconds`: 0.3}]}}"

static void disturb(myr_world *world, uint64_t seed, const myr_population_id *ids,
                    myr_brain *const *brains) {
  myr_population_id id = ids[next_random(&seed) % 2];
  myr_subject who = member(world, id, next_random(&seed) % 12);
  float x = 1 + next_random(&seed) % 27, z = 4 + next_random(&seed) % 27;
  myr_point_query query;
  myr_point_query_init(&query, sizeof query);
  query.radius = 2;
  switch (next_random(&seed) % 24) {
  case 0: myr_member_retire(world, who); break;
  case 1: myr_population_resize(world, id, 12); break;
  case 2: myr_population_set_brain(world, id, brains[next_random(&seed) % 2]); break;
  case 3: myr_world_fill(world, (myr_area){x, z, x + 1, z + 1}, next_random(&seed) % 2); break;
  case 4: myr_member_teleport(world, who, at(x, z)); break;
  case 5: myr_world_pick_points(world, &query, &who, 1, &(myr_place){0}); break;
  case 6: myr_population_pause(world, id, next_random(&seed) % 4 == 0); break;
  default: break;
  }
  run_ticks(world, 1);
}

/* With everybody else gone, the best point of all must be free again. */
static void assert_nothing_leaks(myr_world *world, const myr_population_id *ids,
                                 const myr_vec3 *once_held) {
  for (int i = 0; i < 2; i++) {
    assert_ok(myr_population_pause(world, ids[i], false));
    assert_ok(myr_population_resize(world, ids[i], 0));
  }
  assert_ok(myr_world_fill(world, (myr_area){0, 0, SIDE, SIDE}, 0));
  myr_subject last = add_picker(world, "last", at(9, 1), 0.2F, PICKING(COVER(0), "picked"));
  myr_point_query query;
  myr_place point;
  myr_point_query_init(&query, sizeof query);
  query.radius = 0;
  query.around = once_held;
  assert_ok(myr_world_pick_points(world, &query, &last, 1, &point));
  assert_true(point.known);
}

TEST(no_two_share_a_point_whatever_befalls_them) {
  myr_brain *brains[] = {load_brain(RESTLESS("")),
                         load_brain(RESTLESS("{`type`: `wait`, `seconds`: 0.1}, "))};
  for (uint64_t round = 1; round <= SEEDS(6); round++) {
    uint64_t seed = round;
    myr_world_def def = world_def();
    myr_population_id ids[2];
    myr_snapshot *snapshot;
    myr_vec3 once_held = at(NAN, NAN);
    def.budgets[MYR_WORK_POINTS] = round % 2 ? 150 : 3000;
    myr_world *world = make_world(def, pillared_ground(&seed, 9));
    add_marker(world, "player", at(14, 2));
    add_two_kinds(world, 12, RESTLESS(""), ids);
    assert_ok(myr_snapshot_create(world, &snapshot));
    for (uint64_t tick = round * 1000; tick < round * 1000 + 300; tick += 50) {
      assert_ok(myr_snapshot_take(snapshot));
      saved_game saved = save_game(world);
      uint64_t hashes[3];
      for (int again = 0; again < 3; again++) {
        if (again)
          assert_ok(again == 1
                        ? myr_snapshot_restore(snapshot)
                        : myr_world_load(world, saved.bytes, saved.size, MYR_LOAD_SAVED_BRAINS));
        for (int i = 0; i < 50; i++) {
          disturb(world, tick + i, ids, brains);
          check_leases(world, ids);
        }
        hashes[again] = myr_world_hash(world);
        assert_int_equal(hashes[again], hashes[0]);
      }
      free(saved.bytes);
      for (uint32_t slot = 0; slot < 12; slot++) {
        myr_place held = myr_member_picked_point(world, member(world, ids[0], slot));
        once_held = held.known ? held.position : once_held;
      }
    }
    assert_nothing_leaks(world, ids, &once_held);
    myr_snapshot_destroy(snapshot);
    myr_world_destroy(world);
  }
  myr_brain_destroy(brains[0]);
  myr_brain_destroy(brains[1]);
}

static float eastwards(void *world, myr_subject who, myr_vec3 candidate) {
  assert_int_equal(myr_member_retire(world, who), MYR_BUSY);
  return candidate.x;
}

TEST(the_game_picks_for_many_in_one_call) {
  myr_terrain *terrain = open_ground(SIDE, SIDE, 1);
  add_wall(terrain, 10, 10, 14, 11);
  myr_world *world = make_world(world_def(), terrain);
  myr_population_def def = swarm_def(8);
  def.spawn = (myr_area){10, 14, 14, 16};
  myr_population_id plain = add_swarm(world, def, stand_idle);
  def.name = "able";
  def.capabilities = MYR_CAPABILITY_POINTS;
  myr_population_id ids[] = {add_swarm(world, def, stand_idle), plain};
  run_ticks(world, 1);
  myr_subject members[8], other = member(world, plain, 0);
  myr_place points[8];
  for (uint32_t i = 0; i < 8; i++)
    members[i] = member(world, ids[0], i);
  myr_point_query query;
  myr_point_query_init(&query, sizeof query);
  query.threats = &(myr_vec3){12, 0, 2};
  query.threat_count = 1;
  query.score = eastwards;
  query.context = world;
  assert_int_equal(myr_world_pick_points(world, &query, &other, 1, points), MYR_INVALID);
  assert_contains(myr_world_error(world)->message, "MYR_CAPABILITY_POINTS");
  assert_ok(myr_world_pick_points(world, &query, members, 4, points));
  assert_ok(myr_world_pick_points(world, &query, members + 4, 4, points + 4));
  for (uint32_t i = 0; i < 8; i++)
    assert_true(points[i].known && points[i].position.x > 14 &&
                is_body_hidden(world, *query.threats, points[i].position, 0.3F));
  run_ticks(world, 1);
  assert_int_equal(check_leases(world, ids), 8);
  assert_ok(myr_world_release_points(world, members, 3));
  run_ticks(world, 1);
  assert_int_equal(check_leases(world, ids), 5);
  myr_world_destroy(world);
}

TEST(why_tells_of_the_point_and_its_scores) {
  char text[600];
  myr_terrain *terrain = open_ground(SIDE, SIDE, 1);
  add_wall(terrain, 10, 8, 11, 13);
  myr_world *world = make_world(world_def(), terrain);
  add_marker(world, "player", at(2, 10.5F));
  myr_subject who = add_picker(world, "a", at(9, 10.5F), 0.3F, PICKING(COVER(5), "picked"));
  assert_ok(myr_world_watch(world, who));
  run_until_out_of(world, who, "picking");
  myr_world_explain(world, text, sizeof text);
  assert_contains(text, "chose (11.5, 8), which scores 0.945 (distance(candidate) = 5.54138 gives "
                        "0.945), among those where hidden(candidate, player)");
  who = add_picker(world, "b", at(3, 20), 0.3F, PICKING(COVER(5), "picked"));
  assert_ok(myr_world_watch(world, who));
  run_until_out_of(world, who, "picking");
  myr_world_explain(world, text, sizeof text);
  assert_contains(text, "can reach no free point within 5 m");
  myr_brain *wrong = load_brain("{`facts`: {`spot`: null}, `root`: " COVER(5) "}");
  assert_int_equal(myr_population_set_brain(world, myr_member_population(world, who), wrong),
                   MYR_INVALID);
  assert_contains(myr_world_error(world)->message, "'spot' is a subject");
  myr_brain_destroy(wrong);
  myr_world_destroy(world);
}

RUN_TESTS(T(cover_is_from_the_games_own_rays_however_late_they_are),
          T(what_cannot_wait_for_the_games_own_rays_is_refused),
          T(cover_that_is_a_short_walk_away_beats_what_is_just_behind_a_wall),
          T(it_finds_the_best_cover_under_any_budget), T(one_nook_in_a_large_yard_hides_one_body),
          T(those_who_hold_their_cover_leave_a_way_in_for_the_rest),
          T(a_late_answer_is_still_cover_from_one_who_has_moved),
          T(it_picks_on_any_floor_that_it_can_reach),
          T(it_reaches_by_its_own_keys_and_from_the_end_of_its_link),
          T(a_search_of_any_radius_ends_on_the_open_plane),
          T(all_who_pick_at_once_differ_on_any_thread_count),
          T(no_two_share_a_point_whatever_befalls_them), T(the_game_picks_for_many_in_one_call),
          T(why_tells_of_the_point_and_its_scores))
