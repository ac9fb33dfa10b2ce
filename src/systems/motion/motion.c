#include "systems/motion/motion.h"

#include "base/vec2.h"

static myr_status check_limits(const myr_population_def *def, myr_error *error) {
  MYR_TRY(myr_check_range(def->acceleration, 0, 1e6, "acceleration", error));
  MYR_TRY(myr_check_range(def->turn_rate, 0, 1000, "turn_rate", error));
  if (def->flies && myr_has_limits(def))
    return myr_fail(error, MYR_INVALID,
                    "acceleration and turn_rate are for walkers; a flyer is limited by the "
                    "max_force of its steer task");
  return MYR_OK;
}

static void start_gait(const myr_population *p, uint32_t row) {
  myr_motion_of(p)->gait[row] = myr_unit(myr_draw(p->world, p->ids[row], MYR_DRAW_GAIT));
}

/* One that is given limits in mid-stride carries on. */
static void start_drive(const myr_population *p, uint32_t row) {
  myr_vec2 wish = myr_own_wish(myr_walkers_of(p), row);
  myr_motion_of(p)->drive[row] =
      myr_scale2(myr_unit2(wish), myr_min(myr_length2(wish), p->speed[row]));
}

static void start_bearing(const myr_population *p, uint32_t row) {
  myr_motion_of(p)->bearing[row] = myr_facing_in(myr_walkers_of(p), row);
}

static myr_status add_motion(myr_population *p, myr_error *error) {
  static const myr_field angles[] = {{"", 0, 0, MYR_FIELD_FLOATS, -MYR_PI, MYR_PI}, {0}};
  static const myr_field phases[] = {{"", 0, 0, MYR_FIELD_FLOATS, 0, 1}, {0}};
  static const myr_field drives[] = {
      {"", 0, 0, MYR_FIELD_FLOATS, -2 * MYR_MAX_SPEED, 2 * MYR_MAX_SPEED}, {0}};
  static const myr_field bearings[] = {{"", 0, 0, MYR_FIELD_FLOATS, -1.01F, 1.01F}, {0}};
  myr_motion *m = myr_motion_of(p);
  (void)error;
  if (MYR_ADD_COLUMN(p, m->heading, "heading", BODIES, angles))
    myr_last_column(p)->derive = myr_head_as_facing;
  if (MYR_ADD_COLUMN(p, m->gait, "gait", BODIES, phases))
    myr_last_column(p)->derive = start_gait;
  p->members.heading = m->heading;
  p->members.gait = m->gait;
  if (!myr_has_limits(&p->def))
    return MYR_OK;
  if (MYR_ADD_COLUMN(p, m->drive, "drive", BODIES, drives))
    myr_last_column(p)->derive = start_drive;
  if (MYR_ADD_COLUMN(p, m->bearing, "bearing", BODIES, bearings))
    myr_last_column(p)->derive = start_bearing;
  return MYR_OK;
}

static void start_motion(myr_population *p, uint32_t row, const myr_placement *placement) {
  (void)placement;
  myr_head_as_facing(p, row);
  start_gait(p, row);
  if (myr_has_limits(&p->def))
    start_bearing(p, row);
}

/* An actor has no placement, so it is told which way to face before its first tick. */
static void place_new_actor(myr_population *p) {
  myr_motion *m = myr_motion_of(p);
  if (!p->is_actor || m->has_ticked)
    return;
  m->has_ticked = true;
  if (myr_live(p))
    myr_head_as_facing(p, 0);
}

static void drop_momentum(myr_population *p, uint32_t row) {
  if (myr_has_limits(&p->def))
    myr_motion_of(p)->drive[row] = (myr_vec2){0, 0};
}

static void describe_motion(const myr_population *p, uint32_t row, myr_member_info *info) {
  info->heading = myr_motion_of(p)->heading[row];
  info->gait = myr_motion_of(p)->gait[row];
}

static bool explain_turning(const myr_population *p, uint32_t row, myr_text *text) {
  const myr_walkers *w = myr_walkers_of(p);
  const myr_motion *m = myr_motion_of(p);
  if (p->def.turn_rate == 0 || w->status[row] != MYR_WALK_MOVING || !myr_is_stopped(m, row) ||
      myr_dot2(m->bearing[row], myr_facing_in(w, row)) > 0.99F)
    return false;
  myr_text_add(text, "it is turning on the spot");
  return true;
}

static void visit_motion(const myr_population *p, myr_visitor *visitor) {
  static const myr_field fields[] = {{"has_ticked", 0, 0, MYR_FIELD_WHOLE, 0, 1}, {0}};
  MYR_VISIT(visitor, "population", MYR_PART_SCHEDULE, fields, &myr_motion_of(p)->has_ticked);
}

const myr_system myr_motion_system = {
    .stages = {[MYR_STAGE_COMMANDS] = {.each = place_new_actor},
               [MYR_STAGE_STEER] = {.end = myr_limit_wishes},
               [MYR_STAGE_COLLIDE] = {.end = myr_animate_members}},
    .check = check_limits,
    .population_size = sizeof(myr_motion),
    .add = add_motion,
    .spawned = start_motion,
    .moved = drop_momentum,
    .describe = describe_motion,
    .explain_stillness = explain_turning,
    .visit = visit_motion};
