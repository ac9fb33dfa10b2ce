/* Tiled's tilesets: which gids there are, and the properties of their tiles. */
#include "base/maths.h"
#include "scene/tiled/tiled.h"

#include <stdlib.h>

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
      *tile = (myr_tiled_tile){.json = entry,
                               .properties = properties,
                               .surface = myr_tiled_surface_of(properties),
                               .material = MYR_NONE};
      MYR_TRY(read_tile_id(map, entry, &tile->id));
      /* A collection of images has gaps where tiles were removed, so ids pass its count. */
      set->id_count = myr_max_u32(set->id_count, tile->id + 1);
      set->has_surfaces |= tile->surface.material || tile->surface.solid;
    }
  qsort(set->tiles, set->tile_count, sizeof *set->tiles, compare_ids);
  for (uint32_t i = 1; i < set->tile_count; i++)
    if (set->tiles[i].id == set->tiles[i - 1].id)
      return myr_reject(&map->in, set->json, "this tileset describes tile %u twice",
                        set->tiles[i].id);
  return MYR_OK;
}

static myr_status read_contents(const myr_tiled_map *map, const myr_json *json,
                                const myr_tileset **read) {
  myr_tileset *set = MYR_TAKE(map->arena, myr_tileset, 1);
  if (!set)
    return myr_tiled_no_memory(map);
  *set = (myr_tileset){.json = json, .id_count = MYR_TILED_ID_BITS}; /* old ones give no count */
  *read = set;
  MYR_TRY(myr_read_count(&map->in, myr_json_get(json, "tilecount"), 0, MYR_TILED_ID_BITS,
                         &set->id_count));
  return read_tiles(map, set);
}

myr_status myr_tiled_read_tileset(myr_tiled_map *map, const myr_json *json, myr_tileset_use *use) {
  const myr_json *first_gid, *path = myr_json_get(json, "source");
  myr_tiled_file *file;
  MYR_TRY(myr_require(&map->in, json, "firstgid", &first_gid));
  MYR_TRY(myr_read_count(&map->in, first_gid, 1, MYR_TILED_ID_BITS, &use->first_gid));
  if (!path)
    return read_contents(map, json, &use->tileset);
  MYR_TRY(myr_tiled_open_file(map, path, "tileset", &file));
  if (!file->tileset)
    MYR_TRY(read_contents(map, file->root, &file->tileset));
  use->tileset = file->tileset;
  return MYR_OK;
}

myr_status myr_tiled_read_tilesets(myr_tiled_map *map, const myr_json *list) {
  MYR_TRY(myr_expect(&map->in, list, MYR_JSON_ARRAY));
  map->tilesets = MYR_TAKE(map->arena, myr_tileset_use, list ? list->count : 0);
  if (!map->tilesets)
    return myr_tiled_no_memory(map);
  MYR_JSON_EACH(entry, list) {
    myr_tileset_use *use = &map->tilesets[map->tileset_count++];
    MYR_TRY(myr_tiled_read_tileset(map, entry, use));
    if (entry->index && use->first_gid < use[-1].first_gid)
      return myr_reject(&map->in, entry, "tilesets must be in the order of their 'firstgid'");
    map->has_tile_surfaces |= use->tileset->has_surfaces;
  }
  return MYR_OK;
}

const myr_tileset *myr_tiled_find_tile(const myr_tileset_use *uses, uint32_t count, uint32_t gid,
                                       myr_tiled_tile **tile) {
  uint32_t after = 0; /* the first tileset that starts past the gid */
  gid &= MYR_TILED_ID_BITS;
  *tile = NULL;
  while (after < count) {
    uint32_t middle = (after + count) / 2;
    if (uses[middle].first_gid <= gid)
      after = middle + 1;
    else
      count = middle;
  }
  if (!after)
    return NULL;
  const myr_tileset *set = uses[after - 1].tileset;
  myr_tiled_tile wanted = {.id = gid - uses[after - 1].first_gid};
  *tile = bsearch(&wanted, set->tiles, set->tile_count, sizeof wanted, compare_ids);
  return wanted.id < set->id_count ? set : NULL;
}
