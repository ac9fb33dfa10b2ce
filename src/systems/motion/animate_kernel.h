/* Rows past `end` that share its last vector are dead or padding, and are written harmlessly. */

/* atan2(z, x), to 2e-5, by the polynomial of Abramowitz and Stegun (4.4.47). */
SIMD_FUNCTION inline vf SIMD_NAME(angle_of)(vf x, vf z) {
  vf zero = vf_splat(0), size_x = vf_abs(x), size_z = vf_abs(z);
  vf ratio = vf_div(vf_min(size_x, size_z), vf_max(vf_max(size_x, size_z), vf_splat(1e-9F)));
  vf square = vf_mul(ratio, ratio);
  vf angle = vf_add(vf_mul(square, vf_splat(0.0208351F)), vf_splat(-0.085133F));
  angle = vf_add(vf_mul(square, angle), vf_splat(0.180141F));
  angle = vf_add(vf_mul(square, angle), vf_splat(-0.3302995F));
  angle = vf_mul(ratio, vf_add(vf_mul(square, angle), vf_splat(0.999866F)));
  angle = vf_select(vf_less(size_x, size_z), vf_sub(vf_splat(MYR_PI / 2), angle), angle);
  angle = vf_select(vf_less(x, zero), vf_sub(vf_splat(MYR_PI), angle), angle);
  return vf_select(vf_less(z, zero), vf_sub(zero, angle), angle);
}

/* Adding 2^23 rounds to a whole number. */
SIMD_FUNCTION inline vf SIMD_NAME(advance_phase)(vf phase, vf cycles) {
  vf whole = vf_splat(8388608), sum = vf_add(phase, vf_min(cycles, vf_splat(1e6F)));
  vf part = vf_sub(sum, vf_sub(vf_add(sum, whole), whole));
  return vf_add(part, vf_keep(vf_less(part, vf_splat(0)), vf_splat(1)));
}

/* Turns a heading towards a vector of any length, by `share` of the error beyond `play`. */
SIMD_FUNCTION inline vf SIMD_NAME(turn_heading)(vf heading, vf x, vf z, vf play, vf share,
                                                vf most) {
  vf zero = vf_splat(0), pi = vf_splat(MYR_PI), circle = vf_splat(2 * MYR_PI);
  /* tan(heading / 2) is n / d, by a Pade approximant. That gives its direction, but for length. */
  vf square = vf_mul(heading, heading);
  vf n = vf_add(vf_mul(square, vf_splat(1.0F / 30240)), vf_splat(-1.0F / 72));
  vf d = vf_add(vf_mul(square, vf_splat(1.0F / 1008)), vf_splat(-1.0F / 9));
  n = vf_mul(heading, vf_add(vf_mul(square, n), vf_splat(0.5F)));
  d = vf_add(vf_mul(square, d), vf_splat(1));
  vf cosine = vf_sub(vf_mul(d, d), vf_mul(n, n)), sine = vf_mul(vf_add(n, n), d);
  vf ahead = vf_dot(cosine, sine, x, z), aside = vf_sub(vf_mul(cosine, z), vf_mul(sine, x));

  /* This is the angle between them while that is small, and never more, so it cannot overshoot.
   * The nudge picks a side for an aim that is dead astern. */
  aside = vf_add(aside, vf_splat(1e-20F));
  vf error = vf_div(aside, vf_add(vf_abs(aside), vf_max(ahead, vf_splat(1e-30F))));
  vf turn = vf_mul(vf_sub(error, vf_min(vf_max(error, vf_sub(zero, play)), play)), share);
  heading = vf_add(heading, vf_min(vf_max(turn, vf_sub(zero, most)), most));
  heading = vf_sub(heading, vf_keep(vf_less(pi, heading), circle));
  return vf_add(heading, vf_keep(vf_less(heading, vf_sub(zero, pi)), circle));
}

/* Advances their gaits, and finds where their headings should aim. */
SIMD_FUNCTION void SIMD_NAME(judge_travel)(const animation *a, uint32_t begin, uint32_t end,
                                           aims *out) {
  const myr_walkers w = *myr_walkers_of(a->p);
  const float *vx = a->p->vx, *vz = a->p->vz;
  float *gait = myr_motion_of(a->p)->gait;
  bool has_limits = myr_has_limits(&a->p->def);
  vf per_radius = vf_splat(a->cycles);
  for (uint32_t i = begin, k = 0; i < end; i += SIMD_LANES, k += SIMD_LANES) {
    /* Being pushed is not walking. */
    vf shove_x = vf_load(w.shove_x + i), shove_z = vf_load(w.shove_z + i);
    vf wish_x = vf_sub(vf_load(w.want_x + i), shove_x), x = vf_sub(vf_load(vx + i), shove_x);
    vf wish_z = vf_sub(vf_load(w.want_z + i), shove_z), z = vf_sub(vf_load(vz + i), shove_z);
    vf along = vf_dot(x, z, wish_x, wish_z), wished = vf_dot(wish_x, wish_z, wish_x, wish_z);

    /* Limits keep a walker below its top speed without its being held up. */
    vf top = vf_load(w.speed + i), best = vf_mul(top, top);
    if (has_limits)
      best = vf_select(vf_at_most(vf_splat(0), vf_load(w.near + i)), wished, best);
    vm is_free = vf_less(vf_mul(best, vf_splat(GOOD_HEADWAY)), along);
    vf_store(out->x + k, vf_select(is_free, x, vf_load(w.facing_x + i)));
    vf_store(out->z + k, vf_select(is_free, z, vf_load(w.facing_z + i)));
    vf_store(out->held + k,
             vf_keep(vm_but_not(vf_less(vf_splat(0), wished), is_free), vf_splat(1)));

    vm walks = vf_less(vf_mul(wished, vf_splat(LEAST_HEADWAY)), along);
    vf pace = vf_keep(walks, vf_sqrt(vf_min(vf_dot(x, z, x, z), wished)));
    vf cycles = vf_div(per_radius, vf_max(vf_load(w.radius + i), vf_splat(1e-6F)));
    vf_store(gait + i, SIMD_NAME(advance_phase)(vf_load(gait + i), vf_mul(pace, cycles)));
  }
}

/* In two passes, whose short chains of dependent steps the processor can overlap. */
SIMD_FUNCTION void SIMD_NAME(animate_walkers)(void *data, uint32_t begin, uint32_t end) {
  const animation a = *(const animation *)data;
  float *heading = myr_motion_of(a.p)->heading;
  aims block;
  for (uint32_t first = begin; first < end; first += ANIMATE_BLOCK) {
    uint32_t last = myr_min_u32(first + ANIMATE_BLOCK, end);
    SIMD_NAME(judge_travel)(&a, first, last, &block);
    for (uint32_t i = first, k = 0; i < last; i += SIMD_LANES, k += SIMD_LANES) {
      vf held = vf_load(block.held + k);
      vf play = vf_max(vf_mul(held, vf_splat(HELD_PLAY)), vf_splat(FREE_PLAY));
      vf share = vf_max(vf_sub(vf_splat(a.free_share), held), vf_splat(a.held_share));
      vf_store(heading + i,
               SIMD_NAME(turn_heading)(vf_load(heading + i), vf_load(block.x + k),
                                       vf_load(block.z + k), play, share, vf_splat(a.most_turn)));
    }
  }
}

/* A flyer's facing is the level part of its pose's `forward`. */
SIMD_FUNCTION void SIMD_NAME(head_flyers)(void *data, uint32_t begin, uint32_t end) {
  const myr_population *p = ((const animation *)data)->p;
  const float *x = myr_walkers_of(p)->facing_x, *z = myr_walkers_of(p)->facing_z;
  float *heading = myr_motion_of(p)->heading;
  for (uint32_t i = begin; i < end; i += SIMD_LANES)
    vf_store(heading + i, SIMD_NAME(angle_of)(vf_load(x + i), vf_load(z + i)));
}
