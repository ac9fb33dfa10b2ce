/* Which bodies meet, and who gives way. */
#include "crowd/nearby.h"

#define GIVES_BY_MASS (-3.0F)

/* All that decides whether a body meets another, and gives way to it. */
typedef struct myr_manner {
  int32_t priority;
  float mass;
  uint32_t layers;
  bool is_frozen, is_held, anticipates;
} myr_manner;

static MYR_FORCE_INLINE myr_manner manner_in(const myr_bodies *b, uint32_t row) {
  myr_manner manner = {b->priority, b->mass, b->layers, b->frozen, false, b->anticipates};
  if (!myr_bodies_vary(b))
    return manner;
  manner.priority = b->own_priority ? b->own_priority[row] : b->priority;
  manner.mass = b->own_mass ? b->own_mass[row] : b->mass;
  manner.layers = myr_layers_in(b, row);
  manner.is_held = myr_is_held_body(b, row);
  return manner;
}

static MYR_FORCE_INLINE float share_given(const myr_manner *own, const myr_manner *other) {
  if (own->is_held || other->is_held)
    return myr_truth(other->is_held);
  /* Two whom the game moves as they wish can still share. */
  if (other->is_frozen && !(own->is_frozen && other->anticipates))
    return 1;
  if (other->priority != own->priority)
    return myr_truth(other->priority > own->priority);
  return own->mass > 0 || other->mass > 0 ? GIVES_BY_MASS : MYR_GIVES_BY_RADIUS;
}

static float mass_of(const myr_manner *manner, float radius) {
  return manner->mass > 0 ? manner->mass : radius * MYR_USUAL_MASS;
}

float myr_share_of_way(const myr_body *own, const myr_body *other) {
  myr_manner mine = manner_in(own->group, own->row), its = manner_in(other->group, other->row);
  float share = share_given(&mine, &its), its_mass = mass_of(&its, other->radius);
  return share >= 0 ? share : its_mass / (mass_of(&mine, own->radius) + its_mass);
}

void myr_share_ways(const myr_crowd_pass *pass, const uint32_t *own, const uint32_t *others,
                    uint32_t count, float *shares) {
  const myr_crowd *crowd = pass->crowd;
  for (uint32_t i = 0; i < count; i++) {
    uint32_t own_id = crowd->ids[own[i]], id = crowd->ids[others[i]];
    myr_manner mine = manner_in(myr_group_of(pass, own_id), myr_row_of_body(own_id)),
               its = manner_in(myr_group_of(pass, id), myr_row_of_body(id));
    shares[i] = mine.layers & its.layers ? share_given(&mine, &its) : MYR_NEVER_MEETS;
    if (shares[i] == GIVES_BY_MASS) {
      float its_mass = mass_of(&its, fabsf(crowd->radius[others[i]]));
      shares[i] = its_mass / (mass_of(&mine, fabsf(crowd->radius[own[i]])) + its_mass);
    }
  }
}
