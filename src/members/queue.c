/* Putting commands in the queue. world/commands.c takes them out. */
#include "members/world.h"

enum { LEAST_SPARE_ROOM = 256, MOST_SPARE_ROOM = 4096 };

uint32_t myr_spare_command_room(const myr_world *world) {
  return myr_min_u32(myr_max_u32(world->def.command_capacity, LEAST_SPARE_ROOM), MOST_SPARE_ROOM);
}

uint32_t myr_queue_capacity(const myr_world *world) {
  return world->def.command_capacity + myr_spare_command_room(world);
}

static bool has_spare_room(const myr_world *world, const myr_command *command) {
  return world->command_kinds[command->type]->has_spare_room;
}

void myr_count_spare_commands(myr_world *world) {
  world->spare_commands = 0;
  for (uint32_t i = 0; i < world->state.command_count; i++)
    world->spare_commands += has_spare_room(world, &world->commands[i]);
}

static void apply_early(myr_world *world, myr_command command) {
  world->command_kinds[command.type]->apply(&(myr_order){.world = world, .command = command});
}

static bool can_queue_spare(const myr_world *world) {
  return world->spare_commands < myr_spare_command_room(world) &&
         world->state.command_count < myr_queue_capacity(world);
}

static void empty_spare_room(myr_world *world) {
  uint32_t kept = world->commands_in_hand;
  for (uint32_t i = kept; i < world->state.command_count; i++) {
    if (has_spare_room(world, &world->commands[i])) {
      apply_early(world, world->commands[i]);
      world->spare_commands--;
    } else {
      world->commands[kept++] = world->commands[i];
    }
  }
  world->state.command_count = kept;
}

static void enqueue_spare(myr_world *world, myr_command command) {
  if (!can_queue_spare(world))
    empty_spare_room(world);
  if (!can_queue_spare(world)) {
    apply_early(world, command);
    return;
  }
  world->commands[world->state.command_count++] = command;
  world->spare_commands++;
}

myr_status myr_require_queue_room(myr_world *world) {
  if (world->state.command_count - world->spare_commands < world->def.command_capacity &&
      world->state.command_count < myr_queue_capacity(world))
    return MYR_OK;
  return myr_fail(&world->error, MYR_FULL,
                  "the command queue is full: step the world, or raise command_capacity from %u",
                  world->def.command_capacity);
}

myr_status myr_enqueue(myr_world *world, myr_command command) {
  if (has_spare_room(world, &command)) {
    enqueue_spare(world, command);
  } else {
    MYR_TRY(myr_require_queue_room(world));
    world->commands[world->state.command_count++] = command;
  }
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
