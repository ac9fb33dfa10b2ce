/* A large crowd keeps one goal for all until a member gets its own, and nothing shows when. */
#include "support.h"

#include "save/snapshot.h"

enum { CROWD = 4096 };
static const myr_vec3 shared_goal = {30, 2, 30}, own_goal = {5, 3, 7};

/* With no `count` it uses malloc. */
static myr_world *make_crowd(counter *count, myr_vec3 goal, myr_population_id *crowd) {
  myr_world_def world = world_def();
  myr_population_def def = swarm_def(8);
  world.allocator = count ? counting_allocator(count) : (myr_allocator){0};
  def.capacity = CROWD;
  def.goal = goal;
  def.has_goal = true;
  myr_world *made = make_world(world, open_ground(64, 64, 1));
  *crowd = add_swarm(made, def, stand_idle);
  run_ticks(made, 1);
  return made;
}

static void assert_goal(myr_world *world, myr_subject subject, myr_vec3 goal) {
  myr_member_info info = inspect(world, subject);
  assert_true(info.has_goal);
  assert_memory_equal(&info.goal, &goal, sizeof goal);
}

/* The first member gets a goal, another loses its own, or a ninth comes. */
static void give_command(myr_world *world, myr_population_id crowd, int kind) {
  myr_placement placement = {{9, kind == 2 ? 4 : 0, 9}, own_goal, .has_goal = kind == 3};
  myr_wave wave;
  myr_wave_init(&wave, sizeof wave);
  wave.shape = MYR_WAVE_RING;
  wave.from = (myr_vec3){32, 4, 32};
  wave.radius = 5;
  wave.count = 1;
  assert_ok(kind < 2
                ? myr_member_set_goal(world, member(world, crowd, kind), kind ? NULL : &own_goal)
            : kind < 4 ? myr_population_spawn(world, crowd, &placement, NULL)
                       : myr_population_spawn_wave(world, crowd, &wave));
}

static void assert_obeyed(myr_world *world, myr_population_id crowd, int kind) {
  assert_goal(world, member(world, crowd, 0), kind == 0 ? own_goal : shared_goal);
  assert_int_equal(inspect(world, member(world, crowd, 1)).has_goal, kind != 1);
  assert_near(inspect(world, member(world, crowd, 7)).home.y, 0, 0);
  if (kind < 2)
    return;
  assert_goal(world, member(world, crowd, 8), kind == 3 ? own_goal : shared_goal);
  assert_near(inspect(world, member(world, crowd, 8)).home.y, kind == 3 ? 0 : 4, 0);
}

TEST(points_of_their_own_are_kept_saved_and_rolled_back_with_no_allocation_in_a_tick) {
  for (int kind = 0; kind < 5; kind++) {
    myr_population_id crowd;
    myr_snapshot *snapshot;
    myr_world *world = make_crowd(NULL, shared_goal, &crowd);
    uint64_t before = myr_world_hash(world);
    assert_ok(myr_snapshot_create(world, &snapshot));
    give_command(world, crowd, kind);
    saved_game saves[2] = {save_game(world)};
    run_ticks(world, 1);
    assert_obeyed(world, crowd, kind);
    assert_int_equal(myr_world_stats(world)->allocations_while_stepping, 0);
    saves[1] = save_game(world);
    for (int is_applied = 0; is_applied < 2; is_applied++) {
      myr_population_id other_crowd;
      myr_world *other = make_crowd(NULL, shared_goal, &other_crowd);
      assert_ok(
          myr_world_load(other, saves[is_applied].bytes, saves[is_applied].size, MYR_LOAD_EXACT));
      run_ticks(other, !is_applied);
      assert_obeyed(other, other_crowd, kind);
      assert_int_equal(myr_world_hash(other), myr_world_hash(world));
      myr_world_destroy(other);
      free(saves[is_applied].bytes);
    }
    assert_ok(myr_snapshot_restore(snapshot));
    assert_int_equal(myr_world_hash(world), before);
    give_command(world, crowd, kind);
    run_ticks(world, 1);
    size_t room = myr_snapshot_bytes(snapshot);
    assert_ok(myr_snapshot_take(snapshot));
    assert_int_equal(myr_snapshot_bytes(snapshot), room);
    assert_obeyed(world, crowd, kind);
    myr_snapshot_destroy(snapshot);
    myr_world_destroy(world);
  }
}

TEST(an_allocator_of_the_games_is_not_asked_for_them_later) {
  for (int kind = 0; kind < 5; kind++) {
    counter count = {0};
    myr_population_id crowd, lean_crowd;
    myr_world *world = make_crowd(&count, shared_goal, &crowd),
              *lean = make_crowd(NULL, shared_goal, &lean_crowd);
    size_t calls = count.calls;
    assert_true(myr_world_stats(world)->reserved_bytes >=
                myr_world_stats(lean)->reserved_bytes + CROWD * 16ULL);
    assert_int_equal(myr_world_hash(world), myr_world_hash(lean));
    give_command(world, crowd, kind);
    give_command(lean, lean_crowd, kind);
    run_ticks(world, 1);
    run_ticks(lean, 1);
    assert_obeyed(world, crowd, kind);
    assert_int_equal(count.calls, calls);
    assert_int_equal(myr_world_hash(world), myr_world_hash(lean));
    myr_world_destroy(lean);
    myr_world_destroy(world);
  }
}

static void *refuse_memory(void *context, size_t size, size_t alignment) {
  (void)context, (void)size, (void)alignment;
  return NULL;
}

TEST(a_command_that_finds_no_memory_for_them_changes_nothing) {
  myr_population_id crowd;
  myr_world *world = make_crowd(NULL, shared_goal, &crowd);
  uint64_t before = myr_world_hash(world);
  const myr_allocator working = world->host_allocator;
  world->host_allocator.allocate = refuse_memory; /* as if malloc had failed */
  assert_int_equal(myr_member_set_goal(world, member(world, crowd, 0), &own_goal),
                   MYR_OUT_OF_MEMORY);
  assert_int_equal(myr_population_spawn(world, crowd, &(myr_placement){{9, 4, 9}}, NULL),
                   MYR_OUT_OF_MEMORY);
  assert_int_equal(myr_world_hash(world), before);
  world->host_allocator = working;
  give_command(world, crowd, 0);
  run_ticks(world, 1);
  assert_obeyed(world, crowd, 0);
  myr_world_destroy(world);
}

TEST(a_patched_goal_is_for_new_members_alone) {
  myr_population_id crowd;
  myr_world *world = make_crowd(NULL, shared_goal, &crowd);
  saved_game saved = save_game(world);
  myr_world_destroy(world);
  world = make_crowd(NULL, own_goal, &crowd);
  assert_ok(myr_world_load(world, saved.bytes, saved.size, MYR_LOAD_UPDATED));
  assert_ok(myr_population_spawn(world, crowd, NULL, NULL));
  run_ticks(world, 1);
  assert_goal(world, member(world, crowd, 7), shared_goal);
  assert_goal(world, member(world, crowd, 8), own_goal);
  myr_world_destroy(world);
  free(saved.bytes);
}

static void send_first_away(const myr_task_batch *batch) {
  myr_world *world = myr_task_members(batch)->world;
  myr_population_id crowd = myr_world_population(world, 0);
  assert_ok(myr_member_set_goal(world, member(world, crowd, 0), &own_goal));
}

TEST(a_task_of_another_population_gives_a_goal_with_no_allocation) {
  myr_population_id crowd;
  myr_world *world = make_crowd(NULL, shared_goal, &crowd);
  myr_population_def def = swarm_def(1);
  def.name = "officers";
  def.tasks = &(myr_task_def){.size = sizeof *def.tasks, .name = "send", .step = send_first_away};
  def.task_count = 1;
  add_swarm(world, def, "{`root`: {`type`: `send`}}");
  run_ticks(world, 30);
  assert_int_equal(myr_world_stats(world)->allocations_while_stepping, 0);
  assert_obeyed(world, crowd, 0);
  myr_world_destroy(world);
}

RUN_TESTS(T(points_of_their_own_are_kept_saved_and_rolled_back_with_no_allocation_in_a_tick),
          T(an_allocator_of_the_games_is_not_asked_for_them_later),
          T(a_command_that_finds_no_memory_for_them_changes_nothing),
          T(a_patched_goal_is_for_new_members_alone),
          T(a_task_of_another_population_gives_a_goal_with_no_allocation))
