/* Which bodies meet, and who gives way. */
#include "crowd/nearby.h"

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
  return own->mass > 0 || other->mass > 0 ? MYR_GIVES_BY_MASS : MYR_GIVES_BY_RADIUS;
}

static float mass_of(const myr_manner *manner, float radius) {
  return manner->mass > 0 ? manner->mass : radius * MYR_USUAL_MASS;
}

float myr_share_of_way(const myr_body *own, const myr_body *other) {
  myr_manner mine = manner_in(own->group, own->row), its = manner_in(other->group, other->row);
  float share = share_given(&mine, &its), its_mass = mass_of(&its, other->radius);
  return share >= 0 ? share : its_mass / (mass_of(&mine, own->radius) + its_mass);
}

void myr_work_out_relation(const myr_crowd_pass *pass, myr_span lanes, uint32_t id,
                           myr_relation *relation) {
  myr_manner other = manner_in(myr_group_of(pass, id), myr_row_of_body(id));
  relation->group = id >> MYR_BODY_ROW_BITS;
  relation->other = other;
  relation->is_plain = true;
  for (uint32_t lane = 0; lane < MYR_MAX_LANES; lane++) {
    uint32_t sorted = myr_min_u32(lanes.first + lane, lanes.end - 1),
             own_id = pass->crowd->ids[sorted];
    myr_manner own = manner_in(myr_group_of(pass, own_id), myr_row_of_body(own_id));
    relation->masses[lane] = mass_of(&own, fabsf(pass->crowd->radius[sorted]));
    relation->meets[lane] = myr_truth((own.layers & other.layers) != 0);
    relation->gives[lane] = share_given(&own, &other);
    relation->is_plain &=
        relation->meets[lane] != 0 && relation->gives[lane] == MYR_GIVES_BY_RADIUS;
  }
}

static bool is_same_manner(const myr_manner *a, const myr_manner *b) {
  return a->priority == b->priority && a->mass == b->mass && a->layers == b->layers &&
         a->is_frozen == b->is_frozen && a->is_held == b->is_held &&
         a->anticipates == b->anticipates;
}

const myr_relation *myr_relation_by_manner(const myr_crowd_pass *pass, myr_span lanes,
                                           myr_relations *relations, uint32_t id) {
  myr_manner other = manner_in(myr_group_of(pass, id), myr_row_of_body(id));
  myr_relation *relation = relations->recent,
               *last = relation + MYR_COUNT_OF(relations->recent) - 1;
  while (relation < last && relation->group != MYR_NONE &&
         !is_same_manner(&relation->other, &other))
    relation++;
  if (relation->group == MYR_NONE || !is_same_manner(&relation->other, &other))
    myr_work_out_relation(pass, lanes, id, relation);
  return relation->is_plain ? NULL : relation;
}
