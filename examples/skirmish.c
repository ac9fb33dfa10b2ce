/* A wave comes in a ring, a blast throws it back, and those in a box fall and stop blocking. */
#include "myriad.h"
#include <stdio.h>

enum { DEAD = 4, RAIDERS = 60 };

static int fail(myr_world *world) {
  fprintf(stderr, "%s\n", myr_world_error(world)->message);
  myr_world_destroy(world);
  return 1;
}

static myr_status run(myr_world *world, int ticks) {
  myr_status status = MYR_OK;
  while (ticks-- && status == MYR_OK)
    status = myr_world_step(world, 1.0 / 60);
  return status;
}

static myr_status send_raiders(myr_world *world) {
  myr_population_def def;
  myr_population_id raiders;
  myr_population_def_init(&def, sizeof def);
  def.name = "raiders";
  def.changes_bodies = true;
  myr_status status = myr_world_add_population(world, &def, &raiders);
  if (status != MYR_OK)
    return status;
  myr_wave wave;
  myr_wave_init(&wave, sizeof wave);
  wave.count = RAIDERS;
  wave.shape = MYR_WAVE_RING;
  wave.from = (myr_vec3){20, 0, 30};
  wave.radius = 4;
  return myr_population_spawn_wave(world, raiders, &wave);
}

static myr_status fell(myr_world *world, const myr_found *found, uint32_t count) {
  myr_subject fallen[RAIDERS];
  for (uint32_t i = 0; i < count; i++)
    fallen[i] = found[i].subject;
  myr_member_body corpse = {.size = sizeof corpse, .layers = 0, .category = DEAD};
  return myr_members_set_body(world, fallen, count, MYR_BODY_LAYERS | MYR_BODY_CATEGORY, &corpse);
}

int main(void) {
  myr_world *world;
  myr_world_def def;
  myr_world_def_init(&def, sizeof def);
  if (myr_world_create(&def, &world, NULL) != MYR_OK)
    return 1;
  if (send_raiders(world) != MYR_OK || run(world, 1) != MYR_OK)
    return fail(world);

  myr_blast blast = {{20, 0, 30}, .radius = 6, .speed = 12, .categories = MYR_ALL_CATEGORIES};
  if (myr_world_blast(world, blast) != MYR_OK || run(world, 60) != MYR_OK)
    return fail(world);

  myr_found found[RAIDERS];
  uint32_t selected, dead;
  myr_vec3 corner = {0, 0, 0}, opposite = {20, 0, 60};
  myr_world_find_in_box(world, corner, opposite, MYR_CATEGORY_MEMBER, found, RAIDERS, &selected,
                        NULL);
  if (fell(world, found, selected) != MYR_OK || run(world, 1) != MYR_OK)
    return fail(world);
  myr_world_find_in_box(world, corner, (myr_vec3){40, 0, 60}, DEAD, found, RAIDERS, &dead, NULL);
  printf("%u of %d raiders have fallen\n", dead, RAIDERS);
  myr_world_destroy(world);
  return dead && dead == selected ? 0 : 1;
}
