/* The terrain's cells, and a level as it looks from above with all that is over a `ceiling` taken
 * away. A flat map has one floor, at height 0, which no ceiling hides. */
#ifndef MYR_VIEW_FLOORS_H
#define MYR_VIEW_FLOORS_H

#include "base/buffer.h"
#include "base/compiler.h"
#include "myriad/flow.h"

/* Adds a byte for each cell's material, row by row. On a level it adds one for each floor, in the
 * order of the .level file. What a shut door or an obstacle covers is MYR_MAX_MATERIALS. */
MYR_PRIVATE_API void myr_view_cells(const myr_terrain *terrain, myr_buffer *out);

/* Of those bytes. */
MYR_PRIVATE_API uint32_t myr_view_cell_count(const myr_terrain *terrain);

typedef struct myr_column_top {
  bool has_floor, has_solid; /* that is not above the ceiling */
  myr_material material;     /* these two of the highest such floor */
  float height;
} myr_column_top;

MYR_PRIVATE_API myr_column_top myr_view_column_top(const myr_terrain *terrain, int32_t column,
                                                   int32_t row, float ceiling);

/* The inspector's page knows these numbers, as Cover in web/src/protocol.ts. */
typedef enum myr_cover { MYR_IN_VIEW, MYR_UNDER_A_FLOOR, MYR_ABOVE_CEILING } myr_cover;

/* The terrain may be NULL. */
MYR_PRIVATE_API myr_cover myr_view_cover(const myr_terrain *terrain, myr_vec3 position,
                                         float ceiling);

/* A level rounds its heights, so a floor that was modelled at `ceiling` may be up to this high. */
float myr_lenient_ceiling(const myr_terrain *terrain, float ceiling);

/* Lowers a point to the next floor under it that is not above the ceiling. Start it at a height of
 * FLT_MAX. False if there is none. The terrain may be NULL. */
bool myr_drop_to_floor(const myr_terrain *terrain, float ceiling, myr_vec3 *point);

/* Metres that a field adds, for the crowd and for the game's cost zones. */
typedef struct myr_tolls {
  float crowd, zones;
} myr_tolls;

/* For each metre that a body walks there. */
myr_tolls myr_tolls_under(const myr_flow *flow, myr_vec3 position);

#endif
