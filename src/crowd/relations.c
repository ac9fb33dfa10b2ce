/* Which bodies meet, and who gives way. */
#include "crowd/nearby.h"

static float share_given(const myr_bodies *own, const myr_bodies *other) {
  /* Two whom the game moves as they wish can still share. */
  if (other->frozen && !(own->frozen && other->anticipates))
    return 1;
  if (other->priority != own->priority)
    return myr_truth(other->priority > own->priority);
  return own->mass > 0 || other->mass > 0 ? MYR_GIVES_BY_MASS : MYR_GIVES_BY_RADIUS;
}

static float mass_of(const myr_body *body) {
  return body->group->mass > 0 ? body->group->mass : body->radius * MYR_USUAL_MASS;
}

float myr_share_of_way(const myr_body *own, const myr_body *other) {
  float share = share_given(own->group, other->group);
  return share >= 0 ? share : mass_of(other) / (mass_of(own) + mass_of(other));
}

void myr_work_out_relation(const myr_crowd_pass *pass, myr_span lanes, uint32_t id,
                           myr_relation *relation) {
  const myr_bodies *other = myr_group_of(pass, id);
  relation->group = id >> MYR_BODY_ROW_BITS;
  relation->mass = other->mass;
  relation->is_plain = true;
  for (uint32_t lane = 0; lane < MYR_MAX_LANES; lane++) {
    uint32_t sorted = myr_min_u32(lanes.first + lane, lanes.end - 1);
    const myr_bodies *own = myr_group_of(pass, pass->crowd->ids[sorted]);
    relation->masses[lane] =
        own->mass > 0 ? own->mass : fabsf(pass->crowd->radius[sorted]) * MYR_USUAL_MASS;
    relation->meets[lane] = myr_truth((own->layers & other->layers) != 0);
    relation->gives[lane] = share_given(own, other);
    relation->is_plain &=
        relation->meets[lane] != 0 && relation->gives[lane] == MYR_GIVES_BY_RADIUS;
  }
}
