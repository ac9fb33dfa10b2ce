/* The SIMD layer at one lane: the definition that the other sets must match. */
#ifndef MYR_BASE_SIMD_SCALAR_H
#define MYR_BASE_SIMD_SCALAR_H

#include "base/maths.h"

/* clang-format off */
typedef float myr_vf_scalar;
typedef bool myr_vm_scalar;

static inline float myr_load_scalar(const float *p) { return *p; }
static inline void myr_store_scalar(float *p, float a) { *p = a; }
static inline float myr_gather_scalar(const float *p, const uint32_t *i) { return p[*i]; }
static inline void myr_store_indices_scalar(uint32_t *to, const uint8_t *offsets, uint32_t base) { *to = base + *offsets; }
static inline float myr_splat_scalar(float a) { return a; }
static inline float myr_add_scalar(float a, float b) { return a + b; }
static inline float myr_sub_scalar(float a, float b) { return a - b; }
static inline float myr_mul_scalar(float a, float b) { return a * b; }
static inline float myr_div_scalar(float a, float b) { return a / b; }
static inline float myr_sqrt_scalar(float a) { return sqrtf(a); }
static inline bool myr_less_scalar(float a, float b) { return a < b; }
static inline bool myr_at_most_scalar(float a, float b) { return a <= b; }
static inline bool myr_equal_scalar(float a, float b) { return a == b; }
static inline float myr_select_scalar(bool m, float a, float b) { return m ? a : b; }
static inline float myr_keep_scalar(bool m, float a) { return m ? a : 0.0F; }
static inline float myr_min_scalar(float a, float b) { return a < b ? a : b; }
static inline float myr_max_scalar(float a, float b) { return a > b ? a : b; }
static inline float myr_least_scalar(float a) { return a; }
static inline bool myr_and_scalar(bool a, bool b) { return a && b; }
static inline bool myr_or_scalar(bool a, bool b) { return a || b; }
static inline bool myr_but_not_scalar(bool a, bool b) { return a && !b; }
static inline uint32_t myr_bits_scalar(bool m) { return m; }

typedef uint32_t myr_vu_scalar;

static inline uint32_t myr_splat_words_scalar(uint32_t a) { return a; }
static inline uint32_t myr_load_words_scalar(const uint32_t *p) { return *p; }
static inline void myr_store_words_scalar(uint32_t *p, uint32_t a) { *p = a; }
static inline uint32_t myr_add_words_scalar(uint32_t a, uint32_t b) { return a + b; }
static inline uint32_t myr_clear_bits_scalar(uint32_t a, uint32_t b) { return a & ~b; }
static inline uint32_t myr_count_where_scalar(uint32_t a, bool m) { return a + m; }
static inline float myr_to_floats_scalar(uint32_t a) { return (float)(int32_t)a; }
/* clang-format on */

#endif
