/* Building the spatial hash, by a counting sort of cells into buckets. */
#include "space/spatial_hash.h"

#include "base/error.h"

#include <string.h>

enum {
  FEW_SHAPES = 8,     /* a category this small is quicker to scan */
  WIDEST_SHAPE = 512, /* in cells */
  MAX_SHAPES = 1 << 24,
  MAX_CELLS_PER_SHAPE = 64
};

void myr_spatial_hash_def_init(myr_spatial_hash_def *def, size_t size) {
  myr_spatial_hash_def full = {.capacity = 1024, .cells_per_shape = 8, .cell_size = 3};
  myr_sized_write(def, size, &full, sizeof full);
}

myr_status myr_spatial_hash_create(const myr_spatial_hash_def *def, myr_spatial_hash **hash,
                                   myr_error *error) {
  *hash = NULL;
  myr_spatial_hash_def full;
  myr_spatial_hash_def_init(&full, sizeof full);
  MYR_TRY(myr_sized_read(&full, sizeof full, def, "myr_spatial_hash_def", error));
  MYR_TRY(myr_check_range(full.capacity, 0, MAX_SHAPES, "capacity", error));
  MYR_TRY(myr_check_range(full.cells_per_shape, 1, MAX_CELLS_PER_SHAPE, "cells_per_shape", error));
  MYR_TRY(myr_check_range(full.cell_size, 0.01F, MYR_MAX_COORDINATE, "cell_size", error));
  myr_spatial_hash *made = MYR_NEW(&full.allocator, myr_spatial_hash);
  if (made) {
    made->capacity = full.capacity;
    made->entry_capacity = full.capacity * full.cells_per_shape;
    made->cell_size = full.cell_size;
    made->cells_per_metre = 1 / full.cell_size;
    made->shapes = MYR_TAKE(&made->arena, myr_shape, full.capacity);
    made->by_layer = MYR_TAKE(&made->arena, uint32_t, full.capacity);
    made->boxes = MYR_TAKE(&made->arena, myr_cell_box, full.capacity);
    made->is_loose = MYR_TAKE(&made->arena, uint8_t, full.capacity);
    made->entries = MYR_TAKE(&made->arena, myr_hash_entry, made->entry_capacity);
    made->bucket_start =
        MYR_TAKE(&made->arena, uint32_t, (size_t)made->entry_capacity * 2 + MYR_CATEGORY_COUNT + 2);
  }
  if (!made || made->arena.failed) {
    myr_spatial_hash_destroy(made);
    return myr_fail_memory(error, "a spatial hash");
  }
  *hash = made;
  return MYR_OK;
}

void myr_spatial_hash_destroy(myr_spatial_hash *hash) {
  if (hash)
    myr_arena_free(&hash->arena);
}

static myr_cell3 corner_cell(const myr_spatial_hash *hash, const myr_shape *shape, float margin,
                             float side) {
  myr_vec3 at = shape->centre, half = shape->half_size;
  float grown = shape->radius + margin, scale = hash->cells_per_metre;
  return (myr_cell3){myr_floor((at.x + side * (half.x + grown)) * scale),
                     myr_floor((at.y + side * (half.y + grown)) * scale),
                     myr_floor((at.z + side * (half.z + grown)) * scale)};
}

myr_cell_box myr_cells_of(const myr_spatial_hash *hash, const myr_shape *shape, float margin) {
  myr_cell3 low = corner_cell(hash, shape, margin, -1);
  myr_vec3 half = shape->half_size;
  bool is_point = half.x + half.y + half.z + shape->radius + margin == 0;
  return (myr_cell_box){low, is_point ? low : corner_cell(hash, shape, margin, 1)};
}

static myr_hash_layer *layer_of(myr_spatial_hash *hash, uint32_t shape) {
  return &hash->layers[myr_lowest_bit(hash->shapes[shape].category)];
}

static myr_cell_box enclose(myr_cell_box a, myr_cell_box b) {
  return (myr_cell_box){
      {myr_min_i32(a.low.x, b.low.x), myr_min_i32(a.low.y, b.low.y), myr_min_i32(a.low.z, b.low.z)},
      {myr_max_i32(a.high.x, b.high.x), myr_max_i32(a.high.y, b.high.y),
       myr_max_i32(a.high.z, b.high.z)}};
}

static void measure_layers(myr_spatial_hash *hash) {
  for (uint32_t left = hash->categories; left; left &= left - 1)
    hash->layers[myr_lowest_bit(left)] = (myr_hash_layer){0};
  hash->categories = 0;
  for (uint32_t i = 0; i < hash->count; i++) {
    hash->categories |= hash->shapes[i].category;
    layer_of(hash, i)->shape_count++;
  }
  for (uint32_t i = 0, room = hash->entry_capacity; i < hash->count; i++) {
    myr_hash_layer *layer = layer_of(hash, i);
    myr_cell_box box = hash->boxes[i] = myr_cells_of(hash, &hash->shapes[i], 0);
    double cells = myr_cell_volume(box);
    hash->is_loose[i] = layer->shape_count <= FEW_SHAPES || cells > myr_min_u32(room, WIDEST_SHAPE);
    layer->loose_count += hash->is_loose[i];
    if (hash->is_loose[i])
      continue;
    layer->bounds = layer->entry_count ? enclose(layer->bounds, box) : box;
    layer->entry_count += (uint32_t)cells;
    room -= (uint32_t)cells;
  }
}

/* Returns the number of buckets in all. */
static uint32_t place_layers(myr_spatial_hash *hash) {
  uint32_t shapes = 0, buckets = 0, next[MYR_CATEGORY_COUNT][2] = {{0}};
  for (uint32_t left = hash->categories; left; left &= left - 1) {
    myr_hash_layer *layer = &hash->layers[myr_lowest_bit(left)];
    layer->first_shape = next[myr_lowest_bit(left)][true] = shapes;
    next[myr_lowest_bit(left)][false] = shapes + layer->loose_count;
    layer->first_bucket = buckets;
    layer->bucket_mask = myr_power_of_two(layer->entry_count) - 1;
    shapes += layer->shape_count;
    buckets += layer->bucket_mask + 1;
  }
  for (uint32_t i = 0; i < hash->count; i++)
    hash->by_layer[next[myr_lowest_bit(hash->shapes[i].category)][hash->is_loose[i]]++] = i;
  return buckets;
}

static void pass_over_cells(myr_spatial_hash *hash, bool write) {
  for (uint32_t i = 0; i < hash->count; i++) {
    if (hash->is_loose[i])
      continue;
    const myr_hash_layer *layer = layer_of(hash, i);
    myr_cell_box box = hash->boxes[i];
    myr_cell3 cell = box.low;
    do {
      uint32_t bucket = layer->first_bucket + (myr_hash_cell(cell) & layer->bucket_mask);
      if (write)
        hash->entries[hash->bucket_start[bucket + 1]++] = (myr_hash_entry){cell, i};
      else
        hash->bucket_start[bucket + 2]++;
    } while (myr_next_cell_of_box(box, &cell));
  }
}

void myr_spatial_hash_index(myr_spatial_hash *hash, uint32_t count) {
  hash->count = count;
  measure_layers(hash);
  uint32_t buckets = place_layers(hash);
  memset(hash->bucket_start, 0, (buckets + 2) * sizeof *hash->bucket_start);
  pass_over_cells(hash, false);
  for (uint32_t i = 0; i < buckets; i++)
    hash->bucket_start[i + 2] += hash->bucket_start[i + 1];
  pass_over_cells(hash, true);
}

myr_status myr_spatial_hash_build(myr_spatial_hash *hash, const myr_shape *shapes, uint32_t count,
                                  myr_error *error) {
  if (count > hash->capacity)
    return myr_fail(error, MYR_FULL, "%u shapes are more than the capacity of %u", count,
                    hash->capacity);
  for (uint32_t i = 0; i < count; i++) {
    myr_shape s = shapes[i];
    if (!myr_is_position(s.centre) || !myr_is_position(s.half_size) ||
        !myr_is_coordinate(s.radius) ||
        myr_min(myr_min(s.half_size.x, s.half_size.y), myr_min(s.half_size.z, s.radius)) < 0)
      return myr_fail(error, MYR_INVALID, "shape %u is not finite, too far out or of negative size",
                      i);
    if (myr_count_bits(s.category) != 1)
      return myr_fail(error, MYR_INVALID, "the category of shape %u must be exactly one bit", i);
  }
  if (count)
    memcpy(hash->shapes, shapes, count * sizeof *shapes);
  myr_spatial_hash_index(hash, count);
  return MYR_OK;
}
