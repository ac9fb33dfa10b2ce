/* The SIMD layer for 64-bit Arm. Its own min and max treat NaN and -0 differently, so they are
 * not used. */
#ifndef MYR_BASE_SIMD_NEON_H
#define MYR_BASE_SIMD_NEON_H

#include <arm_neon.h>
#include <stdint.h>

/* clang-format off */
typedef float32x4_t myr_vf_neon;
typedef uint32x4_t myr_vm_neon;

static inline float32x4_t myr_load_neon(const float *p) { return vld1q_f32(p); }
static inline void myr_store_neon(float *p, float32x4_t a) { vst1q_f32(p, a); }
static inline float32x4_t myr_gather_neon(const float *p, const uint32_t *i) { const float lanes[4] = {p[i[0]], p[i[1]], p[i[2]], p[i[3]]}; return vld1q_f32(lanes); }
static inline void myr_store_indices_neon(uint32_t *to, const uint8_t *offsets, uint32_t base) { vst1q_u32(to, vaddw_u16(vdupq_n_u32(base), vget_low_u16(vmovl_u8(vld1_u8(offsets))))); }
static inline float32x4_t myr_splat_neon(float a) { return vdupq_n_f32(a); }
static inline float32x4_t myr_add_neon(float32x4_t a, float32x4_t b) { return vaddq_f32(a, b); }
static inline float32x4_t myr_sub_neon(float32x4_t a, float32x4_t b) { return vsubq_f32(a, b); }
static inline float32x4_t myr_mul_neon(float32x4_t a, float32x4_t b) { return vmulq_f32(a, b); }
static inline float32x4_t myr_div_neon(float32x4_t a, float32x4_t b) { return vdivq_f32(a, b); }
static inline float32x4_t myr_sqrt_neon(float32x4_t a) { return vsqrtq_f32(a); }
static inline uint32x4_t myr_less_neon(float32x4_t a, float32x4_t b) { return vcltq_f32(a, b); }
static inline uint32x4_t myr_at_most_neon(float32x4_t a, float32x4_t b) { return vcleq_f32(a, b); }
static inline uint32x4_t myr_equal_neon(float32x4_t a, float32x4_t b) { return vceqq_f32(a, b); }
static inline float32x4_t myr_select_neon(uint32x4_t m, float32x4_t a, float32x4_t b) { return vbslq_f32(m, a, b); }
static inline float32x4_t myr_keep_neon(uint32x4_t m, float32x4_t a) { return vbslq_f32(m, a, vdupq_n_f32(0)); }
static inline float32x4_t myr_min_neon(float32x4_t a, float32x4_t b) { return vbslq_f32(vcltq_f32(a, b), a, b); }
static inline float32x4_t myr_max_neon(float32x4_t a, float32x4_t b) { return vbslq_f32(vcgtq_f32(a, b), a, b); }
static inline float32x4_t myr_least_neon(float32x4_t a) { return vdupq_n_f32(vminvq_f32(a)); }
static inline uint32x4_t myr_and_neon(uint32x4_t a, uint32x4_t b) { return vandq_u32(a, b); }
static inline uint32x4_t myr_or_neon(uint32x4_t a, uint32x4_t b) { return vorrq_u32(a, b); }
static inline uint32x4_t myr_but_not_neon(uint32x4_t a, uint32x4_t b) { return vbicq_u32(a, b); }
static inline uint32_t myr_bits_neon(uint32x4_t m) {
  static const uint32_t weights[4] = {1, 2, 4, 8};
  return vaddvq_u32(vandq_u32(m, vld1q_u32(weights)));
}

typedef uint32x4_t myr_vu_neon;

static inline uint32x4_t myr_splat_words_neon(uint32_t a) { return vdupq_n_u32(a); }
static inline uint32x4_t myr_load_words_neon(const uint32_t *p) { return vld1q_u32(p); }
static inline void myr_store_words_neon(uint32_t *p, uint32x4_t a) { vst1q_u32(p, a); }
static inline uint32x4_t myr_add_words_neon(uint32x4_t a, uint32x4_t b) { return vaddq_u32(a, b); }
static inline uint32x4_t myr_clear_bits_neon(uint32x4_t a, uint32x4_t b) { return vbicq_u32(a, b); }
static inline uint32x4_t myr_count_where_neon(uint32x4_t a, uint32x4_t m) { return vsubq_u32(a, m); }
static inline float32x4_t myr_to_floats_neon(uint32x4_t a) { return vcvtq_f32_s32(vreinterpretq_s32_u32(a)); }
/* clang-format on */

#endif
