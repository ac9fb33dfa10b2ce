/* A flyer's way to its perch and away from it. This runs on one thread, as leases are shared. */
#include "systems/fly/fly.h"
#include "systems/think/think.h"

#define LINED_UP 0.5F /* the cosine of the widest angle at which an approach may begin */
#define JUMP 0.5F     /* metres in one tick: a perch that moves further is approached afresh */
#define STRAY 0.25F   /* radii by which a curve may be bent before it is swept again */

/* An approach or a rest may have ended anywhere, and its old corridor is not to be trusted there.
 */
static void return_to_free_flight(const myr_population *p, uint32_t row) {
  uint32_t phase = myr_flyers_of(p)->phases[row];
  if (phase == MYR_PERCH_LANDING || phase == MYR_PERCH_RESTING)
    myr_void_corridor(p, row, phase == MYR_PERCH_RESTING ? MYR_NARROWEST : 0);
}

static void line_up_again(const myr_population *p, uint32_t row) {
  return_to_free_flight(p, row);
  myr_flyers_of(p)->phases[row] = MYR_PERCH_HEADING;
  if (myr_has_lease(p, row))
    myr_renew_lease(&myr_perches_of(p->world)->leases, myr_flyers_of(p)->held[row], MYR_VERY_LARGE,
                    p->world->state.now);
}

static void jump_off(const myr_population *p, uint32_t row) {
  const myr_flyers *all = myr_flyers_of(p);
  all->velocities[row] = myr_scale3(
      myr_add3(all->poses[row].attitude.forward, all->perches->perches[all->held[row]].normal),
      p->speed[row] / 4);
}

void myr_push_flyer(myr_population *p, uint32_t row, myr_vec3 velocity) {
  const myr_flyers *all = myr_flyers_of(p);
  myr_leave_perch(p, row);
  if (all->phases[row] == MYR_PERCH_LANDING)
    line_up_again(p, row);
  all->velocities[row] = myr_capped3(myr_add3(all->velocities[row], velocity), MYR_MAX_SPEED);
}

/* It must be heading for the perch, and slowly enough to stop there. */
static void begin_approach_if_lined_up(myr_population *p, uint32_t row) {
  const myr_flyers *all = myr_flyers_of(p);
  uint32_t number = all->held[row];
  const myr_perch *perch = &all->perches->perches[number];
  myr_vec3 position = myr_position(p, row), velocity = all->velocities[row];
  myr_vec3 offset = myr_sub3(myr_stance_on(perch, p->radius[row]), position);
  float speed = myr_length3(velocity), distance = myr_length3(offset);
  if (speed > 1 && (myr_dot3(velocity, offset) < LINED_UP * speed * distance ||
                    speed * speed > 2 * MYR_BRAKING * distance))
    return;
  all->approaches[row] = myr_plan_approach(position, velocity, p->radius[row], perch,
                                           myr_facing_of(all->perches, number));
  bool is_open = myr_has_open_sky(p->world);
  all->phases[row] = MYR_PERCH_LANDING;
  all->own[row].cleared = is_open ? MYR_APPROACH_STRETCHES : 0;
  all->own[row].flags &= (uint8_t)~MYR_WAS_CLEAR;
  all->sweep_needs[row] = is_open ? MYR_NO_SWEEP : MYR_SWEEP_WANTED;
  myr_renew_lease(&myr_perches_of(p->world)->leases, number, myr_metres_left(&all->approaches[row]),
                  p->world->state.now);
}

static void follow_moving_perch(const myr_population *p, uint32_t row) {
  const myr_flyers *all = myr_flyers_of(p);
  myr_approach *approach = &all->approaches[row];
  myr_vec3 drift =
      myr_sub3(myr_stance_on(&all->perches->perches[all->held[row]], p->radius[row]), approach->to);
  float moved = myr_distance3(drift, approach->drift);
  if (moved > JUMP) {
    line_up_again(p, row);
    return;
  }
  myr_percher *own = &all->own[row];
  approach->drift = drift;
  own->strayed += moved;
  if (own->strayed <= STRAY * p->radius[row])
    return;
  own->strayed = 0;
  if (!myr_has_open_sky(p->world)) {
    own->cleared = 0;
    all->sweep_needs[row] = MYR_SWEEP_WANTED;
  }
}

static void tend_flyer(myr_population *p, uint32_t row) {
  uint32_t phase = myr_flyers_of(p)->phases[row];
  if (phase == MYR_PERCH_LANDING)
    follow_moving_perch(p, row);
  else if (p->members.tiers[row] == MYR_TIER_FAR)
    myr_abort_perching(p, row, MYR_PERCH_TOO_FAR);
  else if (phase == MYR_PERCH_HEADING)
    begin_approach_if_lined_up(p, row);
}

static void review_flyer(myr_population *p, uint32_t row) {
  const myr_flyers *all = myr_flyers_of(p);
  myr_world *world = p->world;
  uint32_t number = all->held[row], phase = all->phases[row];
  const myr_perch *perch = &all->perches->perches[number];
  float distance = phase == MYR_PERCH_LANDING
                       ? myr_metres_left(&all->approaches[row])
                       : myr_distance3(myr_position(p, row), myr_stance_on(perch, p->radius[row]));
  if (phase == MYR_PERCH_LANDING && all->own[row].flags & MYR_TOUCHED_DOWN) {
    myr_settle_on_perch(p, row);
    all->velocities[row] = (myr_vec3){0};
    all->sweep_needs[row] = MYR_NO_SWEEP;
  } else if (phase != MYR_PERCH_LEAVING) {
    myr_perches_report(myr_perches_of(world), number, p->ids[row], distance, world->state.now);
  } else if (distance > perch->exclusion + p->radius[row]) {
    myr_drop_perch(p, row);
    myr_decide_soon(p, row, 1);
  }
}

const myr_perch_flight myr_flight_to_perches = {return_to_free_flight, jump_off, tend_flyer,
                                                review_flyer};
