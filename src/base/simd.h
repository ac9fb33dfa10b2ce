/* The SIMD layer. A kernel is written once, in a file of its own, with the names below:
 *
 *   #define SIMD_KERNEL_FILE "crowd/contacts_kernel.h"
 *   #include "base/simd_each.h"
 *   ... SIMD_CHOOSE(simd, push_apart)(arguments);
 *
 * `vf` holds one float for each of SIMD_LANES agents and `vm` one yes or no. Every operation
 * but vf_least works lane by lane, and rounds as the scalar one does, so the width cannot change a
 * result.
 *
 * A plain helper that a kernel calls in its loop should be MYR_FORCE_INLINE: going from AVX2 code
 * to SSE code and back can cost more than the helper does. */
#ifndef MYR_BASE_SIMD_H
#define MYR_BASE_SIMD_H

#include "base/error.h"
#include "base/maths.h"

/* Arrays that kernels read in whole vectors have this many floats of padding at their end. */
enum { MYR_MAX_LANES = 8 };

extern const float myr_lane_numbers[MYR_MAX_LANES]; /* 0, 1, 2 and so on */

/* Turns AUTO into the best available set, and refuses one that cannot run here, or a build that
 * would give other bits. */
myr_status myr_simd_resolve(myr_simd *simd, myr_error *error);

/* The least and greatest of a column that is not empty; false if it holds a NaN. */
bool myr_find_bounds(myr_simd simd, const float *values, uint32_t count, float *low, float *high);

#if defined(__SSE2__) || defined(_M_X64)
#define MYR_HAS_X86 1
#define SIMD_CHOOSE(simd, name)                                                                    \
  ((simd) == MYR_SIMD_AVX2 ? name##_avx2 : (simd) == MYR_SIMD_SSE2 ? name##_sse2 : name##_scalar)
#elif defined(__aarch64__) || defined(_M_ARM64)
#define MYR_HAS_NEON 1
#define SIMD_CHOOSE(simd, name) ((simd) == MYR_SIMD_NEON ? name##_neon : name##_scalar)
#elif defined(__wasm_simd128__)
#define MYR_HAS_WASM 1
#define SIMD_CHOOSE(simd, name) ((simd) == MYR_SIMD_WASM ? name##_wasm : name##_scalar)
#else
#define SIMD_CHOOSE(simd, name) ((void)(simd), name##_scalar)
#endif

#define SIMD_PASTE(name, set) name##_##set
#define SIMD_JOIN(name, set) SIMD_PASTE(name, set)
#define SIMD_NAME(name) SIMD_JOIN(name, SIMD_SET)

#define vf SIMD_NAME(myr_vf)
#define vm SIMD_NAME(myr_vm)
#define vf_load SIMD_NAME(myr_load)     /* from any alignment */
#define vf_store SIMD_NAME(myr_store)   /* to any alignment */
#define vf_gather SIMD_NAME(myr_gather) /* column[indices[lane]] */
#define vf_splat SIMD_NAME(myr_splat)
#define vf_add SIMD_NAME(myr_add)
#define vf_sub SIMD_NAME(myr_sub)
#define vf_mul SIMD_NAME(myr_mul)
#define vf_div SIMD_NAME(myr_div)
#define vf_sqrt SIMD_NAME(myr_sqrt)
#define vf_min SIMD_NAME(myr_min) /* a < b ? a : b */
#define vf_max SIMD_NAME(myr_max) /* a > b ? a : b */
/* The least of all lanes, in every lane. None may be NaN, and no zero negative. */
#define vf_least SIMD_NAME(myr_least)
#define vf_less SIMD_NAME(myr_less)
#define vf_at_most SIMD_NAME(myr_at_most)
#define vf_equal SIMD_NAME(myr_equal)
#define vf_select SIMD_NAME(myr_select) /* mask ? a : b */
#define vf_keep SIMD_NAME(myr_keep)     /* mask ? a : 0 */
#define vm_and SIMD_NAME(myr_and)
#define vm_or SIMD_NAME(myr_or)
#define vm_but_not SIMD_NAME(myr_but_not) /* a && !b */
#define vm_bits SIMD_NAME(myr_bits)       /* lane i in bit i */

/* `vu` holds a uint32_t for each lane. */
#define vu SIMD_NAME(myr_vu)
#define vu_splat SIMD_NAME(myr_splat_words)
#define vu_load SIMD_NAME(myr_load_words)
#define vu_store SIMD_NAME(myr_store_words)
#define vu_add SIMD_NAME(myr_add_words)
#define vu_but_not SIMD_NAME(myr_clear_bits) /* a & ~b */
#define vu_count SIMD_NAME(myr_count_where)  /* mask ? a + 1 : a */
#define vu_floats SIMD_NAME(myr_to_floats)   /* taking them as signed */
/* to[lane] = base + offsets[lane], from 8 bytes that can all be read */
#define vf_store_indices SIMD_NAME(myr_store_indices)

#define vf_abs(a) vf_max(a, vf_sub(vf_splat(0), a))
#define vf_dot(ax, az, bx, bz) vf_add(vf_mul(ax, bx), vf_mul(az, bz))

#endif
