/* A world's obstacles and perches, and the commands that change them. */
#include "world/flight.h"

#include <string.h>

myr_status myr_reserve_scenery(myr_world *world, myr_error *error) {
  myr_obstacles_def obstacles;
  myr_perches_def perches;
  myr_obstacles_def_init(&obstacles, sizeof obstacles);
  myr_perches_def_init(&perches, sizeof perches);
  obstacles.allocator = perches.allocator = world->def.allocator;
  obstacles.capacity = world->def.obstacle_capacity;
  perches.capacity = world->def.perch_capacity;
  perches.cell_size = world->def.perch_cell_size;
  if (obstacles.capacity)
    MYR_TRY(myr_obstacles_create(&obstacles, &world->obstacles, error));
  return perches.capacity ? myr_perches_create(&perches, &world->perches, error) : MYR_OK;
}

/* A command has room for one number, and two more go in `other`. Its `id` is 0 for a removal, and
 * otherwise the type or the tags, plus one. */
static uint64_t pack_floats(float first, float second) {
  uint32_t bits[2];
  memcpy(&bits[0], &first, sizeof first);
  memcpy(&bits[1], &second, sizeof second);
  return (uint64_t)bits[1] << 32 | bits[0];
}

static float unpack_float(uint64_t both, uint32_t which) {
  uint32_t bits = (uint32_t)(both >> 32 * which);
  float number;
  memcpy(&number, &bits, sizeof number);
  return number;
}

static myr_obstacle obstacle_of(const myr_command *c) {
  return (myr_obstacle){(myr_obstacle_type)(c->id - 1),
                        c->point,
                        c->second_point,
                        c->value,
                        unpack_float(c->other, 0),
                        unpack_float(c->other, 1)};
}

static myr_perch perch_of(const myr_command *c) {
  return (myr_perch){c->point,
                     c->second_point,
                     c->value,
                     (uint32_t)(c->id - 1),
                     unpack_float(c->other, 0),
                     unpack_float(c->other, 1)};
}

static myr_status check(const myr_world *world, const myr_command *c, myr_error *error) {
  bool is_perch = c->type == MYR_COMMAND_PERCH;
  const char *what = is_perch ? "perch" : "obstacle";
  uint32_t capacity = is_perch ? world->def.perch_capacity : world->def.obstacle_capacity;
  myr_obstacle obstacle = obstacle_of(c);
  myr_perch perch = perch_of(c);
  if (c->index >= capacity)
    return myr_fail(error, MYR_INVALID, "%s %u is beyond this world's %s_capacity of %u", what,
                    c->index, what, capacity);
  if (!c->id)
    return MYR_OK;
  return is_perch ? myr_check_perch(&perch, error) : myr_check_obstacle(&obstacle, error);
}

bool myr_scenery_command_is_sound(const myr_world *world, const myr_command *command) {
  return check(world, command, NULL) == MYR_OK;
}

static myr_status enqueue(myr_world *world, myr_command command) {
  MYR_TRY(myr_refuse_in_parallel(world));
  MYR_TRY(check(world, &command, &world->error));
  return myr_enqueue(world, command);
}

myr_status myr_world_set_obstacle(myr_world *world, uint32_t number, const myr_obstacle *obstacle) {
  myr_obstacle o = obstacle ? *obstacle : (myr_obstacle){0};
  return enqueue(world,
                 (myr_command){obstacle ? (uint32_t)o.type + 1ULL : 0, pack_floats(o.tilt, o.turn),
                               MYR_COMMAND_OBSTACLE, 0, number, o.radius, o.position, o.extent});
}

myr_status myr_world_set_perch(myr_world *world, uint32_t number, const myr_perch *perch) {
  myr_perch p = perch ? *perch : (myr_perch){0};
  return enqueue(world,
                 (myr_command){perch ? p.tags + 1ULL : 0, pack_floats(p.max_radius, p.exclusion),
                               MYR_COMMAND_PERCH, 0, number, p.facing, p.position, p.normal});
}

/* Past the list's room, the last box grows: that costs sweeps, and misses nobody. */
static void note_new_solid(myr_world *world, myr_box bounds) {
  myr_box *last = &world->new_solids[MYR_COUNT_OF(world->new_solids) - 1];
  if (world->new_solid_count < MYR_COUNT_OF(world->new_solids))
    world->new_solids[world->new_solid_count++] = bounds;
  else
    *last = myr_box_union(*last, bounds);
}

static void rouse_holder(const myr_world *world, uint32_t number) {
  uint64_t holder = myr_perches_lease(world->perches, number).holder;
  if (holder)
    myr_population_of(world, holder)->host.perchers.own[myr_row_of(world, holder)].flags &=
        (uint8_t)~MYR_IS_STILL;
}

void myr_apply_scenery(myr_world *world, const myr_command *command) {
  myr_obstacle obstacle = obstacle_of(command);
  myr_perch perch = perch_of(command);
  if (command->type == MYR_COMMAND_PERCH) {
    rouse_holder(world, command->index);
    myr_put_perch(world->perches, command->index, command->id ? &perch : NULL);
    return;
  }
  const void *old = myr_obstacles_get(world->obstacles, command->index);
  bool is_news =
      command->id && (!old || memcmp(old, (const void *)&obstacle, sizeof obstacle) != 0);
  myr_put_obstacle(world->obstacles, command->index, command->id ? &obstacle : NULL);
  if (is_news)
    note_new_solid(world, myr_bounds_of_solid(&world->obstacles->solids[command->index]));
}

void myr_finish_scenery(myr_world *world) {
  if (world->perches)
    myr_perches_update(world->perches, world->state.now);
  for (uint32_t i = 0; world->new_solid_count && i < world->population_count; i++)
    if (world->populations[i]->def.flies)
      myr_void_sweeps_in(world->populations[i], world->new_solids, world->new_solid_count);
  world->new_solid_count = 0;
}

const myr_obstacles *myr_world_obstacles(const myr_world *world) {
  return world->obstacles;
}

myr_status myr_world_sweep(myr_world *world, const myr_sweep *sweeps, uint32_t count,
                           myr_sweep_hit *hits) {
  MYR_TRY(myr_refuse_in_parallel(world));
  if (!world->obstacles)
    return myr_fail(&world->error, MYR_INVALID, "this world's obstacle_capacity is 0");
  return myr_obstacles_sweep(world->obstacles, sweeps, count, hits, &world->error);
}

const myr_perches *myr_world_perches(const myr_world *world) {
  return world->perches;
}

myr_subject myr_world_perch_holder(const myr_world *world, uint32_t number) {
  return myr_subject_of(world, myr_perches_lease(world->perches, number).holder);
}
