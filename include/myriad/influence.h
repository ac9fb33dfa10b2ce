/* Influence layers: how much of something there is, or lately was, at each point of the ground.
 *
 * A source adds its strength where it stands, and less and less out to the layer's radius. That
 * passes through walls, and stays on the source's own floor. Layers are listed in a world's
 * definition, and are known by their place in that list. */
#ifndef MYRIAD_INFLUENCE_H
#define MYRIAD_INFLUENCE_H

#include "myriad/commands.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { MYR_MAX_INFLUENCE_LAYERS = 32 };

#define MYR_MAX_INFLUENCE 1e6F

typedef struct myr_influence_def {
  uint32_t size;
  uint32_t from;    /* the categories whose members are each a source of strength 1; default none */
  const char *name; /* as brains write it: up to 63 letters, digits and '_' */
  float radius;     /* metres, from 0.5 to 1,000; default 8 */
  float fade_seconds; /* in which a value falls to 0 once its sources have gone; default 0 */
  /* The nodes, a quarter of the radius apart, that can hold a value at once. With more to hold, the
   * layer spaces them more widely. The default, MYR_AUTOMATIC, suits the map, up to 262,144. */
  uint32_t capacity;
  uint32_t unused;
} myr_influence_def;

MYR_API void myr_influence_def_init(myr_influence_def *def, size_t size);

/* MYR_NONE if there is no layer of that name. */
MYR_API uint32_t myr_world_find_influence(const myr_world *world, const char *name);

/* Adds sources of the game's own, such as deaths or gunfire. Each is added once, at the layer's
 * next pass, and then fades. `strengths` are from 0 to MYR_MAX_INFLUENCE, and NULL makes each 1.
 * Any number can be added. It may allocate for thousands of them, but never during a tick. */
MYR_API myr_status myr_world_add_influence(myr_world *world, uint32_t layer,
                                           const myr_vec3 *positions, const float *strengths,
                                           uint32_t count);

/* What `influence(LAYER, p)` gives a brain at each position. `error` may be NULL. */
MYR_API myr_status myr_world_sample_influence(const myr_world *world, uint32_t layer,
                                              const myr_vec3 *positions, uint32_t count,
                                              float *values, myr_error *error);

/* As myr_world_set_cost_zone, for a zone whose cost is multiplied at each point by the layer's
 * value there. */
MYR_API myr_status myr_world_set_influence_cost(myr_world *world, uint32_t number, uint32_t layer,
                                                const myr_cost_zone *zone);

#ifdef __cplusplus
}
#endif
#endif
