/* The game's commands to groups. Each has the group's number as its index. */
#include "systems/group/group.h"
#include "systems/think/think.h"

#include <string.h>

void myr_group_shape_init(myr_group_shape *shape, size_t size) {
  myr_sized_write(shape, size, &(myr_group_shape){.width = MYR_AUTOMATIC, .spacing = 1},
                  sizeof *shape);
}

void myr_group_order_init(myr_group_order *order, size_t size) {
  myr_sized_write(order, size, &(myr_group_order){0}, sizeof *order);
}

/* ---- Checking ---- */

myr_status myr_check_group(myr_world *world, uint32_t number) {
  MYR_TRY(myr_refuse_in_parallel(world));
  if (number < world->def.group_capacity)
    return MYR_OK;
  return myr_fail(&world->error, MYR_INVALID,
                  "group %u is beyond this world's group_capacity of %u", number,
                  world->def.group_capacity);
}

static myr_status check_offsets(const myr_group_shape *shape, myr_error *error) {
  MYR_TRY(myr_check_range(shape->offset_count, 1, MYR_MAX_OFFSETS, "offset_count", error));
  if (!shape->offsets)
    return myr_fail(error, MYR_INVALID, "the shape's offsets are NULL");
  for (uint32_t i = 0; i < shape->offset_count; i++)
    if (!(fabsf(shape->offsets[i].right) <= MYR_MOST_SPACING &&
          fabsf(shape->offsets[i].ahead) <= MYR_MOST_SPACING))
      return myr_fail(error, MYR_INVALID, "offset %u must be within %g m along each axis", i,
                      (double)MYR_MOST_SPACING);
  return MYR_OK;
}

static myr_status read_shape(const myr_group_shape *given, myr_group_shape *shape,
                             myr_error *error) {
  myr_group_shape_init(shape, sizeof *shape);
  MYR_TRY(myr_sized_read(shape, sizeof *shape, given, "myr_group_shape", error));
  MYR_TRY(
      myr_check_range((uint32_t)shape->formation, 0, MYR_FORMATION_OFFSETS, "formation", error));
  MYR_TRY(myr_check_range(shape->spacing, 0.01F, MYR_MOST_SPACING, "spacing", error));
  if (shape->width != MYR_AUTOMATIC)
    MYR_TRY(myr_check_range(shape->width, 1, MYR_MAX_CAPACITY, "width", error));
  if (shape->formation == MYR_FORMATION_OFFSETS)
    return check_offsets(shape, error);
  shape->offset_count = 0;
  return MYR_OK;
}

/* The order is left pointing at `shape`, if it has one. */
static myr_status read_order(const myr_group_order *given, myr_group_order *order,
                             myr_group_shape *shape, myr_error *error) {
  myr_group_order_init(order, sizeof *order);
  MYR_TRY(myr_sized_read(order, sizeof *order, given, "myr_group_order", error));
  MYR_TRY(myr_check_position(order->position, "an order's position", error));
  if (order->has_facing)
    MYR_TRY(myr_check_range(order->facing, -MYR_MAX_ANGLE, MYR_MAX_ANGLE, "facing", error));
  if (order->shape)
    MYR_TRY(read_shape(order->shape, shape, error));
  order->shape = order->shape ? shape : NULL;
  return MYR_OK;
}

static myr_status check_selection(myr_world *world, const myr_subject *subjects, uint32_t count) {
  MYR_TRY(myr_check_range(count, 0, MYR_MAX_WORLD_CAPACITY, "the count", &world->error));
  if (count && !subjects)
    return myr_fail(&world->error, MYR_INVALID, "the subjects are NULL");
  for (uint32_t i = 0; i < count; i++)
    if (subjects[i].generation && subjects[i].world != world->tag)
      return myr_fail(&world->error, MYR_STALE, "subject %u belongs to another world", i);
  return MYR_OK;
}

/* ---- Queueing ---- */

/* After this, none of so many commands can fail, nor those of a shape and an order. */
static myr_status make_room_for(myr_world *world, uint32_t count) {
  uint32_t total = world->state.command_count + count + MYR_MAX_OFFSETS + 3;
  if (myr_is_mid_tick(world) || myr_kept_queue_room(world) + total < world->queue_capacity)
    return MYR_OK;
  return myr_reserve_queue(world, total + total / 2, &world->error);
}

static myr_status queue_shape(myr_world *world, uint32_t number, const myr_group_shape *shape,
                              bool is_kept) {
  MYR_TRY(
      myr_enqueue(world, (myr_command){.type = MYR_COMMAND_GROUP_SHAPE,
                                       .index = number,
                                       .id = shape->width == MYR_AUTOMATIC ? 0 : shape->width,
                                       .value = shape->spacing,
                                       .point = {(float)shape->formation, myr_truth(is_kept), 0}}));
  for (uint32_t i = 0; i < shape->offset_count; i++)
    MYR_TRY(myr_enqueue(
        world, (myr_command){.type = MYR_COMMAND_GROUP_OFFSET,
                             .index = number,
                             .point = {shape->offsets[i].right, 0, shape->offsets[i].ahead}}));
  return MYR_OK;
}

static myr_status queue_joins(myr_world *world, uint32_t number, const myr_subject *subjects,
                              uint32_t count) {
  for (uint32_t i = 0; i < count; i++)
    if (myr_row_of_subject(world, subjects[i]) != MYR_SLOT_FREE)
      MYR_TRY(myr_enqueue(world, (myr_command){.type = MYR_COMMAND_GROUP_JOIN,
                                               .index = number,
                                               .subject = myr_id_of(subjects[i])}));
  return MYR_OK;
}

static myr_status queue_order(myr_world *world, uint32_t number, const myr_group_order *order) {
  if (order->shape)
    MYR_TRY(queue_shape(world, number, order->shape, false));
  return myr_enqueue(world, (myr_command){.type = MYR_COMMAND_GROUP_ORDER,
                                          .index = number,
                                          .value = order->has_facing ? order->facing : myr_unset(),
                                          .point = order->position});
}

myr_status myr_group_set_shape(myr_world *world, uint32_t group, const myr_group_shape *shape) {
  myr_group_shape full;
  MYR_TRY(myr_check_group(world, group));
  MYR_TRY(read_shape(shape, &full, &world->error));
  MYR_TRY(make_room_for(world, 0));
  return queue_shape(world, group, &full, true);
}

myr_status myr_group_join(myr_world *world, uint32_t group, const myr_subject *subjects,
                          uint32_t count) {
  MYR_TRY(myr_check_group(world, group));
  MYR_TRY(check_selection(world, subjects, count));
  MYR_TRY(make_room_for(world, count));
  return queue_joins(world, group, subjects, count);
}

myr_status myr_group_leave(myr_world *world, const myr_subject *subjects, uint32_t count) {
  MYR_TRY(myr_refuse_in_parallel(world));
  MYR_TRY(check_selection(world, subjects, count));
  MYR_TRY(make_room_for(world, count));
  return queue_joins(world, MYR_NONE, subjects, count);
}

static void note_recruits(myr_group *g, const myr_command *c) {
  uint32_t i = myr_find_recruits(g, c->id);
  g->quota = (uint32_t)c->subject;
  if (!g->quota)
    memset(g->recruits, 0, sizeof g->recruits);
  else if (i < MYR_MAX_RECRUITED)
    g->recruits[i] = c->id;
}

/* True if the group can take that population, once the commands that are queued have applied. */
static bool can_recruit(const myr_world *world, uint32_t number, uint64_t key) {
  const myr_grouping *all = myr_grouping_of(world);
  myr_group g = number < all->top ? all->groups[number] : (myr_group){0};
  for (uint32_t i = 0; i < world->state.command_count; i++) {
    const myr_command *c = &world->commands[i];
    if (c->type == MYR_COMMAND_GROUP_RECRUIT && c->index == number)
      note_recruits(&g, c);
    else if (c->type == MYR_COMMAND_GROUP_DISBAND && c->index == number)
      g = (myr_group){0};
  }
  return myr_find_recruits(&g, key) < MYR_MAX_RECRUITED;
}

myr_status myr_group_recruit(myr_world *world, uint32_t group, myr_population_id population,
                             uint32_t count) {
  myr_population *p;
  MYR_TRY(myr_check_group(world, group));
  MYR_TRY(myr_get_population(world, population, &p));
  if (count && !can_recruit(world, group, p->name_key))
    return myr_fail(&world->error, MYR_FULL,
                    "a group can recruit from at most %d populations and actors",
                    MYR_MAX_RECRUITED);
  return myr_enqueue(world, (myr_command){.type = MYR_COMMAND_GROUP_RECRUIT,
                                          .index = group,
                                          .id = p->name_key,
                                          .subject = count});
}

static uint64_t key_of_group_name(const char *name) {
  return myr_hash_string(0, name) | 1;
}

myr_status myr_group_set_name(myr_world *world, uint32_t group, const char *name) {
  MYR_TRY(myr_check_group(world, group));
  if (!name || !*name)
    return myr_fail(&world->error, MYR_INVALID, "a group's name cannot be NULL or empty");
  return myr_enqueue(
      world,
      (myr_command){.type = MYR_COMMAND_GROUP_NAME, .index = group, .id = key_of_group_name(name)});
}

uint32_t myr_find_group(const myr_world *world, const char *name) {
  const myr_grouping *all = myr_grouping_of(world);
  uint64_t key = key_of_group_name(name);
  for (uint32_t number = 0; number < all->top; number++)
    if (all->groups[number].name == key)
      return number;
  return MYR_NONE;
}

myr_status myr_group_move(myr_world *world, uint32_t group, const myr_group_order *order) {
  myr_group_order full;
  myr_group_shape shape;
  MYR_TRY(myr_check_group(world, group));
  MYR_TRY(read_order(order, &full, &shape, &world->error));
  MYR_TRY(make_room_for(world, 0));
  return queue_order(world, group, &full);
}

myr_status myr_group_halt(myr_world *world, uint32_t group) {
  MYR_TRY(myr_check_group(world, group));
  return myr_enqueue(
      world,
      (myr_command){.type = MYR_COMMAND_GROUP_ORDER, .index = group, .point = myr_unset_point()});
}

myr_status myr_group_disband(myr_world *world, uint32_t group) {
  MYR_TRY(myr_check_group(world, group));
  return myr_enqueue(world, (myr_command){.type = MYR_COMMAND_GROUP_DISBAND, .index = group});
}

static bool is_for_group(const myr_command *c) {
  return c->type >= MYR_COMMAND_GROUP_SHAPE && c->type <= MYR_COMMAND_GROUP_DISBAND;
}

/* The lowest that is neither in use nor named by a command that is still queued. */
static uint32_t free_number(const myr_world *world) {
  const myr_grouping *all = myr_grouping_of(world);
  bool is_named[MYR_MAX_GROUPS] = {0};
  for (uint32_t i = 0; i < world->state.command_count; i++)
    if (is_for_group(&world->commands[i]) && world->commands[i].index != MYR_NONE)
      is_named[world->commands[i].index] = true;
  for (uint32_t number = 0; number < world->def.group_capacity; number++)
    if (!is_named[number] && (number >= all->top || !myr_is_group_in_use(&all->groups[number])))
      return number;
  return MYR_NONE;
}

static bool has_queued_joins(const myr_world *world) {
  for (uint32_t i = 0; i < world->state.command_count; i++)
    if (is_for_group(&world->commands[i]) && world->commands[i].type >= MYR_COMMAND_GROUP_JOIN)
      return true;
  return false;
}

/* The group that has just these members, or MYR_NONE. A sum of hashes tells a selection that names
 * one member twice from one that names them all. */
static uint32_t group_of_selection(const myr_world *world, const myr_subject *subjects,
                                   uint32_t count, uint32_t *living) {
  uint32_t number = MYR_NONE;
  uint64_t sum = 0;
  bool is_one = true;
  for (uint32_t i = 0; i < count; i++) {
    if (myr_row_of_subject(world, subjects[i]) == MYR_SLOT_FREE)
      continue;
    uint32_t own = myr_member_group(world, subjects[i]);
    is_one &= !(*living)++ || own == number;
    number = own;
    sum += myr_mix(0, myr_id_of(subjects[i]));
  }
  if (!is_one || number == MYR_NONE || myr_grouping_of(world)->groups[number].count != *living ||
      has_queued_joins(world))
    return MYR_NONE;
  for (uint32_t i = 0; i < world->population_count; i++)
    for (uint32_t row = 0; row < myr_live(world->populations[i]); row++)
      if (myr_group_number(world->populations[i], row) == number)
        sum -= myr_mix(0, world->populations[i]->ids[row]);
  return sum ? MYR_NONE : number;
}

myr_status myr_world_order(myr_world *world, const myr_subject *subjects, uint32_t count,
                           const myr_group_order *order, uint32_t *group) {
  myr_group_order full;
  myr_group_shape shape;
  uint32_t living = 0, unasked;
  *(group = group ? group : &unasked) = MYR_NONE;
  MYR_TRY(myr_refuse_in_parallel(world));
  MYR_TRY(check_selection(world, subjects, count));
  MYR_TRY(read_order(order, &full, &shape, &world->error));
  uint32_t own = group_of_selection(world, subjects, count, &living);
  uint32_t number = own == MYR_NONE ? free_number(world) : own;
  if (!living)
    return myr_fail(&world->error, MYR_STALE, "nobody in this selection is alive");
  if (number == MYR_NONE)
    return myr_fail(&world->error, MYR_FULL, "no group is free: raise group_capacity from %u",
                    world->def.group_capacity);
  MYR_TRY(make_room_for(world, count));
  *group = number;
  MYR_TRY(queue_joins(world, number, subjects, own == MYR_NONE ? count : 0));
  return queue_order(world, number, &full);
}

/* ---- Applying ---- */

static myr_group *group_for(const myr_order *o) {
  myr_take_in_group(myr_grouping_of(o->world), o->command.index);
  return &myr_grouping_of(o->world)->groups[o->command.index];
}

static myr_fate apply_shape(myr_order *o) {
  myr_group *g = group_for(o);
  g->is_kept |= o->command.point.y != 0;
  if (g->formation == (uint32_t)o->command.point.x && g->formation != MYR_FORMATION_OFFSETS &&
      g->width == o->command.id && g->spacing == o->command.value)
    return MYR_APPLIED;
  g->formation = (uint32_t)o->command.point.x;
  g->width = (uint32_t)o->command.id;
  g->spacing = o->command.value;
  g->offset_count = 0;
  g->changes |= MYR_NEW_SHAPE;
  myr_grouping_of(o->world)->has_roster = false;
  return MYR_APPLIED;
}

static myr_fate apply_offset(myr_order *o) {
  myr_group *g = group_for(o);
  if (g->offset_count == MYR_MAX_OFFSETS) /* only in a damaged save */
    return MYR_DROPPED;
  myr_take_in_offsets(myr_grouping_of(o->world), o->command.index);
  myr_parts_of_group(o->world, o->command.index).offsets[g->offset_count++] =
      (myr_offset){o->command.point.x, o->command.point.z};
  myr_grouping_of(o->world)->has_roster = false;
  return MYR_APPLIED;
}

static myr_fate apply_group_order(myr_order *o) {
  myr_group *g = group_for(o);
  bool halts = isnan(o->command.point.x);
  g->goal = halts ? g->position : o->command.point;
  g->facing = halts || isnan(o->command.value) ? (myr_vec2){0, 0} : myr_direction(o->command.value);
  g->changes |= g->status == MYR_GROUP_MARCHING ? MYR_WAS_MARCHING : 0;
  g->stood = 0;
  g->is_under_orders = !halts;
  g->status = !halts           ? MYR_GROUP_PLANNING
              : g->point_count ? MYR_GROUP_STANDING
                               : MYR_GROUP_UNFORMED;
  g->changes |= MYR_NEW_ORDER;
  return MYR_APPLIED;
}

/* Its brain hears of that at once, so that a selection sets off together. */
static myr_fate apply_join(myr_order *o) {
  uint32_t row = myr_row_of(o->world, o->command.subject);
  if (row >= MYR_SLOT_PENDING)
    return row == MYR_SLOT_PENDING && !o->cannot_wait ? MYR_WAITS : MYR_DROPPED;
  myr_population *p = myr_population_of(o->world, o->command.subject);
  if (o->command.index != MYR_NONE)
    group_for(o);
  myr_put_in_group(p, row, o->command.index);
  myr_decide_soon(p, row, 0);
  return MYR_APPLIED;
}

static myr_fate apply_recruit(myr_order *o) {
  myr_group *g = group_for(o);
  note_recruits(g, &o->command);
  g->is_kept = true;
  myr_recruit_members(o->world, o->command.index);
  return MYR_APPLIED;
}

static myr_fate apply_group_name(myr_order *o) {
  myr_group *g = group_for(o);
  g->name = o->command.id;
  g->is_kept = true;
  return MYR_APPLIED;
}

static myr_fate apply_disband(myr_order *o) {
  myr_group *g = group_for(o);
  for (uint32_t i = 0; i < o->world->population_count; i++)
    for (uint32_t row = 0; g->count && row < myr_live(o->world->populations[i]); row++)
      if (myr_group_number(o->world->populations[i], row) == o->command.index)
        myr_put_in_group(o->world->populations[i], row, MYR_NONE);
  g->is_kept = false;
  myr_clear_group(o->world, o->command.index);
  return MYR_APPLIED;
}

static bool is_group_command(const myr_world *world, const myr_command *c) {
  if (c->index >= world->def.group_capacity)
    return c->index == MYR_NONE && c->type == MYR_COMMAND_GROUP_JOIN;
  switch (c->type) {
  case MYR_COMMAND_GROUP_SHAPE:
    return c->id <= MYR_MAX_CAPACITY && c->value >= 0.01F && c->value <= MYR_MOST_SPACING &&
           c->point.x >= 0 && c->point.x <= MYR_FORMATION_OFFSETS;
  case MYR_COMMAND_GROUP_OFFSET:
    return fabsf(c->point.x) <= MYR_MOST_SPACING && fabsf(c->point.z) <= MYR_MOST_SPACING;
  default: return myr_is_position_or_unset(c->point) && !(fabsf(c->value) > MYR_MAX_ANGLE);
  }
}

#define GROUP_COMMAND(name, apply)                                                                 \
  MYR_COMMAND_GROUP_##name, MYR_FOR_WORLD, apply, .is_sound = is_group_command,                    \
                                                  .has_spare_room = true

const myr_command_kind myr_group_commands[] = {
    {GROUP_COMMAND(SHAPE, apply_shape)},
    {GROUP_COMMAND(OFFSET, apply_offset)},
    {GROUP_COMMAND(ORDER, apply_group_order)},
    {GROUP_COMMAND(NAME, apply_group_name)},
    {GROUP_COMMAND(JOIN, apply_join), .has_subject = true},
    {GROUP_COMMAND(RECRUIT, apply_recruit)},
    {GROUP_COMMAND(DISBAND, apply_disband)},
    {0}};
