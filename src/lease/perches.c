/* Keeping perches, and finding those near a point. */
#include "lease/perches.h"

#include "base/error.h"
#include "base/jobs.h"

enum { MAX_PERCHES = 1 << 24 };
#define ROOM_TO_SWAY 0.5F /* metres, before it counts as moved */
#define MAX_ANGLE 1000.0F
#define MAX_SIZE 1000.0F

static const myr_vec3 nowhere = {MYR_VERY_LARGE, 0, 0};

void myr_perches_def_init(myr_perches_def *def, size_t size) {
  myr_perches_def full = {.capacity = 1024, .cell_size = 3, .patience = 3};
  myr_sized_write(def, size, &full, sizeof full);
}

static myr_perch_index reserve_perch_index(myr_arena *arena, uint32_t capacity) {
  myr_perch_index index = {.is_stale = true};
  index.start = MYR_TAKE(arena, uint32_t, myr_bucket_count(capacity) + 2);
  index.perches = MYR_TAKE(arena, myr_indexed_perch, capacity);
  return index;
}

myr_status myr_perches_create(const myr_perches_def *def, myr_perches **perches, myr_error *error) {
  *perches = NULL;
  myr_perches_def full;
  myr_perches_def_init(&full, sizeof full);
  MYR_TRY(myr_sized_read(&full, sizeof full, def, "myr_perches_def", error));
  MYR_TRY(myr_check_range(full.capacity, 0, MAX_PERCHES, "the capacity for perches", error));
  MYR_TRY(myr_check_range(full.patience, 0, 10000, "patience", error));
  MYR_TRY(myr_check_range(full.cell_size, 0.01F, MYR_MAX_COORDINATE, "the cell size for perches",
                          error));
  myr_perches *made = MYR_NEW(&full.allocator, myr_perches);
  if (!made)
    return myr_fail_memory(error, "perches");
  made->capacity = full.capacity;
  made->perches = MYR_TAKE(&made->arena, myr_perch, full.capacity);
  myr_reserve_leases(&made->leases, &made->arena, full.capacity,
                     myr_time_from_seconds(full.patience));
  made->caches = MYR_TAKE(&made->arena, myr_perch_cache, full.capacity);
  made->cell_size = full.cell_size;
  made->stray_capacity = myr_min_u32(full.capacity / 16 + 16, full.capacity);
  made->stray_numbers = MYR_TAKE(&made->arena, uint32_t, made->stray_capacity);
  made->all = reserve_perch_index(&made->arena, full.capacity);
  made->strays = reserve_perch_index(&made->arena, made->stray_capacity);
  made->buckets = MYR_TAKE(&made->arena, uint32_t, full.capacity);
  made->order = MYR_TAKE(&made->arena, uint32_t, full.capacity);
  if (made->arena.failed) {
    myr_perches_destroy(made);
    return myr_fail_memory(error, "perches");
  }
  for (uint32_t number = 0; number < full.capacity; number++)
    made->caches[number] = (myr_perch_cache){nowhere, FLT_MAX, {1, 0}, false};
  *perches = made;
  return MYR_OK;
}

void myr_perches_destroy(myr_perches *perches) {
  if (perches)
    myr_arena_free(&perches->arena);
}

myr_status myr_check_perch(const myr_perch *perch, myr_error *error) {
  if (!myr_is_position(perch->position))
    return myr_fail(error, MYR_INVALID, "a perch's position must be finite, within %.0f m of zero",
                    (double)MYR_MAX_COORDINATE);
  if (!myr_is_position(perch->normal) || myr_length3(perch->normal) < 1e-4F)
    return myr_fail(error, MYR_INVALID, "a perch's normal must be finite, and not zero");
  MYR_TRY(myr_check_range(perch->facing, -MAX_ANGLE, MAX_ANGLE, "a perch's facing", error));
  MYR_TRY(myr_check_range(perch->max_radius, 0, MAX_SIZE, "a perch's max_radius", error));
  return myr_check_range(perch->exclusion, 0, MAX_SIZE, "a perch's exclusion", error);
}

static void work_out_perch(myr_perches *perches, uint32_t number) {
  const myr_perch *perch = &perches->perches[number];
  myr_perch_cache *cache = &perches->caches[number];
  if (cache->angle != perch->facing) {
    cache->angle = perch->facing;
    cache->facing = myr_direction(perch->facing + 0.0F); /* which makes -0 the same as 0 */
  }
  perches->widest = myr_max(perches->widest, perch->exclusion);
  if (myr_distance3(cache->indexed, perch->position) <= ROOM_TO_SWAY)
    return;
  perches->strays.is_stale = true;
  if (!cache->is_stray && perches->stray_count < perches->stray_capacity) {
    perches->stray_numbers[perches->stray_count++] = number;
    cache->is_stray = true;
  }
  perches->all.is_stale |= !cache->is_stray;
}

void myr_put_perch(myr_perches *perches, uint32_t number, const myr_perch *perch) {
  if (!perch) {
    myr_close_slot(&perches->leases, number);
    perches->perches[number] = (myr_perch){0};
    return;
  }
  perches->perches[number] = *perch;
  perches->perches[number].normal = myr_with_length3(perch->normal, 1);
  if (myr_is_held(&perches->leases, number))
    perches->leases.tenancies[number].has_moved = perches->has_moved = true;
  myr_open_slot(&perches->leases, number);
  work_out_perch(perches, number);
}

myr_status myr_perches_set(myr_perches *perches, uint32_t number, const myr_perch *perch,
                           myr_error *error) {
  if (number >= perches->capacity)
    return myr_fail(error, MYR_INVALID, "perch %u is beyond the capacity of %u", number,
                    perches->capacity);
  if (perch)
    MYR_TRY(myr_check_perch(perch, error));
  uint64_t mode = myr_float_mode_enter();
  myr_put_perch(perches, number, perch);
  myr_float_mode_leave(mode);
  return MYR_OK;
}

uint32_t myr_perches_capacity(const myr_perches *perches) {
  return perches ? perches->capacity : 0;
}

const myr_perch *myr_perches_get(const myr_perches *perches, uint32_t number) {
  return number < myr_perches_capacity(perches) && perches->leases.states[number] != MYR_SLOT_CLOSED
             ? &perches->perches[number]
             : NULL;
}

/* `numbers` is NULL for all from 0. */
static void make_perch_index(myr_perches *perches, myr_perch_index *index, const uint32_t *numbers,
                             uint32_t listed) {
  uint32_t count = 0, *order = perches->order;
  index->extent = 0;
  for (uint32_t i = 0; i < listed; i++) {
    uint32_t number = numbers ? numbers[i] : i;
    const myr_perch *perch = myr_perches_get(perches, number);
    perches->caches[number].indexed = perch ? perch->position : nowhere;
    perches->caches[number].is_stray = numbers != NULL;
    if (!perch)
      continue;
    perches->widest = myr_max(perches->widest, perch->exclusion);
    index->extent =
        myr_max(index->extent, myr_max(fabsf(perch->position.x), fabsf(perch->position.z)));
    index->perches[count++] = (myr_indexed_perch){perch->position, number};
  }
  myr_cell_grid grid = index->grid = myr_cell_grid_make(count, perches->cell_size, index->extent);
  for (uint32_t i = 0; i < count; i++)
    perches->buckets[i] =
        myr_bucket_of(grid, index->perches[i].position.x, index->perches[i].position.z);
  myr_cell_sort_clear(grid, index->start);
  myr_cell_sort_count(grid, perches->buckets, count, index->start);
  myr_cell_sort_place(perches->buckets, count, 0, index->start, order);
  for (uint32_t i = 0; i < count; i++)
    order[i] = index->perches[order[i]].number;
  for (uint32_t i = 0; i < count; i++)
    index->perches[i] = (myr_indexed_perch){perches->perches[order[i]].position, order[i]};
  index->count = count;
  index->is_stale = false;
}

void myr_index_perches(myr_perches *perches) {
  if (perches->all.is_stale) {
    perches->widest = 0;
    perches->stray_count = 0;
    perches->strays.is_stale = true;
    make_perch_index(perches, &perches->all, NULL, perches->capacity);
  }
  if (perches->strays.is_stale)
    make_perch_index(perches, &perches->strays, perches->stray_numbers, perches->stray_count);
}

static uint32_t cell_of(const myr_perch_index *index, float along) {
  return myr_cell_number(myr_clamp(along, -index->extent, index->extent),
                         index->grid.cells_per_metre);
}

/* A square that is nearly as wide as the table would meet some buckets twice. */
static myr_candidates cells_round(const myr_perch_index *index, myr_vec3 centre, float reach) {
  uint32_t x = cell_of(index, centre.x - reach), z = cell_of(index, centre.z - reach);
  uint32_t width = cell_of(index, centre.x + reach) - x + 1,
           lines = cell_of(index, centre.z + reach) - z + 1;
  if (myr_max_u32(width, lines) + 1 >= index->grid.pitch)
    return (myr_candidates){.last = {0, index->count}};
  return (myr_candidates){z * index->grid.pitch + x, width, lines, .done = 0};
}

static void each_indexed_near(const myr_perches *perches, const myr_perch_index *index,
                              myr_vec3 centre, float reach, myr_perch_fn *found, void *context) {
  float loose = (reach + ROOM_TO_SWAY) * 1.001F;
  bool skips_strays = index == &perches->all && perches->stray_count;
  myr_sorted_points cells = {index->grid, index->start, .cap = MYR_UNLIMITED};
  myr_candidates window = cells_round(index, centre, loose + index->extent * 1e-6F);
  for (myr_span run; myr_next_run(&cells, &window, &run);)
    for (uint32_t i = run.first; i < run.end; i++) {
      if (myr_distance3_squared(centre, index->perches[i].position) > loose * loose)
        continue;
      uint32_t number = index->perches[i].number;
      float distance = myr_distance3(centre, perches->perches[number].position);
      if (distance <= reach && perches->leases.states[number] != MYR_SLOT_CLOSED &&
          !(skips_strays && perches->caches[number].is_stray))
        found(context, number, distance);
    }
}

void myr_each_perch_near(const myr_perches *perches, myr_vec3 centre, float reach,
                         myr_perch_fn *found, void *context) {
  each_indexed_near(perches, &perches->all, centre, reach, found, context);
  if (perches->strays.count)
    each_indexed_near(perches, &perches->strays, centre, reach, found, context);
}

void myr_perches_visit(const myr_perches *perches, myr_visitor *visitor) {
  static const myr_field fields[] = {MYR_PLACE(myr_perch, position),
                                     MYR_FLOATS(myr_perch, normal, -1.01F, 1.01F),
                                     MYR_PLACE(myr_perch, facing),
                                     MYR_BYTES(myr_perch, tags),
                                     MYR_PLACE(myr_perch, max_radius),
                                     MYR_PLACE(myr_perch, exclusion),
                                     {0}};
  uint32_t count = perches->capacity;
  MYR_VISIT_ARRAY(visitor, "perches", MYR_PART_TERRAIN, fields, perches->perches, count, count);
  myr_visit_leases(&perches->leases, "perch_states", "leases", visitor);
}

bool myr_perches_are_sound(const myr_perches *perches) {
  for (uint32_t number = 0; number < perches->capacity; number++) {
    const myr_perch *perch = myr_perches_get(perches, number);
    if (perch && myr_check_perch(perch, NULL) != MYR_OK)
      return false;
  }
  return myr_leases_are_sound(&perches->leases);
}

void myr_perches_settle(myr_perches *perches) {
  uint64_t mode = myr_float_mode_enter();
  for (uint32_t number = 0; number < perches->capacity; number++)
    if (perches->leases.states[number] != MYR_SLOT_CLOSED)
      work_out_perch(perches, number);
  myr_float_mode_leave(mode);
}
