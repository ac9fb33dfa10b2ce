/* Saved games: a header, and then one named entry for each field of each array. The layout is in
 * docs/saves.md. */
#ifndef MYR_SAVE_SAVE_H
#define MYR_SAVE_SAVE_H

#include "ground/storage.h"
#include "myriad/influence.h"
#include "save/snapshot.h"

/* The version rises with any state that an earlier release could not ignore. */
enum { MYR_SAVE_VERSION = 2, MYR_MAX_ENTRY_NAME = 640 };

typedef struct myr_save_header {
  unsigned char magic[8];
  uint32_t version;
  uint32_t checksum; /* of all that follows the header */
  uint64_t size;     /* of that */
} myr_save_header;

/* Followed by its name with a NUL, and then its values. */
typedef struct myr_entry_header {
  uint32_t section, count;
  uint64_t size;
} myr_entry_header;

extern const unsigned char myr_save_magic[8];

typedef struct myr_entry_name {
  char text[MYR_MAX_ENTRY_NAME];
} myr_entry_name;

myr_entry_name myr_name_entry(const char *first, const char *second);
/* "array.field", with a prefix that keeps the game's columns apart from the library's. */
myr_entry_name myr_name_field(uint32_t section, const myr_state_array *array,
                              const myr_field *field);

/* As myr_world_save. Without `holds_level`, whoever opens it must have the level at hand. */
myr_status myr_write_save(myr_world *world, bool holds_level, void *bytes, size_t capacity,
                          size_t *size);
/* Returns the size, and writes all but the checksum unless `bytes` is NULL. `jobs` may be NULL. */
size_t myr_write_unsealed_save(const myr_world *world, bool holds_level, const myr_jobs *jobs,
                               void *bytes);
void myr_seal_save(char *bytes, size_t size);

/* ---- entries.c ---- */

typedef struct myr_entry {
  myr_entry_header head;
  const char *name, *values; /* in the save's own bytes */
} myr_entry;

/* A save being read. As a visitor it fills each array that it meets. The first failure is kept, and
 * later reads do nothing, so a caller need check only before it relies on what it has read. */
typedef struct myr_saved {
  myr_visitor visitor;
  myr_arena arena;
  myr_entry *entries; /* in order of section */
  uint32_t count, cursor;
  uint32_t first_of[MYR_MAX_POPULATIONS + 2]; /* each section's first entry */
  myr_status status;
  myr_error *error;
  const myr_level *level; /* once myr_open_save has read it; NULL if it has none */
  myr_level *own_level;
} myr_saved;

/* Free `saved->arena` whatever the status. */
myr_status myr_saved_open(myr_saved *saved, const void *bytes, size_t size,
                          const myr_allocator *allocator, myr_error *error);
void myr_saved_fail(myr_saved *saved, const char *format, ...) MYR_PRINTF(2, 3);
#define myr_saved_damaged(saved, what) myr_saved_fail(saved, "this save is damaged: %s", what)
/* In the visitor's section; NULL if there is none. */
const myr_entry *myr_saved_find(myr_saved *saved, const char *name);
/* A field that the save lacks keeps the value that it has. */
void myr_saved_read(myr_saved *saved, const myr_state_array *array);
/* A new array of however many items the save has, or NULL after a failure. */
void *myr_saved_array(myr_saved *saved, const char *name, const myr_field *fields, size_t stride,
                      uint32_t *count);
/* As myr_saved_read, where the save may have more items or fewer for each of `rows`. Each row gets
 * the first of its own. Only for a save whose world has been checked. */
void myr_saved_read_rows(myr_saved *saved, const myr_state_array *array, uint32_t rows);
/* The first field that the save has and holds differently, or NULL. */
const myr_field *myr_saved_difference(myr_saved *saved, const myr_state_array *array);

/* ---- definitions.c: what a world is made from ---- */

typedef struct myr_saved_world {
  uint32_t tag, slot_count;
  bool has_own_tag, has_terrain, host_rays, host_routes, host_sweeps;
} myr_saved_world;

typedef struct myr_saved_brain {
  myr_brain *brain; /* NULL if there is none */
  myr_layout layout;
} myr_saved_brain;

extern const myr_field myr_saved_world_fields[], myr_world_def_fields[], myr_map_fields[],
    myr_material_fields[], myr_link_fields[], myr_door_fields[];
extern const myr_field myr_population_def_fields[], myr_column_def_fields[];

myr_saved_world myr_describe_world(const myr_world *world);
const myr_material_def *myr_read_materials(myr_saved *saved, uint32_t *count);
/* And the doors. */
extern const myr_field myr_influence_fields[];
void myr_read_saved_influence(myr_saved *saved, myr_world_def *def);
void myr_read_saved_links(myr_saved *saved, myr_terrain_def *map);
myr_saved_bytes myr_read_bytes(myr_saved *saved, const char *name);
myr_saved_map myr_read_map_arrays(myr_saved *saved);
myr_first_map myr_read_first_map(myr_saved *saved);
/* Whether its fields and searches were made for another layout of the map, or another capacity. */
bool myr_has_stale_ways(myr_saved *saved, const myr_world *world);
/* Of the visitor's section. For a save that lacks it, the capacity. */
uint32_t myr_read_defined_count(myr_saved *saved);
/* The four traits' choices, which a population's fields leave out. */
myr_state_array myr_trait_choices(const myr_population_def *def, uint32_t trait);
enum { MYR_TRAITS = 4 };

void myr_visit_definitions(const myr_world *world, myr_visitor *visitor);
/* These read the visitor's section. The game's tasks get callbacks that do nothing. */
void myr_read_population_def(myr_saved *saved, myr_population_def *def, bool *is_actor);
/* `which` is "brain" or "next_brain". The caller destroys the brain. */
myr_saved_brain myr_read_brain(myr_saved *saved, const char *which);

/* ---- upgrade.c: what format 1 kept in another shape. Both read the visitor's section. ---- */

bool myr_saved_has_own_points(myr_saved *saved, const myr_population_def *def);
/* After its other arrays have been read. */
void myr_upgrade_population(myr_saved *saved, myr_population *p);

/* ---- match.c ---- */

myr_status myr_check_match(myr_saved *saved, const myr_saved_world *head, const myr_world *world,
                           myr_load_mode mode);

/* ---- patch.c ---- */

/* Moves a world's populations to the indices of their namesakes in `old`, and the others beyond. */
myr_status myr_take_saved_indices(myr_saved *saved, myr_world *world, const myr_world *old);
/* The level that a patched load leaves the world on, or NULL: the saved one, unless the patch has
 * changed the one that the world was made with. */
const myr_level *myr_choose_level(myr_patch *patch);
/* Gives `terrain`, which may be NULL, the patched map with its edits, and opens as `patched` a save
 * of all else. The old world is then fit only to be read and destroyed. */
myr_status myr_patch_save(myr_saved *saved, myr_patch *patch, myr_terrain *terrain,
                          myr_saved *patched);

/* ---- renumber.c ---- */

typedef struct myr_move {
  uint64_t from, to; /* ids, both with the population's old index */
} myr_move;

/* What becomes of the ids that have one index. */
typedef struct myr_renumbering {
  uint32_t index;
  uint32_t first_moved, move_count; /* slots */
  const myr_move *moves;            /* one for each of those; zeros if it was free */
} myr_renumbering;

/* Rewrites the old world. `by_index` has MYR_MAX_POPULATIONS items. */
void myr_renumber_world(myr_patch *patch, const myr_renumbering *by_index);

/* ---- shrink.c ---- */

/* Gives it the patch's count if the game had not changed its size, and removes those too many. */
void myr_fit_size(myr_population *p, const myr_population *next_population, bool knows_count,
                  myr_patch *patch);
/* Lowers its capacity, after that. Those in higher slots move, and must then be renumbered. False
 * when out of memory. */
bool myr_fit_slots(myr_population *p, uint32_t capacity, myr_arena *scratch,
                   myr_renumbering *renumbering);

/* ---- fill.c ---- */

/* Gives the saved state to a fresh world that has the saved populations, with no members and no
 * brains. With a `patch`, they get the model's brains, and the world already has its map. */
myr_status myr_fill_world(myr_saved *saved, const myr_saved_world *head, myr_world *world,
                          myr_patch *patch);

/* Has each system reserve what the save holds and the world does not. */
myr_status myr_prepare_load(myr_saved *saved, myr_world *world);

/* ---- soundness.c ---- */

/* Checks that the arrays of a loaded world agree with each other. */
myr_status myr_check_soundness(myr_saved *saved, const myr_world *world);

/* ---- open.c and load.c ---- */

/* Close it whatever the status. `at_hand` may be NULL, or a level that need not be read again. */
myr_status myr_open_save(myr_saved *saved, const void *bytes, size_t size, const myr_level *at_hand,
                         const myr_allocator *allocator, myr_saved_world *head, myr_error *error);
void myr_close_save(myr_saved *saved);
/* It is headless. Its map is all ground, or as it was baked, until it is filled. */
myr_status myr_create_blank(myr_world_def def, myr_terrain_def *map, myr_world **world,
                            myr_error *error);
myr_status myr_add_blank(myr_world *world, myr_population_def def, bool is_actor, uint32_t index,
                         myr_error *error);
/* A headless world calls none of the game's callbacks, and so needs none of its code. */
myr_status myr_open_headless_world(const myr_world_def *def, const void *bytes, size_t size,
                                   const myr_level *at_hand, myr_world **world, myr_error *error);
/* The same from a save that is open, with the allocator, jobs and SIMD of `def`. The caller
 * destroys the world whatever the status. */
myr_status myr_remake_saved_world(myr_saved *saved, const myr_saved_world *head,
                                  const myr_world_def *def, myr_world **world);
myr_status myr_load_brain_copy(const myr_brain_copy *copy, const myr_allocator *allocator,
                               myr_brain **brain, myr_error *error);

#endif
