/* The ground's state, for hashes, snapshots and saves. All take NULL, for the open plane. */
#ifndef MYR_GROUND_STORAGE_H
#define MYR_GROUND_STORAGE_H

#include "ground/ground.h"

/* Of the map as it is now, which myr_ground_visit leaves out since it is large. */
uint64_t myr_ground_digest(const myr_terrain *terrain);
void myr_ground_visit(const myr_terrain *terrain, myr_visitor *visitor);
/* Brings up to date what follows from the state, after edits or a visitor have changed it. */
void myr_ground_settle(myr_terrain *terrain);

/* ---- Snapshots. The map is copied only when it differs. ---- */

typedef struct myr_ground_copy {
  uint8_t *cells;
  uint16_t *damage;
  uint64_t digest;
} myr_ground_copy;

myr_ground_copy myr_ground_reserve_copy(const myr_terrain *terrain, myr_arena *arena);
void myr_ground_take_copy(const myr_terrain *terrain, myr_ground_copy *copy);
void myr_ground_restore_copy(myr_terrain *terrain, const myr_ground_copy *copy);

/* ---- Saves ---- */

typedef struct myr_saved_bytes {
  const void *data; /* NULL if the save has none; it need not be aligned */
  uint64_t size;
} myr_saved_bytes;

/* Neither of these takes NULL. The first gives a material for each cell, row by row, and the second
 * a digest of those. */
myr_saved_bytes myr_ground_cells(const myr_terrain *terrain);
uint64_t myr_ground_layout(const myr_terrain *terrain);

/* The arrays "cells" and "damage". */
void myr_ground_visit_map(const myr_terrain *terrain, myr_visitor *visitor);
/* False, and nothing changes, if those two do not fit the terrain. */
bool myr_ground_load_map(myr_terrain *terrain, myr_saved_bytes cells, myr_saved_bytes damage);
/* After a visitor has loaded which widths of body are in use: prepares those too. */
myr_status myr_ground_load_widths(myr_terrain *terrain, myr_error *error);
/* Gives it `model`'s map in two steps, of which the first changes no result and the second cannot
 * fail. */
myr_status myr_ground_reserve_like(myr_terrain *terrain, const myr_terrain *model,
                                   myr_error *error);
void myr_ground_copy_map(myr_terrain *terrain, const myr_terrain *model);

#endif
