/* Where bodies of one width stand at the two ends of each passage, and what crossing costs. */
#include "ground/passages.h"

#define WALKING_PACE 1.4F /* m/s, at which a link's seconds count as metres */

void myr_reserve_gangways(myr_terrain *terrain, myr_gangways *gangways) {
  uint32_t count = myr_passage_count(terrain);
  if (!count)
    return;
  gangways->of = MYR_TAKE(&terrain->arena, myr_gangway, count);
  gangways->ends =
      myr_bits_make(&terrain->arena, (uint32_t)terrain->width, (uint32_t)terrain->depth);
  gangways->joins = MYR_TAKE(&terrain->arena, myr_join, count);
  gangways->joined_regions =
      MYR_TAKE(&terrain->arena, uint32_t, myr_min_u32(count * 2, MYR_MAX_JOINED_REGIONS));
  gangways->slot_count = myr_power_of_two(count * 4);
  gangways->region_slots = MYR_TAKE(&terrain->arena, uint16_t, gangways->slot_count);
  gangways->join_slots = MYR_TAKE(&terrain->arena, uint16_t, gangways->slot_count);
}

/* The top of a ladder is often just off its floor. An end that the game has walled up is shut. */
static bool find_end(const myr_terrain *terrain, const myr_clearance *clearance, myr_vec3 point,
                     myr_cell *anchor) {
  myr_cell cell = myr_cell_at(terrain, point);
  float reach = myr_min((float)clearance->span + MYR_SNAP_REACH / 2 * terrain->cells_per_metre,
                        MYR_PASSAGE_REACH);
  return cell.x ? myr_nearest_in_sight(terrain, clearance, point, reach, anchor)
                : myr_nearest_anchor(terrain, clearance, point, reach, anchor);
}

bool myr_has_floor_for_end(const myr_terrain *terrain, myr_vec3 point) {
  myr_cell anchor;
  point.y = terrain->floors ? myr_nearest_height(terrain, point) : 0;
  return myr_cell_at(terrain, point).x || find_end(terrain, terrain->clearances, point, &anchor);
}

/* Whether all that covers a cell is this door, or others that each of its keys opens too. */
static bool opens_with(const myr_terrain *terrain, const myr_door_def *door, myr_cell cell) {
  const myr_links *links = terrain->links;
  uint32_t covers = terrain->covers[myr_cell_index(terrain, cell.x, cell.z)];
  if (covers == myr_is_in_door(terrain, door, cell))
    return true;
  for (uint32_t i = 0; covers && i < links->door_count; i++)
    covers -= !links->is_shown_open[links->link_count + i] &&
              !(door->keys & ~links->doors[i].keys) &&
              myr_is_in_door(terrain, &links->doors[i], cell);
  return !covers;
}

/* No wall, obstacle or door for another key may be in the way. */
static bool fits_through(const myr_terrain *terrain, const myr_clearance *clearance,
                         const myr_passage *passage, myr_gangway way) {
  myr_terrain bare = myr_terrain_with_open(terrain, terrain->bare);
  myr_vec3 from = myr_anchor_centre(terrain, clearance, way.from),
           to = myr_anchor_centre(terrain, clearance, way.to);
  float radius = (float)clearance->span * terrain->cell_size / 2;
  if (!myr_can_walk(&bare, from, to, radius))
    return false;
  myr_cell_cursor at = {.box = myr_box_round(from, to, radius - terrain->cell_size / 4)};
  at.box.low.y = myr_min(from.y, to.y) - terrain->storey / 2;
  at.box.high.y = myr_max(from.y, to.y) + terrain->storey / 2;
  while (myr_next_cell_in(terrain, &at))
    if (!opens_with(terrain, &terrain->links->doors[passage->door], at.cell))
      return false;
  return true;
}

static float cost_of(const myr_terrain *terrain, const myr_passage *passage, myr_gangway way) {
  const float octile_excess = 1.083F; /* so that no search's estimate is ever too high */
  const myr_link_def *link = myr_terrain_link(terrain, passage->link);
  myr_vec3 from = myr_cell_centre(terrain, way.from), to = myr_cell_centre(terrain, way.to);
  float length = passage->teleports ? 0
                                    : myr_distance(myr_flat(from), myr_flat(to)) * octile_excess +
                                          fabsf(to.y - from.y);
  return myr_max(
      myr_max(link ? link->seconds * WALKING_PACE : 0, length) * terrain->cells_per_metre, 1);
}

static myr_gangway find_gangway(const myr_terrain *terrain, const myr_clearance *clearance,
                                const myr_passage *passage) {
  const myr_links *links = terrain->links;
  bool is_door = passage->door != MYR_NONE;
  myr_gangway way = {0};
  if (clearance->span > MYR_WIDEST_PASSER ||
      links->is_shown_open[is_door ? links->link_count + passage->door : passage->link] ==
          is_door ||
      !find_end(terrain, clearance, passage->from, &way.from) ||
      !find_end(terrain, clearance, passage->to, &way.to) ||
      (way.from.x == way.to.x && way.from.z == way.to.z) ||
      (is_door && !fits_through(terrain, clearance, passage, way)))
    return (myr_gangway){0};
  way.cost = cost_of(terrain, passage, way);
  return way;
}

static bool is_end_of_any(const myr_terrain *terrain, const myr_clearance *clearance,
                          myr_cell anchor) {
  myr_passage_list near = myr_passages_near(terrain, myr_column_of(terrain, anchor));
  for (const uint16_t *at = near.first; at < near.end; at++) {
    const myr_gangway *way = &clearance->gangways.of[*at];
    if ((way->from.x == anchor.x && way->from.z == anchor.z) ||
        (way->to.x == anchor.x && way->to.z == anchor.z))
      return true;
  }
  return false;
}

static void update_end(const myr_terrain *terrain, myr_clearance *clearance, myr_cell anchor) {
  if (!anchor.x ||
      is_end_of_any(terrain, clearance, anchor) == myr_is_gangway_end(clearance, anchor))
    return;
  myr_set_bit(clearance->gangways.ends, anchor.x, anchor.z, !myr_is_gangway_end(clearance, anchor));
  myr_clearance_update_stops(terrain, clearance, myr_range_round(anchor, 0));
}

void myr_find_gangways(const myr_terrain *terrain, myr_clearance *clearance, bool of_all) {
  for (uint32_t i = 0; i < myr_passage_count(terrain); i++) {
    if (!of_all && !terrain->stale_passages[i])
      continue;
    myr_gangway old = clearance->gangways.of[i];
    myr_gangway now = clearance->gangways.of[i] =
        find_gangway(terrain, clearance, &terrain->links->passages[i]);
    const myr_cell ends[] = {old.from, old.to, now.from, now.to};
    for (uint32_t k = 0; k < MYR_COUNT_OF(ends); k++)
      update_end(terrain, clearance, ends[k]);
  }
}

uint64_t myr_gangways_digest(const myr_terrain *terrain, const myr_clearance *clearance,
                             uint32_t keys) {
  uint64_t digest = 0;
  for (uint32_t i = 0; i < myr_passage_count(terrain); i++) {
    const myr_gangway *way = myr_gangway_for(terrain, clearance, i, keys);
    digest = way ? myr_hash_bytes(digest, way, sizeof *way) : digest;
  }
  return digest;
}
