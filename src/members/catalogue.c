/* The tasks and facts of all the systems together, and binding a brain to them. */
#include "members/world.h"
#include "myriad/place.h"

#include <string.h>

const char *const myr_material_marker[] = {NULL};

const myr_builtin_task *myr_task_in(const myr_system *const *systems, uint32_t nth) {
  for (; *systems; systems++)
    for (uint32_t i = 0; i < MYR_MAX_SYSTEM_TASKS && (*systems)->tasks[i]; i++)
      if (nth-- == 0)
        return (*systems)->tasks[i];
  return NULL;
}

const myr_builtin_fact *myr_fact_in(const myr_system *const *systems, uint32_t nth) {
  for (; *systems; systems++)
    for (const myr_builtin_fact *fact = (*systems)->facts; fact && fact->spec.name; fact++)
      if (nth-- == 0)
        return fact;
  return NULL;
}

bool myr_is_task_served(const myr_population *p, const myr_builtin_task *task) {
  MYR_EACH_HOOK_OF (system, p, tasks[0])
    for (uint32_t i = 0; i < MYR_MAX_SYSTEM_TASKS; i++)
      if (system->tasks[i] == task)
        return true;
  return false;
}

bool myr_is_fact_served(const myr_population *p, const myr_builtin_fact *fact) {
  MYR_EACH_HOOK_OF (system, p, facts)
    for (const myr_builtin_fact *own = system->facts; own->spec.name; own++)
      if (own == fact)
        return true;
  return false;
}

myr_task_def myr_task_for_map(const myr_builtin_task *task, const char *const *materials,
                              myr_argument_spec arguments[MYR_MAX_ARGUMENTS]) {
  myr_task_def def = task->def;
  for (uint32_t i = 0; i < def.argument_count; i++) {
    arguments[i] = def.arguments[i];
    if (arguments[i].choices == myr_material_marker)
      arguments[i].choices = materials;
  }
  def.size = sizeof def;
  def.arguments = arguments;
  return def;
}

static void list_host_tasks(const myr_system *const *systems, myr_brain_setting *setting,
                            myr_arena *arena) {
  const char *const *materials =
      setting->world ? myr_ground_material_names(setting->world->ground) : NULL;
  uint32_t count = 0;
  while (myr_task_in(systems, count))
    count++;
  myr_task_def *tasks = MYR_TAKE(arena, myr_task_def, count);
  myr_argument_spec *arguments =
      MYR_TAKE(arena, myr_argument_spec, (size_t)count * MYR_MAX_ARGUMENTS);
  for (size_t i = 0; !arena->failed && i < count; i++) {
    tasks[i] = myr_task_for_map(myr_task_in(systems, (uint32_t)i), materials,
                                arguments + i * MYR_MAX_ARGUMENTS);
    if (setting->is_bodiless)
      tasks[i].start = tasks[i].step = tasks[i].cancel = NULL;
  }
  setting->def.host_tasks = tasks;
  setting->def.host_task_count = count;
}

static bool is_actor_named(const myr_world *world, const char *name) {
  myr_population_id id = myr_world_find_population(world, name);
  return id.generation && world->slots[id.index].population->is_actor;
}

/* The built-in facts come first, and then each actor as a subject. An actor's name hides a built-in
 * point, so that a new one breaks no scene. Returns what each takes. */
static const char *const *list_host_facts(const myr_system *const *systems,
                                          myr_brain_setting *setting, myr_arena *arena) {
  const myr_world *world = setting->world;
  uint32_t count = 0, populations = world ? world->population_count : 0;
  while (myr_fact_in(systems, count))
    count++;
  myr_fact_spec *facts = MYR_TAKE(arena, myr_fact_spec, count + populations);
  const char **takes = MYR_TAKE(arena, const char *, count + populations);
  for (uint32_t i = 0; !arena->failed && i < count; i++) {
    const myr_builtin_fact *fact = myr_fact_in(systems, i);
    facts[i] = fact->spec;
    takes[i] = fact->takes;
    if (world && fact->spec.type != MYR_FACT_NUMBER && !fact->is_reserved &&
        is_actor_named(world, fact->spec.name))
      facts[i].name = "";
  }
  for (uint32_t i = 0; facts && i < populations; i++)
    if (world->populations[i]->is_actor)
      facts[count++] = (myr_fact_spec){world->populations[i]->def.name, MYR_FACT_SUBJECT, 0};
  setting->def.host_facts = facts;
  setting->def.host_fact_count = count;
  return takes;
}

static const char *explain_name(const void *context, const char *name) {
  const myr_world *world = context;
  myr_place_def place;
  if (myr_world_find_population(world, name).generation)
    return "is a population, and one point or member is needed here: list it under \"sees\", and "
           "write 'target' for the one that is seen";
  for (uint32_t i = 0; i < myr_world_place_count(world); i++) {
    if (!myr_world_place(world, i, &place, sizeof place))
      continue;
    if (place.name && strcmp(place.name, name) == 0)
      return "is a place, and a point is needed here: go there with the \"at\" of a 'use' node";
    if (strcmp(place.kind, name) == 0)
      return "is a kind of place, and a point is needed here: go to one with the \"place\" of a "
             "'use' node";
  }
  return NULL;
}

myr_status myr_bind_to_systems(const myr_system *const *systems, const myr_brain *brain,
                               myr_brain_setting setting, myr_program **program, myr_error *error) {
  myr_arena scratch = myr_arena_make(&setting.def.allocator);
  *program = NULL;
  setting.def.size = sizeof setting.def;
  list_host_tasks(systems, &setting, &scratch);
  myr_host_names host = {list_host_facts(systems, &setting, &scratch),
                         setting.world ? explain_name : NULL, setting.world};
  myr_status status = scratch.failed
                          ? myr_fail_memory(error, "a program")
                          : myr_program_bind_taking(brain, &setting.def, host, program, error);
  myr_arena_free(&scratch);
  return status;
}
