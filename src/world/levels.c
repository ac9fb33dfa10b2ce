/* Giving a running world another level. */
#include "ground/storage.h"
#include "world/world.h"

/* The terrain keeps its address, which the game may hold. */
static void exchange_ground(myr_world *world, myr_ground_room *room) {
  myr_ground_room held = *room;
  room->ground = (myr_former_ground){world->ground_arena, *world->terrain, true};
  room->broken_cells = world->events.cells;
  world->ground_arena = held.ground.arena;
  *world->terrain = held.ground.terrain;
  world->events.cells = held.broken_cells;
  for (uint32_t i = 0; world->systems[i]; i++)
    if (world->systems[i]->remake) {
      room->system_states[i] = world->system_states[i];
      world->system_states[i] = held.system_states[i];
    }
  MYR_EACH_HOOK (system, world, follow_ground)
    system->follow_ground(world);
}

myr_status myr_begin_level_change(myr_world *world, const myr_level *level,
                                  myr_ground_room *former) {
  myr_terrain_def map = myr_describe_map(world->terrain);
  myr_terrain *made;
  map.allocator = world->def.allocator;
  map.level = level;
  MYR_TRY(myr_terrain_create(&map, &made, &world->error));
  myr_former_ground *ground = &former->ground;
  *ground = (myr_former_ground){myr_arena_make(&world->def.allocator), *made, true};
  for (uint32_t i = 0; world->systems[i]; i++)
    if (world->systems[i]->remake)
      former->system_states[i] = myr_arena_take(&ground->arena, world->systems[i]->world_size, 1);
  if (ground->arena.failed) {
    myr_free_former_ground(ground);
    return myr_fail_memory(&world->error, "a level");
  }
  exchange_ground(world, former);
  MYR_TRY(myr_ground_keep_original(world->terrain, &world->error));
  for (uint32_t i = 0; world->systems[i]; i++)
    if (world->systems[i]->remake)
      MYR_TRY(world->systems[i]->remake(world, former->system_states[i], &world->error));
  return MYR_OK;
}

void myr_end_level_change(myr_world *world, myr_ground_room *former, bool is_kept) {
  myr_stored_event event;
  if (!former->ground.is_held)
    return;
  if (!is_kept)
    exchange_ground(world, former);
  for (uint32_t i = 0; world->systems[i]; i++)
    if (world->systems[i]->discard)
      world->systems[i]->discard(former->system_states[i]);
  if (is_kept && !world->former_ground.is_held && myr_read_event(world, 0, &event))
    world->former_ground = former->ground;
  else
    myr_free_former_ground(&former->ground);
}

void myr_adapt_world(myr_world *world, myr_patch *patch) {
  MYR_EACH_HOOK (system, world, adapt_ground)
    system->adapt_ground(world, patch);
  MYR_EACH_HOOK (system, world, adapt)
    system->adapt(world, patch);
}

/* A patch that changes nothing but the ground needs no second world. */
void myr_adapt_to_ground(myr_world *world, const myr_terrain *former) {
  myr_patch patch = {.old = world, .model = world, .old_terrain = former, .ground_differs = true};
  for (uint32_t i = 0; i < MYR_MAX_MATERIALS; i++)
    patch.materials[i] = i;
  uint64_t mode = myr_float_mode_enter();
  MYR_EACH_HOOK (system, world, patch_world)
    system->patch_world(&patch);
  for (uint32_t i = 0; i < world->population_count; i++)
    MYR_EACH_HOOK_OF (system, world->populations[i], patch)
      system->patch(world->populations[i], world->populations[i], &patch);
  MYR_EACH_HOOK (system, world, settle)
    system->settle(world);
  myr_adapt_world(world, &patch);
  myr_float_mode_leave(mode);
}

static myr_status carry_ground_over(myr_world *world, const myr_terrain *former) {
  myr_material materials[MYR_MAX_MATERIALS];
  for (uint32_t i = 0; i < MYR_MAX_MATERIALS; i++)
    materials[i] = i;
  myr_arena scratch = myr_arena_make(&world->host_allocator);
  uint64_t mode = myr_float_mode_enter();
  bool has_memory =
      myr_ground_carry_edits(world->terrain, former, former, materials, &scratch, NULL);
  myr_float_mode_leave(mode);
  myr_arena_free(&scratch);
  if (!has_memory)
    return myr_fail_memory(&world->error, "a level");
  for (uint32_t i = 0; i < world->population_count; i++)
    MYR_TRY(myr_ground_admit(world->terrain, myr_radii_of(&world->populations[i]->def), 0, NULL,
                             &world->error));
  myr_ground_succeed(world->terrain, former);
  return MYR_OK;
}

myr_status myr_world_set_level(myr_world *world, const myr_level *level) {
  MYR_TRY(myr_refuse_mid_tick(world, "the level cannot be changed"));
  if (!level)
    return myr_fail(&world->error, MYR_INVALID, "the level is NULL");
  if (!myr_ground_has_floors(world->ground))
    return myr_fail(&world->error, MYR_INVALID,
                    "this world was not made on a level, so it cannot be given another");
  if (myr_ground_is_on(world->terrain, level))
    return MYR_OK;
  myr_ground_room former = {0};
  myr_status status = myr_begin_level_change(world, level, &former);
  if (status == MYR_OK)
    status = carry_ground_over(world, &former.ground.terrain);
  if (status == MYR_OK) {
    myr_adapt_to_ground(world, &former.ground.terrain);
    myr_notify(world, (myr_input){.type = MYR_INPUT_JUMPED});
  }
  myr_end_level_change(world, &former, status == MYR_OK);
  return status;
}
