/* What blocks a sight line, so that a search can pass over all else that is behind it. */
#ifndef MYR_GROUND_SCREEN_H
#define MYR_GROUND_SCREEN_H

#include "ground/ground.h"

/* Finds a stretch of the first wall between two points. No sight line that crosses it, or all but
 * touches it, is clear. It may give false although there is a wall. */
bool myr_ground_find_screen(myr_ground ground, myr_vec2 from, myr_vec2 to, myr_vec2 ends[2]);

#endif
