/* Hashing the state part by part, so that a replay can say which part differs. */
#include "ground/storage.h"
#include "world/world.h"

#include <string.h>

typedef struct hasher {
  myr_visitor visitor;
  const myr_world *world;
  const myr_jobs *jobs;
  myr_part_report *report;
  void *context;
  uint32_t section; /* that `parts` are of */
  uint64_t parts[MYR_PART_COUNT], whole;
} hasher;

static void finish_section(hasher *h) {
  if (h->report)
    h->report(h->context, h->section, h->parts);
  h->whole = myr_hash_bytes(h->whole, h->parts, sizeof h->parts);
  memset(h->parts, 0, sizeof h->parts);
  h->section = h->visitor.section;
}

/* The tag differs from run to run. */
static uint64_t hash_subjects(const hasher *h, uint64_t hash, const myr_state_array *array) {
  for (uint32_t row = 0; row < array->count; row++) {
    myr_subject subject = ((const myr_subject *)array->data)[row];
    subject.world = subject.world == h->world->tag;
    hash = myr_hash_bytes(hash, &subject, sizeof subject);
  }
  return hash;
}

enum { MOST_SLICES = 32, SMALLEST_SLICE = 64 << 10 /* bytes */ };

typedef struct sliced_bytes {
  const char *bytes;
  size_t size, count;
  uint64_t hashes[MOST_SLICES];
} sliced_bytes;

static void hash_slices(void *data, uint32_t begin, uint32_t end) {
  sliced_bytes *s = data;
  for (size_t i = begin, each = s->size / s->count; i < end; i++)
    s->hashes[i] =
        myr_hash_bytes(0, s->bytes + i * each, i + 1 < s->count ? each : s->size - i * each);
}

/* The slices depend on the size alone, so threads do not change the hash. */
static uint64_t hash_in_slices(const hasher *h, uint64_t hash, const char *bytes, size_t size) {
  size_t count = size / SMALLEST_SLICE;
  if (count < 2)
    return myr_hash_bytes(hash, bytes, size);
  sliced_bytes s = {bytes, size, count < MOST_SLICES ? count : MOST_SLICES, {0}};
  myr_parallel_for(h->jobs, (uint32_t)s.count, 1, hash_slices, &s);
  return myr_hash_bytes(hash, s.hashes, s.count * sizeof *s.hashes);
}

static void add_array(myr_visitor *visitor, const myr_state_array *array) {
  hasher *h = (hasher *)visitor;
  if (visitor->section != h->section)
    finish_section(h);
  uint64_t *hash = &h->parts[array->part];
  if (array->fields == myr_subject_fields) {
    *hash = hash_subjects(h, *hash, array);
    return;
  }
  *hash = hash_in_slices(h, *hash, myr_array_item(array, 0), myr_array_head_size(array));
  if (myr_array_tail_size(array))
    *hash = hash_in_slices(h, *hash, array->data, myr_array_tail_size(array));
}

uint64_t myr_hash_parts(const myr_world *world, const myr_jobs *jobs, myr_part_report *report,
                        void *context) {
  hasher h = {.visitor.visit = add_array,
              .world = world,
              .jobs = jobs,
              .report = report,
              .context = context};
  h.parts[MYR_PART_TERRAIN] = myr_ground_digest(world->terrain);
  myr_visit_world(world, &h.visitor);
  finish_section(&h);
  return h.whole;
}

uint64_t myr_world_hash(const myr_world *world) {
  return myr_hash_parts(world, &(myr_jobs){0}, NULL, NULL);
}
