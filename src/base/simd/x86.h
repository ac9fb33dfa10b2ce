/* The SIMD layer for SSE2 and AVX2. Their min and max instructions are compare-and-select. */
#ifndef MYR_BASE_SIMD_X86_H
#define MYR_BASE_SIMD_X86_H

#include "base/compiler.h"

#include <immintrin.h>

/* Only functions marked so use AVX2, and they run only after a check of the CPU. */
#if defined(MYR_GNU_C)
#define MYR_AVX2 __attribute__((target("avx2")))
#else
#define MYR_AVX2
#endif

/* Without /arch:AVX, clang-cl's immintrin.h leaves these out. */
#if defined(__clang__) && defined(_MSC_VER)
#include <avxintrin.h>
/* It needs the types of that. */
#include <avx2intrin.h>
#endif

/* On Windows, GCC spills AVX registers with aligned moves to a stack that it has not aligned (its
 * bug 54412). Not every distribution patches that, so the assembler is told to swap them. */
#if defined(__MINGW64__) && !defined(__clang__)
#define MYR_UNALIGN(aligned, unaligned)                                                            \
  ".macro " #aligned " operands:vararg\n" #unaligned " \\operands\n.endm\n"
__asm__(".ifndef .Lmyr_unaligned\n.set .Lmyr_unaligned, 1\n" MYR_UNALIGN(vmovaps, vmovups)
            MYR_UNALIGN(vmovapd, vmovupd) MYR_UNALIGN(vmovdqa, vmovdqu) ".endif");
#endif

/* clang-format off */
typedef __m128 myr_vf_sse2;
typedef __m128 myr_vm_sse2;

static inline __m128 myr_load_sse2(const float *p) { return _mm_loadu_ps(p); }
static inline void myr_store_sse2(float *p, __m128 a) { _mm_storeu_ps(p, a); }
static inline __m128 myr_gather_sse2(const float *p, const uint32_t *i) { return _mm_setr_ps(p[i[0]], p[i[1]], p[i[2]], p[i[3]]); }
static inline void myr_store_indices_sse2(uint32_t *to, const uint8_t *offsets, uint32_t base) { __m128i zero = _mm_setzero_si128(); _mm_storeu_si128((void *)to, _mm_add_epi32(_mm_unpacklo_epi16(_mm_unpacklo_epi8(_mm_loadl_epi64((const void *)offsets), zero), zero), _mm_set1_epi32((int)base))); }
static inline __m128 myr_splat_sse2(float a) { return _mm_set1_ps(a); }
static inline __m128 myr_add_sse2(__m128 a, __m128 b) { return _mm_add_ps(a, b); }
static inline __m128 myr_sub_sse2(__m128 a, __m128 b) { return _mm_sub_ps(a, b); }
static inline __m128 myr_mul_sse2(__m128 a, __m128 b) { return _mm_mul_ps(a, b); }
static inline __m128 myr_div_sse2(__m128 a, __m128 b) { return _mm_div_ps(a, b); }
static inline __m128 myr_sqrt_sse2(__m128 a) { return _mm_sqrt_ps(a); }
static inline __m128 myr_less_sse2(__m128 a, __m128 b) { return _mm_cmplt_ps(a, b); }
static inline __m128 myr_at_most_sse2(__m128 a, __m128 b) { return _mm_cmple_ps(a, b); }
static inline __m128 myr_equal_sse2(__m128 a, __m128 b) { return _mm_cmpeq_ps(a, b); }
static inline __m128 myr_select_sse2(__m128 m, __m128 a, __m128 b) { return _mm_or_ps(_mm_and_ps(m, a), _mm_andnot_ps(m, b)); }
static inline __m128 myr_keep_sse2(__m128 m, __m128 a) { return _mm_and_ps(m, a); }
static inline __m128 myr_min_sse2(__m128 a, __m128 b) { return _mm_min_ps(a, b); }
static inline __m128 myr_max_sse2(__m128 a, __m128 b) { return _mm_max_ps(a, b); }
static inline __m128 myr_least_sse2(__m128 a) { a = _mm_min_ps(a, _mm_shuffle_ps(a, a, 0x4e)); return _mm_min_ps(a, _mm_shuffle_ps(a, a, 0xb1)); }
static inline __m128 myr_and_sse2(__m128 a, __m128 b) { return _mm_and_ps(a, b); }
static inline __m128 myr_or_sse2(__m128 a, __m128 b) { return _mm_or_ps(a, b); }
static inline __m128 myr_but_not_sse2(__m128 a, __m128 b) { return _mm_andnot_ps(b, a); }
static inline uint32_t myr_bits_sse2(__m128 m) { return (uint32_t)_mm_movemask_ps(m); }

typedef __m128i myr_vu_sse2;

static inline __m128i myr_splat_words_sse2(uint32_t a) { return _mm_set1_epi32((int)a); }
static inline __m128i myr_load_words_sse2(const uint32_t *p) { return _mm_loadu_si128((const void *)p); }
static inline void myr_store_words_sse2(uint32_t *p, __m128i a) { _mm_storeu_si128((void *)p, a); }
static inline __m128i myr_add_words_sse2(__m128i a, __m128i b) { return _mm_add_epi32(a, b); }
static inline __m128i myr_clear_bits_sse2(__m128i a, __m128i b) { return _mm_andnot_si128(b, a); }
static inline __m128i myr_count_where_sse2(__m128i a, __m128 m) { return _mm_sub_epi32(a, _mm_castps_si128(m)); }
static inline __m128 myr_to_floats_sse2(__m128i a) { return _mm_cvtepi32_ps(a); }

typedef __m256 myr_vf_avx2;
typedef __m256 myr_vm_avx2;

MYR_AVX2 static inline __m256 myr_load_avx2(const float *p) { return _mm256_loadu_ps(p); }
MYR_AVX2 static inline void myr_store_avx2(float *p, __m256 a) { _mm256_storeu_ps(p, a); }
/* The instruction for this is slower on many CPUs. */
MYR_AVX2 static inline __m256 myr_gather_avx2(const float *p, const uint32_t *i) { return _mm256_setr_ps(p[i[0]], p[i[1]], p[i[2]], p[i[3]], p[i[4]], p[i[5]], p[i[6]], p[i[7]]); }
MYR_AVX2 static inline void myr_store_indices_avx2(uint32_t *to, const uint8_t *offsets, uint32_t base) { _mm256_storeu_si256((void *)to, _mm256_add_epi32(_mm256_cvtepu8_epi32(_mm_loadl_epi64((const void *)offsets)), _mm256_set1_epi32((int)base))); }
MYR_AVX2 static inline __m256 myr_splat_avx2(float a) { return _mm256_set1_ps(a); }
MYR_AVX2 static inline __m256 myr_add_avx2(__m256 a, __m256 b) { return _mm256_add_ps(a, b); }
MYR_AVX2 static inline __m256 myr_sub_avx2(__m256 a, __m256 b) { return _mm256_sub_ps(a, b); }
MYR_AVX2 static inline __m256 myr_mul_avx2(__m256 a, __m256 b) { return _mm256_mul_ps(a, b); }
MYR_AVX2 static inline __m256 myr_div_avx2(__m256 a, __m256 b) { return _mm256_div_ps(a, b); }
MYR_AVX2 static inline __m256 myr_sqrt_avx2(__m256 a) { return _mm256_sqrt_ps(a); }
MYR_AVX2 static inline __m256 myr_less_avx2(__m256 a, __m256 b) { return _mm256_cmp_ps(a, b, _CMP_LT_OQ); }
MYR_AVX2 static inline __m256 myr_at_most_avx2(__m256 a, __m256 b) { return _mm256_cmp_ps(a, b, _CMP_LE_OQ); }
MYR_AVX2 static inline __m256 myr_equal_avx2(__m256 a, __m256 b) { return _mm256_cmp_ps(a, b, _CMP_EQ_OQ); }
MYR_AVX2 static inline __m256 myr_select_avx2(__m256 m, __m256 a, __m256 b) { return _mm256_blendv_ps(b, a, m); }
MYR_AVX2 static inline __m256 myr_keep_avx2(__m256 m, __m256 a) { return _mm256_and_ps(m, a); }
MYR_AVX2 static inline __m256 myr_min_avx2(__m256 a, __m256 b) { return _mm256_min_ps(a, b); }
MYR_AVX2 static inline __m256 myr_max_avx2(__m256 a, __m256 b) { return _mm256_max_ps(a, b); }
MYR_AVX2 static inline __m256 myr_least_avx2(__m256 a) { a = _mm256_min_ps(a, _mm256_permute2f128_ps(a, a, 1)); a = _mm256_min_ps(a, _mm256_shuffle_ps(a, a, 0x4e)); return _mm256_min_ps(a, _mm256_shuffle_ps(a, a, 0xb1)); }
MYR_AVX2 static inline __m256 myr_and_avx2(__m256 a, __m256 b) { return _mm256_and_ps(a, b); }
MYR_AVX2 static inline __m256 myr_or_avx2(__m256 a, __m256 b) { return _mm256_or_ps(a, b); }
MYR_AVX2 static inline __m256 myr_but_not_avx2(__m256 a, __m256 b) { return _mm256_andnot_ps(b, a); }
MYR_AVX2 static inline uint32_t myr_bits_avx2(__m256 m) { return (uint32_t)_mm256_movemask_ps(m); }

typedef __m256i myr_vu_avx2;

MYR_AVX2 static inline __m256i myr_splat_words_avx2(uint32_t a) { return _mm256_set1_epi32((int)a); }
MYR_AVX2 static inline __m256i myr_load_words_avx2(const uint32_t *p) { return _mm256_loadu_si256((const void *)p); }
MYR_AVX2 static inline void myr_store_words_avx2(uint32_t *p, __m256i a) { _mm256_storeu_si256((void *)p, a); }
MYR_AVX2 static inline __m256i myr_add_words_avx2(__m256i a, __m256i b) { return _mm256_add_epi32(a, b); }
MYR_AVX2 static inline __m256i myr_clear_bits_avx2(__m256i a, __m256i b) { return _mm256_andnot_si256(b, a); }
MYR_AVX2 static inline __m256i myr_count_where_avx2(__m256i a, __m256 m) { return _mm256_sub_epi32(a, _mm256_castps_si256(m)); }
MYR_AVX2 static inline __m256 myr_to_floats_avx2(__m256i a) { return _mm256_cvtepi32_ps(a); }
/* clang-format on */

#endif
