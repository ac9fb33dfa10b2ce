/* Plain C, which the compiler vectorises for each instruction set. */
SIMD_FUNCTION void SIMD_NAME(advance_freely)(float *restrict at, const float *restrict velocity,
                                             size_t count, float dt, float dither) {
  for (size_t i = 0; i < count; i++)
    at[i] = myr_advance_coordinate(at[i], velocity[i] * dt, dither);
}
