/* The ground as a picture shows it: from above, with what is over the ceiling taken away. */
#ifndef MYRIAD_CLI_RUN_PLAN_H
#define MYRIAD_CLI_RUN_PLAN_H

#include "cli/run/canvas.h"
#include "myriad/terrain.h"

typedef struct plan {
  const myr_terrain *terrain;
  float ceiling;
  float low, high; /* the heights of the floors in view */
} plan;

plan make_plan(const myr_terrain *terrain, float ceiling);
colour colour_of_column(const plan *p, int32_t column, int32_t row);
/* Of plain ground there. */
colour colour_of_height(const plan *p, float height);

#endif
