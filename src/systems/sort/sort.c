/* Keeps rows in order of place, so that neighbours on the ground are neighbours in memory. The
 * order is by bands of z, and by x within a band.
 *
 * It is a selection sort that never ends. Each tick fills the next few rows with the members who
 * come first among those that are left. That needs no memory from one tick to the next, and one
 * pass sorts any disorder. */
#include "systems/sort/sort.h"

enum { WORTH_SORTING = 4096 /* members: fewer fit in cache */ };
enum { TICKS_A_PASS = 256, TICKS_A_HURRIED_PASS = 64 };

/* A key holds a band, a step along it, and a slot, so no two are equal. */
enum { KEY_STEP_BITS = 22 };
#define BAND_WIDTH 2.0F /* metres */
#define BAND_STEP 0.5F  /* metres */

static uint64_t number_along(float coordinate, float step) {
  int32_t most = (int32_t)(MYR_MAX_COORDINATE / step);
  int32_t number = myr_min_i32(myr_max_i32(myr_floor(coordinate / step), -most), most) + most;
  return (uint64_t)number;
}

static uint64_t key_of_row(const myr_population *p, uint32_t row) {
  uint64_t place =
      number_along(p->z[row], BAND_WIDTH) << KEY_STEP_BITS | number_along(p->x[row], BAND_STEP);
  return place << MYR_SLOT_BITS | myr_slot_of(p->ids[row]);
}

/* The z at which the band after a key's begins. */
static float end_of_band(uint64_t key) {
  return (float)((key >> (KEY_STEP_BITS + MYR_SLOT_BITS)) + 1) * BAND_WIDTH - MYR_MAX_COORDINATE;
}

/* Puts `key` at `at` in a heap whose greatest is first, and lets it sink. */
static void sink_key(uint64_t *heap, uint32_t count, uint32_t at, uint64_t key) {
  for (uint32_t child; (child = at * 2 + 1) < count; at = child) {
    child += child + 1 < count && heap[child + 1] > heap[child];
    if (heap[child] < key)
      break;
    heap[at] = heap[child];
  }
  heap[at] = key;
}

static bool has_any_below(const float *values, size_t count, float limit) {
  int32_t any = 0;
  for (size_t i = 0; i < count; i++)
    any |= values[i] < limit;
  return any;
}

/* Writes the `count` least keys of the rows from `first` up to `end`, in order. */
static void select_least_keys(const myr_population *p, uint32_t first, uint32_t end, uint32_t count,
                              uint64_t *keys) {
  enum { KEY_RUN = 64 };
  for (uint32_t i = count; i--;)
    sink_key(keys, count, i, key_of_row(p, first + i));
  for (uint32_t run = first + count; run < end; run += KEY_RUN) {
    uint32_t stop = myr_min_u32(run + KEY_RUN, end);
    float limit = end_of_band(keys[0]);
    if (!has_any_below(p->z + run, stop - run, limit))
      continue;
    for (uint32_t row = run; row < stop; row++)
      if (p->z[row] < limit && key_of_row(p, row) < keys[0])
        sink_key(keys, count, 0, key_of_row(p, row));
  }
  while (--count) {
    uint64_t last = keys[count];
    keys[count] = keys[0];
    sink_key(keys, count, 0, last);
  }
}

static size_t size_sort_keys(const myr_world *world) {
  uint32_t most = 0;
  for (uint32_t i = 0; i < world->population_count; i++)
    most = myr_max_u32(most, world->populations[i]->def.capacity);
  return (most / TICKS_A_HURRIED_PASS + 1) * (sizeof(uint64_t) + sizeof(uint32_t));
}

static void sort_next_rows(myr_population *p) {
  myr_sorting *s = myr_sorting_of(p);
  myr_sort_pass *pass = &s->pass;
  uint32_t live = myr_live(p), first = pass->sorted_rows,
           end = s->fence ? myr_min_u32(s->fence, live) : live;
  bool has_many_new = pass->spawns_unsorted > live / 8;
  if (first >= live) {
    *pass = (myr_sort_pass){.is_hurried = has_many_new};
    return;
  }
  uint32_t ticks = pass->is_hurried || has_many_new ? TICKS_A_HURRIED_PASS : TICKS_A_PASS;
  uint32_t count = myr_min_u32(live / ticks + 1, end - first);
  uint64_t *keys = p->world->scratch.bytes;
  uint32_t *slots = (uint32_t *)(keys + count);
  select_least_keys(p, first, end, count, keys);
  for (uint32_t i = 0; i < count; i++)
    slots[i] = myr_slot_of(keys[i]);
  myr_gather_rows(p, first, slots, count);
  pass->sorted_rows += count;
}

/* Everybody has moved by now. */
static void sort_populations(myr_world *world) {
  for (uint32_t i = 0; i < world->population_count; i++) {
    myr_population *p = world->populations[i];
    if (myr_live(p) >= WORTH_SORTING && !p->state.paused)
      sort_next_rows(p);
    myr_sorting_of(p)->fence = 0;
    myr_fit_row_bounds(p, &world->def.jobs);
  }
}

static void settle_row_bounds(myr_world *world) {
  for (uint32_t i = 0; i < world->population_count; i++)
    myr_fit_row_bounds(world->populations[i], NULL);
}

static void count_unsorted(myr_population *p, uint32_t row, const myr_placement *placement) {
  (void)row, (void)placement;
  myr_sort_pass *pass = &myr_sorting_of(p)->pass;
  pass->spawns_unsorted += pass->spawns_unsorted < p->def.capacity;
}

static void visit_sort_pass(const myr_population *p, myr_visitor *visitor) {
  static const myr_field fields[] = {MYR_BYTES(myr_sort_pass, sorted_rows),
                                     MYR_BYTES(myr_sort_pass, spawns_unsorted),
                                     MYR_WHOLE(myr_sort_pass, is_hurried, 1),
                                     {0}};
  MYR_VISIT(visitor, "population", MYR_PART_SCHEDULE, fields, &myr_sorting_of(p)->pass);
}

const myr_system myr_sort_system = {.stages = {[MYR_STAGE_COLLIDE] = {.end = sort_populations}},
                                    .scratch_size = size_sort_keys,
                                    .population_size = sizeof(myr_sorting),
                                    .spawned = count_unsorted,
                                    .visit = visit_sort_pass,
                                    .settle = settle_row_bounds};
