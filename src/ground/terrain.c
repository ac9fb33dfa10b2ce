#include "ground/passages.h"

#include <stdlib.h>
#include <string.h>

void myr_terrain_def_init(myr_terrain_def *def, size_t size) {
  myr_sized_write(def, size, &(myr_terrain_def){.cell_size = 1}, sizeof *def);
}

myr_status myr_check_cells(const myr_terrain *terrain, const uint8_t *cells, myr_error *error) {
  size_t width = (size_t)terrain->width;
  for (size_t i = 0; cells && i < myr_cell_count(terrain); i++)
    if (cells[i] >= terrain->material_count)
      return myr_fail(error, MYR_INVALID, "cell (%u, %u) holds %u, which is not a material",
                      (unsigned)(i % width), (unsigned)(i / width), cells[i]);
  for (size_t i = 0; cells && terrain->floors && i < myr_cell_count(terrain); i++)
    if (cells[i] != MYR_WALL && terrain->floors->surfaces[i].height == MYR_NO_SURFACE)
      return myr_fail(error, MYR_INVALID, "a cell that has no floor is not wall");
  return MYR_OK;
}

static myr_status check_terrain_def(const myr_terrain_def *def, myr_error *error) {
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
  return MYR_OK;
}

static myr_status create_terrain(const myr_terrain_def *def, const myr_floors *shared,
                                 myr_terrain **terrain, myr_error *error);

/* It starts as all ground, as the terrain does before its cells are set. */
static myr_status add_foreseen(myr_terrain *terrain, myr_error *error) {
  myr_material_def materials[MYR_MAX_MATERIALS];
  myr_terrain_def def = myr_describe_map(terrain);
  bool is_needed = false;
  for (uint32_t i = 0; i < terrain->material_count; i++) {
    materials[i] = terrain->materials[myr_foreseen_material(terrain, (uint8_t)i)];
    materials[i].name = terrain->materials[i].name;
    materials[i].solid |= i == MYR_WALL;
    materials[i].letter = 0;
    materials[i].hit_points = 0;
    is_needed |= terrain->materials[i].unforeseen;
  }
  def.allocator = terrain->arena.allocator;
  def.materials = materials;
  def.link_count = def.door_count = 0;
  return is_needed ? create_terrain(&def, terrain->floors, &terrain->foreseen, error) : MYR_OK;
}

/* Gives the cells what the level was baked with. */
static myr_status set_floor_materials(myr_terrain *terrain, myr_error *error) {
  if (terrain->materials[MYR_WALL].hit_points > 0)
    return myr_fail(error, MYR_INVALID,
                    "on a level, 'wall' is the geometry itself, and cannot have hit_points: "
                    "fill the floor with another solid material");
  myr_arena scratch = myr_arena_make(&terrain->arena.allocator);
  uint8_t *cells = MYR_TAKE(&scratch, uint8_t, myr_cell_count(terrain));
  if (!cells)
    return myr_fail_memory(error, "a terrain");
  myr_write_floor_materials(terrain->floors, cells);
  myr_status status = myr_check_cells(terrain, cells, NULL);
  if (status == MYR_OK)
    myr_terrain_replace(terrain, cells, NULL);
  myr_arena_free(&scratch);
  return status == MYR_OK
             ? MYR_OK
             : myr_fail(error, status,
                        "the level was baked with more materials than the %u of this terrain",
                        terrain->material_count);
}

static myr_status init_terrain(myr_terrain *terrain, const myr_terrain_def *def, myr_error *error) {
  MYR_TRY(myr_take_materials(terrain, def->materials, def->material_count, error));
  MYR_TRY(myr_check_cells(terrain, def->cells, error));
  terrain->tiles_across = def->width / MYR_TILE + 1;
  terrain->tile_count = terrain->tiles_across * (def->depth / MYR_TILE + 1);
  terrain->tiles = MYR_TAKE(&terrain->arena, uint64_t, terrain->tile_count);
  terrain->patches_across = (def->width + MYR_PATCH - 1) / MYR_PATCH;
  size_t patches = (size_t)terrain->patches_across * ((def->depth + MYR_PATCH - 1) / MYR_PATCH);
  terrain->hazards = terrain->has_danger ? MYR_TAKE(&terrain->arena, uint8_t, patches) : NULL;
  if (terrain->hazards && terrain->materials[MYR_GROUND].danger > 0)
    memset(terrain->hazards, MYR_PATCH * MYR_PATCH, patches);
  terrain->open = myr_bits_make(&terrain->arena, def->width, def->depth);
  terrain->shown = terrain->cells = MYR_TAKE(&terrain->arena, uint8_t, myr_cell_count(terrain));
  if (terrain->arena.failed)
    return myr_fail_memory(error, "a terrain");
  for (int32_t z = 1; z <= terrain->depth; z++)
    for (int32_t word = 0; word <= terrain->width >> 6; word++)
      myr_bits_line(terrain->open, z)[word] = myr_bits_between(word, 1, terrain->width);
  MYR_TRY(add_foreseen(terrain, error));
  if (def->cells)
    myr_terrain_replace(terrain, def->cells, NULL);
  else if (terrain->own_floors.level)
    MYR_TRY(set_floor_materials(terrain, error));
  return myr_take_links(terrain, def, error);
}

/* Metres by which a sloping floor can be above or below the middle of its cell. */
static float greatest_rise(const myr_level *level) {
  int32_t steepest = 0;
  for (uint32_t i = 0; i < level->first_surface[(size_t)level->width * level->depth]; i++)
    steepest =
        myr_max_i32(steepest, abs(level->surfaces[i].slope_x) + abs(level->surfaces[i].slope_z));
  return (float)(steepest + 1) * level->cell_size / (2 * MYR_SLOPE_UNITS);
}

static myr_status take_floors(myr_terrain *terrain, const myr_level *level,
                              const myr_floors *shared, myr_error *error) {
  const float navmesh_margin = 0.25F; /* cells that a centre keeps from the edge */
  if (!shared)
    MYR_TRY(myr_lay_out_floors(level, &terrain->arena, &terrain->own_floors, error));
  terrain->floors = shared ? shared : &terrain->own_floors;
  terrain->width = terrain->floors->width;
  terrain->depth = terrain->floors->depth;
  terrain->storey = level->body_height * MYR_STOREY_SHARE;
  terrain->floor_reach = myr_max(terrain->storey, greatest_rise(level));
  terrain->widest_felt = level->is_navmesh ? level->cell_size * navmesh_margin : FLT_MAX;
  terrain->digest = terrain->layout = level->digest;
  return MYR_OK;
}

/* `shared` are the floors of its level, if another terrain has laid them out. */
static myr_status create_terrain(const myr_terrain_def *def, const myr_floors *shared,
                                 myr_terrain **terrain, myr_error *error) {
  myr_terrain *made = MYR_NEW(&def->allocator, myr_terrain);
  if (!made)
    return myr_fail_memory(error, "a terrain");
  made->width = made->columns = (int32_t)def->width;
  made->depth = made->rows = (int32_t)def->depth;
  made->cell_size = def->cell_size;
  made->cells_per_metre = 1 / def->cell_size;
  made->origin = (myr_vec2){def->origin_x, def->origin_z};
  made->storey = made->floor_reach = made->widest_felt = FLT_MAX;
  myr_status status = def->level ? take_floors(made, def->level, shared, error) : MYR_OK;
  myr_terrain_def cells = *def;
  cells.width = (uint32_t)made->width;
  cells.depth = (uint32_t)made->depth;
  if (status == MYR_OK)
    status = init_terrain(made, &cells, error);
  if (status == MYR_OK)
    *terrain = made;
  else
    myr_terrain_destroy(made);
  return status;
}

myr_status myr_terrain_create(const myr_terrain_def *def, myr_terrain **terrain, myr_error *error) {
  *terrain = NULL;
  myr_terrain_def full;
  myr_terrain_def_init(&full, sizeof full);
  MYR_TRY(myr_sized_read(&full, sizeof full, def, "myr_terrain_def", error));
  if (full.level && full.cells)
    return myr_fail(error, MYR_INVALID, "a terrain takes either a level or cells, and not both");
  if (full.level) {
    full.width = full.level->width;
    full.depth = full.level->depth;
    full.cell_size = full.level->cell_size;
    full.origin_x = full.level->origin.x;
    full.origin_z = full.level->origin.z;
  }
  MYR_TRY(check_terrain_def(&full, error));
  myr_terrain *made;
  MYR_TRY(create_terrain(&full, NULL, &made, error));
  myr_show_links(made);
  myr_status status = myr_terrain_add_body(made, 0, error);
  if (status == MYR_OK)
    *terrain = made;
  else
    myr_terrain_destroy(made);
  return status;
}

myr_terrain_def myr_describe_map(const myr_terrain *terrain) {
  myr_links links = terrain->links ? *terrain->links : (myr_links){0};
  return (myr_terrain_def){.size = sizeof(myr_terrain_def),
                           .width = (uint32_t)terrain->columns,
                           .depth = (uint32_t)terrain->rows,
                           .cell_size = terrain->cell_size,
                           .origin_x = terrain->origin.x,
                           .origin_z = terrain->origin.z,
                           .materials = terrain->materials,
                           .material_count = terrain->material_count,
                           .level = terrain->floors ? terrain->floors->level : NULL,
                           .links = links.links,
                           .doors = links.doors,
                           .link_count = links.link_count,
                           .door_count = links.door_count};
}

myr_status myr_terrain_copy(const myr_terrain *terrain, const myr_allocator *allocator,
                            myr_terrain **copy, myr_error *error) {
  myr_terrain_def def = myr_describe_map(terrain);
  def.allocator = *allocator;
  def.cells = def.level ? NULL : terrain->cells;
  MYR_TRY(myr_terrain_create(&def, copy, error));
  if (terrain->links)
    memcpy((*copy)->links->is_open, terrain->links->is_open, def.link_count + def.door_count);
  myr_show_links(*copy);
  myr_terrain_replace(*copy, terrain->cells, terrain->damage);
  return MYR_OK;
}

void myr_terrain_destroy(myr_terrain *terrain) {
  if (!terrain)
    return;
  myr_terrain_destroy(terrain->foreseen);
  myr_level_destroy(terrain->own_floors.level);
  myr_arena_free(&terrain->arena);
}

uint32_t myr_terrain_width(const myr_terrain *terrain) {
  return (uint32_t)terrain->columns;
}

uint32_t myr_terrain_depth(const myr_terrain *terrain) {
  return (uint32_t)terrain->rows;
}

float myr_terrain_cell_size(const myr_terrain *terrain) {
  return terrain->cell_size;
}

myr_area myr_terrain_bounds(const myr_terrain *terrain) {
  myr_vec2 end =
      myr_from_grid(terrain, (myr_vec2){(float)terrain->columns + 1, (float)terrain->rows + 1});
  return (myr_area){terrain->origin.x, terrain->origin.z, end.x, end.z};
}

/* The one that is seen from above, or none. */
static myr_cell top_cell(const myr_terrain *terrain, int32_t column, int32_t row) {
  if (column < 0 || column >= terrain->columns || row < 0 || row >= terrain->rows)
    return (myr_cell){0, 0};
  return myr_top_floor_in(terrain, (myr_cell){column + 1, row + 1}, FLT_MAX);
}

myr_material myr_terrain_cell(const myr_terrain *terrain, int32_t column, int32_t row) {
  myr_cell cell = top_cell(terrain, column, row);
  return myr_material_shown(terrain, cell);
}

myr_material myr_terrain_at(const myr_terrain *terrain, myr_vec3 position) {
  position.y = terrain->floors ? myr_nearest_height(terrain, position) : 0;
  return myr_material_shown(terrain, myr_cell_at(terrain, position));
}

bool myr_terrain_height(const myr_terrain *terrain, myr_vec3 position, float *height) {
  myr_cell column = myr_column_at(terrain, myr_flat(position));
  myr_cell cell = terrain->floors ? myr_floor_in(terrain, column, position.y, FLT_MAX)
                                  : myr_cell_at(terrain, position);
  *height = cell.x && terrain->floors ? myr_height_at(terrain, cell, myr_flat(position)) : 0;
  return cell.x != 0;
}

const myr_level *myr_terrain_level(const myr_terrain *terrain) {
  return terrain->floors ? terrain->floors->level : NULL;
}

float myr_terrain_hit_points(const myr_terrain *terrain, int32_t column, int32_t row) {
  myr_cell cell = top_cell(terrain, column, row);
  if (!terrain->damage || !cell.x)
    return 0;
  float lost = (float)terrain->damage[myr_cell_index(terrain, cell.x, cell.z)] / UINT16_MAX;
  return myr_material_of(terrain, cell.x, cell.z)->hit_points * (1 - lost);
}

myr_cell_range myr_columns_under(const myr_terrain *terrain, myr_area area) {
  const float rounding = 0.002F; /* of a cell: an edge on a cell line does not reach across it */
  myr_vec2 low = myr_to_grid(terrain, (myr_vec2){area.x0, area.z0});
  myr_vec2 high = myr_to_grid(terrain, (myr_vec2){area.x1, area.z1});
  int32_t x0 = myr_floor(low.x + rounding), z0 = myr_floor(low.z + rounding);
  int32_t x1 = myr_max_i32(x0, myr_floor(high.x - rounding));
  int32_t z1 = myr_max_i32(z0, myr_floor(high.z - rounding));
  return (myr_cell_range){myr_max_i32(x0, 1), myr_max_i32(z0, 1), myr_min_i32(x1, terrain->columns),
                          myr_min_i32(z1, terrain->rows)};
}

static myr_status check_area(myr_area area, myr_error *error) {
  return myr_is_area(area)
             ? MYR_OK
             : myr_fail(error, MYR_INVALID, "an area must be finite, with x0 <= x1 and z0 <= z1");
}

myr_status myr_check_fill(const myr_terrain *terrain, myr_area area, myr_material material,
                          myr_error *error) {
  MYR_TRY(check_area(area, error));
  return myr_check_range(material, 0, terrain->material_count - 1, "the material", error);
}

myr_status myr_check_damage(myr_area area, float amount, myr_error *error) {
  MYR_TRY(check_area(area, error));
  return myr_check_range(amount, 0, FLT_MAX, "the amount of damage", error);
}
