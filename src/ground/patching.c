/* Carrying a player's edits from one map over to a later version of it. */
#include "ground/storage.h"

#include <string.h>

static bool has_same_grid(const myr_terrain *a, const myr_terrain *b) {
  return a->width == b->width && a->depth == b->depth && a->cell_size == b->cell_size &&
         a->origin.x == b->origin.x && a->origin.z == b->origin.z &&
         myr_ground_level_digest(a) == myr_ground_level_digest(b);
}

/* The cell of `to` that is at the middle of a cell of `from`, and within a storey of it. A flat map
 * counts as being at a height of 0. False if there is none. */
static bool find_same_cell(const myr_terrain *from, size_t index, const myr_terrain *to,
                           size_t *same) {
  if (!myr_is_floor(from, myr_cell_numbered(from, index)))
    return false;
  myr_vec3 middle = myr_cell_middle(from, index);
  myr_cell cell = myr_cell_at(to, middle);
  if (!cell.x || (!to->floors && fabsf(middle.y) > from->storey))
    return false;
  *same = myr_cell_index(to, cell.x, cell.z);
  return true;
}

/* If the original is not known, any cell may have been. */
static bool was_edited(const myr_terrain *terrain, size_t index) {
  return !terrain->knows_original || terrain->cells[index] != terrain->original[index];
}

static void count_lost_edits(const myr_terrain *old, const myr_terrain *terrain,
                             const myr_material *materials, myr_lost_edits *lost) {
  for (size_t i = 0, same; i < myr_cell_count(old); i++) {
    if (!was_edited(old, i))
      continue;
    if (!find_same_cell(old, i, terrain, &same))
      lost->outside++;
    else if (materials[old->cells[i]] == MYR_NONE)
      lost->of_material[old->cells[i]]++;
  }
}

/* The floors that were filled before the model's world was made. `cells` is only room to work in.
 */
static void carry_paint(myr_terrain *terrain, const myr_terrain *model, uint8_t *cells) {
  myr_write_floor_materials(model->floors, cells);
  if (memcmp(cells, model->original, myr_cell_count(model)) == 0)
    return;
  for (size_t i = 0, same; i < myr_cell_count(terrain); i++)
    if (find_same_cell(terrain, i, model, &same) && model->original[same] != cells[same] &&
        model->original[same] < terrain->material_count)
      terrain->original[i] = model->original[same];
}

static bool has_edits(const myr_terrain *terrain) {
  size_t count = myr_cell_count(terrain);
  uint16_t damage = 0;
  for (size_t i = 0; terrain->damage && i < count; i++)
    damage |= terrain->damage[i];
  return damage || !terrain->knows_original ||
         memcmp(terrain->cells, terrain->original, count) != 0;
}

bool myr_ground_carry_edits(myr_terrain *terrain, const myr_terrain *model, const myr_terrain *old,
                            const myr_material *materials, myr_arena *scratch,
                            myr_lost_edits *lost) {
  size_t count = myr_cell_count(terrain), room = myr_cell_count(model);
  uint8_t *cells = MYR_TAKE(scratch, uint8_t, count > room ? count : room);
  uint16_t *damage = MYR_TAKE(scratch, uint16_t, old->damage ? count : 0);
  if (!cells || !damage)
    return false;
  if (has_same_grid(terrain, model))
    memcpy(terrain->original, model->knows_original ? model->original : model->cells, count);
  else
    carry_paint(terrain, model, cells);
  memcpy(cells, terrain->original, count);
  terrain->knows_original = model->knows_original;
  bool is_aligned = has_same_grid(terrain, old);
  for (size_t i = 0, end = has_edits(old) ? count : 0; i < end; i++) {
    size_t same = i;
    if (!is_aligned && !find_same_cell(terrain, i, old, &same))
      continue;
    myr_material material = materials[old->cells[same]];
    if (material != MYR_NONE && was_edited(old, same))
      cells[i] = (uint8_t)material;
    if (old->damage && cells[i] == material && terrain->materials[material].hit_points > 0)
      damage[i] = old->damage[same];
  }
  myr_terrain_replace(terrain, cells, old->damage ? damage : NULL);
  if (lost)
    count_lost_edits(old, terrain, materials, lost);
  return true;
}

void myr_ground_succeed(myr_terrain *terrain, const myr_terrain *old) {
  terrain->edits = old->edits + 1;
  myr_terrain_find_regions(terrain);
}

void myr_ground_heed_covers(myr_terrain *terrain, const myr_terrain *old) {
  if (terrain->layout != old->layout)
    myr_ground_succeed(terrain, old);
}

static bool are_alike(const myr_material_def *a, const myr_material_def *b) {
  return strcmp(a->name, b->name) == 0 && a->solid == b->solid && a->cost == b->cost &&
         a->speed == b->speed && a->danger == b->danger && a->hit_points == b->hit_points &&
         a->breaks_into == b->breaks_into && a->unforeseen == b->unforeseen;
}

bool myr_ground_differs(const myr_terrain *a, const myr_terrain *b) {
  bool differs = !has_same_grid(a, b) || a->digest != b->digest ||
                 a->material_count != b->material_count || !myr_ground_has_same_links(a, b);
  for (uint32_t i = 0; !differs && i < a->material_count; i++)
    differs = !are_alike(&a->materials[i], &b->materials[i]);
  return differs;
}

bool myr_ground_keep_footing(const myr_terrain *terrain, const myr_terrain *old,
                             myr_vec3 *position) {
  myr_cell cell = myr_cell_at(terrain, *position);
  if (cell.x && myr_ground_level_digest(terrain) != myr_ground_level_digest(old))
    position->y = terrain->floors ? myr_height_at(terrain, cell, myr_flat(*position)) : 0;
  return cell.x != 0;
}

bool myr_ground_find_way_out(const myr_terrain *terrain, const myr_terrain *old, float radius,
                             myr_vec3 *position) {
  myr_terrain before = myr_terrain_with_open(terrain, old->open);
  const myr_clearance *clearance = myr_clearance_for(terrain, radius);
  myr_cell out;

  if (has_same_grid(terrain, old) &&
      myr_nearest_in_sight(&before, clearance, *position, MYR_DIG_OUT_CELLS, &out)) {
    myr_vec3 to = myr_anchor_centre(terrain, clearance, out);
    *position = myr_raised(myr_flat(to), terrain->floors ? to.y : position->y);
    return true;
  }
  myr_area bounds = myr_terrain_bounds(terrain);
  float half = terrain->cell_size / 2;
  position->x = myr_clamp(position->x, bounds.x0 + half, bounds.x1 - half);
  position->z = myr_clamp(position->z, bounds.z0 + half, bounds.z1 - half);
  if (!terrain->floors) {
    position->y = old->floors ? 0 : position->y;
    return myr_ground_find_open(myr_ground_of(terrain), radius, position);
  }
  return myr_terrain_nearest_open(terrain, *position, radius, FLT_MAX, position, NULL) == MYR_OK;
}

bool myr_ground_find_any_floor(const myr_terrain *terrain, myr_vec3 *position) {
  const myr_vec3 from = *position;
  float least = FLT_MAX;
  for (int32_t z = 1; terrain->floors && myr_has_column(terrain, (myr_cell){1, z}); z++)
    for (myr_cell column = {1, z}; myr_has_column(terrain, column); column.x++) {
      myr_cell cell = myr_floor_in(terrain, column, from.y, FLT_MAX);
      float distance = cell.x ? myr_distance3_squared(from, myr_cell_centre(terrain, cell)) : least;
      *position = distance < least ? myr_cell_centre(terrain, cell) : *position;
      least = myr_min(least, distance);
    }
  return least < FLT_MAX;
}
