#include "systems/obstacle/obstacle.h"

static myr_status create_obstacles(myr_world *world, myr_error *error) {
  myr_obstacles_def def;
  myr_obstacles_def_init(&def, sizeof def);
  def.allocator = world->def.allocator;
  def.capacity = world->def.obstacle_capacity;
  if (!def.capacity)
    return MYR_OK;
  MYR_TRY(myr_obstacles_create(&def, &myr_solids_of(world)->obstacles, error));
  MYR_TRY(myr_reserve_blocking(world, error));
  return myr_reserve_origins(world, &myr_solids_of(world)->origins, def.capacity, error);
}

static myr_status remake_obstacles(myr_world *world, const void *former, myr_error *error) {
  *myr_solids_of(world) = *(const myr_solids *)former;
  return myr_obstacles_of(world) ? myr_reserve_blocking(world, error) : MYR_OK;
}

static void destroy_obstacles(myr_world *world) {
  myr_obstacles_destroy(myr_obstacles_of(world));
}

/* The command's `id` is 0 for a removal, and otherwise the type plus one. */
static myr_obstacle obstacle_of(const myr_command *c) {
  return (myr_obstacle){(myr_obstacle_type)(c->id - 1),
                        c->point,
                        c->second_point,
                        c->value,
                        c->more_values[0],
                        c->more_values[1]};
}

static myr_status check_obstacle_command(const myr_world *world, const myr_command *c,
                                         myr_error *error) {
  myr_obstacle obstacle = obstacle_of(c);
  if (c->index >= world->def.obstacle_capacity)
    return myr_fail(error, MYR_INVALID,
                    "obstacle %u is beyond this world's obstacle_capacity of %u", c->index,
                    world->def.obstacle_capacity);
  return c->id ? myr_check_obstacle(&obstacle, error) : MYR_OK;
}

static bool has_obstacle(const myr_world *world, const myr_command *c) {
  return check_obstacle_command(world, c, NULL) == MYR_OK;
}

myr_status myr_world_set_obstacle(myr_world *world, uint32_t number, const myr_obstacle *obstacle) {
  myr_obstacle o = obstacle ? *obstacle : (myr_obstacle){0};
  myr_command command = {.type = MYR_COMMAND_OBSTACLE,
                         .id = obstacle ? (uint32_t)o.type + 1ULL : 0,
                         .index = number,
                         .value = o.radius,
                         .more_values = {o.tilt, o.turn},
                         .point = o.position,
                         .second_point = o.extent};
  MYR_TRY(myr_refuse_in_parallel(world));
  MYR_TRY(check_obstacle_command(world, &command, &world->error));
  return myr_enqueue(world, command);
}

static void forget_new_solids(myr_world *world) {
  myr_solids_of(world)->new_count = 0;
}

/* Past the list's room, the last box grows: that costs sweeps, and misses nobody. */
static void note_new_solid(myr_solids *solids, myr_box bounds) {
  myr_box *last = &solids->new_bounds[MYR_COUNT_OF(solids->new_bounds) - 1];
  if (solids->new_count < MYR_COUNT_OF(solids->new_bounds))
    solids->new_bounds[solids->new_count++] = bounds;
  else
    *last = myr_box_union(*last, bounds);
}

static void change_obstacle(myr_solids *solids, uint32_t number, const myr_obstacle *obstacle) {
  const void *old = myr_obstacles_get(solids->obstacles, number);
  bool is_news = obstacle && (!old || memcmp(old, (const void *)obstacle, sizeof *obstacle) != 0);
  myr_put_obstacle(solids->obstacles, number, obstacle);
  if (is_news)
    note_new_solid(solids, myr_bounds_of_solid(&solids->obstacles->solids[number]));
}

static myr_fate apply_obstacle(myr_order *o) {
  const myr_command *c = &o->command;
  myr_obstacle obstacle = obstacle_of(c);
  change_obstacle(myr_solids_of(o->world), c->index, c->id ? &obstacle : NULL);
  myr_block_walkers(o->world, c->index, true);
  myr_solids_of(o->world)->origins.of[c->index] = MYR_SET_BY_GAME;
  return MYR_APPLIED;
}

static void note_lost_obstacles(myr_patch *patch) {
  const myr_solids *old = myr_solids_of(patch->old);
  uint32_t lost = 0;
  for (uint32_t number = patch->model->def.obstacle_capacity; number < old->origins.count; number++)
    lost += old->origins.of[number] == MYR_SET_BY_GAME && myr_obstacles_get(old->obstacles, number);
  myr_leave_out(patch, MYR_OMITTED_OBSTACLES, lost, "", "");
}

static void take_patched_obstacles(myr_world *world, myr_patch *patch) {
  myr_solids *solids = myr_solids_of(world);
  const myr_solids *model = myr_solids_of(patch->model);
  for (uint32_t number = 0; number < solids->origins.count; number++)
    if (myr_take_patched_origin(&solids->origins, &myr_solids_of(patch->old)->origins,
                                &model->origins, number))
      change_obstacle(solids, number, myr_obstacles_get(model->obstacles, number));
  myr_settle_blocking(world);
  if (world->terrain && !patch->ground_differs)
    myr_ground_heed_covers(world->terrain, patch->old_terrain);
}

const myr_obstacles *myr_world_obstacles(const myr_world *world) {
  return myr_obstacles_of(world);
}

myr_status myr_world_sweep(myr_world *world, const myr_sweep *sweeps, uint32_t count,
                           myr_sweep_hit *hits) {
  MYR_TRY(myr_refuse_in_parallel(world));
  if (!myr_obstacles_of(world))
    return myr_fail(&world->error, MYR_INVALID, "this world's obstacle_capacity is 0");
  return myr_obstacles_sweep(myr_obstacles_of(world), sweeps, count, hits, &world->error);
}

static void visit_obstacles(const myr_world *world, myr_visitor *visitor) {
  if (!myr_obstacles_of(world))
    return;
  myr_obstacles_visit(myr_obstacles_of(world), visitor);
  myr_visit_origins(&myr_solids_of(world)->origins, "obstacle_origins", visitor);
}

static void settle_obstacles(myr_world *world) {
  if (myr_obstacles_of(world))
    myr_obstacles_settle(myr_obstacles_of(world));
  myr_settle_blocking(world);
}

static const char *find_obstacle_flaw(const myr_world *world) {
  const myr_obstacles *obstacles = myr_obstacles_of(world);
  return obstacles && !myr_obstacles_are_sound(obstacles) ? "its obstacles are impossible" : NULL;
}

static const myr_command_kind obstacle_commands[] = {
    {MYR_COMMAND_OBSTACLE, MYR_FOR_WORLD, apply_obstacle, .is_sound = has_obstacle}, {0}};

const myr_system myr_obstacle_system = {
    .commands = obstacle_commands,
    .stages = {[MYR_STAGE_COMMANDS] = {.begin = forget_new_solids}},
    .world_size = sizeof(myr_solids),
    .create = create_obstacles,
    .destroy = destroy_obstacles,
    .remake = remake_obstacles,
    .visit_world = visit_obstacles,
    .settle = settle_obstacles,
    .find_world_flaw = find_obstacle_flaw,
    .patch_world = note_lost_obstacles,
    .adapt_ground = take_patched_obstacles};
