/* A brain built in C with a task of the game's own: miners dig until they are tired, and one of
 * them says why it stopped. */
#include "myriad.h"
#include <stdio.h>

enum { STAMINA, GOLD }; /* the columns, in the order declared */

static void dig(const myr_task_batch *batch) {
  float *stamina = batch->columns[STAMINA], *gold = batch->columns[GOLD];
  const float *rate = batch->arguments[0].numbers;
  for (uint32_t i = 0; i < batch->count; i++) {
    gold[batch->rows[i]] += rate[i] * batch->dt[i];
    stamina[batch->rows[i]] -= batch->dt[i];
  }
}

static myr_status build_brain(myr_brain **brain, myr_error *error) {
  myr_builder *b = myr_builder_create(NULL);
  myr_builder_fact(b, "stamina", 3);
  myr_builder_parameter(b, "skill", 1);
  myr_node root = myr_builder_node(b, "machine"), digging = myr_builder_node(b, "dig");
  myr_builder_set_text(b, digging, "rate", "skill * 2");
  myr_builder_state(b, root, "work", digging);
  myr_builder_state(b, root, "rest", myr_builder_node(b, "idle"));
  myr_builder_transition(b, root, "work", "rest", "stamina <= 0", MYR_RUNNING);
  myr_status status = myr_builder_finish(b, root, brain, error);
  myr_builder_destroy(b);
  return status;
}

static myr_status add_miners(myr_world *world, const myr_brain *brain, myr_population_id *miners) {
  const myr_argument_spec rate = {.name = "rate", .type = MYR_ARGUMENT_AMOUNT, .number = 1};
  const myr_task_def task = {
      .size = sizeof task, .name = "dig", .step = dig, .arguments = &rate, .argument_count = 1};
  const myr_column_spec columns[] = {{.name = "stamina", .type = MYR_COLUMN_FLOAT}, /* the fact */
                                     {.name = "gold", .type = MYR_COLUMN_FLOAT}};
  myr_population_def def;
  myr_population_def_init(&def, sizeof def);
  def.name = "miners";
  def.brain = brain;
  def.count = def.capacity = 100;
  def.tasks = &task;
  def.task_count = 1;
  def.columns = columns;
  def.column_count = 2;
  def.parameter_capacity = 1;
  return myr_world_add_population(world, &def, miners);
}

int main(void) {
  myr_error error;
  myr_brain *brain;
  myr_world *world;
  myr_world_def def;
  myr_population_id miners;
  myr_world_def_init(&def, sizeof def);
  if (build_brain(&brain, &error) != MYR_OK || myr_world_create(&def, &world, &error) != MYR_OK)
    return puts(error.message), 1;
  if (add_miners(world, brain, &miners) != MYR_OK)
    return puts(myr_world_error(world)->message), 1;
  myr_brain_destroy(brain);

  myr_world_step(world, 1.0 / 60); /* in which they spawn */
  myr_subject expert = myr_population_subject(world, miners, 0);
  myr_member_set_parameter(world, expert, "skill", 5);
  myr_world_watch(world, expert);
  for (int tick = 0; tick < 300; tick++)
    myr_world_step(world, 1.0 / 60);

  char reason[256];
  myr_member_info info;
  myr_member_inspect(world, expert, &info, sizeof info);
  myr_world_explain(world, reason, sizeof reason);
  float gold = ((float *)myr_population_column(world, miners, "gold", MYR_COLUMN_FLOAT))[info.row];
  printf("The expert dug %.0f gold. %s\n", gold, reason);
  myr_world_destroy(world);
  return gold < 30;
}
