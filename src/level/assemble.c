/* Putting a level together from freshly baked columns and those of an older level. Its grid and its
 * lowest height are the least that hold its solids, so they do not depend on how it was made. */
#include "level/bake.h"

#include <string.h>

typedef struct level_sources {
  const myr_level *patch, *old;
  myr_columns part;
} level_sources;

/* Columns side by side in one row of one level. Those at both ends have solids. */
typedef struct column_run {
  const myr_level *level;
  uint32_t first, count;
  int32_t x;
} column_run;

static uint32_t add_run(column_run *run, const myr_level *level, int32_t z, int32_t x0,
                        int32_t x1) {
  if (!level)
    return 0;
  myr_columns c = myr_columns_shared((myr_columns){x0, z, x1, z + 1}, level->columns);
  if (myr_columns_are_empty(c))
    return 0;
  uint32_t start =
      (uint32_t)(z - level->columns.z0) * level->width + (uint32_t)(c.x0 - level->columns.x0);
  uint32_t first = start, end = start + (uint32_t)(c.x1 - c.x0);
  if (level->first_solid[first] == level->first_solid[end])
    return 0;
  while (level->first_solid[first] == level->first_solid[first + 1])
    first++;
  while (level->first_solid[end - 1] == level->first_solid[end])
    end--;
  *run = (column_run){level, first, end - first, c.x0 + (int32_t)(first - start)};
  return 1;
}

static uint32_t runs_of_row(const level_sources *s, int32_t z, column_run runs[3]) {
  if (z < s->part.z0 || z >= s->part.z1)
    return add_run(runs, s->old, z, INT32_MIN, INT32_MAX);
  uint32_t count = add_run(runs, s->old, z, INT32_MIN, s->part.x0);
  count += add_run(runs + count, s->patch, z, s->part.x0, s->part.x1);
  return count + add_run(runs + count, s->old, z, s->part.x1, INT32_MAX);
}

typedef struct level_extent {
  myr_columns columns;
  int64_t low, high; /* in height units from the world's origin */
  uint64_t surfaces, solids;
} level_extent;

static void measure_run(level_extent *e, column_run run, int32_t z) {
  const myr_level *level = run.level;
  uint32_t end = run.first + run.count;
  int32_t low = MYR_HIGHEST, high = 0;
  for (uint32_t i = level->first_solid[run.first]; i < level->first_solid[end]; i++) {
    low = myr_min_i32(low, level->solids[i].low);
    high = myr_max_i32(high, level->solids[i].high);
  }
  e->low = e->low < (int64_t)level->base + low ? e->low : (int64_t)level->base + low;
  e->high = e->high > (int64_t)level->base + high ? e->high : (int64_t)level->base + high;
  e->surfaces += level->first_surface[end] - level->first_surface[run.first];
  e->solids += level->first_solid[end] - level->first_solid[run.first];
  e->columns = (myr_columns){myr_min_i32(e->columns.x0, run.x), myr_min_i32(e->columns.z0, z),
                             myr_max_i32(e->columns.x1, run.x + (int32_t)run.count),
                             myr_max_i32(e->columns.z1, z + 1)};
}

static void measure_source(const level_sources *s, const myr_level *level, level_extent *e) {
  column_run runs[3];
  for (int32_t z = level->columns.z0; z < level->columns.z1; z++)
    for (uint32_t i = 0, count = runs_of_row(s, z, runs); i < count; i++)
      if (runs[i].level == level)
        measure_run(e, runs[i], z);
}

static void skip_empty_columns(myr_level *level, uint32_t from, uint32_t to) {
  uint32_t surfaces = level->first_surface[from], solids = level->first_solid[from];
  for (uint32_t i = from + 1; i <= to; i++) {
    level->first_surface[i] = surfaces;
    level->first_solid[i] = solids;
  }
}

static void copy_firsts(uint32_t *to, const uint32_t *from, size_t count) {
  uint32_t shift = to[0] - from[0];
  for (size_t i = 1; i <= count; i++)
    to[i] = from[i] + shift;
}

static void copy_run(myr_level *level, uint32_t column, column_run run) {
  const myr_level *from = run.level;
  const uint32_t *first_surface = from->first_surface + run.first,
                 *first_solid = from->first_solid + run.first;
  uint32_t surface_count = first_surface[run.count] - first_surface[0],
           solid_count = first_solid[run.count] - first_solid[0];
  myr_surface *surfaces = level->surfaces + level->first_surface[column];
  myr_solid_span *solids = level->solids + level->first_solid[column];
  copy_firsts(level->first_surface + column, first_surface, run.count);
  copy_firsts(level->first_solid + column, first_solid, run.count);
  memcpy(surfaces, from->surfaces + first_surface[0], surface_count * sizeof *surfaces);
  memcpy(solids, from->solids + first_solid[0], solid_count * sizeof *solids);
  memcpy(level->materials + level->first_surface[column], from->materials + first_surface[0],
         surface_count);
  int32_t lift = from->base - level->base;
  for (uint32_t i = 0; lift && i < surface_count; i++)
    surfaces[i].height = (uint16_t)(surfaces[i].height + lift);
  for (uint32_t i = 0; lift && i < solid_count; i++)
    solids[i] =
        (myr_solid_span){(uint16_t)(solids[i].low + lift), (uint16_t)(solids[i].high + lift)};
}

static void copy_sources(const level_sources *s, myr_level *level) {
  column_run runs[3];
  uint32_t done = 0;
  for (uint32_t z = 0; z < level->depth; z++)
    for (uint32_t i = 0, count = runs_of_row(s, level->columns.z0 + (int32_t)z, runs); i < count;
         i++) {
      uint32_t column = z * level->width + (uint32_t)(runs[i].x - level->columns.x0);
      skip_empty_columns(level, done, column);
      copy_run(level, column, runs[i]);
      done = column + runs[i].count;
    }
  skip_empty_columns(level, done, myr_level_column_count(level));
}

/* Old and new columns fit together unless the mesh has also changed where they meet. */
static bool has_bad_seam(const myr_level *level, myr_columns part) {
  myr_columns c = myr_columns_shared(part, level->columns);
  if (myr_columns_are_empty(c))
    return false;
  uint32_t x0 = (uint32_t)(c.x0 - level->columns.x0), x1 = (uint32_t)(c.x1 - level->columns.x0),
           z0 = (uint32_t)(c.z0 - level->columns.z0), z1 = (uint32_t)(c.z1 - level->columns.z0),
           width = level->width;
  for (uint32_t row = z0 * width; row < z1 * width; row += width)
    if ((x0 && myr_are_joined_badly(level, row + x0 - 1, row + x0)) ||
        (x1 < width && myr_are_joined_badly(level, row + x1 - 1, row + x1)))
      return true;
  for (uint32_t x = x0; x < x1; x++)
    if ((z0 && myr_are_joined_badly(level, (z0 - 1) * width + x, z0 * width + x)) ||
        (z1 < level->depth && myr_are_joined_badly(level, (z1 - 1) * width + x, z1 * width + x)))
      return true;
  return false;
}

myr_status myr_assemble_level(const myr_level *patch, myr_columns part, const myr_level *old,
                              const myr_allocator *allocator, myr_level **level, myr_error *error) {
  level_sources sources = {patch, old, part};
  level_extent e = {{INT32_MAX, INT32_MAX, INT32_MIN, INT32_MIN}, INT64_MAX, INT64_MIN, 0, 0};
  measure_source(&sources, patch, &e);
  if (old)
    measure_source(&sources, old, &e);
  if (!e.surfaces)
    return MYR_UNREACHABLE;
  if (!myr_columns_fit(e.columns) || e.solids > UINT32_MAX || e.surfaces > UINT32_MAX)
    return myr_fail(error, MYR_INVALID, "the level has too many cells: raise cell_size");
  if (e.high - e.low > MYR_HIGHEST)
    return myr_fail(error, MYR_INVALID,
                    "the changed mesh is too tall for this level: bake it whole");
  myr_level like = *patch;
  myr_place_level(&like, e.columns, (int32_t)e.low);
  *level = myr_new_level(&like, (uint32_t)e.surfaces, (uint32_t)e.solids, allocator);
  if (!*level)
    return myr_fail_memory(error, "a level");
  copy_sources(&sources, *level);
  if (old && has_bad_seam(*level, part)) {
    myr_level_destroy(*level);
    *level = NULL;
    return myr_fail(error, MYR_INVALID,
                    "the new part does not fit the floors round it: the area must cover all that "
                    "has changed in the mesh");
  }
  myr_seal_level(*level, old, part);
  return MYR_OK;
}
