/* Telling the game what a load had to leave out. */
#include "base/reader.h"
#include "members/world.h"

static void describe_omission(myr_text *text, const myr_omission *o) {
  const char *s = o->count == 1 ? "" : "s";
  switch (o->type) {
  case MYR_OMITTED_POPULATION:
    myr_text_add(text, "'%s' and its %u member%s", o->population, o->count, s);
    break;
  case MYR_OMITTED_MEMBERS:
    myr_text_add(text, "%u member%s of '%s'", o->count, s, o->population);
    break;
  case MYR_OMITTED_COLUMN:
    myr_text_add(text, "the column '%s' of '%s'", o->name, o->population);
    break;
  case MYR_OMITTED_EDITS:
    myr_text_add(text, "edits to %u cell%s ", o->count, s);
    myr_text_add(text, *o->name ? "of the material '%s'" : "that the map no longer has%s", o->name);
    break;
  case MYR_OMITTED_OBSTACLES: myr_text_add(text, "%u of the game's obstacles", o->count); break;
  case MYR_OMITTED_PERCHES: myr_text_add(text, "%u of the game's perches", o->count); break;
  case MYR_OMITTED_GROUPS: myr_text_add(text, "%u of the groups", o->count); break;
  case MYR_OMITTED_COST_ZONES: myr_text_add(text, "%u of the game's cost zones", o->count); break;
  case MYR_OMITTED_PLACES: myr_text_add(text, "%u place%s", o->count, s); break;
  case MYR_OMITTED_LEVEL: myr_text_add(text, "the level that the game had set"); break;
  case MYR_OMITTED_COMMANDS: myr_text_add(text, "%u queued command%s", o->count, s); break;
  }
}

void myr_leave_out(myr_patch *patch, myr_omission_type type, uint32_t count, const char *population,
                   const char *name) {
  myr_omission_list *list = &patch->omissions;
  if (!count && type != MYR_OMITTED_POPULATION)
    return;
  char words[MYR_MAX_NAME * 2 + 64];
  myr_text text = myr_text_make(words, sizeof words);
  myr_omission omission = {sizeof omission, type, count, population, name, NULL};
  describe_omission(&text, &omission);
  omission.population = myr_arena_string(&list->arena, population);
  omission.name = myr_arena_string(&list->arena, name);
  omission.text = myr_arena_string(&list->arena, words);
  myr_omission *items =
      myr_arena_grow(&list->arena, list->items, list->count, &list->capacity, sizeof *items);
  if (!items)
    return;
  list->items = items;
  items[list->count++] = omission;
}

bool myr_world_omission(const myr_world *world, uint32_t index, myr_omission *omission,
                        size_t size) {
  if (index >= world->omissions.count)
    return false;
  myr_sized_write(omission, size, &world->omissions.items[index], sizeof *omission);
  return true;
}
