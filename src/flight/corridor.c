#include "flight/corridor.h"

#define SKIN 0.02F       /* metres that it stops short of a contact */
#define GRAZE 0.9F       /* the narrowest sphere, as a share of the body, so that it can leave */
#define SWERVING 40.0F   /* m/s a second: more than steering has, so that it wins */
#define LEAST_REACH 0.3F /* metres */

myr_sweep myr_corridor_sweep(const myr_corridor *c, myr_vec3 position, myr_vec3 velocity,
                             float radius, float top_speed) {
  /* Seconds of flight, by narrowness. */
  static const float slack[MYR_NARROWEST] = {0.1F, 0.03F}, ahead[] = {0.8F, 0.5F, 0.3F};
  float speed = myr_length3(velocity);
  myr_vec3 to = myr_add3(
      position, myr_with_length3(velocity, myr_max(speed * ahead[c->narrowness], LEAST_REACH)));
  return (myr_sweep){position, to,
                     c->narrowness == MYR_NARROWEST
                         ? radius * GRAZE
                         : radius + myr_max(top_speed, 1) * slack[c->narrowness]};
}

bool myr_corridor_accept(myr_corridor *c, myr_sweep sweep, myr_sweep_hit hit, myr_vec3 position,
                         float radius, myr_vec3 *velocity) {
  myr_vec3 way = myr_sub3(sweep.to, sweep.from);
  bool starts_inside = hit.fraction <= 0;
  if (hit.fraction < 1) {
    c->wall_normal = myr_unit3(hit.normal, (myr_vec3){0, 1, 0});
    c->wall_offset = myr_dot3(c->wall_normal, myr_along3(sweep.from, way, hit.fraction));
  } else if (!c->narrowness) {
    c->wall_normal = (myr_vec3){0};
  }
  if (starts_inside && c->narrowness < MYR_NARROWEST) {
    c->narrowness++;
    return false;
  }
  myr_corridor next = {sweep.from,     sweep.to,       myr_max(sweep.radius - radius, 0),  0,
                       c->wall_normal, c->wall_offset, c->narrowness - (c->narrowness > 0)};
  if (starts_inside) { /* something has been put where it is, so it edges out */
    next.to = myr_along3(sweep.from, c->wall_normal, radius / 2);
    next.narrowness = MYR_NARROWEST;
    *velocity = myr_scale3(c->wall_normal, myr_max(myr_length3(*velocity), 1));
  } else if (hit.fraction < 1) {
    next.to = myr_along3(sweep.from, way,
                         myr_max(hit.fraction - SKIN / myr_max(myr_length3(way), 1e-6F), 0));
  }
  if (!myr_is_in_corridor(&next, position)) /* the answer came late */
    return false;
  *c = next;
  return true;
}

/* Half of what it loses goes sideways, so that it swerves and does not just stop. */
myr_vec3 myr_turn_from_plane(myr_vec3 velocity, myr_vec3 normal, float least, float dt) {
  float leaving = myr_dot3(velocity, normal), change = myr_min(least - leaving, SWERVING * dt);
  if (change <= 0)
    return velocity;
  myr_vec3 along = myr_across3(velocity, normal);
  along = myr_dot3(along, along) > 1e-6F ? myr_with_length3(along, 1) : myr_any_across3(normal);
  return myr_along3(myr_along3(velocity, normal, change), along,
                    myr_clamp(-leaving, 0, change) / 2);
}
