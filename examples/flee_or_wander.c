/* A tree built in C: sheep wander, and those near the wolf flee until they are clear of it. */
#include "myriad.h"
#include <stdio.h>
#include <string.h>

enum { SHEEP = 200 };

static myr_status build_tree(myr_brain **brain, myr_error *error) {
  myr_builder *b = myr_builder_create(NULL);
  myr_node afraid = myr_builder_node(b, "guard"), wander = myr_builder_node(b, "steer");
  myr_builder_set_text(b, afraid, "when", "target_distance < 8");
  myr_builder_set_node(b, afraid, "do", myr_builder_node(b, "flee"));
  myr_builder_set_text(b, wander, "name", "wander");
  myr_builder_append(b, wander, "behaviours", myr_builder_node(b, "wander"));

  myr_node root = myr_builder_node(b, "selector");
  myr_builder_set_number(b, root, "reactive", true); /* or a wandering sheep would never look up */
  myr_builder_append(b, root, "children", afraid);
  myr_builder_append(b, root, "children", wander);
  myr_status status = myr_builder_finish(b, root, brain, error);
  myr_builder_destroy(b);
  return status;
}

static myr_status add_cast(myr_world *world, const myr_brain *brain, myr_population_id *flock) {
  myr_population_def wolf, sheep;
  myr_actor_def_init(&wolf, sizeof wolf);
  wolf.name = "wolf";
  myr_population_def_init(&sheep, sizeof sheep);
  sheep.name = "sheep";
  sheep.brain = brain;
  sheep.count = sheep.capacity = SHEEP;
  sheep.spawn = (myr_area){-12, -12, 12, 12};
  myr_status status = myr_world_add_actor(world, &wolf, (myr_vec3){0, 0, 0}, NULL);
  return status == MYR_OK ? myr_world_add_population(world, &sheep, flock) : status;
}

/* Runs for a while, and gives how many sheep are then within 6 m of the wolf. */
static int run(myr_world *world, myr_population_id flock, int seconds, int *wandering) {
  for (int tick = 0; tick < seconds * 60; tick++)
    myr_world_step(world, 1.0 / 60);
  const myr_members *sheep = myr_population_members(world, flock);
  int close = *wandering = 0;
  for (uint32_t row = 0; row < sheep->count; row++) {
    myr_member_info info;
    myr_member_inspect(world, myr_members_subject(sheep, row), &info, sizeof info);
    *wandering += strcmp(info.state, "wander") == 0;
    close += sheep->x[row] * sheep->x[row] + sheep->z[row] * sheep->z[row] < 6 * 6;
  }
  printf("%d wander and %d flee; %d are close to the wolf\n", *wandering, SHEEP - *wandering,
         close);
  return close;
}

int main(void) {
  myr_error error;
  myr_brain *brain;
  myr_world *world;
  myr_world_def def;
  myr_population_id flock;
  myr_world_def_init(&def, sizeof def);
  if (build_tree(&brain, &error) != MYR_OK || myr_world_create(&def, &world, &error) != MYR_OK)
    return puts(error.message), 1;
  if (add_cast(world, brain, &flock) != MYR_OK)
    return puts(myr_world_error(world)->message), 1;
  myr_brain_destroy(brain);

  int wandering_at_first, wandering_later;
  int close_at_first = run(world, flock, 1, &wandering_at_first);
  int close_later = run(world, flock, 10, &wandering_later);
  myr_world_destroy(world);
  return !close_at_first || close_later || !wandering_at_first ||
         wandering_later <= wandering_at_first;
}
