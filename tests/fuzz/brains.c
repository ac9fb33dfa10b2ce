#include "brains.h"

#include "brain/brain.h"
#include "myriad/flight.h"
#include "worlds.h"

enum { MOST_TASKS = 16, TICKS = 8, SIDE = 12 };

myr_buffer cook(const myr_brain *brain) {
  myr_buffer cooked = myr_buffer_make(NULL);
  myr_buffer_extend(&cooked, myr_brain_cook(brain, NULL, 0));
  myr_brain_cook(brain, cooked.bytes, cooked.size);
  return cooked;
}

/* Gives whether it binds to the built-in facts and tasks. */
static bool check(const myr_brain *brain) {
  myr_program *program;
  myr_error error = {0};
  if (!accepted(myr_brain_check(brain, &bounded, &program, &error), &error))
    return false;
  for (uint32_t i = 0; myr_program_warning(program, i); i++)
    REQUIRE(strlen(myr_program_warning(program, i)) > 0);
  myr_program_destroy(program);
  return true;
}

/* With the actors that the samples' brains name. */
static myr_world *make_world(void) {
  static const char *const actors[] = {"player", "core"};
  myr_world_def def = small_world_def();
  myr_world *world;
  myr_terrain *terrain;
  myr_error error = {0};
  myr_terrain_def map;
  myr_material_def materials[3];
  for (uint32_t i = 0; i < MYR_COUNT_OF(materials); i++) {
    myr_material_def_init(&materials[i], sizeof *materials);
    materials[i].name = (const char *[]){"ground", "wall", "dirt"}[i];
    materials[i].solid = i != MYR_GROUND;
  }
  materials[2].hit_points = 1;
  myr_terrain_def_init(&map, sizeof map);
  map.width = map.depth = SIDE;
  map.materials = materials;
  map.material_count = MYR_COUNT_OF(materials);
  require_ok(myr_terrain_create(&map, &terrain, &error), &error);
  require_ok(myr_terrain_fill(terrain, (myr_area){7, 0, 8, 9}, 2, &error), &error);
  def.terrain = terrain;
  def.perch_capacity = 1;
  require_ok(myr_world_create(&def, &world, &error), &error);
  myr_terrain_destroy(terrain);
  myr_perch perch = {.position = {3, 1, 3}, .normal = {0, 1, 0}, .tags = 1, .max_radius = 1};
  require_ok(myr_world_set_perch(world, 0, &perch), myr_world_error(world));
  for (uint32_t i = 0; i < MYR_COUNT_OF(actors); i++) {
    myr_population_def actor;
    myr_actor_def_init(&actor, sizeof actor);
    actor.name = actors[i];
    require_ok(myr_world_add_actor(world, &actor, (myr_vec3){2, 0, 2 + 8 * (float)i}, NULL),
               myr_world_error(world));
  }
  return world;
}

static bool add_members(myr_world *world, const myr_brain *brain, myr_population_id *id) {
  myr_task_def tasks[MOST_TASKS];
  myr_population_def def;
  myr_population_def_init(&def, sizeof def);
  MYR_JSON_EACH(task, myr_json_get(brain->document, "tasks")) {
    if (!task->key && def.task_count < MOST_TASKS) /* those with no arguments */
      tasks[def.task_count++] = errand(task->text);
  }
  def.name = "members";
  def.brain = brain;
  def.tasks = tasks;
  def.allow_missing_tasks = def.has_goal = def.takes_perches = true;
  def.goal = (myr_vec3){10, 0, 2};
  def.count = def.memory_capacity = def.history_capacity = 3;
  def.capacity = def.ray_capacity = 4;
  def.think_interval = 0;
  def.leader_range = def.dig_rate = 5;
  if (accepted(myr_world_add_population(world, &def, id), myr_world_error(world)))
    return true;
  def.flies = true;
  return myr_world_add_population(world, &def, id) == MYR_OK;
}

/* Moves the brain's own numbers about, as a game would. */
static void stir_facts(myr_world *world, myr_population_id id, uint32_t round) {
  static const float values[] = {0, 1, 0.3F, 1, 0, -1, 1e30F};
  myr_population_info info;
  const myr_fact_info *fact;
  require_ok(myr_population_inspect(world, id, &info, sizeof info), myr_world_error(world));
  for (uint32_t i = 0; (fact = myr_program_fact(info.program, i)); i++) {
    bool is_own_number = fact->origin == MYR_FROM_BRAIN && fact->type == MYR_FACT_NUMBER;
    float *column =
        is_own_number ? myr_population_column(world, id, fact->name, MYR_COLUMN_FLOAT) : NULL;
    for (uint32_t row = 0; column && row < info.live; row++)
      column[row] = values[(i + row * 3 + round) % MYR_COUNT_OF(values)];
  }
}

void try_brain(const myr_brain *brain) {
  myr_population_id id;
  if (!check(brain))
    return;
  myr_world *world = make_world();
  if (add_members(world, brain, &id)) {
    for (uint32_t round = 0; round < TICKS / 2; round++) {
      run_world(world, 2);
      stir_facts(world, id, round);
      if (round == 1) /* a reload */
        accepted(myr_population_set_brain(world, id, brain), myr_world_error(world));
    }
    check_saving(world);
  }
  myr_world_destroy(world);
}
