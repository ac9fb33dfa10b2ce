#include "base/simd.h"

#if defined(MYR_HAS_X86) && defined(_WIN32)
/* See threads.h for why windows.h is left out. */
__declspec(dllimport) int __stdcall IsProcessorFeaturePresent(unsigned long feature);

/* This runs for every batch, and `cpuid` takes microseconds under a hypervisor. */
static bool has_avx2(void) {
  const unsigned long avx2_instructions_available = 40;
  return IsProcessorFeaturePresent(avx2_instructions_available);
}
#elif defined(MYR_HAS_X86)
static bool has_avx2(void) {
  return __builtin_cpu_supports("avx2");
}
#endif

/* Clang's -ffp-contract=fast overrides every pragma and defines no macro, so only running tells. */
static bool fuses_multiply_and_add(void) {
  volatile float factor = 1 + 0x1p-12F, rounded = factor * factor;
  float other_factor = factor;
  return factor * other_factor - rounded != 0;
}

bool myr_simd_available(myr_simd simd) {
#if defined(MYR_HAS_X86)
  if (simd == MYR_SIMD_SSE2 || simd == MYR_SIMD_AVX2)
    return simd == MYR_SIMD_SSE2 || has_avx2();
#elif defined(MYR_HAS_NEON)
  if (simd == MYR_SIMD_NEON)
    return true;
#elif defined(MYR_HAS_WASM)
  if (simd == MYR_SIMD_WASM)
    return true;
#endif
  return simd == MYR_SIMD_AUTO || simd == MYR_SIMD_SCALAR;
}

const char *myr_simd_name(myr_simd simd) {
  static const char *const names[] = {"auto", "scalar", "sse2", "avx2", "neon", "wasm"};
  return (uint32_t)simd < MYR_COUNT_OF(names) ? names[simd] : NULL;
}

myr_status myr_simd_resolve(myr_simd *simd, myr_error *error) {
  if (fuses_multiply_and_add())
    return myr_fail(error, MYR_INVALID,
                    "Myriad was built with fused multiply-add: add -ffp-contract=off for it");
  if (!myr_simd_name(*simd))
    return myr_fail(error, MYR_INVALID, "%d is not an instruction set", (int)*simd);
  if (!myr_simd_available(*simd))
    return myr_fail(error, MYR_INVALID, "this CPU cannot run %s", myr_simd_name(*simd));
  for (int best = MYR_SIMD_WASM; *simd == MYR_SIMD_AUTO; best--)
    if (myr_simd_available((myr_simd)best))
      *simd = (myr_simd)best;
  return MYR_OK;
}

const float myr_lane_numbers[MYR_MAX_LANES] = {0, 1, 2, 3, 4, 5, 6, 7};
