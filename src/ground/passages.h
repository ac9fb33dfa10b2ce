/* Making links and doors, and what routes ask about their passages. See links.h. */
#ifndef MYR_GROUND_PASSAGES_H
#define MYR_GROUND_PASSAGES_H

#include "ground/terrain.h"

/* NULL if there are none. The terrain may be NULL too. */
static inline const myr_links *myr_links_of(const myr_terrain *terrain) {
  return terrain ? terrain->links : NULL;
}

/* ---- links/definitions.c ---- */

/* The floors that it shuts. A door that hangs less than a step over one shuts that too. */
myr_box myr_door_box(const myr_terrain *terrain, const myr_door_def *door);
/* Before the terrain has any clearance. It leaves every door open. */
myr_status myr_take_links(myr_terrain *terrain, const myr_terrain_def *def, myr_error *error);
/* Makes the cells and the gangways agree with `is_open`. It leaves the regions stale, and is not
 * counted as an edit. */
void myr_show_links(myr_terrain *terrain);
/* One of those, by its place in `is_open`, as an edit. */
void myr_open_way(myr_terrain *terrain, uint32_t place, bool open);
myr_status myr_check_way(const myr_terrain *terrain, bool is_door, uint32_t number,
                         myr_error *error);

/* ---- links/passages.c ---- */

myr_status myr_list_passages(myr_terrain *terrain, myr_error *error);
bool myr_is_in_door(const myr_terrain *terrain, const myr_door_def *door, myr_cell cell);

static inline uint32_t myr_passage_count(const myr_terrain *terrain) {
  return terrain && terrain->links ? terrain->links->passage_count : 0;
}

static inline uint32_t myr_keys_asked_for(const myr_terrain *terrain) {
  return terrain && terrain->links ? terrain->links->keys : 0;
}

/* Holds all whose gangways could start or end in the column, which must be on the map. The terrain
 * must have passages. */
static inline myr_passage_list myr_passages_near(const myr_terrain *terrain, myr_cell column) {
  const myr_links *links = terrain->links;
  const uint32_t *first =
      &links->first_near[(uint32_t)(column.z >> MYR_TILE_BITS) * links->tiles_across +
                         (uint32_t)(column.x >> MYR_TILE_BITS)];
  return (myr_passage_list){links->near + first[0], links->near + first[1]};
}

static inline bool myr_is_near_passage(const myr_terrain *terrain, myr_vec2 at) {
  myr_cell column = myr_column_at(terrain, at);
  myr_passage_list near =
      myr_has_column(terrain, column) ? myr_passages_near(terrain, column) : (myr_passage_list){0};
  return near.first != near.end;
}

/* Whether any is near any of these cells. */
bool myr_has_passage_near(const myr_terrain *terrain, myr_cell_range cells);

void myr_mark_passages_stale(myr_terrain *terrain, myr_cell_range changed);

/* ---- links/gangways.c ---- */

/* Running out of memory is left in the arena. */
void myr_reserve_gangways(myr_terrain *terrain, myr_gangways *gangways);

/* Whether a link's end could serve anybody, were nothing built there. */
bool myr_has_floor_for_end(const myr_terrain *terrain, myr_vec3 point);
/* Those of the stale passages, or of all. The anchors must be up to date. */
void myr_find_gangways(const myr_terrain *terrain, myr_clearance *clearance, bool of_all);

/* NULL unless a body of that width, with those keys, can use it now. */
static inline const myr_gangway *myr_gangway_for(const myr_terrain *terrain,
                                                 const myr_clearance *clearance, uint32_t passage,
                                                 uint32_t keys) {
  const myr_gangway *gangway = &clearance->gangways.of[passage];
  return gangway->from.x && myr_keys_open(keys, terrain->links->passages[passage].keys) ? gangway
                                                                                        : NULL;
}

static inline bool myr_is_gangway_end(const myr_clearance *clearance, myr_cell anchor) {
  return clearance->gangways.of && myr_bit(clearance->gangways.ends, anchor.x, anchor.z);
}

/* Changes whenever any that such a body can use does. */
uint64_t myr_gangways_digest(const myr_terrain *terrain, const myr_clearance *clearance,
                             uint32_t keys);

/* ---- links/reach.c ---- */

/* The regions must be up to date. */
void myr_find_joins(const myr_terrain *terrain, myr_clearance *clearance);

/* The regions that a body can get to from its own. */
typedef struct myr_reach {
  const myr_clearance *clearance;
  uint32_t region, keys;
  bool is_worked_out; /* the rest is, when it is first needed */
  uint64_t joined[MYR_MAX_JOINED_REGIONS / 64];
} myr_reach;

bool myr_can_reach(myr_reach *reach, uint32_t region);
/* In cells: no way to `goal` by a teleporter costs less. FLT_MAX if there is none. */
float myr_least_by_teleport(const myr_terrain *terrain, const myr_clearance *clearance,
                            myr_cell goal_column, uint32_t keys);

#endif
