/* One tick's drift of one fact, by compensated summation (Kahan, 1965). A tick's change may be far
 * finer than floats are at the fact's value, so what rounding leaves over is carried to the next.
 */

SIMD_FUNCTION void SIMD_NAME(drift_run)(const myr_drift *drift, const float *rates, float seconds,
                                        uint32_t count, float *values, float *leftovers) {
  vf low = vf_splat(drift->low), high = vf_splat(drift->high), dt = vf_splat(seconds);
  for (uint32_t i = 0; i < count; i += SIMD_LANES) {
    vf value = vf_load(values + i), left = vf_load(leftovers + i);
    /* One that would show was left by a larger value, which has since been overwritten. */
    left = vf_keep(vf_equal(vf_add(value, left), value), left);
    vf change = vf_add(vf_mul(vf_load(rates + i), dt), left);
    vf sum = vf_add(value, change), bounded = vf_min(vf_max(sum, low), high);
    vf_store(values + i, bounded);
    vf_store(leftovers + i, vf_keep(vf_equal(sum, bounded), vf_sub(change, vf_sub(sum, value))));
  }
}
