/* Finding a map's links and doors again in a later version of it. */
#include "ground/passages.h"
#include "ground/storage.h"

#include <string.h>

static myr_links links_of(const myr_terrain *terrain) {
  return terrain && terrain->links ? *terrain->links : (myr_links){0};
}

static bool is_same_point(myr_vec3 a, myr_vec3 b) {
  return a.x == b.x && a.y == b.y && a.z == b.z;
}

static bool has_same_ends(const myr_link_def *a, const myr_link_def *b) {
  return is_same_point(a->from, b->from) && is_same_point(a->to, b->to);
}

/* It tries `hint` first. */
static uint32_t find_by_ends(myr_links links, const myr_link_def *link, uint32_t hint) {
  for (uint32_t i = 0; i < links.link_count; i++)
    if (has_same_ends(&links.links[(hint + i) % links.link_count], link))
      return (hint + i) % links.link_count;
  return MYR_NONE;
}

uint32_t myr_ground_same_link(const myr_terrain *terrain, const myr_terrain *old, uint32_t link) {
  myr_links now = links_of(terrain), then = links_of(old);
  if (link >= then.link_count)
    return MYR_NONE;
  uint32_t same = find_by_ends(now, &then.links[link], link);
  bool has_moved = same == MYR_NONE && link < now.link_count &&
                   strcmp(now.links[link].kind, then.links[link].kind) == 0 &&
                   find_by_ends(then, &now.links[link], link) == MYR_NONE;
  return has_moved ? link : same;
}

uint32_t myr_ground_same_door(const myr_terrain *terrain, const myr_terrain *old, uint32_t door) {
  const char *name = old->links->doors[door].name;
  const myr_door_def *usual = myr_terrain_door(terrain, door);
  return usual && strcmp(usual->name, name) == 0 ? door : myr_terrain_find_door(terrain, name);
}

void myr_ground_carry_links(myr_terrain *terrain, const myr_terrain *old) {
  if (terrain == old || !terrain->links)
    return;
  myr_links now = *terrain->links, then = links_of(old);
  memset(now.is_open, true, now.link_count);
  for (uint32_t i = 0; i < now.door_count; i++)
    now.is_open[now.link_count + i] = now.doors[i].open;
  for (uint32_t i = 0, same; i < then.link_count; i++)
    if (!then.is_open[i] && (same = myr_ground_same_link(terrain, old, i)) != MYR_NONE)
      now.is_open[same] = false;
  for (uint32_t i = 0, same; i < then.door_count; i++)
    if (then.is_open[then.link_count + i] != then.doors[i].open &&
        (same = myr_ground_same_door(terrain, old, i)) != MYR_NONE)
      now.is_open[now.link_count + same] = !then.doors[i].open;
  myr_ground_settle(terrain);
}

static bool are_links_alike(const myr_link_def *a, const myr_link_def *b) {
  return has_same_ends(a, b) && a->two_way == b->two_way && a->teleports == b->teleports &&
         a->seconds == b->seconds && a->capacity == b->capacity && a->keys == b->keys;
}

static bool are_doors_alike(const myr_door_def *a, const myr_door_def *b) {
  return strcmp(a->name, b->name) == 0 && is_same_point(a->low, b->low) &&
         is_same_point(a->high, b->high) && a->open == b->open && a->keys == b->keys;
}

bool myr_ground_has_same_links(const myr_terrain *a, const myr_terrain *b) {
  if (!a->links || !b->links)
    return !a->links && !b->links;
  myr_links one = *a->links, other = *b->links;
  bool is_same = one.link_count == other.link_count && one.door_count == other.door_count;
  for (uint32_t i = 0; is_same && i < one.link_count; i++)
    is_same = are_links_alike(&one.links[i], &other.links[i]);
  for (uint32_t i = 0; is_same && i < one.door_count; i++)
    is_same = are_doors_alike(&one.doors[i], &other.doors[i]);
  return is_same;
}

uint32_t myr_ground_door_passage_at(const myr_terrain *terrain, uint32_t door, myr_vec3 start) {
  myr_cell column = myr_column_at(terrain, myr_flat(start));
  uint32_t nearest = MYR_NONE;
  float least = FLT_MAX;
  if (!myr_passage_count(terrain) || !myr_has_column(terrain, column))
    return MYR_NONE;
  myr_passage_list near = myr_passages_near(terrain, column);
  for (const uint16_t *at = near.first; at < near.end; at++) {
    const myr_passage *passage = &terrain->links->passages[*at];
    float distance = myr_distance3(passage->from, start);
    if (passage->door == door && distance < least &&
        fabsf(passage->from.y - start.y) <= terrain->storey) {
      nearest = *at;
      least = distance;
    }
  }
  return nearest;
}
