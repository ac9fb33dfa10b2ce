/* The ground's state, for hashes, snapshots and saves. All take NULL, for the open plane. */
#ifndef MYR_GROUND_STORAGE_H
#define MYR_GROUND_STORAGE_H

#include "ground/ground.h"

/* Of the map as it is now, which myr_ground_visit leaves out since it is large. */
uint64_t myr_ground_digest(const myr_terrain *terrain);
void myr_ground_visit(const myr_terrain *terrain, myr_visitor *visitor);
/* 0 without a level. It is the same in every release. */
uint64_t myr_ground_level_digest(const myr_terrain *terrain);
bool myr_ground_is_on(const myr_terrain *terrain, const myr_level *level);
/* Brings up to date what follows from the state, after edits or a visitor have changed it. */
void myr_ground_settle(myr_terrain *terrain);

/* ---- Snapshots. The map is copied only when it differs. ---- */

typedef struct myr_ground_copy {
  myr_arena arena;
  myr_level *level;          /* held; NULL on a flat map */
  uint8_t *cells, *original; /* the second only with a level */
  uint16_t *damage;
  uint64_t digest, spans;
} myr_ground_copy;

/* Whether the copy has been reserved, and for the level that the terrain has now. */
bool myr_ground_copy_fits(const myr_terrain *terrain, const myr_ground_copy *copy);
/* False when out of memory. Free it either way. */
bool myr_ground_reserve_copy(const myr_terrain *terrain, const myr_allocator *allocator,
                             myr_ground_copy *copy);
void myr_ground_free_copy(myr_ground_copy *copy);
/* With its level, once the terrain has another. */
size_t myr_ground_copy_bytes(const myr_terrain *terrain, const myr_ground_copy *copy);
/* Before a restore, once the copy fits. It changes no result, and allocates only after the level
 * has changed. */
myr_status myr_ground_prepare_restore(myr_terrain *terrain, const myr_ground_copy *copy,
                                      myr_error *error);
void myr_ground_take_copy(const myr_terrain *terrain, myr_ground_copy *copy);
/* `is_new` if the terrain has just been made for the copy's level. */
void myr_ground_restore_copy(myr_terrain *terrain, const myr_ground_copy *copy, bool is_new);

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

/* A flat map's arrays "cells", "damage" and "original_cells". The last is empty if there are no
 * edits. */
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

/* ---- floor_edits.c: the same for a level ---- */

/* Returns the size of the list of floors that are not as they were baked, and writes that unless
 * `bytes` is NULL. */
size_t myr_ground_write_floor_edits(const myr_terrain *terrain, void *bytes);
/* Into a terrain that is as it was baked. False if they do not fit it, or `scratch` has failed. */
bool myr_ground_load_floor_edits(myr_terrain *terrain, myr_saved_bytes edits, myr_arena *scratch);

/* Tells the level that a world was made with from any other, in every release. Zeros if it has
 * none. */
typedef struct myr_first_map {
  uint64_t level;
  uint64_t paint; /* of the floors that were filled before the world was made */
} myr_first_map;

myr_first_map myr_ground_first_map(const myr_terrain *terrain);
/* Of where its floors lie on the grid. Fields and searches are good only while that is the same. */
uint64_t myr_ground_chart_digest(const myr_terrain *terrain);

/* ---- patching.c. None of these takes NULL. ---- */

typedef struct myr_lost_edits {
  uint32_t outside, of_material[MYR_MAX_MATERIALS]; /* cells */
} myr_lost_edits;

/* Gives a fresh `terrain` the original map of `model`, which it is defined like but for its level,
 * with the edits and the damage of `old` on top. `materials` has the new number of each old one, or
 * MYR_NONE. `lost` may be NULL. False when out of memory. */
bool myr_ground_carry_edits(myr_terrain *terrain, const myr_terrain *model, const myr_terrain *old,
                            const myr_material *materials, myr_arena *scratch,
                            myr_lost_edits *lost);
/* Makes taking the place of `old` count as one more edit. */
void myr_ground_succeed(myr_terrain *terrain, const myr_terrain *old);
/* Likewise, but only if the two are covered differently. */
void myr_ground_heed_covers(myr_terrain *terrain, const myr_terrain *old);
/* Whether a route or a line of sight that holds on one might not on the other. */
bool myr_ground_differs(const myr_terrain *a, const myr_terrain *b);
/* Whether a body there has a floor, open or not. If so it gets that floor's height, unless it is on
 * a level that `old` has too. */
bool myr_ground_keep_footing(const myr_terrain *terrain, const myr_terrain *old,
                             myr_vec3 *position);
/* Moves a position to open ground nearby, through no wall of `old` if it can. False if there is
 * none. */
bool myr_ground_find_way_out(const myr_terrain *terrain, const myr_terrain *old, float radius,
                             myr_vec3 *position);
/* Moves it to a level's nearest floor, open or not, by looking at them all. False if none. */
bool myr_ground_find_any_floor(const myr_terrain *terrain, myr_vec3 *position);

/* ---- links/patching.c ---- */

/* The new number of one of `old`'s, or MYR_NONE. A door is known by its name. A link is known by
 * its ends, or if those have moved, by its number and kind. */
uint32_t myr_ground_same_link(const myr_terrain *terrain, const myr_terrain *old, uint32_t link);
uint32_t myr_ground_same_door(const myr_terrain *terrain, const myr_terrain *old, uint32_t door);
/* Each is as it is defined, unless the game had opened or shut it on `old`. */
void myr_ground_carry_links(myr_terrain *terrain, const myr_terrain *old);
bool myr_ground_has_same_links(const myr_terrain *a, const myr_terrain *b);
/* The way through a door that starts nearest to a point, or MYR_NONE. */
uint32_t myr_ground_door_passage_at(const myr_terrain *terrain, uint32_t door, myr_vec3 start);

#endif
