/* A thousand guards patrol, and those who hear a noise go to look. */
#include <myriad/myriad.h>
#include <stdio.h>
#include <string.h>

static const char *const guard =
    "{\"root\": {\"type\": \"machine\", \"states\": {"
    "  \"patrol\": {\"do\": {\"type\": \"patrol\", \"radius\": 8},"
    "    \"transitions\": [{\"when\": \"noise_heard\", \"to\": \"look\"}]},"
    "  \"look\": {\"do\": {\"type\": \"move_to\", \"point\": \"noise\"}}}}}";

int main(void) {
  myr_error error;
  myr_brain *brain;
  myr_world *world;
  myr_world_def world_def;
  myr_world_def_init(&world_def, sizeof world_def);
  if (myr_brain_load(guard, strlen(guard), "guard", NULL, &brain, &error) != MYR_OK ||
      myr_world_create(&world_def, &world, &error) != MYR_OK)
    return puts(error.message), 1;

  myr_population_id guards;
  myr_population_def def;
  myr_population_def_init(&def, sizeof def);
  def.name = "guards";
  def.brain = brain;
  def.count = def.capacity = 1000;
  if (myr_world_add_population(world, &def, &guards) != MYR_OK)
    return puts(myr_world_error(world)->message), 1;
  myr_brain_destroy(brain);

  int alerted = 0;
  for (int tick = 0; tick < 120; tick++) {
    if (tick == 60)
      myr_world_post_noise(world, (myr_noise){{0, 0, 0}, 1, MYR_ALL_CATEGORIES});
    myr_world_step(world, 1.0 / 60);
    myr_event event;
    for (uint32_t i = 0; myr_world_event(world, i, &event, sizeof event); i++)
      alerted += event.type == MYR_EVENT_STATE_CHANGED;
  }
  const myr_members *members = myr_population_members(world, guards); /* columns, to draw from */
  printf("%d went to look; one is at (%.1f, %.1f)\n", alerted, members->x[0], members->z[0]);
  myr_world_destroy(world);
  return alerted == 0;
}
