/* The searches that one look is made of. They write nothing but their results, so any number of
 * threads may run them at once. */
#ifndef MYR_SENSE_LOOK_H
#define MYR_SENSE_LOOK_H

#include "sense/sense.h"

/* Who looks, from where and which way. */
typedef struct myr_viewpoint {
  uint64_t observer;
  myr_vec3 eye;
  myr_vec2 facing; /* zero sees all round */
  float range;
} myr_viewpoint;

/* What all the looks of one sight have in common. */
typedef struct myr_optics {
  uint32_t categories;
  myr_vec2 half_angle; /* the cosine and sine of half the field of view */
} myr_optics;

typedef struct myr_look {
  myr_viewpoint from;
  myr_optics optics;
  myr_target_index targets;
} myr_look;

/* Whether a point is within the field of view, at any distance. */
bool myr_look_faces(const myr_look *look, myr_vec3 point);

/* Adds to a list that is kept nearest first, with ties in order of id. It drops the furthest when
 * the list is full. */
void myr_keep_nearest_find(myr_find *list, uint32_t *count, uint32_t capacity,
                           const myr_find *find);

/* These write up to `capacity` targets that are in range and in the field of view, and return how
 * many. */

/* The nearest of those that are further than `beyond`, nearest first. */
uint32_t myr_look_nearest(const myr_look *look, float beyond, myr_find *found, uint32_t capacity);
/* Of those within `reach`, the first that come after `after` in order of id, in that order. */
uint32_t myr_look_by_id(const myr_look *look, float reach, const myr_find *after, myr_find *found,
                        uint32_t capacity);
/* The nearest that no wall hides, nearest first. It takes the rays that it casts from `*rays_left`,
 * and gives MYR_NONE if those are too few. */
uint32_t myr_look_visible(const myr_look *look, myr_ground ground, myr_find *found,
                          uint32_t capacity, uint32_t *rays_left);

#endif
