#include <myriad/scene.h>
#include <stdio.h>

/* Called with all who have just entered the `bite` task. */
static void bite(const myr_task_batch *batch) {
  unsigned *bites = batch->context;
  for (uint32_t i = 0; i < batch->count; i++)
    batch->results[i] = MYR_SUCCEEDED;
  *bites += batch->count;
}

int main(void) {
  unsigned bites = 0;
  myr_task_def task = {.size = sizeof task, .name = "bite", .start = bite, .context = &bites};
  myr_scene_def def;
  myr_scene_def_init(&def, sizeof def);
  def.path = "town.scene.json";
  def.tasks = &task;
  def.task_count = 1;

  myr_error error;
  myr_scene *scene;
  myr_status status = myr_scene_open(&def, &scene, &error);
  for (int tick = 0; tick < 1800 && status == MYR_OK; tick++)
    status = myr_scene_step(scene, &error);
  if (status == MYR_OK) {
    myr_world *world = myr_scene_world(scene);
    const myr_members *m = myr_population_members(world, myr_world_find_population(world, "horde"));
    printf("%u bites; of %u, one is at (%.1f, %.1f)\n", bites, m->count, m->x[0], m->z[0]);
  } else {
    puts(error.message);
  }
  myr_scene_destroy(scene);
  return bites == 0;
}
