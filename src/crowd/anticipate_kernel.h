/* Anticipation for SIMD_LANES bodies at a time, one in each lane. */

typedef struct SIMD_NAME(watchers) {
  vf x, y, z, vx, vz, want_x, want_z, radius, pack;
  vf queueing; /* makes the product of two wishes 1 where they go the same way; or 0 */
  vf nearest;  /* the least `outside` that it heeds: closer in, contacts take over if it has any */
  vf course_x, course_z; /* between its velocity and its wish, so that one who is held up still
                            looks ahead */
  vf force_x, force_z;
  vf company; /* 1 where anybody is near */
  vf throng;  /* how many are within THRONG_REACH */
  myr_relations relations;
} SIMD_NAME(watchers);

SIMD_FUNCTION vf SIMD_NAME(reach)(vf both_radii, vf look_ahead) {
  return vf_max(vf_add(both_radii, look_ahead), vf_mul(both_radii, vf_splat(LEAST_REACH)));
}

/* Lists the candidates that any lane is on course to hit, with no branch to mispredict. */
SIMD_FUNCTION uint32_t SIMD_NAME(find_threats)(const myr_crowd_pass *restrict pass,
                                               SIMD_NAME(watchers) *restrict l, myr_span run,
                                               uint32_t *restrict threats) {
  const myr_crowd *crowd = pass->crowd;
  vf zero = vf_splat(0), look_ahead = vf_splat(crowd->def.look_ahead), company = l->company,
     throng = l->throng;
  size_t count = 0;
  for (size_t j = run.first; j < run.end; j++) {
    vf dx = SIMD_NAME(unless_floors_apart)(pass, l->y, j, vf_sub(vf_splat(crowd->x[j]), l->x)),
       dz = vf_sub(vf_splat(crowd->z[j]), l->z);
    vf du = vf_sub(l->course_x, vf_splat(crowd->vx[j])),
       dv = vf_sub(l->course_z, vf_splat(crowd->vz[j]));
    vf both = vf_add(l->radius, vf_splat(fabsf(crowd->radius[j]))),
       reach = SIMD_NAME(reach)(both, look_ahead), comfort = vf_mul(both, vf_splat(COMFORT));
    vf squared = vf_dot(dx, dz, dx, dz), miss = vf_sub(vf_mul(dx, dv), vf_mul(dz, du));
    vm is_near = vm_and(vf_less(squared, vf_mul(reach, reach)), vf_less(zero, squared));
    vm will_hit = vm_and(
        vf_less(zero, vf_dot(dx, dz, du, dv)),
        vf_less(vf_mul(miss, miss), vf_mul(vf_dot(du, dv, du, dv), vf_mul(comfort, comfort))));
    company = vf_select(is_near, vf_splat(1), company);
    throng = vf_add(throng, vf_keep(vf_less(squared, vf_mul(vf_mul(both, both),
                                                            vf_splat(THRONG_REACH * THRONG_REACH))),
                                    vf_splat(1)));
    threats[count] = (uint32_t)j;
    count += vm_bits(vm_and(is_near, will_hit)) != 0;
  }
  l->company = company;
  l->throng = throng;
  return (uint32_t)count;
}

SIMD_FUNCTION void SIMD_NAME(add_threat)(const myr_crowd_pass *pass, myr_span group,
                                         SIMD_NAME(watchers) *restrict l, uint32_t j) {
  const myr_crowd *crowd = pass->crowd;
  vf zero = vf_splat(0), horizon = vf_splat(crowd->def.horizon);
  vf dx = SIMD_NAME(unless_floors_apart)(pass, l->y, j, vf_sub(vf_splat(crowd->x[j]), l->x)),
     dz = vf_sub(vf_splat(crowd->z[j]), l->z);
  vf du = vf_sub(l->course_x, vf_splat(crowd->vx[j])),
     dv = vf_sub(l->course_z, vf_splat(crowd->vz[j]));
  vf both = vf_add(l->radius, vf_splat(fabsf(crowd->radius[j]))),
     reach = SIMD_NAME(reach)(both, vf_splat(crowd->def.look_ahead));
  vf comfort = vf_mul(both, vf_splat(COMFORT)), comfort_squared = vf_mul(comfort, comfort);
  vf squared = vf_dot(dx, dz, dx, dz), closing = vf_dot(dx, dz, du, dv),
     miss = vf_sub(vf_mul(dx, dv), vf_mul(dz, du));
  vf margin = vf_sub(vf_mul(vf_dot(du, dv, du, dv), comfort_squared), vf_mul(miss, miss));
  vf outside = vf_sub(squared, comfort_squared);
  vf seconds = vf_div(vf_max(outside, zero), vf_add(closing, vf_sqrt(vf_max(margin, zero))));
  vm threatens = vm_and(
      vm_and(vf_less(squared, vf_mul(reach, reach)), vf_less(l->nearest, outside)),
      vm_and(vm_and(vf_less(zero, closing), vf_less(zero, margin)), vf_less(seconds, horizon)));
  /* A pack and those who come to join it must touch. */
  if (crowd->pack[j] != 0)
    threatens =
        vm_but_not(threatens, vm_and(vf_equal(vf_abs(l->pack), vf_splat(fabsf(crowd->pack[j]))),
                                     vf_less(vf_min(l->pack, vf_splat(crowd->pack[j])), zero)));
  vf urgency = vf_div(vf_sub(horizon, seconds), vf_mul(vf_add(seconds, vf_splat(SOONEST)),
                                                       vf_min(comfort, vf_splat(USUAL_SWERVE))));
  if (crowd->pack[j] < 0)
    urgency = vf_mul(urgency, vf_splat(HEED_RESTING));
  const myr_relation *relation = myr_relation_to(pass, group, &l->relations, j);
  vf share = vf_div(vf_splat(fabsf(crowd->radius[j])), both);
  if (relation) {
    vm by_radius;
    vf given = SIMD_NAME(share_given)(relation, fabsf(crowd->radius[j]), &by_radius);
    threatens = vm_and(threatens, SIMD_NAME(meets)(relation));
    share = vf_select(by_radius, share, given);
  }
  urgency = vf_mul(urgency, vf_add(share, share));

  /* Away from where the other will be when they meet. A queue does not
   * keep right, or it would drift to that side of its door. */
  vf away_x = vf_mul(vf_sub(vf_mul(du, seconds), dx), urgency),
     away_z = vf_mul(vf_sub(vf_mul(dv, seconds), dz), urgency);
  vf alike =
      vf_mul(vf_dot(l->want_x, l->want_z, vf_splat(crowd->want_x[j]), vf_splat(crowd->want_z[j])),
             l->queueing);
  vf turn =
      vf_mul(vf_min(vf_max(vf_sub(vf_splat(1), alike), zero), vf_splat(1)), vf_splat(KEEP_RIGHT));
  l->force_x = vf_add(l->force_x, vf_keep(threatens, vf_add(away_x, vf_mul(away_z, turn))));
  l->force_z = vf_add(l->force_z, vf_keep(threatens, vf_sub(away_z, vf_mul(away_x, turn))));
}

/* Among others a body has momentum, so that a force has time to turn it. Returns the lanes that
 * have changed. */
SIMD_FUNCTION uint32_t SIMD_NAME(change_wishes)(const myr_crowd_pass *pass,
                                                const SIMD_NAME(watchers) * l, wishes *wish) {
  vf zero = vf_splat(0), one = vf_splat(1), tiny = vf_splat(1e-9F);
  vf want_x = l->want_x, want_z = l->want_z,
     speed = vf_sqrt(vf_dot(want_x, want_z, want_x, want_z));
  vf room =
      vf_min(vf_max(vf_mul(vf_sub(vf_splat(THRONG), l->throng), vf_splat(2 / THRONG)), zero), one);
  vf force_x = vf_mul(l->force_x, room), force_z = vf_mul(l->force_z, room);
  vf force = vf_sqrt(vf_dot(force_x, force_z, force_x, force_z));
  vf pace = vf_max(vf_mul(speed, vf_splat(1 / WALKING_PACE)), one),
     seconds = vf_min(vf_mul(pace, vf_splat(pass->dt)), vf_splat(1 / RESOLVE));
  vf push = vf_mul(vf_min(vf_div(vf_splat(HARDEST), vf_max(force, tiny)), vf_splat(STRENGTH)),
                   vf_mul(seconds, pace));
  vf kept = vf_mul(vf_sub(one, vf_mul(seconds, vf_splat(RESOLVE))), room);
  vf x = vf_add(want_x, vf_dot(vf_sub(l->vx, want_x), force_x, kept, push)),
     z = vf_add(want_z, vf_dot(vf_sub(l->vz, want_z), force_z, kept, push));
  vm is_walking = vf_less(zero, speed);
  vf scale = vf_min(vf_div(vf_select(is_walking, speed, vf_splat(SIDESTEP)),
                           vf_max(vf_sqrt(vf_dot(x, z, x, z)), tiny)),
                    one);
  vf_store(wish->x, vf_mul(x, scale));
  vf_store(wish->z, vf_mul(z, scale));
  wish->heeding = vm_bits(vf_less(zero, force));
  return wish->heeding | vm_bits(vm_and(is_walking, vf_less(zero, l->company)));
}

/* Sums the forces on `lanes`, and returns those of them that are in no throng. Threats are put off,
 * since they need no weighing if all are. */
SIMD_FUNCTION uint32_t SIMD_NAME(look_round)(const myr_crowd_pass *pass, myr_span group,
                                             myr_candidates window, SIMD_NAME(watchers) *restrict l,
                                             uint32_t lanes) {
  uint32_t threats[MOST_PUT_OFF + MYR_LONGEST_RUN], count = 0;
  for (bool has_more = true; has_more;) {
    myr_span run;
    has_more = myr_next_run(&pass->index, &window, &run);
    count += has_more ? SIMD_NAME(find_threats)(pass, l, run, threats + count) : 0;
    lanes &= vm_bits(vf_less(l->throng, vf_splat(THRONG)));
    if (!lanes)
      break;
    if (has_more && count < MOST_PUT_OFF)
      continue;
    for (uint32_t i = 0; i < count; i++)
      SIMD_NAME(add_threat)(pass, group, l, threats[i]);
    count = 0;
  }
  return lanes;
}

SIMD_FUNCTION void SIMD_NAME(anticipate_range)(void *data, uint32_t begin, uint32_t end) {
  const myr_crowd_pass *pass = data;
  const myr_crowd *crowd = pass->crowd;
  for (myr_span group = {begin, begin}; group.end < end;) {
    myr_candidates window;
    wishes wish;
    group = myr_next_group(
        &pass->index, (myr_span){group.end, myr_min_u32(group.end + SIMD_LANES, end)}, &window);
    manners own = fetch_manners(pass, group);
    if (!own.anticipating)
      continue;
    SIMD_NAME(watchers) l;
    l.x = vf_load(crowd->x + group.first);
    l.y = pass->storey > 0 ? vf_load(crowd->y + group.first) : vf_splat(0);
    l.z = vf_load(crowd->z + group.first);
    l.vx = vf_load(crowd->vx + group.first);
    l.vz = vf_load(crowd->vz + group.first);
    l.radius = vf_abs(vf_load(crowd->radius + group.first));
    l.pack = vf_load(crowd->pack + group.first);
    l.want_x = vf_load(crowd->want_x + group.first);
    l.want_z = vf_load(crowd->want_z + group.first);
    l.nearest = vf_mul(vf_load(own.is_frozen), vf_splat(-FLT_MAX));
    l.queueing = vf_div(vf_mul(vf_load(own.queues), vf_splat(1 / MYR_SAME_WAY)),
                        vf_max(vf_dot(l.want_x, l.want_z, l.want_x, l.want_z), vf_splat(1e-6F)));
    l.course_x = vf_dot(l.vx, l.want_x, vf_splat(1 - INTENT), vf_splat(INTENT));
    l.course_z = vf_dot(l.vz, l.want_z, vf_splat(1 - INTENT), vf_splat(INTENT));
    l.force_x = l.force_z = l.company = l.throng = vf_splat(0);
    if (pass->is_mixed)
      myr_begin_relations(pass, group, &l.relations);
    uint32_t lanes = SIMD_NAME(look_round)(pass, group, window, &l, own.anticipating);
    if (lanes)
      store_wishes(pass, group, lanes & SIMD_NAME(change_wishes)(pass, &l, &wish), &wish);
  }
}
