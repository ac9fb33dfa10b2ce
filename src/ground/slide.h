/* Moving a circle over the terrain, sliding along the walls that it meets. */
#ifndef MYR_GROUND_SLIDE_H
#define MYR_GROUND_SLIDE_H

#include "ground/terrain.h"

/* Moves `*at` by up to `move`, and returns whether a wall was in the way. The centre never enters
 * or crosses a wall, and one that starts in a wall stays where it is. */
bool myr_slide(const myr_terrain *terrain, myr_vec2 *at, myr_vec2 move, float radius);

#endif
