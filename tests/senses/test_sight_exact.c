/* Sight against brute force, over random walls, densities, tiers, budgets and hosts. */
#include "support.h"

enum { SIDE = 48, MOST_TARGETS = 900, WATCHERS = 24, MOST_OPEN_RAYS = 2048 };
#define FOE (MYR_CATEGORY_ACTOR << 4)

static uint32_t below(uint64_t *seed, uint32_t count) {
  return next_random(seed) % count;
}

static myr_terrain *random_walls(uint64_t *seed) {
  myr_terrain *terrain = open_ground(SIDE, SIDE, 1);
  for (uint32_t left = below(seed, 4) * 14; left; left--) {
    float x = (float)below(seed, SIDE), z = (float)below(seed, SIDE);
    float length = (float)(1 + below(seed, 12));
    bool along_x = below(seed, 2);
    add_wall(terrain, x, z, x + (along_x ? length : 1), z + (along_x ? 1 : length));
  }
  return terrain;
}

/* Spread out, in clumps, in heaps, or on a lattice that makes ties. */
static myr_vec3 random_place(uint64_t *seed, uint32_t layout) {
  myr_vec3 p = {random_between(seed, 0, SIDE), 0, random_between(seed, 0, SIDE)};
  float clump = 5.5F + 12 * (float)below(seed, 4), scale = layout == 1 ? 0.05F : 0;
  if (layout == 3)
    return at(floorf(p.x) + 0.5F, floorf(p.z) + 0.5F);
  p.y = layout == 4 ? random_between(seed, 0, 20) : 0;
  return (layout == 1 || layout == 2) && below(seed, 20)
             ? at(clump + p.x * scale, clump + p.z * scale)
             : p;
}

typedef struct viewer {
  const myr_terrain *terrain;
  myr_vec3 eye;
  float facing, field_of_view, range;
} viewer;

static float distance_to(const viewer *v, myr_vec3 p) {
  float x = p.x - v->eye.x, y = p.y - v->eye.y, z = p.z - v->eye.z;
  return sqrtf(x * x + y * y + z * z);
}

static bool is_visible(const viewer *v, myr_vec3 p) {
  float x = p.x - v->eye.x, z = p.z - v->eye.z;
  return distance_to(v, p) <= v->range &&
         (v->field_of_view > 6.28F || x * cosf(v->facing) + z * sinf(v->facing) >=
                                          cosf(v->field_of_view / 2) * sqrtf(x * x + z * z)) &&
         myr_terrain_is_clear(v->terrain, v->eye, p, 0);
}

/* Writes the indices of the nearest visible targets, and of equals the first. */
static uint32_t brute_force(const viewer *v, const myr_vec3 *targets, uint32_t count,
                            uint32_t capacity, uint32_t found[MYR_MAX_MEMORY + 1]) {
  uint32_t kept = 0;
  for (uint32_t i = 0; i < count; i++) {
    if (!is_visible(v, targets[i]))
      continue;
    uint32_t place = kept;
    for (; place && distance_to(v, targets[found[place - 1]]) > distance_to(v, targets[i]); place--)
      found[place] = found[place - 1];
    found[place] = i;
    kept += kept < capacity;
  }
  return kept;
}

static viewer random_viewer(uint64_t *seed, const myr_terrain *terrain, float field_of_view) {
  return (viewer){terrain, random_place(seed, below(seed, 2) * 3), random_between(seed, -3, 3),
                  field_of_view, random_between(seed, 1, 50)};
}

static float random_field_of_view(uint64_t *seed) {
  return below(seed, 2) ? 6.2831853F : random_between(seed, 0.3F, 6);
}

/* ---- Without a world ---- */

typedef struct lookout {
  myr_sight_def def;
  myr_sight *sight;
  myr_spatial_hash *hash;
  myr_terrain *terrain;
  viewer viewers[WATCHERS];
  myr_observers observers;
  uint64_t ids[WATCHERS];
  float x[WATCHERS], y[WATCHERS], z[WATCHERS], facing_x[WATCHERS], facing_z[WATCHERS],
      range[WATCHERS];
  myr_time now, due[WATCHERS], looked[WATCHERS];
  myr_sighting memory[WATCHERS * MYR_MAX_MEMORY];
  myr_vec3 targets[MOST_TARGETS];
  uint32_t target_count;
} lookout;

static void set_viewer(lookout *l, uint32_t row, viewer v) {
  l->viewers[row] = v;
  l->ids[row] = 10000 + row;
  l->x[row] = v.eye.x;
  l->z[row] = v.eye.z;
  l->facing_x[row] = cosf(v.facing);
  l->facing_z[row] = sinf(v.facing);
  l->range[row] = v.range;
}

static void open_lookout(lookout *l, uint32_t watchers, float cell_size) {
  myr_spatial_hash_def hash;
  myr_spatial_hash_def_init(&hash, sizeof hash);
  hash.cell_size = cell_size;
  l->observers =
      (myr_observers){sizeof l->observers, watchers,    l->ids,   l->x,   l->y,      l->z,
                      l->facing_x,         l->facing_z, l->range, l->due, l->looked, l->memory};
  assert_ok(myr_sight_create(&l->def, &l->sight, NULL));
  assert_ok(myr_spatial_hash_create(&hash, &l->hash, NULL));
}

static void index_targets(lookout *l) {
  static myr_shape shapes[MOST_TARGETS];
  for (uint32_t i = 0; i < l->target_count; i++)
    shapes[i] = (myr_shape){.centre = l->targets[i], .category = 1U << i % 3, .id = i + 1};
  assert_ok(myr_spatial_hash_build(l->hash, shapes, l->target_count, NULL));
}

static void tick_lookout(lookout *l, uint32_t rays) {
  l->now += myr_time_from_seconds(DT);
  myr_sight_begin(l->sight, l->now, DT);
  myr_sight_look(l->sight, &l->observers, l->hash, 5, rays);
  assert_true(myr_sight_cast(l->sight, l->terrain, rays) <= rays);
  myr_sight_remember(l->sight, &l->observers);
}

static void close_lookout(lookout *l) {
  myr_sight_destroy(l->sight);
  myr_spatial_hash_destroy(l->hash);
  myr_terrain_destroy(l->terrain);
}

static void check_lookout(const lookout *l, uint32_t row) {
  uint32_t wanted[MYR_MAX_MEMORY + 1], capacity = l->def.memory_capacity;
  uint32_t count = brute_force(&l->viewers[row], l->targets, l->target_count, capacity, wanted);
  for (uint32_t i = 0; i < capacity; i++)
    assert_int_equal(l->memory[row * capacity + i].id, i < count ? wanted[i] + 1 : 0);
}

TEST(a_sight_of_your_own_finds_the_nearest_visible_targets) {
  static lookout l;
  for (uint64_t run = 1, seed = 1; run <= SEEDS(40); seed = ++run) {
    l = (lookout){.terrain = random_walls(&seed)};
    l.target_count = below(&seed, MOST_TARGETS) >> below(&seed, 3) * 2;
    myr_sight_def_init(&l.def, sizeof l.def);
    l.def.field_of_view = random_field_of_view(&seed);
    l.def.memory_capacity = 1 + (below(&seed, MYR_MAX_MEMORY) >> below(&seed, 6));
    l.def.candidates = 1 + below(&seed, 12);
    l.def.ray_capacity = l.def.candidates + (below(&seed, 1000) >> below(&seed, 8));
    open_lookout(&l, 8, random_between(&seed, 2, 20));
    for (uint32_t i = 0; i < l.target_count; i++)
      l.targets[i] = random_place(&seed, run % 5);
    for (uint32_t row = 0; row < l.observers.count; row++)
      set_viewer(&l, row, random_viewer(&seed, l.terrain, l.def.field_of_view));
    index_targets(&l);
    uint32_t rays = below(&seed, 2) ? MYR_UNLIMITED : 1 + below(&seed, 50);
    for (uint32_t row = 0; row < l.observers.count; row++) {
      while (!l.looked[row] && l.now < myr_time_from_seconds(2000))
        tick_lookout(&l, rays);
      check_lookout(&l, row);
    }
    close_lookout(&l);
  }
}

/* The one in view swaps between near and far on every tick, so it would dodge a look that went on
 * outwards from where it had got to. */
TEST(a_long_look_misses_nobody_who_moves_meanwhile) {
  static lookout l;
  for (uint64_t run = 1, seed = 1; run <= SEEDS(12); seed = ++run) {
    l = (lookout){.terrain = open_ground(SIDE, SIDE, 1), .target_count = 300};
    add_wall(l.terrain, 25, 0, 26, SIDE);
    myr_sight_def_init(&l.def, sizeof l.def);
    l.def.memory_capacity = 1;
    open_lookout(&l, 1, 3);
    set_viewer(&l, 0, (viewer){l.terrain, at(24, 24), 0, 7, 30});
    for (uint32_t i = 0; i < l.target_count; i++)
      l.targets[i] = at(random_between(&seed, 26, 44), random_between(&seed, 14, 34));
    uint32_t runner = below(&seed, 300);
    for (uint32_t tick = 0; !l.looked[0]; tick++) {
      l.targets[runner] = at(tick % 2 ? 23 : random_between(&seed, 1, 15), 24);
      index_targets(&l);
      tick_lookout(&l, 1 + run * 3);
    }
    assert_int_equal(l.memory[0].id, runner + 1);
    close_lookout(&l);
  }
}

/* ---- In a world ---- */

typedef struct slow_host {
  myr_ray_request rays[MOST_OPEN_RAYS];
  uint32_t asked_at[MOST_OPEN_RAYS], count, tick, delay;
  uint32_t most_a_tick, loses_one_in; /* it drops the others; 0 for no such fault */
  uint64_t seed;
  bool ignores_blocked;
} slow_host;

static void keep_rays(void *context, myr_world *world, const myr_ray_request *rays,
                      uint32_t count) {
  slow_host *host = context;
  assert_true(host->count + count <= MOST_OPEN_RAYS);
  for (uint32_t i = 0; i < count; i++) {
    if ((host->most_a_tick && host->count >= host->most_a_tick) ||
        (host->loses_one_in && !below(&host->seed, host->loses_one_in)))
      continue;
    host->asked_at[host->count] = host->tick;
    host->rays[host->count++] = rays[i];
  }
}

static void answer_due_rays(slow_host *host, myr_world *world) {
  uint32_t done = 0;
  for (; done < host->count && host->tick - host->asked_at[done] >= host->delay; done++) {
    const myr_ray_request *ray = &host->rays[done];
    bool clear = myr_terrain_is_clear(myr_world_terrain(world), ray->from, ray->to, 0);
    if (clear || !host->ignores_blocked) /* a slow host has some twice, and the second is stale */
      assert_true(myr_world_answer_ray(world, ray, clear) == MYR_OK || host->delay > 600);
  }
  host->count -= done;
  memmove(host->rays, host->rays + done, host->count * sizeof *host->rays);
  memmove(host->asked_at, host->asked_at + done, host->count * sizeof *host->asked_at);
  host->tick++;
}

typedef struct field {
  myr_world *world;
  slow_host host;
  myr_population_id watchers, foes;
  viewer viewers[WATCHERS];
  myr_vec3 targets[MOST_TARGETS];
  uint32_t target_count, memory;
} field;

/* The host moves these, so they stay exactly where they are put, even in a wall. */
static myr_population_def placed(const char *name, const myr_placement *placements,
                                 uint32_t count) {
  myr_population_def def = swarm_def(count);
  def.name = name;
  def.host_moves = true;
  def.avoidance = MYR_AVOID_NONE;
  def.placements = placements;
  def.placement_count = count;
  def.sees = 0;
  return def;
}

static void add_foes(field *f) {
  static myr_placement placements[MOST_TARGETS];
  for (uint32_t i = 0; i < f->target_count; i++)
    placements[i] = (myr_placement){.position = f->targets[i]};
  myr_population_def def = placed("foes", placements, f->target_count);
  def.category = FOE;
  f->foes = add_swarm(f->world, def, stand_idle);
}

static void add_watchers(field *f, uint64_t *seed) {
  myr_placement placements[WATCHERS];
  myr_population_def def = placed("watchers", placements, WATCHERS);
  def.sees = FOE;
  def.field_of_view = random_field_of_view(seed);
  def.sight.low = def.sight.high = random_between(seed, 5, 50);
  def.memory_capacity = f->memory = below(seed, 2) ? 1 : 1 + below(seed, MYR_MAX_MEMORY);
  def.ray_capacity = below(seed, 3) ? def.ray_capacity : 40 + below(seed, 100);
  def.has_own_sight_budget = !below(seed, 5);
  def.perception_budget = 1 + below(seed, 9);
  def.ray_budget = below(seed, 2) ? MYR_UNLIMITED : 20 + below(seed, 200);
  for (uint32_t i = 0; i < WATCHERS; i++) {
    viewer *v = &f->viewers[i];
    *v = random_viewer(seed, myr_world_terrain(f->world), def.field_of_view);
    v->range = def.sight.low;
    placements[i] = (myr_placement){.position = v->eye, .has_facing = true, .facing = v->facing};
  }
  f->watchers = add_swarm(f->world, def, stand_idle);
}

static void open_field(field *f, uint64_t seed) {
  uint32_t layout = seed % 5, mode = seed / 5 % 4;
  *f = (field){.target_count = 1 + (below(&seed, MOST_TARGETS) >> below(&seed, 2) * 3)};
  myr_world_def def = world_def();
  def.budgets[MYR_WORK_PERCEPTION] = below(&seed, 2) ? MYR_UNLIMITED : 1 + below(&seed, 4);
  def.budgets[MYR_WORK_RAYS] = mode % 2 ? 20 + below(&seed, 200) : MYR_UNLIMITED;
  def.request_rays = mode >= 2 ? keep_rays : NULL;
  def.context = &f->host;
  f->host.delay = below(&seed, 4);
  f->world = make_world(def, random_walls(&seed));
  for (uint32_t i = 0; i < f->target_count; i++)
    f->targets[i] = random_place(&seed, layout);
  add_foes(f);
  add_watchers(f, &seed);
  assert_ok(myr_world_set_focus(f->world, 0, &(myr_vec3){-30 * (float)below(&seed, 3), 0, 0}));
}

static void tick_field(field *f) {
  run_ticks(f->world, 1);
  answer_due_rays(&f->host, f->world);
}

/* A memory may be empty for want of a look, but may hold nothing other than the right answer. */
static bool has_right_answer(field *f, uint32_t slot, const uint32_t *wanted, uint32_t count) {
  myr_memory memory[MYR_MAX_MEMORY];
  uint32_t seen =
      myr_member_memory(f->world, member(f->world, f->watchers, slot), memory, MYR_MAX_MEMORY);
  assert_true(seen == count || !seen);
  for (uint32_t i = 0; i < seen; i++) {
    assert_true(memory[i].visible);
    assert_int_equal(memory[i].subject.slot, wanted[i]);
  }
  return seen == count;
}

static void check_field(field *f) {
  for (uint32_t tick = 0; tick < 30; tick++)
    tick_field(f);
  for (uint32_t slot = 0; slot < WATCHERS; slot++) {
    uint32_t wanted[MYR_MAX_MEMORY + 1];
    uint32_t count = brute_force(&f->viewers[slot], f->targets, f->target_count, f->memory, wanted);
    while (!has_right_answer(f, slot, wanted, count)) {
      assert_true(f->host.tick < 100000);
      tick_field(f);
    }
  }
  myr_world_destroy(f->world);
}

TEST(members_see_the_nearest_visible_targets_whatever_the_budgets) {
  static field f;
  for (uint64_t seed = 1; seed <= SEEDS(80); seed++) {
    open_field(&f, seed);
    check_field(&f);
  }
}

TEST(a_host_that_drops_rays_makes_no_look_wrong) {
  static field f;
  for (uint64_t run = 0; run < SEEDS(12); run++) {
    open_field(&f, run / 10 * 20 + 10 + run % 10); /* those with a host */
    f.host.seed = run + 1;
    f.host.delay = 0;
    f.host.loses_one_in = run % 2 ? 6 : 0;
    f.host.most_a_tick = run % 2 ? 0 : 12;
    check_field(&f);
  }
}

TEST(long_looks_survive_a_save) {
  static field f;
  for (uint64_t seed = 5; seed < 10; seed++) { /* those with a budget of rays, and no host */
    open_field(&f, seed);
    myr_world *loaded = f.world;
    open_field(&f, seed);
    run_ticks(f.world, 25);
    saved_game save = save_game(f.world);
    assert_ok(myr_world_load(loaded, save.bytes, save.size, MYR_LOAD_EXACT));
    for (uint32_t tick = 0; tick < 60; tick++) {
      assert_true(myr_world_hash(loaded) == myr_world_hash(f.world));
      run_ticks(f.world, 1);
      run_ticks(loaded, 1);
    }
    free(save.bytes);
    myr_world_destroy(loaded);
    myr_world_destroy(f.world);
  }
}

/* One watcher, with a wall and `hidden` foes to its right, and two foes further off to its left. */
static void open_ambush(field *f, uint32_t hidden, myr_world_def def) {
  uint64_t seed = 1;
  myr_terrain *terrain = open_ground(SIDE, SIDE, 1);
  add_wall(terrain, 25, 0, 26, SIDE);
  *f = (field){.target_count = hidden + 2, .targets = {at(15, 24), at(14.5F, 24)}};
  def.context = &f->host;
  f->world = make_world(def, terrain);
  for (uint32_t i = 2; i < f->target_count; i++)
    f->targets[i] = at(random_between(&seed, 26, 30), random_between(&seed, 20, 28));
  add_foes(f);
  myr_placement placement = {.position = at(24, 24)};
  myr_population_def watcher = placed("watchers", &placement, 1);
  watcher.sees = FOE;
  f->watchers = add_swarm(f->world, watcher, stand_idle);
}

static uint32_t slot_in_sight(field *f) {
  myr_memory memory;
  return myr_member_memory(f->world, member(f->world, f->watchers, 0), &memory, 1)
             ? memory.subject.slot
             : MYR_NONE;
}

TEST(a_crowd_behind_a_wall_takes_a_few_rays) {
  static field f;
  open_ambush(&f, MOST_TARGETS - 2, world_def());
  run_ticks(f.world, 13);
  assert_int_equal(slot_in_sight(&f), 0);
  assert_between(myr_world_stats(f.world)->peak_work[MYR_WORK_RAYS], 2, 4);
  myr_world_destroy(f.world);
}

TEST(a_host_that_takes_seconds_blinds_nobody) {
  static field f;
  for (uint32_t delay = 150; delay < 1000; delay *= 6) {
    myr_world_def def = world_def();
    def.request_rays = keep_rays;
    open_ambush(&f, 20, def);
    f.host.delay = delay;
    while (f.host.tick < delay * 3 + 50)
      tick_field(&f);
    assert_int_equal(slot_in_sight(&f), 0);
    myr_world_destroy(f.world);
  }
}

TEST(rays_that_a_host_never_answers_do_not_stop_sight) {
  static field f;
  myr_world_def def = world_def();
  def.request_rays = keep_rays;
  open_ambush(&f, 5, def);
  f.host.ignores_blocked = true;
  while (f.host.tick < 800)
    tick_field(&f);
  assert_int_equal(slot_in_sight(&f), 0);
  myr_world_destroy(f.world);
}

TEST(a_target_that_retires_during_a_look_is_never_its_answer) {
  static field f;
  for (uint32_t when = 1; when < 70; when++) {
    myr_world_def def = world_def();
    def.request_rays = when % 2 ? keep_rays : NULL;
    def.budgets[MYR_WORK_RAYS] = 6;
    open_ambush(&f, 150, def);
    while (f.host.tick < when)
      tick_field(&f);
    assert_ok(myr_member_retire(f.world, member(f.world, f.foes, 0)));
    do
      tick_field(&f);
    while (slot_in_sight(&f) == MYR_NONE && f.host.tick < 300);
    assert_int_equal(slot_in_sight(&f), 1);
    assert_ok(myr_world_remove_population(f.world, f.foes));
    assert_int_equal(slot_in_sight(&f), MYR_NONE);
    myr_world_destroy(f.world);
  }
}

static const char *const aim =
    "{`root`: {`type`: `utility`, `margin`: 0.1, `options`: [{`for_each_target`: true, `when`: "
    "`target_seen`, `considerations`: [{`input`: `target_distance`, `range`: [20, 0]}], `do`: "
    "{`type`: `sequence`, `children`: [{`type`: `wait`, `name`: `aim`, `seconds`: 1.5}, "
    "{`type`: `idle`, `name`: `done`}]}}]}}";

TEST(an_option_keeps_its_target_by_its_margin_with_a_memory_of_one) {
  static slow_host host;
  for (uint32_t mode = 0; mode < 3; mode++) {
    myr_world_def def = world_def();
    def.budgets[MYR_WORK_RAYS] = mode == 1 ? 1 : MYR_UNLIMITED;
    def.request_rays = mode == 2 ? keep_rays : NULL;
    def.context = &host;
    myr_world *world = make_world(def, open_ground(SIDE, SIDE, 1));
    myr_subject left = add_marker(world, "left", at(15, 20));
    add_marker(world, "right", at(25, 20));
    myr_placement placement = {.position = at(20, 20)};
    myr_population_def archer = placed("archer", &placement, 1);
    archer.sees = MYR_CATEGORY_ACTOR;
    myr_population_id archers = add_swarm(world, archer, aim);
    for (uint32_t tick = 0; tick < 200; tick++) { /* at the end it comes nearer than the margin */
      float x = tick < 150 ? (tick / 12 % 2 ? 14.9F : 15.1F) : 19;
      assert_ok(myr_member_teleport(world, left, at(x, 20)));
      run_ticks(world, 1);
      answer_due_rays(&host, world);
      if (tick == 149)
        assert_int_equal(count_in_state(world, archers, "done"), 1);
    }
    myr_memory memory[2];
    assert_int_equal(myr_member_memory(world, member(world, archers, 0), memory, 2), 1);
    assert_true(myr_subject_equal(memory->subject, left));
    myr_world_destroy(world);
  }
}

TEST(sees_is_true_of_whoever_is_in_view_however_many_are_nearer) {
  const char *const brain = "{`root`: {`type`: `machine`, `states`: {`calm`: {`transitions`: "
                            "[{`when`: `sees(thief)`, `to`: `alert`}]}, `alert`: {}}}}";
  uint32_t total = 0;
  for (uint64_t run = 1, seed = 1; run <= SEEDS(30); seed = ++run) {
    myr_world *world = make_world(world_def(), random_walls(&seed));
    myr_placement placements[WATCHERS];
    myr_population_def def = placed("watchers", placements, WATCHERS);
    myr_vec3 thief = random_place(&seed, 0);
    bool is_wanted[WATCHERS];
    def.sees = MYR_CATEGORY_MEMBER | (run % 6 ? MYR_CATEGORY_ACTOR : 0);
    def.field_of_view = random_field_of_view(&seed);
    def.sight.low = def.sight.high = 30;
    def.memory_capacity = 1 + below(&seed, 3);
    for (uint32_t i = 0; i < WATCHERS; i++) {
      viewer v = random_viewer(&seed, myr_world_terrain(world), def.field_of_view);
      v.range = def.sight.low;
      placements[i] = (myr_placement){.position = v.eye, .has_facing = true, .facing = v.facing};
      total += is_wanted[i] = run % 6 && is_visible(&v, thief);
    }
    add_marker(world, "thief", thief);
    myr_population_id watchers = add_swarm(world, def, brain);
    run_ticks(world, 30);
    for (uint32_t i = 0; i < WATCHERS; i++)
      assert_string_equal(inspect(world, member(world, watchers, i)).state,
                          is_wanted[i] ? "alert" : "calm");
    myr_world_destroy(world);
  }
  assert_true(total > 20);
}

RUN_TESTS(T(sees_is_true_of_whoever_is_in_view_however_many_are_nearer),
          T(a_sight_of_your_own_finds_the_nearest_visible_targets),
          T(a_long_look_misses_nobody_who_moves_meanwhile),
          T(members_see_the_nearest_visible_targets_whatever_the_budgets),
          T(long_looks_survive_a_save), T(a_crowd_behind_a_wall_takes_a_few_rays),
          T(a_host_that_takes_seconds_blinds_nobody), T(a_host_that_drops_rays_makes_no_look_wrong),
          T(rays_that_a_host_never_answers_do_not_stop_sight),
          T(a_target_that_retires_during_a_look_is_never_its_answer),
          T(an_option_keeps_its_target_by_its_margin_with_a_memory_of_one))
