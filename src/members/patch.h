/* Loading the save of a game that has since been patched. The saved world is made again as it was.
 * Its systems give up what the patch has no room for, and its state then goes into the new one.
 *
 * A change of level is a patch of the running world, which is then both `old` and `model`. */
#ifndef MYR_MEMBERS_PATCH_H
#define MYR_MEMBERS_PATCH_H

#include "base/arena.h"
#include "brain/program.h"
#include "myriad/snapshot.h"

typedef struct myr_omission_list {
  myr_arena arena;
  myr_omission *items;
  uint32_t count, capacity;
} myr_omission_list;

typedef struct myr_patch {
  myr_world *old;         /* as it was saved */
  const myr_world *model; /* the game's own, of which only the definitions count */
  const myr_terrain *old_terrain;
  myr_material materials[MYR_MAX_MATERIALS]; /* the new number of each old one, or MYR_NONE */
  bool ground_differs;                       /* in any cell or material */
  bool changes_ids;                          /* of any member who stays */
  myr_id_map ids;  /* once the old world has been renumbered, for what is left: its minds */
  uint32_t *sizes; /* by new index: what each saved population is to head for */
  myr_omission_list omissions;
} myr_patch;

/* Notes it, unless it is a count of nothing. Both names are copied, and may be "". Running out of
 * memory is left in the list's arena. */
void myr_leave_out(myr_patch *patch, myr_omission_type type, uint32_t count, const char *population,
                   const char *name);

#endif
