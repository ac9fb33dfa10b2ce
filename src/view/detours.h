/* Why a walker is not going by the shortest way. */
#ifndef MYR_VIEW_DETOURS_H
#define MYR_VIEW_DETOURS_H

#include "base/text.h"
#include "myriad/route.h"
#include "view/population.h"

/* Adds a sentence or two, or none. `finder` is the tool's own, and its capacity limits the work.
 * It changes no result. */
MYR_PRIVATE_API void myr_view_explain_way(const myr_population_view *p, uint32_t row,
                                          myr_pathfinder *finder, myr_text *text);

#endif
