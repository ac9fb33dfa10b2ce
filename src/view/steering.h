/* What a member's steer task makes of the world as it stands. */
#ifndef MYR_VIEW_STEERING_H
#define MYR_VIEW_STEERING_H

#include "myriad/steer.h"
#include "view/population.h"

typedef struct myr_behaviour_view {
  const char *name;
  float weight;
  myr_vec3 force; /* only when there are no headings */
} myr_behaviour_view;

typedef struct myr_steering_view {
  myr_behaviour_view behaviours[MYR_MAX_BEHAVIOURS];
  uint32_t behaviour_count;
  myr_vec3 force; /* in all, capped at `max_force` */
  float max_force;
  uint32_t headings;       /* 0 when it adds forces */
  myr_context_map context; /* these two only with headings */
  myr_vec3 wanted;         /* a velocity */
} myr_steering_view;

/* False unless the member runs a steer task. It changes no result. */
MYR_PRIVATE_API bool myr_view_steering(const myr_population_view *p, uint32_t row,
                                       myr_steering_view *view);

#endif
