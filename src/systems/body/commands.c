/* The game's commands to a member's body. */
#include "systems/body/body.h"

myr_status myr_member_teleport(myr_world *world, myr_subject subject, myr_vec3 position) {
  myr_order o;
  MYR_TRY(myr_address(world, subject, MYR_COMMAND_TELEPORT, &o));
  MYR_TRY(myr_check_placement(&o.population->def, world->ground,
                              &(myr_placement){.position = position}, &world->error));
  o.command.point = position;
  return myr_enqueue(world, o.command);
}

/* The place may have been walled up since the command was checked. */
static myr_fate apply_teleport(myr_order *o) {
  myr_population *p = o->population;
  myr_vec3 to = o->command.point;
  if (myr_heeds_walls(&p->def) && !myr_ground_find_open(o->world->ground, p->radius[o->row], &to))
    return MYR_DROPPED;
  myr_move_member(p, o->row, to);
  return MYR_APPLIED;
}

static myr_status make_push(void *velocities, uint32_t nth, myr_order *o) {
  o->command.point = ((const myr_vec3 *)velocities)[nth];
  return myr_check_range(sqrtf(myr_distance3_squared(o->command.point, (myr_vec3){0})), 0,
                         MYR_MAX_SPEED, "the speed of a push", &o->world->error);
}

myr_status myr_member_push(myr_world *world, myr_subject subject, myr_vec3 velocity) {
  myr_order o;
  MYR_TRY(myr_address(world, subject, MYR_COMMAND_PUSH, &o));
  MYR_TRY(make_push(&velocity, 0, &o));
  return myr_enqueue(world, o.command);
}

myr_status myr_members_push(myr_world *world, const myr_subject *subjects, uint32_t count,
                            const myr_vec3 *velocities) {
  MYR_TRY(myr_require_array(world, subjects, count, "the subjects"));
  MYR_TRY(myr_require_array(world, velocities, count, "the velocities"));
  return myr_enqueue_array(world, MYR_COMMAND_PUSH, subjects, count, make_push, (void *)velocities);
}

static myr_fate apply_push(myr_order *o) {
  MYR_EACH_HOOK_OF (system, o->population, pushed)
    system->pushed(o->population, o->row, o->command.point);
  return MYR_APPLIED;
}

static bool has_position(const myr_world *world, const myr_command *c) {
  (void)world;
  return myr_is_position(c->point);
}

myr_status myr_member_set_goal(myr_world *world, myr_subject subject, const myr_vec3 *goal) {
  myr_order o;
  MYR_TRY(myr_address(world, subject, MYR_COMMAND_GOAL, &o));
  return myr_enqueue_point(world, o.command, goal, "the goal");
}

static myr_status make_goal(void *goals, uint32_t nth, myr_order *o) {
  return myr_give_point(o, goals ? ((const myr_vec3 *)goals)[nth] : myr_unset_point(), "the goal");
}

myr_status myr_members_set_goals(myr_world *world, const myr_subject *subjects, uint32_t count,
                                 const myr_vec3 *goals) {
  MYR_TRY(myr_require_array(world, subjects, count, "the subjects"));
  return myr_enqueue_array(world, MYR_COMMAND_GOAL, subjects, count, make_goal, (void *)goals);
}

static myr_fate apply_goal(myr_order *o) {
  myr_population *p = o->population;
  myr_set_points(p, o->row,
                 (myr_own_points){myr_goal_for(p, o->command.point), myr_home_of(p, o->row).y});
  return MYR_APPLIED;
}

myr_status myr_member_set_speed(myr_world *world, myr_subject subject, float speed) {
  myr_order o;
  MYR_TRY(myr_address(world, subject, MYR_COMMAND_SPEED, &o));
  MYR_TRY(myr_check_range(speed, 0, MYR_MAX_SPEED, "speed", &world->error));
  o.command.value = speed;
  return myr_enqueue(world, o.command);
}

static void set_trait(const myr_order *o, float *column, uint32_t bit, float value) {
  if (column[o->row] != value)
    o->population->as_drawn[o->row] &= (uint8_t)~bit;
  column[o->row] = value;
}

static myr_fate apply_speed(myr_order *o) {
  set_trait(o, o->population->speed, MYR_DRAWN_SPEED, o->command.value);
  return MYR_APPLIED;
}

static bool has_speed(const myr_world *world, const myr_command *c) {
  (void)world;
  return c->value >= 0 && c->value <= MYR_MAX_SPEED;
}

myr_status myr_member_set_senses(myr_world *world, myr_subject subject, float sight,
                                 float hearing) {
  myr_order o;
  MYR_TRY(myr_address(world, subject, MYR_COMMAND_SENSES, &o));
  MYR_TRY(myr_check_range(sight, 0, MYR_MAX_COORDINATE, "sight", &world->error));
  MYR_TRY(myr_check_range(hearing, 0, MYR_MAX_COORDINATE, "hearing", &world->error));
  o.command.point = (myr_vec3){sight, hearing, 0};
  return myr_enqueue(world, o.command);
}

static myr_fate apply_senses(myr_order *o) {
  set_trait(o, o->population->sight_range, MYR_DRAWN_SIGHT, o->command.point.x);
  set_trait(o, o->population->hearing, MYR_DRAWN_HEARING, o->command.point.y);
  return MYR_APPLIED;
}

static bool has_ranges(const myr_world *world, const myr_command *c) {
  (void)world;
  return c->point.x >= 0 && c->point.x <= MYR_MAX_COORDINATE && c->point.y >= 0 &&
         c->point.y <= MYR_MAX_COORDINATE;
}

const myr_command_kind myr_body_commands[] = {
    {MYR_COMMAND_TELEPORT, MYR_FOR_MEMBER, apply_teleport, .is_sound = has_position},
    {MYR_COMMAND_PUSH, MYR_FOR_MEMBER, apply_push, .is_sound = has_position},
    {MYR_COMMAND_GOAL, MYR_FOR_MEMBER, .apply = apply_goal, .reserve = myr_reserve_for_points},
    {MYR_COMMAND_SPEED, MYR_FOR_MEMBER, apply_speed, .is_sound = has_speed},
    {MYR_COMMAND_SENSES, MYR_FOR_MEMBER, apply_senses, .is_sound = has_ranges},
    {MYR_COMMAND_BODY, MYR_FOR_MEMBER, myr_apply_body_change, .is_sound = myr_is_body_change_sound},
    {MYR_COMMAND_BLAST, MYR_FOR_WORLD, myr_apply_blast, .is_sound = myr_is_blast_sound},
    {0}};
