/* Sight and hearing, alone and in a world. */
#include "support.h"

/* One observer at the origin that faces along x, with no world. */
typedef struct watcher {
  myr_sight *sight;
  myr_spatial_hash *targets;
  myr_observers observers;
  myr_time now, due, looked;
  myr_sighting memory[3];
} watcher;

static void open_watcher(watcher *w, float field_of_view, const myr_shape *shapes, uint32_t count) {
  static const float zero = 0, one = 1, range = 10;
  static const uint64_t id = 99;
  myr_sight_def def;
  myr_spatial_hash_def hash;
  myr_sight_def_init(&def, sizeof def);
  myr_spatial_hash_def_init(&hash, sizeof hash);
  def.categories = 1;
  def.field_of_view = field_of_view;
  def.memory_capacity = 3;
  def.interval = 0;
  *w = (watcher){.observers = {sizeof w->observers, 1, &id, &zero, &zero, &zero, &one, &zero,
                               &range, &w->due, &w->looked, w->memory}};
  assert_ok(myr_sight_create(&def, &w->sight, NULL));
  assert_ok(myr_spatial_hash_create(&hash, &w->targets, NULL));
  assert_ok(myr_spatial_hash_build(w->targets, shapes, count, NULL));
}

static void look_after(watcher *w, double seconds) {
  w->now += myr_time_from_seconds(seconds);
  myr_sight_begin(w->sight, w->now, seconds);
  assert_int_equal(myr_sight_look(w->sight, &w->observers, w->targets, 10, MYR_UNLIMITED), 1);
}

static void see_after(watcher *w, double seconds) {
  look_after(w, seconds);
  myr_sight_cast(w->sight, NULL, MYR_UNLIMITED);
  myr_sight_remember(w->sight, &w->observers);
}

static void close_watcher(watcher *w) {
  myr_sight_destroy(w->sight);
  myr_spatial_hash_destroy(w->targets);
}

static myr_shape target(uint64_t id, float x, float z, uint32_t category) {
  return (myr_shape){.centre = at(x, z), .category = category, .id = id};
}

TEST(range_field_of_view_and_category_filter_and_memory_ages) {
  myr_shape shapes[] = {target(1, 6, 0, 1),  target(2, 3, 2.9F, 1),  target(3, 3, 3.1F, 1),
                        target(4, -1, 0, 1), target(5, 10.1F, 0, 1), target(6, 1, 0, 2),
                        target(99, 0, 0, 1)};
  watcher w;
  open_watcher(&w, 3.14159265F / 2, shapes, COUNT_OF(shapes));
  see_after(&w, 1);
  assert_true(w.memory[0].id == 2 && w.memory[1].id == 1 && w.memory[2].id == 0);
  assert_ok(myr_spatial_hash_build(w.targets, shapes, 1, NULL));
  see_after(&w, 4);
  assert_true(w.memory[0].id == 1 && w.memory[0].time == w.looked && w.memory[1].id == 2);
  assert_near(myr_time_to_seconds(w.now - w.memory[1].time), 4, 0);
  see_after(&w, 7);
  assert_int_equal(w.memory[1].id, 0);
  close_watcher(&w);
}

TEST(the_nearest_of_many_is_remembered_first) {
  myr_shape shapes[41];
  for (int i = 0; i < 40; i++)
    shapes[i] = target(i + 1, (3 + i / 40.0F) * cosf(i), (3 + i / 40.0F) * sinf(i), 1);
  shapes[40] = target(41, -0.6F, 0, 1);
  watcher w;
  open_watcher(&w, 6.2831853F, shapes, 41);
  see_after(&w, 1);
  assert_true(w.memory[0].id == 41 && w.memory[1].id == 1 && w.memory[2].id == 2);
  close_watcher(&w);
}

TEST(a_look_waits_for_late_rays_and_asks_again_for_lost_ones) {
  myr_shape shapes[] = {target(1, 2, 0, 1), target(2, 4, 0, 1)};
  myr_sight_ray rays[4];
  watcher w;
  open_watcher(&w, 3, shapes, 2);
  look_after(&w, 1);
  assert_int_equal(myr_sight_take_rays(w.sight, rays, 4), 2);
  assert_ok(myr_sight_answer(w.sight, rays[1].ticket, true));
  assert_int_equal(myr_sight_answer(w.sight, rays[1].ticket, false), MYR_STALE);
  myr_sight_remember(w.sight, &w.observers);
  assert_int_equal(w.memory[0].id, 0);
  myr_sight_begin(w.sight, w.now + myr_time_from_seconds(1.1), DT);
  myr_sight_remember(w.sight, &w.observers);
  assert_int_equal(w.memory[0].id, 0);
  assert_int_equal(myr_sight_take_rays(w.sight, rays + 2, 2), 1);
  assert_true(rays[2].ticket == rays[0].ticket && rays[2].target == 1);
  assert_ok(myr_sight_answer(w.sight, rays[0].ticket, true));
  myr_sight_remember(w.sight, &w.observers);
  assert_true(w.memory[0].id == 1 && w.memory[1].id == 2);
  close_watcher(&w);
}

TEST(the_loudest_audible_noise_wins_once) {
  myr_inbox *inbox;
  assert_ok(myr_inbox_create(&(myr_inbox_def){sizeof(myr_inbox_def), {0}, 5, 2}, &inbox, NULL));
  uint32_t cursor = myr_inbox_sequence(inbox), late = cursor;
  const myr_noise noises[] = {{{1, 0, 0}, 1, 1},
                              {{9, 0, 0}, 2, 1},
                              {{6, 0, 0}, 1, 1},
                              {{2, 0, 0}, 3, 2},
                              {{3, 0, 0}, 1, 1}};
  for (size_t i = 0; i < COUNT_OF(noises); i++)
    assert_ok(myr_inbox_post(inbox, noises[i], 0, NULL));
  uint32_t newcomer = myr_inbox_sequence(inbox);
  assert_near(myr_inbox_listen(inbox, &cursor, at(0, 0), 5, 1)->noise.position.x, 9, 0);
  assert_null(myr_inbox_listen(inbox, &cursor, at(0, 0), 5, 1));
  assert_null(myr_inbox_listen(inbox, &newcomer, at(0, 0), 5, 1));
  myr_inbox_expire(inbox, myr_time_from_seconds(2.1));
  assert_null(myr_inbox_listen(inbox, &late, at(0, 0), 5, 1));
  for (int i = 0; i < 7; i++) /* only the first is audible, and it is replaced */
    assert_ok(myr_inbox_post(inbox, noises[i ? 2 : 0], myr_time_from_seconds(3), NULL));
  assert_int_equal(myr_inbox_overwrites(inbox), 2);
  assert_null(myr_inbox_listen(inbox, &cursor, at(0, 0), 5, 1));
  assert_int_equal(myr_inbox_post(inbox, (myr_noise){{NAN, 0, 0}, 1, 1}, 0, NULL), MYR_INVALID);
  myr_inbox_destroy(inbox);
}

static const char *const alert =
    "{`root`: {`type`: `machine`, `states`: {`calm`: {}, `saw`: {}, `heard`: {`transitions`: ["
    "{`when`: `noise_heard`, `to`: `twice`}]}, `twice`: {}}, `any`: [{`when`: `target_seen`, `to`: "
    "`saw`},"
    "{`when`: `noise_heard`, `to`: `heard`}]}}";

static myr_population_def standing(const char *name, uint32_t count, myr_area area) {
  myr_population_def def = swarm_def(count);
  def.name = name;
  def.spawn = area;
  def.avoidance = MYR_AVOID_NONE;
  return def;
}

TEST(members_see_actors_but_not_through_walls_or_each_other) {
  myr_terrain *terrain = open_ground(20, 20, 1);
  add_wall(terrain, 10, 0, 11, 20);
  myr_world *world = make_world(world_def(), terrain);
  myr_subject player = add_marker(world, "player", at(8, 10));
  myr_population_id near = add_swarm(world, standing("near", 30, (myr_area){3, 6, 9, 14}), alert);
  myr_population_id hidden =
      add_swarm(world, standing("hidden", 30, (myr_area){12, 8, 14, 12}), alert);
  myr_population_def def = standing("social", 2, (myr_area){16, 8, 18, 12});
  def.sees = MYR_CATEGORY_MEMBER;
  myr_population_id social = add_swarm(world, def, alert);
  run_ticks(world, 13);
  assert_int_equal(count_in_state(world, near, "saw"), 30);
  assert_int_equal(count_in_state(world, hidden, "calm"), 30);
  assert_int_equal(count_in_state(world, social, "saw"), 2);
  myr_memory memory;
  assert_int_equal(myr_member_memory(world, member(world, near, 4), &memory, 1), 1);
  assert_true(memory.visible && myr_subject_equal(memory.subject, player));
  myr_world_destroy(world);
}

TEST(sight_budgets_are_shared_fairly_or_kept_apart) {
  myr_world_def wdef = world_def();
  wdef.budgets[MYR_WORK_PERCEPTION] = 10;
  wdef.budgets[MYR_WORK_RAYS] = 4;
  myr_world *world = make_world(wdef, NULL);
  add_marker(world, "player", at(0, 0));
  myr_area area = {-5, -5, 5, 5};
  myr_population_id horde = add_swarm(world, standing("horde", 1000, area), alert);
  myr_population_id few = add_swarm(world, standing("few", 10, area), alert);
  run_ticks(world, 30);
  assert_int_equal(count_in_state(world, few, "saw"), 10);
  assert_between(count_in_state(world, horde, "saw"), 30, 120);
  run_ticks(world, 330);
  const myr_stats *stats = myr_world_stats(world);
  assert_int_equal(count_in_state(world, horde, "saw"), 1000);
  assert_int_equal(stats->peak_work[MYR_WORK_RAYS], 4);
  assert_between(stats->peak_work[MYR_WORK_PERCEPTION], 4, 10);
  assert_between(stats->worst_observation_age, 4, 6);

  myr_population_def def = standing("guards", 100, area);
  def.has_own_sight_budget = true;
  def.ray_budget = 9;
  myr_population_id guards = add_swarm(world, def, alert);
  run_ticks(world, 35);
  assert_int_equal(count_in_state(world, guards, "saw"), 100);
  assert_int_equal(stats->peak_work[MYR_WORK_RAYS], 4 + 9);
  myr_world_destroy(world);
}

typedef struct physics {
  myr_ray_request asked[256];
  uint32_t count;
} physics;

static void keep_rays(void *context, myr_world *world, const myr_ray_request *rays,
                      uint32_t count) {
  physics *host = context;
  memcpy(host->asked + host->count, rays, count * sizeof *rays);
  host->count += count;
}

TEST(the_host_answers_rays_later_while_members_come_and_go) {
  static physics host;
  myr_world_def wdef = world_def();
  wdef.request_rays = keep_rays;
  wdef.context = &host;
  myr_world *world = make_world(wdef, NULL);
  myr_subject player = add_marker(world, "player", at(0, 0));
  myr_population_id swarm =
      add_swarm(world, standing("swarm", 20, (myr_area){-5, -5, 5, 5}), alert);
  run_ticks(world, 13);
  assert_between(host.count, 20, 40);
  assert_ok(myr_member_retire(world, member(world, swarm, 0))); /* which moves another's row */
  run_ticks(world, 1);
  for (uint32_t i = 0; i < host.count; i++) {
    assert_true(myr_subject_equal(host.asked[i].target, player));
    assert_ok(myr_world_answer_ray(world, &host.asked[i], host.asked[i].observer.slot % 2));
  }
  run_ticks(world, 16);
  for (uint32_t slot = 1; slot < 20; slot++)
    assert_string_equal(inspect(world, member(world, swarm, slot)).state,
                        slot % 2 ? "saw" : "calm");
  myr_world_destroy(world);
}

TEST(a_noise_reaches_those_in_range_once_and_no_successor) {
  myr_world *world = make_world(world_def(), NULL);
  myr_population_id near = add_swarm(world, standing("near", 50, (myr_area){0, 0, 7, 7}), alert);
  myr_population_id far = add_swarm(world, standing("far", 50, (myr_area){10.1F, 0, 17, 7}), alert);
  run_ticks(world, 1);
  myr_subject old = member(world, near, 7);
  assert_ok(myr_world_post_noise(world, (myr_noise){at(0, 0), 1, 1}));
  assert_ok(myr_member_respawn(world, old));
  run_ticks(world, 60);
  assert_int_equal(count_in_state(world, near, "heard"), 49);
  assert_int_equal(count_in_state(world, far, "calm"), 50);
  assert_string_equal(inspect(world, member(world, near, 7)).state, "calm");
  assert_int_equal(myr_member_retire(world, old), MYR_STALE);
  assert_int_equal(myr_world_stats(world)->noises_heard, 49);
  myr_world_destroy(world);
}

RUN_TESTS(T(range_field_of_view_and_category_filter_and_memory_ages),
          T(the_nearest_of_many_is_remembered_first),
          T(a_look_waits_for_late_rays_and_asks_again_for_lost_ones),
          T(the_loudest_audible_noise_wins_once),
          T(members_see_actors_but_not_through_walls_or_each_other),
          T(sight_budgets_are_shared_fairly_or_kept_apart),
          T(the_host_answers_rays_later_while_members_come_and_go),
          T(a_noise_reaches_those_in_range_once_and_no_successor))
