/* Which game a world is playing. */
#include "world/world.h"

void myr_game_init(myr_game *game, size_t size) {
  myr_sized_write(game, size, &(myr_game){0}, sizeof *game);
}

static void control_by_pointer(myr_world *world, uint32_t index, myr_vec3 point) {
  world->game.control_by_pointer(world, index, &point);
}

static void select_by_pointer(myr_world *world, myr_vec3 low, myr_vec3 high) {
  world->game.select_by_pointer(world, &low, &high);
}

myr_status myr_read_game_table(myr_game *full, const myr_game *given, myr_error *error) {
  *full = (myr_game){0};
  MYR_TRY(myr_sized_read(full, sizeof *full, given, "myr_game", error));
  full->control = full->control_by_pointer ? control_by_pointer : full->control;
  full->select = full->select_by_pointer ? select_by_pointer : full->select;
  if (!full->name)
    return myr_fail(error, MYR_INVALID, "a game needs a name");
  if (full->control_count && !(full->controls && full->control))
    return myr_fail(error, MYR_INVALID, "the game '%.200s' needs both controls and control",
                    full->name);
  return MYR_OK;
}

myr_status myr_world_set_game(myr_world *world, const myr_game *game) {
  myr_game full = {0};
  MYR_TRY(myr_refuse_mid_tick(world, "a game cannot be set"));
  if (game)
    MYR_TRY(myr_read_game_table(&full, game, &world->error));
  if (full.state_size > world->def.game_state_size)
    return myr_fail(&world->error, MYR_INVALID,
                    "the game '%.200s' needs %u bytes of state, and this world has %u", full.name,
                    full.state_size, world->def.game_state_size);
  world->game = full;
  return MYR_OK;
}

const myr_game *myr_world_game(const myr_world *world) {
  return world->game.name ? &world->game : NULL;
}
