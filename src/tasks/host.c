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
  const uint32_t known_flags = MYR_WALK_FLAG_NO_DIGGING * 2 - 1;
  if (index >= batch->count || myr_can_fly(&host->perchers) || (walk && walk->flags > known_flags))
    return MYR_FAILED;
  if (host->note_walk)
    host->note_walk(host, index, walk);
  if (!myr_may_move(batch, index))
    return MYR_RUNNING;
  myr_walk allowed = walk ? *walk : (myr_walk){0};
  if (!host->may_use_flows) {
    allowed.flags &= ~(uint32_t)MYR_WALK_FLAG_FIELD;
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

bool myr_claim_body(const myr_task_host *host, uint32_t row, uint32_t track) {
  uint32_t mover = myr_mover_track(host, row);
  if (track < mover) {
    if (mover < MYR_MAX_TRACKS - 1) /* the last track also stands for nobody */
      myr_walk_stop(&host->walkers, row);
    myr_set_mover_track(host, row, track);
  }
  return track <= mover;
}

void myr_stop_walkers(void *host, uint32_t track, const uint32_t *rows, uint32_t count) {
  const myr_task_host *h = host;
  for (uint32_t i = 0; i < count; i++) {
    if (h->has_tracks && myr_mover_track(h, rows[i]) != track)
      continue;
    if (h->has_tracks)
      myr_set_mover_track(h, rows[i], MYR_MAX_TRACKS - 1);
    myr_walk_stop(&h->walkers, rows[i]);
  }
}
