/* Inside the library, cells are numbered as the bit grids do, from (1, 1), and "grid units" are
 * cell widths measured from the outer corner of the border. */
#ifndef MYR_GROUND_TERRAIN_H
#define MYR_GROUND_TERRAIN_H

#include "base/error.h"
#include "base/hash.h"
#include "base/state_array.h"
#include "ground/bits.h"
#include "myriad/terrain.h"

typedef struct myr_cell {
  int32_t x, z;
} myr_cell;

/* Both ends included. Empty where x0 > x1 or z0 > z1. */
typedef struct myr_cell_range {
  int32_t x0, z0, x1, z1;
} myr_cell_range;

/* Regions are found in squares one word wide, and then joined across the squares' edges. */
enum { MYR_CHUNK = 64, MYR_CHUNK_RUNS = MYR_CHUNK * MYR_CHUNK / 2 };

typedef struct myr_chunk {
  uint32_t first_part; /* in the clearance's `part_region` */
  uint16_t part_count; /* pieces that are connected within the square */
  uint8_t is_stale;
  uint8_t link_count[2];
  uint16_t links[2][MYR_CHUNK / 2]
                [2];             /* [west, north]: a part of its own, and one beyond that edge */
  uint16_t first_run[MYR_CHUNK]; /* for each line, how many runs of anchors come before it */
  uint16_t run_part[MYR_CHUNK_RUNS];
} myr_chunk;

/* Where a body `span` cells wide fits. Its bit (x, z), an "anchor", is set if the square of span
 * by span cells that starts there is open; the body stands in the middle of that square. */
typedef struct myr_clearance {
  uint32_t span;
  myr_bits open[2];     /* along x, and transposed along z */
  myr_bits stops[2][2]; /* [axis][backwards]: where a straight jump meets a wall or an opening */
  myr_bits uneven[2]; /* at or beside an anchor that costs more than 1; only if any material does */
  myr_chunk *chunks;
  uint32_t chunks_across, chunk_count;
  uint32_t *part_region;
  struct myr_clearance *wider;
} myr_clearance;

enum { MYR_TILE = 16, MYR_PATCH = 4 };

struct myr_terrain {
  myr_arena arena;
  int32_t width, depth;
  float cell_size, cells_per_metre;
  myr_vec2 origin;
  uint8_t *cells;      /* the materials, row by row, with no border; all else follows from these */
  uint16_t *damage;    /* likewise, in 65,535ths of the hit points; NULL if nothing can be broken */
  uint8_t *original;   /* the cells that its world started with; NULL outside a world */
  bool knows_original; /* not so in a world made from a save that lacks them */
  /* Kept up to date, so that nothing need read every cell: */
  uint64_t digest; /* of the cells and their damage */
  uint64_t layout; /* of the cells alone */
  uint64_t *tiles; /* of the cells in each square of MYR_TILE */
  uint32_t tiles_across, tile_count;
  myr_material_def *materials;
  const char **material_names; /* ended by NULL */
  uint32_t material_count;
  bool has_costs, has_speeds, has_danger; /* some material is not plain in that way */
  uint8_t *hazards; /* with has_danger: how many dangerous cells each square of MYR_PATCH has */
  uint32_t patches_across;
  myr_bits open;
  myr_clearance *clearances; /* narrowest first */
  uint64_t spans;            /* bit span - 1 for each in use; a load can leave others idle */
  uint32_t edits;
  bool regions_stale;
  /* The same ground without the unforeseen materials, kept in step; NULL if there are none. */
  struct myr_terrain *foreseen;
};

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

static inline bool myr_is_open(const myr_terrain *terrain, myr_vec2 position) {
  myr_vec2 p = myr_to_grid(terrain, position);
  return myr_is_open_cell(terrain, myr_floor(p.x), myr_floor(p.z));
}

static inline myr_vec2 myr_anchor_centre(const myr_terrain *terrain, const myr_clearance *clearance,
                                         myr_cell anchor) {
  float half = (float)clearance->span * 0.5F;
  return myr_from_grid(terrain, (myr_vec2){(float)anchor.x + half, (float)anchor.z + half});
}

static inline size_t myr_cell_count(const myr_terrain *terrain) {
  return (size_t)terrain->width * (size_t)terrain->depth;
}

/* These three need a cell that is inside. */
static inline size_t myr_cell_index(const myr_terrain *terrain, int32_t x, int32_t z) {
  return (size_t)(z - 1) * (size_t)terrain->width + (size_t)(x - 1);
}

static inline myr_vec2 myr_cell_middle(const myr_terrain *terrain, size_t index) {
  size_t line = index / (size_t)terrain->width, column = index % (size_t)terrain->width;
  return myr_from_grid(terrain, (myr_vec2){(float)column + 1.5F, (float)line + 1.5F});
}

static inline const myr_material_def *myr_material_of(const myr_terrain *terrain, int32_t x,
                                                      int32_t z) {
  return &terrain->materials[terrain->cells[myr_cell_index(terrain, x, z)]];
}

static inline myr_cell myr_cell_at(const myr_terrain *terrain, myr_vec2 position) {
  myr_vec2 p = myr_to_grid(terrain, position);
  return (myr_cell){myr_floor(p.x), myr_floor(p.z)};
}

static inline bool myr_is_on_map(const myr_terrain *terrain, myr_vec2 position) {
  myr_cell cell = myr_cell_at(terrain, position);
  return myr_is_inside(terrain, cell.x, cell.z);
}

static inline const myr_material_def *myr_material_under(const myr_terrain *terrain,
                                                         myr_vec2 position) {
  myr_cell cell = myr_cell_at(terrain, position);
  return myr_is_inside(terrain, cell.x, cell.z) ? myr_material_of(terrain, cell.x, cell.z)
                                                : &terrain->materials[MYR_WALL];
}

/* False only if no cell within `reach` along either axis is dangerous. Needs `has_danger`. */
static inline bool myr_may_be_near_hazard(const myr_terrain *terrain, myr_vec2 position,
                                          float reach) {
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

/* A body feels the cell under its middle. The anchor must be open. */
static inline float myr_anchor_cost(const myr_terrain *terrain, uint32_t span, int32_t x,
                                    int32_t z) {
  return myr_material_of(terrain, x + (int32_t)span / 2, z + (int32_t)span / 2)->cost;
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
myr_cell_range myr_cells_under(const myr_terrain *terrain, myr_area area);
myr_status myr_check_fill(const myr_terrain *terrain, myr_area area, myr_material material,
                          myr_error *error);
myr_status myr_check_damage(myr_area area, float amount, myr_error *error);

/* edits.c */
/* A fill that leaves the regions stale, so that many edits share one myr_terrain_find_regions. */
void myr_terrain_write(myr_terrain *terrain, myr_area area, myr_material material);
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
void myr_clearance_update(const myr_terrain *terrain, myr_clearance *clearance,
                          myr_cell_range changed);

/* regions.c */
void myr_regions_mark_stale(myr_clearance *clearance, myr_cell anchor);
void myr_clearance_find_regions(const myr_terrain *terrain, myr_clearance *clearance);
void myr_terrain_find_regions(myr_terrain *terrain);
uint32_t myr_region_of(const myr_clearance *clearance, myr_cell anchor);

/* anchors.c */
enum { MYR_DIG_OUT_CELLS = 64 }; /* how far a body in a wall may be moved to get it out */

typedef struct myr_journey {
  myr_vec2 from, to;
  float radius, within;
} myr_journey;

/* Finds the anchors at which a journey starts and ends. False if no path can join them. */
bool myr_find_ends(const myr_terrain *terrain, const myr_clearance *clearance,
                   const myr_journey *journey, myr_cell *start, myr_cell *goal);
/* The middle of the nearest anchor that can be seen from `position`, within `reach` cells. */
bool myr_nearest_in_sight(const myr_terrain *terrain, myr_vec2 position, float radius, float reach,
                          myr_vec2 *found);
/* The first anchor at or after `from`, in reading order and wrapping round, within `range`. */
bool myr_next_anchor(const myr_clearance *clearance, myr_cell_range range, myr_cell from,
                     myr_cell *anchor);

/* lines.c */
bool myr_line_is_clear(const myr_terrain *terrain, myr_vec2 from, myr_vec2 to, float radius);

/* Metres times cost, along a line that is clear. */
float myr_line_cost(const myr_terrain *terrain, myr_vec2 from, myr_vec2 to);

/* A body that rests against a wall still counts as clear of it. */
static inline bool myr_can_walk(const myr_terrain *terrain, myr_vec2 from, myr_vec2 to,
                                float radius) {
  return myr_line_is_clear(terrain, from, to, radius * 0.94F);
}

/* Whether the straight line is clear, and so cheap that no route could do better. */
static inline bool myr_is_best_way(const myr_terrain *terrain, myr_vec2 from, myr_vec2 to,
                                   float radius) {
  return myr_can_walk(terrain, from, to, radius) &&
         (!terrain->has_costs || myr_line_cost(terrain, from, to) <=
                                     myr_distance(from, to) * 1.001F + terrain->cell_size * 0.1F);
}

#endif
