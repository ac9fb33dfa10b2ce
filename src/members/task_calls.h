/* For built-in tasks, whose batches have their population as the host. */
#ifndef MYR_MEMBERS_TASK_CALLS_H
#define MYR_MEMBERS_TASK_CALLS_H

#include "members/world.h"

static inline uint64_t myr_task_bits(const myr_task_batch *batch, uint32_t index, uint32_t draw) {
  const myr_population *p = batch->host;
  return myr_draw(p->world, p->ids[batch->rows[index]], batch->purpose + draw);
}

#endif
