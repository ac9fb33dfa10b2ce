/* Detail tiers. The loops are plain, so that compilers turn them into vector code. */
#include "base/maths.h"
#include "myriad/schedule.h"

enum { TIER_BLOCK = 256 };

static void find_nearest_focus(const myr_vec3 *foci, uint32_t focus_count, const float *x,
                               const float *y, const float *z, size_t count,
                               float *restrict squares) {
  for (size_t i = 0; i < count; i++)
    squares[i] = focus_count ? FLT_MAX : 0;
  for (uint32_t k = 0; k < focus_count; k++) {
    myr_vec3 focus = foci[k];
    for (size_t i = 0; i < count; i++)
      squares[i] = myr_min(myr_distance3_squared(focus, (myr_vec3){x[i], y[i], z[i]}), squares[i]);
  }
}

void myr_tiers_update(myr_tier_limits limits, const myr_vec3 *foci, uint32_t focus_count,
                      const float *x, const float *y, const float *z, uint32_t count,
                      uint8_t *tiers) {
  static const float level[TIER_BLOCK] = {0};
  float ends[] = {limits.near_end, limits.mid_end, limits.near_end + limits.hysteresis,
                  limits.mid_end + limits.hysteresis};
  for (uint32_t i = 0; i < MYR_COUNT_OF(ends); i++)
    ends[i] *= ends[i];
  for (uint32_t first = 0; first < count; first += TIER_BLOCK) {
    float squares[TIER_BLOCK];
    size_t length = myr_min_u32(count - first, TIER_BLOCK);
    find_nearest_focus(foci, focus_count, x + first, y ? y + first : level, z + first, length,
                       squares);
    for (size_t i = 0; i < length; i++) {
      int32_t most = (squares[i] > ends[0]) + (squares[i] > ends[1]);
      int32_t least = (squares[i] > ends[2]) + (squares[i] > ends[3]);
      tiers[first + i] = (uint8_t)myr_min_i32(myr_max_i32(tiers[first + i], least), most);
    }
  }
}
