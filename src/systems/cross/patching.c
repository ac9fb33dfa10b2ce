/* Crossings, doors and keys in a patched game, or on a level that has changed. */
#include "systems/cross/cross.h"

/* One that names what is gone is then impossible, and so is left out. */
void myr_renumber_ways(myr_patch *patch) {
  const myr_world *old = patch->old;
  for (myr_command *c = old->commands; c < old->commands + old->state.command_count; c++)
    if (c->type == MYR_COMMAND_DOOR || c->type == MYR_COMMAND_LINK)
      c->index = (c->type == MYR_COMMAND_DOOR ? myr_ground_same_door : myr_ground_same_link)(
          patch->model->terrain, patch->old_terrain, c->index);
}

/* The passage that it goes on with, plus one, or 0. In a running world the links keep theirs, and a
 * door's follow the level's cells. A patched game may number any of them differently. */
static uint16_t same_passage(const myr_walkers *w, uint32_t row, const myr_patch *patch) {
  if (patch->old != patch->model)
    return 0;
  uint32_t door = myr_links_of(patch->old_terrain)->passages[w->crossings[row].passage - 1].door;
  return door == MYR_NONE ? w->crossings[row].passage
                          : (uint16_t)(myr_ground_door_passage_at(patch->model->terrain, door,
                                                                  myr_waypoint(w, row)) +
                                       1);
}

static void patch_crossing(myr_population *p, uint32_t row, const myr_patch *patch) {
  const myr_walkers *w = myr_walkers_of(p);
  uint16_t passage = myr_is_crossing(w, row) ? same_passage(w, row, patch) : 0;
  if (myr_is_crossing(w, row) && !passage && !p->def.host_moves) {
    myr_vec3 start = myr_waypoint(w, row);
    p->x[row] = start.x;
    p->y[row] = start.y;
    p->z[row] = start.z;
    myr_widen_row_bounds(p, row);
  }
  if (patch->old != patch->model)
    myr_drop_ticket(p, row);
  w->crossings[row] =
      (myr_crossing){passage, passage != 0, passage ? w->crossings[row].seconds : 0};
}

void myr_patch_crossers(myr_population *p, const myr_population *next, myr_patch *patch) {
  const myr_walkers *w = myr_walkers_of(p);
  for (uint32_t row = 0; w->keys && row < myr_live(p); row++)
    w->keys[row] = w->keys[row] == p->def.keys ? next->def.keys : w->keys[row];
  for (uint32_t row = 0; patch->ground_differs && w->crossings && row < myr_live(p); row++)
    patch_crossing(p, row, patch);
}

void myr_keep_doors_as_they_were(myr_world *world, myr_patch *patch) {
  if (world->terrain)
    myr_ground_carry_links(world->terrain, patch->old_terrain);
}
