#include "flight/attitudes.h"

#define SIMD_KERNEL_FILE "flight/attitudes_kernel.h"
#include "base/simd_each.h"

void myr_turn_attitudes(myr_attitudes *block, uint32_t count, float share, myr_simd simd) {
  SIMD_CHOOSE(simd, turn)(block, count, share);
}
