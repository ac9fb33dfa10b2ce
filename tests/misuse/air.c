/* Obstacles, perches, approach curves and legs. */
#include "misuse.h"

enum { MOST = 8 };

myr_obstacle any_obstacle(void) {
  myr_vec3 extent = any_vector(3);
  return (myr_obstacle){(myr_obstacle_type)any_whole(0, MYR_OBSTACLE_GROUND - !one_in(9)),
                        any_position(),
                        {fabsf(extent.x), fabsf(extent.y), fabsf(extent.z)},
                        any_float(0, 2),
                        any_float(-3, 3),
                        any_float(-3, 3)};
}

myr_perch any_perch(void) {
  return (myr_perch){any_position(),       one_in(2) ? (myr_vec3){0, 1, 0} : any_vector(2),
                     any_float(-3, 3),     any_whole(1, 3),
                     any_float(0.2F, 1.F), any_float(0, 2)};
}

myr_sweep any_sweep(void) {
  myr_vec3 from = any_position();
  return (myr_sweep){from, one_in(9) ? from : any_position(), any_float(0, 1)};
}

static myr_obstacles *any_obstacles(void) {
  myr_obstacles_def def;
  myr_obstacles *obstacles;
  CALL(myr_obstacles_def_init, &def, sizeof def);
  def.size = any_size(sizeof def);
  def.allocator = small_allocator();
  def.capacity = any_whole(MOST - 1, MOST);
  def.cell_size = any_float(1, 12);
  TRY(myr_obstacles_create, OR_NULL(&def), &obstacles);
  return obstacles;
}

static void use_obstacles(myr_obstacles *obstacles) {
  myr_obstacle obstacle = any_obstacle();
  myr_sweep sweeps[] = {any_sweep(), any_sweep()};
  myr_sweep_hit hits[COUNT_OF(sweeps)];
  uint32_t number = any_whole(0, MOST - 1), count = below(3);
  TRY(myr_obstacles_set, obstacles, number, one_in(4) ? NULL : &obstacle);
  const myr_obstacle *kept = CALL(myr_obstacles_get, obstacles, number);
  EXPECT(!kept || (is_finite3(kept->position) && number < CALL(myr_obstacles_capacity, obstacles)));
  if (TRY(myr_obstacles_sweep, obstacles, sweeps, count, hits) == MYR_OK)
    for (uint32_t i = 0; i < count; i++)
      EXPECT(hits[i].fraction >= 0 && hits[i].fraction <= 1 && is_finite3(hits[i].normal));
}

static myr_perches *any_perches(void) {
  myr_perches_def def;
  myr_perches *perches;
  CALL(myr_perches_def_init, &def, sizeof def);
  def.size = any_size(sizeof def);
  def.allocator = small_allocator();
  def.capacity = any_whole(MOST - 1, MOST);
  def.cell_size = any_float(1, 5);
  def.patience = any_float(0.5F, 3);
  TRY(myr_perches_create, OR_NULL(&def), &perches);
  return perches;
}

static void use_leases(myr_perches *perches) {
  myr_perch perch = any_perch();
  uint32_t number = any_whole(0, MOST - 1);
  myr_lease lease = CALL(myr_perches_lease, perches, number);
  uint64_t holder = lease.holder && !is_bad_turn() ? lease.holder : any_whole(1, 3);
  myr_lease_state next = (myr_lease_state)any_whole(0, MYR_LEASE_DEPARTING);
  switch (below(6)) {
  case 0: CALL(myr_perches_update, perches, any_time()); break;
  case 1: STATUS(myr_perches_claim, perches, number, holder, any_time()); break;
  case 2: STATUS(myr_perches_report, perches, number, holder, any_float(0, 9), any_time()); break;
  case 3: STATUS(myr_perches_advance, perches, number, holder, next); break;
  default: TRY(myr_perches_set, perches, number, one_in(6) ? NULL : &perch);
  }
  const myr_perch *kept = CALL(myr_perches_get, perches, number);
  lease = myr_perches_lease(perches, number);
  EXPECT(!kept || (is_finite3(kept->normal) && number < CALL(myr_perches_capacity, perches)));
  EXPECT(lease.state <= MYR_LEASE_DEPARTING && !lease.holder == (lease.state == MYR_LEASE_FREE));
  EXPECT(kept || !lease.holder);
}

static void use_search(myr_perches *perches, myr_perch_search *search) {
  myr_perch_wish wish;
  CALL(myr_perch_wish_init, &wish, sizeof wish);
  wish.size = any_size(sizeof wish);
  wish.tags = any_whole(0, 3);
  wish.radius = any_float(0.1F, 0.5F);
  wish.range = any_float(1, 50);
  *(one_in(2) ? &wish.nearness : &wish.approach) = any_float(-2, 2);
  *(one_in(2) ? &wish.company : &wish.safety) = any_float(-2, 2);
  wish.threat = any_position();
  wish.threat_range = any_float(0, 9);
  wish.climb = any_float(0, 5);
  if (one_in(3))
    *search = (myr_perch_search){0};
  if (is_bad_turn()) /* as if it had not been zeroed */
    *(one_in(2)   ? &search->count
      : one_in(2) ? &search->scored
                  : &PICK(search->candidates)) = any_whole(0, 99);
  uint32_t scans = any_whole(0, 9), given = scans;
  TRY(myr_perches_search, perches, search, OR_NULL(&wish), any_position(), any_vector(9), &scans);
  EXPECT(scans <= given);
  uint64_t holder = any_whole(1, 3);
  uint32_t best = CALL(myr_perches_claim_best, perches, search, holder, any_time());
  EXPECT(best == MYR_NONE || myr_perches_lease(perches, best).holder == holder);
}

static void use_approach(void) {
  myr_perch perch = any_perch();
  myr_approach approach;
  float radius = any_float(0.1F, 0.5F);
  if (TRY(myr_approach_plan, &approach, any_position(), any_vector(9), radius, &perch) != MYR_OK)
    return;
  EXPECT(is_finite3(CALL(myr_perch_stance, &perch, radius)));
  for (uint32_t step = 0; step < 4; step++) {
    myr_sweep sweep = CALL(myr_approach_sweep, &approach, any_whole(0, MYR_APPROACH_STRETCHES - 1));
    EXPECT(is_finite3(sweep.from) && is_finite3(sweep.to) && sweep.radius >= 0);
    EXPECT(is_finite3(CALL(myr_approach_point, &approach, any_float(0, 30))));
    myr_vec3 position;
    myr_attitude attitude = {{1, 0, 0}, {0, 1, 0}};
    CALL(myr_approach_fly, &approach, any_float(1, 9), any_float(0, 2), &position, &attitude);
    EXPECT(is_finite3(position) && is_finite3(attitude.forward) && is_finite3(attitude.up));
  }
}

static bool is_modest(myr_vec3 v) {
  return fabsf(v.x) <= 1e6F && fabsf(v.y) <= 1e6F && fabsf(v.z) <= 1e6F;
}

/* It has no status, so only a leg within the limits on coordinates is sure to be finite. */
static void use_leg(void) {
  myr_vec3 hip = any_position(), target = one_in(9) ? hip : any_position(), pole = any_vector(2);
  myr_vec3 bones = {any_float(0, 9), any_float(0, 9), 0};
  myr_leg leg = CALL(myr_leg_solve, hip, target, pole, bones.x, bones.y);
  if (is_modest(hip) && is_modest(target) && is_modest(pole) && is_modest(bones))
    EXPECT(is_finite3(leg.knee) && is_finite3(leg.foot));
}

void misuse_air(void) {
  myr_obstacles *obstacles = any_obstacles();
  myr_perches *perches = any_perches();
  myr_perch_search search = {0};
  for (uint32_t round = 0; round < 80; round++) {
    if (obstacles)
      use_obstacles(obstacles);
    if (perches)
      use_leases(perches);
    if (perches && one_in(2))
      use_search(perches, &search);
    use_approach();
    use_leg();
  }
  CALL(myr_perches_destroy, perches);
  CALL(myr_obstacles_destroy, obstacles);
}
