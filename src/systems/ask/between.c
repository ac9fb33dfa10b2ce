/* What lies between two points or bodies. */
#include "systems/ask/ask.h"
#include "systems/body/body.h"

myr_place myr_read_self(const myr_population *p, uint32_t row) {
  return (myr_place){myr_position(p, row), true, myr_subject_of(p->world, p->ids[row])};
}

float myr_read_gap(const myr_population *p, uint32_t row, const myr_place *a, const myr_place *b) {
  (void)b;
  if (!a->known)
    return MYR_VERY_LARGE;
  uint32_t other = myr_row_of_subject(p->world, a->subject);
  float radii = p->radius[row];
  if (other < MYR_SLOT_PENDING)
    radii += p->world->slots[a->subject.population].population->radius[other];
  return myr_max(myr_distance_to(p, row, a) - radii, 0);
}

myr_vec3 myr_position_for(const myr_population *p, uint32_t row, const myr_place *place) {
  if (place->subject.generation || p->def.flies)
    return place->position;
  return myr_ground_has_heights(p->world->ground)
             ? myr_goal_for(p, place->position)
             : myr_raised(myr_flat(place->position), p->y[row]);
}

float myr_read_distance_between(const myr_population *p, uint32_t row, const myr_place *a,
                                const myr_place *b) {
  return a->known && b->known
             ? myr_distance3(myr_position_for(p, row, a), myr_position_for(p, row, b))
             : MYR_VERY_LARGE;
}

/* The line runs from `b`, since that is usually the one who looks. */
float myr_read_hidden(const myr_population *p, uint32_t row, const myr_place *a,
                      const myr_place *b) {
  return myr_truth(!a->known || !b->known ||
                   !myr_ground_can_see(p->world->ground, myr_position_for(p, row, b),
                                       myr_position_for(p, row, a)));
}
