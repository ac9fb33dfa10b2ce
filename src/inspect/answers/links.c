/* The terrain's links and doors: what they are, and which are open. */
#include "base/hash.h"
#include "inspect/inspector.h"
#include "view/ground.h"

#include <string.h>

uint64_t myr_links_revision(const myr_terrain *terrain) {
  uint64_t hash = 0;
  const myr_link_def *link;
  const myr_door_def *door;
  for (uint32_t i = 0; terrain && (link = myr_terrain_link(terrain, i)); i++) {
    const myr_vec3 ends[] = {link->from, link->to};
    hash = myr_hash_bytes(myr_mix(hash, link->two_way + 2U * link->teleports), ends, sizeof ends);
    hash = myr_hash_bytes(hash, link->kind, strlen(link->kind));
  }
  for (uint32_t i = 0; terrain && (door = myr_terrain_door(terrain, i)); i++) {
    const myr_vec3 corners[] = {door->low, door->high};
    hash = myr_hash_bytes(hash, corners, sizeof corners);
    hash = myr_hash_bytes(hash, door->name, strlen(door->name));
  }
  return hash;
}

void myr_put_links(myr_json_writer *json, const myr_terrain *terrain) {
  const myr_link_def *link;
  const myr_door_def *door;
  myr_put_list(json, "links");
  for (uint32_t i = 0; terrain && (link = myr_terrain_link(terrain, i)); i++) {
    myr_put_object(json, NULL);
    myr_put_text(json, "kind", link->kind);
    myr_put_point(json, "from", myr_view_on_floor(terrain, link->from));
    myr_put_point(json, "to", myr_view_on_floor(terrain, link->to));
    myr_put_flag(json, "two_way", link->two_way);
    myr_put_flag(json, "teleports", link->teleports);
    myr_end_object(json);
  }
  myr_end_list(json);
  myr_put_list(json, "doors");
  for (uint32_t i = 0; terrain && (door = myr_terrain_door(terrain, i)); i++) {
    myr_put_object(json, NULL);
    myr_put_text(json, "name", door->name);
    myr_put_point(json, "low", door->low);
    myr_put_point(json, "high", door->high);
    myr_end_object(json);
  }
  myr_end_list(json);
}

void myr_put_link_states(myr_json_writer *json, const myr_world *world) {
  enum { IS_OPEN = 1, WILL_BE_OPEN = 2 };
  const myr_terrain *terrain = myr_world_terrain(world);
  uint8_t doors[MYR_MAX_DOORS];
  uint32_t count = 0;
  for (; terrain && myr_terrain_door(terrain, count); count++)
    doors[count] = myr_terrain_is_door_open(terrain, count) ? IS_OPEN | WILL_BE_OPEN : 0;
  myr_command_view c;
  for (uint32_t i = 0; count && myr_view_command(world, i, &c); i++)
    if (c.is_door && c.door < count)
      doors[c.door] = (uint8_t)((doors[c.door] & IS_OPEN) | (c.opens ? WILL_BE_OPEN : 0));
  myr_put_list(json, "doors");
  for (uint32_t i = 0; i < count; i++)
    myr_put_whole(json, NULL, doors[i]);
  myr_end_list(json);
  myr_put_list(json, "shut_links");
  for (uint32_t i = 0; terrain && myr_terrain_link(terrain, i); i++)
    if (!myr_terrain_is_link_open(terrain, i))
      myr_put_whole(json, NULL, i);
  myr_end_list(json);
}
