/* A brain run over the game's own arrays, with no world. */
#include "myriad.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { COUNT = 4 };

static const char *const text =
    "{\"facts\": {\"health\": 1}, \"tasks\": [\"heal\"], \"root\": {\"type\": \"machine\","
    " \"states\": {\"well\": {\"transitions\": [{\"when\": \"health < 0.5\", \"to\": \"hurt\"}]},"
    "   \"hurt\": {\"do\": {\"type\": \"heal\"},"
    "     \"transitions\": [{\"on\": \"succeeded\", \"to\": \"well\"}]}}}}";

static void heal(const myr_task_batch *batch) {
  float *health = batch->context;
  for (uint32_t i = 0; i < batch->count; i++)
    if ((health[batch->rows[i]] += 0.25F * batch->dt[i]) >= 1)
      batch->results[i] = MYR_SUCCEEDED;
}

int main(void) {
  float health[COUNT] = {1, 0.25F, 0.75F, 0};
  myr_task_def task = {.size = sizeof task, .name = "heal", .step = heal, .context = health};
  myr_error error;
  myr_brain *brain;
  myr_program *program;
  myr_program_def def;
  myr_program_def_init(&def, sizeof def);
  def.tasks = &task;
  def.task_count = 1;
  if (myr_brain_load(text, strlen(text), "healer", NULL, &brain, &error) != MYR_OK ||
      myr_program_bind(brain, &def, &program, &error) != MYR_OK)
    return puts(error.message), 1;
  myr_brain_destroy(brain);

  myr_fact_source fact = {.data = health, .stride = sizeof *health};
  myr_minds minds;
  myr_minds_init(&minds, sizeof minds);
  minds.states = calloc(COUNT, myr_program_state_size(program));
  minds.facts = &fact;
  const float dt[COUNT] = {1, 1, 1, 1};
  for (int second = 0; second < 6; second++) {
    myr_rows rows = {.count = COUNT};
    myr_time now = myr_time_from_seconds(second);
    myr_program_decide(program, &minds, &rows, now, NULL);
    myr_program_act(program, &minds, &rows, dt, now, NULL);
  }
  printf("Health: %g %g %g %g\n", health[0], health[1], health[2], health[3]);
  free(minds.states);
  myr_program_destroy(program);
  return health[3] != 1 || health[2] != 0.75F;
}
