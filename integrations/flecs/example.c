/* A sheep that grazes until its fear has grown. */
#include <myriad/flecs.h>
#include <stdio.h>
#include <string.h>

typedef struct Body {
  float fear;
} Body;

static const char brain_text[] =
    "{\"facts\": {\"fear\": 0}, \"root\": {\"type\": \"machine\", \"states\": {"
    "  \"graze\": {\"transitions\": [{\"when\": \"fear > 3\", \"to\": \"bolt\"}]}, \"bolt\": {}}}}";

static void update_fear(const myr_flecs_table *table, const uint32_t *rows, uint32_t count) {
  Body *bodies = table->columns[0];
  for (uint32_t i = 0; i < count; i++)
    bodies[rows[i]].fear++;
}

int main(void) {
  myr_error error;
  myr_brain *brain;
  myr_program *program;
  myr_program_def binding;
  myr_program_def_init(&binding, sizeof binding);
  if (myr_brain_load(brain_text, strlen(brain_text), "sheep", NULL, &brain, &error) != MYR_OK ||
      myr_program_bind(brain, &binding, &program, &error) != MYR_OK)
    return puts(error.message), 1;
  myr_brain_destroy(brain);

  ecs_world_t *world = ecs_init();
  ECS_COMPONENT(world, Body);
  ECS_IMPORT(world, Myriad);
  ecs_entity_t sheep = ecs_new_w_id(world, EcsPrefab);
  ecs_set(world, sheep, Body, {.fear = 0});

  myr_flecs_def def;
  myr_flecs_def_init(&def, sizeof def);
  def.program = program; /* from myr_program_bind; it must outlive the world */
  def.columns = &ecs_id(Body);
  def.column_count = 1;
  def.facts = &(myr_flecs_fact){"fear", ecs_id(Body), offsetof(Body, fear)};
  def.fact_count = 1;
  def.sense = update_fear;
  if (myr_flecs_attach(world, sheep, &def, &error) != MYR_OK)
    return puts(error.message), 1;

  ecs_entity_t dolly = ecs_new_w_pair(world, EcsIsA, sheep);
  for (int frame = 0; frame < 120; frame++)
    ecs_progress(world, 1.0F / 60);
  const char *state =
      myr_program_label(program, myr_mind_label(program, myr_flecs_mind(world, dolly)));
  bool has_bolted = strcmp(state, "bolt") == 0;
  printf("Dolly's state is '%s'\n", state);
  ecs_fini(world);
  myr_program_destroy(program);
  return !has_bolted;
}
