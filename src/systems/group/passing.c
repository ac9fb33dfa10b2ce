/* A group steps aside for one that stands in its way or comes the other way, where its lane has the
 * room. Otherwise their members filter through each other. */
#include "systems/group/group.h"

#define ONCOMING (-0.7F) /* the cosine between their headings */
#define NOTICE 3.0F      /* metres ahead at which it begins, for each that it has to go aside */

/* Those who look out for each other have come to meet. */
static bool is_to_be_passed(const myr_group *own, const myr_group *other) {
  return other != own && other->slot_count && other->point_count &&
         !(own->sees & other->categories) && !(other->sees & own->categories) &&
         (other->status != MYR_GROUP_MARCHING || myr_dot2(own->heading, other->heading) < ONCOMING);
}

/* Half of a formation's size along a direction. */
static float reach_along(const myr_group *g, myr_vec2 way) {
  return fabsf(myr_dot2(way, g->heading)) * g->extent.depth / 2 +
         fabsf(myr_dot2(way, myr_right_of(g->heading))) * g->extent.half_width + g->pitch / 2;
}

/* Two who meet go half the way each. It is 0 if their lanes are far enough apart. */
static float step_round(const myr_group *own, const myr_group *other) {
  myr_vec2 right = myr_right_of(own->heading);
  myr_vec2 to = myr_sub2(myr_flat(other->position), myr_flat(own->position));
  float off = myr_dot2(to, right), width = reach_along(own, right) + reach_along(other, right);
  float ahead = myr_dot2(to, own->heading);
  float length = reach_along(own, own->heading) + reach_along(other, own->heading);
  bool marches = other->status == MYR_GROUP_MARCHING;
  if (fabsf(off) >= width || ahead < -length || ahead > length + width * NOTICE ||
      own->stop - own->front < (marches ? ahead / 2 : ahead))
    return 0;
  return (off > own->pitch / 2 ? off - width : off + width) * (marches ? 0.5F : 1);
}

void myr_plan_passing(const myr_group_parts *g) {
  const myr_grouping *all = myr_grouping_of(g->world);
  myr_group *own = g->state;
  float nearest = FLT_MAX, storey = myr_ground_storey(g->world->ground);
  own->wanted_aside = 0;
  for (uint32_t i = 0; own->status == MYR_GROUP_MARCHING && i < all->top; i++) {
    const myr_group *other = &all->groups[i];
    float squared = myr_distance3_squared(own->position, other->position);
    if (squared >= nearest || !is_to_be_passed(own, other) ||
        fabsf(own->position.y - other->position.y) > storey)
      continue;
    float aside = step_round(own, other);
    own->wanted_aside =
        aside != 0 ? myr_clamp(aside, -MYR_MAX_PLACE, MYR_MAX_PLACE) : own->wanted_aside;
    nearest = aside != 0 ? squared : nearest;
  }
}
