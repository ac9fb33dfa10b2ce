/* Contacts for SIMD_LANES bodies at a time, one in each lane. A partner that a lane does not touch
 * adds exactly nothing to it. */

typedef struct SIMD_NAME(lanes) {
  vf x, z, radius, pack;
  vf heading_x, heading_z, speed;
  vf push_x, push_z;   /* metres, out of overlaps */
  vf brake_x, brake_z; /* against the heading, as a share of the speed */
  vf tight_ahead, tight_left,
      tight_right; /* 1 over the metres that it may go that way; the first two negated */
  vf least_room;
  vf stiff_xx, stiff_xz, stiff_zz; /* the sum of away * away over those it touches */
  vf deepest, other;
  vf vx, vz; /* in the last step, and then in this one */
  vf slowing;
  vm notices;
  vf met_pack; /* MYR_TOUCHES_PACK, or 0 */
} SIMD_NAME(lanes);

/* A fast body must notice another before they touch, or one step would take it deep inside. */
SIMD_FUNCTION vf SIMD_NAME(notice_distance)(const myr_crowd_pass *pass, vf both_radii) {
  return vf_max(
      vf_mul(both_radii, vf_splat(MYR_CONTACT_REACH)),
      vf_add(vf_mul(both_radii, vf_splat(MYR_CLOSEST_APPROACH)), vf_splat(pass->closing)));
}

SIMD_FUNCTION MYR_FORCE_INLINE void SIMD_NAME(load_lanes)(const myr_crowd *crowd,
                                                          const myr_paired *paired,
                                                          const touchers *t, uint32_t from,
                                                          SIMD_NAME(lanes) * l) {
  vf x = vf_load(t->want_x + from), z = vf_load(t->want_z + from), zero = vf_splat(0),
     radius = vf_gather(crowd->radius, paired->own);
  l->x = vf_gather(crowd->x, paired->own);
  l->z = vf_gather(crowd->z, paired->own);
  l->radius = vf_abs(radius);
  l->pack = vf_load(t->pack + from);
  l->vx = vf_load(t->vx + from);
  l->vz = vf_load(t->vz + from);
  l->speed = vf_sqrt(vf_dot(x, z, x, z));
  vf inverse = vf_div(vf_splat(1), vf_max(l->speed, vf_splat(TINY)));
  l->heading_x = vf_mul(x, inverse);
  l->heading_z = vf_mul(z, inverse);
  l->push_x = l->push_z = l->brake_x = l->brake_z = zero;
  l->stiff_xx = l->stiff_xz = l->stiff_zz = zero;
  l->tight_ahead = l->tight_left = l->tight_right = zero;
  l->deepest = vf_splat(-1);
  l->least_room = vf_mul(l->radius, vf_splat(0.002F));
  l->other = l->met_pack = zero;
  l->notices = vf_less(zero, zero);
}

/* `lanes` are heading to a pack, and touch a body that is at rest in one. */
SIMD_FUNCTION MYR_FORCE_INLINE vm SIMD_NAME(meet_packs)(const myr_crowd_pass *pass, vf own_packs,
                                                        const uint32_t *others, vm lanes) {
  float packs[SIMD_LANES];
  for (uint32_t lane = 0; lane < SIMD_LANES; lane++)
    packs[lane] = vm_bits(lanes) >> lane & 1 ? -pack_of(pass, others[lane]) : 0;
  return vm_and(lanes, vf_equal(vf_load(packs), own_packs));
}

SIMD_FUNCTION MYR_FORCE_INLINE void SIMD_NAME(add_contact)(const myr_pairs *pairs,
                                                           const myr_paired *paired,
                                                           uint32_t number,
                                                           SIMD_NAME(lanes) *restrict l) {
  const myr_crowd_pass *pass = pairs->pass;
  SIMD_NAME(round) r;
  bool are_equals = SIMD_NAME(begin_round)(pairs, paired, number, &r);
  vf zero = vf_splat(0), one = vf_splat(1), radii = vf_gather(pass->crowd->radius, r.others);
  vf dx = vf_sub(l->x, vf_gather(pass->crowd->x, r.others)),
     dz = vf_sub(l->z, vf_gather(pass->crowd->z, r.others));
  vf theirs = vf_abs(radii), both = vf_add(l->radius, theirs), squared = vf_dot(dx, dz, dx, dz);
  vf distance = vf_max(vf_sqrt(squared), vf_splat(TINY));
  vf inverse_product = vf_div(one, vf_mul(distance, both)); /* one division serves for both */
  vf inverse_distance = vf_mul(inverse_product, both),
     room = vf_sub(distance, vf_mul(both, vf_splat(MYR_CLOSEST_APPROACH)));
  vf away_x = vf_mul(dx, inverse_distance), away_z = vf_mul(dz, inverse_distance);
  vf depth = vf_sub(vf_splat(RESTING_DISTANCE), vf_mul(squared, inverse_product));
  vf pressing = vf_add(depth, vf_splat(MYR_CONTACT_REACH - RESTING_DISTANCE));
  vf braking = vf_min(vf_mul(pressing, vf_splat(1 / BRAKING_BAND)), vf_splat(HARDEST_BRAKE));
  if (!are_equals) {
    theirs = vf_select(r.by_radius, theirs, vf_mul(both, r.share));
    braking =
        vf_select(r.by_radius, braking, vf_mul(braking, vf_min(vf_add(r.share, r.share), one)));
  }
  vm near = vm_and(vf_less(zero, pressing), r.meets);
  vm noticed = vm_or(near, vm_and(vf_less(room, vf_splat(pass->closing)), r.meets));

  vf held_x = vf_keep(near, away_x), held_z = vf_keep(near, away_z);
  vf push = vf_mul(vf_max(depth, zero), theirs); /* so the smaller gives way more */
  l->push_x = vf_add(l->push_x, vf_mul(held_x, push));
  l->push_z = vf_add(l->push_z, vf_mul(held_z, push));
  l->stiff_xx = vf_add(l->stiff_xx, vf_mul(held_x, held_x));
  l->stiff_xz = vf_add(l->stiff_xz, vf_mul(held_x, held_z));
  l->stiff_zz = vf_add(l->stiff_zz, vf_mul(held_z, held_z));

  vf behind = vf_dot(away_x, away_z, l->heading_x, l->heading_z),
     brake = vf_mul(vf_min(behind, zero), braking);
  l->brake_x = vf_sub(l->brake_x, vf_mul(held_x, brake));
  l->brake_z = vf_sub(l->brake_z, vf_mul(held_z, brake));

  /* The other may use half of the room. */
  vf tightness = vf_keep(noticed, vf_div(vf_splat(2), vf_max(room, l->least_room)));
  vf on_right =
      vf_mul(vf_sub(vf_mul(away_x, l->heading_z), vf_mul(away_z, l->heading_x)), tightness);
  l->tight_ahead = vf_min(vf_mul(behind, tightness), l->tight_ahead);
  l->tight_right = vf_max(on_right, l->tight_right);
  l->tight_left = vf_min(on_right, l->tight_left);

  vm deeper = vm_and(near, vf_less(l->deepest, depth));
  l->deepest = vf_select(deeper, depth, l->deepest);
  l->other = vf_select(deeper, vu_floats(vu_load(r.others)), l->other);
  l->notices = vm_or(l->notices, noticed);
  vm joins = vm_and(near, vm_and(vf_less(radii, zero), vf_less(zero, l->pack)));
  if (vm_bits(joins))
    l->met_pack = vf_select(SIMD_NAME(meet_packs)(pass, l->pack, r.others, joins),
                            vf_splat(MYR_TOUCHES_PACK), l->met_pack);
}

/* Averaging with the last step cancels the to and fro that a packed crowd would fall into. It
 * changes a velocity by no more than `most`, or one that has run into another would carry on. */
SIMD_FUNCTION vf SIMD_NAME(steadied)(vm touches, vf before, vf now, vf most) {
  vf change =
      vf_mul(vf_sub(vf_keep(vf_at_most(vf_abs(before), vf_splat(MYR_MAX_COORDINATE)), before), now),
             vf_splat(0.5F));
  vf mean = vf_add(now, vf_min(vf_max(change, vf_sub(vf_splat(0), most)), most));
  return vf_select(touches, vf_keep(vf_at_most(vf_splat(1e-6F), vf_abs(mean)), mean), now);
}

/* Whether the body that each of `lanes` touches most is going much the same way. */
SIMD_FUNCTION vm SIMD_NAME(follows)(const myr_crowd_pass *pass, const SIMD_NAME(lanes) * l,
                                    uint32_t lanes) {
  float other[SIMD_LANES], want_x[SIMD_LANES] = {0}, want_z[SIMD_LANES] = {0};
  vf_store(other, l->other);
  for (; lanes; lanes &= lanes - 1) {
    uint32_t lane = myr_lowest_bit(lanes), id = pass->crowd->ids[(int32_t)other[lane]];
    want_x[lane] = myr_group_of(pass, id)->want_x[myr_row_of_body(id)];
    want_z[lane] = myr_group_of(pass, id)->want_z[myr_row_of_body(id)];
  }
  return vf_less(vf_mul(l->speed, vf_splat(MYR_SAME_WAY)),
                 vf_dot(vf_load(want_x), vf_load(want_z), l->heading_x, l->heading_z));
}

/* The wish, bent round what is in the way, plus the push out of overlaps. */
SIMD_FUNCTION MYR_FORCE_INLINE void SIMD_NAME(settle)(const myr_crowd_pass *pass, vm queues,
                                                      SIMD_NAME(lanes) * l) {
  vf zero = vf_splat(0), one = vf_splat(1);
  vf left_x = l->heading_z, left_z = vf_sub(zero, l->heading_x);
  vf against = vf_sub(zero, vf_dot(l->brake_x, l->brake_z, l->heading_x, l->heading_z));
  vf aside = vf_dot(l->brake_x, l->brake_z, left_x, left_z);
  /* With something dead ahead everybody keeps right, so exact symmetry cannot deadlock. A queue
   * does not, or it would drift to that side of its door. */
  vm dead_ahead = vf_less(vf_abs(aside), vf_mul(against, vf_splat(DEAD_AHEAD)));
  uint32_t queueing = vm_bits(vm_and(dead_ahead, queues));
  if (queueing)
    dead_ahead = vm_but_not(dead_ahead, SIMD_NAME(follows)(pass, l, queueing));
  aside = vf_sub(aside, vf_keep(dead_ahead, vf_mul(vf_min(against, one), vf_splat(KEEP_RIGHT))));
  vf forward = vf_max(vf_sub(one, against), zero);
  vf speed = vf_div(l->speed, vf_max(vf_sqrt(vf_dot(forward, aside, forward, aside)), one));

  /* However fast it is, no step takes it deep into a neighbour. */
  vf step = vf_mul(speed, vf_splat(myr_max(pass->dt, MYR_HEADWAY)));
  vf tight_aside = vf_sub(zero, vf_select(vf_less(zero, aside), l->tight_left, l->tight_right));
  forward =
      vf_div(forward, vf_max(vf_mul(vf_mul(forward, step), vf_sub(zero, l->tight_ahead)), one));
  vf sidestep = vf_div(vf_abs(aside), vf_mul(l->radius, vf_splat(LONGEST_SIDESTEP)));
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

  vf most = vf_mul(l->radius, vf_splat(MOST_STEADYING / pass->dt));
  vm touches = vf_less(vf_splat(-1), l->deepest);
  l->vx = SIMD_NAME(steadied)(
      touches, l->vx, vf_dot(vf_dot(l->heading_x, left_x, forward, aside), l->push_x, speed, scale),
      most);
  l->vz = SIMD_NAME(steadied)(
      touches, l->vz, vf_dot(vf_dot(l->heading_z, left_z, forward, aside), l->push_z, speed, scale),
      most);
}

/* Each of a pair may use half of the gap. What would use more is taken off the velocity, or with
 * `stops` slows all of it. */
SIMD_FUNCTION MYR_FORCE_INLINE void
SIMD_NAME(keep_distance)(const myr_pairs *pairs, const myr_paired *paired, uint32_t number,
                         vm holds_back, bool stops, SIMD_NAME(lanes) *restrict l) {
  const myr_crowd_pass *pass = pairs->pass;
  SIMD_NAME(round) r;
  SIMD_NAME(begin_round)(pairs, paired, number, &r);
  vf dx = vf_sub(vf_gather(pass->crowd->x, r.others), l->x),
     dz = vf_sub(vf_gather(pass->crowd->z, r.others), l->z),
     radii = vf_gather(pass->crowd->radius, r.others);
  vf theirs = vf_abs(radii), both = vf_add(l->radius, theirs),
     reach = SIMD_NAME(notice_distance)(pass, both);
  vf squared = vf_dot(dx, dz, dx, dz), distance = vf_sqrt(squared);
  vf gap = vf_max(vf_sub(distance, vf_mul(both, vf_splat(stops ? LEAST_DISTANCE : KEPT_DISTANCE))),
                  vf_splat(0));
  /* Both of these are speeds times the distance. */
  vf allowed = vf_mul(vf_mul(gap, vf_splat(0.5F / pass->dt)), distance),
     approach = vf_dot(dx, dz, l->vx, l->vz);
  vm minds = vm_or(vm_and(r.by_radius, vf_less(vf_mul(both, vf_splat(SHOVING_SHARE)), theirs)),
                   vf_less(vf_splat(SHOVING_SHARE), r.share));
  vm too_fast = vm_and(vm_and(vf_less(squared, vf_mul(reach, reach)), vf_less(allowed, approach)),
                       vm_and(vm_and(minds, r.meets), holds_back));
  if (stops) { /* one already too deep must still be able to slide out */
    too_fast = vm_and(too_fast, vf_less(vf_mul(both, vf_splat(MYR_CLOSEST_APPROACH)), distance));
    l->slowing = vf_select(too_fast, vf_min(vf_div(allowed, approach), l->slowing), l->slowing);
    return;
  }
  vf excess = vf_div(vf_sub(approach, allowed), vf_max(squared, vf_splat(TINY)));
  l->vx = vf_select(too_fast, vf_sub(l->vx, vf_mul(dx, excess)), l->vx);
  l->vz = vf_select(too_fast, vf_sub(l->vz, vf_mul(dz, excess)), l->vz);
}

/* The last word on the velocity of those that anticipate. */
SIMD_FUNCTION void SIMD_NAME(hold_back)(myr_pairs *pairs, myr_paired *paired, const uint32_t *ids,
                                        SIMD_NAME(lanes) *restrict l) {
  /* One in a queue that touches several would only wedge itself by holding back. */
  float most_touched[SIMD_LANES];
  for (uint32_t lane = 0; lane < SIMD_LANES; lane++) {
    const myr_bodies *b = myr_group_of(pairs->pass, ids[lane]);
    most_touched[lane] = !b->anticipates ? -1 : myr_body_queues(b, ids[lane]) ? 1.5F : FLT_MAX;
  }
  /* One that is being squeezed passes the push on, or a few would be as stiff as a wall. */
  vm holds_back = vm_and(vf_at_most(l->deepest, vf_splat(RESTING_DISTANCE - SQUEEZED_DISTANCE)),
                         vf_at_most(vf_add(l->stiff_xx, l->stiff_zz), vf_load(most_touched)));
  if (!vm_bits(vm_and(holds_back, l->notices)))
    return;
  l->slowing = vf_splat(1);
  do
    for (uint32_t number = 0; number < paired->rounds; number++)
      SIMD_NAME(keep_distance)(pairs, paired, number, holds_back, false, l);
  while (myr_has_more_partners(pairs, SIMD_LANES, paired));
  do
    for (uint32_t number = 0; number < paired->rounds; number++)
      SIMD_NAME(keep_distance)(pairs, paired, number, holds_back, true, l);
  while (myr_has_more_partners(pairs, SIMD_LANES, paired));
  l->vx = vf_mul(l->vx, l->slowing);
  l->vz = vf_mul(l->vz, l->slowing);
}

SIMD_FUNCTION MYR_FORCE_INLINE void SIMD_NAME(store_lanes)(const myr_crowd_pass *pass,
                                                           const myr_paired *paired,
                                                           const SIMD_NAME(lanes) * l,
                                                           uint32_t from, touchers *t) {
  vf touches = vf_keep(vf_less(vf_splat(-1), l->deepest), vf_splat(MYR_TOUCHES_BODY));
  vf_store(t->touches + from,
           vf_keep(l->notices, vf_add(vf_add(touches, l->met_pack), vf_splat(MYR_VELOCITY_SET))));
  vf_store(t->others + from, l->other);
  vf_store(t->vx + from, l->vx);
  vf_store(t->vz + from, l->vz);
  for (uint32_t stacked = vm_bits(vf_less(vf_splat(RESTING_DISTANCE - 1e-6F), l->deepest)); stacked;
       stacked &= stacked - 1) {
    uint32_t lane = myr_lowest_bit(stacked);
    scatter_body(pass, paired->own[lane], t->vx + from + lane, t->vz + from + lane);
  }
}

/* For those from `from` on in the batch. */
SIMD_FUNCTION void SIMD_NAME(resolve_touchers)(myr_pairs *pairs, uint32_t from,
                                               touchers *restrict t) {
  const myr_crowd_pass *pass = pairs->pass;
  myr_paired paired[TOUCHERS / SIMD_LANES];
  SIMD_NAME(lanes) lanes[TOUCHERS / SIMD_LANES];
  uint32_t count = (t->count + SIMD_LANES - 1) / SIMD_LANES;
  for (uint32_t i = 0; i < count; i++)
    myr_fill_lanes(pairs, from + i * SIMD_LANES, SIMD_LANES, &paired[i]);
  for (uint32_t i = 0; i < count; i++)
    SIMD_NAME(load_lanes)(pass->crowd, &paired[i], t, i * SIMD_LANES, &lanes[i]);
  for (uint32_t i = 0; i < count; i++)
    do
      for (uint32_t number = 0; number < paired[i].rounds; number++)
        SIMD_NAME(add_contact)(pairs, &paired[i], number, &lanes[i]);
    while (myr_has_more_partners(pairs, SIMD_LANES, &paired[i]));
  for (size_t i = 0; i < count; i++)
    SIMD_NAME(settle)(pass, vf_less(vf_splat(0), vf_load(t->queues + i * SIMD_LANES)), &lanes[i]);
  for (size_t i = 0; pass->anticipates && i < count; i++)
    SIMD_NAME(hold_back)(pairs, &paired[i], t->ids + i * SIMD_LANES, &lanes[i]);
  for (uint32_t i = 0; i < count; i++)
    SIMD_NAME(store_lanes)(pass, &paired[i], &lanes[i], i * SIMD_LANES, t);
}
