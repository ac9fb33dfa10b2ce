#include "schedule/share.h"

#include "base/maths.h"

uint32_t myr_share(uint32_t budget, uint32_t claimants, uint32_t *turn, myr_serve_fn *serve,
                   void *context) {
  uint16_t hungry[MYR_MAX_CLAIMANTS];
  for (uint32_t i = 0; i < claimants; i++)
    hungry[i] = (uint16_t)((*turn + i) % claimants);
  uint32_t left = budget;
  while (left && claimants) {
    uint32_t share = myr_max_u32(left / claimants, 1), still_hungry = 0;
    for (uint32_t i = 0; i < claimants && left; i++) {
      uint32_t done = serve(context, hungry[i], share);
      left -= done;
      if (done)
        *turn = hungry[i] + 1U;
      if (done == share)
        hungry[still_hungry++] = hungry[i];
    }
    claimants = still_hungry;
  }
  return budget - left;
}
