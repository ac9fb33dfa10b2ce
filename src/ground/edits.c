/* Changing cells, and bringing what follows from them up to date. */
#include "ground/passages.h"

#include <string.h>

static const myr_cell_range nothing = {INT32_MAX, INT32_MAX, 0, 0};

/* Ground adds nothing, so an empty map's digest is zero. */
static uint64_t digest_of(size_t index, uint8_t material) {
  return material ? myr_mix(index << 8, material) : 0;
}

static void set_damage(myr_terrain *terrain, size_t index, uint16_t damage) {
  const uint16_t both[] = {terrain->damage[index], damage};
  for (uint32_t i = 0; i < 2 && both[0] != both[1]; i++)
    terrain->digest ^= both[i] ? myr_mix(~(uint64_t)index << 16, both[i]) : 0;
  terrain->damage[index] = damage;
}

/* A key's holder meets what is under a door: a wall, or another cover. Call it before and after
 * either changes. */
static void toggle_hidden(myr_terrain *terrain, size_t index) {
  uint32_t covers = terrain->covers ? terrain->covers[index] : 0;
  bool is_solid = terrain->materials[terrain->cells[index]].solid;
  if (covers > !is_solid)
    terrain->layout ^= myr_mix(~(uint64_t)index << 20, covers * 2 + is_solid);
}

/* Brings what is met in a cell up to date with its material and its covers. */
static void show_cell(myr_terrain *terrain, int32_t x, int32_t z, uint8_t was_shown,
                      myr_cell_range *changed) {
  size_t index = myr_cell_index(terrain, x, z);
  uint8_t shown = terrain->shown[index] =
      terrain->covers && terrain->covers[index] ? MYR_COVERED : terrain->cells[index];
  uint64_t difference = digest_of(index, was_shown) ^ digest_of(index, shown);
  terrain->layout ^= difference;
  terrain->tiles[(uint32_t)z / MYR_TILE * terrain->tiles_across + (uint32_t)x / MYR_TILE] ^=
      difference;
  if (terrain->materials[was_shown].solid != terrain->materials[shown].solid) {
    myr_bits_line(terrain->open, z)[x >> 6] ^= 1ULL << (x & 63);
    if (terrain->floors && myr_has_floor(terrain, (myr_cell){x, z}))
      terrain->solid_floors += terrain->materials[shown].solid ? 1 : UINT32_MAX;
  }
  *changed = (myr_cell_range){myr_min_i32(changed->x0, x), myr_min_i32(changed->z0, z),
                              myr_max_i32(changed->x1, x), myr_max_i32(changed->z1, z)};
}

static void set_cell(myr_terrain *terrain, int32_t x, int32_t z, uint8_t material,
                     myr_cell_range *changed) {
  size_t index = myr_cell_index(terrain, x, z);
  uint8_t old = terrain->cells[index], was_shown = terrain->shown[index];
  if (old == material)
    return;
  terrain->digest ^= digest_of(index, old) ^ digest_of(index, material);
  toggle_hidden(terrain, index);
  terrain->cells[index] = material;
  toggle_hidden(terrain, index);
  if (terrain->hazards) {
    uint8_t *count = &terrain->hazards[(size_t)((z - 1) / MYR_PATCH) * terrain->patches_across +
                                       (size_t)((x - 1) / MYR_PATCH)];
    *count = (uint8_t)(*count + (terrain->materials[material].danger > 0) -
                       (terrain->materials[old].danger > 0));
  }
  if (terrain->covers)
    myr_set_bit(terrain->bare, x, z, !terrain->materials[material].solid);
  show_cell(terrain, x, z, was_shown, changed);
  if (terrain->foreseen)
    set_cell(terrain->foreseen, x, z, myr_foreseen_material(terrain, material), changed);
}

/* Returns whether any cell changed. */
static bool update_clearances(myr_terrain *terrain, myr_cell_range changed) {
  for (myr_clearance *c = terrain->clearances; c && changed.x1; c = c->wider) {
    myr_clearance_update(terrain, c, changed);
    terrain->regions_stale = true;
  }
  if (changed.x1)
    myr_mark_passages_stale(terrain, changed);
  if (terrain->foreseen)
    update_clearances(terrain->foreseen, changed);
  return changed.x1 != 0;
}

bool myr_next_cell_in(const myr_terrain *terrain, myr_cell_cursor *c) {
  do {
    if (c->next_chart && c->cell.x < c->range.x1)
      c->cell.x++;
    else if (c->next_chart && c->cell.z < c->range.z1)
      c->cell = (myr_cell){c->range.x0, c->cell.z + 1};
    else
      do {
        if (c->next_chart == myr_chart_count(terrain))
          return false;
        c->range = myr_range_in_chart(terrain, c->next_chart++,
                                      myr_columns_under(terrain, myr_box_area(c->box)));
        c->cell = (myr_cell){c->range.x0, c->range.z0};
      } while (myr_is_empty_range(c->range));
  } while (!myr_is_between(terrain, c->cell, c->box.low.y, c->box.high.y));
  return true;
}

void myr_terrain_write(myr_terrain *terrain, myr_box box, myr_material material) {
  myr_cell_range changed = nothing;
  bool is_edited = false;
  myr_cell_cursor at = {.box = box};
  for (uint32_t chart = 0; myr_next_cell_in(terrain, &at); chart = at.next_chart) {
    if (chart != at.next_chart) { /* charts lie far apart */
      is_edited |= update_clearances(terrain, changed);
      changed = nothing;
    }
    set_cell(terrain, at.cell.x, at.cell.z, (uint8_t)material, &changed);
    if (terrain->damage)
      set_damage(terrain, myr_cell_index(terrain, at.cell.x, at.cell.z), 0);
  }
  terrain->edits += update_clearances(terrain, changed) || is_edited;
}

myr_status myr_reserve_covers(myr_terrain *terrain, myr_error *error) {
  if (terrain->foreseen)
    MYR_TRY(myr_reserve_covers(terrain->foreseen, error));
  if (terrain->covers)
    return MYR_OK;
  uint8_t *shown = MYR_TAKE(&terrain->arena, uint8_t, myr_cell_count(terrain));
  terrain->bare =
      myr_bits_make(&terrain->arena, (uint32_t)terrain->width, (uint32_t)terrain->depth);
  terrain->covers = MYR_TAKE(&terrain->arena, uint16_t, myr_cell_count(terrain));
  if (!terrain->covers)
    return myr_fail_memory(error, "a terrain");
  terrain->shown = memcpy(shown, terrain->cells, myr_cell_count(terrain));
  memcpy(terrain->bare.words, terrain->open.words,
         (size_t)terrain->open.stride * (size_t)(terrain->depth + 2) * sizeof(uint64_t));
  return MYR_OK;
}

void myr_cover_cells(myr_terrain *terrain, myr_box box, bool adds, myr_cover_test *test,
                     const void *context) {
  myr_cell_range changed = nothing;
  myr_cell_cursor at = {.box = box};
  for (uint32_t chart = 0; myr_next_cell_in(terrain, &at); chart = at.next_chart) {
    size_t index = myr_cell_index(terrain, at.cell.x, at.cell.z);
    if (chart != at.next_chart && update_clearances(terrain, changed))
      changed = nothing;
    for (myr_terrain *each = !test || test(context, terrain, at.cell) ? terrain : NULL; each;
         each = each->foreseen) {
      toggle_hidden(each, index);
      each->covers[index] = (uint16_t)(each->covers[index] + (adds ? 1 : -1));
      toggle_hidden(each, index);
      show_cell(each, at.cell.x, at.cell.z, each->shown[index], &changed);
    }
  }
  update_clearances(terrain, changed);
}

/* It rounds up, so that ten blows of a tenth always break a cell. */
bool myr_damage_cell(myr_terrain *terrain, myr_cell cell, float amount) {
  const myr_material_def *material = myr_material_of(terrain, cell.x, cell.z);
  if (material->hit_points == 0)
    return false;
  size_t index = myr_cell_index(terrain, cell.x, cell.z);
  int32_t total = terrain->damage[index] + myr_ceil(amount / material->hit_points * UINT16_MAX);
  set_damage(terrain, index, total < UINT16_MAX ? (uint16_t)total : 0);
  if (total < UINT16_MAX)
    return false;
  myr_cell_range changed = nothing;
  set_cell(terrain, cell.x, cell.z, (uint8_t)material->breaks_into, &changed);
  terrain->edits += update_clearances(terrain, changed);
  return true;
}

myr_status myr_terrain_damage(myr_terrain *terrain, myr_area area, float amount, uint32_t *broken,
                              myr_error *error) {
  uint32_t unwanted, *count = broken ? broken : &unwanted;
  *count = 0;
  MYR_TRY(myr_check_damage(area, amount, error));
  for (myr_cell_cursor at = {.box = myr_box_over(area)}; myr_next_cell_in(terrain, &at);)
    *count += myr_damage_cell(terrain, at.cell, amount);
  myr_terrain_find_regions(terrain);
  return MYR_OK;
}

static void replace_damage(myr_terrain *terrain, const char *damage) {
  size_t width = (size_t)terrain->width;
  for (size_t first = 0; first < myr_cell_count(terrain); first += width) {
    bool differs = !damage || memcmp(damage + first * 2, terrain->damage + first, width * 2) != 0;
    for (size_t i = first; differs && i < first + width; i++) {
      uint16_t value = 0;
      if (damage)
        memcpy(&value, damage + i * 2, sizeof value);
      set_damage(terrain, i, value);
    }
  }
}

/* Line by line, so that two edits far apart do not have all between them looked at again. */
void myr_terrain_replace(myr_terrain *terrain, const uint8_t *cells, const void *damage) {
  myr_cell_range changed = nothing;
  size_t width = (size_t)terrain->width;
  for (int32_t z = 1; z <= terrain->depth; z++, cells += width) {
    bool differs = memcmp(cells, terrain->cells + (size_t)(z - 1) * width, width) != 0;
    for (int32_t x = 1; differs && x <= terrain->width; x++)
      set_cell(terrain, x, z, cells[x - 1], &changed);
    if ((!differs || z == terrain->depth) && update_clearances(terrain, changed))
      changed = nothing;
  }
  if (terrain->damage)
    replace_damage(terrain, damage);
  myr_terrain_find_regions(terrain);
}

myr_status myr_terrain_fill(myr_terrain *terrain, myr_area area, myr_material material,
                            myr_error *error) {
  MYR_TRY(myr_check_fill(terrain, area, material, error));
  myr_terrain_write(terrain, myr_box_over(area), material);
  myr_terrain_find_regions(terrain);
  return MYR_OK;
}
