/* Calls all three libraries, as C or as C++: runs a scene for 120 ticks with the inspector
 * attached, and prints its hash. */
#include <myriad/inspect.h>
#include <myriad/scene.h>

#include <inttypes.h>
#include <stdio.h>

int main(void) {
  myr_error error;
  myr_scene *scene;
  myr_scene_def scene_def;
  myr_scene_def_init(&scene_def, sizeof scene_def);
  scene_def.path = "meadow/meadow.scene.json";
  if (myr_scene_open(&scene_def, &scene, &error) != MYR_OK)
    return puts(error.message), 1;

  myr_inspector *inspector;
  myr_inspector_def def;
  myr_inspector_def_init(&def, sizeof def);
  def.world = myr_scene_world(scene);
  myr_status status = myr_inspector_create(&def, &inspector, &error);
  for (int tick = 0; tick < 120 && status == MYR_OK && myr_inspector_poll(inspector); tick++)
    status = myr_scene_step(scene, &error);
  if (status == MYR_OK)
    printf("%016" PRIx64 "\n", myr_world_hash(def.world));
  else
    puts(error.message);
  myr_inspector_destroy(inspector);
  myr_scene_destroy(scene);
  return status != MYR_OK;
}
