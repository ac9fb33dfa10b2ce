/* What the contact and anticipation kernels both need to know of a pair. */

SIMD_FUNCTION vm SIMD_NAME(meets)(const myr_relation *relation) {
  return vf_less(vf_splat(0), vf_load(relation->meets));
}

/* Each lane's share of the giving way, from 0 to 1; `by_radius` where the radii are to decide. */
SIMD_FUNCTION vf SIMD_NAME(share_given)(const myr_relation *relation, float their_radius,
                                        vm *by_radius) {
  vf theirs =
         vf_splat(relation->other.mass > 0 ? relation->other.mass : their_radius * MYR_USUAL_MASS),
     gives = vf_load(relation->gives);
  *by_radius = vf_equal(gives, vf_splat(MYR_GIVES_BY_RADIUS));
  return vf_select(vf_less(gives, vf_splat(0)),
                   vf_div(theirs, vf_add(vf_load(relation->masses), theirs)), gives);
}

/* Each lane's distance along x from a body, or a vast one if that is on another floor. */
SIMD_FUNCTION MYR_FORCE_INLINE vf SIMD_NAME(unless_floors_apart)(const myr_crowd_pass *pass, vf y,
                                                                 size_t j, vf dx) {
  if (pass->storey == 0)
    return dx;
  vm is_level = vf_at_most(vf_abs(vf_sub(y, vf_splat(pass->crowd->y[j]))), vf_splat(pass->storey));
  return vf_select(is_level, dx, vf_splat(MYR_MAX_COORDINATE));
}
