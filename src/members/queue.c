/* Putting commands in the queue. world/commands.c takes them out. */
#include "members/world.h"

myr_status myr_require_queue_room(myr_world *world) {
  if (world->state.command_count < world->def.command_capacity)
    return MYR_OK;
  return myr_fail(&world->error, MYR_FULL,
                  "the command queue is full: step the world, or raise command_capacity from %u",
                  world->def.command_capacity);
}

myr_status myr_enqueue(myr_world *world, myr_command command) {
  MYR_TRY(myr_require_queue_room(world));
  world->commands[world->state.command_count++] = command;
  myr_notify(world,
             (myr_input){.type = MYR_INPUT_COMMAND, .data = &command, .size = sizeof command});
  return MYR_OK;
}

myr_status myr_enqueue_for_population(myr_world *world, myr_population_id id, myr_command command) {
  myr_population *p;
  MYR_TRY(myr_get_population(world, id, &p));
  command.id = myr_make_id(id.index, 0, id.generation);
  return myr_enqueue(world, command);
}

myr_status myr_enqueue_point(myr_world *world, myr_command command, const myr_vec3 *point,
                             const char *what) {
  if (point)
    MYR_TRY(myr_check_position(*point, what, &world->error));
  command.point = point ? *point : myr_unset_point();
  return myr_enqueue(world, command);
}

myr_status myr_address(myr_world *world, myr_subject subject, myr_command_type type, myr_order *o) {
  o->world = world;
  o->command = (myr_command){.id = myr_id_of(subject), .type = type};
  return myr_get_member(world, subject, &o->population, &o->row);
}
