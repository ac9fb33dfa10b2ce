/* What systems draw from their world: memory, budgets, and leave to change it. */
#include "members/world.h"

/* The world's own arena was made before there was anything to count in. */
void *myr_world_take(myr_world *world, size_t count, size_t item_size) {
  size_t before = world->arena.reserved;
  void *room = myr_arena_take(&world->arena, count, item_size);
  world->stats.reserved_bytes += world->arena.reserved - before;
  world->arena.failed = false;
  return room;
}

uint32_t myr_share_budget(myr_world *world, myr_work work, myr_serve_fn *serve) {
  uint32_t done = myr_share(myr_budget_left(world, work), world->population_count,
                            &world->state.turns[work], serve, world);
  world->tick.spent[work] += done;
  return done;
}

myr_status myr_refuse_mid_tick(myr_world *world, const char *what) {
  MYR_TRY(myr_refuse_in_parallel(world));
  return myr_is_mid_tick(world) ? myr_fail(&world->error, MYR_BUSY, "%s mid-tick", what) : MYR_OK;
}
