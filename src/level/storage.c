/* A level's memory, and what is worked out from its arrays. */
#include "level/storage.h"

#include "myriad/terrain.h"

#include <string.h>

bool myr_columns_fit(myr_columns columns) {
  int64_t width = (int64_t)columns.x1 - columns.x0, depth = (int64_t)columns.z1 - columns.z0;
  return width <= MYR_MAX_TERRAIN_SIDE && depth <= MYR_MAX_TERRAIN_SIDE && width > 0 && depth > 0 &&
         width * depth <= MYR_MAX_TERRAIN_CELLS;
}

myr_status myr_check_level_settings(const myr_level *level, myr_error *error) {
  MYR_TRY(myr_check_range(level->cell_size, 0.01F, 1000, "cell_size", error));
  MYR_TRY(myr_check_range(level->body_height, 0.1F, 1000, "body_height", error));
  if (!(level->step_height >= 0 && level->step_height <= level->body_height))
    return myr_fail(error, MYR_INVALID,
                    "step_height is %g m, and must be from 0 to body_height, which is %g m",
                    level->step_height, level->body_height);
  return myr_check_range(level->max_slope, 0, 1.31F, "max_slope, in radians,", error);
}

void myr_place_level(myr_level *level, myr_columns columns, int32_t base) {
  level->columns = columns;
  level->base = base;
  level->width = (uint32_t)(columns.x1 - columns.x0);
  level->depth = (uint32_t)(columns.z1 - columns.z0);
  level->origin =
      (myr_vec2){(float)columns.x0 * level->cell_size, (float)columns.z0 * level->cell_size};
  level->lowest = (float)base * level->height_unit;
}

/* Whether a floor of `column` is joined to two of `other`. */
static bool is_joined_twice(const myr_level *level, uint32_t column, uint32_t other) {
  const myr_surface *surfaces = level->surfaces;
  uint32_t k = level->first_surface[other], end = level->first_surface[other + 1];
  for (uint32_t i = level->first_surface[column]; i < level->first_surface[column + 1]; i++) {
    while (k < end && surfaces[k].height + level->climb < surfaces[i].height)
      k++;
    if (k + 1 < end && surfaces[k + 1].height <= surfaces[i].height + level->climb)
      return true;
  }
  return false;
}

bool myr_are_joined_badly(const myr_level *level, uint32_t a, uint32_t b) {
  return is_joined_twice(level, a, b) || is_joined_twice(level, b, a);
}

static size_t level_block_count(const myr_level *level) {
  return (size_t)myr_blocks_along(level->width) * myr_blocks_along(level->depth);
}

myr_level *myr_new_level(const myr_level *like, uint32_t surfaces, uint32_t solids,
                         const myr_allocator *allocator) {
  myr_level *level = MYR_NEW(allocator, myr_level);
  if (!level)
    return NULL;
  myr_arena arena = level->arena;
  *level = *like;
  level->sharers = 0;
  level->first_surface = MYR_TAKE(&arena, uint32_t, myr_level_column_count(like) + 1);
  level->first_solid = MYR_TAKE(&arena, uint32_t, myr_level_column_count(like) + 1);
  level->surfaces = MYR_TAKE(&arena, myr_surface, surfaces);
  level->materials = MYR_TAKE(&arena, uint8_t, surfaces);
  level->solids = MYR_TAKE(&arena, myr_solid_span, solids);
  level->blocks = MYR_TAKE(&arena, myr_level_block, level_block_count(like));
  level->arena = arena;
  if (!arena.failed)
    return level;
  myr_level_destroy(level);
  return NULL;
}

void myr_level_destroy(myr_level *level) {
  if (level && !level->sharers--)
    myr_arena_free(&level->arena);
}

myr_status myr_level_copy(const myr_level *level, const myr_allocator *allocator, myr_level **copy,
                          myr_error *error) {
  size_t columns = myr_level_column_count(level);
  uint32_t surfaces = level->first_surface[columns], solids = level->first_solid[columns];
  myr_level *made = *copy = myr_new_level(level, surfaces, solids, allocator);
  if (!made)
    return myr_fail_memory(error, "a level");
  memcpy(made->first_surface, level->first_surface, (columns + 1) * sizeof(uint32_t));
  memcpy(made->first_solid, level->first_solid, (columns + 1) * sizeof(uint32_t));
  memcpy(made->surfaces, level->surfaces, surfaces * sizeof(myr_surface));
  memcpy(made->materials, level->materials, surfaces);
  memcpy(made->solids, level->solids, solids * sizeof(myr_solid_span));
  memcpy(made->blocks, level->blocks, level_block_count(level) * sizeof(myr_level_block));
  return MYR_OK;
}

/* `spans` has room for one more than a block. Past that, the narrowest gap is closed. */
static uint32_t add_to_block(myr_solid_span *spans, uint32_t count, myr_solid_span added) {
  uint32_t first = 0;
  while (first < count && spans[first].high < added.low)
    first++;
  if (first < count && spans[first].low <= added.low && added.high <= spans[first].high)
    return count;
  uint32_t end = first;
  for (; end < count && spans[end].low <= added.high; end++)
    added = (myr_solid_span){(uint16_t)myr_min_u32(added.low, spans[end].low),
                             (uint16_t)myr_max_u32(added.high, spans[end].high)};
  if (end != first + 1)
    memmove(spans + first + 1, spans + end, (count - end) * sizeof *spans);
  spans[first] = added;
  count += first + 1 - end;
  if (count <= MYR_BLOCK_SPANS)
    return count;
  uint32_t best = 1;
  for (uint32_t i = 2; i < count; i++)
    if (spans[i].low - spans[i - 1].high < spans[best].low - spans[best - 1].high)
      best = i;
  spans[best - 1].high = spans[best].high;
  memmove(spans + best, spans + best + 1, (count - best - 1) * sizeof *spans);
  return count - 1;
}

static myr_level_block summarise_block(const myr_level *level, uint32_t x0, uint32_t z0) {
  myr_solid_span spans[MYR_BLOCK_SPANS + 1];
  uint32_t count = 0, across = myr_min_u32(MYR_BLOCK_SIDE, level->width - x0);
  for (uint32_t z = z0; z < myr_min_u32(z0 + MYR_BLOCK_SIDE, level->depth); z++) {
    const uint32_t *first = level->first_solid + z * level->width + x0;
    for (uint32_t i = first[0]; i < first[across]; i++)
      count = add_to_block(spans, count, level->solids[i]);
  }
  myr_level_block block;
  for (uint32_t i = 0; i < MYR_BLOCK_SPANS; i++)
    block.spans[i] = i < count ? spans[i] : (myr_solid_span){MYR_NO_SURFACE, MYR_NO_SURFACE};
  return block;
}

static void summarise_blocks(myr_level *level, myr_columns part) {
  part = myr_columns_shared(part, level->columns);
  if (myr_columns_are_empty(part))
    return;
  uint32_t x0 = (uint32_t)(part.x0 - level->columns.x0) >> MYR_BLOCK_SHIFT,
           z0 = (uint32_t)(part.z0 - level->columns.z0) >> MYR_BLOCK_SHIFT,
           x1 = myr_blocks_along((uint32_t)(part.x1 - level->columns.x0)),
           z1 = myr_blocks_along((uint32_t)(part.z1 - level->columns.z0));
  for (uint32_t z = z0; z < z1; z++)
    for (uint32_t x = x0; x < x1; x++)
      level->blocks[z * myr_blocks_along(level->width) + x] =
          summarise_block(level, x * MYR_BLOCK_SIDE, z * MYR_BLOCK_SIDE);
}

/* A digest may be stored, so it does not use myr_hash_bytes, which may change between releases. */
static uint64_t digest_word(uint64_t digest, uint64_t word) {
  digest = (digest ^ word) * 0xd6e8feb86659fd93ULL;
  return digest ^ digest >> 32;
}

static uint64_t digest_array(uint64_t digest, const void *items, size_t size) {
  const unsigned char *at = items;
  uint64_t word, rest = 0;
  for (; size >= sizeof word; at += sizeof word, size -= sizeof word) {
    memcpy(&word, at, sizeof word);
    digest = digest_word(digest, word);
  }
  memcpy(&rest, at, size);
  return digest_word(digest, rest);
}

static uint64_t digest_level(const myr_level *level) {
  const float sizes[] = {level->cell_size, level->height_unit, level->body_height,
                         level->step_height, level->max_slope};
  const int32_t counts[] = {level->base, (int32_t)level->climb, level->is_navmesh};
  size_t columns = myr_level_column_count(level), surfaces = level->first_surface[columns];
  uint64_t digest = digest_array(1, sizes, sizeof sizes);
  digest = digest_array(digest, counts, sizeof counts);
  digest = digest_array(digest, &level->columns, sizeof level->columns);
  digest = digest_array(digest, level->first_surface + 1, columns * sizeof(uint32_t));
  digest = digest_array(digest, level->first_solid + 1, columns * sizeof(uint32_t));
  digest = digest_array(digest, level->surfaces, surfaces * sizeof(myr_surface));
  digest = digest_array(digest, level->materials, surfaces);
  return digest_array(digest, level->solids, level->first_solid[columns] * sizeof(myr_solid_span));
}

void myr_seal_level(myr_level *level, const myr_level *old, myr_columns changed) {
  bool is_in_place = old && old->base == level->base &&
                     !memcmp(&old->columns, &level->columns, sizeof old->columns);
  if (is_in_place)
    memcpy(level->blocks, old->blocks, level_block_count(level) * sizeof(myr_level_block));
  summarise_blocks(level, is_in_place ? changed : level->columns);
  level->digest = digest_level(level);
}
