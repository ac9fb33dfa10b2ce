/* The rules that hold for every system's descriptor, tried on the real ones and on one more. */
#include "support.h"

#include "systems/think/think.h"

enum { EXTRA = MYR_SYSTEM_COUNT };

static bool is_fast(const myr_population_def *def) {
  return strcmp(def->name, "fast") == 0;
}

/* These would crash where the system has no state. */
static float read_fuel(const myr_population *p, uint32_t row) {
  return *(const float *)p->system_states[EXTRA];
}

static myr_place read_depot(const myr_population *p, uint32_t row) {
  return (myr_place){at(read_fuel(p, row), 0), true};
}

static void step_refuel(const myr_task_batch *batch) {
  *(float *)((myr_population *)batch->host)->system_states[EXTRA] += 1;
}

static const char *extra_column;

static myr_status add_extra(myr_population *p, myr_error *error) {
  myr_add_own_column(p, extra_column, 4, MYR_PART_BODIES, myr_any_bytes);
  return MYR_OK;
}

static myr_world *world_with_extra_system(const char *column) {
  static const myr_builtin_task refuel = {.def = {.name = "refuel", .step = step_refuel}};
  static const myr_builtin_fact facts[] = {
      {{"fuel", MYR_FACT_NUMBER, 0}, .number = read_fuel, .usual = 7},
      {{"depot", MYR_FACT_POINT, 0}, .place = read_depot},
      {.spec = {0}}};
  static const myr_system extra = {.tasks = {&refuel},
                                   .facts = facts,
                                   .serves = is_fast,
                                   .population_size = sizeof(float),
                                   .add = add_extra};
  static const myr_system *systems[EXTRA + 2] = {[EXTRA] = &extra};
  memcpy(systems, myr_systems, EXTRA * sizeof(myr_system *));
  myr_world *world = make_world(world_def(), NULL);
  world->systems = systems;
  extra_column = column;
  return world;
}

static myr_population_def named(const char *name) {
  myr_population_def def = swarm_def(3);
  def.name = name;
  def.think_interval = 0;
  return def;
}

static myr_status try_adding(myr_world *world, myr_population_def def, const char *text) {
  myr_population_id id;
  myr_brain *brain = load_brain(text);
  def.brain = brain;
  myr_status status = myr_world_add_population(world, &def, &id);
  myr_brain_destroy(brain);
  return status;
}

TEST(a_fact_has_its_usual_value_where_its_system_does_not_serve) {
  const char *brain = "{`root`: {`type`: `machine`, `states`: {`start`: {`transitions`: ["
                      "{`when`: `fuel == 7 && !known(depot)`, `to`: `usual`},"
                      "{`when`: `fuel == 0 && known(depot)`, `to`: `read`}]},"
                      "`usual`: {}, `read`: {}}}}";
  myr_world *world = world_with_extra_system("fuel");
  myr_population_id slow = add_swarm(world, named("slow"), brain);
  myr_population_id fast = add_swarm(world, named("fast"), brain);
  run_ticks(world, 3);
  assert_int_equal(count_in_state(world, slow, "usual"), 3);
  assert_int_equal(count_in_state(world, fast, "read"), 3);
  myr_world_destroy(world);
}

TEST(a_task_is_refused_where_its_system_does_not_serve) {
  const char *brain = "{`root`: {`type`: `refuel`}}";
  myr_world *world = world_with_extra_system("fuel");
  assert_int_equal(try_adding(world, named("slow"), brain), MYR_INVALID);
  assert_contains(myr_world_error(world)->message, "'slow' lacks what the task 'refuel' needs");
  assert_ok(try_adding(world, named("fast"), brain));
  myr_world_destroy(world);
}

TEST(a_named_leader_is_followed_with_no_leader_range) {
  myr_world *world = make_world(world_def(), NULL);
  myr_population_def def = swarm_def(2);
  def.leader_range = 0;
  myr_population_id id = add_swarm(
      world, def, "{`facts`: {`boss`: null}, `root`: {`type`: `follow_leader`, `leader`: `boss`}}");
  run_ticks(world, 1);
  myr_subject boss = member(world, id, 0), follower = member(world, id, 1);
  assert_ok(myr_member_teleport(world, boss, at(0, 0)));
  assert_ok(myr_member_teleport(world, follower, at(6, 0)));
  assert_ok(myr_member_set_subject_fact(world, follower, "boss", boss));
  run_ticks(world, 600);
  assert_between(ground_distance(inspect(world, boss).position, inspect(world, follower).position),
                 0, 1.5);
  myr_world_destroy(world);
}

TEST(two_systems_cannot_share_a_column_name) {
  static const char *const taken[] = {"due", "x", "mind"};
  for (size_t i = 0; i < COUNT_OF(taken); i++) {
    myr_world *world = world_with_extra_system(taken[i]);
    assert_int_equal(try_adding(world, named("fast"), stand_idle), MYR_INVALID);
    assert_contains(myr_world_error(world)->message, "two systems have a column called");
    myr_world_destroy(world);
  }
}

TEST(each_type_of_command_has_one_owner) {
  uint32_t owners[MYR_COMMAND_TYPES] = {0};
  for (const myr_system *const *system = myr_systems; *system; system++)
    for (const myr_command_kind *kind = (*system)->commands; kind && kind->apply; kind++)
      owners[kind->type]++;
  for (uint32_t type = 0; type < MYR_COMMAND_TYPES; type++)
    if (owners[type] != 1)
      fail_msg("command %u has %u owners", type, owners[type]);
}

TEST(nobody_is_admitted_once_the_scratch_is_free_for_others) {
  myr_world *world = make_world(world_def(), NULL);
  myr_population_id id = add_swarm(world, named("all"), stand_idle);
  run_ticks(world, 2);
  for (myr_stage stage = MYR_STAGE_COMMANDS; stage <= MYR_STAGE_PUBLISH; stage++) {
    assert_ok(myr_world_run_stage(world, stage, DT));
    assert_int_equal(myr_thinkers_of(myr_population_at(world, id.index))->admitted_count,
                     stage == MYR_STAGE_SENSE || stage == MYR_STAGE_THINK ? 3 : 0);
  }
  myr_world_destroy(world);
}

RUN_TESTS(T(a_fact_has_its_usual_value_where_its_system_does_not_serve),
          T(a_task_is_refused_where_its_system_does_not_serve),
          T(a_named_leader_is_followed_with_no_leader_range),
          T(two_systems_cannot_share_a_column_name), T(each_type_of_command_has_one_owner),
          T(nobody_is_admitted_once_the_scratch_is_free_for_others))
