#include "failures.h"

#include "files.h"

#include <stdio.h>
#include <stdlib.h>

const script failures_script = {.dt = 0.05, .ticks = 600};

static float *health_of(const myr_task_batch *batch, uint32_t index) {
  return (float *)batch->columns[0] + batch->rows[index];
}

static void fight(const myr_task_batch *batch) {
  for (uint32_t i = 0; i < batch->count; i++)
    *health_of(batch, i) -= myr_task_random(batch, i, 0) / 64;
}

static void heal(const myr_task_batch *batch) {
  for (uint32_t i = 0; i < batch->count; i++) {
    *health_of(batch, i) += myr_task_random(batch, i, 0) / 32;
    batch->results[i] = *health_of(batch, i) >= 1 ? MYR_SUCCEEDED : MYR_RUNNING;
  }
}

static void add_fighters(myr_world *world, const char *folder, const char *name) {
  static const myr_task_def tasks[] = {
      {.size = sizeof(myr_task_def), .name = "fight", .step = fight},
      {.size = sizeof(myr_task_def), .name = "heal", .step = heal}};
  static const myr_column_spec health = {.name = "health", .type = MYR_COLUMN_FLOAT};
  contents json = read_file(folder, name, "brain.json");
  myr_brain *brain;
  myr_error error;
  require_ok(myr_brain_load(json.data, json.size, name, NULL, &brain, &error), &error);
  myr_population_def def;
  myr_population_def_init(&def, sizeof def);
  def.name = name;
  def.brain = brain;
  def.tasks = tasks;
  def.task_count = sizeof tasks / sizeof *tasks;
  def.columns = &health;
  def.column_count = 1;
  def.count = def.capacity = 11;
  myr_population_id population;
  require_ok(myr_world_add_population(world, &def, &population), myr_world_error(world));
  myr_brain_destroy(brain);
  free(json.data);
}

myr_world *make_failures(const char *worlds, const myr_world_def *def) {
  static const char *const names[] = {"flip_flop",           "flip_flop_cured", "stubborn_tree",
                                      "stubborn_tree_cured", "one_goal",        "one_goal_cured"};
  char folder[2048];
  snprintf(folder, sizeof folder, "%s/samples/failures", worlds);
  myr_world *world;
  myr_error error;
  require_ok(myr_world_create(def, &world, &error), &error);
  for (size_t i = 0; i < sizeof names / sizeof *names; i++)
    add_fighters(world, folder, names[i]);
  return world;
}
