/* Keeping the times of members who have not decided for hours from wrapping round. */
#include "systems/think/think.h"

static void keep_overdue(myr_time *due, myr_time now) {
  if (myr_time_reached(now - MYR_STALE_SPAN, *due))
    *due = now - MYR_STALE_SPAN;
}

static void keep_up(const myr_population *p, uint32_t row) {
  const myr_thinkers *all = myr_thinkers_of(p);
  myr_time now = p->state.now;
  keep_overdue(&all->due[row], now);
  if (all->look_due)
    keep_overdue(&all->look_due[row], now);
  if (now - all->served[row] < 2U * MYR_STALE_SPAN)
    return;
  all->served[row] += MYR_STALE_SPAN;
  if (all->stale_spans[row] < UINT8_MAX) /* 27 days */
    all->stale_spans[row]++;
  if (p->binding)
    myr_follow_clock(p->binding->program, myr_mind_at(p->binding->program, &p->binding->minds, row),
                     now);
}

void myr_keep_up_with_clock(myr_population *p) {
  if (p->state.paused || p->state.now % MYR_STALE_SPAN >= p->world->dt)
    return;
  for (uint32_t row = 0; row < myr_live(p); row++)
    keep_up(p, row);
}
