/* A sight's state, for hashes, snapshots and saves. */
#include "sense/sight.h"

void myr_sight_visit(const myr_sight *sight, myr_visitor *visitor) {
  static const myr_field state[] = {
      MYR_BYTES(myr_sight_state, crowded_looks), MYR_ADMISSION_FIELDS(myr_sight_state),
      MYR_BYTES(myr_sight_state, oldest),        MYR_BYTES(myr_sight_state, untaken),
      MYR_BYTES(myr_sight_state, end),           {0}};
  static const myr_field ray[] = {
      MYR_BYTES(myr_queued_ray, target.id),   MYR_PLACE(myr_queued_ray, target.position),
      MYR_BYTES(myr_queued_ray, target.time), MYR_BYTES(myr_queued_ray, observer),
      MYR_PLACE(myr_queued_ray, from),        MYR_BYTES(myr_queued_ray, row),
      MYR_BYTES(myr_queued_ray, taken),       MYR_WHOLE(myr_queued_ray, verdict, MYR_RAY_BLOCKED),
      MYR_BYTES(myr_queued_ray, before),      MYR_WHOLE(myr_queued_ray, after, MYR_MAX_MEMORY - 1),
      MYR_BYTES(myr_queued_ray, unused),      {0}};
  MYR_VISIT(visitor, "sight", MYR_PART_SENSES, state, &sight->state);
  visitor->visit(visitor,
                 &(myr_state_array){"rays", MYR_PART_SENSES, ray, sight->ring, sizeof *sight->ring,
                                    sight->state.end - sight->state.oldest, sight->ring_mask + 1,
                                    sight->state.oldest & sight->ring_mask});
}

bool myr_sight_is_sound(const myr_sight *sight) {
  const myr_sight_state *state = &sight->state;
  uint32_t count = state->end - state->oldest, before = 0, after = 0;
  if (count > sight->def.ray_capacity || state->untaken - state->oldest > count)
    return false;
  for (uint32_t i = 0; i < count; i++) {
    const myr_queued_ray *ray = myr_ray_at(sight, state->oldest + i);
    if (ray->before != (after ? before + 1 : 0) || (after && ray->after != after - 1))
      return false;
    before = ray->before;
    after = ray->after;
  }
  return after == 0;
}
