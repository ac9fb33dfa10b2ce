/* What the contact and anticipation kernels both need to know of a round of pairs. */

typedef struct SIMD_NAME(round) {
  uint32_t others[SIMD_LANES]; /* sorted; a lane that has run out of partners repeats its last */
  vm meets;
  vm by_radius; /* where the radii decide who gives way, */
  vf share;     /* and elsewhere the lane's share of that, from 0 to 1 */
} SIMD_NAME(round);

/* Returns true if the radii decide in every lane, though not whenever they do. */
SIMD_FUNCTION MYR_FORCE_INLINE bool SIMD_NAME(begin_round)(const myr_pairs *pairs,
                                                           const myr_paired *paired,
                                                           uint32_t number, SIMD_NAME(round) * r) {
  float shares[SIMD_LANES];
  for (uint32_t lane = 0; lane < SIMD_LANES; lane++)
    r->others[lane] = pairs->partners[paired->ends[lane] -
                                      (myr_max_u32(paired->counts[lane], number + 1) - number)];
  r->meets = r->by_radius =
      vf_less(vf_splat((float)(int32_t)number), vu_floats(vu_load(paired->counts)));
  r->share = vf_splat(0);
  if (pairs->are_equals)
    return true;
  uint32_t others[SIMD_LANES];
  memcpy(others, r->others, sizeof others);
  myr_share_ways(pairs->pass, paired->own, others, SIMD_LANES, shares);
  r->share = vf_load(shares);
  r->meets = vm_but_not(r->meets, vf_equal(r->share, vf_splat(MYR_NEVER_MEETS)));
  r->by_radius = vf_equal(r->share, vf_splat(MYR_GIVES_BY_RADIUS));
  return false;
}
