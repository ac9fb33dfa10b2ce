/* A level's floors, laid out side by side on a terrain's one grid.
 *
 * The floors are cut into charts. A chart has at most one floor in each column, and any two of its
 * cells that share an edge are joined, so within a chart the ground is a plain grid. Cells with no
 * floor are wall. Where a floor goes on into another chart there is a seam, which looks like a wall
 * until myr_next_cell is asked. So whatever finds no wall in its own chart is done, and only what
 * does find one, near a seam, need go a cell at a time.
 *
 * A "column" is a cell of the level seen from above. On a flat map it is the same as a cell. */
#ifndef MYR_GROUND_FLOORS_H
#define MYR_GROUND_FLOORS_H

#include "ground/bits.h"
#include "level/level.h"

typedef struct myr_cell {
  int32_t x, z;
} myr_cell;

/* Both ends included. Empty where x0 > x1 or z0 > z1. */
typedef struct myr_cell_range {
  int32_t x0, z0, x1, z1;
} myr_cell_range;

/* Charts are placed on whole tiles. */
enum { MYR_TILE_BITS = 4, MYR_TILE = 1 << MYR_TILE_BITS };

#define MYR_STOREY_SHARE 0.9F /* of a body's height */

/* What is added to a column to give its cell in some chart. */
typedef struct myr_shift {
  int16_t x, z;
} myr_shift;

typedef struct myr_chart {
  myr_cell_range columns;
  myr_shift shift;
} myr_chart;

/* A chart's part of one tile of columns. */
typedef struct myr_layer {
  myr_shift shift;
  /* Metres, of its floors there and in two cells round the tile. They are equal only if all of
   * those are dead level. */
  float low, high;
} myr_layer;

/* The one layer that has floors in some tile and band of heights, so that a crowd need not search
 * for its charts. Shifts are whole tiles, which leaves their low bits for these. */
typedef myr_shift myr_band;
enum {
  MYR_BAND_IS_KNOWN = 1, /* in x: otherwise it has several layers, or none */
  MYR_BAND_IS_NEAR = 2,  /* all the layer's floors are within half a storey of all the band */
  MYR_BAND_IS_LEVEL = 4  /* and they are at one height, with no slope */
};

/* Two joined cells of different charts. `to` is east or south of `from`. */
typedef struct myr_seam {
  myr_cell from, to;
} myr_seam;

typedef struct myr_floors {
  myr_level *level;
  int32_t width, depth;  /* of the grid that the charts need */
  myr_surface *surfaces; /* by cell */
  myr_chart *charts;
  uint32_t chart_count;
  /* By tile of cells: */
  myr_shift *tile_shifts;
  bool *tile_has_floor;
  uint32_t tiles_across;
  /* The charts that have a floor in each tile of columns: */
  uint32_t *first_layer, column_tiles_across;
  myr_layer *layers;
  myr_band *bands; /* `band_count` for each of those tiles, lowest first */
  uint32_t band_count;
  float bands_per_metre;
  myr_bits on_seam;
  myr_seam *seams;
  uint32_t seam_count;
  uint32_t cell_count; /* that have a floor */
} myr_floors;

/* charts.c. It keeps a copy of the level, which the caller must destroy even after a failure. */
myr_status myr_lay_out_floors(const myr_level *level, myr_arena *arena, myr_floors *floors,
                              myr_error *error);
/* bands.c. False when out of memory. */
bool myr_index_bands(myr_floors *floors, uint32_t tiles, myr_arena *arena);
/* Writes each cell's material as it was baked, row by row. */
void myr_write_floor_materials(const myr_floors *floors, uint8_t *cells);

#endif
