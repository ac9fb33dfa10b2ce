/* Random games are played and saved, and loaded into other random games. A plain model says what
 * the map and each member must then be. */
#include "damage.h"

enum { KINDS = 4, MOST = 24, WIDTH = 24 };
static const char *const kinds[KINDS] = {"ants", "bees", "cats", "dogs"};

static const char *const walker =
    "{`root`: {`type`: `selector`, `children`: [{`type`: `move_to`, `point`: `target`, `route`: "
    "`field`}, {`type`: `patrol`}]}}";
static const char *const router = "{`root`: {`type`: `patrol`, `radius`: 20}}";
static const char *const percher =
    "{`root`: {`type`: `parallel`, `children`: [{`type`: `perch`}, {`type`: `steer`, `behaviours`: "
    "[{`type`: `wander`}]}]}}";

static uint32_t pick(uint64_t *seed, uint32_t count) {
  return next_random(seed) % count;
}

static myr_area any_area(uint64_t *seed) {
  float x = (float)pick(seed, WIDTH), z = (float)pick(seed, WIDTH);
  return (myr_area){x, z, x + 1 + (float)pick(seed, 5), z + 1 + (float)pick(seed, 3)};
}

static myr_terrain *any_map(uint64_t seed) {
  myr_terrain *terrain = varied_ground(WIDTH + pick(&seed, 2) * 4, WIDTH, 1);
  for (uint32_t i = 0; i < 14; i++)
    assert_ok(myr_terrain_fill(terrain, any_area(&seed), pick(&seed, MATERIALS), NULL));
  return terrain;
}

static void add_any(myr_world *world, const char *name, uint64_t *seed) {
  static const myr_column_spec columns[] = {{"serial", MYR_COLUMN_INT32},
                                            {"friend", MYR_COLUMN_SUBJECT}};
  myr_population_def def = swarm_def(1 + pick(seed, MOST));
  def.name = name;
  def.count -= pick(seed, def.count) / 2;
  def.columns = columns;
  def.column_count = 2;
  def.sees = pick(seed, 4) ? MYR_CATEGORY_MEMBER : 0;
  def.memory_capacity = 1 + pick(seed, 4);
  def.ray_capacity = 8 << pick(seed, 4);
  def.route_points = 2 + pick(seed, 3);
  def.route_capacity = pick(seed, 2) ? 3 : MYR_UNLIMITED;
  def.radius.low = def.radius.high = pick(seed, 3) ? 0.3F : 0.7F;
  def.speed.low = def.speed.high = (float)(2 + pick(seed, 2));
  def.leader_range = (float)(pick(seed, 2) * 4);
  def.dig_rate = (float)(pick(seed, 2) * 9);
  def.flies = !pick(seed, 4);
  def.takes_perches = pick(seed, 2);
  def.acceleration = def.flies ? 0 : (float)(pick(seed, 2) * 4);
  def.turn_rate = def.flies ? 0 : (float)(pick(seed, 2) * 3);
  add_swarm(world, def, def.flies || def.takes_perches ? percher : pick(seed, 2) ? walker : router);
}

static myr_world *any_game(uint64_t seed, uint64_t map, uint32_t tag,
                           const myr_allocator *allocator) {
  myr_world_def def = world_def();
  def.tag = tag;
  def.allocator = allocator ? *allocator : def.allocator;
  def.perch_capacity = 4 + pick(&seed, 3) * 6;
  def.field_capacity = 1 + pick(&seed, 3);
  def.command_capacity = 100 + pick(&seed, 2) * 400;
  def.budgets[MYR_WORK_ROUTE_NODES] = def.budgets[MYR_WORK_RAYS] = 3;
  def.budgets[MYR_WORK_SLOT_SCANS] = 5;
  myr_world *world = make_world(def, any_map(map));
  for (uint32_t i = 0; i < def.perch_capacity; i++)
    assert_ok(myr_world_set_perch(world, i,
                                  &(myr_perch){{1.5F * (float)i, 0, 9}, {0, 1, 0}, 0, 1, 1, 0.3F}));
  for (uint32_t i = 0, first = pick(&seed, KINDS), step = 1 + pick(&seed, 2) * 2; i < KINDS; i++)
    if (!i || pick(&seed, 4))
      add_any(world, kinds[(first + i * step) % KINDS], &seed);
  return world;
}

static myr_subject anybody(myr_world *world, uint64_t *seed) {
  return myr_population_subject(world, myr_world_population(world, pick(seed, KINDS)),
                                pick(seed, MOST));
}

static void *cell_of(myr_world *world, myr_subject who, uint32_t column, size_t size) {
  uint32_t row = myr_member_row(world, who);
  return row == MYR_NONE ? NULL
                         : (char *)myr_population_members(world, myr_member_population(world, who))
                                   ->columns[column] +
                               row * size;
}

/* 0 for nobody. */
static int32_t serial_of(myr_world *world, myr_subject who) {
  const int32_t *serial = cell_of(world, who, 0, sizeof *serial);
  return serial ? *serial : 0;
}

/* It ends with commands in the queue, and gives everybody a serial number and a friend. */
static void play(myr_world *world, uint64_t seed, myr_subject everybody[KINDS * MOST + 1]) {
  for (uint32_t round = 0; round < 12; round++) {
    run_ticks(world, 9);
    myr_world_fill(world, any_area(&seed), pick(&seed, MATERIALS));
    myr_world_damage(world, any_area(&seed), 4);
    myr_world_post_noise(world, (myr_noise){at(5, 5), 1, 1});
    myr_member_retire(world, anybody(world, &seed));
    myr_population_spawn(world, myr_world_population(world, pick(&seed, KINDS)), NULL, NULL);
  }
  for (int32_t serial = 1; serial <= KINDS * MOST; serial++) {
    myr_subject who = everybody[serial] = myr_population_subject(
        world, myr_world_population(world, (serial - 1) / MOST), (serial - 1) % MOST);
    if (!who.generation)
      continue;
    *(int32_t *)cell_of(world, who, 0, 4) = serial;
    *(myr_subject *)cell_of(world, who, 1, sizeof who) = anybody(world, &seed);
  }
}

static void check_map(const myr_terrain *then, const myr_terrain *played, const myr_terrain *now,
                      const myr_terrain *loaded) {
  for (int32_t z = 0; z < WIDTH; z++)
    for (int32_t x = 0; x < (int32_t)myr_terrain_width(now); x++) {
      bool was_there = x < (int32_t)myr_terrain_width(then);
      myr_material saved = myr_terrain_cell(played, x, z);
      myr_material wanted =
          saved != myr_terrain_cell(then, x, z) ? saved : myr_terrain_cell(now, x, z);
      assert_int_equal(myr_terrain_cell(loaded, x, z), wanted);
      assert_near(myr_terrain_hit_points(loaded, x, z),
                  myr_terrain_hit_points(was_there && wanted == saved ? played : now, x, z), 0);
    }
}

/* One that the load left out has no serial number in the new world. */
static void check_same(myr_world *old, myr_subject then, myr_world *world, myr_subject now,
                       const bool *is_kept) {
  int32_t serial = serial_of(old, then);
  assert_int_equal(serial_of(world, now), is_kept[serial] ? serial : 0);
}

static void check_member(myr_world *old, myr_subject then, myr_world *world, myr_subject now,
                         const bool *is_kept) {
  myr_memory before[4], after[4];
  uint32_t count = myr_member_memory(world, now, after, 4), matched = 0;
  uint32_t earlier = myr_member_memory(old, then, before, 4);
  for (uint32_t i = 0; i < earlier && matched < count; i++)
    if (is_kept[serial_of(old, before[i].subject)])
      check_same(old, before[i].subject, world, after[matched++].subject, is_kept);
  assert_int_equal(matched, count);
  check_same(old, *(myr_subject *)cell_of(old, then, 1, sizeof then), world,
             *(myr_subject *)cell_of(world, now, 1, sizeof now), is_kept);
  myr_vec3 was = inspect(old, then).position, is = inspect(world, now).position;
  const myr_members *members = myr_population_members(world, myr_member_population(world, now));
  if (members->vy || !is_solid_at(myr_world_terrain(world), was))
    assert_near(ground_distance(was, is), 0, 0);
  else if (!is_solid_at(myr_world_terrain(old), was))
    assert_false(is_solid_at(myr_world_terrain(world), is));
}

static void check_members(myr_world *old, const myr_subject *everybody, myr_world *world) {
  bool is_kept[KINDS * MOST + 1] = {0};
  myr_subject found[KINDS * MOST + 1];
  uint32_t missing = 0, told = 0;
  for (uint32_t i = 0; i < KINDS * MOST; i++) {
    myr_subject who =
        myr_population_subject(world, myr_world_population(world, i / MOST), i % MOST);
    is_kept[serial_of(world, who)] = who.generation != 0;
    found[serial_of(world, who)] = who;
  }
  is_kept[0] = false;
  for (uint32_t serial = 1; serial <= KINDS * MOST; serial++)
    if (is_kept[serial])
      check_member(old, everybody[serial], world, found[serial], is_kept);
    else
      missing += everybody[serial].generation != 0;
  myr_omission o;
  for (uint32_t i = 0; myr_world_omission(world, i, &o, sizeof o); i++)
    told += o.type == MYR_OMITTED_POPULATION || o.type == MYR_OMITTED_MEMBERS ? o.count : 0;
  assert_between(told, missing, missing + 1); /* one may have been about to spawn */
}

static void load_updated(myr_world *world, saved_game saved) {
  if (myr_world_load(world, saved.bytes, saved.size, MYR_LOAD_UPDATED) != MYR_OK)
    fail_msg("%s", myr_world_error(world)->message);
}

TEST(any_game_loads_into_any_other) {
  for (uint64_t seed = 1; seed <= SEEDS(150); seed++) {
    uint64_t map = seed % 4 ? seed + 1000 : seed;
    uint32_t tag = seed % 3 ? 0 : 7;
    myr_world *old = any_game(seed, seed, tag, NULL),
              *world = any_game(seed + 1000, map, tag, NULL);
    myr_terrain *then = any_map(seed), *now = any_map(map);
    myr_subject everybody[KINDS * MOST + 1];
    play(old, seed, everybody);
    saved_game saved = save_game(old);
    for (uint32_t round = 0; round < 2; round++) { /* the second is into a game under way */
      load_updated(world, saved);
      check_map(then, myr_world_terrain(old), now, myr_world_terrain(world));
      check_members(old, everybody, world);
      run_ticks(world, 30);
    }
    free(saved.bytes);
    saved = save_game(world);
    assert_ok(myr_world_load(world, saved.bytes, saved.size, MYR_LOAD_EXACT));
    free(saved.bytes);
    myr_terrain_destroy(then);
    myr_terrain_destroy(now);
    myr_world_destroy(old);
    myr_world_destroy(world);
  }
}

TEST(with_no_patch_the_game_goes_on_exactly) {
  for (uint64_t seed = 1; seed <= SEEDS(20); seed++) {
    myr_world *old = any_game(seed, seed, 0, NULL), *world = any_game(seed, seed, 0, NULL);
    myr_subject everybody[KINDS * MOST + 1];
    play(old, seed, everybody);
    saved_game saved = save_game(old);
    load_updated(world, saved);
    assert_false(myr_world_omission(world, 0, &(myr_omission){0}, sizeof(myr_omission)));
    run_ticks(old, 30);
    run_ticks(world, 30);
    assert_int_equal(myr_world_hash(world), myr_world_hash(old));
    free(saved.bytes);
    myr_world_destroy(old);
    myr_world_destroy(world);
  }
}

TEST(a_damaged_save_is_refused_or_steps) {
  uint32_t loaded = 0, tried = 0;
  for (uint64_t seed = 1, random = 5; seed <= SEEDS(12); seed++) {
    myr_world *old = any_game(seed, seed, seed % 2, NULL);
    myr_world *world = any_game(seed + 1000, seed + 1000, seed % 2, NULL);
    myr_subject everybody[KINDS * MOST + 1];
    play(old, seed, everybody);
    for (uint32_t round = 0; round < 40; round++, tried++) {
      saved_game saved = save_game(old);
      uint64_t hash = myr_world_hash(world);
      damage_save(saved, &random);
      bool is_loaded = myr_world_load(world, saved.bytes, saved.size, MYR_LOAD_UPDATED) == MYR_OK;
      assert_true(is_loaded || myr_world_hash(world) == hash);
      loaded += is_loaded;
      run_ticks(world, 5);
      free(saved.bytes);
    }
    myr_world_destroy(old);
    myr_world_destroy(world);
  }
  assert_between(loaded, tried * 0.2, tried * 0.95);
}

TEST(a_patched_load_that_runs_out_of_memory_changes_nothing) {
  counter count = {0};
  myr_allocator allocator = counting_allocator(&count);
  myr_world *old = any_game(3, 3, 7, NULL), *world = any_game(1003, 4, 7, &allocator);
  myr_subject everybody[KINDS * MOST + 1];
  play(old, 3, everybody);
  run_ticks(world, 5);
  saved_game saved = save_game(old);
  uint64_t hash = myr_world_hash(world);
  myr_population_id first = myr_world_population(world, 0);
  myr_status status = MYR_OUT_OF_MEMORY;
  for (size_t nth = 1; status != MYR_OK; nth++) {
    assert_true(status == MYR_OUT_OF_MEMORY && myr_world_hash(world) == hash);
    assert_int_equal(myr_world_population(world, 0).index, first.index);
    count.fail_at = count.calls + nth;
    status = myr_world_load(world, saved.bytes, saved.size, MYR_LOAD_UPDATED);
  }
  check_members(old, everybody, world);
  free(saved.bytes);
  myr_world_destroy(old);
  myr_world_destroy(world);
  assert_all_released(&count);
}

RUN_TESTS(T(a_damaged_save_is_refused_or_steps), T(any_game_loads_into_any_other),
          T(with_no_patch_the_game_goes_on_exactly),
          T(a_patched_load_that_runs_out_of_memory_changes_nothing))
