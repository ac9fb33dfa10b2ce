/* Cutting a level's floors into charts, and packing those onto one grid. */
#include "base/error.h"
#include "ground/floors.h"
#include "myriad/terrain.h"

#include <stdlib.h>

enum { HEIGHT_BANDS = 1024, BAND_BITS = 6 };

typedef struct cutter {
  const myr_level *level;
  myr_arena scratch;
  /* By surface: */
  uint32_t *column_of;
  uint32_t *chart_of;   /* plus one; 0 while it has none */
  uint32_t *queued_for; /* likewise, the last chart that has considered it */
  uint32_t *following;  /* in its band's queue */
  uint32_t *bands, lowest_band;
  myr_chart *charts;
  uint32_t chart_count, chart_capacity;
} cutter;

/* MYR_NONE past the level's edge. */
static uint32_t column_beside(const myr_level *level, uint32_t column, uint32_t side) {
  uint32_t x = column % level->width, count = level->width * level->depth;
  const uint32_t beside[] = {x + 1 < level->width ? column + 1 : MYR_NONE, column + level->width,
                             x ? column - 1 : MYR_NONE, column - level->width};
  return beside[side] < count ? beside[side] : MYR_NONE;
}

static bool are_joined(const myr_level *level, uint32_t a, uint32_t b) {
  return (uint32_t)abs(level->surfaces[a].height - level->surfaces[b].height) <= level->climb;
}

static uint32_t joined_in(const myr_level *level, uint32_t column, uint32_t surface) {
  for (uint32_t i = level->first_surface[column]; i < level->first_surface[column + 1]; i++)
    if (are_joined(level, i, surface))
      return i;
  return MYR_NONE;
}

static uint32_t surface_of_chart(const cutter *c, uint32_t column) {
  for (uint32_t i = c->level->first_surface[column]; i < c->level->first_surface[column + 1]; i++)
    if (c->chart_of[i] == c->chart_count)
      return i;
  return MYR_NONE;
}

static void offer_surface(cutter *c, uint32_t surface) {
  if (surface == MYR_NONE || c->chart_of[surface] || c->queued_for[surface] == c->chart_count)
    return;
  uint32_t band = c->level->surfaces[surface].height >> BAND_BITS;
  c->queued_for[surface] = c->chart_count;
  c->following[surface] = c->bands[band];
  c->bands[band] = surface;
  c->lowest_band = myr_min_u32(c->lowest_band, band);
}

static void take_if_it_fits(cutter *c, uint32_t surface) {
  const myr_level *level = c->level;
  uint32_t column = c->column_of[surface], beside[4];
  if (surface_of_chart(c, column) != MYR_NONE)
    return;
  for (uint32_t side = 0; side < 4; side++) {
    beside[side] = column_beside(level, column, side);
    uint32_t other = beside[side] == MYR_NONE ? MYR_NONE : surface_of_chart(c, beside[side]);
    if (other != MYR_NONE && !are_joined(level, other, surface))
      return;
  }
  c->chart_of[surface] = c->chart_count;
  myr_cell_range *r = &c->charts[c->chart_count - 1].columns;
  int32_t x = (int32_t)(column % level->width) + 1, z = (int32_t)(column / level->width) + 1;
  *r = (myr_cell_range){myr_min_i32(r->x0, x), myr_min_i32(r->z0, z), myr_max_i32(r->x1, x),
                        myr_max_i32(r->z1, z)};
  for (uint32_t side = 0; side < 4; side++)
    if (beside[side] != MYR_NONE)
      offer_surface(c, joined_in(level, beside[side], surface));
}

/* It spreads over the lowest floor first, so that a street stays whole and the bridge is cut. */
static bool grow_chart(cutter *c, uint32_t seed) {
  c->charts =
      myr_arena_grow(&c->scratch, c->charts, c->chart_count, &c->chart_capacity, sizeof *c->charts);
  if (!c->charts)
    return false;
  c->charts[c->chart_count++] = (myr_chart){.columns = {INT32_MAX, INT32_MAX, 0, 0}};
  offer_surface(c, seed);
  while (c->lowest_band < HEIGHT_BANDS) {
    uint32_t surface = c->bands[c->lowest_band];
    if (surface == MYR_NONE) {
      c->lowest_band++;
      continue;
    }
    c->bands[c->lowest_band] = c->following[surface];
    take_if_it_fits(c, surface);
  }
  return true;
}

static uint32_t *list_lowest_first(cutter *c, uint32_t count) {
  uint32_t *order = MYR_TAKE(&c->scratch, uint32_t, count), *next = c->bands;
  for (uint32_t i = 0; order && i < count; i++)
    next[c->level->surfaces[i].height >> BAND_BITS]++;
  for (uint32_t band = 0, total = 0; order && band < HEIGHT_BANDS; band++) {
    total += next[band];
    next[band] = total - next[band];
  }
  for (uint32_t i = 0; order && i < count; i++)
    order[next[c->level->surfaces[i].height >> BAND_BITS]++] = i;
  return order;
}

static bool cut_charts(cutter *c) {
  const myr_level *level = c->level;
  uint32_t columns = level->width * level->depth, count = level->first_surface[columns];
  uint32_t **lists[] = {&c->column_of, &c->chart_of, &c->queued_for, &c->following};
  for (uint32_t i = 0; i < MYR_COUNT_OF(lists); i++)
    *lists[i] = MYR_TAKE(&c->scratch, uint32_t, count);
  c->bands = MYR_TAKE(&c->scratch, uint32_t, HEIGHT_BANDS);
  const uint32_t *order = c->scratch.failed ? NULL : list_lowest_first(c, count);
  if (!order)
    return false;
  for (uint32_t column = 0; column < columns; column++)
    for (uint32_t i = level->first_surface[column]; i < level->first_surface[column + 1]; i++)
      c->column_of[i] = column;
  memset(c->bands, 0xff, HEIGHT_BANDS * sizeof *c->bands);
  c->lowest_band = HEIGHT_BANDS;
  for (uint32_t i = 0; i < count; i++)
    if (!c->chart_of[order[i]] && !grow_chart(c, order[i]))
      return false;
  return true;
}

/* With a cell of wall all round. */
static myr_cell_range tiles_of_chart(const myr_chart *chart) {
  myr_cell_range r = chart->columns;
  return (myr_cell_range){(r.x0 - 1) / MYR_TILE, (r.z0 - 1) / MYR_TILE, (r.x1 + 1) / MYR_TILE,
                          (r.z1 + 1) / MYR_TILE};
}

/* On shelves, the deepest first. False if they need more than a terrain can have. */
static bool pack_charts(cutter *c, myr_floors *floors) {
  enum { MOST_TILES = MYR_MAX_TERRAIN_SIDE / MYR_TILE };
  int32_t across = 1, deepest = 1, x = 0, z = 0, shelf = 0;
  float area = 0;
  for (uint32_t i = 0; i < c->chart_count; i++) {
    myr_cell_range t = tiles_of_chart(&c->charts[i]);
    across = myr_max_i32(across, t.x1 - t.x0 + 1);
    deepest = myr_max_i32(deepest, t.z1 - t.z0 + 1);
    area += (float)((t.x1 - t.x0 + 1) * (t.z1 - t.z0 + 1));
  }
  across = myr_max_i32(across, myr_min_i32(myr_floor(sqrtf(area) * 0.7F), MOST_TILES));
  for (int32_t depth = deepest; depth > 0 && z < MOST_TILES; depth--)
    for (myr_chart *chart = c->charts; chart < c->charts + c->chart_count; chart++) {
      myr_cell_range t = tiles_of_chart(chart);
      if (t.z1 - t.z0 + 1 != depth)
        continue;
      if (x + t.x1 - t.x0 >= across) {
        z = myr_min_i32(z + shelf, MOST_TILES);
        x = shelf = 0;
      }
      chart->shift =
          (myr_shift){(int16_t)((x - t.x0) * MYR_TILE), (int16_t)((z - t.z0) * MYR_TILE)};
      x += t.x1 - t.x0 + 1;
      shelf = myr_max_i32(shelf, depth);
    }
  z = myr_max_i32(z + shelf, 1);
  floors->width = across * MYR_TILE - 1;
  floors->depth = z * MYR_TILE - 1;
  floors->tiles_across = (uint32_t)across;
  return across <= MOST_TILES && z <= MOST_TILES &&
         across * z <= MYR_MAX_TERRAIN_CELLS / (MYR_TILE * MYR_TILE);
}

static myr_cell cell_of_surface(const cutter *c, uint32_t surface) {
  myr_shift shift = c->charts[c->chart_of[surface] - 1].shift;
  uint32_t column = c->column_of[surface];
  return (myr_cell){(int32_t)(column % c->level->width) + 1 + shift.x,
                    (int32_t)(column / c->level->width) + 1 + shift.z};
}

static size_t index_in(const myr_floors *floors, myr_cell cell) {
  return (size_t)(cell.z - 1) * (size_t)floors->width + (size_t)(cell.x - 1);
}

/* Counts them, and also writes them once there is room. */
static void find_seams(const cutter *c, myr_floors *floors) {
  floors->seam_count = 0;
  for (uint32_t i = 0; i < floors->cell_count * 2; i++) {
    uint32_t column = column_beside(c->level, c->column_of[i / 2], i % 2);
    uint32_t other = column == MYR_NONE ? MYR_NONE : joined_in(c->level, column, i / 2);
    if (other == MYR_NONE || c->chart_of[other] == c->chart_of[i / 2])
      continue;
    myr_seam seam = {cell_of_surface(c, i / 2), cell_of_surface(c, other)};
    myr_set_bit(floors->on_seam, seam.from.x, seam.from.z, true);
    myr_set_bit(floors->on_seam, seam.to.x, seam.to.z, true);
    if (floors->seams)
      floors->seams[floors->seam_count] = seam;
    floors->seam_count++;
  }
}

static myr_layer measure_layer(const myr_floors *floors, myr_shift shift, myr_cell column) {
  myr_cell_range r = {myr_max_i32(column.x + shift.x - 2, 1),
                      myr_max_i32(column.z + shift.z - 2, 1),
                      myr_min_i32(column.x + shift.x + MYR_TILE + 1, floors->width),
                      myr_min_i32(column.z + shift.z + MYR_TILE + 1, floors->depth)};
  int32_t low = INT32_MAX, high = 0;
  bool slopes = false;
  for (myr_cell at = {r.x0, r.z0}; at.z <= r.z1; at.z++)
    for (at.x = r.x0; at.x <= r.x1; at.x++) {
      myr_surface surface = floors->surfaces[index_in(floors, at)];
      if (surface.height == MYR_NO_SURFACE)
        continue;
      low = myr_min_i32(low, surface.height);
      high = myr_max_i32(high, surface.height);
      slopes |= surface.slope_x || surface.slope_z;
    }
  const myr_level *level = floors->level;
  return (myr_layer){shift, level->lowest + (float)low * level->height_unit,
                     level->lowest + (float)(high + slopes) * level->height_unit};
}

/* The first pass counts each tile's charts into the entry after its own, and the second lists them.
 */
static void list_charts_by_tile(myr_floors *floors, uint32_t *filled) {
  for (const myr_chart *chart = floors->charts; chart < floors->charts + floors->chart_count;
       chart++) {
    myr_cell_range t = tiles_of_chart(chart);
    for (int32_t z = t.z0; z <= t.z1; z++)
      for (int32_t x = t.x0; x <= t.x1; x++) {
        uint32_t own = (uint32_t)z * floors->column_tiles_across + (uint32_t)x;
        uint32_t tile = (uint32_t)(z + chart->shift.z / MYR_TILE) * floors->tiles_across +
                        (uint32_t)(x + chart->shift.x / MYR_TILE);
        floors->tile_shifts[tile] = chart->shift;
        if (floors->tile_has_floor[tile] && filled)
          floors->layers[floors->first_layer[own] + filled[own]++] =
              measure_layer(floors, chart->shift, (myr_cell){x * MYR_TILE, z * MYR_TILE});
        else if (floors->tile_has_floor[tile])
          floors->first_layer[own + 1]++;
      }
  }
}

static bool index_tiles(cutter *c, myr_arena *arena, myr_floors *floors) {
  uint32_t tiles = floors->tiles_across * (uint32_t)(floors->depth / MYR_TILE + 1);
  floors->column_tiles_across = (c->level->width + 1) / MYR_TILE + 1;
  uint32_t column_tiles = floors->column_tiles_across * ((c->level->depth + 1) / MYR_TILE + 1);
  floors->tile_has_floor = MYR_TAKE(arena, bool, tiles);
  uint32_t *filled = MYR_TAKE(&c->scratch, uint32_t, column_tiles);
  floors->tile_shifts = MYR_TAKE(arena, myr_shift, tiles);
  floors->layers = MYR_TAKE(arena, myr_layer, tiles);
  floors->first_layer = MYR_TAKE(arena, uint32_t, column_tiles + 1);
  if (arena->failed || c->scratch.failed)
    return false;
  for (uint32_t i = 0; i < floors->cell_count; i++) {
    myr_cell cell = cell_of_surface(c, i);
    floors->tile_has_floor[(uint32_t)(cell.z / MYR_TILE) * floors->tiles_across +
                           (uint32_t)(cell.x / MYR_TILE)] = true;
  }
  list_charts_by_tile(floors, NULL);
  for (uint32_t i = 0; i < column_tiles; i++)
    floors->first_layer[i + 1] += floors->first_layer[i];
  list_charts_by_tile(floors, filled);
  return myr_index_bands(floors, column_tiles, arena);
}

static bool fill_floors(cutter *c, myr_arena *arena, myr_floors *floors) {
  size_t cells = (size_t)floors->width * (size_t)floors->depth;
  floors->cell_count = c->level->first_surface[(size_t)c->level->width * c->level->depth];
  floors->chart_count = c->chart_count;
  floors->charts = MYR_TAKE(arena, myr_chart, c->chart_count);
  floors->surfaces = MYR_TAKE(arena, myr_surface, cells);
  floors->on_seam = myr_bits_make(arena, (uint32_t)floors->width, (uint32_t)floors->depth);
  if (arena->failed)
    return false;
  for (uint32_t i = 0; i < c->chart_count; i++)
    floors->charts[i] = c->charts[i];
  for (size_t i = 0; i < cells; i++)
    floors->surfaces[i].height = MYR_NO_SURFACE;
  for (uint32_t i = 0; i < floors->cell_count; i++)
    floors->surfaces[index_in(floors, cell_of_surface(c, i))] = c->level->surfaces[i];
  find_seams(c, floors);
  if (!(floors->seams = MYR_TAKE(arena, myr_seam, floors->seam_count)))
    return false;
  find_seams(c, floors);
  return index_tiles(c, arena, floors);
}

myr_status myr_lay_out_floors(const myr_level *level, myr_arena *arena, myr_floors *floors,
                              myr_error *error) {
  MYR_TRY(myr_level_copy(level, &arena->allocator, &floors->level, error));
  cutter c = {.level = level, .scratch = myr_arena_make(&arena->allocator)};
  bool has_memory = cut_charts(&c), fits = !has_memory || pack_charts(&c, floors);
  has_memory = has_memory && fits && fill_floors(&c, arena, floors);
  myr_arena_free(&c.scratch);
  if (!fits)
    return myr_fail(error, MYR_INVALID,
                    "side by side, this level's floors take more than %d cells: bake it with a "
                    "larger cell_size",
                    MYR_MAX_TERRAIN_CELLS);
  return has_memory ? MYR_OK : myr_fail_memory(error, "a terrain");
}

void myr_write_floor_materials(const myr_floors *floors, uint8_t *cells) {
  const myr_level *level = floors->level;
  memset(cells, MYR_WALL, (size_t)floors->width * (size_t)floors->depth);
  for (const myr_chart *chart = floors->charts; chart < floors->charts + floors->chart_count;
       chart++)
    for (int32_t z = chart->columns.z0; z <= chart->columns.z1; z++)
      for (int32_t x = chart->columns.x0; x <= chart->columns.x1; x++) {
        size_t cell = index_in(floors, (myr_cell){x + chart->shift.x, z + chart->shift.z});
        const uint32_t *first =
            &level->first_surface[(size_t)(z - 1) * level->width + (size_t)(x - 1)];
        for (uint32_t i = first[0]; i < first[1]; i++)
          if (level->surfaces[i].height == floors->surfaces[cell].height)
            cells[cell] = level->materials[i];
      }
}
