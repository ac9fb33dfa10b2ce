/* A level's cells as a save has them: by the level's own numbers for its floors, which do not
 * depend on how a release lays those out. */
#include "ground/storage.h"

#include <string.h>

/* As it is in a save: little-endian, with no padding. */
typedef struct floor_edit {
  uint32_t floor;
  uint16_t damage;
  uint8_t material, original;
} floor_edit;

/* Goes through the floors in order. Start it with zeros. */
typedef struct floor_cursor {
  uint32_t floor, next_floor, next_column;
  myr_cell column;
  size_t cell;
} floor_cursor;

static size_t cell_of_floor(const myr_terrain *terrain, myr_cell column, uint32_t floor) {
  uint16_t height = terrain->floors->level->surfaces[floor].height;
  myr_layer_list all = myr_layers_over(terrain, column);
  myr_cell cell = myr_shifted(column, all.first->shift);
  while (++all.first < all.end &&
         !(cell.x && cell.z && myr_surface_of(terrain, cell).height == height))
    cell = myr_shifted(column, all.first->shift);
  return myr_cell_index(terrain, cell.x, cell.z);
}

static inline bool next_floor(const myr_terrain *terrain, floor_cursor *c) {
  if (c->next_floor == terrain->floors->cell_count)
    return false;
  c->floor = c->next_floor++;
  for (; terrain->floors->level->first_surface[c->next_column] <= c->floor; c->next_column++)
    c->column = c->next_column && c->column.x < terrain->columns
                    ? (myr_cell){c->column.x + 1, c->column.z}
                    : (myr_cell){1, c->column.z + 1};
  c->cell = cell_of_floor(terrain, c->column, c->floor);
  return true;
}

size_t myr_ground_write_floor_edits(const myr_terrain *terrain, void *bytes) {
  const uint8_t *baked = terrain->floors->level->materials;
  size_t size = 0;
  for (floor_cursor at = {0}; next_floor(terrain, &at);) {
    floor_edit edit = {at.floor, terrain->damage ? terrain->damage[at.cell] : 0,
                       terrain->cells[at.cell], terrain->original[at.cell]};
    if (!edit.damage && edit.material == baked[at.floor] && edit.original == baked[at.floor])
      continue;
    if (bytes)
      memcpy((char *)bytes + size, &edit, sizeof edit);
    size += sizeof edit;
  }
  return size;
}

bool myr_ground_load_floor_edits(myr_terrain *terrain, myr_saved_bytes edits, myr_arena *scratch) {
  size_t count = edits.size ? myr_cell_count(terrain) : 0;
  uint8_t *cells = MYR_TAKE(scratch, uint8_t, count);
  uint16_t *damage = MYR_TAKE(scratch, uint16_t, terrain->damage ? count : 0);
  if (!cells || !damage || edits.size % sizeof(floor_edit))
    return false;
  memcpy(cells, terrain->cells, count);
  floor_cursor at = {0};
  for (size_t done = 0; done < edits.size; done += sizeof(floor_edit)) {
    floor_edit edit;
    memcpy(&edit, (const char *)edits.data + done, sizeof edit);
    if (edit.floor < at.next_floor || edit.floor >= terrain->floors->cell_count ||
        myr_max_u32(edit.material, edit.original) >= terrain->material_count)
      return false;
    at.next_floor = edit.floor;
    next_floor(terrain, &at);
    cells[at.cell] = edit.material;
    terrain->original[at.cell] = edit.original;
    if (terrain->damage)
      damage[at.cell] = edit.damage;
  }
  if (count)
    myr_terrain_replace(terrain, cells, terrain->damage ? damage : NULL);
  return true;
}

/* It is stored, so it does not use myr_mix, which may change between releases. */
static uint64_t add_to_paint(uint64_t digest, uint32_t floor, uint8_t material) {
  digest = (digest ^ ((uint64_t)floor + 1) << 8 ^ material) * 0xd6e8feb86659fd93ULL;
  return digest ^ digest >> 32;
}

myr_first_map myr_ground_first_map(const myr_terrain *terrain) {
  myr_first_map first = {myr_ground_level_digest(terrain), 0};
  for (floor_cursor at = {0}; terrain && terrain->floors && next_floor(terrain, &at);)
    if (terrain->original[at.cell] != terrain->floors->level->materials[at.floor])
      first.paint = add_to_paint(first.paint, at.floor, terrain->original[at.cell]);
  return first;
}

uint64_t myr_ground_chart_digest(const myr_terrain *terrain) {
  const myr_floors *floors = terrain ? terrain->floors : NULL;
  if (!floors)
    return 0;
  uint64_t digest = myr_hash_bytes((uint64_t)floors->width, floors->charts,
                                   floors->chart_count * sizeof *floors->charts);
  return myr_hash_bytes(digest, floors->surfaces,
                        myr_cell_count(terrain) * sizeof *floors->surfaces);
}
