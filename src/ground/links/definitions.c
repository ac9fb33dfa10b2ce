/* A terrain's links and doors: checking them, and opening and shutting them. */
#include "ground/passages.h"

#include <string.h>

#define LONGEST_CROSSING 3600.0F /* seconds */

void myr_link_def_init(myr_link_def *def, size_t size) {
  myr_sized_write(
      def, size,
      &(myr_link_def){
          .two_way = true, .kind = "link", .seconds = MYR_AT_OWN_SPEED, .capacity = MYR_UNLIMITED},
      sizeof *def);
}

void myr_door_def_init(myr_door_def *def, size_t size) {
  myr_box all = myr_box_over((myr_area){0});
  myr_sized_write(def, size, &(myr_door_def){.low = all.low, .high = all.high}, sizeof *def);
}

myr_box myr_door_box(const myr_terrain *terrain, const myr_door_def *door) {
  myr_box box = {door->low, door->high};
  box.low.y -= terrain->floors ? terrain->floors->level->step_height : 0;
  return box;
}

static myr_status take_link(myr_terrain *terrain, const myr_terrain_def *def, uint32_t number,
                            myr_error *error) {
  myr_link_def *link = &terrain->links->links[number];
  myr_link_def_init(link, sizeof *link);
  /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a count with no array was refused */
  const char *given = (const char *)def->links + (size_t)number * def->links->size;
  MYR_TRY(myr_sized_read(link, sizeof *link, given, "myr_link_def", error));
  if (!link->kind || !myr_is_position(link->from) || !myr_is_position(link->to))
    return myr_fail(error, MYR_INVALID, "link %u needs a kind, and ends that are finite", number);
  if (link->seconds != MYR_AT_OWN_SPEED)
    MYR_TRY(myr_check_range(link->seconds, 0, LONGEST_CROSSING, "a link's seconds", error));
  MYR_TRY(myr_check_range(link->capacity, 1, MYR_UNLIMITED, "a link's capacity", error));
  link->size = sizeof *link;
  link->kind = myr_arena_string(&terrain->arena, link->kind);
  terrain->links->keys |= link->keys;
  terrain->links->has_teleports |= link->teleports;
  terrain->links->is_open[number] = true;
  return MYR_OK;
}

static myr_status take_door(myr_terrain *terrain, const myr_terrain_def *def, uint32_t number,
                            myr_error *error) {
  myr_door_def *door = &terrain->links->doors[number];
  myr_door_def_init(door, sizeof *door);
  /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a count with no array was refused */
  const char *given = (const char *)def->doors + (size_t)number * def->doors->size;
  MYR_TRY(myr_sized_read(door, sizeof *door, given, "myr_door_def", error));
  if (!door->name || !*door->name || myr_terrain_find_door(terrain, door->name) != MYR_NONE)
    return myr_fail(error, MYR_INVALID, "door %u needs a name that no other door has", number);
  if (!myr_is_position(door->low) || !myr_is_position(door->high) ||
      !myr_is_at_most3(door->low, door->high))
    return myr_fail(error, MYR_INVALID,
                    "the box of door '%.255s' must be finite, with its low nowhere above its high",
                    door->name);
  door->size = sizeof *door;
  door->name = myr_arena_string(&terrain->arena, door->name);
  terrain->links->keys |= door->keys;
  terrain->links->is_open[def->link_count + terrain->links->door_count++] = door->open;
  return MYR_OK;
}

myr_status myr_take_links(myr_terrain *terrain, const myr_terrain_def *def, myr_error *error) {
  MYR_TRY(myr_check_range(def->link_count, 0, def->links ? MYR_MAX_LINKS : 0, "link_count", error));
  MYR_TRY(myr_check_range(def->door_count, 0, def->doors ? MYR_MAX_DOORS : 0, "door_count", error));
  uint32_t count = def->link_count + def->door_count;
  myr_arena *arena = &terrain->arena;
  if (!count)
    return MYR_OK;
  myr_links made = {.links = MYR_TAKE(arena, myr_link_def, def->link_count),
                    .link_count = def->link_count};
  made.doors = MYR_TAKE(arena, myr_door_def, def->door_count);
  made.is_open = MYR_TAKE(arena, uint8_t, count);
  made.is_shown_open = MYR_TAKE(arena, uint8_t, count);
  terrain->links = MYR_TAKE(arena, myr_links, 1);
  if (!terrain->links)
    return myr_fail_memory(error, "a terrain's links");
  *terrain->links = made;
  memset(made.is_shown_open, true, count);
  for (uint32_t i = 0; i < count && !arena->failed; i++)
    MYR_TRY(i < def->link_count ? take_link(terrain, def, i, error)
                                : take_door(terrain, def, i - def->link_count, error));
  if (arena->failed)
    return myr_fail_memory(error, "a terrain's links");
  MYR_TRY(def->door_count ? myr_reserve_covers(terrain, error) : MYR_OK);
  return myr_list_passages(terrain, error);
}

static void show_link(myr_terrain *terrain, uint32_t link) {
  for (uint32_t i = 0; i < terrain->links->passage_count; i++)
    terrain->stale_passages[i] |= terrain->links->passages[i].link == link;
  terrain->layout ^= myr_mix(~(uint64_t)link, MYR_COVERED);
  terrain->regions_stale = true;
  if (terrain->foreseen)
    show_link(terrain->foreseen, link);
}

static void show_way(myr_terrain *terrain, uint32_t place) {
  const myr_links *links = terrain->links;
  if (links->is_shown_open[place] == links->is_open[place])
    return;
  links->is_shown_open[place] = links->is_open[place];
  if (place < links->link_count) {
    show_link(terrain, place);
    return;
  }
  const myr_door_def *door = &links->doors[place - links->link_count];
  myr_cover_cells(terrain, myr_door_box(terrain, door), !links->is_open[place], NULL, NULL);
}

void myr_show_links(myr_terrain *terrain) {
  for (uint32_t i = 0;
       terrain->links && i < terrain->links->link_count + terrain->links->door_count; i++)
    show_way(terrain, i);
}

void myr_open_way(myr_terrain *terrain, uint32_t place, bool open) {
  terrain->edits += terrain->links->is_open[place] != open;
  terrain->links->is_open[place] = open;
  show_way(terrain, place);
}

myr_status myr_check_way(const myr_terrain *terrain, bool is_door, uint32_t number,
                         myr_error *error) {
  const myr_links *links = terrain ? terrain->links : NULL;
  uint32_t count = !links ? 0 : is_door ? links->door_count : links->link_count;
  return number < count ? MYR_OK
                        : myr_fail(error, MYR_INVALID, "there is no %s %u: this map has %u",
                                   is_door ? "door" : "link", number, count);
}

const myr_link_def *myr_terrain_link(const myr_terrain *terrain, uint32_t link) {
  return myr_check_way(terrain, false, link, NULL) == MYR_OK ? &terrain->links->links[link] : NULL;
}

const myr_door_def *myr_terrain_door(const myr_terrain *terrain, uint32_t door) {
  return myr_check_way(terrain, true, door, NULL) == MYR_OK ? &terrain->links->doors[door] : NULL;
}

uint32_t myr_terrain_find_door(const myr_terrain *terrain, const char *name) {
  for (uint32_t i = 0; name && terrain->links && i < terrain->links->door_count; i++)
    if (strcmp(terrain->links->doors[i].name, name) == 0)
      return i;
  return MYR_NONE;
}

bool myr_terrain_is_link_open(const myr_terrain *terrain, uint32_t link) {
  return myr_terrain_link(terrain, link) && terrain->links->is_open[link];
}

bool myr_terrain_is_door_open(const myr_terrain *terrain, uint32_t door) {
  return myr_terrain_door(terrain, door) &&
         terrain->links->is_open[terrain->links->link_count + door];
}

myr_status myr_terrain_open_link(myr_terrain *terrain, uint32_t link, bool open, myr_error *error) {
  MYR_TRY(myr_check_way(terrain, false, link, error));
  myr_open_way(terrain, link, open);
  myr_terrain_find_regions(terrain);
  return MYR_OK;
}

myr_status myr_terrain_open_door(myr_terrain *terrain, uint32_t door, bool open, myr_error *error) {
  MYR_TRY(myr_check_way(terrain, true, door, error));
  myr_open_way(terrain, terrain->links->link_count + door, open);
  myr_terrain_find_regions(terrain);
  return MYR_OK;
}
