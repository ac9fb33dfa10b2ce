#ifndef MYR_SPACE_SPATIAL_HASH_H
#define MYR_SPACE_SPATIAL_HASH_H

#include "base/arena.h"
#include "base/hash.h"
#include "myriad/space.h"
#include "space/point_tree.h"

enum { MYR_CATEGORY_COUNT = 32 };

typedef struct myr_cell3 {
  int32_t x, y, z;
} myr_cell3;

typedef struct myr_cell_box {
  myr_cell3 low, high;
} myr_cell_box;

/* One cell of one shape. The cell is kept because several may share a bucket. */
typedef struct myr_hash_entry {
  myr_cell3 cell;
  uint32_t shape;
} myr_hash_entry;

/* Each category has its own buckets. Its shapes are listed with the unbucketed ones first. */
typedef struct myr_hash_layer {
  myr_cell_box bounds; /* of its entries */
  uint32_t first_shape, shape_count, loose_count;
  uint32_t first_bucket, bucket_mask, entry_count;
} myr_hash_layer;

struct myr_spatial_hash {
  myr_arena arena;
  uint32_t capacity, entry_capacity, count;
  float cell_size, cells_per_metre;
  myr_shape *shapes;
  uint32_t *by_layer, *bucket_start;
  uint8_t *is_loose;
  myr_cell_box *boxes; /* of each shape */
  myr_hash_entry *entries;
  uint32_t categories; /* those present */
  myr_hash_layer layers[MYR_CATEGORY_COUNT];
};

/* Indexes the first `count` of `hash->shapes`, which the caller has filled with valid ones. */
void myr_spatial_hash_index(myr_spatial_hash *hash, uint32_t count);

/* Coordinates are mixed one after another. XOR of products would give (1, 1) and (-1, -1), and
 * many pairs like them, the same bucket. */
static inline uint32_t myr_hash_cell(myr_cell3 cell) {
  const uint64_t odd = 0x9e3779b97f4a7c15ULL;
  uint64_t hash = (uint32_t)cell.x * odd;
  hash = (hash ^ hash >> 32 ^ (uint32_t)cell.y) * odd;
  hash = (hash ^ hash >> 32 ^ (uint32_t)cell.z) * odd;
  return (uint32_t)(hash >> 32);
}

myr_cell_box myr_cells_of(const myr_spatial_hash *hash, const myr_shape *shape, float margin);

static inline double myr_cell_volume(myr_cell_box box) {
  return ((double)box.high.x - box.low.x + 1) * ((double)box.high.y - box.low.y + 1) *
         ((double)box.high.z - box.low.z + 1);
}

/* Steps through a box that is not empty, starting from its low corner. */
static inline bool myr_next_cell_of_box(myr_cell_box box, myr_cell3 *cell) {
  if (cell->x++ < box.high.x)
    return true;
  cell->x = box.low.x;
  if (cell->z++ < box.high.z)
    return true;
  cell->z = box.low.z;
  return cell->y++ < box.high.y;
}

typedef struct myr_probe {
  myr_shape shape;
  float reach;
  uint32_t categories;
  void (*found)(void *context, uint32_t index, float distance);
  void *context;
} myr_probe;

/* Reports each shape within reach, once. */
void myr_spatial_hash_probe(const myr_spatial_hash *hash, const myr_probe *probe);

/* As myr_point_tree_search, by probes that grow. A find's `part` is its shape's index. */
void myr_spatial_hash_search(const myr_spatial_hash *hash, myr_outward_search *search);

enum { MYR_MOST_WARMED = 128 };

/* Brings into cache what probes of one category at these points will read. Each step of a probe
 * waits for the last, but those of different probes can overlap. */
void myr_spatial_hash_warm(const myr_spatial_hash *hash, uint32_t category, const myr_vec3 *points,
                           uint32_t count);

/* Adds to a list that is kept nearest first, dropping the furthest when it is full. */
void myr_keep_nearest(myr_neighbour *list, uint32_t *count, uint32_t capacity, myr_neighbour next);

#endif
