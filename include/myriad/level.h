/* Levels: triangles baked into the floors that a body can stand on and the space that is solid.
 *
 * A level never changes, and the same triangles give the same bits on every platform, in whatever
 * order they come. No radius is baked in, so one level serves every body. */
#ifndef MYRIAD_LEVEL_H
#define MYRIAD_LEVEL_H

#include "myriad/base.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct myr_level myr_level;

typedef struct myr_bake_def {
  uint32_t size;
  myr_allocator allocator;
  const float *vertices; /* x, y and z of each, in metres with Y up */
  /* Three for each triangle. A triangle a, b, c faces the way of (b - a) x (c - a), so a floor's
   * corners run anticlockwise seen from above, as in OBJ and glTF. */
  const uint32_t *indices;
  const uint8_t *materials; /* a myr_material for each triangle; NULL is all ground */
  uint32_t vertex_count, triangle_count;
  float cell_size;   /* default 0.25 m; from 0.01 to 1,000 */
  float body_height; /* the headroom that a floor needs; default 1.8 m; from 0.1 to 1,000 */
  float step_height; /* default 0.4 m; from 0 to body_height */
  float max_slope;   /* default pi / 4; from 0 to 1.31, which is 75 degrees */
  /* The triangles are a finished navmesh. All of them are floor, whichever way they face, and a
   * body's centre may stand anywhere on them. */
  bool is_navmesh;
} myr_bake_def;

MYR_API void myr_bake_def_init(myr_bake_def *def, size_t size);

/* A mesh that has no floor, or seems to be in centimetres, Z-up or wound the wrong way, is
 * MYR_INVALID, and the message names the likely cause. */
MYR_API myr_status myr_level_bake(const myr_bake_def *def, myr_level **level, myr_error *error);
MYR_API void myr_level_destroy(myr_level *level);

enum { MYR_REBAKE_MARGIN = 32 }; /* cells */

/* Makes the level that baking a changed mesh would give, from the level of the mesh as it was.
 * `area` must cover all that was added, moved or removed. `def` must hold at least those objects of
 * the changed mesh that come within MYR_REBAKE_MARGIN cells of it. Only its triangles, materials
 * and allocator are used: the settings are those of `old`. */
MYR_API myr_status myr_level_rebake(const myr_level *old, myr_area area, const myr_bake_def *def,
                                    myr_level **level, myr_error *error);

/* Returns the size of the level as a .level file, and writes that if it fits in `capacity`.
 * `bytes` may be NULL. */
MYR_API size_t myr_level_save(const myr_level *level, void *bytes, size_t capacity);
/* `allocator` may be NULL. */
MYR_API myr_status myr_level_load(const void *bytes, size_t size, const myr_allocator *allocator,
                                  myr_level **level, myr_error *error);

typedef struct myr_level_info {
  uint32_t size;
  uint32_t width, depth; /* in cells */
  myr_vec3 low, high;    /* the corners of the box that holds all that is solid */
  float cell_size, body_height, step_height, max_slope;
  float walkable_area;  /* square metres over x and z, of all floors together */
  float largest_island; /* square metres */
  uint32_t islands;     /* stretches of floor with no way on foot from one to another */
  uint32_t most_floors; /* above one another in any cell */
  uint32_t materials;   /* one more than the highest material that a floor has */
  bool is_navmesh;
} myr_level_info;

/* Pass `sizeof *info`. It visits every floor, and borrows memory from the level's allocator. */
MYR_API myr_status myr_level_inspect(const myr_level *level, myr_level_info *info, size_t size,
                                     myr_error *error);

#ifdef __cplusplus
}
#endif
#endif
