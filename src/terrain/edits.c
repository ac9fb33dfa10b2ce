/* Changing cells, and bringing what follows from them up to date. */
#include "terrain/terrain.h"

#include <string.h>

static const myr_cell_range nothing = {INT32_MAX, INT32_MAX, 0, 0};

/* Ground adds nothing, so an empty map's digest is zero. */
static uint64_t digest_of(size_t index, uint8_t material) {
  return material ? myr_mix(index << 8, material) : 0;
}

static void set_cell(myr_terrain *terrain, int32_t x, int32_t z, uint8_t material,
                     myr_cell_range *changed) {
  size_t index = (size_t)(z - 1) * (size_t)terrain->width + (size_t)(x - 1);
  if (terrain->cells[index] == material)
    return;
  terrain->digest ^= digest_of(index, terrain->cells[index]) ^ digest_of(index, material);
  terrain->cells[index] = material;
  myr_bits_line(terrain->open, z)[x >> 6] ^= 1ULL << (x & 63);
  *changed = (myr_cell_range){myr_min_i32(changed->x0, x), myr_min_i32(changed->z0, z),
                              myr_max_i32(changed->x1, x), myr_max_i32(changed->z1, z)};
}

/* Returns whether any cell changed. */
static bool update_clearances(myr_terrain *terrain, myr_cell_range changed) {
  for (myr_clearance *c = terrain->clearances; c && changed.x1; c = c->wider) {
    myr_clearance_update(terrain, c, changed);
    terrain->regions_stale = true;
  }
  return changed.x1 != 0;
}

void myr_terrain_write(myr_terrain *terrain, myr_area area, myr_material material) {
  myr_cell_range range = myr_cells_under(terrain, area), changed = nothing;
  for (int32_t z = range.z0; z <= range.z1; z++)
    for (int32_t x = range.x0; x <= range.x1; x++)
      set_cell(terrain, x, z, (uint8_t)material, &changed);
  terrain->edits += update_clearances(terrain, changed);
}

void myr_terrain_replace(myr_terrain *terrain, const uint8_t *cells) {
  myr_cell_range changed = nothing;
  size_t width = (size_t)terrain->width;
  for (int32_t z = 1; z <= terrain->depth; z++, cells += width) {
    bool differs = memcmp(cells, terrain->cells + (size_t)(z - 1) * width, width) != 0;
    for (int32_t x = 1; differs && x <= terrain->width; x++)
      set_cell(terrain, x, z, cells[x - 1], &changed);
  }
  update_clearances(terrain, changed);
  myr_terrain_find_regions(terrain);
}

myr_status myr_terrain_fill(myr_terrain *terrain, myr_area area, myr_material material,
                            myr_error *error) {
  MYR_TRY(myr_check_fill(area, material, error));
  myr_terrain_write(terrain, area, material);
  myr_terrain_find_regions(terrain);
  return MYR_OK;
}
