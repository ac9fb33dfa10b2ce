/* Terrain: a grid of ground and wall cells on the XZ plane. Outside the grid is wall.
 *
 * Cell (column c, row r) covers x from c to c + 1 and z from r to r + 1, times `cell_size`, plus
 * the origin. Heights are ignored. */
#ifndef MYRIAD_TERRAIN_H
#define MYRIAD_TERRAIN_H

#include "myriad/base.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct myr_terrain myr_terrain;

typedef enum myr_material { MYR_GROUND, MYR_WALL } myr_material;

enum {
  MYR_MAX_TERRAIN_SIDE = 16384,
  MYR_MAX_TERRAIN_CELLS = 1 << 26,
  MYR_MAX_BODY_CELLS = 64 /* the widest body, in cells */
};

typedef struct myr_terrain_def {
  uint32_t size;
  myr_allocator allocator;
  uint32_t width, depth; /* in cells */
  float cell_size;       /* default 1 m; from 0.01 to 1,000 */
  float origin_x, origin_z;
  const uint8_t *cells; /* a myr_material for each cell, row by row; NULL is all ground */
} myr_terrain_def;

MYR_API void myr_terrain_def_init(myr_terrain_def *def, size_t size);
MYR_API myr_status myr_terrain_create(const myr_terrain_def *def, myr_terrain **terrain,
                                      myr_error *error);
MYR_API void myr_terrain_destroy(myr_terrain *terrain);

MYR_API uint32_t myr_terrain_width(const myr_terrain *terrain);
MYR_API uint32_t myr_terrain_depth(const myr_terrain *terrain);
MYR_API float myr_terrain_cell_size(const myr_terrain *terrain);
MYR_API myr_area myr_terrain_bounds(const myr_terrain *terrain);

MYR_API myr_material myr_terrain_cell(const myr_terrain *terrain, int32_t column, int32_t row);
MYR_API myr_material myr_terrain_at(const myr_terrain *terrain, myr_vec3 position);

/* Sets every cell that `area` overlaps. The part outside the grid stays wall. Allocates nothing. */
MYR_API myr_status myr_terrain_fill(myr_terrain *terrain, myr_area area, myr_material material,
                                    myr_error *error);

/* Makes routes possible for bodies of `radius`. Bodies up to one cell wide need no call, and a
 * world makes the call for its populations. Each new width in cells takes under 3 bytes a cell. */
MYR_API myr_status myr_terrain_add_body(myr_terrain *terrain, float radius, myr_error *error);

/* Whether a circle of `radius` can slide from one point to the other and touch no wall. A radius
 * of 0 is a sight line. */
MYR_API bool myr_terrain_is_clear(const myr_terrain *terrain, myr_vec3 from, myr_vec3 to,
                                  float radius);

/* Finds the nearest middle of a square of open cells that holds a body of `radius`, within
 * `reach` metres. Gives MYR_UNREACHABLE if there is none. */
MYR_API myr_status myr_terrain_nearest_open(const myr_terrain *terrain, myr_vec3 position,
                                            float radius, float reach, myr_vec3 *found,
                                            myr_error *error);

#ifdef __cplusplus
}
#endif
#endif
