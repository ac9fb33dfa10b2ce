/* Tiled's tilesets: which gids there are, how they are drawn, and the descriptions of their tiles.
 */
#include "base/maths.h"
#include "scene/tiled/tiled.h"

#include <stdlib.h>
#include <string.h>

static int compare_ids(const void *left, const void *right) {
  const myr_tiled_tile *a = left, *b = right;
  return a->id < b->id ? -1 : a->id > b->id;
}

static myr_status read_tile_id(const myr_tiled_map *map, const myr_json *entry, uint32_t *id) {
  const myr_json *value;
  double number = 0;
  if (!entry->key) {
    MYR_TRY(myr_require(&map->in, entry, "id", &value));
    return myr_read_count(&map->in, value, 0, MYR_TILED_ID_BITS, id);
  }
  size_t length = myr_parse_number(entry->key, &number);
  if (!length || entry->key[length] || number > MYR_TILED_ID_BITS)
    return myr_reject_key(&map->in, entry, "this key must be the id of a tile");
  *id = (uint32_t)number;
  return MYR_OK;
}

/* Before Tiled 1.2, JSON had `tiles` and `tileproperties` apart, both as objects keyed by id. */
static myr_status read_tiles(const myr_tiled_map *map, myr_tileset *set) {
  const myr_json *tiles = myr_json_get(set->json, "tiles");
  const myr_json *apart = myr_json_get(set->json, "tileproperties"), *lists[] = {tiles, apart};
  set->tiles = MYR_TAKE(map->arena, myr_tiled_tile,
                        (size_t)(tiles ? tiles->count : 0) + (apart ? apart->count : 0));
  if (!set->tiles)
    return myr_tiled_no_memory(map);
  for (uint32_t i = 0; i < MYR_COUNT_OF(lists); i++)
    MYR_JSON_EACH(entry, lists[i]) {
      const myr_json *properties =
          entry->key ? myr_json_get(apart, entry->key) : myr_json_get(entry, "properties");
      if (entry->key && lists[i] == apart && myr_json_get(tiles, entry->key))
        continue;
      myr_tiled_tile *tile = &set->tiles[set->tile_count++];
      *tile = (myr_tiled_tile){.json = entry, .properties = properties};
      MYR_TRY(read_tile_id(map, entry, &tile->id));
      /* A collection of images has gaps where tiles were removed, so ids pass its count. */
      set->id_count = myr_max_u32(set->id_count, tile->id + 1);
    }
  qsort(set->tiles, set->tile_count, sizeof *set->tiles, compare_ids);
  for (uint32_t i = 1; i < set->tile_count; i++)
    if (set->tiles[i].id == set->tiles[i - 1].id)
      return myr_reject(&map->in, set->json, "this tileset describes tile %u twice",
                        set->tiles[i].id);
  return MYR_OK;
}

/* Leaves a side alone if it is missing, or is the 0 that Tiled writes for an image that it lacks.
 */
static myr_status read_sides(const myr_tiled_map *map, const myr_json *json, const char *width,
                             const char *height, myr_tiled_point *size) {
  myr_tiled_point read = {0, 0};
  MYR_TRY(myr_tiled_read_pixels(map, myr_json_get(json, width), &read.x));
  MYR_TRY(myr_tiled_read_pixels(map, myr_json_get(json, height), &read.y));
  *size = (myr_tiled_point){read.x >= 1 ? read.x : size->x, read.y >= 1 ? read.y : size->y};
  return MYR_OK;
}

static bool says(const myr_json *json, const char *key, const char *word) {
  const myr_json *value = myr_json_get(json, key);
  return value && value->text && strcmp(value->text, word) == 0;
}

static myr_status read_looks(const myr_tiled_map *map, myr_tileset *set) {
  enum { UNSPECIFIED = 9 };
  static const char *const anchors[] = {"topleft",     "top",         "topright",   "left",
                                        "center",      "right",       "bottomleft", "bottom",
                                        "bottomright", "unspecified", NULL};
  const myr_json *offset = myr_json_get(set->json, "tileoffset");
  const myr_json *grid = myr_json_get(set->json, "grid");
  uint32_t anchor = UNSPECIFIED;
  MYR_TRY(myr_read_choice(&map->in, myr_json_get(set->json, "objectalignment"), anchors, &anchor));
  uint32_t across = anchor % 3, down = anchor / 3;
  if (anchor != UNSPECIFIED)
    set->anchor = (myr_tiled_point){across / 2.0, down / 2.0};
  MYR_TRY(read_sides(map, set->json, "tilewidth", "tileheight", &set->tile_size));
  MYR_TRY(myr_tiled_read_pixels(map, myr_json_get(offset, "x"), &set->offset.x));
  MYR_TRY(myr_tiled_read_pixels(map, myr_json_get(offset, "y"), &set->offset.y));
  set->fits_grid = says(set->json, "tilerendersize", "grid");
  set->keeps_aspect = says(set->json, "fillmode", "preserve-aspect-fit");
  if (!says(grid, "orientation", "isometric"))
    return MYR_OK;
  set->grid = set->tile_size;
  return read_sides(map, grid, "width", "height", &set->grid);
}

static myr_tileset blank_tileset(const myr_tiled_map *map) {
  return (myr_tileset){.tile_size = map->tile_size, .anchor = {map->is_isometric ? 0.5 : 0, 1}};
}

static myr_status read_contents(const myr_tiled_map *map, const myr_json *json, myr_tileset *set) {
  set->json = json;
  set->id_count = MYR_TILED_ID_BITS; /* old ones give no count */
  MYR_TRY(myr_read_count(&map->in, myr_json_get(json, "tilecount"), 0, MYR_TILED_ID_BITS,
                         &set->id_count));
  MYR_TRY(read_looks(map, set));
  return read_tiles(map, set);
}

static myr_status read_file_contents(myr_tiled_map *map, const myr_json *path,
                                     const myr_tiled_file *file, myr_tileset *set) {
  myr_error cause, *error = map->in.error;
  const char *failure = file->failure;
  map->in.error = &cause;
  myr_status status = failure ? MYR_OK : read_contents(map, file->root, set);
  map->in.error = error;
  MYR_TRY(myr_tiled_note_failure(map, status, &cause, &failure));
  if (failure) {
    *set = blank_tileset(map);
    set->json = path;
    set->failure = failure;
  }
  return MYR_OK;
}

myr_status myr_tiled_read_tileset(myr_tiled_map *map, const myr_json *json, myr_tileset_use *use) {
  const myr_json *first_gid, *path = myr_json_get(json, "source");
  myr_tiled_file *file = NULL;
  MYR_TRY(myr_require(&map->in, json, "firstgid", &first_gid));
  MYR_TRY(myr_read_count(&map->in, first_gid, 1, MYR_TILED_ID_BITS, &use->first_gid));
  if (path)
    MYR_TRY(myr_tiled_open_file(map, path, "tileset", &file));
  if (file && (use->tileset = file->tileset))
    return MYR_OK;
  if (!(use->tileset = MYR_TAKE(map->arena, myr_tileset, 1)))
    return myr_tiled_no_memory(map);
  *use->tileset = blank_tileset(map);
  if (!file)
    return read_contents(map, json, use->tileset);
  file->tileset = use->tileset;
  return read_file_contents(map, path, file, use->tileset);
}

myr_status myr_tiled_read_tilesets(myr_tiled_map *map, const myr_json *list) {
  MYR_TRY(myr_expect(&map->in, list, MYR_JSON_ARRAY));
  map->blank = blank_tileset(map);
  map->tilesets = MYR_TAKE(map->arena, myr_tileset_use, list ? list->count : 0);
  if (!map->tilesets)
    return myr_tiled_no_memory(map);
  MYR_JSON_EACH(entry, list) {
    myr_tileset_use *use = &map->tilesets[map->tileset_count++];
    MYR_TRY(myr_tiled_read_tileset(map, entry, use));
    if (entry->index && use->first_gid < use[-1].first_gid)
      return myr_reject(&map->in, entry, "tilesets must be in the order of their 'firstgid'");
  }
  return MYR_OK;
}

myr_status myr_tiled_find_picture(myr_tiled_map *map, const myr_tileset_use *uses, uint32_t count,
                                  uint32_t gid, myr_tiled_picture *picture) {
  uint32_t after = 0, id = gid & MYR_TILED_ID_BITS; /* the first tileset that starts past it */
  while (after < count) {
    uint32_t middle = (after + count) / 2;
    if (uses[middle].first_gid <= id)
      after = middle + 1;
    else
      count = middle;
  }
  myr_tileset *set = after ? uses[after - 1].tileset : &map->blank;
  myr_tiled_tile wanted = {.id = after ? id - uses[after - 1].first_gid : 0};
  *picture = (myr_tiled_picture){set, NULL, set->tile_size, gid >> MYR_TILED_FLIP_SHIFT,
                                 wanted.id < set->id_count};
  if (set->tile_count)
    picture->tile = bsearch(&wanted, set->tiles, set->tile_count, sizeof wanted, compare_ids);
  if (!picture->tile)
    return MYR_OK;
  /* In a collection of images each tile has its own size, and may be only a part of its image. */
  const myr_json *json = picture->tile->json;
  MYR_TRY(read_sides(map, myr_json_get(json, "image"), "width", "height", &picture->size));
  MYR_TRY(read_sides(map, json, "imagewidth", "imageheight", &picture->size));
  return read_sides(map, json, "width", "height", &picture->size);
}
