/* Making and freeing a world, and its figures. */
#include "world/world.h"

#include "base/simd.h"
#include "crowd/crowd.h"
#include "ground/storage.h"
#include "route/flow_pool.h"
#include "systems/list.h"

#include <string.h>

void myr_world_def_init(myr_world_def *def, size_t size) {
  myr_world_def full = {.seed = 1,
                        .max_dt = 0.1F,
                        .command_capacity = 4096,
                        .event_capacity = 32768,
                        .inbox_capacity = 64,
                        .noise_lifetime = 2,
                        .route_node_capacity = 65536,
                        .field_capacity = MYR_AUTOMATIC,
                        .look_ahead = MYR_USUAL_LOOK_AHEAD,
                        .horizon = MYR_USUAL_HORIZON,
                        .perch_cell_size = 3,
                        .cost_zone_capacity = 256};
  memset(full.budgets, 0xff, sizeof full.budgets);
  full.budgets[MYR_WORK_ROUTES] = full.budgets[MYR_WORK_ROUTE_NODES] = MYR_AUTOMATIC;
  full.budgets[MYR_WORK_FIELD_CELLS] = MYR_AUTOMATIC;
  full.budgets[MYR_WORK_POINTS] = 8192;
  full.budgets[MYR_WORK_DECISIONS] = full.budgets[MYR_WORK_PERCEPTION] = MYR_AUTOMATIC;
  full.budgets[MYR_WORK_SWEEPS] = full.budgets[MYR_WORK_SLOT_SCANS] = MYR_AUTOMATIC;
  full.budgets[MYR_WORK_LIFECYCLE] = MYR_AUTOMATIC;
  myr_sized_write(def, size, &full, sizeof full);
}

const char *myr_work_name(myr_work work) {
  static const char *const names[] = {"decisions",   "perception", "rays",        "routes",
                                      "route_nodes", "lifecycle",  "field_cells", "plan_nodes",
                                      "sweeps",      "slot_scans", "influence",   "points"};
  return (uint32_t)work < MYR_COUNT_OF(names) ? names[work] : NULL;
}

static void *counting_allocate(void *context, size_t size, size_t alignment) {
  myr_world *world = context;
  void *memory = world->host_allocator.allocate(world->host_allocator.context, size, alignment);
  world->stats.reserved_bytes += memory ? size : 0;
  world->stats.allocations_while_stepping += myr_is_mid_tick(world);
  return memory;
}

static void counting_release(void *context, void *memory, size_t size) {
  myr_world *world = context;
  world->stats.reserved_bytes -= size;
  if (world->host_allocator.release)
    world->host_allocator.release(world->host_allocator.context, memory, size);
}

static uint32_t suited_budget(const myr_world *world, myr_work work, uint32_t cap) {
  return work == MYR_WORK_FIELD_CELLS && cap == MYR_AUTOMATIC
             ? myr_usual_flow_budget(world->terrain)
             : cap;
}

/* The world keeps the terrain's struct, and the terrain's own arena keeps the rest. */
static myr_status take_terrain(myr_world *world, myr_terrain_def *map, myr_error *error) {
  const myr_world_def *def = &world->def;
  myr_terrain *place = myr_world_take(world, 1, sizeof *place), *made;
  if (!place)
    return myr_fail_memory(error, "a world");
  if (map)
    map->allocator = def->allocator;
  MYR_TRY(map ? myr_terrain_create(map, &made, error)
              : myr_terrain_copy(def->terrain, &def->allocator, &made, error));
  *place = *made;
  world->terrain = place;
  MYR_TRY(myr_ground_keep_original(world->terrain, error));
  world->first_map = myr_ground_first_map(world->terrain);
  return MYR_OK;
}

static myr_status reserve(myr_world *world, myr_terrain_def *map, myr_error *error) {
  const myr_world_def *def = &world->def;
  if (def->game_state_size)
    world->game_state = myr_arena_take(&world->arena, def->game_state_size, 1);
  world->ground_arena = myr_arena_make(&def->allocator);
  for (uint32_t i = 0; world->systems[i]; i++)
    world->system_states[i] =
        myr_arena_take(world->systems[i]->remake ? &world->ground_arena : &world->arena,
                       world->systems[i]->world_size, 1);
  if (world->arena.failed || world->ground_arena.failed)
    return myr_fail_memory(error, "a world");
  world->stats.reserved_bytes += world->arena.reserved;
  MYR_TRY(myr_reserve_queue(world, 0, error));
  if (map || def->terrain)
    MYR_TRY(take_terrain(world, map, error));
  world->def.terrain = world->terrain;
  world->ground = (myr_ground){world->terrain, 0, def->request_routes != NULL};
  world->def.budgets[MYR_WORK_FIELD_CELLS] =
      suited_budget(world, MYR_WORK_FIELD_CELLS, def->budgets[MYR_WORK_FIELD_CELLS]);
  myr_list_command_kinds(world);
  MYR_EACH_HOOK (system, world, create)
    MYR_TRY(system->create(world, error));
  MYR_TRY(myr_reserve_plans(world, error));
  return myr_reserve_events(world, error);
}

myr_status myr_world_create(const myr_world_def *def, myr_world **world, myr_error *error) {
  return myr_create_world_on(def, NULL, world, error);
}

myr_status myr_create_world_on(const myr_world_def *def, myr_terrain_def *map, myr_world **world,
                               myr_error *error) {
  *world = NULL;
  myr_world_def full;
  myr_world_def_init(&full, sizeof full);
  MYR_TRY(myr_sized_read(&full, sizeof full, def, "myr_world_def", error));
  MYR_TRY(myr_simd_resolve(&full.simd, error));
  MYR_TRY(myr_check_range(full.max_dt, 0.001F, 10, "max_dt", error));
  MYR_TRY(myr_check_anticipation(full.look_ahead, full.horizon, error));
  MYR_TRY(myr_check_range(full.command_capacity, 1, 1 << 24, "command_capacity", error));
  MYR_TRY(myr_check_range(full.event_capacity, 0, 1 << 24, "event_capacity", error));
  MYR_TRY(myr_check_range(full.game_state_size, 0, 1 << 28, "game_state_size", error));
  myr_world *made = MYR_NEW(&full.allocator, myr_world);
  if (!made)
    return myr_fail_memory(error, "a world");
  made->host_allocator = made->arena.allocator;
  made->def = full;
  made->def.allocator = (myr_allocator){counting_allocate, counting_release, made};
  /* With no global counter, its address is what tells a world from any other alive. */
  uint64_t address = (uintptr_t)made / 4096;
  _Static_assert(sizeof(myr_world) >= 4096, "two worlds must not share a page number");
  made->tag = full.tag ? full.tag : myr_max_u32((uint32_t)(address ^ address >> 32), 1);
  made->stats.simd = full.simd;
  made->systems = myr_systems;
  myr_status status = reserve(made, map, error);

  if (status == MYR_OK)
    *world = made;
  else
    myr_world_destroy(made);
  return status;
}

void myr_world_destroy(myr_world *world) {
  if (!world)
    return;
  myr_dismiss_listeners(&world->listeners);
  myr_dismiss_listeners(&world->dependents);
  /* Every task is cancelled first, since its callback may look at another population. */
  for (uint32_t i = 0; !world->is_headless && i < world->population_count; i++)
    myr_cancel_tasks(world->populations[i], NULL, myr_live(world->populations[i]));
  for (uint32_t i = 0; i < world->population_count; i++)
    myr_population_free(world->populations[i]);
  myr_arena_free(&world->events.unpacked);
  myr_arena_free(&world->events.enlarged);
  myr_arena_free(&world->scratch.arena);
  myr_arena_free(&world->queue_arena);
  myr_arena_free(&world->omissions.arena);
  for (uint32_t i = 0; world->systems[i]; i++)
    if (world->system_states[i] && world->systems[i]->destroy)
      world->systems[i]->destroy(world);
  myr_terrain_destroy(world->terrain);
  myr_arena_free(&world->ground_arena);
  myr_free_former_ground(&world->former_ground);
  myr_arena_free(&world->arena);
}

const myr_error *myr_world_error(const myr_world *world) {
  return &world->error;
}

const myr_terrain *myr_world_terrain(const myr_world *world) {
  return world->terrain;
}

void *myr_world_context(const myr_world *world) {
  return world->def.context;
}

uint64_t myr_world_seed(const myr_world *world) {
  return world->def.seed;
}

void *myr_world_game_state(myr_world *world) {
  return world->game_state;
}

myr_status myr_world_set_budget(myr_world *world, myr_work work, uint32_t cap) {
  MYR_TRY(myr_refuse_in_parallel(world));
  if (!myr_work_name(work))
    return myr_fail(&world->error, MYR_INVALID, "%d is not a kind of work", (int)work);

  world->def.budgets[work] = cap = suited_budget(world, work, cap);
  myr_notify(world, (myr_input){.type = MYR_INPUT_BUDGET, .index = work, .id = cap});
  return MYR_OK;
}

uint32_t myr_world_budget(const myr_world *world, myr_work work) {
  return myr_work_name(work) ? world->def.budgets[work] : 0;
}

const myr_stats *myr_world_stats(const myr_world *world) {
  return &world->stats;
}

void myr_world_reset_stats(myr_world *world) {
  myr_stats fresh = {.simd = world->stats.simd, .reserved_bytes = world->stats.reserved_bytes};
  memcpy(fresh.work, world->stats.work, sizeof fresh.work); /* the last tick is still the last */
  world->stats = fresh;
}
