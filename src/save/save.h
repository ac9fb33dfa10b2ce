/* Saved games: a header, and then one named entry for each field of each array. The layout is in
 * docs/saves.md. */
#ifndef MYR_SAVE_SAVE_H
#define MYR_SAVE_SAVE_H

#include "save/snapshot.h"

/* The version rises with any state that an earlier release could not ignore. */
enum { MYR_SAVE_VERSION = 1, MYR_MAX_ENTRY_NAME = 640 };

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

extern const myr_field myr_saved_world_fields[], myr_world_shape_fields[], myr_world_habit_fields[],
    myr_map_fields[], myr_material_fields[];
extern const myr_field myr_population_shape_fields[], myr_population_habit_fields[],
    myr_column_def_fields[];

myr_saved_world myr_describe_world(const myr_world *world);
const myr_material_def *myr_read_materials(myr_saved *saved, uint32_t *count);
/* The four traits' choices, which a population's fields leave out. */
myr_state_array myr_trait_choices(const myr_population_def *def, uint32_t trait);
enum { MYR_TRAITS = 4 };

void myr_visit_definitions(const myr_world *world, myr_visitor *visitor);
/* These read the visitor's section. The game's tasks get callbacks that do nothing. */
void myr_read_population_def(myr_saved *saved, myr_population_def *def, bool *is_actor);
/* `which` is "brain" or "next_brain". The caller destroys the brain. */
myr_saved_brain myr_read_brain(myr_saved *saved, const char *which);

/* ---- match.c ---- */

myr_status myr_check_match(myr_saved *saved, const myr_saved_world *head, const myr_world *world,
                           myr_load_mode mode);

/* ---- fill.c ---- */

/* Gives the saved state to a fresh world that has the saved populations, with no members and no
 * brains. They get `model`'s brains if it is not NULL, and otherwise the saved ones. */
myr_status myr_fill_world(myr_saved *saved, const myr_saved_world *head, myr_world *world,
                          const myr_world *model);

/* Has each system reserve what the save holds and the world does not. */
myr_status myr_prepare_load(myr_saved *saved, myr_world *world);

/* ---- soundness.c ---- */

/* Checks that the arrays of a loaded world agree with each other. */
myr_status myr_check_soundness(myr_saved *saved, const myr_world *world);

/* ---- open.c and load.c ---- */

/* Free `saved->arena` whatever the status. */
myr_status myr_open_save(myr_saved *saved, const void *bytes, size_t size,
                         const myr_allocator *allocator, myr_saved_world *head, myr_error *error);
/* It is headless. Its map is all ground until it is filled, so that no spawn point is in a wall.
 */
myr_status myr_create_blank(myr_world_def def, myr_terrain_def *map, myr_world **world,
                            myr_error *error);
myr_status myr_add_blank(myr_world *world, myr_population_def def, bool is_actor, uint32_t index,
                         myr_error *error);
/* A headless world calls none of the game's callbacks, and so needs none of its code. */
myr_status myr_open_headless_world(const myr_world_def *def, const void *bytes, size_t size,
                                   myr_world **world, myr_error *error);
myr_status myr_load_brain_copy(const myr_brain_copy *copy, const myr_allocator *allocator,
                               myr_brain **brain, myr_error *error);

#endif
