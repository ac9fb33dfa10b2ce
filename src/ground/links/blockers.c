/* Covering the cells that a shape stands in. */
#include "ground/ground.h"

/* A body needs the room from a step's height to its own. */
static bool is_in_the_way(const void *context, const myr_terrain *terrain, myr_cell cell) {
  const myr_blocker *blocker = context;
  const myr_level *level = terrain->floors ? terrain->floors->level : NULL;
  float low = level ? level->step_height : MYR_USUAL_STEP,
        high = level ? level->body_height : MYR_USUAL_HEIGHT;
  float radius = myr_min(terrain->cell_size * 0.499F, (high - low) / 2);
  myr_vec3 floor = myr_cell_centre(terrain, cell);
  return blocker->meets(blocker->shape, (myr_sweep){{floor.x, floor.y + low + radius, floor.z},
                                                    {floor.x, floor.y + high - radius, floor.z},
                                                    radius});
}

static void cover_with(myr_terrain *terrain, const myr_blocker *blocker, bool adds) {
  myr_box box = myr_box_round(blocker->bounds.low, blocker->bounds.high, terrain->cell_size);
  box.low.y -= terrain->floors ? terrain->floors->level->body_height : 0;
  if (blocker->shape)
    myr_cover_cells(terrain, box, adds, is_in_the_way, blocker);
}

void myr_replace_blocker(myr_terrain *terrain, myr_blocker old, myr_blocker blocker, bool is_edit) {
  uint64_t layout = terrain->layout;
  cover_with(terrain, &blocker, true);
  cover_with(terrain, &old, false);
  terrain->edits += is_edit && layout != terrain->layout;
}
