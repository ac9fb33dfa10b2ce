#include "ground/storage.h"

#include "ground/passages.h"

#include <string.h>

uint64_t myr_ground_digest(const myr_terrain *terrain) {
  return terrain ? terrain->digest : 0;
}

void myr_ground_visit(const myr_terrain *terrain, myr_visitor *visitor) {
  if (!terrain)
    return;
  MYR_VISIT(visitor, "terrain_edits", MYR_PART_TERRAIN, myr_any_bytes, &terrain->edits);
  MYR_VISIT(visitor, "body_widths", MYR_PART_TERRAIN, myr_any_bytes, &terrain->spans);
  static const myr_field flags[] = {{"", 0, 0, MYR_FIELD_WHOLE, 0, 1}, {0}};
  const myr_links *links = terrain->links;
  if (!links)
    return;
  MYR_VISIT_ARRAY(visitor, "links_open", MYR_PART_TERRAIN, flags, links->is_open, links->link_count,
                  links->link_count);
  MYR_VISIT_ARRAY(visitor, "doors_open", MYR_PART_TERRAIN, flags,
                  links->is_open + links->link_count, links->door_count, links->door_count);
}

void myr_ground_settle(myr_terrain *terrain) {
  if (!terrain)
    return;
  myr_show_links(terrain);
  myr_terrain_find_regions(terrain); /* which hands its counts on to the foreseen one */
}

uint64_t myr_ground_level_digest(const myr_terrain *terrain) {
  return terrain && terrain->floors ? terrain->floors->level->digest : 0;
}

bool myr_ground_is_on(const myr_terrain *terrain, const myr_level *level) {
  return terrain && terrain->floors ? level && level->digest == terrain->floors->level->digest
                                    : !level;
}

bool myr_ground_copy_fits(const myr_terrain *terrain, const myr_ground_copy *copy) {
  return !terrain || (copy->cells && myr_ground_is_on(terrain, copy->level));
}

bool myr_ground_reserve_copy(const myr_terrain *terrain, const myr_allocator *allocator,
                             myr_ground_copy *copy) {
  *copy = (myr_ground_copy){.arena = myr_arena_make(allocator)};
  size_t count = myr_cell_count(terrain);
  copy->cells = MYR_TAKE(&copy->arena, uint8_t, count);
  if (terrain->damage)
    copy->damage = MYR_TAKE(&copy->arena, uint16_t, count);
  if (terrain->floors && (copy->original = MYR_TAKE(&copy->arena, uint8_t, count))) {
    memcpy(copy->original, terrain->original, count);
    copy->level = myr_level_hold(terrain->floors->level);
  }
  return !copy->arena.failed;
}

void myr_ground_free_copy(myr_ground_copy *copy) {
  myr_level_destroy(copy->level);
  myr_arena_free(&copy->arena);
  *copy = (myr_ground_copy){0};
}

size_t myr_ground_copy_bytes(const myr_terrain *terrain, const myr_ground_copy *copy) {
  return copy->arena.reserved +
         (copy->level && !myr_ground_is_on(terrain, copy->level) ? copy->level->arena.reserved : 0);
}

void myr_ground_take_copy(const myr_terrain *terrain, myr_ground_copy *copy) {
  copy->spans = terrain ? terrain->spans : 0;
  if (!terrain || terrain->digest == copy->digest)
    return;
  memcpy(copy->cells, terrain->cells, myr_cell_count(terrain));
  if (copy->damage)
    memcpy(copy->damage, terrain->damage, myr_cell_count(terrain) * sizeof *copy->damage);
  copy->digest = terrain->digest;
}

myr_status myr_ground_prepare_restore(myr_terrain *terrain, const myr_ground_copy *copy,
                                      myr_error *error) {
  for (uint64_t left = copy->spans; left; left &= left - 1)
    MYR_TRY(myr_terrain_reserve_span(terrain, myr_lowest_bit(left) + 1, error));
  return MYR_OK;
}

void myr_ground_restore_copy(myr_terrain *terrain, const myr_ground_copy *copy, bool is_new) {
  if (terrain && terrain->digest != copy->digest)
    myr_terrain_replace(terrain, copy->cells, copy->damage);
  if (terrain && is_new)
    memcpy(terrain->original, copy->original, myr_cell_count(terrain));
}

static void set_original(myr_terrain *terrain, const void *cells) {
  memcpy(terrain->original, cells, myr_cell_count(terrain));
  terrain->knows_original = true;
}

myr_status myr_ground_keep_original(myr_terrain *terrain, myr_error *error) {
  if (!terrain)
    return MYR_OK;
  terrain->original = MYR_TAKE(&terrain->arena, uint8_t, myr_cell_count(terrain));
  if (!terrain->original)
    return myr_fail_memory(error, "a terrain");
  set_original(terrain, terrain->cells);
  return MYR_OK;
}

void myr_ground_visit_map(const myr_terrain *terrain, myr_visitor *visitor) {
  if (!terrain || terrain->floors)
    return;
  uint32_t count = (uint32_t)myr_cell_count(terrain);
  MYR_VISIT_ARRAY(visitor, "cells", MYR_PART_CLOCK, myr_any_bytes, terrain->cells, count, count);
  if (terrain->damage)
    MYR_VISIT_ARRAY(visitor, "damage", MYR_PART_CLOCK, myr_any_bytes, terrain->damage, count,
                    count);
  uint32_t kept = memcmp(terrain->original, terrain->cells, count) != 0 ? count : 0;
  if (terrain->knows_original)
    MYR_VISIT_ARRAY(visitor, "original_cells", MYR_PART_CLOCK, myr_any_bytes, terrain->original,
                    kept, count);
}

static myr_saved_bytes original_of(const myr_saved_map *map) {
  return map->original.data && !map->original.size ? map->cells : map->original;
}

static bool fits_terrain(const myr_terrain *terrain, myr_saved_bytes cells) {
  return cells.data && cells.size == myr_cell_count(terrain) &&
         myr_check_cells(terrain, cells.data, NULL) == MYR_OK;
}

bool myr_ground_load_map(myr_terrain *terrain, const myr_saved_map *map) {
  if (!terrain)
    return true;
  if (!fits_terrain(terrain, map->cells) ||
      (map->original.size && !fits_terrain(terrain, map->original)) ||
      (map->damage.data && map->damage.size != map->cells.size * sizeof *terrain->damage))
    return false;
  myr_terrain_replace(terrain, map->cells.data, map->damage.data);
  terrain->knows_original = false;
  if (map->original.data)
    set_original(terrain, original_of(map).data);
  return true;
}

bool myr_ground_find_change(const myr_terrain *terrain, const myr_saved_map *map, myr_vec2 *where) {
  const uint8_t *then = original_of(map).data;
  if (!terrain || !then || !terrain->knows_original ||
      original_of(map).size != myr_cell_count(terrain) ||
      memcmp(then, terrain->original, myr_cell_count(terrain)) == 0)
    return false;
  size_t index = 0;
  while (then[index] == terrain->original[index])
    index++;
  *where = myr_flat(myr_cell_middle(terrain, index));
  return true;
}

myr_status myr_ground_load_widths(myr_terrain *terrain, myr_error *error) {
  if (!terrain)
    return MYR_OK;
  for (const myr_clearance *c = terrain->clearances; c; c = c->wider)
    terrain->spans |= 1ULL << (c->span - 1);
  for (uint64_t left = terrain->spans; left; left &= left - 1)
    MYR_TRY(myr_terrain_add_span(terrain, myr_lowest_bit(left) + 1, error));
  return MYR_OK;
}

myr_status myr_ground_reserve_like(myr_terrain *terrain, const myr_terrain *model,
                                   myr_error *error) {
  for (const myr_clearance *c = model ? model->clearances : NULL; c; c = c->wider)
    MYR_TRY(myr_terrain_reserve_span(terrain, c->span, error));
  return MYR_OK;
}

void myr_ground_copy_map(myr_terrain *terrain, const myr_terrain *model) {
  if (!terrain)
    return;
  myr_terrain_replace(terrain, model->cells, model->damage);
  if (model->knows_original)
    set_original(terrain, model->original);
}

myr_saved_bytes myr_ground_cells(const myr_terrain *terrain) {
  return (myr_saved_bytes){terrain->cells, myr_cell_count(terrain)};
}

uint64_t myr_ground_layout(const myr_terrain *terrain) {
  return terrain->layout;
}
