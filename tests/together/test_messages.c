/* `tell`, `told` and `about`, and the game's own messages. */
#include "base/vec3.h"
#include "myriad/group.h"
#include "myriad/message.h"
#include "support.h"

enum { RED = 4, BLUE = 8 };

/* It keeps the names of the messages that it gets as the digits of `log`. While `shouts` is above 0
 * it tells `help` so far, about itself. */
static const char *const gossip =
    "{`facts`: {`log`: 0, `where`: [0, 0], `who`: null, `shouts`: 0, `news`: 0},"
    " `conditions`: {`digit`: `told(help) + 2 * told(calm) + 3 * told(flee)`},"
    " `root`: {`type`: `parallel`, `children`: ["
    "  {`type`: `repeat`, `do`: {`type`: `set`, `facts`: {`log`: `log + (digit > 0) * (log * 9 + "
    "digit)`, `where`: `about`, `who`: `about`, `news`: `digit`}}},"
    "  {`type`: `repeat`, `do`: {`type`: `succeed`, `do`: {`type`: `selector`, `reactive`: true, "
    "`children`: ["
    "   {`type`: `guard`, `when`: `shouts > 0`, `do`: {`type`: `repeat`, `do`: {`type`: `tell`, "
    "`message`: `help`, `range`: `shouts`}}}, {`type`: `idle`}]}}}]}}";

static myr_population_def side(const char *name, uint32_t count, uint32_t category) {
  myr_population_def def = swarm_def(count);
  def.name = name;
  def.category = category;
  def.think_interval = 0;
  def.host_moves = true;
  def.spawn = (myr_area){0, 0, 200, 200};
  return def;
}

static float *numbers(myr_world *world, myr_population_id id, const char *name) {
  return myr_population_column(world, id, name, MYR_COLUMN_FLOAT);
}

static myr_vec3 position_in(const myr_members *m, uint32_t row) {
  return (myr_vec3){m->x[row], m->y[row], m->z[row]};
}

TEST(a_message_to_a_population_reaches_no_other_of_its_category) {
  myr_world *world = make_world(world_def(), NULL);
  myr_population_id peasants = add_swarm(world, side("peasants", 3, RED), gossip),
                    bandits = add_swarm(world, side("bandits", 3, RED), gossip);
  add_swarm(world, side("lookout", 1, BLUE),
            "{`root`: {`type`: `sequence`, `children`: ["
            " {`type`: `tell`, `message`: `help`, `to`: `peasants`}, {`type`: `idle`}]}}");
  run_ticks(world, 10);
  for (uint32_t row = 0; row < 3; row++) {
    assert_true(numbers(world, peasants, "log")[row] == 1);
    assert_true(numbers(world, bandits, "log")[row] == 0);
  }
  myr_world_destroy(world);
}

typedef struct shout {
  myr_subject sender;
  myr_vec3 from;
  float range;
  uint32_t category;
} shout;

static bool reaches(const shout *s, const myr_members *m, uint32_t row, uint32_t category) {
  return s->category == category && !myr_subject_equal(s->sender, myr_members_subject(m, row)) &&
         myr_distance3_squared(position_in(m, row), s->from) <= s->range * s->range;
}

/* Returns how many were told. */
static uint32_t check_listeners(myr_world *world, myr_population_id id, uint32_t category,
                                const shout *shouts, uint32_t count) {
  const myr_members *m = myr_population_members(world, id);
  const myr_subject *who = myr_population_column(world, id, "who", MYR_COLUMN_SUBJECT);
  uint32_t told = 0;
  for (uint32_t row = 0; row < m->count; row++) {
    bool is_reached = false, names_a_sender = false;
    for (const shout *s = shouts; s < shouts + count; s++)
      if (reaches(s, m, row, category)) {
        is_reached = true;
        names_a_sender |= myr_subject_equal(who[row], s->sender);
      }
    assert_int_equal(numbers(world, id, "log")[row], is_reached);
    assert_int_equal(names_a_sender, is_reached);
    told += is_reached;
  }
  return told;
}

/* The last seeds send several batches in one tick. */
TEST(exactly_the_allies_in_range_are_told_once_and_never_by_themselves) {
  static const uint32_t categories[] = {RED, RED, BLUE};
  static shout shouts[3000];
  myr_pool *pool;
  assert_ok(myr_pool_create(2, NULL, &pool, NULL));
  for (uint64_t seed = 0, random = 7; seed < 6; seed++) {
    myr_world_def def = world_def();
    def.jobs = seed % 2 ? myr_pool_jobs(pool) : def.jobs;
    myr_world *world = make_world(def, NULL);
    myr_population_id ids[] = {add_swarm(world, side("a", 1800, RED), gossip),
                               add_swarm(world, side("b", 9, RED), gossip),
                               add_swarm(world, side("c", 700, BLUE), gossip)};
    run_ticks(world, 12);
    uint32_t count = 0, told = 0;
    for (int k = 0; k < 3; k++) {
      const myr_members *m = myr_population_members(world, ids[k]);
      for (uint32_t row = 0; row < m->count; row++) {
        float range = random_between(&random, 0.1F, seed < 4 ? 40 : 4);
        if (seed < 4 && next_random(&random) % 100 > seed)
          continue;
        numbers(world, ids[k], "shouts")[row] = range;
        shouts[count++] =
            (shout){myr_members_subject(m, row), position_in(m, row), range, categories[k]};
      }
    }
    run_ticks(world, 1);
    for (int k = 0; k < 3; k++)
      memset(numbers(world, ids[k], "shouts"), 0, live(world, ids[k]) * sizeof(float));
    run_ticks(world, 4);
    for (int k = 0; k < 3; k++)
      told += check_listeners(world, ids[k], categories[k], shouts, count);
    assert_between(told, 100, 2508);
    myr_world_destroy(world);
  }
  myr_pool_destroy(pool);
}

TEST(one_who_changes_sides_tells_its_new_side_and_is_told_by_it) {
  myr_world *world = make_world(world_def(), NULL);
  myr_population_def def = side("reds", 3, RED);
  def.changes_bodies = true;
  myr_population_id reds = add_swarm(world, def, gossip),
                    blues = add_swarm(world, side("blues", 1, BLUE), gossip);
  run_ticks(world, 2);
  myr_subject turncoat = member(world, reds, 0);
  myr_member_body body = {sizeof body, .category = BLUE};
  assert_ok(myr_members_set_body(world, &turncoat, 1, MYR_BODY_CATEGORY, &body));
  const myr_subject all[] = {turncoat, member(world, reds, 1), member(world, reds, 2),
                             member(world, blues, 0)};
  const uint32_t ally[] = {3, 2, 1, 0};
  for (uint32_t sender = 0; sender < 4; sender++) {
    float logs[4] = {0};
    assert_ok(myr_world_write_facts(world, all, 4, "log", logs));
    assert_ok(myr_world_write_facts(world, &all[sender], 1, "shouts", &(float){1000}));
    run_ticks(world, 1);
    assert_ok(myr_world_write_facts(world, &all[sender], 1, "shouts", &(float){0}));
    run_ticks(world, 2);
    assert_ok(myr_world_read_facts(world, all, 4, "log", logs));
    for (uint32_t listener = 0; listener < 4; listener++)
      assert_int_equal(logs[listener], listener == ally[sender]);
  }
  myr_world_destroy(world);
}

/* Groups mix the two sides, and a member is in group `i % GROUPS` unless that is 0. */
TEST(a_group_message_reaches_just_the_rest_of_that_group_within_any_range) {
  enum { COUNT = 600, GROUPS = 40 };
  myr_world_def def = world_def();
  def.group_capacity = GROUPS;
  myr_world *world = make_world(def, NULL);
  const char *brain =
      "{`facts`: {`shouts`: 0, `told`: 0, `failed`: 0}, `root`: {`type`: `parallel`, `children`: ["
      "{`type`: `repeat`, `do`: {`type`: `set`, `facts`: {`told`: `told + told(help)`}}},"
      "{`type`: `machine`, `states`: {`quiet`: {`transitions`: [{`when`: `shouts`, `to`: "
      "`shout`}]},"
      "`shout`: {`do`: {`type`: `tell`, `message`: `help`, `group`: true, `range`: `shouts`},"
      "`transitions`: [{`on`: `failed`, `to`: `alone`}]},"
      "`alone`: {`do`: {`type`: `repeat`, `do`: {`type`: `set`, `facts`: {`failed`: 1}}}}}}]}}";
  myr_population_id ids[] = {add_swarm(world, side("a", COUNT / 2, RED), brain),
                             add_swarm(world, side("b", COUNT / 2, BLUE), brain)};
  run_ticks(world, 5);
  myr_subject all[COUNT];
  float shouts[COUNT], told[COUNT], failed[COUNT];
  uint64_t random = 3;
  for (uint32_t i = 0; i < COUNT; i++) {
    all[i] = member(world, ids[i * 2 / COUNT], i % (COUNT / 2));
    shouts[i] = i && next_random(&random) % 9 ? 0 : i % 2 ? 70 : 1e9F;
    if (i % GROUPS)
      assert_ok(myr_group_join(world, i % GROUPS, &all[i], 1));
  }
  assert_ok(myr_world_write_facts(world, all, COUNT, "shouts", shouts));
  run_ticks(world, 1);
  assert_ok(myr_group_tell(world, 7, "help", NULL));
  assert_ok(myr_world_write_facts(world, all, COUNT, "shouts", (float[COUNT]){0}));
  run_ticks(world, 6);
  assert_ok(myr_world_read_facts(world, all, COUNT, "told", told));
  assert_ok(myr_world_read_facts(world, all, COUNT, "failed", failed));
  for (uint32_t i = 0; i < COUNT; i++) {
    bool is_reached = i % GROUPS == 7;
    for (uint32_t k = i % GROUPS; i % GROUPS && k < COUNT; k += GROUPS)
      is_reached |= k != i && shouts[k] > 0 &&
                    ground_distance(inspect(world, all[i]).position,
                                    inspect(world, all[k]).position) <= shouts[k];
    assert_int_equal(told[i], is_reached);
    assert_int_equal(failed[i], shouts[i] > 0 && i % GROUPS == 0);
  }
  assert_int_equal(myr_group_tell(world, GROUPS, "help", NULL), MYR_INVALID);
  myr_world_destroy(world);
}

static void tell_all(myr_world *world, const char *message, float x) {
  assert_ok(myr_world_tell(world, message, &(myr_place){at(x, 0), true}, at(0, 0), 1e9F, RED));
}

static myr_vec3 where(myr_world *world, myr_population_id id) {
  return *(const myr_vec3 *)myr_population_column(world, id, "where", MYR_COLUMN_POINT);
}

TEST(messages_wait_through_a_pause_a_flood_a_reload_and_a_save_and_keep_their_order) {
  myr_world *world = make_world(world_def(), NULL);
  myr_population_id id = add_swarm(world, side("a", 1, RED), gossip);
  run_ticks(world, 2);
  myr_subject own = member(world, id, 0);
  assert_ok(myr_population_pause(world, id, true));
  tell_all(world, "help", 1);
  tell_all(world, "flee", 2);
  assert_ok(myr_members_tell(world, &own, 1, "calm", &(myr_place){at(3, 0), true}));
  for (int i = 0; i < 9000; i++)
    tell_all(world, i % 2 ? "help" : "unheard_of", (float)i);
  run_ticks(world, 600);
  myr_brain *same = load_brain(gossip);
  assert_ok(myr_population_set_brain(world, id, same));
  run_ticks(world, 1);
  saved_game save = save_game(world);
  for (myr_load_mode mode = MYR_LOAD_EXACT; mode <= MYR_LOAD_UPDATED; mode++) {
    assert_ok(myr_world_load(world, save.bytes, save.size, mode));
    assert_ok(myr_population_pause(world, id, false));
    static const float wanted[][2] = {{3, 2}, {32, 3}, {321, 8999}, {321, 8999}};
    for (size_t i = 0; i < COUNT_OF(wanted); i++) {
      run_ticks(world, 1);
      assert_int_equal(*numbers(world, id, "log"), wanted[i][0]);
      assert_int_equal(where(world, id).x, wanted[i][1]);
    }
  }
  free(save.bytes);
  myr_brain_destroy(same);
  myr_world_destroy(world);
}

TEST(messages_that_are_repeated_in_every_tick_take_turns) {
  myr_world *world = make_world(world_def(), NULL);
  myr_population_id id = add_swarm(world, side("a", 1, RED), gossip);
  run_ticks(world, 2);
  for (int tick = 0; tick < 6; tick++) {
    tell_all(world, "help", 0);
    tell_all(world, "calm", 0);
    tell_all(world, "flee", 0);
    run_ticks(world, 1);
  }
  assert_int_equal(*numbers(world, id, "log"), 123123);
  myr_world_destroy(world);
}

TEST(a_subject_is_told_of_where_it_was_and_the_place_outlasts_it) {
  myr_world *world = make_world(world_def(), NULL);
  myr_subject thief = add_marker(world, "thief", at(30, 40));
  myr_population_id guards = add_swarm(world, side("guards", 1, BLUE), gossip);
  add_swarm(world, side("dogs", 1, RED),
            "{`root`: {`type`: `sequence`, `children`: [{`type`: `tell`, `message`: `flee`, "
            "`about`: `thief`, `to`: `guards`}, {`type`: `idle`}]}}");
  run_ticks(world, 4);
  assert_ok(myr_member_teleport(world, thief, at(1, 1)));
  run_ticks(world, 2);
  const myr_subject *who = myr_population_column(world, guards, "who", MYR_COLUMN_SUBJECT);
  assert_int_equal(*numbers(world, guards, "log"), 3);
  assert_true(myr_subject_equal(*who, thief) && where(world, guards).x == 30);
  assert_ok(myr_member_retire(world, thief));
  run_ticks(world, 2);
  assert_true(!who->generation && where(world, guards).z == 40);
  myr_subject guard = member(world, guards, 0);
  assert_ok(myr_members_tell(world, &guard, 1, "calm", NULL));
  run_ticks(world, 1);
  assert_true(*numbers(world, guards, "log") == 32 && isnan(where(world, guards).x));
  myr_world_destroy(world);
}

TEST(slow_and_sleeping_listeners_all_react_and_say_why) {
  myr_world_def def = world_def();
  def.budgets[MYR_WORK_DECISIONS] = 20;
  myr_world *world = make_world(def, NULL);
  myr_population_id id = add_swarm(
      world, side("a", 500, RED),
      "{`root`: {`type`: `machine`, `states`: {`rest`: {`transitions`: [{`when`: `told(help)`, "
      "`to`: `run`}]}, `run`: {}}}}");
  run_ticks(world, 60);
  assert_ok(myr_world_watch(world, member(world, id, 77)));
  tell_all(world, "help", 5);
  char reason[200] = "";
  for (int tick = 0; tick < 26; tick++) {
    run_ticks(world, 1);
    if (!strstr(reason, "->"))
      myr_world_explain(world, reason, sizeof reason);
  }
  assert_int_equal(count_in_state(world, id, "run"), 500);
  assert_contains(reason, "rest -> run because told(help) (told(help) = 1)");
  myr_world_destroy(world);
}

TEST(bad_messages_are_refused_and_send_nothing) {
  myr_world *world = make_world(world_def(), NULL);
  myr_population_id id = add_swarm(world, side("guards", 1, RED), gossip);
  run_ticks(world, 2);
  myr_subject some[] = {member(world, id, 0), {0}};
  assert_int_equal(myr_members_tell(world, some, 2, "help", NULL), MYR_STALE);
  assert_int_equal(myr_world_tell(world, "help me", NULL, at(0, 0), 1e9F, RED), MYR_INVALID);
  assert_contains(myr_world_error(world)->message, "could not name the message 'help me'");
  assert_int_equal(myr_world_tell(world, "help", NULL, at(0, 0), NAN, RED), MYR_INVALID);
  assert_int_equal(myr_world_tell(world, "help", NULL, at(0, 0), 1e9F, 0), MYR_INVALID);
  myr_brain *brain = load_brain("{`root`: {`type`: `tell`, `message`: `help`, `to`: `gaurds`}}");
  assert_int_equal(myr_population_set_brain(world, id, brain), MYR_INVALID);
  assert_contains(myr_world_error(world)->message, "did you mean 'guards'?");
  run_ticks(world, 2);
  assert_int_equal(*numbers(world, id, "log"), 0);
  myr_brain_destroy(brain);
  myr_world_destroy(world);
}

/* Whichever allocation fails, the world goes on, and a second try works. */
TEST(a_brain_that_asks_and_tells_survives_running_out_of_memory_and_steps_without_any) {
  myr_brain *brain = load_brain(
      "{`facts`: {`n`: {`per_second`: 1}, `seen`: 0}, `root`: {`type`: `sequence`, `children`: ["
      "{`type`: `tell`, `message`: `hi`}, {`type`: `set`, `facts`: {`seen`: `told(hi) * "
      "(nearby(a, 1000) + claims(about) + (about.n > 0))`}}, {`type`: `idle`}]}}");
  for (size_t nth = 1, has_failed = true; has_failed; nth++) {
    counter count = {0};
    myr_world_def def = world_def();
    def.allocator = counting_allocator(&count);
    myr_world *world = make_world(def, NULL);
    myr_population_def many = side("a", 2, RED);
    many.capacity = 5000; /* so that each array is an allocation of its own */
    myr_population_id id = add_swarm(world, many, stand_idle);
    run_ticks(world, 1);
    count.fail_at = count.calls + nth;
    myr_status status = myr_population_set_brain(world, id, brain);
    has_failed = count.calls >= count.fail_at;
    count.fail_at = 0;
    assert_int_equal(status, has_failed ? MYR_OUT_OF_MEMORY : MYR_OK);
    run_ticks(world, has_failed);
    if (has_failed)
      assert_ok(myr_population_set_brain(world, id, brain));
    size_t calls = count.calls;
    run_ticks(world, 4);
    assert_int_equal(count.calls, calls);
    assert_int_equal(*numbers(world, id, "seen"), 2);
    myr_world_destroy(world);
    assert_all_released(&count);
  }
  myr_brain_destroy(brain);
}

RUN_TESTS(T(a_message_to_a_population_reaches_no_other_of_its_category),
          T(a_brain_that_asks_and_tells_survives_running_out_of_memory_and_steps_without_any),
          T(exactly_the_allies_in_range_are_told_once_and_never_by_themselves),
          T(one_who_changes_sides_tells_its_new_side_and_is_told_by_it),
          T(a_group_message_reaches_just_the_rest_of_that_group_within_any_range),
          T(messages_wait_through_a_pause_a_flood_a_reload_and_a_save_and_keep_their_order),
          T(messages_that_are_repeated_in_every_tick_take_turns),
          T(a_subject_is_told_of_where_it_was_and_the_place_outlasts_it),
          T(slow_and_sleeping_listeners_all_react_and_say_why),
          T(bad_messages_are_refused_and_send_nothing))
