/* What the game and the tools are told of an attacker. */
#include "systems/surround/surround.h"

static myr_surround_phase phase_of(const myr_attacker *a) {
  if (myr_spot_state(a) != MYR_LEASE_FREE)
    return (myr_surround_phase)(MYR_SURROUND_CLOSING + myr_spot_state(a) - MYR_LEASE_RESERVED);
  return a->own->stance == MYR_STANCE_COMING ? MYR_SURROUND_COMING : MYR_SURROUND_WAITING;
}

myr_spot myr_describe_spot(const myr_population *p, uint32_t row) {
  myr_quarry q;
  if (!myr_find_quarry(p->world, myr_quarry_id(p, row), &q))
    return (myr_spot){.position = myr_position(p, row)};
  myr_attacker a = myr_attacker_in(p, row);
  myr_spot spot = {myr_subject_of(p->world, a.own->quarry), phase_of(&a), a.at,
                   myr_seconds(p->world->state.now - a.own->since)};
  if (spot.phase >= MYR_SURROUND_CLOSING)
    spot.position = myr_point_beside(&q, myr_scale2(a.own->place, myr_spot_range(&a, &q)));
  else if (a.own->stance >= MYR_STANCE_IN_RING)
    spot.position = myr_point_beside(&q, a.own->place);
  if (spot.phase >= MYR_SURROUND_CLOSING)
    spot.seconds = myr_seconds(p->world->state.now - a.own->leased);
  spot.seconds = spot.phase == MYR_SURROUND_COMING ? 0 : spot.seconds;
  return spot;
}

uint32_t myr_population_spots(myr_world *world, myr_population_id population, myr_spot *spots,
                              uint32_t capacity) {
  myr_population *p;
  if (!spots || myr_get_population(world, population, &p) != MYR_OK)
    return 0;
  uint32_t count = myr_min_u32(capacity, myr_live(p));
  uint64_t mode = myr_float_mode_enter();
  for (uint32_t row = 0; row < count; row++)
    spots[row] = myr_describe_spot(p, row);
  myr_float_mode_leave(mode);
  return count;
}

typedef struct rivals {
  uint32_t holding, ahead;
} rivals;

static rivals count_rivals(const myr_world *world, const myr_surrounder *own) {
  rivals found = {0};
  for (uint32_t i = 0; i < world->population_count; i++) {
    const myr_surrounders *all = myr_surrounders_of(world->populations[i]);
    for (uint32_t row = 0; all && row < myr_live(world->populations[i]); row++) {
      const myr_surrounder *other = &all->own[row];
      bool holds = all->leases.states[row] != MYR_LEASE_FREE;
      found.holding += other->quarry == own->quarry && holds;
      found.ahead += other->quarry == own->quarry && !holds && other->stance != MYR_STANCE_COMING &&
                     world->state.now - other->since > world->state.now - own->since;
    }
  }
  return found;
}

bool myr_explain_surrounding(const myr_population *p, uint32_t row, myr_text *text) {
  myr_spot spot = myr_describe_spot(p, row);
  if (spot.phase != MYR_SURROUND_WAITING && spot.phase != MYR_SURROUND_THERE)
    return false;
  const myr_surrounder *own = &myr_surrounders_of(p)->own[row];
  const myr_population *quarry = myr_population_of(p->world, own->quarry);
  myr_text_add(text, "it %s a spot round %s'%s'",
               spot.phase == MYR_SURROUND_THERE ? "has" : "is waiting for",
               quarry->is_actor ? "" : "one of ", quarry->def.name);
  if (spot.phase == MYR_SURROUND_THERE)
    return true;
  rivals others = count_rivals(p->world, own);
  myr_text_add(text, ", where %u have one and %u are ahead of it, and has waited %.0f s",
               others.holding, others.ahead, (double)spot.seconds);
  return true;
}
