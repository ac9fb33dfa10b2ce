/* Who last set each obstacle or perch. A patched scene's replace the old scene's, and never the
 * game's own. */
#ifndef MYR_SYSTEMS_OBSTACLE_ORIGINS_H
#define MYR_SYSTEMS_OBSTACLE_ORIGINS_H

#include "members/world.h"

/* A scene counts as having set the places that it left empty too. Where nothing is known, it is the
 * game. */
enum { MYR_SET_BY_GAME, MYR_SET_BY_SCENE };

typedef struct myr_origins {
  uint8_t *of;
  uint32_t count;
} myr_origins;

myr_status myr_reserve_origins(myr_world *world, myr_origins *origins, uint32_t count,
                               myr_error *error);
void myr_visit_origins(const myr_origins *origins, const char *name, myr_visitor *visitor);
/* Whether a place takes what the patched game has there, and if so notes where that came from. */
bool myr_take_patched_origin(myr_origins *origins, const myr_origins *saved,
                             const myr_origins *patched, uint32_t number);

#endif
