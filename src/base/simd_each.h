/* Compiles SIMD_KERNEL_FILE once for each instruction set of this target. See simd.h. */
#include "base/simd.h"
#include "base/simd/scalar.h"

/* Here and not in simd.h, since the intrinsics take longer to parse than most files do. */
#if defined(MYR_HAS_X86)
#include "base/simd/x86.h"
#elif defined(MYR_HAS_NEON)
#include "base/simd/neon.h"
#elif defined(MYR_HAS_WASM)
#include "base/simd/wasm.h"
#endif

#define SIMD_SET scalar
#define SIMD_LANES 1U
#define SIMD_FUNCTION static
#include SIMD_KERNEL_FILE
#undef SIMD_SET
#undef SIMD_LANES

#if defined(MYR_HAS_X86) || defined(MYR_HAS_NEON) || defined(MYR_HAS_WASM)
#if defined(MYR_HAS_X86)
#define SIMD_SET sse2
#elif defined(MYR_HAS_NEON)
#define SIMD_SET neon
#else
#define SIMD_SET wasm
#endif
#define SIMD_LANES 4U
#include SIMD_KERNEL_FILE
#undef SIMD_SET
#undef SIMD_LANES
#endif
#undef SIMD_FUNCTION

#if defined(MYR_HAS_X86)
#define SIMD_SET avx2
#define SIMD_LANES 8U
#define SIMD_FUNCTION MYR_AVX2 static
#include SIMD_KERNEL_FILE
#undef SIMD_SET
#undef SIMD_LANES
#undef SIMD_FUNCTION
#endif

#undef SIMD_KERNEL_FILE
