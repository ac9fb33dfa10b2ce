/* Covering the cells that a shape stands in. */
#include "ground/ground.h"

#define WIDEST_PROBE 0.25F /* metres; a wider one would round off the top of a low fence */
enum { MOST_PROBES = 32 }; /* along each side of a cell */

/* A body needs the room from a step's height to its own. Upright capsules probe the cell for it. */
static bool is_in_the_way(const void *context, const myr_terrain *terrain, myr_cell cell) {
  const myr_blocker *blocker = context;
  float low = terrain->floors ? terrain->floors->level->step_height : MYR_USUAL_STEP,
        high = terrain->floors ? terrain->floors->level->body_height : MYR_USUAL_HEIGHT;
  int32_t across = myr_min_i32(myr_ceil(terrain->cell_size / WIDEST_PROBE), MOST_PROBES);
  float width = terrain->cell_size / (float)across,
        radius = myr_min(width * 0.499F, (high - low) / 2),
        first = (width - terrain->cell_size) / 2;
  myr_vec3 floor = myr_cell_centre(terrain, cell);
  for (int32_t row = 0; row < across; row++)
    for (int32_t column = 0; column < across; column++) {
      float x = floor.x + first + width * (float)column, z = floor.z + first + width * (float)row;
      myr_sweep probe = {{x, floor.y + low + radius, z}, {x, floor.y + high - radius, z}, radius};
      if (myr_boxes_meet(blocker->bounds, myr_box_round(probe.from, probe.to, radius)) &&
          blocker->meets(blocker->shape, probe))
        return true;
    }
  return false;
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
