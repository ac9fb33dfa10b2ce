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

/* Takes the map as it is now for the original, from which any later difference is an edit. */
myr_status myr_ground_keep_original(myr_terrain *terrain, myr_error *error);

/* The arrays "cells", "damage" and "original_cells". The last is empty if there are no edits. */
void myr_ground_visit_map(const myr_terrain *terrain, myr_visitor *visitor);
typedef struct myr_saved_map {
  myr_saved_bytes cells, damage, original;
} myr_saved_map;
/* False, and nothing changes, if it does not fit the terrain. */
bool myr_ground_load_map(myr_terrain *terrain, const myr_saved_map *map);
/* Whether the save is known to have started from another map, and where that first differs. */
bool myr_ground_find_change(const myr_terrain *terrain, const myr_saved_map *map, myr_vec2 *where);
/* After a visitor has loaded which widths of body are in use: prepares those too. */
myr_status myr_ground_load_widths(myr_terrain *terrain, myr_error *error);
/* Gives it `model`'s map in two steps, of which the first changes no result and the second cannot
 * fail. */
myr_status myr_ground_reserve_like(myr_terrain *terrain, const myr_terrain *model,
                                   myr_error *error);
void myr_ground_copy_map(myr_terrain *terrain, const myr_terrain *model);

/* ---- patching.c. None of these takes NULL. ---- */

typedef struct myr_lost_edits {
  uint32_t outside, of_material[MYR_MAX_MATERIALS]; /* cells */
} myr_lost_edits;

/* Gives `terrain` the original map of `model`, which it is defined like, with the edits and the
 * damage of `old` on top. `materials` has the new number of each old one, or MYR_NONE. False when
 * out of memory. */
bool myr_ground_carry_edits(myr_terrain *terrain, const myr_terrain *model, const myr_terrain *old,
                            const myr_material *materials, myr_arena *scratch,
                            myr_lost_edits *lost);
/* Whether a route or a line of sight that holds on one might not on the other. */
bool myr_ground_differs(const myr_terrain *a, const myr_terrain *b);
/* Moves a position to open ground nearby, through no wall of `old` if it can. False if there is
 * none. */
bool myr_ground_find_way_out(const myr_terrain *terrain, const myr_terrain *old, float radius,
                             myr_vec3 *position);

#endif
