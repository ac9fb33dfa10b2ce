/* Anticipation for SIMD_LANES bodies at a time, one in each lane. */

typedef struct SIMD_NAME(watchers) {
  vf x, z, want_x, want_z, radius, pack;
  vf queueing; /* makes the product of two wishes 1 where they go the same way; or 0 */
  vf nearest;  /* the least `outside` that it heeds: closer in, contacts take over if it has any */
  vf course_x, course_z;
  vf force_x, force_z;
} SIMD_NAME(watchers);

SIMD_FUNCTION MYR_FORCE_INLINE void
SIMD_NAME(load_watchers)(const myr_crowd_pass *pass, const uint32_t *own, SIMD_NAME(watchers) * l) {
  const myr_crowd *crowd = pass->crowd;
  float queues[SIMD_LANES], is_frozen[SIMD_LANES];
  for (uint32_t lane = 0; lane < SIMD_LANES; lane++) {
    const myr_bodies *bodies = myr_group_of(pass, crowd->ids[own[lane]]);
    queues[lane] = myr_truth(myr_body_queues(bodies, crowd->ids[own[lane]]));
    is_frozen[lane] = myr_truth(bodies->frozen);
  }
  vf radius = vf_gather(crowd->radius, own), kept = vf_splat(1 - MYR_INTENT);
  l->x = vf_gather(crowd->x, own);
  l->z = vf_gather(crowd->z, own);
  l->radius = vf_abs(radius);
  l->pack = vf_gather(crowd->pack, own);
  l->want_x = vf_gather(crowd->want_x, own);
  l->want_z = vf_gather(crowd->want_z, own);
  l->nearest = vf_mul(vf_load(is_frozen), vf_splat(-FLT_MAX));
  l->queueing = vf_div(vf_mul(vf_load(queues), vf_splat(1 / MYR_SAME_WAY)),
                       vf_max(vf_dot(l->want_x, l->want_z, l->want_x, l->want_z), vf_splat(1e-6F)));
  l->course_x = vf_dot(vf_gather(crowd->vx, own), l->want_x, kept, vf_splat(MYR_INTENT));
  l->course_z = vf_dot(vf_gather(crowd->vz, own), l->want_z, kept, vf_splat(MYR_INTENT));
  l->force_x = l->force_z = vf_splat(0);
}

/* A queue does not keep right, or it would drift to that side of its door. */
SIMD_FUNCTION MYR_FORCE_INLINE vf SIMD_NAME(turn_for)(const myr_crowd *crowd,
                                                      const SIMD_NAME(watchers) * l,
                                                      const uint32_t *others) {
  vf zero = vf_splat(0), one = vf_splat(1);
  if (!vm_bits(vf_less(zero, l->queueing)))
    return vf_splat(KEEP_RIGHT);
  vf alike = vf_mul(vf_dot(l->want_x, l->want_z, vf_gather(crowd->want_x, others),
                           vf_gather(crowd->want_z, others)),
                    l->queueing);
  return vf_mul(vf_min(vf_max(vf_sub(one, alike), zero), one), vf_splat(KEEP_RIGHT));
}

SIMD_FUNCTION MYR_FORCE_INLINE void SIMD_NAME(add_threat)(const myr_pairs *pairs,
                                                          const myr_paired *paired, uint32_t number,
                                                          SIMD_NAME(watchers) *restrict l) {
  const myr_crowd *crowd = pairs->pass->crowd;
  SIMD_NAME(round) r;
  SIMD_NAME(begin_round)(pairs, paired, number, &r);
  vf zero = vf_splat(0), horizon = vf_splat(crowd->def.horizon);
  vf dx = vf_sub(vf_gather(crowd->x, r.others), l->x),
     dz = vf_sub(vf_gather(crowd->z, r.others), l->z);
  vf du = vf_sub(l->course_x, vf_gather(crowd->vx, r.others)),
     dv = vf_sub(l->course_z, vf_gather(crowd->vz, r.others));
  vf radii = vf_gather(crowd->radius, r.others), pack = vf_gather(crowd->pack, r.others);
  vf theirs = vf_abs(radii), both = vf_add(l->radius, theirs);
  vf comfort = vf_mul(both, vf_splat(MYR_COMFORT)), comfort_squared = vf_mul(comfort, comfort);
  vf closing = vf_dot(dx, dz, du, dv), miss = vf_sub(vf_mul(dx, dv), vf_mul(dz, du));
  vf margin = vf_sub(vf_mul(vf_dot(du, dv, du, dv), comfort_squared), vf_mul(miss, miss));
  vf outside = vf_sub(vf_dot(dx, dz, dx, dz), comfort_squared);
  vf seconds = vf_div(vf_max(outside, zero), vf_add(closing, vf_sqrt(vf_max(margin, zero))));
  vm threatens = vm_and(vm_and(r.meets, vf_less(l->nearest, outside)),
                        vm_and(vf_less(zero, margin), vf_less(seconds, horizon)));
  /* A pack and those who come to join it must touch. */
  threatens = vm_but_not(threatens, vm_and(vf_equal(vf_abs(l->pack), vf_abs(pack)),
                                           vf_less(vf_min(l->pack, pack), zero)));
  vf urgency = vf_div(vf_sub(horizon, seconds), vf_mul(vf_add(seconds, vf_splat(SOONEST)),
                                                       vf_min(comfort, vf_splat(USUAL_SWERVE))));
  urgency = vf_select(vf_less(pack, zero), vf_mul(urgency, vf_splat(HEED_RESTING)), urgency);
  vf share = vf_select(r.by_radius, vf_div(theirs, both), r.share);
  urgency = vf_mul(urgency, vf_add(share, share));

  /* Away from where the other will be when they meet. */
  vf away_x = vf_mul(vf_sub(vf_mul(du, seconds), dx), urgency),
     away_z = vf_mul(vf_sub(vf_mul(dv, seconds), dz), urgency);
  vf turn = SIMD_NAME(turn_for)(crowd, l, r.others);
  l->force_x = vf_add(l->force_x, vf_keep(threatens, vf_add(away_x, vf_mul(away_z, turn))));
  l->force_z = vf_add(l->force_z, vf_keep(threatens, vf_sub(away_z, vf_mul(away_x, turn))));
}

SIMD_FUNCTION void SIMD_NAME(weigh_threats)(myr_pairs *pairs, swerves *restrict s) {
  for (uint32_t from = 0; from < pairs->count; from += SIMD_LANES) {
    float force_x[SIMD_LANES], force_z[SIMD_LANES];
    myr_paired paired;
    SIMD_NAME(watchers) l;
    myr_fill_lanes(pairs, from, SIMD_LANES, &paired);
    SIMD_NAME(load_watchers)(pairs->pass, paired.own, &l);
    do
      for (uint32_t number = 0; number < paired.rounds; number++)
        SIMD_NAME(add_threat)(pairs, &paired, number, &l);
    while (myr_has_more_partners(pairs, SIMD_LANES, &paired));
    vf_store(force_x, l.force_x);
    vf_store(force_z, l.force_z);
    for (uint32_t lane = 0; lane < SIMD_LANES; lane++) {
      s->force_x[pairs->places[from + lane]] = force_x[lane];
      s->force_z[pairs->places[from + lane]] = force_z[lane];
    }
  }
}

/* Among others a body has momentum, so that a force has time to turn it. Returns the lanes that
 * have changed. */
SIMD_FUNCTION MYR_FORCE_INLINE uint32_t SIMD_NAME(change_wishes)(const myr_pairs *pairs,
                                                                 uint32_t from,
                                                                 swerves *restrict s) {
  const myr_crowd *crowd = pairs->pass->crowd;
  uint32_t first = pairs->block.first + from;
  vf zero = vf_splat(0), one = vf_splat(1), tiny = vf_splat(1e-9F);
  vf want_x = vf_load(crowd->want_x + first), want_z = vf_load(crowd->want_z + first),
     speed = vf_sqrt(vf_dot(want_x, want_z, want_x, want_z));
  vf ticks = vf_load(s->ticks + from),
     throng = vf_keep(vf_less(zero, ticks), vf_load(pairs->throng + from));
  vf room = vf_min(vf_mul(vf_sub(vf_splat(MYR_THRONG), throng), vf_splat(2.0F / MYR_THRONG)), one);
  vf force_x = vf_mul(vf_load(s->force_x + from), room),
     force_z = vf_mul(vf_load(s->force_z + from), room);
  vf force = vf_sqrt(vf_dot(force_x, force_z, force_x, force_z));
  vf pace = vf_max(vf_mul(speed, vf_splat(1 / WALKING_PACE)), one),
     seconds =
         vf_min(vf_mul(pace, vf_mul(ticks, vf_splat(pairs->pass->dt))), vf_splat(1 / RESOLVE));
  vf push = vf_mul(vf_min(vf_div(vf_splat(HARDEST), vf_max(force, tiny)), vf_splat(STRENGTH)),
                   vf_mul(seconds, pace));
  vf kept = vf_mul(vf_sub(one, vf_mul(seconds, vf_splat(RESOLVE))), room);
  vf x = vf_add(want_x, vf_dot(vf_sub(vf_load(crowd->vx + first), want_x), force_x, kept, push)),
     z = vf_add(want_z, vf_dot(vf_sub(vf_load(crowd->vz + first), want_z), force_z, kept, push));
  vm is_walking = vf_less(zero, speed), heeds = vf_less(zero, force);
  vf scale = vf_min(vf_div(vf_select(is_walking, speed, vf_splat(SIDESTEP)),
                           vf_max(vf_sqrt(vf_dot(x, z, x, z)), tiny)),
                    one);
  vf_store(s->x + from, vf_mul(x, scale));
  vf_store(s->z + from, vf_mul(z, scale));
  s->heeding[from / 64] |= (uint64_t)vm_bits(heeds) << from % 64;
  return vm_bits(vm_and(vf_less(zero, room), vm_or(heeds, is_walking)));
}

/* Never inlined, so that its large frame is gone before the walls need theirs. */
SIMD_FUNCTION MYR_NEVER_INLINE void SIMD_NAME(find_swerves)(const myr_crowd_pass *pass,
                                                            swerves *restrict s) {
  uint64_t changed[MYR_PAIR_BLOCK / 64] = {0};
  myr_pairs pairs;
  myr_begin_pairs(&pairs, pass, MYR_PAIR_THREATS, s->block);
  choose_seekers(&pairs, s);
  while (myr_find_pairs(&pairs))
    SIMD_NAME(weigh_threats)(&pairs, s);
  for (uint32_t from = 0; from < s->block.end - s->block.first; from += SIMD_LANES)
    changed[from / 64] |= (uint64_t)SIMD_NAME(change_wishes)(&pairs, from, s) << from % 64;
  list_changed(changed, s);
}
