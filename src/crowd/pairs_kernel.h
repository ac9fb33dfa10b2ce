/* The search for partners: SIMD_LANES bodies that are next to each other in cell order, against one
 * of their candidates at a time. */

/* Squared distances, for two bodies of some size. */
typedef struct SIMD_NAME(ranges) {
  vf reach, comfort, throng;
} SIMD_NAME(ranges);

typedef struct SIMD_NAME(seekers) {
  uint32_t first; /* sorted */
  uint32_t lanes; /* a bit for each that still seeks */
  vf x, y, z, radius, course_x, course_z;
  vu near, throng; /* how many are in reach, and within MYR_THRONG_REACH; itself among them */
} SIMD_NAME(seekers);

SIMD_FUNCTION MYR_FORCE_INLINE SIMD_NAME(ranges)
    SIMD_NAME(ranges_for)(const myr_crowd_pass *pass, myr_pairing pairing, vf both_radii) {
  vf reach = pairing == MYR_PAIR_THREATS
                 ? vf_max(vf_add(both_radii, vf_splat(pass->crowd->def.look_ahead)),
                          vf_mul(both_radii, vf_splat(MYR_LEAST_REACH)))
                 : vf_max(vf_mul(both_radii, vf_splat(MYR_CONTACT_REACH * SLACK)),
                          vf_add(vf_mul(both_radii, vf_splat(MYR_CLOSEST_APPROACH * SLACK)),
                                 vf_splat(pass->closing * SLACK)));
  vf squared = vf_mul(both_radii, both_radii);
  return (SIMD_NAME(ranges)){vf_mul(reach, reach),
                             vf_mul(squared, vf_splat(MYR_COMFORT * MYR_COMFORT * SLACK)),
                             vf_mul(squared, vf_splat(MYR_THRONG_REACH * MYR_THRONG_REACH))};
}

SIMD_FUNCTION MYR_FORCE_INLINE void SIMD_NAME(load_seekers)(const myr_pairs *pairs,
                                                            search_kind kind, myr_span group,
                                                            SIMD_NAME(seekers) * s) {
  const myr_crowd *crowd = pairs->pass->crowd;
  uint32_t place = group.first - pairs->block.first;
  s->first = group.first;
  s->lanes =
      (pairs->seekers[place / 8] | (uint32_t)pairs->seekers[place / 8 + 1] << 8) >> place % 8 &
      ((1U << (group.end - group.first)) - 1);
  s->course_x = s->course_z = vf_splat(0);
  s->x = vf_load(crowd->x + group.first);
  s->y = kind.has_floors ? vf_load(crowd->y + group.first) : vf_splat(0);
  s->z = vf_load(crowd->z + group.first);
  vf radius = kind.is_uniform ? vf_splat(0) : vf_load(crowd->radius + group.first);
  s->radius = vf_abs(radius);
  s->near = s->throng = vu_splat(0);
  if (kind.pairing == MYR_PAIR_THREATS) {
    vf kept = vf_splat(1 - MYR_INTENT), meant = vf_splat(MYR_INTENT);
    s->course_x =
        vf_dot(vf_load(crowd->vx + group.first), vf_load(crowd->want_x + group.first), kept, meant);
    s->course_z =
        vf_dot(vf_load(crowd->vz + group.first), vf_load(crowd->want_z + group.first), kept, meant);
  }
}

/* Shifts a bit into each lane of `hits`: whether candidate j is its partner. */
SIMD_FUNCTION SPECIALISED vu SIMD_NAME(try_candidate)(const myr_crowd_pass *pass, search_kind kind,
                                                      SIMD_NAME(ranges) ranges, size_t j,
                                                      SIMD_NAME(seekers) * s, vu hits) {
  const myr_crowd *crowd = pass->crowd;
  vf dx = vf_sub(vf_splat(crowd->x[j]), s->x), dz = vf_sub(vf_splat(crowd->z[j]), s->z);
  vf squared = vf_dot(dx, dz, dx, dz);
  if (!kind.is_uniform)
    ranges = SIMD_NAME(ranges_for)(pass, kind.pairing,
                                   vf_add(s->radius, vf_splat(fabsf(crowd->radius[j]))));
  vm is_hit = vf_less(squared, ranges.reach), throngs = vf_less(squared, ranges.throng);
  if (kind.has_floors) {
    vf rise = vf_sub(vf_splat(crowd->y[j]), s->y);
    vm is_level = vf_at_most(vf_mul(rise, rise), vf_splat(pass->storey * pass->storey));
    is_hit = vm_and(is_hit, is_level);
    throngs = vm_and(throngs, is_level);
  }
  if (kind.pairing == MYR_PAIR_THREATS) {
    vf du = vf_sub(s->course_x, vf_splat(crowd->vx[j])),
       dv = vf_sub(s->course_z, vf_splat(crowd->vz[j]));
    vf closing = vf_dot(dx, dz, du, dv),
       outside = vf_max(vf_sub(squared, ranges.comfort), vf_splat(0));
    s->near = vu_count(s->near, is_hit);
    s->throng = vu_count(s->throng, throngs);
    /* It is on course to hit, which takes at least outside / (2 closing) seconds. */
    vm is_soon = vf_less(outside, vf_mul(closing, vf_splat(crowd->def.horizon * 2 * SLACK)));
    is_hit = vm_and(vm_and(is_hit, is_soon),
                    vf_less(vf_mul(vf_dot(du, dv, du, dv), outside), vf_mul(closing, closing)));
  }
  return vu_count(vu_add(hits, hits), is_hit);
}

SIMD_FUNCTION MYR_FORCE_INLINE vu SIMD_NAME(without_own)(const SIMD_NAME(seekers) * s,
                                                         uint32_t first, vu hits) {
  uint32_t own = myr_min_u32(s->first + MYR_MAX_LANES - first, MYR_MAX_LANES + STRETCH);
  return vu_but_not(hits, vu_load(own_bits + own));
}

/* Returns the lanes that have hits, as a byte each. */
SIMD_FUNCTION MYR_FORCE_INLINE uint64_t SIMD_NAME(note_stretch)(found_hits *seen, uint32_t number,
                                                                uint32_t first, vu hits) {
  seen->firsts[number] = first;
  vu_store(seen->hits[number], hits);
  return bytes_of_mask[vm_bits(vf_equal(vu_floats(hits), vf_splat(0))) ^ ((1U << SIMD_LANES) - 1)];
}

SIMD_FUNCTION SPECIALISED void SIMD_NAME(search_run)(const myr_crowd_pass *pass, search_kind kind,
                                                     SIMD_NAME(ranges) ranges, myr_span run,
                                                     SIMD_NAME(seekers) * s,
                                                     found_hits *restrict seen) {
  for (uint32_t first = run.first; first < run.end; first += STRETCH, seen->count++) {
    vu hits = vu_splat(0);
    for (size_t j = myr_min_u32(first + STRETCH, run.end); j > first; j--)
      hits = SIMD_NAME(try_candidate)(pass, kind, ranges, j - 1, s, hits);
    hits = kind.pairing == MYR_PAIR_CONTACTS ? SIMD_NAME(without_own)(s, first, hits) : hits;
    seen->early |= SIMD_NAME(note_stretch)(seen, seen->count, first, hits) << seen->count % 8;
  }
  if (kind.pairing == MYR_PAIR_THREATS)
    s->lanes &= vm_bits(vf_less(vu_floats(s->throng), vf_splat(MYR_THRONG)));
}

/* A test for contact costs less than a loop's mispredicted end, so the runs share one loop, and
 * what it finds past the ends of the shorter ones is dropped. */
SIMD_FUNCTION MYR_FORCE_INLINE void
SIMD_NAME(search_abreast)(const myr_crowd_pass *pass, search_kind kind, SIMD_NAME(ranges) ranges,
                          const myr_span *runs, uint32_t longest, SIMD_NAME(seekers) * s,
                          found_hits *restrict seen) {
  vu hits[3] = {vu_splat(0), vu_splat(0), vu_splat(0)};
  for (size_t i = longest; i > 0; i--)
    for (size_t line = 0; line < 3; line++)
      hits[line] =
          SIMD_NAME(try_candidate)(pass, kind, ranges, runs[line].first + i - 1, s, hits[line]);
  hits[1] = SIMD_NAME(without_own)(s, runs[1].first, hits[1]);
  for (uint32_t line = 0; line < 3; line++) {
    vu kept = vu_but_not(hits[line], vu_splat(~0U << (runs[line].end - runs[line].first)));
    seen->early |= SIMD_NAME(note_stretch)(seen, line, runs[line].first, kept) << line;
  }
  seen->count = 3;
}

SIMD_FUNCTION MYR_FORCE_INLINE void SIMD_NAME(note_throngs)(myr_pairs *pairs,
                                                            const SIMD_NAME(seekers) * s) {
  vf is_alone = vf_keep(vf_less(vu_floats(s->near), vf_splat(2)), vf_splat(MYR_THRONG));
  vf_store(pairs->throng + (s->first - pairs->block.first), vf_add(vu_floats(s->throng), is_alone));
}

/* Returns the new total, which is over MYR_MOST_PARTNERS if there was no room. */
SIMD_FUNCTION MYR_FORCE_INLINE uint32_t SIMD_NAME(list_hits)(myr_pairs *restrict pairs,
                                                             uint32_t place, uint32_t first,
                                                             uint32_t hits, uint32_t total) {
  if (total > MYR_MOST_PARTNERS - STRETCH)
    return MYR_NONE;
  uint32_t end = total + myr_count_bits(hits);
  pairs->counts[place] = (uint16_t)(pairs->counts[place] + end - total);
  pairs->ends[place] = (uint16_t)end;
  for (uint64_t left = hits; left; left >>= SIMD_LANES, first += SIMD_LANES) {
    uint32_t skipped = myr_lowest_bit(left);
    left >>= skipped;
    first += skipped;
    uint32_t some = left & ((1U << SIMD_LANES) - 1);
    vf_store_indices(pairs->partners + total, (const uint8_t *)&lanes_of_mask[some], first);
    total += myr_count_bits(some);
  }
  return end;
}

/* Adds what the lanes have seen to the batch. Returns false, with nothing added, if it is full. */
SIMD_FUNCTION MYR_FORCE_INLINE bool SIMD_NAME(list_partners)(myr_pairs *restrict pairs,
                                                             const SIMD_NAME(seekers) * s,
                                                             const found_hits *restrict seen) {
  uint32_t total = pairs->total, place = s->first - pairs->block.first;
  if (seen->count <= 8) /* in one loop, for only its end is then hard to predict */
    for (uint64_t left = seen->early & bytes_of_mask[s->lanes] * 0xff; left; left &= left - 1) {
      uint32_t lane = myr_lowest_bit(left) / 8, i = myr_lowest_bit(left) % 8;
      total =
          SIMD_NAME(list_hits)(pairs, place + lane, seen->firsts[i], seen->hits[i][lane], total);
    }
  else
    for (uint32_t left = s->lanes; left; left &= left - 1)
      for (uint32_t lane = myr_lowest_bit(left), i = 0; i < seen->count; i++)
        total =
            SIMD_NAME(list_hits)(pairs, place + lane, seen->firsts[i], seen->hits[i][lane], total);
  if (total == MYR_NONE) {
    memset(pairs->counts + place, 0, (MYR_PAIR_BLOCK - place) * sizeof *pairs->counts);
    return false;
  }
  pairs->total = total;
  return true;
}

/* For any bodies, among any candidates. Returns false if it stopped for lack of room. */
SIMD_FUNCTION MYR_NEVER_INLINE bool SIMD_NAME(search_window)(myr_pairs *pairs,
                                                             SIMD_NAME(seekers) *restrict s,
                                                             found_hits *restrict seen) {
  const myr_crowd_pass *pass = pairs->pass;
  const SIMD_NAME(ranges) unused = {s->x, s->x, s->x};
  seen->early = seen->count = 0;
  for (myr_span run; s->lanes;) {
    if (seen->count + MYR_LONGEST_RUN / STRETCH > MOST_STRETCHES)
      return false;
    if (!myr_next_run(&pass->index, &pairs->rest, &run))
      break;
    if (pairs->pairing == MYR_PAIR_THREATS)
      SIMD_NAME(search_run)
    (pass, (search_kind){MYR_PAIR_THREATS, false, pass->storey > 0}, unused, run, s, seen);
    else SIMD_NAME(search_run)(pass, (search_kind){MYR_PAIR_CONTACTS, false, pass->storey > 0},
                               unused, run, s, seen);
  }
  return true;
}

/* Lists some more partners of the body before `next`, if it has any. */
SIMD_FUNCTION bool SIMD_NAME(fill_page)(myr_pairs *pairs) {
  search_kind kind = {pairs->pairing, false, pairs->pass->storey > 0};
  SIMD_NAME(seekers) s;
  found_hits seen;
  SIMD_NAME(load_seekers)(pairs, kind, (myr_span){pairs->next - 1, pairs->next}, &s);
  pairs->total = pairs->counts[s.first - pairs->block.first] = 0;
  for (bool has_ended = false; !has_ended && !pairs->total;) {
    has_ended = SIMD_NAME(search_window)(pairs, &s, &seen);
    SIMD_NAME(list_partners)(pairs, &s, &seen);
  }
  return pairs->total;
}

SIMD_FUNCTION bool SIMD_NAME(turn_page)(myr_pairs *pairs) {
  if (SIMD_NAME(fill_page)(pairs))
    return true;
  myr_next_group(&pairs->pass->index, (myr_span){pairs->next - 1, pairs->next}, &pairs->rest);
  SIMD_NAME(fill_page)(pairs);
  return false;
}

/* Deals with some of `group`, unless the batch is full. Returns whether it may have room for more.
 */
SIMD_FUNCTION MYR_NEVER_INLINE bool SIMD_NAME(search_slowly)(myr_pairs *pairs, myr_span group,
                                                             found_hits *seen) {
  search_kind kind = {pairs->pairing, false, pairs->pass->storey > 0};
  SIMD_NAME(seekers) s;
  group.end = group.first < pairs->end_of_singles ? group.first + 1 : group.end;
  group = myr_next_group(&pairs->pass->index, group, &pairs->rest);
  SIMD_NAME(load_seekers)(pairs, kind, group, &s);
  pairs->may_have_giants = true;
  if (!SIMD_NAME(search_window)(pairs, &s, seen) || !SIMD_NAME(list_partners)(pairs, &s, seen)) {
    if (pairs->total)
      return false;
    if (group.end - group.first > 1) {
      pairs->end_of_singles = group.end;
      return true;
    }
    while (!SIMD_NAME(search_window)(pairs, &s, seen)) /* to count its throng */
      ;
    pairs->overflows = s.lanes;
  }
  SIMD_NAME(note_throngs)(pairs, &s);
  pairs->next = group.end;
  return !pairs->overflows;
}

/* Whether the seekers and their candidates all stand still, so that none is a threat. It may look
 * past the ends of the runs. */
SIMD_FUNCTION MYR_FORCE_INLINE bool SIMD_NAME(are_all_still)(const myr_crowd *crowd,
                                                             const SIMD_NAME(seekers) * s,
                                                             const myr_span *runs) {
  vf zero = vf_splat(0);
  vm is_still = vm_and(vf_equal(vf_load(crowd->want_x + s->first), zero),
                       vf_equal(vf_load(crowd->want_z + s->first), zero));
  is_still = vm_and(is_still, vm_and(vf_equal(s->course_x, zero), vf_equal(s->course_z, zero)));
  if (s->lanes & ~vm_bits(is_still))
    return false;
  is_still = vf_equal(zero, zero);
  for (size_t line = 0; line < 3; line++)
    for (size_t j = runs[line].first; j < runs[line].end; j += SIMD_LANES)
      is_still = vm_and(is_still, vm_and(vf_equal(vf_load(crowd->vx + j), zero),
                                         vf_equal(vf_load(crowd->vz + j), zero)));
  return vm_bits(is_still) == (1U << SIMD_LANES) - 1;
}

/* Nearly always the candidates are three short runs. Returns whether they were, and fitted. */
SIMD_FUNCTION MYR_FORCE_INLINE bool
SIMD_NAME(search_quickly)(myr_pairs *restrict pairs, search_kind kind, SIMD_NAME(ranges) ranges,
                          myr_span group, found_hits *restrict seen) {
  const myr_sorted_points *index = &pairs->pass->index;
  const uint32_t *corners = pairs->corners + (group.first - pairs->block.first);
  size_t any = 0, pitch = index->grid.pitch,
         width = corners[group.end - group.first - 1] - corners[0] + 3;
  for (size_t lane = 0; lane < SIMD_LANES; lane++)
    any |= corners[lane];
  if (any == MYR_NONE || width > pitch)
    return false;
  const uint32_t *start = index->start + corners[0];
  myr_span runs[3];
  uint32_t longest = 0;
  for (size_t line = 0; line < 3; line++) {
    runs[line] = (myr_span){start[line * pitch], start[line * pitch + width]};
    longest = myr_max_u32(longest, runs[line].end - runs[line].first);
  }
  if (longest > myr_min_u32(index->cap,
                            kind.pairing == MYR_PAIR_THREATS ? MYR_LONGEST_RUN : STRETCH - 1) ||
      runs[2].first + longest > index->count)
    return false;
  SIMD_NAME(seekers) s;
  SIMD_NAME(load_seekers)(pairs, kind, group, &s);
  seen->early = seen->count = 0;
  if (kind.pairing == MYR_PAIR_THREATS) {
    s.lanes = s.lanes && SIMD_NAME(are_all_still)(pairs->pass->crowd, &s, runs) ? 0 : s.lanes;
    for (size_t line = 0; line < 3 && s.lanes; line++)
      SIMD_NAME(search_run)(pairs->pass, kind, ranges, runs[line], &s, seen);
    SIMD_NAME(note_throngs)(pairs, &s);
  } else {
    SIMD_NAME(search_abreast)(pairs->pass, kind, ranges, runs, longest, &s, seen);
  }
  return SIMD_NAME(list_partners)(pairs, &s, seen);
}

SIMD_FUNCTION SPECIALISED void SIMD_NAME(fill_batch)(myr_pairs *restrict pairs, search_kind kind,
                                                     found_hits *restrict seen) {
  SIMD_NAME(ranges)
  ranges = SIMD_NAME(ranges_for)(pairs->pass, kind.pairing, vf_splat(pairs->pass->cell_radius * 2));
  while (pairs->next < pairs->block.end) {
    myr_span group = {pairs->next, myr_min_u32(pairs->next + SIMD_LANES, pairs->block.end)};
    if (SIMD_NAME(search_quickly)(pairs, kind, ranges, group, seen))
      pairs->next = group.end;
    else if (!SIMD_NAME(search_slowly)(pairs, group, seen))
      return;
  }
}

SIMD_FUNCTION MYR_FORCE_INLINE void SIMD_NAME(fill_batch_of)(myr_pairs *pairs, myr_pairing pairing,
                                                             found_hits *seen) {
  const myr_crowd_pass *pass = pairs->pass;
  if (pass->smallest_radius < pass->cell_radius)
    SIMD_NAME(fill_batch)(pairs, (search_kind){pairing, false, pass->storey > 0}, seen);
  else if (pass->storey > 0)
    SIMD_NAME(fill_batch)(pairs, (search_kind){pairing, true, true}, seen);
  else
    SIMD_NAME(fill_batch)(pairs, (search_kind){pairing, true, false}, seen);
}

SIMD_FUNCTION void SIMD_NAME(find_batch)(myr_pairs *pairs) {
  found_hits seen;
  if (pairs->pairing == MYR_PAIR_THREATS)
    SIMD_NAME(fill_batch_of)(pairs, MYR_PAIR_THREATS, &seen);
  else
    SIMD_NAME(fill_batch_of)(pairs, MYR_PAIR_CONTACTS, &seen);
  if (pairs->overflows)
    SIMD_NAME(turn_page)(pairs); /* which finds no more, and goes back to the first */
}

/* The loops are plain C, which the compiler vectorises for each instruction set. */
SIMD_FUNCTION void SIMD_NAME(find_corners)(myr_pairs *pairs) {
  const myr_crowd_pass *pass = pairs->pass;
  const myr_sorted_points index = pass->index;
  const float *restrict x = index.x + pairs->block.first, *restrict z =
                                                              index.z + pairs->block.first;
  uint32_t *restrict corners = pairs->corners;
  uint32_t count = pairs->block.end - pairs->block.first, pitch = index.grid.pitch;
  for (size_t i = 0; i < count; i++) {
    uint32_t corner = myr_bucket_of(index.grid, x[i], z[i]) - pitch - 1;
    corners[i] = corner < index.grid.mask - pitch * 2 - 1 ? corner : MYR_NONE;
  }
  memset(corners + count, 0, MYR_MAX_LANES * sizeof *corners);
  for (uint32_t giant = index.in_cells; giant < index.count; giant++) {
    float reach[SIMD_LANES], at_x = index.x[giant], at_z = index.z[giant];
    vf both = vf_splat(pass->cell_radius + fabsf(pass->crowd->radius[giant]));
    vf_store(reach, SIMD_NAME(ranges_for)(pass, pairs->pairing, both).reach);
    for (size_t i = 0; i < count; i++) /* which takes in the giant itself */
      corners[i] |=
          0U - ((x[i] - at_x) * (x[i] - at_x) + (z[i] - at_z) * (z[i] - at_z) <= reach[0]);
  }
}
