/* Defining a world's influence layers, and finding them. */
#include "systems/influence/influence.h"

#include <string.h>

enum { LONGEST_LAYER_NAME = 63, USUAL_NODES = 1 << 18, MOST_NODES = 1 << 24, FLOORS_ALLOWED = 4 };

void myr_influence_def_init(myr_influence_def *def, size_t size) {
  myr_sized_write(def, size, &(myr_influence_def){.radius = 8, .capacity = MYR_AUTOMATIC},
                  sizeof *def);
}

static bool is_layer_name(const char *name) {
  size_t length = 0;
  while (myr_is_name_part(name[length]))
    length++;
  return myr_is_name_start(*name) && !name[length] && length <= LONGEST_LAYER_NAME;
}

myr_status myr_check_influence_def(const myr_influence_def *all, uint32_t number,
                                   myr_error *error) {
  const myr_influence_def *def = &all[number];
  if (!def->name || !is_layer_name(def->name))
    return myr_fail(error, MYR_INVALID,
                    "'%.200s' cannot name an influence layer: a name has up to %d letters, digits "
                    "and '_', and starts with no digit",
                    def->name ? def->name : "", LONGEST_LAYER_NAME);
  for (uint32_t i = 0; i < number; i++)
    if (strcmp(all[i].name, def->name) == 0)
      return myr_fail(error, MYR_INVALID, "two influence layers are called '%s'", def->name);
  MYR_TRY(myr_check_range(def->radius, 0.5, 1000, "an influence layer's radius", error));
  MYR_TRY(myr_check_range(def->fade_seconds, 0, 10000, "an influence layer's fade_seconds", error));
  return def->capacity == MYR_AUTOMATIC
             ? MYR_OK
             : myr_check_range(def->capacity, MYR_LEAST_INFLUENCE_NODES, MOST_NODES,
                               "an influence layer's capacity", error);
}

static uint32_t usual_node_capacity(const myr_world *world, float radius) {
  if (!world->terrain)
    return USUAL_NODES;
  myr_area map = myr_terrain_bounds(world->terrain);
  float spacing = radius / MYR_INFLUENCE_REACH, margin = MYR_INFLUENCE_REACH * 2 + 2;
  float nodes = ((map.x1 - map.x0) / spacing + margin) * ((map.z1 - map.z0) / spacing + margin) *
                (myr_ground_has_heights(world->ground) ? (float)FLOORS_ALLOWED : 1);
  return (uint32_t)myr_min(nodes + MYR_LEAST_INFLUENCE_NODES, USUAL_NODES);
}

static const char *name_of_array(myr_arena *arena, const char *kind, const char *layer) {
  char name[LONGEST_LAYER_NAME + 32];
  myr_text text = myr_text_make(name, sizeof name);
  myr_text_add(&text, "%s.%s", kind, layer);
  return myr_arena_string(arena, name);
}

static myr_status add_layer(const myr_world *world, uint32_t number, myr_error *error) {
  myr_influences *all = myr_influences_of(world);
  myr_influence_def *def = &all->defs[number];
  const myr_influence_def *given = world->def.influence;
  myr_influence_def_init(def, sizeof *def);
  MYR_TRY(myr_sized_read(def, sizeof *def, (const char *)given + (size_t)number * given->size,
                         "myr_influence_def", error));
  MYR_TRY(myr_check_influence_def(all->defs, number, error));
  if (def->capacity == MYR_AUTOMATIC)
    def->capacity = usual_node_capacity(world, def->radius);
  all->names[number] = (myr_influence_names){name_of_array(&all->arena, "layer", def->name),
                                             name_of_array(&all->arena, "layer_nodes", def->name)};
  def->size = sizeof *def;
  def->name = myr_arena_string(&all->arena, def->name);
  all->layers[number] =
      (myr_influence){.radius = def->radius,
                      .fade = (myr_time)(def->fade_seconds * MYR_TIME_UNITS_PER_SECOND),
                      .capacity = def->capacity};
  myr_influence_reserve(&all->layers[number], &all->arena);
  return all->arena.failed ? myr_fail_memory(error, "influence layers") : MYR_OK;
}

myr_status myr_create_influences(myr_world *world, myr_error *error) {
  myr_influences *all = myr_influences_of(world);
  uint32_t count = world->def.influence_count;
  MYR_TRY(myr_check_range(count, 0, MYR_MAX_INFLUENCE_LAYERS, "influence_count", error));
  if (!count)
    return MYR_OK;
  if (!world->def.influence)
    return myr_fail(error, MYR_INVALID, "influence_count is %u, and influence is NULL", count);
  all->arena = myr_arena_make(&world->def.allocator);
  all->defs = MYR_TAKE(&all->arena, myr_influence_def, count);
  all->layers = MYR_TAKE(&all->arena, myr_influence, count);
  all->names = MYR_TAKE(&all->arena, myr_influence_names, count);
  all->allowances = MYR_TAKE(&all->arena, uint32_t, count);
  if (all->arena.failed)
    return myr_fail_memory(error, "influence layers");
  for (uint32_t i = 0; i < count; i++)
    MYR_TRY(add_layer(world, i, error));
  world->def.influence = all->defs;
  return MYR_OK;
}

uint32_t myr_world_find_influence(const myr_world *world, const char *name) {
  for (uint32_t i = 0; name && i < world->def.influence_count; i++)
    if (strcmp(world->def.influence[i].name, name) == 0)
      return i;
  return MYR_NONE;
}

myr_status myr_check_influence_layer(const myr_world *world, uint32_t layer, myr_error *error) {
  return layer < world->def.influence_count
             ? MYR_OK
             : myr_fail(error, MYR_INVALID, "there is no influence layer %u: this world has %u",
                        layer, world->def.influence_count);
}

uint32_t myr_patched_influence(const myr_patch *patch, uint32_t layer) {
  return myr_world_find_influence(patch->model, patch->old->def.influence[layer].name);
}
