/* Adding populations and actors to a world and removing them, with the storage that they share. */
#include "crowd/crowd.h"
#include "space/spatial_hash.h"
#include "world/flight.h"

#include <string.h>

enum { LEAST_AUTOMATIC_CAPACITY = 1024, SPARE_BODIES = 64 };
#define ENDLESS_SPAWN 50.0F /* metres from zero, where there is no terrain and no area */

void myr_population_free(myr_population *p) {
  if (!p)
    return;
  myr_binding_release(p->binding);
  myr_binding_release(p->next_binding);
  myr_sight_destroy(p->sight);
  myr_arena_free(&p->arena);
}

static void list_populations(myr_world *world) {
  world->population_count = world->seen_categories = 0;
  for (uint32_t i = 0; i < world->slot_count; i++)
    if (world->slots[i].population) {
      world->populations[world->population_count++] = world->slots[i].population;
      world->seen_categories |= world->slots[i].population->def.sees;
    }
  for (uint32_t i = 0; i < world->population_count; i++) {
    myr_binding_link(world->populations[i]->binding);
    myr_binding_link(world->populations[i]->next_binding);
  }
}

/* Spare room saves a large crowd from being made again for every actor. */
static myr_status fit_crowd(myr_world *world, uint32_t bodies, bool anticipates) {
  uint32_t has = world->crowd ? world->crowd->def.capacity : 0;
  if (world->crowd && bodies <= has && has <= bodies + SPARE_BODIES &&
      anticipates == world->crowd->def.anticipates)
    return MYR_OK;
  myr_crowd_def def = {
      sizeof def,      world->def.allocator, bodies + SPARE_BODIES, world->def.simd,
      world->def.jobs, anticipates,          world->def.look_ahead, world->def.horizon};
  myr_crowd *crowd;
  MYR_TRY(myr_crowd_create(&def, &crowd, &world->error));
  myr_crowd_destroy(world->crowd);
  world->crowd = crowd;
  return MYR_OK;
}

static myr_status fit_targets(myr_world *world, uint32_t targets) {
  if (world->targets && targets <= world->targets->capacity &&
      world->targets->capacity <= targets + SPARE_BODIES)
    return MYR_OK;
  myr_spatial_hash_def def = {sizeof def, world->def.allocator, targets + SPARE_BODIES, 1, 1};

  myr_spatial_hash *hash;
  MYR_TRY(myr_spatial_hash_create(&def, &hash, &world->error));
  myr_spatial_hash_destroy(world->targets);
  world->targets = hash;
  return MYR_OK;
}

static myr_status fit_shared_storage(myr_world *world) {
  uint32_t bodies = 0, targets = 0;
  bool anticipates = false;
  for (uint32_t i = 0; i < world->population_count; i++) {
    const myr_population_def *def = &world->populations[i]->def;
    bodies += def->avoidance == MYR_AVOID_NONE ? 0 : def->capacity;
    anticipates |= def->avoidance == MYR_AVOID_ANTICIPATE;
    targets += def->category & world->seen_categories ? def->capacity : 0;
  }
  MYR_TRY(myr_fit_events(world, world->def.budgets[MYR_WORK_LIFECYCLE]));
  MYR_TRY(fit_crowd(world, bodies, anticipates));
  return fit_targets(world, targets);
}

/* The world's own lists only grow. They are small, and generations must outlive their populations.
 */
static myr_status finish_growing(myr_world *world, size_t reserved_before) {
  world->stats.reserved_bytes += world->arena.reserved - reserved_before;
  bool failed = world->arena.failed;
  world->arena.failed = false; /* the world lives on, and may be asked again */
  return failed ? myr_fail_memory(&world->error, "a population") : MYR_OK;
}

myr_status myr_reserve_slots(myr_world *world, uint32_t count) {
  if (count <= world->slot_capacity)
    return MYR_OK;
  myr_arena *arena = &world->arena;
  size_t reserved = arena->reserved;
  uint32_t larger = myr_power_of_two(myr_max_u32(count, 8));
  myr_population_slot *slots = MYR_TAKE(arena, myr_population_slot, larger);
  myr_population **populations = MYR_TAKE(arena, myr_population *, larger);
  myr_bodies *bodies = MYR_TAKE(arena, myr_bodies, larger);
  MYR_TRY(finish_growing(world, reserved));
  if (world->slot_count)
    memcpy(slots, world->slots, world->slot_count * sizeof *slots);
  world->slots = slots;
  world->populations = populations;
  world->bodies = bodies;
  world->slot_capacity = larger;
  list_populations(world);
  return MYR_OK;
}

static myr_status reserve_reports(myr_world *world, uint32_t capacity) {
  uint32_t count =
      myr_min_u32(myr_power_of_two(capacity) * MYR_MAX_TRACKS, MYR_MINDS_A_JOB * MYR_JOBS_A_WAVE);
  if (count <= world->report_capacity)
    return MYR_OK;
  size_t reserved = world->arena.reserved;
  myr_report *reports = MYR_TAKE(&world->arena, myr_report, count);
  MYR_TRY(finish_growing(world, reserved));
  world->reports = reports;
  world->report_capacity = count;
  return MYR_OK;
}

static myr_status settle_spawn_area(myr_world *world, myr_population_def *def) {
  myr_area *area = &def->spawn;
  myr_trait radius = myr_trait_bounds(&def->radius);
  if (!myr_ground_has_walls(world->ground) && area->x0 == -MYR_MAX_COORDINATE &&
      area->x1 == MYR_MAX_COORDINATE)
    *area = (myr_area){-ENDLESS_SPAWN, -ENDLESS_SPAWN, ENDLESS_SPAWN, ENDLESS_SPAWN};
  return myr_ground_admit(world->terrain, radius.low, radius.high,
                          def->placement_count < def->count ? area : NULL, &world->error);
}

static myr_status add_sight(myr_population *p) {
  const myr_population_def *def = &p->def;
  myr_sight_def sight;
  myr_sight_def_init(&sight, sizeof sight);
  sight.allocator = p->world->def.allocator;
  sight.categories = def->sees;
  sight.field_of_view = def->field_of_view;
  sight.memory_capacity = def->memory_capacity;
  sight.memory_seconds = def->memory_seconds;
  sight.candidates = myr_max_u32(sight.candidates, def->memory_capacity);
  sight.ray_capacity = myr_max_u32(def->ray_capacity, sight.candidates);
  sight.interval =
      def->think_interval * 1.25F; /* past any jitter: deciding brings a look forward */
  uint64_t before = p->world->stats.reserved_bytes;
  MYR_TRY(myr_sight_create(&sight, &p->sight, &p->world->error));
  p->sight_bytes = p->world->stats.reserved_bytes - before;
  return MYR_OK;
}

static myr_status furnish_population(myr_population *p, const myr_population_slot *slot) {
  myr_world *world = p->world;
  const myr_brain *brain = p->def.brain;
  myr_copy_population_def(&p->arena, &p->def);
  myr_wrap_game_tasks(p);
  if (!p->arena.failed)
    myr_reserve_storage(p, myr_max_u32(slot->first_member_generation, 1));
  if (p->arena.failed)
    return myr_fail_memory(&world->error, "a population");
  p->state.requested = p->def.count;
  if (p->def.sees)
    MYR_TRY(add_sight(p));
  MYR_TRY(fit_shared_storage(world));
  if (brain)
    MYR_TRY(myr_binding_create(p, brain, false, &p->binding, &world->error));
  return settle_spawn_area(world, &p->def); /* last, as only it can undo its clearances */
}

static myr_status refuse_mid_tick(myr_world *world) {
  return myr_refuse_mid_tick(world, "populations cannot be added or destroyed");
}

static void announce_change(myr_world *world) {
  world->population_changes++;
  myr_notify(world, (myr_input){.type = MYR_INPUT_JUMPED, .index = true});
}

static void remove_population(myr_world *world, myr_population *p) {
  world->slots[p->host.members.population.index].population = NULL;
  while (world->slot_count && !world->slots[world->slot_count - 1].population &&
         !world->slots[world->slot_count - 1].generation)
    world->slot_count--;
  myr_population_free(p);
  list_populations(world);
  myr_error kept = world->error;
  fit_shared_storage(world); /* if it cannot shrink, what there is still serves */
  world->error = kept;
}

myr_status myr_add_population_at(myr_world *world, const myr_population_def *def, bool is_actor,
                                 uint32_t index) {
  MYR_TRY(myr_check_population_def(def, world->terrain, &world->error));
  if (myr_world_find_population(world, def->name).generation)
    return myr_fail(&world->error, MYR_INVALID, "the name '%s' is already taken", def->name);
  uint32_t capacity = def->capacity;
  for (uint32_t i = 0; i < world->population_count; i++)
    capacity += world->populations[i]->def.capacity;
  MYR_TRY(myr_check_range(capacity, 1, MYR_MAX_WORLD_CAPACITY, "the capacity of all populations",
                          &world->error));
  MYR_TRY(myr_reserve_slots(world, index + 1));
  MYR_TRY(reserve_reports(world, def->capacity));
  myr_population *p = MYR_NEW(&world->def.allocator, myr_population);
  if (!p)
    return myr_fail_memory(&world->error, "a population");
  myr_population_slot *slot = &world->slots[index];
  p->world = p->host.members.world = world;
  p->def = *def;
  p->def.avoidance = def->flies ? MYR_AVOID_NONE : def->avoidance;
  p->is_actor = is_actor;
  p->host.members.population = (myr_population_id){world->tag, index, slot->generation + 1};
  slot->population = p;
  world->slot_count = myr_max_u32(world->slot_count, index + 1);
  list_populations(world);
  myr_status status = furnish_population(p, slot);
  if (status != MYR_OK) {
    remove_population(world, p);
    return status;
  }
  slot->generation++;
  if (p->binding)
    p->state.brain_serial = ++world->state.binding_serial;
  return MYR_OK;
}

static myr_status add_to_world(myr_world *world, const myr_population_def *def, bool is_actor,
                               myr_population **added) {
  uint32_t index = 0;
  while (index < world->slot_count && world->slots[index].population)
    index++;
  if (index == MYR_MAX_POPULATIONS)
    return myr_fail(&world->error, MYR_FULL, "a world holds at most %d populations and actors",
                    MYR_MAX_POPULATIONS);
  MYR_TRY(myr_add_population_at(world, def, is_actor, index));
  *added = world->slots[index].population;
  announce_change(world);
  return MYR_OK;
}

myr_status myr_world_add_population(myr_world *world, const myr_population_def *def,
                                    myr_population_id *population) {
  myr_population_def full;
  myr_population *p;
  if (population)
    *population = (myr_population_id){0};
  myr_population_def_init(&full, sizeof full);
  MYR_TRY(refuse_mid_tick(world));
  MYR_TRY(myr_sized_read(&full, sizeof full, def, "myr_population_def", &world->error));
  if (full.capacity == MYR_AUTOMATIC)
    full.capacity =
        myr_max_u32(myr_min_u32(full.count, MYR_MAX_CAPACITY), LEAST_AUTOMATIC_CAPACITY);
  MYR_TRY(add_to_world(world, &full, false, &p));
  if (population)
    *population = p->host.members.population;
  return MYR_OK;
}

myr_status myr_world_add_actor(myr_world *world, const myr_population_def *def, myr_vec3 position,
                               myr_subject *actor) {
  myr_population_def full;
  myr_population *p;
  if (actor)
    *actor = (myr_subject){0};
  myr_actor_def_init(&full, sizeof full);
  MYR_TRY(refuse_mid_tick(world));
  MYR_TRY(myr_sized_read(&full, sizeof full, def, "myr_population_def", &world->error));
  full.capacity = full.count = full.placement_count = 1;
  full.placements = &(myr_placement){.position = position};
  MYR_TRY(add_to_world(world, &full, true, &p));
  p->def.events = 0;
  myr_spawn(p, myr_take_slot(p), NULL);
  p->def.events = full.events;
  if (actor)
    *actor = myr_members_subject(&p->host.members, 0);
  return MYR_OK;
}

myr_status myr_world_remove_population(myr_world *world, myr_population_id population) {
  myr_population *p;
  MYR_TRY(refuse_mid_tick(world));
  MYR_TRY(myr_get_population(world, population, &p));
  announce_change(world);
  myr_cancel_tasks(p, NULL, myr_live(p));
  myr_forget_program(p);
  for (uint32_t row = 0; p->host.perchers.phases && row < myr_live(p); row++)
    myr_drop_perch(p, row);
  myr_population_slot *slot = &world->slots[population.index];
  for (uint32_t i = 0; i < p->def.capacity; i++)
    slot->first_member_generation =
        myr_max_u32(slot->first_member_generation, p->generation[i] + 1);
  remove_population(world, p);
  return MYR_OK;
}
