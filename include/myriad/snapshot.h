/* Keeping a whole world's state: in memory for rollback, or as portable bytes for saved games.
 *
 * Both hold the members, their minds, routes and senses, the game's columns and game state, the
 * terrain, the queued commands, the seed and the budgets. Neither holds the statistics or the last
 * tick's events. No call here is allowed during a tick, and none runs a task's callback: a task
 * goes back in time with its memory and columns, and is neither cancelled nor started. */
#ifndef MYRIAD_SNAPSHOT_H
#define MYRIAD_SNAPSHOT_H

#include "myriad/population.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Rollback. A snapshot belongs to one world, whose myr_world_error explains any failure. ----
 */

typedef struct myr_snapshot myr_snapshot;

/* Reserves room for the world with every population full, and takes it. */
MYR_API myr_status myr_snapshot_create(myr_world *world, myr_snapshot **snapshot);
/* Before or after its world is destroyed. Once the world is, the other calls give MYR_STALE. */
MYR_API void myr_snapshot_destroy(myr_snapshot *snapshot);

/* Replaces the snapshot with the world as it is now. Allocates only if a population or a larger
 * brain has been added since the snapshot was made, the queue has grown for noises or arrays, the
 * first cost zone has been set, or the level has changed. */
MYR_API myr_status myr_snapshot_take(myr_snapshot *snapshot);

/* Puts the world back, with the brains and the level that it had. It allocates only if the level
 * has changed since, and a failure changes nothing. Gives MYR_STALE if a population or an actor has
 * been added or destroyed since. */
MYR_API myr_status myr_snapshot_restore(myr_snapshot *snapshot);

/* ---- Saved games. They load on every platform, and in later releases. ---- */

/* Sets `*size` to the bytes needed. Writes them if `capacity` is enough, and otherwise gives
 * MYR_FULL; so pass NULL and 0 first. */
MYR_API myr_status myr_world_save(myr_world *world, void *bytes, size_t capacity, size_t *size);

/* What to do where the world is not defined as the saved one was. */
typedef enum myr_load_mode {
  MYR_LOAD_EXACT,        /* refuse it */
  MYR_LOAD_SAVED_BRAINS, /* the same, but populations get the brains that they were saved with */
  /* For a game that has been patched: the world's brains, budgets, definitions and map hold.
   * Populations, columns and materials are matched by name, and members carry over as they do at a
   * reload, but with no cancel. What the game changed as it ran is kept: see docs/saves.md.
   *
   * In a world with no `tag`, the ids that you got while making it stay good. With a `tag`, those
   * in the save do, wherever you kept them; so find your populations and actors again by name. */
  MYR_LOAD_UPDATED
} myr_load_mode;

/* Replaces the world's state with a save's. All of it is checked first, in a scratch copy of the
 * world, so a save that is refused changes nothing. */
MYR_API myr_status myr_world_load(myr_world *world, const void *bytes, size_t size,
                                  myr_load_mode mode);

typedef enum myr_omission_type {
  MYR_OMITTED_POPULATION, /* a population or an actor that is gone, with `count` members */
  MYR_OMITTED_MEMBERS,    /* beyond a population's new count or capacity */
  MYR_OMITTED_COLUMN,     /* `name` is gone, or has another type or size, in `count` members */
  MYR_OMITTED_EDITS, /* cells of the material `name`, which is gone; with "", cells that are gone */
  MYR_OMITTED_OBSTACLES,  /* that the game had set, beyond the new capacity */
  MYR_OMITTED_PERCHES,    /* likewise */
  MYR_OMITTED_COMMANDS,   /* queued ones that name such a thing, or a link or door that is gone */
  MYR_OMITTED_LEVEL,      /* that the game had set, in place of one that the patch has changed */
  MYR_OMITTED_COST_ZONES, /* that the game had set, beyond the new capacity */
  MYR_OMITTED_GROUPS,     /* beyond the new capacity; their members stay, in no group */
  MYR_OMITTED_PLACES      /* for which the new place_capacity leaves no room */
} myr_omission_type;

/* Something in a save that the patched game had no place for. Its texts last until the next load
 * that succeeds. */
typedef struct myr_omission {
  uint32_t size;
  myr_omission_type type;
  uint32_t count;
  const char *population, *name; /* "" where they do not apply */
  const char *text;              /* all of it in words, such as "40 members of 'guards'" */
} myr_omission;

/* Goes through what the latest successful load left out, from index 0. False past the last. Only
 * MYR_LOAD_UPDATED leaves anything out. */
MYR_API bool myr_world_omission(const myr_world *world, uint32_t index, myr_omission *omission,
                                size_t size);

/* Is given a saved population's definition. It must put in the game's tasks, if there were any, and
 * should put in the columns that those expect today. What it points to must last until the next
 * call. */
typedef void myr_complete_fn(void *context, myr_population_def *def);

/* Makes the world that a save describes, with its brains, for games that add and destroy
 * populations as they go. `def` gives the allocator, jobs, SIMD, callbacks and context, and may
 * enlarge the game state. `complete` may be NULL. Ids from before the save are good again. */
MYR_API myr_status myr_world_create_from_save(const myr_world_def *def, myr_complete_fn *complete,
                                              const void *bytes, size_t size, myr_world **world,
                                              myr_error *error);

/* Asks the host again for every ray and route that it has not answered, as a host that has just
 * loaded has never heard of them. */
MYR_API myr_status myr_world_repeat_requests(myr_world *world);

#ifdef __cplusplus
}
#endif
#endif
