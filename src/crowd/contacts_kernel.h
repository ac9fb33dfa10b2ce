/* Contacts for SIMD_LANES bodies at a time, one in each lane. A candidate that a lane does not
 * touch adds exactly nothing to it, and those that it does come in cell order at any width. */

typedef struct SIMD_NAME(lanes) {
  vf x, y, z, radius, index;
  vf pack_to_meet; /* NaN where the body is not heading to a pack */
  vf heading_x, heading_z, speed;
  vf push_x, push_z;   /* metres, out of overlaps */
  vf brake_x, brake_z; /* against the heading, as a share of the speed */
  vf tight_ahead, tight_left,
      tight_right; /* 1 over the metres that it may go that way; the first two negated */
  vf least_room;
  vf stiff_xx, stiff_xz, stiff_zz; /* the sum of away * away over those it touches */
  vf deepest, other;
  vf vx, vz; /* in the last step; then of those that anticipate, while they are held back */
  vf slowing;
  uint32_t noticing, met_pack;     /* one bit a lane */
  uint32_t anticipating, queueing; /* the second is known only of the first */
  bool has_headings;
  myr_relations relations;
} SIMD_NAME(lanes);

/* A fast body must notice another before they touch, or one step would take it deep inside. */
SIMD_FUNCTION vf SIMD_NAME(notice_distance)(const myr_crowd_pass *pass, vf both_radii) {
  return vf_max(
      vf_mul(both_radii, vf_splat(MYR_CONTACT_REACH)),
      vf_add(vf_mul(both_radii, vf_splat(MYR_CLOSEST_APPROACH)), vf_splat(pass->closing)));
}

/* Most groups touch nobody, so wishes are fetched only on the first contact. */
SIMD_FUNCTION void SIMD_NAME(fetch_headings)(const myr_crowd_pass *pass, myr_span group,
                                             SIMD_NAME(lanes) * l) {
  float want_x[SIMD_LANES] = {0}, want_z[SIMD_LANES] = {0}, packs[SIMD_LANES] = {0},
        vx[SIMD_LANES] = {0}, vz[SIMD_LANES] = {0};
  for (uint32_t lane = 0, count = group.end - group.first; lane < count;) {
    const uint32_t *ids = pass->crowd->ids + group.first, first = myr_first_of_group(ids[lane]);
    const myr_bodies *b = myr_group_of(pass, first);
    const float *had_x = b->frozen ? b->want_x : b->vx, *had_z = b->frozen ? b->want_z : b->vz;
    uint32_t anticipates = b->anticipates && !b->frozen;
    for (uint32_t row; lane < count && (row = ids[lane] - first) < MYR_MAX_GROUP_BODIES; lane++) {
      want_x[lane] = b->want_x[row];
      want_z[lane] = b->want_z[row];
      vx[lane] = had_x[row];
      vz[lane] = had_z[row];
      packs[lane] = b->pack ? b->pack[row] : 0;
      l->anticipating |= anticipates << lane;
      l->queueing |= (uint32_t)(anticipates && b->queues && b->queues[row]) << lane;
    }
  }
  if (pass->is_mixed)
    myr_begin_relations(pass, group, &l->relations);
  vf x = vf_load(want_x), z = vf_load(want_z), pack = vf_load(packs), zero = vf_splat(0);
  l->vx = vf_load(vx);
  l->vz = vf_load(vz);
  l->speed = vf_sqrt(vf_dot(x, z, x, z));
  vf inverse = vf_div(vf_splat(1), vf_max(l->speed, vf_splat(TINY)));
  l->heading_x = vf_mul(x, inverse);
  l->heading_z = vf_mul(z, inverse);
  l->pack_to_meet = vf_select(vf_less(zero, pack), vf_sub(zero, pack), vf_splat(NAN));
  l->push_x = l->push_z = l->brake_x = l->brake_z = l->other = zero;
  l->stiff_xx = l->stiff_xz = l->stiff_zz = zero;
  l->tight_ahead = l->tight_left = l->tight_right = zero;
  l->deepest = vf_splat(-1);
  l->least_room = vf_mul(l->radius, vf_splat(0.002F));
  l->has_headings = true;
}

typedef struct SIMD_NAME(gap) {
  vf away_x, away_z, depth, room, tightness;
} SIMD_NAME(gap);

SIMD_FUNCTION MYR_FORCE_INLINE SIMD_NAME(gap)
    SIMD_NAME(measure)(const myr_crowd_pass *pass, const SIMD_NAME(lanes) * l, uint32_t j) {
  const myr_crowd *crowd = pass->crowd;
  vf dx = SIMD_NAME(unless_floors_apart)(pass, l->y, j, vf_sub(l->x, vf_splat(crowd->x[j]))),
     dz = vf_sub(l->z, vf_splat(crowd->z[j]));
  vf both = vf_add(l->radius, vf_splat(fabsf(crowd->radius[j]))), squared = vf_dot(dx, dz, dx, dz);
  vf distance = vf_max(vf_sqrt(squared), vf_splat(TINY));
  vf inverse_product =
      vf_div(vf_splat(1), vf_mul(distance, both)); /* one division serves for both */
  vf inverse_distance = vf_mul(inverse_product, both),
     room = vf_sub(distance, vf_mul(both, vf_splat(MYR_CLOSEST_APPROACH)));
  return (SIMD_NAME(gap)){
      vf_mul(dx, inverse_distance), vf_mul(dz, inverse_distance),
      vf_sub(vf_splat(RESTING_DISTANCE), vf_mul(squared, inverse_product)), room,
      vf_div(vf_splat(2), vf_max(room, l->least_room))}; /* the other may use half of it */
}

/* `relation` is a constant NULL in the usual copy of this. */
SIMD_FUNCTION MYR_FORCE_INLINE void SIMD_NAME(add_contact)(const myr_crowd_pass *pass,
                                                           SIMD_NAME(lanes) *restrict l, uint32_t j,
                                                           const SIMD_NAME(gap) * gap,
                                                           const myr_relation *relation) {
  const myr_crowd *crowd = pass->crowd;
  vf zero = vf_splat(0), one = vf_splat(1), index = vf_splat((float)(int32_t)j);
  vf theirs = vf_splat(fabsf(crowd->radius[j])), away_x = gap->away_x, away_z = gap->away_z,
     depth = gap->depth;
  vf pressing = vf_add(depth, vf_splat(MYR_CONTACT_REACH - RESTING_DISTANCE));
  vm ignored = vf_equal(index, l->index);
  vf braking = vf_min(vf_mul(pressing, vf_splat(1 / BRAKING_BAND)), vf_splat(HARDEST_BRAKE));
  if (relation) {
    vm by_radius;
    vf share = SIMD_NAME(share_given)(relation, fabsf(crowd->radius[j]), &by_radius);
    ignored = vm_or(ignored, vf_equal(zero, vf_load(relation->meets)));
    theirs = vf_select(by_radius, theirs, vf_mul(vf_add(l->radius, theirs), share));
    braking = vf_select(by_radius, braking, vf_mul(braking, vf_min(vf_add(share, share), one)));
  }
  vm near = vm_but_not(vf_less(zero, pressing), ignored);

  vm noticed = vm_or(near, vm_but_not(vf_less(gap->room, vf_splat(pass->closing)), ignored));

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

  vf tightness = vf_keep(noticed, gap->tightness);
  vf on_right =
      vf_mul(vf_sub(vf_mul(away_x, l->heading_z), vf_mul(away_z, l->heading_x)), tightness);
  l->tight_ahead = vf_min(vf_mul(behind, tightness), l->tight_ahead);
  l->tight_right = vf_max(on_right, l->tight_right);
  l->tight_left = vf_min(on_right, l->tight_left);

  vm deeper = vm_and(near, vf_less(l->deepest, depth));
  l->deepest = vf_select(deeper, depth, l->deepest);
  l->other = vf_select(deeper, index, l->other);
  l->noticing |= vm_bits(noticed);
  if (crowd->radius[j] < 0)
    l->met_pack |= vm_bits(vm_and(near, vf_equal(vf_splat(pack_of(pass, j)), l->pack_to_meet)));
}

SIMD_FUNCTION void SIMD_NAME(add_contacts)(const myr_crowd_pass *restrict pass, myr_span group,
                                           SIMD_NAME(lanes) *restrict l, const uint32_t *hits,
                                           uint32_t hit_count) {
  if (!l->has_headings)
    SIMD_NAME(fetch_headings)(pass, group, l);
  for (uint32_t first = 0, count; first < hit_count; first += count, hits += count) {
    SIMD_NAME(gap) gaps[GAPS];
    uint32_t k = 0;
    count = myr_min_u32(hit_count - first, GAPS);
    for (uint32_t i = 0; i < count; i++) /* apart, so that the slow divisions overlap */
      gaps[i] = SIMD_NAME(measure)(pass, l, hits[i]);
    for (; k < count && myr_is_plain(pass, &l->relations, hits[k]); k++)
      SIMD_NAME(add_contact)(pass, l, hits[k], &gaps[k], NULL);
    for (; k < count; k++)
      SIMD_NAME(add_contact)
    (pass, l, hits[k], &gaps[k], myr_relation_to(pass, group, &l->relations, hits[k]));
  }
}

/* Lists the candidates that any lane may touch, with no branch to mispredict. Both flags are
 * constants wherever this is inlined. */
SIMD_FUNCTION MYR_FORCE_INLINE uint32_t SIMD_NAME(list_hits)(const myr_crowd_pass *pass,
                                                             const SIMD_NAME(lanes) * l,
                                                             myr_span run, vf reach_squared,
                                                             uint32_t *hits, bool holds_lanes,
                                                             bool has_floors) {
  const float *xs = pass->crowd->x, *ys = pass->crowd->y, *zs = pass->crowd->z;
  vf x = l->x, y = l->y, z = l->z, storey = vf_splat(pass->storey);
  vf own = l->index, index = vf_splat((float)(int32_t)run.first), one = vf_splat(1);
  size_t count = 0;
  for (size_t j = run.first; j < run.end; j++, index = vf_add(index, one)) {
    vf dx = vf_sub(x, vf_splat(xs[j])), dz = vf_sub(z, vf_splat(zs[j]));
    vm near = vf_less(vf_dot(dx, dz, dx, dz), reach_squared);
    if (has_floors)
      near = vm_and(near, vf_at_most(vf_abs(vf_sub(y, vf_splat(ys[j]))), storey));
    hits[count] = (uint32_t)j;
    count += vm_bits(holds_lanes ? vm_but_not(near, vf_equal(index, own)) : near) != 0;
  }
  return (uint32_t)count;
}

SIMD_FUNCTION uint32_t SIMD_NAME(find_hits)(const myr_crowd_pass *pass, const SIMD_NAME(lanes) * l,
                                            myr_span group, myr_span run, vf reach_squared,
                                            uint32_t *hits) {
  bool is_apart = run.end <= group.first || run.first >= group.end;
  if (pass->storey > 0)
    return is_apart ? SIMD_NAME(list_hits)(pass, l, run, reach_squared, hits, false, true)
                    : SIMD_NAME(list_hits)(pass, l, run, reach_squared, hits, true, true);
  return is_apart ? SIMD_NAME(list_hits)(pass, l, run, reach_squared, hits, false, false)
                  : SIMD_NAME(list_hits)(pass, l, run, reach_squared, hits, true, false);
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

/* Whether each of `lanes` queues, and the body that it touches most is going much the same way. */
SIMD_FUNCTION vm SIMD_NAME(queues)(const myr_crowd_pass *pass, myr_span group,
                                   const SIMD_NAME(lanes) * l, uint32_t lanes) {
  float other[SIMD_LANES], want_x[SIMD_LANES] = {0}, want_z[SIMD_LANES] = {0};
  vf_store(other, l->other);
  for (; lanes; lanes &= lanes - 1) {
    uint32_t lane = myr_lowest_bit(lanes), own = pass->crowd->ids[group.first + lane];
    if (!myr_body_queues(myr_group_of(pass, own), own))
      continue;
    uint32_t id = pass->crowd->ids[(uint32_t)other[lane]];
    want_x[lane] = myr_group_of(pass, id)->want_x[myr_row_of_body(id)];
    want_z[lane] = myr_group_of(pass, id)->want_z[myr_row_of_body(id)];
  }
  return vf_less(vf_mul(l->speed, vf_splat(MYR_SAME_WAY)),
                 vf_dot(vf_load(want_x), vf_load(want_z), l->heading_x, l->heading_z));
}

/* The wish, bent round what is in the way, plus the push out of overlaps. */
SIMD_FUNCTION void SIMD_NAME(settle)(const myr_crowd_pass *pass, myr_span group,
                                     const SIMD_NAME(lanes) * l) {
  vf zero = vf_splat(0), one = vf_splat(1);
  vf left_x = l->heading_z, left_z = vf_sub(zero, l->heading_x);
  vf against = vf_sub(zero, vf_dot(l->brake_x, l->brake_z, l->heading_x, l->heading_z));
  vf aside = vf_dot(l->brake_x, l->brake_z, left_x, left_z);
  /* With something dead ahead everybody keeps right, so exact symmetry cannot deadlock. A queue
   * does not, or it would drift to that side of its door. */
  vm dead_ahead = vf_less(vf_abs(aside), vf_mul(against, vf_splat(DEAD_AHEAD)));
  dead_ahead = vm_but_not(dead_ahead, SIMD_NAME(queues)(pass, group, l, vm_bits(dead_ahead)));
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
  outcome out;
  out.noticing = l->noticing;
  vm touches = vf_less(vf_splat(-1), l->deepest);
  out.touching = vm_bits(touches);
  out.stacked = vm_bits(vf_less(vf_splat(RESTING_DISTANCE - 1e-6F), l->deepest));
  out.met_pack = l->met_pack;
  vf_store(out.vx, SIMD_NAME(steadied)(touches, l->vx,
                                       vf_dot(vf_dot(l->heading_x, left_x, forward, aside),
                                              l->push_x, speed, scale),
                                       most));
  vf_store(out.vz, SIMD_NAME(steadied)(touches, l->vz,
                                       vf_dot(vf_dot(l->heading_z, left_z, forward, aside),
                                              l->push_z, speed, scale),
                                       most));
  vf_store(out.other, l->other);
  write_back(pass, group, &out);
}

typedef void SIMD_NAME(hits_fn)(const myr_crowd_pass *pass, myr_span group,
                                SIMD_NAME(lanes) *restrict l, const uint32_t *hits,
                                uint32_t hit_count);

/* To a body of this radius, and enough more that no rounding can lose one; 0 in a lane that is not
 * in use. */
SIMD_FUNCTION vf SIMD_NAME(reach_squared)(const myr_crowd_pass *pass, myr_span group,
                                          const SIMD_NAME(lanes) * l, float radius) {
  vf reach = SIMD_NAME(notice_distance)(pass, vf_add(l->radius, vf_splat(radius)));
  return vf_keep(vf_less(l->index, vf_splat((float)(int32_t)group.end)),
                 vf_mul(vf_mul(reach, reach), vf_splat(1.001F)));
}

/* Hands the hits over in batches. Returns how many there were if they are all still in `hits`, and
 * otherwise MYR_NONE. */
SIMD_FUNCTION MYR_FORCE_INLINE uint32_t SIMD_NAME(scan)(const myr_crowd_pass *pass, myr_span group,
                                                        myr_candidates window, SIMD_NAME(lanes) * l,
                                                        uint32_t *hits, SIMD_NAME(hits_fn) * take) {
  vf reach_squared = SIMD_NAME(reach_squared)(pass, group, l, pass->cell_radius);
  uint32_t hit_count = 0;
  bool is_whole = true;
  for (myr_span run; myr_next_run(&pass->index, &window, &run);) {
    if (run.end > pass->index.in_cells)
      reach_squared = SIMD_NAME(reach_squared)(pass, group, l, pass->largest_radius);
    hit_count += SIMD_NAME(find_hits)(pass, l, group, run, reach_squared, hits + hit_count);
    if (hit_count >= HIT_CAPACITY) {
      take(pass, group, l, hits, hit_count);
      hit_count = 0;
      is_whole = false;
    }
  }
  if (hit_count)
    take(pass, group, l, hits, hit_count);
  return is_whole ? hit_count : MYR_NONE;
}

/* Each of a pair may use half of the gap. What would use more is taken off the velocity, or with
 * `stops` slows all of it. */
SIMD_FUNCTION MYR_FORCE_INLINE void
SIMD_NAME(keep_distance)(const myr_crowd_pass *pass, myr_span group, SIMD_NAME(lanes) *restrict l,
                         const uint32_t *hits, uint32_t hit_count, bool stops) {
  const myr_crowd *crowd = pass->crowd;
  vf zero = vf_splat(0), half_a_step = vf_splat(0.5F / pass->dt);
  for (uint32_t k = 0; k < hit_count; k++) {
    uint32_t j = hits[k];
    vf dx = SIMD_NAME(unless_floors_apart)(pass, l->y, j, vf_sub(vf_splat(crowd->x[j]), l->x)),
       dz = vf_sub(vf_splat(crowd->z[j]), l->z);
    vf both = vf_add(l->radius, vf_splat(fabsf(crowd->radius[j]))),
       reach = SIMD_NAME(notice_distance)(pass, both);
    vf squared = vf_dot(dx, dz, dx, dz), distance = vf_sqrt(squared);
    vf gap = vf_max(
        vf_sub(distance, vf_mul(both, vf_splat(stops ? LEAST_DISTANCE : KEPT_DISTANCE))), zero);
    /* Both of these are speeds times the distance. */
    vf allowed = vf_mul(vf_mul(gap, half_a_step), distance),
       approach = vf_dot(dx, dz, l->vx, l->vz);
    vm too_fast = vm_and(vf_less(squared, vf_mul(reach, reach)), vf_less(allowed, approach));
    const myr_relation *relation = myr_relation_to(pass, group, &l->relations, j);
    vm minds = vf_less(vf_mul(both, vf_splat(SHOVING_SHARE)), vf_splat(fabsf(crowd->radius[j])));
    if (relation) {
      vm by_radius;
      vf share = SIMD_NAME(share_given)(relation, fabsf(crowd->radius[j]), &by_radius);
      minds = vm_and(SIMD_NAME(meets)(relation),
                     vm_or(vm_and(by_radius, minds),
                           vm_but_not(vf_less(vf_splat(SHOVING_SHARE), share), by_radius)));
    }
    too_fast = vm_and(too_fast, minds);
    if (stops) { /* one already too deep must still be able to slide out */
      too_fast = vm_and(too_fast, vf_less(vf_mul(both, vf_splat(MYR_CLOSEST_APPROACH)), distance));
      l->slowing = vf_select(too_fast, vf_min(vf_div(allowed, approach), l->slowing), l->slowing);
      continue;
    }
    vf excess = vf_div(vf_sub(approach, allowed), vf_max(squared, vf_splat(TINY)));
    l->vx = vf_select(too_fast, vf_sub(l->vx, vf_mul(dx, excess)), l->vx);
    l->vz = vf_select(too_fast, vf_sub(l->vz, vf_mul(dz, excess)), l->vz);
  }
}

SIMD_FUNCTION void SIMD_NAME(slide_along)(const myr_crowd_pass *pass, myr_span group,
                                          SIMD_NAME(lanes) *restrict l, const uint32_t *hits,
                                          uint32_t hit_count) {
  SIMD_NAME(keep_distance)(pass, group, l, hits, hit_count, false);
}

SIMD_FUNCTION void SIMD_NAME(stop_short)(const myr_crowd_pass *pass, myr_span group,
                                         SIMD_NAME(lanes) *restrict l, const uint32_t *hits,
                                         uint32_t hit_count) {
  SIMD_NAME(keep_distance)(pass, group, l, hits, hit_count, true);
}

/* The last word on the velocity of those that anticipate. */
SIMD_FUNCTION void SIMD_NAME(hold_back)(const myr_crowd_pass *pass, myr_span group,
                                        myr_candidates window, SIMD_NAME(lanes) * l, uint32_t *hits,
                                        uint32_t hit_count) {
  SIMD_NAME(hits_fn) *const sweeps[] = {SIMD_NAME(slide_along), SIMD_NAME(stop_short)};
  uint32_t lanes = l->anticipating & l->noticing;
  outcome out = {0};
  exchange_velocities(pass, group, lanes, &out, false);
  l->vx = vf_load(out.vx);
  l->vz = vf_load(out.vz);
  l->slowing = vf_splat(1);
  for (uint32_t i = 0; i < MYR_COUNT_OF(sweeps); i++)
    if (hit_count == MYR_NONE)
      SIMD_NAME(scan)(pass, group, window, l, hits, sweeps[i]);
    else
      sweeps[i](pass, group, l, hits, hit_count);
  vf_store(out.vx, vf_mul(l->vx, l->slowing));
  vf_store(out.vz, vf_mul(l->vz, l->slowing));
  exchange_velocities(pass, group, lanes, &out, true);
}

SIMD_FUNCTION void SIMD_NAME(resolve_range)(void *data, uint32_t begin, uint32_t end) {
  const myr_crowd_pass *pass = data;
  const myr_crowd *crowd = pass->crowd;
  uint32_t hits[HIT_CAPACITY + MYR_LONGEST_RUN];
  for (myr_span group = {begin, begin}; group.end < end;) {
    myr_candidates window;
    group = myr_next_group(
        &pass->index, (myr_span){group.end, myr_min_u32(group.end + SIMD_LANES, end)}, &window);
    SIMD_NAME(lanes) l;
    l.x = vf_load(crowd->x + group.first);
    l.y = pass->storey > 0 ? vf_load(crowd->y + group.first) : vf_splat(0);
    l.z = vf_load(crowd->z + group.first);
    l.radius = vf_abs(vf_load(crowd->radius + group.first));
    l.index = vf_add(vf_splat((float)(int32_t)group.first), vf_load(myr_lane_numbers));
    l.noticing = l.met_pack = l.anticipating = l.queueing = 0;
    l.has_headings = false;
    uint32_t hit_count = SIMD_NAME(scan)(pass, group, window, &l, hits, SIMD_NAME(add_contacts));
    if (!l.has_headings)
      continue;
    hint_wishes(pass, group.first + SIMD_LANES * 2, myr_min_u32(group.end + SIMD_LANES * 2, end));
    SIMD_NAME(settle)(pass, group, &l);
    /* One that is being squeezed passes the push on, or a few would be as stiff as a wall. */
    l.anticipating &= ~vm_bits(vf_less(vf_splat(RESTING_DISTANCE - SQUEEZED_DISTANCE), l.deepest));
    /* So does one in a queue that touches several, which would only wedge itself by holding back.
     */
    l.anticipating &=
        ~(l.queueing & vm_bits(vf_less(vf_splat(1.5F), vf_add(l.stiff_xx, l.stiff_zz))));
    if (l.anticipating & l.noticing)
      SIMD_NAME(hold_back)(pass, group, window, &l, hits, hit_count);
  }
}
