#include "terrain/terrain.h"

#include <string.h>

void myr_terrain_def_init(myr_terrain_def *def, size_t size) {
  myr_sized_write(def, size, &(myr_terrain_def){.cell_size = 1}, sizeof *def);
}

static myr_status check_def(const myr_terrain_def *def, myr_error *error) {
  MYR_TRY(myr_check_range(def->width, 1, MYR_MAX_TERRAIN_SIDE, "the map's width in cells", error));
  MYR_TRY(myr_check_range(def->depth, 1, MYR_MAX_TERRAIN_SIDE, "the map's depth in cells", error));
  size_t cells = (size_t)def->width * def->depth;
  MYR_TRY(myr_check_range((double)cells, 1, MYR_MAX_TERRAIN_CELLS, "the number of cells", error));
  MYR_TRY(myr_check_range(def->cell_size, 0.01F, 1000, "cell_size", error));
  myr_area bounds = {def->origin_x, def->origin_z,
                     def->origin_x + (float)def->width * def->cell_size,
                     def->origin_z + (float)def->depth * def->cell_size};
  /* Beyond 2^18 cells a float cannot tell a 32nd of a cell apart. */
  float limit = myr_min(MYR_MAX_COORDINATE, def->cell_size * 262144);
  if (!myr_is_area(bounds) ||
      myr_max(myr_max(-bounds.x0, -bounds.z0), myr_max(bounds.x1, bounds.z1)) > limit)
    return myr_fail(error, MYR_INVALID,
                    "with cells of %g m, the map must lie within %.0f m of zero",
                    (double)def->cell_size, (double)limit);
  for (size_t i = 0; def->cells && i < cells; i++)
    if (def->cells[i] > MYR_WALL)
      return myr_fail(error, MYR_INVALID, "cell (%u, %u) holds %u, which is not a material",
                      (unsigned)(i % def->width), (unsigned)(i / def->width), def->cells[i]);
  return MYR_OK;
}

static myr_terrain *allocate(const myr_terrain_def *def) {
  myr_terrain *terrain = MYR_NEW(&def->allocator, myr_terrain);
  if (!terrain)
    return NULL;
  terrain->width = (int32_t)def->width;
  terrain->depth = (int32_t)def->depth;
  terrain->cell_size = def->cell_size;
  terrain->cells_per_metre = 1 / def->cell_size;
  terrain->origin = (myr_vec2){def->origin_x, def->origin_z};
  terrain->open = myr_bits_make(&terrain->arena, def->width, def->depth);
  if (terrain->open.words)
    return terrain;
  myr_terrain_destroy(terrain);
  return NULL;
}

static myr_status finish(myr_terrain *made, myr_terrain **terrain, myr_error *error) {
  myr_status status =
      made ? myr_terrain_add_body(made, 0, error) : myr_fail_memory(error, "a terrain");
  if (status != MYR_OK)
    myr_terrain_destroy(made);
  *terrain = status == MYR_OK ? made : NULL;
  return status;
}

myr_status myr_terrain_create(const myr_terrain_def *def, myr_terrain **terrain, myr_error *error) {
  *terrain = NULL;
  myr_terrain_def full;
  myr_terrain_def_init(&full, sizeof full);
  MYR_TRY(myr_sized_read(&full, sizeof full, def, "myr_terrain_def", error));
  MYR_TRY(check_def(&full, error));
  myr_terrain *made = allocate(&full);
  const uint8_t *cell = full.cells;
  for (int32_t z = 1; made && z <= made->depth; z++) {
    uint64_t *line = myr_bits_line(made->open, z);
    for (int32_t x = 1; x <= made->width; x++)
      line[x >> 6] |= (uint64_t)(!cell || *cell++ == MYR_GROUND) << (x & 63);
  }
  return finish(made, terrain, error);
}

static size_t open_size(const myr_terrain *terrain) {
  return (size_t)terrain->open.stride * (size_t)(terrain->depth + 2) * sizeof(uint64_t);
}

myr_status myr_terrain_copy(const myr_terrain *terrain, const myr_allocator *allocator,
                            myr_terrain **copy, myr_error *error) {
  myr_terrain *made =
      allocate(&(myr_terrain_def){0, *allocator, (uint32_t)terrain->width, (uint32_t)terrain->depth,
                                  terrain->cell_size, terrain->origin.x, terrain->origin.z, NULL});
  if (made)
    memcpy(made->open.words, terrain->open.words, open_size(terrain));
  return finish(made, copy, error);
}

void myr_terrain_destroy(myr_terrain *terrain) {
  if (terrain)
    myr_arena_free(&terrain->arena);
}

uint32_t myr_terrain_width(const myr_terrain *terrain) {
  return (uint32_t)terrain->width;
}

uint32_t myr_terrain_depth(const myr_terrain *terrain) {
  return (uint32_t)terrain->depth;
}

float myr_terrain_cell_size(const myr_terrain *terrain) {
  return terrain->cell_size;
}

myr_area myr_terrain_bounds(const myr_terrain *terrain) {
  myr_vec2 end =
      myr_from_grid(terrain, (myr_vec2){(float)terrain->width + 1, (float)terrain->depth + 1});
  return (myr_area){terrain->origin.x, terrain->origin.z, end.x, end.z};
}

myr_material myr_terrain_cell(const myr_terrain *terrain, int32_t column, int32_t row) {
  bool open = column < terrain->width && row < terrain->depth &&
              myr_is_open_cell(terrain, column + 1, row + 1);
  return open ? MYR_GROUND : MYR_WALL;
}

myr_material myr_terrain_at(const myr_terrain *terrain, myr_vec3 position) {
  return myr_is_open(terrain, myr_flat(position)) ? MYR_GROUND : MYR_WALL;
}

myr_cell_range myr_cells_under(const myr_terrain *terrain, myr_area area) {
  const float rounding = 0.002F; /* of a cell: an edge on a cell line does not reach across it */
  myr_vec2 low = myr_to_grid(terrain, (myr_vec2){area.x0, area.z0});
  myr_vec2 high = myr_to_grid(terrain, (myr_vec2){area.x1, area.z1});
  int32_t x0 = myr_floor(low.x + rounding), z0 = myr_floor(low.z + rounding);
  int32_t x1 = myr_max_i32(x0, myr_floor(high.x - rounding));
  int32_t z1 = myr_max_i32(z0, myr_floor(high.z - rounding));
  return (myr_cell_range){myr_max_i32(x0, 1), myr_max_i32(z0, 1), myr_min_i32(x1, terrain->width),
                          myr_min_i32(z1, terrain->depth)};
}

myr_status myr_check_fill(myr_area area, myr_material material, myr_error *error) {
  if (!myr_is_area(area))
    return myr_fail(error, MYR_INVALID, "an area must be finite, with x0 <= x1 and z0 <= z1");
  return myr_check_range(material, MYR_GROUND, MYR_WALL, "the material", error);
}

void myr_terrain_write(myr_terrain *terrain, myr_area area, myr_material material) {
  myr_cell_range range = myr_cells_under(terrain, area);
  uint64_t changed = 0;
  for (int32_t z = range.z0; z <= range.z1 && range.x0 <= range.x1; z++)
    for (int32_t word = range.x0 >> 6; word <= range.x1 >> 6; word++) {
      uint64_t *bits = &myr_bits_line(terrain->open, z)[word];
      uint64_t flips =
          myr_bits_between(word, range.x0, range.x1) & (material == MYR_GROUND ? ~*bits : *bits);
      *bits ^= flips;
      changed |= flips;
    }
  if (!changed)
    return;
  terrain->edits++;
  terrain->regions_stale = true;
  for (myr_clearance *clearance = terrain->clearances; clearance; clearance = clearance->wider)
    myr_clearance_update(terrain, clearance, range);
}

myr_status myr_terrain_fill(myr_terrain *terrain, myr_area area, myr_material material,
                            myr_error *error) {
  MYR_TRY(myr_check_fill(area, material, error));
  myr_terrain_write(terrain, area, material);
  myr_terrain_find_regions(terrain);
  return MYR_OK;
}

void myr_terrain_visit(const myr_terrain *terrain, const myr_visitor *visitor) {
  myr_visit(visitor, "terrain.open", terrain->open.words, open_size(terrain));
  myr_visit(visitor, "terrain.edits", &terrain->edits, sizeof terrain->edits);
}
