/* What any task, built in or the game's, can ask of the world that it runs in. */
#include "tasks/tasks.h"

const myr_members *myr_task_members(const myr_task_batch *batch) {
  return &((const myr_task_host *)batch->host)->members;
}

float myr_task_random(const myr_task_batch *batch, uint32_t index, uint32_t draw) {
  return index < batch->count ? myr_unit(myr_task_bits(batch, index, draw)) : 0;
}

myr_result myr_task_walk(const myr_task_batch *batch, uint32_t index, const myr_walk *walk) {
  const myr_task_host *host = batch->host;
  if (index >= batch->count)
    return MYR_FAILED;
  if (host->note_walk)
    host->note_walk(host, index, walk);
  myr_walk allowed = walk ? *walk : (myr_walk){0};
  if (!host->may_use_flows) {
    allowed.flags &= ~(uint32_t)MYR_WALK_FIELD;
    allowed.material = MYR_NONE;
  }
  return myr_walk_step(&host->walkers, batch->rows[index], walk ? &allowed : NULL,
                       batch->dt[index]);
}

const char *myr_walk_status_name(myr_walk_status status) {
  static const char *const names[] = {"none",        "moving", "waiting",       "arrived",
                                      "unreachable", "stuck",  "no_destination"};
  return (uint32_t)status < MYR_COUNT_OF(names) ? names[status] : NULL;
}

myr_result myr_fail_for_no_point(const myr_task_batch *batch, uint32_t index) {
  return myr_task_walk(batch, index, &(myr_walk){.to = {NAN, 0, 0}});
}

void myr_stop_walkers(void *host, const uint32_t *rows, uint32_t count) {
  for (uint32_t i = 0; i < count; i++)
    myr_walk_stop(&((const myr_task_host *)host)->walkers, rows[i]);
}
