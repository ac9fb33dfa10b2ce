/* Whether a save can be loaded into a world, and if not, what differs. */
#include "save/save.h"

#include <stdio.h>
#include <string.h>

#define MISMATCH "this save is of another world: "

static void compare(myr_saved *saved, const char *owner, myr_state_array array) {
  const myr_field *field = myr_saved_difference(saved, &array);
  const myr_entry *entry =
      field ? myr_saved_find(saved, myr_name_entry(array.name, field->name).text) : NULL;
  uint32_t then = 0, now = 0;
  if (!entry)
    return;
  const char *what = *field->name ? field->name : array.name;
  if (entry->head.size == sizeof now && field->size == sizeof now) {
    memcpy(&then, entry->values, sizeof then);
    memcpy(&now, (const char *)array.data + field->offset, sizeof now);
  }
  if (then != now && myr_max_u32(then, now) <= 1U << 28) /* which no float of any use is */
    myr_saved_fail(saved, MISMATCH "the %s of %s is %u in the save, and %u here", what, owner, then,
                   now);
  else
    myr_saved_fail(saved, MISMATCH "the %s of %s differs", what, owner);
}

#define COMPARE(saved, owner, name, fields, item)                                                  \
  compare(                                                                                         \
      saved, owner,                                                                                \
      (myr_state_array){name, MYR_PART_CLOCK, fields, (void *)(item), sizeof *(item), 1, 1, 0})

static void compare_columns(myr_saved *saved, const myr_population *p,
                            const myr_population_def *then) {
  for (uint32_t i = 0; i < then->column_count; i++) {
    const myr_column_spec *old = &then->columns[i];
    const myr_column *column = myr_find_column(&p->table, p->def.column_count, old->name);
    if (!column || column->type != old->type || column->stride != myr_column_stride(old))
      myr_saved_fail(saved, MISMATCH "'%s' has no column like the saved '%.255s'", p->def.name,
                     old->name ? old->name : "");
  }
  if (then->column_count != p->def.column_count)
    myr_saved_fail(saved, MISMATCH "'%s' has %u columns in the save, and %u here", p->def.name,
                   then->column_count, p->def.column_count);
}

static bool is_same_brain(myr_saved *saved, const myr_brain *brain, const myr_binding *binding) {
  if (!brain || !binding)
    return !brain && !binding;
  size_t size = myr_brain_cook(brain, NULL, 0);
  void *cooked = myr_arena_take(&saved->arena, size, 1);
  if (!cooked)
    saved->status = myr_fail_memory(saved->error, "room to read a save");
  myr_brain_cook(brain, cooked, size);
  return cooked && size == binding->brain.cooked_size &&
         memcmp(cooked, binding->brain.cooked, size) == 0;
}

/* With a reload under way on either side, it is the brains to come that count. */
static void compare_brains(myr_saved *saved, const myr_population *p) {
  myr_brain *brain =
      myr_read_brain(saved, myr_saved_find(saved, "next_brain.source") ? "next_brain" : "brain")
          .brain;
  if (!is_same_brain(saved, brain, myr_coming_binding(p)))
    myr_saved_fail(saved, MISMATCH "'%s' was saved with a different brain", p->def.name);
  myr_brain_destroy(brain);
}

static void compare_population(myr_saved *saved, const myr_population *p, myr_load_mode mode) {
  myr_population_def then = {0};
  bool is_actor = false;
  if (myr_saved_find(saved, "def.name"))
    myr_read_population_def(saved, &then, &is_actor);
  if (!p && then.name)
    myr_saved_fail(saved, MISMATCH "it has '%.255s', which this one lacks", then.name);
  else if (p && !then.name)
    myr_saved_fail(saved, MISMATCH "it lacks '%s'", p->def.name);
  else if (p && (strcmp(then.name, p->def.name) != 0 || is_actor != p->is_actor))
    myr_saved_fail(saved, MISMATCH "it has the %s '%.255s' where this one has the %s '%s'",
                   is_actor ? "actor" : "population", then.name,
                   p->is_actor ? "actor" : "population", p->def.name);
  if (!p || saved->status != MYR_OK)
    return;
  myr_entry_name owner;
  snprintf(owner.text, sizeof owner.text, "'%s'", p->def.name);
  COMPARE(saved, owner.text, "def", myr_population_def_fields, &p->def);
  for (uint32_t i = 0; i < MYR_TRAITS; i++)
    compare(saved, owner.text, myr_trait_choices(&p->def, i));
  size_t areas = then.spawn_area_count;
  if (areas != p->def.spawn_area_count ||
      (areas && memcmp((const char *)then.spawn_areas, (const char *)p->def.spawn_areas,
                       areas * sizeof *then.spawn_areas) != 0))
    myr_saved_fail(saved, MISMATCH "the spawn areas of %s differ", owner.text);
  compare_columns(saved, p, &then);
  if (mode == MYR_LOAD_EXACT)
    compare_brains(saved, p);
}

/* The level that counts is the one that each world was made with. */
static void compare_levels(myr_saved *saved, const myr_world *world) {
  myr_first_map then = myr_read_first_map(saved);
  if (!saved->level != !myr_ground_has_floors(world->ground))
    myr_saved_fail(saved, MISMATCH "only one of them is on a level");
  else if (then.level != world->first_map.level)
    myr_saved_fail(saved, MISMATCH "the level has changed since it was saved");
  else if (then.paint != world->first_map.paint)
    myr_saved_fail(saved,
                   MISMATCH "the materials of the level's floors have changed since it was saved");
}

static void compare_links(myr_saved *saved, const myr_terrain_def *now) {
  myr_terrain_def then;
  myr_read_saved_links(saved, &then);
  if (then.link_count != now->link_count || then.door_count != now->door_count)
    myr_saved_fail(saved, MISMATCH "its map has %u links and %u doors, and this one has %u and %u",
                   then.link_count, then.door_count, now->link_count, now->door_count);
  for (uint32_t i = 0; saved->status == MYR_OK && i < then.door_count; i++)
    if (!then.doors[i].name || strcmp(then.doors[i].name, now->doors[i].name) != 0)
      myr_saved_fail(saved, MISMATCH "its door %u is '%.255s'", i,
                     then.doors[i].name ? then.doors[i].name : "");
  compare(saved, "a link",
          (myr_state_array){"links", MYR_PART_CLOCK, myr_link_fields, (void *)now->links,
                            sizeof *now->links, now->link_count, now->link_count, 0});
  compare(saved, "a door",
          (myr_state_array){"doors", MYR_PART_CLOCK, myr_door_fields, (void *)now->doors,
                            sizeof *now->doors, now->door_count, now->door_count, 0});
}

static void compare_influence(myr_saved *saved, const myr_world *world) {
  const myr_world_def *now = &world->def;
  myr_world_def then;
  myr_read_saved_influence(saved, &then);
  if (then.influence_count != now->influence_count)
    myr_saved_fail(saved, MISMATCH "it has %u influence layers, and this one has %u",
                   then.influence_count, now->influence_count);
  for (uint32_t i = 0; i < then.influence_count; i++)
    if (myr_world_find_influence(world, then.influence[i].name) != i)
      myr_saved_fail(saved, MISMATCH "its influence layer %u is '%.255s'", i,
                     then.influence[i].name ? then.influence[i].name : "");
  compare(saved, "an influence layer",
          (myr_state_array){"influence", MYR_PART_CLOCK, myr_influence_fields,
                            (void *)now->influence, sizeof *now->influence, now->influence_count,
                            now->influence_count, 0});
}

static void compare_maps(myr_saved *saved, const myr_world *world) {
  const myr_terrain *terrain = world->terrain;
  myr_terrain_def map = myr_describe_map(terrain);
  uint32_t count;
  const myr_material_def *then = myr_read_materials(saved, &count);
  if (saved->level || map.level)
    compare_levels(saved, world);
  else
    COMPARE(saved, "the map", "map", myr_map_fields, &map);
  for (uint32_t i = 0; i < count; i++)
    if (myr_terrain_find_material(terrain, then[i].name) != i)
      myr_saved_fail(saved, MISMATCH "its material %u is '%.255s'", i,
                     then[i].name ? then[i].name : "");
  compare(saved, "the map",
          (myr_state_array){"materials", MYR_PART_CLOCK, myr_material_fields, (void *)map.materials,
                            sizeof *then, map.material_count, map.material_count, 0});
  compare_links(saved, &map);
  myr_saved_map arrays = myr_read_map_arrays(saved);
  myr_vec2 where;
  if (myr_ground_find_change(terrain, &arrays, &where))
    myr_saved_fail(saved, MISMATCH "the map has changed since it was saved, first at (%g, %g)",
                   (double)where.x, (double)where.z);
}

/* A save that lacks its original map cannot tell which cells are edits, so it brings them all. */
static void check_patch(myr_saved *saved, const myr_world *world) {
  const myr_entry *state = myr_saved_find(saved, "game_state");
  if (world->terrain && !saved->level && !myr_read_map_arrays(saved).original.data) {
    myr_terrain_def map = myr_describe_map(world->terrain);
    COMPARE(saved, "the map", "map", myr_map_fields, &map);
  }
  if (state && state->head.size > world->def.game_state_size)
    myr_saved_fail(saved,
                   MISMATCH "the game_state_size of the world is %llu in the save, and %u here",
                   (unsigned long long)state->head.size, world->def.game_state_size);
}

myr_status myr_check_match(myr_saved *saved, const myr_saved_world *head, const myr_world *world,
                           myr_load_mode mode) {
  myr_saved_world own = myr_describe_world(world);
  uint32_t slot_count = myr_max_u32(head->slot_count, world->slot_count);
  for (uint32_t i = 0; mode != MYR_LOAD_UPDATED && i < slot_count; i++) {
    saved->visitor.section = i + 1;
    compare_population(saved, myr_population_at(world, i), mode);
  }
  saved->visitor.section = 0;
  if (head->has_terrain != own.has_terrain)
    myr_saved_fail(saved, MISMATCH "only one of them has a map");
  if (head->host_routes != own.host_routes || head->host_rays != own.host_rays)
    myr_saved_fail(saved, MISMATCH "only one of them has its %s from the host",
                   head->host_rays == own.host_rays ? "routes" : "rays");
  if (head->host_sweeps != own.host_sweeps)
    myr_saved_fail(saved, MISMATCH "only one of them has its sweeps from the host");
  if (head->has_own_tag && head->tag != own.tag)
    myr_saved_fail(saved,
                   MISMATCH "its ids have the tag %u, which this world's definition does not give",
                   head->tag);
  if (mode == MYR_LOAD_UPDATED) {
    check_patch(saved, world);
    return saved->status;
  }
  if (world->terrain)
    compare_maps(saved, world);
  compare_influence(saved, world);
  myr_world_def def = world->def;
  if (world->has_automatic_fields) /* another release may have chosen another number */
    MYR_VISIT(&saved->visitor, "def.field_capacity", MYR_PART_CLOCK, myr_any_bytes,
              &def.field_capacity);
  COMPARE(saved, "the world", "def", myr_world_def_fields, &def);
  return saved->status;
}
