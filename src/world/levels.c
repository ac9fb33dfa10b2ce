/* Giving a running world another level. */
#include "ground/storage.h"
#include "world/world.h"

#include <string.h>

static void exchange_states(myr_world *world, myr_ground_room *room) {
  for (uint32_t i = 0; world->systems[i]; i++) {
    if (!world->systems[i]->remake)
      continue;
    void *held = room->system_states[i];
    room->system_states[i] = world->system_states[i];
    world->system_states[i] = held;
  }
}

/* The terrain keeps its address, which the game may hold. */
static void exchange_ground(myr_world *world, myr_ground_room *room) {
  myr_ground_room held = *room;
  room->arena = world->ground_arena;
  room->terrain = *world->terrain;
  room->broken_cells = world->events.cells;
  world->ground_arena = held.arena;
  *world->terrain = held.terrain;
  world->events.cells = held.broken_cells;
  exchange_states(world, room);
  MYR_EACH_HOOK (system, world, follow_ground)
    system->follow_ground(world);
}

static void free_ground_room(myr_world *world, myr_ground_room *room) {
  exchange_states(world, room);
  for (uint32_t i = 0; world->systems[i]; i++)
    if (world->systems[i]->remake && world->systems[i]->destroy && world->system_states[i])
      world->systems[i]->destroy(world);
  exchange_states(world, room);
  myr_terrain_destroy(&room->terrain);
  myr_arena_free(&room->arena);
}

myr_status myr_begin_level_change(myr_world *world, const myr_level *level,
                                  myr_ground_room *former) {
  myr_terrain_def map = myr_describe_map(world->terrain);
  myr_terrain *made;
  map.allocator = world->def.allocator;
  map.level = level;
  MYR_TRY(myr_terrain_create(&map, &made, &world->error));
  *former = (myr_ground_room){.arena = myr_arena_make(&world->def.allocator), .terrain = *made};
  for (uint32_t i = 0; world->systems[i]; i++)
    if (world->systems[i]->remake)
      former->system_states[i] = myr_arena_take(&former->arena, world->systems[i]->world_size, 1);
  if (former->arena.failed) {
    free_ground_room(world, former);
    return myr_fail_memory(&world->error, "a level");
  }
  exchange_ground(world, former);
  former->is_held = true;
  MYR_TRY(myr_ground_keep_original(world->terrain, &world->error));
  for (uint32_t i = 0; world->systems[i]; i++)
    if (world->systems[i]->remake)
      MYR_TRY(world->systems[i]->remake(world, former->system_states[i], &former->terrain,
                                        &world->error));
  return MYR_OK;
}

void myr_end_level_change(myr_world *world, myr_ground_room *former, bool is_kept) {
  if (!former->is_held)
    return;
  if (!is_kept)
    exchange_ground(world, former);
  free_ground_room(world, former);
  former->is_held = false;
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
  MYR_EACH_HOOK (system, world, adapt)
    system->adapt(world, &patch);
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
  for (uint32_t i = 0; i < world->population_count; i++) {
    myr_trait radius = myr_trait_bounds(&world->populations[i]->def.radius);
    MYR_TRY(myr_ground_admit(world->terrain, radius.low, radius.high, NULL, &world->error));
  }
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
    status = carry_ground_over(world, &former.terrain);
  if (status == MYR_OK) {
    myr_adapt_to_ground(world, &former.terrain);
    myr_notify(world, (myr_input){.type = MYR_INPUT_JUMPED});
  }
  myr_end_level_change(world, &former, status == MYR_OK);
  return status;
}
