/* The .level format, whose layout is in docs/levels.md. */
#include "base/hash.h"
#include "level/storage.h"
#include "myriad/terrain.h"

#include <string.h>

enum { LEVEL_VERSION = 1 };
static const unsigned char level_magic[8] = {0x89, 'M', 'Y', 'R', 'L', '\r', '\n', 0x1a};

/* As it is in the file: little-endian, with no padding. */
typedef struct level_header {
  unsigned char magic[8];
  uint32_t version, checksum; /* of all that follows it */
  myr_columns columns;
  int32_t base;
  uint32_t climb, is_navmesh, surfaces, solids;
  float cell_size, height_unit, body_height, step_height, max_slope;
} level_header;

#define LEVEL_CHECKED_FROM offsetof(level_header, columns)

static uint64_t level_file_size(const level_header *h) {
  uint64_t columns =
      (uint64_t)(h->columns.x1 - h->columns.x0) * (uint64_t)(h->columns.z1 - h->columns.z0);
  return sizeof *h + columns * 2 * sizeof(uint16_t) + h->solids * (uint64_t)sizeof(myr_solid_span) +
         h->surfaces * (uint64_t)(sizeof(myr_surface) + 1);
}

static unsigned char *put_column_counts(unsigned char *at, const uint32_t *first,
                                        uint32_t columns) {
  for (uint32_t i = 0; i < columns; i++, at += sizeof(uint16_t)) {
    uint16_t count = (uint16_t)(first[i + 1] - first[i]);
    memcpy(at, &count, sizeof count);
  }
  return at;
}

static unsigned char *put_level_array(unsigned char *at, const void *items, size_t size) {
  memcpy(at, items, size);
  return at + size;
}

size_t myr_level_save(const myr_level *level, void *bytes, size_t capacity) {
  uint32_t columns = myr_level_column_count(level);
  level_header header = {.version = LEVEL_VERSION,
                         .columns = level->columns,
                         .base = level->base,
                         .climb = level->climb,
                         .is_navmesh = level->is_navmesh,
                         .surfaces = level->first_surface[columns],
                         .solids = level->first_solid[columns],
                         .cell_size = level->cell_size,
                         .height_unit = level->height_unit,
                         .body_height = level->body_height,
                         .step_height = level->step_height,
                         .max_slope = level->max_slope};
  size_t size = (size_t)level_file_size(&header);
  if (!bytes || size > capacity)
    return size;
  memcpy(header.magic, level_magic, sizeof level_magic);
  unsigned char *start = bytes, *at = put_level_array(start, &header, sizeof header);
  at = put_column_counts(at, level->first_surface, columns);
  at = put_column_counts(at, level->first_solid, columns);
  at = put_level_array(at, level->surfaces, header.surfaces * sizeof(myr_surface));
  at = put_level_array(at, level->solids, header.solids * sizeof(myr_solid_span));
  put_level_array(at, level->materials, header.surfaces);
  header.checksum = myr_crc32(start + LEVEL_CHECKED_FROM, size - LEVEL_CHECKED_FROM);
  put_level_array(start, &header, sizeof header);
  return size;
}

static myr_status read_level_header(const unsigned char *bytes, size_t size, level_header *h,
                                    myr_error *error) {
  if (size < 5 || memcmp(bytes, level_magic, 5) != 0)
    return myr_fail(error, MYR_INVALID, "this is not a baked level");
  if (size < sizeof *h)
    return myr_fail(error, MYR_INVALID, "this level is cut short inside its header");
  memcpy(h, bytes, sizeof *h);
  if (memcmp(h->magic, level_magic, sizeof level_magic) != 0)
    return myr_fail(error, MYR_INVALID, "this level is damaged: was it copied as text?");
  if (h->version != LEVEL_VERSION)
    return myr_fail(error, h->version ? MYR_TOO_NEW : MYR_INVALID,
                    "this level has format %u; this Myriad reads %d", h->version, LEVEL_VERSION);
  if (!myr_columns_fit(h->columns))
    return myr_fail(error, MYR_INVALID, "this level is damaged: its grid is empty or too large");
  if (level_file_size(h) != size)
    return myr_fail(error, MYR_INVALID, "this level is %s: it has %zu bytes, not %llu",
                    size < level_file_size(h) ? "cut short" : "too long", size,
                    (unsigned long long)level_file_size(h));
  if (h->checksum != myr_crc32(bytes + LEVEL_CHECKED_FROM, size - LEVEL_CHECKED_FROM))
    return myr_fail(error, MYR_INVALID, "this level is damaged: its checksum is wrong");
  return MYR_OK;
}

static bool is_level_in_reach(const myr_level *level) {
  myr_columns c = level->columns;
  float size = level->cell_size;
  return myr_is_area((myr_area){level->origin.x, level->origin.z, (float)c.x1 * size,
                                (float)c.z1 * size}) &&
         myr_is_coordinate(level->lowest);
}

static myr_status read_level_settings(const level_header *h, myr_level *level, myr_error *error) {
  *level = (myr_level){.cell_size = h->cell_size,
                       .height_unit = h->height_unit,
                       .body_height = h->body_height,
                       .step_height = h->step_height,
                       .max_slope = h->max_slope,
                       .climb = h->climb,
                       .is_navmesh = h->is_navmesh != 0};
  myr_place_level(level, h->columns, h->base);
  MYR_TRY(myr_check_level_settings(level, error));
  MYR_TRY(myr_check_range(h->height_unit, 1.0 / 1024, h->body_height / 8, "height_unit", error));
  MYR_TRY(myr_check_range(h->climb, 1, MYR_HIGHEST, "climb", error));
  MYR_TRY(myr_check_range(h->is_navmesh, 0, 1, "is_navmesh", error));
  if (!is_level_in_reach(level))
    return myr_fail(error, MYR_INVALID, "this level lies too far from the origin");
  return MYR_OK;
}

static bool take_column_counts(const unsigned char *at, uint32_t *first, uint32_t columns,
                               uint32_t total) {
  for (uint32_t i = 0; i < columns; i++, at += sizeof(uint16_t)) {
    uint16_t count;
    memcpy(&count, at, sizeof count);
    if (count > total - first[i])
      return false;
    first[i + 1] = first[i] + count;
  }
  return first[columns] == total;
}

static bool take_level_arrays(const level_header *h, const unsigned char *at, myr_level *level) {
  uint32_t columns = myr_level_column_count(level);
  size_t counts = columns * sizeof(uint16_t), surfaces = h->surfaces * sizeof(myr_surface),
         solids = h->solids * sizeof(myr_solid_span);
  memcpy(level->surfaces, at + 2 * counts, surfaces);
  memcpy(level->solids, at + 2 * counts + surfaces, solids);
  memcpy(level->materials, at + 2 * counts + surfaces + solids, h->surfaces);
  return take_column_counts(at, level->first_surface, columns, h->surfaces) &&
         take_column_counts(at + counts, level->first_solid, columns, h->solids);
}

static const char *flaw_of_column(const myr_level *level, uint32_t column) {
  uint32_t first = level->first_solid[column], end = level->first_solid[column + 1];
  for (uint32_t i = first, least = 0; i < end; i++) {
    myr_solid_span solid = level->solids[i];
    if (solid.low < least || solid.high <= solid.low || solid.high > MYR_HIGHEST)
      return "solids that are empty, too high or out of order";
    least = solid.high + 1U;
  }
  for (uint32_t i = level->first_surface[column], least = 0; i < level->first_surface[column + 1];
       i++) {
    uint32_t height = level->surfaces[i].height;
    if (height < least)
      return "floors that are too close or out of order";
    if (first == end || height < level->solids[first].low || height > level->solids[end - 1].high)
      return "a floor above or below all of its solids";
    if (level->materials[i] >= MYR_MAX_MATERIALS)
      return "a material that cannot exist";
    least = height + level->climb + 1;
  }
  return NULL;
}

static myr_status check_level_columns(const myr_level *level, myr_error *error) {
  for (uint32_t z = 0, column = 0; z < level->depth; z++)
    for (uint32_t x = 0; x < level->width; x++, column++) {
      const char *flaw = flaw_of_column(level, column);
      if (!flaw && ((x && myr_are_joined_badly(level, column, column - 1)) ||
                    (z && myr_are_joined_badly(level, column, column - level->width))))
        flaw = "a floor that is joined to two in one column";
      if (flaw)
        return myr_fail(error, MYR_INVALID, "this level is malformed: column %u, %u has %s", x, z,
                        flaw);
    }
  return MYR_OK;
}

myr_status myr_level_load(const void *bytes, size_t size, const myr_allocator *allocator,
                          myr_level **level, myr_error *error) {
  *level = NULL;
  level_header header;
  myr_level settings;
  MYR_TRY(read_level_header(bytes, size, &header, error));
  MYR_TRY(read_level_settings(&header, &settings, error));
  if (!header.surfaces)
    return myr_fail(error, MYR_INVALID, "this level has no floor");
  myr_level *made = myr_new_level(&settings, header.surfaces, header.solids, allocator);
  if (!made)
    return myr_fail_memory(error, "a level");
  myr_status status =
      take_level_arrays(&header, (const unsigned char *)bytes + sizeof header, made)
          ? check_level_columns(made, error)
          : myr_fail(error, MYR_INVALID, "this level is malformed: its counts do not add up");
  if (status != MYR_OK) {
    myr_level_destroy(made);
    return status;
  }
  myr_seal_level(made, NULL, made->columns);
  *level = made;
  return MYR_OK;
}
