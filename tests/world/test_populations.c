/* Sizes, ids, columns, commands and events. */
#include "support.h"

static myr_world *world_with_lifecycle(uint32_t budget) {
  myr_world_def def = world_def();
  def.budgets[MYR_WORK_LIFECYCLE] = budget;
  return make_world(def, open_ground(100, 100, 1));
}

TEST(a_size_is_reached_within_the_budget) {
  myr_world *world = world_with_lifecycle(32);
  myr_population_def def = swarm_def(100);
  def.capacity = 1000;
  myr_population_id crowd = add_swarm(world, def, stand_idle);
  const uint32_t sizes[] = {100, 1000, 0, 7};
  for (size_t i = 0; i < COUNT_OF(sizes); i++) {
    assert_ok(myr_population_resize(world, crowd, sizes[i]));
    for (int gap; (gap = abs((int)live(world, crowd) - (int)sizes[i]));) {
      run_ticks(world, 1);
      assert_int_equal(abs((int)live(world, crowd) - (int)sizes[i]), gap > 32 ? gap - 32 : 0);
      assert_int_equal(count_events(world, i == 2 ? MYR_EVENT_RETIRED : MYR_EVENT_SPAWNED),
                       gap > 32 ? 32 : gap);
    }
  }
  assert_int_equal(myr_population_resize(world, crowd, 1001), MYR_INVALID);
  myr_world_destroy(world);
}

TEST(no_spawn_or_retirement_goes_unreported) {
  myr_world_def def = world_def();
  def.event_capacity = 4;
  myr_world *world = make_world(def, NULL);
  myr_population_id crowd = add_swarm(world, swarm_def(5000), stand_idle);
  run_ticks(world, 1);
  assert_int_equal(count_events(world, MYR_EVENT_SPAWNED), 5000);
  assert_ok(myr_population_enable(world, crowd, false));
  assert_ok(myr_population_enable(world, crowd, true));
  run_ticks(world, 1);
  assert_int_equal(count_events(world, MYR_EVENT_RETIRED), 5000);
  assert_int_equal(count_events(world, MYR_EVENT_SPAWNED), 5000);
  assert_ok(myr_world_step(world, 0));
  assert_int_equal(count_events(world, MYR_EVENT_SPAWNED), 0);
  myr_world_destroy(world);
}

typedef struct tally {
  myr_allocator inner;
  size_t bytes; /* ever asked for */
} tally;

static void *tally_allocate(void *context, size_t size, size_t alignment) {
  tally *t = context;
  t->bytes += size;
  return t->inner.allocate(t->inner.context, size, alignment);
}

static void tally_release(void *context, void *memory, size_t size) {
  const tally *t = context;
  t->inner.release(t->inner.context, memory, size);
}

TEST(many_populations_do_not_keep_remaking_what_they_share) {
  counter count = {0};
  tally asked = {counting_allocator(&count), 0};
  myr_world_def wdef = world_def();
  wdef.allocator = (myr_allocator){tally_allocate, tally_release, &asked};
  myr_world *world = make_world(wdef, NULL);
  for (int i = 0; i < 400; i++) {
    char name[16];
    myr_population_def def = swarm_def(1);
    snprintf(name, sizeof name, "p%d", i);
    def.name = name;
    def.capacity = 128;
    add_swarm(world, def, stand_idle);
  }
  assert_between(asked.bytes, 0, myr_world_stats(world)->reserved_bytes * 4.0);
  run_ticks(world, 2);
  uint64_t hash = myr_world_hash(world);
  saved_game saved = save_game(world);
  run_ticks(world, 2);
  assert_ok(myr_world_load(world, saved.bytes, saved.size, MYR_LOAD_EXACT));
  assert_int_equal(myr_world_hash(world), hash);
  assert_int_equal(live(world, myr_world_find_population(world, "p399")), 1);
  free(saved.bytes);
  myr_world_destroy(world);
  assert_all_released(&count);
}

TEST(the_default_capacity_holds_the_count) {
  myr_world *world = make_world(world_def(), NULL);
  myr_population_info info;
  for (uint32_t count = 5; count <= 5000; count *= 1000) {
    myr_population_def def;
    myr_population_id id;
    myr_population_def_init(&def, sizeof def);
    def.name = count == 5 ? "few" : "many";
    def.count = count;
    assert_ok(myr_world_add_population(world, &def, &id));
    assert_ok(myr_population_inspect(world, id, &info, sizeof info));
    assert_int_equal(info.capacity, count == 5 ? 1024 : 5000);
  }
  myr_world_destroy(world);
}

TEST(labels_follow_rows_and_a_column_is_refused_as_another_type) {
  myr_world_def def = world_def();
  def.context = &def;
  myr_world *world = make_world(def, NULL);
  assert_ptr_equal(myr_world_context(world), &def);
  myr_population_id crowd =
      add_swarm(world, swarm_def(10),
                "{`facts`: {`hp`: 3}, `root`: {`type`: `machine`, `states`: {`a`: {}, `b`: {}}}}");
  run_ticks(world, 1);
  assert_ok(myr_member_force_state(world, member(world, crowd, 4), "b"));
  run_ticks(world, 1);
  uint32_t labels[12], forced = inspect(world, member(world, crowd, 4)).row;
  assert_int_equal(myr_population_labels(world, crowd, labels, 3), 3);
  assert_int_equal(myr_population_labels(world, (myr_population_id){0}, labels, 12), 0);
  assert_int_equal(myr_population_labels(world, crowd, labels, 12), 10);
  for (uint32_t row = 0; row < 10; row++)
    assert_int_equal(labels[row], row == forced);
  assert_null(myr_population_column(world, crowd, "hp", MYR_COLUMN_INT32));
  assert_contains(myr_world_error(world)->message, "is a MYR_COLUMN_FLOAT");
  myr_world_destroy(world);
}

TEST(respawning_gives_fresh_data_in_the_same_slot_and_retiring_shrinks) {
  myr_world *world = world_with_lifecycle(MYR_UNLIMITED);
  myr_population_def def = swarm_def(10);
  def.columns = (myr_column_spec[]){{"gold", MYR_COLUMN_INT32, .initial = &(int32_t){5}}};
  def.column_count = 1;
  myr_population_id crowd =
      add_swarm(world, def, "{`facts`: {`health`: 3}, `root`: {`type`: `idle`}}");
  int32_t *gold = myr_population_column(world, crowd, "gold", MYR_COLUMN_INT32);
  float *health = myr_population_column(world, crowd, "health", MYR_COLUMN_FLOAT);
  run_ticks(world, 1);
  for (int row = 0; row < 10; row++)
    health[row] = (float)(gold[row] = 100 + row);
  myr_subject old = member(world, crowd, 2), gone = member(world, crowd, 4);
  assert_ok(myr_member_retire(world, old)); /* the later command decides */
  assert_ok(myr_member_respawn(world, old));
  run_ticks(world, 1);
  assert_ok(myr_member_retire(world, gone));
  assert_ok(myr_member_retire(world, gone));
  run_ticks(world, 5);
  assert_int_equal(live(world, crowd), 9);
  assert_int_equal(member(world, crowd, 2).generation, old.generation + 1);
  assert_int_equal(member(world, crowd, 4).generation, 0);
  for (uint32_t slot = 0; slot < 10; slot += slot == 3 ? 2 : 1) {
    uint32_t row = inspect(world, member(world, crowd, slot)).row;
    assert_int_equal(gold[row], slot == 2 ? 5 : 100 + slot);
    assert_near(health[row], slot == 2 ? 3 : 100 + slot, 0);
  }
  assert_int_equal(myr_member_teleport(world, old, at(1, 1)), MYR_STALE);
  myr_world_destroy(world);
}

TEST(columns_follow_their_members_when_rows_are_sorted) {
  myr_world *world = world_with_lifecycle(1000);
  myr_population_def def = swarm_def(0);
  def.capacity = 6000;
  def.columns = (myr_column_spec[]){{"name", MYR_COLUMN_BYTES, 21}};
  def.column_count = 1;
  myr_population_id crowd = add_swarm(world, def, "{`root`: {`type`: `patrol`}}");
  char(*names)[21] = myr_population_column(world, crowd, "name", MYR_COLUMN_BYTES), wanted[21];
  assert_ok(myr_population_resize(world, crowd, 6000));
  for (int tick = 0; tick < 300; tick++) {
    myr_event event;
    run_ticks(world, 1);
    for (uint32_t i = 0; myr_world_event(world, i, &event, sizeof event); i++)
      if (event.type == MYR_EVENT_SPAWNED)
        snprintf(names[inspect(world, event.subject).row], 21, "%020u", event.subject.slot);
  }
  myr_members copy = *myr_population_members(world, crowd);
  uint32_t moved = 0;
  for (uint32_t row = 0; row < 6000; row++) {
    snprintf(wanted, 21, "%020u", myr_members_subject(&copy, row).slot);
    assert_string_equal(names[row], wanted);
    moved += myr_members_subject(&copy, row).slot != row;
  }
  assert_true(moved > 5000);
  myr_world_destroy(world);
}

TEST(ids_are_refused_by_another_world_and_by_a_later_tenant) {
  myr_world *one = make_world(world_def(), NULL), *other = make_world(world_def(), NULL);
  myr_population_id first = add_swarm(one, swarm_def(3), NULL);
  add_swarm(other, swarm_def(3), NULL);
  run_ticks(one, 1);
  run_ticks(other, 1);
  myr_subject subject = member(one, first, 0);
  assert_int_equal(myr_member_retire(other, subject), MYR_STALE);
  assert_contains(myr_world_error(other)->message, "another world");
  assert_int_equal(myr_population_resize(other, first, 1), MYR_STALE);
  assert_ok(myr_population_resize(one, first, 0));
  assert_ok(myr_world_remove_population(one, first));
  myr_population_id second = add_swarm(one, swarm_def(3), NULL);
  run_ticks(one, 1);
  assert_true(second.index == first.index && live(one, second) == 3);
  assert_int_equal(myr_member_retire(one, subject), MYR_STALE);
  assert_int_equal(myr_world_remove_population(one, first), MYR_STALE);
  assert_int_equal(myr_world_stats(one)->commands_dropped, 1);
  myr_world_destroy(one);
  myr_world_destroy(other);
}

TEST(pause_freezes_and_disable_retires) {
  myr_world *world = world_with_lifecycle(8);
  myr_population_id crowd = add_swarm(world, swarm_def(40), "{`root`: {`type`: `patrol`}}");
  const myr_members *m = myr_population_members(world, crowd);
  float x[40];
  run_ticks(world, 60);
  memcpy(x, m->x, sizeof x);
  myr_world_reset_stats(world);
  assert_ok(myr_population_pause(world, crowd, true));
  run_ticks(world, 100);
  assert_memory_equal(x, m->x, sizeof x);
  assert_int_equal(myr_world_stats(world)->total_work[MYR_WORK_DECISIONS], 0);
  assert_ok(myr_population_pause(world, crowd, false));
  run_ticks(world, 20);
  assert_memory_not_equal(x, m->x, sizeof x);
  assert_near(myr_world_stats(world)->worst_decision_lateness, 0, 0);
  assert_ok(myr_population_enable(world, crowd, false));
  run_ticks(world, 5);
  assert_int_equal(m->count, 0);
  assert_ok(myr_population_enable(world, crowd, true));
  run_ticks(world, 5);
  assert_int_equal(m->count, 40);
  myr_world_destroy(world);
}

TEST(commands_wait_for_their_spawn_and_keep_their_order) {
  myr_world *world = world_with_lifecycle(1);
  myr_population_def def = swarm_def(0);
  def.capacity = 3;
  myr_population_id crowd = add_swarm(world, def, stand_idle);
  myr_subject last;
  myr_member_info info;
  for (int i = 0; i < 3; i++)
    assert_ok(myr_population_spawn(world, crowd, &(myr_placement){at(5 + i, 5)}, &last));
  assert_int_equal(myr_population_spawn(world, crowd, NULL, NULL), MYR_FULL);
  assert_ok(myr_member_teleport(world, last, at(50.5F, 50.5F)));
  assert_ok(myr_world_fill(world, (myr_area){50, 50, 51, 51}, MYR_WALL)); /* which applies first */
  run_ticks(world, 2);
  assert_int_equal(myr_member_inspect(world, last, &info, sizeof info), MYR_PENDING);
  run_ticks(world, 1);
  assert_near(ground_distance(inspect(world, last).position, at(50.5F, 50.5F)), 1, 0.01);

  assert_ok(myr_population_resize(world, crowd, 0));
  run_ticks(world, 3);
  for (int i = 0; i < 3; i++)
    assert_ok(myr_population_spawn(world, crowd, NULL, NULL));
  assert_ok(myr_population_resize(world, crowd, 1));
  run_ticks(world, 10);
  assert_int_equal(live(world, crowd), 1);
  myr_world_destroy(world);
}

TEST(growth_does_not_keep_a_retired_member_alive) {
  myr_world *world = world_with_lifecycle(1);
  myr_population_id crowd = add_swarm(world, swarm_def(1000), stand_idle);
  run_ticks(world, 5);
  myr_subject subject = member(world, crowd, 1);
  assert_ok(myr_member_retire(world, subject));
  run_ticks(world, 2);
  assert_int_equal(myr_member_retire(world, subject), MYR_STALE);
  myr_world_destroy(world);
}

static const char *const obedient =
    "{`facts`: {`hurt`: false, `friend`: `player`, `spot`: [0, 0]}, `parameters`: {`nap`: 100, "
    "`other`: 0},"
    "`root`: {`type`: `machine`, `states`: {`calm`: {`transitions`: [{`when`: `hurt`, `to`: "
    "`rest`}]},"
    "`rest`: {`do`: {`type`: `wait`, `seconds`: `nap`}, `transitions`: [{`on`: `succeeded`, `to`: "
    "`leave`}]},"
    "`leave`: {`do`: {`type`: `retire`}}, `visit`: {`do`: {`type`: `move_to`, `point`: `friend`}},"
    "`camp`: {`do`: {`type`: `move_to`, `point`: `spot`}}}}}";

TEST(facts_overrides_and_events_tell_one_story_in_order) {
  myr_world *world = make_world(world_def(), NULL);
  add_marker(world, "player", at(0, 0));
  myr_population_def def = swarm_def(2);
  def.parameter_capacity = 1;
  myr_population_id pair = add_swarm(world, def, obedient);
  char story[256] = "", why[128];
  run_ticks(world, 1);
  myr_subject subject = member(world, pair, 1);
  assert_ok(myr_world_watch(world, subject));
  assert_ok(myr_member_set_fact(world, subject, "hurt", 1));
  assert_ok(myr_member_set_parameter(world, subject, "nap", 0));
  assert_int_equal(myr_member_set_parameter(world, subject, "other", 1), MYR_INVALID);
  for (int tick = 0; tick < 60; tick++) {
    myr_event event;
    run_ticks(world, 1);
    for (uint32_t i = 0; myr_world_event(world, i, &event, sizeof event); i++) {
      assert_true(myr_subject_equal(event.subject, subject));
      sprintf(story + strlen(story), "%d:%s ", event.type, event.name);
    }
  }
  assert_string_equal(story, "4:rest 8:wait 4:leave 2: ");
  assert_int_equal(live(world, pair), 1);
  myr_world_explain(world, why, sizeof why);
  assert_string_equal(why, "rest -> leave because the task succeeded");
  myr_world_destroy(world);
}

TEST(a_member_can_be_ordered_teleported_and_pushed) {
  myr_world *world = make_world(world_def(), NULL);
  add_marker(world, "player", at(3, 0));
  myr_subject other = add_marker(world, "other", at(3, 4));
  myr_population_id one = add_swarm(world, swarm_def(1), obedient);
  run_ticks(world, 1);
  myr_subject subject = member(world, one, 0);
  assert_ok(myr_member_teleport(world, subject, at(0, 0)));
  assert_ok(myr_member_push(world, subject, at(0, -8)));
  run_ticks(world, 180);
  assert_near(inspect(world, subject).position.z, -2, 0.01);
  assert_ok(myr_member_force_state(world, subject, "visit"));
  run_ticks(world, 180);
  assert_between(ground_distance(inspect(world, subject).position, at(3, 0)), 0, 0.5);
  assert_ok(myr_member_set_subject_fact(world, subject, "friend", other));
  run_ticks(world, 240);
  assert_between(ground_distance(inspect(world, subject).position, at(3, 4)), 0, 0.5);
  assert_ok(myr_member_set_point_fact(world, subject, "spot", &(myr_vec3){23, 0, 4}));
  assert_ok(myr_member_set_speed(world, subject, 20));
  assert_ok(myr_member_force_state(world, subject, "camp"));
  run_ticks(world, 65);
  assert_between(ground_distance(inspect(world, subject).position, at(23, 4)), 0, 0.5);
  myr_world_destroy(world);
}

TEST(an_actor_that_the_game_moves_is_told_who_bumps_into_it) {
  myr_world *world = make_world(world_def(), NULL);
  myr_population_def def;
  myr_subject statue;
  myr_event event = {0};
  myr_actor_def_init(&def, sizeof def);
  def.name = "statue";
  def.host_moves = true;
  assert_ok(myr_world_add_actor(world, &def, at(0, 0), &statue));
  myr_population_id one =
      add_swarm(world, swarm_def(1), "{`root`: {`type`: `move_to`, `point`: `statue`}}");
  for (int tick = 0; tick < 6000 && event.type != MYR_EVENT_BUMPED_BODY; tick++) {
    run_ticks(world, 1);
    myr_world_event(world, 0, &event, sizeof event);
  }
  assert_true(myr_subject_equal(event.subject, statue) &&
              myr_subject_equal(event.other, member(world, one, 0)));
  assert_near(inspect(world, statue).position.x, 0, 0);
  myr_world_destroy(world);
}

#define assert_refused(call, cause)                                                                \
  do {                                                                                             \
    assert_int_equal(call, MYR_INVALID);                                                           \
    assert_contains(myr_world_error(world)->message, cause);                                       \
    assert_int_equal(myr_world_hash(world), hash);                                                 \
  } while (0)

TEST(bad_calls_name_their_cause_and_change_nothing) {
  myr_world *world = world_with_lifecycle(MYR_UNLIMITED);
  add_marker(world, "player", at(3, 0));
  myr_population_id crowd = add_swarm(world, swarm_def(5), obedient);
  run_ticks(world, 30);
  uint64_t hash = myr_world_hash(world);
  myr_subject s = member(world, crowd, 0);
  assert_refused(myr_member_set_goal(world, s, &(myr_vec3){NAN, 0, 0}), "finite");
  assert_refused(myr_member_teleport(world, s, at(-1, 5)), "off the map");
  assert_refused(myr_member_push(world, s, at(INFINITY, 0)), "push");
  assert_refused(myr_member_set_fact(world, s, "hurt", NAN), "hurt");
  assert_refused(myr_member_set_fact(world, s, "hrut", 1), "did you mean 'hurt'?");
  assert_refused(myr_member_set_fact(world, s, "spot", 1), "is a point");
  assert_refused(myr_member_set_parameter(world, s, "nap", 1), "parameter_capacity is 0");
  assert_refused(myr_member_force_state(world, s, "vist"), "did you mean 'visit'?");
  assert_refused(myr_world_post_noise(world, (myr_noise){at(0, 0), -1, 1}), "loudness");
  myr_population_def def = swarm_def(5);
  assert_refused(myr_world_add_population(world, &def, NULL), "already taken");
  def.name = "second";
  def.spawn = (myr_area){200, 200, 300, 300};
  assert_refused(myr_world_add_population(world, &def, NULL), "no open ground");
  myr_brain *brain = load_brain("{`root`: {`type`: `flee`,\n`from`: `plyer`}}");
  def.brain = brain;
  assert_refused(myr_world_add_population(world, &def, NULL),
                 "test:2:9: no point, fact or actor is called 'plyer'; did you mean 'player'?");
  assert_refused(myr_population_set_brain(world, crowd, brain), "test:2:9:");
  assert_refused(myr_world_add_population(world, &(myr_population_def){0}, NULL),
                 "myr_population_def_init");
  myr_brain_destroy(brain);
  myr_world_destroy(world);
}

RUN_TESTS(T(many_populations_do_not_keep_remaking_what_they_share),
          T(the_default_capacity_holds_the_count),
          T(labels_follow_rows_and_a_column_is_refused_as_another_type),
          T(a_size_is_reached_within_the_budget), T(no_spawn_or_retirement_goes_unreported),
          T(respawning_gives_fresh_data_in_the_same_slot_and_retiring_shrinks),
          T(columns_follow_their_members_when_rows_are_sorted),
          T(ids_are_refused_by_another_world_and_by_a_later_tenant),
          T(pause_freezes_and_disable_retires),
          T(commands_wait_for_their_spawn_and_keep_their_order),
          T(growth_does_not_keep_a_retired_member_alive),
          T(facts_overrides_and_events_tell_one_story_in_order),
          T(a_member_can_be_ordered_teleported_and_pushed),
          T(an_actor_that_the_game_moves_is_told_who_bumps_into_it),
          T(bad_calls_name_their_cause_and_change_nothing))
