/* Plain C, which the compiler vectorises for each instruction set. */

SIMD_FUNCTION void SIMD_NAME(find_footprints)(const myr_terrain *terrain, myr_ground_batch bodies,
                                              const float *vx, const float *vz, float dt,
                                              footprints *restrict out) {
  const float *x = bodies.x, *z = bodies.z, *radius = bodies.radius;
  float scale = terrain->cells_per_metre, widest = terrain->widest_felt;
  float last_x = (float)(terrain->columns + 1), last_z = (float)(terrain->rows + 1);
  myr_vec2 origin = terrain->origin;
  for (size_t i = 0; i < bodies.count; i++) {
    float reach = (myr_min(radius[i], widest) + myr_max(fabsf(vx[i]), fabsf(vz[i])) * dt) * scale;
    float at_x = (x[i] - origin.x) * scale + 1, at_z = (z[i] - origin.z) * scale + 1;
    out->x0[i] = (int32_t)myr_clamp(at_x - reach, 0, last_x);
    out->x1[i] = (int32_t)myr_clamp(at_x + reach, 0, last_x);
    out->z0[i] = (int32_t)myr_clamp(at_z - reach, 0, last_z);
    out->z1[i] = (int32_t)myr_clamp(at_z + reach, 0, last_z);
  }
}

/* Sets `walls` to zero for those whose footprints are small and open. It goes through the first row
 * of every footprint, then the second, and so on. */
SIMD_FUNCTION void SIMD_NAME(probe_footprints)(myr_bits open, const footprints *f, size_t count,
                                               uint32_t *restrict walls) {
  enum { MOST_ROWS = 6, MOST_COLUMNS = 24 };
  uint32_t at[MYR_GROUND_BATCH], last[MYR_GROUND_BATCH]; /* bytes */
  uint32_t stride = open.stride * 8;
  int32_t more_rows = 0;
  for (size_t i = 0; i < count; i++) {
    at[i] = (uint32_t)f->z0[i] * stride + (uint32_t)f->x0[i] / 8;
    last[i] = (uint32_t)f->z1[i] * stride + (uint32_t)f->x0[i] / 8;
    walls[i] = 0;
    more_rows = myr_max_i32(more_rows, f->z1[i] - f->z0[i]);
  }
  for (int32_t row = 0; row <= more_rows && row < MOST_ROWS; row++) {
    uint32_t words[MYR_GROUND_BATCH];
    for (size_t i = 0; i < count; i++)
      memcpy(&words[i], (const char *)open.words + at[i], sizeof *words);
    for (size_t i = 0; i < count; i++) {
      walls[i] |= ~words[i];
      at[i] = myr_min_u32(at[i] + stride, last[i]);
    }
  }
  for (size_t i = 0; i < count; i++) {
    uint32_t more_columns = (uint32_t)(f->x1[i] - f->x0[i]);
    uint32_t is_large = (more_columns >= MOST_COLUMNS) | (f->z1[i] - f->z0[i] >= MOST_ROWS);
    walls[i] =
        (walls[i] >> (f->x0[i] & 7) << (31 - (more_columns & 31)) != 0) | is_large * IS_LARGE;
  }
}
