/* Putting commands in the queue. world/commands.c takes them out. */
#include "members/world.h"

enum { LEAST_SPARE_ROOM = 256, MOST_SPARE_ROOM = 4096, MOST_ARRAY_COMMANDS = 1 << 25 };

uint32_t myr_spare_command_room(const myr_world *world) {
  return myr_min_u32(myr_max_u32(world->def.command_capacity, LEAST_SPARE_ROOM), MOST_SPARE_ROOM);
}

static myr_status enlarge_queue(myr_world *world, uint32_t needed, myr_error *error) {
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

myr_status myr_reserve_queue(myr_world *world, uint32_t count, myr_error *error) {
  uint32_t regular = world->def.command_capacity, spare = myr_spare_command_room(world);
  /* Each kind must still find all its room, whichever the `count` are. */
  uint32_t needed =
      regular + spare + world->array_room + (count > myr_min_u32(regular, spare) ? count : 0);
  return needed <= world->queue_capacity ? MYR_OK : enlarge_queue(world, needed, error);
}

myr_status myr_reserve_array_room(myr_world *world, uint32_t count, myr_error *error) {
  if (count <= world->array_room)
    return MYR_OK;
  uint32_t room = myr_max_u32(count, world->array_room + world->array_room / 2);
  MYR_TRY(myr_reserve_array_events(world, room, error));
  MYR_TRY(enlarge_queue(world, world->queue_capacity + room - world->array_room, error));
  world->array_room = room;
  return MYR_OK;
}

static myr_status make_array_room(myr_world *world, uint32_t count) {
  MYR_TRY(myr_refuse_mid_tick(world, "the command queue cannot grow"));
  if ((uint64_t)world->array_commands + count > MOST_ARRAY_COMMANDS)
    return myr_fail(&world->error, MYR_FULL,
                    "the command queue holds at most %d commands of arrays: step the world",
                    MOST_ARRAY_COMMANDS);
  return myr_reserve_array_room(world, world->array_commands + count, &world->error);
}

static bool has_spare_room(const myr_world *world, const myr_command *command) {
  return world->command_kinds[command->type]->has_spare_room;
}

void myr_count_spare_commands(myr_world *world) {
  world->spare_commands = world->array_commands = 0;
  for (uint32_t i = 0; i < world->state.command_count; i++) {
    world->spare_commands += has_spare_room(world, &world->commands[i]);
    world->array_commands += myr_is_in_array(&world->commands[i]);
  }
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
  uint32_t count = world->state.command_count;
  if (myr_kept_queue_room(world) + world->spare_commands >= world->queue_capacity)
    MYR_TRY(myr_reserve_queue(world, count + count / 2, &world->error));
  world->commands[world->state.command_count++] = command;
  world->spare_commands++;
  return MYR_OK;
}

myr_status myr_require_queue_room(myr_world *world) {
  return myr_require_queue_room_for(world, 1);
}

myr_status myr_require_queue_room_for(myr_world *world, uint32_t count) {
  if ((uint64_t)count + myr_capped_commands(world) <= world->def.command_capacity)
    return MYR_OK;
  return myr_fail(&world->error, MYR_FULL,
                  "the command queue is full: step the world, or raise command_capacity from %u",
                  world->def.command_capacity);
}

myr_status myr_make_room_for(myr_world *world, const myr_command *command) {
  if (has_spare_room(world, command))
    return MYR_OK;
  return myr_is_in_array(command) ? make_array_room(world, 1) : myr_require_queue_room(world);
}

static void announce_command(const myr_world *world, const myr_command *command) {
  myr_notify(world,
             (myr_input){.type = MYR_INPUT_COMMAND, .data = command, .size = sizeof *command});
}

myr_status myr_enqueue(myr_world *world, myr_command command) {
  if (has_spare_room(world, &command)) {
    MYR_TRY(enqueue_spare(world, command));
  } else {
    const myr_command_kind *kind = world->command_kinds[command.type];
    MYR_TRY(myr_make_room_for(world, &command));
    if (kind->reserve)
      MYR_TRY(kind->reserve(world, &command));
    world->commands[world->state.command_count++] = command;
    world->array_commands += myr_is_in_array(&command);
  }
  announce_command(world, &command);
  return MYR_OK;
}

myr_status myr_require_array(myr_world *world, const void *array, uint32_t count,
                             const char *what) {
  MYR_TRY(myr_refuse_in_parallel(world));
  return array || !count ? MYR_OK : myr_fail(&world->error, MYR_INVALID, "%s are NULL", what);
}

myr_status myr_blame_item(myr_world *world, uint32_t nth, myr_status status) {
  myr_error cause = world->error;
  return myr_fail(&world->error, status, "item %u of the array: %.1900s", nth, cause.message);
}

static void mark_in_array(myr_command *c) {
  if (c->type == MYR_COMMAND_FACT)
    c->second_point.x = MYR_IN_ARRAY;
  else
    c->index |= MYR_IN_ARRAY;
}

/* They are written past the queue's end, and taken in once all have passed. */
myr_status myr_enqueue_array(myr_world *world, myr_command_type type, const myr_subject *subjects,
                             uint32_t count, myr_order_maker *make, void *context) {
  bool may_grow = !myr_is_mid_tick(world);
  MYR_TRY(may_grow ? make_array_room(world, count) : myr_require_queue_room_for(world, count));
  myr_command *added = world->commands + world->state.command_count;
  for (uint32_t i = 0; i < count; i++) {
    myr_order o = {.world = world, .command.type = type};
    myr_status status = subjects ? myr_address(world, subjects[i], type, &o) : MYR_OK;
    if (status == MYR_OK && make)
      status = make(context, i, &o);
    if (status != MYR_OK)
      return myr_blame_item(world, i, status);
    added[i] = o.command;
    if (may_grow)
      mark_in_array(&added[i]);
  }
  for (uint32_t i = 0; world->command_kinds[type]->reserve && i < count; i++)
    MYR_TRY(world->command_kinds[type]->reserve(world, &added[i]));
  for (uint32_t i = 0; i < count; i++) {
    world->state.command_count++;
    world->array_commands += may_grow;
    announce_command(world, &added[i]);
  }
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

myr_status myr_give_point(myr_order *o, myr_vec3 point, const char *what) {
  o->command.point = isnan(point.x) ? myr_unset_point() : point;
  return isnan(point.x) ? MYR_OK : myr_check_position(point, what, &o->world->error);
}

myr_status myr_address(myr_world *world, myr_subject subject, myr_command_type type, myr_order *o) {
  o->world = world;
  o->command = (myr_command){.id = myr_id_of(subject), .type = type};
  return myr_get_member(world, subject, &o->population, &o->row);
}
