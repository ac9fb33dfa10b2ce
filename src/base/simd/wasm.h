/* The SIMD layer for WebAssembly. pmin(b, a) is a < b ? a : b. */
#ifndef MYR_BASE_SIMD_WASM_H
#define MYR_BASE_SIMD_WASM_H

#include <stdint.h>
#include <wasm_simd128.h>

/* clang-format off */
typedef v128_t myr_vf_wasm;
typedef v128_t myr_vm_wasm;

static inline v128_t myr_load_wasm(const float *p) { return wasm_v128_load(p); }
static inline void myr_store_wasm(float *p, v128_t a) { wasm_v128_store(p, a); }
static inline v128_t myr_gather_wasm(const float *p, const uint32_t *i) { return wasm_f32x4_make(p[i[0]], p[i[1]], p[i[2]], p[i[3]]); }
static inline void myr_store_indices_wasm(uint32_t *to, const uint8_t *offsets, uint32_t base) { for (int k = 0; k < 4; k++) to[k] = base + offsets[k]; }
static inline v128_t myr_splat_wasm(float a) { return wasm_f32x4_splat(a); }
static inline v128_t myr_add_wasm(v128_t a, v128_t b) { return wasm_f32x4_add(a, b); }
static inline v128_t myr_sub_wasm(v128_t a, v128_t b) { return wasm_f32x4_sub(a, b); }
static inline v128_t myr_mul_wasm(v128_t a, v128_t b) { return wasm_f32x4_mul(a, b); }
static inline v128_t myr_div_wasm(v128_t a, v128_t b) { return wasm_f32x4_div(a, b); }
static inline v128_t myr_sqrt_wasm(v128_t a) { return wasm_f32x4_sqrt(a); }
static inline v128_t myr_less_wasm(v128_t a, v128_t b) { return wasm_f32x4_lt(a, b); }
static inline v128_t myr_at_most_wasm(v128_t a, v128_t b) { return wasm_f32x4_le(a, b); }
static inline v128_t myr_equal_wasm(v128_t a, v128_t b) { return wasm_f32x4_eq(a, b); }
static inline v128_t myr_select_wasm(v128_t m, v128_t a, v128_t b) { return wasm_v128_bitselect(a, b, m); }
static inline v128_t myr_keep_wasm(v128_t m, v128_t a) { return wasm_v128_and(m, a); }
static inline v128_t myr_min_wasm(v128_t a, v128_t b) { return wasm_f32x4_pmin(b, a); }
static inline v128_t myr_max_wasm(v128_t a, v128_t b) { return wasm_f32x4_pmax(b, a); }
static inline v128_t myr_least_wasm(v128_t a) { a = wasm_f32x4_pmin(a, wasm_i32x4_shuffle(a, a, 2, 3, 0, 1)); return wasm_f32x4_pmin(a, wasm_i32x4_shuffle(a, a, 1, 0, 3, 2)); }
static inline v128_t myr_and_wasm(v128_t a, v128_t b) { return wasm_v128_and(a, b); }
static inline v128_t myr_or_wasm(v128_t a, v128_t b) { return wasm_v128_or(a, b); }
static inline v128_t myr_but_not_wasm(v128_t a, v128_t b) { return wasm_v128_andnot(a, b); }
static inline uint32_t myr_bits_wasm(v128_t m) { return (uint32_t)wasm_i32x4_bitmask(m); }

typedef v128_t myr_vu_wasm;

static inline v128_t myr_splat_words_wasm(uint32_t a) { return wasm_i32x4_splat((int32_t)a); }
static inline v128_t myr_load_words_wasm(const uint32_t *p) { return wasm_v128_load(p); }
static inline void myr_store_words_wasm(uint32_t *p, v128_t a) { wasm_v128_store(p, a); }
static inline v128_t myr_add_words_wasm(v128_t a, v128_t b) { return wasm_i32x4_add(a, b); }
static inline v128_t myr_clear_bits_wasm(v128_t a, v128_t b) { return wasm_v128_andnot(a, b); }
static inline v128_t myr_count_where_wasm(v128_t a, v128_t m) { return wasm_i32x4_sub(a, m); }
static inline v128_t myr_to_floats_wasm(v128_t a) { return wasm_f32x4_convert_i32x4(a); }
/* clang-format on */

#endif
