/* A population's definition: its defaults, its checks, and making a copy that the world owns. */
#include "base/reader.h"
#include "brain/compiler.h"
#include "members/world.h"

#include <string.h>

enum { MAX_COLUMN_BYTES = 4096, MAX_CHOICES = 4096 };

static myr_population_def swarm_defaults(void) {
  return (myr_population_def){
      .capacity = MYR_AUTOMATIC,
      .spawn_low = -MYR_MAX_COORDINATE,
      .spawn_high = MYR_MAX_COORDINATE,
      .spawn = {-MYR_MAX_COORDINATE, -MYR_MAX_COORDINATE, MYR_MAX_COORDINATE, MYR_MAX_COORDINATE},
      .radius = {.low = 0.3F, .high = 0.3F},
      .speed = {.low = 1.4F, .high = 1.4F},
      .sight = {.low = 10, .high = 10},
      .hearing = {.low = 10, .high = 10},
      .think_interval = 0.2F,
      .category = MYR_CATEGORY_MEMBER,
      .sees = MYR_CATEGORY_ACTOR,
      .hears = MYR_ALL_CATEGORIES,
      .field_of_view = 2 * MYR_PI,
      .memory_capacity = 1,
      .memory_seconds = 10,
      .ray_capacity = 1024,
      .perception_budget = MYR_UNLIMITED,
      .ray_budget = MYR_UNLIMITED,
      .avoidance = MYR_AVOID_CONTACT,
      .route_capacity = MYR_UNLIMITED,
      .route_points = 12,
      .layers = 1,
      .flight_low = {-MYR_MAX_COORDINATE, 2, -MYR_MAX_COORDINATE},
      .flight_high = {MYR_MAX_COORDINATE, 30, MYR_MAX_COORDINATE},
      .alarm_range = 6,
      .tiers = {25, 60, 2},
      .mid_slowdown = 2,
      .far_slowdown = 4,
      .feeler = 1,
      .events = ~(uint32_t)MYR_EVENT_BUMPED_BODY};
}

void myr_population_def_init(myr_population_def *def, size_t size) {
  myr_population_def full = swarm_defaults();
  myr_sized_write(def, size, &full, sizeof full);
}

void myr_actor_def_init(myr_population_def *def, size_t size) {
  myr_population_def full = swarm_defaults();
  full.capacity = 1;
  full.capabilities = MYR_CAPABILITY_ACTOR;
  full.parameter_capacity = full.history_capacity = 16;
  full.category = MYR_CATEGORY_ACTOR;
  full.memory_capacity = 8;
  full.ray_capacity = 64;
  full.events = ~0U;
  myr_sized_write(def, size, &full, sizeof full);
}

myr_trait myr_trait_bounds(const myr_trait *trait) {
  myr_trait bounds = *trait;
  for (uint32_t i = 0; i < trait->choice_count; i++) {
    bounds.low = i ? myr_min(bounds.low, trait->choices[i]) : trait->choices[0];
    bounds.high = i ? myr_max(bounds.high, trait->choices[i]) : trait->choices[0];
  }
  return bounds;
}

static myr_status check_trait(const myr_trait *trait, float least, float most, const char *what,
                              myr_error *error) {
  MYR_TRY(myr_check_range(trait->choice_count, 0, trait->choices ? MAX_CHOICES : 0,
                          "a trait's choice_count", error));
  for (uint32_t i = 0; trait->choices && i < trait->choice_count; i++)
    MYR_TRY(myr_check_range(trait->choices[i], least, most, what, error));
  if (trait->choice_count)
    return MYR_OK;
  MYR_TRY(myr_check_range(trait->low, least, most, what, error));
  MYR_TRY(myr_check_range(trait->high, least, most, what, error));
  if (trait->low > trait->high)
    return myr_fail(error, MYR_INVALID,
                    "%s has a low of %g, above its high of %g; for one value, set both", what,
                    (double)trait->low, (double)trait->high);
  return MYR_OK;
}

myr_status myr_check_position(myr_vec3 position, const char *what, myr_error *error) {
  if (myr_is_position(position))
    return MYR_OK;
  return myr_fail(
      error, MYR_INVALID, "%s must be finite and within %.0f m of zero, not (%g, %g, %g)", what,
      (double)MYR_MAX_COORDINATE, (double)position.x, (double)position.y, (double)position.z);
}

myr_status myr_check_placement(const myr_population_def *def, myr_ground ground,
                               const myr_placement *placement, myr_error *error) {
  myr_vec3 at = placement->position;
  MYR_TRY(myr_check_position(at, "the position", error));
  if (myr_heeds_walls(def) && !myr_ground_has_place_at(ground, at))
    return myr_ground_has_floors(ground)
               ? myr_fail(error, MYR_INVALID, "the position (%g, %g, %g) has no open floor near it",
                          (double)at.x, (double)at.y, (double)at.z)
               : myr_fail(error, MYR_INVALID, "the position (%g, %g) is in a wall or off the map",
                          (double)at.x, (double)at.z);
  if (placement->has_facing)
    MYR_TRY(myr_check_range(placement->facing, -MYR_MAX_ANGLE, MYR_MAX_ANGLE, "facing", error));
  return placement->has_goal ? myr_check_position(placement->goal, "the goal", error) : MYR_OK;
}

static myr_status check_columns(const myr_population_def *def, myr_error *error) {
  MYR_TRY(myr_check_range(def->column_count, 0, def->columns ? MYR_MAX_COLUMNS : 0, "column_count",
                          error));
  for (uint32_t i = 0; i < def->column_count; i++) {
    const myr_column_spec *column = &def->columns[i];
    if (!column->name || !*column->name || strlen(column->name) > MYR_MAX_NAME ||
        (uint32_t)column->type > MYR_COLUMN_BYTES)
      return myr_fail(error, MYR_INVALID, "column %u needs a type, and a name of 1 to %d bytes", i,
                      MYR_MAX_NAME);
    MYR_TRY(myr_check_range(myr_column_stride(column), 1, MAX_COLUMN_BYTES, "byte_size", error));
    for (uint32_t earlier = 0; earlier < i; earlier++)
      if (strcmp(def->columns[earlier].name, column->name) == 0)
        return myr_fail(error, MYR_INVALID, "two columns are called '%s'", column->name);
  }
  return MYR_OK;
}

static myr_status check_starting_facts(const myr_population_def *def, myr_error *error) {
  MYR_TRY(
      myr_check_range(def->fact_count, 0, def->facts ? MYR_MAX_COLUMNS : 0, "fact_count", error));
  for (uint32_t i = 0; i < def->fact_count; i++) {
    const myr_starting_fact *fact = &def->facts[i];
    if (!fact->name || !*fact->name || strlen(fact->name) > MYR_MAX_NAME)
      return myr_fail(error, MYR_INVALID, "starting fact %u needs a name of 1 to %d bytes", i,
                      MYR_MAX_NAME);
    MYR_TRY(check_trait(&fact->value, -MYR_VERY_LARGE, MYR_VERY_LARGE, fact->name, error));
    for (uint32_t earlier = 0; earlier < i; earlier++)
      if (strcmp(def->facts[earlier].name, fact->name) == 0)
        return myr_fail(error, MYR_INVALID, "two starting facts are called '%s'", fact->name);
  }
  return MYR_OK;
}

static myr_status check_spawn_area(myr_spawn_area spawn, myr_error *error) {
  MYR_TRY(myr_check_range(spawn.low, -MYR_MAX_COORDINATE, MYR_MAX_COORDINATE, "spawn_low", error));
  MYR_TRY(myr_check_range(spawn.high, spawn.low, MYR_MAX_COORDINATE, "spawn_high", error));
  if (!myr_is_area(spawn.area))
    return myr_fail(error, MYR_INVALID,
                    "the spawn area must be finite, with x0 <= x1 and z0 <= z1");
  return MYR_OK;
}

static myr_status check_spawn_areas(const myr_population_def *def, myr_error *error) {
  MYR_TRY(myr_check_range((double)def->spawn_area_count, 0,
                          def->spawn_areas ? MYR_MAX_SPAWN_AREAS : 0, "spawn_area_count", error));
  for (uint32_t i = 0; def->spawn_areas && i < def->spawn_area_count; i++)
    MYR_TRY(check_spawn_area(def->spawn_areas[i], error));
  return check_spawn_area((myr_spawn_area){def->spawn, def->spawn_low, def->spawn_high}, error);
}

static myr_status check_members(const myr_population_def *def, myr_ground ground,
                                myr_error *error) {
  MYR_TRY(myr_check_range(def->capacity, 1, MYR_MAX_CAPACITY, "capacity", error));
  MYR_TRY(myr_check_range(def->count, 0, def->capacity, "count", error));
  MYR_TRY(myr_check_range(def->placement_count, 0, def->placements ? def->capacity : 0,
                          "placement_count", error));
  for (uint32_t i = 0; i < def->placement_count; i++)
    MYR_TRY(myr_check_placement(def, ground, &def->placements[i], error));
  MYR_TRY(check_spawn_areas(def, error));
  if (def->has_goal)
    MYR_TRY(myr_check_position(def->goal, "the goal", error));
  MYR_TRY(check_trait(&def->radius, 0.001F, 1000, "radius", error));
  MYR_TRY(myr_check_range(def->largest_radius, 0, 1000, "largest_radius", error));
  if (def->largest_radius > 0 && !def->changes_bodies)
    return myr_fail(error, MYR_INVALID,
                    "'largest_radius' is for a population with 'changes_bodies', so set that too");
  MYR_TRY(check_trait(&def->speed, 0, MYR_MAX_SPEED, "speed", error));
  MYR_TRY(check_trait(&def->sight, 0, MYR_MAX_COORDINATE, "sight", error));
  return check_trait(&def->hearing, 0, MYR_MAX_COORDINATE, "hearing", error);
}

myr_status myr_check_population_def(const myr_world *world, const myr_population_def *def,
                                    myr_error *error) {
  if (!def->name || !*def->name || strlen(def->name) > MYR_MAX_NAME)
    return myr_fail(error, MYR_INVALID, "a population or an actor needs a name of 1 to %d bytes",
                    MYR_MAX_NAME);
  if (myr_count_bits(def->category) != 1)
    return myr_fail(error, MYR_INVALID, "category must be exactly one bit");
  /* A saved world's placements were checked against the level that it had at the time. */
  MYR_TRY(check_members(def, world->is_headless ? myr_ground_of(NULL) : world->ground, error));
  MYR_TRY(check_columns(def, error));
  MYR_TRY(check_starting_facts(def, error));

  MYR_TRY(myr_check_task_table(def->tasks, def->task_count, error));
  MYR_EACH_HOOK (system, world, check)
    MYR_TRY(system->check(def, error));
  return MYR_OK;
}

static void *copy_of(myr_arena *arena, const void *items, size_t count, size_t item_size) {
  void *copy = items && count ? myr_arena_take(arena, count, item_size) : NULL;
  return copy ? memcpy(copy, items, count * item_size) : NULL;
}

static const char *copy_text(myr_arena *arena, const char *text) {
  return text ? myr_arena_string(arena, text) : NULL;
}

static const char *const *copy_choices(myr_arena *arena, const char *const *choices) {
  size_t count = 0;
  while (choices && choices[count])
    count++;
  const char **copy = copy_of(arena, choices, count + 1, sizeof *choices);
  for (size_t i = 0; copy && i < count; i++)
    copy[i] = copy_text(arena, copy[i]);
  return copy;
}

/* The table outlives the first binding, because the brain can be replaced. */
static const myr_task_def *copy_tasks(myr_arena *arena, const myr_task_def *tasks, uint32_t count) {
  myr_task_def *copy = MYR_TAKE(arena, myr_task_def, count);
  for (uint32_t i = 0; copy && i < count; i++) {
    myr_task_def *task = &copy[i];
    *task = myr_task_at(tasks, i);
    task->size = sizeof *task;
    task->name = copy_text(arena, task->name);
    myr_argument_spec *arguments =
        copy_of(arena, task->arguments, task->argument_count, sizeof *arguments);
    for (uint32_t k = 0; arguments && k < task->argument_count; k++) {
      arguments[k].name = copy_text(arena, arguments[k].name);
      arguments[k].text = copy_text(arena, arguments[k].text);
      arguments[k].choices = copy_choices(arena, arguments[k].choices);
    }
    task->arguments = arguments;
  }
  return copy;
}

void myr_copy_population_def(myr_arena *arena, myr_population_def *def) {
  def->name = copy_text(arena, def->name);
  def->brain = NULL;
  def->tasks = copy_tasks(arena, def->tasks, def->task_count);
  def->placements = copy_of(arena, def->placements, def->placement_count, sizeof *def->placements);
  def->spawn_areas =
      copy_of(arena, def->spawn_areas, def->spawn_area_count, sizeof *def->spawn_areas);
  myr_trait *traits[] = {&def->radius, &def->speed, &def->sight, &def->hearing};
  for (uint32_t i = 0; i < MYR_COUNT_OF(traits); i++)
    traits[i]->choices = copy_of(arena, traits[i]->choices, traits[i]->choice_count, sizeof(float));
  myr_column_spec *columns = copy_of(arena, def->columns, def->column_count, sizeof *columns);
  for (uint32_t i = 0; columns && i < def->column_count; i++) {
    columns[i].name = copy_text(arena, columns[i].name);
    columns[i].initial = copy_of(arena, columns[i].initial, 1, myr_column_stride(&columns[i]));
  }
  def->columns = columns;
  myr_starting_fact *facts = copy_of(arena, def->facts, def->fact_count, sizeof *facts);
  for (uint32_t i = 0; facts && i < def->fact_count; i++) {
    myr_trait *value = &facts[i].value;
    facts[i].name = copy_text(arena, facts[i].name);
    value->choices = copy_of(arena, value->choices, value->choice_count, sizeof(float));
  }
  def->facts = facts;
}
