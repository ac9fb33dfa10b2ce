SIMD_FUNCTION uint32_t SIMD_NAME(list_near_waypoints)(const myr_walkers *w, uint32_t begin,
                                                      uint32_t end, uint32_t *rows) {
  uint32_t count = 0;
  for (uint32_t i = begin; i < end; i += SIMD_LANES) {
    vf dx = vf_sub(vf_load(w->way_x + i), vf_load(w->x + i));
    vf dz = vf_sub(vf_load(w->way_z + i), vf_load(w->z + i));
    uint32_t near = vm_bits(vf_at_most(vf_sqrt(vf_dot(dx, dz, dx, dz)), vf_load(w->near + i)));
    for (; near; near &= near - 1) {
      uint32_t row = rows[count] = i + myr_lowest_bit(near);
      count += row < end;
    }
  }
  return count;
}

/* Rows past `end` that share its last vector are dead or padding, and are written harmlessly. */
SIMD_FUNCTION void SIMD_NAME(set_wishes)(const myr_following *s, uint32_t begin, uint32_t end,
                                         const float *speeds) {
  const myr_walkers w = *s->walkers;
  vf zero = vf_splat(0), tiny = vf_splat(1e-6F), per_second = vf_splat(1 / s->dt);
  vf fade = vf_splat(MYR_PUSH_SECONDS / (MYR_PUSH_SECONDS + s->dt)), faint = vf_splat(1e-4F);
  for (uint32_t i = begin; i < end; i += SIMD_LANES) {
    vf x = vf_load(w.x + i), z = vf_load(w.z + i);
    vf dx = vf_sub(vf_load(w.way_x + i), x), dz = vf_sub(vf_load(w.way_z + i), z);
    vf distance = vf_sqrt(vf_dot(dx, dz, dx, dz));
    vm moving = vm_and(vf_at_most(zero, vf_load(w.near + i)), vf_less(tiny, distance));
    vf inverse = vf_div(vf_splat(1), vf_max(distance, tiny));
    dx = vf_mul(dx, inverse);
    dz = vf_mul(dz, inverse);
    vf_store(w.facing_x + i, vf_select(moving, dx, vf_load(w.facing_x + i)));
    vf_store(w.facing_z + i, vf_select(moving, dz, vf_load(w.facing_z + i)));

    /* A step ends on the waypoint rather than passing it, so no speed can cause an orbit. */
    vf speed = vf_min(vf_load(speeds + i - begin), vf_mul(distance, per_second));
    vf shove_x = vf_load(w.shove_x + i), shove_z = vf_load(w.shove_z + i);
    vm has_shove = vf_less(zero, vf_add(vf_abs(shove_x), vf_abs(shove_z)));
    if (vm_bits(has_shove)) {
      shove_x = vf_mul(shove_x, fade);
      shove_z = vf_mul(shove_z, fade);
      vm shoved = vf_less(faint, vf_dot(shove_x, shove_z, shove_x, shove_z));
      vm ends = vm_but_not(has_shove, shoved); /* other lanes keep their bits, at any width */
      shove_x = vf_select(ends, zero, shove_x);
      shove_z = vf_select(ends, zero, shove_z);
      vf_store(w.shove_x + i, shove_x);
      vf_store(w.shove_z + i, shove_z);
    }
    vf_store(w.want_x + i, vf_add(vf_keep(moving, vf_mul(dx, speed)), shove_x));
    vf_store(w.want_z + i, vf_add(vf_keep(moving, vf_mul(dz, speed)), shove_z));
  }
}

SIMD_FUNCTION void SIMD_NAME(steer_range)(void *data, uint32_t begin, uint32_t end) {
  const myr_following *s = data;
  uint32_t rows[FOLLOW_BLOCK];
  float speeds[MYR_GROUND_BATCH];
  for (uint32_t first = begin; first < end; first += FOLLOW_BLOCK) {
    uint32_t last = myr_min_u32(first + FOLLOW_BLOCK, end);
    attend(s, rows, SIMD_NAME(list_near_waypoints)(s->walkers, first, last, rows));
    if (s->walkers->flows->state.top)
      refresh_some_flows(s, first, last);
    for (uint32_t from = first; from < last; from += MYR_GROUND_BATCH) {
      uint32_t to = myr_min_u32(from + MYR_GROUND_BATCH, last);
      SIMD_NAME(set_wishes)(s, from, to, top_speeds(s->walkers, from, to, speeds));
    }
    if (s->touching)
      myr_return_to_rest(s->walkers, first, last, s->touching, s->rest_slack, s->dt);
  }
}
