/* Who holds which perch. */
#include "base/jobs.h"
#include "lease/perches.h"

typedef struct looking {
  const myr_perches *perches;
  uint32_t own;
  float reach, tolerance;
  myr_surroundings found;
} looking;

static void note_neighbour(void *context, uint32_t number, float distance) {
  looking *l = context;
  const myr_perch *all = l->perches->perches;
  if (number == l->own || !myr_is_held(&l->perches->leases, number))
    return;
  l->found.company += distance <= l->reach;
  l->found.is_excluded |= distance + l->tolerance < all[l->own].exclusion + all[number].exclusion;
}

static myr_surroundings look_round(const myr_perches *perches, uint32_t number, float reach,
                                   float tolerance) {
  const myr_perch *own = &perches->perches[number];
  looking l = {perches, number, reach, tolerance, {0}};
  myr_each_perch_near(perches, own->position, myr_max(reach, own->exclusion + perches->widest),
                      note_neighbour, &l);
  return l.found;
}

myr_surroundings myr_look_round_perch(const myr_perches *perches, uint32_t number, float reach) {
  return look_round(perches, number, reach, 0);
}

/* Rounding must not part those whose spheres just touch, on a support that moves as one. */
static bool has_moved_into_another(const myr_perches *perches, uint32_t number) {
  float tolerance = 0.001F + myr_length3(perches->perches[number].position) * 4 * FLT_EPSILON;
  return look_round(perches, number, 0, tolerance).is_excluded;
}

/* Not at each move, since the perches of one support may pass through each other's old places. */
void myr_finish_perch_edits(myr_perches *perches) {
  myr_index_perches(perches);
  for (uint32_t number = 0; perches->has_moved && number < perches->capacity; number++) {
    if (!myr_is_held(&perches->leases, number) || !perches->leases.tenancies[number].has_moved)
      continue;
    perches->leases.tenancies[number].has_moved = false;
    if (has_moved_into_another(perches, number))
      myr_end_lease(&perches->leases, number, false);
  }
  perches->has_moved = false;
}

void myr_perches_update(myr_perches *perches, myr_time now) {
  myr_lapse_leases(&perches->leases, now);
  uint64_t mode = myr_float_mode_enter();
  myr_finish_perch_edits(perches);
  myr_float_mode_leave(mode);
}

myr_lease myr_perches_lease(const myr_perches *perches, uint32_t number) {
  if (!myr_perches_get(perches, number))
    return (myr_lease){0};
  return (myr_lease){perches->leases.tenancies[number].holder,
                     (myr_lease_state)perches->leases.states[number]};
}

myr_status myr_perches_claim(myr_perches *perches, uint32_t number, uint64_t holder, myr_time now) {
  if (!holder)
    return MYR_INVALID;
  if (!myr_perches_get(perches, number))
    return MYR_STALE;
  uint64_t mode = myr_float_mode_enter();
  myr_finish_perch_edits(perches);
  bool is_taken =
      myr_is_held(&perches->leases, number) || myr_look_round_perch(perches, number, 0).is_excluded;
  myr_float_mode_leave(mode);
  if (is_taken)
    return MYR_FULL;
  myr_grant_lease(&perches->leases, number, holder, now);
  return MYR_OK;
}

myr_status myr_perches_report(myr_perches *perches, uint32_t number, uint64_t holder,
                              float metres_left, myr_time now) {
  if (!myr_holds(&perches->leases, number, holder))
    return MYR_STALE;
  if (!(metres_left >= 0))
    return MYR_INVALID;
  myr_report_progress(&perches->leases, number, metres_left, now);
  return MYR_OK;
}

myr_status myr_perches_advance(myr_perches *perches, uint32_t number, uint64_t holder,
                               myr_lease_state state) {
  if (!myr_holds(&perches->leases, number, holder))
    return MYR_STALE;
  if (state == MYR_LEASE_FREE)
    myr_end_lease(&perches->leases, number, false);
  else if (!myr_advance_lease(&perches->leases, number, state))
    return MYR_INVALID;
  return MYR_OK;
}
