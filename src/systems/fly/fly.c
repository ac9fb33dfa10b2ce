#include "systems/fly/fly.h"

#include "space/cell_sort.h"
#include "systems/hear/hear.h"

static myr_status check_flyers(const myr_population_def *def, myr_error *error) {
  if (!def->flies)
    return MYR_OK;
  if (def->host_moves)
    return myr_fail(error, MYR_INVALID, "a population cannot have both 'flies' and 'host_moves'");
  MYR_TRY(myr_check_position(def->flight_low, "flight_low", error));
  MYR_TRY(myr_check_position(def->flight_high, "flight_high", error));
  if (!myr_is_at_most3(def->flight_low, def->flight_high))
    return myr_fail(error, MYR_INVALID,
                    "the bounds of flight must have 'low' nowhere above 'high'");
  return myr_check_range(def->alarm_range, 0, 1000, "alarm_range", error);
}

static bool can_fly(const myr_population_def *def) {
  return def->flies;
}

enum { AIR_ATTEMPTS = 64 };

/* A spawn area that lies wholly outside the bounds is kept, and they fly in from there. */
static bool find_place_in_the_air(const myr_population *p, myr_box box, float radius,
                                  uint64_t random, myr_vec3 *position) {
  myr_obstacles *obstacles = p->world->def.request_sweeps ? NULL : myr_obstacles_of(p->world);
  myr_vec3 low = p->def.flight_low, high = p->def.flight_high;
  high.y = myr_clamp(box.high.y, low.y, high.y);
  low.y = myr_clamp(box.low.y, low.y, high.y);
  myr_area area = myr_box_area(box);
  myr_narrow_to(&area, (myr_area){low.x, low.z, high.x, high.z});
  if (obstacles)
    myr_index_obstacles(obstacles);
  for (uint32_t attempt = 0; attempt < AIR_ATTEMPTS; attempt++) {
    uint64_t draw = myr_mix(random, attempt);
    myr_vec2 point = myr_point_in(area, draw);
    *position =
        (myr_vec3){point.x, high.y - (high.y - low.y) / 3 * myr_unit(myr_mix(draw, 0)), point.z};
    if (p->world->def.request_sweeps ||
        myr_sweep_world(p->world, (myr_sweep){*position, *position, radius}).fraction > 0)
      return true;
  }
  return false;
}

#define UNIT(type, member) MYR_FLOATS(type, member, -1.01F, 1.01F)
#define LENGTH(type, member) MYR_FLOATS(type, member, 0, MYR_MAX_PLACE)

static const myr_field needs[] = {{"", 0, 0, MYR_FIELD_WHOLE, 0, MYR_SWEEP_ASKED}, {0}};
static const myr_field corridors[] = {MYR_PLACE(myr_corridor, from),
                                      MYR_PLACE(myr_corridor, to),
                                      LENGTH(myr_corridor, slack),
                                      LENGTH(myr_corridor, age),
                                      UNIT(myr_corridor, wall_normal),
                                      MYR_PLACE(myr_corridor, wall_offset),
                                      MYR_WHOLE(myr_corridor, narrowness, MYR_NARROWEST),
                                      {0}};
static const myr_field poses[] = {UNIT(myr_pose, attitude.forward), UNIT(myr_pose, attitude.up),
                                  UNIT(myr_pose, wing_beat),        UNIT(myr_pose, effort),
                                  MYR_WHOLE(myr_pose, has_legs, 1), {0}};
static const myr_field open_sweeps[] = {
    MYR_PLACE(myr_open_sweep, sweep.from), MYR_PLACE(myr_open_sweep, sweep.to),
    LENGTH(myr_open_sweep, sweep.radius),  MYR_BYTES(myr_open_sweep, ticket),
    MYR_BYTES(myr_open_sweep, time),       {0}};
static const myr_field alarms[] = {MYR_PLACE(myr_alarm, source),
                                   UNIT(myr_alarm, strength),
                                   LENGTH(myr_alarm, age),
                                   MYR_WHOLE(myr_alarm, is_calling, 1),
                                   {0}};

static void add_flyer_columns(myr_population *p) {
  myr_flyers *all = myr_flyers_of(p);
  myr_members *m = &p->members;
  m->vy = p->vy = MYR_ADD_COLUMN(p, all->vy, "vy", BODIES, myr_velocity_fields);
  m->poses = MYR_ADD_COLUMN(p, all->poses, "pose", BODIES, poses);
  m->approaches = MYR_ADD_COLUMN(p, all->approaches, "approach", WALKS, myr_approach_fields);
  m->legs = all->legs =
      myr_add_own_column(p, "legs", sizeof *all->legs * 2, MYR_PART_BODIES, myr_finite_floats);
  MYR_ADD_COLUMN(p, all->velocities, "flight_velocity", WALKS, myr_place_floats);
  MYR_ADD_COLUMN(p, all->corridors, "corridor", WALKS, corridors);
  MYR_ADD_COLUMN(p, all->sweep_needs, "sweep_need", WALKS, needs);
  MYR_ADD_COLUMN(p, all->open_sweeps, "open_sweep", WALKS, open_sweeps);
  MYR_ADD_COLUMN(p, all->alarms, "alarm", SENSES, alarms);
}

static myr_status add_flyers(myr_population *p, myr_error *error) {
  myr_perchers *perchers = myr_perchers_of(p);
  myr_flyers *all = myr_flyers_of(p);
  uint32_t capacity = p->def.capacity;
  (void)error;
  *all = (myr_flyers){.perches = perchers->perches,
                      .phases = perchers->phases,
                      .held = perchers->held,
                      .own = perchers->own};
  add_flyer_columns(p);
  all->callers =
      MYR_TAKE(&p->arena, uint32_t, (size_t)capacity * 3 + myr_bucket_count(capacity) + 2);
  all->earshot = MYR_TAKE(&p->arena, uint32_t, myr_bucket_count(capacity) / 32);
  p->def.avoidance = MYR_AVOID_NONE;
  myr_ears_of(p)->react = myr_startle_by_noise;
  p->find_place = find_place_in_the_air;
  perchers->flight = &myr_flight_to_perches;
  perchers->velocities = all->velocities;
  myr_steerers_of(p)->body = &myr_steered_flyer;
  myr_steerers_of(p)->movers = MYR_TAKE(&p->arena, uint16_t, capacity);
  return MYR_OK;
}

static void displace_flyer(myr_population *p, uint32_t row) {
  if (myr_flyers_of(p)->phases[row] >= MYR_PERCH_HEADING)
    myr_abort_perching(p, row, MYR_PERCH_LOST);
  myr_void_corridor(p, row, 0);
}

static void describe_flyer(const myr_population *p, uint32_t row, myr_member_info *info) {
  info->alarm = myr_alarm_level(&myr_flyers_of(p)->alarms[row]);
}

static bool explain_flyer(const myr_population *p, uint32_t row, myr_text *text) {
  const myr_flyers *all = myr_flyers_of(p);
  if (!all->sweep_needs[row] || myr_length3(all->velocities[row]) < MYR_STILL_SPEED)
    return false;
  myr_text_add(text, "it is waiting for its way to be swept");
  return true;
}

static void void_all_blocked_sweeps(myr_world *world) {
  for (uint32_t i = 0; myr_solids_of(world)->new_count && i < world->population_count; i++)
    if (myr_flyers_of(world->populations[i]))
      myr_void_blocked_sweeps(world->populations[i]);
}

const myr_system myr_fly_system = {
    .tasks = {&myr_raise_alarm_task},
    .facts = myr_alarm_facts,
    .stages = {[MYR_STAGE_COMMANDS] = {.end = void_all_blocked_sweeps},
               [MYR_STAGE_INDEX] = {.each = myr_spread_alarm},
               [MYR_STAGE_ROUTE] = {.end = myr_serve_sweeps},
               [MYR_STAGE_COLLIDE] = {.each = myr_fly}},
    .needs_members = true,
    .check = check_flyers,
    .serves = can_fly,
    .population_size = sizeof(myr_flyers),
    .add = add_flyers,
    .spawned = myr_start_flyer,
    .moved = displace_flyer,
    .pushed = myr_push_flyer,
    .describe = describe_flyer,
    .explain_stillness = explain_flyer,
    .patch = myr_patch_flyers,
    .adapt = myr_heed_patched_solids};
