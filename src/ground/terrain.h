/* Inside the library, cells are numbered as the bit grids do, from (1, 1), and "grid units" are
 * cell widths measured from the outer corner of the border. On a level they measure columns, and
 * not cells: see floors.h. Cell (0, 0) is always wall, and stands for none. */
#ifndef MYR_GROUND_TERRAIN_H
#define MYR_GROUND_TERRAIN_H

#include "base/error.h"
#include "base/hash.h"
#include "base/state_array.h"
#include "base/vec3.h"
#include "ground/links.h"
#include "myriad/terrain.h"

/* Regions are found in squares one word wide, and then joined across the squares' edges. */
enum {
  MYR_CHUNK = 64,
  MYR_CHUNK_RUNS = MYR_CHUNK * MYR_CHUNK / 2,
  MYR_CHUNK_EDGE_PARTS = MYR_CHUNK * 2
};

typedef struct myr_chunk {
  uint32_t first_part; /* in the clearance's `part_region` */
  /* Parts are the pieces that are connected within the square. Those that could go on outside it
   * come first, and only they are counted. */
  uint16_t part_count;
  uint8_t is_stale;
  uint8_t link_count[2];
  uint16_t links[2][MYR_CHUNK / 2]
                [2]; /* [west, north]: a part of its own, and one beyond that edge */
  uint8_t link_places[2][MYR_CHUNK / 2]; /* the middle of each, along that edge */
  uint16_t first_run[MYR_CHUNK]; /* for each line, how many runs of anchors come before it */
  uint16_t run_part[MYR_CHUNK_RUNS];
} myr_chunk;

/* Where a body `span` cells wide fits. Its bit (x, z), an "anchor", is set if the square of span
 * by span cells round that cell is open; the body stands in the middle of that square. With an even
 * span, the middle is the corner that the cell starts at. */
typedef struct myr_clearance {
  uint32_t span;
  myr_bits open[2];     /* along x, and transposed along z */
  myr_bits stops[2][2]; /* [axis][backwards]: where a straight jump meets a wall or an opening */
  /* For each word of those: 1 if the first stop past it is an anchor, and 0 if it is a wall. */
  uint8_t *leads_beyond[2][2];
  myr_bits uneven[2]; /* at or beside an anchor that costs more than 1, a step from another
                         chart, or at a gangway's end; or NULL */
  myr_chunk *chunks;
  uint32_t chunks_across, chunk_count;
  uint32_t *part_region;
  myr_gangways gangways;
  struct myr_clearance *wider;
} myr_clearance;

enum { MYR_PATCH = 4 };

/* What a cell shows while a door or an obstacle covers it: a wall that nothing breaks. */
enum { MYR_COVERED = MYR_MAX_MATERIALS };

#define MYR_SNAP_REACH                                                                             \
  1.5F /* metres to the side, from which a point may be taken to mean a floor */

#define MYR_USUAL_HEIGHT 1.8F
#define MYR_USUAL_STEP 0.4F
#define MYR_USUAL_STOREY (MYR_USUAL_HEIGHT * MYR_STOREY_SHARE)

struct myr_terrain {
  myr_arena arena;
  int32_t width, depth;     /* in cells */
  int32_t columns, rows;    /* seen from above; the same unless it has floors */
  const myr_floors *floors; /* NULL on a flat map */
  myr_floors own_floors;    /* those, unless it shares another's */
  float storey;      /* metres: those who are further apart in height are on different floors */
  float floor_reach; /* metres: how far in height a body may be from the middle of its cell */
  float widest_felt; /* walls take a body for no more than this radius */
  float cell_size, cells_per_metre;
  myr_vec2 origin;
  uint8_t *cells;      /* the materials, row by row, with no border; all else follows from these */
  uint16_t *damage;    /* likewise, in 65,535ths of the hit points; NULL if nothing can be broken */
  uint8_t *original;   /* the cells that its world started with; NULL outside a world */
  bool knows_original; /* not so in a world made from a save that lacks them */
  /* The cells as they are met, with MYR_COVERED for those that have any `covers`. Where nothing can
   * be covered, it is `cells` itself and the next two are NULL. */
  uint8_t *shown;
  uint16_t *covers;
  myr_bits bare;    /* what `open` would be with nothing covered */
  myr_links *links; /* NULL if it has no link or door */
  bool *stale_passages;
  /* Kept up to date, so that nothing need read every cell: */
  uint64_t digest; /* of the cells and their damage */
  uint64_t layout; /* of the cells as they are shown, what covers hide, and which links are open */
  uint64_t *tiles; /* of the cells in each square of MYR_TILE */
  uint32_t tiles_across, tile_count;
  myr_material_def *materials;
  const char **material_names; /* ended by NULL */
  uint32_t material_count;
  float top_speed;                        /* the greatest of the materials' */
  bool has_costs, has_speeds, has_danger; /* some material is not plain in that way */
  uint8_t *hazards; /* with has_danger: how many dangerous cells each square of MYR_PATCH has */
  uint32_t patches_across;
  myr_bits open;
  myr_bits open_across; /* the same, transposed, as the narrowest clearance has it; may be NULL */
  myr_clearance *clearances; /* narrowest first */
  uint64_t spans;            /* bit span - 1 for each in use; a load can leave others idle */
  uint32_t solid_floors;     /* on a level, the cells that have a floor and are not open */
  uint32_t edits;
  bool regions_stale;
  /* The same ground without the unforeseen materials, kept in step; NULL if there are none. */
  struct myr_terrain *foreseen;
};

/* For asking what would be so if other cells were open. */
static inline myr_terrain myr_terrain_with_open(const myr_terrain *terrain, myr_bits open) {
  myr_terrain other = *terrain;
  other.open = open;
  other.open_across.words = NULL;
  return other;
}

static inline myr_vec2 myr_to_grid(const myr_terrain *terrain, myr_vec2 p) {
  return (myr_vec2){(p.x - terrain->origin.x) * terrain->cells_per_metre + 1,
                    (p.z - terrain->origin.z) * terrain->cells_per_metre + 1};
}

static inline myr_vec2 myr_from_grid(const myr_terrain *terrain, myr_vec2 p) {
  return (myr_vec2){(p.x - 1) * terrain->cell_size + terrain->origin.x,
                    (p.z - 1) * terrain->cell_size + terrain->origin.z};
}

static inline bool myr_is_inside(const myr_terrain *terrain, int32_t x, int32_t z) {
  return x >= 1 && x <= terrain->width && z >= 1 && z <= terrain->depth;
}

static inline bool myr_is_open_cell(const myr_terrain *terrain, int32_t x, int32_t z) {
  return myr_is_inside(terrain, x, z) && myr_bit(terrain->open, x, z);
}

static inline size_t myr_cell_count(const myr_terrain *terrain) {
  return (size_t)terrain->width * (size_t)terrain->depth;
}

/* These two need a cell that is inside. */
static inline size_t myr_cell_index(const myr_terrain *terrain, int32_t x, int32_t z) {
  return (size_t)(z - 1) * (size_t)terrain->width + (size_t)(x - 1);
}

static inline const myr_material_def *myr_material_of(const myr_terrain *terrain, int32_t x,
                                                      int32_t z) {
  return &terrain->materials[terrain->shown[myr_cell_index(terrain, x, z)]];
}

/* ---- Columns and floors. All of these work on a flat map too. ---- */

static inline myr_cell_range myr_common_range(myr_cell_range a, myr_cell_range b) {
  return (myr_cell_range){myr_max_i32(a.x0, b.x0), myr_max_i32(a.z0, b.z0), myr_min_i32(a.x1, b.x1),
                          myr_min_i32(a.z1, b.z1)};
}

static inline myr_cell_range myr_grown_range(myr_cell_range range, int32_t by) {
  return (myr_cell_range){range.x0 - by, range.z0 - by, range.x1 + by, range.z1 + by};
}

static inline myr_cell_range myr_range_round(myr_cell cell, int32_t reach) {
  return myr_grown_range((myr_cell_range){cell.x, cell.z, cell.x, cell.z}, reach);
}

static inline bool myr_is_empty_range(myr_cell_range range) {
  return range.x0 > range.x1 || range.z0 > range.z1;
}

static inline myr_cell myr_column_at(const myr_terrain *terrain, myr_vec2 position) {
  myr_vec2 p = myr_to_grid(terrain, position);
  return (myr_cell){myr_floor(p.x), myr_floor(p.z)};
}

static inline bool myr_has_column(const myr_terrain *terrain, myr_cell column) {
  return column.x >= 1 && column.x <= terrain->columns && column.z >= 1 &&
         column.z <= terrain->rows;
}

static inline uint32_t myr_chart_count(const myr_terrain *terrain) {
  return terrain->floors ? terrain->floors->chart_count : 1;
}

static inline myr_cell myr_shifted(myr_cell column, myr_shift shift) {
  return (myr_cell){column.x + shift.x, column.z + shift.z};
}

/* The cell must be inside. */
static inline myr_shift myr_shift_of(const myr_terrain *terrain, myr_cell cell) {
  const myr_floors *floors = terrain->floors;
  return floors ? floors->tile_shifts[(uint32_t)(cell.z >> MYR_TILE_BITS) * floors->tiles_across +
                                      (uint32_t)(cell.x >> MYR_TILE_BITS)]
                : (myr_shift){0, 0};
}

static inline myr_cell myr_column_of(const myr_terrain *terrain, myr_cell cell) {
  myr_shift shift = myr_shift_of(terrain, cell);
  return (myr_cell){cell.x - shift.x, cell.z - shift.z};
}

/* The next four need a level, and a cell that is inside. */
static inline myr_surface myr_surface_of(const myr_terrain *terrain, myr_cell cell) {
  return terrain->floors->surfaces[myr_cell_index(terrain, cell.x, cell.z)];
}

static inline bool myr_has_floor(const myr_terrain *terrain, myr_cell cell) {
  return myr_surface_of(terrain, cell).height != MYR_NO_SURFACE;
}

static inline float myr_metres_up(const myr_terrain *terrain, uint32_t height) {
  return terrain->floors->level->lowest +
         (float)(int32_t)height * terrain->floors->level->height_unit;
}

static inline float myr_cell_height(const myr_terrain *terrain, myr_cell cell) {
  return myr_metres_up(terrain, myr_surface_of(terrain, cell).height);
}

/* Whether it is part of the map, open or not. */
static inline bool myr_is_floor(const myr_terrain *terrain, myr_cell cell) {
  return myr_is_inside(terrain, cell.x, cell.z) &&
         (!terrain->floors || myr_has_floor(terrain, cell));
}

/* Of a level's floor, at a point in or beside the cell, which is in `column`. */
static MYR_FORCE_INLINE float myr_height_over(const myr_terrain *terrain, myr_cell cell,
                                              myr_cell column, myr_vec2 at) {
  myr_surface surface = myr_surface_of(terrain, cell);
  myr_vec2 p = myr_to_grid(terrain, at);
  return myr_metres_up(terrain, surface.height) +
         ((p.x - (float)column.x - 0.5F) * (float)surface.slope_x +
          (p.z - (float)column.z - 0.5F) * (float)surface.slope_z) *
             (terrain->cell_size / MYR_SLOPE_UNITS);
}

static inline float myr_height_at(const myr_terrain *terrain, myr_cell cell, myr_vec2 at) {
  return myr_height_over(terrain, cell, myr_column_of(terrain, cell), at);
}

/* Whether a point at that height is on this cell's floor, and not on one above or below it. */
static inline bool myr_is_at_height(const myr_terrain *terrain, myr_cell cell, float height) {
  return !terrain->floors || fabsf(myr_cell_height(terrain, cell) - height) <= terrain->floor_reach;
}

/* Whether it has a floor from `low` to `high`. A flat map's is at any height. */
static inline bool myr_is_between(const myr_terrain *terrain, myr_cell cell, float low,
                                  float high) {
  const float rounding = 0.01F; /* metres, beyond the level's own unit */
  if (!terrain->floors)
    return true;
  float height = myr_cell_height(terrain, cell),
        slack = terrain->floors->level->height_unit + rounding;
  return myr_has_floor(terrain, cell) && height >= low - slack && height <= high + slack;
}

typedef struct myr_layer_list {
  const myr_layer *first, *end;
} myr_layer_list;

/* The column must be on a level, or in its border. */
static inline myr_layer_list myr_layers_over(const myr_terrain *terrain, myr_cell column) {
  const myr_floors *floors = terrain->floors;
  const uint32_t *first =
      &floors->first_layer[(uint32_t)(column.z >> MYR_TILE_BITS) * floors->column_tiles_across +
                           (uint32_t)(column.x >> MYR_TILE_BITS)];
  return (myr_layer_list){floors->layers + first[0], floors->layers + first[1]};
}

/* The column must be on a level, or in its border. */
static MYR_FORCE_INLINE uint32_t myr_band_number(const myr_floors *floors, float lowest,
                                                 myr_cell column, float height) {
  float band =
      myr_clamp((height - lowest) * floors->bands_per_metre + 1, 0, (float)floors->band_count - 1);
  return ((uint32_t)(column.z >> MYR_TILE_BITS) * floors->column_tiles_across +
          (uint32_t)(column.x >> MYR_TILE_BITS)) *
             floors->band_count +
         (uint32_t)(int32_t)band;
}

static MYR_FORCE_INLINE myr_band myr_band_at(const myr_terrain *terrain, myr_cell column,
                                             float height) {
  return terrain->floors
      ->bands[myr_band_number(terrain->floors, terrain->floors->level->lowest, column, height)];
}

static MYR_FORCE_INLINE myr_cell myr_in_band(myr_cell column, myr_band band) {
  return (myr_cell){column.x + (band.x & -MYR_TILE), column.z + band.z};
}

/* floors.c */
/* The level's floor in a column that is nearest to `height`, and within `tolerance` of it. */
myr_cell myr_floor_in(const myr_terrain *terrain, myr_cell column, float height, float tolerance);
/* The highest floor that is not above `ceiling`, or none. A flat map's is at any height. */
myr_cell myr_top_floor_in(const myr_terrain *terrain, myr_cell column, float ceiling);
myr_cell myr_cross_seam(const myr_terrain *terrain, myr_cell from, myr_cell beside);
/* The floor that is reached by going along z and then along x, or none. */
myr_cell myr_cell_across(const myr_terrain *terrain, myr_cell cell, int32_t dx, int32_t dz);
/* Moves `*cell` along x over at most `most` cells that are set in `open`, and returns how many. */
int32_t myr_open_run(const myr_terrain *terrain, myr_bits open, myr_cell *cell, int32_t way,
                     int32_t most);
bool myr_has_seam_in(const myr_terrain *terrain, myr_cell_range range);
/* The cells of one chart that are in some columns. */
myr_cell_range myr_range_in_chart(const myr_terrain *terrain, uint32_t chart,
                                  myr_cell_range columns);
/* Of the level's floor that is nearest to a point; its own if there is none near. */
float myr_nearest_height(const myr_terrain *terrain, myr_vec3 point);
/* The same, of those that are at most so many metres aside. */
float myr_height_within(const myr_terrain *terrain, myr_vec3 point, float aside);

static inline bool myr_is_on_seam(const myr_terrain *terrain, myr_cell cell) {
  return terrain->floors && myr_bit(terrain->floors->on_seam, cell.x, cell.z);
}

/* One step along one axis from a cell that is inside. It may be a wall, or in the border. */
static inline myr_cell myr_next_cell(const myr_terrain *terrain, myr_cell cell, int32_t dx,
                                     int32_t dz) {
  myr_cell beside = {cell.x + dx, cell.z + dz};
  return myr_is_on_seam(terrain, cell) && !myr_is_floor(terrain, beside)
             ? myr_cross_seam(terrain, cell, beside)
             : beside;
}

/* The level's floor that a body at that height is on, or none. */
static MYR_FORCE_INLINE myr_cell myr_floor_under(const myr_terrain *terrain, myr_cell column,
                                                 float height) {
  myr_band band =
      myr_has_column(terrain, column) ? myr_band_at(terrain, column, height) : (myr_band){0, 0};
  myr_cell cell = myr_in_band(column, band);
  bool is_found = band.x & MYR_BAND_IS_KNOWN && myr_bit(terrain->open, cell.x, cell.z) &&
                  (band.x & MYR_BAND_IS_NEAR ||
                   fabsf(myr_cell_height(terrain, cell) - height) <= terrain->storey / 2);
  return is_found ? cell : myr_floor_in(terrain, column, height, terrain->floor_reach);
}

/* The cell that a body there stands on, open or not. None off the map. */
static inline myr_cell myr_cell_at(const myr_terrain *terrain, myr_vec3 position) {
  myr_cell column = myr_column_at(terrain, myr_flat(position));
  if (terrain->floors)
    return myr_floor_under(terrain, column, position.y);
  return myr_is_inside(terrain, column.x, column.z) ? column : (myr_cell){0, 0};
}

static inline bool myr_is_open(const myr_terrain *terrain, myr_vec3 position) {
  myr_cell cell = myr_cell_at(terrain, position);
  return myr_bit(terrain->open, cell.x, cell.z);
}

/* As the game is told it. The cell may be none. */
static inline myr_material myr_material_shown(const myr_terrain *terrain, myr_cell cell) {
  uint8_t shown = cell.x ? terrain->shown[myr_cell_index(terrain, cell.x, cell.z)] : MYR_COVERED;
  return shown == MYR_COVERED ? MYR_WALL : shown;
}

static inline const myr_material_def *myr_material_under(const myr_terrain *terrain,
                                                         myr_vec3 position) {
  myr_cell cell = myr_cell_at(terrain, position);
  return cell.x ? myr_material_of(terrain, cell.x, cell.z) : &terrain->materials[MYR_WALL];
}

/* `across` is the share of the way from the cell's first corner to its last. */
static inline myr_vec2 myr_place_in_cell(const myr_terrain *terrain, myr_cell cell, float across) {
  myr_cell column = myr_column_of(terrain, cell);
  return myr_from_grid(terrain, (myr_vec2){(float)column.x + across, (float)column.z + across});
}

static inline myr_vec3 myr_point_of(const myr_terrain *terrain, myr_cell cell, float across) {
  myr_vec2 at = myr_place_in_cell(terrain, cell, across);
  return (myr_vec3){at.x, terrain->floors ? myr_height_at(terrain, cell, at) : 0, at.z};
}

static inline myr_vec3 myr_cell_centre(const myr_terrain *terrain, myr_cell cell) {
  return myr_point_of(terrain, cell, 0.5F);
}

static inline myr_cell myr_cell_numbered(const myr_terrain *terrain, size_t index) {
  return (myr_cell){(int32_t)(index % (size_t)terrain->width) + 1,
                    (int32_t)(index / (size_t)terrain->width) + 1};
}

static inline myr_vec3 myr_cell_middle(const myr_terrain *terrain, size_t index) {
  return myr_cell_centre(terrain, myr_cell_numbered(terrain, index));
}

/* ---- Bodies ---- */

static inline float myr_felt_radius(const myr_terrain *terrain, float radius) {
  return myr_min(radius, terrain->widest_felt);
}

/* How far into its anchor, along each axis, a body's middle is. */
static inline float myr_anchor_middle(uint32_t span) {
  return span % 2 ? 0.5F : 0;
}

static inline myr_vec3 myr_anchor_centre(const myr_terrain *terrain, const myr_clearance *clearance,
                                         myr_cell anchor) {
  return myr_point_of(terrain, anchor, myr_anchor_middle(clearance->span));
}

/* The anchor, open or not, that is nearest to a body which stands at `at` on `cell`. */
static inline myr_cell myr_own_anchor(const myr_terrain *terrain, uint32_t span, myr_cell cell,
                                      myr_vec2 at) {
  if (span % 2)
    return cell;
  myr_cell column = myr_column_of(terrain, cell);
  myr_vec2 p = myr_to_grid(terrain, at);
  return myr_cell_across(terrain, cell, p.x - (float)column.x >= 0.5F,
                         p.z - (float)column.z >= 0.5F);
}

/* The cells by which a body can go past its anchor's centre before it meets a wall. */
static inline float myr_leeway(const myr_terrain *terrain, uint32_t span, float radius) {
  return myr_max((float)span * 0.5F - myr_felt_radius(terrain, radius) * terrain->cells_per_metre,
                 0);
}

/* False only if no cell within `reach` along either axis is dangerous. Needs `has_danger`. */
static inline bool myr_may_be_near_hazard(const myr_terrain *terrain, myr_vec2 position,
                                          float reach) {
  if (terrain->floors)
    return true;
  myr_vec2 p = myr_to_grid(terrain, position);
  float cells = reach * terrain->cells_per_metre + 0.01F;
  if (!(p.x - cells >= 1 && p.z - cells >= 1 && p.x + cells < (float)terrain->width &&
        p.z + cells < (float)terrain->depth && cells < MYR_TILE))
    return true;
  uint32_t x0 = (uint32_t)(int32_t)(p.x - cells - 1) / MYR_PATCH, any = 0;
  uint32_t x1 = (uint32_t)(int32_t)(p.x + cells - 1) / MYR_PATCH;
  uint32_t z0 = (uint32_t)(int32_t)(p.z - cells - 1) / MYR_PATCH;
  uint32_t z1 = (uint32_t)(int32_t)(p.z + cells - 1) / MYR_PATCH;
  const uint8_t *top = terrain->hazards + (size_t)z0 * terrain->patches_across;
  const uint8_t *bottom = terrain->hazards + (size_t)z1 * terrain->patches_across;
  if (cells <= MYR_PATCH / 2.0F - 0.01F) /* as usual, so it has no loop to mispredict */
    return top[x0] | top[x1] | bottom[x0] | bottom[x1];
  for (; top <= bottom; top += terrain->patches_across)
    for (uint32_t x = x0; x <= x1; x++)
      any |= top[x];
  return any;
}

/* materials.c */
myr_status myr_take_materials(myr_terrain *terrain, const myr_material_def *materials,
                              uint32_t count, myr_error *error);

/* What stands in its place on the foreseen terrain. */
uint8_t myr_foreseen_material(const myr_terrain *terrain, uint8_t material);

/* terrain.c */
myr_status myr_check_cells(const myr_terrain *terrain, const uint8_t *cells, myr_error *error);
/* With no cells. It points to the terrain's materials. */
myr_terrain_def myr_describe_map(const myr_terrain *terrain);
myr_status myr_terrain_copy(const myr_terrain *terrain, const myr_allocator *allocator,
                            myr_terrain **copy, myr_error *error);
myr_cell_range myr_columns_under(const myr_terrain *terrain, myr_area area);
myr_status myr_check_fill(const myr_terrain *terrain, myr_area area, myr_material material,
                          myr_error *error);
myr_status myr_check_damage(myr_area area, float amount, myr_error *error);

/* edits.c */
/* A fill that leaves the regions stale, so that many edits share one myr_terrain_find_regions. */
void myr_terrain_write(myr_terrain *terrain, myr_box box, myr_material material);
/* Goes through the cells whose floors are in a box. Start it with `box` and the rest zeros. */
typedef struct myr_cell_cursor {
  myr_box box;
  myr_cell cell;
  myr_cell_range range;
  uint32_t next_chart;
} myr_cell_cursor;

bool myr_next_cell_in(const myr_terrain *terrain, myr_cell_cursor *cursor);
/* Makes it possible to cover cells. */
myr_status myr_reserve_covers(myr_terrain *terrain, myr_error *error);
/* Adds a cover to each cell in the box that passes `test`, or takes one away. `test` may be NULL.
 * It leaves the regions stale, and is not counted as an edit. */
typedef bool myr_cover_test(const void *context, const myr_terrain *terrain, myr_cell cell);
void myr_cover_cells(myr_terrain *terrain, myr_box box, bool adds, myr_cover_test *test,
                     const void *context);
/* Also leaves them stale. Returns whether the cell, which must be inside, broke. */
bool myr_damage_cell(myr_terrain *terrain, myr_cell cell, float amount);
/* Makes the cells equal to these, which is not counted as an edit. `damage` may be NULL, or
 * unaligned. */
void myr_terrain_replace(myr_terrain *terrain, const uint8_t *cells, const void *damage);

/* clearance.c */
uint32_t myr_body_span(const myr_terrain *terrain, float radius);
myr_status myr_terrain_add_span(myr_terrain *terrain, uint32_t span, myr_error *error);
/* Only makes its clearance, which is idle and so changes no route. */
myr_status myr_terrain_reserve_span(myr_terrain *terrain, uint32_t span, myr_error *error);
/* Sets which are in use. All of them must have been reserved. */
void myr_terrain_use_spans(myr_terrain *terrain, uint64_t spans);
/* The narrowest that holds the body, or NULL if none has been added. */
const myr_clearance *myr_clearance_for(const myr_terrain *terrain, float radius);
/* Even one that is idle; NULL if it has never been added. */
const myr_clearance *myr_clearance_of_span(const myr_terrain *terrain, uint32_t span);
myr_status myr_require_clearance(const myr_terrain *terrain, float radius,
                                 const myr_clearance **clearance, myr_error *error);
/* For a range in which only the gangways have changed. */
void myr_clearance_update_stops(const myr_terrain *terrain, myr_clearance *clearance,
                                myr_cell_range changed);
void myr_clearance_update(const myr_terrain *terrain, myr_clearance *clearance,
                          myr_cell_range changed);

/* regions.c */
void myr_regions_mark_stale(myr_clearance *clearance, myr_cell anchor);
void myr_clearance_find_regions(const myr_terrain *terrain, myr_clearance *clearance);
void myr_terrain_find_regions(myr_terrain *terrain);
static inline const myr_chunk *myr_chunk_of(const myr_clearance *clearance, myr_cell anchor) {
  return &clearance->chunks[(uint32_t)(anchor.z >> 6) * clearance->chunks_across +
                            (uint32_t)(anchor.x >> 6)];
}
/* These two need an anchor that is open. The first counts within its chunk. */
uint32_t myr_part_of(const myr_clearance *clearance, myr_cell anchor);
uint32_t myr_region_of(const myr_clearance *clearance, myr_cell anchor);

/* anchors.c */
enum { MYR_DIG_OUT_CELLS = 64 }; /* how far a body in a wall may be moved to get it out */

typedef struct myr_journey {
  myr_vec3 from, to;
  float radius, within;
  uint32_t keys;
} myr_journey;

typedef enum myr_ends {
  MYR_ENDS_APART,
  MYR_ENDS_NEAR, /* its point is in a wall or cut off, and somewhere `within` of that is not */
  MYR_ENDS_JOINED
} myr_ends;

/* The anchor that a body at `position` can step straight to. */
bool myr_anchor_under(const myr_terrain *terrain, const myr_clearance *clearance, myr_vec3 position,
                      myr_cell *anchor);
/* Finds the anchors at which a journey starts and ends. */
myr_ends myr_find_ends(const myr_terrain *terrain, const myr_clearance *clearance,
                       const myr_journey *journey, myr_cell *start, myr_cell *goal);
/* The nearest anchor that can be seen from `position` along the ground, within `reach` cells. */
bool myr_nearest_in_sight(const myr_terrain *terrain, const myr_clearance *clearance,
                          myr_vec3 position, float reach, myr_cell *anchor);

/* Likewise, but it need not be seen. */
bool myr_nearest_anchor(const myr_terrain *terrain, const myr_clearance *clearance,
                        myr_vec3 position, float reach, myr_cell *anchor);

/* lines.c */
/* Slides a circle along the ground from `from`, which is on `start`. Gives the cell that it ends
 * on, or none if it touches a wall. */
myr_cell myr_walk_line(const myr_terrain *terrain, myr_cell start, myr_vec2 from, myr_vec2 to,
                       float radius);

/* Whether that ends on the floor that `to` is on. */
static inline bool myr_line_is_clear(const myr_terrain *terrain, myr_vec3 from, myr_vec3 to,
                                     float radius) {
  myr_cell end =
      myr_walk_line(terrain, myr_cell_at(terrain, from), myr_flat(from), myr_flat(to), radius);
  return end.x && myr_is_at_height(terrain, end, to.y);
}

/* Metres times cost, along a line that is clear. */
float myr_line_cost(const myr_terrain *terrain, myr_vec3 from, myr_vec2 to);

/* A body that rests against a wall still counts as clear of it. */
static inline float myr_walking_radius(const myr_terrain *terrain, float radius) {
  return myr_felt_radius(terrain, radius) * 0.94F;
}

static inline bool myr_can_walk(const myr_terrain *terrain, myr_vec3 from, myr_vec3 to,
                                float radius) {
  return myr_line_is_clear(terrain, from, to, myr_walking_radius(terrain, radius));
}

/* Whether the straight line is clear, and so cheap that no route could do better. */
bool myr_is_best_way(const myr_terrain *terrain, const myr_journey *journey);

/* sight.c. Both points are where bodies stand. */
bool myr_can_see(const myr_terrain *terrain, myr_vec3 from, myr_vec3 to);

#endif
