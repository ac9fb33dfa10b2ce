SIMD_FUNCTION vf SIMD_NAME(wrapped)(vf at) {
  vf side = vf_splat(FLOCK_SIDE);
  return vf_sub(vf_add(at, vf_keep(vf_less(at, vf_splat(0)), side)),
                vf_keep(vf_at_most(side, at), side));
}

/* Lanes past `last` are written again by the next group. */
SIMD_FUNCTION void SIMD_NAME(step_group)(flock *f, size_t line, size_t first, size_t last) {
  const float *xs = f->sorted[X], *zs = f->sorted[Z], *vxs = f->sorted[VX], *vzs = f->sorted[VZ];
  size_t left = (size_t)(int32_t)(xs[first] * QUARTERS),
         right = (size_t)(int32_t)(xs[last] * QUARTERS) + (size_t)QUARTERS * 2 + 1;
  vf x = vf_load(xs + first), z = vf_load(zs + first), vx = vf_load(vxs + first),
     vz = vf_load(vzs + first);
  vf zero = vf_splat(0), one = vf_splat(1), dt = vf_splat(FLOCK_DT);
  vf away_x = zero, away_z = zero, pull_x = zero, pull_z = zero, match_x = zero, match_z = zero,
     others = zero;
  for (const uint32_t *start = f->start + (line - 1) * PITCH;
       start <= f->start + (line + 1) * PITCH; start += PITCH)
    for (size_t j = start[left], end = start[right]; j < end; j++) {
      vf dx = vf_sub(vf_splat(xs[j]), x), dz = vf_sub(vf_splat(zs[j]), z),
         squared = vf_dot(dx, dz, dx, dz);
      vm is_near = vm_and(vf_less(squared, one), vf_less(zero, squared));
      vf push = vf_keep(is_near, vf_div(one, squared));
      away_x = vf_sub(away_x, vf_mul(dx, push));
      away_z = vf_sub(away_z, vf_mul(dz, push));
      pull_x = vf_add(pull_x, vf_keep(is_near, dx));
      pull_z = vf_add(pull_z, vf_keep(is_near, dz));
      match_x = vf_add(match_x, vf_keep(is_near, vf_sub(vf_splat(vxs[j]), vx)));
      match_z = vf_add(match_z, vf_keep(is_near, vf_sub(vf_splat(vzs[j]), vz)));
      others = vf_add(others, vf_keep(is_near, one));
    }
  vf each = vf_div(dt, vf_max(others, one)), apart = vf_splat(0.3F * FLOCK_DT);
  vx = vf_add(vx, vf_dot(away_x, vf_add(pull_x, match_x), apart, each));
  vz = vf_add(vz, vf_dot(away_z, vf_add(pull_z, match_z), apart, each));
  vf share =
      vf_div(vf_splat(FLOCK_SPEED), vf_max(vf_sqrt(vf_dot(vx, vz, vx, vz)), vf_splat(FLOCK_SPEED)));
  vf_store(f->now[VX] + first, vf_mul(vx, share));
  vf_store(f->now[VZ] + first, vf_mul(vz, share));
  vf_store(f->now[X] + first, SIMD_NAME(wrapped)(vf_add(x, vf_mul(vf_mul(vx, share), dt))));
  vf_store(f->now[Z] + first, SIMD_NAME(wrapped)(vf_add(z, vf_mul(vf_mul(vz, share), dt))));
}

SIMD_FUNCTION void SIMD_NAME(step_flock)(flock *f) {
  for (size_t line = 1; line < LINES - 1; line++)
    for (uint32_t first = f->start[line * PITCH], end = f->start[(line + 1) * PITCH]; first < end;
         first += SIMD_LANES)
      SIMD_NAME(step_group)(f, line, first, myr_min_u32(first + SIMD_LANES, end) - 1);
}
