/* What any task, built in or the game's, can ask of the world that it runs in. */
#include "members/task_calls.h"

const myr_members *myr_task_members(const myr_task_batch *batch) {
  return &((const myr_population *)batch->host)->members;
}

float myr_task_random(const myr_task_batch *batch, uint32_t index, uint32_t draw) {
  return index < batch->count ? myr_unit(myr_task_bits(batch, index, draw)) : 0;
}
