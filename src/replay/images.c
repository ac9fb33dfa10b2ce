/* Images of what the game may write. */
#include "replay/journal.h"

typedef struct myr_section_images {
  myr_arena arena;
  char **columns;
  uint32_t brain_serial; /* another brain has other columns */
} myr_section_images;

void myr_images_reset(myr_images *images, const myr_allocator *allocator) {
  for (uint32_t i = 0; i < images->section_count; i++)
    myr_arena_free(&images->sections[i].arena);
  myr_arena_free(&images->arena);
  *images = (myr_images){.arena = myr_arena_make(allocator)};
}

static myr_section_images *section_of(myr_images *images, const myr_world *world, uint32_t section,
                                      const myr_population *p) {
  if (!images->sections) {
    images->sections = MYR_TAKE(&images->arena, myr_section_images, world->slot_count + 1);
    images->section_count = images->sections ? world->slot_count + 1 : 0;
  }
  if (section >= images->section_count)
    return NULL;
  myr_section_images *found = &images->sections[section];
  uint32_t serial = p ? p->state.brain_serial : 0;
  if (!found->columns || found->brain_serial != serial) {
    myr_arena_free(&found->arena);
    *found = (myr_section_images){myr_arena_make(&images->arena.allocator), NULL, serial};
    found->columns =
        MYR_TAKE(&found->arena, char *,
                 p ? p->def.column_count + (p->binding ? p->binding->table.count : 0) : 1);
  }
  images->arena.failed |= found->arena.failed;
  return found->columns ? found : NULL;
}

bool myr_mirror_of(myr_images *images, const myr_world *world, uint32_t section, uint32_t nth,
                   myr_mirror *mirror) {
  const myr_population *p =
      section && section <= world->slot_count ? world->slots[section - 1].population : NULL;
  const myr_column *column = p ? myr_open_column_at(p, nth) : NULL;
  if (section ? !column : nth || !world->game_state)
    return false;
  myr_section_images *found = section_of(images, world, section, p);
  if (!found)
    return false;
  *mirror = column ? (myr_mirror){column->data, NULL, column->stride, myr_live(p)}
                   : (myr_mirror){world->game_state, NULL, world->def.game_state_size, 1};
  if (!found->columns[nth])
    found->columns[nth] =
        myr_arena_take(&found->arena, column ? p->def.capacity : 1, mirror->stride);
  mirror->image = found->columns[nth];
  images->arena.failed |= !mirror->image;
  return mirror->image != NULL;
}

void myr_each_stretch(myr_images *images, const myr_world *world, const myr_handover *handover,
                      myr_stretch_fn *visit, void *context) {
  myr_mirror m;
  for (uint32_t section = 0; handover->everything && section <= world->slot_count; section++)
    for (uint32_t nth = 0; myr_mirror_of(images, world, section, nth, &m); nth++)
      visit(context, section, nth, &m, 0, (size_t)m.rows * m.stride);
  if (!handover->population)
    return;
  uint32_t section = handover->population->host.members.population.index + 1;
  for (uint32_t nth = 0; myr_mirror_of(images, world, section, nth, &m); nth++)
    for (uint32_t i = 0; i < handover->row_count; i++)
      visit(context, section, nth, &m, (size_t)handover->rows[i] * m.stride, m.stride);
}
