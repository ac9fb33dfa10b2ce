/* Selects a squad with a box, and sends it to a point as a wedge. */
#include "myriad.h"

#include <stdio.h>

enum { SOLDIERS = 40 };

static const char soldier[] = "{\"root\": {\"type\": \"keep_formation\"}}";

static myr_world *make_camp(void) {
  myr_world_def def;
  myr_world *world = NULL;
  myr_brain *brain = NULL;
  myr_population_def soldiers;
  myr_world_def_init(&def, sizeof def);
  def.group_capacity = 16;
  myr_brain_load(soldier, sizeof soldier - 1, "soldier", NULL, &brain, NULL);
  myr_population_def_init(&soldiers, sizeof soldiers);
  soldiers.name = "soldiers";
  soldiers.count = SOLDIERS;
  soldiers.spawn = (myr_area){0, 0, 20, 10};
  soldiers.brain = brain;
  if (myr_world_create(&def, &world, NULL) == MYR_OK)
    myr_world_add_population(world, &soldiers, NULL);
  myr_brain_destroy(brain);
  return world;
}

static uint32_t send_selection(myr_world *world, myr_vec3 from, myr_vec3 to, myr_vec3 clicked) {
  myr_found found[SOLDIERS];
  myr_subject selected[SOLDIERS];
  uint32_t count = 0, group = MYR_NONE;
  myr_world_find_in_box(world, from, to, MYR_ALL_CATEGORIES, found, SOLDIERS, &count, NULL);
  for (uint32_t i = 0; i < count; i++)
    selected[i] = found[i].subject;

  myr_group_shape wedge;
  myr_group_shape_init(&wedge, sizeof wedge);
  wedge.formation = MYR_FORMATION_WEDGE;
  myr_group_order order = {.size = sizeof order, .position = clicked, .shape = &wedge};
  myr_world_order(world, selected, count, &order, &group);
  return group;
}

int main(void) {
  myr_world *world = make_camp();
  myr_group_info squad = {0};
  if (!world || myr_world_step(world, 1.0 / 30) != MYR_OK)
    return 1;
  uint32_t group =
      send_selection(world, (myr_vec3){0, 0, 0}, (myr_vec3){10, 0, 10}, (myr_vec3){5, 0, 40});
  for (int tick = 0; tick < 30 * 60 && squad.status != MYR_GROUP_STANDING; tick++) {
    myr_world_step(world, 1.0 / 30);
    myr_group_get(world, group, &squad, sizeof squad);
  }
  printf("%u of the %d stand at (%.1f, %.1f) after %.0f s\n", squad.count, SOLDIERS,
         (double)squad.position.x, (double)squad.position.z, myr_world_seconds(world));
  myr_world_destroy(world);
  return squad.status == MYR_GROUP_STANDING && squad.position.z > 39 ? 0 : 1;
}
