/* Putting commands in the queue. world/commands.c takes them out. */
#include "members/world.h"

enum { LEAST_SPARE_ROOM = 256, MOST_SPARE_ROOM = 4096 };

uint32_t myr_spare_command_room(const myr_world *world) {
  return myr_min_u32(myr_max_u32(world->def.command_capacity, LEAST_SPARE_ROOM), MOST_SPARE_ROOM);
}

myr_status myr_reserve_queue(myr_world *world, uint32_t count, myr_error *error) {
  uint32_t regular = world->def.command_capacity, spare = myr_spare_command_room(world);
  /* Either kind must still find all its room, whichever the `count` are. */
  uint32_t needed = regular + spare + (count > myr_min_u32(regular, spare) ? count : 0);
  if (needed <= world->queue_capacity)
    return MYR_OK;
  myr_arena arena = myr_arena_make(&world->def.allocator);
  myr_command *commands = MYR_TAKE(&arena, myr_command, needed);
  if (!commands)
    return myr_fail_memory(error, "the command queue");
  for (uint32_t i = 0; i < world->state.command_count; i++)
    commands[i] = world->commands[i];
  myr_arena_free(&world->queue_arena);
  world->queue_arena = arena;
  world->commands = commands;
  world->queue_capacity = needed;
  return MYR_OK;
}

static bool has_spare_room(const myr_world *world, const myr_command *command) {
  return world->command_kinds[command->type]->has_spare_room;
}

void myr_count_spare_commands(myr_world *world) {
  world->spare_commands = 0;
  for (uint32_t i = 0; i < world->state.command_count; i++)
    world->spare_commands += has_spare_room(world, &world->commands[i]);
}

static void apply_at_once(myr_world *world, myr_command command) {
  world->command_kinds[command.type]->apply(
      &(myr_order){.world = world, .command = command, .cannot_wait = true});
}

void myr_apply_spare_commands(myr_world *world, uint32_t most) {
  uint32_t kept = world->commands_in_hand;
  for (uint32_t i = kept; i < world->state.command_count; i++) {
    if (most && has_spare_room(world, &world->commands[i])) {
      apply_at_once(world, world->commands[i]);
      world->spare_commands--;
      most--;
    } else {
      world->commands[kept++] = world->commands[i];
    }
  }
  world->state.command_count = kept;
}

static bool can_queue_spare(const myr_world *world) {
  return !myr_is_mid_tick(world) || world->spare_commands < myr_spare_command_room(world);
}

/* Between ticks the queue grows. During one, when nothing may be allocated, it is emptied. */
static myr_status enqueue_spare(myr_world *world, myr_command command) {
  if (!can_queue_spare(world))
    myr_apply_spare_commands(world, MYR_UNLIMITED);
  if (!can_queue_spare(world)) {
    apply_at_once(world, command);
    return MYR_OK;
  }
  uint32_t count = world->state.command_count, regular = count - world->spare_commands;
  if (myr_max_u32(regular, world->def.command_capacity) + world->spare_commands >=
      world->queue_capacity)
    MYR_TRY(myr_reserve_queue(world, count + count / 2, &world->error));
  world->commands[world->state.command_count++] = command;
  world->spare_commands++;
  return MYR_OK;
}

myr_status myr_require_queue_room(myr_world *world) {
  return myr_require_queue_room_for(world, 1);
}

myr_status myr_require_queue_room_for(myr_world *world, uint32_t count) {
  if ((uint64_t)count + world->state.command_count - world->spare_commands <=
      world->def.command_capacity)
    return MYR_OK;
  return myr_fail(&world->error, MYR_FULL,
                  "the command queue is full: step the world, or raise command_capacity from %u",
                  world->def.command_capacity);
}

myr_status myr_enqueue(myr_world *world, myr_command command) {
  if (has_spare_room(world, &command)) {
    MYR_TRY(enqueue_spare(world, command));
  } else {
    const myr_command_kind *kind = world->command_kinds[command.type];
    MYR_TRY(myr_require_queue_room(world));
    if (kind->reserve)
      MYR_TRY(kind->reserve(world, &command));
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
