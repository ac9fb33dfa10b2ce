/* One instruction for a block of members. `count` is a multiple of 64. */

/* clang-format off */
#define EACH_VECTOR(result)                                                                        \
  for (uint32_t i = 0; i < count; i += SIMD_LANES) {                                               \
    vf x = vf_load(a.values + (i & a.index_mask)), y = vf_load(b.values + (i & b.index_mask));     \
    vf_store(out + i, result);                                                                     \
  }                                                                                                \
  return

#define EACH_WORD(test)                                                                            \
  for (uint32_t first = 0; first < count; first += 64) {                                           \
    const float *left = a.values + (first & a.index_mask);                                         \
    const float *right = b.values + (first & b.index_mask);                                        \
    uint64_t word = 0;                                                                             \
    for (uint32_t i = 0; i < 64; i += SIMD_LANES) {                                                \
      vf x = vf_load(left + i), y = vf_load(right + i);                                            \
      word |= (uint64_t)vm_bits(test) << i;                                                        \
    }                                                                                              \
    out->words[first / 64] = word;                                                                 \
  }                                                                                                \
  return
/* clang-format on */

SIMD_FUNCTION void SIMD_NAME(calculate)(myr_opcode op, myr_values a, myr_values b, uint32_t count,
                                        float *out) {
  vf zero = vf_splat(0), one = vf_splat(1);
  switch (op) {
  case MYR_OP_ADD: EACH_VECTOR(vf_add(x, y));
  case MYR_OP_SUBTRACT: EACH_VECTOR(vf_sub(x, y));
  case MYR_OP_MULTIPLY: EACH_VECTOR(vf_mul(x, y));
  case MYR_OP_MIN: EACH_VECTOR(vf_min(x, y));
  case MYR_OP_MAX: EACH_VECTOR(vf_max(x, y));
  default:
    EACH_VECTOR(
        vf_select(vf_equal(y, zero), zero, vf_div(x, vf_select(vf_equal(y, zero), one, y))));
  }
}

/* Any other opcode than the three comparisons asks whether the operands differ and are not NaN. */
SIMD_FUNCTION void SIMD_NAME(compare)(myr_opcode op, myr_values a, myr_values b, uint32_t count,
                                      myr_mask *out) {
  switch (op) {
  case MYR_OP_LESS: EACH_WORD(vf_less(x, y));
  case MYR_OP_AT_MOST: EACH_WORD(vf_at_most(x, y));
  case MYR_OP_EQUAL: EACH_WORD(vf_equal(x, y));
  default: EACH_WORD(vm_or(vf_less(x, y), vf_less(y, x)));
  }
}

#undef EACH_VECTOR
#undef EACH_WORD
