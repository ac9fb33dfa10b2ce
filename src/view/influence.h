/* A world's influence layers. */
#ifndef MYR_VIEW_INFLUENCE_H
#define MYR_VIEW_INFLUENCE_H

#include "base/compiler.h"
#include "myriad/influence.h"

/* NULL past the last layer. */
MYR_PRIVATE_API const char *myr_view_influence_name(const myr_world *world, uint32_t layer);

/* For a scene that is being read. The first checks one definition against those before it. */
MYR_PRIVATE_API myr_status myr_view_check_influence(const myr_influence_def *all, uint32_t number,
                                                    myr_error *error);
MYR_PRIVATE_API void myr_view_set_influence_sources(myr_world *world, uint32_t layer,
                                                    uint32_t categories);

#endif
