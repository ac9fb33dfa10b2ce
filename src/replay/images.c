/* Images of what the game may write. */
#include "replay/journal.h"
#include "view/population.h"
#include "view/world.h"

#include <string.h>

typedef struct myr_section_images {
  myr_arena arena;
  char **columns;
  uint32_t brain_serial; /* another brain has other columns */
  uint32_t rows_used;    /* past these, the images hold zeros */
} myr_section_images;

void myr_images_reset(myr_images *images, const myr_allocator *allocator) {
  for (uint32_t i = 0; i < images->section_count; i++)
    myr_arena_free(&images->sections[i].arena);
  myr_arena_free(&images->arena);
  *images = (myr_images){.arena = myr_arena_make(allocator)};
}

/* The game state is the one column of section 0. */
static uint32_t count_columns(const myr_population_view *p) {
  myr_column_view column;
  uint32_t count = 0;
  while (p && myr_view_column(p, count, &column))
    count++;
  return p ? count : 1;
}

static myr_section_images *section_of(myr_images *images, const myr_world *world, uint32_t section,
                                      const myr_population_view *p) {
  if (!images->sections) {
    uint32_t count = myr_view_world(world).index_count + 1;
    images->sections = MYR_TAKE(&images->arena, myr_section_images, count);
    images->section_count = images->sections ? count : 0;
  }
  if (section >= images->section_count)
    return NULL;
  myr_section_images *found = &images->sections[section];
  uint32_t serial = p ? p->brain_serial : 0;
  if (!found->columns || found->brain_serial != serial) {
    myr_arena_free(&found->arena);
    *found = (myr_section_images){myr_arena_make(&images->arena.allocator), NULL, serial, 0};
    found->columns = MYR_TAKE(&found->arena, char *, count_columns(p));
  }
  images->arena.failed |= found->arena.failed;
  return found->columns ? found : NULL;
}

/* `p` is NULL for the game state. */
static bool find_image(myr_images *images, const myr_world *world, const myr_population_view *p,
                       uint32_t nth, myr_column_image *image) {
  myr_section_images *found = section_of(images, world, p ? p->id.index + 1 : 0, p);
  if (!found)
    return false;
  if (!found->columns[nth])
    found->columns[nth] = myr_arena_take(&found->arena, p ? p->def->capacity : 1, image->stride);
  image->copy = found->columns[nth];
  found->rows_used = myr_max_u32(found->rows_used, image->rows);
  images->arena.failed |= !image->copy;
  return image->copy != NULL;
}

static bool image_of_column(myr_images *images, const myr_population_view *p, uint32_t nth,
                            myr_column_image *image) {
  myr_column_view column;
  if (!myr_view_column(p, nth, &column))
    return false;
  *image = (myr_column_image){column.data, NULL, column.stride, p->live};
  return find_image(images, p->world, p, nth, image);
}

static bool image_of_game_state(myr_images *images, myr_world *world, myr_column_image *image) {
  *image = (myr_column_image){myr_world_game_state(world), NULL,
                              myr_view_world(world).def->game_state_size, 1};
  return image->data && find_image(images, world, NULL, 0, image);
}

bool myr_column_image_of(myr_images *images, myr_world *world, uint32_t section, uint32_t nth,
                         myr_column_image *image) {
  myr_population_view p;
  if (!section)
    return !nth && image_of_game_state(images, world, image);
  return myr_view_population_at(world, section - 1, &p) && image_of_column(images, &p, nth, image);
}

void myr_each_byte_range(myr_images *images, myr_world *world, const myr_handover *handover,
                         myr_byte_range_fn *visit, void *context) {
  myr_population_view p;
  myr_column_image m;
  if (handover->everything && image_of_game_state(images, world, &m))
    visit(context, 0, 0, &m, 0, m.stride);
  for (uint32_t i = 0; handover->everything && myr_view_population(world, i, &p); i++)
    for (uint32_t nth = 0; image_of_column(images, &p, nth, &m); nth++)
      visit(context, p.id.index + 1, nth, &m, 0, (size_t)m.rows * m.stride);
  if (!handover->members || !myr_view_population_at(world, handover->members->population.index, &p))
    return;
  for (uint32_t nth = 0; image_of_column(images, &p, nth, &m); nth++)
    for (uint32_t i = 0; i < handover->row_count; i++)
      visit(context, p.id.index + 1, nth, &m, (size_t)handover->rows[i] * m.stride, m.stride);
}

void myr_images_follow(myr_images *images, myr_world *world) {
  myr_population_view p;
  myr_column_image m;
  if (image_of_game_state(images, world, &m))
    memcpy(m.copy, m.data, m.stride);
  for (uint32_t i = 0; myr_view_population(world, i, &p); i++) {
    myr_section_images *section = section_of(images, world, p.id.index + 1, &p);
    if (!section)
      continue;
    for (uint32_t nth = 0; image_of_column(images, &p, nth, &m); nth++) {
      size_t size = (size_t)m.rows * m.stride;
      memcpy(m.copy, m.data, size);
      memset(m.copy + size, 0, (size_t)section->rows_used * m.stride - size);
    }
    section->rows_used = p.live;
  }
}
