/* Adding populations and actors to a world and removing them, with the storage that they share. */
#include "world/world.h"

#include <string.h>

enum { LEAST_AUTOMATIC_CAPACITY = 1024 };
/* Members. With these, a full world is still within what a crowd can hold. */
enum { MOST_SPARE = 1 << 19 };
#define ENDLESS_SPAWN 50.0F /* metres from zero, where there is no terrain and no area */

void myr_population_free(myr_population *p) {
  if (!p)
    return;
  myr_binding_release(p->binding);
  myr_binding_release(p->next_binding);
  MYR_EACH_HOOK_OF (system, p, remove)
    system->remove(p);
  myr_arena_free(&p->arena);
}

/* The spare room grows with all but the largest population. So adding many takes linear time, and
 * one huge swarm wastes nothing. */
static void list_populations(myr_world *world) {
  enum { LEAST_SPARE = 64, SPARE_SHARE = 8 };
  uint32_t total = 0, largest = 0;
  world->population_count = 0;
  for (uint32_t i = 0; i < world->slot_count; i++) {
    myr_population *p = world->slots[i].population;
    if (!p)
      continue;
    world->populations[world->population_count++] = p;
    total += p->def.capacity;
    largest = myr_max_u32(largest, p->def.capacity);
  }
  world->spare_members = myr_min_u32(LEAST_SPARE + (total - largest) / SPARE_SHARE, MOST_SPARE);
}

/* `p` is the population that now has that name, or NULL. */
static void link_name(const myr_world *world, const char *name, const myr_population *p) {
  for (uint32_t i = 0; i < world->population_count; i++) {
    myr_binding_link_name(world->populations[i]->binding, name, p);
    myr_binding_link_name(world->populations[i]->next_binding, name, p);
  }
}

static myr_status fit_scratch(myr_world *world) {
  enum { BYTES_A_MEMBER = 16 };
  size_t needed = 0;
  MYR_EACH_HOOK (system, world, scratch_size) {
    size_t size = system->scratch_size(world);
    needed = size > needed ? size : needed;
  }
  if (myr_room_suits(world, world->scratch.size, needed, BYTES_A_MEMBER))
    return MYR_OK;
  myr_scratch fitted = {myr_arena_make(&world->def.allocator),
                        .size = myr_room_for(world, needed, BYTES_A_MEMBER)};
  fitted.bytes = myr_arena_take(&fitted.arena, fitted.size, 1);
  if (!fitted.bytes)
    return myr_fail_memory(&world->error, "a population");
  myr_arena_free(&world->scratch.arena);
  world->scratch = fitted;
  return MYR_OK;
}

/* Every system is told, even after one has failed. */
static myr_status fit_shared_storage(myr_world *world) {
  myr_plan_stages(world);
  myr_status status = myr_fit_events(world, &world->error);
  MYR_EACH_HOOK (system, world, fit) {
    myr_status own = system->fit(world, &world->error);
    status = own == MYR_OK ? status : own;
  }
  return status == MYR_OK ? fit_scratch(world) : status;
}

/* The world's own lists only grow. They are small, and generations must outlive their populations.
 */
myr_status myr_reserve_slots(myr_world *world, uint32_t count) {
  if (count <= world->slot_capacity)
    return MYR_OK;
  uint32_t larger = myr_power_of_two(myr_max_u32(count, 8));
  myr_population_slot *slots = myr_world_take(world, larger, sizeof *slots);
  myr_population **populations = myr_world_take(world, larger, sizeof(myr_population *));
  if (!slots || !populations)
    return myr_fail_memory(&world->error, "a population");
  if (world->slot_count)
    memcpy(slots, world->slots, world->slot_count * sizeof *slots);
  world->slots = slots;
  world->populations = populations;
  world->slot_capacity = larger;
  list_populations(world);
  return MYR_OK;
}

void myr_replace_slots(myr_world *world, const myr_population_slot *slots, uint32_t count) {
  for (uint32_t i = 0; i < myr_max_u32(count, world->slot_count); i++) {
    world->slots[i] = i < count ? slots[i] : (myr_population_slot){0};
    if (world->slots[i].population)
      world->slots[i].population->members.population.index = i;
  }
  world->slot_count = count;
  list_populations(world);
}

static myr_status settle_spawn_area(myr_world *world, myr_population_def *def) {
  myr_area *area = &def->spawn;
  if (!myr_ground_has_walls(world->ground) && area->x0 == -MYR_MAX_COORDINATE &&
      area->x1 == MYR_MAX_COORDINATE)
    *area = (myr_area){-ENDLESS_SPAWN, -ENDLESS_SPAWN, ENDLESS_SPAWN, ENDLESS_SPAWN};
  myr_error cause;
  myr_status status = MYR_INVALID;
  for (uint32_t i = 0; status == MYR_INVALID && i < myr_spawn_box_count(def); i++) {
    myr_box box = myr_spawn_box(def, i); /* it is enough that one has room */
    status =
        myr_ground_admit(world->terrain, myr_radii_of(def), myr_trait_bounds(&def->radius).high,
                         def->placement_count < def->count ? &box : NULL, &cause);
  }
  if (status != MYR_OK)
    world->error = cause;
  return status;
}

static myr_status join_systems(myr_population *p) {
  myr_error *error = &p->world->error;
  for (uint32_t i = 0; !p->arena.failed && p->world->systems[i]; i++) {
    const myr_system *system = p->world->systems[i];
    if (system->serves && !system->serves(&p->def))
      continue;
    p->system_states[i] = myr_arena_take(&p->arena, system->population_size, 1);
    if (p->system_states[i] && system->add)
      MYR_TRY(system->add(p, error));
  }
  return p->arena.failed ? myr_fail_memory(error, "a population")
                         : myr_check_column_names(&p->table, NULL, error);
}

static myr_status init_population(myr_population *p, const myr_population_slot *slot) {
  myr_world *world = p->world;
  const myr_brain *brain = p->def.brain;
  myr_copy_population_def(&p->arena, &p->def);
  myr_wrap_game_tasks(p);
  if (!p->arena.failed)
    myr_reserve_storage(p, myr_max_u32(slot->first_member_generation, 1));
  myr_expect_own_events(p);
  MYR_TRY(join_systems(p));
  p->state.requested = p->def.count;

  MYR_TRY(fit_shared_storage(world));
  MYR_TRY(myr_fit_own_points(world));
  if (brain)
    MYR_TRY(myr_binding_create(p, brain, false, &p->binding, &world->error));
  myr_follow_binding(p);
  return settle_spawn_area(world, &p->def); /* last, as only it can undo its clearances */
}

static myr_status refuse_mid_tick(myr_world *world) {
  return myr_refuse_mid_tick(world, "populations cannot be added or destroyed");
}

static void announce_change(myr_world *world) {
  world->population_changes++;
  world->epoch++;
  myr_notify(world, (myr_input){.type = MYR_INPUT_JUMPED, .index = true});
}

static void remove_population(myr_world *world, myr_population *p) {
  if (p->def.name) /* it may have found no memory for its own copy */
    link_name(world, p->def.name, NULL);
  world->slots[p->members.population.index].population = NULL;
  while (world->slot_count && !world->slots[world->slot_count - 1].population &&
         !world->slots[world->slot_count - 1].generation)
    world->slot_count--;
  myr_population_free(p);
  world->epoch++; /* a task may have made a view as it was cancelled */
  list_populations(world);
  myr_error kept = world->error;
  fit_shared_storage(world); /* if it cannot shrink, what there is still serves */
  world->error = kept;
}

myr_status myr_add_population_at(myr_world *world, const myr_population_def *def, bool is_actor,
                                 uint32_t index) {
  MYR_TRY(myr_check_population_def(world, def, &world->error));
  if (myr_world_find_population(world, def->name).generation)
    return myr_fail(&world->error, MYR_INVALID, "the name '%s' is already taken", def->name);
  uint32_t capacity = def->capacity;
  for (uint32_t i = 0; i < world->population_count; i++)
    capacity += world->populations[i]->def.capacity;
  MYR_TRY(myr_check_range(capacity, 1, MYR_MAX_WORLD_CAPACITY, "the capacity of all populations",
                          &world->error));
  MYR_TRY(myr_reserve_slots(world, index + 1));

  myr_population *p = MYR_NEW(&world->def.allocator, myr_population);
  if (!p)
    return myr_fail_memory(&world->error, "a population");
  myr_population_slot *slot = &world->slots[index];
  p->world = p->members.world = world;
  p->def = *def;
  p->name_key = myr_hash_string(0, def->name);

  p->is_actor = is_actor;
  p->members.population = (myr_population_id){world->tag, index, slot->generation + 1};
  slot->population = p;
  world->slot_count = myr_max_u32(world->slot_count, index + 1);
  list_populations(world);
  link_name(world, def->name, p);
  myr_status status = init_population(p, slot);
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
    *population = p->members.population;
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
    *actor = myr_members_subject(&p->members, 0);
  return MYR_OK;
}

myr_status myr_world_remove_population(myr_world *world, myr_population_id population) {
  myr_population *p;
  MYR_TRY(refuse_mid_tick(world));
  MYR_TRY(myr_get_population(world, population, &p));
  MYR_TRY(myr_unpack_events(p, &world->error));
  announce_change(world);
  myr_cancel_tasks(p, NULL, myr_live(p));
  myr_forget_program(p);
  for (uint32_t row = 0; row < myr_live(p); row++)
    myr_release_member(p, row);
  myr_population_slot *slot = &world->slots[population.index];
  for (uint32_t i = 0; i < p->def.capacity; i++)
    slot->first_member_generation =
        myr_max_u32(slot->first_member_generation, myr_generation_of(p, i) + 1);
  remove_population(world, p);
  return MYR_OK;
}
