/* A sight's state, for hashes, snapshots and saves. */
#include "sense/sight.h"

static void visit_rays(const myr_sight *sight, myr_visitor *visitor) {
  typedef myr_queued_ray ray;
  static const myr_field fields[] = {MYR_ID(ray, target.id),
                                     MYR_PLACE(ray, target.position),
                                     MYR_BYTES(ray, target.time),
                                     MYR_ID(ray, observer),
                                     MYR_PLACE(ray, from),
                                     MYR_BYTES(ray, row),
                                     MYR_BYTES(ray, taken),
                                     MYR_FLOATS(ray, distance, 0, MYR_MAX_PLACE),
                                     MYR_WHOLE(ray, verdict, MYR_RAY_BLOCKED),
                                     MYR_BYTES(ray, before),
                                     MYR_WHOLE(ray, after, MYR_LARGEST_BATCH - 1),
                                     MYR_BYTES(ray, flags),
                                     MYR_BYTES(ray, refusals),
                                     {0}};
  visitor->visit(visitor,
                 &(myr_state_array){"rays", MYR_PART_SENSES, fields, sight->ring, sizeof(ray),
                                    sight->state.end - sight->state.oldest, sight->ring_mask + 1,
                                    sight->state.oldest & sight->ring_mask});
}

static void visit_long_looks(const myr_sight *sight, myr_visitor *visitor) {
  typedef myr_long_look look;
  static const myr_field fields[] = {MYR_ID(look, from.observer),
                                     MYR_PLACE(look, from.eye),
                                     MYR_FLOATS(look, from.facing, -2, 2),
                                     MYR_FLOATS(look, from.range, 0, MYR_MAX_PLACE),
                                     MYR_ID(look, held.id),
                                     MYR_PLACE(look, held.position),
                                     MYR_BYTES(look, held.time),
                                     MYR_ID(look, last_id),
                                     MYR_BYTES(look, last_part),
                                     MYR_BYTES(look, row),
                                     MYR_FLOATS(look, radius, 0, MYR_MAX_PLACE),
                                     MYR_WHOLE(look, found_count, MYR_MAX_MEMORY),
                                     MYR_WHOLE(look, is_round_over, 1),
                                     MYR_WHOLE(look, is_last_round, 1),
                                     MYR_WHOLE(look, must_repeat, 1),
                                     MYR_BYTES(look, failed_tries),
                                     MYR_BYTES(look, padding),
                                     {0}};
  static const myr_field find[] = {MYR_ID(myr_kept_find, id),
                                   MYR_PLACE(myr_kept_find, position),
                                   MYR_FLOATS(myr_kept_find, distance, 0, MYR_MAX_PLACE),
                                   {0}};
  uint32_t capacity = sight->look_mask + 1, first = sight->state.first_look & sight->look_mask;
  /* Limited, so that a bad count cannot wrap. */
  uint32_t count = myr_min_u32(sight->state.end_look - sight->state.first_look, capacity + 1);
  uint32_t each = sight->def.memory_capacity;
  visitor->visit(visitor, &(myr_state_array){"long_looks", MYR_PART_SENSES, fields, sight->looks,
                                             sizeof(look), count, capacity, first});
  visitor->visit(visitor, &(myr_state_array){"long_look_finds", MYR_PART_SENSES, find, sight->finds,
                                             sizeof *sight->finds, count * each, capacity * each,
                                             first * each});
}

void myr_sight_visit(const myr_sight *sight, myr_visitor *visitor) {
  typedef myr_sight_state state;
  static const myr_field fields[] = {MYR_ADMISSION_FIELDS(state),  MYR_BYTES(state, oldest),
                                     MYR_BYTES(state, untaken),    MYR_BYTES(state, end),
                                     MYR_BYTES(state, first_look), MYR_BYTES(state, first_waiting),
                                     MYR_BYTES(state, end_look),   {0}};
  MYR_VISIT(visitor, "sight", MYR_PART_SENSES, fields, &sight->state);
  visit_rays(sight, visitor);
  visit_long_looks(sight, visitor);
}

void myr_sight_abandon_looks(myr_sight *sight) {
  myr_sight_state *state = &sight->state;
  state->oldest = state->untaken = state->end;
  state->first_look = state->first_waiting = state->end_look;
}

static bool long_looks_are_sound(const myr_sight *sight, uint32_t batches) {
  const myr_sight_state *state = &sight->state;
  uint32_t count = state->end_look - state->first_look;
  if (count > sight->look_mask + 1 || batches > count ||
      state->end_look - state->first_waiting != batches)
    return false;
  for (uint32_t i = state->first_look; i != state->end_look; i++)
    if (myr_long_look_at(sight, i)->found_count > sight->def.memory_capacity)
      return false;
  return true;
}

bool myr_sight_is_sound(const myr_sight *sight) {
  const myr_sight_state *state = &sight->state;
  uint32_t count = state->end - state->oldest, before = 0, after = 0, long_batches = 0;
  if (count > myr_ring_capacity(sight) || state->untaken - state->oldest > count)
    return false;
  for (uint32_t i = 0; i < count; i++) {
    const myr_queued_ray *ray = myr_ray_at(sight, state->oldest + i);
    if (ray->before != (after ? before + 1 : 0) || (after && ray->after != after - 1))
      return false;
    long_batches += !ray->before && ray->flags & MYR_RAY_OF_LONG_LOOK;
    before = ray->before;
    after = ray->after;
  }
  return after == 0 && long_looks_are_sound(sight, long_batches);
}
