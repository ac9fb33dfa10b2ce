/* Listing the passages of a terrain's links and doors, and finding those near a place. They depend
 * on where the floors are, and never on what the cells hold. */
#include "ground/passages.h"

/* It only counts until there is room. */
static void add_both_ways(myr_links *links, myr_passage passage, bool is_two_way) {
  for (uint32_t i = 0; i < 1U + is_two_way; i++, links->passage_count++) {
    if (links->passages)
      links->passages[links->passage_count] = passage;
    myr_vec3 from = passage.from;
    passage.from = passage.to;
    passage.to = from;
  }
}

bool myr_is_in_door(const myr_terrain *terrain, const myr_door_def *door, myr_cell cell) {
  myr_box box = myr_door_box(terrain, door);
  return myr_is_floor(terrain, cell) &&
         !myr_is_empty_range(myr_common_range(myr_columns_under(terrain, myr_box_area(box)),
                                              myr_range_round(myr_column_of(terrain, cell), 0))) &&
         myr_is_between(terrain, cell, box.low.y, box.high.y);
}

static void add_lines_through(const myr_terrain *terrain, uint32_t number) {
  const myr_door_def *door = &terrain->links->doors[number];
  myr_cell_cursor at = {.box = myr_door_box(terrain, door)};
  while (terrain->links->passage_count <= MYR_MAX_PASSAGES && myr_next_cell_in(terrain, &at))
    for (int32_t dx = 0; dx < 2; dx++) {
      myr_cell before = myr_next_cell(terrain, at.cell, -dx, dx - 1), after = at.cell;
      if (!myr_is_floor(terrain, before) || myr_is_in_door(terrain, door, before))
        continue;
      while (myr_is_in_door(terrain, door, after))
        after = myr_next_cell(terrain, after, dx, 1 - dx);
      if (myr_is_floor(terrain, after))
        add_both_ways(terrain->links,
                      (myr_passage){myr_cell_centre(terrain, before),
                                    myr_cell_centre(terrain, after), MYR_NONE, number, door->keys,
                                    false},
                      true);
    }
}

static myr_vec3 on_ground(const myr_terrain *terrain, myr_vec3 point) {
  return myr_raised(myr_flat(point), terrain->floors ? myr_nearest_height(terrain, point) : 0);
}

static void add_passages(const myr_terrain *terrain) {
  myr_links *links = terrain->links;
  links->passage_count = 0;
  for (uint32_t i = 0; i < links->link_count; i++) {
    const myr_link_def *link = &links->links[i];
    add_both_ways(links,
                  (myr_passage){on_ground(terrain, link->from), on_ground(terrain, link->to), i,
                                MYR_NONE, link->keys, link->teleports},
                  link->two_way);
  }
  for (uint32_t i = 0; i < links->door_count; i++)
    if (links->doors[i].keys)
      add_lines_through(terrain, i);
}

static myr_cell_range tiles_of(const myr_terrain *terrain, myr_cell_range columns) {
  myr_cell_range r =
      myr_common_range(columns, (myr_cell_range){1, 1, terrain->columns, terrain->rows});
  return myr_is_empty_range(r)
             ? (myr_cell_range){1, 1, 0, 0}
             : (myr_cell_range){r.x0 / MYR_TILE, r.z0 / MYR_TILE, r.x1 / MYR_TILE, r.z1 / MYR_TILE};
}

static myr_cell_range tiles_round(const myr_terrain *terrain, myr_vec3 a, myr_vec3 b) {
  myr_cell low = myr_column_at(terrain, myr_flat(myr_least3(a, b))),
           high = myr_column_at(terrain, myr_flat(myr_most3(a, b)));
  return tiles_of(terrain, myr_grown_range((myr_cell_range){low.x, low.z, high.x, high.z},
                                           MYR_PASSAGE_REACH + 1));
}

/* While `near` is NULL it counts each tile's passages, two places on. */
static void file_in(const myr_links *links, uint32_t passage, myr_cell_range tiles,
                    myr_cell_range except) {
  for (myr_cell at = {0, tiles.z0}; at.z <= tiles.z1; at.z++)
    for (at.x = tiles.x0; at.x <= tiles.x1; at.x++) {
      uint32_t *first = &links->first_near[(uint32_t)at.z * links->tiles_across + (uint32_t)at.x];
      if (!myr_is_empty_range(myr_common_range(except, myr_range_round(at, 0))))
        continue;
      if (links->near)
        links->near[first[1]++] = (uint16_t)passage;
      else
        first[2]++;
    }
}

/* What lies between a link's ends does not matter to it, and what lies in a door does. */
static void file_passages(const myr_terrain *terrain) {
  const myr_links *links = terrain->links;
  for (uint32_t i = 0; i < links->passage_count; i++) {
    const myr_passage *p = &links->passages[i];
    myr_cell_range start = tiles_round(terrain, p->from, p->door == MYR_NONE ? p->from : p->to);
    file_in(links, i, start, (myr_cell_range){1, 1, 0, 0});
    file_in(links, i, tiles_round(terrain, p->to, p->to), start);
  }
}

myr_status myr_list_passages(myr_terrain *terrain, myr_error *error) {
  myr_links *links = terrain->links;
  add_passages(terrain);
  if (links->passage_count > MYR_MAX_PASSAGES)
    return myr_fail(
        error, MYR_INVALID,
        "the doors that have keys are too large: their widths and depths add up to over %d cells",
        MYR_MAX_PASSAGES / 2 - (int)links->link_count);
  links->tiles_across = (uint32_t)terrain->columns / MYR_TILE + 1;
  uint32_t tiles = links->tiles_across * ((uint32_t)terrain->rows / MYR_TILE + 1);
  links->passages = MYR_TAKE(&terrain->arena, myr_passage, links->passage_count);
  links->first_near = MYR_TAKE(&terrain->arena, uint32_t, tiles + 2);
  for (myr_terrain *each = terrain; each; each = each->foreseen) {
    each->links = links;
    each->stale_passages = MYR_TAKE(&terrain->arena, bool, links->passage_count);
  }
  if (terrain->arena.failed)
    return myr_fail_memory(error, "a terrain's links");
  add_passages(terrain);
  file_passages(terrain);
  for (uint32_t i = 2; i < tiles + 2; i++)
    links->first_near[i] += links->first_near[i - 1];
  links->near = MYR_TAKE(&terrain->arena, uint16_t, links->first_near[tiles + 1]);
  if (!links->near)
    return myr_fail_memory(error, "a terrain's links");
  file_passages(terrain);
  return MYR_OK;
}

/* Marks the passages that are filed within `margin` columns of these cells. With no `marks`, it
 * returns whether there are any. */
static bool find_near_cells(const myr_terrain *terrain, myr_cell_range cells, int32_t margin,
                            bool *marks) {
  cells = myr_common_range(cells, (myr_cell_range){1, 1, terrain->width, terrain->depth});
  for (int32_t z = cells.z0; myr_passage_count(terrain) && z <= cells.z1;
       z = (z | (MYR_TILE - 1)) + 1)
    for (int32_t x = cells.x0; x <= cells.x1; x = (x | (MYR_TILE - 1)) + 1) {
      myr_cell first = myr_column_of(terrain, (myr_cell){x, z});
      myr_cell_range columns = {first.x, first.z,
                                first.x + myr_min_i32(x | (MYR_TILE - 1), cells.x1) - x,
                                first.z + myr_min_i32(z | (MYR_TILE - 1), cells.z1) - z};
      myr_cell_range tiles = tiles_of(terrain, myr_grown_range(columns, margin));
      for (int32_t row = tiles.z0; row <= tiles.z1; row++) {
        const uint16_t *end =
            myr_passages_near(terrain, (myr_cell){tiles.x1 * MYR_TILE, row * MYR_TILE}).end;
        for (const uint16_t *at =
                 myr_passages_near(terrain, (myr_cell){tiles.x0 * MYR_TILE, row * MYR_TILE}).first;
             at < end; at++) {
          if (!marks)
            return true;
          marks[*at] = true;
        }
      }
    }
  return false;
}

bool myr_has_passage_near(const myr_terrain *terrain, myr_cell_range cells) {
  return find_near_cells(terrain, cells, 0, NULL);
}

/* A cell matters to the anchors of every body whose square holds it. */
void myr_mark_passages_stale(myr_terrain *terrain, myr_cell_range changed) {
  find_near_cells(terrain, changed, MYR_WIDEST_PASSER / 2 + 1, terrain->stale_passages);
}
