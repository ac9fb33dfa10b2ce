/* The ground round a quarry. */
#include "systems/surround/surround.h"

#include "systems/motion/motion.h"

bool myr_find_quarry(const myr_world *world, uint64_t id, myr_quarry *quarry) {
  uint32_t row = id ? myr_row_of(world, id) : MYR_SLOT_FREE;
  if (row >= MYR_SLOT_PENDING)
    return false;
  const myr_population *p = myr_population_of(world, id);
  myr_vec3 at = myr_position(p, row);
  /* A marker or a flyer need not be on a floor. */
  myr_ground ground =
      myr_ground_at(world->ground,
                    myr_heeds_walls(&p->def) ? at.y : myr_ground_nearest_height(world->ground, at));
  *quarry = (myr_quarry){ground,         at,           {p->vx[row], p->vz[row]},
                         p->radius[row], p->def.flies, !myr_ground_is_open(ground, myr_flat(at))};
  return true;
}

static myr_vec3 foot_of(const myr_quarry *q) {
  return myr_raised(myr_flat(q->at), q->ground.height);
}

bool myr_has_line_to(const myr_attacker *a, const myr_quarry *q) {
  if (q->is_in_wall || !myr_ground_has_walls(q->ground))
    return q->flies || fabsf(a->at.y - q->at.y) <= myr_ground_storey(q->ground);
  return myr_ground_can_walk_to(q->ground, a->at, foot_of(q), 0);
}

myr_vec3 myr_point_beside(const myr_quarry *q, myr_vec2 offset) {
  myr_vec2 to = myr_along2(myr_flat(q->at), offset, 1);
  return myr_raised(to, myr_ground_has_floors(q->ground)
                            ? myr_ground_floor_near(q->ground, foot_of(q), to)
                            : q->ground.height);
}

bool myr_has_room_beside(const myr_quarry *q, myr_vec2 offset, float radius) {
  myr_vec2 to = myr_along2(myr_flat(q->at), offset, 1);
  if (!myr_is_position(myr_raised(to, 0)) ||
      (!q->is_in_wall && !myr_ground_is_clear(q->ground, myr_flat(q->at), to, 0)))
    return false;
  return myr_ground_can_walk(myr_ground_at(q->ground, myr_point_beside(q, offset).y), to, to,
                             radius);
}

myr_vec2 myr_bearing_of(const myr_attacker *a, const myr_quarry *q) {
  myr_vec2 out = myr_sub2(myr_flat(a->at), myr_flat(q->at));
  return myr_length2(out) > 1e-6F ? myr_unit2(out) : (myr_vec2){1, 0};
}

uint32_t myr_nearest_direction(myr_vec2 way, uint32_t count) {
  return (uint32_t)((myr_angle_of(way) / (2 * MYR_PI) + 1) * (float)count + 0.5F) % count;
}

myr_vec2 myr_nth_direction(uint32_t nth, uint32_t count) {
  return myr_direction((float)nth * 2 * MYR_PI / (float)count);
}
