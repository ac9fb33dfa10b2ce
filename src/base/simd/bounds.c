#include "base/simd.h"

#define SIMD_KERNEL_FILE "base/simd/bounds_kernel.h"
#include "base/simd_each.h"

bool myr_find_bounds(myr_simd simd, const float *values, uint32_t count, float *low, float *high) {
  return SIMD_CHOOSE(simd, find_bounds)(values, count, low, high);
}
