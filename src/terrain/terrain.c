#include "terrain/terrain.h"

void myr_terrain_def_init(myr_terrain_def *def, size_t size) {
  myr_sized_write(def, size, &(myr_terrain_def){.cell_size = 1}, sizeof *def);
}

myr_status myr_check_cells(const uint8_t *cells, uint32_t width, uint32_t depth, myr_error *error) {
  for (size_t i = 0; cells && i < (size_t)width * depth; i++)
    if (cells[i] > MYR_WALL)
      return myr_fail(error, MYR_INVALID, "cell (%u, %u) holds %u, which is not a material",
                      (unsigned)(i % width), (unsigned)(i / width), cells[i]);
  return MYR_OK;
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
  return myr_check_cells(def->cells, def->width, def->depth, error);
}

static void start_cells(myr_terrain *terrain, const uint8_t *cells) {
  for (int32_t z = 1; z <= terrain->depth; z++)
    for (int32_t word = 0; word <= terrain->width >> 6; word++)
      myr_bits_line(terrain->open, z)[word] = myr_bits_between(word, 1, terrain->width);
  if (cells)
    myr_terrain_replace(terrain, cells);
}

myr_status myr_terrain_create(const myr_terrain_def *def, myr_terrain **terrain, myr_error *error) {
  *terrain = NULL;
  myr_terrain_def full;
  myr_terrain_def_init(&full, sizeof full);
  MYR_TRY(myr_sized_read(&full, sizeof full, def, "myr_terrain_def", error));
  MYR_TRY(check_def(&full, error));
  myr_terrain *made = MYR_NEW(&full.allocator, myr_terrain);
  if (!made)
    return myr_fail_memory(error, "a terrain");
  made->width = (int32_t)full.width;
  made->depth = (int32_t)full.depth;
  made->cell_size = full.cell_size;
  made->cells_per_metre = 1 / full.cell_size;
  made->origin = (myr_vec2){full.origin_x, full.origin_z};
  made->open = myr_bits_make(&made->arena, full.width, full.depth);
  made->cells = MYR_TAKE(&made->arena, uint8_t, myr_cell_count(made));
  if (made->cells)
    start_cells(made, full.cells);
  myr_status status =
      made->cells ? myr_terrain_add_body(made, 0, error) : myr_fail_memory(error, "a terrain");
  if (status == MYR_OK)
    *terrain = made;
  else
    myr_terrain_destroy(made);
  return status;
}

myr_status myr_terrain_copy(const myr_terrain *terrain, const myr_allocator *allocator,
                            myr_terrain **copy, myr_error *error) {
  myr_terrain_def def = {
      sizeof def,         *allocator,        (uint32_t)terrain->width, (uint32_t)terrain->depth,
      terrain->cell_size, terrain->origin.x, terrain->origin.z,        terrain->cells};
  return myr_terrain_create(&def, copy, error);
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
