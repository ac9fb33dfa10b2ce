/* What members tell and ask one another. */
#ifndef MYR_VIEW_TALK_H
#define MYR_VIEW_TALK_H

#include "view/population.h"

typedef struct myr_message_view {
  const char *name; /* NULL for one of the game's that no brain names */
  myr_vec3 origin;  /* unset where x is NaN, as `about` is */
  myr_vec3 about;
  float range; /* MYR_VERY_LARGE for no limit */
  float age;   /* seconds */
} myr_message_view;

/* The messages that were sent within the world's `noise_lifetime`, from 0 for the newest. False
 * past the last. */
MYR_PRIVATE_API bool myr_view_message(const myr_world *world, uint32_t nth,
                                      myr_message_view *message);

/* A message that the brain tells, and that none of those whom it could reach listens for; or NULL.
 */
MYR_PRIVATE_API const char *myr_view_unheard_message(const myr_population_view *p);
/* A `SUBJECT.NAME` in the brain whose name no population has; or NULL. */
MYR_PRIVATE_API const char *myr_view_unanswered_read(const myr_population_view *p);
/* The first group that its brain tells by a name that none has, or NULL. */
const char *myr_view_unknown_group(const myr_population_view *p);

/* For a scene, whose categories tell populations apart and not sides. Two are allies if neither
 * sees the other, and they watch for the same others or somebody sees them both. */
MYR_PRIVATE_API void myr_view_infer_allies(myr_world *world);

#endif
