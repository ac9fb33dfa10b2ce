/* Links and doors.
 *
 * Routes know them only as passages: one for each direction of a link, and one for each line of
 * cells that runs through a door with a key. A shut door is a wall, and its key's holders cross
 * that wall by its passages. So nothing that looks at walls need know about keys. */
#ifndef MYR_GROUND_LINKS_H
#define MYR_GROUND_LINKS_H

#include "ground/floors.h"
#include "myriad/terrain.h"

enum {
  MYR_MAX_PASSAGES = UINT16_MAX - 1,
  MYR_PASSAGE_REACH = MYR_TILE,     /* cells that a body may stand from a passage's end, at most */
  MYR_WIDEST_PASSER = MYR_TILE * 2, /* in cells */
  MYR_MAX_JOINED_REGIONS = 1 << 14
};

typedef struct myr_passage {
  myr_vec3 from, to;
  uint32_t link, door; /* one of them is MYR_NONE */
  uint32_t keys;
  bool teleports; /* so it may cost less than the distance that it covers */
} myr_passage;

/* A terrain shares these with its foreseen one. */
typedef struct myr_links {
  myr_link_def *links;
  myr_door_def *doors;
  uint32_t link_count, door_count;
  /* Links first, and then doors. The first is saved, and the second is what the cells show. */
  uint8_t *is_open, *is_shown_open;
  myr_passage *passages;
  uint32_t passage_count;
  uint32_t keys; /* all that any of them asks for */
  bool has_teleports;
  /* The passages that are in or beside each tile of columns: */
  uint32_t *first_near, tiles_across;
  uint16_t *near;
} myr_links;

/* A passage as bodies of one width have it. All zeros while they cannot use it. */
typedef struct myr_gangway {
  myr_cell from, to; /* anchors */
  float cost;        /* in cells */
} myr_gangway;

/* A way from one region to another. Both are numbered among the clearance's `joined_regions`. */
typedef struct myr_join {
  uint16_t from, to;
  uint32_t keys;
} myr_join;

typedef struct myr_gangways {
  myr_gangway *of; /* by passage; NULL if the terrain has none */
  myr_bits ends;   /* the anchors at which any starts or ends */
  myr_join *joins;
  uint32_t *joined_regions;
  uint32_t join_count, joined_count;
  /* Two hash tables, of places in those lists plus one: */
  uint16_t *region_slots, *join_slots;
  uint32_t slot_count;
} myr_gangways;

typedef struct myr_passage_list {
  const uint16_t *first, *end;
} myr_passage_list;

static inline bool myr_keys_open(uint32_t held, uint32_t asked_for) {
  return !asked_for || (held & asked_for);
}

#endif
