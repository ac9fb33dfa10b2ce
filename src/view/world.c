#include "view/world.h"

#include "sense/sense.h"
#include "systems/hear/hear.h"
#include "systems/think/think.h"
#include "world/world.h"

myr_world_view myr_view_world(const myr_world *world) {
  return (myr_world_view){.def = &world->def,
                          .allocator = &world->host_allocator,
                          .dt = world->dt,
                          .population_count = world->population_count,
                          .index_count = world->slot_count,
                          .waiting_commands = world->state.command_count,
                          .capped_commands = myr_capped_commands(world),
                          .is_mid_tick = myr_is_mid_tick(world),
                          .is_replaying = world->replayer != NULL};
}

bool myr_view_noise(const myr_world *world, uint32_t nth, myr_noise *noise, float *age) {
  const myr_heard *heard = myr_inbox_noise(myr_inbox_of(world), nth);
  if (!heard)
    return false;
  *noise = heard->noise;
  *age = myr_seconds(world->state.now - heard->time);
  return true;
}

bool myr_view_command(const myr_world *world, uint32_t nth, myr_command_view *command) {
  if (nth >= world->state.command_count)
    return false;
  const myr_command *c = &world->commands[nth];
  *command = (myr_command_view){.is_noise = c->type == MYR_COMMAND_NOISE,
                                .is_fill = c->type == MYR_COMMAND_FILL,
                                .is_door = c->type == MYR_COMMAND_DOOR,
                                .position = c->point,
                                .loudness = c->value,
                                .box = {c->point, c->second_point},
                                .material = c->index,
                                .door = c->index,
                                .opens = c->value != 0};
  return true;
}

const myr_vec3 *myr_view_focus(const myr_world *world, uint32_t focus) {
  const myr_foci *foci = &myr_thinking_of(world)->foci;
  return foci->in_use & 1U << focus ? &foci->points[focus] : NULL;
}

void myr_view_set_clock(myr_world *world, double (*clock)(void *context)) {
  world->def.clock = clock;
}

void myr_view_set_stats(myr_world *world, const myr_stats *stats) {
  uint64_t reserved = world->stats.reserved_bytes;
  world->stats = *stats;
  world->stats.reserved_bytes = reserved;
}

myr_status myr_view_read_game(myr_game *full, const myr_game *given, myr_error *error) {
  return myr_read_game_table(full, given, error);
}

myr_status myr_view_take_failure(myr_world *world) {
  return myr_take_failure(world);
}
