/* Contacts for SIMD_LANES bodies at a time, one in each lane. A candidate that a lane does not
 * touch adds exactly nothing to it, and those that it does come in cell order at any width. */

typedef struct SIMD_NAME(lanes) {
  vf x, z, radius, index;
  vf reach_squared; /* to the largest body there is; 0 in a lane that is not in use */
  vf pack_to_meet;  /* NaN where the body is not heading to a pack */
  vf heading_x, heading_z, speed;
  vf push_x, push_z;                       /* metres, out of overlaps */
  vf brake_x, brake_z;                     /* against the heading, as a share of the speed */
  vf tight_ahead, tight_left, tight_right; /* 1 over the metres that it may go that way */
  vf stiff_xx, stiff_xz, stiff_zz;         /* the sum of away * away over those it touches */
  vf deepest, other;
  uint32_t noticing, touching, stacked, met_pack; /* one bit a lane */
  bool has_headings;
} SIMD_NAME(lanes);

/* A fast body must notice another before they touch, or one step would take it deep inside. */
SIMD_FUNCTION vf SIMD_NAME(notice_distance)(const myr_crowd_pass *pass, vf both_radii) {
  return vf_max(
      vf_mul(both_radii, vf_splat(MYR_CONTACT_REACH)),
      vf_add(vf_mul(both_radii, vf_splat(MYR_CLOSEST_APPROACH)), vf_splat(pass->closing)));
}

/* Most groups touch nobody, so wishes are fetched only on the first contact. */
SIMD_FUNCTION void SIMD_NAME(fetch_headings)(const myr_crowd_pass *pass, span group,
                                             SIMD_NAME(lanes) * l) {
  float want_x[SIMD_LANES] = {0}, want_z[SIMD_LANES] = {0};
  for (uint32_t i = group.first; i < group.end; i++) {
    uint32_t id = pass->crowd->ids[i];
    want_x[i - group.first] = myr_group_of(pass, id)->want_x[myr_row_of_body(id)];
    want_z[i - group.first] = myr_group_of(pass, id)->want_z[myr_row_of_body(id)];
  }
  vf x = vf_load(want_x), z = vf_load(want_z), zero = vf_splat(0);
  vf pack = vf_load(pass->crowd->pack + group.first);
  l->speed = vf_sqrt(vf_dot(x, z, x, z));
  vf inverse = vf_div(vf_splat(1), vf_max(l->speed, vf_splat(TINY)));
  l->heading_x = vf_mul(x, inverse);
  l->heading_z = vf_mul(z, inverse);
  l->pack_to_meet = vf_select(vf_less(zero, pack), vf_sub(zero, pack), vf_splat(NAN));
  l->push_x = l->push_z = l->brake_x = l->brake_z = l->other = zero;
  l->stiff_xx = l->stiff_xz = l->stiff_zz = zero;
  l->tight_ahead = l->tight_left = l->tight_right = zero;
  l->deepest = vf_splat(-1);
  l->has_headings = true;
}

SIMD_FUNCTION void SIMD_NAME(add_contacts)(const myr_crowd_pass *pass, span group,
                                           SIMD_NAME(lanes) *restrict l, const uint32_t *hits,
                                           uint32_t hit_count) {
  if (!l->has_headings)
    SIMD_NAME(fetch_headings)(pass, group, l);
  const myr_crowd *crowd = pass->crowd;
  vf zero = vf_splat(0), one = vf_splat(1);
  for (uint32_t k = 0; k < hit_count; k++) {
    uint32_t j = hits[k];
    vf dx = vf_sub(l->x, vf_splat(crowd->x[j])), dz = vf_sub(l->z, vf_splat(crowd->z[j]));
    vf theirs = vf_splat(crowd->radius[j]), both = vf_add(l->radius, theirs);
    vf squared = vf_dot(dx, dz, dx, dz), reach = vf_mul(both, vf_splat(MYR_CONTACT_REACH));
    vf index = vf_splat((float)(int32_t)j);
    vm itself = vf_equal(index, l->index);
    vm near = vm_but_not(vf_less(squared, vf_mul(reach, reach)), itself);
    reach = SIMD_NAME(notice_distance)(pass, both);
    vm noticed = vm_but_not(vf_less(squared, vf_mul(reach, reach)), itself);

    vf distance = vf_max(vf_sqrt(squared), vf_splat(TINY));
    vf inverse_product = vf_div(one, vf_mul(distance, both)); /* one division serves for both */
    vf inverse_distance = vf_mul(inverse_product, both);
    vf away_x = vf_mul(dx, inverse_distance), away_z = vf_mul(dz, inverse_distance);
    vf apart = vf_mul(vf_mul(distance, distance), inverse_product); /* 1 where they just touch */

    vf depth = vf_sub(vf_splat(RESTING_DISTANCE), apart);
    vm overlapping = vm_and(near, vf_less(zero, depth));
    vf push = vf_keep(overlapping, vf_mul(depth, theirs)); /* so the smaller gives way more */
    l->push_x = vf_add(l->push_x, vf_mul(away_x, push));
    l->push_z = vf_add(l->push_z, vf_mul(away_z, push));
    vf held_x = vf_keep(near, away_x), held_z = vf_keep(near, away_z);
    l->stiff_xx = vf_add(l->stiff_xx, vf_mul(held_x, held_x));
    l->stiff_xz = vf_add(l->stiff_xz, vf_mul(held_x, held_z));
    l->stiff_zz = vf_add(l->stiff_zz, vf_mul(held_z, held_z));

    vf ahead = vf_max(vf_sub(zero, vf_dot(away_x, away_z, l->heading_x, l->heading_z)), zero);
    vf pressing = vf_mul(vf_sub(vf_splat(MYR_CONTACT_REACH), apart), vf_splat(1 / BRAKING_BAND));
    vf brake = vf_keep(near, vf_mul(ahead, vf_min(pressing, vf_splat(HARDEST_BRAKE))));
    l->brake_x = vf_add(l->brake_x, vf_mul(away_x, brake));
    l->brake_z = vf_add(l->brake_z, vf_mul(away_z, brake));

    vf room = vf_mul(vf_max(vf_sub(apart, vf_splat(MYR_CLOSEST_APPROACH)), vf_splat(0.001F)), both);
    vf tightness = vf_keep(noticed, vf_div(vf_splat(2), room)); /* the other may use half of it */
    vf on_right =
        vf_mul(vf_sub(vf_mul(away_x, l->heading_z), vf_mul(away_z, l->heading_x)), tightness);
    l->tight_ahead = vf_max(vf_mul(ahead, tightness), l->tight_ahead);
    l->tight_right = vf_max(on_right, l->tight_right);
    l->tight_left = vf_max(vf_sub(zero, on_right), l->tight_left);

    vm deeper = vm_and(near, vf_less(l->deepest, depth));
    l->deepest = vf_select(deeper, depth, l->deepest);
    l->other = vf_select(deeper, index, l->other);
    l->noticing |= vm_bits(noticed);
    l->touching |= vm_bits(near);
    l->stacked |= vm_bits(vm_and(near, vf_at_most(distance, vf_splat(TINY))));
    l->met_pack |= vm_bits(vm_and(near, vf_equal(vf_splat(crowd->pack[j]), l->pack_to_meet)));
  }
}

/* Lists the candidates that any lane may touch, with no branch to mispredict. */
SIMD_FUNCTION uint32_t SIMD_NAME(find_hits)(const myr_crowd *crowd, const SIMD_NAME(lanes) * l,
                                            span group, span run, uint32_t *hits) {
  const float *xs = crowd->x, *zs = crowd->z;
  vf x = l->x, z = l->z, reach_squared = l->reach_squared;
  size_t count = 0;
  if (run.end <= group.first || run.first >= group.end) {
    for (size_t j = run.first; j < run.end; j++) {
      vf dx = vf_sub(x, vf_splat(xs[j])), dz = vf_sub(z, vf_splat(zs[j]));
      hits[count] = (uint32_t)j;
      count += vm_bits(vf_less(vf_dot(dx, dz, dx, dz), reach_squared)) != 0;
    }
    return (uint32_t)count;
  }
  vf own = l->index, index = vf_splat((float)(int32_t)run.first), one = vf_splat(1);
  for (size_t j = run.first; j < run.end; j++, index = vf_add(index, one)) {
    vf dx = vf_sub(x, vf_splat(xs[j])), dz = vf_sub(z, vf_splat(zs[j]));
    vm near = vf_less(vf_dot(dx, dz, dx, dz), reach_squared);
    hits[count] = (uint32_t)j;
    count += vm_bits(vm_but_not(near, vf_equal(index, own))) != 0;
  }
  return (uint32_t)count;
}

/* The wish, bent round what is in the way, plus the push out of overlaps. */
SIMD_FUNCTION void SIMD_NAME(settle)(const myr_crowd_pass *pass, span group,
                                     const SIMD_NAME(lanes) * l) {
  vf zero = vf_splat(0), one = vf_splat(1);
  vf left_x = l->heading_z, left_z = vf_sub(zero, l->heading_x);
  vf against = vf_sub(zero, vf_dot(l->brake_x, l->brake_z, l->heading_x, l->heading_z));
  vf aside = vf_dot(l->brake_x, l->brake_z, left_x, left_z);
  /* With something dead ahead everybody keeps right, so exact symmetry cannot deadlock. */
  vm dead_ahead =
      vf_less(vf_max(aside, vf_sub(zero, aside)), vf_mul(against, vf_splat(DEAD_AHEAD)));
  aside = vf_sub(aside, vf_keep(dead_ahead, vf_mul(vf_min(against, one), vf_splat(KEEP_RIGHT))));
  vf forward = vf_max(vf_sub(one, against), zero);
  vf speed = vf_div(l->speed, vf_max(vf_sqrt(vf_dot(forward, aside, forward, aside)), one));

  /* However fast it is, no step takes it deep into a neighbour. */
  vf step = vf_mul(speed, vf_splat(pass->dt));
  vf tight_aside = vf_select(vf_less(zero, aside), l->tight_left, vf_sub(zero, l->tight_right));
  forward = vf_div(forward, vf_max(vf_mul(vf_mul(forward, step), l->tight_ahead), one));
  vf sidestep =
      vf_div(vf_max(aside, vf_sub(zero, aside)), vf_mul(l->radius, vf_splat(LONGEST_SIDESTEP)));
  aside = vf_div(aside, vf_max(vf_mul(vf_max(vf_mul(aside, tight_aside), sidestep), step), one));

  /* Every body moves at once, so full pushes along one line would overshoot and oscillate. The
   * larger eigenvalue of the stiffness is how many contacts line up. */
  vf half_gap = vf_mul(vf_sub(l->stiff_xx, l->stiff_zz), vf_splat(0.5F));
  vf lined_up = vf_add(vf_add(l->stiff_zz, half_gap),
                       vf_sqrt(vf_dot(half_gap, l->stiff_xz, half_gap, l->stiff_xz)));
  vf relaxed = vf_div(vf_splat(FULL_PUSHES), vf_max(lined_up, vf_splat(FULL_PUSHES / 0.85F)));
  vf length = vf_max(vf_sqrt(vf_dot(l->push_x, l->push_z, l->push_x, l->push_z)), vf_splat(TINY));
  vf scale = vf_min(relaxed, vf_div(vf_mul(l->radius, vf_splat(LONGEST_PUSH)), length));
  scale = vf_div(scale, vf_splat(pass->dt));

  outcome out;
  out.noticing = l->noticing;
  out.touching = l->touching;
  out.stacked = l->stacked;
  out.met_pack = l->met_pack;
  vf_store(out.vx, vf_dot(vf_dot(l->heading_x, left_x, forward, aside), l->push_x, speed, scale));
  vf_store(out.vz, vf_dot(vf_dot(l->heading_z, left_z, forward, aside), l->push_z, speed, scale));
  vf_store(out.other, l->other);
  write_back(pass, group, &out);
}

SIMD_FUNCTION void SIMD_NAME(resolve_range)(void *data, uint32_t begin, uint32_t end) {
  static const float lane_numbers[MYR_MAX_LANES] = {0, 1, 2, 3, 4, 5, 6, 7};
  const myr_crowd_pass *pass = data;
  const myr_crowd *crowd = pass->crowd;
  uint32_t hits[HIT_CAPACITY + LONGEST_RUN];
  for (span group = {begin, begin}; group.end < end;) {
    candidates window;
    group = next_group(pass, (span){group.end, myr_min_u32(group.end + SIMD_LANES, end)}, &window);
    SIMD_NAME(lanes) l;
    l.x = vf_load(crowd->x + group.first);
    l.z = vf_load(crowd->z + group.first);
    l.radius = vf_load(crowd->radius + group.first);
    l.index = vf_add(vf_splat((float)(int32_t)group.first), vf_load(lane_numbers));
    vf reach = SIMD_NAME(notice_distance)(pass, vf_add(l.radius, vf_splat(pass->largest_radius)));
    l.reach_squared =
        vf_keep(vf_less(l.index, vf_splat((float)(int32_t)group.end)), vf_mul(reach, reach));
    l.noticing = l.touching = l.stacked = l.met_pack = 0;
    l.has_headings = false;
    uint32_t hit_count = 0;
    for (span run; next_run(pass, &window, &run);) {
      hit_count += SIMD_NAME(find_hits)(crowd, &l, group, run, hits + hit_count);
      if (hit_count >= HIT_CAPACITY) {
        SIMD_NAME(add_contacts)(pass, group, &l, hits, hit_count);
        hit_count = 0;
      }
    }
    if (hit_count)
      SIMD_NAME(add_contacts)(pass, group, &l, hits, hit_count);
    if (l.has_headings)
      SIMD_NAME(settle)(pass, group, &l);
  }
}
