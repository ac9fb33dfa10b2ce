/* Sharing one budget between several claimants whose demands are not known beforehand. */
#ifndef MYR_SCHEDULE_SHARE_H
#define MYR_SCHEDULE_SHARE_H

#include "myriad/base.h"

enum { MYR_MAX_CLAIMANTS = 1024 };

/* Does up to `allowance` units of work for one claimant and returns how many it did. Doing fewer
 * means that it wants no more. It may be called again with what others left. */
typedef uint32_t myr_serve_fn(void *context, uint32_t claimant, uint32_t allowance);

/* Equal shares, with what one leaves going to the rest (max-min fairness), so a boss is never
 * queued behind a swarm. `*turn` is kept between ticks, and passes round what cannot be divided.
 * Returns the work done. */
uint32_t myr_share(uint32_t budget, uint32_t claimants, uint32_t *turn, myr_serve_fn *serve,
                   void *context);

#endif
