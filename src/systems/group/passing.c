/* A group steps aside for one that stands in its way or comes the other way, where its lane has the
 * room. Otherwise their members filter through each other. One that comes to stand on another's
 * ground moves off it. */
#include "systems/group/group.h"

enum { SLOTS_TRIED = 8, DIRECTIONS = 8, RINGS_TRIED = 24 };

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

/* Along its own axes and the other's, with its middle at `at`. */
static bool outlines_meet(const myr_group *own, myr_vec3 at, const myr_group *other, float storey) {
  const myr_vec2 axes[] = {own->heading, myr_right_of(own->heading), other->heading,
                           myr_right_of(other->heading)};
  myr_vec2 to = myr_sub2(myr_flat(other->position), myr_flat(at));
  bool meets = other != own && other->status == MYR_GROUP_STANDING && other->slot_count &&
               fabsf(at.y - other->position.y) <= storey;
  for (uint32_t i = 0; meets && i < MYR_COUNT_OF(axes); i++)
    meets = fabsf(myr_dot2(to, axes[i])) < reach_along(own, axes[i]) + reach_along(other, axes[i]);
  return meets;
}

static bool is_slot_taken(const myr_group_parts *g, myr_group_member m,
                          const myr_group_parts *other) {
  myr_vec2 slot = myr_flat(myr_slot_position(g->state, m.own));
  for (uint32_t i = 0; i < other->state->slot_count; i++) {
    myr_group_member rival = myr_member_in_slot(other, i);
    if (myr_distance(slot, myr_flat(myr_slot_position(other->state, rival.own))) <
        m.population->radius[m.row] + rival.population->radius[rival.row])
      return true;
  }
  return false;
}

/* Outlines alone would part a ring from the block that it is meant to stand round. It tries a few
 * of the slots that are empty, and others on the next review. */
static bool slots_clash(const myr_group_parts *g, const myr_group_parts *other) {
  const myr_group *s = g->state;
  uint32_t first = myr_pick(myr_draw(g->world, 0, MYR_DRAW_TURN), s->slot_count);
  for (uint32_t i = 0, left = SLOTS_TRIED; i < s->slot_count && left; i++) {
    myr_group_member m = myr_member_in_slot(g, (first + i) % s->slot_count);
    if (myr_distance(myr_flat(myr_position(m.population, m.row)),
                     myr_flat(myr_slot_position(s, m.own))) < m.population->radius[m.row] / 4)
      continue;
    if (is_slot_taken(g, m, other))
      return true;
    left--;
  }
  return false;
}

static bool has_lost_its_ground(const myr_group_parts *g) {
  const myr_grouping *all = myr_grouping_of(g->world);
  const myr_group *own = g->state;
  float storey = myr_ground_storey(g->world->ground);
  for (uint32_t i = 0; i < all->top; i++) {
    const myr_group *earlier = &all->groups[i];
    if (earlier->stood < own->stood || !outlines_meet(own, own->position, earlier, storey))
      continue;
    myr_group_parts other = myr_parts_of_group(g->world, i);
    if (slots_clash(g, &other))
      return true;
  }
  return false;
}

static bool is_free_ground(const myr_group_parts *g, myr_vec2 at, myr_vec3 *found) {
  const myr_grouping *all = myr_grouping_of(g->world);
  const myr_group *own = g->state;
  myr_ground ground = myr_ground_at(g->world->ground, own->position.y);
  for (uint32_t i = 0; i < all->top; i++)
    if (outlines_meet(own, myr_raised(at, own->position.y), &all->groups[i],
                      myr_ground_storey(ground)))
      return false;
  if (!myr_is_position(myr_raised(at, 0)) ||
      !myr_ground_can_walk(ground, myr_flat(own->position), at, own->radius))
    return false;
  *found = myr_ground_end_of_line(ground, own->position, at);
  return myr_ground_is_clear(myr_ground_at(ground, found->y), at, at,
                             myr_min(own->extent.half_width, own->extent.depth / 2));
}

/* The nearest, and behind it before elsewhere. */
bool myr_find_free_ground(const myr_group_parts *g, myr_vec3 *found) {
  const myr_group *s = g->state;
  float step = myr_max(myr_length(s->extent.half_width, s->extent.depth / 2) / 4, s->pitch);
  if (!has_lost_its_ground(g))
    return false;
  for (uint32_t i = 0; i < RINGS_TRIED * DIRECTIONS; i++) {
    uint32_t nth = i % DIRECTIONS, eighths = (nth + 1) / 2, steps = i / DIRECTIONS + 1;
    myr_vec2 turn = myr_direction((float)eighths * (nth % 2 ? MYR_PI : -MYR_PI) * 2 / DIRECTIONS);
    myr_vec2 way = myr_rotated(s->heading, turn);
    if (is_free_ground(g, myr_along2(myr_flat(s->position), way, -step * (float)steps), found))
      return true;
  }
  return false;
}
