/* Unlike a sum, these do not depend on the order in which lanes are combined. */
SIMD_FUNCTION bool SIMD_NAME(find_bounds)(const float *values, uint32_t count, float *low,
                                          float *high) {
  vf least = vf_splat(values[0]), greatest = least;
  vm ordered = vf_equal(least, least);
  uint32_t i = 0;
  for (; i + SIMD_LANES * 2 <= count; i += SIMD_LANES * 2) {
    vf a = vf_load(values + i), b = vf_load(values + i + SIMD_LANES);
    least = vf_min(vf_min(a, b), least);
    greatest = vf_max(vf_max(a, b), greatest);
    ordered = vm_and(ordered, vm_and(vf_equal(a, a), vf_equal(b, b)));
  }
  bool all_numbers = vm_bits(ordered) == (1U << SIMD_LANES) - 1;
  float lanes[2][SIMD_LANES];
  vf_store(lanes[0], least);
  vf_store(lanes[1], greatest);
  *low = *high = values[0];
  for (uint32_t lane = 0; lane < SIMD_LANES; lane++) {
    *low = myr_min(lanes[0][lane], *low);
    *high = myr_max(lanes[1][lane], *high);
  }
  for (; i < count; i++) {
    all_numbers &= !isnan(values[i]);
    *low = myr_min(values[i], *low);
    *high = myr_max(values[i], *high);
  }
  return all_numbers;
}
