/* A spatial hash of points and shapes. Its answers equal those of brute force.
 *
 * A shape is a box along the axes, grown by a radius: that covers points, spheres, boxes and
 * upright capsules. The distance between two shapes is that between their nearest points, and is
 * 0 where they overlap. */
#ifndef MYRIAD_SPACE_H
#define MYRIAD_SPACE_H

#include "myriad/base.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct myr_spatial_hash myr_spatial_hash;

#define MYR_ALL_CATEGORIES 0xffffffffu

typedef struct myr_shape {
  myr_vec3 centre, half_size;
  float radius;
  uint32_t category; /* exactly one bit; a query pays only for the categories that it asks for */
  uint64_t id;       /* the caller's */
} myr_shape;

typedef struct myr_spatial_hash_def {
  uint32_t size;
  myr_allocator allocator;
  uint32_t capacity; /* shapes; default 1,024 */
  /* Cells reserved for each shape on average; default 8, and points need 1. Shapes that do not fit
   * are checked by every query, which costs time but changes no answer. */
  uint32_t cells_per_shape;
  float cell_size; /* default 3 m; best near the usual query's radius */
} myr_spatial_hash_def;

MYR_API void myr_spatial_hash_def_init(myr_spatial_hash_def *def, size_t size);
MYR_API myr_status myr_spatial_hash_create(const myr_spatial_hash_def *def, myr_spatial_hash **hash,
                                           myr_error *error);
MYR_API void myr_spatial_hash_destroy(myr_spatial_hash *hash);

/* Replaces the contents with a copy of `shapes`. Gives MYR_FULL for more than the capacity. */
MYR_API myr_status myr_spatial_hash_build(myr_spatial_hash *hash, const myr_shape *shapes,
                                          uint32_t count, myr_error *error);

/* Finds the shapes within `radius` of `centre`. Writes up to `capacity` indices into the array that
 * was built from, and returns how many there are in all. */
MYR_API uint32_t myr_spatial_hash_within(const myr_spatial_hash *hash, myr_vec3 centre,
                                         float radius, uint32_t categories, uint32_t *found,
                                         uint32_t capacity);

typedef struct myr_neighbour {
  uint32_t index;
  float distance;
} myr_neighbour;

/* Writes the `capacity` nearest shapes within `radius`, which may be infinite, and returns how many
 * it wrote. They come nearest first, with ties in order of index. */
MYR_API uint32_t myr_spatial_hash_nearest(const myr_spatial_hash *hash, myr_vec3 centre,
                                          float radius, uint32_t categories, myr_neighbour *found,
                                          uint32_t capacity);

typedef struct myr_pair {
  uint32_t first, second; /* first < second */
} myr_pair;

/* Finds each pair of shapes within `distance` of each other, once. Writes up to `capacity` pairs,
 * and returns how many there are in all. */
MYR_API uint64_t myr_spatial_hash_pairs(const myr_spatial_hash *hash, float distance,
                                        uint32_t categories, myr_pair *found, uint32_t capacity);

#ifdef __cplusplus
}
#endif
#endif
