/* What any task, built in or the game's, can ask of the world that it runs in. */
#include "members/task_calls.h"

#if defined(_MSC_VER)
#include <intrin.h>
#endif

const myr_members *myr_task_members(const myr_task_batch *batch) {
  return &((const myr_population *)batch->host)->members;
}

float myr_task_random(const myr_task_batch *batch, uint32_t index, uint32_t draw) {
  return index < batch->count ? myr_unit(myr_task_bits(batch, index, draw)) : 0;
}

static bool is_first_failure(myr_world *world) {
#if defined(_MSC_VER)
  return !_InterlockedExchange(&world->has_failed, 1);
#else
  return !__atomic_exchange_n(&world->has_failed, 1, __ATOMIC_RELAXED);
#endif
}

void myr_world_fail(myr_world *world, const char *message) {
  if (is_first_failure(world))
    myr_error_set(&world->failure, MYR_GAME_FAILED, "%s",
                  message && *message ? message : "the game's code has failed");
}

void myr_task_fail(const myr_task_batch *batch, const char *message) {
  for (uint32_t i = 0; batch->results && i < batch->count; i++)
    batch->results[i] = MYR_FAILED;
  myr_world_fail(myr_task_members(batch)->world, message);
}

myr_status myr_take_failure(myr_world *world) {
  if (!world->has_failed)
    return MYR_OK;
  world->has_failed = 0;
  world->error = world->failure;
  return MYR_GAME_FAILED;
}
