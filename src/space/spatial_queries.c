/* Radius, nearest and pair queries on the spatial hash. */
#include "space/spatial_hash.h"

static float gap(float a, float half_a, float b, float half_b) {
  return myr_max(fabsf(a - b) - (half_a + half_b), 0);
}

static void measure(const myr_spatial_hash *hash, const myr_probe *probe, uint32_t index) {
  const myr_shape *a = &probe->shape, *b = &hash->shapes[index];
  float x = gap(a->centre.x, a->half_size.x, b->centre.x, b->half_size.x);
  float y = gap(a->centre.y, a->half_size.y, b->centre.y, b->half_size.y);
  float z = gap(a->centre.z, a->half_size.z, b->centre.z, b->half_size.z);
  float distance = myr_max(sqrtf(x * x + y * y + z * z) - (a->radius + b->radius), 0);
  if (distance <= probe->reach)
    probe->found(probe->context, index, distance);
}

static void measure_listed(const myr_spatial_hash *hash, const myr_probe *probe, uint32_t first,
                           uint32_t end) {
  while (first < end)
    measure(hash, probe, hash->by_layer[first++]);
}

static bool same_cell(myr_cell3 a, myr_cell3 b) {
  return a.x == b.x && a.y == b.y && a.z == b.z;
}

static myr_cell3 higher_corner(myr_cell3 a, myr_cell3 b) {
  return (myr_cell3){myr_max_i32(a.x, b.x), myr_max_i32(a.y, b.y), myr_max_i32(a.z, b.z)};
}

static myr_cell3 lower_corner(myr_cell3 a, myr_cell3 b) {
  return (myr_cell3){myr_min_i32(a.x, b.x), myr_min_i32(a.y, b.y), myr_min_i32(a.z, b.z)};
}

/* A shape that spans several of the probe's cells counts in the first of them only. */
static void probe_cell(const myr_spatial_hash *hash, const myr_hash_layer *layer,
                       const myr_probe *probe, myr_cell3 first, myr_cell3 cell) {
  const uint32_t *bucket =
      hash->bucket_start + layer->first_bucket + (myr_hash_cell(cell) & layer->bucket_mask);
  bool any_span = layer->entry_count > layer->shape_count - layer->loose_count;
  for (uint32_t i = bucket[0]; i < bucket[1]; i++) {
    const myr_hash_entry *entry = &hash->entries[i];
    if (!same_cell(entry->cell, cell) ||
        (any_span && !same_cell(higher_corner(hash->boxes[entry->shape].low, first), cell)))
      continue;
    measure(hash, probe, entry->shape);
  }
}

static void probe_buckets(const myr_spatial_hash *hash, const myr_hash_layer *layer,
                          const myr_probe *probe) {
  /* The margin covers rounding, so that the cells hold whatever `measure` would accept. */
  myr_vec3 at = probe->shape.centre, half = probe->shape.half_size;
  float extent = fabsf(at.x) + fabsf(at.y) + fabsf(at.z) + half.x + half.y + half.z +
                 probe->shape.radius + probe->reach + hash->cell_size * 512;
  myr_cell_box box = myr_cells_of(hash, &probe->shape, probe->reach + extent * 1e-6F);
  box = (myr_cell_box){higher_corner(box.low, layer->bounds.low),
                       lower_corner(box.high, layer->bounds.high)};
  if (box.low.x > box.high.x || box.low.y > box.high.y || box.low.z > box.high.z)
    return;
  if (myr_cell_volume(box) > layer->shape_count) {
    measure_listed(hash, probe, layer->first_shape + layer->loose_count,
                   layer->first_shape + layer->shape_count);
    return;
  }
  myr_cell3 cell = box.low;
  do
    probe_cell(hash, layer, probe, box.low, cell);
  while (myr_next_cell_of_box(box, &cell));
}

void myr_spatial_hash_probe(const myr_spatial_hash *hash, const myr_probe *probe) {
  if (!myr_is_position(probe->shape.centre) || !(probe->reach >= 0))
    return;
  for (uint32_t left = hash->categories & probe->categories; left; left &= left - 1) {
    const myr_hash_layer *layer = &hash->layers[myr_lowest_bit(left)];
    measure_listed(hash, probe, layer->first_shape, layer->first_shape + layer->loose_count);
    if (layer->entry_count)
      probe_buckets(hash, layer, probe);
  }
}

typedef struct shell {
  const myr_spatial_hash *hash;
  myr_outward_search *search;
  float inner; /* what is no further than this was offered by an earlier probe */
} shell;

static void offer_shape(void *context, uint32_t index, float distance) {
  const shell *s = context;
  const myr_shape *shape = &s->hash->shapes[index];
  if (distance > s->inner && distance <= s->search->reach)
    s->search->offer(s->search, &(myr_find){shape->id, shape->centre, distance, index});
}

void myr_spatial_hash_search(const myr_spatial_hash *hash, myr_outward_search *search) {
  enum { FEW_TO_MEASURE = 64 /* which one probe does sooner than several */ };
  shell s = {hash, search, -1};
  myr_probe probe = {{.centre = search->centre}, 0, search->categories, offer_shape, &s};
  float next = hash->count <= FEW_TO_MEASURE ? search->reach : hash->cell_size / 2;
  while (s.inner < search->reach) {
    probe.reach = myr_min(next, search->reach);
    myr_spatial_hash_probe(hash, &probe);
    s.inner = probe.reach;
    next *= 3;
  }
}

void myr_spatial_hash_warm(const myr_spatial_hash *hash, uint32_t category, const myr_vec3 *points,
                           uint32_t count) {
  enum { FEW_ENTRIES = 4096 /* which stay in cache anyway */ };
  const myr_hash_layer *layer = &hash->layers[myr_lowest_bit(category)];
  const uint32_t *buckets[MYR_MOST_WARMED];
  if (!(hash->categories & category) || layer->entry_count < FEW_ENTRIES)
    return;
  for (uint32_t i = 0; i < count; i++) {
    myr_cell3 cell = myr_cells_of(hash, &(myr_shape){.centre = points[i]}, 0).low;
    buckets[i] =
        hash->bucket_start + layer->first_bucket + (myr_hash_cell(cell) & layer->bucket_mask);
    MYR_HINT(buckets[i]);
  }
  for (uint32_t i = 0; i < count; i++) {
    MYR_HINT(hash->entries + buckets[i][0]);
    MYR_HINT(hash->entries + buckets[i][1]);
  }
  for (uint32_t i = 0; i < count; i++)
    for (uint32_t entry = buckets[i][0]; entry < buckets[i][1]; entry++) {
      MYR_HINT(&hash->boxes[hash->entries[entry].shape]);
      MYR_HINT(&hash->shapes[hash->entries[entry].shape]);
    }
}

typedef struct results {
  void *found;
  uint32_t capacity, kept, first;
  uint64_t total;
} results;

static void add_index(void *context, uint32_t index, float distance) {
  (void)distance;
  results *out = context;
  if (out->total < out->capacity)
    ((uint32_t *)out->found)[out->total] = index;
  out->total++;
}

uint32_t myr_spatial_hash_within(const myr_spatial_hash *hash, myr_vec3 centre, float radius,
                                 uint32_t categories, uint32_t *found, uint32_t capacity) {
  results out = {.capacity = capacity};
  out.found = found;
  myr_spatial_hash_probe(hash,
                         &(myr_probe){{.centre = centre}, radius, categories, add_index, &out});
  return (uint32_t)out.total;
}

void myr_keep_nearest(myr_neighbour *list, uint32_t *count, uint32_t capacity, myr_neighbour next) {
  uint32_t at = *count;
  for (; at && (list[at - 1].distance > next.distance ||
                (list[at - 1].distance == next.distance && list[at - 1].index > next.index));
       at--)
    if (at < capacity)
      list[at] = list[at - 1];
  if (at < capacity)
    list[at] = next;
  *count += *count < capacity;
}

static void add_neighbour(void *context, uint32_t index, float distance) {
  results *out = context;
  myr_keep_nearest(out->found, &out->kept, out->capacity, (myr_neighbour){index, distance});
}

uint32_t myr_spatial_hash_nearest(const myr_spatial_hash *hash, myr_vec3 centre, float radius,
                                  uint32_t categories, myr_neighbour *found, uint32_t capacity) {
  if (!(radius >= 0))
    return 0;
  radius = myr_min(radius, MYR_MAX_COORDINATE * 4); /* which spans all of space */
  myr_probe probe = {{.centre = centre}, hash->cell_size / 4, categories, add_neighbour, NULL};
  results out;
  do {
    out = (results){.found = found, .capacity = capacity};
    probe.reach = myr_min(probe.reach * 4, radius);
    probe.context = &out;
    myr_spatial_hash_probe(hash, &probe);
  } while (out.kept < myr_min_u32(capacity, hash->count) && probe.reach < radius);
  return out.kept;
}

static void add_pair(void *context, uint32_t index, float distance) {
  (void)distance;
  results *out = context;
  if (index <= out->first)
    return;
  if (out->total < out->capacity)
    ((myr_pair *)out->found)[out->total] = (myr_pair){out->first, index};
  out->total++;
}

uint64_t myr_spatial_hash_pairs(const myr_spatial_hash *hash, float distance, uint32_t categories,
                                myr_pair *found, uint32_t capacity) {
  results out = {.found = found, .capacity = capacity};
  for (; out.first < hash->count; out.first++)
    if (hash->shapes[out.first].category & categories)
      myr_spatial_hash_probe(
          hash, &(myr_probe){hash->shapes[out.first], distance, categories, add_pair, &out});
  return out.total;
}
