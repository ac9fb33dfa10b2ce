/* Plain C, which the compiler vectorises for each instruction set. */
SIMD_FUNCTION void SIMD_NAME(find_buckets_of_bodies)(myr_cell_grid grid, const float *x,
                                                     const float *z, size_t count,
                                                     uint32_t *restrict buckets) {
  for (size_t i = 0; i < count; i++)
    buckets[i] = myr_bucket_of(grid, x[i], z[i]);
}
